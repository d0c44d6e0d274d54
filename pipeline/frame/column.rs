//! A column: its cells, and what they mean.

use std::sync::Arc;

use indexmap::IndexSet;
use serde::Deserialize;

use super::cells::pick;
use super::unit::Unit;
use super::{Authority, Cell, Cells, FILE, LINE, NO_ROW, Outcomes, Places, Role};
use crate::base::diagnostic::{Diagnostic, Warnings};

/// The column as a detail.
pub fn hidden(column: Column) -> Column {
    Column { detail: true, ..column }
}

/// Which end of a measure is good.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, schemars::JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    #[default]
    #[serde(alias = "min")]
    Lower,
    #[serde(alias = "max")]
    Higher,
}

impl Better {
    pub fn word(self) -> &'static str {
        match self {
            Better::Lower => "lower",
            Better::Higher => "higher",
        }
    }

    /// What a failure ranks as.
    pub fn worst(self) -> f64 {
        self.cost(f64::INFINITY)
    }

    /// A number that is least for the best.
    pub fn cost(self, x: f64) -> f64 {
        if self == Better::Lower { x } else { -x }
    }
}

/// What a cell is worth if its run has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnFailure {
    /// Nothing, as a measure is.
    Fails,
    /// It rests on no measure of the run: it describes the benchmark, or a formula gives a number of its own, as in PAR-2, or none.
    Holds,
    /// Its formula sees to some failures, but takes this run's measure.
    InDoubt,
}

/// What is said of some cells if a published number rests on them: a doubt, or a warning.
#[derive(Clone, Debug)]
pub struct CellDoubt {
    pub message: Diagnostic,
    /// For each row, whether its cell is meant.
    pub rows: Vec<bool>,
    /// The cell may not be what its file means.
    pub is_of_reading: bool,
}

impl CellDoubt {
    /// `None` if no cell is meant.
    pub fn new(message: Diagnostic, rows: impl IntoIterator<Item = bool>) -> Option<Self> {
        let rows = Vec::from_iter(rows);
        rows.contains(&true).then_some(Self { message, rows, is_of_reading: false })
    }

    pub fn take(&self, rows: &[u32]) -> Option<Self> {
        Self::new(self.message.clone(), rows.iter().map(|&row| row != NO_ROW && self.rows[row as usize]))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub name: String,
    pub cells: Cells,
    pub role: Role,
    pub role_from: Authority,
    pub unit: Option<String>,
    pub unit_from: Authority,
    /// The column that gives each row a unit of its own, if they differ and were not applied.
    pub unit_column: Option<String>,
    /// The name less the unit that it ends in.
    pub stem: Option<String>,
    /// SQL compares its texts without regard to letter case.
    pub ignores_case: bool,
    /// Where its cells were read, if a run has several lines or files.
    pub places: Option<Arc<Places>>,
    /// Statuses that the recipe says it may hold.
    pub named_statuses: Vec<String>,
    /// Its cells as they were written, if its numbers do not give that back. As names, `3.1` and `3.10` differ.
    pub spelling: Option<Cells>,
    /// Which end is good, if that is known.
    pub better: Option<Better>,
    /// It holds ratios, shares or averages, whose sum means nothing.
    pub is_never_summed: bool,
    /// It holds places in an order, which are whole numbers but no counts.
    pub is_rank: bool,
    /// The quantity that SQL has put into a column for each tool or side, if this is one of them. It is empty if it has no one name.
    pub side_of: Option<String>,
    /// For each row; empty if each cell fails with its run.
    pub on_failure: Vec<OnFailure>,
    /// For each row, or for none: the row has a failed run, but this cell is of another, as after a join.
    pub of_other_runs: Vec<bool>,
    /// For each row of a run's file, and else for none: it has something here, if only `NaN`.
    pub is_written: Vec<bool>,
    pub doubts: Vec<CellDoubt>,
    /// Defaults for tables and figures that show the column.
    pub label: Option<String>,
    pub best: Option<Better>,
    pub format: Option<&'static str>,
    /// A column whose text, where it has one, is shown in place of this one's number.
    pub mark_column: Option<String>,
    /// How it was computed, printed wherever it is shown.
    pub note: Option<String>,
    /// Left out of a table that does not list its columns.
    pub detail: bool,
}

fn pick_if_any<T: Clone>(values: &[T], rows: &[u32], null: T) -> Vec<T> {
    if values.is_empty() { Vec::new() } else { pick(values, rows, &null) }
}

impl Column {
    pub fn new(name: impl Into<String>, cells: Cells) -> Self {
        Self { name: name.into(), cells, ..Self::default() }
    }

    /// The same column with other cells.
    pub fn with_cells(&self, cells: Cells) -> Self {
        Self {
            name: self.name.clone(),
            cells,
            unit: self.unit.clone(),
            unit_column: self.unit_column.clone(),
            stem: self.stem.clone(),
            side_of: self.side_of.clone(),
            places: self.places.clone(),
            named_statuses: self.named_statuses.clone(),
            spelling: None,
            on_failure: Vec::new(),
            of_other_runs: Vec::new(),
            is_written: Vec::new(),
            doubts: Vec::new(),
            label: self.label.clone(),
            note: self.note.clone(),
            mark_column: self.mark_column.clone(),
            ..*self
        }
    }

    /// The given rows; `NO_ROW` gives NULL.
    pub fn take(&self, rows: &[u32]) -> Self {
        let Self { spelling, on_failure, of_other_runs, doubts, .. } = self.about_cells(rows);
        Self { spelling, on_failure, of_other_runs, doubts, ..self.with_cells(self.cells.take(rows)) }
    }

    /// A column with only what this one knows about its single cells in the given rows.
    pub fn about_cells(&self, rows: &[u32]) -> Self {
        Self {
            spelling: self.spelling.as_ref().map(|spelling| spelling.take(rows)),
            on_failure: pick_if_any(&self.on_failure, rows, OnFailure::Fails),
            of_other_runs: pick_if_any(&self.of_other_runs, rows, false),
            doubts: self.doubts.iter().filter_map(|doubt| doubt.take(rows)).collect(),
            ..Self::default()
        }
    }

    /// Whether it says of each row only 1 or 0, as `status = 'ok'` does.
    pub fn is_yes_or_no(&self) -> bool {
        !self.is_measured() && self.cells.iter().all(|cell| matches!(cell, Cell::Null | Cell::Int(0 | 1)))
    }

    /// What it measures. One tool's `cpu_time` may stand against another's `wall_time`.
    pub fn quantity(&self) -> String {
        let own = if self.role == Role::Time { "time" } else { &self.name };
        self.side_of.as_deref().unwrap_or(own).to_owned()
    }

    /// Whether both have the same measure, each of one tool.
    pub fn is_other_side_of(&self, other: &Column) -> bool {
        self.side_of.is_some() && self.side_of == other.side_of
    }

    /// Whether a cell is what it is, however its run ended.
    pub fn covers_failure(&self, row: u32) -> bool {
        self.on_failure.get(row as usize) == Some(&OnFailure::Holds)
    }

    /// Whether a cell is shown as it is, though its row has failed.
    pub fn is_shown_on_failure(&self, row: u32) -> bool {
        !self.get(row).is_null() && (self.covers_failure(row) || self.is_of_other_run(row))
    }

    /// Whether a cell has failed with its run.
    pub fn has_failed(&self, outcomes: &Outcomes, row: u32) -> bool {
        !outcomes.succeeded(row) && !self.is_shown_on_failure(row)
    }

    pub fn is_of_other_run(&self, row: u32) -> bool {
        self.of_other_runs.get(row as usize) == Some(&true)
    }

    /// Its cells where they serve as names.
    pub fn names(&self) -> &Cells {
        self.spelling.as_ref().unwrap_or(&self.cells)
    }

    /// Whether it holds what a run measured, which says nothing once the run has failed.
    pub fn is_measured(&self) -> bool {
        let has_fractions =
            || matches!(&self.cells, Cells::Real(numbers) if numbers.iter().any(|x| x.fract().abs() > 0.0));
        let is_text = matches!(self.cells, Cells::Text(..)) || self.cells.has_text();
        !is_text
            && (self.role.is_measure()
                || (self.role == Role::Other && (self.unit.is_some() || self.better.is_some() || has_fractions())))
    }

    /// The same numbers in another unit; `None` unless both units are known, and of one kind.
    pub fn converted(&self, unit: &str) -> Option<Self> {
        let (from, to) = (Unit::known(self.unit.as_deref()?)?, Unit::known(unit)?);
        let mut column = Self { unit: Some(unit.to_owned()), ..self.clone() };
        if from.factor_to(&to)? != 1.0 {
            column.cells = self.cells.iter().map(|cell| cell.number().map(|x| from.convert(x, &to))).collect();
            // A header that names the old unit would be wrong now.
            column.label = self.stem.clone();
        }
        Some(column)
    }

    pub fn doubt_all(&mut self, message: Diagnostic) {
        self.doubts.extend(CellDoubt::new(message, vec![true; self.cells.len()]));
    }

    /// Says what is doubtful about those cells of some rows that are not empty.
    pub fn raise_doubts_of_filled(&self, rows: &[u32], warnings: &mut Warnings) {
        self.raise_doubts(rows.iter().copied().filter(|&row| !self.get(row).is_null()), warnings);
    }

    /// Says what is doubtful about the cells of some rows.
    pub fn raise_doubts(&self, rows: impl Iterator<Item = u32> + Clone, warnings: &mut Warnings) {
        for doubt in &self.doubts {
            if rows.clone().any(|row| doubt.rows[row as usize]) {
                warnings.add(doubt.message.clone());
            }
        }
    }

    /// Whether it says where each row was read.
    pub fn is_place(&self) -> bool {
        [FILE, LINE].contains(&self.name.as_str())
    }

    /// What a header calls it, without its unit.
    pub fn title(&self) -> &String {
        self.label.as_ref().or(self.stem.as_ref()).unwrap_or(&self.name)
    }

    #[inline]
    pub fn get(&self, row: u32) -> Cell<'_> {
        self.cells.get(row as usize)
    }

    /// Whether a cell is written so, here or in the column that this one's rows were taken from.
    pub fn holds(&self, name: &str) -> bool {
        if self.named_statuses.iter().any(|status| status == name) {
            return true;
        }
        match (self.names(), name.parse::<f64>()) {
            (Cells::Text(_, words), _) => words.contains(name),
            (Cells::Int(_) | Cells::Real(_), Err(_)) => false,
            (cells, number) => {
                cells.iter().any(|cell| cell.text() == Some(name) || cell.number().is_some_and(|x| number == Ok(x)))
            }
        }
    }

    /// The different cells among some rows, as they first come.
    pub fn distinct_in(&self, rows: &[u32]) -> IndexSet<Cell<'_>, foldhash::fast::RandomState> {
        rows.iter().map(|&row| self.get(row)).collect()
    }

    /// What brings its numbers to the unit of `other`; `None` if the two measure different things.
    pub fn factor_to(&self, other: &Column) -> Option<f64> {
        let known = |column: &Column| Unit::known(column.unit.as_deref()?);
        match (known(self), known(other)) {
            (Some(own), Some(other)) => own.factor_to(&other),
            _ => Some(1.0),
        }
    }

    /// The numbers among some rows.
    pub fn numbers_in(&self, rows: &[u32]) -> Vec<f64> {
        rows.iter().filter_map(|&row| self.get(row).number()).collect()
    }

    /// A column that benchtex computes, and so knows the role of.
    pub fn computed(name: impl Into<String>, cells: Cells, role: Role) -> Self {
        let ignores_case = role.holds_statuses();
        Self {
            role,
            role_from: Authority::Reader,
            unit_from: Authority::Reader,
            ignores_case,
            ..Self::new(name, cells)
        }
    }

    pub fn set_role(&mut self, role: Role, authority: Authority) {
        self.role = role;
        self.role_from = authority;
    }

    pub fn set_unit(&mut self, unit: &str, authority: Authority) {
        self.unit = Some(unit.to_owned());
        self.unit_from = authority;
    }
}
