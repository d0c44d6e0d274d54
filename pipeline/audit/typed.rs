//! The numbers in some prose that could be results. Years, references, lengths and parts of names are none.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::pattern;
use crate::frame::unit::Unit;
use crate::paper::lexer::{BREAK, CELL_BREAK, GAP};
use crate::text::number::DecimalMark;

/// A number after one of these, or after its plural, is a reference.
const NUMBERED: &str = "figure fig table tab section sec sect § chapter ch appendix app equation eq eqn line algorithm \
                        alg listing theorem thm lemma definition def example corollary page p pp step phase stage \
                        case rule part item row column no version v release rq level round experiment question";
const MONTHS: &str = "january february march april may june july august september october november december";
const TEX_UNITS: [&str; 6] = ["pt", "em", "ex", "bp", "cm", "mm"];
const MULTIPLES: [(&str, f64); 8] = [
    ("k", 1e3),
    ("K", 1e3),
    ("thousand", 1e3),
    ("M", 1e6),
    ("million", 1e6),
    ("G", 1e9),
    ("billion", 1e9),
    ("T", 1e12),
];

static NUMBERS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [(",", r"\."), (r"\.", ",")].map(|(separator, mark)| {
        let digits = format!(r"([0-9]{{1,3}}(?:[{separator}\x{{202f}}][0-9]{{3}}(?-u:\b))+|[0-9]+)(?:{mark}([0-9]+))?");
        let power = r"(?:[eE]([-+]?[0-9]{1,3})| ?[×·] ?10(?:\^([-−]?[0-9]{1,3})|\^\(([-−]?[0-9]{1,3})\)|([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]{1,4})))?";
        pattern::constant(&(digits + power))
    })
});

#[derive(Clone, Debug)]
pub struct Typed {
    /// In the prose, with its minus sign.
    pub bytes: Range<usize>,
    pub value: f64,
    /// What one in its last digit is worth.
    pub step: f64,
    /// Its significant digits, without the zeros that end a whole number.
    pub digits: usize,
    /// `%`, `×`, a multiple such as `M`, or a unit such as `ms`; or nothing.
    pub unit: String,
    /// Where its unit ends, or else it does.
    pub end: usize,
    /// It follows `<` or `>`.
    pub is_bound: bool,
    pub may_be_year: bool,
    /// As in "32-bit".
    pub starts_adjective: bool,
    /// The name that it follows, and so may be the version of.
    pub name_before: Option<String>,
}

impl Typed {
    pub fn multiple(&self) -> f64 {
        MULTIPLES.iter().find(|(name, _)| *name == self.unit).map_or(1.0, |&(_, size)| size)
    }

    /// What it may be rounded to. 1,200 may be rounded to hundreds, but 300 is 300.
    pub fn coarsest_step(&self) -> f64 {
        if self.step == 1.0 && self.digits > 1 && self.value.abs() >= 1000.0 {
            return 10f64.powi(self.value.abs().log10() as i32 + 1 - self.digits as i32);
        }
        self.step
    }

    /// Whether `x` rounds to it, whichever way a tie goes.
    pub fn equals(&self, x: f64) -> bool {
        (x - self.value).abs() <= self.coarsest_step() * (0.5 + 1e-9)
    }
}

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}

/// The unit at the start of `after`, and its length there.
fn unit_in(after: &str) -> Option<(String, usize)> {
    let text = after.trim_start_matches([' ', '\u{a0}', '\u{202f}']);
    let is_glued = text.len() == after.len();
    let letters = text.find(|c: char| !c.is_alphabetic() && c != '/').unwrap_or(text.len());
    let word = if text.starts_with(['%', '×']) {
        &text[..text.ceil_char_boundary(1)]
    } else {
        text[..letters].trim_end_matches('/')
    };
    let unit = match word {
        "%" | "percent" => "%",
        "×" | "x" | "X" | "times" | "fold" => "×",
        _ if MULTIPLES.iter().any(|(name, _)| *name == word) => word,
        // As in 3D, or "of 12 a few".
        "" | "D" | "d" | "b" => return None,
        _ if Unit::known(word).is_some_and(|unit| is_glued || !unit.dimension.is_empty()) => word,
        _ => return None,
    };
    Some((unit.to_owned(), after.len() - text.len() + word.len()))
}

/// The word before a number, as it is typed, and all before that word.
fn word_before(before: &str) -> (&str, &str) {
    let text = before.trim_end_matches([' ', '\u{a0}']);
    let has_blank = text.len() < before.len();
    let text = if has_blank { text.strip_suffix('.').unwrap_or(text) } else { text };
    let rest = text.trim_end_matches(|c: char| c.is_alphabetic() || c == '§');
    (&text[rest.len()..], rest)
}

/// Whether it follows "Figure" and its kin, also as one of several: "Tables 2, 3 and 5".
fn is_reference(before: &str) -> bool {
    let (word, _) = word_before(before);
    let is_abbreviation = word.len() <= 4 || !before.trim_end().ends_with('.');
    if is_abbreviation && is_among(NUMBERED, &word.to_lowercase()) {
        return true;
    }
    let mut list = before;
    for joint in ["and ", "to ", "or "] {
        list = list.strip_suffix(joint).unwrap_or(list);
    }
    let (word, _) = word_before(list.trim_end_matches(|c: char| c.is_ascii_digit() || " ,-–".contains(c)));
    word.to_lowercase().strip_suffix('s').is_some_and(|singular| singular.len() > 2 && is_among(NUMBERED, singular))
}

fn is_part_of_something(before: &str, after: &str, has_unit: bool) -> bool {
    let is_of_name = |c: char| c.is_alphanumeric() || c == '_';
    let digit_after =
        |marks: &[char]| after.strip_prefix(marks).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let digit_before =
        |marks: &[char]| before.strip_suffix(marks).is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
    let ends_a_name = before.ends_with(is_of_name)
        || before.strip_suffix(['-', '.']).is_some_and(|rest| rest.ends_with(char::is_alphabetic));
    let is_product = after
        .trim_start()
        .strip_prefix(['×', 'x'])
        .is_some_and(|rest| rest.trim_start().starts_with(|c: char| c.is_ascii_digit()));
    ends_a_name
        || (after.starts_with(is_of_name) && !has_unit)
        || before.ends_with(['^', '#', '.'])
        || before.ends_with("^-")
        || digit_after(&['.', ':', '^'])
        || digit_before(&[':'])
        || is_product
        || TEX_UNITS.contains(&after.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or(""))
}

/// `(1)`, `[12]` and `[3, 4]`.
fn is_label(before: &str, after: &str) -> bool {
    let is_of_list = |c: char| c.is_ascii_digit() || ", -–".contains(c);
    let is_citation =
        before.trim_end_matches(is_of_list).ends_with('[') && after.trim_start_matches(is_of_list).starts_with(']');
    is_citation
        || (before.ends_with('(')
            && after.starts_with(')')
            && before.trim_end_matches(['(', ' ']).ends_with([':', ';', ',', BREAK]))
}

/// A capital word that starts no sentence is a name, as in "Ubuntu 22.04".
fn follows_a_name(before: &str) -> bool {
    let (word, rest) = word_before(before);
    let starts_sentence =
        rest.trim_end_matches(' ').ends_with(['.', '?', '!', ':', BREAK, CELL_BREAK]) || rest.trim().is_empty();
    let is_capital =
        word.starts_with(char::is_uppercase) && (!starts_sentence || word.chars().skip(1).any(char::is_uppercase));
    is_capital && !before.trim_end().ends_with('.')
}

fn exponent(found: &regex::Captures) -> i32 {
    let lowered =
        |c: char| "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().position(|raised| raised == c).map_or(c, |at| char::from(b"0123456789-"[at]));
    let typed = (3..=6).find_map(|nth| found.get(nth));
    typed
        .and_then(|typed| typed.as_str().replace('−', "-").chars().map(lowered).collect::<String>().parse().ok())
        .unwrap_or(0)
}

fn read(prose: &str, found: &regex::Captures) -> Option<Typed> {
    let all = found.get_match();
    // What is further away does not bear on a number.
    let before = &prose[prose.floor_char_boundary(all.start().saturating_sub(80))..all.start()];
    let after = &prose[all.end()..prose.floor_char_boundary(all.end() + 80)];
    let whole: String = found[1].chars().filter(char::is_ascii_digit).collect();
    let decimals = found.get(2).map_or("", |decimals| decimals.as_str());
    let exponent = exponent(found);
    let is_whole = decimals.is_empty() && exponent == 0;
    let (unit, unit_length) = unit_in(after).unwrap_or_default();

    let is_date = is_whole && is_among(MONTHS, &word_before(before).0.to_lowercase()) && word_before(before).0 != "may";
    let has_leading_zero = whole.len() > 1 && whole.starts_with('0');
    if is_part_of_something(before, after, !unit.is_empty()) || has_leading_zero || is_date {
        return None;
    }
    if unit.is_empty() && (is_reference(before) || (is_whole && is_label(before, after))) {
        return None;
    }

    // In "3-5" and "3--5" the hyphen is no sign.
    let unsigned = before
        .strip_suffix(['-', '−'])
        .filter(|rest| !rest.ends_with(|c: char| c.is_alphanumeric() || "-%×".contains(c) || c == GAP));
    let size: f64 = format!("{whole}.{decimals}0e{exponent}").parse().ok().filter(|size: &f64| size.is_finite())?;
    let significant = format!("{whole}{decimals}");
    let significant = significant.trim_start_matches('0');
    let is_year = is_whole
        && found[1].len() == 4
        && (1900.0..2100.0).contains(&size)
        && (unit.is_empty() || after.starts_with('s'));
    let starts_adjective =
        is_whole && after.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    Some(Typed {
        bytes: all.start() - unsigned.map_or(0, |rest| before.len() - rest.len())..all.end(),
        value: if unsigned.is_some() { -size } else { size },
        step: 10f64.powi(exponent - decimals.len() as i32),
        digits: if is_whole { significant.trim_end_matches('0').len() } else { significant.len() },
        end: all.end() + unit_length,
        is_bound: before.trim_end_matches([' ', '\u{a0}', '=']).ends_with(['<', '>', '≤', '≥']),
        may_be_year: is_year,
        starts_adjective,
        name_before: (unit.is_empty() && follows_a_name(before)).then(|| word_before(before).0.to_owned()),
        unit,
    })
}

/// "1 h 23 min" is one number, in hours.
fn with_smaller_unit(typed: Typed, prose: &str) -> Typed {
    let smaller = match typed.unit.as_str() {
        "h" if typed.step == 1.0 => "min",
        "min" if typed.step == 1.0 => "s",
        _ => return typed,
    };
    let text = prose[typed.end..].trim_start_matches([' ', '\u{a0}', '\u{202f}']);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    match (text[..text.len() - rest.len()].parse::<u8>(), unit_in(rest)) {
        (Ok(count), Some((unit, length))) if unit == smaller => Typed {
            value: typed.value + (f64::from(count) / 60.0).copysign(typed.value),
            step: 1.0 / 60.0,
            digits: typed.digits + 2,
            end: prose.len() - rest.len() + length,
            ..typed
        },
        _ => typed,
    }
}

pub fn numbers_in(prose: &str, mark: DecimalMark) -> Vec<Typed> {
    let pattern = &NUMBERS[usize::from(mark == DecimalMark::Comma)];
    let mut numbers: Vec<Typed> = Vec::new();
    for found in pattern.captures_iter(prose) {
        if numbers.last().is_none_or(|last| last.end <= found.get_match().start()) {
            numbers.extend(read(prose, &found).map(|typed| with_smaller_unit(typed, prose)));
        }
    }
    numbers
}
