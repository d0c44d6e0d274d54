//! The rows that a number rests on.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{Better, Column, Table};

/// Some rows of a table.
#[derive(Clone, Debug)]
pub struct Rows {
    pub table: Arc<Table>,
    pub rows: Arc<[u32]>,
}

impl Rows {
    pub fn new(table: &Arc<Table>, rows: impl Into<Arc<[u32]>>) -> Self {
        Self { table: table.clone(), rows: rows.into() }
    }

    /// Each row of any of `parts` once. `None` unless they are all of one table, or of subsets of it.
    pub fn union(parts: &[&Rows]) -> Option<Self> {
        let root = parts.first()?.table.root();
        let mut rows = IndexSet::new();
        for part in parts {
            if !Arc::ptr_eq(part.table.root(), root) {
                return None;
            }
            rows.extend(part.rows.iter().map(|&row| part.table.root_row(row)));
        }
        Some(Self::new(root, Vec::from_iter(rows)))
    }

    /// From the best of a column on, so that a least or a greatest value leads its rows. Those without one come last.
    pub fn led_by(&self, column: &Column, end: Better) -> Self {
        let cost = |row: u32| column.get(row).number().map_or(f64::INFINITY, |number| end.cost(number));
        let mut costs: Vec<(f64, u32)> = self.rows.iter().map(|&row| (cost(row), row)).collect();
        costs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Self::new(&self.table, Vec::from_iter(costs.into_iter().map(|(_, row)| row)))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Provenance {
    pub definition: String,
    pub rows: Option<Rows>,
    /// Other rows of the same table, and why they do not count.
    pub left_out: Arc<[(u32, &'static str)]>,
    /// The keys of other values.
    pub uses: Vec<String>,
    /// The value counts `rows`, and `diff` follows them.
    pub is_set: bool,
}

impl Provenance {
    pub fn of(definition: impl Into<String>, rows: Rows) -> Self {
        Self { rows: Some(rows), ..Self::defined_as(definition) }
    }

    pub fn defined_as(definition: impl Into<String>) -> Self {
        Self { definition: definition.into(), ..Self::default() }
    }
}

/// What each cell of a column rests on, where that is less than its row does.
#[derive(Debug)]
pub struct ColumnProvenance {
    pub definition: String,
    pub cells: Vec<Option<CellProvenance>>,
}

#[derive(Debug)]
pub struct CellProvenance {
    pub rows: Rows,
    pub left_out: Arc<[(u32, &'static str)]>,
}

impl ColumnProvenance {
    pub fn of(&self, row: u32) -> Option<Provenance> {
        let CellProvenance { rows, left_out } = self.cells[row as usize].as_ref()?;
        Some(Provenance { left_out: left_out.clone(), ..Provenance::of(&self.definition, rows.clone()) })
    }
}
