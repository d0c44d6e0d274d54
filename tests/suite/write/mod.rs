//! Output files, and compiling them.

mod backends;
pub mod latex;
mod pdf;
#[cfg(unix)]
mod publish;
mod templates;
mod whole_outputs;
