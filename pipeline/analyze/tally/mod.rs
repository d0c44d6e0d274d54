//! Buckets as a table: their counts, split by whichever columns are shown.

mod layout;

use std::cmp::Ordering;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

pub use self::layout::default_layout;
use super::Engine;
use super::buckets::Split;
use super::outcome::Reader;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::limits::ROWS;
use crate::base::sql::tokens;
use crate::frame::{
    Authority, Cell, CellProvenance, Column, ColumnProvenance, Fate, Groups, Origin, Outcome, Outcomes, Role, Rows,
    Table, hidden,
};
use crate::recipe::Buckets;

/// What a table of buckets has of its own.
const OWN_COLUMNS: [&str; 5] = [Buckets::BUCKET, Buckets::INNER, Buckets::COUNT, Buckets::SHARE, Buckets::WHOLE];

pub fn is_level(column: &str) -> bool {
    [Buckets::BUCKET, Buckets::INNER].contains(&column)
}

/// A bucket, or one of those that another section splits it into.
struct Leaf {
    bucket: String,
    inner: String,
    /// Those of the table that its set is part of.
    rows: Vec<u32>,
}

/// The leaves of one group.
struct Part {
    split: Arc<Split>,
    leaves: Vec<Leaf>,
}

/// For each row of the tally, by its cells, the rows that it counts of each table.
type Counted<'a> = IndexMap<Vec<Cell<'a>>, Vec<(&'a Arc<Table>, Vec<u32>)>>;

/// A leaf gets a row wherever another leaf of its group has one, which gives the zeros.
fn count<'a>(parts: &'a [Part], by: &[String]) -> Result<Counted<'a>> {
    let mut counted = Counted::new();
    for Part { split, leaves } in parts {
        let root = split.from.root();
        let is_of_rows = |name: &&String| !is_level(name) && split.group.shown(name).is_none();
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
        cells.iter().zip(by).filter(|(_, name)| !is_level(name)).map(|(cell, _)| *cell).collect()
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

/// Lets `explain` follow each count to its rows.
fn trace(table: &mut Table, counted: &Counted, parts: &[Part], section: &str) {
    let root = parts.first().map(|part| part.split.from.root());
    let Some(root) = root.filter(|root| parts.iter().all(|part| Arc::ptr_eq(part.split.from.root(), root))) else {
        let reads = parts.iter().map(|part| part.split.from.clone()).collect();
        table.origin = Origin::View { definition: format!("[buckets.{section}]"), reads };
        return;
    };
    let mut groups = Groups::default();
    for of_cell in counted.values() {
        groups.push(of_cell.iter().flat_map(|(_, rows)| rows.iter().copied()));
    }
    for (name, what) in [(Buckets::COUNT, "number"), (Buckets::SHARE, "share in percent")] {
        let of_cell = |rows: &[u32]| Some(CellProvenance { rows: Rows::new(root, rows), left_out: Arc::new([]) });
        let definition = format!("the {what} of the rows in this bucket of [buckets.{section}]");
        table
            .provenances
            .insert(name.to_owned(), ColumnProvenance { definition, cells: groups.iter().map(of_cell).collect() });
    }
    let rule = format!("the rows of each {}, by [buckets.{section}]", table.key.join(" and "));
    table.origin = Origin::Consolidated { runs: root.clone(), groups, fates: vec![Fate::Used; root.len()], rule };
}

/// What a table or a figure asks of some buckets.
pub struct Tally<'a> {
    pub section: &'a str,
    /// The table's name.
    pub name: String,
    pub shown: &'a [&'a str],
    pub condition: Option<&'a str>,
    /// Its shares add up, as each total covers the buckets of one whole.
    pub adds_shares: bool,
}

impl Engine<'_> {
    /// The buckets that share out a set, if those of just one section do.
    fn inner_splits(&self) -> HashMap<&str, Vec<&Arc<Split>>> {
        let mut inner: HashMap<&str, Vec<&Arc<Split>>> = HashMap::default();
        for split in self.splits.values().flatten() {
            inner.entry(&split.from.name).or_default().push(split);
        }
        inner.retain(|_, splits| matches!(splits[..], [only] if only.sets.iter().map(|(_, set)| set.len()).sum::<usize>() == only.from.len()));
        inner
    }

    /// Whether another section splits one of its buckets.
    pub(super) fn is_nested(&self, section: &str) -> bool {
        let inner = self.inner_splits();
        self.splits[section].iter().flat_map(|split| &split.sets).any(|(_, set)| inner.contains_key(&*set.name))
    }

    fn parts(&self, section: &str, with_inner: bool) -> Vec<Part> {
        let inner = if with_inner { self.inner_splits() } else { HashMap::default() };
        let mut parts = Vec::new();
        for split in &self.splits[section] {
            let mut leaves = Vec::new();
            let mut pending: Vec<(Vec<&str>, &Arc<Table>)> =
                split.sets.iter().rev().map(|(name, set)| (vec![&**name], set)).collect();
            while let Some((path, set)) = pending.pop() {
                if let Some(splits) = inner.get(&*set.name) {
                    pending.extend(splits[0].sets.iter().rev().map(|(name, set)| ([&path[..], &[name]].concat(), set)));
                    continue;
                }
                let rows = set.all_rows().into_iter().map(|row| set.root_row(row)).collect();
                leaves.push(Leaf { bucket: path[0].to_owned(), inner: path[1.min(path.len() - 1)..].join(", "), rows });
            }
            parts.push(Part { split: split.clone(), leaves });
        }
        parts
    }

    /// Keeps the rows that meet a condition, and the groups that still have some.
    fn narrow(&mut self, parts: &mut Vec<Part>, condition: &str, reader: Reader) -> Result<()> {
        let mut chosen: HashMap<String, HashSet<u32>> = HashMap::default();
        for Part { split, leaves } in parts.iter_mut() {
            if !chosen.contains_key(&split.from.name) {
                let rows = self.rows_chosen(reader, &split.from, Some(condition))?;
                self.check_counted(&super::counted::Chosen::by(&split.from, &rows, Some(condition)), reader)?;
                chosen.insert(split.from.name.clone(), rows.into_iter().map(|row| split.from.root_row(row)).collect());
            }
            for leaf in leaves {
                leaf.rows.retain(|row| chosen[&split.from.name].contains(row));
            }
        }
        parts.retain(|part| part.leaves.iter().any(|leaf| !leaf.rows.is_empty()));
        Ok(())
    }

    /// The counts as a table that SQL can read, and the condition if it is about that table and not about the rows.
    pub(super) fn tally<'t>(&mut self, tally: &Tally<'t>, reader: Reader) -> Result<(Arc<Table>, Option<&'t str>)> {
        let spec = &self.recipe.buckets[tally.section];
        let mut by = Vec::from_iter(tally.shown.iter().map(|name| name.to_string()).collect::<IndexSet<_>>());
        by.retain(|name| is_level(name) || !OWN_COLUMNS.contains(&name.as_str()));
        let mut parts = self.parts(tally.section, by.iter().any(|name| name == Buckets::INNER));

        // Groups that are not told apart by a column may hold the same rows, and so are never added up.
        let is_column = |name: &String| parts.iter().all(|part| part.split.from.find(name).is_some());
        let apart = Vec::from_iter(spec.variables().into_iter().filter(|name| !is_column(name)));
        let shown_count = by.len();
        by.extend(Vec::from_iter(apart.iter().filter(|name| !by.contains(name)).cloned()));
        let is_of_counts = |condition: &&str| {
            let is_own = |name: &String| is_level(name) || (OWN_COLUMNS.contains(&name.as_str()) && !is_column(name));
            tokens::names(condition).iter().any(|name| is_own(name) || apart.contains(name))
        };
        let of_counts = tally.condition.filter(is_of_counts);
        if let (Some(condition), None) = (tally.condition, of_counts) {
            self.at(&[reader.path, &["where"]].concat(), |engine| engine.narrow(&mut parts, condition, reader))?;
        }
        for Part { split, leaves } in &parts {
            for column in by.iter().filter_map(|name| split.from.root().find(name)) {
                column.raise_doubts(leaves.iter().flat_map(|leaf| leaf.rows.iter().copied()), &mut self.warnings);
            }
        }

        let mut counted = count(&parts, &by)?;
        let listed = if spec.each.is_some() { spec.variables() } else { Vec::new() };
        sort(&mut counted, &parts, &by, &listed);
        let named = |(at, name): (usize, &String)| {
            Column::computed(name, counted.keys().map(|cells| cells[at]).collect(), Role::Label)
        };
        let mut table = Table::new(&tally.name, by.iter().enumerate().map(named).collect());
        let [counts, mut shares, wholes] = numbers(&counted, &by);
        shares.is_never_summed = !tally.adds_shares;
        table.columns.extend([counts, shares, wholes]);
        table.notes = super::arrange::distinct(
            parts.iter().flat_map(|part| &part.split.sets).flat_map(|(_, set)| set.notes.clone()),
        );
        table.outcomes = Some(Arc::new(Outcomes::new(vec![Outcome::default()], vec![0; table.len()])));
        (table.key, table.ordered) = (by.clone(), true);
        trace(&mut table, &counted, &parts, tally.section);
        let table = Arc::new(table);
        self.database.add_table(&table.name, &table)?;

        let rows = self.at(&[reader.path, &["where"]].concat(), |engine| engine.rows_where(&table, of_counts, &[]))?;
        if table.groups_among(&Vec::from_iter(0..shown_count), &rows).len() < rows.len() {
            let message =
                format!("the buckets of each `{}` may hold the same rows, so they are not added up", by[shown_count]);
            return Err(Diagnostic::new(Code::UnfitRows, message).help("show it too, or choose one with `where`"));
        }
        Ok((table, of_counts))
    }

    /// What SQL and templates get: a row for each group and bucket.
    pub(super) fn table_of_buckets(&mut self, section: &str) -> Result<Arc<Table>> {
        if let Some(table) = self.tallies.get(&section.to_ascii_lowercase()) {
            return Ok(table.clone());
        }
        let variables = self.recipe.buckets[section].variables();
        let shown = Vec::from_iter(variables.iter().map(String::as_str).chain([Buckets::BUCKET]));
        let tally = Tally { section, name: section.to_owned(), shown: &shown, condition: None, adds_shares: false };
        let (table, _) = self.tally(&tally, Reader::stating_nothing(&["buckets", section]))?;
        self.tallies.insert(section.to_ascii_lowercase(), table.clone());
        Ok(table)
    }
}
