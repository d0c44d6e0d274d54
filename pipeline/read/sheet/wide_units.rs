//! The columns that `wide` makes one of, if their headers name units, as `ours (s)` and `base (ms)` do.

use indexmap::IndexMap;

use super::unsolved::StandIns;
use super::{Literals, Marks, Sheet};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::frame::Role;
use crate::frame::names::{snake_case, words};
use crate::frame::unit::{SECOND, Unit, time};
use crate::recipe::{Source, Unpivot};
use crate::sniff::header::{in_header, is_counted, is_quantity, usual_spelling};
use crate::sniff::role::role_of_name;
use crate::sniff::{Topic, numbers};

/// The last word of a header that may be a unit of time, after the header's other words. Alone, `ours_min` would be a minimum.
fn time_word(header: &str) -> Option<(Vec<String>, String)> {
    let mut words = words(&header.replace('/', " per "));
    let at = words.iter().rposition(|word| time(word).is_some())?;
    let before = words[..at].last()?;
    let is_rate = in_header(header).is_some_and(|headed| headed.unit.contains('/'))
        || is_counted(before.trim_end_matches('s'))
        || Topic::Rate.fit(header).is_some();
    let unit = usual_spelling(&words.remove(at));
    (!is_rate && !is_quantity(header)).then_some((words, unit))
}

/// The rate that a header such as `base_ops_min` may name.
fn rate_word(header: &str) -> Option<String> {
    let [.., counted, per] = &words(header)[..] else { return None };
    (is_counted(counted.trim_end_matches('s')) && time(per).is_some()).then(|| format!("{counted}/{per}"))
}

/// Even beside a unit, `min` may be a minimum and the `h` of `vit_h` a size.
fn may_be_name(unit: &str) -> bool {
    unit == "min" || (unit.len() == 1 && unit != SECOND)
}

/// The end of `ViT-S` is a size. So may that of `vit_s` be, if the measure is no time, or names a unit itself.
fn may_end_a_name(header: &str, unit: &str, measure: &str) -> bool {
    let may_be_size = unit == SECOND && (header.ends_with('S') || role_of_name(measure) != Role::Time);
    !header.ends_with([')', ']']) && (may_be_size || in_header(measure).is_some())
}

/// The `ms` of `delay_10_ms` may be the unit of the 10.
fn ends_in_quantity(header: &str) -> bool {
    !header.ends_with([')', ']']) && matches!(&words(header)[..], [.., number, _] if number.parse::<u64>().is_ok())
}

/// The unit that each of some headers may name, and the header that leaves it most open. If each has a word for a time, and
/// those words are not what tells them apart, one that can be nothing else settles the seconds.
fn units_of(sheet: &Sheet, columns: &[usize]) -> (Vec<Option<String>>, Option<usize>) {
    let headers = || columns.iter().map(|&at| sheet.columns[at].as_str());
    let headed: Vec<Option<String>> = headers().map(|header| Some(in_header(header)?.unit)).collect();
    let has_max = headers().any(|header| words(header).iter().any(|word| word == "max"));
    let are_all_times = headers().all(|header| time_word(header).is_some());
    let is_name = |unit: &str| if unit == "min" { has_max } else { may_be_name(unit) && !are_all_times };
    let time_in = |header| time_word(header).filter(|(_, unit)| !is_name(unit));
    let unit_in = |(header, headed): (_, &Option<String>)| {
        time_in(header).map(|(_, time)| time).or(headed.clone()).or_else(|| rate_word(header).filter(|_| !has_max))
    };
    let units: Vec<Option<String>> = headers().zip(&headed).map(unit_in).collect();

    let times: IndexMap<Vec<String>, String> = headers().filter_map(time_in).collect();
    let has_sure = times.values().any(|unit| unit != SECOND && !may_be_name(unit))
        || headed.iter().flatten().any(|unit| Unit::any(unit).is_time());
    let guessed = || (0..units.len()).filter(|&at| units[at] != headed[at]);
    let open = units.iter().position(Option::is_none);
    let open = open.or(headers().position(ends_in_quantity));
    let open = open.or(guessed().find(|&at| units[at].as_deref().is_some_and(may_be_name)));
    let open = open.or(guessed().next().filter(|_| !has_sure || times.len() < columns.len()));
    (units, open)
}

/// Beside a header with no unit, the `ms` of `queue_ms` may be part of a name.
fn no_unit(sheet: &Sheet, at: usize, measure: &str, [unit, of_all]: [&str; 2], seeming: &str) -> Diagnostic {
    let header = &sheet.columns[at];
    let mut lines = [unit, of_all].map(|unit| format!("`units = {{ {measure} = {unit:?} }}`")).to_vec();
    lines.dedup();
    let help = format!(
        "put its unit in brackets: `rename = {{ {header:?} = \"{header} ({unit})\" }}`; or if all are in one unit, say which: {}",
        lines.join(" or ")
    );
    sheet
        .error_in(
            at,
            sheet.header_line,
            format!("`{header}` names no unit for sure, and these headers seem to name {seeming}"),
        )
        .help(help)
}

fn unlike_kinds(sheet: &Sheet, [first, other]: [usize; 2], measure: &str, unit: &str) -> Diagnostic {
    let cause = format!(
        "`{}` and `{}` have units of unlike kinds, so they are not one measure of two tools",
        sheet.columns[first], sheet.columns[other]
    );
    let help = format!(
        "list a column that is no tool's in `keep`; or if the headers name measures, add to `wide`: `names = \"metric\"`; or if \
         all are in one unit, say which: `units = {{ {measure} = {unit:?} }}`"
    );
    sheet.error_in(other, sheet.header_line, cause).help(help)
}

/// Cells that are no measurements stay as they are.
fn convert(sheet: &mut Sheet, at: usize, in_unit: impl Fn(f64) -> f64, source: &Source) -> Result<()> {
    let mark = Marks::new(sheet, source.numbers.decimal).of(at)?.mark;
    let stand_ins = source.cells.unsolved.as_ref().map(StandIns::new).unwrap_or_default();
    let is_missing = |cell: &str| source.cells.missing.iter().any(|missing| missing.eq_ignore_ascii_case(cell));
    let converted = |cell: &str| match numbers::parse(cell, mark) {
        Some(x) if stand_ins.status_for(cell, mark).is_none() && !is_missing(cell) => in_unit(x).to_string(),
        _ => cell.to_owned(),
    };
    let cells: Vec<String> = sheet.cells(at).map(converted).collect();
    sheet.set_cells(at, &cells);
    sheet.literals.insert(at, Literals::Numbers);
    Ok(())
}

/// The sheet with each measure in one unit: that which `units` or its name gives, or its first column's. `None` if no header gives one.
pub fn in_one_unit(sheet: &Sheet, plan: &Unpivot, source: &Source) -> Result<Option<Sheet>> {
    // A pattern has taken the units for `convert`.
    if plan.names.iter().any(|name| name.ends_with("unit")) {
        return Ok(None);
    }
    let mut changed: Option<Sheet> = None;
    for (nth, measure) in plan.measures.iter().enumerate() {
        let columns: Vec<usize> = plan.groups.values().filter_map(|columns| columns[nth]).collect();
        let (units, open) = units_of(sheet, &columns);
        let Some(first) = units.iter().flatten().next() else { continue };
        let to = Unit::any(first);
        let of_measure = |(name, _): &(&String, &String)| snake_case(name) == *measure;
        let stated = source.common.units.iter().find(of_measure).map(|(_, unit)| unit);
        let is_stated = stated.is_some();
        let mut named = columns.iter().zip(&units).filter_map(|(&at, unit)| Some((at, unit.as_ref()?))).peekable();
        if let Some(&(at, _)) = named.peek()
            && let Some((other, _)) = named.find(|(_, unit)| to.akin(unit).is_none())
            && plan.names.iter().all(|name| role_of_name(name) == Role::Tool)
            && !is_stated
        {
            return Err(unlike_kinds(sheet, [at, other], measure, first));
        }
        let are_units = (columns.iter().zip(&units))
            .any(|(&at, unit)| unit.as_ref().is_some_and(|unit| !may_end_a_name(&sheet.columns[at], unit, measure)));
        let own: Vec<Unit> =
            units.iter().map(|unit| unit.as_ref().and_then(|unit| to.akin(unit)).unwrap_or(to.clone())).collect();
        let wanted = in_header(measure).map(|headed| headed.unit).filter(|unit| to.akin(unit).is_some());
        let wanted = wanted.as_ref().unwrap_or(first);
        let are_unlike = own.iter().any(|from| *from != to);
        let are_named = are_units || units.iter().all(Option::is_some);
        if are_unlike || (are_named && to.akin(wanted) != Some(to.clone())) {
            // `ours_s` beside `base_s` looks no different from `east_us` beside `west_us`.
            if let Some(open) = open.or((!are_unlike && !are_units).then_some(0)) {
                if is_stated {
                    continue;
                }
                let unit = units[open].as_ref().unwrap_or(first);
                let seeming = if are_unlike { "unlike ones" } else { &format!("{first}, not {wanted}") };
                return Err(no_unit(sheet, columns[open], measure, [unit, wanted], seeming));
            }
            let changed = changed.get_or_insert_with(|| sheet.clone());
            changed.set_unit(measure, wanted);
            let to = to.akin(stated.unwrap_or(wanted)).unwrap_or(to);
            for (&at, from) in columns.iter().zip(own) {
                convert(changed, at, |x| from.convert(x, &to), source)?;
            }
        } else if !is_stated && are_units && units.iter().flatten().all(|unit| to.akin(unit).is_some()) {
            // The measure's name may be the default, which would make a time of a rate.
            let is_misnamed = to.is_rate() && role_of_name(measure) == Role::Time;
            let wanted = source.cells.convert.iter().find(|(name, _)| snake_case(name) == *measure);
            let is_converted = wanted.and_then(|(_, wanted)| to.akin(&wanted.to)).is_some_and(|unit| unit != to);
            match open {
                None => changed.get_or_insert_with(|| sheet.clone()).set_unit(measure, first),
                Some(open) if is_misnamed || is_converted => {
                    let seeming = if is_misnamed { "a rate" } else { first };
                    return Err(no_unit(sheet, columns[open], measure, [first, first], seeming));
                }
                _ => {}
            }
        }
    }
    Ok(changed)
}
