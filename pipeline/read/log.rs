//! Logs: each file is a run, whose columns come from `key;value` lines and named regex groups.

use indexmap::IndexMap;
use regex::Regex;

use super::File;
use super::file::numbered;
use super::registry::{Method, Reader};
use super::sheet::{Sheet, numbers};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, excerpt};
use crate::data::names::snake_case;
use crate::recipe::Format;
use crate::recipe::{Source, Take};

pub const READER: Reader = Reader {
    formats: &[Format::Log],
    extensions: &["log", "txt", "out"],
    recognises: |file| file.is_named(READER.extensions),
    large_tables: &[],
    roles: &[],
    method: Method::Sheet {
        read: |file, request, warnings| read(file, &request.log_rules, warnings),
        combine: super::sheet::typed,
    },
};

const SEPARATORS: [char; 3] = [';', '=', ':'];
pub const CUT_LINE: &str = "a log's last line was cut off, and is left out";
pub const MAYBE_CUT_LINE: &str = "a log's last line has no line end, so its value may be cut";

/// What follows `key` and a separator on a line. A line that is the key alone has an empty value.
#[inline]
pub fn value_after<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let starts_so = line.as_bytes().get(..key.len())?.iter().zip(key.bytes()).all(|(a, b)| a.eq_ignore_ascii_case(&b));
    let rest = line.get(key.len()..).filter(|_| starts_so)?.trim_ascii_start();
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(SEPARATORS).map(str::trim_ascii) }
}

/// The values met for one key.
#[derive(Clone, Copy, Debug, Default)]
struct Tally<'a> {
    count: usize,
    text: &'a str,
    sum: f64,
}

impl<'a> Tally<'a> {
    /// False, and no change, if a value to be summed is no number.
    fn add(&mut self, value: &'a str, take: Take) -> bool {
        match take {
            Take::Sum => match numbers::plain(value) {
                Some(x) => self.sum += x,
                None => return false,
            },
            Take::First if self.count > 0 => {}
            _ => self.text = value,
        }
        self.count += 1;
        true
    }

    fn cell(&self, take: Take) -> String {
        match take {
            Take::Count => self.count.to_string(),
            Take::Sum if self.count > 0 => self.sum.to_string(),
            _ => self.text.to_owned(),
        }
    }
}

/// A source's keys and patterns, ready for use.
pub struct Rules {
    keys: Vec<(String, String, Take)>,
    patterns: Vec<(Regex, Take)>,
    take: Take,
}

impl Rules {
    pub fn new(source: &Source) -> Result<Self> {
        let keys = source
            .log
            .keys
            .iter()
            .map(|(column, spec)| (column.clone(), spec.key.clone(), spec.take.unwrap_or(source.log.take)));
        let mut rules = Self { keys: keys.collect(), patterns: Vec::new(), take: source.log.take };
        for spec in &source.log.patterns {
            let regex = super::find::regex(&spec.regex)?;
            if regex.capture_names().flatten().next().is_none() {
                return Err(Diagnostic::new(
                    Code::BadRecipe,
                    format!("the pattern `{}` has no named group", spec.regex),
                )
                .help("name what to keep: `(?<time>[0-9.]+)`"));
            }
            rules.patterns.push((regex, spec.take.unwrap_or(source.log.take)));
        }
        Ok(rules)
    }

    fn takes(&self) -> impl Iterator<Item = (&str, Take)> {
        let groups =
            self.patterns.iter().flat_map(|(regex, take)| regex.capture_names().flatten().map(|name| (name, *take)));
        self.keys.iter().map(|(column, _, take)| (column.as_str(), *take)).chain(groups)
    }

    pub fn columns(&self) -> Vec<String> {
        self.takes().map(|(name, _)| name.to_owned()).collect()
    }

    /// The columns that a line gives a value to.
    fn values<'a>(&self, line: &'a str) -> Vec<(String, &'a str)> {
        if self.keys.is_empty() && self.patterns.is_empty() {
            let is_key = |key: &str| key.len() <= 40 && key.starts_with(char::is_alphabetic);
            let pair = line.split_once(SEPARATORS).filter(|(key, _)| is_key(key));
            return Vec::from_iter(pair.map(|(key, value)| (snake_case(key), value.trim())));
        }
        let mut values: Vec<_> =
            self.keys.iter().filter_map(|(column, key, _)| Some((column.clone(), value_after(line, key)?))).collect();
        for (regex, _) in &self.patterns {
            for captures in regex.captures_iter(line) {
                values.extend(
                    regex
                        .capture_names()
                        .flatten()
                        .filter_map(|name| Some((name.to_owned(), captures.name(name)?.as_str()))),
                );
            }
        }
        values
    }
}

fn read(file: &File, rules: &Rules, warnings: &mut Warnings) -> Result<Sheet> {
    let text = file.lossy_text();
    file.check_line_lengths(&text)?;
    let unfinished = (!text.ends_with('\n')).then(|| text.lines().count());
    let mut tallies: IndexMap<String, (Tally, Take)> =
        rules.takes().map(|(name, take)| (name.to_owned(), (Tally::default(), take))).collect();
    let mut first_line = None;
    for (number, line) in numbered(&text) {
        for (column, value) in rules.values(line.trim()) {
            let (tally, take) = tallies.entry(column.clone()).or_insert((Tally::default(), rules.take));
            let is_last = Some(number) == unfinished;
            let used = !(is_last && value.is_empty() && *take != Take::Count) && tally.add(value, *take);
            first_line.get_or_insert(number);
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
    if first_line.is_none() {
        warnings.case(Code::EmptyFile, "nothing in a log matches, so its run has no values", &file.name);
    }
    let record: Vec<_> = tallies.iter().map(|(name, (tally, take))| (name, tally.cell(*take))).collect();
    let mut sheet = Sheet::new(file);
    sheet.push_record(first_line.unwrap_or(1), &record)?;
    Ok(sheet)
}
