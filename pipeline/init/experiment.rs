//! What `init` takes some files to be: the settings that fill its recipe templates, already as TOML.

use serde::Serialize;

use super::{Hints, layout, quoted, toml_list};
use crate::base::diagnostic::{Result, counted, some_of};
use crate::base::paths;
use crate::data::names::snake_case;
use crate::data::status::{Meaning, looks_failed, meaning};
use crate::data::{Cell, Table};
use crate::recipe::{Format, Source, builtin};

#[derive(Default, Serialize)]
pub struct Experiment {
    #[serde(skip)]
    pub template: &'static str,
    #[serde(skip)]
    pub files: Vec<String>,
    /// The path with its captures, if columns come from it.
    #[serde(skip)]
    pub pattern: Option<String>,
    pub assumptions: Vec<String>,
    pub title: String,
    pub name: String,
    /// What the names of its sections start with.
    pub prefix: String,
    /// Further lines of the source.
    pub source: Vec<String>,
    /// A file with each benchmark's family, and the column to join it on.
    pub lookup: Option<(String, String)>,
    pub tool: Option<String>,
    pub benchmark: String,
    pub by: String,
    /// The columns of `benchmark`, or of the tool if there are none, always as a list.
    pub rows: String,
    /// The one column that labels the bars of a single tool.
    pub label: Option<String>,
    pub measure: String,
    pub higher: bool,
    /// The status column, its priority, and the condition for solved.
    pub status: Option<(String, String, String)>,
    /// What the lines that rank statuses start with: `# ` while some are not known, so that a build asks.
    pub unsure: &'static str,
    pub repeated: bool,
    pub limit: Option<f64>,
    /// What the unsolved runs suggest as the limit.
    pub likely_limit: Option<f64>,
    pub baseline: Option<String>,
    pub family: Option<String>,
    /// A numeric column that the benchmarks differ in.
    pub scale: Option<String>,
    pub tools: usize,
    pub benchmarks: usize,
}

fn as_array(names: &[String]) -> String {
    format!("[{}]", names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", "))
}

impl Experiment {
    pub fn new(format: Format, files: Vec<String>) -> Self {
        let stems: Vec<&str> = files.iter().map(|file| paths::stem(file).trim_end_matches(".results")).collect();
        let shared = stems[0]
            .char_indices()
            .rev()
            .map(|(at, c)| &stems[0][..at + c.len_utf8()])
            .find(|start| stems.iter().all(|stem| stem.starts_with(start)));
        let shared = shared.map(|start| {
            if stems.iter().all(|stem| *stem == start) {
                start
            } else {
                start.rsplit_once(['-', '_', '.']).map_or("", |split| split.0)
            }
        });
        let title = shared.filter(|title| !title.is_empty()).unwrap_or("Results").to_owned();
        let assumptions =
            vec![format!("{} in the format {format}: {}", counted(files.len(), "file"), some_of(&files, 3))];
        Self {
            template: "experiment.toml",
            title,
            assumptions,
            source: vec![format!("format = \"{format}\"")],
            files,
            ..Self::default()
        }
    }

    pub fn is_comparison(&self) -> bool {
        self.tools > 1
    }

    /// Says which columns name the tool and the benchmark, and derives what follows from that.
    pub fn set_roles(&mut self, table: &Table, tool: &[String], benchmark: &[String], measure: &str) -> Result<()> {
        let by = [tool, benchmark].concat();
        let tools = table.groups(tool)?;
        self.tools = tools.len();
        self.benchmarks = table.groups(benchmark)?.len();
        self.repeated = table.groups(&by)?.len() < table.len();
        self.tool = self.is_comparison().then(|| toml_list(tool));
        self.benchmark = toml_list(benchmark);
        self.by = as_array(&by);
        self.measure = measure.to_owned();
        self.rows = as_array(benchmark);
        if let [only] = benchmark {
            let is_number =
                |cell: Cell| cell.to_string().parse().is_ok_and(|x: f64| x > 0.0 && x.to_string() == cell.to_string());
            self.label = Some(quoted(only));
            let are_numbers = table.find(only).is_some_and(|column| column.cells.distinct().into_iter().all(is_number));
            self.scale = (self.benchmarks > 2 && are_numbers).then(|| quoted(only));
        }
        let names: Vec<String> = tools.first_rows().into_iter().map(|row| table.joined(tool, row, " ")).collect();
        let is_reference = |name: &&String| {
            snake_case(name).split('_').any(|word| {
                ["baseline", "base", "old", "before", "ref", "reference", "naive", "original"].contains(&word)
            })
        };
        if self.is_comparison()
            && let Some(baseline) = names.iter().find(is_reference).or(names.first())
        {
            self.assumptions.push(format!("tool: {} ({}: {})", tool.join(" and "), self.tools, some_of(&names, 4)));
            self.assumptions.push(format!("baseline: {baseline}"));
            self.baseline = Some(quoted(baseline));
        }
        self.assumptions.push(format!("benchmark: {} ({})", benchmark.join(" and "), self.benchmarks));
        self.assumptions
            .push(format!("measure: {measure}, {} is better", if self.higher { "higher" } else { "lower" }));
        if self.repeated {
            self.assumptions.push("repeated runs: the best status wins, and its runs are averaged".to_owned());
        }
        Ok(())
    }

    /// `is_solved` judges a status; by default, by how it reads.
    pub fn set_status(&mut self, column: &str, statuses: &[String], is_solved: Option<&dyn Fn(&str) -> bool>) {
        let (solved, failed): (Vec<String>, Vec<String>) =
            statuses.iter().cloned().partition(|status| is_solved.map_or(!looks_failed(status), |judge| judge(status)));
        let literals: Vec<String> = solved.iter().map(|status| format!("'{}'", status.replace('\'', "''"))).collect();
        let condition = if let [only] = &literals[..] {
            format!("{column} = {only}")
        } else {
            format!("{column} IN ({})", literals.join(", "))
        };
        let unsolved = if failed.is_empty() { String::new() } else { format!("; unsolved: {}", some_of(&failed, 6)) };
        self.assumptions.push(format!("status: {column}, solved if {condition}{unsolved}"));
        let unknown: Vec<&String> = statuses.iter().filter(|status| meaning(status) == Meaning::Unrecognised).collect();
        if is_solved.is_none() && !unknown.is_empty() {
            self.unsure = "# ";
            self.assumptions.push(format!(
                "TODO: is {} a success? Correct `solved` and `priority`, and remove the # before them",
                some_of(&unknown, 6)
            ));
        }
        self.status = Some((quoted(column), as_array(&[solved, failed].concat()), quoted(&condition)));
    }

    /// Names the experiment and its files. `taken` holds the names of the others.
    pub fn finish(
        &mut self,
        is_alone: bool,
        taken: &mut Vec<String>,
        given: &Source,
        hints: &Hints,
        all_files: &[String],
    ) {
        let words = snake_case(&self.title).replace(|c: char| !c.is_ascii(), "");
        let word = words.split('_').find(|word| !word.is_empty()).unwrap_or("results");
        let word = if word.starts_with(|c: char| c.is_ascii_digit()) { format!("x{word}") } else { word.to_owned() };
        let numbered = (1..).map(|nth| if nth == 1 { word.clone() } else { format!("{word}{nth}") });
        let is_free = |name: &String| !taken.contains(name) && !builtin::presets().contains(name);
        (self.name, self.prefix) = match numbered.into_iter().find(is_free) {
            Some(name) if !is_alone => (name.clone(), name + "_"),
            _ => ("main".to_owned(), String::new()),
        };
        taken.push(self.name.clone());

        let path = self.pattern.as_deref().map_or_else(|| layout::path_setting(&self.files, all_files), quoted);
        self.source.insert(1, format!("path = {path}"));
        self.source.extend(given.common.encoding.iter().map(|encoding| format!("encoding = {}", quoted(encoding))));
        self.source.extend(given.numbers.decimal.iter().map(|mark| format!("decimal = \"{mark:?}\"").to_lowercase()));
        self.limit = if self.higher { None } else { hints.limit.or(self.limit) };
        if self.is_comparison() && !self.higher {
            self.assumptions
                .push(self.limit.map_or("limit: not known; see the line marked TODO".to_owned(), |limit| {
                    format!("limit: {limit}")
                }));
        }
        for line in &mut self.assumptions {
            *line = line.replace(char::is_control, " ");
        }
    }
}
