//! The recipe: one TOML file, its presets and its parameters. Field comments are the editor's help text.

mod allow;
mod analysis;
mod backend;
pub mod builtin;
mod compare;
mod display;
mod figure;
mod folders;
mod keys;
mod layer;
mod lines;
mod load;
mod markup;
mod no_effect;
mod params;
mod question;
mod regroup;
mod relative;
mod reshape;
mod resolve;
mod schema;
mod setting;
mod shorthand;
mod source;
mod statements;
mod table;
mod validate;

use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

pub use allow::allowable;
pub use analysis::*;
pub use backend::{Backend, TexEngine};
pub use display::*;
pub use figure::*;
pub use folders::FolderOptions;
pub use layer::Layer;
pub use lines::{Line, LinePattern, LogLines, TAGS};
pub use load::{Overrides, load};
pub use markup::LabelFormat;
pub use no_effect::KeyCheck;
pub use relative::{Relation, RelativeTo, TIMES};
pub use reshape::*;
pub use schema::schema;
pub use setting::{Setting, TemplateFolder};
pub use shorthand::{Each, Name, Names, Short};
pub use source::*;
pub use statements::{Stated, Statements};
pub use table::*;

use crate::base::diagnostic::{Diagnostic, Place, Warnings};
use crate::base::paths;
use crate::text::Phrase;
use crate::text::number::Rounding;
use crate::text::numeral::Typography;
pub use compare::*;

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
    /// The name of a built-in recipe, or the path of another recipe, to start from. The keys here add to it or override
    /// it.
    pub preset: Option<String>,
    /// Further files whose keys and sections are part of this recipe.
    pub include: Names,
    /// The folder that the sources' paths start from. By default it is the folder of the file that gives the path.
    pub data: Option<String>,
    /// The folder that benchtex writes to. The default is `build`.
    pub output: Option<String>,
    /// A folder of templates. Its files are filled in and written to the output folder under the same names.
    pub templates: Option<Short<Templates>>,
    /// The languages to write values, tables and figures in. The default is LaTeX, and also Typst if a template or
    /// `main` is a `.typ` file.
    pub backends: Option<Vec<Backend>>,
    /// The file that `--pdf` compiles. With `templates` it is one of them, by default the one with `\documentclass`.
    /// Without, it is any file, and is compiled where it stands.
    pub main: Option<String>,
    /// The program that compiles LaTeX. The default is the one that `% !TeX program` names in the main file, or else
    /// pdflatex.
    pub engine: Option<TexEngine>,
    /// The folder of the LaTeX main file. The paths in the generated files and in the filled templates start from there.
    pub tex_root: Option<String>,
    /// A word to put before every `\val` key and every label, so that several recipes can serve one document.
    pub prefix: Option<String>,
    /// The heading of report.html and of the preview.
    pub title: Option<String>,
    /// How a tie is rounded. The default, `half-up`, rounds 2.675 to 2.68. `half-even` rounds the scaled double to the
    /// even digit, so 20.5 gives 20.
    pub rounding: Rounding,
    /// The decimal mark of printed numbers. The default is `point`.
    pub decimal_mark: DecimalMark,
    /// In CSV files, text that a spreadsheet would run as a formula gets a `'` before it. `false` turns that off.
    pub formula_guard: Option<bool>,
    /// Outputs show each path from below the folder that it shares with the others of its column. `true` keeps them whole.
    pub full_paths: bool,
    /// Who draws the figures: by default benchtex itself, or pgfplots.
    pub draw: Draw,
    /// The `width` of every figure that gives none.
    pub figure_width: Option<Width>,
    /// The `notes` of every figure that gives none.
    pub figure_notes: NotePlace,
    /// The `images` of every figure that gives none. The default is all three.
    pub figure_images: Option<Vec<Image>>,
    /// Tables to print on the terminal after a build.
    pub print: Names,
    /// Names that come first in all tables and figures, in this order.
    pub order: Names,
    /// For a name or a column, what all tables and figures show in its place.
    pub labels: IndexMap<String, Phrase>,
    /// How a name looks in every figure.
    pub style: IndexMap<String, StyleSpec>,
    /// Settings that `--set` can change. Write `val('NAME')` for one in SQL, and `"${NAME}"` in any other key.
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
    #[serde(skip)]
    from_readers: statements::FromReaders,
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
    /// A folder within the output folder, for the templates, tables and figures.
    pub to: String,
    /// Write only the tables, figures and values that some template inputs. All are written if `tex_root` lies outside
    /// the output folder.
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
