//! What `init` takes some files to be, whether their reader says so or their rows do.

use super::design::Status;
use super::question::Roles;
use super::sense::{is_own_tool, is_reference};
use crate::base::diagnostic::{Result, some_of};
use crate::frame::{Better, Cell, Column, Table};
use crate::init::sense::has_word;
use crate::sniff::Topic;
use crate::stats;

/// A plot with more panels than this does not fit a page.
const MOST_PANELS: usize = 12;

pub struct Exclusion {
    pub name: &'static str,
    pub condition: String,
    pub reason: &'static str,
}

/// A file with each benchmark's family.
pub struct Lookup {
    pub file: String,
    /// The lines of its source.
    pub source: Vec<String>,
    pub family: String,
    pub joined_on: String,
}

/// A numeric parameter to plot the measure against.
pub struct Scale {
    pub column: String,
    /// The dimension that it is, or that it follows from.
    pub dimension: String,
    pub is_logarithmic: bool,
}

#[derive(Default)]
pub struct Experiment {
    /// Its repeats are independent, and enough for a test on each benchmark.
    pub is_tested: bool,
    /// The column, if any, of each field of the paths.
    pub path_fields: Vec<Option<String>>,
    pub exclusions: Vec<Exclusion>,
    pub lookup: Option<Lookup>,
    pub family: Option<String>,
    pub roles: Roles,
    pub tools: Vec<String>,
    /// Better names for tools that have numbers for settings.
    pub tool_names: toml::Table,
    pub benchmarks: usize,
    pub rows: usize,
    pub is_repeated: bool,
    /// Some repeats have a measure each, and so a spread.
    pub has_spread: bool,
    /// Some tool has no run on some benchmark.
    pub has_gaps: bool,
    pub measure: String,
    pub has_named_measure: bool,
    /// Its column or one of the tools is named as tools are.
    pub has_named_tool: bool,
    pub other_measures: Vec<String>,
    pub better: Better,
    /// The measure spans so many powers of ten that only a logarithmic axis shows it.
    pub is_wide_ranging: bool,
    pub status: Option<Status>,
    pub has_failures: bool,
    pub limit: Option<f64>,
    /// What the unsolved runs suggest as the limit.
    pub likely_limit: Option<f64>,
    pub scale: Option<Scale>,
    /// What `set_roles` was given.
    pub table: Table,
}

/// Its different numbers, if it holds only plain ones.
fn settings(column: &Column) -> Option<Vec<f64>> {
    let number = |cell: &Cell| {
        cell.to_string().parse().ok().filter(|x: &f64| x.to_string() == cell.to_string() || x.fract() != 0.0)
    };
    column.cells.distinct().iter().filter(|cell| !cell.is_null()).map(number).collect()
}

impl Experiment {
    pub fn is_comparison(&self) -> bool {
        self.tools.len() > 1
    }

    /// The different tools or benchmarks that some columns name.
    pub fn names_of(&self, columns: &[String]) -> Result<Vec<String>> {
        Ok(self.table.names_of(columns, &self.table.groups(columns)?.first_rows(), " "))
    }

    pub fn shown_tools(&self) -> Vec<String> {
        self.tools.iter().map(|tool| self.shown(tool).to_owned()).collect()
    }

    /// The tool that is named as a reference, else the first that is not the authors' own. Theirs is the one with settings.
    pub fn baseline(&self, tool: &[String]) -> Option<String> {
        let names = self.names_of(tool).ok()?;
        let name = names
            .iter()
            .find(|name| is_reference(name))
            .or(names.iter().find(|name| !is_own_tool(name) && !self.tool_names.contains_key(*name)))
            .or(names.iter().find(|name| !is_own_tool(name)))
            .or(names.first())?;
        Some(self.shown(name).to_owned())
    }

    fn shown<'a>(&'a self, tool: &'a str) -> &'a str {
        self.tool_names.get(tool).and_then(toml::Value::as_str).unwrap_or(tool)
    }

    /// `gj 10` as `gj batch=10`.
    fn name_settings(&mut self) -> Result<()> {
        let tool = &self.roles.tool;
        let is_numeric = |name: &String| self.table.find(name).and_then(settings).is_some();
        for (name, row) in self.tools.iter().zip(self.table.groups(tool)?.first_rows()) {
            let mut parts = Vec::new();
            for (nth, column) in tool.iter().enumerate() {
                match self.table.column(column)?.get(row) {
                    Cell::Null => {}
                    Cell::Text(flag) if flag.eq_ignore_ascii_case("false") || flag.eq_ignore_ascii_case("true") => {
                        parts.push(format!("{column}={}", u8::from(flag.eq_ignore_ascii_case("true"))));
                    }
                    cell if nth > 0 && is_numeric(column) && column != "setting" => {
                        parts.push(format!("{column}={cell}"))
                    }
                    cell => parts.push(cell.to_string()),
                }
            }
            if parts.join(" ") != *name {
                self.tool_names.insert(name.clone(), parts.join(" ").into());
            }
        }
        Ok(())
    }

    /// The columns that give a scaling plot its lines, and those that give it its panels.
    pub fn series_and_panels(&self, roles: &Roles) -> (Vec<String>, Vec<String>) {
        let is_other = |name: &&String| {
            let varies = self.table.find(name).is_some_and(|column| column.cells.distinct().len() > 1);
            varies && self.scale.as_ref().is_none_or(|scale| scale.dimension != **name)
        };
        let mut series: Vec<String> = roles.tool.iter().filter(is_other).cloned().collect();
        let mut panels: Vec<String> = roles.benchmark.iter().filter(is_other).cloned().collect();
        let is_few = |name: &String| self.table.find(name).is_some_and(|column| column.cells.distinct().len() <= 8);
        if series.is_empty()
            && let Some(at) = panels.iter().position(is_few)
        {
            series.push(panels.remove(at));
        }
        (series, panels)
    }

    fn find_scale(&mut self) -> Result<()> {
        let table = &self.table;
        let dimensions = self.roles.all();
        let mut found = Vec::new();
        for column in table.columns.iter().filter(|column| column.name != self.measure) {
            let is_name = [Topic::Benchmark, Topic::Tool].iter().any(|topic| topic.fit(&column.name).is_some())
                || column.name == "number";
            let is_dimension = dimensions.contains(&column.name);
            let Some(values) = settings(column).filter(|values| values.len() > 2 && !is_name) else { continue };
            let says_the_same = |name: &&String| {
                let count = |names: &[String]| table.groups(names).map_or(0, |groups| groups.len());
                count(std::slice::from_ref(name)) == values.len()
                    && count(&[(*name).clone(), column.name.clone()]) == values.len()
            };
            let dimension = if is_dimension {
                Some(&column.name)
            } else if has_word(&column.name, Topic::Parameter) {
                self.roles.benchmark.iter().find(says_the_same)
            } else {
                None
            };
            let Some(dimension) = dimension else { continue };
            let sorted = stats::sorted(&values);
            let (least, most) = (sorted[0], sorted[sorted.len() - 1]);
            let is_logarithmic = least > 0.0 && most / least >= 16.0 && sorted[sorted.len() / 2] < most / 3.0;
            found.push((
                values.len(),
                Scale { column: column.name.clone(), dimension: dimension.clone(), is_logarithmic },
            ));
        }
        self.scale = found.into_iter().rev().max_by_key(|(count, _)| *count).map(|(_, scale)| scale);
        let (series, panels) = self.series_and_panels(&self.roles);
        if self.table.groups(&panels)?.len() > MOST_PANELS * 2 || self.table.groups(&series)?.len() > MOST_PANELS {
            self.scale = None;
        }
        Ok(())
    }

    /// `table` has at least the columns of the roles and the measure.
    pub fn set_roles(&mut self, table: Table, roles: Roles) -> Result<()> {
        self.rows = table.len();
        self.benchmarks = table.groups(&roles.benchmark)?.len();
        let settings = table.groups(&roles.all())?;
        self.is_repeated = settings.len() < table.len();
        self.has_gaps = settings.len() < self.benchmarks * table.groups(&roles.tool)?.len();
        let measure = table.column(&self.measure)?;
        self.has_spread = self.is_repeated && settings.iter().any(|rows| measure.numbers_in(rows).len() > 1);
        let numbers = measure.numbers_in(&table.all_rows());
        self.is_wide_ranging = is_wide_ranging(&numbers);
        self.table = table;
        self.tools = self.names_of(&roles.tool)?;
        self.roles = roles;
        if !self.is_comparison() {
            self.roles.tool.clear();
        }
        self.name_settings()?;
        self.find_scale()
    }

    pub fn assumptions(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.is_comparison()
            && let Some(baseline) = self.baseline(&self.roles.tool)
        {
            lines.push(format!(
                "tool: {} ({}: {})",
                self.roles.tool.join(" and "),
                self.tools.len(),
                some_of(&self.shown_tools(), 4)
            ));
            lines.push(format!("baseline: {baseline}"));
        }
        if !self.roles.benchmark.is_empty() {
            lines.push(format!("benchmark: {} ({})", self.roles.benchmark.join(" and "), self.benchmarks));
        }
        lines.push(format!("measure: {}, {} is better", self.measure, self.better.word()));
        if !self.other_measures.is_empty() {
            lines.push(format!("other measures: {}", some_of(&self.other_measures, 6)));
        }
        lines.extend(self.status.as_ref().map(Status::describe));
        match &self.status {
            _ if !self.is_repeated => {}
            Some(_) => lines.push("repeated runs: the best status wins, and its runs are averaged".to_owned()),
            None => lines.push("repeated runs are averaged".to_owned()),
        }
        if let Some(Lookup { file, family, joined_on, .. }) = &self.lookup {
            lines.push(format!("families: {family} in {file}, joined on {joined_on}"));
        }
        match self.limit {
            Some(limit) if self.is_comparison() => lines.push(format!("limit: {limit}")),
            None if self.lacks_limit() => lines.push("limit: not known; see the line marked TODO".to_owned()),
            _ => {}
        }
        lines
    }

    pub fn lacks_limit(&self) -> bool {
        self.is_comparison() && self.has_failures && self.limit.is_none() && self.better == Better::Lower
    }
}

/// Whether a plot of them needs a log axis.
pub fn is_wide_ranging(numbers: &[f64]) -> bool {
    stats::min(numbers).zip(stats::max(numbers)).is_some_and(|(least, most)| least > 0.0 && most > least * 50.0)
}
