//! Text as LaTeX that shows it as typed, in any font encoding, and in a cell, a caption or a legend alike.

use unicode_normalization::UnicodeNormalization;

use crate::frame::Value;
use crate::paper::lexer::SIUNITX;
use crate::text::number::ABSENT;
use crate::text::numeral::THIN_SPACE;
use crate::text::{NamedValue, Phrase, Span, Typesetter};
use crate::write::long_words::with_breaks;

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
/// XeTeX and LuaTeX look a character up by its code, which in a paper with T1 fonts is another's. A command is right in all.
const SYMBOLS: &str = "¡textexclamdown ¢textcent £pounds ¤textcurrency ¥textyen ¦textbrokenbar §S ¨textasciidieresis ©textcopyright \
                       ªtextordfeminine ¬textlnot ®textregistered ¯textasciimacron °textdegree ´textasciiacute µtextmu ¶P \
                       ·textperiodcentered ºtextordmasculine ¼textonequarter ½textonehalf ¾textthreequarters ¿textquestiondown ßss \
                       ÷textdiv ıi ĲIJ ĳij ŁL łl ŒOE œoe –textendash —textemdash ‘textquoteleft ’textquoteright “textquotedblleft \
                       ”textquotedblright †textdagger ‡textdaggerdbl •textbullet …textellipsis ‰textperthousand €texteuro \
                       ™texttrademark ←textleftarrow ↑textuparrow →textrightarrow ↓textdownarrow";
/// Those that LaTeX has only in the T1 encoding.
const OF_T1: &str = "«guillemotleft »guillemotright ÐDH ðdh ÞTH þth ĐDJ đdj ŊNG ŋng ‚quotesinglbase „quotedblbase \
                     ‹guilsinglleft ›guilsinglright";
const OGONEK: char = '\u{328}';
const ACCENTS: &str = "\u{300}` \u{301}' \u{302}^ \u{303}~ \u{304}= \u{306}u \u{307}. \u{308}\" \u{30a}r \u{30b}H \u{30c}v \
                       \u{326}textcommabelow \u{327}c \u{328}k";
const MATHEMATICS: &str = "α\\alpha β\\beta γ\\gamma δ\\delta ε\\varepsilon ζ\\zeta η\\eta θ\\theta ι\\iota κ\\kappa \
                           λ\\lambda μ\\mu ν\\nu ξ\\xi οo π\\pi ρ\\rho σ\\sigma τ\\tau υ\\upsilon φ\\varphi χ\\chi \
                           ψ\\psi ω\\omega Γ\\Gamma Δ\\Delta Θ\\Theta Λ\\Lambda Ξ\\Xi Π\\Pi Σ\\Sigma Φ\\Phi Ψ\\Psi \
                           Ω\\Omega ≤{\\leq} ≥{\\geq} ≠{\\neq} ≈{\\approx} ∞\\infty −{-} ±{\\pm} ×{\\times} √\\surd \
                           ∀\\forall ∃\\exists";

fn listed(list: &'static str, c: char) -> Option<&'static str> {
    list.split(' ').find_map(|entry| entry.strip_prefix(c))
}

/// A Latin letter with one accent, as its command.
fn accented(c: char) -> Option<(String, char)> {
    let [letter, accent] = Vec::from_iter([c].into_iter().nfd())[..] else { return None };
    let command = listed(ACCENTS, accent).filter(|_| letter.is_ascii_alphabetic())?;
    let is_above = accent < '\u{326}';
    let letter = if is_above && "ij".contains(letter) { format!("\\{letter}") } else { letter.to_string() };
    Some((format!("\\{command}{{{letter}}}"), accent))
}

/// A character that has no command stands as it is, and pdflatex refuses it unless the paper has set it up.
fn push_special(out: &mut String, c: char) {
    let in_t1 =
        |command: &str| format!("{{\\ifdefined\\Umathchar\\else\\fontencoding{{T1}}\\selectfont\\fi{command}}}");
    *out += &match accented(c) {
        _ if let Some(formula) = listed(MATHEMATICS, c) => format!("\\ensuremath{{{formula}}}"),
        _ if let Some(name) = listed(SYMBOLS, c) => format!("\\{name}{{}}"),
        _ if let Some(name) = listed(OF_T1, c) => in_t1(&format!("\\{name}")),
        // These have the same code in T1.
        _ if ('À'..'ÿ').contains(&c) => c.to_string(),
        Some((command, OGONEK)) => in_t1(&command),
        Some((command, _)) => command,
        None if c == '\u{ad}' => String::new(),
        None => c.to_string(),
    };
}

pub fn escape(text: &str) -> String {
    let letters: Vec<char> = if text.is_ascii() { text.chars().collect() } else { text.nfc().collect() };
    let mut out = String::with_capacity(text.len() + 8);
    let mut at = 0;
    while let Some(&c) = letters.get(at) {
        at += 1;
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', c]),
            '\\' => out.push_str("\\textbackslash{}"),
            '~' => out.push_str("\\textasciitilde{}"),
            '^' => out.push_str("\\textasciicircum{}"),
            '<' => out.push_str("\\textless{}"),
            '>' => out.push_str("\\textgreater{}"),
            '|' => out.push_str("\\textbar{}"),
            '`' => out.push_str("\\textasciigrave{}"),
            '"' => out.push_str("\\texttt{\\symbol{34}}"),
            // After `\\` or a rule, these would start an option.
            '[' | ']' => out.extend(['{', c, '}']),
            '*' if at == 1 => out.extend(['{', c, '}']),
            // LuaTeX makes a ligature across `{}`.
            '-' | '\'' | ',' if letters.get(at) == Some(&c) => out.extend([c, '\\', '/']),
            _ if c.is_control() || c.is_whitespace() => out.push(' '),
            _ if c.is_ascii() => out.push(c),
            _ if SUPERSCRIPTS.contains(c) => {
                let lowered = letters[at - 1..]
                    .iter()
                    .map_while(|&c| "0123456789-".chars().nth(SUPERSCRIPTS.chars().position(|raised| raised == c)?));
                let exponent: String = lowered.collect();
                at += exponent.len() - 1;
                out.extend(["\\ensuremath{^{", &exponent, "}}"]);
            }
            _ => push_special(&mut out, c),
        }
    }
    out
}

/// Like `escape`, for a paragraph: long names in it may break over lines.
pub fn breakable(text: &str) -> String {
    with_breaks(text, escape, "\\allowbreak{}")
}

/// `escape` is for the text in it; the author's markup stands as it is.
fn spans(phrase: &Phrase, escape: fn(&str) -> String) -> String {
    let mut out = String::new();
    for span in &phrase.spans(Typesetter::Latex) {
        match span {
            Span::Markup(markup) => out += markup,
            // Text must not lengthen the name of a command before it.
            Span::Text(text) if ends_in_command(&out) => out.extend(["{}", &escape(text)]),
            Span::Text(text) => out += &escape(text),
            Span::Number { digits, .. } if wants_digits(&out) => out += digits,
            Span::Number { shown, .. } => out += &numeral(shown),
        }
    }
    out
}

/// The braces end a declaration, and keep a `[` from being an option.
fn with_markup(phrase: &Phrase, escape: fn(&str) -> String) -> String {
    if phrase.form(Typesetter::Latex).is_some() { format!("{{{}}}", spans(phrase, escape)) } else { escape(phrase) }
}

/// For markup with `\\`, which must not stand in a group.
pub fn ungrouped(phrase: &Phrase) -> String {
    spans(phrase, escape)
}

/// Whether a number after this LaTeX is the argument of a command of siunitx, which takes a comma for a decimal mark.
pub fn wants_digits(before: &str) -> bool {
    let Some(call) = before.trim_end().strip_suffix('{') else { return false };
    let command = call.strip_suffix(']').and_then(|call| Some(call.rsplit_once('[')?.0)).unwrap_or(call);
    command.rsplit_once('\\').is_some_and(|(_, name)| SIUNITX.contains(&name))
}

fn ends_in_command(latex: &str) -> bool {
    latex.trim_end_matches(|c: char| c.is_ascii_alphabetic()).ends_with('\\')
}

pub fn phrase(phrase: &Phrase) -> String {
    with_markup(phrase, escape)
}

pub fn paragraph(phrase: &Phrase) -> String {
    with_markup(phrase, breakable)
}

/// A number as it is shown; `6.7e-7` becomes a power of ten.
pub fn number(shown: &str) -> String {
    shown.split_once('e').map_or(shown.to_owned(), |(mantissa, exponent)| {
        format!("\\ensuremath{{{mantissa}{{\\times}}10^{{{exponent}}}}}")
    })
}

/// A formatted number. It does not break over lines, and looks the same in a formula.
pub fn numeral(shown: &str) -> String {
    let mut out = String::new();
    let mut rest = shown;
    while let Some((at, sign)) = rest.match_indices([' ', THIN_SPACE, ',', '<', '>']).next() {
        out += &escape(&rest[..at]);
        rest = &rest[at + sign.len()..];
        out += match sign {
            " " => "~",
            "," => "{,}",
            "<" => "\\ensuremath{{<}}",
            ">" => "\\ensuremath{{>}}",
            _ => "\\,",
        };
    }
    out + &escape(rest)
}

pub fn named_value(named_value: &NamedValue) -> String {
    match named_value.value {
        // The empty box makes `\num{\val{key}}` an error, where it would read 1,247 as 1.247.
        _ if named_value.numeral.as_ref().is_some_and(|numeral| numeral.whole.contains(',')) && !named_value.raw => {
            numeral(&named_value.shown) + "\\mbox{}"
        }
        _ if named_value.numeral.is_some() && !named_value.raw => numeral(&named_value.shown),
        Value::Null => ABSENT.to_owned(),
        Value::Text(_) if !named_value.raw => escape(&named_value.shown),
        Value::Real(_) if !named_value.raw => number(&named_value.shown),
        _ => named_value.shown.clone(),
    }
}

pub const GENERATED: &str = concat!("% ", crate::paper::written_by_benchtex!(), "\n");

/// `tab:overview`, or with a prefix `tab:ch2:overview`.
pub fn label(kind: &str, prefix: Option<&str>, name: &str) -> String {
    Vec::from_iter([kind].into_iter().chain(prefix).chain([name])).join(":")
}

pub fn caption(kind: &str, prefix: Option<&str>, name: &str, text: &Phrase) -> String {
    format!("\\caption{{{}}}\\label{{{}}}", paragraph(text), label(kind, prefix, name))
}

/// Classes without columns, such as beamer, lack `figure*` and `table*`.
pub fn provide_wide_float(float: &str) -> String {
    format!(
        "\\ifcsname {float}*\\endcsname\\else\\newenvironment{{{float}*}}{{\\begin{{{float}}}}}{{\\end{{{float}}}}}\\fi\n"
    )
}

/// A paragraph of small print.
pub fn notes(notes: &[Phrase]) -> String {
    if notes.is_empty() {
        return String::new();
    }
    let text = Phrase::join(notes.to_vec(), " ");
    let alignment = if text.len() < 100 { "centering" } else { "raggedright" };
    format!("\\par\\nopagebreak\\smallskip\n{{\\footnotesize\\{alignment}\\noindent {}\\par}}\n", paragraph(&text))
}
