//! The words of a key, and those around a number.

use std::ops::Range;

use foldhash::HashMap;

use crate::paper::lexer::{BREAK, CELL_BREAK, GAP};
use crate::recipe::Recipe;

/// How papers say what benchtex's own keys, and the usual ones, call by the first word.
const SYNONYMS: [&str; 24] = [
    "ours our we",
    "speedup faster slower speed outperform slowdown ×",
    "ratio factor faster slower ×",
    "benchmarks instances problems inputs programs kernels workloads queries tests tasks",
    "tools solvers systems configurations variants implementations",
    "solved answered finished completed succeeded",
    "timeout out limit",
    "memout memory",
    "not unsolved fails",
    "unique only alone other",
    "common every all",
    "wins faster better beats outperforms",
    "losses loses lost slower worse",
    "ties tied equal",
    "low interval ci",
    "high interval ci",
    "min minimum least lowest smallest fastest",
    "max maximum most highest largest greatest peak slowest up",
    "mean average",
    "avg average mean",
    "geomean geometric",
    "total sum overall",
    "time takes took runtime duration latency",
    "share percent fraction %",
];
/// They stand between a number and its words without setting them apart.
const FILLERS: [&str; 22] = [
    "a", "an", "the", "of", "is", "are", "was", "were", "be", "to", "by", "on", "in", "at", "it", "its", "has", "have",
    "about", "roughly", "nearly", "just",
];
/// A full stop after these ends no sentence.
const ABBREVIATIONS: [&str; 7] = ["e", "g", "i", "vs", "al", "cf", "fig"];
/// A word of so many letters is not part of another by chance.
const LONG_WORD: usize = 6;
/// How many bytes on each side of a number are read.
const REACH: usize = 400;

/// How much a word counts for each word, each other number and each sentence between it and the number.
const PER_WORD: f64 = 0.87;
const PER_NUMBER: f64 = 0.6;
const PER_SENTENCE: f64 = 0.35;
const OF_COLUMN_HEADER: f64 = 0.9;

/// Enough of a word to be the same in "solves", "solved" and "solving".
fn stem(word: &str) -> String {
    let lower = word.to_lowercase();
    let shorter = ["ing", "ed", "es", "s", "e"].iter().find_map(|ending| lower.strip_suffix(ending));
    shorter.filter(|stem| stem.len() >= 3).map_or(lower.clone(), String::from)
}

/// The whole text if it has no `mark`.
fn after_last(text: &str, mark: char) -> &str {
    text.rsplit_once(mark).map_or(text, |(_, rest)| rest)
}

/// The runs of letters and of digits in a name; a capital after a small letter starts a word.
pub fn words_of(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let go_together = |a: &char, b: &char| {
        (a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()))
            || (a.is_numeric() && b.is_numeric())
    };
    let words = letters.chunk_by(go_together).filter(|word| word[0].is_alphanumeric() || "×%".contains(word[0]));
    words.map(|word| stem(&String::from_iter(word))).collect()
}

/// What a number counts, if a plural follows it.
pub fn counted_thing(after: &str) -> Option<String> {
    let word = after.strip_prefix(' ')?.split(|c: char| !c.is_alphabetic()).next()?;
    (word.len() > 3 && word.ends_with('s')).then(|| stem(word))
}

/// For a word of a key, the others that a paper may have for it.
pub struct Thesaurus(HashMap<String, Vec<String>>);

impl Thesaurus {
    /// Beside the usual ones, it has the recipe's labels, and its names for tools and benchmarks.
    pub fn of(recipe: &Recipe) -> Self {
        let mut thesaurus = Self(HashMap::default());
        for line in SYNONYMS {
            let (word, others) = line.split_once(' ').expect("a line has several words");
            thesaurus.add(word, others);
        }
        let displays = recipe
            .table
            .values()
            .map(|table| &table.display)
            .chain(recipe.figure.values().map(|figure| &figure.display));
        for (name, label) in displays.flat_map(|display| &display.labels).chain(&recipe.labels) {
            thesaurus.add(name, label);
        }
        for compare in recipe.compare.values() {
            thesaurus.add("tools", &compare.tool.join(" "));
            thesaurus.add("benchmarks", &compare.benchmark.join(" "));
        }
        thesaurus
    }

    fn add(&mut self, name: &str, others: &str) {
        for word in words_of(name) {
            self.0.entry(word).or_default().extend(words_of(others));
        }
    }

    pub fn others(&self, word: &str) -> &[String] {
        self.0.get(word).map_or(&[], Vec::as_slice)
    }
}

/// The words around a number, each with how near it is: 1 beside the number, and less further off.
#[derive(Default)]
pub struct Surroundings(HashMap<String, f64>);

impl Surroundings {
    pub fn of(prose: &str, number: Range<usize>) -> Self {
        let start = prose.floor_char_boundary(number.start.saturating_sub(REACH));
        let end = prose.floor_char_boundary(number.end + REACH);
        let before = after_last(&prose[start..number.start], BREAK);
        let after = &prose[number.end..end];
        let after = after.split_once(BREAK).map_or(after, |(paragraph, _)| paragraph);
        let mut surroundings = Self::default();
        let in_table = before.contains(CELL_BREAK) || after.contains(CELL_BREAK);
        surroundings.walk(before.split_whitespace().rev(), true);
        surroundings.walk(after.split_whitespace(), false);
        if in_table {
            surroundings.add_table(prose, number.start - before.len(), before);
        }
        surroundings
    }

    fn add(&mut self, text: &str, nearness: f64) {
        let words = words_of(text);
        // "speed-up" is "speedup", and "FastSAT" is "fastsat".
        let joined = stem(&text.replace(|c: char| !c.is_alphabetic(), ""));
        for word in words.into_iter().chain([joined]) {
            let known = self.0.entry(word).or_default();
            *known = known.max(nearness);
        }
    }

    /// `tokens` lead away from the number.
    fn walk<'t>(&mut self, tokens: impl Iterator<Item = &'t str>, is_backwards: bool) {
        let mut nearness = 1.0;
        for token in tokens {
            let word = token.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
            let last_word = after_last(&word, '.');
            let ends_sentence = token.ends_with(['.', '?', '!']) && !ABBREVIATIONS.contains(&last_word);
            // A word in the next clause is more likely about that clause's number.
            let parting = if ends_sentence {
                PER_SENTENCE
            } else if token.ends_with([',', ';']) {
                PER_WORD
            } else {
                1.0
            };
            if is_backwards {
                nearness *= parting;
            }
            let is_number = word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic);
            if is_number || (word.is_empty() && token.contains(GAP)) {
                self.add(&word, nearness);
                nearness *= if is_number { PER_NUMBER } else { PER_WORD };
            } else {
                self.add(token, nearness);
                nearness *= if word.is_empty() || FILLERS.contains(&word.as_str()) { 1.0 } else { PER_WORD };
            }
            if !is_backwards {
                nearness *= parting * parting;
            }
        }
    }

    /// A cell is about the first cell of its row, and about its column's in the first row.
    fn add_table(&mut self, prose: &str, row_start: usize, before: &str) {
        if let Some(label) = before.split(CELL_BREAK).find(|cell| !cell.trim().is_empty()) {
            self.add(label, 1.0);
        }
        let earlier = &prose[prose.floor_char_boundary(row_start.saturating_sub(50 * REACH))..row_start];
        let rows =
            earlier.rsplit(BREAK).filter(|row| !row.trim().is_empty()).take_while(|row| row.contains(CELL_BREAK));
        if let Some(header) = rows.last().and_then(|row| row.split(CELL_BREAK).nth(before.matches(CELL_BREAK).count()))
        {
            self.add(header, OF_COLUMN_HEADER);
        }
    }

    pub fn nearness(&self, word: &str) -> f64 {
        let mut nearness = self.0.get(word).copied().unwrap_or(0.0);
        // The name of a macro runs its words together.
        if word.len() >= LONG_WORD {
            for (longer, of_longer) in &self.0 {
                if longer.contains(word) {
                    nearness = nearness.max(of_longer * PER_WORD);
                }
            }
        }
        nearness
    }
}
