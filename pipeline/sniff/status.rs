//! What a status means when a recipe does not say. A word that is on no list here is unrecognised, never fine.

use crate::frame::{Cell, Column, Role};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    Success,
    Unrecognised,
    Failure,
}

const FAILURE_STEMS: [&str; 24] = [
    "invalid",
    "diverge",
    "mismatch",
    "timeout",
    "timedout",
    "timelimit",
    "memout",
    "outof",
    "memlimit",
    "memorylimit",
    "error",
    "fail",
    "crash",
    "abort",
    "kill",
    "segfault",
    "segmentation",
    "exception",
    "unsolved",
    "skip",
    "missing",
    "wrong",
    "incorrect",
    "unknown",
];
/// Failures only as the whole status.
const FAILURE_WORDS: [&str; 14] = [
    "deleted",
    "to",
    "mo",
    "oom",
    "oot",
    "tle",
    "mle",
    "dnf",
    "err",
    "na",
    "notrun",
    "notsolved",
    "notapplicable",
    "unsupported",
];
/// What may follow a stem within a word.
const ENDINGS: [&str; 13] =
    ["", "s", "d", "es", "ed", "ped", "ing", "ure", "ures", "memory", "time", "fault", "exceeded"];
const SIGNALS: [&str; 13] =
    ["segv", "abrt", "kill", "bus", "fpe", "ill", "term", "xcpu", "int", "sys", "pipe", "trap", "nal"];
const SUCCESSES: [&str; 18] = [
    "valid",
    "validated",
    "verified",
    "ok",
    "okay",
    "success",
    "successful",
    "succeeded",
    "pass",
    "passed",
    "solved",
    "done",
    "complete",
    "completed",
    "finished",
    "correct",
    "converged",
    "optimal",
];
/// A tool that gives either has succeeded.
const ANSWERS: [[&str; 2]; 7] = [
    ["sat", "unsat"],
    ["satisfiable", "unsatisfiable"],
    ["true", "false"],
    ["yes", "no"],
    ["safe", "unsafe"],
    ["feasible", "infeasible"],
    ["realizable", "unrealizable"],
];
const NEGATIONS: [&str; 8] = ["no", "not", "non", "without", "zero", "0", "none", "free"];

fn letters(status: &str) -> String {
    status.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect()
}

/// In lower case; `OutOfMemory` and `out-of-memory` are three each.
fn words(status: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut before = ' ';
    for c in status.chars() {
        if (before.is_lowercase() && c.is_uppercase()) || before.is_ascii_digit() != c.is_ascii_digit() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
        before = c;
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// `false(unreach-call)` answers `false`.
fn answer(status: &str) -> String {
    let head = status.split('(').next().unwrap_or(status);
    head.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn is_answer(status: &str) -> bool {
    ANSWERS.as_flattened().contains(&answer(status).as_str())
}

pub fn is_timeout(status: &str) -> bool {
    ["timeout", "timedout", "timelimit", "timelimitexceeded", "outoftime", "to", "tle", "oot"]
        .contains(&letters(status).as_str())
}

/// Whether a column of this name holds what a failed run said: `error`, `exception_message`.
pub fn names_error_text(name: &str) -> bool {
    let mut words =
        name.split('_').filter(|word| !["message", "msg", "text", "reason", "cause", "type", "kind"].contains(word));
    matches!(
        (words.next(), words.next()),
        (Some("error" | "err" | "exception" | "failure" | "traceback" | "panic"), None)
    )
}

/// Whether a cell among error texts says that there was none: `-`, `none`, `no error`.
fn says_no_error(text: &str) -> bool {
    let words = words(text);
    words.first().is_none_or(|first| NEGATIONS.contains(&first.as_str()) && words.len() <= 2)
        || ["na", "null", "nil", "nan", "false"].contains(&letters(text).as_str())
        || meaning(text) == Meaning::Success
}

fn is_failure_word(word: &str) -> bool {
    let has_stem =
        FAILURE_STEMS.iter().filter_map(|stem| word.strip_prefix(stem)).any(|ending| ENDINGS.contains(&ending));
    has_stem || word.strip_prefix("sig").is_some_and(|name| SIGNALS.contains(&name))
}

pub fn meaning(status: &str) -> Meaning {
    if FAILURE_WORDS.contains(&letters(status).as_str()) || ["segv", "abrt"].contains(&letters(status).as_str()) {
        return Meaning::Failure;
    }
    let words = words(status);
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    let names_failure =
        words.iter().any(|word| is_failure_word(word)) || words.windows(2).any(|pair| is_failure_word(&pair.concat()));
    if names_failure {
        // `no errors`, `ok (1 skipped)`
        return if has(&NEGATIONS) || has(&SUCCESSES) { Meaning::Unrecognised } else { Meaning::Failure };
    }
    let is_success = !words.is_empty() && words.iter().all(|word| SUCCESSES.contains(&word.as_str()));
    if is_answer(status) || is_success { Meaning::Success } else { Meaning::Unrecognised }
}

/// Whether a status counts as a failure. An unrecognised one does if a failure's stem stands anywhere in it.
pub fn looks_failed(status: &str) -> bool {
    match meaning(status) {
        Meaning::Success => false,
        Meaning::Failure => true,
        Meaning::Unrecognised => FAILURE_STEMS.iter().any(|stem| letters(status).contains(stem)),
    }
}

/// Whether a failure's word is as common where no run has failed.
pub fn is_vague(status: &str) -> bool {
    ["na", "notapplicable", "unknown", "missing", "unsupported", "to", "mo"].contains(&letters(status).as_str())
}

/// Whether two answers to one question cannot both be right.
pub fn contradict(a: &str, b: &str) -> bool {
    let denies = |no: &str, yes: &str| {
        let is_negated = ["un", "in", "not", "non", "dis"].iter().any(|prefix| no.strip_prefix(prefix) == Some(yes));
        // SAT solvers exit with 10 and 20.
        (is_negated && !yes.is_empty()) || ANSWERS.contains(&[yes, no]) || [yes, no] == ["10", "20"]
    };
    let [a, b] = [a, b].map(answer);
    denies(&a, &b) || denies(&b, &a)
}

/// Whether `status` may be another spelling of `usual`, which is `timeout` or `memout`.
pub fn may_mean(status: &str, usual: &str) -> bool {
    let letters = letters(status);
    let (parts, words): (&[&str], &[&str]) = match usual {
        "timeout" => (&["time", "xcpu", "kill", "unsolved"], &["to", "tle", "oot", "dnf", "status"]),
        _ => (&["mem", "outof", "kill", "unsolved"], &["mo", "mle", "oom", "status"]),
    };
    words.contains(&letters.as_str()) || parts.iter().any(|part| letters.contains(part))
}

/// The role of a flag of this name, such as `solved` or `is_timed_out`, if the name says how a run ended.
pub fn flag_role(name: &str) -> Option<Role> {
    let words: Vec<&str> =
        name.split('_').filter(|word| !["is", "has", "was", "did", "run", "flag"].contains(word)).collect();
    let word = words.concat();
    // `errors` counts something, and may be the answer.
    let is_failure = !word.ends_with('s') && (is_failure_word(&word) || ["oom", "dnf", "tle"].contains(&word.as_str()));
    match word.as_str() {
        // Iterations are called passes, a feasible solution need not be optimal, and signals have their own names.
        "pass" | "optimal" | "signal" => None,
        _ if SUCCESSES.contains(&word.as_str()) => Some(Role::Solved),
        _ if is_failure => Some(Role::Failed),
        // `output_ok`, `hit_timeout`
        _ if let [before, last] = words[..]
            && !NEGATIONS.contains(&before)
            && !["expected", "expect", "should", "allow", "prev"].contains(&before) =>
        {
            flag_role(last)
        }
        _ => None,
    }
}

/// A flag as 1 or 0. Consolidation may have averaged it to a share.
pub fn truth(cell: Cell) -> Option<f64> {
    match cell.text().map(str::to_ascii_lowercase).as_deref() {
        None => cell.number(),
        Some("true" | "yes" | "t" | "y" | "1") => Some(1.0),
        Some("false" | "no" | "f" | "n" | "0") => Some(0.0),
        Some(_) => None,
    }
}

/// The exit code of timeout(1).
pub const KILLED_BY_TIMEOUT: f64 = 124.0;

/// Shells report a signal as 128 plus its number, and Python as a negative number.
fn meaning_of_exit_code(code: f64) -> Meaning {
    match code {
        0.0 => Meaning::Success,
        KILLED_BY_TIMEOUT | 129.0..=159.0 | -64.0..=-1.0 => Meaning::Failure,
        _ => Meaning::Unrecognised,
    }
}

/// Reads the cells of one column.
pub struct Interpreter {
    role: Role,
    /// Its `false` or `no` may be a failure: it has nothing but flags, or never the opposite answer.
    doubts_denials: bool,
    is_all_zero: bool,
}

impl Interpreter {
    pub fn new(column: &Column) -> Self {
        let cells = column.cells.distinct();
        let given = || cells.iter().copied().filter(|cell| !cell.is_null());
        Self {
            role: column.role,
            doubts_denials: given().all(|cell| truth(cell).is_some()) || given().all(|cell| truth(cell) != Some(1.0)),
            is_all_zero: given().all(|cell| cell == Cell::Int(0)),
        }
    }

    /// NULL says nothing against a run.
    pub fn meaning(&self, cell: Cell) -> Meaning {
        let fails_if = |failed: bool| if failed { Meaning::Failure } else { Meaning::Success };
        let number = cell.number().or_else(|| cell.text()?.parse().ok());
        match (self.role, cell) {
            (_, Cell::Null) => Meaning::Success,
            (Role::ErrorText, _) => fails_if(!says_no_error(&cell.to_string())),
            (Role::Solved | Role::Verdict, _) => {
                truth(cell).map_or(Meaning::Unrecognised, |share| fails_if(share == 0.0))
            }
            (Role::Failed, _) => truth(cell).map_or(Meaning::Unrecognised, |share| fails_if(share >= 1.0)),
            (Role::ExitCode | Role::ExitStatus, _) if let Some(code) = number => meaning_of_exit_code(code),
            (_, Cell::Text(_)) if self.doubts_denials && truth(cell) == Some(0.0) => Meaning::Unrecognised,
            (_, Cell::Text(status)) => meaning(status),
            _ if self.is_all_zero => Meaning::Success,
            _ => Meaning::Unrecognised,
        }
    }

    /// Whether a run counts as failed if this is its status.
    pub fn fails(&self, cell: Cell) -> bool {
        match self.meaning(cell) {
            Meaning::Success => false,
            Meaning::Failure => true,
            Meaning::Unrecognised => cell.text().is_some_and(looks_failed),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_is_read_by_its_words() {
        let expected = [
            (Meaning::Success, "OK|Passed|UNSAT|false(unreach-call)|solved, optimal"),
            (
                Meaning::Failure,
                "SIGSEGV|signal 11|FAIL(6)|OutOfMemoryError|TIMEOUT (true)|timed-out|T/O|time limit|not run",
            ),
            (
                Meaning::Unrecognised,
                "no errors|error-free|0 failures|failsafe|skiplist|gave up|not ok|sigma|ok (partial)|",
            ),
        ];
        for (wanted, statuses) in expected {
            for status in statuses.split('|') {
                assert_eq!(meaning(status), wanted, "{status}");
            }
        }
    }
}
