//! `benchtex metrics`.

use std::path::PathBuf;

use clap::Args;

use super::project::{CAMPAIGN_PRESET, Params};
use super::terminal;
use crate::base::diagnostic::{Code, Place, Result, Warnings};
use crate::base::paths;
use crate::publish;
use crate::read::{File, gpurepair};
use crate::recipe::{self, Layer, Overrides};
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
    let overrides =
        Overrides { params: arguments.params.params.clone(), output: Some(PathBuf::new()), ..Overrides::default() };
    let recipe = recipe::load(Layer::built_in(CAMPAIGN_PRESET)?, &overrides, File::text_at)?;
    let mut warnings = Warnings::default();
    let table = terminal::with_progress("reading", || {
        gpurepair::single_run(&arguments.tree, &arguments.times, &recipe.source[0], &mut warnings)
    })?;
    terminal::report_all(&warnings.list());
    let columns: Vec<(String, usize)> = gpurepair::record_headers()
        .into_iter()
        .filter_map(|header| table.position(&header).map(|column| (header, column)))
        .collect();
    publish::write_one(
        &arguments.records,
        &Dialect { quote_all: true, formula_guard: true }.rows(&table, &table.all_rows(), &columns),
    )
}
