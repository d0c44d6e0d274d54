//! A number as it is printed, in the parts that a table aligns and compares.

use std::fmt;

use super::number::{DecimalMark, Rounding};

pub const MINUS: &str = "−";
/// Groups the thousands where the comma is the decimal mark.
pub const THIN_SPACE: char = '\u{202f}';

/// How a recipe prints all its numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Typography {
    pub rounding: Rounding,
    pub mark: DecimalMark,
}

impl Typography {
    /// A number that is shown, without its separators and with a point.
    pub fn as_digits(self, shown: &str) -> String {
        let comma = if self.mark == DecimalMark::Comma { "." } else { "" };
        shown.replace(',', comma).replace(THIN_SPACE, "").replace(MINUS, "-")
    }

    /// Puts the decimal mark into a text whose numbers are written with a point.
    pub fn punctuate(self, text: &str) -> String {
        if self.mark == DecimalMark::Point {
            return text.to_owned();
        }
        let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        let punctuated = |(at, c): (usize, char)| match c {
            _ if at == 0 || !is_digit(at - 1) || !is_digit(at + 1) => c,
            '.' => ',',
            ',' => THIN_SPACE,
            _ => c,
        };
        text.char_indices().map(punctuated).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Numeral {
    /// All up to the decimal mark.
    pub whole: String,
    /// The decimals, the power of ten and the unit.
    pub tail: String,
    /// What a reader takes it for, in the unit that the number came in.
    pub rounded: f64,
    /// As programs and siunitx read it. No prefix is in it, as the prefix may change with the number.
    pub bare: String,
}

impl Numeral {
    /// Of a number as `number::show` writes it, such as `-6.7e-7`.
    pub fn plain(written: &str) -> Self {
        let (sign, size) = written.strip_prefix('-').map_or(("", written), |size| (MINUS, size));
        let (mantissa, power_of_ten) = match size.split_once('e') {
            Some((mantissa, exponent)) => (mantissa, format!("×{}", power(10, exponent.parse().unwrap_or(0)))),
            None => (size, String::new()),
        };
        let (digits, decimals) = mantissa.split_at(mantissa.find('.').unwrap_or(mantissa.len()));
        Self {
            whole: format!("{sign}{digits}"),
            tail: format!("{decimals}{power_of_ten}"),
            rounded: written.parse().unwrap_or(f64::NAN),
            bare: written.to_owned(),
        }
    }

    pub fn punctuated(self, typography: Typography) -> Self {
        if typography.mark == DecimalMark::Point {
            return self;
        }
        let tail = self.tail.strip_prefix('.').map_or(self.tail.clone(), |decimals| format!(",{decimals}"));
        Self { whole: typography.punctuate(&self.whole), tail, ..self }
    }
}

impl fmt::Display for Numeral {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.whole, self.tail)
    }
}

/// Such as 10⁻³.
pub fn power(base: u32, exponent: i32) -> String {
    let raised = |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻');
    format!("{base}{}", exponent.to_string().chars().map(raised).collect::<String>())
}
