//! A column's `format` and `convert`, and the numbers that they give.

use super::fields::{Context, Field};
use super::model::{Content, Entry};
use crate::analyze::arrange::with_unit;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::frame::Cell;
use crate::frame::unit::Unit;
use crate::stats;
use crate::text::format::{self, Format};
use crate::text::notation::{EXACT_DIGITS, Notation};
use crate::text::number::{self, Precision};
use crate::text::numeral::{Numeral, THIN_SPACE};

const AUTO: &str = "auto";
/// What a format may name beside a ratio.
const ABSOLUTE: &str = "absolute";
const BASELINE: &str = "baseline";

/// Gives a field its format and its unit, once it is known whether it has a baseline.
pub fn attach<'a>(context: &Context<'a>, field: &mut Field<'a>, rows: &[u32]) -> Result<()> {
    let spec = field.spec;
    // `unit` may name another unit than the one that the numbers are known to be in.
    let own = field
        .column
        .and_then(|column| column.unit.as_deref())
        .filter(|_| spec.scale.is_none() && field.relative.is_none());
    if let (Some(own), Some(wanted)) = (own, spec.unit.as_deref())
        && Unit::known(own).zip(Unit::known(wanted)).is_some_and(|(own, wanted)| own != wanted)
    {
        field.unit = Some(own.to_owned());
        convert(field, wanted, rows)?;
    }
    if let Some(target) = &spec.convert {
        convert(field, target, rows)?;
    }
    if let Some(pattern) = &spec.value {
        adopt_format_of_values(context, field, pattern, rows);
    }
    let of_table = if field.is_numeric && !field.is_count { context.layout.format.as_ref() } else { None };
    // A column's own format fits only its own numbers.
    let is_as_computed = field.scale.is_none() && field.relative.is_none();
    let of_column = if is_as_computed { field.column.and_then(|column| column.format) } else { None };
    let of_column = of_column.map(|format| Format::try_from(format.to_owned()).expect("the format is benchtex's own"));
    let given = spec.format.as_ref().or(of_table).map(|format| format.0.clone());
    let Some(format) = given.or(of_column) else { return Ok(()) };
    if let Some(column) = field.column {
        context.table.numbers(&column.name)?;
    }
    let help = "say which unit it is in, as in `unit = \"ms\"` or `unit = \"B\"`";
    format.own_style().check_unit(field.unit.as_deref()).map_err(|error| error.help(help))?;
    for other in format.fields() {
        let Some(name) = &other.name else { continue };
        if field.scale.is_some() {
            let message = format!("`scale` and `convert` would change this number, but not `{name}` beside it");
            return Err(Diagnostic::new(Code::BadRecipe, message).help("convert both in the source, or in a view"));
        }
        let is_of_ratio = field.relative.is_some() && [ABSOLUTE, BASELINE].contains(&name.as_str());
        let column = if is_of_ratio { field.column } else { Some(context.table.column(name)?) };
        other.style.check_unit(column.and_then(|column| column.unit.as_deref()))?;
    }
    if format.tells(field.unit.as_deref()) {
        field.label = field.title.clone();
    }
    field.format = Some(format);
    Ok(())
}

fn convert(field: &mut Field, target: &str, rows: &[u32]) -> Result<()> {
    let refusal = |message: String| Diagnostic::new(Code::UnfitRows, message);
    let (Some(unit), Some(column)) = (&field.unit, field.column) else {
        let error = refusal(format!("`{}` has no unit to convert from", field.id));
        return Err(error.help("say which unit it is in, as in `unit = \"ms\"`"));
    };
    let converted = if target == AUTO {
        let sizes: Vec<f64> = column.numbers_in(rows).iter().map(|x| x.abs() * field.scale.unwrap_or(1.0)).collect();
        let found = Notation::unit_for(stats::median(&sizes).unwrap_or(0.0), unit);
        field.chosen_unit = found;
        found
    } else {
        let units = Unit::known(unit).zip(Unit::known(target));
        units.and_then(|(from, to)| from.factor_to(&to)).map(|factor| (target, factor))
    };
    let Some((name, factor)) = converted else {
        let help = "name a unit of the same kind; `auto` serves times and bytes";
        return Err(refusal(format!("`{}` is in {unit}, which cannot be converted to `{target}`", field.id)).help(help));
    };
    let in_title = field.title.strip_suffix([')', ']']).and_then(|rest| Unit::known(rest.rsplit(['(', '[']).next()?));
    field.label = match in_title {
        None => with_unit((field.title.clone(), Some(name.into()))),
        Some(said) if target != AUTO && Some(&said) == Unit::known(name).as_ref() => field.title.clone(),
        Some(_) => {
            let message = format!("the header `{}` has a unit, but `convert` gives `{target}`", field.title);
            return Err(refusal(message).help("take the unit out of its `label`"));
        }
    };
    field.unit = Some(name.to_owned());
    field.scale = Some(field.scale.unwrap_or(1.0) * factor);
    field.precision = field.given_precision.unwrap_or(Precision::Measure);
    field.is_count = false;
    Ok(())
}

/// A column of values has their format, which its total needs too. Values with different formats have no total.
fn adopt_format_of_values<'a>(context: &Context<'a>, field: &mut Field<'a>, pattern: &str, rows: &[u32]) {
    let named_values = rows.iter().filter_map(|&row| context.named_values.0.get(&context.key_of_value(pattern, row)));
    let mut formattings = named_values
        .filter(|named_value| named_value.value.cell().number().is_some())
        .map(|named_value| named_value.formatting.as_deref());
    let Some(first) = formattings.next() else { return };
    if formattings.any(|other| other != first) {
        field.has_total = false;
    } else if let Some(formatting) = first
        && field.scale.is_none()
        && formatting.format.0.fields().count() == 1
    {
        field.unit = field.unit.take().or(formatting.unit.clone());
        field.precision = field.given_precision.or(formatting.precision).unwrap_or(field.precision);
        field.format = Some(formatting.format.0.clone());
    }
}

impl Context<'_> {
    /// `row` gives the other columns of a compound cell. A total has none, and shows only its own number.
    pub fn number(&self, field: &Field, cell: Cell, row: Option<u32>) -> Entry {
        let x = cell.number().expect("the cell holds a number");
        let mut entry = Entry { content: Content::Number, value: cell.to_value(), ..Entry::default() };
        let mut numeral;
        if let Some(format) = &field.format {
            let style = format.own_style().or_precision(Some(field.precision));
            let own = style.show(x, field.unit.as_deref(), self.typography);
            (numeral, entry.addition) = match row {
                Some(row) => format.around(own, |other| self.beside(field, other, row)),
                None => format.alone().around(own, |_| String::new()),
            };
            entry.text = format!("{numeral}{}", entry.addition).into();
        } else {
            let written = number::show(cell, field.precision, self.typography.rounding);
            entry.text = self.typography.punctuate(&written).into();
            numeral = Numeral::plain(&written).punctuated(self.typography);
        }
        // The unit may be another after a rerun, so what is stored and cited must not depend on it.
        if let Some((unit, factor)) = field.chosen_unit {
            let own = Cell::from(number::tidy(x / factor, EXACT_DIGITS).parse().unwrap_or(x / factor));
            entry.value = own.to_value();
            numeral.bare = number::show(own, Precision::Automatic, self.typography.rounding);
            if !field.format.as_ref().is_some_and(|format| format.tells(Some(unit))) {
                entry.unit = Some(unit);
            }
        }
        Entry { numeral: Some(numeral), ..entry }
    }

    /// Another number in a compound cell.
    fn beside(&self, field: &Field, other: &format::Field, row: u32) -> String {
        let name = other.name.as_deref().expect("the format has one `{}`");
        let (column, cell) = match (&field.relative, field.column, name) {
            (Some(relative), Some(own), ABSOLUTE) => (own, relative.absolute(self, own, row).into()),
            (Some(relative), Some(own), BASELINE) => (own, relative.baseline(self, own, row).into()),
            _ => {
                let column = self.table.find(name).expect("the format was checked");
                (column, column.get(row))
            }
        };
        let Some(x) = cell.number() else {
            return cell.text().map_or("–".to_owned(), |text| self.arrangement.label(text).to_string());
        };
        // An interval is written like its number, but a count or a time beside a ratio is not.
        let mut style = other.style;
        let mut unit = column.unit.as_deref();
        let is_count = unit.is_none() && matches!(cell, Cell::Int(_));
        if style.notation == Notation::Plain && field.relative.is_none() && !is_count {
            let own = field.format.as_ref().map(Format::own_style).unwrap_or_default();
            style = style.or_precision(own.precision.or(field.given_precision));
            // Without a unit of its own it may be anything, unless `{}` has none either.
            let is_of_same_kind = match field.column {
                Some(of_own) => of_own.unit.is_some() == unit.is_some() && column.factor_to(of_own).is_some(),
                None => false,
            };
            if is_of_same_kind && own.notation.tells_unit() {
                style.notation = own.notation;
                unit = unit.or(field.unit.as_deref());
            }
        }
        style.show(x, unit, self.typography).to_string()
    }

    /// Puts a spread after a number: to its decimals, but never as a 0 that it is not.
    pub fn add_spread(&self, entry: &mut Entry, field: &Field, spread: Cell) {
        let (Some(mean), Some(size)) = (&entry.numeral, spread.number()) else { return };
        // As the CSV file has it, and as it is typeset.
        let show = |precision: Precision| match &field.format {
            Some(format) => {
                let unit = field.unit.as_deref();
                let numeral = format.own_style().show_spread(size, mean.rounded, precision, unit, self.typography);
                let (numeral, _) = format.alone().around(numeral, |_| String::new());
                (numeral.to_string(), numeral)
            }
            None => {
                let written = number::show(spread, precision, self.typography.rounding);
                (self.typography.punctuate(&written), Numeral::plain(&written).punctuated(self.typography))
            }
        };
        let decimals = mean.tail.trim_start_matches(['.', ',']).chars().take_while(char::is_ascii_digit).count();
        let (mut text, mut numeral) = show(Precision::Decimals(decimals as u8));
        if mean.tail.contains("×10") || (size != 0.0 && numeral.rounded == 0.0) {
            (text, numeral) = show(Precision::Digits(1));
        }
        entry.spread = Some(text);
        entry.addition.insert_str(0, &format!("{THIN_SPACE}±{THIN_SPACE}{numeral}"));
    }
}
