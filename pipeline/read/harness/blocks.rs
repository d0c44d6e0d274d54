//! Logs in which a tool reports on each process, among the program's own output. A report is a row of `runs`.

use indexmap::IndexMap;
use regex::Regex;

use super::{Measurement, Metric, Output, Sample, Setting, Summary, Values};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::base::paths;
use crate::read::file::numbered;
use crate::read::log::{self, LinePatterns};
use crate::read::sheet::Sheet;
use crate::read::{File, Request};

/// The status of a run whose report is cut off or absent.
pub const UNFINISHED: &str = "unfinished";
pub const KILLED: &str = "killed";
/// What names the benchmark of a report that names no command.
const NAMELESS: &str = "run";

/// A number of a report.
pub struct Reading {
    pub column: String,
    pub metric: Metric,
    /// Or why there is none.
    pub value: Result<f64, &'static str>,
    /// Of a mean of several runs.
    pub stddev: Option<f64>,
}

impl Reading {
    pub fn new(column: &str, metric: Metric, value: Result<f64, &'static str>) -> Self {
        Self { column: column.to_owned(), metric, value, stddev: None }
    }
}

/// One report.
pub struct Block {
    pub first_line: usize,
    pub last_line: usize,
    pub command: Option<String>,
    pub status: &'static str,
    /// It has the means of several runs, and of so many if it says.
    pub is_mean: bool,
    pub runs: Option<i64>,
    pub readings: Vec<Reading>,
    /// Further columns of `runs`.
    pub cells: Vec<(&'static str, String)>,
}

impl Block {
    pub fn new(line: usize) -> Self {
        Self {
            first_line: line,
            last_line: line,
            command: None,
            status: "ok",
            is_mean: false,
            runs: None,
            readings: Vec::new(),
            cells: Vec::new(),
        }
    }
}

/// What the source's `context` and `lines` have found so far.
struct OwnLines<'a> {
    patterns: &'a LinePatterns,
    /// The context holds until it is set again, and the others only for the next report.
    context: IndexMap<String, String>,
    fields: IndexMap<String, String>,
    /// The reports since the context was set.
    position: usize,
}

impl<'a> OwnLines<'a> {
    fn new(patterns: &'a LinePatterns) -> Self {
        let blank = |patterns: &[Regex]| {
            let names = patterns.iter().flat_map(Regex::capture_names).flatten();
            names.map(|name| (name.to_owned(), String::new())).collect()
        };
        Self { patterns, context: blank(&patterns.context), fields: blank(&patterns.lines), position: 0 }
    }

    fn read(&mut self, file: &File, lines: &[(usize, &str)], warnings: &mut Warnings) {
        for value in self.fields.values_mut() {
            value.clear();
        }
        for (number, line) in lines {
            for (name, value) in self.patterns.context.iter().flat_map(|pattern| captured(pattern, line)) {
                self.context.insert(name, value);
                self.position = 0;
            }
            for (name, value) in self.patterns.lines.iter().flat_map(|pattern| captured(pattern, line)) {
                if self.fields.insert(name, value).is_some_and(|earlier| !earlier.is_empty()) {
                    let warning =
                        Diagnostic::new(Code::RepeatedMatch, "a run has a line twice, and only the last counts")
                            .help("say which counts with `keys` or `patterns`, and `take`");
                    warnings.add_case(warning, format_args!("{}:{number}", file.name));
                }
            }
        }
        self.position += 1;
    }
}

fn captured(pattern: &Regex, line: &str) -> Vec<(String, String)> {
    let Some(found) = pattern.captures(line.trim()) else { return Vec::new() };
    let field = |name: &str| Some((name.to_owned(), found.name(name)?.as_str().trim().to_owned()));
    pattern.capture_names().flatten().filter_map(field).collect()
}

/// The measurements of a file, by benchmark and metric; each mean of several runs stays one of its own.
#[derive(Default)]
struct Collected(IndexMap<(String, String, Option<usize>), Measurement>);

impl Collected {
    fn add(&mut self, file: &File, block: &Block, context: &IndexMap<String, String>) {
        let line = block.first_line;
        let mut base = Measurement::new(file, line, block.command.as_deref().unwrap_or(NAMELESS));
        for (name, value) in context.iter().filter(|(_, value)| !value.is_empty()) {
            base.add_parameter(Setting::new(name, value));
        }
        for Reading { metric, value, stddev, .. } in &block.readings {
            let value = if block.status == "ok" { *value } else { Err(block.status) };
            let key = (base.benchmark.clone(), metric.name.clone(), block.is_mean.then_some(line));
            let measurement =
                self.0.entry(key).or_insert_with(|| Measurement { metric: metric.clone(), ..base.clone() });
            match value {
                Ok(mean) if block.is_mean => {
                    let summary = Summary { n: block.runs, mean: Some(mean), stddev: *stddev, ..Summary::default() };
                    measurement.values = Values::Summary(summary);
                }
                _ => measurement.push(Sample::new(line, measurement.samples().len() + 1, 1, value)),
            }
        }
    }
}

/// `blocks` are in the order of the text. A log without any is a run that never got to its end.
pub fn output(
    file: &File,
    text: &str,
    mut blocks: Vec<Block>,
    request: &Request,
    warnings: &mut Warnings,
) -> Result<Output> {
    let lines: Vec<(usize, &str)> = numbered(text).collect();
    if blocks.is_empty() {
        let time = Reading::new("time", Metric::cost("time", "s").primary(), Err(UNFINISHED));
        blocks.push(Block { last_line: lines.len(), status: UNFINISHED, readings: vec![time], ..Block::new(1) });
    }
    let positions = request.source.log.kept_positions()?;
    let mut own_lines = OwnLines::new(request.log_rules.around_reports(request.source)?);
    let mut sheet = Sheet::new(file);
    let mut collected = Collected::default();
    let mut start = 0;
    for block in &blocks {
        let place = format_args!("{}:{}", file.name, block.first_line);
        match block.status {
            UNFINISHED => {
                warnings.case(Code::CutOff, "a run's report is absent or cut off, so the run has no time", place)
            }
            KILLED => warnings.case(Code::FailedRun, "a run was ended by a signal, so its `time` is NULL", place),
            _ => {}
        }
        // A program's output comes before the report on it.
        let own = &lines[start..block.last_line.max(start)];
        start += own.len();
        own_lines.read(file, own, warnings);
        if !positions.contains(&own_lines.position) {
            continue;
        }

        let mut record = vec![("suite".to_owned(), paths::stem(&file.name).to_owned())];
        record.push(("command".to_owned(), block.command.clone().unwrap_or_default()));
        record.push((log::records::POSITION.to_owned(), own_lines.position.to_string()));
        record.push(("status".to_owned(), block.status.to_owned()));
        for Reading { column, metric, value, .. } in &block.readings {
            let cell = match value {
                Ok(number) if block.status == "ok" || !metric.is_primary => number.to_string(),
                _ => String::new(),
            };
            record.push((column.clone(), cell));
            sheet.set_unit(column, metric.unit.as_deref().unwrap_or(""));
        }
        record.extend(block.cells.iter().map(|(name, cell)| ((*name).to_owned(), cell.clone())));
        let users = own_lines.context.clone().into_iter().chain(own_lines.fields.clone());
        for (name, cell) in users.chain(log::given_keys(file, own, &request.log_rules, warnings)?) {
            if record.iter().any(|(taken, _)| *taken == name) {
                let cause = format!("the source's lines give `{name}`, which the report has too");
                return Err(file.error_at(block.first_line, cause).help("name the field otherwise"));
            }
            record.push((name, cell));
        }
        sheet.push_record(block.first_line, &record)?;
        collected.add(file, block, &own_lines.context);
    }
    let parameters = own_lines.context.into_keys().collect();
    Ok(Output {
        measurements: collected.0.into_values().collect(),
        sheets: vec![sheet],
        parameters,
        tables: Vec::new(),
    })
}
