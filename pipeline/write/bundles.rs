//! The files that benchtex generates for a paper: values, packages, tables and figures.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Content, Renderer, csv, figure, latex, latex_values, markdown, table, typst, typst_values};
use crate::base::diagnostic::{Code, Diagnostic, Place, Warnings, counted};
use crate::figure::{Figure, all_numbers};
use crate::frame::Rows;
use crate::recipe::{Backend, Draw, builtin};
use crate::table::PrintTable;

/// Generated files that are wanted together, if a template inputs `stem`.
pub struct Bundle {
    pub stem: String,
    /// What a compiler's error in them is about.
    pub place: Place,
    /// Whether they are written even if no template inputs them.
    pub is_needed: bool,
    pub files: Vec<(String, Content)>,

    pub warning: Option<Diagnostic>,
}

impl Renderer<'_> {
    fn bundle(&self, stem: String, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Bundle {
        Bundle {
            files: files
                .into_iter()
                .map(|(ending, bytes)| (format!("{}{stem}{ending}", self.folder), Content::Bytes(bytes)))
                .collect(),
            stem,
            place: self.recipe.place(&[]),
            is_needed: false,

            warning: None,
        }
    }

    /// Loading pgfplots takes LaTeX longer than setting a native figure.
    fn packages(&self) -> String {
        let is_native = |figure: &Figure| figure.page.draw == Some(Draw::Native);
        let needs_pgfplots = self.recipe.draw == Draw::Pgfplots || !self.report.figures.iter().all(is_native);
        let for_figures = if needs_pgfplots { builtin::text("latex/pgfplots.tex") } else { "\\usepackage{xcolor}\n" };
        let for_shades =
            if self.report.tables.iter().any(PrintTable::is_shaded) { "\\usepackage{colortbl}\n" } else { "" };
        [builtin::text("latex/packages.tex"), for_figures, for_shades, builtin::text("latex/xcolor.tex")].concat()
    }

    fn figure(&self, figure: &Figure) -> Bundle {
        let stem = format!("figures/{}", figure.name);
        let order = figure::Order {
            figure: figure.without_sheets(),
            stem: format!("{}{stem}", self.from_main),
            prefix: self.recipe.prefix.clone(),
            backends: self.backends.clone(),
        };
        let written = Arc::unwrap_or_clone(self.memo.files.get(&figure.name, order, figure::write));
        let warning = written.dropped_labels.map(|(count, width)| {
            let message = format!(
                "the figure `{}` has no room for {} at a width of {width:.0} pt",
                figure.name,
                counted(count, "label")
            );
            let warning = self.recipe.place(&["figure", &figure.name]).error(Code::NotShown, message);
            warning.help("give it a greater `width`, or show fewer rows with `where`; its CSV file has every number")
        });
        let numbers = all_numbers(&figure.name, &figure.sheets);
        let content = Content::csv(self.dialect, Rows::new(&numbers, numbers.all_rows()), csv::all_columns(&numbers));
        let path = format!("{}{stem}.csv", self.folder);
        let mut bundle = self.bundle(stem, written.files);
        bundle.files.push((path, content));
        Bundle { warning, place: self.recipe.place(&["figure", &figure.name]), ..bundle }
    }

    fn table(&self, table: &PrintTable) -> Bundle {
        let prefix = self.recipe.prefix.as_deref();
        let mut files = Vec::new();
        for backend in &self.backends {
            match backend {
                Backend::Latex => {
                    files.push(file(".tex", table::latex::write(table, prefix)));
                    if latex_values::is_too_large(table) {
                        files.push(file(".values.tex", latex_values::of_large_table(table, prefix)));
                    }
                }
                Backend::Typst => files.push(file(".typ", table::typst::write(table, prefix))),
                Backend::Markdown => {
                    files.push(file(".md", [markdown::GENERATED, &table::markdown::write(table)].concat()))
                }
            }
        }
        files.push((".csv".to_owned(), self.dialect.printed(table)));
        Bundle {
            place: self.recipe.place(&["table", &table.name]),
            ..self.bundle(format!("tables/{}", table.name), files)
        }
    }

    pub(super) fn bundles(&self, warnings: &mut Warnings) -> Vec<Bundle> {
        let prefix = self.recipe.prefix.as_deref();
        let single = |stem: &str, ending: &str, text: String| self.bundle(stem.to_owned(), [file(ending, text)]);
        let mut bundles = Vec::new();
        if self.backends.contains(&Backend::Latex) {
            bundles.push(single("values", ".tex", latex_values::write(self.report, prefix, warnings)));
            bundles.push(single("packages", ".tex", format!("{}{}", latex::GENERATED, self.packages())));
        }
        if self.backends.contains(&Backend::Typst) {
            let library = [typst::GENERATED, builtin::text("typst/library.typ")].concat();
            for (stem, text) in [("values", typst_values::write(self.report, prefix)), (typst::LIBRARY, library)] {
                bundles.push(Bundle { is_needed: true, ..single(stem, ".typ", text) });
            }
        }
        let tables = self.report.tables.par_iter().map(|table| self.table(table));
        bundles.par_extend(tables.chain(self.report.figures.par_iter().map(|figure| self.figure(figure))));
        bundles
    }
}

fn file(ending: &str, text: String) -> (String, Vec<u8>) {
    (ending.to_owned(), text.into_bytes())
}
