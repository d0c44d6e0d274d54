//! Whether a typed number is a value, and in which way.

use super::typed::{Typed, numbers_in};
use crate::explain::snapshot::Stored;
use crate::frame::unit::{SECOND, Unit};
use crate::text::number::DecimalMark;

/// The sizes of the units that times and bytes are kept in, in seconds and in bytes.
const TIMES: [f64; 6] = [1e-9, 1e-6, 1e-3, 1.0, 60.0, 3600.0];
const BYTES: [f64; 7] = [1.0, 1024.0, 1_048_576.0, 1_073_741_824.0, 1e3, 1e6, 1e9];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Itself,
    /// In the unit that its format shows, or one of the further numbers of a compound cell.
    AsShown,
    /// In percent, in another unit, or without its sign.
    Changed,
}

/// A value in one build. A values file has only its text, so that is read like the paper's.
pub struct Version<'a> {
    pub stored: &'a Stored,
    pub shown: Vec<Typed>,
}

/// For a number that is typed in `unit`, the factors that may lead to it from a value of unknown unit.
pub fn conversions(unit: &str) -> Vec<f64> {
    match Unit::known(unit) {
        _ if unit == "%" => vec![100.0, -100.0, -1.0],
        Some(unit) if unit.dimension == SECOND => TIMES.iter().map(|size| size / unit.factor).chain([-1.0]).collect(),
        Some(unit) if unit.dimension == "B" => BYTES.iter().map(|size| size / unit.factor).collect(),
        _ => vec![-1.0],
    }
}

impl<'a> Version<'a> {
    pub fn new(stored: &'a Stored, mark: DecimalMark) -> Self {
        let shown = if stored.value.cell().number().is_some() { numbers_in(&stored.shown, mark) } else { Vec::new() };
        Self { stored, shown }
    }

    /// `x` in the unit of time or bytes that is typed, if it is shown in one too: that tells the unit that it is in.
    fn converted(&self, x: f64, typed: &Typed) -> Option<f64> {
        let own = self.shown.first()?;
        let (from, to) = (Unit::known(&own.unit)?, Unit::known(&typed.unit)?);
        let sizes: &[f64] = match from.dimension.as_str() {
            SECOND => &TIMES,
            "B" => &BYTES,
            _ => return None,
        };
        let misfit = |size: f64| (x * size - own.value * from.factor).abs();
        let size = sizes.iter().copied().min_by(|&a, &b| misfit(a).total_cmp(&misfit(b)))?;
        (from.dimension == to.dimension).then_some(x * size / to.factor)
    }

    /// 1.2× is no time.
    fn contradicts_unit(&self, typed: &Typed) -> bool {
        let dimension = |unit: &str| Unit::known(unit).map(|unit| unit.dimension);
        let own = self.shown.first().map_or("", |own| &own.unit);
        !own.is_empty() && !typed.unit.is_empty() && dimension(own) != dimension(&typed.unit)
    }

    pub fn reading(&self, typed: &Typed) -> Option<Reading> {
        let x = self.stored.value.cell().number()?;
        let is_typed = |own: &Typed| {
            let has_same_unit = own.unit == typed.unit || own.unit.is_empty() || typed.unit.is_empty();
            has_same_unit && own.is_bound == typed.is_bound && own.step == typed.step && own.value == typed.value
        };
        let is_as_shown = self.shown.iter().any(is_typed);
        // 3 is not how one types 3.4, unless it has a unit.
        if typed.step >= 1.0 && typed.value.abs() < 10.0 && typed.unit.is_empty() && x.fract() != 0.0 {
            return None;
        }
        if typed.is_bound || self.contradicts_unit(typed) {
            return is_as_shown.then_some(Reading::AsShown);
        }
        if let Some(converted) = self.converted(x, typed) {
            return (is_as_shown || typed.equals(converted)).then_some(Reading::AsShown);
        }
        if typed.equals(x / typed.multiple()) {
            Some(Reading::Itself)
        } else if is_as_shown {
            Some(Reading::AsShown)
        } else {
            conversions(&typed.unit).iter().any(|factor| typed.equals(x * factor)).then_some(Reading::Changed)
        }
    }
}
