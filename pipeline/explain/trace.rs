//! From a row back to the runs that were read from files.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::data::Role;
use crate::data::{Cell, FILE, Fate, Index, LINE, NO_ROW, Origin, Table};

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
    columns: [Option<usize>; 3],
}

/// The rows of a table that agree with a view's row in the key columns that both have.
struct Link {
    read: Rc<Plan>,
    own_columns: Vec<usize>,
    read_columns: Vec<usize>,
    index: Arc<Index>,
}

enum Way {
    Leaf(usize),
    Parent(Rc<Plan>),
    Links(Vec<Link>),
    Nowhere,
}

/// How to leave a table, with all names looked up beforehand.
struct Plan {
    table: Arc<Table>,
    way: Way,
}

#[derive(Default)]
pub struct Tracer {
    plans: foldhash::HashMap<*const Table, Rc<Plan>>,
    leaves: Vec<Leaf>,
}

pub fn definition(view: &Table) -> &str {
    if let Origin::View { definition, .. } = &view.origin { definition } else { "" }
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
        let way = match &table.origin {
            Origin::Subset { parent, .. }
            | Origin::Derived { parent, .. }
            | Origin::Consolidated { runs: parent, .. } => Way::Parent(self.plan(parent)),
            _ if !links.is_empty() => Way::Links(links),
            _ if table.find(FILE).is_some() => {
                let has = |is_wanted: fn(Role) -> bool| table.columns.iter().position(|column| is_wanted(column.role));
                let status = has(|role| role == Role::Status).or_else(|| has(Role::holds_statuses));
                self.leaves
                    .push(Leaf { table: table.clone(), columns: [status, table.position(FILE), table.position(LINE)] });
                Way::Leaf(self.leaves.len() - 1)
            }
            _ => Way::Nowhere,
        };
        self.plans.entry(Arc::as_ptr(table)).or_insert(Rc::new(Plan { table: table.clone(), way })).clone()
    }

    /// Stops after `most` runs.
    pub fn trace(&mut self, table: &Arc<Table>, row: u32, most: usize) -> Trace {
        let mut trace = Trace::default();
        self.plan(table).follow(row, Fate::Used, most, &mut trace);
        trace
    }

    /// A run's table, status, file and line.
    pub fn describe(&self, (leaf, row): RunId) -> (&str, Cell<'_>, &str, Option<usize>) {
        let Leaf { table, columns } = &self.leaves[leaf];
        let [status, file, line] =
            columns.map(|column| column.map_or(Cell::Null, |column| table.columns[column].get(row)));
        (&table.name, status, file.text().unwrap_or_default(), line.number().map(|line| line as usize))
    }
}

impl Plan {
    /// Whether a row stands for many rows of a keyed table.
    fn summarises(&self) -> bool {
        match (&self.way, &self.table.origin) {
            (Way::Parent(parent), Origin::Subset { .. }) => parent.summarises(),
            (Way::Links(links), _) => links.iter().any(|link| link.read_columns.len() < link.read.table.key.len()),
            _ => false,
        }
    }

    fn follow(&self, row: u32, fate: Fate, most: usize, trace: &mut Trace) {
        let note = |tables: &mut Vec<Arc<Table>>, table: &Arc<Table>| {
            tables.extend((!tables.iter().any(|known| Arc::ptr_eq(known, table))).then(|| table.clone()))
        };
        match (&self.way, &self.table.origin) {
            _ if trace.runs.len() >= most => {}
            (Way::Leaf(leaf), _) => _ = trace.runs.entry((*leaf, row)).or_insert(fate),
            (Way::Parent(parent), Origin::Subset { rows, .. }) => parent.follow(rows[row as usize], fate, most, trace),
            (Way::Parent(parent), Origin::Consolidated { groups, fates, .. }) => {
                groups.get(row as usize).iter().for_each(|&run| {
                    parent.follow(run, if fate == Fate::Used { fates[run as usize] } else { fate }, most, trace)
                });
            }
            (Way::Parent(parent), Origin::Derived { rows, per_row, .. }) => {
                for &from in &rows[row as usize * per_row..][..*per_row] {
                    if from == NO_ROW {
                        note(&mut trace.absent, &parent.table)
                    } else {
                        parent.follow(from, fate, most, trace)
                    }
                }
            }
            (Way::Links(links), _) => {
                for link in links {
                    let key = || link.own_columns.iter().map(|&column| self.table.columns[column].get(row));
                    let candidates = std::iter::successors(Some(link.index.first(key())), |&row| {
                        (row != NO_ROW).then(|| link.index.after(row))
                    });
                    let agrees = |&other: &u32| {
                        other != NO_ROW
                            && key()
                                .eq(link.read_columns.iter().map(|&column| link.read.table.columns[column].get(other)))
                    };
                    let followed = candidates
                        .filter(agrees)
                        .take(most)
                        .map(|other| link.read.follow(other, fate, most, trace))
                        .count();
                    if followed == 0 && !link.read.table.key.is_empty() {
                        note(&mut trace.absent, &link.read.table);
                    }
                }
            }
            (_, Origin::View { .. }) => note(&mut trace.keyless, &self.table),
            _ => {}
        }
    }
}
