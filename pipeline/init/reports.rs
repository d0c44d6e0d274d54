//! Experiments in logs with the reports of `time` or `perf stat`.

use indexmap::IndexMap;

use super::draft::Draft;
use super::experiment::Experiment;
use super::harness::{count, has_enough_to_test, names};
use super::{Hints, design};
use crate::base::diagnostic::Result;
use crate::base::pattern;
use crate::frame::names::snake_case;
use crate::frame::{Cell, Column, FILE, LINE};
use crate::read::find::Found;

/// The logs of a draft, apart by whether their reports have a wall time and a command, which no others could be compared by.
pub fn alike(draft: &Draft) -> Result<Vec<Draft>> {
    let table = draft.read()?;
    let (files, statuses) = (table.column(FILE)?, table.column("status")?);
    let mut kinds: IndexMap<String, [bool; 2]> = IndexMap::new();
    for row in table.all_rows().into_iter().filter(|&row| statuses.get(row) == Cell::Text("ok")) {
        let kind = kinds.entry(files.get(row).to_string()).or_default();
        for (has, name) in kind.iter_mut().zip(["time", "command"]) {
            *has |= table.find(name).is_some_and(|column| !column.get(row).is_null());
        }
    }
    // A log of failures alone is of the first kind.
    let first = kinds.values().next().copied();
    let mut parts: IndexMap<Option<[bool; 2]>, Vec<Found>> = IndexMap::new();
    for file in &draft.files {
        parts.entry(kinds.get(&file.name).copied().or(first)).or_default().push(file.clone());
    }
    Ok(parts.into_values().map(|files| draft.part(files)).collect())
}

/// Logs with reports on processes. Their paths and their own lines say what was run, as those of other logs do.
pub fn experiment(draft: &mut Draft, hints: &Hints) -> Result<Experiment> {
    let table = draft.read()?;
    let is_filled = |column: &&Column| column.cells.iter().any(|cell| !cell.is_null());
    let first_counter = || table.columns.iter().skip_while(|column| column.name != "status").skip(1).find(is_filled);
    let usual = table.find("time").filter(is_filled).or_else(first_counter).map(|column| column.name.clone());
    let measure = hints.measure.as_deref().map(snake_case).or(usual);

    let mut kept = names(&["position", "status", "user_time", "memory_bytes", FILE, LINE]);
    kept.extend(measure.clone());
    kept.extend(hints.tool.iter().chain(&hints.benchmark).cloned());
    for example in draft.texts("context").into_iter().chain(draft.texts("lines")) {
        kept.extend(pattern::variables(example).map(String::from));
    }
    // Between files, a command also differs with the tool.
    if count(&table, &[FILE, "command"])? > count(&table, &[FILE])? {
        kept.push("command".to_owned());
    }
    draft.passed_over =
        table.columns.iter().map(|column| column.name.clone()).filter(|name| !kept.contains(name)).collect();
    let mut experiment =
        design::experiment(draft, &Hints { measure, status: Some("status".to_owned()), ..hints.clone() })?;
    experiment.is_tested = has_enough_to_test(&experiment.table, &experiment.roles, &experiment.measure)?;
    Ok(experiment)
}
