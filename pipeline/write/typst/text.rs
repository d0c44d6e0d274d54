//! Text as Typst that shows it as typed.

use std::fmt::Write;

use crate::frame::Value;
use crate::recipe::Placement;
use crate::text::{NamedValue, Phrase, Span, Typesetter};
use crate::write::long_words::with_breaks;

pub const GENERATED: &str = concat!("// ", crate::paper::written_by_benchtex!(), "\n");
/// What tables and figures import, beside the folders that they are in.
pub const LIBRARY: &str = "benchtex";

/// For a template. This way of escaping means the same in markup, in a formula and in a string.
pub fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let is_in_word =
            || text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric);
        match c {
            '.' | '-' if is_in_word() => out.push(c),
            '%' => out.push(c),
            _ if c.is_control() => out.push(' '),
            // Writing to a string cannot fail.
            _ if c.is_ascii_punctuation() || (c.is_whitespace() && c != ' ') => {
                _ = write!(out, "\\u{{{:x}}}", u32::from(c))
            }
            _ => out.push(c),
        }
    }
    out
}

/// A string, in which nothing is markup.
pub fn string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " "))
}

/// An expression that gives the phrase.
pub fn phrase(phrase: &Phrase) -> String {
    let Some(spans) = phrase.form(Typesetter::Typst) else { return string(phrase) };
    let written = |span: &Span| match span {
        Span::Markup(markup) => markup.clone(),
        Span::Text(text) if text == " " => text.clone(),
        Span::Text(text) => format!("#{};", string(text)),
        Span::Number { shown, .. } => format!("#{};", string(&unbroken(shown))),
    };
    format!("[{}]", spans.iter().map(written).collect::<String>())
}

/// Like `phrase`, but long names in it may break over lines.
pub fn paragraph(text: &Phrase) -> String {
    phrase(&text.with_text(with_breaks(text, str::to_owned, "\u{200b}")))
}

/// A formatted number does not break over lines.
pub fn unbroken(shown: &str) -> String {
    shown.replace(' ', "\u{a0}")
}

/// The text of a value, not yet escaped.
pub fn shown(named_value: &NamedValue) -> String {
    match named_value.value {
        Value::Null => "–".to_owned(),
        _ if named_value.numeral.is_some() => unbroken(&named_value.shown),
        Value::Text(_) => named_value.shown.clone(),
        _ => crate::text::numeral::Numeral::plain(&named_value.shown).to_string(),
    }
}

pub fn import(names: &str) -> String {
    format!("{GENERATED}#import \"../{LIBRARY}.typ\": {names}\n#import \"../values.typ\": val\n")
}

/// `<tab:overview>`, or with a prefix `<tab:ch2:overview>`.
pub fn label(kind: &str, prefix: Option<&str>, name: &str) -> String {
    format!("<{}>", [kind].into_iter().chain(prefix).chain([name]).collect::<Vec<_>>().join(":"))
}

/// The arguments of `figure` that place it. Only a float can span the columns of a page.
pub fn placement(placement: Option<&Placement>, is_wide: bool) -> String {
    let side = match placement.map(|placement| placement.0.trim_matches('!')) {
        Some("t") => "top",
        Some("b") => "bottom",
        Some(places) if !places.starts_with(['h', 'H']) => "auto",
        _ if is_wide => "auto",
        _ => "none",
    };
    format!("placement: {side}{}", if is_wide { ", scope: \"parent\"" } else { "" })
}

/// What follows a table or a picture in a block of code: a paragraph of small print.
pub fn notes(notes: &[Phrase]) -> String {
    if notes.is_empty() {
        return String::new();
    }
    format!("small-print({})\n", paragraph(&Phrase::join(notes.to_vec(), " ")))
}
