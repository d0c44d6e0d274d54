//! What a column's name says of its part in an experiment.

use super::Topic;
use super::measure::{Class, class_of};
use super::role::names_only;
use crate::frame::names::words;
use crate::frame::{Authority, Column, Groups, OnFailure, Role, Table};
use crate::stats::Aggregate;

/// What experiments set. In the singular, most say where a run took place.
const SETTINGS: &str =
    "threads nthreads cores procs nprocs processes workers clients gpus ranks connections concurrency parallelism";
const PHASES: [&str; 7] = ["phase", "stage", "step", "pass", "component", "region", "part"];
const REMARKS: &str = "note notes comment remark message log path";

/// What a column is to the design of an experiment. The likeliest dimension comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Factor {
    /// It says what was run.
    Benchmark,
    /// It says what ran it, or what was measured.
    Name,
    Setting,
    /// Its name or its text suggests a dimension, which its cells must bear out.
    Likely,
    /// Numbers that may be a setting or a result.
    Unknown,
    /// It counts or stamps the repeats: a seed, a host, a date.
    Repeat,
    /// A result, an outcome or a remark.
    Other,
}

pub fn factor_of(column: &Column) -> Factor {
    let words = words(&column.name);
    let has = |topic: Topic| words.iter().any(|word| topic.has(word));
    let is_among = |list: &str| words.iter().any(|word| list.split(' ').any(|listed| listed == word));
    let is_text = column.cells.kind() == "TEXT";
    let is_sure = column.role_from != Authority::Guess || names_only(&column.name);
    // `nodes` counts the machines, or the nodes of a search.
    let is_host = is_among("node server runner") && !has(Topic::Parameter) || words == ["node"];
    match column.role {
        _ if column.is_place() || column.detail || column.role.tells_outcome() => Factor::Other,
        Role::Benchmark | Role::Family if is_sure => Factor::Benchmark,
        Role::Tool if is_sure => Factor::Name,
        Role::Metric => Factor::Name,
        Role::Parameter => Factor::Setting,
        Role::Repetition | Role::Process => Factor::Repeat,
        Role::Tool | Role::Benchmark | Role::Family => Factor::Likely,
        Role::Label if column.role_from == Authority::Reader => Factor::Other,
        Role::Label | Role::Other | Role::Condition
            if column.role_from == Authority::Guess || column.role == Role::Label =>
        {
            match class_of(column) {
                _ if is_host
                    || has(Topic::Repetition)
                    || has(Topic::Stamp)
                    || (!is_text
                        && words.iter().any(|word| Topic::Counter.words().split(' ').any(|own| own == word))) =>
                {
                    Factor::Repeat
                }
                _ if is_among(REMARKS) => Factor::Other,
                _ if is_text || column.role == Role::Label => Factor::Likely,
                Class::Unnamed if is_among(SETTINGS) => Factor::Setting,
                Class::Unnamed if has(Topic::Parameter) || has(Topic::Benchmark) || has(Topic::Label) => Factor::Likely,
                Class::Unnamed => Factor::Unknown,
                _ => Factor::Other,
            }
        }
        _ => Factor::Other,
    }
}

/// Whether a column may hold what runs gave, as whole numbers do that no name explains.
pub fn may_be_result(column: &Column) -> bool {
    column.is_measured()
        || !column.on_failure.is_empty()
        || (!column.cells.has_text() && factor_of(column) == Factor::Unknown)
}

/// Whether its name, such as `nodes` or `iterations`, fits both, and its cells have not shown it to describe the benchmarks.
pub fn may_be_setting_or_result(column: &Column) -> bool {
    [Role::Other, Role::Repetition].contains(&column.role)
        && column.role_from == Authority::Guess
        && !may_be_result(column)
        && !column.cells.has_text()
        && [Factor::Likely, Factor::Repeat].contains(&factor_of(column))
}

/// Whether its numbers may be a benchmark's own, such as its size.
pub fn may_describe(column: &Column) -> bool {
    column.role == Role::Other && column.better.is_none() && !column.is_place() && column.cells.kind() != "TEXT"
}

/// A number that all runs of a benchmark agree in, whatever their tool or their end, describes it, and holds for failed runs.
pub fn mark_properties(table: &mut Table) {
    let with = |has_role: fn(Role) -> bool| Vec::from_iter(table.columns.iter().filter(|column| has_role(column.role)));
    let (benchmarks, ends) = (with(|role| role == Role::Benchmark), with(Role::tells_outcome));
    if benchmarks.is_empty() || ends.is_empty() || !table.columns.iter().any(may_describe) {
        return;
    }
    let groups = Groups::new(&Vec::from_iter(benchmarks.iter().map(|column| &column.cells)), table.len());
    let varies =
        |column: &Column| groups.iter().any(|rows| rows.iter().any(|&row| column.get(row) != column.get(rows[0])));
    if !ends.into_iter().chain(with(|role| role == Role::Tool)).any(varies) {
        return;
    }
    for column in table.columns.iter_mut().filter(|column| may_describe(column) && !varies(column)) {
        column.on_failure = vec![OnFailure::Holds; column.cells.len()];
    }
}

/// Whether a column names the parts of one run.
pub fn names_phases(column: &Column) -> bool {
    words(&column.name).iter().any(|word| PHASES.contains(&word.as_str()))
}

/// What a row of this name may be of the others, as `TOTAL`, `Grand total` or `geomean` may. Empty for any other name.
pub fn total_named(name: &str) -> &'static [Aggregate] {
    let mut parts = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let (Some(first), second, None) = (parts.next(), parts.next(), parts.next()) else { return &[] };
    let has = |list: &[&str]| {
        list.iter().any(|word| {
            word.eq_ignore_ascii_case(first) || second.is_some_and(|second| word.eq_ignore_ascii_case(second))
        })
    };
    match () {
        _ if has(&["average", "avg", "mean", "geomean", "gmean", "median"]) => &Aggregate::AVERAGES,
        _ if has(&["total", "totals", "sum", "subtotal", "combined", "cumulative", "e2e"]) => &[Aggregate::Sum],
        _ if has(&["all", "overall", "summary", "aggregate"]) => &[Aggregate::Sum, Aggregate::Mean, Aggregate::Geomean],
        _ => &[],
    }
}
