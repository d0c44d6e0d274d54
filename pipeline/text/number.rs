//! Numbers as they are printed.

use serde::Deserialize;

use crate::frame::Cell;

/// How NULL is shown.
pub const ABSENT: &str = "--";
/// Digits of a double that survive a trip through decimal notation.
const RELIABLE_DIGITS: usize = 15;
/// Powers of ten that are written out when rounding to significant digits.
const PLAIN_EXPONENTS: std::ops::Range<i32> = -4..15;

/// How a tie is rounded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Rounding {
    /// As decimals do, away from zero: 2.675 gives 2.68.
    #[default]
    HalfUp,
    /// To even, on the double scaled by a power of ten: 20.5 gives 20.
    HalfEven,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, schemars::JsonSchema, clap::ValueEnum)]
pub enum DecimalMark {
    #[default]
    #[serde(rename = "point")]
    #[value(alias = ".")]
    Point,
    #[serde(rename = "comma")]
    #[value(alias = ",")]
    Comma,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// Whole numbers in full; others to three significant digits, but with all of the whole part.
    #[default]
    Automatic,
    /// Like `Automatic`, but 2 is 2.00, as its neighbours in a column have three digits.
    Measure,
    Digits(u8),
    Decimals(u8),
}

impl Precision {
    pub fn of(digits: Option<u8>, decimals: Option<u8>) -> Option<Self> {
        decimals.map(Precision::Decimals).or(digits.map(Precision::Digits))
    }
}

pub fn round_even(x: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals.saturating_abs());
    let rounded =
        if decimals < 0 { (x / scale).round_ties_even() * scale } else { (x * scale).round_ties_even() / scale };
    if rounded.is_finite() { rounded } else { x }
}

/// A non-negative decimal: `digits` (the first not 0) with the point after the first, times 10^`exponent`.
struct Decimal {
    digits: Vec<u8>,
    exponent: i32,
}

impl Decimal {
    fn new(x: f64) -> Self {
        let text = format!("{:.*e}", RELIABLE_DIGITS - 1, x.abs());
        let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
        let digits = mantissa.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect();
        Self { digits, exponent: exponent.parse().unwrap_or(0) }
    }

    fn rounded(x: f64, decimals: i32, rounding: Rounding) -> Self {
        let mut decimal = Self::new(if rounding == Rounding::HalfEven { round_even(x, decimals) } else { x });
        let up = decimal.digit(-decimals - 1) >= 5;
        decimal.digits.truncate((decimal.exponent + decimals + 1).max(0) as usize);
        if up {
            while decimal.digits.pop_if(|digit| *digit == 9).is_some() {}
            match decimal.digits.last_mut() {
                Some(digit) => *digit += 1,
                None => decimal = Self { digits: vec![1], exponent: decimal.exponent + 1 },
            }
        }
        decimal
    }

    fn digit(&self, power: i32) -> u8 {
        usize::try_from(self.exponent - power).ok().and_then(|at| self.digits.get(at)).copied().unwrap_or(0)
    }

    fn written(&self, negative: bool, decimals: i32) -> String {
        let mut text = String::from(if negative && self.digits.iter().any(|&digit| digit > 0) { "-" } else { "" });
        for power in (-decimals.max(0)..=self.exponent.max(0)).rev() {
            if power == -1 {
                text.push('.');
            }
            text.push(char::from(b'0' + self.digit(power)));
        }
        text
    }
}

fn significant(x: f64, digits: i32, rounding: Rounding) -> String {
    if x == 0.0 {
        return "0".to_owned();
    }
    let mut decimal = Decimal::rounded(x, digits - 1 - Decimal::new(x).exponent, rounding);
    if PLAIN_EXPONENTS.contains(&decimal.exponent) {
        return decimal.written(x < 0.0, digits - 1 - decimal.exponent);
    }
    let exponent = std::mem::take(&mut decimal.exponent);
    format!("{}e{exponent}", decimal.written(x < 0.0, digits - 1))
}

pub fn show(cell: Cell, precision: Precision, rounding: Rounding) -> String {
    let Some(x) = cell.number() else {
        return cell.text().unwrap_or(ABSENT).to_owned();
    };
    let fixed = |decimals| Decimal::rounded(x, decimals, rounding).written(x < 0.0, decimals);
    match (precision, cell.simplified()) {
        (Precision::Automatic | Precision::Decimals(0), Cell::Int(n)) => n.to_string(),
        (Precision::Automatic | Precision::Measure, _) if (100.0..1e15).contains(&x.abs()) => fixed(0),
        (Precision::Automatic | Precision::Measure, _) => significant(x, 3, rounding),
        (Precision::Digits(digits), _) => significant(x, i32::from(digits.max(1)), rounding),
        (Precision::Decimals(decimals), _) => fixed(decimals.into()),
    }
}

/// A number to at most `digits` significant digits, without padding: 0.1 + 0.2 is 0.3.
pub fn tidy(x: f64, digits: usize) -> String {
    let mut text = String::new();
    Cell::from(x).write_to(&mut text);
    // Most numbers are short already, and rounding through text is slow.
    if text.len() > digits {
        text.clear();
        Cell::from(format!("{:.*e}", digits - 1, x).parse().unwrap_or(x)).write_to(&mut text);
    }
    text
}

/// A cell in full, less the noise of binary arithmetic.
pub fn in_full(cell: Cell) -> String {
    let mut text = String::new();
    write_in_full(cell, &mut text);
    text
}

pub fn write_in_full(cell: Cell, out: &mut String) {
    match cell {
        Cell::Null => out.push_str(ABSENT),
        Cell::Real(x) => out.push_str(&tidy(x, RELIABLE_DIGITS)),
        other => other.write_to(out),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn half_up(x: f64, precision: Precision) -> String {
        show(Cell::Real(x), precision, Rounding::HalfUp)
    }

    #[test]
    fn three_significant_digits() {
        let numbers = [1234.567, 12.344, 0.1234, 0.09999999999999999, 999.5, 0.6675, -0.9996, 6.698e-7, 2.0, 0.0];
        let expected = ["1230", "12.3", "0.123", "0.100", "1000", "0.668", "-1.00", "6.70e-7", "2.00", "0"];
        assert_eq!(numbers.map(|x| half_up(x, Precision::Digits(3))), expected);
    }

    #[test]
    fn decimals_round_as_written() {
        let numbers = [2.675, 0.005, 0.0049, -0.001, 99.995, 1e-30, 0.0];
        let expected = ["2.68", "0.01", "0.00", "0.00", "100.00", "0.00", "0.00"];
        assert_eq!(numbers.map(|x| half_up(x, Precision::Decimals(2))), expected);
    }

    #[test]
    fn half_even_rounds_the_scaled_double() {
        let even = |x, decimals| show(Cell::Real(x), Precision::Decimals(decimals), Rounding::HalfEven);
        assert_eq!([even(20.5, 0), even(21.5, 0), even(0.125, 2), even(0.375, 2)], ["20", "22", "0.12", "0.38"]);
    }

    #[test]
    fn automatic_precision_keeps_the_whole_part() {
        assert_eq!(
            [14146.3, 2.3456, 7.0, 99.96].map(|x| half_up(x, Precision::Automatic)),
            ["14146", "2.35", "7", "100"]
        );
    }

    #[test]
    fn rounding_agrees_with_integer_arithmetic() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let thousandths = random.i64(0..10_000_000);
            let hundredths = (thousandths + 5) / 10;
            let expected = format!("{}.{:02}", hundredths / 100, hundredths % 100);
            assert_eq!(half_up(thousandths as f64 / 1000.0, Precision::Decimals(2)), expected);
        }
    }
}
