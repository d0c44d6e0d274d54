//! `benchtex init`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::files::Reading;
use super::terminal;
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings, some_of};
use crate::init::{self, Hints};
use crate::publish;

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
    if taken(crate::recipe::FILE_NAME) {
        return Err(refusal(crate::recipe::FILE_NAME));
    }
    let data = if arguments.data.is_empty() { vec![PathBuf::from(".")] } else { arguments.data.clone() };
    let is_campaign = data.iter().any(|path| crate::read::gpurepair::is_campaign(path));
    let project =
        match (arguments.preset.as_deref().or(is_campaign.then_some(super::project::CAMPAIGN_PRESET)), &data[..]) {
            (Some(preset), [data]) => init::from_preset(preset, data)?,
            (Some(_), _) => return Err(Diagnostic::usage("a built-in recipe takes one folder of data")),
            (None, _) => {
                let mut warnings = Warnings::default();
                let found = arguments.reading.find(&data, &mut warnings)?;
                terminal::report_all(&warnings.list());
                terminal::with_progress("looking at the data", || {
                    init::from_data(found, &arguments.reading.source(), &arguments.hints)
                })?
            }
        };
    let names: Vec<&String> = project.files.keys().collect();
    if let Some(name) = names.iter().find(|name| taken(name)) {
        return Err(refusal(name));
    }
    project.files.iter().try_for_each(|(name, bytes)| publish::write_one(Path::new(name), bytes))?;
    project.assumptions.iter().for_each(|assumption| terminal::note(assumption));
    terminal::report_all(&project.skipped);
    terminal::note(&format!("Wrote {}. Check the recipe, then run `benchtex build --pdf`.", some_of(&names, 3)));
    Ok(())
}
