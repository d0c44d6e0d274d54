//! A table in each language.

pub mod latex;
