//! A source's `context`, `lines`, `keys` and `patterns`, and what they find in one line.

use std::ops::RangeInclusive;

use aho_corasick::packed::{Config, Searcher};
use indexmap::{IndexMap, IndexSet};
use regex::Regex;

use super::pattern::{Field, Fields, Fit, Pattern};
use super::scan::{Chunk, Kind};
use super::{key_and_value, value_after};
use crate::base::diagnostic::Result;
use crate::base::pattern::regex;
use crate::recipe::{Line, LinePattern, Source, TAGS, Take};
use crate::sniff::crash::{self, Certainty};

/// A line of `context` or of `lines`.
pub struct LineRule {
    pub written: String,
    /// The place of each of its fields among `Rules::fields`.
    pub columns: Vec<usize>,
    pattern: Pattern,
    /// A line that matches or nearly matches has one of these; any line may, if there are none.
    spellings: Vec<String>,
    words: Option<Vec<Option<String>>>,
    near: Vec<Regex>,
}

struct NearValue {
    /// Its place among `Rules::values`.
    column: usize,
    written: String,
    regex: Regex,
}

impl NearValue {
    /// The key behind a tag, or before a unit, and then a number.
    fn of_key(column: usize, key: &str) -> Option<Self> {
        let words = Vec::from_iter(key.split_whitespace().map(regex::escape)).join(r"[\s_]+");
        let regex = format!(r"(?i)^{TAGS}{words}(?:\s*[(\[][^)\]]*[)\]])?[\s:=;.]+[0-9]");
        Some(Self { column, written: key.to_owned(), regex: Regex::new(&regex).ok()? })
    }

    /// In any letter case, and with any padding or sign for a blank. Where a `take` would fall back on other values, also
    /// with a `nan` for a field.
    fn of_pattern(column: usize, pattern: &str, take: Option<Take>) -> Option<Self> {
        let mut loose = pattern.replace(' ', r"[\s:=]+");
        if matches!(take, Some(Take::Last | Take::Sum)) {
            loose = Regex::new(r"\(\?P?<\w+>").ok()?.replace_all(&loose, r"$0-?(?:nan|inf)\b|").into_owned();
        }
        Some(Self { column, written: pattern.to_owned(), regex: Regex::new(&format!("(?i){loose}")).ok()? })
    }
}

/// Compiled once for all files.
pub struct Rules {
    /// The first `contexts` are those of `context`.
    pub lines: Vec<LineRule>,
    pub contexts: usize,
    /// The columns of those.
    pub fields: IndexSet<String>,
    /// The columns of `keys` and `patterns`.
    pub values: IndexMap<String, Option<Take>>,
    /// Each key with its place among `values`.
    keys: Vec<(usize, String)>,
    patterns: Vec<(Pattern, Vec<usize>)>,
    /// For the lines that are much like a key or a pattern.
    near_values: Vec<NearValue>,
    /// Every line of a key and a value fills a column of its name.
    takes_any_key: bool,
    pub take: Option<Take>,
    skipped: Vec<Regex>,
    pub positions: RangeInclusive<usize>,
    /// Finds the lines that are worth trying; `None` if that is all of them.
    pub sieve: Option<Searcher>,
}

/// As it is written, and in the letter cases that a program might as well print.
fn spellings(word: &str) -> Vec<String> {
    let mut letters = word.chars();
    let capitalised = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    Vec::from_iter(IndexSet::from([word.to_owned(), word.to_lowercase(), capitalised, word.to_uppercase()]))
}

fn has_words(line: &str, words: &[Option<String>]) -> bool {
    let mut own = line.split_ascii_whitespace();
    let is_next = |word: &Option<String>| own.next().is_some_and(|own| word.as_ref().is_none_or(|word| word == own));
    line.is_ascii() && words.iter().all(is_next) && own.next().is_none()
}

impl LineRule {
    fn new(line: &Line, is_context: bool, source: &Source, fields: &mut IndexSet<String>) -> Result<Self> {
        let LinePattern { regex: exact, word, near, start, words, .. } = line.compiled()?;
        let pattern = Pattern::new(exact, source.numbers.decimal);
        let near = near.into_iter().chain(start.filter(|_| is_context));
        Ok(Self {
            written: line.written().to_owned(),
            columns: pattern.names().map(|name| fields.insert_full(name.to_owned()).0).collect(),
            pattern,
            spellings: word.as_deref().map_or(Vec::new(), spellings),
            words,
            near: near.map(|near| regex(&near)).collect::<Result<_>>()?,
        })
    }

    fn may_fit(&self, line: &str) -> bool {
        self.spellings.is_empty() || self.spellings.iter().any(|word| line.contains(word))
    }
}

/// Adds what is doubtful about a field, after the hit that has it.
fn push_flaws(field: &Field, name: &str, chunk: &mut Chunk) {
    if let Some(whole) = field.cut_from {
        chunk.push(Kind::CutNumber, [name, &field.text, whole]);
    }
    if let Some(unit) = field.unit {
        chunk.push(Kind::UnitBehind, [name, unit]);
    }
    if field.ends_line {
        chunk.push_last_field(name, &field.text);
    }
}

impl Rules {
    pub fn new(source: &Source) -> Result<Self> {
        let options = &source.log;
        let mut fields = IndexSet::new();
        let mut lines = Vec::new();
        for (nth, line) in options.context.iter().chain(options.lines.iter()).enumerate() {
            lines.push(LineRule::new(line, nth < options.context.len(), source, &mut fields)?);
        }
        let mut values = IndexMap::new();
        let mut keys = Vec::new();
        for (column, spec) in &options.keys {
            keys.push((values.insert_full(column.clone(), spec.take.or(options.take)).0, spec.key.clone()));
        }
        let mut patterns: Vec<(Pattern, Vec<usize>)> = Vec::new();
        for spec in &options.patterns {
            let pattern = Pattern::new(spec.compiled()?, source.numbers.decimal);
            let column = |name: &str| values.insert_full(name.to_owned(), spec.take.or(options.take)).0;
            let columns = pattern.names().map(column).collect();
            patterns.push((pattern, columns));
        }
        let of_keys = keys.iter().map(|(column, key)| NearValue::of_key(*column, key));
        let of_patterns = patterns.iter().map(|(pattern, columns)| {
            let &column = columns.first()?;
            NearValue::of_pattern(column, pattern.regex.as_str(), values[column])
        });
        let mut rules = Self {
            near_values: of_keys.chain(of_patterns).flatten().collect(),
            takes_any_key: options.lines.is_empty() && values.is_empty(),
            skipped: options.skip_lines.iter().map(|line| Ok(line.compiled()?.regex)).collect::<Result<_>>()?,
            contexts: options.context.len(),
            take: options.take,
            positions: options.kept_positions()?,
            sieve: None,
            lines,
            fields,
            values,
            keys,
            patterns,
        };
        rules.sieve = rules.find_sieve();
        Ok(rules)
    }

    fn find_sieve(&self) -> Option<Searcher> {
        if !self.has_records() || !self.values.is_empty() || self.lines.iter().any(|line| line.spellings.is_empty()) {
            return None;
        }
        let words =
            self.lines.iter().flat_map(|line| &line.spellings).map(String::as_str).chain(crash::shortest_words());
        // The search for few words is twice as quick, and still wins with some more.
        Config::new().heuristic_pattern_limits(false).only_teddy_fat(Some(false)).builder().extend(words).build()
    }

    /// Whether the source has `lines`.
    pub fn has_records(&self) -> bool {
        self.lines.len() > self.contexts
    }

    fn push_line(&self, nth: usize, fields: &Fields, chunk: &mut Chunk) {
        chunk.push(Kind::Line(nth as u32), fields.iter().map(|field| field.as_ref().map_or("", |field| &field.text)));
        for (field, &column) in fields.iter().zip(&self.lines[nth].columns) {
            if let Some(field) = field {
                push_flaws(field, &self.fields[column], chunk);
            }
        }
    }

    fn find_exact_line(&self, line: &str, chunk: &mut Chunk) -> bool {
        for (nth, rule) in self.lines.iter().enumerate() {
            if self.lines.len() > 1 && !rule.may_fit(line) {
                continue;
            }
            if !chunk.is_at_open_end
                && let Some(words) = rule.words.as_ref().filter(|words| has_words(line, words))
            {
                let fields = line.split_ascii_whitespace().zip(words).filter(|(_, word)| word.is_none());
                chunk.push(Kind::Line(nth as u32), fields.map(|(field, _)| field));
                return true;
            }
            if let Some(found) = rule.pattern.regex.captures(line) {
                self.push_line(nth, &rule.pattern.fields(line, &found), chunk);
                return true;
            }
        }
        false
    }

    fn find_near_line(&self, line: &str, chunk: &mut Chunk) -> bool {
        let mut near = None;
        for (nth, rule) in self.lines.iter().enumerate().filter(|(_, rule)| rule.may_fit(line)) {
            match rule.pattern.in_other_units(line, chunk.is_at_open_end) {
                Fit::Converted(fields) => {
                    self.push_line(nth, &fields, chunk);
                    return true;
                }
                Fit::OtherQuantity => {}
                Fit::None if !rule.near.iter().any(|near| near.is_match(line)) => {}
                _ => near = near.or(Some(rule)),
            }
        }
        near.map(|rule| chunk.push(Kind::NearMiss, [&rule.written, line])).is_some()
    }

    fn push_value(&self, column: usize, field: &Field, chunk: &mut Chunk) {
        let (name, &take) = self.values.get_index(column).expect("it was added");
        if chunk.is_at_open_end && field.text.is_empty() && take != Some(Take::Count) {
            return chunk.push(Kind::CutLine, []);
        }
        chunk.push(Kind::Value, [name, &*field.text]);
        push_flaws(field, name, chunk);
    }

    fn find_values(&self, line: &str, chunk: &mut Chunk) -> bool {
        let mut is_read = false;
        for (column, key) in &self.keys {
            if let Some(value) = value_after(line, key) {
                self.push_value(*column, &Field { text: value.into(), ends_line: true, ..Field::default() }, chunk);
                is_read = true;
            }
        }
        for (pattern, columns) in &self.patterns {
            let mut matches: Vec<Fields> =
                pattern.regex.captures_iter(line).map(|found| pattern.fields(line, &found)).collect();
            if matches.is_empty() {
                match pattern.in_other_units(line, chunk.is_at_open_end) {
                    Fit::Converted(fields) => matches.push(fields),
                    Fit::Doubtful => {
                        let name = pattern.names().next().unwrap_or("");
                        chunk.push(Kind::NearValue, [name, pattern.regex.as_str(), line]);
                    }
                    Fit::OtherQuantity | Fit::None => {}
                }
            }
            for (field, &column) in matches.iter().flat_map(|fields| fields.iter().zip(columns)) {
                if let Some(field) = field {
                    self.push_value(column, field, chunk);
                    is_read = true;
                }
            }
        }
        is_read
    }

    /// Adds to the chunk what a line gives. What the source reads itself is neither a crash nor a near miss.
    pub fn find(&self, line: &str, chunk: &mut Chunk) {
        if self.skipped.iter().any(|skipped| skipped.is_match(line)) {
            return;
        }
        let is_record = self.find_exact_line(line, chunk);
        if self.find_values(line, chunk) || is_record {
            return;
        }
        if let Some(crash) = crash::in_line(line) {
            chunk.push(Kind::Crash, [line]);
            if crash.certainty != Certainty::AboveReport {
                return;
            }
        }
        for near in self.near_values.iter().filter(|near| near.regex.is_match(line)) {
            let (name, _) = self.values.get_index(near.column).expect("it was added");
            chunk.push(Kind::NearValue, [name, &near.written, line]);
        }
        if !self.find_near_line(line, chunk)
            && self.takes_any_key
            && let Some((key, value)) = key_and_value(line)
        {
            let name = crate::frame::names::snake_case(key);
            chunk.push(Kind::AnyKey, [&name, value.trim()]);
            chunk.push_last_field(&name, value.trim());
        }
    }
}
