//! The rows that share a cell of a `[table]` become one, as those that share a mark of a figure do.

use std::sync::Arc;

use indexmap::IndexMap;

use super::consolidate::combine;
use super::outcome;
use super::summarise::{Coverage, Design, Marks, Summariser};
use crate::base::diagnostic::{Result, Warnings};
use crate::frame::{Column, Fate, Groups, Origin, Outcomes, Role, Table};
use crate::recipe::{Population, TableSpec};
use crate::stats::Aggregate;

/// The runs behind a table's merged rows.
pub struct Merged {
    /// A row for each cell.
    pub table: Arc<Table>,
    /// For each column that is set against a baseline.
    pub paired: IndexMap<String, Summariser>,
    pub cells: Groups,
}

/// `None` if no two of the `rows` share a cell. `by` are the columns that name one, and `shown` those of numbers.
pub fn merge(
    name: &str,
    spec: &TableSpec,
    (runs, outcomes): (&Arc<Table>, &Arc<Outcomes>),
    rows: &[u32],
    [by, shown]: [&[usize]; 2],
    warnings: &mut Warnings,
) -> Result<Option<Merged>> {
    let (display, layout) = (&spec.display, &spec.layout);
    if layout.aggregate.is_none() && layout.pivot.is_empty() {
        return Ok(None);
    }
    let cells = Groups::among(&by.iter().map(|&at| runs.columns[at].names()).collect::<Vec<_>>(), rows);
    if layout.aggregate.is_none() && cells.len() == rows.len() {
        return Ok(None);
    }
    let aggregate = layout.aggregate.unwrap_or_default();
    let design = Arc::new(Design::new(runs, outcomes, rows, by, shown));
    let winner = |rows: &[u32]| match rows.iter().find(|&&row| outcomes.succeeded(row)) {
        Some(&solved) if !design.dimensions.is_empty() => solved,
        _ => outcomes.winner(rows),
    };
    let winners: Vec<u32> = cells.iter().map(winner).collect();

    let mut table = Table { notes: runs.notes.clone(), ordered: runs.ordered, ..Table::new(name, Vec::new()) };
    table.notes.push(format!("Runs that share a cell are shown as their {}.", aggregate.word()));
    let mut paired = IndexMap::new();
    let mut spreads = Vec::new();
    for (at, column) in runs.columns.iter().enumerate().filter(|(_, column)| !column.is_place()) {
        if by.contains(&at) || outcomes.status_column.as_ref() == Some(&column.name) {
            table.columns.push(column.take(&winners));
            continue;
        }
        let is_shown = shown.contains(&at) || (layout.columns.is_none() && column.is_measured() && !column.detail);
        if column.cells.has_text() || !(is_shown || column.is_measured()) || design.dimensions.contains(&at) {
            table.columns.push(combine::agreed(column, &cells));
            continue;
        }
        // Only what is shown can be in doubt.
        let mut unsaid = Warnings::default();
        let warnings = if is_shown { &mut *warnings } else { &mut unsaid };
        let mut summariser = |is_relative| {
            let mut summariser = Summariser::new(runs, outcomes, &design, at, aggregate);
            summariser.better = display.better.or(summariser.better);
            summariser.for_marks(rows, &Marks { by, is_relative, ..Marks::default() }, display.population, warnings)
        };
        let listed = || {
            layout
                .columns
                .iter()
                .flatten()
                .filter(|spec| spec.column.as_ref().and_then(|name| runs.position(name)) == Some(at))
        };
        let is_all_relative = layout.relative_to.is_some()
            || (listed().next().is_some() && listed().all(|spec| spec.relative_to.is_some()));
        if is_shown && (is_all_relative || listed().any(|spec| spec.relative_to.is_some())) {
            paired.insert(column.name.clone(), summariser(true)?);
        }
        let summariser = if is_shown {
            summariser(is_all_relative)?
        } else {
            Summariser::new(runs, outcomes, &design, at, aggregate)
        };
        let averages = combine::averages(&summariser, &cells, true);
        let mut merged = combine::averaged(column, &averages);
        if aggregate == Aggregate::Count {
            merged =
                Column::computed(&column.name, averages.iter().map(|average| average.count).collect(), Role::Other);
        }
        if is_shown && !is_all_relative {
            let mut coverage = Coverage::default();
            for average in averages.iter().filter(|average| average.value.is_some()) {
                coverage.add(average.covered, average.benchmarks);
            }
            table.notes.extend(summariser.note(&coverage));
        }
        table.notes.extend(summariser.note_on_cost());
        table.columns.push(merged);
        spreads.extend(combine::spreads(column, &averages));
    }
    for spread in spreads {
        if table.find(&spread.name).is_none() {
            table.columns.push(spread);
        }
    }

    let mut of_cells = Arc::unwrap_or_clone(outcome::carried(outcomes, &winners));
    let has_number_anyway =
        aggregate == Aggregate::Count || matches!(display.population, Some(Population::Either | Population::All));
    for kind in &mut of_cells.kinds {
        kind.doubt = None;
        kind.failed &= !has_number_anyway;
    }
    table.outcomes = Some(Arc::new(of_cells));
    table.key = by.iter().map(|&at| runs.columns[at].name.clone()).collect();
    let mut fates = vec![Fate::Used; runs.len()];
    for (rows, &winner) in cells.iter().zip(&winners) {
        for &row in
            rows.iter().filter(|&&row| outcomes.succeeded(row) != outcomes.succeeded(winner) && !has_number_anyway)
        {
            fates[row as usize] = Fate::SetAside;
        }
    }
    let rule = format!("the {} of the runs of each {}", aggregate.word(), table.key.join(" and "));
    table.origin = Origin::Consolidated { runs: runs.clone(), groups: cells.clone(), fates, rule };
    Ok(Some(Merged { table: Arc::new(table), paired, cells }))
}
