//! Which lines of some logs are the records, and which say what was run.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use regex::Regex;

use super::preview::shuffled;
use super::{Given, LeftOut, failures};
use crate::base::diagnostic::{excerpt as quoted_start, some_of};
use crate::base::paths;
use crate::frame::names::words;
use crate::init::draft::Draft;
use crate::init::question::{Change, Question};
use crate::init::sense::{Class, Rank, Sense, is_set_duration, says_warm_up};
use crate::init::toml_text::{names, quoted};
use crate::read::File;
use crate::read::find::Found;
use crate::read::log::shapes::{self, Field, MOST_LINES, Shape};
use crate::recipe::{Format, Line, LinePattern};
use crate::sniff::header::{in_header, usual_spelling};
use crate::sniff::role::holds_statuses;
use crate::sniff::status::looks_failed;

const MOST_FILES: usize = 200;
/// A line with more, amid the records, is a row of statistics and no heading.
const MOST_HEADING_FIELDS: usize = 3;
const FEWEST_FILES: usize = 6;
const LINES_IN_ALL: usize = 40_000;
/// Of a record, beside the one with the measure.
const MOST_OTHER_LINES: usize = 12;
/// What `shapes` calls a field that its line does not name.
const NAMELESS: [&str; 2] = ["name", "value"];

const AVERAGES: [&str; 4] = ["average", "avg", "mean", "median"];

/// The text of a log. Of a long one, its start and its end, where results are.
pub fn excerpt(found: &Found, given: &Given) -> String {
    let Ok(file) = File::open(found, given.source.common.encoding.as_deref()) else { return String::new() };
    let text = file.lossy_text();
    let half = MOST_LINES / 2 - 1;
    let head = memchr::memchr_iter(b'\n', text.as_bytes()).nth(half);
    let tail = memchr::memrchr_iter(b'\n', text.as_bytes()).nth(half);
    match head.zip(tail) {
        Some((head, tail)) if head < tail => [&text[..head], &text[tail..]].concat(),
        _ => text.into_owned(),
    }
}

/// Some files of each extension and each folder, with their texts.
fn sample(files: &[Found], given: &Given) -> Vec<(usize, String)> {
    let mut turns: foldhash::HashMap<(String, &str), usize> = foldhash::HashMap::default();
    let mut order = shuffled(files.len());
    order.truncate(MOST_FILES * 10);
    order.sort_by_cached_key(|&at| {
        let name = &files[at].name;
        let turn = turns.entry((paths::extension(name), paths::folder_of(name))).or_default();
        *turn += 1;
        *turn
    });
    let mut texts = Vec::new();
    let mut lines = 0;
    for at in order.into_iter().take(MOST_FILES) {
        if lines > LINES_IN_ALL && texts.len() >= FEWEST_FILES {
            break;
        }
        let text = excerpt(&files[at], given);
        lines += text.lines().count();
        texts.push((at, text));
    }
    texts.sort();
    texts
}

fn varies(field: &Field) -> bool {
    field.values.iter().any(|value| *value != field.values[0])
}

fn texts_of(shape: &Shape) -> IndexSet<usize> {
    shape.occurrences.iter().map(|occurrence| occurrence.text).collect()
}

/// As a time for each benchmark is, beside one for the whole log.
fn is_finer(shape: &Shape, other: &Shape) -> bool {
    shape.occurrences.len() >= other.occurrences.len() * 3
        && shape.fields.iter().any(|field| !field.is_number && varies(field))
}

/// A field that may be the measure.
struct Candidate<'a> {
    shape: &'a Shape,
    field: &'a Field,
    sense: Sense,
    texts: IndexSet<usize>,
}

/// What speaks against a candidate, the gravest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    is_nameless: bool,
    is_fixed: bool,
    is_of_warm_up: bool,
    is_aside: bool,
    is_rare: bool,
    is_nameless_count: bool,
    rank: Rank,
    texts: Reverse<usize>,
}

/// The likeliest first.
fn candidates(shapes: &[Shape]) -> Vec<Candidate<'_>> {
    let mut found = Vec::new();
    for shape in shapes {
        for field in shape.fields.iter().filter(|field| field.is_number) {
            // The number that tells like fields apart is no word of their names.
            let name = field.name.trim_end_matches(|c: char| c.is_ascii_digit());
            let sense = Sense::of(if NAMELESS.contains(&name) { "" } else { name }, field.unit.as_deref());
            found.push(Candidate { shape, field, sense, texts: texts_of(shape) });
        }
    }
    let most = found.iter().filter(|one| one.sense.is_named()).map(|one| one.texts.len()).max().unwrap_or(0);
    found.sort_by_cached_key(|one| {
        let numbers: Vec<f64> = one.field.values.iter().filter_map(|value| value.parse().ok()).collect();
        Drawbacks {
            is_nameless: !one.sense.is_named(),
            is_fixed: one.field.values.len() > 2 && (!varies(one.field) || is_set_duration(&one.sense, &numbers)),
            is_of_warm_up: says_warm_up(&one.shape.example),
            is_aside: one.sense.rank().is_aside,
            is_rare: one.texts.len() * 2 < most,
            rank: one.sense.rank(),
            texts: Reverse(one.texts.len()),
            is_nameless_count: !one.sense.is_named() && numbers.iter().all(|number| number.fract() == 0.0),
        }
    });
    found
}

/// How the lines of a shape stand to those with the measure.
#[derive(PartialEq)]
enum Relation {
    Before,
    After,
    Context,
    Unrelated,
}

/// `with_records` are the texts that have `main`.
fn relation(shape: &Shape, main: &Shape, with_records: &IndexSet<usize>) -> Relation {
    let shared: IndexSet<usize> = texts_of(shape).intersection(with_records).copied().collect();
    let records_in = |text: usize| {
        let start = main.occurrences.partition_point(|record| record.text < text);
        start..main.occurrences.partition_point(|record| record.text <= text)
    };
    // For each line, its text and the record that follows it.
    let gaps: Vec<(usize, usize)> = (shape.occurrences.iter().filter(|line| shared.contains(&line.text)))
        .map(|line| (line.text, main.occurrences.partition_point(|record| record < line)))
        .collect();
    let distinct = gaps.iter().collect::<IndexSet<_>>().len();
    let records: usize = shared.iter().map(|&text| records_in(text).len()).sum();
    let opening = shared.iter().filter(|&&text| gaps.binary_search(&(text, records_in(text).start)).is_ok()).count();
    let closing = gaps.iter().filter(|&&(text, next)| next == records_in(text).end).count();
    match gaps.len() {
        0 => Relation::Unrelated,
        // A few more are the openings of runs that crashed.
        count if count > distinct + distinct.div_ceil(4) || (count > distinct && opening * 2 <= shared.len()) => {
            Relation::Unrelated
        }
        count if opening * 2 > shared.len() && count == records && closing == 0 => Relation::Before,
        count if opening * 2 <= shared.len() && count * 2 > records => Relation::After,
        // A line that first comes after records, and after the last, sums them up.
        count
            if closing * 2 < count
                && (opening * 2 > shared.len() || (closing == 0 && shape.fields.len() <= MOST_HEADING_FIELDS)) =>
        {
            Relation::Context
        }
        _ => Relation::Unrelated,
    }
}

/// The shapes of a record's lines in their order, and those of its context.
fn record<'a>(shapes: &'a [Shape], main: &'a Shape) -> (Vec<&'a Shape>, Vec<&'a Shape>) {
    // A status that is the same today may not be in a later log.
    let is_measure = |field: &Field| {
        holds_statuses(&field.name) || (field.is_number && Sense::of(&field.name, field.unit.as_deref()).is_named())
    };
    let with_records = texts_of(main);
    let mut lines = vec![main];
    let mut context = Vec::new();
    for shape in shapes.iter().filter(|shape| !std::ptr::eq(*shape, main) && !says_warm_up(&shape.example)) {
        let is_varied = shape.fields.iter().any(varies);
        let is_common = texts_of(shape).len() * 2 >= with_records.len();
        match relation(shape, main, &with_records) {
            // A field alone would match any line of one word.
            _ if shape.example.starts_with('{') && !shape.example.contains(' ') && shape.example.ends_with('}') => {}
            Relation::Context if is_varied && context.len() < MOST_OTHER_LINES => context.push(shape),
            Relation::Before | Relation::After if lines.len() > MOST_OTHER_LINES => {}
            Relation::Before if is_varied && (is_common || shape.occurrences.len() > texts_of(shape).len()) => {
                lines.push(shape)
            }
            Relation::Before | Relation::After if is_common && (is_varied || shape.fields.iter().any(is_measure)) => {
                lines.push(shape)
            }
            _ => {}
        }
    }
    // By the distance from the first record, in a text that has both.
    let offset = |shape: &&Shape| {
        let first_record = |text: usize| main.occurrences.iter().find(|record| record.text == text);
        shape.occurrences.iter().find_map(|line| Some(line.line as isize - first_record(line.text)?.line as isize))
    };
    lines.sort_by_cached_key(offset);
    context.sort_by_cached_key(offset);
    (lines, context)
}

/// The example of a line whose measure goes to `column`, together with the unit behind it.
fn with_unit_inside(one: &Candidate, column: &str) -> Option<String> {
    let (before, after) = one.shape.example.split_once(&format!("{{{}}}", one.field.name))?;
    let rest = after.trim_start().strip_prefix(one.field.unit.as_deref()?)?;
    Some(format!("{before}{{{column}}}{rest}"))
}

/// Tools print their times in their own words. Gives the examples for the logs that lack the first candidate's line.
fn other_spellings<'a>(candidates: &'a [Candidate<'a>]) -> Vec<&'a Candidate<'a>> {
    let main = &candidates[0];
    let mut covered = main.texts.clone();
    let mut others = Vec::new();
    for one in candidates.iter().filter(|one| main.sense.is_named() && one.sense.class == main.sense.class) {
        let units_fit = one.sense.unit == main.sense.unit
            || (with_unit_inside(one, "").is_some() && with_unit_inside(main, "").is_some());
        if units_fit && one.texts.is_disjoint(&covered) && !one.sense.rank().is_aside {
            covered.extend(&one.texts);
            others.push(one);
        }
    }
    others
}

/// The few lines without numbers that stand in place of a record's first, as `== serial` does for `== {name} with {n} threads`.
fn plain_headings(example: &str, texts: &[&str]) -> Vec<String> {
    let Ok(LinePattern { regex, label: Some(label), .. }) = Line::Example(example.to_owned()).compiled() else {
        return Vec::new();
    };
    let lines = texts.iter().flat_map(|text| text.lines()).map(str::trim);
    let others: IndexSet<&str> = lines.filter(|line| line.starts_with(&label) && !regex.is_match(line)).collect();
    let is_plain =
        |line: &&str| !line.contains(|c: char| c.is_ascii_digit() || c == '{' || c == '}') && !looks_failed(line);
    if others.len() > 3 || !others.iter().all(is_plain) {
        return Vec::new();
    }
    others.into_iter().map(String::from).collect()
}

fn describe(draft: &mut Draft, shapes: &[Shape], candidates: &[Candidate], spellings: &[&Candidate], texts: &[&str]) {
    let main = &candidates[0];
    let column = &main.field.name;
    let (lines, context) = record(shapes, main.shape);
    let has_own_units = spellings.iter().any(|other| other.sense.unit != main.sense.unit);
    let example = |one: &Candidate| match with_unit_inside(one, column) {
        Some(example) if has_own_units => example,
        _ => one.shape.example.replace(&format!("{{{}}}", one.field.name), &format!("{{{column}}}")),
    };
    let own = |shape: &&Shape| if std::ptr::eq(*shape, main.shape) { example(main) } else { shape.example.clone() };
    if !context.is_empty() {
        draft.set("context", names(&context.iter().map(own).collect::<Vec<_>>()));
    }
    let mut examples: Vec<String> = lines.iter().map(own).chain(spellings.iter().map(|other| example(other))).collect();
    if !std::ptr::eq(lines[0], main.shape) {
        examples.splice(1..1, plain_headings(&examples[0], texts));
    }
    draft.set("lines", names(&examples));

    for field in lines.iter().chain(&context).flat_map(|shape| &shape.fields) {
        let has_units_inside = field.values.iter().any(|value| value.ends_with(char::is_alphabetic))
            || (has_own_units && field.name == *column);
        if !has_units_inside
            && in_header(&field.name).is_none()
            && let Some(unit) = field.unit.as_ref()
        {
            draft.set_entry("units", &field.name, usual_spelling(unit));
        }
        if NAMELESS.contains(&field.name.trim_end_matches(|c: char| c.is_ascii_digit())) {
            draft.unnamed.push(field.name.clone());
        }
    }
    if !spellings.is_empty() {
        let all: Vec<String> = [main].iter().chain(spellings).map(|one| quoted(&one.shape.example)).collect();
        let ask = format!(
            "Do these lines of different logs measure the same: {}? If one does not, take it out of `lines`.",
            all.join(", ")
        );
        draft.questions.push(Question::new("lines", ask));
    }
    let is_rival = |one: &&Candidate| {
        let is_read = lines.iter().any(|shape| std::ptr::eq(*shape, one.shape));
        let is_average = words(&one.field.name).iter().any(|word| AVERAGES.contains(&word.as_str()));
        let is_as_good = one.sense.class == main.sense.class && one.sense.demerit <= main.sense.demerit;
        let is_summary = is_average && one.shape.occurrences.len() * 2 <= main.shape.occurrences.len();
        !is_read
            && !is_summary
            && !says_warm_up(&one.shape.example)
            && (is_as_good || (is_finer(one.shape, main.shape) && one.sense.class <= Class::Unnamed))
            && !is_finer(main.shape, one.shape)
            && !one.texts.is_disjoint(&main.texts)
    };
    let rivals: IndexSet<String> = candidates.iter().filter(is_rival).map(|one| quoted(&one.shape.example)).collect();
    if !rivals.is_empty() {
        let ask = format!(
            "Is {} the line with the result? If it is another, such as {}, delete report.toml and paper/, and give it to init with --lines.",
            quoted(&main.shape.example),
            some_of(&Vec::from_iter(rivals), 3)
        );
        draft.questions.push(Question::new("record", ask));
    }
}

/// A warm-up that has no line of its own for its result may be among the records.
fn question_of_warm_up(candidates: &[Candidate], texts: &[&str]) -> Option<Question> {
    let main = &candidates[0];
    let has_own_line =
        candidates.iter().any(|one| says_warm_up(&one.shape.example) && one.sense.class == main.sense.class);
    if has_own_line || main.shape.occurrences.len() == main.texts.len() {
        return None;
    }
    let line =
        texts.iter().flat_map(|text| text.lines()).find(|line| line.contains(['w', 'W']) && says_warm_up(line))?;
    let ask = format!("Does every record count, though the logs speak of a warm-up: {}?", quoted_start(line.trim()));
    Some(Question::new("warm_up", ask).or("the first is a warm-up", Change::SourceKeys(vec![("skip", 1.into())])))
}

/// `None` if no log has a number.
pub fn draft(mut files: Vec<Found>, given: &Given, left_out: &mut LeftOut) -> Option<Draft> {
    if files.is_empty() {
        return None;
    }
    let sample = sample(&files, given);
    let texts: Vec<&str> = sample.iter().map(|(_, text)| text.as_str()).collect();
    let shapes = shapes::of(&texts);
    let candidates = candidates(&shapes);
    let mut draft = Draft::new(Format::Log, Vec::new(), given.keys_for(Format::Log));
    let with_numbers = shapes.iter().filter(|shape| shape.has_numbers());
    draft.line_shapes =
        with_numbers.map(|shape| format!("{} ({} times)", quoted(&shape.example), shape.occurrences.len())).collect();

    let has_record: Vec<bool> = if draft.keys.contains_key("lines") {
        let regexes = line_regexes(&draft);
        sample.iter().map(|(_, text)| has_lines(&regexes, text)).collect()
    } else if let Some(main) = candidates.first() {
        let spellings = other_spellings(&candidates);
        if main.sense.class < Class::Derived {
            describe(&mut draft, &shapes, &candidates, &spellings, &texts);
            draft.questions.extend(question_of_warm_up(&candidates, &texts));
        }
        (0..sample.len()).map(|text| [main].iter().chain(&spellings).any(|one| one.texts.contains(&text))).collect()
    } else {
        left_out.add("text without numbers", files.iter().map(|file| &file.name));
        return None;
    };
    // A log without a record may be of a run that crashed, and stays to be warned of. Files of another extension go.
    let mut extensions: IndexMap<String, bool> = IndexMap::new();
    for ((at, _), has_record) in sample.iter().zip(has_record) {
        *extensions.entry(paths::extension(&files[*at].name)).or_default() |= has_record;
    }
    if extensions.values().any(|&has| has) && extensions.values().any(|&has| !has) {
        let others = files.extract_if(.., |file| extensions.get(&paths::extension(&file.name)) == Some(&false));
        left_out.add("text without the line of a record", others.map(|file| file.name));
    }
    draft.files = files;
    if draft.keys.contains_key("lines") {
        draft.questions.extend(failures::question(&draft, given));
    }
    Some(draft)
}

/// What a draft's `lines` match. Empty if one is no example, which reading the logs reports.
pub fn line_regexes(draft: &Draft) -> Vec<Regex> {
    let mut regexes = Vec::new();
    for example in draft.texts("lines") {
        let Ok(pattern) = Line::Example(example.to_owned()).compiled() else { return Vec::new() };
        regexes.push(pattern.regex);
    }
    regexes
}

/// Whether a text has every line of a record, or the only one.
pub fn has_lines(regexes: &[Regex], text: &str) -> bool {
    !regexes.is_empty() && regexes.iter().all(|regex| text.lines().any(|line| regex.is_match(line.trim())))
}

/// Takes back the logs whose lines are so regular that they passed for tables.
pub fn reclaim<'a>(draft: &mut Draft, tables: impl Iterator<Item = &'a mut Vec<Found>>, given: &Given) {
    let extensions: IndexSet<String> =
        draft.files.iter().take(MOST_FILES).map(|file| paths::extension(&file.name)).collect();
    let has_words = |example: &str| example.split(['{', '}']).step_by(2).any(|text| text.contains(char::is_alphabetic));
    if !draft.texts("lines").into_iter().any(has_words) {
        return;
    }
    let regexes = line_regexes(draft);
    for files in tables.take(MOST_FILES) {
        if files.first().is_some_and(|file| {
            extensions.contains(&paths::extension(&file.name)) && has_lines(&regexes, &excerpt(file, given))
        }) {
            draft.files.append(files);
        }
    }
}
