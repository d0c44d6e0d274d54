//! The real binary, run in a fresh folder. All inputs here are synthetic, and expected values are worked out by hand
//! unless a comment names their source. Tests that need LaTeX or Chromium are ignored by default.

mod architecture;
mod audit;
mod backends;
mod campaign;
mod command_line;
mod compare;
mod compare_command;
mod diff;
mod docs;
mod every_key;
mod explain;
mod figure_geometry;
mod figure_layers;
mod figure_layout;
mod figures;
mod fixture;
mod gallery;
mod gpu_formats;
mod gpurepair;
mod harness_mends;
mod harnesses;
mod init;
mod init_designs;
mod init_harnesses;
mod init_questions;
mod key_reference;
mod latex;
#[cfg(unix)]
mod limits;
mod log_records;
mod no_effect;
mod one_number;
mod outcomes;
mod packed_files;
mod paper_tables;
mod pdf;
mod properties;
#[cfg(unix)]
mod publish;
mod reading;
mod recipe;
mod released;
mod saved_files;
mod shaping;
mod sql;
mod statistics;
#[cfg(unix)]
mod sweep;
mod tables;
mod templates;
mod text_tables;
mod tool_formats;
mod whole_outputs;
