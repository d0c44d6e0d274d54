//! Which cells of a view that joins or merges rows are good, though their rows have failed.

use foldhash::HashSet;

use super::Engine;
use super::formulas::{has_cases, is_test, reads_other_rows};
use super::moves::Asked;
use super::outcome::Reader;
use super::suspects::{without, worsened};
use super::view_merges::{describes_benchmarks, mark_too, placed, tells_no_outcomes};
use crate::base::diagnostic::Result;
use crate::base::sql::select::Select;
use crate::base::sql::tokens;
use crate::frame::{Cell, Column, OnFailure, Table};
use crate::sniff::dimension::{mark_properties, may_be_result, may_describe};

/// Why a computed column may hold for failed runs.
struct Formula {
    /// It, or a column that it reads, may give them a number of their own.
    has_cases: bool,
    is_test: bool,
    reads_other_rows: bool,
}

impl Formula {
    /// Whether it sets a failed run beside others as it stands.
    fn only_ranks(&self) -> bool {
        self.reads_other_rows && !self.has_cases
    }
}

impl Engine<'_> {
    /// For each row of an answer, whether it passes on what only a failed run has, such as its status, in the columns meant.
    fn rows_with_failures(
        &mut self,
        reader: Reader,
        asked: Asked,
        is_meant: impl Fn(&str) -> bool,
    ) -> Result<Vec<bool>> {
        let mut has_failure = vec![false; asked.answer.len()];
        for (column, source) in asked.answer.columns.iter().zip(&asked.answer.sources) {
            let Some((name, source)) = source.as_ref().filter(|_| is_meant(&column.name)) else { continue };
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

    /// For each column of an answer, whether each cell moves with the results of some runs, and with those of failed ones.
    fn moved_by_results(&mut self, reader: Reader, asked: Asked) -> Result<[Vec<Vec<bool>>; 2]> {
        let mut by_any = vec![vec![false; asked.answer.len()]; asked.answer.columns.len()];
        let mut by_failed = by_any.clone();
        // A column that only `*` takes is in no formula.
        let named = tokens::names(asked.sql);
        let is_used = |it: &&Column| {
            may_be_result(it)
                && (named.contains(&it.name.to_lowercase()) || it.on_failure.iter().any(|&it| it != OnFailure::Holds))
        };
        for (table, names) in self.tables_read(asked.answer) {
            let outcomes = self.outcomes_read(reader, &table)?;
            // One at a time, as all at once would keep their order.
            for result in names.iter().filter_map(|name| table.find(name)).filter(is_used) {
                for (marked, of_all) in [(&mut by_any, true), (&mut by_failed, false)] {
                    let is_changed = |_: &Column, row| {
                        !result.covers_failure(row) && (of_all || outcomes.may_have_failed(row, false))
                    };
                    let moved = self.cells_moved(&worsened(&table, &[result], is_changed, false), asked)?;
                    for (marked, moved) in marked.iter_mut().zip(&moved) {
                        mark_too(marked, moved);
                    }
                }
            }
        }
        Ok([by_any, by_failed])
    }

    /// For each column of an answer, whether each cell is another without the runs that succeeded.
    fn moved_by_successes(&mut self, reader: Reader, asked: Asked) -> Result<Vec<Vec<bool>>> {
        let mut is_moved = vec![vec![false; asked.answer.len()]; asked.answer.columns.len()];
        for (table, _) in self.tables_read(asked.answer).iter().filter(|(table, _)| !tells_no_outcomes(table)) {
            let outcomes = self.outcomes_read(reader, table)?;
            let successes = Vec::from_iter((0..table.len() as u32).map(|row| outcomes.succeeded(row)));
            for (marked, moved) in is_moved.iter_mut().zip(&self.cells_moved(&without(table, &successes), asked)?) {
                mark_too(marked, moved);
            }
        }
        Ok(is_moved)
    }

    /// The numbers of an answer that may hold for failed runs, by their position.
    fn formulas_that_may_hold(&self, asked: Asked) -> Vec<(usize, Formula)> {
        let read = asked.answer.read.iter().filter_map(|read| self.known(read));
        let holding = Vec::from_iter(read.filter(|it| !it.on_failure.is_empty()).map(|it| it.name.to_lowercase()));
        let select = Select::new(asked.sql);
        let mut formulas = Vec::new();
        for (at, column) in asked.answer.columns.iter().enumerate().filter(|(_, it)| !it.cells.has_text()) {
            let expression = select.expression_of(&column.name).unwrap_or(&column.name);
            let in_full = format!("{expression} {}", select.written_out(expression));
            let formula = Formula {
                has_cases: has_cases(&in_full) || tokens::names(&in_full).iter().any(|name| holding.contains(name)),
                is_test: is_test(expression),
                reads_other_rows: reads_other_rows(&in_full),
            };
            if formula.has_cases || formula.is_test || formula.reads_other_rows {
                formulas.push((at, formula));
            }
        }
        formulas
    }

    fn mark_holding_formulas(&mut self, reader: Reader, view: &mut Table, asked: Asked) -> Result<()> {
        let formulas = self.formulas_that_may_hold(asked);
        if formulas.is_empty() {
            return Ok(());
        }
        let has_failed =
            self.rows_with_failures(reader, asked, |name| view.find(name).is_some_and(|it| it.role.tells_outcome()))?;
        let [by_any, by_failed] = self.moved_by_results(reader, asked)?;
        let by_successes = if has_failed.contains(&true) && formulas.iter().any(|(_, it)| it.only_ranks()) {
            self.moved_by_successes(reader, asked)?
        } else {
            Vec::new()
        };
        for (at, column) in placed(view, asked) {
            let Some((_, formula)) = formulas.iter().find(|(own, _)| *own == at) else { continue };
            let mut all = Vec::new();
            for (row, cell) in column.cells.iter().enumerate() {
                let is_moved = if has_failed[row] { by_failed[at][row] } else { by_any[at][row] };
                // The best of some failures has won nothing.
                let is_among_failures = has_failed[row] && formula.only_ranks() && !by_successes[at][row];
                let fails_test = formula.is_test && cell.number() == Some(0.0);
                all.push(match is_moved {
                    _ if cell.is_null() => OnFailure::Fails,
                    true => OnFailure::InDoubt,
                    false if is_among_failures && !fails_test => OnFailure::Fails,
                    false => OnFailure::Holds,
                });
            }
            // The best run's ratio to the best is 1 whatever its time, which sees to no failure.
            let sees_to_failure =
                |row: usize| all[row] == OnFailure::Holds && (has_failed[row] || !formula.reads_other_rows);
            if (0..all.len()).any(sees_to_failure) {
                column.on_failure = all;
            }
        }
        Ok(())
    }

    /// Says which cells hold though their rows have failed, as those of PAR-2 and the sizes of benchmarks do.
    pub(super) fn mark_own_numbers(&mut self, reader: Reader, view: &mut Table, asked: Asked) -> Result<()> {
        let counts_failures = self.tables_read(asked.answer).iter().any(|(table, _)| table.counts_failures());
        if counts_failures || !view.columns.iter().any(|column| column.role.tells_outcome()) {
            return Ok(());
        }
        self.mark_holding_formulas(reader, view, asked)?;
        mark_properties(view);
        for (at, column) in placed(view, asked) {
            if self.source_of(asked, at).is_some_and(|table| describes_benchmarks(table)) && may_describe(column) {
                column.on_failure = vec![OnFailure::Holds; column.cells.len()];
            }
        }
        Ok(())
    }

    /// Beside the cells of a failed run, a row may have those of one that succeeded.
    pub(super) fn mark_sound_cells(
        &mut self,
        reader: Reader,
        view: &mut Table,
        asked: Asked,
        is_flawed: &[Vec<bool>],
    ) -> Result<()> {
        let mut measures = placed(view, asked);
        measures.retain(|&(at, _)| {
            let is_measured =
                asked.answer.sources[at].as_ref().and_then(|it| self.known(it)).is_some_and(Column::is_measured);
            is_measured && self.source_of(asked, at).is_some_and(|table| !tells_no_outcomes(table))
        });
        if measures.len() < 2 {
            return Ok(());
        }
        let has_failure = self.rows_with_failures(reader, asked, |_| true)?;
        let sound_cells = |(at, column): &(usize, &mut Column)| {
            let is_sound = |(row, cell): (usize, Cell)| {
                !cell.is_null()
                    && !is_flawed[*at][row]
                    && (has_failure[row] || is_flawed.iter().any(|cells| cells[row]))
            };
            Vec::from_iter(column.cells.iter().enumerate().map(is_sound))
        };
        let sound = Vec::from_iter(measures.iter().map(sound_cells));
        if sound.iter().any(|cells| cells.contains(&true)) {
            for ((_, column), cells) in measures.into_iter().zip(sound) {
                column.of_other_runs = cells;
                // Two sources may each have a name of their own for the measure.
                column.side_of.get_or_insert_default();
            }
        }
        Ok(())
    }
}
