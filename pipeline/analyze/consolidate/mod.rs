//! `[consolidate]`: repeated runs become one record, which has the winning status and the average of its runs.

mod checks;
mod combine;
mod ranking;
mod supersede;

use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;

use self::combine::{Combined, combine};
use self::ranking::Ranking;
use super::outcome::status_column;
use super::{Engine, Outcomes};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::frame::{Averaging, Cells, Column, Fate, Groups, Origin, Role, Table, hidden};
use crate::recipe::{Average, Consolidate, KeyCheck, Rule};

/// A table of runs, once it is known which of them count.
struct Selected<'a> {
    name: &'a str,
    spec: &'a Consolidate,
    runs: &'a Table,
    outcomes: &'a Outcomes,
    by: Vec<usize>,
    /// Each group's runs less those that a rerun replaced, and those of them that won.
    current: Groups,
    used: Groups,
    /// The column of statuses, with each group's winner.
    status: Option<(usize, Column)>,
}

impl Engine<'_> {
    pub(super) fn consolidate(&mut self, name: &str, spec: &Consolidate) -> Result<()> {
        let recipe = self.recipe;
        let at = |key| move |error: Diagnostic| error.at(&recipe.place(&["consolidate", name, key]));
        let runs = self.table(&spec.from).map_err(at("from"))?;
        let groups = runs.groups(&spec.by).map_err(at("by"))?;
        let by: IndexSet<usize> = spec.by.iter().filter_map(|name| runs.position(name)).collect();
        let by = Vec::from_iter(by);
        runs.cells_of(&spec.join).map_err(at("join"))?;
        let status = status_column(&runs, spec.status.as_deref(), None).map_err(at("status"))?;
        if status.is_none() && !spec.priority.is_empty() {
            let error = Diagnostic::new(Code::BadRecipe, "`priority` needs a column of statuses");
            return Err(at("priority")(error.help("name it in `status`")));
        }

        let mut fates = vec![Fate::Used; runs.len()];
        if let Some(supersede) = &spec.supersede {
            supersede::replace_older(&runs, &groups, spec, supersede, &mut fates, &mut self.warnings)
                .map_err(at("supersede"))?;
        }
        let current = groups.retain(|row| fates[row as usize] == Fate::Used);
        let outcomes = Outcomes::by_default(&runs, status, &by);
        let mut ranking = Ranking::new(&runs, &outcomes, spec, &mut self.warnings);
        let limit = ranking.apply_limit(&runs, spec).map_err(at("measure"))?;
        if status.is_none() && outcomes.witnesses().next().is_none() && limit.is_none() {
            let mut check = KeyCheck { recipe, heading: "consolidate", name, warnings: &mut self.warnings };
            check.no_effect(&["rule"], "without a column of statuses", "name one in `status`, or remove it");
        }
        let winners = ranking.choose(&current, spec.rule, &mut fates);
        let used = current.retain(|row| fates[row as usize] == Fate::Used);

        let selected =
            Selected { name, spec, runs: &runs, outcomes: &outcomes, by, current, used, status: status.zip(winners) };
        super::units::check_averaged(&runs, &selected.used, &mut self.warnings);
        selected.warn_of_doubts(&mut self.warnings);
        selected.warn_of_contradictions(&mut self.warnings);
        selected.warn_of_lost_measures(recipe, &mut self.warnings);
        let mut table = Table::new(name, selected.columns(&mut self.warnings));
        table.key = selected.by.iter().map(|&at| runs.columns[at].name.clone()).collect();
        table.notes = runs.notes.clone();
        table.origin = Origin::Consolidated { runs: Arc::clone(&runs), groups, fates, rule: rule(spec, limit) };
        self.add_table(table).map(drop)
    }
}

fn rule(spec: &Consolidate, limit: Option<f64>) -> String {
    let rule = format!(
        "one record for each {}: status by {:?}, numbers by {:?}",
        spec.by.join(" and "),
        spec.rule,
        spec.average
    );
    match limit {
        Some(limit) => format!("{}; a run over {limit} has failed", rule.to_lowercase()),
        None => rule.to_lowercase(),
    }
}

impl Selected<'_> {
    fn combine(&self, column: &Column) -> Combined {
        // A flag stays the share of all runs that have it, which is above 0 for `solved` just if the best run is.
        let is_share = column.role.is_flag()
            && !column.cells.has_text()
            && self.status.is_none()
            && self.spec.rule == Rule::Priority
            && self.spec.average == Average::Mean;
        let mut combined = combine(column, if is_share { &self.current } else { &self.used }, self.spec);
        if column.role.is_flag() && self.status.is_none() {
            self.keep_failures(column, &mut combined.column.cells);
        }
        if !self.spec.inherits_limit
            && self.runs.find(&self.spec.measure).is_some_and(|measure| measure.name == column.name)
        {
            combined.column.limit = self.spec.limit.or(column.limit);
        }
        if combined.is_average {
            combined.column.averaged_in.push(Averaging { section: self.name.to_owned(), column: column.name.clone() });
        }
        combined
    }

    /// A timeout and a memout would average to half of each flag, and so to a success.
    fn keep_failures(&self, flags: &Column, averaged: &mut Cells) {
        let Cells::Real(shares) = averaged else { return };
        let failing = if flags.role == Role::Failed { 1.0 } else { 0.0 };
        for (share, rows) in shares.iter_mut().zip(self.used.iter()) {
            let all_failed = rows.iter().all(|&row| !self.outcomes.succeeded[row as usize]);
            if all_failed && rows.iter().any(|&row| flags.get(row).number() == Some(failing)) {
                *share = failing;
            }
        }
    }

    fn columns(&self, warnings: &mut Warnings) -> Vec<Column> {
        let runs = self.runs;
        let first_rows = self.used.first_rows();
        let mut columns: Vec<Column> = self.by.iter().map(|&at| runs.columns[at].take(&first_rows)).collect();
        let mut taken = self.by.clone();
        if let Some((at, winners)) = &self.status
            && !taken.contains(at)
        {
            columns.push(winners.clone());
            taken.push(*at);
        }

        let mut others = Vec::new();
        for (at, column) in runs.columns.iter().enumerate() {
            if !taken.contains(&at) && !column.is_place() {
                others.push(column);
            }
        }
        let count =
            |name: &str, groups: &Groups, role| Column::computed(name, groups.iter().map(<[u32]>::len).collect(), role);
        let mut added = vec![
            count("runs", &self.current, Role::Runs),
            hidden(count("agreeing_runs", &self.used, Role::AgreeingRuns)),
        ];
        for combined in others.par_iter().map(|column| self.combine(column)).collect::<Vec<_>>() {
            if combined.lacks_average && self.spec.average == Average::Geomean && combined.column.role.is_measure() {
                let message = format!(
                    "`{}.{}` is NULL where a run has 0 or less, which has no geometric mean",
                    self.name, combined.column.name
                );
                warnings.say(Code::NotPositive, message);
            }
            if added[..2].iter().all(|count| count.name != combined.column.name) {
                columns.push(combined.column);
            } else {
                self.warn_of_replaced(&combined.column, warnings);
            }
            added.extend(combined.spread);
        }
        for column in added {
            match columns.iter().find(|other| other.name == column.name) {
                Some(other) => self.warn_of_false_spread(other, warnings),
                None => columns.push(column),
            }
        }
        columns
    }
}
