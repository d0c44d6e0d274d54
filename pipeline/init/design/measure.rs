//! Which column is the measure, and which way is better.

use super::columns::Columns;
use super::dimensions::Dimensions;
use super::kind::{Kind, is_parameter};
use super::profile::{Origin, Profile};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::frame::names::words;
use crate::frame::unit::Unit;
use crate::frame::{Better, Groups, Role};
use crate::init::question::{Change, Question};
use crate::init::sense::{Class, Rank, SPREAD_DEMERIT, is_set_duration};
use crate::sniff::header::in_header;
use crate::stats;

const MOST_ALTERNATIVES: usize = 4;

/// What speaks against a column as the measure, the gravest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    is_constant: bool,
    is_beside_headings: bool,
    is_partial: bool,
    rank: Rank,
    is_no_total: bool,
    is_nameless_count: bool,
}

/// The columns that may be the measure, the likeliest first.
pub fn candidates(columns: &Columns, dimensions: &Dimensions, taken: &[usize]) -> Vec<usize> {
    let all = &columns.all;
    let is_free = |at: &usize| {
        let is_index =
            all[*at].is_consecutive() && all[*at].texts.len() == columns.rows && !all[*at].sense.is_named() && *at == 0;
        let is_number = matches!(dimensions.kinds[*at], Kind::Number | Kind::Constant) && all[*at].is_numeric();
        is_number
            && !is_index
            && all[*at].role != Role::Repetition
            && all[*at].origin != Origin::Path
            && !dimensions.chosen.contains(at)
            && !taken.contains(at)
            && !columns.kept.contains(&all[*at].name)
    };
    let mut found: Vec<usize> =
        (0..all.len()).filter(|at| is_free(at) && all[*at].sense.class != Class::Setting).collect();
    let groups = columns.groups(&dimensions.chosen);
    let coverage = |at: usize| {
        groups.iter().filter(|rows| rows.iter().any(|&row| !all[at].cells.get(row as usize).is_null())).count()
    };
    let fullest = found.iter().map(|&at| coverage(at)).max().unwrap_or(0);
    found.sort_by_cached_key(|&at| {
        let profile = &all[at];
        // What stood under the tools' names is what the table is about.
        let is_under_headings = columns.is_unpivoted && profile.origin == Origin::Key;
        let is_constant = (profile.texts.len() == 1 && columns.rows > 2)
            || is_set_duration(&profile.sense, &Vec::from_iter(profile.given_numbers()));
        let is_partial = coverage(at) * 10 < fullest * 6;
        Drawbacks {
            is_constant,
            is_beside_headings: !(is_under_headings && profile.name.starts_with("value")),
            is_partial,
            rank: profile.sense.rank(),
            is_no_total: !words(&profile.header).iter().any(|word| word == "total"),
            is_nameless_count: !profile.is_named && !profile.has_fractions(),
        }
    });
    found
}

pub fn none_found(columns: &Columns) -> Diagnostic {
    let has_numbers = |profile: &&Profile| profile.sense.is_named() && profile.has_numbers();
    let cause =
        match columns.all.iter().find(has_numbers).and_then(|profile| Some((profile, profile.spelling.words.first()?)))
        {
            Some((profile, word)) => {
                format!("`{}` has too many words such as `{word}` to be taken for the measure", profile.name)
            }
            None => "no column holds measurements".to_owned(),
        };
    Diagnostic::new(Code::CannotGuess, cause)
}

/// Whether, on each benchmark, one falls as the other rises, as a time and a rate of the same work do.
fn is_inverse(one: &Profile, other: &Profile, benchmarks: &Groups) -> bool {
    let width =
        |values: &[f64]| stats::max(values).zip(stats::min(values)).map_or(0.0, |(most, least)| (most / least).ln());
    let mut own_width = 0.0;
    let mut product_width = 0.0;
    for rows in benchmarks.iter().take(1000) {
        let pairs = rows.iter().map(|&row| (one.numbers[row as usize], other.numbers[row as usize]));
        let (values, products): (Vec<f64>, Vec<f64>) =
            pairs.filter(|&(x, y)| x > 0.0 && y > 0.0).map(|(x, y)| (x, x * y)).unzip();
        own_width += width(&values);
        product_width += width(&products);
    }
    product_width * 10.0 < own_width
}

/// The further `measures` that are inverses of the first. One whose direction is sure settles the first's.
pub fn inverses(columns: &mut Columns, measures: &[usize], benchmark: &[usize]) -> Vec<usize> {
    let benchmarks = columns.groups(benchmark);
    let all = &mut columns.all;
    let found: Vec<usize> =
        measures[1..].iter().copied().filter(|&at| is_inverse(&all[measures[0]], &all[at], &benchmarks)).collect();
    let sure = found.iter().map(|&at| &all[at].sense).find(|sense| sense.is_direction_sure).map(|sense| sense.better);
    let sense = &mut all[measures[0]].sense;
    if !sense.is_direction_sure
        && let Some(better) = sure
    {
        sense.better = opposite(better);
        sense.is_direction_sure = true;
    }
    found
}

fn opposite(better: Better) -> Better {
    if better == Better::Lower { Better::Higher } else { Better::Lower }
}

/// Whether a paper could as well be about `other`: it points the other way, or nothing ranks it below `measure`.
fn is_rival(measure: &Profile, other: &Profile) -> bool {
    let [own, others] = [&measure.sense, &other.sense];
    let is_opposite = others.is_named() && others.better != own.better;
    let is_tied = others.rank() <= own.rank() && (own.demerit > 0 || !own.is_named());
    let is_namesake = other.name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_') == measure.name;
    let are_nameless = !measure.is_named && !other.is_named && other.origin == measure.origin;
    // `Load time` has been passed over for a number without a name.
    let is_passed_over = others.is_preparation && !own.is_named();
    let varies = other.texts.len() > 1 && !is_set_duration(others, &Vec::from_iter(other.given_numbers()));
    varies
        && others.demerit < SPREAD_DEMERIT
        && (is_opposite || is_tied || is_namesake || is_passed_over || are_nameless)
}

/// `secs` beside `nanos`, as some languages write one duration.
pub fn question_of_parts(measure: &Profile, others: &[&Profile]) -> Option<Question> {
    let stem = |profile: &Profile| in_header(&profile.header).filter(|headed| Unit::any(&headed.unit).is_time());
    if measure.has_fractions() {
        return None;
    }
    let own = stem(measure)?;
    let part = others
        .iter()
        .find(|other| stem(other).is_some_and(|headed| headed.stem == own.stem) && !other.has_fractions())?;
    let ask = format!(
        "Is `{}` the whole time, without `{}`? If they are two parts of it, add them up in a [view].",
        measure.name, part.name
    );
    Some(Question::new("parts", ask))
}

/// `name` is what the recipe calls the measure, and `others` are the further candidates.
pub fn question(measure: &Profile, name: &str, others: &[&Profile]) -> Option<Question> {
    let better = measure.sense.better;
    let rivals: Vec<&&Profile> =
        others.iter().filter(|other| is_rival(measure, other)).take(MOST_ALTERNATIVES).collect();
    let ask = match rivals[..] {
        [] if measure.sense.is_preparation => {
            format!("Is `{name}` the measure, though it only prepares a run? No other column looks like one.")
        }
        [] if measure.sense.is_direction_sure => return None,
        [] => format!("Is a {} `{name}` better?", better.word()),
        _ => format!("Is `{name}` the measure, and {} better?", better.word()),
    };
    let mut question = Question::new("measure", ask);
    if !measure.sense.is_direction_sure {
        let other = opposite(better);
        question = question.or(format!("{} is better", other.word()), Change::Direction(other));
    }
    for rival in rivals {
        let answer = format!("it is `{}`, and {} is better", rival.name, rival.sense.better.word());
        question = question.or(answer, Change::Measure { column: rival.name.clone(), better: rival.sense.better });
    }
    Some(question)
}

/// A column that `wide` keeps may be a further tool, if its numbers are like those of the tools.
pub fn question_of_kept(columns: &Columns, chosen: &[usize], measure: &Profile) -> Option<Question> {
    let median = |profile: &Profile| stats::median(&Vec::from_iter(profile.given_numbers()));
    let usual = median(measure)?;
    let mut names = Vec::new();
    for (at, profile) in columns.all.iter().enumerate() {
        let is_free = columns.kept.contains(&profile.name) && !chosen.contains(&at) && profile.is_named;
        let is_explained = !matches!(profile.sense.class, Class::Unnamed | Class::Time)
            || is_parameter(profile)
            || words(&profile.header).iter().any(|word| word == "vs")
            || profile.spelling.has_quantities != measure.spelling.has_quantities;
        let is_alike = median(profile).is_some_and(|own| (usual / 30.0..usual * 30.0).contains(&own));
        if is_free && !is_explained && is_alike && profile.is_numeric() && profile.has_fractions() {
            names.push(format!("`{}`", profile.name));
        }
    }
    let ask = format!("Is {} no tool? If it is one, it needs a place in the source's `wide`.", names.join(" or "));
    (!names.is_empty()).then(|| Question::new("columns", ask))
}
