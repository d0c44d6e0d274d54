//! The values and cells of now and of an earlier build, and which of them a typed number may be.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::typed::{Typed, numbers_in};
use super::words::{Surroundings, Thesaurus, words_of};
use crate::data::unit::Unit;
use crate::explain::snapshot::{Snapshot, Stored};
use crate::recipe::Recipe;

/// What a word of a key costs if it is not near the number, against the 1 that it gains right beside it.
const COST_OF_ABSENCE: f64 = 0.25;
/// Else one rare word would outweigh two common ones, such as a tool and `solved`.
const GREATEST_WEIGHT: f64 = 2.0;
/// A synonym counts a little less than the word itself.
const OF_SYNONYM: f64 = 0.9;

/// How a typed number is a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Itself,
    /// One of the numbers that its format shows, such as 1.6 in `1.6 MiB`.
    AsShown,
    /// In percent, in another unit, or without its sign.
    Changed,
}

pub struct Version<'a> {
    pub stored: &'a Stored,
    pub shown: Vec<Typed>,
}

pub struct Key<'a> {
    pub name: &'a str,
    pub now: Option<Version<'a>>,
    pub then: Option<Version<'a>>,
    is_count: bool,
    is_cell: bool,
    words: Vec<String>,
}

/// What the words around a number say for a key.
#[derive(Clone, Copy)]
pub struct Support {
    pub score: f64,
    /// The part of the key's words that are near, by their weight.
    pub share: f64,
    /// How near the word is that says what the key measures.
    pub of_quantity: f64,
}

/// The factors from a value to a number that is typed in `unit`.
fn conversions(unit: &str) -> &'static [f64] {
    match Unit::known(unit) {
        _ if unit == "%" => &[100.0, -100.0, -1.0],
        Some(unit) if unit.dimension == "s" => &[1e3, 1e-3, 1e6, 1e-6, 1e-9, 1.0 / 60.0, 1.0 / 3600.0, -1.0],
        Some(unit) if unit.dimension == "B" => {
            &[1.0 / 1024.0, 1.0 / 1_048_576.0, 1.0 / 1_073_741_824.0, 1e-3, 1e-6, 1e-9]
        }
        _ => &[-1.0],
    }
}

impl Key<'_> {
    pub fn reading(&self, version: Option<&Version>, typed: &Typed) -> Option<Reading> {
        let Version { stored, shown } = version?;
        let x = stored.value.cell().number()?;
        let is_as_shown = |own: &Typed| {
            let has_same_unit = own.unit == typed.unit || own.unit.is_empty() || typed.unit.is_empty();
            has_same_unit && own.is_bound == typed.is_bound && own.step == typed.step && own.value == typed.value
        };
        // 3 is not how one types 3.4, unless it has a unit; and a count has none.
        let is_too_coarse = typed.step >= 1.0 && typed.value.abs() < 10.0 && typed.unit.is_empty() && x.fract() != 0.0;
        let is_count_with_unit =
            self.is_count && (typed.step < 1.0 || !typed.unit.is_empty()) && typed.multiple() == 1.0;
        // 1.5 s is not 1.5 ms, and 1.2× is no time.
        let contradicts_unit = shown.first().is_some_and(|own| {
            !own.unit.is_empty()
                && !typed.unit.is_empty()
                && Unit::known(&own.unit).map(|unit| unit.dimension)
                    != Unit::known(&typed.unit).map(|unit| unit.dimension)
        });
        if is_count_with_unit || is_too_coarse || (contradicts_unit && !shown.iter().any(is_as_shown)) {
            None
        } else if !typed.is_bound && typed.equals(x / typed.multiple()) {
            Some(Reading::Itself)
        } else if shown.iter().any(is_as_shown) {
            Some(Reading::AsShown)
        } else {
            let is_changed = !typed.is_bound && conversions(&typed.unit).iter().any(|factor| typed.equals(x * factor));
            is_changed.then_some(Reading::Changed)
        }
    }
}

pub struct Keys<'a> {
    all: Vec<Key<'a>>,
    /// The size of each number that a key has or shows, with the key's position, from the least on.
    by_size: Vec<(f64, usize)>,
    /// A word that few keys have says more.
    weights: HashMap<String, f64>,
    thesaurus: Thesaurus,
    vocabulary: HashSet<String>,
}

impl<'a> Keys<'a> {
    pub fn new(recipe: &Recipe, now: &'a Snapshot, then: Option<&'a Snapshot>) -> Self {
        let mut keys: IndexMap<&str, Key> = IndexMap::new();
        let mut by_size = Vec::new();
        for (snapshot, is_now) in [(now, true)].into_iter().chain(then.map(|then| (then, false))) {
            for (name, stored) in snapshot.values.iter().chain(&snapshot.cells) {
                let entry = keys.entry(name);
                let at = entry.index();
                let key = entry.or_insert_with(|| Key {
                    name,
                    now: None,
                    then: None,
                    is_count: snapshot.sets.contains_key(name),
                    is_cell: snapshot.cells.contains_key(name),
                    words: words_of(name),
                });
                let mut shown = Vec::new();
                if let Some(x) = stored.value.cell().number() {
                    shown = numbers_in(&stored.shown, recipe.decimal_mark);
                    by_size.extend(shown.iter().map(|typed| typed.value).chain([x]).map(|x| (x.abs(), at)));
                }
                *(if is_now { &mut key.now } else { &mut key.then }) = Some(Version { stored, shown });
            }
        }
        by_size.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut weights: HashMap<String, f64> = HashMap::default();
        for word in keys.values().flat_map(|key| &key.words) {
            *weights.entry(word.clone()).or_default() += 1.0;
        }
        for (word, weight) in &mut weights {
            let is_slight = word.len() == 1 || word.parse::<u64>().is_ok();
            *weight = (1.0 + keys.len() as f64 / *weight).ln().min(GREATEST_WEIGHT) * if is_slight { 0.5 } else { 1.0 };
        }
        let thesaurus = Thesaurus::of(recipe);
        let vocabulary = weights.keys().flat_map(|word| thesaurus.others(word).iter().chain([word])).cloned().collect();
        Self { all: keys.into_values().collect(), by_size, weights, thesaurus, vocabulary }
    }

    fn between(&self, least: f64, greatest: f64) -> &[(f64, usize)] {
        let start = self.by_size.partition_point(|&(size, _)| size < least);
        &self.by_size[start..start + self.by_size[start..].partition_point(|&(size, _)| size <= greatest)]
    }

    /// All keys that may have a reading, and some more.
    pub fn near(&self, typed: &Typed) -> Vec<&Key<'a>> {
        let size = typed.value.abs();
        let margin = typed.step.max(if size >= 1000.0 && typed.step == 1.0 {
            10f64.powi(size.log10() as i32 + 1 - typed.digits as i32)
        } else {
            0.0
        });
        let mut positions = Vec::new();
        for factor in [1.0, 1.0 / typed.multiple()].iter().chain(conversions(&typed.unit)).map(|factor| factor.abs()) {
            positions
                .extend(self.between((size - margin) / factor, (size + margin) / factor).iter().map(|&(_, at)| at));
        }
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|at| &self.all[at]).collect()
    }

    /// How many keys a number of this size and precision would equal by chance.
    pub fn chance_matches(&self, typed: &Typed) -> f64 {
        let size = typed.value.abs().max(typed.step);
        let mut around: Vec<usize> = self.between(size / 2.0, size * 2.0).iter().map(|&(_, at)| at).collect();
        around.sort_unstable();
        around.dedup();
        around.len() as f64 * typed.step / (1.5 * size)
    }

    /// Whether any key has this word, or a synonym of it.
    pub fn knows(&self, word: &String) -> bool {
        self.vocabulary.contains(word)
    }

    pub fn support(&self, key: &Key, surroundings: &Surroundings) -> Support {
        let nearness = |word: &String| {
            let of_others = self.thesaurus.others(word).iter().map(|other| OF_SYNONYM * surroundings.nearness(other));
            of_others.fold(surroundings.nearness(word), f64::max)
        };
        let mut score = 0.0;
        let mut weight_near = 0.0;
        let mut weight = 0.0;
        for word in &key.words {
            let near = nearness(word);
            let presence = (3.0 * near).min(1.0);
            score += self.weights[word] * (near - COST_OF_ABSENCE * (1.0 - presence));
            weight_near += self.weights[word] * presence;
            weight += self.weights[word];
        }
        // `main.ours.solved` ends in what it measures; of `solved_by_ours` or a cell, any word may be that.
        let last_part = key.name.rsplit('.').next().filter(|_| !key.is_cell).unwrap_or(key.name);
        let of_quantity = words_of(last_part)
            .iter()
            .filter(|word| !word.starts_with(char::is_numeric))
            .map(nearness)
            .fold(0.0, f64::max);
        Support { score, share: if weight > 0.0 { weight_near / weight } else { 0.0 }, of_quantity }
    }
}
