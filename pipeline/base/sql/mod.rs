//! SQL as text.

pub mod tokens;
