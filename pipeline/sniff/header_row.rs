//! Telling a header from a row, in tables that need not have a header.

use indexmap::IndexSet;

use super::status::looks_failed;
use super::{numbers, quantity};
use crate::frame::unit::Unit;

const MISSING_WORDS: [&str; 14] =
    ["na", "n/a", "nan", "-nan", "null", "none", "-", "--", "---", "–", "—", "?", "#n/a", "#div/0!"];

pub fn is_missing_word(cell: &str) -> bool {
    MISSING_WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

pub fn is_number(cell: &str) -> bool {
    numbers::in_any_style(cell) || quantity::known(cell).is_some()
}

/// What may stand in a column of numbers.
fn may_be_measured(cell: &str) -> bool {
    cell.is_empty()
        || is_number(cell)
        || is_missing_word(cell)
        || looks_failed(cell)
        || cell.eq_ignore_ascii_case("inf")
}

/// Whether each column holds mostly numbers.
pub fn numeric_columns<S: AsRef<str>>(rows: &[Vec<S>], width: usize) -> Vec<bool> {
    let is_numeric = |column: usize| {
        let mut numbers = 0;
        let mut words = 0;
        for cell in rows.iter().filter_map(|row| row.get(column)).map(AsRef::as_ref) {
            if is_number(cell) {
                numbers += 1;
            } else if !may_be_measured(cell) {
                words += 1;
            }
        }
        numbers > words
    };
    (0..width).map(is_numeric).collect()
}

/// Whether it has a word where the rows have numbers.
pub fn names_numbers<S: AsRef<str>>(cells: &[S], numeric: &[bool]) -> bool {
    cells.iter().zip(numeric).any(|(cell, &is_numeric)| is_numeric && !may_be_measured(cell.as_ref()))
}

/// Whether `first` heads `rows`.
pub fn is_header<S: AsRef<str>>(first: &[S], rows: &[Vec<S>]) -> bool {
    let numeric = numeric_columns(rows, first.len());
    if !numeric.contains(&true) {
        return !first.iter().any(|cell| is_number(cell.as_ref()));
    }
    lists_settings(first, rows) || names_numbers(first, &numeric)
}

/// `threads 1 2 4 8`, over measurements, which have decimals or are not round.
fn lists_settings<S: AsRef<str>>(first: &[S], rows: &[Vec<S>]) -> bool {
    let whole_numbers =
        |row: &[S]| row.iter().skip(1).map(|cell| cell.as_ref().parse().ok()).collect::<Option<Vec<u64>>>();
    let Some(settings) = whole_numbers(first) else { return false };
    let is_round = |number: &u64| number.is_power_of_two() || number.to_string().trim_end_matches('0').len() <= 2;
    let has_decimals = |row: &Vec<S>| row.iter().skip(1).any(|cell| cell.as_ref().contains('.'));
    let is_uneven = |row: &Vec<S>| whole_numbers(row).is_some_and(|numbers| !numbers.iter().all(is_round));
    let are_chosen = settings.len() > 2 && settings.iter().all(is_round);
    settings.len() > 1
        && settings.is_sorted_by(|a, b| a < b)
        && !is_number(first[0].as_ref())
        && rows.iter().all(|row| has_decimals(row) || (are_chosen && is_uneven(row)))
}

/// Two rows of header as one, if the lower repeats its names: a name in the upper row holds until the next.
fn joined<S: AsRef<str>>(upper: &[S], lower: &[S]) -> Option<Vec<String>> {
    let filled = |row| <[S]>::iter(row).map(AsRef::as_ref).filter(|cell: &&str| !cell.is_empty());
    let repeats = filled(lower).collect::<IndexSet<_>>().len() < filled(lower).count();
    if !repeats || filled(upper).count() < 2 || filled(lower).any(is_number) {
        return None;
    }
    let mut group = "";
    let mut names = Vec::new();
    for (at, below) in lower.iter().map(AsRef::as_ref).enumerate() {
        let above = upper.get(at).map_or("", AsRef::as_ref);
        if !above.is_empty() {
            group = above;
        }
        names.push(if above == below { below.to_owned() } else { format!("{group} {below}").trim().to_owned() });
    }
    Some(names)
}

/// A header joined with the row of units below it.
fn with_units<S: AsRef<str>>(names: &[S], units: &[S]) -> Option<Vec<String>> {
    let mut joined = Vec::new();
    for (at, name) in names.iter().map(AsRef::as_ref).enumerate() {
        let unit = units.get(at).map_or("", AsRef::as_ref).trim_matches(['(', ')', '[', ']']);
        match unit {
            "" | "-" => joined.push(name.to_owned()),
            _ if !Unit::known(unit)?.dimension.is_empty() => joined.push(format!("{name} ({unit})")),
            _ => return None,
        }
    }
    joined.iter().zip(names).any(|(own, name)| own != name.as_ref()).then_some(joined)
}

/// The names in a header that starts at the row `at`, and the position of the row after it. `None` if that row is no header.
pub fn names_at<S: AsRef<str>>(rows: &[Vec<S>], at: usize) -> Option<(Vec<String>, usize)> {
    if !is_header(&rows[at], &rows[at + 1..]) {
        return None;
    }
    if let Some(names) = rows.get(at + 1).and_then(|units| with_units(&rows[at], units)) {
        return Some((names, at + 2));
    }
    let filled = |at: usize| rows[at].iter().map(AsRef::as_ref).filter(|cell| !cell.is_empty());
    let heads_numbers = |at: usize| names_numbers(&rows[at], &numeric_columns(&rows[at + 1..], rows[at].len()));
    let has_second_row = at + 2 < rows.len() && heads_numbers(at + 1) && !filled(at + 1).any(is_number);
    if has_second_row && let Some(names) = joined(&rows[at], &rows[at + 1]) {
        return Some((names, at + 2));
    }
    // A title may be as full as the header under it.
    let last = at + usize::from(has_second_row && filled(at + 1).count() >= filled(at).count());
    let with_upper = last.checked_sub(1).and_then(|above| joined(&rows[above], &rows[last]));
    Some((with_upper.unwrap_or_else(|| rows[last].iter().map(|cell| cell.as_ref().to_owned()).collect()), last + 1))
}
