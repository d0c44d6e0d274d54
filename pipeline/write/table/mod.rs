//! A table in each language. How its numbers line up, and how it may be made narrower, is the same for LaTeX and Typst.

mod align;
pub mod latex;
pub mod markdown;
mod narrow;
pub mod typst;

/// Below this size in points, a table that is shrunk gets a warning.
pub const SMALLEST_TYPE: u32 = 7;
