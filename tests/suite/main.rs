//! The real binary, run in a fresh folder. All inputs here are synthetic, and expected values are worked out by hand
//! unless a comment names their source. Tests that need LaTeX or Chromium are ignored by default.

mod architecture;
mod browser;
mod campaign;
mod command_line;
mod compare;
mod diff;
mod docs;
#[cfg(unix)]
mod every_key;
mod explain;
mod figures;
mod fixture;
mod gpu_formats;
mod gpurepair;
mod init;
mod latex;
#[cfg(unix)]
mod limits;
mod no_effect;
mod outcomes;
#[cfg(unix)]
mod properties;
#[cfg(unix)]
mod publish;
mod reading;
mod recipe;
mod released;
mod saved_files;
mod sql;
mod statistics;
#[cfg(unix)]
mod sweep;
mod tables;
mod templates;
mod tool_formats;
mod whole_outputs;
