//! A column's one cell for each group of rows.

use indexmap::IndexSet;

use crate::analyze::summarise::{Summariser, Summary};
use crate::frame::{Authority, Cells, Column, Groups, NO_ROW, OnFailure, Role, hidden};
use crate::sniff::role::names_only;
use crate::sniff::status::{Interpreter, Meaning};
use crate::stats;

/// Text is never averaged, and nor are whole numbers that surely name or count something.
pub fn is_averaged(column: &Column) -> bool {
    let may_be_measure =
        column.role_from == Authority::Guess && !names_only(&column.name) && !column.role.holds_statuses();
    let is_name = column.role == Role::Repetition || (column.role.holds_names() && !may_be_measure);
    !(column.cells.has_text() || (is_name && matches!(column.cells, Cells::Int(_))))
}

pub fn joined(column: &Column, groups: &Groups) -> Column {
    let mut cells = Cells::default();
    for rows in groups.iter() {
        let texts: IndexSet<String> =
            rows.iter().map(|&row| column.get(row).to_string()).filter(|text| !text.is_empty()).collect();
        let text = Vec::from_iter(texts).join(";");
        cells.push((!text.is_empty()).then_some(&text).into());
    }
    column.with_cells(cells)
}

/// What is no measure is kept where the runs agree on it. Runs that failed in different ways keep the first in order.
pub fn agreed(column: &Column, groups: &Groups) -> Column {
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
    column.take(&kept)
}

/// What a record keeps of a summary.
pub struct Average {
    pub value: Option<f64>,
    /// The standard deviation, the least and the greatest.
    spread: [Option<f64>; 3],
    /// The rows that it rests on.
    pub count: usize,
    pub covered: usize,
    pub benchmarks: usize,
}

pub fn averages(summariser: &Summariser, groups: &Groups, with_spread: bool) -> Vec<Average> {
    summariser.summarise(groups, |Summary { value, sample, rows, covered, benchmarks, .. }| Average {
        value,
        spread: if with_spread {
            [stats::stddev(&sample), stats::min(&sample), stats::max(&sample)]
        } else {
            [None; 3]
        },
        count: rows.len(),
        covered,
        benchmarks,
    })
}

fn reals(averages: &[Average], number: impl Fn(&Average) -> Option<f64>) -> Cells {
    Cells::Real(averages.iter().map(|average| number(average).unwrap_or(f64::NAN)).collect())
}

pub fn averaged(column: &Column, averages: &[Average]) -> Column {
    let mut averaged = column.with_cells(reals(averages, |average| average.value));
    if !column.on_failure.is_empty() {
        let on_failure = |average: &Average| if average.value.is_some() { OnFailure::Holds } else { OnFailure::Fails };
        averaged.on_failure = averages.iter().map(on_failure).collect();
    }
    averaged
}

/// `X_stddev`, `X_min`, `X_max` and `X_n`.
pub fn spreads(column: &Column, averages: &[Average]) -> Vec<Column> {
    let detail = |ending: &str, cells, role| hidden(Column::computed(format!("{}_{ending}", column.name), cells, role));
    let role = if column.role.is_measure() { column.role } else { Role::Other };
    let mut spreads = Vec::new();
    for (nth, ending) in ["stddev", "min", "max"].into_iter().enumerate() {
        spreads.push(Column {
            unit: column.unit.clone(),
            better: column.better,
            ..detail(ending, reals(averages, |average| average.spread[nth]), role)
        });
    }
    spreads.push(detail("n", averages.iter().map(|average| average.count).collect(), Role::Other));
    spreads
}
