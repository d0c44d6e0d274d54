//! How the outcomes of runs reach a view that joins or merges rows. Each of its cells may rest on other runs.

use std::sync::Arc;

use foldhash::HashSet;

use super::Engine;
use super::formulas::{has_cases, is_test};
use super::moves::Asked;
use super::outcome::{self, Reader};
use super::suspects::changed;
use crate::base::diagnostic::{Code, Result};
use crate::base::sql::select::Select;
use crate::frame::{Cell, CellDoubt, Column, OnFailure, Outcomes, Table};
use crate::sniff::dimension::may_be_result;

/// Each column of a view, with its position in the answer.
fn placed<'v>(view: &'v mut Table, asked: Asked) -> Vec<(usize, &'v mut Column)> {
    let position = |column: &Column| asked.answer.columns.iter().position(|other| other.name == column.name);
    view.columns.iter_mut().filter_map(|column| Some((position(column)?, column))).collect()
}

fn mark_too(marked: &mut [bool], more: &[bool]) {
    for (is_marked, is_too) in marked.iter_mut().zip(more) {
        *is_marked |= is_too;
    }
}

impl Engine<'_> {
    /// By the view's own columns, before it is stored.
    fn own_outcomes(&mut self, reader: Reader, view: &Table) -> Result<Arc<Outcomes>> {
        let table = Arc::new(Table::new(&view.name, view.columns.clone()));
        self.database.add_table(&table.name, &table)?;
        self.outcomes_read(reader, &table)
    }

    /// Says which cells of formulas such as PAR-2 are numbers of their own, which no run's measure moves.
    fn mark_own_numbers(&mut self, view: &mut Table, asked: Asked) -> Result<()> {
        let select = Select::new(asked.sql);
        let has_status = view.columns.iter().any(|column| column.role.tells_outcome());
        let mut formulas = placed(view, asked);
        formulas.retain(|(_, column)| {
            !column.cells.has_text()
                && select.expression_of(&column.name).is_some_and(|it| has_cases(it) || is_test(it))
        });
        if formulas.is_empty() || !has_status {
            return Ok(());
        }
        let mut is_moved = vec![vec![false; asked.answer.len()]; formulas.len()];
        for (table, names) in self.tables_read(asked.answer) {
            let results =
                Vec::from_iter(names.iter().filter_map(|name| table.find(name)).filter(|it| may_be_result(it)));
            if table.counts_failures() {
                return Ok(());
            }
            // One at a time, as all at once would keep their order.
            for result in results {
                let moved = self.cells_moved(&changed(&table, &[result], |_, _| true, false), asked)?;
                for (is_moved, (at, _)) in is_moved.iter_mut().zip(&formulas) {
                    mark_too(is_moved, &moved[*at]);
                }
            }
        }
        for ((_, column), is_moved) in formulas.into_iter().zip(is_moved) {
            let is_own = |(cell, &is_moved): (Cell, &bool)| !is_moved && !cell.is_null();
            if column.cells.iter().zip(&is_moved).any(is_own) {
                let on_failure = |&is_moved: &bool| if is_moved { OnFailure::InDoubt } else { OnFailure::Holds };
                column.on_failure = is_moved.iter().map(on_failure).collect();
            }
        }
        Ok(())
    }

    /// For each row of an answer, whether it passes on what only a failed run has, such as its status.
    fn rows_with_failures(&mut self, reader: Reader, asked: Asked) -> Result<Vec<bool>> {
        let mut has_failure = vec![false; asked.answer.len()];
        for (column, source) in asked.answer.columns.iter().zip(&asked.answer.sources) {
            let Some((name, source)) = source else { continue };
            let Some(table) = self.tables.get(&self.own_name(name)).cloned() else { continue };
            let Some(source) = table.find(source).filter(|source| source.role.tells_outcome()) else { continue };
            let outcomes = self.outcomes_read(reader, &table)?;
            let successes = (0..table.len() as u32).filter(|&row| outcomes.succeeded(row));
            let of_successes: HashSet<Cell> = successes.map(|row| source.get(row)).collect();
            for (has_failure, cell) in has_failure.iter_mut().zip(column.cells.iter()) {
                *has_failure |= !cell.is_null() && !of_successes.contains(&cell);
            }
        }
        Ok(has_failure)
    }

    /// Gives doubts to the cells and rows of a view that rest on failed runs or on doubtful cells.
    pub(super) fn mark_suspects(&mut self, reader: Reader, view: &mut Table, asked: Asked) -> Result<()> {
        self.mark_own_numbers(view, asked)?;
        let mut own = None;
        let mut is_flawed = vec![vec![false; view.len()]; asked.answer.columns.len()];
        for suspect in self.suspects_of(reader, asked.sql, asked.answer)? {
            let moves = self.moves(&suspect, asked)?;
            if moves.keeps_out {
                self.warnings.add(suspect.message.clone());
            }
            if !moves.cells.iter().any(|cells| cells.contains(&true)) {
                continue;
            }
            let own = match &own {
                Some(own) => own,
                None => own.insert(self.own_outcomes(reader, view)?),
            };
            if moves.let_in.contains(&true) {
                let carried = view
                    .outcomes
                    .get_or_insert_with(|| outcome::carried(own, &Vec::from_iter(0..moves.let_in.len() as u32)));
                Arc::make_mut(carried).doubt_count_of(&moves.let_in, &suspect.message);
            }
            for (at, column) in placed(view, asked) {
                // Where a row says that it has failed, later sections see to its measures, but not to a cell such as `time < 10`.
                let goes_with_row = asked.answer.sources[at].is_some() || column.better.is_some();
                let is_told = |row: u32| own.of(row).failed || own.of(row).doubt.is_some();
                let is_lost = |(row, &is_moved): (u32, &bool)| {
                    is_moved
                        && !(goes_with_row
                            && is_told(row)
                            && (suspect.is_of_outcomes || suspect.message.code == Code::LostOutcome))
                };
                column.doubts.extend(CellDoubt::new(suspect.message.clone(), (0..).zip(&moves.cells[at]).map(is_lost)));
                mark_too(&mut is_flawed[at], &moves.cells[at]);
            }
        }
        self.mark_sound_cells(reader, view, asked, &is_flawed)
    }

    /// Beside the cells of a failed run, a row may have those of one that succeeded.
    fn mark_sound_cells(
        &mut self,
        reader: Reader,
        view: &mut Table,
        asked: Asked,
        is_flawed: &[Vec<bool>],
    ) -> Result<()> {
        let mut measures = placed(view, asked);
        measures.retain(|(at, _)| {
            asked.answer.sources[*at].as_ref().and_then(|it| self.known(it)).is_some_and(Column::is_measured)
        });
        if measures.len() < 2 {
            return Ok(());
        }
        let has_failure = self.rows_with_failures(reader, asked)?;
        for (at, column) in measures {
            let is_sound = |(row, cell): (usize, Cell)| {
                !cell.is_null() && !is_flawed[at][row] && (has_failure[row] || is_flawed.iter().any(|cells| cells[row]))
            };
            column.is_of_other_run = column.cells.iter().enumerate().map(is_sound).collect();
        }
        Ok(())
    }
}
