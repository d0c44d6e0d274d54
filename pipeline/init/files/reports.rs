//! Logs that hold the reports of `time`.

use super::{Given, LeftOut, logs};
use crate::base::paths;
use crate::init::draft::Draft;
use crate::init::toml_text::names;
use crate::read::find::Found;
use crate::read::harness::time;
use crate::recipe::{Format, Line};

const MOST_FILES: usize = 20;

/// Reads a draft of logs by their reports, unless its records are a program's own results.
///
/// Those of its lines that are no part of a report are kept: they may say what was run.
pub fn prefer(draft: &mut Draft, given: &Given, left_out: &mut LeftOut) {
    let step = draft.files.len().div_ceil(MOST_FILES);
    let texts: Vec<String> = draft.files.iter().step_by(step).map(|file| logs::excerpt(file, given)).collect();
    let report_lines: Vec<&str> = texts.iter().flat_map(|text| time::report_lines(text)).collect();
    let is_of_report = |example: &&str| {
        let pattern = Line::Example((*example).to_owned()).compiled();
        pattern.is_ok_and(|pattern| report_lines.iter().any(|line| pattern.regex.is_match(line.trim())))
    };
    let lines = draft.texts("lines");
    let is_meant = given.source.common.format.is_none() && (lines.is_empty() || lines.iter().any(is_of_report));
    if report_lines.is_empty() || !is_meant {
        return;
    }

    let mut timed = Draft::new(Format::Time, Vec::new(), given.keys_for(Format::Time));
    for key in ["context", "lines"] {
        let is_own = |example: &&str| {
            !is_of_report(example) && !time::COLUMNS.iter().any(|name| example.contains(&format!("{{{name}}}")))
        };
        let own: Vec<&str> = draft.texts(key).into_iter().filter(is_own).collect();
        timed.keys.remove(key);
        if !own.is_empty() {
            timed.set(key, names(&own));
        }
    }
    timed.unnamed = std::mem::take(&mut draft.unnamed);
    timed.files = std::mem::take(&mut draft.files);
    let is_notes = |file: &Found| paths::extension(&file.name) == "md";
    if !timed.files.iter().all(is_notes) {
        let notes = timed.files.extract_if(.., |file| is_notes(file));
        left_out.add("notes beside the other results", notes.map(|file| file.name));
    }
    *draft = timed;
}
