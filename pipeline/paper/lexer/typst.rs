//! Typst: markup is prose, and so are the blocks of content within code.

use std::ops::Range;

use super::{BREAK, CELL_BREAK, GAP, Input, Lexed, Mention, TAG, end_of_line, past};

const STATEMENTS: [&str; 9] = ["let", "set", "show", "import", "include", "if", "for", "while", "context"];
/// Functions whose content is no prose.
const OF_CODE: [&str; 5] = ["raw", "cite", "ref", "super", "sub"];

/// What the lexer is within.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// `[...]`, of a function in `OF_CODE` or not.
    Content { is_prose: bool },
    /// `$...$` within code.
    Formula,
    /// `(...)` or `{...}`.
    Brackets,
    /// After `#let` and its kin, to the end of the line.
    Statement,
    /// After another `#`, for as long as calls and fields follow.
    Expression,
}

struct Lexer<'a> {
    source: &'a str,
    at: usize,
    scopes: Vec<Scope>,
    /// The last name in code.
    name: &'a str,
    lexed: Lexed,
}

fn is_of_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !is_wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// It stands for the source from `start` to here.
    fn say(&mut self, text: &str, start: usize) {
        if self.scopes.last() != Some(&Scope::Content { is_prose: false }) {
            for c in text.chars() {
                self.lexed.prose.push_char(c, start..self.at);
            }
        }
    }

    fn skip_comment_or_raw(&mut self) -> bool {
        let start = self.at;
        if self.rest().starts_with("//") && !self.source[..start].ends_with(':') {
            self.at = end_of_line(self.source, start);
        } else if self.rest().starts_with("/*") {
            self.at = past(self.source, start + 2, "*/");
        } else if self.rest().starts_with('`') {
            let fence = self.take_while(|c| c == '`');
            if fence.len() != 2 {
                self.at = past(self.source, self.at, fence);
            }
            self.say(&GAP.to_string(), start);
        }
        self.at > start
    }

    fn markup(&mut self, c: char) {
        let start = self.at;
        if c.is_whitespace() {
            self.at = self.lexed.prose.push_white_space(self.source, start);
            return;
        }
        self.at += c.len_utf8();
        match c {
            '\\' if self.rest().starts_with("u{") => self.at = past(self.source, start, "}"),
            '\\' => {
                let escaped = self.rest().chars().next().unwrap_or(' ');
                self.at = (self.at + escaped.len_utf8()).min(self.source.len());
                self.say(&escaped.to_string(), start);
            }
            '#' => self.enter_code(start),
            '@' | '<' if self.rest().starts_with(char::is_alphabetic) => {
                self.take_while(|c| is_of_name(c) || ":>".contains(c));
                self.say(&GAP.to_string(), start);
            }
            '[' => self.scopes.push(Scope::Content { is_prose: true }),
            ']' => self.end_content(start),
            '$' if self.scopes.last() == Some(&Scope::Formula) => self.end_content(start),
            '*' | '_' | '$' => {}
            'h' if self.rest().starts_with("ttp://") || self.rest().starts_with("ttps://") => {
                self.take_while(|c| !c.is_whitespace() && c != ']');
                self.say(&GAP.to_string(), start);
            }
            '~' => self.say(" ", start),
            't' if self.source[start..].starts_with("times")
                && self.source[..start].trim_end().ends_with(|c: char| c == '$' || c.is_ascii_digit()) =>
            {
                self.at = start + "times".len();
                self.say("×", start);
            }
            _ => self.say(&c.to_string(), start),
        }
    }

    fn end_content(&mut self, start: usize) {
        self.scopes.pop();
        self.end_cell(start);
    }

    /// Arguments are taken for the cells of a table, with a row on each line.
    fn end_cell(&mut self, start: usize) {
        if self.scopes.last() == Some(&Scope::Brackets) {
            let ends_row = self.rest().trim_start_matches([',', ' ']).starts_with(['\n', '\r']);
            self.say(&if ends_row { BREAK } else { CELL_BREAK }.to_string(), start);
        }
    }

    /// Some code is prose as it stands.
    fn say_code(&mut self, bytes: Range<usize>) {
        for (offset, c) in self.source[bytes.clone()].char_indices() {
            self.lexed.prose.push_char(c, bytes.start + offset..bytes.start + offset + c.len_utf8());
        }
        self.lexed.code.push(bytes);
    }

    fn enter_code(&mut self, start: usize) {
        self.name = self.take_while(is_of_name);
        if self.name == "sym" && self.rest().starts_with(".times") {
            self.at += ".times".len();
            self.say("×", start);
            return;
        }
        if self.name == "let" {
            self.typed_constant();
        }
        self.scopes.push(if STATEMENTS.contains(&self.name) { Scope::Statement } else { Scope::Expression });
    }

    /// `#let speedup = 2.31` is a typed number, and its name says what it is.
    fn typed_constant(&mut self) {
        let end = end_of_line(self.source, self.at);
        let Some((name, value)) = self.source[self.at..end].split_once('=') else { return };
        let digits = value.trim();
        self.lexed.prose.push(&format!("{BREAK}{} ", name.trim().replace(TAG, "")), self.at..end);
        if digits.parse::<f64>().is_ok() {
            let start = end - value.trim_start().len();
            self.say_code(start..start + digits.len());
            self.lexed.prose.push_char(BREAK, end..end);
        }
    }

    fn string(&mut self) {
        let at = self.at;
        let mut name = String::new();
        while let Some(c) = self.rest().chars().next() {
            self.at += c.len_utf8();
            match c {
                '"' => break,
                '\\' => name.extend(self.rest().chars().next().inspect(|escaped| self.at += escaped.len_utf8())),
                _ => name.push(c),
            }
        }
        match self.name {
            "val" | "valnum" => {
                self.lexed.prose.push_char(GAP, at..self.at);
                self.lexed.uses.push(Mention { name, at });
            }
            "include" | "import" if !name.starts_with('@') && !name.contains(TAG) => {
                self.lexed.inputs.push(Input { file: Mention { name, at }, folder: None, is_in_preamble: false });
            }
            // A cell of a table.
            _ if name.starts_with(|c: char| c.is_ascii_digit()) && self.source[..at - 1].trim_end().ends_with(',') => {
                self.say_code(at..at + self.source[at..self.at].trim_end_matches('"').len());
                self.end_cell(at);
            }
            _ => {}
        }
        self.name = "";
    }

    fn code(&mut self, c: char, scope: Scope) {
        let goes_on = match scope {
            Scope::Expression => {
                "([{\"".contains(c) && (c != '"' || self.source[..self.at].ends_with('#'))
                    || (c == '.' && self.rest()[1..].starts_with(char::is_alphabetic))
            }
            Scope::Statement => !"\n\r;]".contains(c),
            _ => true,
        };
        if !goes_on {
            self.scopes.pop();
            return;
        }
        if is_of_name(c) {
            self.name = self.take_while(is_of_name);
            return;
        }
        self.at += c.len_utf8();
        match c {
            '"' => self.string(),
            '.' => self.name = self.take_while(is_of_name),
            '$' => self.scopes.push(Scope::Formula),
            '(' | '{' => self.scopes.push(Scope::Brackets),
            ')' | '}' if scope == Scope::Brackets => _ = self.scopes.pop(),
            '[' => self.scopes.push(Scope::Content { is_prose: !OF_CODE.contains(&self.name) }),
            _ => {}
        }
    }
}

pub fn lex(source: &str) -> Lexed {
    let mut lexer = Lexer { source, at: 0, scopes: Vec::new(), name: "", lexed: Lexed::default() };
    while let Some(c) = lexer.rest().chars().next() {
        match lexer.scopes.last().copied() {
            Some(Scope::Expression) => lexer.code(c, Scope::Expression),
            _ if lexer.skip_comment_or_raw() => {}
            None | Some(Scope::Content { .. } | Scope::Formula) => lexer.markup(c),
            Some(scope) => lexer.code(c, scope),
        }
    }
    lexer.lexed
}
