//! Typst.

mod figure;
mod table;
mod text;
mod values;

pub use self::text::*;
use super::backend::{Ending, Shared, Writer, file};
use super::figure::{Layouts, MARKS, Order};
use crate::base::diagnostic::Warnings;
use crate::recipe::{Recipe, builtin};
use crate::report::Report;
use crate::table::PrintTable;

pub struct Typst;

impl Writer for Typst {
    fn shared(&self, report: &Report, recipe: &Recipe, _: &mut Warnings) -> Vec<Shared> {
        let library = [GENERATED, builtin::text("typst/library.typ")].concat();
        let texts = [("values", values::write(report, recipe.prefix.as_deref())), (LIBRARY, library)];
        texts.map(|(stem, text)| Shared { stem, file: file(".typ", text), is_needed: true }).into()
    }

    fn table(&self, table: &PrintTable, prefix: Option<&str>) -> Vec<Ending> {
        vec![file(".typ", table::write(table, prefix))]
    }

    fn figure(&self, Order { figure, prefix, .. }: &Order, layouts: &Layouts, files: &mut Vec<Ending>) -> bool {
        let marks = format!("figures/{}{MARKS}", figure.name);
        files.push(file(".typ", figure::write(figure, prefix.as_deref(), &marks, &layouts.widths, &layouts.scenes)));
        true
    }

    fn citation(&self, function: &str, key: &str) -> Option<String> {
        Some(format!("#{function}({})", string(key)))
    }

    fn preview(&self) -> Option<&'static str> {
        Some("preview.typ")
    }
}
