//! The runs behind a `[value]`: an average goes by `summarise`, and other SQL must not rest on what is doubtful.

use std::sync::Arc;

use indexmap::IndexMap;

use super::calls::{Call, calls, only_call};
use super::columns::{is_quotient, named_in, unlike_terms};
use super::each::{Group, GroupRows};
use super::query::Parameters;
use super::sql::Answer;
use super::summarise::{Summariser, checks};
use super::suspects::{StatusUse, Suspect, is_chosen_by, is_expense, suspects};
use super::values::Computed;
use super::{Engine, outcome};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::tokens::has_any;
use crate::frame::{Better, Cell, Column, Outcomes, Provenance, Role, Rows};
use crate::stats::Aggregate;

/// What all groups of a section share on one table.
pub struct SharedByGroups {
    pub outcomes: Arc<Outcomes>,
    /// By the call that each answers.
    pub summarisers: IndexMap<String, Summariser>,
    /// Some row is named like a total.
    pub has_totals: bool,
    pub suspects: Option<Vec<Suspect>>,
}

impl Engine<'_> {
    /// `None` if it is left to SQL: it is of no measure, it is a test such as `time < 10`, or failures were chosen on purpose.
    pub(super) fn summarised(
        &mut self,
        formula: &str,
        call: &Call,
        found: &GroupRows,
        group: &Group,
        runs: &mut SharedByGroups,
    ) -> Result<Option<Computed>> {
        let GroupRows { table, rows, condition, .. } = found;
        let (is, measure, aggregate) =
            (&formula[call.bytes.clone()], &*call.measure, call.aggregate.unwrap_or_default());
        let evidence = &runs.outcomes.evidence;
        let names_evidence = |sql: &str| named_in(table, sql).any(|column| evidence.contains(&column.name));
        let is_chosen = condition.as_deref().is_some_and(names_evidence) || is_chosen_by(table, evidence);
        let has_failures_only = rows.iter().all(|&row| !runs.outcomes.succeeded(row));
        let is_chosen_by_filter = call.is_filtered && names_evidence(measure);
        let is_test = !has_any(measure, &["case", "iif"]) && has_any(measure, &["<", ">", "=", "is", "coalesce"]);
        let is_measure = |column: &Column| column.is_measured() || column.rests_on_measures.is_some();
        if !named_in(table, measure).any(is_measure)
            || is_test
            || is_chosen_by_filter
            || (is_chosen && has_failures_only)
        {
            return Ok(None);
        }
        // Failed runs spent time and memory too, but set no record.
        let best = table.find(measure).and_then(|column| column.better);
        let has_failures = rows.iter().any(|&row| !runs.outcomes.succeeded(row));
        let is_record = has_failures && (aggregate == Aggregate::Min || best == Some(Better::Higher));
        if !aggregate.is_average() && !is_record {
            return Ok(None);
        }
        if !runs.summarisers.contains_key(is) {
            let table = self.with_columns(table, &[measure], &[])?;
            let at = table.locate(&table.numbers(measure.trim_matches('"'))?.name)?;
            let by: Vec<usize> = group.parameters().iter().filter_map(|(name, _)| table.position(name)).collect();
            let terms = named_in(&table, measure).filter(|column| column.is_measured());
            let measures =
                Vec::from_iter([at].into_iter().chain(terms.filter_map(|column| table.position(&column.name))));
            let summariser = Summariser::over(&table, &runs.outcomes, &table.all_rows(), &by, &measures, aggregate);
            runs.summarisers.insert(is.to_owned(), summariser);
        }
        let summariser = &runs.summarisers[is];
        let outcomes = &summariser.outcomes;
        let column = summariser.column();
        outcome::raise_doubts(outcomes, column, rows, &mut self.warnings);
        summariser.check_mark(rows, &mut self.warnings);
        if runs.has_totals {
            checks::counted_twice(table, column, rows, &[], &mut self.warnings);
        }
        let summary = summariser.summary(rows);
        if aggregate == Aggregate::Geomean && summary.value.is_none() && !summary.rows.is_empty() {
            return Ok(None);
        }

        let reason = |&row: &u32| (row, if outcomes.succeeded(row) { "has no value" } else { "failed" });
        let left_out: Arc<[_]> =
            summary.failed.iter().filter(|&&row| !column.covers_failure(row)).map(reason).collect();
        let is_whole = summary.covered == summary.benchmarks
            || !aggregate.is_average()
            || (aggregate == Aggregate::Median && summary.value.is_some());
        if !is_whole && let Some(&(failed, _)) = left_out.iter().find(|&&(row, _)| !outcomes.succeeded(row)) {
            let what = if aggregate == Aggregate::Median { "counts as worse than any other" } else { "is left out" };
            // Averages of different rows would no longer cover the same benchmarks.
            let code = if column.rests_on_measures.is_some() && calls(formula).len() > 1 {
                Code::LostOutcome
            } else {
                Code::MissingRuns
            };
            let warning = Diagnostic::new(code, format!("in `{is}`, a benchmark that failed {what}"))
                .help("to take only the successes, choose them with `where`; to take every run as it stands, add `solved = \"true\"`");
            self.warnings.add_case(warning, table.row_name(failed));
        }
        let mut used = summary.rows;
        used.sort_unstable();
        let provenance = Provenance { rows: Some(Rows::new(table, used)), left_out, ..found.provenance(is) };
        Ok(Some(Computed { value: Cell::from(summary.value).to_value(), provenance, unit: column.unit.clone() }))
    }

    /// Says what is doubtful about the answer of `is`.
    pub(super) fn check_sql(
        &mut self,
        is: &str,
        found: &GroupRows,
        (sql, parameters): (&str, Parameters),
        answer: &Answer,
        runs: &mut SharedByGroups,
    ) -> Result<()> {
        let GroupRows { table, rows, .. } = found;
        let read = answer.read.iter().filter(|(name, _)| name.eq_ignore_ascii_case(&table.name));
        let mut read: Vec<&Column> = read.filter_map(|(_, column)| table.find(column)).collect();
        let terms = Vec::from_iter(named_in(table, is));
        // What only the condition reads is no term of the number.
        read.retain(|column| {
            runs.outcomes.evidence.contains(&column.name) || terms.iter().any(|term| term.name == column.name)
        });
        for suspect in runs
            .suspects
            .get_or_insert_with(|| suspects(table, &runs.outcomes, &read, StatusUse::of(sql, table, &runs.outcomes)))
            .iter()
        {
            let is_fine = suspect.is_of_outcomes
                && is_expense(is)
                && read.iter().all(|column| !column.is_measured() || column.better == Some(Better::Lower));
            if !is_fine
                && rows.iter().any(|&row| suspect.rows[row as usize])
                && self.moved_by(suspect, &table.name, sql, parameters, answer)?[0].is_some()
            {
                self.warnings.add(suspect.message.clone());
            }
        }
        if let Some(doubt) = unlike_terms(is, &terms) {
            self.warnings.add(doubt);
        }
        for column in read.into_iter().filter(|column| column.is_measured() && rows.len() > 1) {
            let converts = terms.iter().any(|other| matches!(other.role, Role::Unit | Role::Metric));
            if !converts && let Some(doubt) = checks::unlike_units(table, column, rows) {
                self.warnings.add(doubt);
            }
            if runs.has_totals && has_any(is, &["sum", "total"]) {
                checks::counted_twice(table, column, rows, &[], &mut self.warnings);
            }
        }
        if let Some(Call { aggregate: Some(Aggregate::Sum), measure, .. }) = only_call(is)
            && rows.len() > 1
        {
            let is_ratio = !measure.contains(')') && is_quotient(&measure, &terms);
            if is_ratio || table.find(&measure).is_some_and(|column| column.is_never_summed) {
                self.warnings.add(checks::summed_ratio(&measure));
            }
        }
        Ok(())
    }
}
