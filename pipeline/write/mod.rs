//! The fourth stage: a report becomes files, in memory.

pub mod backend;
mod bundles;
mod checks;
mod content;
pub mod csv;
mod documents;
mod figure;
mod html;
pub mod latex;
mod long_words;
mod main_file;
pub mod markdown;
mod memo;
mod references;
pub mod table;
pub mod template;
pub mod text;
pub mod typst;

use std::path::PathBuf;

use indexmap::IndexMap;
use rayon::prelude::*;

pub use self::content::Content;
use self::csv::Dialect;
pub use self::memo::Memo;
use crate::analyze::Export;
use crate::base::diagnostic::{Code, Diagnostic, Place, Result};
use crate::base::paths;
use crate::explain::snapshot::{self, Snapshot};
use crate::read::templates::Template;
use crate::recipe::{Backend, Recipe, TexEngine};
use crate::report::Report;

pub const HTML_REPORT: &str = "report.html";

/// Files by their paths within the output folder.
type Files = IndexMap<String, Content>;

/// The file that `--pdf` compiles.
pub struct Main {
    pub path: PathBuf,
    /// Where its author keeps it.
    pub source: PathBuf,
    /// Within the output folder.
    pub pdf: String,
    pub language: Backend,
    pub engine: TexEngine,
}

/// What an output was made from.
pub enum Origin {
    /// `lines` has the template's line for each of the output's, and is empty if they are the same.
    Template {
        shown: String,
        lines: Vec<usize>,
    },
    Section(Place),
}

#[derive(Default)]
pub struct Outputs {
    pub files: Files,
    pub main: Option<Main>,
    /// Of each file that a compiler reads.
    pub origins: IndexMap<String, Origin>,

    /// Where templates use each value.
    pub uses: Vec<(String, Place)>,
    pub warnings: Vec<Diagnostic>,
}

impl Outputs {
    /// The path and the bytes of each file, but for large CSV files.
    pub fn held(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().filter_map(|(path, content)| Some((path.as_str(), content.bytes()?)))
    }

    /// The text of each file in a language.
    fn texts(&self, language: Backend) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
        let files = self.held().filter(move |(path, _)| Backend::of_file(path) == Some(language));
        files.map(|(_, bytes)| String::from_utf8_lossy(bytes))
    }
}

pub struct Renderer<'a> {
    recipe: &'a Recipe,
    report: &'a Report,
    templates: &'a [Template],
    /// The folder of the LaTeX within the output, and the way to it from the main file; each empty or ending in `/`.
    folder: String,
    from_main: String,
    dialect: Dialect,
    backends: Vec<Backend>,
    memo: &'a Memo,
}

impl<'a> Renderer<'a> {
    pub fn new(recipe: &'a Recipe, report: &'a Report, templates: &'a [Template], memo: &'a Memo) -> Self {
        let folder = recipe.tex_folder();
        let from_main = paths::relative(&recipe.setting.output.join(&folder), &recipe.setting.tex_root);
        let from_main = if from_main.is_empty() { from_main } else { from_main + "/" };
        let dialect = Dialect { quote_all: false, formula_guard: recipe.guards_formulas() };
        let mut backends = vec![Backend::Latex];
        if templates.iter().map(|template| &template.name).chain(&recipe.main).any(|name| name.ends_with(".typ")) {
            backends.push(Backend::Typst);
        }
        let backends = recipe.backends.clone().unwrap_or(backends);
        Self { recipe, report, templates, folder, from_main, dialect, backends, memo }
    }

    /// The exports, and the values file.
    fn data_files(&self) -> Vec<(String, Content)> {
        let export = |export: &Export| {
            let dialect = Dialect { quote_all: export.quote, ..self.dialect };
            (export.path.clone(), Content::csv(dialect, export.rows.clone(), export.columns.clone()))
        };
        let (values, mut files) = rayon::join(
            || Snapshot::of(self.report).to_json(),
            || self.report.analysis.exports.par_iter().map(export).collect::<Vec<_>>(),
        );
        files.push((snapshot::FILE.to_owned(), Content::Bytes(values.into_bytes())));
        files
    }

    /// All outputs but report.html, which takes longest and cannot fail.
    pub fn without_page(&self) -> Result<Outputs> {
        let (outputs, data_files) = rayon::join(|| self.documents(), || self.data_files());
        let mut outputs = outputs?;
        let mut taken: foldhash::HashSet<String> = outputs.files.keys().map(|path| path.to_lowercase()).collect();
        for path in data_files.iter().map(|(path, _)| path.as_str()).chain([HTML_REPORT]) {
            if !taken.insert(path.to_lowercase()) {
                let place = self.recipe.place(&["export"]);
                let error = place.error(Code::NameClash, format!("two outputs would both be written to `{path}`"));
                return Err(error.help("rename the export or the template"));
            }
        }
        outputs.files.extend(data_files);
        Ok(outputs)
    }

    fn finish_page(&self, page: html::Page, outputs: &mut Outputs) {
        let html = page.write(self.title(), self.recipe, &self.report.private, &outputs.warnings);
        outputs.files.insert(HTML_REPORT.to_owned(), Content::Bytes(html.into_bytes()));
    }

    pub fn add_page(&self, outputs: &mut Outputs) {
        self.finish_page(html::Page::new(self), outputs);
    }

    pub fn all(&self) -> Result<Outputs> {
        let (page, outputs) = rayon::join(|| html::Page::new(self), || self.without_page());
        let mut outputs = outputs?;
        self.finish_page(page, &mut outputs);
        Ok(outputs)
    }
}
