//! The one experiment in some files, for a command that has no recipe.

use std::path::PathBuf;

use toml::Table as Keys;

use super::experiment::Experiment;
use super::files::{Given, Inventory, paths};
use super::{Hints, findings};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, some_of};
use crate::frame::Better;

/// With the keys of a source that reads the files. What `init` would ask, and the files that it would leave out, become warnings.
pub fn guess(
    data: &[PathBuf],
    given: &Given,
    hints: &Hints,
    better: Option<Better>,
    warnings: &mut Warnings,
) -> Result<(Keys, Experiment)> {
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
    source.extend(draft.keys);
    Ok((source, experiment))
}
