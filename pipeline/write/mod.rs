//! The fourth stage: a report becomes files, in memory.

pub mod csv;
mod html;
pub mod latex;
mod latex_table;
pub mod latex_values;
mod pgfplots;
mod svg;
pub mod template;
pub mod text;

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::json;

use self::csv::Dialect;
use self::template::{Known, Language};
use crate::base::diagnostic::Diagnostic;
use crate::base::diagnostic::{Code, Place, Result, Warnings};
use crate::base::manifest;
use crate::base::paths;
use crate::explain::snapshot::{self, Snapshot};
use crate::read::templates::{self, Template};
use crate::recipe::{Recipe, builtin};
use crate::report::Report;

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

/// Generated files that are wanted together, if a template inputs `stem`.
struct Bundle {
    stem: String,
    files: Vec<(String, Vec<u8>)>,
    pdfs: Vec<FigurePdf>,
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
        }
    }

    fn figure(&self, figure: &crate::figure::Figure) -> Bundle {
        let stem = format!("figures/{}", figure.name);
        let written = pgfplots::write(figure, &format!("{}{stem}", self.from_main), self.recipe.prefix.as_deref());
        let data: String = written.data.iter().map(|(_, text)| text.as_str()).collect();
        let pdf = |(ending, picture): &(String, String)| {
            let document = builtin::text("latex/standalone.tex")
                .replace("%PACKAGES\n", builtin::text("latex/packages.tex"))
                .replace("%PICTURE\n", picture);
            FigurePdf {
                path: format!("{}{stem}{ending}", self.folder),
                hash: manifest::hash(format!("{document}{data}").as_bytes()),
                document,
            }
        };
        let pdfs = written.pictures.iter().map(pdf).collect();
        let texts = [(".tex".to_owned(), written.tex)]
            .into_iter()
            .chain(written.data)
            .map(|(ending, text)| (ending, text.into_bytes()));
        Bundle {
            pdfs,
            ..self.bundle(
                stem,
                texts.chain(figure.numbers.iter().map(|numbers| (".csv".to_owned(), self.dialect.whole(numbers)))),
            )
        }
    }

    fn bundles(&self, warnings: &mut Warnings) -> Vec<Bundle> {
        let (prefix, tex) = (self.recipe.prefix.as_deref(), |text: String| (".tex".to_owned(), text.into_bytes()));
        let table = |table: &crate::table::PrintTable| {
            self.bundle(
                format!("tables/{}", table.name),
                [tex(latex_table::write(table, prefix)), (".csv".to_owned(), self.dialect.printed(table))],
            )
        };
        let mut bundles = vec![
            self.bundle("values".to_owned(), [tex(latex_values::write(&self.report.analysis.facts, prefix, warnings))]),
            self.bundle(
                "packages".to_owned(),
                [tex(format!("{}{}", latex::GENERATED, builtin::text("latex/packages.tex")))],
            ),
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

    fn templates(&self, templates: &[Template], outputs: &mut Outputs) -> Result<()> {
        let known = Arc::new(Known {
            facts: self.report.analysis.facts.clone(),
            tables: self.report.analysis.tables.clone(),
            rounding: self.recipe.rounding,
        });
        let (about, wanted) = (
            self.about(),
            templates
                .iter()
                .filter(|template| !self.report.analysis.left_out.contains(&template.name))
                .collect::<Vec<_>>(),
        );
        let render = |template: &&Template| {
            template::render(template, Language::of(&template.name, self.dialect.formula_guard), &known, &about)
        };
        for (template, rendered) in wanted.iter().zip(wanted.par_iter().map(render).collect::<Vec<_>>()) {
            let rendered = rendered?;
            outputs.uses.extend(rendered.uses.into_iter().map(|(key, line)| (key, Place::line(&template.shown, line))));
            outputs.files.insert(format!("{}{}", self.folder, template.name), rendered.bytes);
        }
        let is_document = |(path, bytes): &(&String, &Vec<u8>)| {
            path.ends_with(".tex") && memchr::memmem::find(bytes, b"\\documentclass").is_some()
        };
        let documents = outputs.files.iter().filter(is_document).map(|(path, _)| path);
        let found = documents.min_by_key(|path| (paths::stem(path) != "main", path.matches('/').count())).cloned();
        outputs.main = self.recipe.main.as_ref().map(|main| format!("{}{main}", self.folder)).or(found);
        if let Some(main) = &outputs.main {
            if !outputs.files.contains_key(main) {
                return Err(self
                    .recipe
                    .place(&["main"])
                    .error(Code::Template, format!("`{main}` is not among the templates")));
            }
            LEFTOVERS.iter().for_each(|ending| {
                drop(outputs.files.shift_remove(&format!("{}.{ending}", main.trim_end_matches(".tex"))))
            });
        }
        Ok(())
    }

    /// The templates, and the generated LaTeX that none of them replaces.
    fn documents(&self, templates: &[Template], warnings: &mut Warnings) -> Result<Outputs> {
        let (mut outputs, preview) = (Outputs::default(), templates::built_in("preview"));
        let has_document =
            templates.iter().any(|template| memchr::memmem::find(&template.bytes, b"\\documentclass").is_some());
        let only_used = self.recipe.templates.as_ref().is_some_and(|templates| templates.only_used);
        let (rendered, bundles) = rayon::join(|| self.templates(templates, &mut outputs), || self.bundles(warnings));
        rendered?;
        if !has_document && !only_used && outputs.main.is_none() {
            self.templates(&preview, &mut outputs)?;
            outputs.main = Some(format!("{}{PREVIEW}", self.folder));
        }
        let inputs: Vec<String> = outputs
            .files
            .iter()
            .filter(|(path, _)| only_used && path.ends_with(".tex"))
            .map(|(_, bytes)| String::from_utf8_lossy(bytes).into_owned())
            .collect();
        for bundle in bundles {
            let is_used = || {
                inputs.iter().any(|text| {
                    text.contains(&format!("{}}}", bundle.stem)) || text.contains(&format!("{}.", bundle.stem))
                })
            };
            if outputs.files.contains_key(&bundle.files[0].0) {
                if !only_used {
                    warnings.case(
                        Code::ShadowedOutput,
                        "a template stands where benchtex would write, and is used instead",
                        &bundle.files[0].0,
                    );
                }
            } else if !only_used || is_used() {
                bundle.files.into_iter().for_each(|(path, bytes)| _ = outputs.files.entry(path).or_insert(bytes));
                outputs.figure_pdfs.extend(bundle.pdfs);
            }
        }
        let texts = outputs
            .files
            .iter()
            .filter(|(path, _)| path.ends_with(".tex"))
            .filter_map(|(_, bytes)| str::from_utf8(bytes).ok());
        for code in texts.flat_map(latex::stand_ins).collect::<indexmap::IndexSet<_>>() {
            let character = u32::from_str_radix(code, 16).ok().and_then(char::from_u32).unwrap_or('?');
            warnings.case(
                Code::UnsetCharacter,
                "pdflatex cannot set a character, and shows its code; give the name a label",
                format_args!("{character} (U+{code})"),
            );
        }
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
    let export = |export: &crate::analyze::Export| {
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
