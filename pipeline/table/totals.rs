//! The total of a column's entries, and what it rests on.

use super::fields::{Context, Field};
use super::model::{Content, Entry, Trace};
use crate::base::diagnostic;
use crate::frame::{Basis, Cell, Rows};
use crate::recipe::Total;
use crate::stats;
use crate::text::number::{self};

impl Context<'_> {
    /// What the terms of a total rest on together. `None` if one is a plain cell of the source.
    fn basis_of_terms(&self, terms: &[&Trace]) -> Option<Basis> {
        let mut uses = Vec::new();
        let mut parts = Vec::new();
        for term in terms {
            let basis = match term {
                Trace::Fact(key) => {
                    uses.push(key.clone());
                    &self.facts.0.get(key)?.basis
                }
                Trace::Basis(basis) => basis,
                Trace::Rows(..) => return None,
            };
            parts.push(basis.rows.as_ref());
        }
        let rows = parts.into_iter().collect::<Option<Vec<_>>>().and_then(|parts| Rows::union(&parts));
        Some(Basis { rows, uses, ..Basis::default() })
    }

    /// The total of a column's entries, each with the row of the source that it shows.
    pub fn total<'e>(&self, field: &Field, entries: impl Iterator<Item = (&'e Entry, Option<u32>)>) -> Entry {
        let mut values = Vec::new();
        let mut rows = Vec::new();
        let mut traces = Vec::new();
        let mut is_flawed = false;
        for (entry, row) in entries {
            match (entry.content, entry.value.cell().number()) {
                (Content::Text, _) => {}
                (Content::Number, Some(number)) => {
                    values.push(number);
                    rows.extend(row);
                    traces.extend(&entry.trace);
                }
                _ => is_flawed = true,
            }
        }
        let relation = field.relative.as_ref().map(|relative| relative.relation);
        let (true, Some(name)) = (field.is_numeric, field.total().word()) else { return Entry::default() };
        let total = match field.total() {
            Total::None => None,
            Total::Sum => stats::sum(&values),
            Total::Mean => stats::mean(&values),
            Total::Median => stats::median(&values),
            Total::Geomean => relation.unwrap_or_default().geomean(&values),
        };
        let Some(total) = total else { return if is_flawed { self.absent() } else { Entry::default() } };
        let terms: Vec<String> = values.iter().map(|&value| number::tidy(value, 6)).collect();
        let of_ratios = field.total() == Total::Geomean && relation.is_some_and(|relation| relation.is_change());
        let what = if of_ratios { "the ratios behind the changes " } else { "" };
        let definition = format!("the {name} of {what}{}, in {}", diagnostic::some_of(&terms, 12), field.id);
        let trace = match self.basis_of_terms(&traces) {
            Some(basis) => Trace::Basis(Basis { definition, ..basis }.into()),
            None => Trace::Rows(definition.into(), field.with_baselines(rows)),
        };
        let total = total * field.chosen_unit.map_or(1.0, |(_, factor)| factor);
        Entry { is_flawed, trace: Some(trace), ..self.number(field, Cell::from(total).simplified(), None) }
    }
}
