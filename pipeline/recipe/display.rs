//! The sections that show results: tables, figures and CSV files.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Each, Names, Short};
use crate::data::{Better, Value};

/// A CSV file, or one for each group named in braces.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Export {
    pub from: String,
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// The headers to write; `ver-count` takes the column `ver_count`. By default every column.
    pub headers: Option<Names>,
    /// Whether every cell is quoted.
    #[serde(default)]
    pub quote: bool,
    pub each: Option<Each>,
}

/// A table, written as LaTeX, CSV and HTML.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TableSpec {
    pub from: String,
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// If this is false, the table is not made.
    pub when: Option<String>,
    /// The columns that label a row; by default the key.
    pub rows: Option<Vec<Short<ColumnSpec>>>,
    /// A column whose values head groups of rows.
    pub group: Option<String>,
    pub columns: Option<Vec<Short<ColumnSpec>>>,
    /// A column; `columns` are repeated for each of its values.
    pub pivot: Names,
    /// Columns to sort by; `-name` is descending.
    pub sort: Option<Names>,
    /// Show only the first so many rows.
    pub top: Option<usize>,
    /// Which value is bold.
    pub best: Option<Better>,
    /// Where the best is sought: by default in each row of a pivot, else in each column.
    pub best_in: Option<Along>,
    /// Significant digits of columns that are not counts.
    pub digits: Option<u8>,
    pub decimals: Option<u8>,
    /// Add a row of totals.
    pub total: bool,
    /// Add a row of totals to each group.
    pub subtotal: bool,
    /// The SQL condition for a row that did not fail.
    pub solved: Option<String>,
    /// The column of statuses; `status` if there is one.
    pub status: Option<String>,
    /// What to show for each failing status, and for `missing`.
    pub marks: IndexMap<String, String>,
    pub labels: IndexMap<String, String>,
    pub order: Names,
    /// A longtable, which runs over pages.
    #[serde(alias = "longtable")]
    pub long: bool,
    /// Makes it a float with the label `tab:NAME`. `{key}` is a value.
    pub caption: Option<String>,
    /// Printed under the table. `{key}` is a value.
    pub note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Along {
    Row,
    Column,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ColumnSpec {
    pub column: Option<String>,
    /// Instead of a column: the key of a value, with `{column}` filled in from the row.
    pub value: Option<String>,
    pub label: Option<String>,
    pub unit: Option<String>,
    /// A header over this column and its neighbours with the same one.
    pub group: Option<String>,
    /// Significant digits.
    pub digits: Option<u8>,
    pub decimals: Option<u8>,
    /// A factor, to show the column in another unit.
    pub scale: Option<f64>,
    pub best: Option<Better>,
    /// A column to show after `±`.
    pub spread: Option<String>,
    /// What the row of totals shows.
    pub total: Option<Total>,
}

impl From<String> for ColumnSpec {
    fn from(column: String) -> Self {
        Self { column: Some(column), ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Total {
    Sum,
    Mean,
    Median,
    Geomean,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FigureKind {
    Cactus,
    Profile,
    Scatter,
    #[serde(alias = "bar")]
    Bars,
    #[serde(alias = "line")]
    Lines,
    #[serde(alias = "boxplot")]
    Box,
    Histogram,
    Timeline,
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

/// A figure, written as pgfplots and SVG.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FigureSpec {
    pub kind: FigureKind,
    /// A table, or for cactus, profile and scatter a comparison.
    pub from: String,
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// If this is false, the figure is not made.
    pub when: Option<String>,
    /// The SQL condition for a row that did not fail; others are not drawn.
    pub solved: Option<String>,
    /// A column, or in the scatter of a comparison a tool.
    pub x: Option<Value>,
    pub y: Option<Value>,
    /// Columns that tell the series apart.
    #[serde(default)]
    pub series: Names,
    /// Columns that give a panel for each of their values.
    #[serde(default)]
    pub panel: Names,
    /// Panels side by side; 2 by default.
    pub across: Option<u8>,
    /// The most panels to draw; 24 by default.
    pub max_panels: Option<usize>,
    /// Columns for the ends of a band or an error bar.
    pub low: Option<String>,
    pub high: Option<String>,
    /// A column to add to and take from `y`, for a band or an error bar.
    pub error: Option<String>,
    #[serde(default)]
    pub spread: Spread,
    /// timeline: the column for where a span ends.
    pub end: Option<String>,
    /// scatter: a column that sets each point's area and is written on it.
    pub size: Option<String>,
    /// scatter: draw the line y = x, on equal axes.
    #[serde(default)]
    pub diagonal: bool,
    /// scatter: mark this limit on both axes.
    pub limit: Option<f64>,
    /// Draw a line at this value of `y`.
    pub reference: Option<f64>,
    pub bins: Option<Bins>,
    /// box: notch the boxes at the median's interval.
    #[serde(default)]
    pub notch: bool,
    /// box: draw a line through the geometric means.
    #[serde(default)]
    pub geomean: bool,
    /// bars, box: categories down the side; chosen by the length of their names if absent.
    pub horizontal: Option<bool>,
    /// Columns to sort by; `-name` is descending.
    pub sort: Option<Names>,
    /// Draw only the first so many categories, or the best so many tools.
    pub top: Option<usize>,
    /// cactus: whether to draw the virtual best; true by default.
    pub virtual_best: Option<bool>,
    pub log_x: Option<bool>,
    pub log_y: Option<bool>,
    pub x_label: Option<String>,
    pub y_label: Option<String>,
    /// Put the legend in the upper left corner of each panel, not under the figure.
    #[serde(default)]
    pub legend_inside: bool,
    /// A panel's height as a fraction of its width.
    pub aspect: Option<f64>,
    #[serde(default)]
    pub labels: IndexMap<String, String>,
    #[serde(default)]
    pub order: Names,
    /// Makes it a float with the label `fig:NAME`. `{key}` is a value.
    pub caption: Option<String>,
    /// Printed under the figure. `{key}` is a value.
    pub note: Option<String>,
    /// Whether `--pdf` compiles it to a PDF of its own; `figure_pdfs` by default.
    pub pdf: Option<bool>,
}
