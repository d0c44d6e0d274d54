//! How the numbers of a scale are written, on its ticks and in labels.

use crate::base::diagnostic::Result;
use crate::recipe::TIMES;
use crate::text::Phrase;
use crate::text::format::Format;
use crate::text::notation::{Notation, NumberStyle, PERCENT};
use crate::text::numeral::Typography;

/// From here on, numbers are written with K, M and G.
const LARGE: f64 = 1e5;
const LARGEST_PREFIX: f64 = 1e18;

/// Whether a unit follows each number, and does not stand in a title.
pub fn is_suffix(unit: &str) -> bool {
    unit == TIMES || unit == PERCENT
}

#[derive(Clone, Copy)]
pub struct Writing<'a> {
    /// The recipe's.
    pub format: Option<&'a Format>,
    pub unit: Option<&'a str>,
}

impl Writing<'_> {
    pub fn check(self) -> Result<()> {
        for field in self.format.iter().flat_map(|format| format.fields()) {
            field.style.check_unit(self.unit)?;
        }
        Ok(())
    }

    pub fn notation(self) -> Notation {
        self.format.map_or(Notation::Plain, Format::notation)
    }

    /// Whether the numbers say their unit, so that the title need not.
    pub fn tells_unit(self) -> bool {
        self.format.is_some_and(|format| format.tells(self.unit)) || self.unit.is_some_and(is_suffix)
    }

    /// Neither the recipe nor the unit asks for a way of writing.
    pub fn is_free(self) -> bool {
        self.format.is_none() && !self.unit.is_some_and(is_suffix)
    }

    /// `size` is that of the largest number, if they are round enough for a prefix.
    pub fn format_for(self, size: f64) -> Format {
        let notation = if (LARGE..LARGEST_PREFIX).contains(&size) { Notation::Si } else { Notation::Plain };
        let suffix = self.unit.filter(|unit| is_suffix(unit)).unwrap_or("");
        self.format.cloned().unwrap_or_else(|| Format::number(NumberStyle::of(notation), suffix))
    }

    pub fn ticks(self, values: &[f64]) -> Vec<String> {
        let largest = values.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
        let is_round = |value: &f64| crate::text::number::tidy(*value, 4) == crate::text::number::tidy(*value, 12);
        let format = self.format_for(if values.iter().all(is_round) { largest } else { 0.0 });
        values
            .iter()
            .map(|&value| format.fill(|field| field.style.show_exactly(value, self.unit)).to_string())
            .collect()
    }

    pub fn label(self, value: f64, typography: Typography) -> Phrase {
        self.format_for(value.abs()).fill(|field| field.style.show(value, self.unit, typography).to_string())
    }

    /// To three digits, however round the ticks are.
    pub fn true_value(self, value: f64, typography: Typography) -> Phrase {
        self.format_for(value.abs())
            .without_precision()
            .fill(|field| field.style.show(value, self.unit, typography).to_string())
    }
}
