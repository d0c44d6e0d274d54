//! How a table's numbers line up, and how it may be made narrower, which is the same for LaTeX and Typst.

pub mod align;
pub mod narrow;

/// Below this size in points, a table that is shrunk gets a warning.
pub const SMALLEST_TYPE: u32 = 7;
