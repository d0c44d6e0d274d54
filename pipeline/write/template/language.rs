//! How text from data is written into each type of file.

use crate::base::{paths, spreadsheet};
use crate::frame::Value;
use crate::recipe::Backend;
use crate::text::NamedValue;
use crate::text::numeral::Numeral;
use crate::write::{html, latex, markdown, typst};

/// What a file's type means for text from data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Latex,
    Typst,
    /// Between dollar signs.
    TypstFormula,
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
        match Backend::of_file(name) {
            Some(Backend::Latex) => return Some(Language::Latex),
            Some(Backend::Typst) => return Some(Language::Typst),
            Some(Backend::Markdown) => return Some(Language::Markdown),
            None => {}
        }
        match paths::extension(name).as_str() {
            "html" | "htm" => Some(Language::Html),
            "csv" => Some(Language::Csv { formula_guard }),
            "dat" | "tsv" | "txt" => Some(Language::Plain),
            _ => None,
        }
    }

    /// Programs read it, so its numbers have no decimal comma.
    pub fn is_data(self) -> bool {
        matches!(self, Language::Csv { .. } | Language::Plain)
    }

    pub fn escape(self, text: &str) -> String {
        match self {
            Language::Latex => latex::escape(text),
            Language::Typst => typst::escape(text),
            Language::TypstFormula => format!("#{};", typst::string(text)),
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

    pub fn named_value(self, named_value: &NamedValue) -> String {
        match named_value.value {
            _ if self == Language::Latex => latex::named_value(named_value),
            _ if named_value.raw => named_value.shown.clone(),
            _ if self.is_data() && named_value.formatting.is_none() && named_value.numeral.is_some() => {
                named_value.digits().to_owned()
            }
            _ if self == Language::TypstFormula => self.escape(&typst::shown(named_value)),
            _ if named_value.numeral.is_some() && self == Language::Typst => self.escape(&typst::shown(named_value)),
            _ if named_value.numeral.is_some() => self.escape(&named_value.shown),
            Value::Text(_) => self.escape(&named_value.shown),
            _ => self.number(&named_value.shown),
        }
    }
}
