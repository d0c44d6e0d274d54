//! How text from data is written into each type of file.

use crate::base::{paths, spreadsheet};
use crate::data::numeral::Numeral;
use crate::data::{Fact, Value};
use crate::write::{html, latex};

/// What a file's type means for text from data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Latex,
    Html,
    Csv { formula_guard: bool },
    Plain,
}

impl Language {
    /// `None` for a file that is copied.
    pub fn of(name: &str, formula_guard: bool) -> Option<Self> {
        match paths::extension(name).as_str() {
            "tex" | "ltx" | "tikz" | "pgf" => Some(Language::Latex),
            "html" | "htm" | "md" => Some(Language::Html),
            "csv" => Some(Language::Csv { formula_guard }),
            "dat" | "tsv" | "txt" => Some(Language::Plain),
            _ => None,
        }
    }

    pub fn escape(self, text: &str) -> String {
        match self {
            Language::Latex => latex::escape(text),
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
        if self == Language::Latex { latex::number(shown) } else { shown.to_owned() }
    }

    pub fn numeral(self, numeral: &Numeral) -> String {
        let shown = numeral.to_string();
        if self == Language::Latex { latex::numeral(&shown) } else { self.escape(&shown) }
    }

    pub fn fact(self, fact: &Fact) -> String {
        match fact.value {
            _ if self == Language::Latex => latex::fact(fact),
            Value::Text(_) if !fact.raw => self.escape(&fact.shown),
            _ if fact.numeral.is_some() && !fact.raw => self.escape(&fact.shown),
            _ => fact.shown.clone(),
        }
    }
}
