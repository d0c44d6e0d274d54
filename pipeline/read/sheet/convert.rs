//! `convert`: cells with units, bounds and spreads become numbers in one unit.

use rayon::prelude::*;

use super::unsolved::StandIns;
use super::{Literals, Marks, Sheet};
use crate::base::diagnostic::{Code, Diagnostic, Result, excerpt};
use crate::frame::names::snake_case;
use crate::frame::unit::Unit;
use crate::recipe::{Conversion, DecimalMark, Source};
use crate::sniff::header::in_header;
use crate::sniff::numbers;
use crate::sniff::quantity::{self, Amount, Quantity};
use indexmap::IndexMap;
use indexmap::IndexSet;

pub const SPREAD_ENDING: &str = "_spread";
pub const BOUND_ENDING: &str = "_bound";

/// Makes a file's `time_ms` or `Time (s)` its `time`, if it has no column of that very name. If it has both, as after `wide`,
/// the second fills the gaps of the first.
pub fn gather(sheet: &mut Sheet, name: &str) -> Result<()> {
    let name = snake_case(name);
    if sheet.has(&name) {
        return Ok(());
    }
    let unit_of = |(at, header): (usize, &String)| Some((at, in_header(header).filter(|it| it.stem == name)?.unit));
    let parts: Vec<(usize, String)> = sheet.columns.values().enumerate().filter_map(unit_of).collect();
    let Some(((first, unit), others)) = parts.split_first() else { return Ok(()) };
    for (other, own) in others.iter().filter(|(_, own)| Unit::any(unit).akin(own).is_some()) {
        let filled = |(cell, spare): (&str, &str)| match cell {
            "" if numbers::in_any_style(spare) => format!("{spare} {own}"),
            "" => spare.to_owned(),
            _ => cell.to_owned(),
        };
        let cells: Vec<String> = sheet.cells(*first).zip(sheet.cells(*other)).map(filled).collect();
        sheet.set_cells(*first, &cells);
    }
    sheet.rename(*first, &name)?;
    sheet.set_unit(&name, unit);
    Ok(())
}

/// One column of `convert`.
struct Converter<'a> {
    source: &'a Source,
    name: String,
    spec: &'a Conversion,
    target: Unit,
    stand_ins: StandIns<'a>,
}

/// One file's cells of the column, and of those that it adds.
#[derive(Default)]
struct Converted {
    amounts: Vec<String>,
    spreads: Vec<String>,
    bounds: Vec<String>,
    unit_column: Option<usize>,
    /// The first number without a unit, and the first with one that is no clock time; each with its line.
    bare: Option<(String, usize)>,
    with_unit: Option<(String, usize)>,
    has_clock: bool,
}

fn shown(unit: &str) -> String {
    if unit.is_empty() { "a plain number".to_owned() } else { format!("`{unit}`") }
}

impl Converter<'_> {
    /// The unit of a file's bare numbers, by the recipe or else by the header.
    fn stated_unit(&self, sheet: &Sheet, position: usize) -> Option<String> {
        let given = self.source.common.units.iter().find(|(name, _)| snake_case(name) == self.name);
        let of_header = || in_header(&sheet.columns[position]).map(|headed| headed.unit);
        sheet.units.get(&self.name).or(given.map(|(_, unit)| unit)).cloned().or_else(of_header)
    }

    fn unit_column(&self, sheet: &Sheet, has_unit: bool) -> Result<Option<usize>> {
        match self.spec.unit_column.as_deref() {
            Some("") => Ok(None),
            Some(name) => sheet.position(name).map(Some),
            None => {
                let general = || sheet.columns.get_index_of("unit").or_else(|| sheet.columns.get_index_of("units"));
                let own = sheet.columns.get_index_of(&format!("{}_unit", self.name));
                Ok(if has_unit { own } else { own.or_else(general) })
            }
        }
    }

    /// The mark is settled by the numbers without their units.
    fn mark(&self, sheet: &Sheet, position: usize, quantities: &[Option<Quantity>]) -> Result<DecimalMark> {
        let given = self.source.numbers.decimal;
        if !sheet.has_commas() {
            return Ok(Marks::new(sheet, given).of(position)?.mark);
        }
        let digits = quantities.iter().map(|quantity| match quantity.map(|quantity| quantity.amount) {
            Some(Amount::Written { number, .. }) => number,
            _ => "",
        });
        let mut plain = sheet.clone();
        plain.set_cells(position, &digits.collect::<Vec<_>>());
        let settled = Marks::new(&plain, given).of(position)?;
        settled.doubt.map_or(Ok(settled.mark), |doubt| Err(Diagnostic { code: Code::BadData, ..doubt }))
    }

    /// `unit` is that of a bare number.
    fn number(&self, amount: Amount, unit: &str, mark: DecimalMark) -> Result<f64, String> {
        let unit = if amount.unit().is_empty() { unit } else { amount.unit() };
        let from = self
            .target
            .akin(unit)
            .ok_or_else(|| format!("is in {}, which cannot be converted to {}", shown(unit), shown(&self.spec.to)))?;
        let number = match amount {
            Amount::Written { number, .. } => {
                numbers::parse(number, mark).ok_or("has another decimal mark than the others")?
            }
            Amount::Duration { seconds } | Amount::Instant { seconds } => seconds,
        };
        Some(from.convert(number, &self.target)).filter(|x| x.is_finite()).ok_or_else(|| "is too large".to_owned())
    }

    /// The amount and its spread.
    fn numbers(&self, quantity: Quantity, unit: &str, mark: DecimalMark) -> Result<(f64, Option<f64>), String> {
        let amount = self.number(quantity.amount, unit, mark)?;
        let spread = match quantity.spread {
            None => None,
            Some(Amount::Written { number, unit: "%" }) if self.target.dimension != "%" => {
                let percent = numbers::parse(number, mark).ok_or("has another decimal mark than the others")?;
                Some(amount.abs() * percent / 100.0)
            }
            Some(spread) if quantity.amount.unit().is_empty() => Some(self.number(spread, unit, mark)?),
            Some(spread) => Some(self.number(spread, quantity.amount.unit(), mark)?),
        };
        Ok((amount, spread))
    }

    /// Whether typing will know what to make of a cell.
    fn is_explained(&self, cell: &str) -> bool {
        cell.is_empty()
            || self.source.cells.missing.iter().any(|missing| missing.eq_ignore_ascii_case(cell))
            || self.stand_ins.status_for(cell, DecimalMark::Point).is_some()
    }

    fn no_quantity(&self, sheet: &Sheet, position: usize, line: usize, cell: &str) -> Diagnostic {
        let name = &self.name;
        let help = format!(
            "correct it, or say in the source what it means: `missing = [{cell:?}]`, or `unsolved = [{cell:?}]` with \
             `measure = {name:?}`"
        );
        sheet
            .error_in(position, line, format!("`{name}` holds numbers, but here the text {}", excerpt(cell)))
            .help(help)
    }

    fn file(&self, sheet: &Sheet, position: usize) -> Result<Converted> {
        let stated = self.stated_unit(sheet, position);
        let mut done = Converted { unit_column: self.unit_column(sheet, stated.is_some())?, ..Converted::default() };
        let parsed = |cell| if self.is_explained(cell) { None } else { quantity::parse(cell) };
        let quantities: Vec<Option<Quantity>> = sheet.cells(position).map(parsed).collect();
        let mark = self.mark(sheet, position, &quantities)?;
        let row_units = sheet.cells(done.unit_column.unwrap_or(usize::MAX));

        for (((cell, line), quantity), row_unit) in
            sheet.cells(position).zip(sheet.lines()).zip(quantities).zip(row_units)
        {
            done.bounds.push(String::from_iter(quantity.and_then(|quantity| quantity.bound)));
            let Some(quantity) = quantity else {
                if !self.is_explained(cell) {
                    return Err(self.no_quantity(sheet, position, line, cell));
                }
                done.amounts.push(cell.to_owned());
                done.spreads.push(String::new());
                continue;
            };
            let unit = if row_unit.is_empty() { stated.as_deref() } else { Some(row_unit) };
            let (amount, spread) = self.numbers(quantity, unit.unwrap_or(&self.spec.to), mark).map_err(|cause| {
                let help =
                    "correct the cell or `convert`; if its rows hold several measures, give each a column with `long`";
                sheet.error_in(position, line, format!("{} in `{}` {cause}", excerpt(cell), self.name)).help(help)
            })?;
            match quantity.amount {
                Amount::Written { unit: "", number } if unit.is_none() && numbers::plain(number) != Some(0.0) => {
                    done.bare.get_or_insert_with(|| (cell.to_owned(), line));
                }
                Amount::Written { unit: "", .. } if row_unit.is_empty() => {}
                Amount::Written { .. } => {
                    done.with_unit.get_or_insert_with(|| (format!("{cell} {row_unit}"), line));
                }
                Amount::Duration { .. } | Amount::Instant { .. } => done.has_clock = true,
            }
            done.amounts.push(amount.to_string());
            done.spreads.push(spread.map_or(String::new(), |spread| spread.to_string()));
        }
        Ok(done)
    }

    /// A bare number beside `5 ms` may be in any unit. Beside clock times it is in seconds.
    fn check_bare(&self, files: &[(&mut Sheet, usize, Converted)]) -> Result<()> {
        let bare = files.iter().find_map(|(sheet, position, done)| Some((sheet, position, done.bare.as_ref()?)));
        let Some((sheet, &position, (cell, line))) = bare else { return Ok(()) };
        let with_unit = files.iter().find_map(|(.., done)| done.with_unit.as_ref());
        let other = match with_unit {
            _ if self.target.dimension.is_empty() => return Ok(()),
            Some((other, _)) => excerpt(other.trim()),
            None if files.iter().any(|(.., done)| done.has_clock) && self.target.factor != 1.0 => {
                "clock times".to_owned()
            }
            None => return Ok(()),
        };
        let cause = format!("{} in `{}` has no unit, beside {other}", excerpt(cell), self.name);
        let help = format!("say in the source what unit it has: `units = {{ {} = {:?} }}`", self.name, self.spec.to);
        Err(sheet.error_in(position, *line, cause).help(help))
    }

    fn apply(&self, sheets: &mut [Sheet]) -> Result<()> {
        for sheet in sheets.iter_mut() {
            gather(sheet, &self.name)?;
        }
        if !sheets.iter().any(|sheet| sheet.has(&self.name))
            && let Some(first) = sheets.first()
        {
            first.position(&self.name)?;
        }
        let having = sheets.par_iter_mut().filter_map(|sheet| Some((sheet.columns.get_index_of(&self.name)?, sheet)));
        let files: Vec<Result<_>> =
            having.map(|(position, sheet)| self.file(sheet, position).map(|done| (sheet, position, done))).collect();
        let files: Vec<_> = files.into_iter().collect::<Result<_>>()?;
        self.check_bare(&files)?;

        for (sheet, position, done) in files {
            sheet.set_cells(position, &done.amounts);
            sheet.mark_converted(position, &self.spec.to);
            if let Some(units) = done.unit_column {
                sheet.applied_units.push(units);
            }
            if done.spreads.iter().any(|spread| !spread.is_empty()) {
                let position = sheet.append_column(&format!("{}{SPREAD_ENDING}", self.name), &done.spreads)?;
                sheet.mark_converted(position, &self.spec.to);
            }
            if done.bounds.iter().any(|bound| !bound.is_empty()) {
                sheet.append_column(&format!("{}{BOUND_ENDING}", self.name), &done.bounds)?;
            }
        }
        Ok(())
    }
}

impl Sheet {
    fn mark_converted(&mut self, position: usize, unit: &str) {
        let (name, _) = self.columns.get_index(position).expect("the column is there");
        self.units.insert(name.clone(), unit.to_owned());
        self.literals.insert(position, Literals::Numbers);
    }
}

/// A column that the files have in different units is brought to the recipe's unit for it, or else to the first file's.
fn of_unlike_files(sheets: &[Sheet], source: &Source) -> IndexMap<String, Conversion> {
    let mut conversions = IndexMap::new();
    for (name, first) in sheets.iter().flat_map(|sheet| &sheet.units).collect::<IndexSet<_>>() {
        let given = source.common.units.iter().find(|(listed, _)| snake_case(listed) == *name).map(|(_, unit)| unit);
        let mut units =
            sheets.iter().filter(|sheet| sheet.has(name)).filter_map(|sheet| sheet.units.get(name).or(given));
        if units.any(|unit| Unit::any(unit) != Unit::any(first)) {
            conversions.entry(name.clone()).or_insert_with(|| given.unwrap_or(first).clone().into());
        }
    }
    conversions
}

pub fn apply(sheets: &mut [Sheet], source: &Source) -> Result<()> {
    let mut conversions = of_unlike_files(sheets, source);
    conversions.extend(source.cells.convert.iter().map(|(name, spec)| (snake_case(name), spec.0.clone())));
    for (name, spec) in &conversions {
        let name = name.clone();
        let stand_ins = match &source.cells.unsolved {
            Some(unsolved) if snake_case(source.statements.measure()) == name => StandIns::new(unsolved),
            _ => StandIns::default(),
        };
        Converter { source, name, spec, target: Unit::any(&spec.to), stand_ins }.apply(sheets)?;
    }
    // A column of units no longer tells the truth once it is applied.
    for sheet in sheets {
        let applied = std::mem::take(&mut sheet.applied_units);
        if !applied.is_empty() {
            *sheet = sheet.without(&applied)?;
        }
    }
    Ok(())
}
