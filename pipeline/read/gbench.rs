//! Google Benchmark's JSON: runs, the library's aggregates, and a summary of each benchmark from either.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::File;
use super::json::{Document, Object};
use super::registry::{Method, Reader};
use crate::base::diagnostic::{Code, Result, Warnings};
use crate::base::paths;
use crate::cells;
use crate::data::Role;
use crate::data::names::snake_case;
use crate::data::{Cell, Column, Table, TableBuilder};
use crate::recipe::Format;
use crate::stats;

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
        let benchmark = text("run_name").or(split.filter(|_| aggregate.is_some()).map(|split| split.0)).unwrap_or(name);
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
            Some(Value::Number(time)) => Ok(time.as_f64().filter(|_| status == "ok").map(|time| time * nanoseconds)),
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
    let (mean, real) = (named("mean")?, |name| named(name).and_then(|row| row.times[0]));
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

fn read(file: &File, warnings: &mut Warnings) -> Result<Vec<Table>> {
    let objects = Document::new(file)?.objects_at("benchmarks")?;
    let mut rows: Vec<Row> =
        objects.iter().map(|(line, object)| Row::new(file, *line, object)).collect::<Result<_>>()?;
    // In an old file, `BM_mean` is a benchmark of its own unless a `BM` or a `BM_stddev` is there too.
    let names: IndexSet<String> = rows.iter().map(|row| row.get("name").to_string()).collect();
    for row in rows
        .iter_mut()
        .filter(|row| !row.object.contains_key("run_type") && matches!(row.aggregate, Some("mean" | "median")))
    {
        if !names.contains(row.benchmark) && !names.contains(&format!("{}_stddev", row.benchmark)) {
            (row.benchmark, row.aggregate) = (row.get("name").text().unwrap_or_default(), None);
        }
    }
    let mut groups: IndexMap<&str, Vec<&Row>> = IndexMap::new();
    rows.iter().for_each(|row| groups.entry(row.benchmark).or_default().push(row));

    let mut benchmarks = TableBuilder::new(
        "benchmarks",
        &format!("{NAME_COLUMNS} status n mean_ns median_ns stddev_ns min_ns max_ns cpu_mean_ns"),
    );
    let mut runs = TableBuilder::new("runs", &format!("{NAME_COLUMNS} {RUN_COLUMNS}"));
    let mut aggregates = TableBuilder::new(
        "aggregates",
        &format!("{NAME_COLUMNS} aggregate real_time_ns cpu_time_ns real_fraction cpu_fraction"),
    );
    let mut in_order = Vec::new();
    for group in groups.values() {
        summarise(group)
            .into_iter()
            .for_each(|summary| benchmarks.push(Some(group[0].line), group[0].names().into_iter().chain(summary)));
        for (at, row) in group.iter().filter(|row| row.aggregate.is_none()).enumerate() {
            if row.status != "ok" {
                warnings.case(Code::FailedRun, "a benchmark failed or was skipped, so it has no time", row.benchmark);
            }
            let message =
                Some(row.get("error_message")).filter(|message| !message.is_null()).unwrap_or(row.get("skip_message"));
            let measured = cells![
                at + 1,
                row.status,
                row.times[0],
                row.times[1],
                row.get("iterations"),
                row.get("threads"),
                row.get("label"),
                message
            ];
            runs.push(Some(row.line), row.names().into_iter().chain(measured));
            in_order.push(row);
        }
        for row in group.iter().filter(|row| row.aggregate.is_some()) {
            let is_fraction = row.get("aggregate_unit") == Cell::Text("percentage");
            let (times, fractions) = if is_fraction { ([None; 2], row.times) } else { (row.times, [None; 2]) };
            aggregates.push(
                Some(row.line),
                row.names().into_iter().chain(cells![row.aggregate, times[0], times[1], fractions[0], fractions[1]]),
            );
        }
    }

    let mut tables = [benchmarks, runs, aggregates]
        .map(|table| table.read_from(&file.name, &[("suite", paths::stem(&file.name).into())]));
    let numeric = in_order
        .iter()
        .flat_map(|row| row.object)
        .filter(|(key, value)| value.is_number() && !NOT_COUNTERS.contains(&key.as_str()));
    let counters: IndexSet<&String> = numeric.map(|(key, _)| key).collect();
    if counters.len() > crate::base::limits::COLUMNS / 2 {
        return Err(file
            .error(format!("there are more than {} counters, which is the limit", crate::base::limits::COLUMNS / 2)));
    }
    for counter in counters {
        let mut name = snake_case(counter);
        while name.is_empty() || tables[1].find(&name).is_some() {
            name.insert_str(0, "counter_");
        }
        let values = in_order.iter().map(|row| row.get(counter).number().filter(|_| row.status == "ok")).collect();
        let before_place = tables[1].columns.len() - 2;
        tables[1].columns.insert(before_place, Column::new(name, values));
    }
    Ok(tables.into())
}
