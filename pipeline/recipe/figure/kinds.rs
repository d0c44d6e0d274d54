//! A struct for each kind of figure.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Arrow, Colour, Fit, Ideal, RuleLayer, Span, Text};
use crate::recipe::{LabelFormat, Name, Names};
use crate::stats::Aggregate;
use crate::text::Phrase;
use crate::text::format::Format;

pub const MOST_BINS: usize = 60;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Cactus(Cactus),
    Profile(Profile),
    Scatter(Scatter),
    Versus(Versus),
    Bars(Bars),
    Lines(Lines),
    Box(Boxes),
    Violin(Violins),
    Histogram(Histogram),
    Cdf(Cdf),
    Heatmap(Heatmap),
    Timeline(Timeline),
    Parts(Parts),
    Rule(RuleLayer),
    Span(Span),
    Text(Text),
    Arrow(Arrow),
    Fit(Fit),
    Ideal(Ideal),
}

impl Kind {
    /// Whether it marks places, and does not draw runs.
    pub fn is_annotation(&self) -> bool {
        matches!(self, Kind::Rule(_) | Kind::Span(_) | Kind::Text(_) | Kind::Arrow(_) | Kind::Ideal(_))
    }

    /// The columns that tell the series apart.
    pub fn series(&self) -> &[String] {
        match self {
            Kind::Scatter(Scatter { series, .. })
            | Kind::Versus(Versus { series, .. })
            | Kind::Bars(Bars { series, .. })
            | Kind::Lines(Lines { series, .. })
            | Kind::Box(Boxes { series, .. })
            | Kind::Violin(Violins { series, .. })
            | Kind::Histogram(Histogram { series, .. })
            | Kind::Cdf(Cdf { series, .. })
            | Kind::Timeline(Timeline { series, .. })
            | Kind::Fit(Fit { series, .. }) => series,
            _ => &[],
        }
    }

    /// The columns whose names stand on its axes.
    pub fn categories(&self) -> Vec<&str> {
        match self {
            Kind::Bars(Bars { x, .. }) | Kind::Box(Boxes { x, .. }) | Kind::Violin(Violins { x, .. }) => {
                x.iter().map(String::as_str).collect()
            }
            Kind::Heatmap(Heatmap { x, y, .. }) => x.iter().chain(y.iter()).map(String::as_str).collect(),
            Kind::Timeline(Timeline { y, .. }) => vec![y],
            _ => Vec::new(),
        }
    }

    /// The columns of what it measures. Several are as many series.
    pub fn measures(&self) -> Vec<&str> {
        match self {
            Kind::Histogram(Histogram { x: columns, .. })
            | Kind::Cdf(Cdf { x: columns, .. })
            | Kind::Scatter(Scatter { y: columns, .. })
            | Kind::Bars(Bars { y: columns, .. })
            | Kind::Lines(Lines { y: columns, .. })
            | Kind::Box(Boxes { y: columns, .. })
            | Kind::Violin(Violins { y: columns, .. }) => columns.iter().map(String::as_str).collect(),
            Kind::Heatmap(Heatmap { value: column, .. }) | Kind::Fit(Fit { y: column, .. }) => vec![column],
            _ => Vec::new(),
        }
    }

    /// The other columns that must give a place on an axis of numbers or dates.
    pub fn along_x(&self) -> Vec<&str> {
        match self {
            Kind::Scatter(Scatter { x, .. }) | Kind::Fit(Fit { x, .. }) => vec![x],
            Kind::Timeline(Timeline { x, end, .. }) => vec![x, end],
            _ => Vec::new(),
        }
    }

    /// All columns on its axes.
    pub fn axes(&self) -> Vec<&str> {
        let x = if let Kind::Lines(Lines { x, .. }) = self { vec![&**x] } else { self.along_x() };
        [x, self.categories(), self.measures()].concat()
    }
}

/// Each tool's solved benchmarks, from its best result to its worst.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Cactus {
    /// `false` leaves out the curve of the virtual best.
    #[serde(default = "crate::recipe::yes")]
    pub virtual_best: bool,
}

/// The share of benchmarks that each tool solved within a factor of the best.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Profile {}

/// One tool of a comparison against another.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Versus {
    /// The tool on the x axis. The default is the baseline.
    pub x: Option<Name>,
    /// The tool on the y axis. The default is the best other one.
    pub y: Option<Name>,
    /// Columns that tell the series apart, such as `family`.
    #[serde(default)]
    pub series: Names,
    /// A limit to mark on both axes. The default is the comparison's.
    pub limit: Option<f64>,
}

/// A point for each row.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Scatter {
    /// The column for the x axis.
    pub x: Name,
    /// A column, or several as the series.
    pub y: Names,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    /// A column that sets each point's area and is written on it.
    pub size: Option<String>,
    /// Draw the line y = x, on equal axes.
    #[serde(default)]
    pub diagonal: bool,
    /// A limit to mark on both axes.
    pub limit: Option<f64>,
    /// A label beside each point.
    #[serde(default)]
    pub label: MarkLabel,
}

/// A bar for `y` in each category.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Bars {
    /// A column, or two for an axis of two levels.
    #[serde(default)]
    pub x: Names,
    /// A column, or several as the series.
    #[serde(default)]
    pub y: Names,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    /// Put the categories down the side. By default that is done if their names are long.
    pub horizontal: Option<bool>,
    /// Put the series on top of each other. `"percent"` scales each stack to 100%.
    #[serde(default)]
    pub stack: Stacking,
    /// Add a last group, set apart, with this average of the others.
    pub summary: Option<Aggregate>,
    /// Short for `summary = "geomean"`.
    #[serde(default)]
    pub geomean: bool,
    /// A label at the end of each bar, or in each segment of a stack.
    #[serde(default)]
    pub label: MarkLabel,
    /// A label inside each bar.
    #[serde(default)]
    pub inner_label: MarkLabel,
    /// A label at the end of each stack.
    #[serde(default)]
    pub total_label: MarkLabel,
    /// A label under each group of an axis of two levels. `{}` is its name.
    pub group_label: Option<LabelFormat>,
}

/// `y` at each `x`, joined.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Lines {
    /// The column for the x axis.
    pub x: Name,
    /// A column, or several as the series.
    pub y: Names,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    /// Hold each value until the next.
    #[serde(default)]
    pub steps: bool,
    /// Show the spread as error bars, and not as a band.
    #[serde(default)]
    pub error_bars: bool,
    /// Columns that tell repeated time series apart, which are then sampled at common times.
    #[serde(default)]
    pub repeats: Names,
    /// The distance between the times at which `repeats` are sampled.
    pub every: Option<f64>,
    /// Beside each point.
    #[serde(default)]
    pub label: MarkLabel,
}

/// The quartiles of `y` in each category.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Boxes {
    /// A column, or two for an axis of two levels.
    pub x: Names,
    /// A column, or several as the series.
    pub y: Names,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    /// Notch each box at the median ± 1.57 IQR/√n.
    #[serde(default)]
    pub notch: bool,
    /// Draw a line through the geometric means.
    #[serde(default)]
    pub geomean: bool,
    /// Put the categories down the side. By default that is done if their names are long.
    pub horizontal: Option<bool>,
}

/// The density of `y` in each category.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Violins {
    /// A column, or two for an axis of two levels.
    pub x: Names,
    /// A column, or several as the series.
    pub y: Names,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    /// Put the categories down the side. By default that is done if their names are long.
    pub horizontal: Option<bool>,
}

/// How many rows fall into each bin of `x`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Histogram {
    /// A column, or several as the series.
    pub x: Names,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    /// The number of bins, or a list of their upper bounds.
    #[serde(default)]
    pub bins: Bins,
    /// Put the bins down the side. By default that is done if their labels are long.
    pub horizontal: Option<bool>,
    /// A label at the end of each bar.
    #[serde(default)]
    pub label: MarkLabel,
}

/// The share of rows at or below each `x`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Cdf {
    /// A column, or several as the series.
    pub x: Names,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    /// Draw the share of rows above each value, and not that at or below it.
    #[serde(default)]
    pub complement: bool,
}

/// A cell for each `x` and `y`, coloured by `value`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Heatmap {
    /// A column, or two for an axis of two levels.
    pub x: Names,
    /// A column, or two for an axis of two levels.
    pub y: Names,
    /// The column that gives each cell its colour.
    pub value: Name,
    /// `ocean`, `heat`, `greys`, `diverging`, or a list of colours from the least value to the greatest. `diverging` is
    /// white at 0, or at 1 for ratios.
    #[serde(default)]
    pub colors: Ramp,
    /// A label in each cell.
    #[serde(default)]
    pub label: MarkLabel,
}

/// Spans in lanes.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Timeline {
    /// The column for where a span starts.
    pub x: Name,
    /// The column for where it ends.
    pub end: String,
    /// The column that names the lanes.
    pub y: Name,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
}

/// Other figures as subfigures, with one legend.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Parts {
    /// The names of other figures, which become (a), (b) and so on, with one legend. It stands in place of `kind`.
    pub parts: Names,
    /// What follows (a), (b) and so on. The default is their own captions.
    pub subcaptions: Option<Vec<Phrase>>,
}

/// `true` for the value, a column, or a text such as `{:.1f} ms`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "SwitchOr<Phrase>")]
pub enum MarkLabel {
    #[default]
    None,
    Value,
    Text(Box<LabelFormat>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "true, false or a text")]
enum SwitchOr<T> {
    Switch(bool),
    Text(T),
}

impl TryFrom<SwitchOr<Phrase>> for MarkLabel {
    type Error = String;

    fn try_from(given: SwitchOr<Phrase>) -> Result<Self, String> {
        Ok(match given {
            SwitchOr::Switch(false) => Self::None,
            SwitchOr::Switch(true) => Self::Value,
            SwitchOr::Text(text) if text.contains(['{', '}']) || text.has_markup() => {
                Self::Text(Box::new(text.try_into()?))
            }
            SwitchOr::Text(column) => Self::of_column(&column),
        })
    }
}

impl MarkLabel {
    pub fn of_column(name: &str) -> Self {
        Self::Text(Box::new(LabelFormat { format: Format::of_column(name), phrase: name.into() }))
    }

    pub fn is_wanted(&self) -> bool {
        !matches!(self, Self::None)
    }
}

/// `true`, or `percent` for shares of each stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "SwitchOr<String>")]
pub enum Stacking {
    #[default]
    None,
    Sum,
    Percent,
}

impl TryFrom<SwitchOr<String>> for Stacking {
    type Error = &'static str;

    fn try_from(given: SwitchOr<String>) -> Result<Self, Self::Error> {
        match given {
            SwitchOr::Switch(false) => Ok(Self::None),
            SwitchOr::Switch(true) => Ok(Self::Sum),
            SwitchOr::Text(word) if word == "percent" => Ok(Self::Percent),
            SwitchOr::Text(_) => Err("write true, false or \"percent\""),
        }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "ocean, heat, greys or diverging, or a list of colours")]
pub enum Ramp {
    Named(RampName),
    Colours(Vec<Colour>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RampName {
    Ocean,
    Heat,
    Greys,
    /// Blue below and red above 0, or a ratio of 1.
    Diverging,
}

impl Default for Ramp {
    fn default() -> Self {
        Ramp::Named(RampName::Ocean)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a number of bins, or a list of their upper bounds")]
pub enum Bins {
    Count(u16),
    Bounds(Vec<f64>),
}

impl Default for Bins {
    fn default() -> Self {
        Bins::Count(8)
    }
}
