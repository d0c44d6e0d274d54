//! The recipe: one TOML file, its presets and its parameters. Field comments are the editor's help text.

mod allow;
mod analysis;
mod backend;
pub mod builtin;
mod display;
mod figure;
mod idle;
mod keys;
mod layer;
mod lines;
mod load;
mod markup;
mod params;
mod question;
mod regroup;
mod relative;
mod reshape;
mod resolve;
mod retired;
mod schema;
mod setting;
mod shorthand;
mod source;
mod table;
mod uses;
mod validate;

use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

pub use analysis::*;
pub use backend::{Backend, TexEngine};
pub use display::*;
pub use figure::*;
pub use idle::KeyCheck;
pub use layer::Layer;
pub use lines::{Line, LinePattern, LogLines, Positions};
pub use load::{Overrides, load};
pub use markup::LabelFormat;
pub use relative::{Relation, RelativeTo, TIMES};
pub use reshape::*;
pub use schema::schema;
pub use setting::{Setting, TemplateFolder};
pub use shorthand::{Each, Name, Names, Short};
pub use source::*;
pub use table::*;
pub use uses::Uses;

use crate::base::diagnostic::{Diagnostic, Place, Warnings};
use crate::base::paths;
use crate::data::Phrase;
use crate::data::number::Rounding;
use crate::data::numeral::Typography;

pub const VERSION: u32 = 1;
pub const FILE_NAME: &str = "report.toml";

/// The kinds of section.
const HEADINGS: [&str; 15] = [
    "source",
    "consolidate",
    "view",
    "exclude",
    "set",
    "buckets",
    "value",
    "compare",
    "section",
    "warn",
    "claim",
    "question",
    "export",
    "table",
    "figure",
];

/// A benchtex recipe. Paths are relative to it.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    /// The version of the recipe format: 1.
    pub version: Option<u32>,
    /// A built-in recipe, or the path of another; the keys here add to it or override it.
    pub preset: Option<String>,
    /// Files whose sections and keys are part of this recipe.
    pub include: Names,
    /// The folder that the sources' paths start from.
    pub data: Option<String>,
    /// The folder for the outputs; `build` by default.
    pub output: Option<String>,
    /// A folder that is rendered into the output with the same layout.
    pub templates: Option<Short<Templates>>,
    /// The languages of the values, tables and figures; by default LaTeX, and Typst if a template is in it.
    pub backends: Option<Vec<Backend>>,
    /// What `--pdf` compiles: a template, by default the one with `\documentclass`; or without templates, any file.
    pub main: Option<String>,
    /// What compiles LaTeX; by default what `% !TeX program` says, or else pdflatex.
    pub engine: Option<TexEngine>,
    /// The folder of the LaTeX main file, from which paths in the outputs start.
    pub tex_root: Option<String>,
    /// Put before every `\val` key and label, with a dot or a colon.
    pub prefix: Option<String>,
    /// The heading of report.html and of the preview.
    pub title: Option<String>,
    pub rounding: Rounding,
    /// The decimal mark of printed numbers.
    pub decimal_mark: DecimalMark,
    /// Whether text that a spreadsheet would run gets a leading `'` in CSV files; true by default.
    pub formula_guard: Option<bool>,
    /// Who draws the figures.
    pub draw: Draw,
    /// The `width` of figures that give none.
    pub figure_width: Option<Width>,
    /// Where the figures' notes on method go.
    pub figure_notes: NotePlace,
    /// The pictures that each native figure is also written as; all three by default.
    pub figure_images: Option<Vec<Image>>,
    /// Whether `--pdf` compiles each pgfplots figure to a PDF of its own.
    pub figure_pdfs: bool,
    /// Tables to print on the terminal after a build.
    pub print: Names,
    /// Names that come first in tables and figures, in this order.
    pub order: Names,
    /// What to show for a name in tables and figures.
    pub labels: IndexMap<String, Phrase>,
    /// How a name looks in every figure.
    pub style: IndexMap<String, StyleSpec>,
    /// Settings for `--set`; `val('NAME')` in SQL and `${NAME}` in other keys.
    pub params: IndexMap<String, serde_json::Value>,
    pub source: IndexMap<String, Source>,
    pub consolidate: IndexMap<String, Consolidate>,
    pub view: IndexMap<String, View>,
    pub exclude: IndexMap<String, Exclude>,
    pub set: IndexMap<String, Set>,
    pub buckets: IndexMap<String, Buckets>,
    pub value: IndexMap<String, ValueSpec>,
    pub compare: IndexMap<String, Compare>,
    pub section: IndexMap<String, Section>,
    pub warn: IndexMap<String, Warn>,
    pub claim: IndexMap<String, Claim>,
    pub question: IndexMap<String, question::Question>,
    pub export: IndexMap<String, Export>,
    pub table: IndexMap<String, TableSpec>,
    pub figure: IndexMap<String, FigureSpec>,
    #[serde(skip)]
    pub setting: Setting,
    #[serde(skip)]
    allowances: Vec<allow::Allowance>,
    /// What was found before any data was read.
    #[serde(skip)]
    pub warnings: Warnings,
}

/// Where templates come from and go to.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Templates {
    /// The folder of templates.
    pub from: String,
    /// The folder within the output for them, and for tables and figures.
    pub to: String,
    /// Write only the tables, figures and values that the templates input.
    pub only_used: bool,
}

impl From<String> for Templates {
    fn from(from: String) -> Self {
        Self { from, ..Self::default() }
    }
}

fn yes() -> bool {
    true
}

impl Recipe {
    /// The line of a section or key, such as `["view", "sized", "sql"]`, or else of what encloses it.
    pub fn place(&self, path: &[&str]) -> Place {
        self.setting.place(path)
    }

    /// The main file of a paper that is compiled where it stands.
    pub fn main_in_place(&self) -> Option<PathBuf> {
        if self.setting.templates.is_some() {
            return None;
        }
        Some(paths::join(&self.setting.layers[0].folder, self.main.as_ref()?))
    }

    pub fn typography(&self) -> Typography {
        Typography { rounding: self.rounding, mark: self.decimal_mark }
    }

    pub fn guards_formulas(&self) -> bool {
        self.formula_guard.unwrap_or(true)
    }

    /// The folder within the output that holds the LaTeX: empty, or ending in `/`.
    pub fn tex_folder(&self) -> String {
        let folder = self.templates.as_ref().map_or("", |templates| templates.to.trim_matches('/'));
        if folder.is_empty() || folder == "." { String::new() } else { format!("{folder}/") }
    }

    /// Where that folder is on the disk.
    pub fn generated_folder(&self) -> PathBuf {
        self.setting.output.join(self.tex_folder())
    }
}

/// For a recipe that was made in memory, into which nothing may point.
pub fn without_place(mut diagnostic: Diagnostic) -> Diagnostic {
    diagnostic.spans.retain(|place| place.file != FILE_NAME);
    diagnostic
}
