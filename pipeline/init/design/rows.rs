//! Rows that are no runs: warm-ups and totals.

use super::columns::Columns;
use super::profile::{Origin, Profile};
use crate::analyze::sql::{literal, quoted_if_needed};
use crate::base::diagnostic::some_of;
use crate::frame::Cell;
use crate::frame::names::snake_case;
use crate::init::draft::Draft;
use crate::init::question::Question;
use crate::init::sense::says_warm_up;
use crate::sniff::status::truth;
use crate::stats;

const TOTALS: &str = "total totals grand_total sum overall summary all";
const CENTRES: &str = "mean average avg median geomean gmean geo_mean geometric_mean";
const SPREADS: &str = "stddev stdev std_dev standard_deviation variance cv";
/// Statistics only beside others: `min` may be a benchmark.
const EXTREMES: &str = "min max minimum maximum std sd count";

fn is_among(text: &str, lists: &[&str]) -> bool {
    let name = snake_case(text);
    lists.iter().flat_map(|list| list.split(' ')).any(|word| word == name)
}

/// Each exclusion's name and reason. A pivot table has totals both ways.
const SECTIONS: [(&str, &str); 3] = [
    ("warm_up", "warm-up runs"),
    ("totals", "totals of the other rows"),
    ("further_totals", "totals of the other rows"),
];

pub struct NonRuns {
    pub name: &'static str,
    pub column: usize,
    pub cells: Vec<String>,
    pub reason: &'static str,
}

/// Without `cells`, that the column is empty.
pub fn condition(column: &str, cells: &[String]) -> String {
    let column = quoted_if_needed(column);
    match &cells.iter().map(|cell| literal(Cell::Text(cell))).collect::<Vec<_>>()[..] {
        [] => format!("{column} IS NULL"),
        [only] => format!("{column} = {only}"),
        several => format!("{column} IN ({})", several.join(", ")),
    }
}

/// The cells that mark a warm-up: the true ones of a flag with that name, or those that say so.
fn warm_up_cells(profile: &Profile) -> Vec<String> {
    let flag = |text: &String| truth(Cell::Text(text));
    let is_flag = says_warm_up(&profile.header) && profile.texts.iter().all(|text| flag(text).is_some());
    let marks = |text: &&String| if is_flag { flag(text) == Some(1.0) } else { text.len() < 16 && says_warm_up(text) };
    profile.texts.iter().take(1000).filter(marks).cloned().collect()
}

/// `Total`, and `parse_mean` beside `parse`. Of a column that has only statistics, all but the mean.
fn total_cells(profile: &Profile) -> Vec<String> {
    let words = &profile.spelling.words;
    let names: foldhash::HashSet<&str> = words.iter().map(String::as_str).collect();
    let is_total = |text: &String| match text.rsplit_once('_') {
        Some((name, statistic)) if names.contains(name) => is_among(statistic, &[CENTRES, SPREADS]),
        _ => text.len() < 20 && is_among(text, &[TOTALS, CENTRES, SPREADS]),
    };
    if !words.iter().any(is_total) {
        return Vec::new();
    }
    let mut cells: Vec<String> =
        words.iter().filter(|text| is_total(text) || is_among(text, &[EXTREMES])).cloned().collect();
    if cells.len() == profile.texts.len()
        && let Some(centre) =
            CENTRES.split(' ').find_map(|centre| cells.iter().position(|cell| is_among(cell, &[centre])))
    {
        cells.remove(centre);
    }
    cells
}

/// Whether some column's numbers in these rows are the sums or the means of the other rows'.
fn adds_up(columns: &Columns, is_total: &[bool]) -> bool {
    let is_sum_or_mean = |profile: &Profile| {
        let part = |wanted: bool| -> Vec<f64> {
            profile
                .numbers
                .iter()
                .zip(is_total)
                .filter(|(x, is_total)| **is_total == wanted && !x.is_nan())
                .map(|(x, _)| *x)
                .collect()
        };
        let [totals, others] = [true, false].map(part);
        let agree = |average: fn(&[f64]) -> Option<f64>| {
            average(&totals).zip(average(&others)).is_some_and(|(a, b)| (a - b).abs() <= b.abs() * 0.005)
        };
        (profile.sense.is_named() || !profile.is_named)
            && profile.texts.len() > 1
            && (agree(stats::sum) || agree(stats::mean) || agree(stats::geomean))
    };
    columns.all.iter().any(is_sum_or_mean)
}

/// Totals sum up the other rows, so they have no measure that those lack.
fn has_own_measures(columns: &Columns, is_total: &[bool]) -> bool {
    let is_theirs_alone = |profile: &Profile| {
        profile.sense.is_named()
            && profile.is_numeric()
            && profile.numbers.iter().zip(is_total).all(|(x, is_total)| *is_total || x.is_nan())
    };
    columns.all.iter().any(is_theirs_alone)
}

/// The first column in which some rows, but not all, are marked.
fn marked(columns: &Columns, cells_of: fn(&Profile) -> Vec<String>, in_paths: bool) -> Option<(usize, Vec<String>)> {
    for (at, profile) in columns.all.iter().enumerate() {
        let cells = cells_of(profile);
        if !cells.is_empty() && cells.len() < profile.distinct() && (in_paths || profile.origin != Origin::Path) {
            return Some((at, cells));
        }
    }
    None
}

/// Takes them out of `columns`.
pub fn leave_out(draft: &mut Draft, columns: &mut Columns) -> Vec<NonRuns> {
    let mut exclusions = Vec::new();
    for (name, reason) in SECTIONS {
        let are_totals = name != "warm_up";
        let found = if are_totals { marked(columns, total_cells, false) } else { marked(columns, warm_up_cells, true) };
        let Some((column, cells)) = found else { continue };
        let profile = &columns.all[column];
        let is_left_out = profile.rows_with(|text| cells.iter().any(|cell| cell == text));
        if are_totals {
            if has_own_measures(columns, &is_left_out) {
                continue;
            }

            if !adds_up(columns, &is_left_out) {
                let ask = format!(
                    "Are the rows named {} only totals, to be left out? If they are runs, delete their [exclude] section.",
                    some_of(&cells, 4)
                );
                draft.questions.push(Question::new(name, ask));
            }
        }
        if profile.has_numbers() && !profile.spelling.words.is_empty() && profile.origin != Origin::Path {
            draft.add("text", &profile.name);
        }
        draft.notes.push(format!("left out as {reason}: {}", condition(&profile.name, &cells)));
        columns.leave_out(&is_left_out);
        exclusions.push(NonRuns { name, column, cells, reason });
    }
    exclusions
}

/// A few rows that name no tool or no benchmark are stray lines or unlabelled totals. `roles` are the columns of each.
pub fn leave_out_nameless(draft: &mut Draft, columns: &mut Columns, roles: [&[usize]; 2]) -> Option<NonRuns> {
    for role in roles {
        let Some(&column) = role.first() else { continue };
        let profile = &columns.all[column];
        let is_empty = |row: usize| role.iter().all(|&at| columns.all[at].cells.get(row).is_null());
        let is_left_out: Vec<bool> = (0..columns.rows).map(is_empty).collect();
        let count = is_left_out.iter().filter(|&&is_left_out| is_left_out).count();
        if count == 0 || count != profile.nulls || count * 4 > columns.rows || profile.origin != Origin::Cells {
            continue;
        }
        let ask = format!(
            "May the rows with an empty `{}` be left out? If they are runs, fill it in, and delete their [exclude] section.",
            profile.name
        );
        draft.questions.push(Question::new("nameless", ask));
        columns.leave_out(&is_left_out);
        return Some(NonRuns { name: "nameless", column, cells: Vec::new(), reason: "rows without a name" });
    }
    None
}
