//! The total of a column's entries, and what it rests on.

use super::fields::{Context, Field};
use super::model::{Content, Entry, Row, Trace};
use crate::analyze::summarise::{population, with_failures};
use crate::base::diagnostic;
use crate::frame::{Better, Cell, Column, Provenance, Rows};
use crate::stats::Aggregate;
use crate::text::number;

impl Context<'_> {
    /// What the terms of a total rest on together. `None` if one is a plain cell of the source.
    fn provenance_of_terms(&self, terms: &[&Trace]) -> Option<Provenance> {
        let mut uses = Vec::new();
        let mut parts = Vec::new();
        for term in terms {
            let provenance = match term {
                Trace::NamedValue(key) => {
                    uses.push(key.clone());
                    &self.named_values.0.get(key)?.provenance
                }
                Trace::Provenance(provenance) => provenance,
                Trace::Rows(..) => return None,
            };
            parts.push(provenance.rows.as_ref());
        }
        let rows = parts.into_iter().collect::<Option<Vec<_>>>().and_then(|parts| Rows::union(&parts));
        Some(Provenance { rows, uses, ..Provenance::default() })
    }

    /// Whether a cell has failed with its run. An empty one that a formula has given a failed run has not.
    pub fn has_failed(&self, column: &Column, row: u32) -> bool {
        column.has_failed(self.outcomes, row) && !column.covers_failure(row)
    }

    pub fn direction(&self, field: &Field) -> Option<Better> {
        self.display.better.or(field.best).or(field.column.and_then(|column| column.better))
    }

    /// Which rows count in the totals of a field that stand side by side: those that have a number in all its `columns`.
    /// `None` if each total covers its own rows.
    pub fn common_rows(&self, field: &Field, rows: &[&Row], columns: &[usize]) -> Option<Vec<bool>> {
        let is_paired = field.relative.is_some();
        let is_common =
            population::is_shared(population::chosen(self.display.population, field.total()?, is_paired), is_paired);
        let has_number =
            |row: &Row, column: usize| row.entries[column].content == Content::Number && !row.entries[column].is_flawed;
        let rivals: Vec<usize> =
            columns.iter().copied().filter(|&column| rows.iter().any(|row| has_number(row, column))).collect();
        // Where nothing was counted, there is no row.
        let is_count = field.is_count && field.column.is_some_and(|column| !column.is_measured() && !column.is_rank);
        let counts = |row: &Row, column: usize| {
            let entry = &row.entries[column];
            has_number(row, column)
                || (is_count && entry.trace.is_none())
                || (entry.is_flawed && field.ranks_failures())
        };
        (is_common && rivals.len() > 1 && !self.table.is_tally)
            .then(|| rows.iter().map(|row| rivals.iter().all(|&column| counts(row, column))).collect())
    }

    /// The total of a column's entries, each with the row of the source that it shows.
    pub fn total<'e>(
        &self,
        field: &Field,
        entries: impl Iterator<Item = (&'e Entry, Option<u32>)>,
        common: Option<&[bool]>,
    ) -> Entry {
        let mut values = Vec::new();
        let mut rows = Vec::new();
        let mut traces = Vec::new();
        let mut is_flawed = false;
        let mut count = 0;
        let mut failures = 0;
        for (at, (entry, row)) in entries.enumerate() {
            if self.table.is_tally && row.is_none() {
                continue;
            }
            count += usize::from(entry.content != Content::Text);
            match (entry.content, entry.value.cell().number()) {
                (Content::Text, _) => {}
                _ if common.is_some_and(|common| !common[at]) => {}
                (Content::Number, Some(number))
                    if !entry.is_flawed || !field.column.is_some_and(Column::is_measured) =>
                {
                    values.push(number);
                    rows.extend(row);
                    traces.extend(&entry.trace);
                }
                _ => {
                    failures +=
                        usize::from(field.column.zip(row).is_some_and(|(column, row)| self.has_failed(column, row)));
                    is_flawed |= common.is_none();
                }
            }
        }
        let relation = field.relative.as_ref().map(|relative| relative.relation);
        let (true, Some(aggregate)) = (field.is_numeric, field.total()) else { return Entry::default() };
        let ranks_failures = field.ranks_failures() && failures > 0;
        let total = if ranks_failures {
            with_failures(aggregate, &values, failures, self.direction(field).unwrap_or_default())
        } else {
            relation.unwrap_or_default().average(aggregate, &values)
        };
        let Some(total) = total else {
            return if values.len() < count { self.absent() } else { Entry::default() };
        };
        let covered = common.map_or(values.len() + if ranks_failures { failures } else { 0 }, |common| {
            common.iter().filter(|&&counts| counts).count()
        });
        let coverage = if common.is_some() { &self.common_coverage } else { &self.own_coverage };
        coverage.borrow_mut().add(covered, count);
        let name = aggregate.word();
        let terms: Vec<String> = values.iter().map(|&value| number::tidy(value, 6)).collect();
        let of_ratios = aggregate == Aggregate::Geomean && relation.is_some_and(|relation| relation.is_change());
        let what = if of_ratios { "the ratios behind the changes " } else { "" };
        let definition = format!("the {name} of {what}{}, in {}", diagnostic::some_of(&terms, 12), field.id);
        let trace = match self.provenance_of_terms(&traces) {
            Some(provenance) => Trace::Provenance(Provenance { definition, ..provenance }.into()),
            None => Trace::Rows(definition.into(), field.with_baselines(rows)),
        };
        let total = total * field.chosen_unit.map_or(1.0, |(_, factor)| factor);
        Entry { is_flawed, trace: Some(trace), ..self.number(field, Cell::from(total).simplified(), None) }
    }
}
