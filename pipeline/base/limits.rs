//! The limits of docs/reference/limits.md, all well above real use.

use std::time::Duration;

pub const MIB: u64 = 1 << 20;
/// A data file, packed or unpacked.
pub const FILE_BYTES: u64 = 512 * MIB;
/// A recipe, a rendered template, or a file inside a run's tree.
pub const SMALL_FILE_BYTES: u64 = 64 * MIB;
/// All that is unpacked from one archive.
pub const ARCHIVE_BYTES: u64 = 2048 * MIB;
pub const ARCHIVE_FILES: usize = 1_000_000;
/// All that a workbook unpacks to, and the text in its cells.
pub const WORKBOOK_BYTES: u64 = 128 * MIB;
pub const WORKBOOK_CELLS: u64 = 4_000_000;
/// What the aliases of one YAML file stand for.
pub const ALIASED_BYTES: usize = 64 << 20;
pub const LINE_BYTES: usize = 4 << 20;
pub const NESTING: usize = 64;
pub const COLUMNS: usize = 2000;
/// The rows of a query's result, or of a comparison's tools times its benchmarks.
pub const ROWS: usize = 10_000_000;
/// The cells of a query's result, or of a table made of records with different fields.
pub const CELLS: usize = 100_000_000;
/// The sets or values that one recipe section makes.
pub const GROUPS: usize = 100_000;
/// The cells of a table for print.
pub const PRINTED_CELLS: usize = 1_000_000;
/// What `range()` may give in one template, all calls together.
pub const TEMPLATE_STEPS: usize = 1_000_000;

fn seconds(variable: &str, default: u64) -> Duration {
    let given = std::env::var(variable).ok().and_then(|text| Duration::try_from_secs_f64(text.parse().ok()?).ok());
    given.unwrap_or(Duration::from_secs(default))
}

pub fn query_time() -> Duration {
    seconds("BENCHTEX_QUERY_SECONDS", 20)
}

pub fn latex_time() -> Duration {
    seconds("BENCHTEX_LATEX_SECONDS", 600)
}
