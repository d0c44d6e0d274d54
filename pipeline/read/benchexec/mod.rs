//! BenchExec's result XML: a row for each run, with a name for each tool that tells it from the others.

mod tools;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use self::tools::name_tools;
use super::File;
use super::file::LineCounter;
use super::registry::{Method, Reader};
use super::sheet::{Sheet, numbers};
use crate::base::diagnostic::{Code, Result, Warnings, excerpt};
use crate::base::limits::NESTING;
use crate::data::{Role, status};
use crate::recipe::Format;

pub const READER: Reader = Reader {
    formats: &[Format::Benchexec],
    extensions: &["xml"],
    recognises: |file| file.text().trim_start().starts_with('<') && file.has("<result"),
    large_tables: &[],
    roles: &[
        ("tool", Role::Tool),
        ("benchmark", Role::Benchmark),
        ("status", Role::Status),
        ("outcome", Role::Outcome),
        ("category", Role::Outcome),
        ("expected_verdict", Role::Label),
        ("cputime", Role::Time),
        ("walltime", Role::Time),
        ("time_limit", Role::TimeLimit),
        ("memory_limit", Role::Condition),
        ("cpu_cores", Role::Condition),
    ],
    method: Method::Sheet {
        read: |file, _, warnings| Ok(vec![read(file, warnings)?]),
        combine: |sheets, request, warnings| {
            name_tools(super::sheet::typed_as_written(sheets, request, warnings)?, warnings)
        },
    },
};

type Fields = Vec<(String, String)>;

const LEADING: [&str; 8] = ["benchmark", "property", "status", "category", "outcome", "cputime", "walltime", "memory"];
/// Each with the unit it is converted to, and the factor.
const UNITS: [(&str, &str, f64); 11] = [
    ("ms", "s", 1e-3),
    ("s", "s", 1.0),
    ("min", "s", 60.0),
    ("h", "s", 3600.0),
    ("kB", "B", 1e3),
    ("KB", "B", 1e3),
    ("MB", "B", 1e6),
    ("GB", "B", 1e9),
    ("B", "B", 1.0),
    ("J", "J", 1.0),
    ("W", "W", 1.0),
];

fn get<'a>(fields: &'a Fields, name: &str) -> &'a str {
    fields.iter().find(|field| field.0 == name).map_or("", |field| &field.1)
}

fn attributes(element: &BytesStart) -> Result<Fields, quick_xml::Error> {
    let read = |attribute: Result<quick_xml::events::attributes::Attribute, _>| {
        let attribute = attribute.map_err(quick_xml::Error::InvalidAttr)?;
        Ok((attribute.key.0.to_owned(), attribute.normalized_value(XmlVersion::Implicit1_0)?.trim().to_owned()))
    };
    element.attributes().with_checks(false).map(read).collect()
}

/// `60.8s` or `3000 MB` as a number in its base unit.
fn without_unit(text: &str) -> Option<(String, &'static str)> {
    UNITS.iter().find_map(|&(suffix, unit, factor)| {
        let digits = text.strip_suffix(suffix)?.trim_end();
        let number = numbers::plain(digits)?;
        Some((if factor == 1.0 { digits.to_owned() } else { (number * factor).to_string() }, unit))
    })
}

/// `category` lumps timeouts with crashes, and `status` does not know right from wrong.
fn outcome(status: &str, category: &str) -> &'static str {
    let status = status.to_lowercase();
    match category {
        _ if status.is_empty() => "",
        "correct" => "correct",
        "correct-unconfirmed" => "unconfirmed",
        "wrong" => "wrong",
        _ if status.starts_with("timeout") => "timeout",
        _ if status.starts_with("out of") => "memout",
        "unknown" => "unknown",
        "missing" | "" if !status::looks_failed(&status) => "unchecked",
        _ => "error",
    }
}

/// What all runs of a file share.
fn run_set(result: &Fields) -> Fields {
    // `name` is `DEFINITION.BLOCK`, or either alone.
    let name = get(result, "name");
    let block = get(result, "block");
    let definition = if name == block { "" } else { name.strip_suffix(&format!(".{block}")).unwrap_or(name) };
    let renamed = [
        ("tool_name", "tool"),
        ("version", "version"),
        ("suite", "benchmarkname"),
        ("block", "block"),
        ("date", "date"),
        ("options", "options"),
        ("time_limit", "timelimit"),
        ("memory_limit", "memlimit"),
        ("cpu_cores", "cpuCores"),
    ];
    let fields = renamed
        .into_iter()
        .map(|(column, attribute)| (column, get(result, attribute)))
        .chain([("run_definition", definition)]);
    fields.map(|(column, value)| (column.to_owned(), value.to_owned())).collect()
}

/// A `<run>` element.
struct Run {
    line: usize,
    attributes: Fields,
    columns: Fields,
}

impl Run {
    fn add_column(&mut self, column: &Fields) {
        let title = match get(column, "title") {
            "memUsage" => "memory",
            title => title,
        };
        self.columns.push((title.to_lowercase(), get(column, "value").to_owned()));
    }
}

fn add_run(sheet: &mut Sheet, run: Run, shared: &Fields) -> Result<()> {
    let Run { line, attributes, mut columns } = run;
    let derived = [
        ("benchmark", get(&attributes, "name")),
        ("property", get(&attributes, "properties")),
        ("expected_verdict", get(&attributes, "expectedVerdict")),
        ("outcome", outcome(get(&columns, "status"), get(&columns, "category"))),
    ];
    let mut record: Fields = LEADING.iter().map(|&name| (name.to_owned(), String::new())).collect();
    record.append(&mut columns);
    for (name, value) in derived {
        record.push((name.to_owned(), value.to_owned()));
    }
    record.extend_from_slice(shared);
    for (name, value) in &mut record {
        let is_text =
            matches!(name.as_str(), "benchmark" | "version" | "suite" | "block" | "options" | "run_definition");
        if !is_text && let Some((number, unit)) = without_unit(value) {
            *value = number;
            if sheet.len() < 2 {
                sheet.set_unit(name, unit);
            }
        } else if matches!(name.as_str(), "cputime" | "walltime" | "memory")
            && !value.is_empty()
            && numbers::plain(value).is_none()
        {
            return Err(
                sheet.error_at(line, format!("`{name}` must be a number with its unit, but is {}", excerpt(value)))
            );
        }
    }
    sheet.push_record(line, &record)
}

fn read(file: &File, warnings: &mut Warnings) -> Result<Sheet> {
    let text = file.text()?;
    let mut reader = quick_xml::Reader::from_str(&text);
    let mut lines = LineCounter::new(&text);
    let mut sheet = Sheet::new(file);
    reader.config_mut().expand_empty_elements = true;
    let mut depth = 0;
    let mut shared = None;
    let mut run = None::<Run>;
    loop {
        let line = lines.at(reader.buffer_position() as usize);
        let malformed = |error: quick_xml::Error| file.error_at(line, format!("this is not well-formed XML: {error}"));
        match reader.read_event().map_err(malformed)? {
            Event::Start(element) => {
                depth += 1;
                match (depth, element.name().0, &mut run) {
                    (1, "result", _) => shared = Some(run_set(&attributes(&element).map_err(malformed)?)),
                    (1, other, _) => {
                        return Err(file.error_at(line, format!("the root is <{other}>, not BenchExec's <result>")));
                    }
                    (2, "run" | "sourcefile", _) => {
                        let attributes = attributes(&element).map_err(malformed)?;
                        run = Some(Run { line, attributes, columns: Vec::new() });
                    }
                    (3, "column", Some(run)) => run.add_column(&attributes(&element).map_err(malformed)?),
                    _ if depth > NESTING => {
                        let cause = format!("the XML is nested more than {NESTING} deep, which is the limit");
                        return Err(file.error_at(line, cause));
                    }
                    _ => {}
                }
            }
            Event::End(_) => {
                depth = depth.saturating_sub(1);
                if depth == 1
                    && let Some(run) = run.take()
                    && let Some(shared) = &shared
                {
                    if get(&run.columns, "status").is_empty() {
                        let place = format!("{}:{}", file.name, run.line);
                        warnings.case(Code::FailedRun, "a BenchExec run has no status: it was never run", place);
                    }
                    add_run(&mut sheet, run, shared)?;
                }
            }
            Event::Eof if depth > 0 => {
                return Err(file
                    .error_at(line, "the XML ends too early")
                    .help("the file may be cut off: write it again"));
            }
            Event::Eof if sheet.len() == 0 => return Err(file.error("the file holds no BenchExec runs")),
            Event::Eof => break,
            _ => {}
        }
    }
    for (name, unit) in [("cputime", "s"), ("walltime", "s"), ("memory", "B")] {
        sheet.set_unit(name, unit);
    }
    Ok(sheet)
}
