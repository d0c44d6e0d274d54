//! Writing a first recipe and paper from a look at the data.

mod experiment;
mod known;
mod layout;
mod profile;
mod tabular;

use std::path::Path;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;

use self::experiment::Experiment;
pub use self::tabular::Hints;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::base::{diagnostic, paths};
use crate::data::Table;
use crate::read::find::Found;
use crate::read::{self, File, Request};
use crate::recipe::{self, Format, Layer, Names, Source, builtin};
use crate::write::{latex, template};

#[derive(Default)]
pub struct Project {
    pub files: IndexMap<String, Vec<u8>>,
    pub assumptions: Vec<String>,
    pub skipped: Vec<Diagnostic>,
}

/// A file that could be read, with its format's main table.
pub struct Sample {
    found: Found,
    table: Table,
}

/// One part of the recipe and of the paper.
#[derive(Serialize)]
struct Chapter {
    title: String,
    recipe: String,
    /// The name of its comparison.
    comparison: Option<String>,
    inputs: Vec<String>,
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// One text, or a list that stays on one line if it is short.
fn toml_list<S: AsRef<str>>(items: &[S]) -> String {
    match &items.iter().map(|item| quoted(item.as_ref())).collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        items if items.concat().len() < 80 => format!("[{}]", items.join(", ")),
        items => format!("[\n  {},\n]", items.join(",\n  ")),
    }
}

fn fill(template: &str, context: &impl Serialize) -> Result<String> {
    let text = builtin::text(&format!("init/{template}")).replace("%>\n", "%>");
    template::tera_with(["<%", "%>", "<<", ">>", "<!", "!>"])
        .and_then(|tera| tera.render_str(&text, &tera::Context::from_serialize(context)?, false))
        .map_err(|error| Diagnostic::new(Code::Internal, format!("the built-in template {template} failed: {error}")))
}

impl Chapter {
    fn new(title: &str, recipe: String, comparison: Option<String>) -> Self {
        let input = |line: &str| {
            ["table", "figure"].iter().find_map(|kind| {
                Some(format!("{kind}s/{}", line.strip_prefix(&format!("[{kind}."))?.split_once(']')?.0))
            })
        };
        Self { title: latex::breakable(title), inputs: recipe.lines().filter_map(input).collect(), recipe, comparison }
    }

    /// A built-in recipe's sections, reading `path`.
    fn of_preset(format: Format, path: &str) -> Self {
        let text = builtin::recipe(&format.to_string()).expect("the format has a built-in recipe");
        let title = text.lines().find_map(|line| line.strip_prefix("title = ")).unwrap_or_default().trim_matches('"');
        let sections = text.split_once("\n\n").map_or(text, |(_, sections)| sections);
        Self::new(title, sections.replacen("path = \".\"", &format!("path = {path}"), 1), None)
    }
}

pub fn from_preset(preset: &str, data: &Path) -> Result<Project> {
    let text = Layer::built_in(preset).map_err(|error| Diagnostic { code: Code::Usage, ..error })?.text;
    let text =
        text.replacen("version = 1\n", &format!("version = 1\ndata = {}\n", quoted(&paths::with_slashes(data))), 1);
    let mut files = IndexMap::from([(recipe::FILE_NAME.to_owned(), text.into_bytes())]);
    for (name, bytes) in builtin::files(preset) {
        if name != builtin::RETIRED {
            files.entry(name).or_insert(bytes.to_vec());
        }
    }
    Ok(Project {
        files,
        assumptions: vec![format!("Copied the built-in recipe `{preset}`, reading {}.", data.display())],
        skipped: Vec::new(),
    })
}

fn is_tabular(format: Format) -> bool {
    matches!(format, Format::Csv | Format::Tsv | Format::Json | Format::Jsonl | Format::Log)
}

/// Tables typed by hand are read as text, so that odd cells in them can be looked at.
fn sample(found: Found, source: &Source) -> Result<(Format, Sample)> {
    let detected = || {
        File::open(&found, source.common.encoding.as_deref())
            .and_then(|file| read::detect(&file, source).ok_or_else(|| read::unknown_format(&file)))
    };
    let format = source.common.format.map_or_else(detected, Ok)?;
    let mut source = source.with_format(format);
    source.cells.text = if is_tabular(format) { Names(vec!["*".to_owned()]) } else { Names::default() };
    let request = Request::new(&source, recipe::Uses::default(), &|_| false)?;
    let table = read::files(&request, std::slice::from_ref(&found), &mut Warnings::default())?.tables.swap_remove(0);
    Ok((format, Sample { found, table }))
}

pub fn from_data(found: Vec<Found>, source: &Source, hints: &Hints) -> Result<Project> {
    let all_names: Vec<String> = found.iter().map(|file| file.name.clone()).collect();
    let (mut by_format, mut failures) = (IndexMap::<Format, Vec<Sample>>::new(), Vec::new());
    for result in found.into_par_iter().map(|file| sample(file, source)).collect::<Vec<_>>() {
        match result {
            Ok((format, sample)) => by_format.entry(format).or_default().push(sample),
            Err(error) => failures.push(error),
        }
    }
    let mut project = Project::default();
    let mut chapters = Vec::new();
    let mut experiments = Vec::<Experiment>::new();
    for (format, samples) in by_format {
        match format {
            _ if is_tabular(format) => {
                experiments.extend(tabular::experiments(format, samples, source, hints, &mut failures))
            }
            Format::Benchexec | Format::Hyperfine | Format::Gbench => {
                experiments.extend(known::experiments(format, &samples)?)
            }
            Format::Smtx => failures
                .push(Diagnostic::new(Code::CannotGuess, "matrices are read by `benchtex init --preset vectorsparse`")),
            _ => {
                let names: Vec<String> = samples.iter().map(|sample| sample.found.name.clone()).collect();
                project.assumptions.push(format!(
                    "{} in the format {format}: using its built-in recipe.",
                    diagnostic::counted(names.len(), "file")
                ));
                chapters.push(Chapter::of_preset(format, &layout::path_setting(&names, &all_names)));
            }
        }
    }
    if chapters.is_empty() && experiments.is_empty() {
        return Err(failures
            .into_iter()
            .next()
            .unwrap_or_else(|| Diagnostic::new(Code::NoFiles, "there are no data files")));
    }

    let is_alone = chapters.len() + experiments.len() == 1;
    let mut names = Vec::new();
    for mut experiment in experiments {
        experiment.finish(is_alone, &mut names, source, hints, &all_names);
        project.assumptions.push(format!("{}:\n  {}", experiment.title, experiment.assumptions.join("\n  ")));
        let recipe = fill(experiment.template, &experiment)?;
        chapters.push(Chapter::new(&experiment.title, recipe, experiment.is_comparison().then_some(experiment.name)));
    }
    for failure in failures {
        let message = format!("not used: {}", failure.message);
        project.skipped.push(Diagnostic { code: Code::SkippedFile, message, ..failure });
    }
    let skipped: Vec<String> = project.skipped.iter().map(Diagnostic::in_one_line).collect();
    let context = serde_json::json!({ "chapters": chapters, "skipped": skipped });
    for (file, template) in
        [(recipe::FILE_NAME, "recipe.toml"), ("paper/main.tex", "main.tex"), ("paper/evaluation.tex", "evaluation.tex")]
    {
        project.files.insert(file.to_owned(), fill(template, &context)?.into_bytes());
    }
    Ok(project)
}
