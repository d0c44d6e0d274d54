//! Whether the answer of SQL that merges or joins rows rests on a failed run, or on a doubtful cell.
//!
//! SQL can hide that in too many ways to read it off. So benchtex changes the numbers of those cells, asks again, and sees which
//! cells of the answer move.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Engine;
use super::query::Parameters;
use super::sql::{Answer, literal, quoted_if_needed};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::tokens::{self, Token};
use crate::frame::{Cell, CellDoubt, Column, Limit, Origin, Outcomes, Table};

/// Added to a number, it lifts that over any threshold.
const FAR: f64 = 1e9;
/// A longer list of statuses is no help.
const MOST_LISTED: usize = 8;

/// Cells that no number should rest on.
pub struct Suspect {
    pub message: Diagnostic,
    pub rows: Vec<bool>,
    /// They are the measures of failed runs.
    pub is_of_outcomes: bool,
    /// The table with other numbers in those cells.
    changed: Arc<Table>,
    /// The table with other numbers in the other rows, if only an answer that rests on both kinds is in doubt.
    others_changed: Option<Arc<Table>>,
}

/// What some SQL does with the columns that tell how runs ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StatusUse {
    Ignores,
    /// A number of failed runs alone is then meant so.
    Names,
    /// Its own rows tell how they ended.
    PassesOn,
}

impl StatusUse {
    pub fn of(sql: &str, table: &Table, outcomes: &Outcomes) -> Self {
        if outcomes.are_named_in(sql) || is_chosen_by(table, outcomes) { Self::Names } else { Self::Ignores }
    }
}

/// Whether a set's condition, on the way to a table, names how runs ended.
pub fn is_chosen_by(table: &Table, outcomes: &Outcomes) -> bool {
    let Origin::Subset { parent, condition, .. } = &table.origin else { return false };
    // What an exclusion leaves keeps the table's name.
    (table.name != parent.name && outcomes.are_named_in(condition)) || is_chosen_by(parent, outcomes)
}

/// Whether an expression says how much was spent, in all or at most. That is true of failed runs too.
pub fn is_expense(expression: &str) -> bool {
    let tokens = tokens::tokens(expression);
    let called = || tokens.windows(2).filter(|pair| pair[1].is("(") && pair[0].name().is_some());
    let is_total = |name: &Token| name.is_any(&["sum", "total", "max"]);
    let divides = tokens.windows(2).any(|pair| pair[0].is("/") && pair[1].kind != tokens::Kind::Number);
    let compares = tokens.iter().any(|token| token.is_any(&["<", ">", "="]));
    !compares
        && called().any(|pair| is_total(&pair[0]))
        && called().all(|pair| is_total(&pair[0]) || pair[0].is("round"))
        && !divides
}

/// How a run has failed, and the condition that leaves such runs out.
pub fn failure_and_fix(table: &Table, outcomes: &Outcomes, row: u32) -> (String, String) {
    let successes = || (0..table.len() as u32).filter(|&row| outcomes.succeeded(row));
    let has_failed = |column: &&Column| successes().all(|other| column.get(other) != column.get(row));
    let telling = outcomes.evidence.iter().filter_map(|name| table.find(name)).find(has_failed);
    let (cause, fix) = match (&outcomes.limit, telling) {
        (Some(Limit { column, most }), _) if outcomes.of(row).is_over_limit => {
            (format!("is over the limit of {most}"), Some(format!("{column} <= {most}")))
        }
        (_, Some(column)) => {
            let cells: IndexSet<Cell> = successes().map(|row| column.get(row)).collect();
            let name = quoted_if_needed(&column.name);
            let terms: Vec<String> = cells.iter().map(|&cell| literal(cell)).collect();
            let listed = (1..=MOST_LISTED).contains(&terms.len()) && !cells.contains(&Cell::Null);
            let listed = listed.then(|| format!("{name} IN ({})", terms.join(", ")));
            (format!("has failed with the `{}` {}", column.name, column.get(row)), outcomes.solved.clone().or(listed))
        }
        _ => ("has failed".to_owned(), outcomes.solved.clone()),
    };
    let fix = fix.map_or("a condition".to_owned(), |fix| format!("the condition `{fix}`"));
    (format!("a {} that {cause}: {}", table.noun(), table.row_name(row)), format!("leave such runs out with {fix}"))
}

fn lost_outcome(table: &Table, outcomes: &Outcomes, measure: &Column, row: u32) -> Diagnostic {
    let (failure, fix) = failure_and_fix(table, outcomes, row);
    let limit = if outcomes.of(row).is_over_limit { "\nlimit = inf" } else { "" };
    Diagnostic::new(Code::LostOutcome, format!("this SQL takes the `{}` of {failure}", measure.name))
        .help(format!("{fix}; if they are meant to count, add:\nsolved = \"true\"{limit}"))
}

/// The table with far worse numbers in some rows of some columns. With `fills_nulls`, their empty cells get a number too.
pub fn changed(
    table: &Arc<Table>,
    columns: &[&Column],
    is_changed: impl Fn(&Column, u32) -> bool,
    fills_nulls: bool,
) -> Arc<Table> {
    let changed = |column: &&Column| {
        let change = |row: u32| match column.get(row).number() {
            number if !is_changed(column, row) || (number.is_none() && !fills_nulls) => number,
            number => Some(column.better.unwrap_or_default().cost(2.0 * number.unwrap_or(0.0).abs() + FAR)),
        };
        let numbers = (0..table.len() as u32).map(change).map(Cell::from);
        let is_whole = column.cells.kind() == "INTEGER";
        column.with_cells(if is_whole { numbers.map(Cell::simplified).collect() } else { numbers.collect() })
    };
    Arc::new(table.with_columns(columns.iter().map(changed).collect()))
}

pub fn may_be_suspect(table: &Table, column: &Column) -> bool {
    !column.doubts.is_empty() || (!table.counts_failures() && column.is_measured())
}

/// The doubtful cells of the columns that some SQL reads.
fn of_cells(table: &Arc<Table>, read: &[&Column]) -> Vec<Suspect> {
    let is_renamed = |column: &&&Column| column.doubts.iter().any(|doubt| doubt.message.code == Code::RenamedColumn);
    // SQL that reads a column under both its names has joined them.
    let is_joined = read.iter().filter(is_renamed).count() > 1;
    let mut suspects = Vec::new();
    for &column in read.iter().filter(|column| !column.cells.has_text()) {
        for CellDoubt { message, rows } in &column.doubts {
            if !(is_joined && message.code == Code::RenamedColumn) {
                let fills_nulls = matches!(message.code, Code::RenamedColumn | Code::AbsentColumn);
                let changed = changed(table, &[column], |_, row| rows[row as usize], fills_nulls);
                suspects.push(Suspect {
                    message: message.clone(),
                    rows: rows.clone(),
                    is_of_outcomes: false,
                    changed,
                    others_changed: None,
                });
            }
        }
    }
    suspects
}

/// `read` are the columns that the SQL reads.
pub fn suspects(table: &Arc<Table>, outcomes: &Outcomes, read: &[&Column], status_use: StatusUse) -> Vec<Suspect> {
    let mut suspects = of_cells(table, read);
    let measures: Vec<&Column> = read.iter().copied().filter(|column| column.is_measured()).collect();
    if measures.is_empty() || table.counts_failures() {
        return suspects;
    }
    // No status tells of a run that only the limit fails.
    for by_limit in [true, false].into_iter().filter(|&by_limit| by_limit || status_use != StatusUse::PassesOn) {
        let is_hidden = |row: u32| {
            let outcome = outcomes.of(row);
            outcome.is_over_limit == by_limit
                && (outcome.failed || (outcome.doubt.is_some() && status_use == StatusUse::Ignores))
        };
        let is_result = |column: &Column, row: u32| !column.get(row).is_null() && !column.covers_failure(row);
        let measured = |row: u32| Some((row, measures.iter().find(|column| is_result(column, row))?));
        // The one that looks best is the likeliest to mislead.
        let cost = |(row, measure): &(u32, &&Column)| {
            measure.better.unwrap_or_default().cost(measure.get(*row).number().unwrap_or(0.0))
        };
        let hidden = (0..table.len() as u32).filter(|&row| is_hidden(row)).filter_map(measured);
        let Some((row, measure)) = hidden.min_by(|a, b| cost(a).total_cmp(&cost(b))) else {
            continue;
        };
        let needs_both = !by_limit && status_use == StatusUse::Names;
        suspects.push(Suspect {
            message: outcomes.of(row).doubt.clone().unwrap_or_else(|| lost_outcome(table, outcomes, measure, row)),
            rows: (0..table.len() as u32).map(is_hidden).collect(),
            is_of_outcomes: true,
            changed: changed(table, &measures, |column, row| is_hidden(row) && !column.covers_failure(row), false),
            others_changed: needs_both.then(|| changed(table, &measures, |_, row| outcomes.succeeded(row), false)),
        });
    }
    suspects
}

/// Where each row of `answer` stands in `other`, which may be in another order: by its texts, if those tell the rows apart.
fn places_in(other: &Answer, answer: &Answer) -> Vec<usize> {
    let rows = 0..answer.columns[0].cells.len();
    let texts: Vec<usize> = (0..answer.columns.len()).filter(|&at| answer.columns[at].cells.has_text()).collect();
    let named: IndexSet<Vec<Cell>> =
        rows.clone().map(|row| texts.iter().map(|&at| other.columns[at].cells.get(row)).collect()).collect();
    let place =
        |row: usize| named.get_index_of(&Vec::from_iter(texts.iter().map(|&at| answer.columns[at].cells.get(row))));
    let by_name: Option<Vec<usize>> = rows.clone().map(place).collect();
    by_name.filter(|_| named.len() == rows.len()).unwrap_or_else(|| rows.collect())
}

impl Engine<'_> {
    /// The answer of some SQL if `changed` stands in for the table that it calls `name`.
    pub(super) fn answer_on(
        &mut self,
        changed: &Arc<Table>,
        name: &str,
        sql: &str,
        parameters: Parameters,
    ) -> Result<Option<Answer>> {
        self.database.add_table(name, changed)?;
        let answer = self.database.query(sql, parameters).ok();
        if let Some(own) = self.tables.get(&name.to_ascii_lowercase()) {
            self.database.add_table(name, own)?;
        }
        Ok(answer)
    }

    /// For each column of an answer, whether each cell is another on the `changed` table, which the SQL calls `name`.
    fn moved(
        &mut self,
        changed: &Arc<Table>,
        name: &str,
        (sql, parameters): (&str, Parameters),
        answer: &Answer,
    ) -> Result<Vec<Vec<bool>>> {
        let other = self.answer_on(changed, name, sql, parameters)?;
        let other = other.filter(|other| other.columns[0].cells.len() == answer.columns[0].cells.len());
        let places = other.as_ref().map(|other| places_in(other, answer));
        let moved = |(at, column): (usize, &Column)| {
            let differs = |row: usize| {
                other
                    .as_ref()
                    .zip(places.as_ref())
                    .is_none_or(|(other, places)| other.columns[at].cells.get(places[row]) != column.cells.get(row))
            };
            (0..column.cells.len()).map(differs).collect()
        };
        Ok(answer.columns.iter().enumerate().map(moved).collect())
    }

    /// For each column of an answer, its cells that rest on the suspect. `name` is what the SQL calls the suspect's table.
    pub(super) fn moved_by(
        &mut self,
        suspect: &Suspect,
        name: &str,
        sql: &str,
        parameters: Parameters,
        answer: &Answer,
    ) -> Result<Vec<Option<CellDoubt>>> {
        let mut moved = self.moved(&suspect.changed, name, (sql, parameters), answer)?;
        if let Some(others) = suspect.others_changed.as_ref().filter(|_| moved.iter().flatten().any(|&moved| moved)) {
            let by_others = self.moved(others, name, (sql, parameters), answer)?;
            for (own, other) in moved.iter_mut().flatten().zip(by_others.into_iter().flatten()) {
                *own &= other;
            }
        }
        Ok(moved.into_iter().map(|cells| CellDoubt::new(suspect.message.clone(), cells)).collect())
    }
}
