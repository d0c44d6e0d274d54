//! Setting off the best numbers, and shading cells by their numbers.

use indexmap::IndexMap;

use super::fields::Field;
use super::model::{Entry, Rank, Row, Section};
use crate::frame::Better;
use crate::frame::unit::Unit;
use crate::recipe::{Colour, Shade, TableLayout};
use crate::text::number::tidy;

/// Black text stays readable on it.
pub const DARKEST_SHADE: Colour = Colour(0x9ECAE1);

struct Rival<'a> {
    entry: &'a mut Entry,
    /// What brings it to the unit in which all compete.
    factor: f64,
}

fn factor_between(from: &Field, to: &Field) -> f64 {
    let known = |field: &Field| Unit::known(field.unit.as_deref()?);
    match (known(from), known(to)) {
        (Some(from), Some(to)) => from.factor_to(&to).unwrap_or(1.0),
        _ => 1.0,
    }
}

/// Whether two columns of a row stand against each other. Under a pivot each field does so with itself; else those do
/// that compete under one header.
pub fn are_rivals(layout: &TableLayout, a: &Field, b: &Field) -> bool {
    if layout.pivot.is_empty() {
        layout.has_best_in_rows() && a.spec.group == b.spec.group && a.best == b.best
    } else {
        a.id == b.id
    }
}

/// `fields` are those of the last entries of each row.
pub fn rank(rows: &mut [Row], fields: &[&Field], layout: &TableLayout) {
    let Some(first) = rows.first().map(|row| row.entries.len() - fields.len()) else { return };
    if !layout.has_best_in_rows() {
        for (at, field) in fields.iter().enumerate() {
            let mut contests: IndexMap<&str, Vec<Rival>> = IndexMap::new();
            for row in rows.iter_mut().filter(|row| !row.is_total) {
                contests
                    .entry(&row.contest)
                    .or_default()
                    .push(Rival { entry: &mut row.entries[first + at], factor: 1.0 });
            }
            for entries in contests.into_values() {
                rank_rivals(entries, field.best, layout.second);
            }
        }
        return;
    }
    let are_rivals = |a: &Field, b: &Field| are_rivals(layout, a, b);
    for (at, field) in fields.iter().enumerate() {
        if field.best.is_none()
            || fields[..at].iter().any(|earlier| are_rivals(earlier, field) && earlier.best.is_some())
        {
            continue;
        }
        for row in rows.iter_mut() {
            let entries = row.entries[first..].iter_mut().zip(fields);
            let mut rivals: Vec<Rival> = Vec::new();
            for (entry, other) in entries.filter(|(_, other)| are_rivals(field, other)) {
                rivals.push(Rival { entry, factor: factor_between(other, field) });
            }
            // The only total that is whole would be bold even if it were the worst.
            if !(row.is_total && rivals.iter().any(|rival| rival.entry.is_flawed && rival.entry.numeral.is_some())) {
                rank_rivals(rivals, field.best, layout.second);
            }
        }
    }
}

/// As it is shown, so that numbers which look equal are.
fn competing(entry: &Entry) -> Option<f64> {
    if entry.is_flawed { None } else { Some(entry.numeral.as_ref()?.rounded) }
}

fn rank_rivals(rivals: Vec<Rival>, better: Option<Better>, wants_second: bool) {
    let (Some(better), true) = (better, rivals.len() > 1) else { return };
    // 1.5 s and 1500 ms are a tie, whatever their product's last bit.
    let cost = |rival: &Rival| Some(better.cost(tidy(competing(rival.entry)? * rival.factor, 15).parse().ok()?));
    let costs: Vec<f64> = rivals.iter().filter_map(cost).collect();
    let Some(best) = costs.iter().copied().reduce(f64::min) else { return };
    let second = costs.iter().copied().filter(|&cost| wants_second && cost > best).reduce(f64::min);
    for rival in rivals {
        rival.entry.rank = match cost(&rival) {
            Some(cost) if cost == best => Rank::Best,
            Some(cost) if Some(cost) == second => Rank::Second,
            _ => Rank::Other,
        };
    }
}

/// By value, a field's cells run from white to the darkest shade over the whole table. A highlight stays.
pub fn shade(sections: &mut [Section], fields: &[&Field]) {
    let mut by_field: IndexMap<&str, Vec<&mut Entry>> = IndexMap::new();
    for row in sections.iter_mut().flat_map(|section| &mut section.rows) {
        let first = row.entries.len() - fields.len();
        for (entry, field) in row.entries[first..].iter_mut().zip(fields) {
            match field.shade {
                Some(Shade::Best) if entry.rank == Rank::Best => _ = entry.shade.get_or_insert(DARKEST_SHADE),
                Some(Shade::Value) if !row.is_total => by_field.entry(&field.id).or_default().push(entry),
                _ => {}
            }
        }
    }
    for entries in by_field.into_values() {
        let least = entries.iter().filter_map(|entry| competing(entry)).fold(f64::INFINITY, f64::min);
        let greatest = entries.iter().filter_map(|entry| competing(entry)).fold(f64::NEG_INFINITY, f64::max);
        for entry in entries {
            if let Some(x) = competing(entry).filter(|&x| x > least) {
                entry.shade.get_or_insert(Colour::WHITE.towards(DARKEST_SHADE, (x - least) / (greatest - least)));
            }
        }
    }
}
