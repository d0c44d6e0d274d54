//! `benchtex init`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::files::Reading;
use super::terminal;
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings, some_of};
use crate::init::{self, Given, Hints};
use crate::publish;
use crate::read::gpurepair;
use crate::recipe::FILE_NAME;

/// Look at the data, and write a commented recipe and a paper that builds
#[derive(Args)]
#[command(after_help = "Examples:\n  benchtex init results/ && benchtex build --pdf\n  benchtex init --preset \
                        gpurepair campaign/")]
pub struct Arguments {
    /// Files or folders of results [default: the current folder]
    data: Vec<PathBuf>,
    /// Copy out a built-in recipe to edit: gpurepair, ncu, oneprof, queue, sweep or vectorsparse
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Write the paper in Typst, not in LaTeX
    #[arg(long)]
    typst: bool,
    #[command(flatten)]
    hints: Hints,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let taken = |name: &str| Path::new(name).symlink_metadata().is_ok();
    let refusal = |name: &str| {
        Place::file(name)
            .error(Code::NotOverwritten, "this file exists, and init never overwrites one")
            .help("move it away, or run init in another folder")
    };
    if taken(FILE_NAME) {
        return Err(refusal(FILE_NAME));
    }
    let data = if arguments.data.is_empty() { vec![PathBuf::from(".")] } else { arguments.data.clone() };
    let is_campaign = data.iter().any(|path| gpurepair::is_campaign(path));
    let project =
        match (arguments.preset.as_deref().or(is_campaign.then_some(super::project::CAMPAIGN_PRESET)), &data[..]) {
            (Some(preset), [data]) if arguments.preset.is_none() && !arguments.typst => init::over_preset(preset, data),
            (Some(preset), [data]) => init::from_preset(preset, data, arguments.typst)?,
            (Some(_), _) => return Err(Diagnostic::usage("a built-in recipe takes one folder of data")),
            (None, _) => {
                let mut warnings = Warnings::default();
                let given = Given { source: arguments.reading.source(), keys: arguments.reading.keys() };
                let project = terminal::with_progress("looking at the data", || {
                    init::from_data(&data, &given, &arguments.hints, arguments.typst, &mut warnings)
                });
                terminal::report_all(&warnings.list());
                project?
            }
        };
    let names: Vec<&String> = project.files.keys().collect();
    if let Some(name) = names.iter().find(|name| taken(name)) {
        return Err(refusal(name));
    }
    for (name, bytes) in &project.files {
        publish::write_one(Path::new(name), bytes)?;
    }
    for assumption in &project.assumptions {
        terminal::note(assumption);
    }
    if let Some(mut error) = project.failure {
        let rest = format!(
            "{FILE_NAME} has the source and what was found in it: finish it there, or delete it to run init with other flags"
        );
        error.help = Some(error.help.map_or(rest.clone(), |help| format!("{help}\n{rest}")));
        return Err(error);
    }
    terminal::note(&format!("Wrote {}. Check the recipe, then run `benchtex build --pdf`.", some_of(&names, 3)));
    Ok(())
}
