//! What a status is taken to mean when a recipe does not say.

const FAILURE_PARTS: [&str; 21] = [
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
const FAILURE_WORDS: [&str; 13] =
    ["to", "mo", "oom", "oot", "tle", "mle", "dnf", "err", "na", "notrun", "notsolved", "notapplicable", "unsupported"];

pub fn looks_failed(status: &str) -> bool {
    let letters: String = status.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect();
    FAILURE_WORDS.contains(&letters.as_str()) || FAILURE_PARTS.iter().any(|part| letters.contains(part))
}
