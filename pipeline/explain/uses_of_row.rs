//! The way from a benchmark to the numbers that it is part of.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::trace::Tracer;
use super::{Run, runs_of};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::frame::{Column, Origin, Rows, Table};
use crate::report::Report;

/// Of each column, so many names are searched for a suggestion.
const MOST_NAMES: usize = 20_000;

/// One benchmark or kernel: its runs, and every set that holds it.
#[derive(Serialize)]
pub struct RowUses {
    pub key: String,
    pub runs: Vec<Run>,
    /// Each set with the row that it holds.
    pub sets: Vec<(String, String)>,
}

fn key_columns(table: &Table) -> impl Iterator<Item = &Column> {
    table.key.iter().filter_map(|name| table.find(name))
}

pub fn uses_of_row(report: &Report, key: &str) -> Result<RowUses> {
    let is_named = |table: &Table, row: u32| {
        table.row_name(row) == key || key_columns(table).any(|column| column.get(row).to_string() == key)
    };
    let keyed = || report.analysis.tables.values().map(Table::root).filter(|table| !table.key.is_empty());
    let mut tracer = Tracer::default();
    let mut runs = IndexMap::new();
    let mut named: foldhash::HashMap<*const Table, Vec<u32>> = foldhash::HashMap::default();
    for table in keyed() {
        let rows = named
            .entry(Arc::as_ptr(table))
            .or_insert_with(|| table.all_rows().into_iter().filter(|&row| is_named(table, row)).collect());
        // A view may join in the runs of other rows, so it counts only if nothing else has any.
        let has_own_runs = matches!(table.origin, Origin::Consolidated { .. } | Origin::Derived { per_row: 1, .. });
        if !has_own_runs && !runs.is_empty() {
            continue;
        }
        for &row in rows.iter() {
            let trace = tracer.trace(table, row, usize::MAX);
            for run in runs_of(&tracer, &trace, &[]) {
                runs.entry((run.file.clone(), run.line, run.status.clone())).or_insert(run);
            }
        }
    }
    if named.values().all(Vec::is_empty) {
        let cells = keyed()
            .flat_map(|table| key_columns(table))
            .flat_map(|column| column.cells.distinct().into_iter().take(MOST_NAMES));
        let names: IndexSet<String> = cells.map(|cell| cell.to_string()).collect();
        return Err(Diagnostic::new(Code::UnknownName, format!("no row has the key `{key}`")).suggest(key, names));
    }

    let mut sets = Vec::new();
    for (name, named_value) in
        report.analysis.named_values.0.iter().filter(|(_, named_value)| named_value.provenance.is_set)
    {
        let Some(Rows { table, rows }) = &named_value.provenance.rows else { continue };
        let Some(wanted) = named.get(&Arc::as_ptr(table.root())) else { continue };
        for &row in rows.iter().filter(|&&row| wanted.binary_search(&table.root_row(row)).is_ok()) {
            sets.push((name.clone(), table.row_name(row)));
        }
    }
    Ok(RowUses { key: key.to_owned(), runs: runs.into_values().collect(), sets })
}
