//! A measurement as people write it in a cell: `1.2 us`, `1:02.5`, `1m2.5s`, `600 ± 2`, `<0.01`.

use super::numbers;
use crate::frame::unit::{SECOND, Unit};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount<'a> {
    /// Digits whose decimal mark is yet to be settled, and what follows them.
    Written { number: &'a str, unit: &'a str },
    /// A clock time or a sum such as `1m2.5s`.
    Duration { seconds: f64 },
    /// An ISO date, counted from 1970.
    Instant { seconds: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity<'a> {
    /// `<` or `>`, if it is only a bound.
    pub bound: Option<char>,
    pub amount: Amount<'a>,
    /// What follows `±`.
    pub spread: Option<Amount<'a>>,
}

impl<'a> Amount<'a> {
    /// Empty for a bare number.
    pub fn unit(&self) -> &'a str {
        match self {
            Amount::Written { unit, .. } => unit,
            Amount::Duration { .. } | Amount::Instant { .. } => SECOND,
        }
    }
}

/// Splits a text after the number that it starts with.
pub fn leading_number(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let digit_at = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let mut end = text.len() - text.strip_prefix(['-', '+', '\u{2212}']).unwrap_or(text).len();
    let start = end;
    while digit_at(end) || (matches!(bytes.get(end), Some(b'.' | b',')) && digit_at(end + 1)) {
        end += 1;
    }
    if end == start {
        return None;
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        let digits = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'-' | b'+')));
        if digit_at(digits) {
            end = (digits..).find(|&at| !digit_at(at))?;
        }
    }
    numbers::in_any_style(&text[..end]).then(|| text.split_at(end))
}

fn unsigned(text: &str) -> Option<f64> {
    let is_plain = text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains(['e', 'E']);
    numbers::plain(&text.replace(',', ".")).filter(|_| is_plain)
}

/// `m:ss`, `h:mm:ss`, and Slurm's `d-hh:mm:ss`.
fn clock(text: &str) -> Option<f64> {
    let (days, rest) = match text.split_once('-') {
        Some((days, rest)) if rest.matches(':').count() == 2 => (f64::from(days.parse::<u16>().ok()?), rest),
        _ => (0.0, text),
    };
    let parts: Vec<&str> = rest.split(':').collect();
    if !(2..=3).contains(&parts.len()) {
        return None;
    }
    let mut seconds = f64::from(parts[0].parse::<u32>().ok()?);
    for part in &parts[1..] {
        let has_two_digits = part.bytes().take_while(u8::is_ascii_digit).count() == 2;
        seconds = seconds * 60.0 + unsigned(part).filter(|&part| has_two_digits && part < 60.0)?;
    }
    Some(days * 86400.0 + seconds)
}

/// `02:35 min` and `1:02 h`, whose unit is that of their first part.
fn clock_with_unit(text: &str) -> Option<f64> {
    let (digits, unit) = text.split_once(' ')?;
    match (digits.matches(':').count(), unit) {
        (1, "min") | (2, "h") => clock(digits),
        (1, "h") => Some(clock(digits)? * 60.0),
        _ => None,
    }
}

/// Two or more falling units of time: `1h 2m`, `0m1.5s`.
fn sum_of_times(text: &str) -> Option<f64> {
    let second = Unit::any(SECOND);
    let mut rest = text;
    let mut factors = Vec::new();
    let mut seconds = 0.0;
    while !rest.is_empty() {
        let (number, after) = leading_number(rest)?;
        let after = after.trim_start();
        let (unit, after) = after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
        let factor = second.akin(unit)?.factor;
        seconds += unsigned(number)? * factor;
        factors.push(factor);
        rest = after.trim_start();
    }
    (factors.len() > 1 && factors.is_sorted_by(|a, b| a > b)).then_some(seconds)
}

/// An ISO date, perhaps with a time; UTC unless it has an offset.
pub fn instant(text: &str) -> Option<f64> {
    let looks_so = text.len() >= 10 && text.as_bytes()[4] == b'-' && text.as_bytes()[7] == b'-';
    if !looks_so {
        return None;
    }
    let in_utc = || jiff::tz::Offset::UTC.to_timestamp(text.parse::<jiff::civil::DateTime>().ok()?).ok();
    Some(text.parse::<jiff::Timestamp>().ok().or_else(in_utc)?.as_duration().as_secs_f64())
}

fn amount(text: &str) -> Option<Amount<'_>> {
    let text = text.trim();
    if numbers::in_any_style(text) {
        return Some(Amount::Written { number: text, unit: "" });
    }
    let (number, unit) = leading_number(text)?;
    let unit = unit.trim_start();
    if unit.chars().all(|c| c.is_alphabetic() || "%/× ".contains(c)) {
        return Some(Amount::Written { number, unit });
    }
    let duration = clock(text)
        .or_else(|| clock_with_unit(text))
        .or_else(|| sum_of_times(text))
        .map(|seconds| Amount::Duration { seconds });
    duration.or_else(|| instant(text).map(|seconds| Amount::Instant { seconds }))
}

fn split_at_margin(text: &str) -> Option<(&str, &str)> {
    // Nearly no cell has a margin, and a search for each spelling is slow.
    if !text.contains(['±', '+', '\\']) {
        return None;
    }
    ["±", "+/-", "+-", "\\pm"].iter().find_map(|sign| text.split_once(sign))
}

/// Any word counts as a unit here.
pub fn parse(cell: &str) -> Option<Quantity<'_>> {
    let signs = [("<=", '<'), (">=", '>'), ("<", '<'), (">", '>'), ("≤", '<'), ("≥", '>')];
    let signed = signs.iter().find_map(|&(sign, bound)| Some((Some(bound), cell.strip_prefix(sign)?)));
    let (bound, text) = signed.unwrap_or((None, cell));
    let Some((centre, margin)) = split_at_margin(text) else {
        return Some(Quantity { bound, amount: amount(text)?, spread: None });
    };
    // `600 (± 2)`
    let mut centre = amount(centre.trim_end().trim_end_matches('('))?;
    let spread = amount(margin.trim_end_matches(')'))?;
    // In `600 ± 2 ms` the unit is that of both; in `600 ± 2%` it is not.
    if let Amount::Written { unit: unit @ "", .. } = &mut centre
        && spread.unit() != "%"
    {
        *unit = spread.unit();
    }
    Some(Quantity { bound, amount: centre, spread: Some(spread) })
}

/// Like `parse`, for a cell that may as well be a name: its unit must be known.
pub fn known(cell: &str) -> Option<Quantity<'_>> {
    parse(cell).filter(|quantity| Unit::known(quantity.amount.unit()).is_some() || quantity.amount.unit() == "m")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_sums_and_dates_are_seconds() {
        let seconds = |cell| match parse(cell).map(|quantity| quantity.amount) {
            Some(Amount::Duration { seconds } | Amount::Instant { seconds }) => Some(seconds),
            _ => None,
        };
        let cells =
            ["1:02.5", "1:00:20", "1-00:00:01", "1m2.5s", "1 h 30 min", "1970-01-02", "1970-01-01T01:00:00+01:00"];
        assert_eq!(cells.map(seconds), [62.5, 3620.0, 86401.0, 62.5, 5400.0, 86400.0, 0.0].map(Some));
        assert_eq!(["02:35 min", "1:02 h", "7 s 250 ms"].map(seconds), [155.0, 3720.0, 7.25].map(Some));
        assert_eq!(["1:2", "1:75", "1:02:03:04", "2s1m", "2026-13-01", "3x4"].map(seconds), [None; 6]);
    }
}
