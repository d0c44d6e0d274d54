//! Which columns were set and which were measured. Settings are crossed with each other; names only say which to try first.

use super::columns::{Columns, Grouping};
use super::kind::{Kind, fit, is_parameter, kind};
use super::profile::{Origin, Profile};
use crate::frame::Role;
use crate::init::sense::{Class, has_word};
use crate::sniff::Topic;

/// A column that tells rows apart, and may or may not be a setting.
pub struct Doubt {
    pub column: usize,
    pub is_taken: bool,
}

pub struct Dimensions {
    pub kinds: Vec<Kind>,
    pub chosen: Vec<usize>,
    pub doubts: Vec<Doubt>,
}

/// What adding a column does to the groups of rows.
struct Refinement {
    before: usize,
    after: usize,
    values: usize,
    rows: usize,
    /// The share of the rows that are in groups of the usual size.
    balance: f64,
}

impl Refinement {
    fn new(columns: &Columns, chosen: &[usize], added: usize) -> Self {
        let Grouping { count: after, balance } = columns.grouping(&[chosen, &[added]].concat());
        Self {
            before: columns.count(chosen),
            after,
            values: columns.all[added].distinct(),
            rows: columns.rows,
            balance,
        }
    }

    /// In how many of the earlier groups a value occurs, on average.
    fn recurrence(&self) -> f64 {
        self.after as f64 / self.values as f64
    }

    /// The share of all combinations that occur.
    fn fill(&self) -> f64 {
        self.recurrence() / self.before as f64
    }

    /// Nearly every combination occurs, and equally often.
    fn is_full_grid(&self) -> bool {
        self.fill() >= 0.9 && self.balance >= 0.9
    }

    /// Its values are met again under other settings.
    fn recurs(&self) -> bool {
        self.recurrence() >= 1.5
    }

    /// A grid with holes, as when large sizes are run with few tools.
    fn is_partial_grid(&self) -> bool {
        self.fill() >= 0.3 && self.balance >= 0.8
    }

    fn has_even_repeats(&self) -> bool {
        self.rows >= self.after * 2 && self.balance >= 0.8
    }
}

/// People choose settings with few digits, or powers of two.
fn are_round(profile: &Profile) -> bool {
    let is_round = |x: f64| format!("{x:.2e}").parse() == Ok(x) || x.log2().fract() == 0.0;
    profile.given_numbers().take(1000).all(is_round)
}

/// Counts that a run gives are small or arbitrary; these are large and round.
fn look_chosen(profile: &Profile) -> bool {
    let is_chosen = |x: f64| x >= 16.0 && (x % 10.0 == 0.0 || x.log2().fract() == 0.0);
    let count = profile.texts.iter().filter(|text| text.parse().is_ok_and(is_chosen)).count();
    are_round(profile) && count >= 2 && count * 3 >= profile.texts.len() * 2
}

/// When a column is tried. Files come before the numbers in them, which are judged by how they recur.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    /// The column that is best named as the tool's, or as the benchmark's.
    NamedRole,
    NamedText,
    TextInPath,
    LikelySetting,
    OtherText,
    OtherParameter,
    OtherNumber,
    Measure,
}

struct Search<'a> {
    columns: &'a Columns,
    found: Dimensions,
    /// Counters that start again for each setting.
    counters: Vec<usize>,
    /// The status, and a measure that the command line names.
    taken: &'a [usize],
}

impl Search<'_> {
    /// Whether the counters tell the rows apart already, so that what else differs between them is an outcome.
    fn is_complete(&self) -> bool {
        !self.counters.is_empty()
            && self.columns.count(&[&self.found.chosen[..], &self.counters].concat()) == self.columns.rows
    }

    fn has(&self, topic: Topic) -> bool {
        self.found.chosen.iter().any(|&at| fit(&self.columns.all[at], topic).is_some())
    }

    fn is_text_setting(&mut self, at: usize, step: &Refinement) -> bool {
        let profile = &self.columns.all[at];
        let names_first =
            [Topic::Tool, Topic::Benchmark].iter().any(|&topic| fit(profile, topic).is_some() && !self.has(topic));
        if step.before == 1 || profile.origin != Origin::Cells || (names_first && !self.is_complete()) {
            return true;
        }
        if profile.texts.len() * 10 < step.rows * 9 {
            return !self.is_complete() || step.is_full_grid() || names_first;
        }
        // Each row has its own: a checksum or a command, or a name within its family.
        let is_output = self.is_complete() || has_word(&profile.header, Topic::Derived) || profile.role == Role::Tool;
        let is_taken = !is_output && (is_parameter(profile) || (!self.has(Topic::Tool) && !self.has(Topic::Benchmark)));
        if !is_output && !is_taken && profile.role != Role::Label {
            self.found.doubts.push(Doubt { column: at, is_taken });
        }
        is_taken
    }

    fn leaves_a_measure(&self, at: usize) -> bool {
        let is_named = self.columns.all[at].sense.is_named();
        let is_left = |&other: &usize| {
            let profile = &self.columns.all[other];
            let is_number = matches!(self.found.kinds[other], Kind::Number | Kind::Constant) && profile.is_numeric();
            other != at
                && is_number
                && profile.origin != Origin::Path
                && !self.found.chosen.contains(&other)
                && (profile.sense.is_named() || !is_named)
        };
        (0..self.columns.all.len()).any(|other| is_left(&other))
    }

    fn is_numeric_setting(&self, at: usize, step: &Refinement) -> bool {
        let profile = &self.columns.all[at];
        let is_crossed = step.before > 1 && step.is_full_grid();
        let is_first = self.found.kinds[..at].iter().all(|kind| matches!(kind, Kind::Text | Kind::Constant));
        let rises = || {
            let groups = self.columns.groups(&self.found.chosen);
            groups.iter().all(|rows| rows.is_sorted_by_key(|&row| profile.numbers[row as usize]))
        };
        match profile.origin {
            Origin::Path => true,
            _ if !self.leaves_a_measure(at) => false,
            Origin::Key if profile.is_named || !profile.has_fractions() && step.values * 2 <= step.rows => true,
            _ if is_parameter(profile) && !profile.sense.is_named() => {
                let is_repeated = step.recurs() || step.has_even_repeats();
                is_crossed || (!self.is_complete() && (is_repeated || step.before == 1 || are_round(profile)))
            }
            _ if profile.sense.class != Class::Unnamed && !is_parameter(profile) => {
                is_crossed
                    && are_round(profile)
                    && step.values > 2
                    && !(profile.sense.class == Class::Time && profile.has_fractions())
            }
            _ if is_crossed => true,
            _ if self.is_complete() => false,
            _ if step.recurs() && look_chosen(profile) => true,
            _ if step.has_even_repeats() && (step.before == 1 || step.is_partial_grid()) => true,
            _ if step.recurrence() >= 1.8 && step.is_partial_grid() && are_round(profile) => true,
            _ => {
                is_first
                    && step.rows >= step.before * 3
                    && rises()
                    && (are_round(profile) || !profile.is_named)
                    && !profile.sense.is_named()
            }
        }
    }

    /// Numbers that count up may number the repeats or the benchmarks. In a path they more often number repeats.
    fn doubt_of_count(&self, at: usize) -> Option<Doubt> {
        let profile = &self.columns.all[at];
        let is_known = is_parameter(profile) || fit(profile, Topic::Benchmark).or(fit(profile, Topic::Tool)).is_some();
        let is_switch =
            profile.texts.len() == 2 && profile.texts.contains(&"0".to_owned()) && profile.origin == Origin::Cells;
        let is_taken = profile.origin != Origin::Path || (profile.texts.len() > 30 && self.found.chosen.len() < 2);
        (profile.is_consecutive() && !is_known && !is_switch).then_some(Doubt { column: at, is_taken })
    }

    fn try_column(&mut self, at: usize) {
        if self.found.chosen.contains(&at)
            || self.taken.contains(&at)
            || self.found.doubts.iter().any(|doubt| doubt.column == at)
        {
            return;
        }
        let step = Refinement::new(self.columns, &self.found.chosen, at);
        if step.after == step.before {
            return;
        }
        let is_text = self.found.kinds[at] == Kind::Text;
        let mut is_setting = if is_text { self.is_text_setting(at, &step) } else { self.is_numeric_setting(at, &step) };
        if is_setting && let Some(doubt) = self.doubt_of_count(at) {
            is_setting = doubt.is_taken;
            self.found.doubts.push(doubt);
        }
        if is_setting {
            self.found.chosen.push(at);
        }
    }

    fn turn(&self, at: usize) -> Turn {
        let profile = &self.columns.all[at];
        let is_text = self.found.kinds[at] == Kind::Text;
        let is_in_path = profile.origin == Origin::Path;
        let recurs = profile.texts.len() * 10 < self.columns.rows * 9;
        match is_text {
            // A word that some rows lack says less than the file's name.
            true if !is_in_path && profile.nulls > 0 => Turn::OtherText,
            true if is_in_path => Turn::TextInPath,
            true if recurs && profile.is_named => Turn::NamedText,
            _ if is_in_path || (recurs && (is_text || is_parameter(profile))) => Turn::LikelySetting,
            true => Turn::OtherText,
            false if is_parameter(profile) => Turn::OtherParameter,
            false if profile.sense.class == Class::Unnamed => Turn::OtherNumber,
            false => Turn::Measure,
        }
    }

    /// The columns to try, the likeliest first.
    fn candidates(&self) -> Vec<usize> {
        let all = &self.columns.all;
        let mut candidates: Vec<usize> =
            (0..all.len()).filter(|&at| matches!(self.found.kinds[at], Kind::Text | Kind::Number)).collect();
        let best = |topic| {
            candidates
                .iter()
                .filter(|&&at| self.found.kinds[at] == Kind::Text && all[at].nulls * 4 < self.columns.rows)
                .filter_map(|&at| Some((fit(&all[at], topic)?, at)))
                .min()
        };
        let firsts: Vec<usize> =
            [best(Topic::Tool), best(Topic::Benchmark)].into_iter().flatten().map(|(_, at)| at).collect();
        candidates.sort_by_cached_key(|at| {
            let turn = if firsts.contains(at) { Turn::NamedRole } else { self.turn(*at) };
            (turn, all[*at].origin == Origin::Path, all[*at].distinct())
        });
        candidates
    }

    /// Drops what the others determine, such as a benchmark's family. A column with gaps goes first.
    fn prune(&mut self, hinted: usize) {
        let all = &self.columns.all;
        let count = self.columns.count(&self.found.chosen);
        let mut order = self.found.chosen[hinted..].to_vec();
        let is_named = |profile| fit(profile, Topic::Tool).or(fit(profile, Topic::Benchmark)).is_some();
        order.sort_by_key(|&at| (all[at].nulls == 0, all[at].distinct()));
        for at in order {
            let others: Vec<usize> = self.found.chosen.iter().copied().filter(|&other| other != at).collect();
            // A setting that one tool lacks tells the tools apart, but does not name them.
            let is_outdone = all[at].origin == Origin::Cells || others.iter().all(|&other| all[other].nulls == 0);
            if (all[at].nulls > 0 || (!is_named(&all[at]) && is_outdone)) && self.columns.count(&others) == count {
                self.found.chosen = others;
                self.found.doubts.retain(|doubt| doubt.column != at);
            }
        }
    }
}

/// `hinted` are dimensions for sure, and `taken` are none.
pub fn find(columns: &Columns, hinted: &[usize], taken: &[usize]) -> Dimensions {
    let kinds: Vec<Kind> = columns.all.iter().map(kind).collect();
    let starts_again = |&at: &usize| {
        let profile = &columns.all[at];
        kinds[at] == Kind::Counter
            && profile.name != crate::read::log::records::POSITION
            && profile.distinct() * 2 <= columns.rows
    };
    let counters = (0..kinds.len()).filter(starts_again).collect();
    let found = Dimensions { kinds, chosen: hinted.to_vec(), doubts: Vec::new() };
    let mut search = Search { columns, found, counters, taken };
    let candidates = search.candidates();
    // A column may prove to be crossed only with one that comes later.
    for _ in 0..2 {
        for &at in &candidates {
            search.try_column(at);
        }
    }
    search.prune(hinted.len());
    let Search { mut found, .. } = search;
    let count = columns.count(&found.chosen);
    found
        .doubts
        .retain(|doubt| doubt.is_taken || columns.count(&[&found.chosen[..], &[doubt.column]].concat()) > count);
    found
}
