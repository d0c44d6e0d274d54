//! The recipes that `init` writes.

mod basics;
pub mod designs;
mod harnesses;
mod questions;
