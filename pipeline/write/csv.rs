//! Rows and printed tables as CSV.

use std::io::{self, Write};

use rayon::prelude::*;

use crate::base::spreadsheet::{GUARD, needs_guard};
use crate::frame::{Cell, Table};
use crate::table::{Content, PrintTable};

const ROWS_PER_TASK: usize = 2048;
const TASKS_AT_ONCE: usize = 16;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub quote_all: bool,
    pub formula_guard: bool,
}

/// Each under its own name.
pub fn all_columns(table: &Table) -> Vec<(String, usize)> {
    table.columns.iter().map(|column| column.name.clone()).zip(0..).collect()
}

impl Dialect {
    fn write<'a, R: IntoIterator<Item = Cell<'a>>>(self, rows: impl IntoIterator<Item = R>) -> Vec<u8> {
        let style = if self.quote_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut writer = csv::WriterBuilder::new().quote_style(style).flexible(true).from_writer(Vec::new());
        let mut record = csv::ByteRecord::new();
        let mut text = String::new();
        for row in rows {
            record.clear();
            for cell in row {
                text.clear();
                if self.formula_guard && cell.text().is_some_and(needs_guard) {
                    text.push(GUARD);
                }
                cell.write_to(&mut text);
                record.push_field(text.as_bytes());
            }
            writer.write_byte_record(&record).expect("writing to memory cannot fail");
        }
        writer.into_inner().expect("writing to memory cannot fail")
    }

    /// Some rows and columns of a table, with numbers in full. `columns` has each header with its column.
    pub fn write_rows(
        self,
        table: &Table,
        rows: &[u32],
        columns: &[(String, usize)],
        out: &mut impl Write,
    ) -> io::Result<()> {
        out.write_all(&self.write([columns.iter().map(|(header, _)| Cell::Text(header))]))?;
        let cells = |&row: &u32| columns.iter().map(move |&(_, column)| table.columns[column].get(row));
        for batch in rows.chunks(TASKS_AT_ONCE * ROWS_PER_TASK) {
            let pieces: Vec<Vec<u8>> =
                batch.par_chunks(ROWS_PER_TASK).map(|rows| self.write(rows.iter().map(cells))).collect();
            for piece in pieces {
                out.write_all(&piece)?;
            }
        }
        Ok(())
    }

    pub fn rows(self, table: &Table, rows: &[u32], columns: &[(String, usize)]) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_rows(table, rows, columns, &mut bytes).expect("writing to memory cannot fail");
        bytes
    }

    pub fn whole(self, table: &Table) -> Vec<u8> {
        self.rows(table, &table.all_rows(), &all_columns(table))
    }

    /// A printed table with its numbers as they are shown. A spread has its own column.
    pub fn printed(self, table: &PrintTable) -> Vec<u8> {
        let has_spread: Vec<bool> =
            (0..table.heads.len()).map(|column| table.rows().any(|row| row.entries[column].spread.is_some())).collect();
        let mut lines = vec![Vec::from_iter(table.section_head.as_deref().map(String::from))];
        for (head, &has_spread) in table.heads.iter().zip(&has_spread) {
            let own: &str = &head.label;
            let label = head.group.as_ref().map_or(own.to_owned(), |group| format!("{group}: {own}"));
            lines[0].push(label.clone());
            if has_spread {
                lines[0].push(format!("{label} ±"));
            }
        }
        for section in &table.sections {
            for row in &section.rows {
                let mut line = Vec::new();
                if table.section_head.is_some() {
                    line.push(section.heading.as_deref().unwrap_or_default().to_owned());
                }
                for (entry, &has_spread) in row.entries.iter().zip(&has_spread) {
                    line.push(if entry.content == Content::Absent { String::new() } else { entry.text.to_string() });
                    if has_spread {
                        line.push(entry.spread.clone().unwrap_or_default());
                    }
                }
                lines.push(line);
            }
        }
        self.write(lines.iter().map(|line| line.iter().map(Cell::from)))
    }
}
