//! Which cells of a view that joins or merges rows are good, though their rows have failed.

use foldhash::HashSet;

use super::Engine;
use super::formulas::{has_cases, is_test};
use super::moves::Asked;
use super::outcome::Reader;
use super::suspects::worsened;
use crate::base::diagnostic::Result;
use crate::base::sql::select::Select;
use crate::base::sql::tokens::{self, Token};
use crate::frame::{Cell, Column, OnFailure, Table};
use crate::sniff::dimension::{mark_properties, may_be_result, may_describe};

use super::view_merges::{describes_benchmarks, mark_too, placed, tells_no_outcomes};

/// Whether a window is partitioned by one of `statuses`. A failed run is then first or last among failures only.
fn ranks_apart(expression: &str, statuses: &[String]) -> bool {
    let tokens = tokens::tokens(expression);
    let Some(start) = tokens.iter().position(|token| token.is("partition")) else { return false };
    let Some(length) = tokens[start..].iter().position(|token| token.is("order")) else { return false };
    let mut names = tokens[start..start + length].iter().filter_map(Token::name);
    names.any(|name| statuses.iter().any(|status| status.eq_ignore_ascii_case(name)))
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

    /// Says which cells hold though their rows have failed, as those of PAR-2 and the sizes of benchmarks do.
    pub(super) fn mark_own_numbers(&mut self, reader: Reader, view: &mut Table, asked: Asked) -> Result<()> {
        let read = Vec::from_iter(asked.answer.read.iter().filter_map(|read| self.known(read)));
        let holding =
            Vec::from_iter(read.iter().filter(|it| !it.on_failure.is_empty()).map(|it| it.name.to_lowercase()));
        let statuses = Vec::from_iter(read.iter().filter(|it| it.role.tells_outcome()).map(|it| it.name.clone()));
        let counts_failures = self.tables_read(asked.answer).iter().any(|(table, _)| table.counts_failures());
        if counts_failures || !view.columns.iter().any(|column| column.role.tells_outcome()) {
            return Ok(());
        }
        let select = Select::new(asked.sql);
        let may_hold = |column: &Column| {
            let expression = select.expression_of(&column.name).unwrap_or(&column.name);
            let in_full = format!("{expression} {}", select.written_out(expression));
            let holds = has_cases(&in_full)
                || is_test(expression)
                || tokens::has_any(&in_full, &["over"])
                || tokens::names(&in_full).iter().any(|name| holding.contains(name));
            holds && (has_cases(&in_full) || !ranks_apart(&in_full, &statuses))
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
                // The best run's ratio to the best is 1 whatever its time, which sees to no failure.
                let is_window = select.expression_of(&column.name).is_some_and(|it| tokens::has_any(it, &["over"]));
                if all
                    .iter()
                    .zip(&has_failed)
                    .any(|(&it, &has_failed)| it == OnFailure::Holds && (has_failed || !is_window))
                {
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
        for &mut (at, ref mut column) in &mut measures {
            let is_sound = |(row, cell): (usize, Cell)| {
                !cell.is_null() && !is_flawed[at][row] && (has_failure[row] || is_flawed.iter().any(|cells| cells[row]))
            };
            column.of_other_runs = column.cells.iter().enumerate().map(is_sound).collect();
        }
        if measures.iter().all(|(_, column)| !column.of_other_runs.contains(&true)) {
            for (_, column) in measures {
                column.of_other_runs.clear();
            }
        }
        Ok(())
    }
}
