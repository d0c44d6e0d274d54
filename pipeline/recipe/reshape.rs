//! Keys that change the shape of a table.

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Names;
use crate::base::diagnostic::{Code, Diagnostic, Result, counted, some_of};
use crate::base::pattern;

/// In a pattern of headers, the part that names the measure.
const MEASURE: &str = "measure";

/// Columns that become rows.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wide {
    /// The columns that stay as they are. With this key alone, every other column is taken for a tool.
    #[serde(default)]
    pub keep: Names,
    /// The columns that become rows. The default is all but those in `keep`.
    pub columns: Option<Names>,
    /// The name of the new column that holds the old headers. The default is `tool`.
    #[serde(default = "default_names")]
    pub names: String,
    /// The form of the headers, such as `{tool}_{measure}`. `{measure}` gives the name of a new column, and any other
    /// name in braces becomes a column. Columns that do not fit stay.
    pub pattern: Option<String>,
    /// With `pattern`, the measures to take. Without it, the names of the columns that each tool has side by side:
    /// `["time", "error"]` for the headers `A, error, B, error`.
    #[serde(default)]
    pub measures: Names,
}

fn default_names() -> String {
    "tool".to_owned()
}

/// Where the columns of one table go. All numbers are positions in it.
pub struct Unpivot {
    pub kept: Vec<usize>,
    /// The new columns for what the headers say, and those for the cells.
    pub names: Vec<String>,
    pub measures: IndexSet<String>,
    /// A new row for each: its cells under `names`, and the column of each of `measures`.
    pub groups: IndexMap<Vec<String>, Vec<Option<usize>>>,
}

impl Wide {
    /// `measure` is the new column if nothing here names one, and `locate` finds a column by its name.
    pub fn plan(&self, headers: &[&str], measure: &str, locate: impl Fn(&str) -> Result<usize>) -> Result<Unpivot> {
        let positions = |names: &Names| names.iter().map(|name| locate(name)).collect::<Result<Vec<usize>>>();
        let mut kept = positions(&self.keep)?;
        let mut melted: Vec<usize> =
            (0..headers.len()).filter(|at| !kept.contains(at) && !headers[*at].is_empty()).collect();
        if let Some(listed) = &self.columns {
            let listed = positions(listed)?;
            kept.extend(melted.iter().filter(|at| !listed.contains(at)));
            melted = listed;
        }
        let mut plan =
            Unpivot { kept, names: vec![self.names.clone()], measures: IndexSet::new(), groups: IndexMap::new() };
        plan.measures.extend(self.measures.iter().cloned());
        match &self.pattern {
            Some(pattern) => plan.group_by_pattern(pattern, headers, &melted, measure)?,
            None => plan.group_in_runs(headers, &melted, measure)?,
        }
        Ok(plan)
    }
}

impl Unpivot {
    fn group_in_runs(&mut self, headers: &[&str], melted: &[usize], measure: &str) -> Result<()> {
        if self.measures.is_empty() {
            self.measures.insert(measure.to_owned());
        }
        let length = self.measures.len();
        if !melted.len().is_multiple_of(length) {
            let cause = format!("{} do not make runs of {length}", counted(melted.len(), "column"));
            return Err(Diagnostic::new(Code::UnfitRows, cause).help("correct `keep` or `measures` in `wide`"));
        }
        for run in melted.chunks(length) {
            let tool = headers[run[0]];
            if self.groups.insert(vec![tool.to_owned()], run.iter().copied().map(Some).collect()).is_some() {
                let help = "in `wide`, list a name for each of one tool's columns in `measures`";
                return Err(Diagnostic::new(Code::UnfitRows, format!("two tools are named `{tool}`")).help(help));
            }
        }
        Ok(())
    }

    fn group_by_pattern(&mut self, written: &str, headers: &[&str], melted: &[usize], measure: &str) -> Result<()> {
        let listed: Vec<String> = self.measures.iter().cloned().collect();
        let pattern = pattern::splitter(written, (!listed.is_empty()).then_some((MEASURE, &listed)))?;
        self.names = pattern.capture_names().flatten().filter(|name| *name != MEASURE).map(String::from).collect();
        for &at in melted {
            let Some(parts) = pattern.captures(headers[at]) else {
                self.kept.push(at);
                continue;
            };
            let own = parts.name(MEASURE).map_or(listed.first().map_or(measure, String::as_str), |part| part.as_str());
            let (nth, _) = self.measures.insert_full(own.to_owned());
            let columns =
                self.groups.entry(self.names.iter().map(|name| parts[name.as_str()].to_owned()).collect()).or_default();
            columns.resize(columns.len().max(nth + 1), None);
            if let Some(other) = columns[nth].replace(at) {
                let cause = format!("`{written}` does not tell `{}` from `{}`", headers[other], headers[at]);
                return Err(Diagnostic::new(Code::UnfitRows, cause).help("name the part in which they differ"));
            }
        }
        if self.groups.is_empty() {
            let cause = format!("no header has the form `{written}`: {}", some_of(headers, 12));
            return Err(Diagnostic::new(Code::UnfitRows, cause).help("correct `pattern` in `wide`; letter case counts"));
        }
        for columns in self.groups.values_mut() {
            columns.resize(self.measures.len(), None);
        }
        Ok(())
    }
}

/// Rows that become columns.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Long {
    /// The column that names the measure of each row.
    pub names: String,
    /// The column that holds each row's number.
    pub values: String,
    /// The column that holds each row's unit, for `convert`.
    pub units: Option<String>,
}

/// The unit that a column is brought to.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Conversion {
    /// A unit such as `ms`, `MiB` or `%`, or `""` for plain numbers.
    pub to: String,
    /// The column that holds each row's unit, or `""` for none. The default is `NAME_unit`, `unit` or `units`.
    pub unit_column: Option<String>,
}

impl From<String> for Conversion {
    fn from(to: String) -> Self {
        Self { to, unit_column: None }
    }
}
