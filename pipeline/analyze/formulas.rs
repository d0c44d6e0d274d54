//! What a formula's cells are worth where a run has failed. As for suspects, benchtex changes the measures and asks again.

use std::sync::Arc;

use super::Engine;
use super::columns::named_in;
use super::suspects::changed;
use crate::base::diagnostic::Result;
use crate::base::sql::select::enclosed;
use crate::base::sql::tokens::has_any;
use crate::frame::{Cell, Cells, Column, OnFailure, Table};

fn has_cases(formula: &str) -> bool {
    has_any(formula, &["iif", "case", "coalesce", "ifnull"])
}

/// Whether it is a condition, such as `time < 10`.
pub fn is_test(formula: &str) -> bool {
    !has_any(formula, &["iif", "case"]) && has_any(formula, &["<", ">", "=", "is", "between"])
}

impl Engine<'_> {
    /// For each row of the table, which `from` names; empty if each cell fails with its run.
    pub(super) fn on_failure(&mut self, table: &Arc<Table>, from: &str, formula: &str) -> Result<Vec<OnFailure>> {
        let terms: Vec<&Column> = named_in(table, formula).collect();
        let is_test = is_test(formula);
        let is_about_all_runs = is_test || terms.iter().any(|term| term.role.tells_outcome());
        let may_have_own_numbers = has_cases(formula) || terms.iter().any(|term| !term.on_failure.is_empty());
        if !(is_about_all_runs || may_have_own_numbers) || table.counts_failures() {
            return Ok(Vec::new());
        }
        let sql = format!("SELECT {} FROM {from}", enclosed(formula));
        let mut cells_on = |table: &Arc<Table>| -> Result<Option<Cells>> {
            let answer = self.answer_on(table, &table.name, &sql, &[])?;
            Ok(answer.map(|mut answer| answer.columns.swap_remove(0).cells).filter(|cells| cells.len() == table.len()))
        };
        let Some(own) = cells_on(table)?.filter(|cells| !cells.has_text()) else { return Ok(Vec::new()) };
        let measures: Vec<&Column> =
            terms.into_iter().filter(|term| term.is_measured() || !term.on_failure.is_empty()).collect();
        let worse = |fills_nulls| changed(table, &measures, |column, row| !column.covers_failure(row), fills_nulls);
        let scaled = cells_on(&worse(false))?;
        let filled = if own.iter().any(Cell::is_null) { cells_on(&worse(true))? } else { None };
        let rests_on_measures = |row: usize| {
            let other = if own.get(row).is_null() { &filled } else { &scaled };
            other.as_ref().is_none_or(|other| other.get(row) != own.get(row))
        };

        let rows = 0..own.len();
        let has_own_number = rows.clone().any(|row| !rests_on_measures(row) && !own.get(row).is_null());
        let sees_to_failures = is_about_all_runs || (has_own_number && rows.clone().any(rests_on_measures));
        let on_failure = |row: usize| match (rests_on_measures(row), own.get(row)) {
            (false, Cell::Null) => OnFailure::Holds,
            (true, Cell::Null) if !is_test => OnFailure::Fails,
            _ if !sees_to_failures => OnFailure::Fails,
            (false, _) => OnFailure::Holds,
            (true, _) => OnFailure::InDoubt,
        };
        let all: Vec<OnFailure> = rows.map(on_failure).collect();
        Ok(if all.iter().all(|&one| one == OnFailure::Fails) { Vec::new() } else { all })
    }
}
