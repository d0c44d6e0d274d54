//! The keys that say what the cells mean: their units, and the words and numbers that are no measurements.

use indexmap::{IndexMap, IndexSet};

use super::columns::Columns;
use super::dimensions::Dimensions;
use super::kind::Kind;
use super::profile::{Origin, Profile, is_failure_word};
use crate::base::diagnostic::some_of;
use crate::frame::names::snake_case;
use crate::frame::unit::Unit;
use crate::init::draft::Draft;
use crate::init::question::{Change, Question};
use crate::init::sense::Class;
use crate::init::toml_text::list;
use crate::recipe::DecimalMark;
use crate::sniff::header::in_header;
use crate::sniff::header_row::is_missing_word;
use crate::sniff::{numbers, quantity};
use crate::stats;

/// Units a factor of 1000 apart.
const LADDERS: [&[&str]; 6] = [
    &["ns", "µs", "ms", "s"],
    &["B", "kB", "MB", "GB"],
    &["cycles", "Kcycles", "Mcycles", "Gcycles"],
    &["B/s", "kB/s", "MB/s", "GB/s"],
    &["op/s", "kop/s", "Mop/s", "Gop/s"],
    &["1", "k", "M", "G"],
];
/// So many runs at one round greatest time are no chance.
const SURE_PENALTIES: usize = 10;

fn status_for(word: &str) -> String {
    match snake_case(word).replace('_', "").as_str() {
        _ if word.starts_with(['>', '≥']) => "timeout".to_owned(),
        "to" | "tle" => "timeout".to_owned(),
        "mo" | "oom" | "mle" => "memout".to_owned(),
        "" | "inf" | "infinity" => "unsolved".to_owned(),
        _ => snake_case(word),
    }
}

/// A round greatest value that recurs, where the others do not, with how often it does.
pub fn penalty(measure: &Profile) -> Option<(f64, usize)> {
    let most = measure.given_numbers().reduce(f64::max)?;
    let count = measure.given_numbers().filter(|&x| x == most).count();
    let others = measure.given_numbers().count() - count;
    let is_round = most % 10.0 == 0.0 && format!("{most:.2e}").parse() == Ok(most);
    let mut counts: foldhash::HashMap<u64, usize> = foldhash::HashMap::default();
    for other in measure.given_numbers().filter(|&x| x < most && x >= most / 10.0) {
        *counts.entry(other.to_bits()).or_default() += 1;
    }
    let commonest = counts.into_values().max().unwrap_or(1);
    let stands_out = count >= (others / 50).max(commonest * 2) && others >= 3;
    (is_round && stands_out && most > 0.0 && (measure.has_fractions() || others > 20)).then_some((most, count))
}

/// 999999 far above all other times, or a rare 0 far below them.
fn sentinel(measure: &Profile) -> Option<f64> {
    let positive = stats::sorted(&Vec::from_iter(measure.given_numbers().filter(|&x| x > 0.0)));
    let most = *positive.last()?;
    let is_all_nines = most >= 999.0 && most.to_string().bytes().all(|digit| digit == b'9');
    if is_all_nines && positive[positive.len() / 2] < most / 10.0 {
        return Some(most);
    }
    // Times that are rounded to 0 have neighbours such as 0.01.
    let zeros = measure.given_numbers().filter(|&x| x == 0.0).count();
    let has_many_digits = format!("{:.1e}", positive[0]).parse() != Ok(positive[0]);
    let has_whole_part = positive[0] >= 1.0 && measure.has_fractions();
    (measure.sense.class == Class::Time
        && zeros > 0
        && zeros * 4 < positive.len()
        && (has_many_digits || has_whole_part))
        .then_some(0.0)
}

/// The cells of a measure that stand for a failure, with their statuses, and those of them that may not.
fn stand_ins(measure: &Profile) -> (IndexMap<String, String>, Vec<String>) {
    let words = measure.spelling.words.iter().filter(|word| !is_missing_word(word));
    let mut statuses: IndexMap<String, String> =
        words.chain(&measure.spelling.lower_bounds).map(|word| (word.clone(), status_for(word))).collect();
    let mut doubtful: Vec<String> = measure
        .spelling
        .words
        .iter()
        .filter(|word| !is_missing_word(word) && !is_failure_word(word))
        .cloned()
        .collect();
    if matches!(measure.sense.class, Class::Time | Class::Unnamed) && !measure.spelling.has_quantities {
        let negatives: IndexSet<String> = measure.given_numbers().filter(|&x| x < 0.0).map(|x| x.to_string()).collect();
        if negatives.len() == 1 && negatives[0] == "-1" {
            statuses.insert(negatives[0].clone(), "failed".to_owned());
        }
        if let Some((penalty, count)) = penalty(measure) {
            statuses.insert(penalty.to_string(), "unsolved".to_owned());
            if count < SURE_PENALTIES || measure.sense.class != Class::Time {
                doubtful.push(penalty.to_string());
            }
        }
        if let Some(sentinel) = sentinel(measure) {
            statuses.insert(sentinel.to_string(), "failed".to_owned());
            doubtful.push(sentinel.to_string());
        }
    }
    (statuses, doubtful)
}

/// Sets `unsolved`, and gives the statuses that it adds.
pub fn mark_unsolved(draft: &mut Draft, measure: &Profile) -> Vec<String> {
    let (statuses, doubtful) = stand_ins(measure);
    if statuses.is_empty() {
        return Vec::new();
    }
    let as_key = |statuses: &IndexMap<String, String>| toml::Value::try_from(statuses).expect("it maps texts to texts");
    draft.set("measure", measure.name.as_str());
    draft.set("unsolved", as_key(&statuses));
    draft.notes.push(format!("cells that stand for a failure: {}", some_of(&Vec::from_iter(statuses.keys()), 6)));
    if !doubtful.is_empty() {
        let mut sure = statuses.clone();
        sure.retain(|cell, _| !doubtful.contains(cell));
        let mut keys = vec![("unsolved", as_key(&sure))];
        let words = &measure.spelling.words;
        if doubtful.iter().any(|cell| words.contains(cell)) {
            let given = draft.texts("missing").into_iter();
            let missing: IndexSet<&str> =
                given.chain(words.iter().map(String::as_str).filter(|word| !sure.contains_key(*word))).collect();
            keys.push(("missing", list(&Vec::from_iter(missing))));
        }
        let ask = format!("Does {} in `{}` stand for a run that failed?", doubtful.join(" or "), measure.name);
        draft.questions.push(Question::new("unsolved", ask).or("it does not", Change::SourceKeys(keys)));
    }
    Vec::from_iter(statuses.into_values().collect::<IndexSet<_>>())
}

fn is_converted(draft: &Draft, profile: &Profile) -> bool {
    draft.keys.get("convert").is_some_and(|convert| convert.get(&profile.name).is_some())
}

/// The unit of the cell nearest the median, so that most numbers are short.
fn usual_unit(profile: &Profile) -> String {
    let units = &profile.spelling.units;
    let Some(first) = units.first().map(|unit| Unit::any(unit)) else {
        return profile.sense.unit.clone().unwrap_or_default();
    };
    let median = stats::median(&Vec::from_iter(profile.given_numbers())).unwrap_or(1.0).abs();
    let distance = |unit: &&String| {
        first.akin(unit).map_or(u64::MAX, |unit| ((first.convert(median, &unit).log10() - 1.0).abs() * 100.0) as u64)
    };
    match units.iter().min_by_key(distance).expect("there is a first").as_str() {
        "m" => "min".to_owned(),
        _ if first.dimension.is_empty() => profile.sense.unit.clone().unwrap_or_default(),
        unit => unit.to_owned(),
    }
}

fn convert(draft: &mut Draft, profile: &Profile, is_measure: bool) {
    let unit = usual_unit(profile);
    let has_own_unit = in_header(&profile.header).is_some()
        || draft.keys.get("units").is_some_and(|units| units.get(&profile.name).is_some());
    let is_open = profile.spelling.has_bare_numbers && !has_own_unit && !Unit::any(&unit).dimension.is_empty();
    let has_clock_only = !profile.spelling.has_written_units;
    if is_open && !has_clock_only && !is_measure {
        return draft.add("text", &profile.name);
    }
    if is_open && !has_clock_only {
        draft.set_entry("units", &profile.name, unit.as_str());
        let mut question =
            Question::new("unit", format!("Are the numbers in `{}` that have no unit in {unit}?", profile.name));
        for other in profile.spelling.units.iter().filter(|other| **other != unit) {
            let mut units = draft.keys["units"].clone();
            units[&profile.name] = other.as_str().into();
            question = question.or(format!("they are in {other}"), Change::SourceKeys(vec![("units", units)]));
        }
        draft.questions.push(question);
    }
    draft.set_entry("convert", &profile.name, unit);
}

/// Applies a column of units to the numbers that it is about.
fn convert_by_column(draft: &mut Draft, columns: &Columns, units: &Profile, measure: usize) {
    let stem = units.name.trim_end_matches('s').trim_end_matches("unit").trim_end_matches('_');
    let has_namesake = columns.all.iter().any(|profile| profile.name == stem);
    let is_named_by = |name: &str| if has_namesake { name == stem } else { name.contains(stem) };
    for (at, profile) in
        columns.all.iter().enumerate().filter(|(_, profile)| profile.is_numeric() && profile.sense.unit.is_none())
    {
        let is_of_measure = at == measure
            || (stem.is_empty()
                && profile.sense.class == Class::Time
                && columns.all[measure].sense.class == Class::Time);
        if (stem.is_empty() && is_of_measure) || (!stem.is_empty() && is_named_by(&profile.name)) {
            let to = units.texts[0].as_str();
            let by_name = toml::Table::from_iter([
                ("to".to_owned(), to.into()),
                ("unit_column".to_owned(), units.name.as_str().into()),
            ]);
            let is_found = stem.is_empty() || stem == profile.name && units.name.ends_with("_unit");
            draft.set_entry("convert", &profile.name, if is_found { toml::Value::from(to) } else { by_name.into() });
        }
    }
}

/// `1,234` is an error unless something settles its comma.
pub fn settle_commas(draft: &mut Draft, columns: &Columns, measure: &Profile) {
    fn with_commas(profile: &Profile) -> impl Iterator<Item = &str> {
        let digits = profile.texts.iter().filter_map(|text| quantity::leading_number(text)).map(|(digits, _)| digits);
        digits.filter(|digits| digits.contains(','))
    }
    let all: Vec<&str> = columns.all.iter().filter(|profile| profile.is_numeric()).flat_map(with_commas).collect();
    let fits = |digits: &str, mark| numbers::parse(digits, mark).is_some();
    let open = all.iter().filter(|digits| fits(digits, DecimalMark::Comma)).count();
    if draft.keys.contains_key("decimal") || open == 0 || !all.iter().all(|digits| fits(digits, DecimalMark::Point)) {
        return;
    }
    draft.set("decimal", "point");
    let is_settled = open < all.len() || measure.texts.iter().any(|text| text.contains('.'));
    if !is_settled && let Some(example) = with_commas(measure).next() {
        let question = Question::new("comma", format!("Does the comma in {example} mark thousands?"));
        draft.questions.push(question.or("it marks decimals", Change::SourceKeys(vec![("decimal", "comma".into())])));
    }
}

/// `0` beside `0.0` is one setting. `3.1` beside `3.10` may be two versions.
fn has_two_spellings(profile: &Profile) -> bool {
    let texts: foldhash::HashSet<&str> = profile.texts.iter().map(String::as_str).collect();
    texts.iter().any(|text| text.strip_suffix(".0").is_some_and(|whole| texts.contains(whole)))
}

/// Sets `convert`, `missing` and `text`, so that every column can be typed.
pub fn explain(draft: &mut Draft, columns: &Columns, dimensions: &Dimensions, measure: usize) {
    // By its ending alone, `gb_per_s` would be headed `gb (1/s)`.
    let Profile { name, header, .. } = &columns.all[measure];
    if let Some(headed) = in_header(header).filter(|headed| name.contains("_per_") && headed.stem.is_empty()) {
        draft.set_entry("units", name, headed.unit);
    }
    for (at, profile) in columns.all.iter().enumerate().filter(|(_, profile)| profile.origin != Origin::Path) {
        let has_numbers = profile.has_numbers();
        let is_plain = profile.spelling.words.is_empty() && !profile.spelling.has_quantities;
        let is_measured =
            at == measure || (profile.is_numeric() && matches!(dimensions.kinds[at], Kind::Number | Kind::Constant));
        if dimensions.kinds[at] == Kind::Units {
            convert_by_column(draft, columns, profile, measure);
        } else if dimensions.chosen.contains(&at) && is_plain && has_two_spellings(profile) {
            draft.set_entry("convert", &profile.name, "");
        } else if dimensions.chosen.contains(&at)
            || !has_numbers
            || is_plain
            || profile.role.holds_statuses() && !is_measured
        {
            continue;
        } else if !is_measured || (at != measure && profile.spelling.has_unlike_units()) {
            draft.add("text", &profile.name);
        } else {
            let unsolved = if at == measure { draft.keys.get("unsolved").cloned() } else { None };
            for word in profile
                .spelling
                .words
                .iter()
                .filter(|word| unsolved.as_ref().is_none_or(|unsolved| unsolved.get(word).is_none()))
            {
                draft.add("missing", word);
            }
            if profile.spelling.has_quantities && !is_converted(draft, profile) {
                convert(draft, profile, at == measure);
            }
        }
    }
}

/// Brings a measure whose numbers are very long or very small to a unit that suits them. Gives its new name.
pub fn shorten(draft: &mut Draft, columns: &Columns, measure: &Profile) -> Option<String> {
    let written = measure.sense.unit.as_deref().unwrap_or("1");
    let unit = Unit::known(written)?;
    let prefixes = LADDERS.iter().find(|prefixes| Unit::any(prefixes[0]).dimension == unit.dimension)?;
    let numbers: Vec<f64> = measure.given_numbers().filter(|&x| x > 0.0).collect();
    let median = stats::median(&numbers)?;
    let is_long = median >= if unit.dimension.is_empty() { 1e7 } else { 1e5 };
    if is_converted(draft, measure)
        || draft.keys.contains_key("unsolved")
        || !(is_long || (stats::max(&numbers)? < 0.1 && unit.is_time()))
    {
        return None;
    }
    let to =
        prefixes.iter().rfind(|to| unit.convert(median, &Unit::any(to)) >= 1.0).filter(|to| Unit::any(to) != unit)?;
    // The unit in the header must go with the old numbers.
    let headed = in_header(&measure.header);
    let name = match &headed {
        Some(headed) if headed.stem.is_empty() && unit.dimension == "cycles" => measure.name.clone(),
        Some(headed) => Some(headed.stem.clone()).filter(|stem| !stem.is_empty() && columns.unused(stem) == *stem)?,
        None => measure.name.clone(),
    };
    if headed.is_none() {
        draft.set_entry("units", &name, written);
    }
    draft.set_entry("convert", &name, *to);
    Some(name)
}
