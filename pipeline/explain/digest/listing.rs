//! The rows that a digest lists, column by column, and the runs behind each.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexSet;
use serde::Serialize;

use crate::explain::trace::{self, RunId, Trace, Tracer};
use crate::frame::{Cell, Cells, Column, Fate, Places, Table};
use crate::report::Private;
use crate::text::ShortPaths;

/// The rows share this many runs evenly, and each has at least `FEWEST_RUNS`.
const MOST_RUNS: usize = 2_000_000;
const FEWEST_RUNS: usize = 30;
/// JavaScript's numbers are exact up to here.
const GREATEST_EXACT: u64 = 1 << 53;

#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Texts {
    #[serde(skip)]
    whole: IndexSet<String, foldhash::fast::RandomState>,
    /// In the same order, once all are there.
    short: Vec<String>,
}

impl Texts {
    pub fn add(&mut self, text: &str) -> usize {
        self.whole.get_index_of(text).unwrap_or_else(|| self.whole.insert_full(text.to_owned()).0)
    }

    pub fn get(&self, position: usize) -> &str {
        &self.whole[position]
    }

    pub fn shorten(&mut self, paths: &ShortPaths) {
        self.short = std::mem::take(&mut self.whole).into_iter().collect();
        for text in &mut self.short {
            paths.shorten(text);
        }
    }
}

/// Positions as the steps from each to the next, which are small and alike, and so pack well.
#[derive(Serialize)]
pub struct Steps(Vec<i32>);

impl FromIterator<u32> for Steps {
    fn from_iter<I: IntoIterator<Item = u32>>(positions: I) -> Self {
        let mut steps = Vec::new();
        let mut last = 0;
        for position in positions {
            steps.push(position as i32 - last);
            last = position as i32;
        }
        Self(steps)
    }
}

/// The rows and columns of a table that some list shows.
pub struct Wanted<'a> {
    table: &'a Arc<Table>,
    /// For each row of the table that is wanted, its position in the listing.
    positions: Vec<Option<u32>>,
    columns: IndexSet<usize>,
}

impl<'a> Wanted<'a> {
    pub fn new(table: &'a Arc<Table>) -> Self {
        Self { table, positions: vec![None; table.len()], columns: IndexSet::new() }
    }

    /// True if it is new. Positions hold once `number_rows` has run.
    pub fn add_row(&mut self, row: u32) -> bool {
        self.positions[row as usize].replace(0).is_none()
    }

    pub fn number_rows(&mut self) {
        for (number, position) in (0..).zip(self.positions.iter_mut().flatten()) {
            *position = number;
        }
    }

    pub fn position(&self, row: u32) -> u32 {
        self.positions[row as usize].expect("the row is wanted")
    }

    /// Gives the positions in the listing of the columns that name a row, and then of the `telling` ones.
    pub fn add_columns(&mut self, telling: &[usize], is_shown: impl Fn(&Column) -> bool) -> Vec<usize> {
        let mut shown: IndexSet<usize> = trace::naming_columns(self.table).into_iter().collect();
        shown.extend(telling);
        // A column that a section computes is in no table; its terms are.
        shown.retain(|&at| self.table.columns.get(at).is_some_and(&is_shown));
        shown.into_iter().map(|column| self.columns.insert_full(column).0).collect()
    }

    fn rows(&self) -> Vec<u32> {
        self.table.all_rows().into_iter().filter(|&row| self.positions[row as usize].is_some()).collect()
    }

    fn interest(&self) -> Interest<'a> {
        let mut measures = Vec::new();
        let mut logged = Vec::new();
        for column in self.columns.iter().map(|&at| &self.table.columns[at]) {
            logged.extend(column.places.as_deref());
            if column.role.is_measure() {
                // A comparison's measure is labelled with the name that it has in the runs.
                measures.extend(column.label.as_deref());
                measures.push(&column.name);
            }
        }
        // A row is stored once for all its columns, so it has a value's own line only if there is one such value.
        Interest { measures, places: if let [only] = logged[..] { Some(only) } else { None } }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum ListedCells {
    Numbers(Vec<Option<f64>>),
    Texts(Vec<Option<usize>>),
}

#[derive(Serialize)]
struct ListedColumn {
    name: String,
    #[serde(flatten)]
    cells: ListedCells,
}

impl ListedColumn {
    fn new(column: &Column, rows: &[u32], texts: &mut Texts) -> Self {
        let cells: Cells = column.cells.take(rows);
        let is_number = |cell: Cell| match cell {
            Cell::Int(whole) => whole.unsigned_abs() <= GREATEST_EXACT,
            other => other.text().is_none(),
        };
        let cells = if cells.iter().all(is_number) {
            ListedCells::Numbers(cells.iter().map(Cell::number).collect())
        } else {
            ListedCells::Texts(cells.map_distinct(|cell| (!cell.is_null()).then(|| texts.add(&cell.to_string()))))
        };
        let name = column.unit.as_ref().map_or(column.name.clone(), |unit| format!("{} ({unit})", column.name));
        Self { name, cells }
    }
}

#[derive(Serialize)]
pub struct Listing {
    columns: Vec<ListedColumn>,
    /// For each row.
    runs: Vec<Steps>,
    /// For each row, what else there is to say of its runs.
    remarks: Vec<usize>,
}

/// Each list has an entry for each run.
#[derive(Default, Serialize)]
pub struct Runs {
    names: Vec<usize>,
    statuses: Vec<usize>,
    /// The name of a measure, and its number.
    measures: Vec<Option<(usize, f64)>>,
    files: Vec<usize>,
    lines: Vec<Option<usize>>,
    /// Why it does not count, or nothing.
    fates: Vec<usize>,
}

/// What a listing wants to know of its runs.
struct Interest<'a> {
    /// The names of its measures.
    measures: Vec<&'a str>,
    places: Option<&'a Places>,
}

/// One run is listed again if it has another fate, or if another of its values is asked for.
#[derive(PartialEq, Eq, Hash)]
struct ListedRun {
    id: RunId,
    fate: Fate,
    measure: Option<*const Column>,
    places: Option<*const Places>,
}

struct Lister<'t> {
    texts: &'t mut Texts,
    private: &'t Private,
    tracer: Tracer,
    runs: Runs,
    positions: HashMap<ListedRun, u32>,
    most_runs: usize,
}

impl Lister<'_> {
    fn run(&mut self, id: RunId, fate: Fate, &Interest { ref measures, places }: &Interest) -> u32 {
        let Self { texts, tracer, runs, positions, private, .. } = self;
        let measure = tracer.measure(id, measures, private);
        let column = measure.map(|(column, _)| std::ptr::from_ref(column));
        *positions
            .entry(ListedRun { id, fate, measure: column, places: places.map(std::ptr::from_ref) })
            .or_insert_with(|| {
                let run = tracer.describe(id, places);
                runs.names.push(texts.add(&tracer.name(id, private)));
                runs.statuses.push(texts.add(&run.status.to_string()));
                runs.measures.push(measure.map(|(column, number)| (texts.add(&column.name), number)));
                runs.files.push(texts.add(run.file));
                runs.lines.push(run.line);
                runs.fates.push(texts.add(fate.reason()));
                runs.fates.len() as u32 - 1
            })
    }

    fn remark(&mut self, trace: &Trace) -> usize {
        let mut remarks = Vec::new();
        if trace.runs.len() > self.most_runs {
            remarks.push(format!("Only the first {} runs are here; benchtex explain lists all.", self.most_runs));
        }
        for table in &trace.absent {
            remarks.push(format!("No result in {}.", table.name));
        }
        for view in &trace.keyless {
            let sql = trace::definition(view);
            remarks.push(format!("The view {} has no key, so its rows cannot be traced to runs: {sql}", view.name));
        }
        self.texts.add(&remarks.join("\n"))
    }

    fn listing(&mut self, wanted: &Wanted, rows: &[u32]) -> Listing {
        let column = |&at: &usize| ListedColumn::new(&wanted.table.columns[at], rows, self.texts);
        let columns = wanted.columns.iter().map(column).collect();
        let mut listing = Listing { columns, runs: Vec::new(), remarks: Vec::new() };
        let interest = wanted.interest();
        for &row in rows {
            let trace = self.tracer.trace(wanted.table, row, self.most_runs + 1);
            let runs = trace.runs.iter().take(self.most_runs).map(|(&id, &fate)| self.run(id, fate, &interest));
            listing.runs.push(runs.collect());
            listing.remarks.push(self.remark(&trace));
        }
        listing
    }
}

pub fn list(tables: &[Wanted], private: &Private, texts: &mut Texts) -> (Vec<Listing>, Runs) {
    let rows: Vec<Vec<u32>> = tables.iter().map(Wanted::rows).collect();
    let row_count: usize = rows.iter().map(Vec::len).sum();
    let most_runs = (MOST_RUNS / row_count.max(1)).max(FEWEST_RUNS);
    let mut lister = Lister {
        texts,
        private,
        tracer: Tracer::default(),
        runs: Runs::default(),
        positions: HashMap::default(),
        most_runs,
    };
    let listings = tables.iter().zip(&rows).map(|(wanted, rows)| lister.listing(wanted, rows)).collect();
    (listings, lister.runs)
}
