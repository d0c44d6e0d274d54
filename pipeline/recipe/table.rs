//! `[table]`: its layout and its columns.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Display, Names, Relation, RelativeTo, Short};
use crate::data::{Better, Phrase};

/// A table, written as LaTeX, CSV and HTML.
#[derive(Clone, Debug, Deserialize)]
pub struct TableSpec {
    pub display: Display,
    pub layout: TableLayout,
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
    /// A longtable, which runs over pages.
    #[serde(alias = "longtable")]
    pub long: bool,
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
    pub unit: Option<Phrase>,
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
