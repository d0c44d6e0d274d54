//! The labels and the order of names, for tables and figures alike.

use std::cmp::Ordering;

use indexmap::{IndexMap, IndexSet};

use crate::base::diagnostic::Result;
use crate::frame::unit::Unit;
use crate::frame::{Authority, Better, Cell, Cells, Column, Groups, Outcomes, Role, Table};
use crate::recipe::{Display, Recipe};
use crate::sniff::header::in_header;
use crate::text::Phrase;

/// A section's own labels and order, over the recipe's.
pub struct Arrangement<'a> {
    labels: [&'a IndexMap<String, Phrase>; 2],
    /// For the tools that `wide` has brought to one unit.
    without_units: IndexMap<String, Phrase>,
    order: foldhash::HashMap<&'a str, usize>,
    /// Names such as `repaired, fast` are paths of buckets, whose parts have their own labels.
    labels_parts: bool,
}

/// Rows that agree in some columns.
pub struct Part {
    /// Their cells, as one text.
    pub name: String,
    pub rows: Vec<u32>,
}

/// Labels without units for tools such as `ours (s)` and `base (ms)`, if their numbers are in another unit than one of them names.
fn without_units(table: &Table) -> Option<IndexMap<String, Phrase>> {
    let mut labels = IndexMap::new();
    let mut units = Vec::new();
    let names = table.with_role(Role::Tool)?.cells.distinct().into_iter().filter_map(Cell::text);
    for name in names.filter(|name| name.ends_with([')', ']'])) {
        if let Some((headed, (stem, _))) = in_header(name).zip(name.rsplit_once(['(', '['])) {
            labels.insert(name.to_owned(), stem.trim_end());
            units.push(headed.unit);
        }
    }
    let mut measured_in = table.columns.iter().filter_map(|column| column.unit.as_deref()).map(Unit::any);
    let is_converted = measured_in.any(|own| units.iter().any(|unit| own.akin(unit).is_some_and(|unit| unit != own)));
    let stay_apart = distinct(labels.values()).len() == labels.len();
    (is_converted && stay_apart).then(|| labels.into_iter().map(|(name, label)| (name, label.into())).collect())
}

impl<'a> Arrangement<'a> {
    pub fn new(recipe: &'a Recipe, display: &'a Display, table: &Table) -> Self {
        let listed: Vec<&str> = display.order.iter().chain(recipe.order.iter()).map(String::as_str).collect();
        Self {
            labels: [&display.labels, &recipe.labels],
            labels_parts: table.is_tally,
            without_units: without_units(table).unwrap_or_default(),
            order: listed.into_iter().enumerate().rev().map(|(at, name)| (name, at)).collect(),
        }
    }

    pub fn given(&self, name: &str) -> Option<&'a Phrase> {
        self.labels.iter().find_map(|labels| labels.get(name))
    }

    pub fn label(&self, name: &str) -> Phrase {
        match (self.given(name).or(self.without_units.get(name)), name.split_once(", ")) {
            (Some(label), _) => label.clone(),
            (None, Some((outer, inner))) if self.labels_parts => self.label(outer) + ", " + self.label(inner),
            (None, _) => name.into(),
        }
    }

    /// A column's header and unit, as `time_ms` gives `time` and `ms`.
    pub fn header(&self, column: &Column) -> (Phrase, Option<Phrase>) {
        let unit = column.unit.as_ref().map(Phrase::from);
        let own = column.title();
        let label = self.given(&column.name).map_or_else(|| own.into(), Phrase::clone);
        // A name such as `gb_s` or `seconds` is its own unit.
        let is_unit = in_header(&label).is_some_and(|headed| headed.stem.is_empty());
        let is_in_label = label.ends_with([')', ']'])
            || (column.unit_from == Authority::Guess && column.stem.is_none() && (*label == *column.name || is_unit));
        (label, if is_in_label { None } else { unit })
    }

    /// A name's place in `order`; those not listed come after.
    pub fn place(&self, name: &str) -> usize {
        self.order.get(name).copied().unwrap_or(usize::MAX)
    }

    fn place_of(&self, cell: Cell) -> usize {
        if self.order.is_empty() { 0 } else { self.place(&cell.to_string()) }
    }

    /// By `order`; where that is silent, by the cells themselves unless `as_given`.
    pub fn compare(&self, columns: &[&Cells], a: u32, b: u32, as_given: bool) -> Ordering {
        let by = |cells: &&Cells| {
            let a = cells.get(a as usize);
            let b = cells.get(b as usize);
            self.place_of(a).cmp(&self.place_of(b)).then_with(|| if as_given { Ordering::Equal } else { a.order(b) })
        };
        columns.iter().map(by).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// Splits rows by some columns. With `as_given`, parts that `order` does not place stay as they first appear.
    pub fn parts(&self, table: &Table, by: &[String], rows: &[u32], as_given: bool) -> Result<Vec<Part>> {
        let columns = table.cells_of(by)?;
        let groups = Groups::among(&columns, rows);
        let first_rows = groups.first_rows();
        let part = |(members, name): (&[u32], String)| Part { name, rows: members.to_vec() };
        let mut parts: Vec<Part> = groups.iter().zip(table.names_of(by, &first_rows, ", ")).map(part).collect();
        parts.sort_by(|a, b| self.compare(&columns, a.rows[0], b.rows[0], as_given));
        Ok(parts)
    }
}

/// Sorts by columns, of which `-name` is descending. NULL is last either way. `better` is what the section says.
pub fn sort(table: &Table, outcomes: &Outcomes, by: &[String], better: Option<Better>, rows: &mut [u32]) -> Result<()> {
    let key = |name: &String| Ok((table.column(name.trim_start_matches('-'))?, name.starts_with('-')));
    let keys: Vec<(&Column, bool)> = by.iter().map(key).collect::<Result<_>>()?;
    rows.sort_by(|&a, &b| {
        let by = |&(column, descending): &(&Column, bool)| {
            // A crash after no time is not the fastest run.
            let better = column.better.or(better.filter(|_| column.is_measured()));
            let is_best_first = better.is_some_and(|better| descending == (better == Better::Higher));
            let cell =
                |row: u32| if is_best_first && column.has_failed(outcomes, row) { Cell::Null } else { column.get(row) };
            let (a, b) = (cell(a), cell(b));
            if descending && !a.is_null() && !b.is_null() { b.order(a) } else { a.order(b) }
        };
        keys.iter().map(by).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    });
    Ok(())
}

pub fn with_unit((label, unit): (Phrase, Option<Phrase>)) -> Phrase {
    match unit {
        Some(unit) if !unit.is_empty() => label + " (" + unit + ")",
        _ => label,
    }
}

pub fn distinct<T: std::hash::Hash + Eq>(notes: impl IntoIterator<Item = T>) -> Vec<T> {
    notes.into_iter().collect::<IndexSet<_>>().into_iter().collect()
}
