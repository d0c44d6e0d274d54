//! How the outcomes of runs reach a view that joins or merges rows. Each of its cells may rest on other runs.

use std::sync::Arc;

use foldhash::HashMap;

use super::Engine;
use super::moves::Asked;
use super::outcome::{self, Reader};
use super::suspects::{lost_outcome, without, worsened};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::select::Select;
use crate::frame::{CellDoubt, Column, Fate, Groups, Origin, Outcomes, Role, Table};
use crate::sniff::dimension::{Factor, factor_of};

/// Each column of a view, with its position in the answer.
pub fn placed<'v>(view: &'v mut Table, asked: Asked) -> Vec<(usize, &'v mut Column)> {
    let position = |column: &Column| asked.answer.columns.iter().position(|other| other.name == column.name);
    view.columns.iter_mut().filter_map(|column| Some((position(column)?, column))).collect()
}

pub fn mark_too(marked: &mut [bool], more: &[bool]) {
    for (is_marked, is_too) in marked.iter_mut().zip(more) {
        *is_marked |= is_too;
    }
}

pub fn tells_no_outcomes(table: &Table) -> bool {
    let is_new = |column: &Column| table.parents().iter().all(|parent| parent.find(&column.name).is_none());
    // A consolidation gives each record a status, whether or not its runs had one.
    let adds_outcome = matches!(table.origin, Origin::Source | Origin::View { .. })
        && table.columns.iter().any(|column| column.role.tells_outcome() && is_new(column));
    !adds_outcome && table.parents().iter().all(|parent| tells_no_outcomes(parent))
}

/// Whether a source knows neither tools nor outcomes, as a list of benchmarks with their sizes does.
pub fn describes_benchmarks(table: &Table) -> bool {
    tells_no_outcomes(table) && table.with_role(Role::Tool).is_none()
}

/// The first table on the way back that is a source, or joins several.
fn source_behind(table: &Arc<Table>) -> &Arc<Table> {
    match table.parents() {
        [parent] => source_behind(parent),
        _ => table,
    }
}

/// The runs of one tool on one benchmark, in two sources.
#[derive(Default)]
struct Repeats {
    counted: usize,
    has_failure: bool,
    further: usize,
}

fn of_failed_repeats(runs: &Table, further: &Table, measure: &Column) -> Diagnostic {
    let message = format!(
        "`{}` has the `{}` of repeats that have failed or were set aside, and this SQL gives it to those of `{}` that succeeded",
        further.name, measure.name, runs.name
    );
    Diagnostic::new(Code::LostOutcome, message)
        .help("join the two sources run by run in a view, and consolidate or average that")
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

    /// The rows of `runs` of which `further` has more repeats than have counted, if `sql` does not tell those apart.
    fn rows_meeting_failed_repeats(
        &mut self,
        reader: Reader,
        runs: &Arc<Table>,
        further: &Arc<Table>,
        sql: &str,
    ) -> Result<Vec<u32>> {
        let select = Select::new(sql);
        if further.columns.iter().any(|it| factor_of(it) == Factor::Repeat && select.joins_on(&it.name)) {
            return Ok(Vec::new());
        }
        let (all_runs, all_further) = (source_behind(runs), source_behind(further));
        let is_key = |column: &Column| {
            factor_of(column) <= Factor::Unknown
                && [runs, all_runs, further].iter().all(|table| table.find(&column.name).is_some())
                && select.joins_on(&column.name)
        };
        let names =
            Vec::from_iter(all_further.columns.iter().filter(|it| is_key(it) || factor_of(it) <= Factor::Likely));
        if Groups::ids(&Vec::from_iter(names.iter().map(|it| it.names())), all_further.len()).1 == all_further.len() {
            return Ok(Vec::new());
        }
        let keys = Vec::from_iter(names.iter().filter(|it| is_key(it)).map(|it| it.name.clone()));

        let outcomes = self.outcomes_read(reader, all_runs)?;
        let mut is_counted = Vec::from_iter((0..all_runs.len() as u32).map(|row| outcomes.succeeded(row)));
        if let Origin::Consolidated { runs: merged, fates, .. } = &runs.root().origin
            && Arc::ptr_eq(merged.root(), all_runs)
        {
            for (row, &fate) in (0..).zip(fates) {
                is_counted[merged.root_row(row) as usize] = fate == Fate::Used;
            }
        }
        let mut by_key: HashMap<String, Repeats> = HashMap::default();
        for (row, &is_counted) in (0..).zip(&is_counted) {
            let repeats = by_key.entry(all_runs.joined(&keys, row, "\n")).or_default();
            repeats.counted += usize::from(is_counted);
            repeats.has_failure |= !is_counted;
        }
        for row in all_further.all_rows() {
            by_key.entry(all_further.joined(&keys, row, "\n")).or_default().further += 1;
        }
        let is_mixed = |repeats: &Repeats| repeats.has_failure && (1..repeats.further).contains(&repeats.counted);
        let mut rows = runs.all_rows();
        rows.retain(|&row| by_key.get(&runs.joined(&keys, row, "\n")).is_some_and(is_mixed));
        Ok(rows)
    }

    /// A second source of runs, such as one of their memory, has no statuses. Its numbers fail with the runs that it is joined to.
    pub(super) fn mark_further_measures(&mut self, reader: Reader, view: &mut Table, asked: Asked) -> Result<()> {
        let read = self.tables_read(asked.answer);
        for (further, names) in
            read.iter().filter(|(table, _)| tells_no_outcomes(table) && !describes_benchmarks(table))
        {
            let measures =
                Vec::from_iter(names.iter().filter_map(|name| further.find(name)).filter(|it| it.is_measured()));
            let Some(measure) = measures.first() else { continue };
            for (runs, _) in read.iter().filter(|(runs, _)| !tells_no_outcomes(runs) && !runs.counts_failures()) {
                let outcomes = self.outcomes_read(reader, runs)?;
                let mut has_failed = Vec::from_iter((0..runs.len() as u32).map(|row| !outcomes.succeeded(row)));
                let mixed = self.rows_meeting_failed_repeats(reader, runs, further, asked.sql)?;
                let doubt = match has_failed.iter().position(|&it| it) {
                    _ if !mixed.is_empty() => of_failed_repeats(runs, further, measure),
                    Some(row) => lost_outcome(runs, &outcomes, measure, row as u32),
                    None => continue,
                };
                let doubt = doubt.at(&self.recipe.place(reader.path));
                for row in mixed {
                    has_failed[row as usize] = true;
                }
                let of_failed = self.cells_moved(&without(runs, &has_failed), asked)?;
                let of_further = self.cells_moved(&worsened(further, &measures, |_, _| true, false), asked)?;
                let own = self.own_outcomes(reader, view)?;

                for (at, column) in placed(view, asked) {
                    let is_lost = |row: usize| of_failed[at][row] && of_further[at][row] && own.succeeded(row as u32);
                    column.doubts.extend(CellDoubt::new(doubt.clone(), (0..asked.answer.len()).map(is_lost)));
                }
            }
        }
        Ok(())
    }
}
