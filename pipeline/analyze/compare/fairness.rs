//! Warnings that a comparison may not be like for like.

use indexmap::IndexMap;

use super::grid::{Grid, MISSING};
use crate::base::diagnostic::{Code, Result, Warnings, some_of};
use crate::data::Role;
use crate::data::{Cell, Column, NO_ROW};
use crate::recipe::Compare;

pub fn check(name: &str, grid: &Grid, spec: &Compare, warnings: &mut Warnings) -> Result<()> {
    let source = &grid.source;
    for at in (0..grid.status.len()).filter(|&at| grid.status[at] == MISSING) {
        let message = format!(
            "in `{name}` the tools ran different benchmarks; a run that is missing is no loss, and is in no ratio"
        );
        warnings.case(Code::MissingRuns, message, std::fmt::from_fn(|f| f.write_str(&grid.describe(spec, at))));
    }
    if let (Some(runs), Some(agreeing)) = (source.with_role(Role::Runs), source.with_role(Role::AgreeingRuns)) {
        let message = format!("in `{name}` a status is flaky: repeated runs disagree on it");
        for (at, _) in
            grid.rows.iter().enumerate().filter(|&(_, &row)| row != NO_ROW && runs.get(row) != agreeing.get(row))
        {
            warnings.case(Code::FlakyStatus, &message, std::fmt::from_fn(|f| f.write_str(&grid.describe(spec, at))));
        }
    }

    let conditions: Vec<&Column> = match &spec.conditions {
        Some(names) => names.iter().map(|name| source.column(name)).collect::<Result<_>>()?,
        None => {
            source.columns.iter().filter(|column| matches!(column.role, Role::TimeLimit | Role::Condition)).collect()
        }
    };
    for column in conditions {
        let mut settings: IndexMap<(usize, Cell), ()> = IndexMap::new();
        for benchmark in 0..grid.benchmark_count() as u32 {
            let runs = (0..grid.tools.len())
                .map(|tool| (tool, grid.rows[grid.at(tool, benchmark)]))
                .filter(|&(_, row)| row != NO_ROW);
            let here: Vec<(usize, Cell)> = runs.map(|(tool, row)| (tool, column.get(row))).collect();
            if here.iter().any(|(_, setting)| *setting != here[0].1) {
                settings.extend(here.into_iter().map(|setting| (setting, ())));
            }
        }
        let settings: Vec<String> = settings
            .keys()
            .map(|(tool, setting)| format!("{} has {}", grid.tools[*tool], crate::data::number::in_full(*setting)))
            .collect();
        if !settings.is_empty() {
            warnings.say(
                Code::UnequalLimits,
                format!(
                    "in `{name}` the tools ran under different limits: of `{}`, {}",
                    column.name,
                    some_of(&settings, 6)
                ),
            );
        }
        let least =
            column.cells.iter().filter_map(Cell::number).reduce(f64::min).filter(|_| column.role == Role::TimeLimit);
        if let Some((least, limit)) = least.zip(spec.limit).filter(|(least, limit)| least < limit) {
            warnings.say(
                Code::UnequalLimits,
                format!("`{name}` has the limit {limit}, but some runs had a `{}` of {least}", column.name),
            );
        }
    }
    Ok(())
}
