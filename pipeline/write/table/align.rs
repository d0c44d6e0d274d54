//! Lining up the numbers of a column that is set to the right, by room after each of them.

use crate::figure::scene::font;
use crate::table::{Entry, PrintTable};

/// If lining up the decimal marks widens a column by more digits than this, its numbers end together instead.
const MOST_DIGITS_ADDED: usize = 3;

pub struct Alignment {
    /// Else they are lined up where they end, so that a `±` stays beside its number.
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

impl Alignment {
    pub fn of(table: &PrintTable, column: usize) -> Self {
        let entries: Vec<&Entry> = table.rows().map(|row| &row.entries[column]).collect();
        let mut longest_whole = 0;
        let mut longest_tail = 0;
        let mut longest = 0;
        for numeral in entries.iter().filter_map(|entry| entry.numeral.as_ref()) {
            let [whole, tail] = [&numeral.whole, &numeral.tail].map(|part| part.chars().count());
            longest_whole = longest_whole.max(whole);
            longest_tail = longest_tail.max(tail);
            longest = longest.max(whole + tail);
        }
        let is_torn = longest_whole + longest_tail > longest + MOST_DIGITS_ADDED;
        let mut alignment = Self {
            is_at_mark: !is_torn && entries.iter().all(|entry| entry.addition.is_empty()),
            widest_rest: String::new(),
            widest_signs: widest(entries.iter().map(|entry| entry.signs.clone())),
        };
        alignment.widest_rest = widest(entries.iter().filter_map(|entry| alignment.rest(entry)));
        alignment
    }

    /// What a number has after the place where it is lined up.
    fn rest(&self, entry: &Entry) -> Option<String> {
        let numeral = entry.numeral.as_ref()?;
        Some(shape(if self.is_at_mark { &numeral.tail } else { &entry.addition }))
    }

    pub fn padding(&self, entry: &Entry) -> Option<Padding> {
        let own = self.rest(entry).filter(|own| *own != self.widest_rest)?;
        Some(match self.widest_rest.strip_prefix(&own) {
            Some(lacking) => Padding { taken: String::new(), wanted: lacking.to_owned() },
            None => Padding { taken: own, wanted: self.widest_rest.clone() },
        })
    }
}
