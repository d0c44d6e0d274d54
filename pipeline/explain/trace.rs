//! From a row back to the runs that were read from files.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::frame::{Cell, Column, FILE, Fate, Index, LINE, NO_ROW, Origin, Places, Role, Table, join};
use crate::report::Private;

const MOST_NAMING_COLUMNS: usize = 3;

/// One of the tracer's leaves, and a row of it.
pub type RunId = (usize, u32);

#[derive(Default)]
pub struct Trace {
    pub runs: IndexMap<RunId, Fate, foldhash::fast::RandomState>,
    /// Keyed tables that the row's view reads, and that have nothing for it.
    pub absent: Vec<Arc<Table>>,
    pub keyless: Vec<Arc<Table>>,
}

/// A table whose rows carry their file and line.
struct Leaf {
    table: Arc<Table>,
    /// The columns that name a run.
    naming: Vec<usize>,
    status: Option<usize>,
    file: usize,
    line: Option<usize>,
}

/// A run as it was read.
pub struct Sighting<'a> {
    pub table: &'a str,
    pub status: Cell<'a>,
    pub file: &'a str,
    pub line: Option<usize>,
}

/// The rows of a table that agree with a view's row in the key columns that both have.
struct Link {
    read: Rc<Plan>,
    own_columns: Vec<usize>,
    read_columns: Vec<usize>,
    index: Arc<Index>,
}

enum Source {
    Leaf(usize),
    Parent(Rc<Plan>),
    Links(Vec<Link>),
    Nowhere,
}

/// How to leave a table, with all names looked up beforehand.
struct Plan {
    table: Arc<Table>,
    source: Source,
}

#[derive(Default)]
pub struct Tracer {
    plans: foldhash::HashMap<*const Table, Rc<Plan>>,
    leaves: Vec<Leaf>,
}

pub fn definition(view: &Table) -> &str {
    if let Origin::View { definition, .. } = &view.origin { definition } else { "" }
}

/// A table's key. Without one, the first few columns that name things.
pub fn naming_columns(table: &Table) -> Vec<usize> {
    if !table.key.is_empty() {
        return table.key.iter().filter_map(|name| table.position(name)).collect();
    }
    let is_name = |role: Role| (role.holds_names() && !role.holds_statuses()) || role == Role::Repetition;
    let mut columns: Vec<usize> = (0..table.columns.len()).filter(|&at| is_name(table.columns[at].role)).collect();
    columns.sort_by_key(|&at| !matches!(table.columns[at].role, Role::Tool | Role::Benchmark));
    columns.truncate(MOST_NAMING_COLUMNS);
    columns
}

impl Tracer {
    fn link(&mut self, view: &Table, read: &Arc<Table>) -> Option<Link> {
        let (own_columns, read_columns): (Vec<usize>, Vec<usize>) =
            view.key.iter().filter_map(|name| view.position(name).zip(read.position(name))).unzip();
        (!own_columns.is_empty()).then(|| Link {
            read: self.plan(read),
            index: read.index(&read_columns),
            own_columns,
            read_columns,
        })
    }

    fn plan(&mut self, table: &Arc<Table>) -> Rc<Plan> {
        if let Some(plan) = self.plans.get(&Arc::as_ptr(table)) {
            return plan.clone();
        }
        let mut links: Vec<Link> = match &table.origin {
            Origin::View { reads, .. } => reads.iter().filter_map(|read| self.link(table, read)).collect(),
            _ => Vec::new(),
        };
        // A summary that is only looked up, such as a list of tools, would bring in the runs of every other row.
        let is_whole = |link: &Link| link.own_columns.len() == table.key.len();
        if links.iter().any(is_whole) {
            links.retain(|link| is_whole(link) || !link.read.summarises());
        }
        let source = match &table.origin {
            Origin::Subset { parent, .. }
            | Origin::Derived { parent, .. }
            | Origin::Consolidated { runs: parent, .. } => Source::Parent(self.plan(parent)),
            _ if !links.is_empty() => Source::Links(links),
            _ if let Some(file) = table.position(FILE) => {
                let has = |is_wanted: fn(Role) -> bool| table.columns.iter().position(|column| is_wanted(column.role));
                let status = has(|role| role == Role::Status).or_else(|| has(Role::holds_statuses));
                let naming = naming_columns(table);
                self.leaves.push(Leaf { table: table.clone(), naming, status, file, line: table.position(LINE) });
                Source::Leaf(self.leaves.len() - 1)
            }
            _ => Source::Nowhere,
        };
        self.plans.entry(Arc::as_ptr(table)).or_insert(Rc::new(Plan { table: table.clone(), source })).clone()
    }

    /// Stops after `most` runs.
    pub fn trace(&mut self, table: &Arc<Table>, row: u32, most: usize) -> Trace {
        let mut trace = Trace::default();
        self.plan(table).follow(row, Fate::Used, most, &mut trace);
        trace
    }

    /// Such as a run's tool and benchmark.
    pub fn name(&self, (leaf, row): RunId, private: &Private) -> String {
        let Leaf { table, naming, .. } = &self.leaves[leaf];
        let shown = naming.iter().map(|&at| &table.columns[at]).filter(|column| !private.withholds(table, column));
        join(shown.map(|column| column.names().get(row as usize)), ", ")
    }

    /// A run's measure: the first of these `names` that it has, or else its first time or other measure.
    pub fn measure(&self, (leaf, row): RunId, names: &[&str], private: &Private) -> Option<(&Column, f64)> {
        let table = &self.leaves[leaf].table;
        let named =
            |name: &&str| table.columns.iter().find(|column| column.name == *name && !column.role.holds_names());
        let any = || table.with_role(Role::Time).or(table.columns.iter().find(|column| column.role.is_measure()));
        let column =
            names.iter().find_map(named).or_else(|| any().filter(|column| !private.withholds(table, column)))?;
        Some((column, column.get(row).number()?))
    }

    /// `places` are those of the value in question, if it has its own.
    pub fn describe<'a>(&'a self, (leaf, row): RunId, places: Option<&'a Places>) -> Sighting<'a> {
        let leaf = &self.leaves[leaf];
        let cell = |column: Option<usize>| column.map_or(Cell::Null, |column| leaf.table.columns[column].get(row));
        let file = cell(Some(leaf.file)).text().unwrap_or("");
        let (file, line) = match places.and_then(|places| places.of(file)) {
            Some((own_file, own_line)) => (own_file, Some(own_line)),
            None => (file, cell(leaf.line).number().map(|line| line as usize)),
        };
        Sighting { table: &leaf.table.name, status: cell(leaf.status), file, line }
    }
}

impl Plan {
    /// Whether a row stands for many rows of a keyed table.
    fn summarises(&self) -> bool {
        match (&self.source, &self.table.origin) {
            (Source::Parent(parent), Origin::Subset { .. }) => parent.summarises(),
            (Source::Links(links), _) => links.iter().any(|link| link.read_columns.len() < link.read.table.key.len()),
            _ => false,
        }
    }

    fn follow(&self, row: u32, fate: Fate, most: usize, trace: &mut Trace) {
        match (&self.source, &self.table.origin) {
            _ if trace.runs.len() >= most => {}
            (Source::Leaf(leaf), _) => {
                trace.runs.entry((*leaf, row)).or_insert(fate);
            }
            (Source::Parent(parent), Origin::Subset { rows, .. }) => {
                parent.follow(rows[row as usize], fate, most, trace)
            }
            (Source::Parent(parent), Origin::Consolidated { groups, fates, .. }) => {
                for &run in groups.get(row as usize) {
                    parent.follow(run, if fate == Fate::Used { fates[run as usize] } else { fate }, most, trace);
                }
            }
            (Source::Parent(parent), Origin::Derived { rows, per_row, .. }) => {
                for &from in &rows[row as usize * per_row..][..*per_row] {
                    if from == NO_ROW {
                        add_once(&mut trace.absent, &parent.table);
                    } else {
                        parent.follow(from, fate, most, trace);
                    }
                }
            }
            (Source::Links(links), _) => {
                for link in links {
                    self.follow_link(link, row, fate, most, trace);
                }
            }
            (_, Origin::View { .. }) => add_once(&mut trace.keyless, &self.table),
            _ => {}
        }
    }

    fn follow_link(&self, link: &Link, row: u32, fate: Fate, most: usize, trace: &mut Trace) {
        let read = &link.read.table;
        let key = || link.own_columns.iter().map(|&column| self.table.columns[column].get(row));
        let mut followed = 0;
        let mut candidate = link.index.first(key());
        while candidate != NO_ROW && followed < most {
            if key().eq(link.read_columns.iter().map(|&column| read.columns[column].get(candidate))) {
                link.read.follow(candidate, fate, most, trace);
                followed += 1;
            }
            candidate = link.index.after(candidate);
        }
        if followed == 0 && !read.key.is_empty() {
            add_once(&mut trace.absent, read);
        }
    }
}

fn add_once(tables: &mut Vec<Arc<Table>>, table: &Arc<Table>) {
    if !tables.iter().any(|known| Arc::ptr_eq(known, table)) {
        tables.push(table.clone());
    }
}
