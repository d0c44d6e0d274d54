//! CSV files, and the keys that tables and figures share.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Each, Names};
use crate::data::Phrase;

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
    /// A table, or for some kinds of figure a comparison.
    pub from: String,
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// If this is false, it is not made.
    pub when: Option<String>,
    /// The SQL condition for a row that did not fail.
    pub solved: Option<String>,
    /// Columns to sort by; `-name` is descending.
    pub sort: Option<Names>,
    /// Show only the first so many rows or categories, or the best so many tools.
    pub top: Option<usize>,
    /// What to show for a name or a column.
    #[serde(default)]
    pub labels: IndexMap<String, Phrase>,
    /// Names that come first, in this order.
    #[serde(default)]
    pub order: Names,
    /// Makes it a float with the label `tab:NAME` or `fig:NAME`. `{key}` is a value.
    pub caption: Option<Phrase>,
    /// Printed under it. `{key}` is a value.
    pub note: Option<Phrase>,
}
