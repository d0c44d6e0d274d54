//! Making a table: row by row, or from several others.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::{Cell, Cells, Column, FILE, LINE, Table};

impl Table {
    /// Tables one under the other. A column that one lacks is NULL there.
    pub fn concat(name: &str, mut parts: Vec<Table>) -> Table {
        if parts.len() == 1 {
            return Table { name: name.to_owned(), ..parts.remove(0) };
        }
        let mut found: IndexMap<String, Pieces, foldhash::fast::RandomState> = IndexMap::default();
        let mut length = 0;
        for part in parts {
            let start = length;
            length += part.len();
            for mut column in part.columns {
                let cells = std::mem::take(&mut column.cells);
                let column = column.with_cells(Cells::default());
                let pieces = found.entry(column.name.clone()).or_insert(Pieces { column, cells: Vec::new() });
                pieces.cells.push((start, cells));
            }
        }
        found.sort_by_key(|name, _| [FILE, LINE].iter().position(|last| last == name));
        let columns = Vec::from_iter(found.into_values()).into_par_iter().map(|pieces| pieces.stack(length));
        Table::new(name, columns.collect())
    }
}

/// A column that several tables have.
struct Pieces {
    /// As the first has it, without its cells.
    column: Column,
    /// Each with the row that it starts at.
    cells: Vec<(usize, Cells)>,
}

impl Pieces {
    /// Each piece is freed once it is copied, so the data is never held twice.
    fn stack(self, length: usize) -> Column {
        let mut whole = Cells::default();
        for (start, cells) in self.cells {
            for _ in whole.len()..start {
                whole.push(Cell::Null);
            }
            whole.append(&cells);
        }
        for _ in whole.len()..length {
            whole.push(Cell::Null);
        }
        Column { cells: whole, ..self.column }
    }
}

/// Fills a table row by row.
pub struct TableBuilder {
    table: Table,
    lines: Cells,
}

impl TableBuilder {
    /// `columns` are separated by spaces.
    pub fn new(name: &str, columns: &str) -> Self {
        let columns = columns.split_whitespace().map(|name| Column::new(name, Cells::default())).collect();
        Self { table: Table::new(name, columns), lines: Cells::default() }
    }

    #[inline]
    pub fn push<'a>(&mut self, line: Option<usize>, cells: impl IntoIterator<Item = Cell<'a>>) {
        let mut cells = cells.into_iter();
        for column in &mut self.table.columns {
            column.cells.push(cells.next().unwrap_or(Cell::Null));
        }
        debug_assert!(cells.next().is_none(), "more cells than columns in {}", self.table.name);
        self.lines.push(line.into());
    }

    pub fn finish(self) -> Table {
        self.table
    }

    /// The table as read from `file`, led by the columns that all its rows share.
    pub fn read_from(mut self, file: &str, shared: &[(&str, Cell)]) -> Table {
        let constant = |&(name, cell): &(&str, Cell)| Column::new(name, Cells::repeated(cell, self.lines.len()));
        self.table.columns.splice(0..0, shared.iter().map(constant));
        self.table.columns.extend([constant(&(FILE, file.into())), Column::new(LINE, self.lines)]);
        self.table
    }
}
