//! Taking apart names that pack several fields, such as paths. A cut is made where the two sides are crossed.

use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;

use crate::sniff::Topic;

const SEPARATORS: [char; 7] = ['/', '.', ',', ' ', '-', '_', ':'];

/// A date, perhaps with a time of day.
static STAMP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?:[-_T .]?[0-2]\d[-_:.h]?[0-5]\d(?:[-_:.m]?[0-5]\d)?)?")
        .expect("it is valid")
});

type Distinct<'a> = IndexSet<&'a str, foldhash::fast::RandomState>;

#[derive(Clone, Debug)]
pub enum Segment<'a> {
    Fixed(&'a str),
    Field(Field<'a>),
}

#[derive(Clone, Debug)]
pub struct Field<'a> {
    /// Its text in each of the names.
    pub texts: Vec<&'a str>,
    /// What the text beside it calls it: `threads` in `threads=4` and `4threads`.
    pub label: Option<String>,
}

pub fn has_stamp(text: &str) -> bool {
    STAMP.is_match(text)
}

pub fn without_stamps(text: &str) -> String {
    STAMP.replace_all(text, "").into_owned()
}

fn is_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok()
}

fn is_decimal_point(text: &str, at: usize) -> bool {
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    text.as_bytes()[at] == b'.' && at > 0 && is_digit(at - 1) && is_digit(at + 1)
}

/// Whether a number beside this word is a setting or a count, unlike that in `gcc12` or `v2`.
fn labels_numbers(word: &str) -> bool {
    let is_letter = word.len() == 1 && word.starts_with(char::is_lowercase) && !["v", "q", "o"].contains(&word);
    let topics = [Topic::Parameter, Topic::Repetition, Topic::Counter, Topic::Stamp];
    is_letter || topics.iter().any(|topic| topic.has(&word.to_lowercase()))
}

pub fn last_word(text: &str) -> &str {
    text.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or("")
}

pub fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphabetic()).next().unwrap_or("")
}

/// The length of the words that all texts start with.
fn shared_start(texts: &[&str]) -> usize {
    let first = texts[0];
    let agreeing = |text: &&str| {
        text.bytes().zip(first.bytes()).take_while(|(a, b)| a == b).count().min(text.len().saturating_sub(1))
    };
    let most = texts.iter().map(agreeing).min().unwrap_or(0);
    let ends_word = |&end: &usize| {
        let Some(start) = first.get(..end) else { return false };
        if start.ends_with(char::is_alphanumeric) {
            labels_numbers(last_word(start)) && texts.iter().all(|text| text.as_bytes()[end].is_ascii_digit())
        } else {
            !texts.iter().any(|text| is_decimal_point(text, end - 1))
        }
    };
    (1..=most).rev().find(ends_word).unwrap_or(0)
}

/// The length of the words that all texts end with.
fn shared_end(texts: &[&str]) -> usize {
    let first = texts[0];
    let agreeing = |text: &&str| {
        text.bytes()
            .rev()
            .zip(first.bytes().rev())
            .take_while(|(a, b)| a == b)
            .count()
            .min(text.len().saturating_sub(1))
    };
    let most = texts.iter().map(agreeing).min().unwrap_or(0);
    let starts_word = |&length: &usize| {
        let Some(end) = first.get(first.len() - length..) else { return false };
        if end.starts_with(char::is_alphanumeric) {
            let follows_digit = |text: &&str| text.as_bytes()[text.len() - length - 1].is_ascii_digit();
            labels_numbers(first_word(end)) && texts.iter().all(follows_digit)
        } else {
            !texts.iter().any(|text| is_decimal_point(text, text.len() - length))
        }
    };
    (1..=most).rev().find(starts_word).unwrap_or(0)
}

/// What stands before, at and after a cut, in each text.
type Cut<'a> = [Vec<&'a str>; 3];

fn cut_at<'a>(texts: &[&'a str], find: impl Fn(&str) -> Option<std::ops::Range<usize>>) -> Option<Cut<'a>> {
    let mut cut = Cut::default();
    for text in texts {
        let at = find(text)?;
        for (side, part) in cut.iter_mut().zip([&text[..at.start], &text[at.clone()], &text[at.end..]]) {
            side.push(part);
        }
    }
    Some(cut)
}

fn is_crossed([left, _, right]: &Cut) -> bool {
    let [lefts, rights] = [left, right].map(|side| side.iter().copied().collect::<Distinct>());
    let recurs = lefts.len() < left.len() && rights.len() < left.len();
    let counts_runs = rights.len() * 2 <= left.len() && rights.iter().all(|text| is_number(text));
    recurs
        && !lefts.contains("")
        && !rights.contains("")
        && (lefts.len() * rights.len() <= left.len() * 2 || counts_runs)
}

fn best_cut<'a>(texts: &[&'a str]) -> Option<Cut<'a>> {
    for separator in SEPARATORS {
        let places = |text: &str| -> Vec<usize> {
            text.match_indices(separator).map(|(at, _)| at).filter(|&at| !is_decimal_point(text, at)).collect()
        };
        let at_first = || cut_at(texts, |text| places(text).first().map(|&at| at..at + 1));
        let at_last = || cut_at(texts, |text| places(text).last().map(|&at| at..at + 1));
        // Folders are fields whether they are crossed or not.
        let is_good = |cut: &Cut| separator == '/' || is_crossed(cut);
        if let Some(cut) = at_last().filter(is_good).or_else(|| at_first().filter(is_good)) {
            return Some(cut);
        }
    }
    SEPARATORS.into_iter().find_map(|separator| cut_where_both_recur(texts, separator).filter(is_crossed))
}

/// For `jacobi-2d-gcc-O2`, where both sides may have the separator.
fn cut_where_both_recur<'a>(texts: &[&'a str], separator: char) -> Option<Cut<'a>> {
    let mut starts: foldhash::HashMap<&str, usize> = foldhash::HashMap::default();
    let mut ends: foldhash::HashMap<&str, usize> = foldhash::HashMap::default();
    for text in texts {
        for (at, _) in text.match_indices(separator) {
            *starts.entry(&text[..at]).or_default() += 1;
            *ends.entry(&text[at..]).or_default() += 1;
        }
    }
    cut_at(texts, |text| {
        let places = text.match_indices(separator).map(|(at, _)| at);
        places.max_by_key(|&at| starts[&text[..at]].min(ends[&text[at..]])).map(|at| at..at + 1)
    })
}

/// `texts` are all different.
fn distinct_segments<'a>(texts: &[&'a str]) -> Vec<Segment<'a>> {
    let field = |texts: &[&'a str]| Segment::Field(Field { texts: texts.to_vec(), label: None });
    if let [only] = texts {
        return vec![Segment::Fixed(only)];
    }
    if let Some([before, stamps, after]) = cut_at(texts, |text| Some(STAMP.find(text)?.range())) {
        let stamp =
            if stamps.iter().all(|stamp| *stamp == stamps[0]) { Segment::Fixed(stamps[0]) } else { field(&stamps) };
        return [segments(&before), vec![stamp], segments(&after)].concat();
    }
    let start = shared_start(texts);
    let rests: Vec<&str> = texts.iter().map(|text| &text[start..]).collect();
    let end = shared_end(&rests);
    let middles: Vec<&str> = rests.iter().map(|text| &text[..text.len() - end]).collect();
    let middle = match best_cut(&middles) {
        Some([left, separators, right]) => {
            [segments(&left), vec![Segment::Fixed(separators[0])], segments(&right)].concat()
        }
        None => vec![field(&middles)],
    };
    [vec![Segment::Fixed(&texts[0][..start])], middle, vec![Segment::Fixed(&rests[0][rests[0].len() - end..])]].concat()
}

fn segments<'a>(texts: &[&'a str]) -> Vec<Segment<'a>> {
    let mut distinct = Distinct::default();
    let codes: Vec<usize> = texts.iter().map(|text| distinct.insert_full(text).0).collect();
    let mut segments = distinct_segments(&Vec::from_iter(distinct));
    for segment in &mut segments {
        if let Segment::Field(field) = segment {
            field.texts = codes.iter().map(|&code| field.texts[code]).collect();
        }
    }
    segments.retain(|segment| !matches!(segment, Segment::Fixed("")));
    segments
}

fn label(before: &str, field: &Field, after: &str) -> Option<String> {
    let is_assigned = before.ends_with(['=', ':']);
    let word = last_word(before.strip_suffix(['_', '-', '=', ':', '/']).unwrap_or(before));
    let next = first_word(after.strip_prefix(['_', '-']).unwrap_or(after));
    let is_known = |word: &str| word.len() > 1 && labels_numbers(word);
    let word = match field.texts.iter().all(|text| is_number(text)) {
        _ if is_assigned => word,
        true if before.ends_with(char::is_alphabetic) => word,
        true if after.starts_with(char::is_alphabetic) => next,
        true if labels_numbers(word) || Topic::Benchmark.has(word) || Topic::Tool.has(word) => word,
        true if is_known(next) => next,
        _ => "",
    };
    let word = if word == "r" { "run" } else { word };
    (!word.is_empty() && word.is_ascii()).then(|| word.to_lowercase())
}

/// The segments that all texts are made of, in order.
pub fn split<'a>(texts: &[&'a str]) -> Vec<Segment<'a>> {
    let mut segments = segments(texts);
    let fixed = |segments: &[Segment]| -> Vec<String> {
        let texts = segments.iter().map(|segment| if let Segment::Fixed(text) = segment { text } else { "\0" });
        texts.collect::<String>().split('\0').map(String::from).collect()
    };
    let between = fixed(&segments);
    let fields =
        segments.iter_mut().filter_map(|segment| if let Segment::Field(field) = segment { Some(field) } else { None });
    for (field, around) in fields.zip(between.windows(2)) {
        field.label = label(&around[0], field, &around[1]);
    }
    segments
}

pub fn fields<'p, 'a>(segments: &'p [Segment<'a>]) -> impl Iterator<Item = &'p Field<'a>> {
    segments.iter().filter_map(|segment| if let Segment::Field(field) = segment { Some(field) } else { None })
}

/// Whether fields in braces, each of which takes as little as it can and never nothing, find these.
pub fn fits_braces(segments: &[Segment]) -> bool {
    let is_plain = |at: usize, field: &Field| {
        let is_last = fields(&segments[at + 1..]).next().is_none();
        let next = if let Some(Segment::Fixed(text)) = segments.get(at + 1) { text } else { "" };
        field.texts.iter().all(|text| !text.is_empty() && (is_last || !text.contains(next)))
    };
    segments.iter().enumerate().all(|(at, segment)| match segment {
        Segment::Fixed(_) => true,
        Segment::Field(field) => is_plain(at, field),
    })
}

/// The segments as a pattern, in which the fields are `names`, or `*` for one that has none.
pub fn with_braces(segments: &[Segment], names: &[Option<String>]) -> String {
    let mut names = names.iter();
    let mut pattern = String::new();
    for segment in segments {
        match segment {
            Segment::Fixed(text) => pattern += text,
            Segment::Field(_) => match names.next() {
                Some(Some(name)) => pattern += &format!("{{{name}}}"),
                _ => pattern += "*",
            },
        }
    }
    pattern
}

/// Whether the last field and the one before it both have what stands between them.
fn is_ambiguous(segments: &[Segment]) -> bool {
    let [.., Segment::Field(left), Segment::Fixed(between), Segment::Field(right)] = segments else { return false };
    [left, right].iter().all(|field| field.texts.iter().any(|text| text.contains(between)))
}

/// The segments as a regular expression, which finds any fields.
pub fn as_regex(segments: &[Segment], names: &[Option<String>]) -> String {
    let mut names = names.iter();
    let mut regex = String::new();
    for (at, segment) in segments.iter().enumerate() {
        let field = match segment {
            Segment::Fixed(text) => {
                regex += &regex::escape(text);
                continue;
            }
            Segment::Field(field) => field,
        };
        let is_absent = |separator: &char| !field.texts.iter().any(|text| text.contains(*separator));
        let absent: String = ['-', '/', '.', ',', ' ', '_', ':'].into_iter().filter(is_absent).collect();
        let form = match absent {
            _ if field.texts.iter().all(|text| STAMP.find(text).is_some_and(|stamp| stamp.len() == text.len())) => {
                r"20[-_:.T hm0-9]*[0-9]".to_owned()
            }
            _ if is_ambiguous(&segments[..=at]) => {
                Vec::from_iter(field.texts.iter().map(|text| regex::escape(text)).collect::<IndexSet<_>>()).join("|")
            }
            absent if absent.is_empty() => ".*".to_owned(),
            absent => format!("[^{absent}]*"),
        };
        regex += &match names.next() {
            Some(Some(name)) => format!("(?<{name}>{form})"),
            _ => format!("(?:{form})"),
        };
    }
    regex
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(texts: &str) -> String {
        let texts: Vec<&str> = texts.split(' ').collect();
        let segments = split(&texts);
        let names: Vec<Option<String>> =
            fields(&segments).map(|field| field.label.clone().or(Some("x".to_owned()))).collect();
        with_braces(&segments, &names)
    }

    #[test]
    fn names_are_cut_where_their_parts_are_crossed() {
        let cases = [
            ("r/old_a.log r/old_b.log r/new_a.log r/new_b.log", "r/{x}_{x}.log"),
            ("r/cuda.txt r/cuda_fused.txt r/serial.txt", "r/{x}.txt"),
            ("a/t2_r1 a/t2_r2 b/t16_r1 b/t16_r2 b/t2_r1", "{x}/t{t}_r{run}"),
            ("gcc9.csv gcc12.csv", "{x}.csv"),
            ("p=0.25.dat p=0.5.dat", "p={p}.dat"),
            ("4threads.out 16threads.out", "{threads}threads.out"),
            ("x.z3 x.cvc y.z3 y.cvc", "{x}.{x}"),
            ("run_2025-01-30.csv run_2025-01-31.csv", "run_{x}.csv"),
        ];
        for (texts, expected) in cases {
            assert_eq!(pattern(texts), expected);
        }
    }
}
