//! `[consolidate]`: repeated runs become one record, which has the winning status and the average of its runs.

pub mod combine;
mod doubts;
mod supersede;

use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::Engine;
use super::outcome::{self, Reader};
use super::summarise::{Design, Summariser};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result};
use crate::base::limits::COLUMNS;
use crate::frame::names::snake_case;
use crate::frame::{
    Authority, CellDoubt, Cells, Column, Fate, Groups, OnFailure, Origin, Outcome, Outcomes, Role, Rule, Table, Value,
    hidden,
};
use crate::recipe::{Consolidate, KeyCheck, Recipe};
use crate::stats::Aggregate;

/// A table of runs, once it is known which of them count.
struct Selected<'a> {
    spec: &'a Consolidate,
    place: Place,
    runs: &'a Arc<Table>,
    outcomes: &'a Arc<Outcomes>,
    priority: &'a [String],
    by: Vec<usize>,
    design: Arc<Design>,
    /// Each group's runs less those that a rerun replaced; the one whose outcome won; and those that stand as it does.
    current: Groups,
    winners: Vec<u32>,
    used: Groups,
    /// The used runs, and the failures beside them that a median counts. `standing` tells the two apart.
    counted: Groups,
    standing: Arc<Outcomes>,
}

impl Engine<'_> {
    pub(super) fn consolidate(&mut self, name: &str, spec: &Consolidate) -> Result<()> {
        let recipe = self.recipe;
        let at = |key| move |error: Diagnostic| error.at(&recipe.place(&["consolidate", name, key]));
        let runs = self.table(&spec.from).map_err(at("from"))?;
        let groups = runs.groups(&spec.by).map_err(at("by"))?;
        let by = Vec::from_iter(spec.by.iter().filter_map(|name| runs.position(name)).collect::<IndexSet<_>>());
        runs.cells_of(&spec.join).map_err(at("join"))?;
        let path = ["consolidate", name];
        let reader = Reader { inherits_from: Some(name), shown: &by, ..Reader::new(&path, &spec.statements) };
        let (outcomes, priority) = self.ranked_outcomes(&runs, reader)?;
        let outcomes = Arc::new(outcomes);
        if outcomes.evidence.is_empty() && outcomes.limit.is_none() && outcomes.solved.is_none() {
            let mut check = KeyCheck { recipe, heading: "consolidate", name, warnings: &mut self.warnings };
            check.no_effect(&["rule"], "without a column of statuses", "name one in `status`, or remove it");
        }

        let mut fates = vec![Fate::Used; runs.len()];
        if let Some(supersede) = &spec.supersede {
            supersede::replace_older(&runs, &groups, spec, supersede, &mut fates, &mut self.warnings)
                .map_err(at("supersede"))?;
        }
        let current = groups.retain(|row| fates[row as usize] == Fate::Used);

        let winner = if spec.average == Aggregate::Sum && spec.statements.rule.is_none() {
            Outcomes::winner_of_sum
        } else {
            Outcomes::winner
        };
        let winners: Vec<u32> = current.iter().map(|rows| winner(&outcomes, rows)).collect();
        let is_failure = set_aside(spec.average, &outcomes, &current, &winners, &mut fates);
        let is_used = |row: u32| fates[row as usize] == Fate::Used;
        let kinds = vec![Outcome::default(), Outcome { failed: true, rank: 1, ..Outcome::default() }];
        let selected = Selected {
            spec,
            place: recipe.place(&path),
            runs: &runs,
            outcomes: &outcomes,
            priority: &priority,
            design: Arc::new(Design::new(
                &runs,
                &outcomes,
                &Vec::from_iter(current.iter().flatten().copied()),
                &by,
                &[],
                spec.average,
            )),
            by,
            winners,
            used: current.retain(is_used),
            counted: current.retain(|row| is_used(row) || is_failure[row as usize]),
            standing: Arc::new(Outcomes::new(kinds, is_failure.iter().map(|&failed| failed.into()).collect())),
            current,
        };

        let mut table = Table::new(name, selected.columns(recipe));
        table.key = selected.by.iter().map(|&at| runs.columns[at].name.clone()).collect();
        table.notes = runs.notes.clone();
        table.outcomes = Some(outcome::carried(&outcomes, &selected.winners));
        table.origin = Origin::Consolidated { runs: Arc::clone(&runs), groups, fates, rule: rule(spec, &outcomes) };
        self.add_table(table).map(drop)
    }
}

/// Sets aside the runs that do not stand as their winner does. Says of each run whether a median counts it as a failure.
fn set_aside(
    average: Aggregate,
    outcomes: &Outcomes,
    groups: &Groups,
    winners: &[u32],
    fates: &mut [Fate],
) -> Vec<bool> {
    let mut is_failure = vec![false; fates.len()];
    for (rows, &winner) in groups.iter().zip(winners) {
        for &row in rows.iter().filter(|&&row| outcomes.of(row).rank != outcomes.of(winner).rank) {
            let is_term = average == Aggregate::Sum && outcomes.succeeded(winner) && outcomes.succeeded(row);
            if !is_term {
                fates[row as usize] = Fate::SetAside;
                is_failure[row as usize] =
                    average == Aggregate::Median && outcomes.succeeded(winner) && !outcomes.succeeded(row);
            }
        }
    }
    is_failure
}

fn rule(spec: &Consolidate, outcomes: &Outcomes) -> String {
    let winning = format!("{:?}", outcomes.rule.unwrap_or(Rule::Priority)).to_lowercase();
    let rule = format!(
        "one record for each {}: status by {winning}, numbers by {}",
        spec.by.join(" and "),
        spec.average.name()
    );
    match &outcomes.limit {
        Some(limit) => format!("{rule}; a run over {} has failed", limit.most),
        None => rule,
    }
}

impl Selected<'_> {
    /// The winners' statuses, spelt as `priority` has them.
    fn statuses(&self, column: &Column) -> Column {
        let mut statuses = column.take(&self.winners);
        if !self.priority.is_empty() && statuses.cells.has_text() {
            let listed = |status: &str| self.priority.iter().find(|listed| listed.eq_ignore_ascii_case(status.trim()));
            statuses.cells = statuses.cells.recoded(|status| {
                status.text().and_then(listed).map_or(status.to_value(), |listed| Value::Text(listed.clone()))
            });
        }
        statuses.named_statuses.extend(self.priority.iter().cloned());
        statuses
    }

    /// A flag stays the share of all runs that have it. A timeout and a memout would average to half of each flag, and so to
    /// a success: if all runs failed, it is given in full.
    fn shares(&self, flags: &Column) -> Column {
        let failing = if flags.role == Role::Failed { 1.0 } else { 0.0 };
        let is_plain =
            self.outcomes.rule.is_none_or(|rule| rule == Rule::Priority) && self.spec.average == Aggregate::Mean;
        let share = |record: usize| {
            let used = flags.numbers_in(self.used.get(record));
            match is_plain {
                _ if !self.outcomes.succeeded(self.winners[record]) && used.contains(&failing) => Some(failing),
                true => self.spec.average.of(&flags.numbers_in(self.current.get(record))),
                false => self.spec.average.of(&used),
            }
        };
        flags.with_cells(Cells::Real((0..self.used.len()).map(|record| share(record).unwrap_or(f64::NAN)).collect()))
    }

    /// A column of the records, and those of its spread.
    fn combine(&self, at: usize) -> (Column, Vec<Column>) {
        let column = &self.runs.columns[at];
        if self.spec.join.iter().any(|name| snake_case(name) == column.name) {
            return (combine::joined(column, &self.used), Vec::new());
        }
        if !combine::is_averaged(column) {
            return (combine::agreed(column, &self.used), Vec::new());
        }
        let (outcomes, groups) = if !column.on_failure.is_empty() {
            (self.outcomes, &self.current)
        } else {
            // What describes a benchmark is no worse for a failure.
            (&self.standing, if column.is_measured() { &self.counted } else { &self.used })
        };
        let summariser = Summariser::new(self.runs, outcomes, &self.design, at, self.spec.average);
        let averages = combine::averages(&summariser, groups, self.spec.spread);
        let mut spreads = if self.spec.spread { combine::spreads(column, &averages) } else { Vec::new() };
        let is_share = column.role.is_flag() && self.outcomes.status_column.is_none();
        let mut combined = if is_share { self.shares(column) } else { combine::averaged(column, &averages) };
        if column.role.holds_names() && matches!(column.cells, Cells::Int(_)) {
            // Whole numbers under `kernel` are names if the runs agree in them, and may be times if they do not.
            let agreed = combine::agreed(column, &self.used);
            if agreed.cells.iter().zip(combined.cells.iter()).all(|(agreed, average)| agreed == average) {
                return (agreed, Vec::new());
            }
            combined.detail = true;
        }
        combined.doubts = self.doubts_of_averages(column, &averages);
        if !column.on_failure.is_empty() {
            combined.doubts.extend(self.doubts_of_formula(column));
            // A later limit may yet fail a record that succeeded.
            for (record, on_failure) in combined.on_failure.iter_mut().enumerate() {
                let holds = self.current.get(record).iter().all(|&row| column.covers_failure(row));
                if *on_failure == OnFailure::Holds && !holds && self.outcomes.succeeded(self.winners[record]) {
                    *on_failure = OnFailure::InDoubt;
                }
            }
        }
        for spread in &mut spreads {
            spread.doubts.clone_from(&combined.doubts);
        }
        (combined, spreads)
    }

    fn add_spreads(&self, columns: &mut Vec<Column>, spreads: Vec<Column>) {
        for spread in spreads {
            match columns.iter_mut().find(|own| own.name == spread.name) {
                None => columns.push(spread),
                Some(own) if own.detail => {}
                Some(own) => {
                    let message = format!("`{}` is the average of the runs' own column, not their spread", own.name);
                    let warning = self
                        .place
                        .error(Code::KeyCollision, message)
                        .help("rename it in the source, or add `spread = false`");
                    own.doubts.extend(CellDoubt::new(warning, self.used.iter().map(|rows| rows.len() > 1)));
                }
            }
        }
    }

    fn columns(&self, recipe: &Recipe) -> Vec<Column> {
        let runs = self.runs;
        let mut columns: Vec<Column> = self.by.iter().map(|&at| runs.columns[at].take(&self.winners)).collect();
        let status = self
            .outcomes
            .status_column
            .as_ref()
            .and_then(|name| runs.position(name))
            .filter(|at| !self.by.contains(at));
        columns.extend(status.map(|at| self.statuses(&runs.columns[at])));

        let is_old_count = |column: &Column| {
            matches!(column.role, Role::Runs | Role::AgreeingRuns) && column.role_from != Authority::Guess
        };
        let is_other = |&at: &usize| {
            !self.by.contains(&at)
                && Some(at) != status
                && !runs.columns[at].is_place()
                && !is_old_count(&runs.columns[at])
        };
        let combined: Vec<_> =
            (0..runs.columns.len()).into_par_iter().filter(is_other).map(|at| self.combine(at)).collect();
        let mut spreads = Vec::new();
        for (mut column, spread) in combined {
            if matches!(column.role, Role::Runs | Role::AgreeingRuns) {
                column.role = Role::Other;
            }
            columns.push(column);
            spreads.extend(spread);
        }
        // A column of the runs keeps its name.
        for (name, groups, role) in
            [("runs", &self.current, Role::Runs), ("agreeing_runs", &self.used, Role::AgreeingRuns)]
        {
            let name = if columns.iter().any(|column| column.name == name) {
                format!("{name}_consolidated")
            } else {
                name.to_owned()
            };
            let count = Column::computed(name, groups.iter().map(<[u32]>::len).collect(), role);
            columns.push(if role == Role::Runs { count } else { hidden(count) });
        }
        // SQLite takes only so many columns.
        if columns.len() + spreads.len() > COLUMNS {
            spreads.retain(|spread| recipe.setting.layers.iter().any(|layer| layer.text.contains(&spread.name)));
        }
        self.add_spreads(&mut columns, spreads);
        let doubts = self.doubts_of_records();
        for column in &mut columns[self.by.len()..] {
            column.doubts.extend(doubts.iter().cloned());
        }
        columns
    }
}
