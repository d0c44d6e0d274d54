//! What a name and a unit say of a measure: its class, which end is good, and whether it adds up.

use super::Topic;
use super::header::may_be_rate_or_time;
use crate::frame::names::words;
use crate::frame::unit::Unit;
use crate::frame::{Better, Cell, Column};

/// Words of which more is usually better, but not in `miss rate` or in a `performance` that holds times.
const VAGUE_MERITS: [&str; 6] = ["rate", "score", "speed", "perf", "performance", "ops"];
const LIMITS: [&str; 5] = ["limit", "timelimit", "timeout", "cutoff", "budget"];
const RATIOS: [&str; 17] = [
    "speedup",
    "slowdown",
    "ratio",
    "relative",
    "normalized",
    "normalised",
    "pct",
    "percent",
    "percentage",
    "share",
    "fraction",
    "utilization",
    "utilisation",
    "efficiency",
    "accuracy",
    "precision",
    "recall",
];

/// What a comparison is likeliest to be about comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Time,
    Merit,
    Cost,
    Unnamed,
    /// Computed from other measures.
    Derived,
    /// A limit or a date.
    Setting,
}

pub fn class_and_direction(words: &[String], unit: Option<&Unit>) -> (Class, Option<Better>) {
    let has = |topic: Topic| words.iter().any(|word| topic.has(word));
    let is_merit = |word: &&String| Topic::Merit.has(word) || Topic::Rate.has(word);
    let merits: Vec<&String> = words.iter().filter(is_merit).collect();
    let is_sure_merit = merits.iter().any(|word| !VAGUE_MERITS.contains(&word.as_str()));
    let is_time = has(Topic::Time) || words.iter().any(|word| word.starts_with("timing") || word.ends_with("time"));
    match unit {
        _ if words.iter().any(|word| LIMITS.contains(&word.as_str())) => (Class::Setting, None),
        Some(unit) if unit.is_rate() => (Class::Merit, Some(Better::Higher)),
        Some(unit) if unit.is_time() || unit.dimension.starts_with("s/") => (Class::Time, Some(Better::Lower)),
        // `size_mb` is as likely the input's.
        Some(unit) if unit.is_cost() && has(Topic::Parameter) => (Class::Unnamed, None),
        Some(unit) if unit.is_cost() && merits.is_empty() => (Class::Cost, Some(Better::Lower)),
        _ if has(Topic::Derived) && !has(Topic::Cost) => (Class::Derived, is_sure_merit.then_some(Better::Higher)),
        _ if !merits.is_empty() && (is_time || has(Topic::Cost)) => (Class::Unnamed, None),
        _ if !merits.is_empty() => (Class::Merit, is_sure_merit.then_some(Better::Higher)),
        _ if is_time && unit.is_none_or(|unit| unit.dimension.is_empty()) => (Class::Time, Some(Better::Lower)),
        _ if has(Topic::Cost) => (Class::Cost, Some(Better::Lower)),
        _ if has(Topic::Stamp) => (Class::Setting, None),
        _ => (Class::Unnamed, None),
    }
}

/// Which end of a measure of this name and unit is good, if they tell.
pub fn direction(name: &str, unit: Option<&str>) -> Option<Better> {
    let words = words(name);
    class_and_direction(&words, unit.map(Unit::any).as_ref()).1.filter(|_| !may_be_rate_or_time(&words))
}

pub fn class_of(column: &Column) -> Class {
    class_and_direction(&words(&column.name), column.unit.as_deref().map(Unit::any).as_ref()).0
}

pub fn names_limit(name: &str) -> bool {
    words(name).iter().any(|word| LIMITS.contains(&word.as_str()))
}

pub fn is_ratio(column: &Column) -> bool {
    match column.unit.as_deref() {
        Some(unit) => ["%", "×", "x"].contains(&unit),
        None => {
            let is_share = |cell: Cell| cell.number().is_none_or(|x| (0.0..=1.0).contains(&x));
            let is_score =
                class_of(column) == Class::Merit && column.cells.kind() == "REAL" && column.cells.iter().all(is_share);
            is_score
                || words(&column.name).concat().contains("speedup")
                || words(&column.name).iter().any(|word| RATIOS.contains(&word.as_str()))
        }
    }
}

/// Whether it is a length of time, which cannot be below 0, and no difference or point of time.
pub fn is_duration(column: &Column) -> bool {
    let is_signed = |word: &String| {
        Topic::Derived.has(word) || ["offset", "skew", "slack", "saved", "change", "log"].contains(&word.as_str())
    };
    let is_of_another_kind = |word: &String| column.unit.is_none() && Topic::Cost.has(word);
    class_of(column) == Class::Time
        && !words(&column.name).iter().any(|word| is_signed(word) || is_of_another_kind(word))
}
