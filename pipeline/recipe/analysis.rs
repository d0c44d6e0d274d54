//! The sections that compute tables and values.

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Each, Names};
use crate::base::pattern;
use crate::frame::{Better, Table, Value};
use crate::recipe::Statements;
use crate::stats::Aggregate;
use crate::text::format::NumberFormat;

/// One record for each group of repeated runs.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Consolidate {
    /// The table of runs.
    pub from: String,
    /// The columns in which the repeats of one run agree.
    pub by: Names,
    /// How each number is averaged over the runs that have the winning status. The default is `mean`.
    #[serde(default)]
    pub average: Aggregate,
    /// Text columns whose different values are joined with `;`. Any other text is kept only where the runs agree in it.
    #[serde(default)]
    pub join: Names,
    /// `false` leaves out the columns `X_stddev`, `X_min`, `X_max` and `X_n` that each measure `X` gets.
    #[serde(default = "super::yes")]
    pub spread: bool,
    /// Lets a rerun replace older runs: only the newest batch of each group counts.
    pub supersede: Option<Supersede>,
    #[serde(default)]
    #[schemars(flatten)]
    pub statements: Statements,
}

/// A rerun replaces older runs.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Supersede {
    /// The column that names the batch.
    pub column: String,
    /// The batches, the oldest first.
    pub order: Names,
    /// The column of `by` that names the tool, for the warning that only some tools were rerun. By default it is found
    /// by its name, or else is the first.
    pub tool: Option<String>,
}

/// Any SELECT.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct View {
    /// A SELECT statement.
    pub sql: String,
    /// Columns that together are unique for each row. `explain` traces a row by them.
    #[serde(default)]
    pub key: Names,
    /// Turns columns of the result into rows.
    pub wide: Option<super::Wide>,
    #[serde(default)]
    #[schemars(flatten)]
    pub statements: Statements,
}

/// Rows taken out of a table for all who read it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Exclude {
    /// The table to take rows out of.
    pub from: String,
    /// The SQL condition for a row to take out.
    #[serde(rename = "where")]
    pub condition: String,
    /// Why they are taken out. It is printed under every table and figure that rests on the table.
    pub reason: String,
}

/// Rows of a table; the name is also their count.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Set {
    /// The table to choose from.
    pub from: String,
    /// The SQL condition for a row of the set. The default is all rows.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// The groups for the names in braces: a list, a map from new names to old ones, or a SELECT. The default is every
    /// value of those columns.
    pub each: Option<Each>,
}

/// Sets that share out the rows of a table. The section's name is a table of their counts.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Buckets {
    /// The table whose rows are shared out. It may be a bucket of another section.
    pub from: String,
    /// The name of each set, with `{bucket}` for the name of its bucket. The default is `{bucket}` for `cases`, and
    /// else that after the section's name and `_`.
    #[serde(default)]
    pub name: String,
    /// For each bucket, its SQL condition. A row goes to the first that it meets.
    #[serde(default)]
    pub cases: IndexMap<String, String>,
    /// The bucket for rows that meet no condition. Without it, such a row is an error.
    pub rest: Option<String>,
    /// In place of `cases`: a column, each of whose values is a bucket. Without either, each status is one.
    pub by: Option<String>,
    /// The groups for the names in braces: a list, a map from new names to old ones, or a SELECT. The default is every
    /// value of those columns.
    pub each: Option<Each>,
}

impl Buckets {
    /// The columns of their table, beside those that it is split by. `BUCKET` also stands in braces.
    pub const BUCKET: &str = "bucket";
    pub const INNER: &str = "inner_bucket";
    pub const COUNT: &str = "count";
    pub const SHARE: &str = "share";
    pub const WHOLE: &str = "whole";

    /// The buckets that the recipe lists. There are none if the data gives them.
    pub fn listed(&self) -> Vec<&String> {
        self.cases.keys().chain(&self.rest).collect()
    }

    /// The column whose values are its buckets, if it lists none.
    pub fn subject(&self) -> Option<&str> {
        self.listed().is_empty().then(|| self.by.as_deref().unwrap_or("status"))
    }

    /// Whether a column of its table names the buckets.
    pub fn is_level(&self, column: &str) -> bool {
        [Some(Self::BUCKET), Some(Self::INNER), self.subject()].contains(&Some(column))
    }

    /// The patterns of the names of its sets.
    pub fn set_names(&self) -> Vec<String> {
        match &self.listed()[..] {
            [] => vec![self.name.clone()],
            listed => listed.iter().map(|bucket| self.name.replace("{bucket}", bucket)).collect(),
        }
    }

    /// Whether `pattern` is the name of one of its sets, but for the same parts in braces.
    pub fn gives(&self, pattern: &str) -> bool {
        match self.name.split_once("{bucket}") {
            Some((before, after)) if self.listed().is_empty() => {
                let bucket = pattern.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
                bucket.is_some_and(|bucket| !bucket.contains('{'))
            }
            _ => self.set_names().iter().any(|name| name == pattern),
        }
    }

    /// The parts in braces that it is repeated for.
    pub fn variables(&self) -> Vec<String> {
        let all = pattern::variables(&self.name).chain(pattern::variables(&self.from));
        let variables: IndexSet<&str> = all.filter(|name| *name != Self::BUCKET).collect();
        variables.into_iter().map(String::from).collect()
    }
}

/// One value, or one for each group named in braces.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ValueSpec {
    /// The table that the value is computed from.
    pub from: Option<String>,
    /// A SQL expression. It must be an aggregate if `from` has several rows. Without `from`, it may use other values.
    pub is: Option<String>,
    /// In place of `is`: each of these columns gives a value for each row of `from`, named with `{column}`. The default
    /// is all but the key.
    pub columns: Option<Vec<super::Short<ValueColumn>>>,
    /// The SQL condition for the rows that count.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// A SQL condition. If it is false, the value is NULL.
    pub when: Option<String>,
    /// The groups for the names in braces: a list, a map from new names to old ones, or a SELECT. The default is every
    /// value of those columns.
    pub each: Option<Each>,
    /// The number of significant digits.
    pub digits: Option<u8>,
    /// The number of decimals.
    pub decimals: Option<u8>,
    /// A format such as `"{:.2f}×"`.
    pub format: Option<NumberFormat>,
    /// The unit that the number is in, for formats that choose one. The default is that of its column.
    pub unit: Option<String>,
    /// Which end of the measure is good, where its name and unit do not tell. A median takes failed runs as worse than any other.
    pub better: Option<Better>,
    /// Another name that the value has in the templates that `files` lists.
    pub name: Option<String>,
    /// The templates in which `name` holds. The default is all.
    #[serde(default)]
    pub files: Names,
    /// Put it into templates without escaping it.
    #[serde(default)]
    pub raw: bool,
    #[serde(default)]
    #[schemars(flatten)]
    pub statements: Statements,
}

impl ValueSpec {
    pub fn columns_of(&self, table: &Table) -> Vec<ValueColumn> {
        if let Some(listed) = &self.columns {
            return listed.iter().map(|column| column.0.clone()).collect();
        }
        let is_key = |at: usize| table.key.iter().any(|name| table.position(name) == Some(at));
        let others =
            table.columns.iter().enumerate().filter(|(at, column)| !is_key(*at) && !column.name.starts_with('_'));
        others.map(|(_, column)| column.name.clone().into()).collect()
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ValueColumn {
    /// The name of the column.
    pub column: String,
    /// The number of significant digits.
    pub digits: Option<u8>,
    /// The number of decimals.
    pub decimals: Option<u8>,
    /// A format such as `"{:.2f}×"`.
    pub format: Option<NumberFormat>,
}

impl ValueColumn {
    /// What stands for it in braces.
    pub const VARIABLE: &str = "column";
}

impl From<String> for ValueColumn {
    fn from(column: String) -> Self {
        Self { column, digits: None, decimals: None, format: None }
    }
}

/// A part of the paper that may be left out. `val('section.NAME')` is 1 or 0.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Section {
    /// The SQL condition for the section to be written.
    pub when: String,
    /// The templates, tables and figures that are written only if `when` holds.
    #[serde(default)]
    pub files: Names,
}

/// A warning, if any row matches.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Warn {
    /// The table to look at.
    pub from: String,
    /// The SQL condition for a row to warn of. The default is all rows.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// The message. `{count}` is the number of rows, and `{s}` is an `s` unless that is 1. A column in braces gives one
    /// warning for each of its values.
    pub say: String,
}

/// A sentence of the paper that must stay true.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// A SQL condition that must hold. With `about`, an expression that gives a number.
    pub that: String,
    /// The sentence of the paper.
    pub says: Option<String>,
    /// The number that `that` must be near to.
    pub about: Option<f64>,
    /// How far from `about` it may be: a number, or a percentage such as `"10%"`. The default is `"5%"`.
    pub tolerance: Option<Value>,
}

impl Claim {
    /// How far from `about` the number may be; `None` if that makes no sense.
    pub fn margin(&self) -> Option<f64> {
        let about = self.about?;
        let of_percent = |percent: f64| about.abs() * percent / 100.0;
        let margin = match &self.tolerance {
            None => of_percent(5.0),
            Some(Value::Text(text)) => of_percent(text.trim().strip_suffix('%')?.trim().parse().ok()?),
            Some(number) => number.cell().number()?,
        };
        (margin >= 0.0).then_some(margin)
    }
}
