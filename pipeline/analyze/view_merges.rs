//! How the outcomes of runs reach a view that joins or merges rows. Each of its cells may rest on other runs.

use std::sync::Arc;

use foldhash::HashSet;

use super::Engine;
use super::formulas::{has_cases, is_test};
use super::moves::Asked;
use super::outcome::{self, Reader};
use super::suspects::{lost_outcome, without, worsened};
use crate::base::diagnostic::Result;
use crate::base::sql::select::Select;
use crate::base::sql::tokens;
use crate::frame::{Cell, CellDoubt, Column, OnFailure, Origin, Outcomes, Role, Table};
use crate::sniff::dimension::{mark_properties, may_be_result, may_describe};

/// Each column of a view, with its position in the answer.
pub fn placed<'v>(view: &'v mut Table, asked: Asked) -> Vec<(usize, &'v mut Column)> {
    let position = |column: &Column| asked.answer.columns.iter().position(|other| other.name == column.name);
    view.columns.iter_mut().filter_map(|column| Some((position(column)?, column))).collect()
}

fn mark_too(marked: &mut [bool], more: &[bool]) {
    for (is_marked, is_too) in marked.iter_mut().zip(more) {
        *is_marked |= is_too;
    }
}

fn tells_no_outcomes(table: &Table) -> bool {
    matches!(table.origin, Origin::Source) && !table.columns.iter().any(|column| column.role.tells_outcome())
}

/// Whether a source knows neither tools nor outcomes, as a list of benchmarks with their sizes does.
fn describes_benchmarks(table: &Table) -> bool {
    tells_no_outcomes(table) && table.with_role(Role::Tool).is_none()
}

impl Engine<'_> {
    /// The table from which an answer passes a column on.
    pub(super) fn source_of(&self, asked: Asked, column: usize) -> Option<&Arc<Table>> {
        self.tables.get(&self.own_name(&asked.answer.sources[column].as_ref()?.0))
    }

    /// By the view's own columns, before it is stored.
    fn own_outcomes(&mut self, reader: Reader, view: &Table) -> Result<Arc<Outcomes>> {
        let table = Arc::new(Table::new(&view.name, view.columns.clone()));
        self.database.add_table(&table.name, &table)?;
        self.outcomes_read(reader, &table)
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

    /// Says which cells hold though their rows have failed, as those of PAR-2 and the sizes of benchmarks do.
    pub(super) fn mark_own_numbers(&mut self, reader: Reader, view: &mut Table, asked: Asked) -> Result<()> {
        let read = Vec::from_iter(asked.answer.read.iter().filter_map(|read| self.known(read)));
        let holding =
            Vec::from_iter(read.iter().filter(|it| !it.on_failure.is_empty()).map(|it| it.name.to_lowercase()));
        let counts_failures = self.tables_read(asked.answer).iter().any(|(table, _)| table.counts_failures());
        if counts_failures || !view.columns.iter().any(|column| column.role.tells_outcome()) {
            return Ok(());
        }
        let select = Select::new(asked.sql);
        let may_hold = |column: &Column| {
            let expression = select.expression_of(&column.name).unwrap_or(&column.name);
            let in_full = format!("{expression} {}", select.written_out(expression));
            has_cases(&in_full)
                || is_test(expression)
                || tokens::names(&in_full).iter().any(|name| holding.contains(name))
        };
        if view.columns.iter().any(|column| !column.cells.has_text() && may_hold(column)) {
            let has_failed = self
                .rows_with_failures(reader, asked, |name| view.find(name).is_some_and(|it| it.role.tells_outcome()))?;
            let [by_any, by_failed] = self.moved_by_results(reader, asked)?;
            for (at, column) in placed(view, asked).into_iter().filter(|(_, it)| !it.cells.has_text() && may_hold(it)) {
                let on_failure = |(row, cell): (usize, Cell)| match if has_failed[row] {
                    by_failed[at][row]
                } else {
                    by_any[at][row]
                } {
                    _ if cell.is_null() => OnFailure::Fails,
                    true => OnFailure::InDoubt,
                    false => OnFailure::Holds,
                };
                let all = Vec::from_iter(column.cells.iter().enumerate().map(on_failure));
                if all.contains(&OnFailure::Holds) {
                    column.on_failure = all;
                }
            }
        }
        mark_properties(view);
        for (at, column) in placed(view, asked) {
            if self.source_of(asked, at).is_some_and(|table| describes_benchmarks(table)) && may_describe(column) {
                column.on_failure = vec![OnFailure::Holds; column.cells.len()];
            }
        }
        Ok(())
    }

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

    /// Gives doubts to the cells and rows of a view that rest on failed runs or on doubtful cells.
    pub(super) fn mark_suspects(&mut self, reader: Reader, view: &mut Table, asked: Asked) -> Result<()> {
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

                let is_seen_to =
                    |row: u32| goes_with_row && suspect.is_of_failures() && own.may_have_failed(row, false);
                let is_lost = |(row, &is_moved): (u32, &bool)| is_moved && !is_seen_to(row);
                column.doubts.extend(CellDoubt::new(suspect.message.clone(), (0..).zip(&moves.cells[at]).map(is_lost)));
                mark_too(&mut is_flawed[at], &moves.cells[at]);
            }
        }
        self.mark_sound_cells(reader, view, asked, &is_flawed)
    }

    /// A second source of runs, such as one of their memory, has no statuses. Its numbers fail with the runs that it is joined to.
    pub(super) fn mark_further_measures(&mut self, reader: Reader, view: &mut Table, asked: Asked) -> Result<()> {
        let read = self.tables_read(asked.answer);
        for (further, names) in
            read.iter().filter(|(table, _)| tells_no_outcomes(table) && !describes_benchmarks(table))
        {
            let measures =
                Vec::from_iter(names.iter().filter_map(|name| further.find(name)).filter(|it| it.is_measured()));
            for (runs, _) in read.iter().filter(|(runs, _)| !tells_no_outcomes(runs) && !runs.counts_failures()) {
                let outcomes = self.outcomes_read(reader, runs)?;
                let has_failed = Vec::from_iter((0..runs.len() as u32).map(|row| !outcomes.succeeded(row)));
                let (Some(measure), Some(row)) = (measures.first(), has_failed.iter().position(|&it| it)) else {
                    continue;
                };
                let of_failed = self.cells_moved(&without(runs, &has_failed), asked)?;
                let of_further = self.cells_moved(&worsened(further, &measures, |_, _| true, false), asked)?;
                let own = self.own_outcomes(reader, view)?;
                let doubt = lost_outcome(runs, &outcomes, measure, row as u32).at(&self.recipe.place(reader.path));
                for (at, column) in placed(view, asked) {
                    let is_lost = |row: usize| of_failed[at][row] && of_further[at][row] && own.succeeded(row as u32);
                    column.doubts.extend(CellDoubt::new(doubt.clone(), (0..asked.answer.len()).map(is_lost)));
                }
            }
        }
        Ok(())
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
        measures.retain(|&(at, _)| {
            let is_measured =
                asked.answer.sources[at].as_ref().and_then(|it| self.known(it)).is_some_and(Column::is_measured);
            is_measured && self.source_of(asked, at).is_some_and(|table| !tells_no_outcomes(table))
        });
        if measures.len() < 2 {
            return Ok(());
        }
        let has_failure = self.rows_with_failures(reader, asked, |_| true)?;
        for (at, column) in measures {
            let is_sound = |(row, cell): (usize, Cell)| {
                !cell.is_null() && !is_flawed[at][row] && (has_failure[row] || is_flawed.iter().any(|cells| cells[row]))
            };
            column.of_other_runs = column.cells.iter().enumerate().map(is_sound).collect();
        }
        Ok(())
    }
}
