//! The fourth stage: a report becomes files, in memory.

mod bundles;
mod checks;
pub mod csv;
mod documents;
mod figure;
mod html;
pub mod latex;
pub mod latex_values;
mod long_words;
pub mod markdown;
pub mod table;
pub mod template;
pub mod text;
pub mod typst;
mod typst_values;

use std::path::PathBuf;

use indexmap::IndexMap;
use rayon::prelude::*;

use self::csv::Dialect;
use crate::analyze::Export;
use crate::base::diagnostic::{Code, Diagnostic, Place, Result};
use crate::base::paths;
use crate::explain::snapshot::{self, Snapshot};
use crate::read::templates::Template;
use crate::recipe::{Backend, Recipe, TexEngine};
use crate::report::Report;

pub const HTML_REPORT: &str = "report.html";

/// Files by their paths within the output folder.
pub type Files = IndexMap<String, Vec<u8>>;

/// A figure that is compiled to a PDF of its own.
pub struct FigurePdf {
    pub path: String,
    pub document: String,
    /// Of the document and its data.
    pub hash: String,
}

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
    pub figure_pdfs: Vec<FigurePdf>,
    /// Where templates use each value.
    pub uses: Vec<(String, Place)>,
    pub warnings: Vec<Diagnostic>,
}

impl Outputs {
    /// The text of each file in a language.
    fn texts(&self, language: Backend) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
        let files = self.files.iter().filter(move |(path, _)| Backend::of_file(path) == Some(language));
        files.map(|(_, bytes)| String::from_utf8_lossy(bytes))
    }
}

struct Renderer<'a> {
    recipe: &'a Recipe,
    report: &'a Report,
    /// The folder of the LaTeX within the output, and the way to it from the main file; each empty or ending in `/`.
    folder: String,
    from_main: String,
    dialect: Dialect,
    backends: Vec<Backend>,
}

pub fn render(recipe: &Recipe, report: &Report, templates: &[Template]) -> Result<Outputs> {
    let folder = recipe.tex_folder();
    let from_main = paths::relative(&recipe.setting.output.join(&folder), &recipe.setting.tex_root);
    let from_main = if from_main.is_empty() { from_main } else { from_main + "/" };
    let dialect = Dialect { quote_all: false, formula_guard: recipe.guards_formulas() };
    let mut backends = vec![Backend::Latex];
    if templates.iter().map(|template| &template.name).chain(&recipe.main).any(|name| name.ends_with(".typ")) {
        backends.push(Backend::Typst);
    }
    let backends = recipe.backends.clone().unwrap_or(backends);
    let renderer = Renderer { recipe, report, folder, from_main, dialect, backends };

    let mut warnings = report.warnings.clone();
    checks::warn_of_unknown_files(recipe, &report.analysis.facts, templates, &mut warnings);
    let export = |export: &Export| {
        (
            export.path.clone(),
            Dialect { quote_all: export.quote, ..dialect }.rows(&export.rows.table, &export.rows.rows, &export.columns),
        )
    };
    let stored = || {
        rayon::join(
            || Snapshot::of(report).to_json(),
            || report.analysis.exports.par_iter().map(export).collect::<Vec<_>>(),
        )
    };
    let rest = || rayon::join(|| renderer.documents(templates, &mut warnings), stored);
    let context = html::Context { recipe, report, backends: &renderer.backends, dialect };
    let (page, (outputs, (values, exports))) = rayon::join(|| html::Page::new(&context), rest);
    let mut outputs = Outputs { warnings: recipe.unaccepted(&warnings), ..outputs? };
    let page = page.write(renderer.title(), recipe, &outputs.warnings);
    let mut taken: foldhash::HashSet<String> = outputs.files.keys().map(|path| path.to_lowercase()).collect();
    for (path, bytes) in exports
        .into_iter()
        .chain([(HTML_REPORT.to_owned(), page.into_bytes()), (snapshot::FILE.to_owned(), values.into_bytes())])
    {
        if !taken.insert(path.to_lowercase()) {
            return Err(recipe
                .place(&["export"])
                .error(Code::NameClash, format!("two outputs would both be written to `{path}`"))
                .help("rename the export or the template"));
        }
        outputs.files.insert(path, bytes);
    }
    Ok(outputs)
}
