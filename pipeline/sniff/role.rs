//! Guessing a column's role and unit from its name and its cells. `inspect` shows each guess.

use super::header::{in_header, may_be_rate_or_time};
use super::status::{self, Meaning, meaning};
use super::{Topic, measure};
use crate::frame::names::words;
use crate::frame::unit::Unit;
use crate::frame::{Authority, Cell, Cells, Column, FILE, LINE, Role};

const MOST_STATUSES: usize = 30;
const TIME_LIMITS: [&str; 3] = ["time_limit", "timelimit", "limit"];
const CONDITIONS: [&str; 5] = ["memory_limit", "memlimit", "mem_limit", "cpu_cores", "cores"];

/// Gives a new column what neither its reader nor the recipe has said of it.
pub fn complete(column: &mut Column) {
    if column.role_from == Authority::Guess {
        column.role = role(column);
    }
    column.ignores_case =
        holds_statuses(&column.name) || (column.role.holds_statuses() && column.role_from != Authority::Guess);
    if let Some(headed) = in_header(column.label.as_ref().unwrap_or(&column.name)) {
        let is_as_given = column.unit.as_deref().is_some_and(|unit| Unit::any(unit) == Unit::any(&headed.unit));
        let headed = if is_as_given { headed } else { headed.counted_in_stem() };
        if column.unit.is_none() {
            column.set_unit(&headed.unit, Authority::Guess);
        }
        // Only the header as it was written is right for both a rate and a time.
        let is_open =
            !is_as_given && may_be_rate_or_time(&words(&column.name)) && !column.title().ends_with([')', ']']);
        if column.unit.as_deref().map(Unit::any) == Some(Unit::any(&headed.unit)) && !headed.stem.is_empty() && !is_open
        {
            column.stem = Some(headed.stem);
        }
    }
    if !column.role.holds_names() && !column.is_place() {
        column.better = column.better.or(measure::direction(&column.name, column.unit.as_deref()));
        column.is_never_summed |= measure::is_ratio(column);
    }
}

/// The name leads, but whether a column tells how runs ended also depends on its cells.
fn role(column: &Column) -> Role {
    let name = column.name.as_str();
    if [FILE, LINE].contains(&name) {
        return Role::Other;
    }
    if let Some(flag) = status::flag_role(name)
        && holds_flags(&column.cells)
    {
        let is_verdict = name == "solved" && column.cells.iter().all(|flag| matches!(flag, Cell::Int(0 | 1)));
        return if is_verdict { Role::Verdict } else { flag };
    }
    match role_of_name(name) {
        _ if name == "solved"
            && matches!(column.cells, Cells::Int(_))
            && column.cells.iter().any(|count| count.number() > Some(1.0)) =>
        {
            Role::SolvedCount
        }
        _ if holds_names(name) && !names_only(name) && matches!(column.cells, Cells::Real(_)) => Role::Measure,
        // `category` and `state` as often sort the benchmarks.
        Role::Outcome if ["category", "state"].contains(&name) && !reads_as_statuses(&column.cells) => Role::Label,
        Role::Outcome if !could_be_statuses(&column.cells) => Role::Label,
        _ if name.starts_with("expected") && could_be_statuses(&column.cells) => Role::Remark,
        Role::Other | Role::Label if column.cells.has_text() && status::names_error_text(name) => Role::ErrorText,
        Role::Other if name.contains("lifecycle") && column.cells.has_text() => Role::Remark,
        Role::Other if name == "metric" && column.cells.has_text() => Role::Metric,
        Role::Other | Role::Label if name == "answer" && could_be_statuses(&column.cells) => Role::Outcome,
        Role::Other | Role::Label if column.cells.has_text() && reads_as_statuses(&column.cells) => Role::Remark,
        Role::Other if column.cells.has_text() && status::flag_role(name) == Some(Role::Failed) => Role::Remark,
        role => role,
    }
}

/// A column's different cells but NULL, unless there are too many for statuses.
fn few_cells(cells: &Cells) -> Option<Vec<Cell<'_>>> {
    if let Cells::Text(_, words) = cells
        && words.len() <= MOST_STATUSES
    {
        let mut few = cells.distinct();
        few.retain(|cell| !cell.is_null());
        return (!few.is_empty()).then_some(few);
    }
    let mut seen = Vec::new();
    for cell in cells.iter().filter(|cell| !cell.is_null()) {
        if !seen.contains(&cell) {
            seen.push(cell);
        }
        if seen.len() > MOST_STATUSES {
            return None;
        }
    }
    (!seen.is_empty()).then_some(seen)
}

fn are_flags(cells: &[Cell]) -> bool {
    cells.iter().all(|&cell| matches!(status::truth(cell), Some(0.0 | 1.0)))
}

pub fn holds_flags(cells: &Cells) -> bool {
    few_cells(cells).is_some_and(|cells| are_flags(&cells))
}

/// A few words or a flag, unlike the numbers and checksums that a `result` may be.
fn could_be_statuses(cells: &Cells) -> bool {
    let is_word = |cell: Cell| {
        cell.text()
            .is_some_and(|text| !text.contains(|c: char| c.is_ascii_digit()) || meaning(text) != Meaning::Unrecognised)
    };
    match few_cells(cells) {
        Some(few) => are_flags(&few) || few.into_iter().any(is_word),
        None => {
            cells.has_text()
                && cells.distinct().iter().filter_map(|cell| cell.text()).any(|text| meaning(text) == Meaning::Failure)
        }
    }
}

/// Most of its different words are known statuses. A bare flag may be about anything, and so may `unknown` or `n/a`.
fn reads_as_statuses(cells: &Cells) -> bool {
    let Some(few) = few_cells(cells) else { return false };
    let is_status = |text: &&str| !text.contains('.') && meaning(text) != Meaning::Unrecognised;
    let known: Vec<&str> = few.iter().filter_map(|cell| cell.text()).filter(is_status).collect();
    known.len() * 2 > few.len() && !are_flags(&few) && !known.iter().all(|text| status::is_vague(text))
}

/// `rc`, `exit`, `ReturnCode`, `solver_exit_status`.
fn names_exit_code(name: &str) -> bool {
    let joined = name.to_ascii_lowercase().replace('_', "");
    let how = ["code", "status", "value", "val"].iter().find_map(|ending| joined.strip_suffix(ending));
    let is_code = how.is_some_and(|how| {
        how.ends_with("exit") || (!joined.contains("val") && (how.ends_with("return") || how == "ret"))
    });
    is_code || ["rc", "exit", "errorlevel"].contains(&joined.as_str())
}

/// What the name alone suggests.
pub fn role_of_name(name: &str) -> Role {
    let fits = |topic: Topic| topic.fit(name).is_some();
    match name {
        _ if name.eq_ignore_ascii_case("status") => Role::Status,
        _ if names_exit_code(name) && name.ends_with("status") => Role::ExitStatus,
        _ if names_exit_code(name) => Role::ExitCode,
        _ if name.ends_with("status") => Role::PartStatus,
        _ if holds_statuses(name) => Role::Outcome,
        _ if fits(Topic::Tool) => Role::Tool,
        _ if fits(Topic::Benchmark) => Role::Benchmark,
        _ if fits(Topic::Family) => Role::Family,
        _ if fits(Topic::Label) || name.ends_with("_name") => Role::Label,
        _ if fits(Topic::Repetition) => Role::Repetition,
        _ if TIME_LIMITS.contains(&name) => Role::TimeLimit,
        _ if CONDITIONS.contains(&name) => Role::Condition,
        _ if in_header(name)
            .is_some_and(|headed| headed.unit.contains('/') && Unit::any(&headed.unit).dimension.ends_with("/s")) =>
        {
            Role::Rate
        }
        _ if fits(Topic::Time) => Role::Time,
        _ if fits(Topic::Rate) => Role::Rate,
        "runs" => Role::Runs,
        "agreeing_runs" => Role::AgreeingRuns,
        _ => Role::Other,
    }
}

/// Whether a column names things, so that `007` in it is not the number 7.
pub fn holds_names(column: &str) -> bool {
    [Topic::Tool, Topic::Benchmark, Topic::Family, Topic::Label].iter().any(|topic| topic.fit(column).is_some())
        || holds_statuses(column)
        || column.ends_with("_name")
}

/// Whether a column of names could not as well be the time of a phase, as `kernel` or `system` could.
pub fn names_only(column: &str) -> bool {
    let always = [
        "tool",
        "benchmark",
        "instance",
        "family",
        "variant",
        "config",
        "configuration",
        "label",
        "commit",
        "revision",
        "hash",
    ];
    always.contains(&column)
        || names_exit_code(column)
        || ["version", "name", "id", "status"].iter().any(|ending| column.ends_with(ending))
}

pub fn holds_statuses(column: &str) -> bool {
    column.ends_with("status")
        || names_exit_code(column)
        || ["outcome", "result", "verdict", "state", "category"].contains(&column)
}
