//! `benchtex metrics`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::project::{Params, Settings};
use super::terminal;
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};
use crate::base::paths;
use crate::publish;
use crate::read::gpurepair;
use crate::recipe::Format;
use crate::write::csv::Dialect;

/// Turn one GPURepair run's tree and timing file into a record file
#[derive(Args)]
#[command(after_help = "Example:\n  benchtex metrics gpurepair-snapshot-1 gpurepair-1.csv gpurepair-1.metrics.csv")]
pub struct Arguments {
    /// The run's folder or zip file
    tree: PathBuf,
    /// Its timing file
    #[arg(value_name = "TIMES.csv")]
    times: PathBuf,
    /// The record file to write
    #[arg(value_name = "SUMMARY.csv")]
    records: PathBuf,
    /// A recipe or its folder, for the further keys that it names [default: the built-in one]
    #[arg(short, long, value_name = "PATH")]
    recipe: Option<PathBuf>,
    #[command(flatten)]
    params: Params,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if [&arguments.times, &arguments.tree]
        .into_iter()
        .any(|input| paths::resolved(input) == paths::resolved(&arguments.records))
    {
        return Err(Place::path(&arguments.records)
            .error(Code::UnsafePath, "this file is an input, and would be replaced")
            .help("name the record file X-N.metrics.csv"));
    }
    let settings = Settings { params: arguments.params.clone(), output: Some(PathBuf::new()), ..Settings::default() };
    let recipe = match &arguments.recipe {
        Some(path) => settings.load(Some(path))?,
        None => settings.campaign(Path::new(""))?,
    };
    let source = recipe.source.values().find(|source| source.common.format == Some(Format::Gpurepair));
    let source = source.ok_or_else(|| Diagnostic::usage("this recipe has no source of the format gpurepair"))?;
    let mut warnings = Warnings::default();
    let table = terminal::with_progress("reading", || {
        gpurepair::single_run(&arguments.tree, &arguments.times, source, &mut warnings)
    })?;
    terminal::report_all(&recipe.unaccepted(&warnings));
    let columns = Vec::from_iter(table.columns.iter().map(|column| column.name.replace('_', "-")).zip(0..));
    publish::write_one(
        &arguments.records,
        &Dialect { quote_all: true, formula_guard: true }.rows(&table, &table.all_rows(), &columns),
    )
}
