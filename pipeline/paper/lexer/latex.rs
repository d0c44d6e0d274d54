//! LaTeX. No macro is expanded: the arguments of a command are prose, unless its name says that they are not.

use std::ops::Range;

use super::{BREAK, CELL_BREAK, GAP, Input, Lexed, Mention, TAG, end_of_line, past};
use crate::text::numeral::THIN_SPACE;

/// Their text is not LaTeX.
const VERBATIM: [&str; 7] = ["verbatim", "lstlisting", "minted", "comment", "filecontents", "alltt", "CCSXML"];
/// They hold coordinates, code or references.
const NO_PROSE: [&str; 6] = ["picture", "algorithmic", "thebibliography", "axis", "tikz", "forest"];
/// Commands with one of these in their names take references, lengths or code.
const OF_NO_PROSE: &str = "ref cite label url space length color counter graphics style setup bib rule font phantom \
                           theorem declare renew newenvironment newcolumn pgf tikz lstset package texttt code path";
/// Commands that take so many arguments of that kind before their prose.
const SETTINGS_FIRST: [(&str, usize); 11] = [
    ("multicolumn", 2),
    ("multirow", 2),
    ("resizebox", 2),
    ("scalebox", 1),
    ("rotatebox", 1),
    ("raisebox", 1),
    ("parbox", 1),
    ("adjustbox", 1),
    ("textcolor", 1),
    ("colorbox", 1),
    ("href", 1),
];
pub const SIUNITX: [&str; 8] = ["num", "qty", "SI", "numrange", "qtyrange", "SIrange", "tablenum", "numprint"];
/// No argument is longer, which bounds the search for the end of one that has none.
const LONGEST_ARGUMENT: usize = 20_000;

/// What a command shows, where that matters to a number beside it.
fn symbol(command: &str) -> Option<&'static str> {
    Some(match command {
        "%" | "percent" => "%",
        "times" | "texttimes" => "×",
        "cdot" => "·",
        "pm" | "textpm" => "±",
        "textminus" => "−",
        "mu" | "textmu" => "µ",
        "textless" | "le" | "leq" => "<",
        "textgreater" | "ge" | "geq" => ">",
        // Units of siunitx.
        "nano" => "n",
        "micro" => "µ",
        "milli" => "m",
        "kilo" => "k",
        "mega" => "M",
        "giga" => "G",
        "kibi" => "Ki",
        "mebi" => "Mi",
        "gibi" => "Gi",
        "second" => "s",
        "minute" => "min",
        "hour" => "h",
        "byte" => "B",
        "hertz" => "Hz",
        "per" => "/",
        "sim" | "approx" | "textasciitilde" => " about ",
        "," | "thinspace" => "\u{202f}",
        "\\" | "par" | "item" | "tabularnewline" => "\n",
        "&" | "_" | "#" | "$" | " " | ";" | ":" | "\n" | "\r" | "quad" | "qquad" => " ",
        "!" | "(" | ")" | "-" | "/" | "xspace" | "bf" | "bfseries" | "boldmath" | "hline" | "toprule" => "",
        _ => return None,
    })
}

struct Lexer<'a> {
    source: &'a str,
    at: usize,
    is_in_preamble: bool,
    /// Up to the first of these bytes nothing is prose; up to the second, even the preamble is.
    muted_until: usize,
    heard_until: usize,
    lexed: Lexed,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn is_prose(&self, at: usize) -> bool {
        at >= self.muted_until && (!self.is_in_preamble || at < self.heard_until)
    }

    /// It stands for the source from `start` to here.
    fn say(&mut self, text: &str, start: usize) {
        if self.is_prose(start) {
            for c in text.chars() {
                self.lexed.prose.push_char(c, start..self.at);
            }
        }
    }

    fn mute(&mut self, until: usize) {
        self.muted_until = self.muted_until.max(until);
    }

    /// What is inside the group that `open` starts at `from`, or after blanks there.
    fn group(&self, from: usize, open: u8, close: u8) -> Option<Range<usize>> {
        let bytes = self.source.as_bytes();
        let blanks = if open == b'{' { self.source[from..].len() - self.source[from..].trim_start().len() } else { 0 };
        let start = from + blanks + 1;
        if bytes.get(start - 1) != Some(&open) {
            return None;
        }
        let mut depth = 0;
        let mut at = start;
        while at < bytes.len().min(start + LONGEST_ARGUMENT) {
            match bytes[at] {
                b'\\' => at += 1,
                byte if byte == close && depth == 0 => return Some(start..at),
                b'{' => depth += 1,
                b'}' => depth -= 1,
                _ => {}
            }
            at += 1;
        }
        None
    }

    /// The byte after any `[...]` and `*` at `from`.
    fn past_options(&self, mut from: usize) -> usize {
        from += usize::from(self.source[from..].starts_with('*'));
        while let Some(option) = self.group(from, b'[', b']') {
            from = option.end + 1;
        }
        from
    }

    /// The byte after `most` arguments and their options. After the first, they follow without blanks.
    fn past_arguments(&self, most: usize) -> usize {
        let mut end = self.past_options(self.at);
        for nth in 0..most {
            match self.group(end, b'{', b'}') {
                Some(argument) if nth == 0 || argument.start == end + 1 => end = self.past_options(argument.end + 1),
                _ => break,
            }
        }
        end
    }

    fn take_argument(&mut self) -> Option<Mention> {
        let inside = self.group(self.past_options(self.at), b'{', b'}')?;
        self.at = inside.end + 1;
        Some(Mention { name: self.source[inside.clone()].to_owned(), at: inside.start })
    }

    fn input(&mut self, command: &str) {
        let folder = if command.contains("import") { self.take_argument().map(|folder| folder.name) } else { None };
        // TeX's own `\input` needs no braces.
        let bare = self.rest().strip_prefix(' ').and_then(|rest| rest.split_whitespace().next());
        let bare = bare.map(|name| Mention { name: name.to_owned(), at: self.at });
        if let Some(file) = self.take_argument().or(bare).filter(|file| !file.name.contains(['#', TAG])) {
            self.lexed.inputs.push(Input { file, folder, is_in_preamble: self.is_in_preamble });
        }
    }

    fn begin(&mut self, start: usize) {
        let Some(Mention { name, .. }) = self.take_argument() else { return };
        let end = || past(self.source, self.at, &format!("\\end{{{name}}}"));
        let is_among = |names: &[&str]| names.iter().any(|part| name.to_lowercase().contains(&part.to_lowercase()));
        if name == "document" {
            self.lexed.begin_document = Some(start);
            self.is_in_preamble = false;
        } else if is_among(&VERBATIM) {
            self.at = end();
        } else if is_among(&NO_PROSE) {
            self.mute(end());
        } else if name == "abstract" && self.is_in_preamble {
            self.heard_until = end();
        }
        self.say(&BREAK.to_string(), start);
        let takes_settings = self.source[self.past_options(self.at)..].starts_with('{');
        self.mute(self.past_arguments(if takes_settings { 3 } else { 0 }));
    }

    /// `\newcommand{\speedup}{2.31}` is a typed number, and its name says what it is.
    fn definition(&mut self, start: usize) {
        let after_star = self.rest().trim_start_matches(['*', '{', ' ']);
        let Some(named) = after_star.strip_prefix('\\') else { return };
        let after_name = named.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '@');
        let name = &named[..named.len() - after_name.len()];
        self.lexed.defines_val |= name == "val" || name == "valnum";
        self.at = self.source.len() - after_name.strip_prefix('}').unwrap_or(after_name).len();
        match self.group(self.at, b'{', b'}') {
            Some(body) if !name.contains('@') && !name.ends_with("stretch") => {
                self.heard_until = body.end;
                self.say(&format!("{BREAK}{name} "), start);
            }
            _ => self.mute(self.past_arguments(1)),
        }
    }

    fn skip_false_branch(&mut self) {
        let mut depth = 0;
        for (offset, _) in self.rest().match_indices('\\') {
            let after = &self.rest()[offset + 1..];
            match &after[..after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len())] {
                "fi" | "else" if depth == 0 => {
                    self.at += offset;
                    return;
                }
                "fi" => depth -= 1,
                "iff" | "ifthenelse" => {}
                name if name.starts_with("if") => depth += 1,
                _ => {}
            }
        }
        self.at = self.source.len();
    }

    fn skip_verbatim(&mut self, command: &str, start: usize) {
        if command == "mintinline" {
            self.take_argument();
        }
        self.at = self.past_options(self.at);
        if self.take_argument().is_none()
            && let Some(delimiter) = self.rest().chars().next()
        {
            let line = &self.source[..end_of_line(self.source, self.at + delimiter.len_utf8())];
            self.at = past(line, self.at + delimiter.len_utf8(), &delimiter.to_string());
        }
        self.say(&GAP.to_string(), start);
    }

    fn command(&mut self, start: usize) {
        let rest = self.rest();
        let letters = rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len());
        let name = &rest[..if letters > 0 { letters } else { rest.chars().next().map_or(0, char::len_utf8) }];
        self.at += name.len();
        match name {
            "val" | "valnum" | "benchtexval" | "benchtexvalnum" => {
                let key = self.take_argument();
                self.lexed.uses.extend(key);
                self.say(&GAP.to_string(), start);
            }
            "input" | "include" | "subfile" | "InputIfFileExists" | "import" | "subimport" => self.input(name),
            "documentclass" => {
                self.lexed.document_class = self.take_argument().map(|class| class.name.trim().to_owned());
                self.is_in_preamble = true;
            }
            "begin" => self.begin(start),
            "end" => {
                if self.take_argument().is_some_and(|environment| environment.name == "document")
                    && self.is_prose(start)
                {
                    self.at = self.source.len();
                }
                self.say(&BREAK.to_string(), start);
            }
            "endinput" if self.source[..start].ends_with('\n') => self.at = self.source.len(),
            "newcommand" | "providecommand" | "def" => self.definition(start),
            "title" | "subtitle" => {
                self.heard_until = self.past_arguments(1);
                self.say(&BREAK.to_string(), start);
            }
            "iffalse" => self.skip_false_branch(),
            "verb" | "lstinline" | "mintinline" | "url" => self.skip_verbatim(name, start),
            _ => self.other_command(name, start),
        }
    }

    fn other_command(&mut self, name: &str, start: usize) {
        let lower = name.to_ascii_lowercase();
        let argument = self.group(self.past_options(self.at), b'{', b'}').filter(|inside| !inside.is_empty());
        if let Some(shown) = symbol(name) {
            self.say(shown, start);
            if name == "\\" {
                self.mute(self.past_options(self.at));
            }
        } else if let Some(&(_, count)) = SETTINGS_FIRST.iter().find(|(known, _)| *known == name) {
            if name == "multicolumn" {
                let columns: u8 = argument.and_then(|inside| self.source[inside].parse().ok()).unwrap_or(1);
                self.say(&CELL_BREAK.to_string().repeat(usize::from(columns.saturating_sub(1))), start);
            }
            self.mute(self.past_arguments(count));
        } else if name == "cmidrule" || name == "cline" {
            self.mute(past(self.source, self.at, "}"));
        } else if OF_NO_PROSE.split(' ').any(|part| lower.contains(part)) {
            // Most take one argument, and prose in braces may follow `\color{red}`.
            self.say(&format!(" {GAP} "), start);
            self.mute(self.past_arguments(if lower.ends_with("color") && !lower.contains("define") { 1 } else { 4 }));
        } else if let Some(inside) =
            argument.filter(|inside| !self.source[self.at..inside.start].contains(char::is_whitespace))
        {
            if SIUNITX.contains(&name) {
                self.lexed.plain_digits.push(inside.start..self.past_arguments(3));
            }
            if lower.contains("section") || ["caption", "footnote", "chapter", "paragraph"].contains(&name) {
                self.say(&BREAK.to_string(), start);
            }
            self.mute(inside.start);
        } else {
            // A factor belongs to its length, as in `0.5\linewidth`. Other names may be those of tools.
            let is_length = ["width", "height", "skip", "sep", "indent"].iter().any(|ending| lower.ends_with(ending));
            self.say(&format!("{}{name} ", if is_length { "" } else { " " }), start);
            self.mute(self.past_options(self.at));
        }
    }

    fn step(&mut self, c: char) {
        let start = self.at;
        if c.is_whitespace() && c != THIN_SPACE {
            self.at = match self.is_prose(start) {
                true => self.lexed.prose.push_white_space(self.source, start),
                false => start + c.len_utf8(),
            };
            return;
        }
        self.at += c.len_utf8();
        match c {
            '%' => self.at = end_of_line(self.source, start),
            '\\' => self.command(start),
            // `\SI{12}{ms}` and `\frac{1}{2}` have two arguments, but `1{,}000` is one number.
            '}' if self.rest().starts_with('{') && !self.rest().starts_with("{,}") => self.say(" ", start),
            '{' | '}' | '$' => {}
            '&' => self.say(&CELL_BREAK.to_string(), start),
            '~' => self.say(" ", start),
            _ => self.say(c.encode_utf8(&mut [0; 4]), start),
        }
    }
}

pub fn lex(source: &str, is_in_preamble: bool) -> Lexed {
    let mut lexer = Lexer { source, at: 0, is_in_preamble, muted_until: 0, heard_until: 0, lexed: Lexed::default() };
    while let Some(c) = lexer.rest().chars().next() {
        lexer.step(c);
    }
    lexer.lexed
}
