//! `[source]`: which files to read, and how.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Names, Short};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Csv,
    Tsv,
    Json,
    Jsonl,
    Log,
    Benchexec,
    Hyperfine,
    Gbench,
    Gpurepair,
    Queue,
    Oneprof,
    Ncu,
    Smtx,
    Sweep,
}

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
pub enum DecimalMark {
    #[serde(rename = "point", alias = ".")]
    #[value(alias = ".")]
    Point,
    #[serde(rename = "comma", alias = ",")]
    #[value(alias = ",")]
    Comma,
}

/// Files that become a SQL table, or one `SOURCE_TABLE` for each table of their format.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Source {
    /// Told from the content if absent.
    pub format: Option<Format>,
    /// Files, folders or patterns with `*`, `**` and `{column}`.
    pub path: Names,
    /// A regular expression over each file's path; its named groups become columns.
    pub fields: Option<String>,
    /// If no file matches, the tables are empty.
    pub optional: bool,
    /// The columns of an empty optional table, or of CSV files without a header.
    pub columns: Names,
    /// CSV: the line of the header, or 0 for none; found if absent.
    pub header_line: Option<usize>,
    /// CSV: the character between cells; found if absent.
    pub delimiter: Option<char>,
    /// The decimal mark; found if absent.
    pub decimal: Option<DecimalMark>,
    /// Such as `windows-1252`; by default UTF-8, or UTF-16 with a byte-order mark.
    pub encoding: Option<String>,
    /// Columns that hold text, whatever it looks like; `*` is all of them.
    pub text: Names,
    /// Cells that mean "no value", such as `NA`.
    pub missing: Names,
    /// Cells of the measure that mean "not solved": a list, or a map to their statuses.
    pub unsolved: Option<Unsolved>,
    /// The column that `unsolved` is about; `time` by default.
    pub measure: Option<String>,
    /// The file has a column for each tool.
    pub wide: Option<Wide>,
    /// The unit of each column.
    pub units: IndexMap<String, String>,
    /// JSON: the dotted path of the array of runs.
    pub records: Option<String>,
    /// Logs: the key that fills each column; by default every key fills its own.
    pub keys: IndexMap<String, Short<LogKey>>,
    /// Logs: regular expressions whose named groups become columns.
    pub patterns: Vec<Short<LogPattern>>,
    /// Logs: what to do with a repeated key.
    pub take: Take,
    /// queue: the warm-up runs of each group; 2 by default.
    pub burn_in: Option<usize>,
    /// gpurepair: the folders that a kernel's name starts with.
    pub categories: Names,
    /// gpurepair: the cap on a run's total, in seconds.
    pub time_limit: Option<f64>,
    /// gpurepair: the folder of the manual lists.
    pub manual: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a list of cells, or a map from cells to statuses")]
pub enum Unsolved {
    Statuses(IndexMap<String, String>),
    Cells(Names),
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wide {
    /// The columns that are not tools.
    pub keep: Names,
    /// The new column for the headers; `tool` by default.
    pub names: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Take {
    First,
    #[default]
    Last,
    Sum,
    Count,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LogKey {
    /// What the line starts with, before `;`, `=` or `:`.
    pub key: String,
    pub take: Option<Take>,
}

impl From<String> for LogKey {
    fn from(key: String) -> Self {
        Self { key, take: None }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LogPattern {
    /// Matched against each line.
    pub regex: String,
    pub take: Option<Take>,
}

impl From<String> for LogPattern {
    fn from(regex: String) -> Self {
        Self { regex, take: None }
    }
}
