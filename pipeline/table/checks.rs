//! Doubts and warnings about a table's columns, once their cells are known.

use super::fields::{Context, Field};
use crate::analyze::outcome;
use crate::analyze::summarise::checks;
use crate::base::diagnostic::{Code, Diagnostic, Warnings};
use crate::recipe::{KeyCheck, Shade};
use crate::stats::Aggregate;

/// `shown` are the source's columns that the table has.
pub fn check_cells(context: &Context, fields: &[Field], shown: &[usize], rows: &[u32], warnings: &mut Warnings) {
    let Context { table, layout, outcomes, .. } = context;
    let is_shown = |name: &String| table.position(name).is_some_and(|at| shown.contains(&at));
    let apart: Vec<usize> = layout.pivot.iter().filter_map(|name| table.position(name)).collect();
    for field in fields {
        let Some(column) = field.column else { continue };
        let is_totalled = layout.has_totals() && field.total().is_some();
        // A status that stands beside the numbers speaks for itself, unless they compete or are added up.
        let is_compared = is_totalled || field.best.is_some() || field.relative.is_some();
        if field.is_numeric && (is_compared || outcomes.solved.is_some() || !outcomes.evidence.iter().all(is_shown)) {
            outcome::raise_doubts(outcomes, column, rows, warnings);
        } else {
            outcome::raise_doubts_beside_status(outcomes, column, rows.iter().copied(), warnings);
        }
        if is_totalled
            && field.ranks_failures()
            && context.direction(field).is_none()
            && rows.iter().any(|&row| context.has_failed(column, row))
        {
            warnings.add(checks::unknown_direction(column));
        }
        if is_totalled && field.is_numeric {
            checks::NamedTotals::of(table).check(table, column, rows, &apart, warnings);
        }
        if is_totalled && field.relative.is_none() {
            for rows in table.groups_among(&apart, rows).iter() {
                if let Some(doubt) = checks::unlike_units(table, column, rows) {
                    warnings.add(doubt);
                }
            }
        }
    }
}

pub fn check_fields(context: &Context, fields: &[Field], rows: &[u32], check: &mut KeyCheck) {
    if fields.iter().all(|field| field.best.is_none()) {
        check.no_effect(&["best_in", "best_within", "second"], "without `best`", "add `best`, or remove it");
        check.no_effect(&["best"], "on counts that `columns` does not list", "list them in `columns`");
    }
    if fields.iter().all(|field| field.spec.format.is_some() || field.is_count || !field.is_numeric) {
        check.no_effect(
            &["format"],
            "on counts, or on columns that have their own",
            "give it to a column in `columns`",
        );
    }
    let place = check.recipe.place(&["table", check.name, "columns"]);
    for field in fields {
        if field.shade == Some(Shade::Best) && fields.iter().all(|field| field.best.is_none()) {
            let warning = place.error(Code::NoEffect, "`shade = \"best\"` has no effect without `best`");
            check.warnings.add(warning.help("add `best`, or remove it"));
        }
        if let (Some(spread), Some(column)) = (field.spread, field.column)
            && spread.factor_to(column).is_none()
        {
            let message = format!("the spread `{}` is of another kind of unit than `{}`", spread.name, column.name);
            check.warnings.add(place.error(Code::UnlikeUnits, message).help("work it out in that unit, in a view"));
        }
        if let Some(pattern) = &field.spec.value
            && let Some(&first) = rows.first()
        {
            // A blank in some rows is how a table says that a value does not apply.
            if !rows.iter().any(|&row| context.named_values.0.contains_key(&context.key_of_value(pattern, row))) {
                let warning = place
                    .error(Code::UnmatchedName, format!("`{pattern}` names a value in no row, so its column is blank"));
                check
                    .warnings
                    .add(warning.suggest(&context.key_of_value(pattern, first), context.named_values.0.keys()));
            }
        }
        if let Some(column) = field.column
            && field.total() == Some(Aggregate::Geomean)
            && context.layout.has_totals()
        {
            let term = |row: u32| match &field.relative {
                Some(relative) => Some(relative.relation.to_ratio(relative.result(context, column, row)?)),
                None => column.get(row).number(),
            };
            let mut counted = rows.iter().filter(|&&row| context.outcomes.succeeded(row));
            if counted.any(|&row| term(row).is_some_and(|x| x <= 0.0)) {
                let message = format!("`{}` has 0 or a negative number, so it has no geometric mean", column.name);
                check.warnings.add(Diagnostic::new(Code::NotPositive, message).at(&place));
            }
        }
    }
}
