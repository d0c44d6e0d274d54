//! benchtex turns raw benchmark runs into the numbers, tables and figures of a paper.
//!
//! It is a command-line tool and has no Rust API; docs/architecture.md describes its stages.

mod analyze;
mod audit;
mod base;
mod cli;
mod explain;
mod figure;
mod frame;
#[cfg(fuzzing)]
pub mod fuzzing;
mod init;
mod paper;
mod publish;
mod read;
mod recipe;
mod report;
mod sniff;
mod stats;
mod sweep;
mod table;
mod text;
mod write;

#[doc(hidden)]
pub use cli::main;
