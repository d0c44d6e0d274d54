//! The runs behind a `[value]`: an average goes by `summarise`, and other SQL must not rest on what is doubtful.

use std::sync::Arc;

use indexmap::IndexMap;

use super::calls::{Call, calls, only_call};
use super::columns::{is_quotient, named_in, unlike_terms};
use super::counted::Chosen;
use super::each::{Group, GroupRows};
use super::formulas::reads_other_rows;
use super::moves::Asked;
use super::outcome::Reader;
use super::pairing::{PAIR, picks_a_tool};
use super::summarise::checks::NamedTotals;
use super::summarise::{Summariser, checks};
use super::suspects::{Suspect, is_expense, suspects};
use super::values::Computed;
use super::{Engine, outcome};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::select::enclosed;
use crate::base::sql::tokens::has_any;
use crate::frame::{Better, Cell, Column, Outcomes, Provenance, Role, Rows, Table};
use crate::sniff::dimension::{may_be_result, may_be_setting_or_result};
use crate::stats::Aggregate;

/// What all groups of a section share on one table.
pub struct SharedByGroups {
    pub outcomes: Arc<Outcomes>,
    pub better: Option<Better>,
    /// By the call that each answers; `None` for one that is left to SQL.
    pub summarisers: IndexMap<String, Option<Summariser>>,
    pub totals: NamedTotals,
    pub suspects: Option<Vec<Suspect>>,
}

impl SharedByGroups {
    pub fn new(table: &Table, outcomes: Arc<Outcomes>, better: Option<Better>) -> Self {
        Self { outcomes, better, summarisers: IndexMap::new(), totals: NamedTotals::of(table), suspects: None }
    }
}

/// Whether it is a share of runs, as `avg(status = 'ok')` is.
fn is_of_outcomes(table: &Table, call: &Call) -> bool {
    call.column().is_none() && named_in(table, call.measure).any(|term| term.role.tells_outcome())
}

impl Engine<'_> {
    fn summariser(
        &mut self,
        reader: Reader,
        call: &Call,
        table: &Arc<Table>,
        group: &Group,
        runs: &SharedByGroups,
    ) -> Result<Summariser> {
        let table = match call.column() {
            Some(name) => self.with_columns(None, table, &[name], &[])?,
            None => Arc::new(table.with_columns(vec![self.computed(Some(reader), table, call.measure)?])),
        };
        let mut measures = vec![table.locate(&table.numbers(call.column().unwrap_or(call.measure))?.name)?];
        let terms = named_in(&table, call.measure).filter(|term| term.is_measured());
        measures.extend(terms.filter_map(|term| table.position(&term.name)));
        let by: Vec<usize> = group.parameters().iter().filter_map(|(name, _)| table.position(name)).collect();
        let mut summariser = Summariser::over(
            &table,
            &runs.outcomes,
            &table.all_rows(),
            &by,
            &measures,
            call.aggregate.unwrap_or_default(),
        );
        summariser.better = runs.better.or(summariser.better);
        Ok(summariser)
    }

    /// A call within `formula`. `None` if it is left to SQL: it is of no result, or failures were chosen on purpose.
    pub(super) fn summarised(
        &mut self,
        reader: Reader,
        formula: &str,
        call: &Call,
        found: &GroupRows,
        group: &Group,
        runs: &mut SharedByGroups,
    ) -> Result<Option<Computed>> {
        let (table, is, aggregate) = (&found.table, &formula[call.bytes.clone()], call.aggregate.unwrap_or_default());
        let condition =
            [found.condition.as_deref(), call.filter].map(|part| enclosed(part.unwrap_or("1"))).join(" AND ");
        let filtered =
            call.filter.map(|_| self.rows_where(table, Some(&condition), &group.parameters())).transpose()?;
        let rows = filtered.as_ref().unwrap_or(&found.rows);
        let is_on_purpose = Chosen::by(table, rows, Some(&condition)).are_failures_on_purpose(&runs.outcomes);
        // Failed runs spent time and memory too, but set no record.
        let measure = call.column().and_then(|name| table.find(name));
        let better = runs.better.or(measure.and_then(|measure| measure.better));
        let is_no_cost = better.map_or(measure.is_some_and(|it| it.is_never_summed), |better| better == Better::Higher);
        let has_failures = rows.iter().any(|&row| !runs.outcomes.succeeded(row));
        let is_record = has_failures && (aggregate == Aggregate::Min || is_no_cost);
        if !(aggregate.is_average() || is_record) || is_on_purpose {
            return Ok(None);
        }
        if !runs.summarisers.contains_key(is) {
            let is_of_results = named_in(table, call.measure).any(may_be_result)
                || reads_other_rows(call.measure)
                || (aggregate.is_average() && is_of_outcomes(table, call));
            let summariser =
                if is_of_results { Some(self.summariser(reader, call, table, group, runs)?) } else { None };
            runs.summarisers.insert(is.to_owned(), summariser);
        }
        let Some(summariser) = &runs.summarisers[is] else {
            let doubt = |column| setting_or_result(table, column, rows, &runs.outcomes);
            if let Some(doubt) = named_in(table, call.measure).find_map(doubt) {
                self.warnings.add(doubt);
            }
            return Ok(None);
        };
        let (outcomes, column) = (&summariser.outcomes, summariser.column());
        outcome::raise_doubts(outcomes, column, rows, &mut self.warnings);
        summariser.check_mark(rows, &mut self.warnings);
        runs.totals.check(table, column, rows, &[], &mut self.warnings);
        let summary = summariser.summary(rows);
        if aggregate == Aggregate::Geomean && summary.value.is_none() && !summary.rows.is_empty() {
            return Ok(None);
        }

        let is_ranked = aggregate == Aggregate::Median && summary.value.is_some();
        if !summary.unsolved.is_empty() && aggregate.is_average() && !is_ranked {
            // A row's status may be about the other run of a pair.
            let is_of_others =
                runs.outcomes.solved.is_none() && summary.unsolved.iter().any(|&row| column.is_of_other_run(row));
            // Averages of different rows would no longer cover the same benchmarks.
            let picks_rows = call.filter.is_some() || !column.on_failure.is_empty();
            let is_doubtful = if calls(formula).len() > 1 { picks_rows } else { is_of_others };
            let warning = of_failed_benchmarks(is, aggregate, is_doubtful, picks_a_tool(table, call));
            for &failed in &summary.unsolved {
                self.warnings.add_case(warning.clone(), table.row_name(failed));
            }
        }
        let reason = |&row: &u32| (row, if outcomes.succeeded(row) { "has no value" } else { "failed" });
        let left_out = summary.failed.iter().filter(|&&row| !column.covers_failure(row)).map(reason).collect();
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
        asked: Asked,
        runs: &mut SharedByGroups,
    ) -> Result<()> {
        let GroupRows { table, rows, .. } = found;
        let read = asked.answer.read.iter().filter(|(name, _)| name.eq_ignore_ascii_case(&table.name));
        let mut read: Vec<&Column> = read.filter_map(|(_, column)| table.find(column)).collect();
        let terms = Vec::from_iter(named_in(table, is));
        // What only the condition reads is no term of the number.
        read.retain(|column| {
            runs.outcomes.evidence.contains(&column.name) || terms.iter().any(|term| term.name == column.name)
        });
        for suspect in runs.suspects.get_or_insert_with(|| suspects(table, &runs.outcomes, &read, asked.sql)).iter() {
            let is_fine = suspect.is_of_outcomes
                && is_expense(is)
                && read.iter().all(|column| !column.is_measured() || column.better == Some(Better::Lower));
            let may_matter = reads_other_rows(is) || rows.iter().any(|&row| suspect.rows[row as usize]);
            if !is_fine && may_matter && self.rests_on(suspect, asked)? {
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
            if has_any(is, &["sum", "total"]) {
                runs.totals.check(table, column, rows, &[], &mut self.warnings);
            }
        }
        if let Some(Call { aggregate: Some(Aggregate::Sum), measure, .. }) = only_call(is)
            && rows.len() > 1
        {
            let is_ratio = !measure.contains(')') && is_quotient(measure, &terms);
            if is_ratio || table.find(measure).is_some_and(|column| column.is_never_summed) {
                self.warnings.add(checks::summed_ratio(measure));
            }
        }
        Ok(())
    }
}

/// An average takes in the failed runs of a setting, and leaves out those of a result, so it has to be known which.
fn setting_or_result(table: &Table, column: &Column, rows: &[u32], outcomes: &Outcomes) -> Option<Diagnostic> {
    if table.counts_failures() || !may_be_setting_or_result(column) {
        return None;
    }
    let &failed = rows.iter().find(|&&row| !outcomes.succeeded(row) && !column.get(row).is_null())?;
    let name = &column.name;
    let message = format!("`{name}` may be a setting or a result, and this number takes in a failed run");
    let fix = format!(
        "if it is a setting, give it the role \"parameter\"; else add to the source:\nroles = {{ {name} = \"measure\" }}"
    );
    Some(table.at_row(failed, Diagnostic::new(Code::LostOutcome, message).help(fix)))
}

/// What the average `is` does with a benchmark that failed.
fn of_failed_benchmarks(is: &str, aggregate: Aggregate, is_doubtful: bool, is_of_one_tool: bool) -> Diagnostic {
    let what = if aggregate == Aggregate::Median { "counts as worse than any other" } else { "is left out" };
    let code = if is_doubtful { Code::LostOutcome } else { Code::MissingRuns };
    let fix = if is_doubtful && is_of_one_tool { PAIR } else { "to take only the successes, choose them with `where`" };
    Diagnostic::new(code, format!("in `{is}`, a benchmark that failed {what}"))
        .help(format!("{fix}; to take every run as it stands, add `solved = \"true\"` and `limit = inf`"))
}
