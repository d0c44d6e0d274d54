//! How the rows that share a bar, a point or a cell become one number.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::recipe::{Relation, RelativeTo};
use crate::stats::Aggregate;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Estimation {
    /// How the rows that share a mark are combined. The default is `mean`, or `median` with `repeats`.
    pub aggregate: Option<Aggregate>,
    /// A column for the lower end of an error bar or a band.
    pub low: Option<String>,
    /// A column for its upper end.
    pub high: Option<String>,
    /// A column that is added to and taken from `y`, for an error bar or a band.
    pub error: Option<String>,
    /// What the error bar or band shows of the rows. The default is their `range`, or `quartiles` for the median of
    /// `repeats`. `ci` is the 95% t interval.
    pub spread: Option<Spread>,
    /// The baseline that each number is set against: the name of a series, a category or a panel.
    pub relative_to: Option<RelativeTo>,
    /// How a number is set against its baseline. The default is `ratio`.
    pub relative: Relation,
    /// Draw a baseline series like the others. By default it is drawn as a rule.
    pub show_baseline: bool,
}

/// What a band or an error bar spans when several rows share a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Spread {
    Range,
    Stddev,
    /// The 95% t interval of the mean.
    Ci,
    Quartiles,
    None,
}
