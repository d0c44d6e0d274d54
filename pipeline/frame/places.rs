//! Where the cells of a column were read, if that is not where their rows were.

use std::sync::OnceLock;

use super::Cells;

/// Rows are known by their `_file`, which stays with them through sets and views.
#[derive(Debug, Default)]
pub struct Places {
    /// These three have a cell for each file, or for each folder of a run.
    row_files: Cells,
    files: Cells,
    lines: Cells,
    index: OnceLock<foldhash::HashMap<Box<str>, usize>>,
}

impl Places {
    pub fn new(row_files: Cells, files: Cells, lines: Cells) -> Self {
        Self { row_files, files, lines, index: OnceLock::new() }
    }

    /// The file and the line of the cell in the row whose `_file` this is.
    pub fn of(&self, row_file: &str) -> Option<(&str, usize)> {
        let named = |at: usize| Some((self.row_files.get(at).text()?.into(), at));
        let at = *self.index.get_or_init(|| (0..self.row_files.len()).filter_map(named).collect()).get(row_file)?;
        Some((self.files.get(at).text()?, self.lines.get(at).number()? as usize))
    }
}
