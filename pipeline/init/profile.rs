//! What a column of a hand-made table looks like.

use crate::data::Topic;
use crate::data::guess::holds_names;
use crate::data::status::looks_failed;
use crate::data::{Cell, Column};
use crate::read::sheet::numbers;
use crate::recipe::DecimalMark;

const MISSING_WORDS: [&str; 8] = ["na", "n/a", "nan", "null", "none", "-", "--", "?"];
const NOT_MEASURES: [&str; 7] = ["limit", "timeout", "start", "end", "stamp", "date", "cutoff"];

pub fn number(cell: Cell) -> Option<f64> {
    let text = cell.text()?.trim_end_matches(['s', 'm', 'n', 'u', ' ']);
    numbers::parse(text, DecimalMark::Point).or_else(|| numbers::parse(text, DecimalMark::Comma))
}

pub fn is_missing(word: &str) -> bool {
    MISSING_WORDS.contains(&word.to_lowercase().as_str())
}

/// A column of text, and how much of it is numbers.
pub struct Profile<'a> {
    pub column: &'a Column,
    pub name: &'a str,
    pub distinct: usize,
    pub words: Vec<&'a str>,
    pub numbers: usize,
}

impl<'a> Profile<'a> {
    pub fn new(column: &'a Column) -> Self {
        let distinct: Vec<Cell> = column.cells.distinct().into_iter().filter(|cell| !cell.is_null()).collect();
        let words: Vec<&str> =
            distinct.iter().filter(|&&cell| number(cell).is_none()).filter_map(|cell| cell.text()).collect();
        Self { column, name: &column.name, distinct: distinct.len(), numbers: distinct.len() - words.len(), words }
    }

    pub fn is_numeric(&self) -> bool {
        !holds_names(self.name)
            && !self.words.iter().any(|word| !is_missing(word) && !looks_failed(word))
            && self.numbers > 0
    }

    pub fn could_be_measure(&self) -> bool {
        self.is_numeric()
            && Topic::Repetition.fit(self.name).is_none()
            && !self.name.split('_').any(|word| NOT_MEASURES.contains(&word))
    }
}
