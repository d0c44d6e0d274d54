//! How the outcomes of runs reach a view that only chooses and computes rows of one table.

use std::sync::Arc;

use super::Engine;
use super::columns::named_in;
use super::counted::{Chosen, Flattered, Probe};
use super::formulas::is_test;
use super::outcome::{self, Reader};
use super::sql::Answer;
use crate::base::diagnostic::Result;
use crate::base::sql::select::Select;
use crate::frame::{Cell, CellDoubt, Column, OnFailure, Table};

/// Whether a formula sorts the numbers of a measure into bins, as `CAST(time / 60 AS INT)` does.
fn is_binned(measure: &Column, rows: &[u32], formula: &Column) -> bool {
    let is_name = |cell: Cell| cell.number().is_none_or(|number| number.fract() == 0.0);
    measure.is_measured()
        && formula.cells.iter().all(is_name)
        && formula.cells.first_rows().len() < measure.cells.take(rows).first_rows().len()
}

impl Engine<'_> {
    /// Says what the formulas of a view, which has some `rows` of a table, are worth where a run has failed.
    pub(super) fn mark_formulas(
        &mut self,
        reader: Reader,
        select: &Select,
        table: &Arc<Table>,
        rows: &[u32],
        answer: &mut Answer,
    ) -> Result<()> {
        for (column, _) in answer.columns.iter_mut().zip(&answer.sources).filter(|(_, source)| source.is_none()) {
            let (Some(formula), Some(from)) = (select.expression_of(&column.name), select.only_table()) else {
                continue;
            };
            let on_failure = self.on_failure(table, from, formula)?;
            column.on_failure = rows.iter().filter_map(|&row| on_failure.get(row as usize).copied()).collect();
            let terms = Vec::from_iter(named_in(table, formula));
            if terms.iter().all(|term| term.better.is_none()) {
                continue;
            }
            let is_class = if on_failure.is_empty() {
                matches!(terms[..], [only] if is_binned(only, rows, column))
            } else {
                is_test(formula) || column.cells.has_text()
            };
            // `time < 10 AS fast` is no measure, so no later section would ask how its run ended.
            if is_class {
                let outcomes = self.outcomes_read(reader, table)?;
                let is_taken = |(at, &row): (u32, &u32)| {
                    on_failure.get(row as usize).is_none_or(|&it| it == OnFailure::InDoubt)
                        && !outcomes.succeeded(row)
                        && !column.get(at).is_null()
                };
                let taken: Vec<bool> = (0..).zip(rows).map(is_taken).collect();
                if let Some(at) = taken.iter().position(|&is_taken| is_taken) {
                    let doubt = outcomes.of(rows[at]).taken_by(column).at(&self.recipe.place(reader.path));
                    column.doubts.extend(CellDoubt::new(doubt, taken));
                }
            }
        }
        Ok(())
    }

    /// The outcomes stay with the rows, unless the view says anew how they ended or has chosen failures on purpose.
    pub(super) fn carry_outcomes(
        &mut self,
        reader: Reader,
        select: &Select,
        view: &mut Table,
        parent: &Arc<Table>,
        rows: &[u32],
    ) -> Result<()> {
        let outcomes = self.outcomes_read(reader, parent)?;
        let is_anew = |column: &Column| match select.expression_of(&column.name) {
            Some(expression) if parent.find(expression).is_none() => column.role.tells_outcome(),
            Some(expression) => column.role.tells_outcome() && !outcomes.are_named_in(expression),
            None => false,
        };

        let chosen = Chosen::by(parent, rows, select.condition());
        if !view.columns.iter().any(is_anew) && !chosen.are_failures_on_purpose(&outcomes) && !parent.counts_failures()
        {
            let mut carried = Arc::unwrap_or_clone(outcome::carried(&outcomes, rows));
            if let Some(Flattered { doubt, rows: flattered }) =
                self.flattered(&chosen, &mut Probe::new(outcomes.clone()))?
            {
                let doubt = doubt.at(&self.recipe.place(reader.path));
                carried.doubt_count_of(&Vec::from_iter(rows.iter().map(|row| flattered.contains(row))), &doubt);
            }
            let renamed = |name: &mut String| {
                if let Some(column) =
                    view.columns.iter().find(|column| select.expression_of(&column.name) == Some(name))
                {
                    name.clone_from(&column.name);
                }
            };
            for name in carried.evidence.iter_mut().chain(&mut carried.status_column) {
                renamed(name);
            }
            carried.limit.take_if(|limit| select.expression_of(&limit.column).is_some());
            view.outcomes = Some(Arc::new(carried));
        }
        Ok(())
    }
}
