//! benchtex turns raw benchmark runs into the numbers, tables and figures of a paper.
//!
//! It is a command-line tool and has no Rust API; docs/architecture.md describes its stages.

mod analyze;
mod cli;
mod data;
mod diagnostic;
mod explain;
#[cfg(fuzzing)]
pub mod fuzzing;
mod init;
mod layout;
mod limits;
mod manifest;
mod paths;
mod pattern;
mod process;
mod publish;
mod read;
mod recipe;
mod render;
mod spreadsheet;
mod stages;
mod stats;
mod sweep;

#[doc(hidden)]
pub use cli::main;
