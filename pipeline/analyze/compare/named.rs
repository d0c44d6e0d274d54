//! Statuses that have a count even if no run has them, so that a better rerun does not break the paper.

use indexmap::IndexSet;

use super::grid::Grid;
use crate::base::sql::tokens::{Kind, tokens};
use crate::frame::Outcomes;
use crate::recipe::{Compare, Recipe};
use crate::sniff::status::{Meaning, may_mean, meaning};

/// The ways to fail that the recipe names anywhere on the way to the comparison, or in a table's marks.
pub fn statuses(recipe: &Recipe, spec: &Compare, grid: &Grid, outcomes: &Outcomes) -> IndexSet<String> {
    let mut named: IndexSet<String> = spec.statuses.iter().cloned().collect();
    let status = outcomes.status_column.as_ref().and_then(|name| grid.source.find(name));
    if let Some(column) = status {
        let mut others: Vec<String> = column.named_statuses.clone();
        for token in tokens(outcomes.solved.as_deref().unwrap_or("")) {
            if token.kind == Kind::Text && meaning(token.text) == Meaning::Failure {
                others.push(token.text.trim_matches('\'').to_owned());
            }
        }
        others.extend(recipe.table.values().flat_map(|table| table.layout.marks.keys().cloned()));

        // A success is counted as solved, and so has no count of its own.
        let first_rows = column.cells.first_rows();
        let occurs =
            |status: &String| first_rows.iter().any(|&row| column.get(row).to_string().eq_ignore_ascii_case(status));
        let is_accepted = |status: &String| {
            outcomes
                .solved
                .as_ref()
                .is_some_and(|solved| tokens(solved).iter().any(|token| token.is(&format!("'{status}'"))))
        };
        others.retain(|status| match meaning(status) {
            Meaning::Success => false,
            Meaning::Failure => !occurs(status),
            Meaning::Unrecognised => !occurs(status) && !is_accepted(status),
        });
        named.extend(others);
    }

    // A count of 0 would mislead beside another spelling of the same, such as `TO`.
    for (usual, applies) in [("timeout", status.is_some() || spec.limit.is_some()), ("memout", status.is_some())] {
        if applies && !grid.statuses.iter().any(|status| may_mean(status, usual)) {
            named.insert(usual.to_owned());
        }
    }
    named
}
