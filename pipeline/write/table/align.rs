//! Lining up the numbers of a column that is set to the right, by room after each of them.

use crate::figure::scene::font;
use crate::table::{Entry, PrintTable};
use crate::text::numeral::Numeral;

/// With more digits than this before and after the decimal marks, numbers of different size would stand far apart.
const MOST_DIGITS_AT_MARK: usize = 7;

pub struct Alignment {
    /// Else they are lined up where their digits end, so that a unit or a `±` stays beside its number.
    is_at_mark: bool,
    widest_rest: String,
    /// Signs hang out of their cells, into room that all numbers leave.
    pub widest_signs: String,
}

/// Room for `wanted`, less the room that `taken` has.
pub struct Padding {
    pub taken: String,
    pub wanted: String,
}

/// All digits are equally wide.
fn shape(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "0")
}

fn widest(texts: impl Iterator<Item = String>) -> String {
    texts.max_by(|a, b| font::width(a, 1.0).total_cmp(&font::width(b, 1.0))).unwrap_or_default()
}

/// What follows a number's digits: any unit that stands apart, and its addition.
fn after_digits(entry: &Entry, numeral: &Numeral) -> String {
    let unit = numeral.tail.find(' ').map_or("", |at| &numeral.tail[at..]);
    format!("{unit}{}", entry.addition)
}

/// Whether lining up their marks would tear the column apart.
fn differ_much(numerals: &[&Numeral]) -> bool {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).count();
    let most = |count: &dyn Fn(&Numeral) -> usize| numerals.iter().map(|numeral| count(numeral)).max().unwrap_or(0);
    let at_mark = most(&|numeral| digits(&numeral.whole)) + most(&|numeral| digits(&numeral.tail));
    at_mark > MOST_DIGITS_AT_MARK && at_mark > 1 + most(&|numeral| digits(&numeral.to_string()))
}

impl Alignment {
    pub fn of_columns(table: &PrintTable) -> Vec<Self> {
        (0..table.heads.len()).map(|column| Self::of(table.rows().map(|row| &row.entries[column]).collect())).collect()
    }

    fn of(entries: Vec<&Entry>) -> Self {
        let numerals: Vec<&Numeral> = entries.iter().filter_map(|entry| entry.numeral.as_ref()).collect();
        let is_followed =
            |entry: &&Entry| entry.numeral.as_ref().is_some_and(|numeral| !after_digits(entry, numeral).is_empty());
        let mut alignment = Self {
            is_at_mark: !differ_much(&numerals) && !entries.iter().any(is_followed),
            widest_rest: String::new(),
            widest_signs: widest(entries.iter().map(|entry| entry.signs.clone())),
        };
        alignment.widest_rest = widest(entries.iter().filter_map(|entry| alignment.rest(entry)));
        alignment
    }

    /// What a number has after the place where it is lined up.
    fn rest(&self, entry: &Entry) -> Option<String> {
        let numeral = entry.numeral.as_ref()?;
        Some(if self.is_at_mark { shape(&numeral.tail) } else { shape(&after_digits(entry, numeral)) })
    }

    /// How many letters a cell takes, with its padding.
    pub fn letters(&self, entry: &Entry) -> usize {
        let own = entry.typeset().chars().count();
        self.rest(entry).map_or(own, |rest| own - rest.chars().count() + self.widest_rest.chars().count())
    }

    pub fn padding(&self, entry: &Entry) -> Option<Padding> {
        let own = self.rest(entry).filter(|own| *own != self.widest_rest)?;
        Some(match self.widest_rest.strip_prefix(&own) {
            Some(lacking) => Padding { taken: String::new(), wanted: lacking.to_owned() },
            None => Padding { taken: own, wanted: self.widest_rest.clone() },
        })
    }
}
