//! A column's `format` and `convert`, and the numbers that they give.

use super::fields::{Context, Field};
use super::model::{Content, Entry};
use crate::analyze::arrange::with_unit;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::data::format::{self, Format};
use crate::data::notation::Notation;
use crate::data::number::{self, Precision};
use crate::data::numeral::Numeral;
use crate::data::unit::Unit;
use crate::data::{Cell, Phrase};
use crate::stats;

const AUTO: &str = "auto";
/// What a format may name beside a ratio.
const ABSOLUTE: &str = "absolute";
const BASELINE: &str = "baseline";

/// Gives a field its format and its unit, once it is known whether it has a baseline.
pub fn attach<'a>(context: &Context<'a>, field: &mut Field<'a>, rows: &[u32]) -> Result<()> {
    let spec = field.spec;
    if let Some(target) = &spec.convert {
        convert(field, target, rows)?;
    }
    let of_table = if field.is_numeric && !field.is_count { context.layout.format.as_ref() } else { None };
    let Some(format) = spec.format.as_ref().or(of_table).map(|format| &format.0) else { return Ok(()) };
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
        units.filter(|(from, to)| from.dimension == to.dimension).map(|(from, to)| (target, from.factor / to.factor))
    };
    let Some((name, factor)) = converted else {
        let help = "name a unit of the same kind; `auto` serves times and bytes";
        return Err(refusal(format!("`{}` is in {unit}, which cannot be converted to `{target}`", field.id)).help(help));
    };
    let names_unit = target != AUTO && field.title.ends_with([')', ']']);
    field.label = with_unit((field.title.clone(), (!names_unit).then(|| name.into())));
    field.unit = Some(name.to_owned());
    field.scale = Some(field.scale.unwrap_or(1.0) * factor);
    field.precision = field.given_precision.unwrap_or(Precision::Measure);
    field.is_count = false;
    Ok(())
}

impl Context<'_> {
    /// `row` gives the other columns of a compound cell. A total has none, and shows only its own number.
    pub fn number(&self, field: &Field, cell: Cell, row: Option<u32>) -> Entry {
        let x = cell.number().expect("the cell holds a number");
        let mut entry = Entry { content: Content::Number, value: cell.to_value(), ..Entry::default() };
        let mut numeral = match field.format {
            None => self.unformatted(&mut entry, number::show(cell, field.precision, self.typography.rounding)),
            Some(format) => {
                let style = format.own_style().or_precision(Some(field.precision));
                let numeral = style.show(x, field.unit.as_deref(), self.typography);
                let (numeral, addition) = match row {
                    Some(row) => format.around(numeral, |other| self.beside(field, other, row)),
                    None => format.alone().around(numeral, |_| String::new()),
                };
                entry.text = format!("{numeral}{addition}").into();
                entry.addition = addition;
                numeral
            }
        };
        // The unit may be another after a rerun, so the text that cites the cell must not have to know it.
        if let Some((unit, factor)) = field.chosen_unit {
            numeral.bare = number::show(Cell::from(x / factor), Precision::Automatic, self.typography.rounding);
            entry.unit = (!field.format.is_some_and(|format| format.tells(Some(unit)))).then_some(unit);
        }
        Entry { numeral: Some(numeral), ..entry }
    }

    fn unformatted(&self, entry: &mut Entry, written: String) -> Numeral {
        entry.text = self.typography.punctuate(&written).into();
        Numeral::plain(&written).punctuated(self.typography)
    }

    /// Another number in a compound cell.
    fn beside(&self, field: &Field, other: &format::Field, row: u32) -> String {
        let name = other.name.as_deref().expect("the format has one `{}`");
        let (column, cell) = match (&field.relative, field.column, name) {
            (Some(_), Some(own), ABSOLUTE) => (own, own.get(row)),
            (Some(relative), Some(own), BASELINE) => (own, relative.baseline(self, own, row).into()),
            _ => {
                let column = self.table.find(name).expect("the format was checked");
                (column, column.get(row))
            }
        };
        match (cell.number(), cell.text()) {
            (Some(x), _) => {
                // An interval has the digits of its number, but a count has none.
                let is_alike = other.style.notation == Notation::Plain && matches!(cell, Cell::Real(_));
                let own = field.format.and_then(|format| format.own_style().precision).or(field.given_precision);
                let precision = if is_alike && field.relative.is_none() { own } else { None };
                other.style.or_precision(precision).show(x, column.unit.as_deref(), self.typography).to_string()
            }
            (None, Some(text)) => self.arrangement.label(text).to_string(),
            (None, None) => "–".to_owned(),
        }
    }

    /// Puts a spread after a number: to its decimals, but never as a 0 that it is not.
    pub fn add_spread(&self, entry: &mut Entry, field: &Field, spread: Cell) {
        let (Some(mean), Some(size)) = (&entry.numeral, spread.number()) else { return };
        let decimals =
            mean.tail.strip_prefix(['.', ',']).map_or(0, |rest| rest.chars().take_while(char::is_ascii_digit).count());
        let has_power = mean.bare.contains('e');
        let mut shown = Entry::default();
        let mut show = |precision: Precision| match field.format {
            Some(format) => {
                let unit = field.unit.as_deref();
                let numeral = format.own_style().show_spread(size, mean.rounded, precision, unit, self.typography);
                let (numeral, _) = format.alone().around(numeral, |_| String::new());
                shown.text = Phrase::from(numeral.to_string());
                numeral
            }
            None => self.unformatted(&mut shown, number::show(spread, precision, self.typography.rounding)),
        };
        let mut numeral = show(Precision::Decimals(decimals as u8));
        if (has_power && field.format.is_none_or(|format| format.notation() == Notation::Plain))
            || (size != 0.0 && numeral.rounded == 0.0)
        {
            numeral = show(Precision::Digits(1));
        }
        entry.spread = Some(shown.text.to_string());
        entry.addition.insert_str(0, &format!(" ± {numeral}"));
    }
}

/// Whether a column's `unit` says another than the one that its numbers are known to be in.
pub fn is_mislabelled(field: &Field) -> bool {
    let own = field.column.and_then(|column| Unit::known(column.unit.as_deref()?));
    let said = field.spec.unit.as_deref().and_then(Unit::known);
    let is_as_read = field.spec.scale.is_none() && field.relative.is_none();
    is_as_read && own.zip(said).is_some_and(|(own, said)| own.dimension == said.dimension && own.factor != said.factor)
}

pub fn has_format_of(field: &Field, format: &Format) -> bool {
    field.format.is_some_and(|own| std::ptr::eq(own, format))
}
