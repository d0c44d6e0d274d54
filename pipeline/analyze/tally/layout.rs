//! How a `[table]` of buckets is laid out where it does not say.

use super::is_own_column;
use crate::base::sql::tokens;
use crate::recipe::{Buckets, ColumnSpec, Short, TableLayout, TableSpec};

fn columns(names: impl IntoIterator<Item = String>) -> Option<Vec<Short<ColumnSpec>>> {
    Some(names.into_iter().map(|name| Short(name.into())).collect())
}

/// A row for each bucket, under the outer one if they are nested, and a column for each group.
fn place_buckets(layout: &mut TableLayout, buckets: &Buckets, is_nested: bool) {
    let shown = layout.categories(&[]);
    let shows_buckets = shown.iter().any(|column| buckets.is_level(column));
    let mut variables = buckets.variables();
    variables.retain(|variable| !shown.contains(&variable.as_str()));
    match &layout.rows {
        Some(_) if shows_buckets => {}
        Some(_) => layout.pivot.0.push(Buckets::BUCKET.to_owned()),
        None if layout.pivot.iter().any(|column| buckets.is_level(column)) => layout.rows = columns(variables),
        None => {
            if is_nested {
                layout.group.get_or_insert_with(|| Buckets::BUCKET.to_owned());
            }
            let is_grouped = layout.group.as_deref().is_some_and(|group| buckets.is_level(group));
            layout.rows = columns([if is_grouped { Buckets::INNER } else { Buckets::BUCKET }.to_owned()]);
            layout.pivot.0.extend(variables);
        }
    }
}

fn are_rows_buckets(layout: &TableLayout, buckets: &Buckets) -> bool {
    let is_level = |column: &String| buckets.is_level(column);
    layout.rows.iter().flatten().all(|row| row.column.as_ref().is_some_and(is_level))
        && !layout.pivot.iter().any(is_level)
}

/// Whether a column is one whole, and not one for each group of rows.
fn is_one_whole(layout: &TableLayout, buckets: &Buckets) -> bool {
    are_rows_buckets(layout, buckets) && layout.group.as_ref().is_none_or(|group| buckets.is_level(group))
}

/// Only then do shares add up.
pub fn totals_are_wholes(layout: &TableLayout, buckets: &Buckets) -> bool {
    is_one_whole(layout, buckets) || (are_rows_buckets(layout, buckets) && !layout.total)
}

/// Fills in the keys that are not given.
pub fn complete(spec: &mut TableSpec, buckets: &Buckets, is_nested: bool, is_given: impl Fn(&str) -> bool) {
    let TableSpec { layout, display, .. } = spec;
    place_buckets(layout, buckets, is_nested);
    layout.columns = layout.columns.take().or(columns([Buckets::COUNT.to_owned()]));
    if layout.digits.is_none() {
        layout.decimals.get_or_insert(1);
    }
    // Each cell is one count already.
    layout.aggregate = None;

    let tested = tokens::names(display.condition.as_deref().unwrap_or(""));
    let hides_buckets = display.top.is_some() || tested.iter().any(|name| is_own_column(name));
    if !is_given("total") {
        layout.total = is_one_whole(layout, buckets) && !hides_buckets;
    }
    if !is_given("subtotal") {
        layout.subtotal = are_rows_buckets(layout, buckets) && layout.group.is_some() && !hides_buckets;
    }
}
