//! Logs. Without `lines` each file is a run, whose columns come from `key;value` lines and named regex groups.

pub mod records;
mod scan;
pub mod shapes;
mod tokens;

use std::sync::OnceLock;

use indexmap::IndexMap;
use regex::Regex;

use super::file::numbered;
use super::registry::{Method, Reader};
use super::sheet::{self, Sheet};
use super::{File, Request};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, excerpt};
use crate::frame::Table;
use crate::frame::names::snake_case;
use crate::recipe::{Format, LogLines, Source, Take};
use crate::sniff::numbers;
use crate::sniff::role::holds_statuses;
use crate::sniff::status::{Meaning, meaning};

pub const READER: Reader = Reader {
    formats: &[Format::Log],
    extensions: &["log", "txt", "out"],
    recognises: |file| file.is_named(READER.extensions) || file.is_text(),
    roles: &[],
    method: Method::Sheet { read: |file, request, warnings| Ok(vec![read(file, request, warnings)?]), combine },
};

const SEPARATORS: [char; 3] = [';', '=', ':'];
pub const CUT_LINE: &str = "a log's last line was cut off, and is left out";
pub const MAYBE_CUT_LINE: &str = "a log's last line has no line end, so its value may be cut";

/// What follows `key` and a separator on a line. A line that is the key alone has an empty value.
#[inline]
pub fn value_after<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let starts_so = line.as_bytes().get(..key.len())?.iter().zip(key.bytes()).all(|(a, b)| a.eq_ignore_ascii_case(&b));
    if !starts_so {
        return None;
    }
    let rest = line.get(key.len()..)?.trim_ascii_start();
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(SEPARATORS).map(str::trim_ascii) }
}

fn key_and_value(line: &str) -> Option<(&str, &str)> {
    line.split_once(SEPARATORS).filter(|(key, _)| key.len() <= 40 && key.starts_with(char::is_alphabetic))
}

/// Whether a source without `keys` would find a value in it.
pub fn has_keys(text: &str) -> bool {
    text.lines().any(|line| key_and_value(line.trim()).is_some())
}

fn is_result(value: &str) -> bool {
    let is_number = value.starts_with(|c: char| c.is_ascii_digit() || "-.".contains(c));
    is_number || (!value.contains(' ') && meaning(value) != Meaning::Unrecognised)
}

/// The values met for one column.
#[derive(Default)]
struct Tally<'a> {
    /// `None` if the recipe does not say, which takes the last.
    take: Option<Take>,
    /// Some line has it, though maybe cut off.
    is_matched: bool,
    count: usize,
    text: &'a str,
    sum: f64,
    /// Of the value that is kept, or of the first that is summed or counted.
    line: Option<usize>,
    /// A number or a status was replaced by something else.
    lost_result: bool,
}

impl<'a> Tally<'a> {
    fn new(take: Option<Take>) -> Self {
        Self { take, ..Self::default() }
    }

    /// False, and no change, if a value to be summed is no number.
    fn add(&mut self, value: &'a str, line: usize) -> bool {
        match self.take {
            Some(Take::Sum) => {
                let Some(x) = numbers::plain(value) else { return false };
                self.sum += x;
            }
            Some(Take::Count) => {}
            Some(Take::First) if self.count > 0 => {}
            Some(Take::First | Take::Last) | None => {
                self.lost_result |= self.text != value && is_result(self.text);
                self.text = value;
                self.line = Some(line);
            }
        }
        self.line.get_or_insert(line);
        self.count += 1;
        true
    }

    fn cell(&self) -> String {
        match self.take {
            Some(Take::Count) => self.count.to_string(),
            Some(Take::Sum) if self.count > 0 => self.sum.to_string(),
            _ => self.text.to_owned(),
        }
    }
}

/// A source's keys and patterns, ready for use.
pub struct Rules {
    /// Each column with the key that fills it.
    keys: Vec<(String, String)>,
    patterns: Vec<Regex>,
    /// The columns of both; none if every key fills its own.
    columns: IndexMap<String, Option<Take>>,
    take: Option<Take>,
    records: Option<records::Rules>,
    around_reports: OnceLock<Result<LinePatterns>>,
}

/// A source's `context` and `lines`, for a format whose records are a tool's reports.
pub struct LinePatterns {
    pub context: Vec<Regex>,
    pub lines: Vec<Regex>,
}

impl LinePatterns {
    fn new(source: &Source) -> Result<Self> {
        let compiled = |lines: &LogLines| lines.iter().map(|line| Ok(line.compiled()?.regex)).collect::<Result<_>>();
        Ok(Self { context: compiled(&source.log.context)?, lines: compiled(&source.log.lines)? })
    }
}

impl Rules {
    pub fn new(source: &Source) -> Result<Self> {
        let options = &source.log;
        let mut rules = Self {
            keys: Vec::new(),
            patterns: Vec::new(),
            columns: IndexMap::new(),
            take: options.take,
            records: records::Rules::new(options)?,
            around_reports: OnceLock::new(),
        };
        for (column, spec) in &options.keys {
            rules.keys.push((column.clone(), spec.key.clone()));
            rules.columns.insert(column.clone(), spec.take.or(options.take));
        }
        for spec in &options.patterns {
            let regex = spec.compiled()?;
            for name in regex.capture_names().flatten() {
                rules.columns.insert(name.to_owned(), spec.take.or(options.take));
            }
            rules.patterns.push(regex);
        }
        Ok(rules)
    }

    pub fn around_reports(&self, source: &Source) -> Result<&LinePatterns> {
        self.around_reports.get_or_init(|| LinePatterns::new(source)).as_ref().map_err(Clone::clone)
    }

    pub fn columns(&self) -> Vec<String> {
        self.records.iter().flat_map(records::Rules::columns).chain(self.columns.keys()).cloned().collect()
    }

    /// The rules for records, if no key needs the whole file in memory.
    pub fn streamed(&self) -> Option<&records::Rules> {
        self.records.as_ref().filter(|_| self.columns.is_empty())
    }

    /// The columns that a line gives a value to.
    fn values<'a>(&self, line: &'a str) -> Vec<(String, &'a str)> {
        let mut values = Vec::new();
        if self.columns.is_empty()
            && let Some((key, value)) = key_and_value(line)
        {
            values.push((snake_case(key), value.trim()));
        }
        for (column, key) in &self.keys {
            if let Some(value) = value_after(line, key) {
                values.push((column.clone(), value));
            }
        }
        for regex in &self.patterns {
            for captures in regex.captures_iter(line) {
                let names = regex.capture_names().flatten();
                values.extend(names.filter_map(|name| Some((name.to_owned(), captures.name(name)?.as_str()))));
            }
        }
        values
    }
}

/// Beside `lines`, what `keys` and `patterns` give holds for all of a file's records.
fn read(file: &File, request: &Request, warnings: &mut Warnings) -> Result<Sheet> {
    let rules = &request.log_rules;
    let Some(records) = &rules.records else { return as_one_run(file, rules, warnings) };
    let mut sheet = records.read_text(file, warnings)?;
    if !rules.columns.is_empty() {
        let shared = as_one_run(file, rules, warnings)?;
        for (position, name) in shared.names().enumerate() {
            let cell = shared.cells(position).next().expect("a file is one row");
            let own = sheet.append_column(name, &vec![cell; sheet.len()])?;
            sheet.value_lines.extend(shared.value_lines.get(&position).map(|&line| (own, line)));
        }
    }
    Ok(sheet)
}

/// What the keys and patterns find in some lines. `unfinished` is a last line without a line end.
fn tally<'a>(
    file: &File,
    lines: impl Iterator<Item = (usize, &'a str)>,
    unfinished: Option<usize>,
    rules: &Rules,
    warnings: &mut Warnings,
) -> Result<IndexMap<String, Tally<'a>>> {
    let mut tallies: IndexMap<String, Tally> =
        rules.columns.iter().map(|(name, &take)| (name.clone(), Tally::new(take))).collect();
    for (number, line) in lines {
        for (column, value) in rules.values(line.trim()) {
            let tally = tallies.entry(column.clone()).or_insert(Tally::new(rules.take));
            let is_last = Some(number) == unfinished;
            let is_cut = is_last && value.is_empty() && tally.take != Some(Take::Count);
            let used = !is_cut && tally.add(value, number);
            tally.is_matched = true;
            if is_last {
                warnings.case(
                    Code::CutOff,
                    if used { MAYBE_CUT_LINE } else { CUT_LINE },
                    format_args!("{}:{number}", file.name),
                );
            } else if !used {
                return Err(file.error_at(number, format!("`{column}` is summed, but {} is no number", excerpt(value))));
            }
        }
    }
    for (name, tally) in &tallies {
        // Where every key is taken, lines such as `Info: ...` repeat by nature.
        if tally.take.is_none()
            && tally.count > 1
            && (tally.lost_result || holds_statuses(name) || !rules.columns.is_empty())
        {
            let warning =
                Diagnostic::new(Code::RepeatedMatch, "a log gives a value several times, and only the last counts")
                    .help("if each is a run, give an example of its line in `lines`; else say which counts with `take`: \"first\", \"last\", \"sum\" or \"count\"");
            warnings.add_case(warning, format_args!("`{name}` in {} ({} times)", file.name, tally.count));
        }
    }
    Ok(tallies)
}

/// The cells that a source's `keys` and `patterns` give to a run that has these lines.
pub fn given_keys(
    file: &File,
    lines: &[(usize, &str)],
    rules: &Rules,
    warnings: &mut Warnings,
) -> Result<Vec<(String, String)>> {
    if rules.columns.is_empty() {
        return Ok(Vec::new());
    }
    let tallies = tally(file, lines.iter().copied(), None, rules, warnings)?;
    Ok(tallies.into_iter().map(|(name, tally)| (name, tally.cell())).collect())
}

fn as_one_run(file: &File, rules: &Rules, warnings: &mut Warnings) -> Result<Sheet> {
    let text = file.lossy_text();
    file.check_line_lengths(&text)?;
    let unfinished = (!text.ends_with('\n')).then(|| text.lines().count());
    let tallies = tally(file, numbered(&text), unfinished, rules, warnings)?;
    if !tallies.values().any(|tally| tally.is_matched) {
        warnings.case(Code::EmptyFile, "nothing in a log matches, so its run has no values", &file.name);
    }

    let mut sheet = Sheet::new(file);
    let record: Vec<_> = tallies.iter().map(|(name, tally)| (name, tally.cell())).collect();
    sheet.push_record(tallies.values().filter_map(|tally| tally.line).min().unwrap_or(1), &record)?;
    for (position, tally) in tallies.values().enumerate() {
        if let Some(line) = tally.line {
            sheet.value_lines.insert(position, line);
        }
    }
    Ok(sheet)
}

fn combine(sheets: Vec<Sheet>, request: &Request, warnings: &mut Warnings) -> Result<Table> {
    let mut first_key = 0;
    if let Some(records) = &request.log_rules.records {
        records.check_all_match(&sheets, warnings)?;
        first_key = records.columns().count();
    }
    let any_match = sheets.iter().any(|sheet| !sheet.value_lines.is_empty());
    for (position, (name, take)) in request.log_rules.columns.iter().enumerate() {
        let is_matched = sheets.iter().any(|sheet| sheet.value_lines.contains_key(&(first_key + position)));
        if any_match && !is_matched && *take != Some(Take::Count) {
            let warning =
                Diagnostic::new(Code::UnmatchedName, format!("no line of any log gives `{name}`, so it is NULL"));
            warnings.add(warning.help("correct its key or pattern; `benchtex inspect` lists the keys of a log"));
        }
    }
    let mut table = sheet::typed(sheets, request, warnings)?;
    if request.log_rules.records.is_some() {
        super::describe::as_counter(&mut table, records::POSITION);
    }
    Ok(table)
}
