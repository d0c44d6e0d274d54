//! Sections and their keys.

pub mod every_key;
mod no_effect;
mod sections;
