//! hyperfine's `--export-json`, in the layouts of 1.x and 2.0: a row for each timed run.

use indexmap::IndexMap;
use serde_json::Value;

use crate::base::diagnostic::{Code, Result, Warnings};
use crate::base::paths;
use crate::data::Role;
use crate::data::names::snake_case;
use crate::read::File;
use crate::read::json::{Document, Object, cell_text};
use crate::read::registry::{Method, Reader};
use crate::read::sheet::Sheet;
use crate::recipe::Format;

pub const READER: Reader = Reader {
    formats: &[Format::Hyperfine],
    extensions: &["json", "jsonl", "ndjson"],
    recognises: |file| file.is_json() && ["\"results\"", "\"command\"", "\"stddev\""].iter().all(|key| file.has(key)),
    large_tables: &[],
    roles: &[("status", Role::Status), ("exit_code", Role::ExitCode), ("run", Role::Repetition), ("time", Role::Time)],
    method: Method::Sheet {
        read: |file, _, warnings| Ok(vec![read(file, warnings)?]),
        combine: crate::read::sheet::typed_as_written,
    },
};

type Record = Vec<(String, String)>;

/// The columns that every file has; the others are its parameters and counters.
const COLUMNS: [&str; 11] = [
    "suite",
    "series",
    "command",
    "run",
    "status",
    "time",
    "raw_time",
    "exit_code",
    "user_time",
    "system_time",
    "memory_bytes",
];

/// What 2.0 adds where it can measure them.
const COUNTERS: [&str; 6] =
    ["cpu_time", "cpu_cycles", "instructions", "cache_references", "cache_misses", "branch_misses"];

/// Whether a column is no parameter.
pub fn is_own_column(name: &str) -> bool {
    COLUMNS.contains(&name) || COUNTERS.contains(&name)
}

fn command(result: &Object) -> String {
    result.get("name").or(result.get("command")).map(cell_text).unwrap_or_default()
}

fn parameters(result: &Object) -> Record {
    let named = |(name, value): (&String, &Value)| {
        let name = snake_case(name);
        let name = if is_own_column(&name) { format!("param_{name}") } else { name };
        (name, cell_text(value.get("value").unwrap_or(value)))
    };
    result.get("parameters").and_then(Value::as_object).into_iter().flatten().map(named).collect()
}

/// The words that all commands share, with `*` for those that a parameter changes.
fn shared_words(commands: &[String]) -> String {
    let words: Vec<Vec<&str>> = commands.iter().map(|command| command.split(' ').collect()).collect();
    let shared = |(at, word): (usize, &&'_ str)| {
        if words.iter().all(|other| other.get(at) == Some(word)) { word.to_string() } else { "*".to_owned() }
    };
    words[0].iter().enumerate().map(shared).collect::<Vec<_>>().join(" ")
}

/// In a parameter scan, the n-th command of every value is one series.
fn series(results: &[(usize, Object)]) -> Vec<String> {
    let (mut seen, mut commands) = (IndexMap::<Record, usize>::new(), Vec::<Vec<String>>::new());
    let mut positions = Vec::new();
    for (_, result) in results {
        let count = seen.entry(parameters(result)).or_default();
        commands.resize(commands.len().max(*count + 1), Vec::new());
        commands[*count].push(command(result));
        positions.push(*count);
        *count += 1;
    }
    let mut names: IndexMap<String, usize> = IndexMap::new();
    let numbered = |name: String| match *names.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
        1 => name,
        count => format!("{name} ({count})"),
    };
    let names: Vec<String> = commands.iter().map(|commands| shared_words(commands)).map(numbered).collect();
    positions.into_iter().map(|position| names[position].clone()).collect()
}

fn runs_of_version_1(result: &Object) -> Option<Vec<Record>> {
    let run = |(at, time): (usize, &Value)| {
        let nth = |key: &str| result.get(key).and_then(|values| values.get(at));
        let fields = [
            ("raw_time", Some(time)),
            ("exit_code", nth("exit_codes")),
            ("user_time", result.get("user")),
            ("system_time", result.get("system")),
            ("memory_bytes", nth("memory_usage_byte")),
        ];
        fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), cell_text(value?)))).collect()
    };
    Some(result.get("times")?.as_array()?.iter().enumerate().map(run).collect())
}

fn runs_of_version_2(result: &Object) -> Option<Vec<Record>> {
    let field = |(name, metric): (&String, &Value)| {
        let name = match name.as_str() {
            "time_wall_clock" => "raw_time",
            "time_user" => "user_time",
            "time_system" => "system_time",
            "time_cpu" => "cpu_time",
            "memory_peak_resident" => "memory_bytes",
            other => other,
        };
        let in_base_unit =
            metric.get("unit").and_then(Value::as_str).is_none_or(|unit| ["second", "byte"].contains(&unit));
        in_base_unit.then(|| (name.to_owned(), cell_text(metric.get("value").unwrap_or(metric))))
    };
    result.get("measurements")?.as_array()?.iter().map(|run| run.as_object()?.iter().map(field).collect()).collect()
}

fn read(file: &File, warnings: &mut Warnings) -> Result<Sheet> {
    let results = Document::new(file)?.objects_at("results")?;
    let mut sheet = Sheet::new(file);
    for ((line, result), series) in results.iter().zip(series(&results)) {
        let unreadable = || {
            file.error_at(*line, "this result has neither `times` nor `measurements` in seconds")
                .help("export it again with hyperfine's `--export-json`")
        };
        for (at, run) in runs_of_version_1(result)
            .or_else(|| runs_of_version_2(result))
            .ok_or_else(unreadable)?
            .into_iter()
            .enumerate()
        {
            let field = |name: &str| run.iter().find(|field| field.0 == name).map(|field| field.1.clone());
            let time = field("raw_time")
                .filter(|time| crate::read::sheet::numbers::plain(time).is_some())
                .ok_or_else(unreadable)?;
            let succeeded = field("exit_code").is_none_or(|code| code == "0");
            if !succeeded {
                warnings.case(
                    Code::FailedRun,
                    "a run exited with an error, so its `time` is NULL",
                    format_args!("{}:{line}", file.name),
                );
            }
            let (status, time) = if succeeded { ("ok", time) } else { ("failed", String::new()) };
            let values = [
                paths::stem(&file.name).to_owned(),
                series.clone(),
                command(result),
                (at + 1).to_string(),
                status.to_owned(),
                time,
            ];
            let absent = std::iter::repeat(String::new());
            let mut record: Record =
                COLUMNS.iter().map(|&name| name.to_owned()).zip(values.into_iter().chain(absent)).collect();
            record.extend(parameters(result).into_iter().chain(run));
            sheet.push_record(*line, &record)?;
        }
    }
    if sheet.len() == 0 {
        return Err(file.error("the file holds no runs"));
    }
    for name in ["time", "raw_time", "user_time", "system_time", "cpu_time"].iter() {
        sheet.set_unit(name, "s");
    }
    Ok(sheet)
}
