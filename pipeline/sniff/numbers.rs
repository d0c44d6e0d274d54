//! Numbers with a decimal point or a decimal comma.

use crate::text::number::DecimalMark::{self, Comma, Point};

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
    if !well_grouped || rest.contains(separators) {
        return None;
    }
    plain(&format!("{sign}{}{}", groups.concat(), rest.replacen(decimal, ".", 1)))
}

pub fn in_any_style(text: &str) -> bool {
    parse(text, Point).or_else(|| parse(text, Comma)).is_some()
}

/// How many cells fit only one decimal mark.
#[derive(Clone, Copy, Debug, Default)]
pub struct MarkCounts {
    pub point: usize,
    pub comma: usize,
}

impl std::ops::AddAssign for MarkCounts {
    fn add_assign(&mut self, other: Self) {
        self.point += other.point;
        self.comma += other.comma;
    }
}

impl MarkCounts {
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

    pub fn unanimous(self) -> Option<DecimalMark> {
        if self.point == 0 || self.comma == 0 { self.majority() } else { None }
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
