//! How one number is written: its sign, its digits, and the prefix or unit that suits its size.

use super::Cell;
use super::number::{self, Precision, Rounding};
use super::unit::{SECOND, Unit};
use crate::base::diagnostic::{Code, Diagnostic, Result};

pub const PERCENT: &str = "%";
/// The digits of a double that are free of the noise of arithmetic.
const EXACT_DIGITS: usize = 14;

/// Each size, in the base unit, with what follows a number of it.
type Ladder = &'static [(f64, &'static str)];
const THOUSANDS: Ladder = &[(1.0, ""), (1e3, "K"), (1e6, "M"), (1e9, "G"), (1e12, "T"), (1e15, "P")];
const BYTES: Ladder =
    &[(1.0, " B"), (1024.0, " KiB"), (1_048_576.0, " MiB"), (1_073_741_824.0, " GiB"), (1_099_511_627_776.0, " TiB")];
const TIMES: Ladder = &[(1e-9, " ns"), (1e-6, " µs"), (1e-3, " ms"), (1.0, " s"), (60.0, " min"), (3600.0, " h")];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NumberStyle {
    pub notation: Notation,
    pub precision: Option<Precision>,
    groups_thousands: bool,
    shows_plus: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    Plain,
    Percent,
    Si,
    Bytes,
    Duration,
}

impl Notation {
    pub(super) fn named(word: &str) -> Option<Self> {
        match word {
            PERCENT | "percent" => Some(Self::Percent),
            "si" => Some(Self::Si),
            "bytes" => Some(Self::Bytes),
            "duration" => Some(Self::Duration),
            _ => None,
        }
    }

    fn ladder(self) -> Ladder {
        match self {
            Self::Plain => &[(1.0, "")],
            Self::Percent => &[(1.0, PERCENT)],
            Self::Si => THOUSANDS,
            Self::Bytes => BYTES,
            Self::Duration => TIMES,
        }
    }

    /// What brings a number of `unit` to the base of the ladder; `None` if the unit does not fit.
    fn factor(self, unit: Option<&str>) -> Option<f64> {
        let of_dimension = |dimension| Unit::known(unit?).filter(|unit| unit.dimension == dimension);
        match self {
            Self::Plain | Self::Si => Some(1.0),
            Self::Percent => Some(if unit == Some(PERCENT) { 1.0 } else { 100.0 }),
            Self::Bytes => of_dimension("B").map(|unit| unit.factor),
            Self::Duration => of_dimension(SECOND).map(|unit| unit.factor),
        }
    }

    /// Whether a number in it needs no unit beside it.
    pub fn tells_unit(self) -> bool {
        matches!(self, Self::Percent | Self::Bytes | Self::Duration)
    }

    /// The size, in `unit`, of the step of the ladder that `x` is shown in: 1024 for 5000 bytes.
    pub fn size_of_step(self, x: f64, unit: Option<&str>) -> f64 {
        let factor = self.factor(unit).unwrap_or(1.0);
        self.ladder()[self.step(x * factor)].0 / factor
    }

    /// Zero is shown in the base unit.
    fn step(self, amount: f64) -> usize {
        let size = if amount == 0.0 { 1.0 } else { amount.abs() * (1.0 + 1e-12) };
        self.ladder().iter().rposition(|&(step, _)| step <= size).unwrap_or(0)
    }
}

fn decimals_of(text: &str) -> usize {
    text.split_once('.').map_or(0, |(_, decimals)| decimals.len())
}

impl NumberStyle {
    pub fn of(notation: Notation) -> Self {
        Self { notation, ..Self::default() }
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut style = Self::default();
        let mut rest = text;
        if let Some(after) = rest.strip_prefix('+') {
            style.shows_plus = true;
            rest = after;
        }
        if let Some(after) = rest.strip_prefix(',') {
            style.groups_thousands = true;
            rest = after;
        }
        let mut count = None;
        if let Some(after) = rest.strip_prefix('.') {
            rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
            count = Some(after[..after.len() - rest.len()].parse().ok().filter(|&count| count <= 15)?);
        }
        style.precision = count.map(if rest == "g" { Precision::Digits } else { Precision::Decimals });
        if !["", "f", "g"].contains(&rest) {
            style.notation = Notation::named(rest)?;
        }
        Some(style)
    }

    /// Refuses to guess the unit of bytes or of a duration.
    pub fn check_unit(self, unit: Option<&str>) -> Result<()> {
        if self.notation.factor(unit).is_some() {
            return Ok(());
        }
        let (what, example) = if self.notation == Notation::Bytes { ("bytes", "B") } else { ("a duration", "ms") };
        let has = unit.map_or("has no unit".to_owned(), |unit| format!("is in {unit}"));
        Err(Diagnostic::new(Code::UnfitRows, format!("this number {has}, so it cannot be shown as {what}"))
            .help(format!("give its column a unit in the source, as in `units = {{ COLUMN = \"{example}\" }}`")))
    }

    /// Rounded to the style's precision; by default to three digits, but with all of the whole part.
    pub fn show(self, x: f64, unit: Option<&str>, rounding: Rounding) -> String {
        let amount = x * self.notation.factor(unit).unwrap_or(1.0);
        let ladder = self.notation.ladder();
        let written = |step: usize| {
            // 0.07 × 100 is 7, not 7.00.
            let count: f64 = number::tidy(amount / ladder[step].0, EXACT_DIGITS).parse().unwrap_or(amount);
            number::show(Cell::from(count), self.precision.unwrap_or_default(), rounding)
        };
        let mut step = self.notation.step(amount);
        // 999,960 is 1.00M, not 1000K.
        let rounded = written(step).parse::<f64>().unwrap_or(0.0).abs() * ladder[step].0;
        if ladder.get(step + 1).is_some_and(|&(next, _)| rounded >= next * (1.0 - 1e-12)) {
            step += 1;
        }
        self.dressed(&written(step), ladder[step].1)
    }

    /// Never rounded, as a tick must lie where it says. The style's decimals are the fewest that it has.
    pub fn show_exactly(self, x: f64, unit: Option<&str>) -> String {
        let amount = x * self.notation.factor(unit).unwrap_or(1.0);
        let ladder = self.notation.ladder();
        let written = |step: usize| number::tidy(amount / ladder[step].0, EXACT_DIGITS);
        // 100 s is not 1.6667 min.
        let mut step = self.notation.step(amount);
        while step > 0 && decimals_of(&written(step)) > 2 && ladder[step].0 != 1.0 {
            step -= 1;
        }
        let mut text = written(step);
        if let Some(Precision::Decimals(decimals)) = self.precision
            && !text.contains('e')
        {
            let lacking = usize::from(decimals).saturating_sub(decimals_of(&text));
            if lacking > 0 && !text.contains('.') {
                text.push('.');
            }
            text += &"0".repeat(lacking);
        }
        self.dressed(&text, ladder[step].1)
    }

    /// With its sign, separators and power of ten as they are printed.
    fn dressed(self, written: &str, suffix: &str) -> String {
        let (sign, size) = match written.strip_prefix('-') {
            Some(size) => ("−", size),
            None if self.shows_plus && written.parse() != Ok(0.0) => ("+", written),
            None => ("", written),
        };
        if let Some((mantissa, exponent)) = size.split_once('e') {
            let factor = if mantissa == "1" { String::new() } else { format!("{mantissa}×") };
            return format!("{sign}{factor}{}{suffix}", power(10, exponent.parse().unwrap_or(0)));
        }
        let mut size = size.to_owned();
        let mut comma = size.find('.').unwrap_or(size.len());
        while self.groups_thousands && comma > 3 {
            comma -= 3;
            size.insert(comma, ',');
        }
        format!("{sign}{size}{suffix}")
    }
}

/// Such as 10⁻³.
pub fn power(base: u32, exponent: i32) -> String {
    let raised = |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻');
    format!("{base}{}", exponent.to_string().chars().map(raised).collect::<String>())
}
