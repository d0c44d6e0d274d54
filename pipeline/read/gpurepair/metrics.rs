//! A kernel's `metrics.log`.

use crate::base::diagnostic::{Code, Place, Result, excerpt};
use crate::read::file::{split_at_bytes, with_line_feeds};
use crate::read::log::value_after;
use crate::sniff::numbers;

/// Each key and the column that its last value fills.
const GAUGES: [(&str, &str); 12] = [
    ("Blocks", "blocks"),
    ("Commands", "commands"),
    ("CallCommands", "call_commands"),
    ("Barriers", "barriers"),
    ("GridLevelBarriers", "grid_level_barriers"),
    ("LoopBarriers", "loop_barriers"),
    ("Changes", "changes"),
    ("SolutionCalls", "solution_calls"),
    ("SolutionGrid", "solution_grid"),
    ("SolutionLoop", "solution_loop"),
    ("SourceWeight", "source_weight"),
    ("RepairedWeight", "repaired_weight"),
];
/// Each key and the column that counts its lines.
const EVENTS: [(&str, &str); 2] = [("RunsAfterOpt", "runs_after_opt"), ("FailsAfterOpt", "fails_after_opt")];
/// Each `Watch`, the start of its two columns, and whether it times a solver.
const WATCHES: [(&str, &str, bool); 5] = [
    ("mhs", "mhs", false),
    ("MaxSAT", "maxsat", true),
    ("SAT", "sat", true),
    ("Verification", "ver", false),
    ("Optimization", "opt", true),
];

const MOST_OTHER_KEYS: usize = 20;

pub fn columns() -> Vec<String> {
    let watches = WATCHES.iter().flat_map(|(_, name, _)| [format!("{name}_count"), format!("{name}_time")]);
    GAUGES
        .iter()
        .chain(&EVENTS)
        .map(|(_, column)| column.to_string())
        .chain(watches)
        .chain(["solver_count".to_owned()])
        .collect()
}

#[derive(Clone, Debug, Default)]
pub struct Log {
    gauges: [f64; GAUGES.len()],
    events: [u32; EVENTS.len()],
    /// The number and the sum of each watch's lines.
    watches: [(u32, f64); WATCHES.len()],
    pub message: Option<String>,
    /// How often the first gauge was logged: once a run.
    pub starts: u32,
    /// A last line without a line end, and its number. It is not yet in the numbers.
    pub unfinished: Option<(String, usize)>,
    /// The keys that fill none of these, each once.
    pub other_keys: Vec<String>,
    /// Its finished lines, if further keys are to be read from them.
    pub text: String,
}

impl Log {
    /// `shown` gives its path for errors.
    pub fn parse(bytes: &[u8], keeps_text: bool, shown: impl Fn() -> String) -> Result<Self> {
        let text = with_line_feeds(encoding_rs::UTF_8.decode(bytes).0);
        let mut log = Log::default();
        let mut lines = (1..).zip(split_at_bytes(&text, memchr::memchr_iter(b'\n', text.as_bytes()))).peekable();
        while let Some((number, line)) = lines.next() {
            if lines.peek().is_none() {
                log.unfinished = (!line.trim().is_empty()).then(|| (line.to_owned(), number));
            } else if log.add(line).is_none() {
                let cause =
                    format!("expected a number, which for a time is 0 or more, at the end of {}", excerpt(line.trim()));
                return Err(Place::line(shown(), number)
                    .error(Code::BadData, cause)
                    .help("correct or remove the line"));
            }
        }
        if keeps_text {
            log.text = text[..text.rfind('\n').map_or(0, |end| end + 1)].to_owned();
        }
        Ok(log)
    }

    /// Whether the line's key is known; `None` if its value is no number.
    pub fn add(&mut self, line: &str) -> Option<bool> {
        let line = line.trim_start_matches('\u{feff}').trim_ascii();
        // A spreadsheet pads short rows with the separator.
        let number = |value: &str| numbers::plain(value.trim_end_matches(';'));
        let find = |keys: &[(&str, &str)]| {
            keys.iter().enumerate().find_map(|(at, (key, _))| Some((at, value_after(line, key)?)))
        };
        if let Some(watch) = value_after(line, "Watch") {
            let Some((at, value)) =
                WATCHES.iter().enumerate().find_map(|(at, (key, ..))| Some((at, value_after(watch, key)?)))
            else {
                self.note_key("Watch;", watch);
                return Some(false);
            };
            self.watches[at] =
                (self.watches[at].0 + 1, self.watches[at].1 + number(value).filter(|&time| time >= 0.0)?);
        } else if let Some((at, value)) = find(&GAUGES) {
            self.gauges[at] = number(value)?;
            self.starts += u32::from(at == 0);
        } else if let Some((at, _)) = find(&EVENTS) {
            self.events[at] += 1;
        } else if let Some(message) = value_after(line, "ExceptionMessage") {
            self.message = Some(message.to_owned()).filter(|message| !message.is_empty());
        } else {
            self.note_key("", line);
            return Some(false);
        }
        Some(true)
    }

    /// A line of other text, such as of a stack trace, has no key.
    fn note_key(&mut self, before: &str, line: &str) {
        let key = line.split(';').next().unwrap_or(line);
        let is_key =
            key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
        if is_key
            && self.other_keys.len() < MOST_OTHER_KEYS
            && !self.other_keys.iter().any(|known| known.strip_prefix(before) == Some(key))
        {
            self.other_keys.push([before, key].concat());
        }
    }

    /// In the order of `columns`.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        let watches = self.watches.iter().flat_map(|&(count, sum)| [f64::from(count), sum]);
        let solver_calls: u32 =
            self.watches.iter().zip(WATCHES).filter(|(_, (.., is_solver))| *is_solver).map(|(watch, _)| watch.0).sum();
        self.gauges.into_iter().chain(self.events.map(f64::from)).chain(watches).chain([f64::from(solver_calls)])
    }
}
