//! Writing a first recipe and paper from a look at the data.
//!
//! `files` sorts the files into drafts of sources, `design` finds the experiment in each, `writer` writes it as
//! sections, and `trial` builds those.

mod answers;
mod chapter;
mod clusters;
mod cuts;
mod design;
mod details;
mod draft;
mod experiment;
mod files;
mod findings;
mod guess;
mod harness;
mod measured;
mod outline;
mod question;
mod reports;
mod sense;
mod toml_text;
mod trial;
mod workloads;
mod writer;

use std::path::{Path, PathBuf};

use clap::Args;
use indexmap::IndexMap;

use self::chapter::{fill, on_one_line};
pub use self::experiment::Experiment;
pub use self::files::Given;
use self::files::Inventory;
pub use self::files::paths::as_named;
pub use self::guess::guess;
use self::outline::Outline;
pub use self::sense::{is_reference, likeliest_baseline};
use self::toml_text::quoted;
pub use self::workloads::{ToolsFile, Workload, doubtful_repeats, workloads};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, some_of};
use crate::base::paths;
use crate::recipe::{self, Layer, builtin};

/// So many of the files that are left out for one reason are named on the terminal. The recipe names ten times as many.
const MOST_NAMED: usize = 20;

/// What the command line says where a guess would be wrong.
#[derive(Args, Clone, Default)]
pub struct Hints {
    /// The column that names the tool
    #[arg(long, value_name = "COLUMN")]
    pub tool: Vec<String>,
    /// The column that names the benchmark
    #[arg(long, value_name = "COLUMN")]
    pub benchmark: Vec<String>,
    /// The column of times, or of another measure
    #[arg(long, value_name = "COLUMN")]
    pub measure: Option<String>,
    /// The column of statuses
    #[arg(long, value_name = "COLUMN")]
    status: Option<String>,
    /// The time limit, in the measure's unit
    #[arg(long, value_name = "NUMBER")]
    limit: Option<f64>,
}

#[derive(Default)]
pub struct Project {
    pub files: IndexMap<String, Vec<u8>>,
    pub assumptions: Vec<String>,
    /// Why there is no chapter, and the recipe has only sources.
    pub failure: Option<Diagnostic>,
}

/// A recipe that takes a built-in one as it is, with room for changes.
pub fn over_preset(preset: &str, data: &Path) -> Project {
    let text = builtin::text(&format!("init/{preset}.toml")).replace("DATA", &quoted(&paths::with_slashes(data)));
    Project {
        files: IndexMap::from([(recipe::FILE_NAME.to_owned(), text.into_bytes())]),
        assumptions: vec![format!(
            "This is the built-in recipe `{preset}`. To edit all of it, run init with `--preset {preset}`."
        )],
        ..Project::default()
    }
}

pub fn from_preset(preset: &str, data: &Path, is_typst: bool) -> Result<Project> {
    let text = Layer::built_in(preset).map_err(|error| Diagnostic { code: Code::Usage, ..error })?.text;
    if is_typst && text.contains("\ntemplates = ") {
        return Err(
            Diagnostic::usage(format!("the report of `{preset}` is written in LaTeX")).help("leave out --typst")
        );
    }
    let backends = if is_typst { "backends = [\"typst\"]\n" } else { "" };
    let text = text.replacen(
        "version = 1\n",
        &format!("version = 1\ndata = {}\n{backends}", quoted(&paths::with_slashes(data))),
        1,
    );
    let mut files = IndexMap::from([(recipe::FILE_NAME.to_owned(), text.into_bytes())]);
    for (name, bytes) in builtin::files(preset) {
        files.entry(name).or_insert(bytes.to_vec());
    }
    Ok(Project {
        files,
        assumptions: vec![format!("Copied the built-in recipe `{preset}`, reading {}.", data.display())],
        ..Project::default()
    })
}

pub fn from_data(
    data: &[PathBuf],
    given: &Given,
    hints: &Hints,
    is_typst: bool,
    warnings: &mut Warnings,
) -> Result<Project> {
    let outline = Outline::new(Inventory::new(data, given, warnings)?, hints)?;
    let left_out = |most: usize| {
        let line = |(reason, files): (&String, &Vec<String>)| {
            on_one_line(&format!("Left out, as {reason}: {}", some_of(files, most)))
        };
        outline.left_out.0.iter().map(line).collect::<Vec<_>>()
    };
    let has_paper = outline.failure.is_none();
    let context = serde_json::json!({ "chapters": outline.chapters, "left_out": left_out(MOST_NAMED * 10), "has_paper": has_paper, "is_typst": is_typst });
    let mut files = IndexMap::from([(recipe::FILE_NAME.to_owned(), fill("recipe.toml", &context)?.into_bytes())]);
    if has_paper {
        for (path, template) in if is_typst { trial::TYPST_PAPER } else { trial::PAPER } {
            files.insert(path.to_owned(), fill(template, &context)?.into_bytes());
        }
    }
    let summaries =
        outline.chapters.iter().map(|chapter| chapter.summary.clone()).filter(|summary| !summary.is_empty());
    let assumptions = summaries.chain(left_out(MOST_NAMED)).collect();
    Ok(Project { files, assumptions, failure: outline.failure })
}
