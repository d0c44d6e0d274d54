//! Logs that print a result and also speak of a failure, as a run does that is killed under `time`.

use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;

use super::Given;
use super::logs::{excerpt, has_lines, line_regexes};
use super::preview::shuffled;
use crate::base::diagnostic::{self, some_of};
use crate::base::pattern;
use crate::init::draft::Draft;
use crate::init::question::{Change, Question};
use crate::read::find::Found;

const MOST_FILES: usize = 2000;
/// More would not fit a recipe.
const MOST_LISTED: usize = 100;

static FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    let words = "error|failed|failure|fatal|killed|aborted|timed out|timeout|limit (?:reached|exceeded)|out of memory|\
                 segmentation fault|by signal|non-zero status|exception|traceback|panicked|mismatch";
    pattern::constant(&format!(r"(?i-u)\b(?:{words})\b"))
});

/// `error: 1e-9`, `timeout = 60`, `0 failed` and `no error` report none.
static HARMLESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern::constant(
        r"(?i)\b(?:error|failed|failure|timeout|mismatch)\W{1,8}(?:\d|none|false)|\b(?:0|no|without) (?:error|fail)",
    )
});

/// The first line that speaks of a failure and is not read, in a log that has a record.
fn failure_line(file: &Found, read_lines: &[Regex], given: &Given) -> Option<String> {
    let text = excerpt(file, given);
    if !FAILURE.is_match(&text) || !has_lines(read_lines, &text) {
        return None;
    }
    let is_read = |line: &str| read_lines.iter().any(|regex| regex.is_match(line));
    let mut lines = text.lines().map(str::trim);
    lines.find(|line| FAILURE.is_match(line) && !HARMLESS.is_match(line) && !is_read(line)).map(String::from)
}

/// What all logs say is no sign of a failure.
pub fn question(draft: &Draft, given: &Given) -> Option<Question> {
    let read_lines = line_regexes(draft);
    let mut sample = shuffled(draft.files.len());
    sample.truncate(MOST_FILES);
    sample.sort_unstable();
    let with_line = |&at: &usize| {
        let file = &draft.files[at];
        Some((file.name.clone(), failure_line(file, &read_lines, given)?))
    };
    let (files, lines): (Vec<String>, Vec<String>) = sample.par_iter().filter_map(with_line).unzip();
    if files.is_empty() || (files.len() == sample.len() && files.len() > 1) {
        return None;
    }
    let ask = format!(
        "Do the results in {} count, though a log says {}?",
        some_of(&files, 5),
        diagnostic::excerpt(&lines[0])
    );
    let question = Question::new("failures", ask);
    if files.len() > MOST_LISTED || files.len() == draft.files.len() {
        return Some(question);
    }
    Some(question.or("all runs in these logs failed, and the paper says so", Change::WithoutFiles(files)))
}
