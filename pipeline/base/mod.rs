//! What every stage stands on: diagnostics, limits, files, paths, the manifest and processes.

pub mod diagnostic;
pub mod disk;
pub mod limits;
pub mod manifest;
pub mod paths;
pub mod pattern;
pub mod process;
pub mod spreadsheet;
pub mod sql;
