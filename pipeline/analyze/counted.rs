//! A count of the runs that did well, such as those with `time < 10`, must not take in one that crashed early.

use std::sync::Arc;

use foldhash::HashSet;

use super::Engine;
use super::columns::named_in;
use super::outcome::Reader;
use super::query::{Parameters, row_numbers, rows_query};
use super::suspects::{changed, failure_and_fix, is_chosen_by};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::frame::{Column, Outcomes, Table};

/// Some rows, and the condition that chose them.
#[derive(Clone, Copy)]
pub struct Chosen<'a> {
    pub table: &'a Arc<Table>,
    pub rows: &'a [u32],
    pub condition: Option<&'a str>,
    pub parameters: Parameters<'a>,
    /// The part of the condition that says what the rows are meant to be.
    pub intent: Option<&'a str>,
}

impl<'a> Chosen<'a> {
    pub fn by(table: &'a Arc<Table>, rows: &'a [u32], condition: Option<&'a str>) -> Self {
        Self { table, rows, condition, parameters: &[], intent: condition }
    }

    fn measure(&self) -> Option<&'a Column> {
        named_in(self.table, self.condition?).find(|column| has_direction(column) && !self.table.counts_failures())
    }
}

/// Failed runs that a condition would not choose if their measures were worse.
pub struct Flattered {
    pub doubt: Diagnostic,
    pub rows: HashSet<u32>,
}

/// What all groups of a section share on one table: its outcomes, and the table with its failed runs at their worst.
pub type Probe = (Arc<Outcomes>, Option<Arc<Table>>);

fn has_direction(column: &Column) -> bool {
    column.better.is_some() && column.is_measured()
}

impl Engine<'_> {
    pub(super) fn flattered(
        &mut self,
        chosen: &Chosen,
        outcomes: &Outcomes,
        worsened: &mut Option<Arc<Table>>,
    ) -> Result<Option<Flattered>> {
        let Chosen { table, rows, parameters, .. } = *chosen;
        let (Some(measure), Some(condition)) = (chosen.measure(), chosen.condition) else { return Ok(None) };
        let has_crashed = |row: u32| !outcomes.succeeded(row) && !outcomes.of(row).is_over_limit;
        let names_status =
            chosen.intent.is_some_and(|intent| outcomes.are_named_in(intent)) || is_chosen_by(table, outcomes);
        if !rows.iter().any(|&row| has_crashed(row)) || (names_status && outcomes.all_failed(rows)) {
            return Ok(None);
        }
        let worsened = worsened.get_or_insert_with(|| {
            let measures: Vec<&Column> = table.columns.iter().filter(|column| has_direction(column)).collect();
            changed(table, &measures, |column, row| has_crashed(row) && !column.covers_failure(row), false)
        });
        let Some(answer) = self.answer_on(worsened, &table.name, &rows_query(table, condition), parameters)? else {
            return Ok(None);
        };
        let still_chosen: HashSet<u32> = row_numbers(&answer.columns[0], table)?.into_iter().collect();
        let flattered = || rows.iter().copied().filter(|row| has_crashed(*row) && !still_chosen.contains(row));
        let Some(first) = flattered().next() else { return Ok(None) };
        let (failure, fix) = failure_and_fix(table, outcomes, first);
        let doubt =
            Diagnostic::new(Code::LostOutcome, format!("by its `{}`, this condition takes in {failure}", measure.name))
                .help(format!("{fix}; if they are meant to count, add:\nallow = \"lost-outcome\""));
        Ok(Some(Flattered { doubt, rows: flattered().collect() }))
    }

    /// Says if the count of some rows takes in a failed run for its measure, here or in a view.
    pub(super) fn check_counted(&mut self, chosen: &Chosen, reader: Reader) -> Result<()> {
        if let Some(carried) = &chosen.table.outcomes
            && let Some(doubt) = chosen.rows.iter().find_map(|&row| carried.of(row).doubt_of_count.as_ref())
        {
            self.warnings.add(doubt.clone());
        }
        let key = (reader.path.join("."), chosen.table.name.clone());
        // One such run is enough for a section, and each takes a pass over the table to describe.
        if chosen.measure().is_none() || matches!(self.probes.get(&key), Some(None)) {
            return Ok(());
        }
        let (outcomes, mut worsened) = match self.probes.remove(&key).flatten() {
            Some(probe) => probe,
            None => (self.outcomes(chosen.table, reader)?, None),
        };
        let flattered = self.flattered(chosen, &outcomes, &mut worsened)?;
        self.probes.insert(key, flattered.is_none().then_some((outcomes, worsened)));
        if let Some(flattered) = flattered {
            self.warnings.add(flattered.doubt.at(&self.recipe.place(reader.path)));
        }
        Ok(())
    }
}
