//! Whether the answer of SQL that merges or joins rows rests on a failed run, or on a doubtful cell.
//!
//! benchtex does not parse SQL. It changes the numbers of those cells, asks again, and sees which cells of the answer move.

use std::sync::Arc;

use super::Engine;
use super::query::Parameters;
use super::sql::{Answer, literal, quoted_if_needed};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::tokens;
use crate::base::sql::tokens::Token;
use crate::frame::{Cell, CellDoubt, Column, Origin, Outcomes, Table};

/// Cells that no number should rest on.
pub struct Suspect {
    pub message: Diagnostic,
    pub rows: Vec<bool>,
    /// They are the measures of failed runs.
    pub is_of_outcomes: bool,
    /// The table with other numbers in those cells.
    changed: Arc<Table>,
}

/// Whether a set's condition, on the way to a table, names one of these columns.
pub fn is_chosen_by(table: &Table, columns: &[String]) -> bool {
    let Origin::Subset { parent, condition, .. } = &table.origin else { return false };
    let names = tokens::names(condition);
    (!condition.starts_with("not excluded") && columns.iter().any(|column| names.contains(column)))
        || is_chosen_by(parent, columns)
}

/// Whether an expression says how much was spent, in all or at most. That is true of failed runs too.
pub fn is_expense(expression: &str) -> bool {
    let tokens = tokens::tokens(expression);
    let called = || tokens.windows(2).filter(|pair| pair[1].is("(") && pair[0].name().is_some());
    let is_total = |name: &Token| ["sum", "total", "max"].iter().any(|total| name.is(total));
    let divides = tokens.windows(2).any(|pair| pair[0].is("/") && pair[1].kind != tokens::Kind::Number);
    called().any(|pair| is_total(&pair[0]))
        && called().all(|pair| is_total(&pair[0]) || pair[0].is("round"))
        && !divides
}

fn lost_outcome(table: &Table, outcomes: &Outcomes, measure: &Column, row: u32) -> Diagnostic {
    let outcome = outcomes.of(row);
    let (cause, fix) = match (&outcomes.limit, outcomes.evidence.first()) {
        (Some((name, limit)), _) if outcome.is_over_limit => {
            (format!("is over the limit of {limit}"), format!("{name} <= {limit}"))
        }
        (_, Some(name)) => {
            let success = (0..table.len() as u32)
                .find(|&row| outcomes.succeeded(row))
                .and_then(|row| Some(table.find(name)?.get(row)));
            let fix = outcomes
                .solved
                .clone()
                .unwrap_or_else(|| format!("{} IS {}", quoted_if_needed(name), literal(success.unwrap_or(Cell::Null))));
            let told = table.find(name).map_or(outcome.status.cell(), |column| column.get(row));
            (format!("has failed with the `{name}` {told}"), fix)
        }
        _ => ("has failed".to_owned(), outcomes.solved.clone().unwrap_or_default()),
    };
    let message =
        format!("this SQL takes the `{}` of a {} that {cause}: {}", measure.name, table.noun(), table.row_name(row));
    let help = format!(
        "leave such runs out with the condition `{fix}`, or select their status too; if they are meant to count, add:\nsolved = \"true\""
    );
    Diagnostic::new(Code::LostOutcome, message).help(if outcome.is_over_limit { help + "\nlimit = inf" } else { help })
}

impl Suspect {
    /// `fills_nulls` if it is the empty cells that are in doubt.
    fn new(table: &Arc<Table>, message: Diagnostic, rows: Vec<bool>, columns: &[&Column], fills_nulls: bool) -> Self {
        let change = |(cell, &is_suspect): (Cell, &bool)| match cell.number() {
            Some(x) if is_suspect => Some(2.0 * x + x.signum()),
            None if is_suspect && fills_nulls => Some(1.0),
            other => other,
        };
        let changed = |column: &&Column| {
            let numbers = column.cells.iter().zip(&rows).map(change).map(Cell::from);
            column.with_cells(if column.cells.kind() == "INTEGER" {
                numbers.map(Cell::simplified).collect()
            } else {
                numbers.collect()
            })
        };
        Self {
            changed: Arc::new(table.with_columns(columns.iter().map(changed).collect())),
            message,
            rows,
            is_of_outcomes: false,
        }
    }
}

/// `read` are the columns that the SQL reads. SQL that reads a run's status has seen to its failure.
pub fn suspects(table: &Arc<Table>, outcomes: &Outcomes, read: &[&Column]) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for &column in read.iter().filter(|column| !column.cells.has_text()) {
        for CellDoubt { message, rows } in &column.doubts {
            // SQL that reads a column under both its names has joined them.
            let is_joined = message.code == Code::RenamedColumn
                && read
                    .iter()
                    .filter(|other| other.doubts.iter().any(|doubt| doubt.message.code == message.code))
                    .count()
                    > 1;
            if !is_joined {
                suspects.push(Suspect::new(
                    table,
                    message.clone(),
                    rows.clone(),
                    &[column],
                    matches!(message.code, Code::RenamedColumn | Code::AbsentColumn),
                ));
            }
        }
    }

    let measures: Vec<&Column> =
        read.iter().copied().filter(|column| column.is_measured() && !column.cells.has_text()).collect();
    let sees_status =
        read.iter().any(|column| outcomes.evidence.contains(&column.name)) || is_chosen_by(table, &outcomes.evidence);
    let is_hidden = |row: u32| {
        let outcome = outcomes.of(row);
        outcome.is_over_limit || (!sees_status && (outcome.failed || outcome.doubt.is_some()))
    };
    let measured = |row: u32| measures.iter().find(|column| !column.get(row).is_null());
    if !measures.is_empty()
        && !table.counts_failures()
        && let Some((row, measure)) =
            (0..table.len() as u32).filter(|&row| is_hidden(row)).find_map(|row| Some((row, measured(row)?)))
    {
        let message = outcomes.of(row).doubt.clone().unwrap_or_else(|| lost_outcome(table, outcomes, measure, row));
        suspects.push(Suspect {
            is_of_outcomes: true,
            ..Suspect::new(table, message, (0..table.len() as u32).map(is_hidden).collect(), &measures, false)
        });
    }
    suspects
}

impl Engine<'_> {
    /// For each column of an answer, its cells that rest on the suspect. `name` is what the SQL calls the suspect's table.
    pub(super) fn moved_by(
        &mut self,
        suspect: &Suspect,
        name: &str,
        sql: &str,
        parameters: Parameters,
        answer: &Answer,
    ) -> Result<Vec<Option<CellDoubt>>> {
        self.database.add_table(name, &suspect.changed)?;
        let other = self.database.query(sql, parameters).ok();
        self.database.add_table(name, &self.tables[&name.to_ascii_lowercase()])?;
        let moved = |(at, column): (usize, &Column)| {
            let other =
                other.as_ref().map(|other| &other.columns[at].cells).filter(|other| other.len() == column.cells.len());
            let differs = |row: usize| other.is_none_or(|other| other.get(row) != column.cells.get(row));
            CellDoubt::new(suspect.message.clone(), (0..column.cells.len()).map(differs))
        };
        Ok(answer.columns.iter().enumerate().map(moved).collect())
    }
}
