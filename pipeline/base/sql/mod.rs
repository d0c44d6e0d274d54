//! SQL as text.

pub mod select;
pub mod tokens;
