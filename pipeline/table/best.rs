//! Making the best numbers bold.

use super::fields::Field;
use super::model::{Content, Entry, Row};
use crate::data::Better;
use crate::recipe::{Along, TableLayout};

/// `fields` are those of the last entries of each row.
pub fn embolden(rows: &mut [Row], fields: &[&Field], layout: &TableLayout) {
    let has_pivot = !layout.pivot.is_empty();
    let Some(first) = rows.first().map(|row| row.entries.len() - fields.len()) else { return };
    if !layout.best_in.map_or(has_pivot, |along| along == Along::Row) {
        for (at, field) in fields.iter().enumerate() {
            let body = rows.iter_mut().filter(|row| !row.is_total);
            embolden_best(body.map(|row| &mut row.entries[first + at]).collect(), field.best);
        }
        return;
    }
    // Under a pivot each field competes with itself; else with its neighbours under the same header.
    let are_rivals =
        |a: &Field, b: &Field| if has_pivot { a.id == b.id } else { a.spec.group == b.spec.group && a.best == b.best };
    for (at, field) in fields.iter().enumerate() {
        if field.best.is_none()
            || fields[..at].iter().any(|earlier| are_rivals(earlier, field) && earlier.best.is_some())
        {
            continue;
        }
        for row in rows.iter_mut() {
            let entries = row.entries[first..].iter_mut().zip(fields);
            embolden_best(
                entries.filter(|(_, other)| are_rivals(field, other)).map(|(entry, _)| entry).collect(),
                field.best,
            );
        }
    }
}

/// Compares numbers as they are shown, so that equal ones are all bold.
fn embolden_best(entries: Vec<&mut Entry>, better: Option<Better>) {
    let Some(better) = better else { return };
    let cost = |entry: &Entry| {
        let competes = entry.content == Content::Number && !entry.is_flawed;
        if competes { entry.text.parse().ok().map(|x| better.cost(x)) } else { None }
    };
    if entries.len() > 1
        && let Some(best) = entries.iter().filter_map(|entry| cost(entry)).reduce(f64::min)
    {
        for entry in entries {
            entry.bold = cost(entry) == Some(best);
        }
    }
}
