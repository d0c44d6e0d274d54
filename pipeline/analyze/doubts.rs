//! Warnings that outcomes rest on statuses which benchtex does not understand, each with the line that settles it.

use super::Outcomes;
use super::sql::{literal, quoted_if_needed};
use crate::base::diagnostic::{Code, Diagnostic, Warnings, excerpt, some_of};
use crate::frame::{Cell, Column, Role, Table};
use crate::sniff::status::{Interpreter, Meaning};

/// How a section says which statuses are successes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    Solved,
    Priority,
}

/// A column's distinct cells among some rows.
fn distinct_in<'c>(column: &'c Column, rows: &[u32]) -> Vec<Cell<'c>> {
    let firsts = column.cells.take(rows).first_rows();
    firsts.into_iter().map(|at| column.get(rows[at as usize])).filter(|cell| !cell.is_null()).collect()
}

fn toml(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The condition that a column has one of its statuses that `keep` accepts.
fn condition(column: &Column, keep: impl Fn(Cell) -> bool) -> Option<String> {
    let mut cells = column.cells.distinct();
    cells.retain(|&cell| keep(cell));
    let name = quoted_if_needed(&column.name);
    let listed: Vec<String> = cells.iter().filter(|cell| !cell.is_null()).map(|&cell| literal(cell)).collect();
    let among = format!("{name} IN ({})", listed.join(", "));
    match (listed.is_empty(), cells.contains(&Cell::Null)) {
        (true, false) => None,
        (true, true) => Some(format!("{name} IS NULL")),
        (false, false) => Some(among),
        (false, true) => Some(format!("({among} OR {name} IS NULL)")),
    }
}

/// The lines of a `[consolidate]` that rank a column's statuses: successes, unrecognised ones, failures.
fn priority_lines(column: &Column) -> String {
    let interpreter = Interpreter::new(column);
    let mut cells = column.cells.distinct();
    cells.retain(|cell| !cell.is_null());
    cells.sort_by_key(|&cell| {
        (interpreter.meaning(cell) == Meaning::Failure, interpreter.meaning(cell) != Meaning::Success)
    });
    let listed: Vec<String> = cells.iter().map(|cell| cell.text().map_or(cell.to_string(), toml)).collect();
    format!("status = {}\npriority = [{}]", toml(&column.name), listed.join(", "))
}

/// How to make a consolidation go by a condition.
pub(super) fn verdict_view(runs: &Table, success: &str) -> String {
    let sql = format!("SELECT *, ({success}) IS TRUE AS solved FROM {}", quoted_if_needed(&runs.name));
    format!("consolidate a [view] that has the verdict:\nsql = {}", toml(&sql))
}

impl Outcomes {
    /// `rows_for` gives the rows in which a column could change a result.
    pub fn warn_of_doubts(
        &self,
        table: &Table,
        rows_for: impl Fn(&Column) -> Vec<u32>,
        remedy: Remedy,
        warnings: &mut Warnings,
    ) {
        let deciding = self.deciding();
        for (nth, &at) in deciding.iter().enumerate() {
            // `sat` settles what the exit code 10 beside it means.
            let mut rows = rows_for(&table.columns[at]);
            rows.retain(|&row| deciding[..nth].iter().all(|&earlier| table.columns[earlier].get(row).is_null()));
            self.warn_of_unrecognised(table, at, rows, remedy, warnings);
        }
        self.warn_of_unheard(table, rows_for, remedy, warnings);
    }

    /// Where other successes say how they ended, one that does not may have been killed before it could.
    /// `measured` are the rows whose numbers are used.
    pub fn warn_of_blanks(&self, table: &Table, measured: &[u32], warnings: &mut Warnings) {
        // A flag for a failure is often left empty where there was none.
        let mut columns: Vec<&Column> = self.deciding().into_iter().map(|at| &table.columns[at]).collect();
        columns.retain(|column| column.role != Role::Failed);
        let Some(first) = columns.first() else { return };
        let successes = measured.iter().copied().filter(|&row| self.succeeded[row as usize]);
        let (blank, filled): (Vec<u32>, Vec<u32>) =
            successes.partition(|&row| columns.iter().all(|column| column.get(row).is_null()));
        if filled.is_empty() {
            return;
        }
        let message = format!("a run has an empty `{}`, and counts as a success", first.name);
        let warning =
            Diagnostic::new(Code::UnrecognisedStatus, message).help("say in `solved` which runs are successes");
        for row in blank {
            warnings.add_case(warning.clone(), table.row_name(row));
        }
    }

    fn warn_of_unrecognised(
        &self,
        table: &Table,
        at: usize,
        mut rows: Vec<u32>,
        remedy: Remedy,
        warnings: &mut Warnings,
    ) {
        let column = &table.columns[at];
        let is_status = self.status_column() == Some(at);
        rows.retain(|&row| is_status || self.succeeded[row as usize]);
        let interpreter = Interpreter::new(column);
        let mut readings = Vec::new();
        for cell in distinct_in(column, &rows) {
            if interpreter.meaning(cell) == Meaning::Unrecognised {
                let reading = if is_status && interpreter.fails(cell) { "failure" } else { "success" };
                readings.push(format!("{} counts as a {reading}", excerpt(&cell.to_string())));
            }
        }
        if readings.is_empty() {
            return;
        }
        let help = match remedy {
            Remedy::Priority => {
                format!("put the statuses in order, the best first, and add:\n{}", priority_lines(column))
            }
            Remedy::Solved => {
                let known = condition(column, |cell| !cell.is_null() && interpreter.meaning(cell) == Meaning::Success);
                let own = known.or_else(|| condition(column, |cell| !interpreter.fails(cell)));
                let line = toml(&self.joined_with_others(table, at, own.as_deref().unwrap_or("0")));
                format!("add this line, with just the statuses in it that are successes:\nsolved = {line}")
            }
        };
        let message = format!("`{}` has statuses that benchtex does not know: {}", column.name, some_of(&readings, 6));
        warnings.add(Diagnostic::new(Code::UnrecognisedStatus, message).help(help));
    }

    /// `own`, which is about the column `at`, and the conditions that the other deciding columns stand for.
    fn joined_with_others(&self, table: &Table, at: usize, own: &str) -> String {
        let mut terms = Vec::new();
        for column in self.deciding().into_iter().filter(|&other| other != at).map(|other| &table.columns[other]) {
            let interpreter = Interpreter::new(column);
            terms.extend(condition(column, |cell| !interpreter.fails(cell)));
        }
        terms.push(own.to_owned());
        terms.join(" AND ")
    }

    pub fn warn_of_unheard(
        &self,
        table: &Table,
        rows_for: impl Fn(&Column) -> Vec<u32>,
        remedy: Remedy,
        warnings: &mut Warnings,
    ) {
        for &at in &self.unheard {
            let column = &table.columns[at];
            let interpreter = Interpreter::new(column);
            let is_failure = |cell: Cell| interpreter.meaning(cell) == Meaning::Failure;
            let mut rows = rows_for(column);
            rows.retain(|&row| self.succeeded[row as usize]);
            let Some(failure) = distinct_in(column, &rows).into_iter().find(|&cell| is_failure(cell)) else { continue };
            let Some(&row) = rows.iter().find(|&&row| column.get(row) == failure) else { continue };

            let own = condition(column, |cell| !is_failure(cell));
            let success = self.joined_with_others(table, at, own.as_deref().unwrap_or("0"));
            let fix = match remedy {
                Remedy::Solved => format!("add:\nsolved = {}", toml(&success)),
                Remedy::Priority if self.status_column().is_none() => format!("add:\n{}", priority_lines(column)),
                Remedy::Priority => verdict_view(table, &success),
            };
            let cell = excerpt(&failure.to_string());
            let message =
                format!("a run counts as a success, though its `{}` is {cell}: {}", column.name, table.row_name(row));
            let help = format!("if that is no failure, accept it with `allow = \"ignored-failure\"`; else {fix}");
            warnings.add(Diagnostic::new(Code::IgnoredFailure, message).help(help));
        }
    }
}
