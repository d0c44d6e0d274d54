//! What each language that a paper may be written in must provide.

use super::figure::{Layouts, Order};
use super::{latex, markdown, typst};
use crate::base::diagnostic::Warnings;
use crate::recipe::{Backend, Recipe};
use crate::report::Report;
use crate::table::PrintTable;

/// The end of a file's name, such as `.tex`, and its content.
pub type Ending = (String, Vec<u8>);

/// A file that serves the whole paper.
pub struct Shared {
    pub stem: &'static str,
    pub file: Ending,
    /// It is written even if no template inputs it.
    pub is_needed: bool,
}

pub trait Writer {
    /// The values, and what tables and figures need.
    fn shared(&self, report: &Report, recipe: &Recipe, warnings: &mut Warnings) -> Vec<Shared>;

    fn table(&self, table: &PrintTable, prefix: Option<&str>) -> Vec<Ending>;

    /// Adds a figure's files. True if they include its marks as a PDF.
    fn figure(&self, order: &Order, layouts: &Layouts, files: &mut Vec<Ending>) -> bool;

    /// The call of `function` that cites a key. `None` if only a template can cite one.
    fn citation(&self, function: &str, key: &str) -> Option<String>;

    /// The built-in template that shows all tables and figures, if the language has a typesetter.
    fn preview(&self) -> Option<&'static str>;

    fn shows_svg(&self) -> bool {
        false
    }
}

pub fn writer(backend: Backend) -> &'static dyn Writer {
    match backend {
        Backend::Latex => &latex::Latex,
        Backend::Typst => &typst::Typst,
        Backend::Markdown => &markdown::Markdown,
    }
}

pub fn file(ending: &str, text: String) -> Ending {
    (ending.to_owned(), text.into_bytes())
}

pub fn prefixed(prefix: Option<&str>, key: &str) -> String {
    prefix.map_or(key.to_owned(), |prefix| format!("{prefix}.{key}"))
}
