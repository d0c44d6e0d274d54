//! A column's one cell for each group of runs.

use indexmap::IndexSet;

use crate::frame::names::snake_case;
use crate::frame::{Cells, Column, Groups, NO_ROW, Role};
use crate::recipe::{Average, Consolidate};
use crate::sniff::status::{Interpreter, Meaning};
use crate::stats;

pub struct Combined {
    pub column: Column,
    pub spread: Vec<Column>,
    pub is_average: bool,
    /// Some group has numbers, but they have no average.
    pub lacks_average: bool,
}

pub fn combine(column: &Column, groups: &Groups, spec: &Consolidate) -> Combined {
    let is_label = column.role.holds_names() || column.role == Role::Repetition;
    let cells = if spec.join.iter().any(|name| snake_case(name) == column.name) {
        joined(column, groups)
    } else if column.cells.has_text() || (is_label && matches!(column.cells, Cells::Int(_))) {
        agreed(column, groups)
    } else {
        return averaged(column, groups, spec);
    };
    Combined { column: column.with_cells(cells), spread: Vec::new(), is_average: false, lacks_average: false }
}

fn joined(column: &Column, groups: &Groups) -> Cells {
    let mut cells = Cells::default();
    for rows in groups.iter() {
        let texts: IndexSet<String> =
            rows.iter().map(|&row| column.get(row).to_string()).filter(|text| !text.is_empty()).collect();
        let text = Vec::from_iter(texts).join(";");
        cells.push((!text.is_empty()).then_some(&text).into());
    }
    cells
}

/// What is no measure is kept where the runs agree on it. Runs that failed in different ways keep the first in order.
fn agreed(column: &Column, groups: &Groups) -> Cells {
    let (codes, _) = column.cells.codes();
    let failed = column.role.tells_outcome().then(|| {
        let interpreter = Interpreter::new(column);
        column.cells.map_distinct(|cell| interpreter.meaning(cell) == Meaning::Failure)
    });
    let mut kept = Vec::with_capacity(groups.len());
    for rows in groups.iter() {
        let mut given = rows.iter().copied().filter(|&row| !column.get(row).is_null());
        let first = given.next().unwrap_or(NO_ROW);
        if given.all(|row| codes[row as usize] == codes[first as usize]) {
            kept.push(first);
            continue;
        }
        let failures = rows.iter().copied().filter(|&row| failed.as_ref().is_some_and(|failed| failed[row as usize]));
        kept.push(failures.min_by(|&a, &b| column.get(a).order(column.get(b))).unwrap_or(NO_ROW));
    }
    column.cells.take(&kept)
}

fn averaged(column: &Column, groups: &Groups, spec: &Consolidate) -> Combined {
    let average = match spec.average {
        Average::Mean => stats::mean,
        Average::Median => stats::median,
        Average::Min => stats::min,
        Average::Max => stats::max,
        Average::Geomean => stats::geomean,
    };
    let [mut averages, mut deviations, mut least, mut greatest] = [const { Vec::new() }; 4];
    let mut counts = Vec::new();
    let mut lacks_average = false;
    let mut values = Vec::new();
    for rows in groups.iter() {
        values.clear();
        values.extend(rows.iter().filter_map(|&row| column.get(row).number()));
        let centre = average(&values);
        lacks_average |= centre.is_none() && !values.is_empty();
        averages.push(centre.unwrap_or(f64::NAN));
        if spec.spread {
            deviations.push(stats::stddev(&values).unwrap_or(f64::NAN));
            least.push(stats::min(&values).unwrap_or(f64::NAN));
            greatest.push(stats::max(&values).unwrap_or(f64::NAN));
            counts.push(values.len() as i64);
        }
    }

    let mut spread = Vec::new();
    if spec.spread {
        let detail = |ending: &str, cells, role| Column {
            detail: true,
            ..Column::computed(format!("{}_{ending}", column.name), cells, role)
        };
        let role = if column.role.is_measure() { column.role } else { Role::Other };
        for (ending, values) in [("stddev", deviations), ("min", least), ("max", greatest)] {
            spread.push(Column { unit: column.unit.clone(), ..detail(ending, Cells::Real(values), role) });
        }
        spread.push(detail("n", Cells::from_iter(counts), Role::Other));
    }
    Combined { column: column.with_cells(Cells::Real(averages)), spread, is_average: true, lacks_average }
}
