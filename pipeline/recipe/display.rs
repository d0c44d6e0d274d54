//! CSV files, and the keys that tables and figures share.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Each, Names, Population};
use crate::frame::Better;
use crate::text::Phrase;

/// A CSV file, or one for each group named in braces.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// The table to write.
    pub from: String,
    /// The SQL condition for a row to write. The default is all rows.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// The headers to write. Each takes the column of its name, so `agreeing-runs` takes `agreeing_runs`. The default
    /// is every column.
    pub headers: Option<Names>,
    /// Columns to leave out.
    #[serde(default)]
    pub except: Names,
    /// Write `-` for each `_` in the names of columns.
    #[serde(default)]
    pub hyphens: bool,
    /// Put every cell in quotes.
    #[serde(default)]
    pub quote: bool,
    /// The groups for the names in braces: a list, a map from new names to old ones, or a SELECT. The default is every
    /// value of those columns.
    pub each: Option<Each>,
}

/// Where LaTeX may put a float: some of the letters `htbp`, and `!`; or `H`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Placement(pub String);

impl TryFrom<String> for Placement {
    type Error = &'static str;

    fn try_from(letters: String) -> Result<Self, Self::Error> {
        let places = letters.trim_matches('!');
        if letters == "H" || (!places.is_empty() && places.chars().all(|c| "htbp".contains(c))) {
            Ok(Self(letters))
        } else {
            Err("write some of the letters h, t, b and p, as in \"t\" or \"!tb\"; or \"H\"")
        }
    }
}

/// What tables and figures both take.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Display {
    /// The table to show. Some kinds of figure take a comparison.
    pub from: String,
    /// The SQL condition for a row to show. The default is all rows.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// A SQL condition. If it is false, the table or figure is not made.
    pub when: Option<String>,
    /// The benchmarks that a number covers if it is of several. By default a ratio covers those that `both` sides solved, and
    /// sums and averages that stand side by side cover the `common` ones. With `own`, each covers all that it has. `either`
    /// and `all` also take in unsolved ones, which cost the `limit`.
    pub population: Option<Population>,
    /// Which end of the measure is good, where its name and unit do not tell. Failed runs count as worse than any other.
    pub better: Option<Better>,
    /// Columns to sort by. A `-` before a name sorts downwards, and `[]` keeps the rows as they are.
    pub sort: Option<Names>,
    /// Show only this many rows or categories from the start, or this many of the best tools. In a table with `group`,
    /// it holds for each group.
    pub top: Option<usize>,
    /// For a name or a column, what to show in its place.
    #[serde(default)]
    pub labels: IndexMap<String, Phrase>,
    /// Names that come first, in this order.
    #[serde(default)]
    pub order: Names,
    /// Makes it a float with the label `tab:NAME` or `fig:NAME`. Without a caption it is bare, and fits `\linewidth`.
    /// `{key}` stands for a value.
    pub caption: Option<Phrase>,
    /// Small print under it. `{key}` stands for a value.
    pub note: Option<Phrase>,
}
