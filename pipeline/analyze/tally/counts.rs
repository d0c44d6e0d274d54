//! The rows of buckets become a table of counts.

use std::cmp::Ordering;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};

use crate::analyze::arrange::distinct;
use crate::analyze::buckets::Split;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::limits::ROWS;
use crate::frame::{
    Authority, Cell, CellProvenance, Column, ColumnProvenance, Fate, Groups, Origin, Outcome, Outcomes, Role, Rows,
    Table, hidden,
};
use crate::recipe::Buckets;

fn names_bucket(column: &str) -> bool {
    [Buckets::BUCKET, Buckets::INNER].contains(&column)
}

/// A bucket, or one of those that another section splits it into.
pub struct Leaf {
    pub bucket: String,
    pub inner: String,
    /// Those of the table that its set is part of.
    pub rows: Vec<u32>,
}

/// The leaves of one group.
pub struct Part {
    pub split: Arc<Split>,
    pub leaves: Vec<Leaf>,
}

/// For each row of the tally, by its cells, the rows that it counts of each table.
type Counted<'a> = IndexMap<Vec<Cell<'a>>, Vec<(&'a Arc<Table>, Vec<u32>)>>;

/// A leaf gets a row wherever another leaf of its group has one, which gives the zeros.
fn count<'a>(parts: &'a [Part], by: &[String]) -> Result<Counted<'a>> {
    let mut counted = Counted::new();
    for Part { split, leaves } in parts {
        let root = split.from.root();
        let is_of_rows = |name: &&String| !names_bucket(name) && split.group.shown(name).is_none();
        let of_rows: Vec<&Column> =
            by.iter().filter(is_of_rows).map(|name| root.column(name)).collect::<Result<_>>()?;
        let mut found: IndexMap<Vec<Cell>, Vec<Vec<u32>>> = IndexMap::new();
        if of_rows.is_empty() {
            found.insert(Vec::new(), vec![Vec::new(); leaves.len()]);
        }
        for (at, leaf) in leaves.iter().enumerate() {
            for &row in &leaf.rows {
                let cells = of_rows.iter().map(|column| column.names().get(row as usize)).collect();
                found.entry(cells).or_insert_with(|| vec![Vec::new(); leaves.len()])[at].push(row);
            }
            if counted.len() + found.len() * leaves.len() > ROWS {
                return Err(Diagnostic::new(
                    Code::Limit,
                    format!("there are more than {ROWS} counts, which is the limit"),
                ));
            }
        }
        for (cells, of_leaves) in found {
            for (leaf, rows) in leaves.iter().zip(of_leaves) {
                let mut cells = cells.iter().copied();
                let cell = |name: &String| match name.as_str() {
                    Buckets::BUCKET => Cell::Text(&leaf.bucket),
                    Buckets::INNER => Cell::Text(&leaf.inner),
                    name => split.group.shown(name).or_else(|| cells.next()).expect("each other column has a cell"),
                };
                counted.entry(by.iter().map(cell).collect()).or_default().push((root, rows));
            }
        }
    }
    Ok(counted)
}

/// Buckets stand as the recipe lists them, and so do the groups of an `each`.
fn sort(counted: &mut Counted, parts: &[Part], by: &[String], listed: &[String]) {
    let mut leaves: IndexSet<(&str, &str)> = IndexSet::new();
    for part in parts {
        // A leaf that only a later group has stands behind the one that it follows there.
        let mut next = 0;
        for leaf in &part.leaves {
            let name = (&*leaf.bucket, &*leaf.inner);
            next = 1 + leaves.get_index_of(&name).unwrap_or_else(|| leaves.insert_before(next, name).0);
        }
    }
    let buckets: IndexSet<&str> = leaves.iter().map(|leaf| leaf.0).collect();
    let inners: IndexSet<&str> = leaves.iter().map(|leaf| leaf.1).collect();
    let groups: Vec<IndexSet<Cell>> =
        by.iter().map(|name| parts.iter().filter_map(|part| part.split.group.shown(name)).collect()).collect();
    let of_bucket = by.iter().position(|name| name == Buckets::BUCKET);
    let place = |cells: &[Cell], at: usize| match (by[at].as_str(), of_bucket) {
        (Buckets::BUCKET, _) => buckets.get_index_of(cells[at].text()?),
        (Buckets::INNER, Some(outer)) => leaves.get_index_of(&(cells[outer].text()?, cells[at].text()?)),
        (Buckets::INNER, None) => inners.get_index_of(cells[at].text()?),
        _ if listed.contains(&by[at]) => groups[at].get_index_of(&cells[at]),
        _ => None,
    };
    counted.sort_by(|a, _, b, _| {
        let order = |at: usize| place(a, at).cmp(&place(b, at)).then_with(|| a[at].order(b[at]));
        (0..by.len()).map(order).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    });
}

/// `count`, `share` and `whole`. The whole is what all buckets hold together where the other columns agree.
fn numbers<'a>(counted: &Counted<'a>, by: &[String]) -> [Column; 3] {
    let counts: Vec<usize> = counted.values().map(|parts| parts.iter().map(|(_, rows)| rows.len()).sum()).collect();
    let others = |cells: &[Cell<'a>]| -> Vec<Cell<'a>> {
        cells.iter().zip(by).filter(|(_, name)| !names_bucket(name)).map(|(cell, _)| *cell).collect()
    };
    let mut wholes: HashMap<Vec<Cell>, usize> = HashMap::default();
    for (cells, count) in counted.keys().zip(&counts) {
        *wholes.entry(others(cells)).or_default() += count;
    }
    let wholes: Vec<usize> = counted.keys().map(|cells| wholes[&others(cells)]).collect();
    let share = |(&count, &whole): (&usize, &usize)| (whole > 0).then(|| 100.0 * count as f64 / whole as f64);
    let mut shares = Column::computed(Buckets::SHARE, counts.iter().zip(&wholes).map(share).collect(), Role::Other);
    shares.set_unit("%", Authority::Reader);
    let wholes = Column::computed(Buckets::WHOLE, wholes.into_iter().collect(), Role::Other);
    [
        Column::computed(Buckets::COUNT, counts.into_iter().collect(), Role::Other),
        Column { is_never_summed: true, ..hidden(shares) },
        Column { is_never_summed: true, ..hidden(wholes) },
    ]
}

/// Lets `explain` follow each count to its rows, unless they are of several tables.
fn trace(table: &mut Table, counted: &Counted, parts: &[Part], title: &str) {
    let of_cell = |counted: &Vec<(&Arc<Table>, Vec<u32>)>| {
        let parts = Vec::from_iter(counted.iter().map(|(root, rows)| Rows::new(root, &rows[..])));
        Rows::union(&Vec::from_iter(&parts))
    };
    let rows: Vec<Option<Rows>> = counted.values().map(of_cell).collect();
    for (name, what) in [(Buckets::COUNT, "number"), (Buckets::SHARE, "share in percent")] {
        let cells =
            rows.iter().map(|rows| Some(CellProvenance { rows: rows.clone()?, left_out: Arc::new([]) })).collect();
        let definition = format!("the {what} of the rows in this bucket of {title}");
        table.provenances.insert(name.to_owned(), ColumnProvenance { definition, cells });
    }
    let root = parts.first().map(|part| part.split.from.root());
    let Some(root) = root.filter(|root| parts.iter().all(|part| Arc::ptr_eq(part.split.from.root(), root))) else {
        let reads = parts.iter().map(|part| part.split.from.clone()).collect();
        table.origin = Origin::View { definition: title.to_owned(), reads };
        return;
    };
    let mut groups = Groups::default();
    for of_cell in rows.iter().flatten() {
        groups.push(of_cell.rows.iter().copied());
    }
    let rule = format!("the rows of each {}, by {title}", table.key.join(" and "));
    table.origin = Origin::Consolidated { runs: root.clone(), groups, fates: vec![Fate::Used; root.len()], rule };
}

/// A row for each filling of `by`. `listed` are the columns whose groups the recipe has put in order.
pub fn table(parts: &[Part], by: &[String], listed: &[String], title: &str) -> Result<Table> {
    let mut counted = count(parts, by)?;
    sort(&mut counted, parts, by, listed);
    let mut table = Table { key: by.to_vec(), ordered: true, is_tally: true, ..Table::default() };
    for (at, name) in by.iter().enumerate() {
        table.columns.push(Column::computed(
            name,
            counted.keys().map(|cells| if cells[at].is_null() { Cell::Text("null") } else { cells[at] }).collect(),
            Role::Label,
        ));
    }
    if let Some(inner) = table.position(Buckets::INNER) {
        table.columns[inner].label = Some(Buckets::BUCKET.to_owned());
    }
    table.columns.extend(numbers(&counted, by));
    table.notes = distinct(parts.iter().flat_map(|part| &part.split.sets).flat_map(|(_, set)| set.notes.clone()));
    table.outcomes = Some(Arc::new(Outcomes::new(vec![Outcome::default()], vec![0; table.len()])));
    trace(&mut table, &counted, parts, title);
    Ok(table)
}
