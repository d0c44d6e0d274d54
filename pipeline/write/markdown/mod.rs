//! Markdown.

pub mod table;
mod text;

pub use self::text::*;
use super::backend::{Ending, Shared, Writer, file};
use super::figure::{Layouts, Order, numbered, words_around};
use crate::base::diagnostic::Warnings;
use crate::figure::{Figure, scene};
use crate::recipe::Recipe;
use crate::report::Report;
use crate::table::PrintTable;

pub struct Markdown;

/// `folder` is the way to its pictures. They say themselves what is missing from them.
pub fn figure(figure: &Figure, folder: &str) -> String {
    let (caption, mut notes) = words_around(figure);
    notes.truncate(notes.len() - figure.caveats.len());
    let description = escape(figure.caption.as_deref().unwrap_or(&figure.name));
    let picture = |nth: usize| format!("\n![{description}]({folder}{}{})\n", figure.name, numbered(nth, "svg"));
    let pictures: String = (0..scene::pages(figure).len()).map(picture).collect();
    pictures + &paragraph(caption.as_slice()) + &paragraph(&notes)
}

impl Writer for Markdown {
    fn shared(&self, _: &Report, _: &Recipe, _: &mut Warnings) -> Vec<Shared> {
        Vec::new()
    }

    fn table(&self, table: &PrintTable, _: Option<&str>) -> Vec<Ending> {
        vec![file(".md", [GENERATED, &table::write(table)].concat())]
    }

    fn figure(&self, order: &Order, _: &Layouts, files: &mut Vec<Ending>) -> bool {
        files.push(file(".md", [GENERATED, &figure(&order.figure, "")].concat()));
        false
    }

    fn citation(&self, _: &str, _: &str) -> Option<String> {
        None
    }

    fn preview(&self) -> Option<&'static str> {
        None
    }

    fn shows_svg(&self) -> bool {
        true
    }
}
