//! What an output file holds.

use std::io::{self, Write};

use super::csv::Dialect;
use crate::frame::Rows;

/// A CSV file of more cells is not held as text, which takes more memory than its table.
const MOST_CELLS_HELD: usize = 1_000_000;

pub enum Content {
    Bytes(Vec<u8>),
    /// Turned into text piece by piece, each time that it is written.
    LargeCsv {
        dialect: Dialect,
        rows: Rows,
        columns: Vec<(String, usize)>,
    },
}

impl Content {
    /// `columns` has each header with its column.
    pub fn csv(dialect: Dialect, rows: Rows, columns: Vec<(String, usize)>) -> Self {
        if rows.rows.len() * columns.len() > MOST_CELLS_HELD {
            return Self::LargeCsv { dialect, rows, columns };
        }
        Self::Bytes(dialect.rows(&rows.table, &rows.rows, &columns))
    }

    /// `None` for a large CSV file.
    pub fn bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    pub fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => out.write_all(bytes),
            Self::LargeCsv { dialect, rows, columns } => dialect.write_rows(&rows.table, &rows.rows, columns, out),
        }
    }
}
