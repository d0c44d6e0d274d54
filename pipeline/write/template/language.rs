//! How text from data is written into each type of file.

use crate::base::{paths, spreadsheet};
use crate::data::numeral::Numeral;
use crate::data::{Fact, Value};
use crate::write::{html, latex, markdown, typst};

/// What a file's type means for text from data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Latex,
    Typst,
    Markdown,
    /// Between backticks.
    MarkdownCode {
        is_in_table: bool,
    },
    Html,
    Csv {
        formula_guard: bool,
    },
    Plain,
}

impl Language {
    /// `None` for a file that is copied.
    pub fn of(name: &str, formula_guard: bool) -> Option<Self> {
        match paths::extension(name).as_str() {
            "tex" | "ltx" | "tikz" | "pgf" => Some(Language::Latex),
            "typ" => Some(Language::Typst),
            "md" => Some(Language::Markdown),
            "html" | "htm" => Some(Language::Html),
            "csv" => Some(Language::Csv { formula_guard }),
            "dat" | "tsv" | "txt" => Some(Language::Plain),
            _ => None,
        }
    }

    /// What holds for a tag after this much of a template, which has so many lines that open or close a block of code.
    pub fn after(self, before: &str, fences: usize) -> Self {
        if self != Language::Markdown {
            return self;
        }
        let line = before.rsplit('\n').next().unwrap_or_default();
        let is_fenced = fences % 2 == 1;
        if is_fenced || line.matches('`').count() % 2 == 1 {
            Language::MarkdownCode { is_in_table: !is_fenced && line.contains('|') }
        } else {
            self
        }
    }

    pub fn escape(self, text: &str) -> String {
        match self {
            Language::Latex => latex::escape(text),
            Language::Typst => typst::escape(text),
            Language::Markdown => markdown::escape(text),
            Language::MarkdownCode { is_in_table } => markdown::escape_in_code(text, is_in_table),
            Language::Html => html::escape(text),
            Language::Plain => text.replace(['\t', '\n', '\r'], " "),
            Language::Csv { formula_guard } => {
                let text = if formula_guard && spreadsheet::needs_guard(text) {
                    format!("{}{text}", spreadsheet::GUARD)
                } else {
                    text.to_owned()
                };
                if text.contains([',', ';', '"', '\n', '\r']) {
                    format!("\"{}\"", text.replace('"', "\"\""))
                } else {
                    text
                }
            }
        }
    }

    pub fn number(self, shown: &str) -> String {
        match self {
            Language::Latex => latex::number(shown),
            Language::Typst if shown.contains('e') => Numeral::plain(shown).to_string(),
            _ => shown.to_owned(),
        }
    }

    pub fn numeral(self, numeral: &Numeral) -> String {
        let shown = numeral.to_string();
        match self {
            Language::Latex => latex::numeral(&shown),
            Language::Typst => typst::escape(&typst::unbroken(&shown)),
            _ => self.escape(&shown),
        }
    }

    pub fn fact(self, fact: &Fact) -> String {
        match fact.value {
            _ if self == Language::Latex => latex::fact(fact),
            _ if fact.raw => fact.shown.clone(),
            _ if fact.numeral.is_some() && self == Language::Typst => self.escape(&typst::shown(fact)),
            _ if fact.numeral.is_some() => self.escape(&fact.shown),
            Value::Text(_) => self.escape(&fact.shown),
            _ => self.number(&fact.shown),
        }
    }
}
