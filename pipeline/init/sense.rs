//! What a name and a unit say of a measure. They are hints: what they leave open becomes a question.

use crate::frame::Better;
use crate::frame::names::words;
use crate::frame::unit::Unit;
use crate::sniff::Topic;
use crate::sniff::header::in_header;
pub use crate::sniff::measure::Class;
use crate::sniff::measure::class_and_direction;
use crate::stats;

/// In a file's name, most words of measures mean something else: `comparison.csv`.
const IN_FILE_NAMES: &str =
    "time timing runtime latency duration cycles memory energy throughput bandwidth gflops accuracy speedup";
const PREPARATIONS: [&str; 5] = ["load", "loading", "setup", "init", "warmup"];
const OWN_TOOLS: [&str; 6] = ["ours", "our", "new", "proposed", "optimized", "after"];

#[derive(Clone, Debug)]
pub struct Sense {
    pub class: Class,
    /// 0 for the whole of a measure. More for a part of it, and most for its spread.
    pub demerit: usize,
    pub better: Better,
    pub is_direction_sure: bool,
    pub unit: Option<String>,
    /// It is of what comes before a run, such as loading.
    pub is_preparation: bool,
}

/// The least is the likeliest measure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// A spread, a preparation or what is derived comes after every other measure.
    pub is_aside: bool,
    pub class: Class,
    pub is_vague: bool,
    pub demerit: usize,
}

pub const SPREAD_DEMERIT: usize = 10;

pub fn has_word(name: &str, topic: Topic) -> bool {
    words(name).iter().any(|word| topic.has(word))
}

impl Sense {
    /// `unit` is that of the cells, if they have one.
    pub fn of(header: &str, unit: Option<&str>) -> Self {
        let headed = in_header(header);
        let stem = headed.as_ref().map_or(header, |headed| &headed.stem);
        let mut words = words(stem);
        words.retain(|word| !["per", "in", "of", "taken"].contains(&word.as_str()));
        let unit = unit.map(String::from).or(headed.map(|headed| headed.unit));
        let (class, better) = class_and_direction(&words, unit.as_deref().map(Unit::any).as_ref());

        let is_whole = words.join("_").contains("end_to_end");
        let demerit_of = |word: &String| match word.as_str() {
            word if Topic::Spread.words().split(' ').any(|spread| spread == word)
                && !(class == Class::Cost && word == "peak") =>
            {
                SPREAD_DEMERIT
            }
            "timing" | "timings" | "clock" => 0,
            word if Topic::Centre.has(word) || Topic::Time.has(word) || Topic::Rate.has(word) => 0,
            "end" | "to" if is_whole => 0,
            "run" | "exec" | "execution" | "running" => 0,
            word if Topic::Stamp.has(word) => 6,
            word if Topic::Phase.has(word) => 2,
            word if class == Class::Cost && Topic::Cost.has(word) => 0,
            word if class == Class::Merit && Topic::Merit.has(word) => 0,
            _ => 1,
        };
        let demerit = words.iter().map(demerit_of).max().unwrap_or(0);
        let is_preparation = class == Class::Time && words.iter().any(|word| PREPARATIONS.contains(&word.as_str()));
        let guess = if class == Class::Merit { Better::Higher } else { Better::Lower };
        Self {
            class,
            demerit,
            better: better.unwrap_or(guess),
            is_direction_sure: better.is_some(),
            unit,
            is_preparation,
        }
    }

    pub fn is_named(&self) -> bool {
        self.class < Class::Unnamed
    }

    pub fn rank(&self) -> Rank {
        Rank {
            is_aside: self.demerit >= SPREAD_DEMERIT || self.class > Class::Unnamed || self.is_preparation,
            class: self.class,
            is_vague: !self.is_direction_sure,
            demerit: self.demerit,
        }
    }
}

/// The one measure that a file's path speaks of.
pub fn measure_in_path(path: &str) -> Option<&'static str> {
    let words = words(path);
    let is_there = |listed: &&str| {
        words
            .iter()
            .any(|word| word == listed || word.strip_suffix('s') == Some(listed) || *word == listed.replace('y', "ies"))
    };
    match IN_FILE_NAMES.split(' ').filter(is_there).collect::<Vec<_>>()[..] {
        ["timing"] => Some("time"),
        [only] => Some(only),
        _ => None,
    }
}

/// Times that hardly differ are how long each run was set to last.
pub fn is_set_duration(sense: &Sense, numbers: &[f64]) -> bool {
    let range = stats::min(numbers).zip(stats::max(numbers));
    sense.class == Class::Time && numbers.len() > 3 && range.is_some_and(|(least, most)| most < least * 1.02)
}

pub fn says_warm_up(text: &str) -> bool {
    let letters = words(text).concat();
    letters.contains("warmup") || letters.contains("warmingup")
}

pub fn is_reference(tool: &str) -> bool {
    has_word(tool, Topic::Reference)
}

/// Whether it is named as authors name the tool that their paper is about.
pub fn is_own_tool(tool: &str) -> bool {
    words(tool).iter().any(|word| OWN_TOOLS.contains(&word.as_str()))
}

/// The tool that is named as a reference, else the first that is not the authors' own.
pub fn likeliest_baseline(tools: &[String]) -> Option<&String> {
    tools.iter().find(|tool| is_reference(tool)).or(tools.iter().find(|tool| !is_own_tool(tool))).or(tools.first())
}

pub fn hints_at_tools<S: AsRef<str>>(names: &[S]) -> bool {
    let has = |device: &str| names.iter().any(|name| name.as_ref().eq_ignore_ascii_case(device));
    if has("cpu") && has("gpu") {
        return true;
    }
    names.len() <= 64 && names.iter().any(|name| is_reference(name.as_ref()) || is_own_tool(name.as_ref()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_unit_gives_the_direction_and_a_vague_word_does_not() {
        let direction =
            |header| Some(Sense::of(header, None)).filter(|sense| sense.is_direction_sure).map(|sense| sense.better);
        for header in ["Wall (ms)", "ns/op", "cycles_per_byte", "peak_MB", "solveTime", "read_latency"] {
            assert_eq!(direction(header), Some(Better::Lower), "{header}");
        }
        for header in ["mb_s", "tokens_per_second", "GFLOPS", "accuracy", "speedup", "Alloc rate (MB/s)"] {
            assert_eq!(direction(header), Some(Better::Higher), "{header}");
        }
        for header in ["zeta", "miss_rate", "performance", "score", "size_mb", "cpu_percent"] {
            assert_eq!(direction(header), None, "{header}");
        }
    }
}
