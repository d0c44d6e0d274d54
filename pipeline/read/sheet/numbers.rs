//! Numbers with a decimal point or a decimal comma, and telling which a file uses.

use std::sync::OnceLock;

use super::Sheet;
use crate::base::diagnostic::{Result, excerpt};
use crate::data::guess::holds_names;
use crate::recipe::DecimalMark::{self, Comma, Point};

/// A finite number as programs write it.
#[inline]
pub fn plain(text: &str) -> Option<f64> {
    text.parse().ok().filter(|x: &f64| x.is_finite())
}

/// Digits, perhaps grouped in threes, then perhaps decimals and an exponent.
#[inline]
pub fn parse(text: &str, mark: DecimalMark) -> Option<f64> {
    if mark == Point
        && let Some(x) = plain(text)
    {
        return Some(x);
    }
    let (sign, unsigned) = text.strip_prefix(['-', '\u{2212}']).map_or(("", text), |rest| ("-", rest));
    if !unsigned.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (decimal, separators): (char, &[char]) = match mark {
        Point => ('.', &[',']),
        Comma => (',', &['.', ' ', '\u{a0}', '\u{202f}']),
    };
    let (whole, rest) = unsigned.split_at(unsigned.find([decimal, 'e', 'E']).unwrap_or(unsigned.len()));
    let groups: Vec<&str> = whole.split(separators).collect();
    let well_grouped = groups.len() == 1
        || (groups[0].len() <= 3 && !whole.starts_with('0') && groups[1..].iter().all(|group| group.len() == 3));
    plain(&format!("{sign}{}{}", groups.concat(), rest.replacen(decimal, ".", 1)))
        .filter(|_| well_grouped && !rest.contains(separators))
}

pub fn in_any_style(text: &str) -> bool {
    parse(text, Point).or_else(|| parse(text, Comma)).is_some()
}

/// How many cells fit only one decimal mark.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    pub point: usize,
    pub comma: usize,
}

impl Evidence {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut evidence = Self::default();
        for cell in cells.filter(|cell| !cell.bytes().all(|byte| byte.is_ascii_digit())) {
            match (parse(cell, Point), parse(cell, Comma)) {
                (Some(_), None) => evidence.point += 1,
                (None, Some(_)) => evidence.comma += 1,
                _ => {}
            }
        }
        evidence
    }

    pub fn majority(self) -> Option<DecimalMark> {
        (self.point != self.comma).then_some(if self.point > self.comma { Point } else { Comma })
    }

    fn unanimous(self) -> Option<DecimalMark> {
        self.majority().filter(|_| self.point == 0 || self.comma == 0)
    }
}

/// The decimal mark of each column of one file: as given, else by the column's own cells, else by the whole file's.
pub struct Marks<'a> {
    sheet: &'a Sheet,
    given: Option<DecimalMark>,
    has_commas: bool,
    whole_file: OnceLock<Evidence>,
}

impl<'a> Marks<'a> {
    pub fn new(sheet: &'a Sheet, given: Option<DecimalMark>) -> Self {
        let has_commas = sheet.blocks.iter().any(|block| memchr::memchr(b',', block.text.as_bytes()).is_some());
        Self { sheet, given, has_commas, whole_file: OnceLock::new() }
    }

    pub fn of(&self, column: usize) -> Result<DecimalMark> {
        let sheet = self.sheet;
        if self.given.is_some() || !self.has_commas {
            return Ok(self.given.unwrap_or(Point));
        }
        let measures = sheet.columns.keys().enumerate().filter(|(_, name)| !holds_names(name));
        let whole_file =
            || *self.whole_file.get_or_init(|| Evidence::of(measures.flat_map(|(column, _)| sheet.cells(column))));
        let own = Evidence::of(sheet.cells(column));
        if let Some(mark) = own.unanimous().or_else(|| whole_file().unanimous().filter(|_| own.point + own.comma == 0))
        {
            return Ok(mark);
        }
        let unclear = |cell: &str| cell.contains(',') && in_any_style(cell);
        match sheet.cells(column).zip(sheet.lines()).find(|(cell, _)| unclear(cell)) {
            Some((cell, line)) => {
                let why = if own.point > 0 {
                    "the column also has decimal points"
                } else {
                    "its comma may mark decimals or thousands"
                };
                let fix = "set `decimal = \"comma\"` or `decimal = \"point\"` in the source, or `--decimal` for a \
                           file on the command line";
                Err(sheet.error_at(line, format!("{} is ambiguous: {why}", excerpt(cell))).help(fix))
            }
            None => Ok(Point),
        }
    }

    /// A column in which every cell must be a finite number.
    pub fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        let (sheet, column) = (self.sheet, self.sheet.position(name)?);
        let mark = self.of(column)?;
        let number = |(cell, line)| {
            let refusal =
                || sheet.error_at(line, format!("`{name}` must be a finite number, but is {}", excerpt(cell)));
            parse(cell, mark).ok_or_else(|| refusal().help("correct the cell, or remove the row"))
        };
        sheet.cells(column).zip(sheet.lines()).map(number).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_style_reads_its_own_numbers() {
        let point = ["22112", "196,456,177,859.63", "2.12761E+11", "-1,000", "315,78", "0,123", "1,23,456", "inf"];
        let expected = [Some(22112.0), Some(196456177859.63), Some(2.12761e11), Some(-1000.0), None, None, None, None];
        assert_eq!(point.map(|text| parse(text, Point)), expected);
        let comma = ["315,78", "27.595.520", "1\u{a0}234,5", "1,5e-3", "8.6", "1,2,3"];
        assert_eq!(
            comma.map(|text| parse(text, Comma)),
            [Some(315.78), Some(27595520.0), Some(1234.5), Some(0.0015), None, None]
        );
    }
}
