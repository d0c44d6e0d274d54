//! How a `[table]` of buckets is laid out where it does not say.

use super::is_level;
use crate::base::sql::tokens;
use crate::recipe::{Buckets, ColumnSpec, Population, Recipe, Short, TableSpec};

fn columns(names: impl IntoIterator<Item = String>) -> Option<Vec<Short<ColumnSpec>>> {
    Some(names.into_iter().map(|name| Short(name.into())).collect())
}

/// A row for each bucket, under the outer one if they are nested, and a column for each group.
///
/// Also says whether shares add up, as they do if each total is of one whole.
pub fn default_layout(recipe: &Recipe, name: &str, buckets: &Buckets, is_nested: bool) -> (TableSpec, bool) {
    let mut spec = recipe.table[name].clone();
    let TableSpec { layout, display, .. } = &mut spec;
    let shown: Vec<String> = layout.categories(&[]).into_iter().map(String::from).collect();
    let has = |column: &str| shown.iter().any(|shown| shown == column);
    let mut variables = buckets.variables();
    variables.retain(|variable| !has(variable));

    match &layout.rows {
        Some(_) if shown.iter().any(|column| is_level(column)) => {}
        Some(_) => layout.pivot.0.push(Buckets::BUCKET.to_owned()),
        None if layout.pivot.iter().any(|column| is_level(column)) => layout.rows = columns(variables),
        None => {
            let is_grouped =
                is_nested && layout.group.get_or_insert_with(|| Buckets::BUCKET.to_owned()) == Buckets::BUCKET;
            layout.rows = columns([if is_grouped { Buckets::INNER } else { Buckets::BUCKET }.to_owned()]);
            layout.pivot.0.extend(variables);
        }
    }
    if layout.columns.is_none() {
        layout.columns = columns([Buckets::COUNT.to_owned()]);
    }

    let are_rows_buckets = layout.rows.iter().flatten().all(|row| row.column.as_deref().is_some_and(is_level));
    let is_one_whole = are_rows_buckets && layout.group.as_deref().is_none_or(is_level);
    let is_of_counts = |name: &String| is_level(name) || [Buckets::COUNT, Buckets::SHARE].contains(&name.as_str());
    let hides_buckets =
        display.top.is_some() || tokens::names(display.condition.as_deref().unwrap_or("")).iter().any(is_of_counts);
    let has_totals = are_rows_buckets && !hides_buckets && !layout.pivot.iter().any(|column| is_level(column));
    let is_given = |key: &str| recipe.setting.find(&["table", name, key]).is_some();
    if !is_given("total") {
        layout.total = has_totals && is_one_whole;
    }
    if !is_given("subtotal") {
        layout.subtotal = has_totals && layout.group.is_some();
    }
    // A bucket that one group lacks takes nothing from the totals of the others.
    display.population.get_or_insert(Population::Own);
    let adds_shares = is_one_whole || (are_rows_buckets && !layout.total);
    (spec, adds_shares)
}
