//! Files become tables.

mod columns;
pub mod gpu_formats;
pub mod harness_details;
mod harness_printouts;
mod harnesses;
#[cfg(unix)]
mod limits;
mod log_doubts;
mod log_records;
pub mod packed_files;
mod run_folders;
mod saved_files;
mod shaping;
mod text_tables;
mod tool_formats;
mod yaml_and_toml;
