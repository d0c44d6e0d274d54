//! The columns that `wide` makes one of, if their headers name different units, as `ours (s)` and `base (ms)` do.

use super::unsolved::StandIns;
use super::{Literals, Marks, Sheet};
use crate::base::diagnostic::Result;
use crate::frame::unit::{SECOND, Unit};
use crate::recipe::{Source, Unpivot};
use crate::sniff::header::in_header;
use crate::sniff::numbers;

/// The unit in each of some headers.
fn units_of(sheet: &Sheet, columns: &[usize]) -> Vec<Option<String>> {
    let mut units: Vec<Option<String>> = columns.iter().map(|&at| Some(in_header(&sheet.columns[at])?.unit)).collect();
    // Alone, `ours_s` would be a rate.
    if units.iter().flatten().any(|unit| Unit::any(unit).is_time()) {
        for (unit, &at) in units.iter_mut().zip(columns) {
            if sheet.columns[at].ends_with("_s") && !sheet.columns[at].ends_with("_per_s") {
                *unit = Some(SECOND.to_owned());
            }
        }
    }
    units
}

/// Cells that are no measurements stay as they are.
fn convert(sheet: &mut Sheet, at: usize, in_unit: impl Fn(f64) -> f64, source: &Source) -> Result<()> {
    let mark = Marks::new(sheet, source.numbers.decimal).of(at)?.mark;
    let stand_ins = source.cells.unsolved.as_ref().map(StandIns::new).unwrap_or_default();
    let is_missing = |cell: &str| source.cells.missing.iter().any(|missing| missing == cell);
    let converted = |cell: &str| match numbers::parse(cell, mark) {
        Some(x) if stand_ins.status_for(cell, mark).is_none() && !is_missing(cell) => in_unit(x).to_string(),
        _ => cell.to_owned(),
    };
    let cells: Vec<String> = sheet.cells(at).map(converted).collect();
    sheet.set_cells(at, &cells);
    sheet.literals.insert(at, Literals::Numbers);
    Ok(())
}

/// The sheet with each measure in the unit of its first column; `None` if it has that already.
pub fn in_one_unit(sheet: &Sheet, plan: &Unpivot, source: &Source) -> Result<Option<Sheet>> {
    // A pattern has taken the units for `convert`.
    if plan.names.iter().any(|name| name.ends_with("unit")) {
        return Ok(None);
    }
    let mut changed: Option<Sheet> = None;
    for (nth, measure) in plan.measures.iter().enumerate() {
        let columns: Vec<usize> = plan.groups.values().filter_map(|columns| columns[nth]).collect();
        let units = units_of(sheet, &columns);
        let Some(first) = units.iter().flatten().next() else { continue };
        let to = Unit::any(first);
        let own: Vec<Unit> =
            units.iter().map(|unit| unit.as_ref().and_then(|unit| to.akin(unit)).unwrap_or(to.clone())).collect();
        if own.iter().any(|from| *from != to) {
            let changed = changed.get_or_insert_with(|| sheet.clone());
            changed.set_unit(measure, first);
            for (&at, from) in columns.iter().zip(own) {
                convert(changed, at, |x| from.convert(x, &to), source)?;
            }
        }
    }
    Ok(changed)
}
