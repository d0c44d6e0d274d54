//! The explanations of a whole report, small enough for report.html: each row, run and text is stored once.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use serde::{Serialize, Serializer};

use super::trace::{self, RunId, Tracer};
use super::{Step, chain, telling_columns};
use crate::data::{Basis, Cell, Fate, Lines, Table, number};

/// Past these, long lists are cut and the page points to `benchtex explain`.
const MOST_MENTIONS: usize = 150_000;
const MOST_ROWS: usize = 12_000;
const MOST_RUNS: usize = 30;

type Set<T> = IndexSet<T, foldhash::fast::RandomState>;

struct Explained {
    name: String,
    shown: String,
    basis: Basis,
}

#[derive(Default)]
pub struct Digest {
    explained: Vec<Explained>,
}

/// Numbers in entries and rows are positions in the page's lists. Both are written as arrays, which report.js unpacks.
#[derive(Default)]
struct Entry<'a> {
    name: &'a str,
    shown: &'a str,
    definition: usize,
    chain: usize,
    row_count: usize,
    rows: Vec<usize>,
    left_out_count: usize,
    /// A row and its reason in turn.
    left_out: Vec<usize>,
    uses: &'a [String],
    columns: Vec<usize>,
}

impl Serialize for Entry<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { name, shown, definition, chain, row_count, rows, left_out_count, left_out, uses, columns } = self;
        (name, shown, definition, chain, row_count, rows, left_out_count, left_out, uses, columns).serialize(serializer)
    }
}

struct Row {
    key: String,
    /// A column and its text in turn.
    cells: Vec<usize>,
    run_lists: Vec<usize>,
    no_result_in: Vec<usize>,
    keyless_views: Vec<usize>,
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.key, &self.cells, &self.run_lists, &self.no_result_in, &self.keyless_views).serialize(serializer)
    }
}

#[derive(Default, Serialize)]
struct Page<'a> {
    entries: Vec<Entry<'a>>,
    rows: Vec<Row>,
    /// Status, file, line and fate in turn. Many rows rest on the same record, and so on the same list.
    runs: Set<Vec<usize>>,
    chains: Set<Vec<Step>>,
    texts: Set<String>,
    most_runs: usize,
}

/// Fills a page, and remembers what it has worked out on the way.
#[derive(Default)]
struct Packer<'a> {
    page: Page<'a>,
    /// The rows that entries list, by the table that their subset is of.
    listed: IndexMap<(*const Table, u32), &'a Arc<Table>, foldhash::fast::RandomState>,
    /// The columns that any entry shows of such a table.
    shown_columns: HashMap<*const Table, Set<usize>>,
    chains: HashMap<*const Table, usize>,
    telling: HashMap<(*const Table, usize), Vec<usize>>,
    run_lists: HashMap<Vec<(RunId, Fate)>, usize>,
    tracer: Tracer,
}

fn intern(texts: &mut Set<String>, text: &str) -> usize {
    texts.get_index_of(text).unwrap_or_else(|| texts.insert_full(text.to_owned()).0)
}

fn brief(cell: Cell) -> String {
    if let Cell::Real(x) = cell.simplified() { number::tidy(x, 6) } else { number::in_full(cell) }
}

impl<'a> Packer<'a> {
    fn add_entry(&mut self, Explained { name, shown, basis }: &'a Explained, longest_list: usize) {
        let Page { texts, chains, entries, .. } = &mut self.page;
        let definition = intern(texts, &basis.definition);
        let entry = entries.push_mut(Entry {
            name,
            shown,
            definition,
            left_out_count: basis.left_out.len(),
            uses: &basis.uses,
            ..Entry::default()
        });
        let Some(own) = &basis.rows else { return };
        let table = &own.table;
        let root = table.root();
        let mut number_of = |row: u32| self.listed.insert_full((Arc::as_ptr(root), table.root_row(row)), root).0;

        entry.chain = *self.chains.entry(Arc::as_ptr(table)).or_insert_with(|| chains.insert_full(chain(table)).0);
        entry.row_count = own.rows.len();
        entry.rows = own.rows.iter().take(longest_list).map(|&row| number_of(row)).collect();
        for &(row, reason) in basis.left_out.iter().take(longest_list) {
            entry.left_out.extend([number_of(row), intern(texts, reason)]);
        }
        let columns = self
            .telling
            .entry((Arc::as_ptr(table), definition))
            .or_insert_with(|| telling_columns(table, &basis.definition));
        self.shown_columns.entry(Arc::as_ptr(root)).or_default().extend(columns.iter());
        entry.columns = columns.iter().map(|&column| intern(texts, &table.columns[column].name)).collect();
    }

    fn run_list(&mut self, runs: &[(RunId, Fate)], lines: Option<&Lines>) -> usize {
        if lines.is_none()
            && let Some(&known) = self.run_lists.get(runs)
        {
            return known;
        }
        let texts = &mut self.page.texts;
        let mut list = Vec::new();
        for &(id, fate) in runs {
            let run = self.tracer.describe(id, lines);
            list.extend([
                intern(texts, &run.status.to_string()),
                intern(texts, run.file),
                run.line.unwrap_or(0),
                fate as usize,
            ]);
        }
        let position = self.page.runs.insert_full(list).0;
        if lines.is_none() {
            self.run_lists.insert(runs.to_vec(), position);
        }
        position
    }

    fn add_row(&mut self, table: &Arc<Table>, row: u32) {
        let mut cells = Vec::new();
        let mut logged = Vec::new();
        for column in self.shown_columns[&Arc::as_ptr(table)].iter().map(|&at| &table.columns[at]) {
            cells.extend([&column.name, &brief(column.get(row))].map(|text| intern(&mut self.page.texts, text)));
            logged.extend(&column.lines);
        }
        // A row is stored once for all its columns, so it has a value's own line only if there is one such value.
        let lines = if let [only] = logged[..] { Some(only) } else { None };
        let trace = self.tracer.trace(table, row, MOST_RUNS);
        let runs = Vec::from_iter(trace.runs);
        let run_lists = runs
            .chunk_by(|((a, _), _), ((b, _), _)| a == b)
            .map(|of_one_table| self.run_list(of_one_table, lines))
            .collect();

        let texts = &mut self.page.texts;
        let no_result_in = trace.absent.iter().map(|table| intern(texts, &table.name)).collect();
        let keyless_views = trace
            .keyless
            .iter()
            .map(|view| intern(texts, &format!("{}: {}", view.name, trace::definition(view))))
            .collect();
        self.page.rows.push(Row { key: table.row_name(row), cells, run_lists, no_result_in, keyless_views });
    }
}

impl Digest {
    /// Gives the entry's number.
    pub fn add(&mut self, name: String, shown: &str, basis: Basis) -> usize {
        self.explained.push(Explained { name, shown: shown.to_owned(), basis });
        self.explained.len() - 1
    }

    /// Whether everything fits if no list is longer than `longest`.
    fn fits(&self, longest: usize) -> bool {
        let mut mentions = 0;
        let mut rows = foldhash::HashSet::default();
        for Explained { basis, .. } in &self.explained {
            let Some(own) = &basis.rows else { continue };
            let root = Arc::as_ptr(own.table.root());
            let left_out = basis.left_out.iter().take(longest).map(|(row, _)| row);
            for &row in own.rows.iter().take(longest).chain(left_out) {
                mentions += 1;
                rows.insert((root, own.table.root_row(row)));
            }
            if mentions > MOST_MENTIONS || rows.len() > MOST_ROWS {
                return false;
            }
        }
        true
    }

    pub fn to_json(&self) -> String {
        let longest_list = [1000, 250, 50, 10].into_iter().find(|&longest| self.fits(longest)).unwrap_or(1);
        let mut packer = Packer::default();
        packer.page.most_runs = MOST_RUNS;
        // For entries that rest on no rows.
        packer.page.chains.insert(Vec::new());
        for explained in &self.explained {
            packer.add_entry(explained, longest_list);
        }
        for ((_, row), table) in std::mem::take(&mut packer.listed) {
            packer.add_row(table, row);
        }
        serde_json::to_string(&packer.page).expect("a page has only texts and numbers")
    }
}
