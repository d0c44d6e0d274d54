//! The kinds that only a layer can be. A place in them is a number, a column, a value's key, a category or a date.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::frame::Value;
use crate::recipe::{LabelFormat, Name, Names};

/// A line across the panel, at `x`, at `y`, or with a `slope`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct RuleLayer {
    /// Where an upright rule stands.
    pub x: Option<Value>,
    /// Where a level rule lies. With `slope`, its height at x = 0.
    pub y: Option<Value>,
    /// The slope of a slanted rule.
    pub slope: Option<Value>,
    /// The height at which a slope turns level, as a roofline does.
    pub cap: Option<Value>,
    /// Its label, in which `{}` is its place or its slope.
    pub label: Option<LabelFormat>,
}

/// A shaded stretch of one axis, from `x` or from `y`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Span {
    /// Where a span along the x axis starts.
    pub x: Option<Value>,
    /// Where a span along the y axis starts.
    pub y: Option<Value>,
    /// Where it ends. The default is the end of the axis.
    pub end: Option<Value>,
    /// Its label, in which `{}` is its start.
    pub label: Option<LabelFormat>,
}

/// A text beside a place.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Text {
    /// Its place on the x axis.
    pub x: Value,
    /// Its place on the y axis.
    pub y: Value,
    /// The text, in which `{}` is its `y`.
    pub label: LabelFormat,
}

/// An arrow from one series to another, or from one place to another.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Arrow {
    /// Where it starts on the x axis.
    pub x: Value,
    /// In place of `y` and `y_end`: two series, whose points at `x` it joins.
    pub between: Option<[Name; 2]>,
    /// Where it starts on the y axis.
    pub y: Option<Value>,
    /// Where it points on the x axis. The default is `x`.
    pub x_end: Option<Value>,
    /// Where it points on the y axis.
    pub y_end: Option<Value>,
    /// Its label, in which `{}` is the height of its head divided by that of its tail. On an axis of changes, it is the
    /// ratio of the numbers behind them.
    pub label: Option<LabelFormat>,
}

/// A least-squares line for each series.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Fit {
    /// The column for the x axis.
    pub x: Name,
    /// The column for the y axis.
    pub y: Name,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    /// Its label, in which `{}` and `{slope}` are the slope. It may also hold `{intercept}` and `{r2}`.
    pub label: Option<LabelFormat>,
}

/// The line of ideal scaling, on which `y` grows as `x` does.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Ideal {
    /// A point on it, as `[X, Y]`. The default is the best point at the least `x`, or with ratios the baseline's point.
    pub through: Option<[f64; 2]>,
    /// Let `y` fall as `x` grows, as a time does.
    #[serde(default)]
    pub falling: bool,
}
