//! `[table]`: its layout and its columns.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Colour, Display, Names, Placement, Relation, RelativeTo, Short};
use crate::data::format::CellFormat;
use crate::data::{Better, Phrase};

const DEFAULT_SIGNIFICANCE_LEVELS: [f64; 3] = [0.05, 0.01, 0.001];

/// A table, written for each backend, and as CSV and HTML.
#[derive(Clone, Debug, Deserialize)]
pub struct TableSpec {
    pub display: Display,
    pub layout: TableLayout,
    pub page: TablePage,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TableLayout {
    /// The columns that label a row; by default the key.
    pub rows: Option<Vec<Short<ColumnSpec>>>,
    /// A column whose values head groups of rows.
    pub group: Option<String>,
    pub columns: Option<Vec<Short<ColumnSpec>>>,
    /// A column; `columns` are repeated for each of its values.
    pub pivot: Names,
    /// Show each number against that of this baseline: a name in `pivot`, `rows` or `group`.
    pub relative_to: Option<RelativeTo>,
    pub relative: Option<Relation>,
    /// Which value is bold.
    pub best: Option<Better>,
    /// Where the best is sought: by default in each row of a pivot, else in each column.
    pub best_in: Option<Along>,
    /// Columns; the best of a column is sought among the rows that agree in them.
    pub best_within: Names,
    /// Underline the second best.
    pub second: bool,
    pub shade: Option<Shade>,
    /// The format of columns that are not counts.
    pub format: Option<CellFormat>,
    /// Significant digits of columns that are not counts.
    pub digits: Option<u8>,
    pub decimals: Option<u8>,
    /// Add a row of totals.
    pub total: bool,
    /// Add a row of totals to each group.
    pub subtotal: bool,
    /// The column of statuses; `status` if there is one.
    pub status: Option<String>,
    /// What to show for each failing status, and for `missing`.
    pub marks: IndexMap<String, String>,
    /// A p-value gets a star for each of these that it is below; 0.05, 0.01 and 0.001 by default.
    pub significance_levels: Option<Vec<f64>>,
    pub footnotes: Vec<FootnoteSpec>,
    pub highlight: Vec<Highlight>,
    /// Print its rows as columns.
    pub transpose: bool,
}

/// How a table stands in the paper.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TablePage {
    /// A longtable, which runs over pages.
    #[serde(alias = "longtable")]
    pub long: bool,
    pub width: TableWidth,
    pub placement: Option<Placement>,
    pub font_size: Option<FontSize>,
    pub fit: Fitting,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TableWidth {
    #[default]
    Column,
    /// Over both columns of a page.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FontSize {
    #[serde(alias = "normal")]
    Normalsize,
    Small,
    Footnotesize,
    Scriptsize,
}

/// What may be done to a table that is too wide even when tightened, before it is shrunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Fitting {
    /// Split it, or else turn it.
    #[default]
    Auto,
    Split,
    Turn,
    /// Neither.
    Shrink,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shade {
    /// The greater the number, the darker its cell.
    Value,
    /// The cells that are bold.
    Best,
}

/// A raised letter on some cells or on a header, and its text under the table.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FootnoteSpec {
    /// The rows whose cells get it; without this, the header of `column` does.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// By default the first.
    pub column: Option<String>,
    /// `{key}` is a value.
    pub text: Phrase,
}

/// A colour behind some cells.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Highlight {
    /// By default all rows.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// By default all columns.
    pub column: Option<String>,
    pub color: Option<Colour>,
}

impl TableLayout {
    /// The columns that name its rows, groups and pivot values. `key` is that of the source.
    pub fn categories<'a>(&'a self, key: &'a [String]) -> Vec<&'a str> {
        let mut names: Vec<&String> = match &self.rows {
            Some(rows) => rows.iter().filter_map(|row| row.column.as_ref()).collect(),
            None => key.iter().collect(),
        };
        names.extend(self.pivot.iter().chain(&self.group));
        names.into_iter().map(String::as_str).collect()
    }

    /// Whether the numbers of a row compete, as a pivot's do by default, and not those of a column.
    pub fn has_best_in_rows(&self) -> bool {
        match self.best_in {
            Some(along) => along == Along::Row,
            None => !self.pivot.is_empty(),
        }
    }

    pub fn significance_levels(&self) -> &[f64] {
        self.significance_levels.as_deref().unwrap_or(&DEFAULT_SIGNIFICANCE_LEVELS)
    }

    /// Whether it has a row of totals, for the whole table or for each group.
    pub fn has_totals(&self) -> bool {
        self.total || self.subtotal
    }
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
    pub label: Option<Phrase>,
    /// The unit that its numbers are in.
    pub unit: Option<Phrase>,
    /// The unit to show them in, or `auto` for the one that suits most of them.
    pub convert: Option<String>,
    pub format: Option<CellFormat>,
    /// A header over this column and its neighbours with the same one.
    pub group: Option<Phrase>,
    /// Significant digits.
    pub digits: Option<u8>,
    pub decimals: Option<u8>,
    /// A factor, to show the column in another unit.
    pub scale: Option<f64>,
    pub best: Option<Better>,
    /// Show this column against a baseline, as the table's key of this name does for all.
    pub relative_to: Option<RelativeTo>,
    pub relative: Option<Relation>,
    /// A column to show after `±`.
    pub spread: Option<String>,
    /// A column of p-values, which put stars on this one.
    pub significance: Option<String>,
    pub shade: Option<Shade>,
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

impl Total {
    pub fn word(self) -> Option<&'static str> {
        match self {
            Self::Sum => Some("sum"),
            Self::Mean => Some("mean"),
            Self::Median => Some("median"),
            Self::Geomean => Some("geometric mean"),
            Self::None => None,
        }
    }
}
