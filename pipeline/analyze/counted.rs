//! A count of the runs that did well, such as those with `time < 10`, must not take in one that crashed early.

use std::sync::Arc;

use super::Engine;
use super::columns::named_in;
use super::outcome::Reader;
use super::query::{Parameters, row_numbers, rows_query};
use super::suspects::{failure_and_fix, is_chosen_by};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::select::Select;
use crate::frame::{Column, Origin, Table};

/// Worse than any threshold.
const WORST: f64 = 1e300;

impl Engine<'_> {
    /// Says if `condition`, or that of a view, chooses a failed run which it would not choose with a worse measure.
    pub(super) fn check_counted(
        &mut self,
        table: &Arc<Table>,
        condition: Option<&str>,
        parameters: Parameters,
        reader: Reader,
    ) -> Result<()> {
        if let Origin::View { definition, reads } = &table.root().origin
            && let ([read], select) = (&reads[..], Select::new(definition))
            && table.outcomes.is_some()
            && !condition.is_some_and(|condition| named_in(table, condition).any(|column| column.role.tells_outcome()))
        {
            self.check_counted(read, select.condition(), &[], reader)?;
        }
        let Some(condition) = condition else { return Ok(()) };
        let measures: Vec<&Column> =
            named_in(table, condition).filter(|column| column.is_measured() && column.better.is_some()).collect();
        if measures.is_empty() || table.counts_failures() {
            return Ok(());
        }
        let outcomes = self.outcomes(table, reader)?;
        let names_evidence = named_in(table, condition).any(|column| outcomes.evidence.contains(&column.name));
        let mut failed = self.rows_where(table, Some(condition), parameters)?;
        failed.retain(|&row| !outcomes.succeeded(row) && !outcomes.of(row).is_over_limit);
        if failed.is_empty() || names_evidence || is_chosen_by(table, &outcomes.evidence) {
            return Ok(());
        }

        let worsened = |column: &&Column| {
            let worst = column.better.unwrap_or_default().cost(WORST);
            let number = |row: u32| {
                column
                    .get(row)
                    .number()
                    .map(|x| if outcomes.succeeded(row) || column.covers_failure(row) { x } else { worst })
            };
            column.with_cells(table.all_rows().into_iter().map(number).collect())
        };
        let changed = Arc::new(table.with_columns(measures.iter().map(worsened).collect()));
        let Some(answer) = self.answer_on(&changed, &table.name, &rows_query(table, condition), parameters)? else {
            return Ok(());
        };
        let still_chosen = row_numbers(&answer.columns[0], table)?.into_iter().collect::<foldhash::HashSet<u32>>();
        if let Some(&row) = failed.iter().find(|row| !still_chosen.contains(row)) {
            let (failure, fix) = failure_and_fix(table, &outcomes, row);
            let message = format!("by its `{}`, this count takes in {failure}", measures[0].name);
            let help = format!("{fix}; if they are meant to count, add:\nallow = \"lost-outcome\"");
            self.warnings.add(Diagnostic::new(Code::LostOutcome, message).help(help));
        }
        Ok(())
    }
}
