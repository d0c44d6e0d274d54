//! How one number is written: its sign, its digits, and the prefix or unit that suits its size.

use super::number::{self, Precision, Rounding};
use super::numeral::{Numeral, Typography};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::frame::Cell;
use crate::frame::unit::{SECOND, Unit};

pub const PERCENT: &str = "%";
/// The digits of a double that are free of the noise of arithmetic.
pub const EXACT_DIGITS: usize = 14;

const USUAL_LEVELS: [f64; 2] = [0.05, 0.01];

/// Each size, in the base unit, with what follows a number of it.
type Prefixes = &'static [(f64, &'static str)];
const THOUSANDS: Prefixes = &[(1.0, ""), (1e3, "K"), (1e6, "M"), (1e9, "G"), (1e12, "T"), (1e15, "P")];
const BYTES: Prefixes =
    &[(1.0, " B"), (1024.0, " KiB"), (1_048_576.0, " MiB"), (1_073_741_824.0, " GiB"), (1_099_511_627_776.0, " TiB")];
const TIMES: Prefixes = &[(1e-9, " ns"), (1e-6, " µs"), (1e-3, " ms"), (1.0, " s"), (60.0, " min"), (3600.0, " h")];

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
    /// A duration in two units: `2 h 05 min`.
    Clock,
    PValue,
}

impl Notation {
    pub(super) fn named(word: &str) -> Option<Self> {
        match word {
            PERCENT | "percent" => Some(Self::Percent),
            "si" => Some(Self::Si),
            "bytes" => Some(Self::Bytes),
            "duration" => Some(Self::Duration),
            "clock" => Some(Self::Clock),
            "p" => Some(Self::PValue),
            _ => None,
        }
    }

    fn prefixes(self) -> Prefixes {
        match self {
            Self::Plain | Self::PValue => &[(1.0, "")],
            Self::Percent => &[(1.0, PERCENT)],
            Self::Si => THOUSANDS,
            Self::Bytes => BYTES,
            Self::Duration | Self::Clock => TIMES,
        }
    }

    /// What brings a number of `unit` to the base of the ladder; `None` if the unit does not fit.
    fn factor(self, unit: Option<&str>) -> Option<f64> {
        let of_dimension = |dimension| Unit::known(unit?).filter(|unit| unit.dimension == dimension);
        match self {
            Self::Plain | Self::Si | Self::PValue => Some(1.0),
            Self::Percent => Some(if unit == Some(PERCENT) { 1.0 } else { 100.0 }),
            Self::Bytes => of_dimension("B").map(|unit| unit.factor),
            Self::Duration | Self::Clock => of_dimension(SECOND).map(|unit| unit.factor),
        }
    }

    /// Whether a number in it needs no unit beside it.
    pub fn tells_unit(self) -> bool {
        matches!(self, Self::Percent | Self::Bytes | Self::Duration | Self::Clock)
    }

    /// The size, in `unit`, of the step of the ladder that `x` is shown in: 1024 for 5000 bytes.
    pub fn size_of_step(self, x: f64, unit: Option<&str>) -> f64 {
        let factor = self.factor(unit).unwrap_or(1.0);
        self.prefixes()[self.step(x * factor)].0 / factor
    }

    /// The unit of time or of bytes that suits `x`, and the factor that leads there from `unit`.
    pub fn unit_for(x: f64, unit: &str) -> Option<(&'static str, f64)> {
        let notation =
            [Self::Duration, Self::Bytes].into_iter().find(|notation| notation.factor(Some(unit)).is_some())?;
        let factor = notation.factor(Some(unit))?;
        let (size, name) = notation.prefixes()[notation.step(x * factor)];
        Some((name.trim_start(), factor / size))
    }

    /// Zero is shown in the base unit.
    fn step(self, amount: f64) -> usize {
        let size = if amount == 0.0 { 1.0 } else { amount.abs() * (1.0 + 1e-12) };
        self.prefixes().iter().rposition(|&(step, _)| step <= size).unwrap_or(0)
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

    /// `precision` holds unless the style has its own.
    pub fn or_precision(self, precision: Option<Precision>) -> Self {
        Self { precision: self.precision.or(precision), ..self }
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
    pub fn show(self, x: f64, unit: Option<&str>, typography: Typography) -> Numeral {
        let Typography { rounding, .. } = typography;
        let factor = self.notation.factor(unit).unwrap_or(1.0);
        let amount = x * factor;
        let mut numeral = match self.notation {
            Notation::PValue => self.p_value(amount, rounding),
            Notation::Clock if amount.abs() >= 59.95 => self.clock(amount),
            _ => self.with_prefix(amount, rounding),
        };
        numeral.rounded /= factor;
        if self.notation.prefixes().len() > 1 {
            numeral.bare = number::show(Cell::from(x), Precision::Automatic, rounding);
        }
        numeral.punctuated(typography)
    }

    /// A spread, in the unit that its mean is shown in.
    pub fn show_spread(
        self,
        spread: f64,
        mean: f64,
        precision: Precision,
        unit: Option<&str>,
        typography: Typography,
    ) -> Numeral {
        let style = Self { shows_plus: false, precision: Some(precision), ..self };
        if self.notation == Notation::Clock {
            return Self { precision: None, ..style }.show(spread, unit, typography);
        }
        let factor = self.notation.factor(unit).unwrap_or(1.0);
        style.at_step(spread * factor, self.notation.step(mean * factor), typography.rounding).punctuated(typography)
    }

    fn at_step(self, amount: f64, step: usize, rounding: Rounding) -> Numeral {
        let (size, suffix) = self.notation.prefixes()[step];
        let mut count = amount / size;
        // 0.07 × 100 is 7, not 7.00.
        if count.fract() != 0.0 {
            count = number::tidy(count, EXACT_DIGITS).parse().unwrap_or(count);
        }
        let numeral =
            self.dressed(&number::show(Cell::from(count), self.precision.unwrap_or_default(), rounding), suffix);
        Numeral { rounded: numeral.rounded * size, ..numeral }
    }

    fn with_prefix(self, amount: f64, rounding: Rounding) -> Numeral {
        let step = self.notation.step(amount);
        let numeral = self.at_step(amount, step, rounding);
        match self.notation.prefixes().get(step + 1) {
            // 999,960 is 1.00M, not 1000K.
            Some(&(next, _)) if numeral.rounded.abs() >= next * (1.0 - 1e-12) => {
                self.at_step(amount, step + 1, rounding)
            }
            _ => numeral,
        }
    }

    fn clock(self, seconds: f64) -> Numeral {
        let has_hours = seconds.abs().round() >= 3600.0;
        let (size, large, small) = if has_hours { (60.0, "h", "min") } else { (1.0, "min", "s") };
        let count = (seconds.abs() / size).round();
        let whole = (count / 60.0).floor().copysign(seconds);
        let numeral = self.dressed(&format!("{whole}"), &format!(" {large} {:02} {small}", count % 60.0));
        Numeral { rounded: (count * size).copysign(seconds), ..numeral }
    }

    /// What would round to 0, or up to the last decimal, is shown as below that.
    fn p_value(self, p: f64, rounding: Rounding) -> Numeral {
        let mut decimals = match self.precision {
            Some(Precision::Decimals(count) | Precision::Digits(count)) => count.max(1),
            _ => 3,
        };
        let least = 10f64.powi(-i32::from(decimals));
        let is_below = (0.0..least).contains(&p);
        let shown =
            |p: f64, decimals| Numeral::plain(&number::show(Cell::from(p), Precision::Decimals(decimals), rounding));
        if is_below {
            let bound = shown(least, decimals);
            let bare = number::show(Cell::from(p), Precision::Automatic, rounding);
            return Numeral { whole: format!("< {}", bound.whole), bare, rounded: 0.0, ..bound };
        }
        // 0.0496 is significant, and 0.050 would not be.
        while decimals < 8 && USUAL_LEVELS.iter().any(|&level| p < level && shown(p, decimals).rounded >= level) {
            decimals += 1;
        }
        shown(p, decimals)
    }

    /// Never rounded, as a tick must lie where it says. The style's decimals are the fewest that it has.
    pub fn show_exactly(self, x: f64, unit: Option<&str>) -> String {
        let amount = x * self.notation.factor(unit).unwrap_or(1.0);
        let prefixes = self.notation.prefixes();
        let written = |step: usize| number::tidy(amount / prefixes[step].0, EXACT_DIGITS);
        // 100 s is not 1.6667 min.
        let mut step = self.notation.step(amount);
        while step > 0 && decimals_of(&written(step)) > 2 && prefixes[step].0 != 1.0 {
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
        self.dressed(&text, prefixes[step].1).to_string()
    }

    /// With its sign, separators and power of ten as they are printed.
    fn dressed(self, written: &str, suffix: &str) -> Numeral {
        let mut numeral = Numeral::plain(written);
        let first_digit = numeral.whole.find(|c: char| c.is_ascii_digit()).unwrap_or(0);
        let mut comma = numeral.whole.len();
        while self.groups_thousands && comma > first_digit + 3 {
            comma -= 3;
            numeral.whole.insert(comma, ',');
        }
        // 10⁶, not 1×10⁶.
        if &numeral.whole[first_digit..] == "1" && numeral.tail.starts_with('×') {
            numeral.whole.pop();
            numeral.tail.remove(0);
        }
        if self.shows_plus && numeral.rounded > 0.0 {
            numeral.whole.insert(0, '+');
        }
        numeral.tail += suffix;
        numeral
    }
}
