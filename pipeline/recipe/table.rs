//! `[table]`: its layout and its columns.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Colour, Display, Names, Placement, Relation, RelativeTo, Short};
use crate::frame::Better;
use crate::recipe::Statements;
use crate::stats::Aggregate;
use crate::text::Phrase;
use crate::text::format::CellFormat;

const DEFAULT_SIGNIFICANCE_LEVELS: [f64; 3] = [0.05, 0.01, 0.001];

/// A table, written for each backend, and as CSV and HTML.
#[derive(Clone, Debug, Deserialize)]
pub struct TableSpec {
    pub display: Display,
    pub statements: Statements,
    pub layout: TableLayout,
    pub page: TablePage,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TableLayout {
    /// The columns that name a row. The default is the table's key.
    pub rows: Option<Vec<Short<ColumnSpec>>>,
    /// A column whose values head groups of rows.
    pub group: Option<String>,
    /// The columns to show. The default is all others.
    pub columns: Option<Vec<Short<ColumnSpec>>>,
    /// A column whose values go across the table. `columns` are repeated under each value.
    pub pivot: Names,
    /// How the rows that share a cell are merged. With a `pivot` the default is `mean`. Without one, rows are merged only if
    /// this is given.
    pub aggregate: Option<Aggregate>,
    /// Show each number against that of a baseline, which is a name in `pivot`, `rows` or `group`.
    pub relative_to: Option<RelativeTo>,
    /// How a number is set against its baseline. The default is `ratio`.
    pub relative: Option<Relation>,
    /// Which number is bold. Numbers that are shown alike tie, and a failure is never bold.
    pub best: Option<Better>,
    /// Where the best is sought. The default is each row if there is a `pivot`, and else each column.
    pub best_in: Option<Along>,
    /// The best of a column is sought within each `group`, and among the rows that agree in these columns.
    pub best_within: Names,
    /// Underline the second best.
    pub second: bool,
    /// `value` makes a cell darker the greater its number is, over all rows and pivot values. `best` shades the bold
    /// cells.
    pub shade: Option<Shade>,
    /// The format of all columns but counts.
    pub format: Option<CellFormat>,
    /// The significant digits of all columns but counts.
    pub digits: Option<u8>,
    /// The decimals of all columns but counts.
    pub decimals: Option<u8>,
    /// Add a row of totals.
    pub total: bool,
    /// Add a row of totals to each group.
    pub subtotal: bool,
    /// What a failed row shows in place of its numbers, as in `{ timeout = "T", missing = "n/a" }`. The defaults are
    /// such as `TO`, `MO` and `code 139`.
    pub marks: IndexMap<String, String>,
    /// A p-value gets a star for each of these that it is below. The default is `[0.05, 0.01, 0.001]`.
    pub significance_levels: Option<Vec<f64>>,
    /// Letters on cells or headers, each with its text under the table.
    pub footnotes: Vec<FootnoteSpec>,
    /// Colours behind cells.
    pub highlight: Vec<Highlight>,
    /// Print the rows as columns. The other keys, and the names of cells, still go by the table before that.
    pub transpose: bool,
}

/// How a table stands in the paper.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TablePage {
    /// Let it run over several pages, as a longtable. That needs pages of one column.
    pub long: bool,
    /// `text` spans both columns of the page, as `table*` does.
    pub width: TableWidth,
    /// Where the float may go, as in LaTeX: `t`, `!tb`, or `H` with the `float` package.
    pub placement: Option<Placement>,
    /// The size of its type. The default is the paper's.
    pub font_size: Option<FontSize>,
    /// The only way to fit a table that is still too wide once it is tightened. By default each way is tried in turn.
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
    /// The SQL condition for the rows whose cells get the letter. Without it, the header of `column` gets it.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// The column whose cells get the letter. The default is the first.
    pub column: Option<String>,
    /// The text under the table. `{key}` stands for a value.
    pub text: Phrase,
}

/// A colour behind some cells.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Highlight {
    /// The SQL condition for the rows to colour. The default is all rows.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// The column to colour. The default is all columns.
    pub column: Option<String>,
    /// A colour, written as in a `[style]`.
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
    /// The column to show, or a SQL expression.
    pub column: Option<String>,
    /// In place of `column`: the key of a value, in which a column in braces is filled in from the row. Values keep
    /// their own format, and have no total if their formats differ.
    pub value: Option<String>,
    /// Its header.
    pub label: Option<Phrase>,
    /// The unit of its numbers, after any `scale`. Numbers that are known to be in another unit are converted.
    pub unit: Option<Phrase>,
    /// The unit to show them in. `auto` takes the unit of time or bytes that suits their median.
    pub convert: Option<String>,
    /// A format such as `"{:.2f}×"`. It may name other columns of the row.
    pub format: Option<CellFormat>,
    /// A header over this column and its neighbours that have the same one.
    pub group: Option<Phrase>,
    /// The number of significant digits.
    pub digits: Option<u8>,
    /// The number of decimals.
    pub decimals: Option<u8>,
    /// A factor that its numbers are multiplied by.
    pub scale: Option<f64>,
    /// Which of its numbers is bold.
    pub best: Option<Better>,
    /// Show this column against a baseline, as the table's key of this name does for all.
    pub relative_to: Option<RelativeTo>,
    /// How a number is set against its baseline. The default is `ratio`.
    pub relative: Option<Relation>,
    /// A column to show after ±. It is brought to the unit of this one.
    pub spread: Option<String>,
    /// A column of p-values, which put stars on this one.
    pub significance: Option<String>,
    /// As the table's `shade`, for this column.
    pub shade: Option<Shade>,
    /// What the row of totals shows for it. The default is `sum`, or `geomean` against a baseline. Other ratios,
    /// shares and averages have no total by default.
    pub total: Option<Total>,
}

impl From<String> for ColumnSpec {
    fn from(column: String) -> Self {
        Self { column: Some(column), ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", expecting = "sum, mean, median, geomean, iqm, min, max, count or none")]
pub enum Total {
    None,
    #[serde(untagged)]
    Of(Aggregate),
}
