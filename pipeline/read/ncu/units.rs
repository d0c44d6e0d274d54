//! ncu's values and units.

use crate::frame::unit::nanoseconds;
use crate::recipe::DecimalMark;
use crate::sniff::numbers;

/// A unit as benchtex names it, and what takes a value there.
pub struct Conversion {
    pub unit: Option<String>,
    factor: f64,
    divisor: f64,
}

impl Conversion {
    pub fn of(raw: &str) -> Self {
        if let Some(factor) = nanoseconds(raw) {
            return Self { unit: Some("ms".to_owned()), factor, divisor: 1e6 };
        }
        let (above, below) = raw.split_once('/').map_or((raw, None), |(above, below)| (above, Some(below)));
        let prefixes = [("K", 1e3), ("M", 1e6), ("G", 1e9), ("T", 1e12)];
        let unprefixed = prefixes.iter().find_map(|(prefix, factor)| {
            Some((above.strip_prefix(prefix).filter(|base| ["byte", "hz"].contains(base))?, *factor))
        });
        let (above, factor) = unprefixed.unwrap_or((above, 1.0));
        let above = if above == "hz" { "cycle/s" } else { above };
        let (unit, factor) = match below.map(|below| (below, nanoseconds(below))) {
            Some((_, Some(time))) => (format!("{above}/s"), factor * (1e9 / time)),
            Some((below, None)) => (format!("{above}/{below}"), factor),
            None => (above.to_owned(), factor),
        };
        Self { unit: Some(unit).filter(|unit| !unit.is_empty()), factor, divisor: 1.0 }
    }

    pub fn value(&self, cell: &str, mark: DecimalMark) -> Option<f64> {
        numbers::parse(leading_value(cell), mark).map(|value| value * self.factor / self.divisor)
    }

    pub fn is_time(&self) -> bool {
        self.divisor != 1.0
    }
}

/// The value before any per-instance values in brackets.
pub fn leading_value(cell: &str) -> &str {
    [" (", " {"].iter().filter_map(|opening| cell.find(opening)).min().map_or(cell, |end| &cell[..end]).trim()
}

pub fn is_missing(cell: &str) -> bool {
    ["", "n/a", "no data", "nan"]
        .iter()
        .any(|word| leading_value(cell).trim_start_matches(['+', '-']).eq_ignore_ascii_case(word))
}

/// The mark that more of the (unit, value) cells need. On a tie, `117.344` of a unit that has no fractions is grouped.
pub fn decimal_mark(cells: &[(&str, &str)]) -> DecimalMark {
    let is_grouped = |(unit, cell): &(&str, &str)| {
        ["ns", "nsecond", "byte"].contains(unit)
            && cell.contains('.')
            && numbers::parse(leading_value(cell), DecimalMark::Comma).is_some()
    };
    let tie = || if cells.iter().any(is_grouped) { DecimalMark::Comma } else { DecimalMark::Point };
    numbers::MarkCounts::of(cells.iter().map(|(_, cell)| leading_value(cell))).majority().unwrap_or_else(tie)
}
