//! Formats such as `{:.1f} ms`: text around numbers, for values, cells, ticks and labels.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Phrase;
use super::notation::{Notation, NumberStyle};
use super::numeral::Numeral;

const SYNTAX: &str =
    "after the colon come `+`, `,` and `.N` in this order, and then f, g, %, si, bytes, duration, clock or p";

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

    fn try_from(text: String) -> Result<Self, String> {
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

    /// Whether its numbers say their unit, so that a title need not.
    pub fn tells(&self, unit: Option<&str>) -> bool {
        let has_unit = |piece: &Piece| matches!(piece, Piece::Text(text) if text.split_whitespace().next() == unit);
        self.notation().tells_unit() || (unit.is_some() && self.0.iter().any(has_unit))
    }

    /// The style of its `{}`.
    pub fn own_style(&self) -> NumberStyle {
        self.fields().find(|field| field.name.is_none()).map_or_else(NumberStyle::default, |field| field.style)
    }

    fn own_position(&self) -> usize {
        let own = self.0.iter().position(|piece| matches!(piece, Piece::Field(Field { name: None, .. })));
        own.expect("the format was checked to have `{}`")
    }

    /// In a compound cell, the text after `{}` that belongs to it: `×` in `{}× ({n})`, but nothing in `{} of {n}`.
    fn unit_after(&self) -> &str {
        let Some(Piece::Text(text)) = self.0.get(self.own_position() + 1) else { return "" };
        let is_of_unit = |c: char| c.is_alphabetic() || "×%".contains(c);
        let word = text.trim_start();
        let rest = word.trim_start_matches(is_of_unit);
        let is_unit = word.len() == text.len() || (rest.len() < word.len() && !rest.trim().is_empty());
        if is_unit { &text[..text.len() - rest.len()] } else { "" }
    }

    /// Without the other fields of a compound cell.
    pub fn alone(&self) -> Self {
        if self.fields().count() == 1 { self.clone() } else { Self::number(self.own_style(), self.unit_after()) }
    }

    /// Puts the texts around `numeral`, which is its first `{}`. Gives that, and what follows it in a compound cell.
    pub fn around(&self, mut numeral: Numeral, mut text_of: impl FnMut(&Field) -> String) -> (Numeral, String) {
        let (before, rest) = self.0.split_at(self.own_position());
        let has_further_fields = rest[1..].iter().any(|piece| matches!(piece, Piece::Field(_)));
        let [before, mut after] =
            [before, &rest[1..]].map(|pieces| Self(pieces.to_vec()).fill(&mut text_of).to_string());

        // `p = {:p}` gives `p < 0.001`.
        let before = match before.trim_end().strip_suffix('=') {
            Some(name) if numeral.whole.starts_with('<') => name,
            _ => &before,
        };
        numeral.whole.insert_str(0, before);
        let addition = after.split_off(if has_further_fields { self.unit_after().len() } else { after.len() });
        numeral.tail += &after;
        (numeral, addition)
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

/// `percent`, `si`, `bytes`, `duration`, `clock`, `p`, or a text around the number, such as `{:.1f} ms`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct NumberFormat(pub Format);

impl TryFrom<String> for NumberFormat {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let format = Format::named(&text).map_or_else(|| Format::try_from(text), Ok)?;
        if format.fields().next().is_none() || format.fields().any(|field| field.name.is_some()) {
            return Err("write percent, si, bytes, duration, clock, p, or a text with `{}` for the number".to_owned());
        }
        Ok(Self(format))
    }
}

impl NumberFormat {
    pub fn around(&self, numeral: Numeral) -> Numeral {
        let again = numeral.to_string();
        let (mut numeral, rest) = self.0.around(numeral, |_| again.clone());
        numeral.tail += &rest;
        numeral
    }
}

/// Like a number's format, and with other columns in braces for a compound cell: `{:.1f} ({share:%})`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct CellFormat(pub Format);

impl TryFrom<String> for CellFormat {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let format = Format::named(&text).map_or_else(|| Format::try_from(text), Ok)?;
        if format.fields().filter(|field| field.name.is_none()).count() != 1 {
            return Err(
                "write percent, si, bytes, duration, clock, p, or a text with one `{}` for the number".to_owned()
            );
        }
        Ok(Self(format))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::numeral::Typography;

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
            ("{:clock}", 7500.0, Some("s"), "2 h 05 min"),
            ("{:clock}", 3599.6, Some("s"), "1 h 00 min"),
            ("{:clock}", -200_400.0, Some("ms"), "−3 min 20 s"),
            ("{:clock}", 59.96, Some("s"), "1 min 00 s"),
            ("{:clock}", 12.34, Some("s"), "12.3 s"),
            ("{:p}", 0.000_96, None, "< 0.001"),
            ("{:p}", 0.049_61, None, "0.0496"),
            ("{:p}", 0.001, None, "0.001"),
            ("{:.2p}", 0.0312, None, "0.03"),
            ("{}", 6.7e-7, None, "6.70×10⁻⁷"),
            ("{{{}}}", 2.0, None, "{2}"),
        ] {
            assert_eq!(
                &*format(text).fill(|field| field.style.show(x, unit, Typography::default()).to_string()),
                expected,
                "{text}"
            );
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
