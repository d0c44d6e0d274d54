//! How each run of a table ended.

use std::sync::Arc;

use serde::Deserialize;

use super::{Cell, Column, OnFailure, Value};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::sql::tokens;

/// Which status wins among repeated runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    Priority,
    Majority,
    Worst,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub failed: bool,
    /// It failed by the limit alone.
    pub is_over_limit: bool,
    /// Its status; without one, what failed it.
    pub status: Value,
    /// Something says how the run ended.
    pub is_known: bool,
    /// Its standing among repeats; less is better.
    pub rank: usize,
    /// Why `failed` may be wrong.
    pub doubt: Option<Diagnostic>,
    /// Why a count should not take the run in, if a view has chosen it.
    pub doubt_of_count: Option<Diagnostic>,
}

impl Outcome {
    /// The doubt that a formula takes the measure of this failed run.
    pub fn taken_by(&self, column: &Column) -> Diagnostic {
        let status = self.status.cell();
        let how = if status.is_null() { String::new() } else { format!(" with {status}") };
        let message = format!("`{}` takes the measure of a run that has failed{how}", column.name);
        let otherwise = "if it is meant to count, add:\nsolved = \"true\"\nlimit = inf";
        Diagnostic::new(Code::LostOutcome, message)
            .help(format!("give such a run a case of its own in the formula; {otherwise}"))
    }
}

/// The column that the recipe limits, and the limit in its unit.
#[derive(Clone, Debug)]
pub struct Limit {
    pub column: String,
    pub most: f64,
}

#[derive(Clone, Debug)]
pub struct Outcomes {
    /// The different outcomes, and which of them each row has.
    pub kinds: Vec<Outcome>,
    pub kind_of_row: Vec<u32>,
    pub status_column: Option<String>,
    /// The columns that tell how a run ended, the status among them.
    pub evidence: Vec<String>,
    /// The condition that the recipe gives for a success.
    pub solved: Option<String>,
    /// `None` unless the recipe says which status wins.
    pub rule: Option<Rule>,
    pub limit: Option<Limit>,
}

impl Outcomes {
    pub fn new(kinds: Vec<Outcome>, kind_of_row: Vec<u32>) -> Self {
        Self { kinds, kind_of_row, status_column: None, evidence: Vec::new(), solved: None, rule: None, limit: None }
    }

    /// Those by which a column's cells count. A formula that sees to some failures is in doubt where it takes a failed run's measure.
    pub fn for_column(self: &Arc<Self>, column: &Column) -> Arc<Self> {
        if column.on_failure.is_empty() {
            return self.clone();
        }
        let mut outcomes = Self::clone(self);
        outcomes.revise(&column.on_failure, |outcome, on_failure| {
            if outcome.failed && on_failure != OnFailure::Fails {
                let doubt = (on_failure == OnFailure::InDoubt).then(|| outcome.taken_by(column));
                *outcome = Outcome { doubt, ..Outcome::default() };
            }
        });
        Arc::new(outcomes)
    }

    #[inline]
    pub fn of(&self, row: u32) -> &Outcome {
        &self.kinds[self.kind_of_row[row as usize] as usize]
    }

    #[inline]
    pub fn succeeded(&self, row: u32) -> bool {
        !self.of(row).failed
    }

    pub fn status(&self, row: u32) -> Cell<'_> {
        self.of(row).status.cell()
    }

    /// Whether some SQL names a column that tells how a run ended.
    pub fn are_named_in(&self, sql: &str) -> bool {
        let names = tokens::names(sql);
        self.evidence.iter().any(|column| names.contains(&column.to_lowercase()))
    }

    /// Whether a run has failed or may have. Where each of its parts has a status, SQL that names one has said which counts.
    pub fn may_have_failed(&self, row: u32, names_status: bool) -> bool {
        let has_picked_status = names_status && self.status_column.is_none();
        let is_open = |doubt: &Diagnostic| !(has_picked_status && doubt.code == Code::IgnoredFailure);
        self.of(row).failed || self.of(row).doubt.as_ref().is_some_and(is_open)
    }

    /// Whether a run can be told to have succeeded at exactly the limit.
    pub fn has_status(&self) -> bool {
        self.solved.is_some() || self.status_column.is_some()
    }

    /// For a table that has these rows.
    pub fn take(&self, rows: &[u32]) -> Self {
        Self {
            kinds: self.kinds.clone(),
            kind_of_row: rows.iter().map(|&row| self.kind_of_row[row as usize]).collect(),
            status_column: self.status_column.clone(),
            evidence: self.evidence.clone(),
            solved: self.solved.clone(),
            rule: self.rule,
            limit: self.limit.clone(),
        }
    }

    /// Changes each row's outcome by its case. `change` is called once for each outcome and case.
    pub fn revise<T: Copy + Eq>(&mut self, cases: &[T], mut change: impl FnMut(&mut Outcome, T)) {
        let before = std::mem::take(&mut self.kinds);
        let mut revised: Vec<Vec<(T, u32)>> = vec![Vec::new(); before.len()];
        for (kind, &case) in self.kind_of_row.iter_mut().zip(cases) {
            let known = &mut revised[*kind as usize];
            if let Some(&(_, now)) = known.iter().find(|(other, _)| *other == case) {
                *kind = now;
                continue;
            }
            let mut outcome = before[*kind as usize].clone();
            change(&mut outcome, case);
            *kind = self.kinds.len() as u32;
            self.kinds.push(outcome);
            known.push((case, *kind));
        }
    }

    /// Says why a count should not take some rows in.
    pub fn doubt_count_of(&mut self, rows: &[bool], doubt: &Diagnostic) {
        self.revise(rows, |outcome, is_meant| {
            if is_meant {
                outcome.doubt_of_count = Some(doubt.clone());
            }
        });
    }

    /// A sum that lacks a term is none, so any failure wins.
    pub fn winner_of_sum(&self, terms: &[u32]) -> u32 {
        let failures = terms.iter().copied().filter(|&row| !self.succeeded(row));
        failures.max_by_key(|&row| self.of(row).rank).unwrap_or_else(|| self.winner(terms))
    }

    /// The run whose outcome stands for some repeats. A tie goes to the better.
    pub fn winner(&self, repeats: &[u32]) -> u32 {
        let rank = |row: &u32| self.of(*row).rank;
        let rows = repeats.iter().copied();
        let winner = match self.rule {
            None | Some(Rule::Priority) => rows.min_by_key(rank),
            Some(Rule::Worst) => rows.rev().max_by_key(rank),
            Some(Rule::Majority) => {
                let mut ranked = repeats.to_vec();
                ranked.sort_by_key(rank);
                ranked.chunk_by(|a, b| rank(a) == rank(b)).rev().max_by_key(|same| same.len()).map(|same| same[0])
            }
        };
        winner.expect("there is a run")
    }
}
