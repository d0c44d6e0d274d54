//! A table as SQLite sees it: a virtual table over the Rust columns, so that nothing is copied.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_int};
use std::sync::Arc;

use rusqlite::vtab::{Context, Filters, IndexConstraintOp, IndexInfo, Module, VTab, VTabConnection, VTabCursor};
use rusqlite::{Connection, Result, ffi};

use super::{cell_of, quoted};
use crate::frame::{Cell, Cells, Column, Index, NO_ROW, Table};

pub fn register(connection: &Connection, name: &str, table: &Arc<Table>) -> Result<()> {
    const MODULE: Module<Virtual> = Module::eponymous_only_module();
    connection.create_module(name, &MODULE, Some(table.clone()))
}

#[repr(C)]
struct Virtual {
    base: ffi::sqlite3_vtab,
    has_text: Arc<[bool]>,
    table: Arc<Table>,
}

// SAFETY: `base` belongs to SQLite, which uses it from one thread at a time.
unsafe impl Send for Virtual {}

// SAFETY: the struct is `repr(C)` and starts with `sqlite3_vtab`.
unsafe impl VTab for Virtual {
    type Aux = Arc<Table>;
    type Cursor<'a> = Cursor;

    fn connect(
        _: &mut VTabConnection,
        table: Option<&Arc<Table>>,
        _: &str,
        _: &str,
        _: &str,
        _: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        let table = table.cloned().expect("each module is registered with its table");
        let declare = |column: &Column| {
            let collation = if column.ignores_case { " COLLATE NOCASE" } else { "" };
            format!("{} {}{collation}", quoted(&column.name), column.cells.kind())
        };
        let schema = format!("CREATE TABLE x({})", table.columns.iter().map(declare).collect::<Vec<_>>().join(","));
        Ok((
            CString::new(schema.replace('\0', " "))?.into(),
            Self {
                base: ffi::sqlite3_vtab::default(),
                has_text: table.columns.iter().map(|column| column.cells.has_text()).collect(),
                table,
            },
        ))
    }

    /// Equalities use a hash index, so that a join takes time in proportion to its tables.
    fn best_index(&self, info: &mut IndexInfo) -> Result<bool> {
        use IndexConstraintOp::{SQLITE_INDEX_CONSTRAINT_EQ, SQLITE_INDEX_CONSTRAINT_IS};
        let mut used = Vec::new();
        for (at, constraint) in info.constraints().enumerate() {
            let is_equality = matches!(constraint.operator(), SQLITE_INDEX_CONSTRAINT_EQ | SQLITE_INDEX_CONSTRAINT_IS);
            if constraint.is_usable() && is_equality && constraint.column() >= 0 && info.collation(at)? == "BINARY" {
                used.push((at, constraint.column(), info.rhs_value(at)?.is_some()));
            }
        }
        for (argument, &(at, ..)) in (1..).zip(&used) {
            info.constraint_usage(at).set_argv_index(argument);
        }
        // A constant may match most rows; the key of a join matches few.
        let length = self.table.len().max(1) as f64;
        let rows = if used.iter().any(|(.., is_constant)| !is_constant) {
            4.0 / (used.len() + 1) as f64
        } else {
            4.0 + length / (used.len() + 1) as f64
        };
        info.set_estimated_cost(rows);
        info.set_estimated_rows(rows as i64);
        info.set_idx_str(&used.iter().map(|(_, column, _)| column.to_string()).collect::<Vec<_>>().join(" "))?;
        Ok(true)
    }

    fn open(&self) -> Result<Cursor> {
        Ok(Cursor {
            base: ffi::sqlite3_vtab_cursor::default(),
            table: self.table.clone(),
            has_text: self.has_text.clone(),
            length: self.table.len(),
            index: None,
            row: 0,
        })
    }
}

#[repr(C)]
struct Cursor {
    base: ffi::sqlite3_vtab_cursor,
    table: Arc<Table>,
    has_text: Arc<[bool]>,
    length: usize,
    index: Option<Arc<Index>>,
    row: u32,
}

/// Whether SQLite compares the two without turning a text into a number or back, which a hash cannot follow.
fn compares_directly(cells: &Cells, has_text: bool, probe: Cell) -> bool {
    match (cells, probe) {
        (Cells::Null(_), _) | (_, Cell::Null) => true,
        (Cells::Mixed(_), _) => !has_text && probe.text().is_none(),
        (Cells::Text(..), probe) => probe.text().is_some(),
        (_, probe) => probe.text().is_none(),
    }
}

// SAFETY: the struct is `repr(C)` and starts with `sqlite3_vtab_cursor`.
unsafe impl VTabCursor for Cursor {
    /// Gives candidates only: SQLite checks each constraint again.
    fn filter(&mut self, _: c_int, columns: Option<&CStr>, arguments: &Filters<'_>) -> Result<()> {
        let columns = columns
            .and_then(|columns| columns.to_str().ok())
            .unwrap_or_default()
            .split(' ')
            .filter_map(|column| column.parse().ok());
        let probes = columns.zip(arguments.iter().map(cell_of));
        let (columns, key): (Vec<usize>, Vec<Cell>) = probes
            .filter(|&(column, probe): &(usize, _)| {
                compares_directly(&self.table.columns[column].cells, self.has_text[column], probe)
            })
            .unzip();
        self.index = (!columns.is_empty()).then(|| self.table.index(&columns));
        self.row = self.index.as_ref().map_or(0, |index| index.first(key));
        Ok(())
    }

    fn next(&mut self) -> Result<()> {
        self.row = self.index.as_ref().map_or(self.row + 1, |index| index.after(self.row));
        Ok(())
    }

    fn eof(&self) -> bool {
        self.row == NO_ROW || self.row as usize >= self.length
    }

    fn column(&self, context: &mut Context, column: c_int) -> Result<()> {
        context.set_result(self.table.columns[column as usize].get(self.row))
    }

    fn rowid(&self) -> Result<i64> {
        Ok(self.row.into())
    }
}
