//! Warnings about a table's columns, once their cells are known.

use super::fields::{Context, Field};
use super::formats;
use crate::analyze::Remedy;
use crate::base::diagnostic::{Code, Diagnostic, Warnings};
use crate::frame::Column;
use crate::recipe::{KeyCheck, Shade, Total};

/// `shown` are the source's columns that the table has.
pub fn check_outcomes(context: &Context, fields: &[Field], shown: &[usize], rows: &[u32], warnings: &mut Warnings) {
    let Context { table, layout, outcomes, .. } = context;
    let has_numbers = fields.iter().any(|field| field.is_numeric && field.column.is_some());
    // A status that stands beside the numbers speaks for itself, unless they compete or are added up.
    let is_compared = layout.has_totals() || fields.iter().any(|field| field.best.is_some());
    let rows_for = |column: &Column| {
        let is_shown = shown.iter().any(|&at| std::ptr::eq(&table.columns[at], column));
        if has_numbers && (is_compared || !is_shown) { rows.to_vec() } else { Vec::new() }
    };
    outcomes.warn_of_doubts(table, rows_for, Remedy::Solved, warnings);

    let shows_status = outcomes.status_column().is_some_and(|at| shown.contains(&at));
    if is_compared || !shows_status {
        let numbers = || fields.iter().filter(|field| field.is_numeric).filter_map(|field| field.column);
        let mut measured = rows.to_vec();
        measured.retain(|&row| numbers().any(|column| !column.get(row).is_null()));
        outcomes.warn_of_blanks(table, &measured, warnings);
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
        if formats::is_mislabelled(field)
            && let (Some(said), Some(own)) = (&field.spec.unit, field.column.and_then(|column| column.unit.as_ref()))
        {
            let message = format!("`{}` is in {own}, and `unit` only calls it {said}", field.id);
            let help = format!(
                "to show it in {said}, write `convert` for `unit`; if it is in {said}, say so in the source's `units`"
            );
            check.warnings.add(place.error(Code::NoEffect, message).help(help));
        }
        if let Some(pattern) = &field.spec.value
            && let Some(&first) = rows.first()
        {
            // A blank in some rows is how a table says that a value does not apply.
            if !rows.iter().any(|&row| context.facts.0.contains_key(&context.key_of_value(pattern, row))) {
                let warning = place
                    .error(Code::UnmatchedName, format!("`{pattern}` names a value in no row, so its column is blank"));
                check.warnings.add(warning.suggest(&context.key_of_value(pattern, first), context.facts.0.keys()));
            }
        }
        if let Some(column) = field.column
            && field.total() == Total::Geomean
            && context.layout.has_totals()
        {
            let term = |row: u32| match &field.relative {
                Some(relative) => Some(relative.relation.to_ratio(relative.result(context, column, row)?)),
                None => column.get(row).number(),
            };
            let mut counted = rows.iter().filter(|&&row| context.outcomes.succeeded[row as usize]);
            if counted.any(|&row| term(row).is_some_and(|x| x <= 0.0)) {
                let message = format!("`{}` has 0 or a negative number, so it has no geometric mean", column.name);
                check.warnings.add(Diagnostic::new(Code::NotPositive, message).at(&place));
            }
        }
    }
}
