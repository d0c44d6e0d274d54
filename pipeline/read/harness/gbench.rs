//! Google Benchmark's JSON: runs, the library's aggregates, and a summary of each benchmark from either.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use crate::base::diagnostic::{Code, Result, Warnings};
use crate::base::limits::COLUMNS;
use crate::base::paths;
use crate::data::names::snake_case;
use crate::data::{Cell, Column, Role, Table, TableBuilder};
use crate::read::File;
use crate::read::json::{Document, Object};
use crate::read::registry::{Method, Reader};
use crate::recipe::Format;
use crate::{cells, stats};

pub const READER: Reader = Reader {
    formats: &[Format::Gbench],
    extensions: &["json", "jsonl", "ndjson"],
    recognises: |file| {
        file.is_json() && file.has("\"benchmarks\"") && (file.has("\"cpu_time\"") || file.has("\"mhz_per_cpu\""))
    },
    large_tables: &[],
    roles: &[
        ("benchmark", Role::Benchmark),
        ("family", Role::Family),
        ("status", Role::Status),
        ("message", Role::Label),
    ],
    method: Method::Tables { read: |file, _, warnings| read(file, warnings), empty: None },
};

const NAME_COLUMNS: &str = "benchmark family argument";
const RUN_COLUMNS: &str = "run status real_time_ns cpu_time_ns iterations threads label message";
const NOT_COUNTERS: [&str; 8] = [
    "real_time",
    "cpu_time",
    "iterations",
    "threads",
    "repetitions",
    "repetition_index",
    "family_index",
    "per_family_instance_index",
];
/// Before 2018 only the end of its name marked an aggregate.
const OLD_AGGREGATES: [&str; 5] = ["mean", "median", "stddev", "BigO", "RMS"];

struct Row<'a> {
    line: usize,
    object: &'a Object,
    benchmark: &'a str,
    aggregate: Option<&'a str>,
    status: &'static str,
    /// Real and CPU time: in ns, or as they stand for a percentage.
    times: [Option<f64>; 2],
}

impl<'a> Row<'a> {
    fn new(file: &File, line: usize, object: &'a Object) -> Result<Self> {
        let text = |key: &str| object.get(key).and_then(Value::as_str);
        let flag = |key: &str| object.get(key) == Some(&Value::Bool(true));
        let name = text("name").ok_or_else(|| file.error_at(line, "this benchmark has no `name`"))?;
        let split = name.rsplit_once('_');
        let aggregate = match text("run_type") {
            Some("aggregate") => text("aggregate_name").or(split.map(|split| split.1)).or(Some("")),
            Some(_) => None,
            None => split.map(|split| split.1).filter(|ending| OLD_AGGREGATES.contains(ending)),
        };
        let without_aggregate = match split {
            Some((benchmark, _)) if aggregate.is_some() => benchmark,
            _ => name,
        };
        let benchmark = text("run_name").unwrap_or(without_aggregate);
        let status = if flag("error_occurred") {
            "error"
        } else if flag("skipped") {
            "skipped"
        } else {
            "ok"
        };
        let nanoseconds = match text("time_unit").unwrap_or("ns") {
            _ if text("aggregate_unit") == Some("percentage") => 1.0,
            "ns" => 1.0,
            "us" => 1e3,
            "ms" => 1e6,
            "s" => 1e9,
            other => return Err(file.error_at(line, format!("`time_unit` is `{other}`, not one of ns, us, ms and s"))),
        };
        let time = |key: &str| match object.get(key) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::Number(_)) if status != "ok" => Ok(None),
            Some(Value::Number(time)) => Ok(time.as_f64().map(|time| time * nanoseconds)),
            Some(other) => Err(file.error_at(line, format!("`{key}` must be a number, but is {other}"))),
        };
        Ok(Self { line, object, benchmark, aggregate, status, times: [time("real_time")?, time("cpu_time")?] })
    }

    fn get(&self, key: &str) -> Cell<'a> {
        match self.object.get(key) {
            Some(Value::Number(number)) => number.as_i64().map_or(number.as_f64().into(), Cell::Int),
            Some(Value::String(text)) => Cell::Text(text),
            _ => Cell::Null,
        }
    }

    /// The cells of `RUN_COLUMNS`.
    fn as_run(&self, run: usize) -> [Cell<'a>; 8] {
        let message = match self.get("error_message") {
            Cell::Null => self.get("skip_message"),
            message => message,
        };
        let [real, cpu] = self.times;
        cells![run, self.status, real, cpu, self.get("iterations"), self.get("threads"), self.get("label"), message]
    }

    fn as_aggregate(&self) -> [Cell<'a>; 5] {
        let [real, cpu] = self.times;
        if self.get("aggregate_unit") == Cell::Text("percentage") {
            cells![self.aggregate, Cell::Null, Cell::Null, real, cpu]
        } else {
            cells![self.aggregate, real, cpu, Cell::Null, Cell::Null]
        }
    }

    fn counter(&self, name: &str) -> Option<f64> {
        if self.status == "ok" { self.get(name).number() } else { None }
    }

    fn names(&self) -> [Cell<'a>; 3] {
        let mut parts = self.benchmark.split('/');
        let family = parts.next();
        let argument = parts.find_map(|part| part.rsplit(':').next()?.parse::<i64>().ok());
        cells![self.benchmark, family, argument]
    }
}

/// From the runs if there are any; a file written with `--benchmark_report_aggregates_only` has none.
fn summarise<'a>(rows: &[&Row<'a>]) -> Option<[Cell<'a>; 8]> {
    let runs = || rows.iter().filter(|row| row.aggregate.is_none());
    if let Some(first) = runs().next() {
        let [real, cpu]: [Vec<f64>; 2] = [0, 1].map(|clock| runs().filter_map(|row| row.times[clock]).collect());
        let status = if real.is_empty() { first.status } else { "ok" };
        return Some(cells![
            status,
            real.len(),
            stats::mean(&real),
            stats::median(&real),
            stats::stddev(&real),
            stats::min(&real),
            stats::max(&real),
            stats::mean(&cpu)
        ]);
    }
    let named = |name: &str| rows.iter().find(|row| row.aggregate == Some(name));
    let mean = named("mean")?;
    let real = |name| named(name).and_then(|row| row.times[0]);
    Some(cells![
        mean.status,
        mean.get("repetitions"),
        real("mean"),
        real("median"),
        real("stddev"),
        real("min"),
        real("max"),
        mean.times[1]
    ])
}

/// In an old file, `BM_mean` is a benchmark of its own unless a `BM` or a `BM_stddev` is there too.
fn undo_false_aggregates(rows: &mut [Row]) {
    let names: IndexSet<String> = rows.iter().map(|row| row.get("name").to_string()).collect();
    for row in rows {
        let is_guessed = !row.object.contains_key("run_type") && matches!(row.aggregate, Some("mean" | "median"));
        if is_guessed
            && !names.contains(row.benchmark)
            && !names.contains(&format!("{}_stddev", row.benchmark))
            && let Cell::Text(name) = row.get("name")
        {
            row.benchmark = name;
            row.aggregate = None;
        }
    }
}

/// Adds a column for each user counter. `rows` are those of the table.
fn add_counters(file: &File, runs: &mut Table, rows: &[&Row]) -> Result<()> {
    let mut counters = IndexSet::new();
    for (key, value) in rows.iter().flat_map(|row| row.object) {
        if value.is_number() && !NOT_COUNTERS.contains(&key.as_str()) {
            counters.insert(key);
        }
    }
    if counters.len() > COLUMNS / 2 {
        return Err(file.error(format!("there are more than {} counters, which is the limit", COLUMNS / 2)));
    }
    for counter in counters {
        let mut name = snake_case(counter);
        while name.is_empty() || runs.find(&name).is_some() {
            name.insert_str(0, "counter_");
        }
        let values = rows.iter().map(|row| row.counter(counter)).collect();
        let before_place = runs.columns.len() - 2;
        runs.columns.insert(before_place, Column::new(name, values));
    }
    Ok(())
}

fn read(file: &File, warnings: &mut Warnings) -> Result<Vec<Table>> {
    let objects = Document::new(file)?.objects_at("benchmarks")?;
    let mut rows: Vec<Row> =
        objects.iter().map(|(line, object)| Row::new(file, *line, object)).collect::<Result<_>>()?;
    undo_false_aggregates(&mut rows);
    let mut groups: IndexMap<&str, Vec<&Row>> = IndexMap::new();
    for row in &rows {
        groups.entry(row.benchmark).or_default().push(row);
    }

    let mut benchmarks = TableBuilder::new(
        "benchmarks",
        &format!("{NAME_COLUMNS} status n mean_ns median_ns stddev_ns min_ns max_ns cpu_mean_ns"),
    );
    let mut runs = TableBuilder::new("runs", &format!("{NAME_COLUMNS} {RUN_COLUMNS}"));
    let mut aggregates = TableBuilder::new(
        "aggregates",
        &format!("{NAME_COLUMNS} aggregate real_time_ns cpu_time_ns real_fraction cpu_fraction"),
    );
    let mut run_rows = Vec::new();
    for group in groups.values() {
        if let Some(summary) = summarise(group) {
            benchmarks.push(Some(group[0].line), group[0].names().into_iter().chain(summary));
        }
        for (at, &row) in group.iter().filter(|row| row.aggregate.is_none()).enumerate() {
            if row.status != "ok" {
                warnings.case(Code::FailedRun, "a benchmark failed or was skipped, so it has no time", row.benchmark);
            }
            runs.push(Some(row.line), row.names().into_iter().chain(row.as_run(at + 1)));
            run_rows.push(row);
        }
        for row in group.iter().filter(|row| row.aggregate.is_some()) {
            aggregates.push(Some(row.line), row.names().into_iter().chain(row.as_aggregate()));
        }
    }

    let [benchmarks, mut runs, aggregates] = [benchmarks, runs, aggregates]
        .map(|table| table.read_from(&file.name, &[("suite", paths::stem(&file.name).into())]));
    add_counters(file, &mut runs, &run_rows)?;
    Ok(vec![benchmarks, runs, aggregates])
}
