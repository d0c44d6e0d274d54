//! A rerun replaces older runs.

use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::frame::{Fate, Groups, Role, Table};
use crate::recipe::{Consolidate, Supersede};

/// Marks every run of a group that is not of its newest batch.
pub fn replace_older(
    runs: &Table,
    groups: &Groups,
    spec: &Consolidate,
    supersede: &Supersede,
    fates: &mut [Fate],
    warnings: &mut Warnings,
) -> Result<()> {
    let batches = runs.column(&supersede.column)?;
    let ages =
        batches.cells.map_distinct(|batch| supersede.order.iter().position(|listed| *listed == batch.to_string()));
    if let Some(row) = ages.iter().position(Option::is_none) {
        let message = format!("the batch `{}` is not in `order`", batches.get(row as u32));
        return Err(Diagnostic::new(Code::UnfitRows, message).help("list every batch, the oldest first"));
    }
    let mut newest = Vec::new();
    for rows in groups.iter() {
        let age = rows.iter().filter_map(|&row| ages[row as usize]).max();
        for &row in rows.iter().filter(|&&row| ages[row as usize] != age) {
            fates[row as usize] = Fate::Replaced;
        }
        newest.push(age);
    }

    let names_tools = |name: &&String| runs.find(name).is_some_and(|column| column.role == Role::Tool);
    let tool = supersede.tool.as_ref().or(spec.by.iter().find(names_tools)).or(spec.by.first());
    let benchmark: Vec<String> = spec.by.iter().filter(|name| Some(*name) != tool).cloned().collect();
    if benchmark.is_empty() {
        return Ok(());
    }
    let records = Table::new(&runs.name, runs.take(&groups.first_rows()));
    for rows in records.groups(&benchmark)?.iter() {
        if rows.iter().any(|&record| newest[record as usize] != newest[rows[0] as usize]) {
            let message = "only some tools were rerun on a benchmark, which may favour them";
            warnings.case(Code::PartialRerun, message, records.joined(&benchmark, rows[0], " "));
        }
    }
    Ok(())
}
