//! Which of a group's runs win: by their status, and by the limit.

use crate::analyze::{Outcomes, outcome};
use crate::base::diagnostic::{Code, Result, Warnings};
use crate::frame::{Cell, Cells, Column, Fate, Groups, Table};
use crate::recipe::{Consolidate, Rule};
use crate::sniff::status::Interpreter;

/// A run's standing; less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    /// Its status's rank. A success that is refuted or over the limit has that of the last success.
    place: u32,
    /// A verdict says that it failed, whatever its status.
    is_refuted: bool,
    is_over_limit: bool,
    rank: u32,
}

impl Standing {
    fn of_rank(rank: u32) -> Self {
        Self { place: rank, is_refuted: false, is_over_limit: false, rank }
    }
}

pub struct Ranking {
    standings: Vec<Standing>,
    /// Whether each rank is a failure.
    fails: Vec<bool>,
    /// The column of statuses, with a cell for each rank.
    statuses: Option<Column>,
}

impl Ranking {
    pub fn new(runs: &Table, outcomes: &Outcomes, spec: &Consolidate, warnings: &mut Warnings) -> Self {
        if let Some(status) = outcomes.status_column() {
            let mut ranking = Self::by_status(&runs.columns[status], spec, warnings);
            if outcomes.deciding() != [status] {
                ranking.apply_verdicts(&outcomes.succeeded, spec);
            }
            return ranking;
        }
        let standings = outcomes.succeeded.iter().map(|&succeeded| Standing::of_rank((!succeeded).into())).collect();
        Self { standings, fails: vec![false, true], statuses: None }
    }

    /// The listed statuses, then the others: successes before failures, and NULL last.
    fn by_status(column: &Column, spec: &Consolidate, warnings: &mut Warnings) -> Self {
        let interpreter = Interpreter::new(column);
        let listed = |status: Cell| {
            spec.priority.iter().position(|listed| listed.eq_ignore_ascii_case(status.to_string().trim()))
        };
        let mut others = column.cells.distinct();
        others.retain(|&status| listed(status).is_none());
        others.sort_by(|a, b| a.order(*b));
        others.sort_by_cached_key(|&status| (status.is_null(), interpreter.fails(status)));
        if !spec.priority.is_empty() {
            for status in others.iter().filter(|status| !status.is_null()) {
                let message = format!("a status of `{}` is not in `priority`, and ranks last", spec.from);
                warnings.case(Code::UnlistedStatus, message, status);
            }
        }

        let is_numeric = !column.cells.has_text();
        let mut ranked = Cells::default();
        for status in spec.priority.iter() {
            ranked.push(match status.parse() {
                Ok(code) if is_numeric => Cell::Int(code),
                _ => Cell::Text(status),
            });
        }
        let mut unlisted = foldhash::HashMap::default();
        for &status in &others {
            unlisted.insert(status, ranked.len());
            ranked.push(status);
        }
        let standings = column
            .cells
            .map_distinct(|status| Standing::of_rank(listed(status).unwrap_or_else(|| unlisted[&status]) as u32));
        let fails = ranked.iter().map(|status| status.is_null() || interpreter.fails(status)).collect();
        let mut statuses = column.with_cells(ranked);
        statuses.named_statuses.extend(spec.priority.iter().cloned());
        Self { standings, fails, statuses: Some(statuses) }
    }

    fn last_success(&self) -> Option<u32> {
        self.fails.iter().rposition(|&fails| !fails).map(|rank| rank as u32)
    }

    /// Puts each refuted run behind every success, or with `priority` behind those of its own status.
    fn apply_verdicts(&mut self, succeeded: &[bool], spec: &Consolidate) {
        let last_success = self.last_success();
        for (standing, &succeeded) in self.standings.iter_mut().zip(succeeded) {
            standing.is_refuted = !succeeded;
            if !succeeded
                && spec.priority.is_empty()
                && let Some(last_success) = last_success
            {
                standing.place = standing.place.max(last_success);
            }
        }
    }

    /// Puts each run over the limit behind every success. Gives the limit, if one applies.
    pub fn apply_limit(&mut self, runs: &Table, spec: &Consolidate) -> Result<Option<f64>> {
        let Some(limit) = spec.limit else { return Ok(None) };
        // A comparison may be of a column that only the records have, such as `time_max`.
        if spec.inherits_limit && runs.find(&spec.measure).is_none() {
            return Ok(None);
        }
        let measures = runs.numbers(&spec.measure)?;
        let Some(last_success) = self.last_success() else { return Ok(Some(limit)) };
        let has_status = self.statuses.is_some();
        for (standing, measure) in self.standings.iter_mut().zip(measures.cells.iter()) {
            let is_over = measure.number().is_some_and(|x| outcome::is_over(x, limit, has_status));
            if is_over && standing.rank <= last_success {
                standing.place = last_success;
                standing.is_over_limit = true;
            }
        }
        Ok(Some(limit))
    }

    /// Sets aside each run that does not stand as its group's winner does. Gives the winners' statuses.
    pub fn choose(self, groups: &Groups, rule: Rule, fates: &mut [Fate]) -> Option<Column> {
        let mut winners = Vec::with_capacity(groups.len());
        let mut here = Vec::new();
        for rows in groups.iter() {
            here.clear();
            here.extend(rows.iter().map(|&row| self.standings[row as usize]));
            here.sort_unstable();
            let winner = match rule {
                Rule::Priority => here.first(),
                Rule::Worst => here.last(),
                Rule::Majority => here.chunk_by(|a, b| a == b).rev().max_by_key(|same| same.len()).map(|same| &same[0]),
            };
            let winner = *winner.expect("a group has a run");
            for &row in rows.iter().filter(|&&row| self.standings[row as usize] != winner) {
                fates[row as usize] = Fate::SetAside;
            }
            winners.push(winner.rank);
        }
        self.statuses.map(|statuses| statuses.take(&winners))
    }
}
