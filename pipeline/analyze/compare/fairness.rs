//! Doubts and warnings that a comparison may not be like for like.

use std::fmt::from_fn;

use indexmap::IndexSet;

use super::grid::{Grid, MISSING, SOLVED};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, some_of};
use crate::frame::unit::Unit;
use crate::frame::{Cell, Column, NO_ROW, Role};
use crate::recipe::Compare;
use crate::sniff::measure::{is_duration, names_limit};
use crate::sniff::status::may_mean;
use crate::text::number::in_full;

pub fn check(name: &str, grid: &Grid, spec: &Compare, warnings: &mut Warnings) -> Result<()> {
    check_missing(name, grid, warnings);
    check_flaky(name, grid, warnings);
    let source = &grid.source;
    let is_condition = |column: &&Column| {
        matches!(column.role, Role::TimeLimit | Role::Condition)
            || (names_limit(&column.name) && !column.detail && !column.role.tells_outcome() && !column.cells.has_text())
    };
    let conditions: Vec<&Column> = match &spec.conditions {
        Some(names) => names.iter().map(|name| source.column(name)).collect::<Result<_>>()?,
        None => source.columns.iter().filter(is_condition).collect(),
    };
    let measure = source.column(spec.measure())?;
    for column in conditions {
        if column.cells.has_text()
            || !(column.role == Role::TimeLimit || names_limit(&column.name) || column.name.ends_with("limit"))
        {
            check_equal(name, grid, column, warnings);
        } else {
            check_limit(name, grid, spec, column, measure, warnings);
        }
    }
    if !grid.status.contains(&SOLVED) {
        warnings.say(Code::NothingSolved, format!("in `{name}` no tool solved anything; check `solved` and `limit`"));
    }
    Ok(())
}

fn check_missing(name: &str, grid: &Grid, warnings: &mut Warnings) {
    let message =
        format!("in `{name}` the tools ran different benchmarks; a run that is missing is no loss, and is in no ratio");
    for (at, &status) in grid.status.iter().enumerate() {
        if status == MISSING {
            warnings.case(Code::MissingRuns, &message, from_fn(|f| f.write_str(&grid.describe(at))));
        }
    }
}

fn check_flaky(name: &str, grid: &Grid, warnings: &mut Warnings) {
    let Some(runs) = grid.source.with_role(Role::Runs) else { return };
    let Some(agreeing) = grid.source.with_role(Role::AgreeingRuns) else { return };
    let message = format!("in `{name}` a status is flaky: repeated runs disagree on it");
    for (at, &row) in grid.rows.iter().enumerate() {
        if row != NO_ROW && runs.get(row) != agreeing.get(row) {
            warnings.case(Code::FlakyStatus, &message, from_fn(|f| f.write_str(&grid.describe(at))));
        }
    }
}

/// A lesser limit matters only if a run failed under it that the greater one might have saved.
fn check_limit(name: &str, grid: &Grid, spec: &Compare, limits: &Column, measure: &Column, warnings: &mut Warnings) {
    let is_of_memory =
        limits.name.contains("mem") || limits.unit.as_deref().is_some_and(|unit| !Unit::any(unit).is_time());
    let factor = limits.factor_to(measure).filter(|_| !is_of_memory && is_duration(measure));
    for benchmark in grid.benchmarks() {
        let runs = || {
            grid.rows_on(benchmark)
                .filter_map(|(tool, row)| Some((grid.at(tool, benchmark), limits.get(row).number()?)))
        };
        for (at, own) in runs().filter(|&(at, _)| ![SOLVED, MISSING].contains(&grid.status[at])) {
            let stopped_at = factor.map(|factor| own * factor);
            let is_saved = |&(other, limit): &(usize, f64)| {
                limit > own && grid.result(other).is_some_and(|x| stopped_at.is_none_or(|stopped| x > stopped))
            };
            let cause = match (runs().find(is_saved), stopped_at.zip(spec.limit)) {
                (Some((other, limit)), _) => {
                    format!("{} solved it under {limit}", grid.tools[grid.tool_at(other as u32)])
                }
                (_, Some((stopped, limit)))
                    if stopped < limit && may_mean(&grid.statuses[usize::from(grid.status[at])], "timeout") =>
                {
                    format!("the comparison has {limit}")
                }
                _ => continue,
            };
            let help = stopped_at.map_or("[exclude] those benchmarks, or run them again".to_owned(), |least| {
                format!("hold all tools to the lesser:\nlimit = {least}")
            });
            let doubt =
                Diagnostic::new(Code::UnequalLimits, format!("in `{name}` an unequal `{}` decides a run", limits.name))
                    .help(help);
            warnings.add_case(doubt, format!("{} failed under {own}, and {cause}", grid.describe(at)));
        }
    }
}

/// A condition may differ between benchmarks, but not between the tools on one.
fn check_equal(name: &str, grid: &Grid, condition: &Column, warnings: &mut Warnings) {
    let mut unequal: IndexSet<(usize, Cell)> = IndexSet::new();
    for benchmark in grid.benchmarks() {
        let settings: Vec<(usize, Cell)> =
            grid.rows_on(benchmark).map(|(tool, row)| (tool, condition.get(row))).collect();
        if settings.iter().any(|(_, setting)| *setting != settings[0].1) {
            unequal.extend(settings);
        }
    }
    if !unequal.is_empty() {
        let describe = |&(tool, setting): &(usize, Cell)| format!("{} has {}", grid.tools[tool], in_full(setting));
        let settings = some_of(&unequal.iter().map(describe).collect::<Vec<_>>(), 6);
        let message =
            format!("in `{name}` the tools ran under different conditions: of `{}`, {settings}", condition.name);
        warnings.say(Code::UnlikeMachines, message);
    }
}
