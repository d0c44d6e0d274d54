//! `relative_to` and `relative`, which tables and figures share.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Name;
use crate::stats::Aggregate;
use crate::text::Phrase;
use crate::text::notation::PERCENT;

pub const TIMES: &str = "×";

/// Which rows are the baseline.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a name, or a table such as { variant = \"base\", cores = 1 }")]
pub enum RelativeTo {
    /// In whichever column holds it.
    Name(Name),
    Cells(IndexMap<String, Name>),
}

/// How a number is set against its baseline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Relation {
    /// The number over the baseline.
    #[default]
    Ratio,
    /// The baseline over the number: the speedup, if they are times.
    Inverse,
    /// The ratio less 1, in percent.
    Change,
    /// The inverse less 1, in percent.
    InverseChange,
}

impl Relation {
    pub fn is_inverse(self) -> bool {
        matches!(self, Self::Inverse | Self::InverseChange)
    }

    pub fn is_change(self) -> bool {
        matches!(self, Self::Change | Self::InverseChange)
    }

    /// `None` unless the divisor is above 0: a ratio to a negative number would turn the order round.
    pub fn apply(self, value: f64, baseline: f64) -> Option<f64> {
        let (dividend, divisor) = if self.is_inverse() { (baseline, value) } else { (value, baseline) };
        let result = self.of_ratio(dividend / divisor);
        (divisor > 0.0 && result.is_finite()).then_some(result)
    }

    pub fn of_ratio(self, ratio: f64) -> f64 {
        if self.is_change() { (ratio - 1.0) * 100.0 } else { ratio }
    }

    pub fn to_ratio(self, result: f64) -> f64 {
        if self.is_change() { result / 100.0 + 1.0 } else { result }
    }

    /// Changes in percent are averaged as the ratios that they stand for.
    pub fn average(self, aggregate: Aggregate, results: &[f64]) -> Option<f64> {
        if aggregate != Aggregate::Geomean {
            return aggregate.of(results);
        }
        let ratios: Vec<f64> = results.iter().map(|&result| self.to_ratio(result)).collect();
        aggregate.of(&ratios).map(|mean| self.of_ratio(mean))
    }

    pub fn unit(self) -> &'static str {
        if self.is_change() { PERCENT } else { TIMES }
    }

    /// A result in words.
    pub fn describe(self, value: &str, baseline: &str) -> String {
        let ratio = if self.is_inverse() {
            format!("that of {baseline} over {value}")
        } else {
            format!("{value} over that of {baseline}")
        };
        if self.is_change() { format!("{ratio}, less 1, in percent") } else { ratio }
    }

    /// What heads a column or an axis of results.
    pub fn title(self, measure: Phrase, baseline: Phrase) -> Phrase {
        match self {
            Self::Ratio => measure + " relative to " + baseline,
            Self::Inverse => measure + " of " + baseline + " over each",
            Self::Change => Phrase::from("Change in ") + measure + " from " + baseline,
            Self::InverseChange => Phrase::from("Excess ") + measure + " of " + baseline + " over each",
        }
    }
}
