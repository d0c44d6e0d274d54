//! The sections that compute tables and values.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Each, Names};
use crate::data::format::NumberFormat;
use crate::data::{Better, Table, Value};
use crate::stats::{self, Correction, Method};

/// One record for each group of repeated runs.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Consolidate {
    pub from: String,
    /// The columns that repeated runs share.
    pub by: Names,
    /// The column of statuses; `status` if there is one.
    pub status: Option<String>,
    /// Statuses, the best first.
    #[serde(default)]
    pub priority: Names,
    #[serde(default)]
    pub rule: Rule,
    /// Taken over the runs with the winning status.
    #[serde(default)]
    pub average: Average,
    /// Text columns whose distinct values are joined with `;`.
    #[serde(default)]
    pub join: Names,
    /// Whether each measure gets `_stddev`, `_min`, `_max` and `_n`.
    #[serde(default = "super::yes")]
    pub spread: bool,
    pub supersede: Option<Supersede>,
    /// A run whose measure is over it has failed; by default the limit of the comparisons that read the records.
    pub limit: Option<f64>,
    /// The column that `limit` is about.
    #[serde(default = "default_measure")]
    pub measure: String,
    #[serde(skip)]
    pub inherits_limit: bool,
}

pub(super) fn default_measure() -> String {
    "time".to_owned()
}

/// Which status wins among repeated runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    #[default]
    Priority,
    Majority,
    Worst,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Average {
    #[default]
    Mean,
    Median,
    Min,
    Max,
    Geomean,
}

/// A rerun replaces older runs.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Supersede {
    /// The column that names the batch.
    pub column: String,
    /// The batches, the oldest first.
    pub order: Names,
    /// The column of `by` that names the tool; found by its name, else the first.
    pub tool: Option<String>,
}

/// Any SELECT.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct View {
    pub sql: String,
    /// Columns that are unique together, by which rows are traced.
    #[serde(default)]
    pub key: Names,
    /// Columns of the result that become rows.
    pub wide: Option<super::Wide>,
}

/// Rows taken out of a table for all who read it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Exclude {
    pub from: String,
    #[serde(rename = "where")]
    pub condition: String,
    /// Printed under the tables.
    pub reason: String,
}

/// Rows of a table; the name is also their count.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Set {
    pub from: String,
    #[serde(rename = "where")]
    pub condition: Option<String>,
    pub each: Option<Each>,
}

/// Sets that share out the rows of a table; the first matching case wins.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Buckets {
    pub from: String,
    /// The sets' names, with `{bucket}` for the case.
    #[serde(default = "default_bucket_name")]
    pub name: String,
    pub cases: IndexMap<String, String>,
    /// The bucket for rows that match no case; without it they are an error.
    pub rest: Option<String>,
    pub each: Option<Each>,
}

fn default_bucket_name() -> String {
    "{bucket}".to_owned()
}

/// One value, or one for each group named in braces.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ValueSpec {
    pub from: Option<String>,
    /// A SQL expression; an aggregate if `from` has several rows.
    pub is: Option<String>,
    /// Without `is`, these columns of each row of `from` are values, named by `{column}`; by default all but the key.
    pub columns: Option<Vec<super::Short<ValueColumn>>>,
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// If this is false, the value is NULL.
    pub when: Option<String>,
    pub each: Option<Each>,
    /// Significant digits.
    pub digits: Option<u8>,
    pub decimals: Option<u8>,
    pub format: Option<NumberFormat>,
    /// The unit that the number is in, for the formats that choose one; by default its column's.
    pub unit: Option<String>,
    /// The value's name in the templates that `files` lists.
    pub name: Option<String>,
    #[serde(default)]
    pub files: Names,
    /// Goes into templates unescaped.
    #[serde(default)]
    pub raw: bool,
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
    pub column: String,
    /// Significant digits.
    pub digits: Option<u8>,
    pub decimals: Option<u8>,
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

/// The usual evaluation of several tools on many benchmarks.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Compare {
    /// A table with one row for each tool and benchmark, or with `repeats` one for each run.
    pub from: String,
    pub tool: Names,
    /// Without it, the tools are compared on one result each.
    #[serde(default)]
    pub benchmark: Names,
    pub measure: String,
    /// The measure's unit, for headers and axes.
    pub unit: Option<String>,
    #[serde(default)]
    pub better: Better,
    /// The SQL condition for a solved run.
    pub solved: Option<String>,
    /// The column that says why a run is unsolved; by default the one in `solved`, or `status`.
    pub status: Option<String>,
    /// Statuses of unsolved runs that have a count even if it is 0.
    #[serde(default)]
    pub statuses: Names,
    /// A run over it is unsolved.
    pub limit: Option<f64>,
    /// The k of PAR-k.
    #[serde(default = "default_par")]
    pub par: u16,
    /// What PAR-k does with a benchmark that a tool never ran.
    #[serde(default)]
    pub missing: Missing,
    /// The tool that the others are set against.
    pub baseline: Option<super::Name>,
    /// The benchmarks that ratios are taken over.
    #[serde(default)]
    pub population: Population,
    /// What an unsolved run costs in a ratio, if the population has any.
    #[serde(default)]
    pub timeouts: Timeouts,
    /// Measures below this are raised to it in ratios; without it, zeros are left out.
    pub floor: Option<f64>,
    /// Measures within this fraction of each other are a tie.
    #[serde(default)]
    pub tie: f64,
    #[serde(default)]
    pub interval: Method,
    /// The level of intervals.
    #[serde(default = "default_confidence")]
    pub confidence: f64,
    /// The seed of the bootstrap.
    #[serde(default)]
    pub seed: u64,
    /// The column that gives each benchmark's family.
    pub family: Option<String>,
    /// Families with fewer benchmarks are merged into `other`.
    #[serde(default)]
    pub min_family: usize,
    /// New names of tools and families; families with the same new name are merged.
    #[serde(default)]
    pub rename: IndexMap<String, String>,
    /// Tables and figures show only the best so many tools, and the baseline.
    pub top: Option<usize>,
    /// Columns that must be equal for all tools; by default the limits and cores that are there.
    pub conditions: Option<Names>,
    /// The name of a further table: every tool on every benchmark, with its ratio and all columns of `from`.
    pub whole_table: Option<String>,
    /// The rows of a tool on a benchmark are repeats. This is their result, and their samples are tested.
    pub repeats: Option<Centre>,
    /// The columns that tell processes apart, whose means are then the samples; by default a harness's.
    pub process: Option<Names>,
    /// A change is significant if its p is below this.
    #[serde(default = "default_alpha")]
    pub alpha: f64,
    /// Of each benchmark's p, for the number of benchmarks.
    #[serde(default)]
    pub correction: Correction,
    /// Adds a table of each tool against each other one.
    #[serde(default)]
    pub all_pairs: bool,
    /// Adds each tool's mean rank, and Friedman's test.
    #[serde(default)]
    pub mean_ranks: bool,
}

/// What stands for some samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Centre {
    Median,
    Mean,
    /// The interquartile mean.
    Iqm,
}

impl Centre {
    pub fn of(self, samples: &[f64]) -> Option<f64> {
        match self {
            Centre::Median => stats::median(samples),
            Centre::Mean => stats::mean(samples),
            Centre::Iqm => stats::interquartile_mean(samples),
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Centre::Median => "median",
            Centre::Mean => "mean",
            Centre::Iqm => "interquartile mean",
        }
    }
}

fn default_alpha() -> f64 {
    0.05
}

fn default_par() -> u16 {
    2
}

fn default_confidence() -> f64 {
    0.95
}

impl Compare {
    /// The endings of the names of its tables.
    pub fn tables(&self) -> Vec<&'static str> {
        let mut endings = vec!["runs", "tools", "pairs", "ratios", "families"];
        if self.repeats.is_some() && self.baseline.is_some() {
            endings.push("changes");
        }
        if self.all_pairs {
            endings.push("all_pairs");
        }
        endings
    }

    /// What an unsolved run costs in PAR-k.
    pub fn penalty(&self) -> Option<f64> {
        Some(self.limit? * f64::from(self.par))
    }

    /// What an unsolved run costs in a ratio, if the population has any.
    pub fn cost_in_ratios(&self) -> Option<f64> {
        match (self.population, self.timeouts) {
            (Population::Both | Population::Common, _) => None,
            (_, Timeouts::Limit) => self.limit,
            (_, Timeouts::Penalty) => self.penalty(),
        }
    }

    pub fn name_in_whole_table(&self, column: &str) -> String {
        name_in_whole_table(column, &self.tool, &self.benchmark, &self.measure, self.family.as_deref())
    }

    pub fn renamed<'a>(&'a self, name: &'a str) -> &'a str {
        self.rename.get(name).map_or(name, String::as_str)
    }
}

/// A column of `from` gives way to one of the whole table's own, unless they say the same.
pub fn name_in_whole_table(
    column: &str,
    tool: &[String],
    benchmark: &[String],
    measure: &str,
    family: Option<&str>,
) -> String {
    let is_only = |names: &[String]| matches!(names, [only] if only.eq_ignore_ascii_case(column));
    let gives_way = match column {
        "tool" => !is_only(tool),
        "benchmark" => !is_only(benchmark),
        "value" | "value_stddev" => !measure.eq_ignore_ascii_case("value"),
        "family" => family.is_some(),
        "status" | "solved" | "ratio" => true,
        _ => false,
    };
    if gives_way { format!("source_{column}") } else { column.to_owned() }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Missing {
    /// It costs the penalty, so that running less never pays.
    #[default]
    Unsolved,
    /// It is left out for all tools.
    Skip,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Population {
    /// Solved by the tool and the baseline.
    #[default]
    Both,
    /// Solved by every tool.
    Common,
    /// Run by both and solved by one or both.
    Either,
    /// Run by both.
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Timeouts {
    /// The limit.
    #[default]
    Limit,
    /// k times the limit.
    Penalty,
}

/// A part of the paper that may be left out. `val('section.NAME')` is 1 or 0.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Section {
    pub when: String,
    /// Templates, tables and figures that are not written unless `when` holds.
    #[serde(default)]
    pub files: Names,
}

/// A warning, if any row matches.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Warn {
    pub from: String,
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// The message; `{count}` is the number of rows, `{s}` a plural ending, and `{column}` a column to warn by.
    pub say: String,
}

/// A sentence of the paper that must stay true.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// A SQL condition, or with `about` a number.
    pub that: String,
    /// The sentence.
    #[serde(alias = "sentence", alias = "say")]
    pub says: Option<String>,
    pub about: Option<f64>,
    /// How far from `about` the number may be: a number, or a text such as `10%`; `5%` by default.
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
