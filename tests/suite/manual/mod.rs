//! The manual is true.

mod gallery;
mod key_reference;
pub mod pages;
