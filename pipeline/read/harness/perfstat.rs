//! The reports of `perf stat`, as text or with `-x`.

use std::sync::LazyLock;

use indexmap::{IndexMap, IndexSet};
use regex::Regex;

use super::blocks::{self, Block, KILLED, Reading, UNFINISHED};
use super::measurement::nanoseconds_in;
use super::{Metric, Output};
use crate::base::diagnostic::{Code, Result, Warnings, excerpt};
use crate::base::pattern;
use crate::cells;
use crate::frame::names::snake_case;
use crate::frame::{Role, TableBuilder};
use crate::read::file::numbered;
use crate::read::registry::{Method, Reader};
use crate::read::{File, Request};
use crate::recipe::{DecimalMark, Format};
use crate::sniff::numbers::{self, MarkCounts};

pub const READER: Reader = Reader {
    formats: &[Format::Perfstat],
    extensions: &["txt", "log", "out", "err", "csv", "perf", "stat"],
    recognises: |file| {
        file.has(HEADING)
            || file.has(INTERVAL_HEADING)
            || (!file.is_json() && file.text().lines().take(50).any(is_surely_separated))
    },
    roles: &[
        ("command", Role::Label),
        ("suite", Role::Label),
        ("position", Role::Repetition),
        ("status", Role::Status),
        ("event", Role::Label),
    ],
    method: Method::Harness { read, settle: super::AS_READ },
};

/// A row for each line of a report.
pub const EVENTS: &str = "events";
const HEADING: &str = "Performance counter stats for ";
const INTERVAL_HEADING: &str = "counts unit events";
/// The events that are the times of the process, each with its column.
const TIMES: [(&str, &str); 6] = [
    ("time elapsed", "time"),
    ("duration_time", "time"),
    ("user", "user_time"),
    ("user_time", "user_time"),
    ("sys", "system_time"),
    ("system_time", "system_time"),
];

/// What perf says of a command that a signal ended, after the command's name.
const SIGNALS: [&str; 14] = [
    "Hangup",
    "Quit",
    "Illegal instruction",
    "Trace/breakpoint trap",
    "Aborted",
    "Bus error",
    "Floating point exception",
    "Killed",
    "Segmentation fault",
    "Broken pipe",
    "Alarm clock",
    "Terminated",
    "CPU time limit exceeded",
    "File size limit exceeded",
];

/// With the interval and the CPU in front, and `separator` for each `SEP`.
fn compiled(separator: &str, pattern: &str) -> Regex {
    let lead = r"^\s*(?:(?<interval>[0-9]+\.[0-9]{9})SEP)?(?:(?<cpu>CPU[0-9]+|[SN][0-9][-A-Z0-9]*SEP[0-9]+)SEP)?";
    pattern::constant(&format!("{lead}{pattern}").replace("SEP", separator))
}

/// `VALUE [UNIT] EVENT [# METRIC] [( +- P% )] [(Q%)]`. Some locales group digits with blanks.
static PRINTED: LazyLock<Regex> = LazyLock::new(|| {
    compiled(
        r"\s+",
        concat!(
            r"(?<value><not (?:supported|counted)>|[0-9](?:[0-9.,'’\u{a0}\u{202f}]| [0-9]{3}\b)*)(?: \+- [0-9.,]+)? +",
            r"(?:(?<unit>msec|ns|seconds|Joules|MiB|Bytes) +)?(?<event>time elapsed|[A-Za-z_]\S*(?: \(msec\))?)",
            r"\s*(?:$|[#(].*$|\S+\s+#.*$)"
        ),
    )
});
/// `VALUE,UNIT,EVENT[,P%],NANOSECONDS,Q`. The name of an event may have commas between its slashes.
static SEPARATED: LazyLock<Regex> = LazyLock::new(|| {
    compiled(
        r"[,;\t|]",
        concat!(
            r"(?<value><not (?:supported|counted)>|[0-9]+(?:[.,][0-9]+)?)SEP(?<unit>[A-Za-z]*)SEP",
            r"(?<event>[A-Za-z_][^,;\t|/]*(?:/[^/]*/[a-zA-Z]*)?)SEP(?:(?<error>[0-9]+[.,][0-9]+)%SEP)?",
            r"[0-9]+SEP(?<counted>[0-9]{1,3}[.,][0-9]{2})(?:SEP|$)"
        ),
    )
});
static ERROR: LazyLock<Regex> = LazyLock::new(|| pattern::constant(r"\( *\+- *([0-9.,]+)% *\)"));
static COUNTED: LazyLock<Regex> = LazyLock::new(|| pattern::constant(r"[(\[] *([0-9.,]+)%[)\]]"));

/// A table of the user's may have such cells too, but hardly these events.
fn is_surely_separated(line: &str) -> bool {
    let is_usual = |event: &str| {
        ["clock", "cycles", "instructions", "faults", "misses", "_time", "/"].iter().any(|word| event.contains(word))
    };
    line.len() < 1000 && SEPARATED.captures(line).is_some_and(|found| is_usual(&found["event"]))
}

/// An event's line, as it is written.
struct Event<'a> {
    line: usize,
    interval: Option<&'a str>,
    cpu: Option<&'a str>,
    value: &'a str,
    unit: &'a str,
    name: &'a str,
    /// The standard error of the mean, and the share of the time that it was counted: both in percent.
    error: Option<&'a str>,
    counted: Option<&'a str>,
}

impl<'a> Event<'a> {
    fn parse(pattern: &Regex, number: usize, line: &'a str) -> Option<Self> {
        let found = pattern.captures(line)?;
        let part = |name: &str| found.name(name).map(|part| part.as_str());
        let (name, unit) = match part("event")?.strip_suffix(" (msec)") {
            Some(name) => (name, "msec"),
            None => (part("event")?, part("unit").unwrap_or("")),
        };
        let (interval, cpu, value) = (part("interval"), part("cpu"), part("value")?);
        let mut event =
            Self { line: number, interval, cpu, value, unit, name, error: part("error"), counted: part("counted") };
        event.add_remarks(line);
        Some(event)
    }

    fn add_remarks(&mut self, line: &'a str) {
        let first = |pattern: &Regex| Some(pattern.captures(line)?.get(1)?.as_str());
        self.error = self.error.or(first(&ERROR));
        self.counted = self.counted.or(first(&COUNTED));
    }

    fn number(&self, file: &File, mark: DecimalMark) -> Result<Result<f64, &'static str>> {
        if self.value.starts_with('<') {
            return Ok(Err(if self.value.contains("supported") { "unsupported" } else { "uncounted" }));
        }
        // Only what has a unit has decimals, so the marks in a count can but group its digits.
        let is_count = self.unit.is_empty() || self.unit == "ns";
        let bare = self.value.replace(['\'', '’', ' ', '\u{a0}', '\u{202f}'], "");
        let is_grouped = bare.rsplit([',', '.']).next().is_some_and(|last| last.len() == 3);
        let number = if is_count && is_grouped {
            numbers::plain(&bare.replace([',', '.'], ""))
        } else {
            numbers::parse(&bare, mark)
        };
        number.map(Ok).ok_or_else(|| file.error_at(self.line, format!("{} is no number", excerpt(self.value))))
    }
}

fn percent(text: Option<&str>) -> Option<f64> {
    numbers::plain(&text?.replace(',', "."))
}

struct Report<'a> {
    block: Block,
    events: Vec<Event<'a>>,
    /// Lines that are no events may stand in it: it has a heading, and has not yet come to its times.
    is_printed: bool,
}

impl Report<'_> {
    /// `above` is the last line before it that is not blank.
    fn new(line: usize, heading: Option<&str>, above: &str) -> Self {
        let mut block = Block::new(line);
        if above.trim_end().rsplit_once(": ").is_some_and(|(_, words)| SIGNALS.contains(&words)) {
            block.status = KILLED;
        }
        if let Some((command, rest)) = heading.and_then(|heading| heading.split_once('\'')?.1.rsplit_once('\'')) {
            block.command = Some(command.to_owned());
            block.runs =
                rest.trim_start_matches([' ', '(']).split_once(" runs").and_then(|(runs, _)| runs.parse().ok());
        }
        Self { block, events: Vec::new(), is_printed: heading.is_some() }
    }

    /// Whether an event can only be of the next run.
    fn is_over(&self, event: &Event) -> bool {
        let stamp = |event: &Event| numbers::plain(event.interval?);
        let Some(last) = self.events.last() else { return false };
        let mut of_interval = self.events.iter().rev().take_while(|own| own.interval == event.interval);
        stamp(event) < stamp(last) || of_interval.any(|own| own.name == event.name && own.cpu == event.cpu)
    }
}

fn reports(text: &str) -> Vec<Report<'_>> {
    let mut reports: Vec<Report> = Vec::new();
    let mut above = "";
    for (number, line) in numbered(text).filter(|(_, line)| !line.trim().is_empty()) {
        let above = std::mem::replace(&mut above, line);
        if let Some((_, heading)) = line.split_once(HEADING) {
            reports.push(Report::new(number, Some(heading), above));
        } else if let Some(event) = Event::parse(&SEPARATED, number, line).or_else(|| {
            Event::parse(&PRINTED, number, line).filter(|event| event.interval.is_some() && event.unit != "seconds")
        }) {
            if reports.last().is_none_or(|report| report.is_printed || report.is_over(&event)) {
                reports.push(Report::new(number, None, above));
            }
            reports.last_mut().expect("there is one").events.push(event);
        } else if let Some(report) = reports.last_mut().filter(|report| report.is_printed) {
            let is_past_events = report.events.last().is_some_and(|event| event.unit == "seconds");
            match (Event::parse(&PRINTED, number, line), report.events.last_mut()) {
                (Some(event), _) if event.unit == "seconds" && TIMES.iter().any(|time| time.0 == event.name) => {
                    report.events.push(event)
                }
                (Some(event), _) if !is_past_events => report.events.push(event),
                // A further metric's line carries the remarks of the event above it.
                (None, Some(above)) if line.trim_start().starts_with('#') && !is_past_events => above.add_remarks(line),
                _ => {}
            }
        }
    }
    reports
}

/// The sum of an event over intervals and CPUs.
struct Total<'a> {
    unit: &'a str,
    value: Result<f64, &'static str>,
    error: Option<f64>,
}

fn reading(event: &str, total: &Total, runs: Option<i64>) -> Reading {
    let time = TIMES.iter().find(|(name, _)| Some(*name) == event.split(':').next()).zip(nanoseconds_in(total.unit));
    let mut reading = match time {
        Some(((_, name), nanoseconds)) => {
            let metric = Metric { is_primary: *name == "time", ..Metric::cost(name, "s") };
            Reading::new(
                name,
                metric,
                total.value.map(|time| if nanoseconds == 1e9 { time } else { time * nanoseconds / 1e9 }),
            )
        }
        None => {
            let unit = if total.unit == "msec" { "ms" } else { total.unit };
            Reading::new(&snake_case(event), Metric::cost(event, unit), total.value)
        }
    };
    // perf prints the standard error of the mean.
    if let (Ok(mean), Some(error), Some(runs)) = (reading.value, total.error, runs) {
        reading.stddev = Some(mean * error / 100.0 * (runs as f64).sqrt());
    }
    reading
}

/// Events that would share a column are numbered, but for the times, which are one thing by two names.
fn readings(totals: &IndexMap<(&str, usize), Total>, runs: Option<i64>) -> Vec<Reading> {
    let mut counts: IndexMap<String, usize> = IndexMap::new();
    let mut readings = Vec::new();
    for (&(event, nth), total) in totals {
        let mut reading = reading(event, total, runs);
        let count = counts.entry(reading.column.clone()).or_default();
        *count += 1;
        if *count > 1 {
            if TIMES.iter().any(|(_, column)| *column == reading.column) {
                continue;
            }
            reading.column += &format!("_{count}");
        }
        if nth > 1 {
            reading.metric.name += &format!(" #{nth}");
        }
        readings.push(reading);
    }
    readings
}

fn finish(file: &File, nth: usize, report: Report, mark: DecimalMark, table: &mut TableBuilder) -> Result<Block> {
    let Report { mut block, events, .. } = report;
    // An event may be asked for twice, as in two groups.
    let mut counts: IndexMap<_, usize> = IndexMap::new();
    let mut totals: IndexMap<(&str, usize), Total> = IndexMap::new();
    for event in &events {
        let value = event.number(file, mark)?;
        let interval = event.interval.and_then(numbers::plain);
        let unit = (!event.unit.is_empty()).then_some(event.unit);
        let status = value.err().unwrap_or("ok");
        let (error, counted) = (percent(event.error), percent(event.counted));
        table.push(
            Some(event.line),
            cells![nth, interval, event.cpu, event.name, status, value.ok(), unit, error, counted],
        );

        let is_part = event.interval.is_some() || event.cpu.is_some();
        let count = counts.entry((event.name, event.interval, event.cpu)).or_default();
        *count += 1;
        let total =
            totals.entry((event.name, *count)).or_insert(Total { unit: event.unit, value: Err("uncounted"), error });
        match (total.value, value) {
            (Ok(sum), Ok(more)) if is_part => *total = Total { unit: event.unit, value: Ok(sum + more), error: None },
            (Ok(_), _) => {}
            (Err(_), _) => total.value = value,
        }
        block.last_line = event.line;
        block.is_mean |= error.is_some();
    }
    block.is_mean |= block.runs.is_some();
    block.readings = readings(&totals, block.runs);
    // Without a wall time, the first event that was counted is what was asked for.
    if !block.readings.iter().any(|reading| reading.metric.is_primary) {
        match block.readings.iter_mut().find(|reading| reading.value.is_ok()) {
            Some(first) => first.metric.is_primary = true,
            None if events.is_empty() => block.status = UNFINISHED,
            None => {}
        }
    }
    block.cells.extend(block.runs.map(|runs| ("repeats", runs.to_string())));
    Ok(block)
}

/// Warns of the lines that start like an event and stand among events, or name one, but are none.
fn check_other_lines(file: &File, text: &str, reports: &[Report], warnings: &mut Warnings) {
    let events = || reports.iter().flat_map(|report| &report.events);
    let names: IndexSet<&str> = events().map(|event| event.name).collect();
    let taken: IndexSet<usize> = events().map(|event| event.line).collect();
    let mut within = IndexSet::new();
    for pair in reports.iter().flat_map(|report| report.events.windows(2)) {
        within.extend(pair[0].line + 1..pair[1].line);
    }
    for (number, line) in numbered(text).filter(|(number, _)| !taken.contains(number)) {
        let starts_like_one = line.trim_start().starts_with(|c: char| c.is_numeric() || c == '<');
        let names_one = line.split([',', ';', '|']).skip(1).any(|cell| names.contains(cell));
        // With intervals, a further metric's line has only the time stamp in front.
        let is_metric = line.contains(",,,") || line.contains(";;;") || line.split_whitespace().nth(1) == Some("#");
        if starts_like_one && (names_one || (within.contains(&number) && !is_metric)) {
            let place = format_args!("{}:{number}", file.name);
            warnings.case(Code::SkippedLine, "a line among perf's events is none, and is left out", place);
        }
    }
}

fn read(file: &File, request: &Request, warnings: &mut Warnings) -> Result<Output> {
    let text = file.lossy_text();
    file.check_line_lengths(&text)?;
    let reports = reports(&text);
    let with_decimals =
        reports.iter().flat_map(|report| &report.events).filter(|event| !["", "ns"].contains(&event.unit));
    let mark = MarkCounts::of(with_decimals.map(|event| event.value)).majority().unwrap_or(DecimalMark::Point);
    let mut events = TableBuilder::new(EVENTS, "block interval cpu event status value unit error_pct counted_pct");
    let mut blocks = Vec::new();
    check_other_lines(file, &text, &reports, warnings);
    for (nth, report) in (1..).zip(reports) {
        if report.is_printed && !report.events.is_empty() && report.events.iter().all(|event| event.unit != "seconds") {
            let place = format_args!("{}:{}", file.name, report.block.first_line);
            warnings.case(Code::CutOff, "a report of perf lacks its elapsed time", place);
        }
        blocks.push(finish(file, nth, report, mark, &mut events)?);
    }
    let mut output = blocks::output(file, &text, blocks, request, warnings)?;
    if request.wants(EVENTS) {
        output.tables.push(events.read_from(&file.name, &[]));
    }
    Ok(output)
}
