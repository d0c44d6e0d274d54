//! Doubts about a SELECT that may put numbers of unlike units into one column.

use std::sync::Arc;

use super::Engine;
use super::columns::{is_factor, named_in, only_scales};
use super::sql::{Answer, operands};
use super::summarise::checks;
use crate::base::sql::select::Select;
use crate::base::sql::tokens;
use crate::frame::{Column, Role, Table};

impl Engine<'_> {
    /// The column whose unit each column of a SELECT has.
    fn unit_sources(&self, sql: &str) -> Vec<(String, Option<&Column>)> {
        let Ok(answer) = self.database.query(&format!("{sql}\nLIMIT 0"), &[]) else { return Vec::new() };
        let select = Select::new(sql);
        let source = |(column, source): (&Column, &Option<(String, String)>)| {
            let expression = select.expression_of(&column.name).unwrap_or(&column.name);
            let names = tokens::names(expression);
            let is_times_one = only_scales(expression) && !tokens::tokens(expression).iter().any(is_factor);
            let keeps_unit = is_times_one || !tokens::has_any(expression, &["*", "/", "count", "<", ">", "="]);
            let term = answer.read.iter().find(|(_, name)| keeps_unit && names.contains(&name.to_lowercase()));
            (column.name.clone(), source.as_ref().or(term).and_then(|source| self.known(source)))
        };
        answer.columns.iter().zip(&answer.sources).map(source).collect()
    }

    /// A UNION puts numbers into one column as they are.
    pub(super) fn mark_unions(&self, select: &Select, answer: &mut Answer) {
        for [above, below] in select.united() {
            for ((name, first), (_, other)) in self.unit_sources(&above).into_iter().zip(self.unit_sources(&below)) {
                let Some((first, other)) = first.zip(other) else { continue };
                let Some(factor) = other.factor_to(first).filter(|&factor| factor != 1.0) else { continue };
                let is_passed_on = answer.columns.iter().any(|column| column.name == name);
                for column in &mut answer.columns {
                    if column.name == name || !(is_passed_on || column.cells.has_text()) {
                        column.doubt_all(operands::unlike_units(first, other, factor));
                    }
                }
            }
        }
    }
}

/// Numbers that go by a column of units are in doubt if the view drops that column, and may have mixed them.
pub(super) fn keep_units_apart(view: &mut Table, select: &Select, rows: Option<&[u32]>, reads: &[Arc<Table>]) {
    let kept: Vec<String> = view.columns.iter().map(|column| column.name.clone()).collect();
    for column in &mut view.columns {
        let expression = select.expression_of(&column.name).unwrap_or(&column.name).to_owned();
        for table in reads {
            let telling = |term: &Column| {
                [term.unit_column.clone(), table.with_role(Role::Metric).map(|metric| metric.name.clone())]
            };
            for term in named_in(table, &expression)
                .filter(|term| !telling(term).iter().flatten().any(|name| kept.contains(name)))
            {
                let may_have_chosen = rows.is_none() && select.condition().is_some();
                let converts = telling(term).iter().flatten().any(|name| tokens::names(&expression).contains(name));
                if term.unit_column.is_some()
                    && !may_have_chosen
                    && !converts
                    && let Some(doubt) = checks::unlike_units(table, term, rows.unwrap_or(&table.all_rows()))
                {
                    column.doubt_all(doubt);
                }
            }
        }
    }
    view.settle_units();
}
