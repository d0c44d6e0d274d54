//! `whole_table`: every tool on every benchmark, with its result, its ratio and all columns of its record.

use super::field::Scorer;
use super::grid::{Grid, SOLVED};
use super::legend::Legend;
use crate::frame::{Authority, Better, Cells, Column, NO_ROW, Role, Table, hidden};
use crate::recipe::Compare;

/// For each place of the grid, a row of the source with the same `part` of the place: its tool, or its benchmark.
fn rows_sharing(grid: &Grid, count: usize, part: impl Fn(u32) -> usize) -> Vec<u32> {
    let mut of_part = vec![NO_ROW; count];
    for (at, &row) in (0..).zip(&grid.rows).filter(|(_, row)| **row != NO_ROW) {
        of_part[part(at)] = row;
    }
    (0..grid.rows.len() as u32).map(|at| of_part[part(at)]).collect()
}

fn ratios(legend: &Legend, scorer: &Scorer) -> Option<Column> {
    let grid = legend.grid;
    let mut ratios = vec![f64::NAN; grid.rows.len()];
    for benchmark in grid.benchmarks() {
        let at = grid.at(scorer.baseline?, benchmark);
        if grid.status[at] == SOLVED && (grid.measure[at] > 0.0 || legend.spec.floor.is_some()) {
            ratios[at] = 1.0;
        }
        for (&tool, pairings) in scorer.rivals.iter().zip(&scorer.pairings) {
            ratios[grid.at(tool, benchmark)] = pairings[benchmark as usize].ratio.unwrap_or(f64::NAN);
        }
    }
    let column = Column::computed("ratio", Cells::Real(ratios), Role::Measure);
    Some(Column {
        is_never_summed: true,
        better: Some(Better::Higher),
        label: Some("Ratio".to_owned()),
        note: Some(legend.quotient_rule()),
        ..column
    })
}

/// The standard deviation of the measure, if the records have one.
fn deviations(grid: &Grid, spec: &Compare) -> Column {
    let measure = grid.source.find(spec.measure()).expect("the grid was made of it");
    let cells = match grid.source.find(&format!("{}_stddev", measure.name)) {
        Some(deviations) => deviations.cells.take(&grid.rows),
        None => Cells::Null(grid.rows.len()),
    };
    hidden(Column::computed("value_stddev", cells, Role::Measure))
}

/// `runs` has a row for each place of the grid.
pub fn table(name: &str, legend: &Legend, scorer: &Scorer, runs: &Table) -> Table {
    let Legend { grid, spec, .. } = legend;
    let source = &grid.source;
    let mut table =
        Table { notes: runs.notes.clone(), origin: grid.origin(), ..Table::new(name, runs.columns.clone()) };
    let value = table.columns.last_mut().expect("the measure comes last");
    let measure = source.find(spec.measure()).expect("the grid was made of it");
    value.best = Some(spec.better);
    value.label = Some(measure.title().clone());
    table.columns.push(deviations(grid, spec));
    table.columns.extend(ratios(legend, scorer));

    // A run that never took place still has the columns that name its tool and its benchmark.
    let of_tool = rows_sharing(grid, grid.tools.len(), |at| grid.tool_at(at));
    let of_benchmark = rows_sharing(grid, grid.benchmark_count(), |at| grid.benchmark_at(at) as usize);
    let is_among = |names: &[String], at: usize| names.iter().any(|name| source.position(name) == Some(at));
    for (at, column) in source.columns.iter().enumerate() {
        let name = spec.name_in_whole_table(&column.name);
        let is_there = name == column.name && table.find(&name).is_some();
        if is_there || column.is_place() {
            continue;
        }
        let rows = match at {
            _ if is_among(&spec.tool, at) => &of_tool,
            _ if is_among(&spec.benchmark, at) => &of_benchmark,
            _ => &grid.rows,
        };
        let label = column.label.clone().or_else(|| (name != column.name).then(|| column.name.clone()));
        let mut column = Column { name, label, ..column.take(rows) };
        // The comparison has said how each run ended.
        if column.role.tells_outcome() {
            column.set_role(Role::Label, Authority::Reader);
        }
        table.columns.push(column);
    }
    table.key = vec!["tool".to_owned()];
    for name in spec.benchmark.iter().filter_map(|name| source.find(name)) {
        table.key.push(spec.name_in_whole_table(&name.name));
    }
    table
}
