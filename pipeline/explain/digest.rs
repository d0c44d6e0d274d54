//! The explanations of a whole report, small enough for report.html: each row, run and text is stored once.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::trace::{self, Tracer};
use super::{Step, chain, telling_columns};
use crate::data::{Basis, Cell, Fate, Table, number};

/// Past these, long lists are cut and the page points to `benchtex explain`.
const MOST_MENTIONS: usize = 150_000;
const MOST_ROWS: usize = 12_000;
const MOST_RUNS: usize = 30;

type Set<T> = IndexSet<T, foldhash::fast::RandomState>;

#[derive(Default)]
pub struct Digest {
    entries: Vec<(String, String, Basis)>,
}

/// Name, shown, definition, chain, row count, rows, left-out count, left out (row and reason in turn), uses, columns.
#[derive(Serialize)]
struct Entry<'a>(&'a str, &'a str, usize, usize, usize, Vec<usize>, usize, Vec<usize>, &'a [String], Vec<usize>);

/// Key, cells (column and text in turn), lists of runs, tables without a result, keyless SQL.
#[derive(Serialize)]
struct Row(String, Vec<usize>, Vec<usize>, Vec<usize>, Vec<usize>);

#[derive(Serialize)]
struct Page<'a> {
    entries: Vec<Entry<'a>>,
    rows: Vec<Row>,
    /// Status, file, line and fate in turn. Many rows rest on the same record, and so on the same list.
    runs: Set<Vec<usize>>,
    chains: Set<Vec<Step>>,
    texts: Set<String>,
    most_runs: usize,
}

fn intern(texts: &mut Set<String>, text: &str) -> usize {
    texts.get_index_of(text).unwrap_or_else(|| texts.insert_full(text.to_owned()).0)
}

impl Digest {
    /// Gives the entry's number.
    pub fn add(&mut self, name: String, shown: &str, basis: Basis) -> usize {
        self.entries.push((name, shown.to_owned(), basis));
        self.entries.len() - 1
    }

    /// The longest that a list may be for all to fit.
    fn longest_list(&self) -> usize {
        let fits = |&most: &usize| {
            let (mut mentions, mut rows) = (0, foldhash::HashSet::default());
            self.entries.iter().filter_map(|(.., basis)| Some((basis.rows.as_ref()?, &basis.left_out))).all(
                |(own, left_out)| {
                    let (root, listed) = (
                        Arc::as_ptr(own.table.root()),
                        own.rows.iter().take(most).chain(left_out.iter().take(most).map(|(row, _)| row)),
                    );
                    rows.extend(listed.inspect(|_| mentions += 1).map(|&row| (root, own.table.root_row(row))));
                    mentions <= MOST_MENTIONS && rows.len() <= MOST_ROWS
                },
            )
        };
        [1000, 250, 50, 10].into_iter().find(fits).unwrap_or(1)
    }

    pub fn to_json(&self) -> String {
        let mut page = Page {
            entries: Vec::new(),
            rows: Vec::new(),
            runs: Set::default(),
            chains: Set::from_iter([Vec::new()]),
            texts: Set::default(),
            most_runs: MOST_RUNS,
        };
        let (most, mut chains, mut shown_columns) =
            (self.longest_list(), foldhash::HashMap::default(), foldhash::HashMap::default());
        let mut rows: IndexMap<(*const Table, u32), &Arc<Table>, foldhash::fast::RandomState> = IndexMap::default();
        let mut root_columns: foldhash::HashMap<*const Table, Set<usize>> = foldhash::HashMap::default();
        for (name, shown, basis) in &self.entries {
            let definition = intern(&mut page.texts, &basis.definition);
            let mut entry = Entry(
                name,
                shown,
                definition,
                0,
                0,
                Vec::new(),
                basis.left_out.len(),
                Vec::new(),
                &basis.uses,
                Vec::new(),
            );
            if let Some(own) = &basis.rows {
                let (table, root) = (&own.table, own.table.root());
                let mut number_of = |row: u32| rows.insert_full((Arc::as_ptr(root), table.root_row(row)), root).0;
                entry.3 = *chains.entry(Arc::as_ptr(table)).or_insert_with(|| page.chains.insert_full(chain(table)).0);
                (entry.4, entry.5) = (own.rows.len(), own.rows.iter().take(most).map(|&row| number_of(row)).collect());
                entry.7 = basis
                    .left_out
                    .iter()
                    .take(most)
                    .flat_map(|&(row, reason)| [number_of(row), intern(&mut page.texts, reason)])
                    .collect();
                let columns = shown_columns
                    .entry((Arc::as_ptr(table), definition))
                    .or_insert_with(|| telling_columns(table, &basis.definition));
                root_columns.entry(Arc::as_ptr(root)).or_default().extend(columns.iter());
                entry.9 = columns.iter().map(|&column| intern(&mut page.texts, &table.columns[column].name)).collect();
            }
            page.entries.push(entry);
        }

        let (mut tracer, texts) = (Tracer::default(), &mut page.texts);
        let mut lists: foldhash::HashMap<Vec<(trace::RunId, Fate)>, usize> = foldhash::HashMap::default();
        for (&(pointer, row), table) in &rows {
            let traced = tracer.trace(table, row, MOST_RUNS);
            let brief = |cell: Cell| {
                if let Cell::Real(x) = cell.simplified() { number::tidy(x, 6) } else { number::in_full(cell) }
            };
            let cells = root_columns[&pointer]
                .iter()
                .map(|&column| &table.columns[column])
                .flat_map(|column| [intern(texts, &column.name), intern(texts, &brief(column.get(row)))])
                .collect();
            let mut run = |&(run, fate): &(trace::RunId, Fate)| {
                let (_, status, file, line) = tracer.describe(run);
                [intern(texts, &status.to_string()), intern(texts, file), line.unwrap_or(0), fate as usize]
            };
            let mut list = |runs: &[(trace::RunId, Fate)]| match lists.get(runs) {
                Some(&known) => known,
                None => *lists
                    .entry(runs.to_vec())
                    .or_insert(page.runs.insert_full(runs.iter().flat_map(&mut run).collect()).0),
            };
            let runs = Vec::from_iter(traced.runs).chunk_by(|a, b| a.0.0 == b.0.0).map(&mut list).collect();
            let absent = traced.absent.iter().map(|table| intern(texts, &table.name)).collect();
            let keyless = traced
                .keyless
                .iter()
                .map(|view| intern(texts, &format!("{}: {}", view.name, trace::definition(view))))
                .collect();
            page.rows.push(Row(table.row_name(row), cells, runs, absent, keyless));
        }
        serde_json::to_string(&page).unwrap_or_default()
    }
}
