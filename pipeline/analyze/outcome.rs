//! Which rows of a table are successes, for comparisons, consolidation, tables and figures alike.

use super::Engine;
use super::query::enclosed;
use crate::base::diagnostic::Result;
use crate::base::sql::tokens;
use crate::frame::{Authority, Cell, Column, Role, Table};
use crate::sniff::status::{Interpreter, KILLED_BY_TIMEOUT, Meaning};

pub struct Outcomes {
    pub succeeded: Vec<bool>,
    /// Without a status, the rows of which `solved` is plainly false rather than NULL, in order.
    refuted: Vec<u32>,
    /// The rows that failed only by a limit on one of the columns, in order.
    timed_out: Vec<u32>,
    status_column: Option<usize>,
    /// The recipe says which rows are successes.
    is_stated: bool,
    /// Without a status, the columns of which any may fail a run, each with the rows that it fails.
    witnesses: Vec<(usize, Vec<bool>)>,
    /// The status, or the verdict that overrules it; `None` if there is none or the recipe says.
    decisive: Option<usize>,
    /// Columns that have no say, though they may tell of a failure.
    pub(super) unheard: Vec<usize>,
}

fn with_role(table: &Table, role: Role) -> impl Iterator<Item = usize> {
    (0..table.columns.len()).filter(move |&at| table.columns[at].role == role)
}

/// With no status to go by, a run that took exactly the limit was stopped there.
pub fn is_over(measure: f64, limit: f64, has_status: bool) -> bool {
    measure > limit || (measure == limit && !has_status)
}

/// The column named, else the one that `solved` tests, else the table's status or its only status of a part.
pub fn status_column(table: &Table, named: Option<&str>, solved: Option<&str>) -> Result<Option<usize>> {
    if let Some(name) = named {
        return table.locate(name).map(Some);
    }
    let tested = tokens::names(solved.unwrap_or(""));
    let is_tested = |column: &Column| column.role.holds_statuses() && tested.contains(&column.name.to_lowercase());
    let of_parts: Vec<usize> = with_role(table, Role::PartStatus).chain(with_role(table, Role::ExitStatus)).collect();
    let only_part = if let [only] = of_parts[..] { Some(only) } else { None };
    Ok(table.columns.iter().position(is_tested).or(with_role(table, Role::Status).next()).or(only_part))
}

impl Outcomes {
    /// Whether a measure is over the limit, if there is one.
    pub fn is_over(&self, x: f64, limit: Option<f64>) -> bool {
        limit.is_some_and(|limit| is_over(x, limit, self.has_status()))
    }

    /// Where the recipe does not say. The columns in `shown` are shown as names or as measures, and so fail no row.
    pub fn by_default(table: &Table, status_column: Option<usize>, shown: &[usize]) -> Self {
        let mut outcomes = Self::given(vec![true; table.len()], status_column);
        if let Some(status) = status_column {
            let decisive = with_role(table, Role::Verdict).next().unwrap_or(status);
            let interpreter = Interpreter::new(&table.columns[decisive]);
            outcomes.succeeded = table.columns[decisive].cells.map_distinct(|status| !interpreter.fails(status));
            outcomes.decisive = Some(decisive);
        } else {
            let is_summary = with_role(table, Role::SolvedCount).next().is_some();
            let roles = [Role::Verdict, Role::Solved, Role::Outcome, Role::ExitCode, Role::Failed];
            for at in roles.into_iter().flat_map(|role| with_role(table, role)) {
                let column = &table.columns[at];
                let may_count = is_summary && column.role.is_flag() && column.role_from == Authority::Guess;
                if !may_count && !shown.contains(&at) {
                    outcomes.hear(table, at);
                }
            }
        }
        let deciding = outcomes.deciding();
        for (at, column) in table.columns.iter().enumerate() {
            if column.role.tells_outcome() && !deciding.contains(&at) && !shown.contains(&at) {
                outcomes.unheard.push(at);
            }
        }
        outcomes.apply_limits(table);
        outcomes
    }

    fn given(succeeded: Vec<bool>, status_column: Option<usize>) -> Self {
        Self {
            succeeded,
            refuted: Vec::new(),
            timed_out: Vec::new(),
            status_column,
            is_stated: false,
            witnesses: Vec::new(),
            decisive: None,
            unheard: Vec::new(),
        }
    }

    /// Lets a column fail the runs that it plainly says failed.
    fn hear(&mut self, table: &Table, at: usize) {
        let interpreter = Interpreter::new(&table.columns[at]);
        let failed = table.columns[at].cells.map_distinct(|cell| interpreter.meaning(cell) == Meaning::Failure);
        for (succeeded, &failed) in self.succeeded.iter_mut().zip(&failed) {
            *succeeded &= !failed;
        }

        self.witnesses.push((at, failed));
    }

    fn apply_limits(&mut self, table: &Table) {
        for column in &table.columns {
            let Some(limit) = column.limit else { continue };
            for row in table.all_rows() {
                let is_late = column.get(row).number().is_some_and(|x| is_over(x, limit, self.has_status()));
                if is_late && self.succeeded[row as usize] {
                    self.succeeded[row as usize] = false;
                    self.timed_out.push(row);
                }
            }
        }
        self.timed_out.sort_unstable();
    }

    /// The outcomes of some rows, for a table that has those rows and the same columns.
    pub fn take(&self, rows: &[u32]) -> Self {
        let flags = |all: &[bool]| rows.iter().map(|&row| all[row as usize]).collect();
        let among =
            |all: &[u32]| (0..).zip(rows).filter(|(_, row)| all.binary_search(row).is_ok()).map(|(at, _)| at).collect();
        Self {
            succeeded: flags(&self.succeeded),
            refuted: among(&self.refuted),
            timed_out: among(&self.timed_out),
            witnesses: self.witnesses.iter().map(|(at, failed)| (*at, flags(failed))).collect(),
            unheard: self.unheard.clone(),
            ..*self
        }
    }

    /// Whether only a flag or an exit code failed a run, so that a measure over the limit tells more.
    pub fn is_unexplained(&self, table: &Table, row: u32) -> bool {
        !self.is_stated && self.status(table, row).text().is_none()
    }

    /// A run's status; without one, what failed it.
    pub fn status<'t>(&self, table: &'t Table, row: u32) -> Cell<'t> {
        if self.timed_out.binary_search(&row).is_ok() {
            return Cell::Text("timeout");
        }
        if let Some(status) = self.status_column {
            return table.columns[status].get(row);
        }
        let failing =
            self.witnesses.iter().filter(|(_, failed)| failed[row as usize]).map(|(at, _)| &table.columns[*at]);
        let mut reasons = failing.filter_map(|column| match column.role {
            Role::Verdict | Role::Solved => None,
            Role::Failed => Some(Cell::Text(&column.name)),
            Role::ExitCode if column.get(row).number() == Some(KILLED_BY_TIMEOUT) => Some(Cell::Text("timeout")),
            _ => Some(column.get(row)),
        });
        reasons.next().unwrap_or(Cell::Null)
    }

    /// Whether anything says how the run ended.
    pub fn is_known(&self, table: &Table, row: u32) -> bool {
        let is_failed = self.witnesses.iter().any(|(_, failed)| failed[row as usize]);
        is_failed || !self.status(table, row).is_null() || self.refuted.binary_search(&row).is_ok()
    }

    pub fn status_column(&self) -> Option<usize> {
        self.status_column
    }

    /// Whether a run can be told to have succeeded at exactly the limit.
    pub fn has_status(&self) -> bool {
        self.is_stated || self.status_column.is_some()
    }

    /// The columns that `succeeded` rests on, unless the recipe says.
    pub(super) fn deciding(&self) -> Vec<usize> {
        if self.witnesses.is_empty() { Vec::from_iter(self.decisive) } else { self.witnesses().collect() }
    }

    /// The columns that decide in place of a status.
    pub fn witnesses(&self) -> impl Iterator<Item = usize> {
        self.witnesses.iter().map(|(at, _)| *at)
    }
}

impl Engine<'_> {
    /// By the condition `solved`, else by what the table's columns say.
    pub fn outcomes(
        &mut self,
        table: &Table,
        solved: Option<&str>,
        status: Option<&str>,
        shown: &[usize],
    ) -> Result<Outcomes> {
        let status_column = status_column(table, status, solved)?;
        let Some(solved) = solved else { return Ok(Outcomes::by_default(table, status_column, shown)) };
        let mut outcomes = Outcomes { is_stated: true, ..Outcomes::given(vec![false; table.len()], status_column) };
        for row in self.rows_where(table, Some(solved), &[])? {
            outcomes.succeeded[row as usize] = true;
        }
        if status_column.is_none() {
            outcomes.refuted = self.rows_where(table, Some(&format!("NOT {}", enclosed(solved))), &[])?;
        }
        outcomes.apply_limits(table);
        Ok(outcomes)
    }
}
