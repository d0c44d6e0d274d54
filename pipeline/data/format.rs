//! Formats such as `{:.1f} ms`: text around numbers, for ticks and labels.

use schemars::JsonSchema;
use serde::Deserialize;

use super::number::{self, Precision, Rounding};
use super::unit::{SECOND, Unit};
use super::{Cell, Phrase};
use crate::base::diagnostic::{Code, Diagnostic, Result};

pub const PERCENT: &str = "%";
const SYNTAX: &str = "after the colon come `+`, `,` and `.N` in this order, and then f, g, %, si, bytes or duration";
/// The digits of a double that are free of the noise of arithmetic.
const EXACT_DIGITS: usize = 14;

/// Each size, in the base unit, with what follows a number of it.
type Ladder = &'static [(f64, &'static str)];
const THOUSANDS: Ladder = &[(1.0, ""), (1e3, "K"), (1e6, "M"), (1e9, "G"), (1e12, "T"), (1e15, "P")];
const BYTES: Ladder =
    &[(1.0, " B"), (1024.0, " KiB"), (1_048_576.0, " MiB"), (1_073_741_824.0, " GiB"), (1_099_511_627_776.0, " TiB")];
const TIMES: Ladder = &[(1e-9, " ns"), (1e-6, " µs"), (1e-3, " ms"), (1.0, " s"), (60.0, " min"), (3600.0, " h")];

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Format(Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Text(String),
    Field(Field),
}

/// What stands in one pair of braces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field {
    /// `None` for the number that the format is about.
    pub name: Option<String>,
    pub style: NumberStyle,
}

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
    fn named(word: &str) -> Option<Self> {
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

    fn parse(text: &str) -> Option<Self> {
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

impl Field {
    /// From what stands between its braces.
    pub fn parse(inside: &str) -> Option<Self> {
        let (name, style) = inside.split_once(':').unwrap_or((inside, ""));
        let name = if name.is_empty() { None } else { Some(name.to_owned()) };
        Some(Self { name, style: NumberStyle::parse(style)? })
    }
}

impl TryFrom<String> for Format {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        let mut pieces = Vec::new();
        let mut rest = text.as_str();
        while let Some(at) = rest.find(['{', '}']) {
            pieces.push(Piece::Text(rest[..at].to_owned()));
            rest = &rest[at..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                pieces.push(Piece::Text(rest[..1].to_owned()));
                rest = &rest[2..];
                continue;
            }
            let Some((inside, after)) = rest.strip_prefix('{').and_then(|rest| rest.split_once('}')) else {
                return Err("a brace has no partner; to show one, write it twice".to_owned());
            };
            pieces.push(Piece::Field(Field::parse(inside).ok_or(format!("`{{{inside}}}` is no format: {SYNTAX}"))?));
            rest = after;
        }
        pieces.push(Piece::Text(rest.to_owned()));
        Ok(Self(pieces))
    }
}

impl Format {
    /// The number in a style, and then a text.
    pub fn number(style: NumberStyle, suffix: &str) -> Self {
        Self(vec![Piece::Field(Field { name: None, style }), Piece::Text(suffix.to_owned())])
    }

    /// What a column holds.
    pub fn of_column(name: &str) -> Self {
        Self(vec![Piece::Field(Field { name: Some(name.to_owned()), style: NumberStyle::default() })])
    }

    /// The format that a word such as `bytes` stands for.
    pub fn named(word: &str) -> Option<Self> {
        Notation::named(word).map(|notation| Self::number(NumberStyle::of(notation), ""))
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.0.iter().filter_map(|piece| if let Piece::Field(field) = piece { Some(field) } else { None })
    }

    /// That of its first field.
    pub fn notation(&self) -> Notation {
        self.fields().next().map_or(Notation::Plain, |field| field.style.notation)
    }

    /// The same, for numbers that are to be rounded as `show` does by default.
    pub fn without_precision(&self) -> Self {
        let mut format = self.clone();
        for piece in &mut format.0 {
            if let Piece::Field(field) = piece {
                field.style.precision = None;
            }
        }
        format
    }

    /// With `{}` standing for this column.
    pub fn about(&self, column: &str) -> Self {
        let mut format = self.clone();
        for piece in &mut format.0 {
            if let Piece::Field(field) = piece {
                field.name.get_or_insert_with(|| column.to_owned());
            }
        }
        format
    }

    pub fn fill<T: Into<Phrase>>(&self, mut text_of: impl FnMut(&Field) -> T) -> Phrase {
        let mut filled = Phrase::default();
        for piece in &self.0 {
            filled = match piece {
                Piece::Text(text) => filled + text,
                Piece::Field(field) => filled + text_of(field),
            };
        }
        filled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format(text: &str) -> Format {
        Format::try_from(text.to_owned()).unwrap()
    }

    #[test]
    fn labels_are_rounded_in_their_notation() {
        for (text, x, unit, expected) in [
            ("{:.1f} ms", 38.4015, None, "38.4 ms"),
            ("{}×", 3.37445, None, "3.37×"),
            ("{:.2g}", 1234.0, None, "1200"),
            ("{:%}", 0.07, None, "7%"),
            ("{:+.1%}", 6.11668, Some("%"), "+6.1%"),
            ("{:+.1f}", -0.01, None, "0.0"),
            ("{:,}", -1234567.0, None, "−1,234,567"),
            ("{:si}", 7.8e6, None, "7.80M"),
            ("{:si}", 999_960.0, None, "1.00M"),
            ("{:.1bytes}", 852_928.0, Some("B"), "832.9 KiB"),
            ("{:bytes}", 2048.0, Some("KiB"), "2 MiB"),
            ("{:duration}", 1500.0, Some("us"), "1.50 ms"),
            ("{:duration}", 59.99, Some("s"), "1.00 min"),
            ("{}", 6.7e-7, None, "6.70×10⁻⁷"),
            ("{{{}}}", 2.0, None, "{2}"),
        ] {
            assert_eq!(&*format(text).fill(|field| field.style.show(x, unit, Rounding::HalfUp)), expected, "{text}");
        }
    }

    #[test]
    fn ticks_are_never_rounded() {
        for (text, x, unit, expected) in [
            ("{:.0f}", 0.5, None, "0.5"),
            ("{:.2f}", 0.5, None, "0.50"),
            ("{}", 0.1 + 0.2, None, "0.3"),
            ("{}", 4_200_000_102.0, None, "4200000102"),
            ("{:duration}", 100.0, Some("s"), "100 s"),
            ("{:duration}", 5400.0, Some("s"), "1.5 h"),
            ("{:bytes}", 1100.0, Some("B"), "1100 B"),
            ("{}×{}", 8.0, None, "8×8"),
        ] {
            assert_eq!(&*format(text).fill(|field| field.style.show_exactly(x, unit)), expected, "{text}");
        }
    }

    #[test]
    fn what_is_not_understood_is_refused() {
        for text in ["{", "a}", "{:d}", "{:.f}", "{:.99f}", "{:,+}"] {
            assert!(Format::try_from(text.to_owned()).is_err(), "{text}");
        }
        assert!(NumberStyle::of(Notation::Duration).check_unit(None).is_err());
        assert!(NumberStyle::of(Notation::Bytes).check_unit(Some("ms")).is_err());
    }
}
