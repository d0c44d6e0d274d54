//! Logs. With `lines` each record is a row, and without it each file.

pub mod pattern;
pub mod records;
mod rules;
pub mod scan;
pub mod shapes;
mod tokens;
mod values;

use self::records::{Ending, Ends, Log, POSITION, assemble};
pub use self::rules::Rules;
use super::find::Found;
use super::registry::{Method, Reader};
use super::sheet::{self, Sheet};
use super::{File, Request};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, excerpt};
use crate::frame::{Role, Table};
use crate::recipe::{Format, Take};

pub const READER: Reader = Reader {
    formats: &[Format::Log],
    extensions: &["log", "txt", "out"],
    recognises: |file| file.is_named(READER.extensions) || file.is_text(),
    roles: &[(CRASH_OUTCOME, Role::Outcome), (CRASH_MESSAGE, Role::ErrorText)],
    method: Method::Sheet { read: |file, request, warnings| Ok(vec![read(file, request, warnings)?]), combine },
};

/// The status of a run that a crash has failed, and the word of any crash. Only logs with a crash have them.
pub const CRASH_OUTCOME: &str = "crash_outcome";
pub const CRASH_MESSAGE: &str = "crash_message";

const SEPARATORS: [char; 3] = [';', '=', ':'];
pub const CUT_LINE: &str = "a log's last line was cut off, and is left out";
const HELP_TO_MATCH: &str = "an example must match the whole line, in which `...` stands for any text; `benchtex inspect FILE` lists a log's lines";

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

/// The columns that every log of a source has.
pub fn columns(rules: &Rules) -> Vec<String> {
    let position = rules.has_records().then(|| POSITION.to_owned());
    rules.fields.iter().cloned().chain(position).chain(rules.values.keys().cloned()).collect()
}

/// A sheet with the columns of `lines`, which all files share.
pub fn template(rules: &Rules) -> Result<Sheet> {
    let mut template = Sheet::default();
    template.shares_marks = true;
    let names = match rules.has_records() {
        true => Vec::from_iter(rules.fields.iter().map(String::as_str).chain([POSITION])),
        false => Vec::from_iter(rules.values.keys().map(String::as_str)),
    };
    for name in names {
        template.append_column(name, &[""; 0]).map_err(|_| {
            Diagnostic::new(Code::BadRecipe, format!("the log's lines give `{name}` twice"))
                .help("name one of them otherwise")
        })?;
    }
    Ok(template)
}

/// Reads a log of any size, holding only what its lines give.
pub fn stream(found: &Found, request: &Request, warnings: &mut Warnings) -> Result<Sheet> {
    let chunks = scan::file(&request.log_rules, found, request.source)?;
    sheet_of(&Log { name: &found.name, shown: &found.path.to_string_lossy(), chunks: &chunks }, request, warnings)
}

pub fn read(file: &File, request: &Request, warnings: &mut Warnings) -> Result<Sheet> {
    let text = file.lossy_text();
    file.check_line_lengths(&text)?;
    let chunks = [scan::chunk(&request.log_rules, text.as_bytes())];
    sheet_of(&Log { name: &file.name, shown: &file.shown, chunks: &chunks }, request, warnings)
}

fn add_endings(sheet: &mut Sheet, endings: &[(usize, Ending)]) -> Result<()> {
    let [mut outcomes, mut messages] = [(); 2].map(|()| vec![""; sheet.len()]);
    for &(row, Ending { crash, has_failed }) in endings {
        outcomes[row] = if has_failed { crash.status } else { "" };
        messages[row] = crash.word;
    }
    if endings.iter().any(|(_, ending)| ending.has_failed) {
        sheet.append_column(CRASH_OUTCOME, &outcomes)?;
    }
    sheet.append_column(CRASH_MESSAGE, &messages).map(drop)
}

fn sheet_of(log: &Log, request: &Request, warnings: &mut Warnings) -> Result<Sheet> {
    let rules = &request.log_rules;
    let mut sheet = request.template.for_file(log.name, log.shown);
    let mut endings = Vec::new();
    let mut digits = itoa::Buffer::new();
    let ends = if rules.has_records() { Ends::OwnLines } else { Ends::File };
    let assembled = assemble(rules, log, ends, warnings, |record| {
        endings.extend(record.ending.map(|ending| (sheet.len(), ending)));
        if rules.has_records() {
            return sheet.push_row(record.line, record.fields.iter().copied().chain([digits.format(record.position)]));
        }
        if !rules.values.is_empty() {
            let cells = Vec::from_iter(record.values.values().map(|tally| tally.cell()));
            return sheet.push_row(record.line, cells.iter().map(String::as_str));
        }
        sheet.push_record(record.line, &Vec::from_iter(record.values.iter().map(|(name, tally)| (name, tally.cell()))))
    })?;
    for (nth, (name, tally)) in assembled.values.iter().enumerate() {
        // Beside `lines`, what `keys` and `patterns` give holds for all of a file's records.
        let position =
            if rules.has_records() { sheet.append_column(name, &vec![tally.cell(); sheet.len()])? } else { nth };
        sheet.value_lines.extend(tally.line.map(|line| (position, line)));
    }
    if !endings.is_empty() {
        add_endings(&mut sheet, &endings)?;
    } else if sheet.len() == 0 {
        let message =
            if assembled.records == 0 { "a log has no record" } else { "`positions` or `skip` leaves a log no record" };
        let help = "if its run failed, leave it out with `except`, and say so in the paper";
        warnings.add_case(Diagnostic::new(Code::EmptyFile, message).help(help), log.name);
    } else if !rules.has_records() && sheet.value_lines.is_empty() {
        warnings.case(Code::EmptyFile, "nothing in a log matches, so its run has no values", log.name);
    }
    sheet.doubts = assembled.doubts;
    Ok(sheet)
}

/// Names each line that no log has, which is then NULL or gives no record.
fn check_lines(rules: &Rules, sheets: &[Sheet], warnings: &mut Warnings) -> Result<()> {
    if sheets.iter().all(|sheet| sheet.len() == 0) {
        let first = excerpt(&rules.lines[rules.contexts].written);
        let cause = format!("no log has a record: nothing matches {first}, or `positions` or `skip` leaves none");
        return Err(Diagnostic::new(Code::BadData, cause).help(HELP_TO_MATCH));
    }
    for line in rules.lines.iter().filter(|line| !line.columns.is_empty()) {
        let is_filled = |&column: &usize| sheets.iter().any(|sheet| sheet.cells(column).any(|cell| !cell.is_empty()));
        if !line.columns.iter().any(is_filled) {
            let message = format!("no record has a line {}", excerpt(&line.written));
            warnings.add(Diagnostic::new(Code::UnmatchedName, message).help(HELP_TO_MATCH));
        }
    }
    Ok(())
}

fn combine(sheets: Vec<Sheet>, request: &Request, warnings: &mut Warnings) -> Result<Table> {
    let rules = &request.log_rules;
    if rules.has_records() {
        check_lines(rules, &sheets, warnings)?;
    }
    let first_key = if rules.has_records() { request.template.names().count() } else { 0 };
    let any_match = sheets.iter().any(|sheet| !sheet.value_lines.is_empty());
    for (position, (name, take)) in rules.values.iter().enumerate() {
        let is_matched = || sheets.iter().any(|sheet| sheet.value_lines.contains_key(&(first_key + position)));
        if any_match && !is_matched() && *take != Some(Take::Count) {
            let warning =
                Diagnostic::new(Code::UnmatchedName, format!("no line of any log gives `{name}`, so it is NULL"));
            warnings.add(warning.help("correct its key or pattern; `benchtex inspect` lists the keys of a log"));
        }
    }
    let mut table = sheet::typed(sheets, request, warnings)?;
    if rules.has_records() {
        super::describe::as_counter(&mut table, POSITION);
    }
    Ok(table)
}
