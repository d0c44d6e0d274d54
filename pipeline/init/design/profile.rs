//! What a column's cells look like.

use indexmap::IndexSet;

use crate::frame::unit::Unit;
use crate::frame::{Cells, Column, Role};
use crate::init::sense::{Class, Sense};
use crate::recipe::DecimalMark;
use crate::sniff;
use crate::sniff::header_row::is_missing_word;
use crate::sniff::numbers;
use crate::sniff::quantity::{self, Amount};
use crate::sniff::role::{holds_names, names_only};
use crate::sniff::status::looks_failed;

/// With more different words than this that mean nothing known, a column holds text.
const MOST_ODD_WORDS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Cells,
    Path,
    /// A JSON key, a header, a sheet or a part of a cell.
    Key,
}

pub struct Profile {
    pub name: String,
    /// As it was written.
    pub header: String,
    pub origin: Origin,
    /// False if `init` made up its name.
    pub is_named: bool,
    /// As text.
    pub cells: Cells,
    /// Its different cells but NULL.
    pub texts: Vec<String>,
    pub nulls: usize,
    /// Each row's number in the first of `units`, or NaN.
    pub numbers: Vec<f64>,
    pub spelling: Spelling,
    pub role: Role,
    pub sense: Sense,
}

/// How its different cells are written.
#[derive(Default)]
pub struct Spelling {
    /// Those that are no numbers.
    pub words: Vec<String>,
    /// Those such as `>3600`.
    pub lower_bounds: Vec<String>,
    pub units: IndexSet<String>,
    /// Some are more than plain numbers.
    pub has_quantities: bool,
    /// Some have no unit, beside others that have one and are no clock times.
    pub has_bare_numbers: bool,
    pub has_written_units: bool,
    pub has_dates: bool,
}

fn plain_number(text: &str) -> Option<f64> {
    numbers::parse(text, DecimalMark::Point).or_else(|| numbers::parse(text, DecimalMark::Comma))
}

impl Spelling {
    /// Notes a cell, and gives its number.
    fn add(&mut self, text: &str) -> Option<f64> {
        if let Some(number) = plain_number(text) {
            self.has_bare_numbers |= number != 0.0;
            return Some(number);
        }
        let quantity = quantity::known(text);
        let number = match quantity.map(|quantity| quantity.amount) {
            Some(Amount::Written { number, unit }) => {
                self.has_written_units |= !unit.is_empty();
                plain_number(number)
            }
            Some(Amount::Duration { seconds }) => Some(seconds),
            Some(Amount::Instant { .. }) => {
                self.has_dates = true;
                None
            }
            None => None,
        };
        let Some((quantity, number)) = quantity.zip(number) else {
            self.words.push(text.to_owned());
            return None;
        };
        self.has_quantities = true;
        if quantity.bound == Some('>') {
            self.lower_bounds.push(text.to_owned());
        }
        let unit = quantity.amount.unit();
        if unit.is_empty() {
            return Some(number);
        }
        self.units.insert(unit.to_owned());
        let first = Unit::any(&self.units[0]);
        Some(first.akin(unit).map_or(number, |own| own.convert(number, &first)))
    }

    pub fn has_unlike_units(&self) -> bool {
        let Some(first) = self.units.iter().find(|unit| *unit != "m").map(|unit| Unit::any(unit)) else { return false };
        self.units.iter().any(|unit| first.akin(unit).is_none())
    }
}

pub fn is_failure_word(word: &str) -> bool {
    looks_failed(word) || ["inf", "infinity", "∞"].contains(&word.to_lowercase().as_str())
}

impl Profile {
    pub fn new(mut column: Column, origin: Origin, is_named: bool) -> Self {
        let mut spelling = Spelling::default();
        let mut texts = Vec::new();
        let numbers = column.cells.map_distinct(|cell| {
            let text = if cell.is_null() { return f64::NAN } else { cell.to_string() };
            let number = spelling.add(&text);
            texts.push(text);
            number.unwrap_or(f64::NAN)
        });
        let header =
            column.label.clone().filter(|header| !header.is_empty() && is_named).unwrap_or(column.name.clone());
        let unit = spelling.units.iter().find(|unit| !Unit::any(unit).dimension.is_empty()).or(column.unit.as_ref());
        let sense = Sense::of(if is_named { &header } else { "" }, unit.map(String::as_str));
        sniff::complete(&mut column);
        let nulls = column.cells.iter().filter(|cell| cell.is_null()).count();
        let Column { name, cells, role, .. } = column;
        Self { name, header, origin, is_named, cells, texts, nulls, numbers, spelling, role, sense }
    }

    /// With only some rows.
    pub fn take(&self, rows: &[u32]) -> Self {
        let column = Column { label: Some(self.header.clone()), ..Column::new(&self.name, self.cells.take(rows)) };
        Self { role: self.role, sense: self.sense.clone(), ..Self::new(column, self.origin, self.is_named) }
    }

    /// How many different cells it has, NULL among them.
    pub fn distinct(&self) -> usize {
        self.texts.len() + usize::from(self.nulls > 0)
    }

    pub fn given_numbers(&self) -> impl Iterator<Item = f64> {
        self.numbers.iter().copied().filter(|number| !number.is_nan())
    }

    pub fn has_numbers(&self) -> bool {
        self.spelling.words.len() < self.texts.len()
    }

    pub fn has_fractions(&self) -> bool {
        self.given_numbers().any(|number| number.fract() != 0.0)
    }

    /// Whether it holds numbers, though maybe with some words for runs that gave none.
    pub fn is_numeric(&self) -> bool {
        let words = &self.spelling.words;
        let count = self.texts.len() - words.len();
        let odd = words.iter().take(100).filter(|word| !is_missing_word(word) && !is_failure_word(word)).count();
        let is_measure = self.sense.is_named() && !holds_names(&self.name);
        let is_timed = self.sense.class == Class::Time && self.sense.unit.is_some();
        // `kernel` and `system` may be the times of phases.
        let names_things =
            self.is_named && holds_names(&self.name) && (names_only(&self.name) || !(self.has_fractions() || is_timed));
        let has_few_words = words.len() < 100 && odd <= MOST_ODD_WORDS && (odd < count || is_measure);
        count > 0
            && has_few_words
            && !self.spelling.has_dates
            && !names_things
            && (is_measure || !self.spelling.has_unlike_units())
    }

    /// Whether its different cells are whole numbers without a gap, from any start.
    pub fn counts_up(&self) -> bool {
        let least = self.given_numbers().fold(f64::INFINITY, f64::min);
        let most = self.given_numbers().fold(f64::NEG_INFINITY, f64::max);
        !self.has_fractions() && most - least + 1.0 == self.texts.len() as f64
    }

    /// Whether its different cells count up from 0 or 1.
    pub fn is_consecutive(&self) -> bool {
        let is_plain = self.spelling.words.is_empty() && !self.spelling.has_quantities;
        is_plain && self.counts_up() && matches!(self.given_numbers().reduce(f64::min), Some(0.0 | 1.0))
    }

    pub fn rows_with(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<bool> {
        self.cells.map_distinct(|cell| !cell.is_null() && is_wanted(&cell.to_string()))
    }
}
