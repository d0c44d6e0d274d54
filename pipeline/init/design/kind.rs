//! What one column may be, judged by its own name and cells.

use super::profile::{Origin, Profile};
use crate::frame::Role;
use crate::frame::names::words;
use crate::frame::unit::Unit;
use crate::init::cuts::has_stamp;
use crate::init::sense::{Class, has_word};
use crate::sniff::Topic;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Constant,
    /// It says how a run ended, or remarks on it.
    Outcome,
    Units,
    Counter,
    /// A seed, a host, a time stamp or an id.
    Stamp,
    Text,
    Number,
}

/// A hash, a UUID or the number of a job.
pub fn looks_like_id(text: &str) -> bool {
    let digits = text.chars().filter(char::is_ascii_digit).count();
    let is_hexadecimal = text.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    text.len() >= 6
        && is_hexadecimal
        && digits > 0
        && !text.ends_with("00")
        && !text.parse().is_ok_and(u64::is_power_of_two)
}

pub fn is_counter(profile: &Profile) -> bool {
    let is_counting = |word: &String| Topic::Repetition.has(word) || Topic::Counter.has(word);
    let words = words(&profile.header);
    let is_named_so = profile.is_named
        && words.iter().any(is_counting)
        && words.iter().all(|word| is_counting(word) || ["id", "no", "nr", "num", "number"].contains(&word.as_str()));
    // `run1`, `run2`; but `run` may as well name the tool.
    let stem = |text: &String| text.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase();
    let first = stem(&profile.texts[0]);
    let is_numbered = profile.texts.iter().all(|text| stem(text) == first);
    // The first iterations may have been dropped as warm-ups.
    let counts = if profile.is_numeric() {
        profile.counts_up() || !words.concat().contains("iter") && !words.concat().ends_with('s')
    } else {
        is_numbered
    };
    (is_named_so && counts) || (is_numbered && has_word(&first, Topic::Repetition))
}

pub fn is_stamp(profile: &Profile) -> bool {
    let is_named_so = profile.is_named && has_word(&profile.header, Topic::Stamp) && !profile.sense.is_named();
    let sample = || profile.texts.iter().take(50);
    let is_epoch = |number: f64| [1.0, 1e3, 1e6, 1e9].iter().any(|scale| (1.2e9..2.2e9).contains(&(number / scale)));
    let is_time_of_day = (matches!(profile.name.as_str(), "time" | "ts" | "t")
        || has_word(&profile.header, Topic::Stamp))
        && profile.is_numeric()
        && profile.given_numbers().all(is_epoch);
    let may_be_id =
        !profile.is_numeric() || profile.origin == Origin::Path || words(&profile.header).contains(&"id".to_owned());
    let names_runs =
        ![Topic::Tool, Topic::Benchmark, Topic::Parameter].iter().any(|&topic| has_word(&profile.header, topic))
            && !["commit", "revision", "sha"].contains(&profile.name.as_str());
    // `Sun Feb  9 11:58:25 2020`
    let is_written_out = |text: &String| text.len() < 36 && text.matches(':').count() == 2 && text.contains(" 20");
    is_named_so
        || sample().all(is_written_out)
        || is_time_of_day
        || (names_runs && sample().all(|text| text.len() < 36 && text.starts_with("20") && has_stamp(text)))
        || (names_runs && may_be_id && sample().all(|text| looks_like_id(text)) && profile.texts.len() > 3)
}

pub fn kind(profile: &Profile) -> Kind {
    let is_remark = ["note", "notes", "comment", "remark", "message", "msg", "reason", "stderr", "stdout", "error"];
    let holds_units = words(&profile.name).last().is_some_and(|word| word == "unit" || word == "units")
        && profile.texts.iter().any(|text| Unit::known(text).is_some());
    let is_unit = |text: &String| Unit::has_dimension(text);
    let is_headless = !profile.is_named && profile.origin == Origin::Cells;
    let holds_units = holds_units
        || (is_headless && profile.texts.iter().all(is_unit) && profile.texts.iter().any(|text| text.len() > 1));
    match profile.role {
        _ if profile.texts.is_empty() => Kind::Constant,
        _ if holds_units => Kind::Units,
        role if role.tells_outcome()
            && profile.origin == Origin::Cells
            && !(profile.is_numeric() && profile.has_fractions()) =>
        {
            Kind::Outcome
        }
        _ if profile.distinct() == 1 => Kind::Constant,
        Role::Repetition if profile.name == crate::read::log::records::POSITION => Kind::Counter,
        _ if is_counter(profile) => Kind::Counter,
        _ if is_stamp(profile) => Kind::Stamp,
        _ if profile.is_numeric() => Kind::Number,
        _ if words(&profile.header).iter().any(|word| is_remark.contains(&word.as_str())) => Kind::Outcome,
        // Its cells are arrays of measurements.
        _ if profile.texts.iter().all(|text| text.starts_with('[') && text.ends_with(']') && text.contains('.')) => {
            Kind::Outcome
        }
        // Its cells are measurements that cannot be read.
        _ if profile.sense.class == Class::Time && profile.has_numbers() => Kind::Outcome,
        _ => Kind::Text,
    }
}

/// How well a column's name fits a topic. The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    /// The topic's word only ends the name.
    pub is_compound: bool,
    /// Among the topic's words, of which the likeliest come first.
    position: usize,
}

impl Fit {
    /// Whether its word is likelier than another of the topic's.
    pub fn is_better_than(self, topic: Topic, word: &str) -> bool {
        self.position < topic.fit(word).expect("the topic has this word")
    }
}

/// `name` fits anything, and so nothing.
pub fn fit(profile: &Profile, topic: Topic) -> Option<Fit> {
    if !profile.is_named {
        return None;
    }
    let mut words = words(&profile.header);
    words.retain(|word| !["name", "id", "type"].contains(&word.as_str()));
    let last = words.last()?;
    let position = topic.fit(last).or_else(|| topic.fit(last.strip_suffix('s')?))?;
    Some(Fit { is_compound: words.len() > 1, position })
}

pub fn is_parameter(profile: &Profile) -> bool {
    profile.is_named
        && has_word(&profile.header, Topic::Parameter)
        && !(profile.sense.is_named() && profile.has_fractions())
}
