//! `benchtex summary`.

use std::path::PathBuf;

use clap::Args;

use super::build::{Mode, once_or_watching};
use super::project::Settings;
use crate::base::diagnostic::Result;

/// Turn a GPURepair campaign into summary.csv, generated/, analysis/ and report/
#[derive(Args)]
#[command(after_help = "Example:\n  benchtex summary campaign/ --pdf --set time_limit=600")]
pub struct Arguments {
    /// The campaign
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    mode: Mode,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let load = || arguments.settings.campaign(&arguments.folder);
    once_or_watching(Some(&arguments.folder), load, arguments.mode)
}
