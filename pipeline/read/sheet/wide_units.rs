//! The columns that `wide` makes one of, if their headers name different units, as `ours (s)` and `base (ms)` do.

use super::unsolved::StandIns;
use super::{Literals, Marks, Sheet};
use crate::base::diagnostic::Result;
use crate::frame::names::words;
use crate::frame::unit::{SECOND, Unit, time};
use crate::recipe::{Source, Unpivot};
use crate::sniff::header::{in_header, usual_spelling};
use crate::sniff::numbers;

/// The last word of a header that may be a unit of time. Alone, `ours_s` would be a rate and `ours_min` a minimum.
fn time_word(header: &str) -> Option<String> {
    let words = words(&header.replace('/', " per "));
    let is_time = |word: &String| (word.len() > 1 || word == SECOND) && time(word).is_some();
    let pair = words.windows(2).rfind(|pair| is_time(&pair[1]))?;
    (pair[0] != "per").then(|| usual_spelling(&pair[1]))
}

/// The unit in each of some headers. One that is surely a time settles the others.
fn units_of(sheet: &Sheet, columns: &[usize]) -> Vec<Option<String>> {
    let headers = || columns.iter().map(|&at| sheet.columns[at].as_str());
    let unit = |header: &str| Some(in_header(header)?.unit);
    let is_sure = |header: &str| match unit(header) {
        Some(unit) => Unit::any(&unit).is_time(),
        None => {
            headers().all(|other| time_word(other).is_some()) && time_word(header).is_some_and(|word| word != SECOND)
        }
    };
    let are_times = headers().any(is_sure);
    headers().map(|header| time_word(header).filter(|_| are_times).or(unit(header))).collect()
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
