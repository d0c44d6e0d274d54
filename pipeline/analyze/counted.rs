//! A count of the runs that did well, such as those with `time < 10`, must not take in one that crashed early.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Engine;
use super::columns::named_in;
use super::outcome::Reader;
use super::query::{Parameters, row_numbers, rows_query};
use super::suspects::{failure_and_fix, is_chosen_by, worsened};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::frame::{Column, Outcomes, Table};

/// Some rows, and the condition that chose them.
#[derive(Clone, Copy)]
pub struct Chosen<'a> {
    pub table: &'a Arc<Table>,
    pub rows: &'a [u32],
    pub condition: Option<&'a str>,
    pub parameters: Parameters<'a>,
    /// The part of the condition that says what the rows are meant to be: all of it, but for a bucket.
    pub intent: Option<&'a str>,
}

impl<'a> Chosen<'a> {
    pub fn by(table: &'a Arc<Table>, rows: &'a [u32], condition: Option<&'a str>) -> Self {
        Self { table, rows, condition, parameters: &[], intent: condition }
    }

    fn measures(&self) -> Vec<&'a Column> {
        let named = named_in(self.table, self.condition.unwrap_or(""));
        named
            .filter(|column| column.better.is_some() && column.is_measured() && !self.table.counts_failures())
            .collect()
    }

    /// Whether they are failed runs alone, and were chosen for that.
    pub fn are_failures_on_purpose(&self, outcomes: &Outcomes) -> bool {
        let names_status = self.intent.is_some_and(|intent| outcomes.are_named_in(intent));
        self.rows.iter().all(|&row| !outcomes.succeeded(row)) && (names_status || is_chosen_by(self.table, outcomes))
    }
}

/// Failed runs that a condition would not choose if their measures were worse.
pub struct Flattered {
    pub doubt: Diagnostic,
    pub rows: HashSet<u32>,
}

/// What all groups of a section share on one table.
pub struct Probe {
    outcomes: Arc<Outcomes>,
    /// By a measure's name, the table in which its failed runs are at their worst.
    worsened: HashMap<String, Arc<Table>>,
    /// One run is enough for a section, and each takes a pass over the table to describe.
    has_found_one: bool,
}

impl Probe {
    pub fn new(outcomes: Arc<Outcomes>) -> Self {
        Self { outcomes, worsened: HashMap::default(), has_found_one: false }
    }
}

impl Engine<'_> {
    pub(super) fn flattered(&mut self, chosen: &Chosen, probe: &mut Probe) -> Result<Option<Flattered>> {
        let (Chosen { table, rows, parameters, .. }, outcomes) = (*chosen, &probe.outcomes);
        let names_status = chosen.intent.is_some_and(|intent| outcomes.are_named_in(intent));
        let has_crashed = |row: u32| outcomes.may_have_failed(row, names_status) && !outcomes.of(row).is_over_limit;
        if !rows.iter().any(|&row| has_crashed(row)) || chosen.are_failures_on_purpose(outcomes) {
            return Ok(None);
        }
        for measure in chosen.measures() {
            let worsen =
                || worsened(table, &[measure], |_, row| has_crashed(row) && !measure.covers_failure(row), false);
            let worse = probe.worsened.entry(measure.name.clone()).or_insert_with(worsen);
            let sql = rows_query(table, chosen.condition.unwrap_or("1"));
            let Some(answer) = self.answer_on(worse, &sql, parameters)? else { continue };
            let still_chosen: HashSet<u32> = row_numbers(&answer.columns[0], table)?.into_iter().collect();
            let flattered = || rows.iter().copied().filter(|row| has_crashed(*row) && !still_chosen.contains(row));
            let Some(first) = flattered().next() else { continue };
            let (failure, mut fix) = failure_and_fix(table, outcomes, first);
            if chosen.intent != chosen.condition {
                fix = "give failed runs a bucket of their own, as the first case".to_owned();
            }
            let doubt = Diagnostic::new(
                Code::LostOutcome,
                format!("by its `{}`, this condition takes in {failure}", measure.name),
            )
            .help(format!("{fix}; if they are meant to count, add:\nallow = \"lost-outcome\""));
            let doubt = outcomes.of(first).doubt.clone().unwrap_or(doubt);
            return Ok(Some(Flattered { doubt, rows: flattered().collect() }));
        }
        Ok(None)
    }

    /// Says if the count of some rows takes in a failed run for its measure, here or in a view.
    pub(super) fn check_counted(&mut self, chosen: &Chosen, reader: Reader) -> Result<()> {
        if let Some(carried) = &chosen.table.outcomes
            && let Some(doubt) = chosen.rows.iter().find_map(|&row| carried.of(row).doubt_of_count.as_ref())
        {
            self.warnings.add(doubt.clone());
        }
        for &at in reader.shown {
            chosen.table.columns[at].raise_doubts_of_filled(chosen.rows, &mut self.warnings);
        }
        if chosen.measures().is_empty() {
            return Ok(());
        }
        let mut probe = match self.probes(reader).counts.remove(&chosen.table.name) {
            Some(probe) => probe,
            None => Probe::new(self.outcomes(chosen.table, reader)?),
        };
        if !probe.has_found_one
            && let Some(flattered) = self.flattered(chosen, &mut probe)?
        {
            probe.has_found_one = true;
            self.warnings.add(flattered.doubt.at(&self.recipe.place(reader.path)));
        }
        self.probes(reader).counts.insert(chosen.table.name.clone(), probe);
        Ok(())
    }
}
