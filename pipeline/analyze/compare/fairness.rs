//! Warnings that a comparison may not be like for like.

use std::fmt::from_fn;

use indexmap::IndexSet;

use super::grid::{Grid, MISSING, SOLVED};
use crate::base::diagnostic::{Code, Result, Warnings, some_of};
use crate::frame::{Cell, Column, NO_ROW, Role};
use crate::recipe::Compare;
use crate::text::number::in_full;

pub fn check(name: &str, grid: &Grid, spec: &Compare, warnings: &mut Warnings) -> Result<()> {
    check_missing(name, grid, warnings);
    check_flaky(name, grid, warnings);
    let source = &grid.source;
    let conditions: Vec<&Column> = match &spec.conditions {
        Some(names) => names.iter().map(|name| source.column(name)).collect::<Result<_>>()?,
        None => {
            source.columns.iter().filter(|column| matches!(column.role, Role::TimeLimit | Role::Condition)).collect()
        }
    };
    for column in conditions {
        check_equal(name, grid, column, warnings);
        if column.role == Role::TimeLimit
            && let Some(limit) = spec.limit
            && let Some(least) = column.cells.iter().filter_map(Cell::number).reduce(f64::min)
            && least < limit
        {
            let message = format!("`{name}` has the limit {limit}, but some runs had a `{}` of {least}", column.name);
            warnings.say(Code::UnequalLimits, message);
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
        let message = format!("in `{name}` the tools ran under different limits: of `{}`, {settings}", condition.name);
        warnings.say(Code::UnequalLimits, message);
    }
}
