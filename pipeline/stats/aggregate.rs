//! The statistics that can stand for several numbers.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Aggregate {
    #[default]
    Mean,
    Median,
    Geomean,
    /// The interquartile mean.
    Iqm,
    Min,
    Max,
    Sum,
    Count,
}

impl Aggregate {
    pub fn of(self, values: &[f64]) -> Option<f64> {
        match self {
            Self::Mean => super::mean(values),
            Self::Median => super::median(values),
            Self::Geomean => super::geomean(values),
            Self::Iqm => super::interquartile_mean(values),
            Self::Min => super::min(values),
            Self::Max => super::max(values),
            Self::Sum => super::sum(values),
            Self::Count => Some(values.len() as f64),
        }
    }

    /// As a recipe and SQL spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Geomean => "geomean",
            Self::Iqm => "iqm",
            Self::Min => "min",
            Self::Max => "max",
            other => other.word(),
        }
    }

    /// As a sentence has it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Median => "median",
            Self::Geomean => "geometric mean",
            Self::Iqm => "interquartile mean",
            Self::Min => "least",
            Self::Max => "greatest",
            Self::Sum => "sum",
            Self::Count => "count",
        }
    }

    pub const AVERAGES: [Self; 4] = [Self::Mean, Self::Median, Self::Geomean, Self::Iqm];

    /// Whether each further value has a say in it, unlike in an extreme.
    pub fn takes_all_terms(self) -> bool {
        self.is_average() || self == Self::Sum
    }

    /// Whether it lies amid its values, so that their spread can be drawn around it.
    pub fn is_average(self) -> bool {
        Self::AVERAGES.contains(&self)
    }
}
