//! The kinds that only a layer can be. A place in them is a number, a column, a value's key, a category or a date.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::data::Value;
use crate::recipe::{LabelFormat, Name, Names};

/// A line across the panel, at `x`, at `y`, or with a `slope`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct RuleLayer {
    pub x: Option<Value>,
    /// With `slope`, its height at x = 0.
    pub y: Option<Value>,
    pub slope: Option<Value>,
    /// The height at which a slope turns level, as a roofline does.
    pub cap: Option<Value>,
    /// `{}` is its place, and `{name}` a column or a value.
    pub label: Option<LabelFormat>,
}

/// A shaded stretch of one axis, from `x` or from `y`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Span {
    pub x: Option<Value>,
    pub y: Option<Value>,
    /// Where it ends; by default where the axis does.
    pub end: Option<Value>,
    /// `{}` is its start, and `{name}` a column or a value.
    pub label: Option<LabelFormat>,
}

/// A text beside a place.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Text {
    pub x: Value,
    pub y: Value,
    /// `{}` is its `y`, and `{name}` a column or a value.
    pub label: LabelFormat,
}

/// An arrow from one series to another, or from one place to another.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Arrow {
    pub x: Value,
    /// Two series, whose points at `x` it joins.
    pub between: Option<[Name; 2]>,
    pub y: Option<Value>,
    /// Where it points; `x` by default.
    pub x_end: Option<Value>,
    pub y_end: Option<Value>,
    /// `{}` is the height of its head over that of its tail, and `{name}` a column or a value.
    pub label: Option<LabelFormat>,
}

/// A least-squares line for each series.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Fit {
    pub x: Name,
    pub y: Name,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    /// May hold `{slope}`, `{intercept}` and `{r2}`.
    pub label: Option<LabelFormat>,
}

/// The line of ideal scaling, on which `y` grows as `x` does.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Ideal {
    /// A point on it; by default the best one at the least `x`.
    pub through: Option<[f64; 2]>,
    /// Whether `y` falls as `x` grows, as a time does.
    #[serde(default)]
    pub falling: bool,
}
