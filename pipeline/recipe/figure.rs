//! `[figure]`: what all figures take, and a struct for each kind.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys::Group;
use super::{Display, Name, Names};

pub const MOST_CATEGORIES: usize = 60;

#[derive(Clone, Debug, Deserialize)]
pub struct FigureSpec {
    pub display: Display,
    pub frame: Frame,
    pub kind: Kind,
}

pub(super) const COMMON: [Group; 2] = [Group::of::<Display>("display"), Group::of::<Frame>("frame")];

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Frame {
    /// Columns that give a panel for each of their values.
    pub panel: Names,
    /// Panels side by side.
    pub across: u8,
    /// The most panels to draw.
    pub max_panels: usize,
    pub x_label: Option<String>,
    pub y_label: Option<String>,
    /// Put the legend in the upper left corner of each panel, not under the figure.
    pub legend_inside: bool,
    /// A panel's height as a fraction of its width.
    pub aspect: Option<f64>,
    /// Whether `--pdf` compiles it to a PDF of its own; `figure_pdfs` by default.
    pub pdf: Option<bool>,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            panel: Names::default(),
            across: 2,
            max_panels: 24,
            x_label: None,
            y_label: None,
            legend_inside: false,
            aspect: None,
            pdf: None,
        }
    }
}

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
    Histogram(Histogram),
    Timeline(Timeline),
}

/// How a kind is asked for.
pub(super) struct KindEntry {
    /// What `kind` may say, the usual spelling first.
    pub names: &'static [&'static str],
    /// `from` must name a comparison.
    pub of_comparison: bool,
    pub group: Group,
    /// The keys of all figures that it has no use for.
    pub ignores: &'static [&'static str],
}

/// The first that fits is taken.
pub(super) const KINDS: [KindEntry; 9] = [
    KindEntry {
        names: &["cactus"],
        of_comparison: true,
        group: Group::of::<Cactus>("cactus"),
        ignores: &["solved", "sort"],
    },
    KindEntry {
        names: &["profile"],
        of_comparison: true,
        group: Group::of::<Profile>("profile"),
        ignores: &["solved", "sort"],
    },
    KindEntry {
        names: &["scatter"],
        of_comparison: true,
        group: Group::of::<Versus>("versus"),
        ignores: &["solved", "sort", "top"],
    },
    KindEntry { names: &["scatter"], of_comparison: false, group: Group::of::<Scatter>("scatter"), ignores: &["top"] },
    KindEntry { names: &["bars", "bar"], of_comparison: false, group: Group::of::<Bars>("bars"), ignores: &[] },
    KindEntry { names: &["lines", "line"], of_comparison: false, group: Group::of::<Lines>("lines"), ignores: &[] },
    KindEntry { names: &["box", "boxplot"], of_comparison: false, group: Group::of::<Boxes>("box"), ignores: &[] },
    KindEntry {
        names: &["histogram"],
        of_comparison: false,
        group: Group::of::<Histogram>("histogram"),
        ignores: &["sort", "top"],
    },
    KindEntry { names: &["timeline"], of_comparison: false, group: Group::of::<Timeline>("timeline"), ignores: &[] },
];

impl Kind {
    /// Its group's field in `KINDS`.
    pub(super) fn field(&self) -> &'static str {
        match self {
            Kind::Cactus(_) => "cactus",
            Kind::Profile(_) => "profile",
            Kind::Scatter(_) => "scatter",
            Kind::Versus(_) => "versus",
            Kind::Bars(_) => "bars",
            Kind::Lines(_) => "lines",
            Kind::Box(_) => "box",
            Kind::Histogram(_) => "histogram",
            Kind::Timeline(_) => "timeline",
        }
    }
}

impl FigureSpec {
    /// The columns that tell the series apart.
    pub fn series(&self) -> &[String] {
        match &self.kind {
            Kind::Cactus(_) | Kind::Profile(_) => &[],
            Kind::Scatter(Scatter { series, .. })
            | Kind::Versus(Versus { series, .. })
            | Kind::Bars(Bars { series, .. })
            | Kind::Lines(Lines { series, .. })
            | Kind::Box(Boxes { series, .. })
            | Kind::Histogram(Histogram { series, .. })
            | Kind::Timeline(Timeline { series, .. }) => series,
        }
    }

    /// The columns that name its panels, series, categories and lanes.
    pub fn categories(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.frame.panel.iter().chain(self.series()).map(String::as_str).collect();
        match &self.kind {
            Kind::Bars(Bars { x, .. }) | Kind::Box(Boxes { x, .. }) => names.push(x),
            Kind::Timeline(Timeline { y, .. }) => names.push(y),
            _ => {}
        }
        names
    }

    /// The columns that must hold numbers.
    pub fn measures(&self) -> Vec<&str> {
        match &self.kind {
            Kind::Cactus(_) | Kind::Profile(_) | Kind::Versus(_) => Vec::new(),
            Kind::Histogram(Histogram { x, .. }) => vec![x],
            Kind::Scatter(Scatter { x, y, .. }) => vec![x, y],
            Kind::Bars(Bars { y, .. }) | Kind::Lines(Lines { y, .. }) | Kind::Box(Boxes { y, .. }) => vec![y],
            Kind::Timeline(Timeline { x, end, .. }) => vec![x, end],
        }
    }

    /// The columns for its error bars, bands and sizes.
    pub fn extents(&self) -> Vec<&str> {
        match &self.kind {
            Kind::Bars(Bars { low, high, error, .. }) | Kind::Lines(Lines { low, high, error, .. }) => {
                [low, high, error].into_iter().flatten().map(String::as_str).collect()
            }
            Kind::Scatter(Scatter { size, .. }) => Vec::from_iter(size.as_deref()),
            _ => Vec::new(),
        }
    }

    /// The columns on its axes.
    pub fn axes(&self) -> Vec<&str> {
        match &self.kind {
            Kind::Cactus(_) | Kind::Profile(_) | Kind::Versus(_) => Vec::new(),
            Kind::Histogram(Histogram { x, .. }) => vec![x],
            Kind::Scatter(Scatter { x, y, .. })
            | Kind::Bars(Bars { x, y, .. })
            | Kind::Lines(Lines { x, y, .. })
            | Kind::Box(Boxes { x, y, .. })
            | Kind::Timeline(Timeline { x, y, .. }) => vec![x, y],
        }
    }
}

/// Each tool's solved benchmarks, from its best result to its worst.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Cactus {
    /// Whether to draw the virtual best.
    #[serde(default = "super::yes")]
    pub virtual_best: bool,
    /// Draw a line at this value of the measure.
    pub reference: Option<f64>,
    #[serde(default)]
    pub log_x: bool,
    #[serde(default = "super::yes")]
    pub log_y: bool,
}

/// The share of benchmarks that each tool solved within a factor of the best.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Profile {
    #[serde(default = "super::yes")]
    pub log_x: bool,
}

/// One tool of a comparison against another.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Versus {
    /// A tool; the baseline by default.
    pub x: Option<Name>,
    /// A tool; the best other one by default.
    pub y: Option<Name>,
    /// Columns that tell the series apart, such as `family`.
    #[serde(default)]
    pub series: Names,
    /// Mark this limit on both axes; the comparison's by default.
    pub limit: Option<f64>,
    /// For both axes; true by default.
    pub log_x: Option<bool>,
    pub log_y: Option<bool>,
}

/// A point for each row.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Scatter {
    pub x: Name,
    pub y: Name,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    /// A column that sets each point's area and is written on it.
    pub size: Option<String>,
    /// Draw the line y = x, on equal axes.
    #[serde(default)]
    pub diagonal: bool,
    /// Mark this limit on both axes.
    pub limit: Option<f64>,
    /// Draw a line at this value of `y`.
    pub reference: Option<f64>,
    #[serde(default)]
    pub log_x: bool,
    #[serde(default)]
    pub log_y: bool,
}

/// The mean of `y` in each category.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Bars {
    pub x: Name,
    pub y: Name,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    /// Columns for the ends of an error bar.
    pub low: Option<String>,
    pub high: Option<String>,
    /// A column to add to and take from `y`, for an error bar.
    pub error: Option<String>,
    #[serde(default)]
    pub spread: Spread,
    /// Categories down the side; chosen by the length of their names if absent.
    pub horizontal: Option<bool>,
    /// Draw a line at this value of `y`.
    pub reference: Option<f64>,
    #[serde(default)]
    pub log_y: bool,
}

/// The mean of `y` at each `x`, joined.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Lines {
    pub x: Name,
    pub y: Name,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    /// Columns for the ends of a band.
    pub low: Option<String>,
    pub high: Option<String>,
    /// A column to add to and take from `y`, for a band.
    pub error: Option<String>,
    #[serde(default)]
    pub spread: Spread,
    /// Draw a line at this value of `y`.
    pub reference: Option<f64>,
    #[serde(default)]
    pub log_x: bool,
    #[serde(default)]
    pub log_y: bool,
}

/// The quartiles of `y` in each category.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Boxes {
    pub x: Name,
    pub y: Name,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    /// Notch the boxes at the median's interval.
    #[serde(default)]
    pub notch: bool,
    /// Draw a line through the geometric means.
    #[serde(default)]
    pub geomean: bool,
    /// Categories down the side; chosen by the length of their names if absent.
    pub horizontal: Option<bool>,
    /// Draw a line at this value of `y`.
    pub reference: Option<f64>,
    #[serde(default)]
    pub log_y: bool,
}

/// How many rows fall into each bin of `x`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Histogram {
    pub x: Name,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    #[serde(default)]
    pub bins: Bins,
    /// Bins down the side; chosen by the length of their labels if absent.
    pub horizontal: Option<bool>,
    /// Bins of equal ratio.
    #[serde(default)]
    pub log_x: bool,
    #[serde(default)]
    pub log_y: bool,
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
    #[serde(default)]
    pub log_x: bool,
}

/// What a band or an error bar spans when several rows share a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Spread {
    #[default]
    Range,
    Stddev,
    /// The 95% t interval of the mean.
    Ci,
    None,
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
