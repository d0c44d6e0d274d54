//! The rows that share a cell of a `[table]` become one, as those that share a mark of a figure do.

use std::sync::Arc;

use indexmap::IndexMap;

use super::arrange::distinct;
use super::consolidate::combine;
use super::outcome;
use super::summarise::{Coverage, Design, Marks, Summariser};
use crate::base::diagnostic::{Result, Warnings};
use crate::frame::{Better, Column, Fate, Groups, Origin, Outcomes, Role, Table};
use crate::recipe::{ColumnSpec, Population, Short, TableSpec};
use crate::stats::Aggregate;

/// The runs behind a table's merged rows.
pub struct Merged {
    /// A row for each cell.
    pub table: Arc<Table>,
    /// For each column that is set against a baseline.
    pub paired: IndexMap<String, Summariser>,
    pub cells: Groups,
}

/// A table's rows, and how they fall into cells.
pub struct Merging<'a> {
    pub spec: &'a TableSpec,
    pub runs: &'a Arc<Table>,
    pub outcomes: &'a Arc<Outcomes>,
    pub rows: &'a [u32],
    /// The columns that name a cell, and those of its numbers.
    pub by: &'a [usize],
    pub shown: &'a [usize],
}

/// Why columns stand side by side.
#[derive(PartialEq, Eq, Hash)]
enum Contest<'a> {
    All,
    Measure(&'a str),
    /// They compete for the best of a row, under one header.
    Best(Option<&'a str>, Option<Better>),
}

impl Merging<'_> {
    fn aggregate(&self) -> Aggregate {
        self.spec.layout.aggregate.unwrap_or_default()
    }

    fn costs_failures(&self) -> bool {
        matches!(self.spec.display.population, Some(Population::Either | Population::All))
    }

    fn specs_of(&self, at: usize) -> impl Iterator<Item = &Short<ColumnSpec>> {
        let listed = self.spec.layout.columns.iter().flatten();
        listed.filter(move |spec| spec.column.as_ref().and_then(|name| self.runs.position(name)) == Some(at))
    }

    /// Whether a column is shown against a baseline, and whether as it is.
    fn forms_of(&self, at: usize) -> (bool, bool) {
        let layout = &self.spec.layout;
        let is_relative = layout.relative_to.is_some() || self.specs_of(at).any(|spec| spec.relative_to.is_some());
        let is_plain = layout.relative_to.is_none() && self.specs_of(at).any(|spec| spec.relative_to.is_none());
        (is_relative, is_plain || !is_relative)
    }

    fn summariser(
        &self,
        at: usize,
        design: &Arc<Design>,
        is_relative: bool,
        warnings: &mut Warnings,
    ) -> Result<Summariser> {
        let display = &self.spec.display;
        let mut summariser = Summariser::new(self.runs, self.outcomes, design, at, self.aggregate());
        summariser.better = display.better.or(summariser.better);
        summariser.for_marks(
            self.rows,
            &Marks { by: self.by, is_relative, ..Marks::default() },
            display.population,
            warnings,
        )
    }

    /// The sets of columns that stand side by side in a table without a pivot.
    fn sides(&self) -> Vec<Vec<usize>> {
        let TableSpec { layout, display, .. } = self.spec;
        let mut sets: IndexMap<Contest, Vec<usize>> = IndexMap::new();
        for at in (0..self.runs.columns.len()).filter(|&at| self.is_shown(at) && !self.by.contains(&at)) {
            let spec = self.specs_of(at).next();
            let of_best = Contest::Best(spec.and_then(|spec| spec.group.as_deref()), spec.and_then(|spec| spec.best));
            let contests = [
                (display.population == Some(Population::Common)).then_some(Contest::All),
                self.runs.columns[at].side_of.as_deref().map(Contest::Measure),
                layout.has_best_in_rows().then_some(of_best),
            ];
            for contest in contests.into_iter().flatten() {
                sets.entry(contest).or_default().push(at);
            }
        }
        sets.into_values().filter(|set| set.len() > 1 && layout.pivot.is_empty()).collect()
    }

    fn is_shown(&self, at: usize) -> bool {
        let column = &self.runs.columns[at];
        self.shown.contains(&at) || (self.spec.layout.columns.is_none() && column.is_measured() && !column.detail)
    }

    /// Each set of `sides`, with the rows of the benchmarks that one of its columns has no result for.
    fn gaps_of_sides(&self, design: &Arc<Design>, cells: &Groups) -> Vec<(Vec<usize>, Vec<u32>)> {
        let gaps_of = |&at: &usize| Summariser::new(self.runs, self.outcomes, design, at, self.aggregate()).gaps(cells);
        let with_gaps = |set: Vec<usize>| {
            let gaps = distinct(set.iter().flat_map(gaps_of));
            (set, gaps)
        };
        self.sides().into_iter().map(with_gaps).collect()
    }

    /// The row whose outcome is that of its cell.
    fn winner(&self, design: &Design, rows: &[u32]) -> u32 {
        match rows.iter().find(|&&row| self.outcomes.succeeded(row)) {
            Some(&solved) if !design.dimensions.is_empty() => solved,
            _ if self.aggregate() == Aggregate::Sum => self.outcomes.winner_of_sum(rows),
            _ => self.outcomes.winner(rows),
        }
    }

    /// Gives the table its outcomes and its origin.
    fn trace(&self, table: &mut Table, cells: &Groups, winners: &[u32]) {
        let Self { runs, outcomes, .. } = *self;
        let has_number_anyway = self.aggregate() == Aggregate::Count || self.costs_failures();
        let mut of_cells = Arc::unwrap_or_clone(outcome::carried(outcomes, winners));
        for kind in &mut of_cells.kinds {
            kind.doubt = None;
            kind.failed &= !has_number_anyway;
        }
        table.outcomes = Some(Arc::new(of_cells));
        table.key = self.by.iter().map(|&at| runs.columns[at].name.clone()).collect();
        let mut fates = vec![Fate::Used; runs.len()];
        for (rows, &winner) in cells.iter().zip(winners) {
            for &row in rows {
                if !has_number_anyway && outcomes.succeeded(row) != outcomes.succeeded(winner) {
                    fates[row as usize] = Fate::SetAside;
                }
            }
        }
        let rule = format!("the {} of the runs of each {}", self.aggregate().word(), table.key.join(" and "));
        table.origin = Origin::Consolidated { runs: runs.clone(), groups: cells.clone(), fates, rule };
    }

    /// `None` if the rows are shown as they are.
    pub fn merge(&self, name: &str, warnings: &mut Warnings) -> Result<Option<Merged>> {
        let Self { runs, outcomes, rows, by, shown, .. } = *self;
        let (layout, aggregate) = (&self.spec.layout, self.aggregate());
        let must_merge = layout.aggregate.is_some() || self.costs_failures();
        if !must_merge && layout.pivot.is_empty() {
            return Ok(None);
        }
        let cells = runs.groups_among(by, rows);
        if !must_merge && cells.len() == rows.len() {
            return Ok(None);
        }
        let design = Arc::new(Design::new(runs, outcomes, rows, by, shown, aggregate));

        let winners: Vec<u32> = cells.iter().map(|rows| self.winner(&design, rows)).collect();

        let mut table = Table { notes: runs.notes.clone(), ordered: runs.ordered, ..Table::new(name, Vec::new()) };
        if cells.len() < rows.len() {
            table.notes.push(format!("Runs that share a cell are shown as their {}.", aggregate.word()));
        }
        let gaps = self.gaps_of_sides(&design, &cells);
        let mut paired = IndexMap::new();
        let mut spreads = Vec::new();
        for (at, column) in runs.columns.iter().enumerate().filter(|(_, column)| !column.is_place()) {
            if by.contains(&at) || outcomes.status_column.as_ref() == Some(&column.name) {
                table.columns.push(column.take(&winners));
                continue;
            }
            let is_shown = self.is_shown(at);
            if column.cells.has_text() || !(is_shown || column.is_measured()) || design.dimensions.contains(&at) {
                table.columns.push(combine::agreed(column, &cells));
                continue;
            }
            let (is_relative, is_plain) = self.forms_of(at);
            if is_shown && is_relative {
                paired.insert(column.name.clone(), self.summariser(at, &design, true, warnings)?);
            }
            // Only what is shown can be in doubt.
            let mut summariser = match is_shown {
                true => self.summariser(at, &design, !is_plain, warnings)?,
                false => Summariser::new(runs, outcomes, &design, at, aggregate),
            };
            for (_, gaps) in gaps.iter().filter(|(set, _)| set.contains(&at)) {
                summariser.leave_out(gaps);
            }
            let averages = combine::averages(&summariser, &cells, true);
            if is_shown && is_plain {
                // Its other columns may cover other benchmarks.
                let subject = if shown.len() > 1 { format!("{}: ", column.title()) } else { String::new() };
                table.notes.extend(summariser.note(&coverage_of(&averages)).map(|note| subject + &note));
            }
            table.notes.extend(summariser.note_on_cost());
            table.columns.push(match aggregate {
                Aggregate::Count => {
                    Column::computed(&column.name, averages.iter().map(|one| one.count).collect(), Role::Other)
                }
                _ => combine::averaged(column, &averages),
            });
            spreads.extend(combine::spreads(column, &averages));
        }
        spreads.retain(|spread| table.find(&spread.name).is_none());
        table.columns.extend(spreads);
        self.trace(&mut table, &cells, &winners);
        Ok(Some(Merged { table: Arc::new(table), paired, cells }))
    }
}

fn coverage_of(averages: &[combine::Average]) -> Coverage {
    let mut coverage = Coverage::default();
    for average in averages.iter().filter(|average| average.value.is_some()) {
        coverage.add(average.covered, average.benchmarks);
    }
    coverage
}
