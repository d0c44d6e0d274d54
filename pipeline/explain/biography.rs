//! The way from a benchmark to the numbers that it is part of.

use std::sync::Arc;

use serde::Serialize;

use super::trace::Tracer;
use super::{Run, traced_row};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::data::{Origin, Table};
use crate::report::Report;

/// One benchmark or kernel: its runs, and every set that holds it.
#[derive(Default, Serialize)]
pub struct Biography {
    pub key: String,
    pub runs: Vec<Run>,
    /// Each set with the row that it holds.
    pub sets: Vec<(String, String)>,
}

pub fn biography(report: &Report, key: &str) -> Result<Biography> {
    let is_named = |table: &Table, row: u32| {
        table.row_name(row) == key
            || table.key.iter().filter_map(|name| table.find(name)).any(|column| column.get(row).to_string() == key)
    };
    let (mut tracer, mut biography, mut runs) =
        (Tracer::default(), Biography { key: key.to_owned(), ..Biography::default() }, indexmap::IndexMap::new());
    let (mut named, mut names) = (foldhash::HashMap::default(), indexmap::IndexSet::new());
    for table in report.analysis.tables.values().map(Table::root).filter(|table| !table.key.is_empty()) {
        let rows = named
            .entry(Arc::as_ptr(table))
            .or_insert_with(|| table.all_rows().into_iter().filter(|&row| is_named(table, row)).collect::<Vec<u32>>());
        for &row in rows
            .iter()
            .filter(|_| {
                matches!(table.origin, Origin::Consolidated { .. } | Origin::Derived { per_row: 1, .. })
                    || runs.is_empty()
            })
            .collect::<Vec<_>>()
        {
            for run in traced_row(&mut tracer, table, row, &[], &mut Default::default()).runs {
                runs.entry((run.file.clone(), run.line, run.status.clone())).or_insert(run);
            }
        }
        names.extend(
            table
                .key
                .iter()
                .filter_map(|name| table.find(name))
                .flat_map(|column| column.cells.distinct().into_iter().take(20_000))
                .map(|cell| cell.to_string()),
        );
    }
    if named.values().all(Vec::is_empty) {
        return Err(Diagnostic::new(Code::UnknownName, format!("no row has the key `{key}`")).suggest(key, names));
    }
    for (name, crate::data::Rows { table, rows }) in report
        .analysis
        .facts
        .0
        .iter()
        .filter(|(_, fact)| fact.basis.is_set)
        .filter_map(|(name, fact)| Some((name, fact.basis.rows.as_ref()?)))
    {
        let wanted = named.get(&Arc::as_ptr(table.root())).map_or(&[][..], Vec::as_slice);
        biography.sets.extend(
            rows.iter()
                .filter(|&&row| wanted.binary_search(&table.root_row(row)).is_ok())
                .map(|&row| (name.clone(), table.row_name(row))),
        );
    }
    biography.runs = runs.into_values().collect();
    Ok(biography)
}
