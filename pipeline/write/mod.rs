//! The fourth stage: a report becomes files, in memory.

mod checks;
pub mod csv;
mod figure;
mod html;
pub mod latex;
pub mod latex_values;
mod table;
pub mod template;
pub mod text;

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::json;

use self::csv::Dialect;
use self::template::{Language, Scope};
use crate::analyze::Export;
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings, counted};
use crate::base::{manifest, paths};
use crate::data::Facts;
use crate::explain::snapshot::{self, Snapshot};
use crate::figure::{Figure, all_numbers};
use crate::read::templates::{self, Template};
use crate::recipe::{Draw, Recipe, builtin};
use crate::report::Report;
use crate::table::PrintTable;

pub const HTML_REPORT: &str = "report.html";
const PREVIEW: &str = "preview.tex";
/// What LaTeX leaves beside a main file that was compiled in the template folder.
const LEFTOVERS: [&str; 6] = ["pdf", "aux", "log", "out", "fls", "fdb_latexmk"];

/// Files by their paths within the output folder.
pub type Files = IndexMap<String, Vec<u8>>;

/// A figure that is compiled to a PDF of its own.
pub struct FigurePdf {
    pub path: String,
    pub document: String,
    /// Of the document and its data.
    pub hash: String,
}

#[derive(Default)]
pub struct Outputs {
    pub files: Files,
    /// The file that `--pdf` compiles.
    pub main: Option<String>,
    pub figure_pdfs: Vec<FigurePdf>,
    /// Where templates use each value.
    pub uses: Vec<(String, Place)>,
    pub warnings: Vec<Diagnostic>,
}

impl Outputs {
    /// The text of each LaTeX file.
    fn latex(&self) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
        self.files.iter().filter(|(path, _)| path.ends_with(".tex")).map(|(_, bytes)| String::from_utf8_lossy(bytes))
    }
}

fn is_document(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, b"\\documentclass").is_some()
}

/// Generated files that are wanted together, if a template inputs `stem`.
struct Bundle {
    stem: String,
    files: Vec<(String, Vec<u8>)>,
    pdfs: Vec<FigurePdf>,
    warning: Option<Diagnostic>,
}

struct Renderer<'a> {
    recipe: &'a Recipe,
    report: &'a Report,
    /// The folder of the LaTeX within the output, and the way to it from the main file; each empty or ending in `/`.
    folder: String,
    from_main: String,
    dialect: Dialect,
}

impl Renderer<'_> {
    fn bundle(&self, stem: String, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Bundle {
        Bundle {
            files: files.into_iter().map(|(ending, bytes)| (format!("{}{stem}{ending}", self.folder), bytes)).collect(),
            stem,
            pdfs: Vec::new(),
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
        let mut written = figure::write(figure, &format!("{}{stem}", self.from_main), self.recipe.prefix.as_deref());
        let mut pdfs = Vec::new();
        for (ending, picture) in &written.to_compile {
            let document = builtin::text("latex/standalone.tex")
                .replace("%PACKAGES\n", &self.packages())
                .replace("%PICTURE\n", picture);
            let mut content = document.clone().into_bytes();
            content.extend(written.files.iter().skip(1).flat_map(|(_, data)| data));
            pdfs.push(FigurePdf {
                path: format!("{}{stem}{ending}", self.folder),
                hash: manifest::hash(&content),
                document,
            });
        }
        let warning = written.dropped_labels.map(|(count, width)| {
            let message = format!(
                "the figure `{}` has no room for {} at a width of {width:.0} pt",
                figure.name,
                counted(count, "label")
            );
            let warning = self.recipe.place(&["figure", &figure.name]).error(Code::NotShown, message);
            warning.help("give it a greater `width`, or show fewer rows with `where`; its CSV file has every number")
        });
        written.files.push((".csv".to_owned(), self.dialect.whole(&all_numbers(&figure.name, &figure.sheets))));
        Bundle { pdfs, warning, ..self.bundle(stem, written.files) }
    }

    fn bundles(&self, warnings: &mut Warnings) -> Vec<Bundle> {
        let prefix = self.recipe.prefix.as_deref();
        let tex = |text: String| (".tex".to_owned(), text.into_bytes());
        let table = |table: &PrintTable| {
            let mut files =
                vec![tex(table::latex::write(table, prefix)), (".csv".to_owned(), self.dialect.printed(table))];
            if latex_values::is_too_large(table) {
                files.push((".values.tex".to_owned(), latex_values::of_large_table(table, prefix).into_bytes()));
            }
            self.bundle(format!("tables/{}", table.name), files)
        };
        let mut bundles = vec![
            self.bundle("values".to_owned(), [tex(latex_values::write(self.report, prefix, warnings))]),
            self.bundle("packages".to_owned(), [tex(format!("{}{}", latex::GENERATED, self.packages()))]),
        ];
        bundles.par_extend(
            self.report
                .tables
                .par_iter()
                .map(table)
                .chain(self.report.figures.par_iter().map(|figure| self.figure(figure))),
        );
        bundles
    }

    /// The variable `benchtex` of templates.
    fn about(&self) -> tera::Value {
        let item = |kind: &str, name: &str, has_caption: bool| json!({ "name": name, "file": format!("{}{kind}/{name}", self.from_main), "has_caption": has_caption });
        let tables: Vec<_> =
            self.report.tables.iter().map(|table| item("tables", &table.name, table.caption.is_some())).collect();
        let figures: Vec<_> =
            self.report.figures.iter().map(|figure| item("figures", &figure.name, figure.caption.is_some())).collect();
        tera::Value::from_serializable(
            &json!({ "title": self.title(), "path": self.from_main, "tables": tables, "figures": figures }),
        )
    }

    fn title(&self) -> &str {
        self.recipe.title.as_deref().unwrap_or("Benchmark results")
    }

    /// The values, and the cells of the tables that a template may name.
    fn citable(&self, templates: &[Template]) -> Facts {
        let mut facts = self.report.analysis.facts.clone();
        for table in &self.report.tables {
            let start = format!("{}[", table.name);
            if templates.iter().any(|template| memchr::memmem::find(&template.bytes, start.as_bytes()).is_some()) {
                for (name, entry) in table.cells() {
                    facts.0.entry(name).or_insert_with(|| entry.fact());
                }
            }
        }
        facts
    }

    fn templates(&self, templates: &[Template], outputs: &mut Outputs, warnings: &mut Warnings) -> Result<()> {
        let analysis = &self.report.analysis;
        let scope = Arc::new(Scope {
            facts: self.citable(templates),
            tables: analysis.tables.clone(),
            typography: self.recipe.typography(),
        });
        let about = self.about();
        let wanted: Vec<&Template> =
            templates.iter().filter(|template| !analysis.left_out.contains(&template.name)).collect();
        let render = |template: &&Template| {
            template::render(template, Language::of(&template.name, self.dialect.formula_guard), &scope, &about)
        };
        for (template, rendered) in wanted.iter().zip(wanted.par_iter().map(render).collect::<Vec<_>>()) {
            let rendered = rendered?;
            warnings.append(rendered.warnings);
            outputs.uses.extend(rendered.uses.into_iter().map(|(key, line)| (key, Place::line(&template.shown, line))));
            outputs.files.insert(format!("{}{}", self.folder, template.name), rendered.bytes);
        }
        let documents = outputs
            .files
            .iter()
            .filter(|(path, bytes)| path.ends_with(".tex") && is_document(bytes))
            .map(|(path, _)| path);
        let found = documents.min_by_key(|path| (paths::stem(path) != "main", path.matches('/').count())).cloned();
        outputs.main = self.recipe.main.as_ref().map(|main| format!("{}{main}", self.folder)).or(found);
        if let Some(main) = &outputs.main {
            if !outputs.files.contains_key(main) {
                return Err(self
                    .recipe
                    .place(&["main"])
                    .error(Code::UnknownName, format!("`{main}` is not among the templates")));
            }
            for ending in LEFTOVERS {
                outputs.files.shift_remove(&format!("{}.{ending}", main.trim_end_matches(".tex")));
            }
        }
        Ok(())
    }

    /// The templates, and the generated LaTeX that none of them replaces.
    fn documents(&self, templates: &[Template], warnings: &mut Warnings) -> Result<Outputs> {
        let mut outputs = Outputs::default();
        let mut of_bundles = Warnings::default();
        let (rendered, bundles) =
            rayon::join(|| self.templates(templates, &mut outputs, warnings), || self.bundles(&mut of_bundles));
        rendered?;
        warnings.append(of_bundles);
        let only_used = self.recipe.templates.as_ref().is_some_and(|templates| templates.only_used);
        if !only_used && outputs.main.is_none() && !templates.iter().any(|template| is_document(&template.bytes)) {
            self.templates(&templates::built_in("preview"), &mut outputs, warnings)?;
            outputs.main = Some(format!("{}{PREVIEW}", self.folder));
        }

        let written: Vec<String> = if only_used { outputs.latex().map(String::from).collect() } else { Vec::new() };
        let is_input = |stem: &str| {
            written.iter().any(|text| text.contains(&format!("{stem}}}")) || text.contains(&format!("{stem}.")))
        };
        for bundle in bundles {
            let (first, _) = &bundle.files[0];
            if outputs.files.contains_key(first) {
                if !only_used {
                    warnings.case(
                        Code::ShadowedOutput,
                        "a template stands where benchtex would write, and is used instead",
                        first,
                    );
                }
            } else if !only_used || is_input(&bundle.stem) {
                for (path, bytes) in bundle.files {
                    outputs.files.entry(path).or_insert(bytes);
                }
                outputs.figure_pdfs.extend(bundle.pdfs);
                if let Some(warning) = bundle.warning {
                    warnings.add(warning);
                }
            }
        }
        checks::warn_of_stand_ins(&outputs, warnings);
        Ok(outputs)
    }
}

pub fn render(recipe: &Recipe, report: &Report, templates: &[Template]) -> Result<Outputs> {
    let folder = recipe.tex_folder();
    let from_main = paths::relative(&recipe.setting.output.join(&folder), &recipe.setting.tex_root);
    let from_main = if from_main.is_empty() { from_main } else { from_main + "/" };
    let dialect = Dialect { quote_all: false, formula_guard: recipe.guards_formulas() };
    let renderer = Renderer { recipe, report, folder, from_main, dialect };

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
    let (page, (outputs, (values, exports))) = rayon::join(|| html::write(report, renderer.title()), rest);
    let mut outputs = Outputs { warnings: recipe.unaccepted(&warnings), ..outputs? };
    let page = page.around(&outputs.warnings);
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
