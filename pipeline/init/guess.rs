//! The one experiment in some files, for a command that has no recipe.

use std::path::PathBuf;

use toml::Table as Keys;

use super::files::{Given, Inventory, paths};
use super::{Hints, findings};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, some_of};
use crate::frame::Better;

pub struct Guess {
    /// The keys of a source that reads the files.
    pub source: Keys,
    /// Conditions for the rows that are no runs.
    pub exclusions: Vec<String>,
    pub tool: Vec<String>,
    pub benchmark: Vec<String>,
    /// The columns that come from the files' paths.
    pub of_paths: Vec<String>,
    pub measure: String,
    pub better: Better,
    /// The column of statuses, and the condition for a solved run.
    pub status: Option<(String, String)>,
    pub limit: Option<f64>,
}

/// What `init` would ask, and the files that it would leave out, become warnings.
pub fn guess(
    data: &[PathBuf],
    given: &Given,
    hints: &Hints,
    better: Option<Better>,
    warnings: &mut Warnings,
) -> Result<Guess> {
    let mut inventory = Inventory::new(data, given, warnings)?;
    let (draft, experiment) = findings::main_experiment(&mut inventory, hints)?;
    for (reason, files) in &inventory.left_out.0 {
        let files: Vec<&String> =
            files.iter().filter(|file| crate::read::has_extension_of(Some(draft.format), file)).collect();
        if !files.is_empty() {
            warnings.say(Code::SkippedFile, format!("left out, as {reason}: {}", some_of(&files, 3)));
        }
    }
    // The command line says what is compared.
    let is_open = |name: &str| match name {
        "tool" => data.len() == 1,
        "measure" => better.is_none() || hints.measure.is_none(),
        _ => true,
    };
    for question in draft.questions.iter().filter(|question| is_open(question.name)) {
        let help = "yes is assumed; `--measure`, `--better` and `--benchmark` say otherwise, and so may a recipe from `benchtex init`";
        warnings.add(Diagnostic::new(Code::OpenQuestion, &question.ask).help(help));
    }

    let mut source = Keys::from_iter([("format".to_owned(), draft.format.to_string().into())]);
    source.extend(paths::keys(&draft.names(), &experiment.path_fields, &inventory));
    let of_paths = experiment.path_fields.into_iter().flatten().collect();
    source.extend(draft.keys);
    Ok(Guess {
        source,
        exclusions: experiment.exclusions.into_iter().map(|exclusion| exclusion.condition).collect(),
        tool: experiment.roles.tool,
        benchmark: experiment.roles.benchmark,
        of_paths,
        measure: experiment.measure,
        better: experiment.better,
        status: experiment.status.map(|status| (status.column.clone(), status.condition())),
        limit: experiment.limit,
    })
}
