//! Tables whose rows are not runs: wide ones, long ones, and those with packed names. Each sets the key that mends it.

use indexmap::{IndexMap, IndexSet};
use toml::Table as Keys;

use super::columns::Columns;
use super::dimensions::{self, Dimensions};
use super::kind::{Kind, fit, is_parameter};
use super::profile::{Origin, Profile, is_failure_word};
use super::tools::{self, Evidence};
use crate::base::diagnostic::{counted, some_of};
use crate::frame::names::{snake_case, words};
use crate::frame::unit::Unit;
use crate::init::cuts;
use crate::init::draft::Draft;
use crate::init::sense::{Class, SPREAD_DEMERIT, Sense, has_word, hints_at_tools};
use crate::init::toml_text::list;
use crate::read::log::records::POSITION;
use crate::recipe::Format;
use crate::sniff::Topic;
use crate::sniff::header::in_header;

/// Between and after the two parts of a header.
const HEADER_FORMS: [(&str, &str); 8] =
    [("_", ""), (" (", ")"), (" [", "]"), ("(", ")"), (" ", ""), ("-", ""), (".", ""), (":", "")];
/// One column in so many is an exception.
const FEW: usize = 5;
const MEASURE_COLUMNS: [&str; 8] =
    ["metric", "measure", "measurement", "stat", "statistic", "counter", "quantity", "variable"];

fn set_wide(draft: &mut Draft, mut wide: Keys, names: Option<&str>, note: String) {
    if let Some(names) = names {
        wide.insert("names".to_owned(), names.into());
        draft.unnamed.push(names.to_owned());
    }
    draft.set("wide", wide);
    draft.notes.push(note);
}

fn keeping(columns: &Columns, melted: &[&Profile]) -> Keys {
    let kept = columns.in_files.iter().filter(|name| melted.iter().all(|profile| profile.name != **name));
    let kept: Vec<&String> = kept.collect();
    let mut keys = Keys::new();
    if !kept.is_empty() {
        keys.insert("keep".to_owned(), list(&kept));
    }
    keys
}

/// `A, error, B, error`: each tool heads a run of columns, whose other headers repeat.
fn wide_in_runs(draft: &mut Draft, columns: &Columns) -> Option<()> {
    let own: Vec<&Profile> = columns.all.iter().filter(|profile| profile.origin == Origin::Cells).collect();
    let repeats = |at: usize| own[at + 1..].iter().any(|later| later.header == own[at].header);
    let start = (1..own.len()).find(|&at| repeats(at))? - 1;
    let length = (2..=(own.len() - start) / 2).find(|&length| {
        let runs: Vec<_> = own[start..].chunks_exact(length).collect();
        let is_like_first = |run: &&[&Profile]| run[1..].iter().zip(&runs[0][1..]).all(|(a, b)| a.header == b.header);
        runs.iter().all(is_like_first)
            && runs.iter().map(|run| &run[0].header).collect::<IndexSet<_>>().len() == runs.len()
    })?;
    let melted = &own[start..start + (own.len() - start) / length * length];
    let mut measures = vec![columns.unused("value")];
    for profile in &melted[1..length] {
        let name = super::columns::unused(&snake_case(&profile.header), |name| measures.iter().any(|own| own == name));
        measures.push(name);
    }
    let mut wide = keeping(columns, melted);
    wide.insert("measures".to_owned(), list(&measures));
    draft.unnamed.push(measures.swap_remove(0));
    let note = format!("{length} columns for each of {}", counted(melted.len() / length, "tool"));
    set_wide(draft, wide, Some(&columns.unused("heading")), note);
    Some(())
}

fn names_measure(part: &str) -> bool {
    let is_usual = |word: &String| Topic::OF_MEASURES.iter().any(|topic| topic.has(word)) || in_header(word).is_some();
    words(part).iter().all(is_usual)
}

/// `Runtime` or `total`, but not `cpu`, which may be set against `gpu`.
fn is_whole_measure(part: &str) -> bool {
    let sense = Sense::of(part, None);
    snake_case(part) == "total" || (sense.is_named() && sense.demerit == 0 && snake_case(part) != "cpu")
}

/// Whether in most rows one column is the sum of the others.
fn one_is_the_sum(profiles: &[&Profile]) -> bool {
    let is_sum = |whole: &&Profile| {
        let rows = whole.numbers.len().min(1000);
        let adds_up = |&row: &usize| {
            let sum: f64 = profiles.iter().map(|profile| profile.numbers[row]).sum();
            (sum / whole.numbers[row] - 2.0).abs() < 0.002
        };
        rows > 2 && (0..rows).filter(adds_up).count() * 2 > rows
    };
    profiles.len() > 2 && profiles.iter().any(is_sum)
}

/// The tools and the measures that headers of one form name.
fn parts_of_headers<'a>(
    headers: &[&'a str],
    (between, after): (&str, &str),
    tool_first: bool,
) -> (IndexSet<&'a str>, Vec<&'a str>) {
    let mut tools_of: IndexMap<&str, IndexSet<&str>> = IndexMap::new();
    for header in headers.iter().filter_map(|header| header.strip_suffix(after)) {
        for (at, _) in header.match_indices(between) {
            let (left, right) = (&header[..at], &header[at + between.len()..]);
            let (tool, measure) = if tool_first { (left, right) } else { (right, left) };
            if !tool.is_empty() && !measure.is_empty() {
                tools_of.entry(measure).or_default().insert(tool);
            }
        }
    }
    let names_tools = |tools: &IndexSet<&str>| {
        tools.len() > 1 && tools.iter().filter(|tool| names_measure(tool)).count() * 2 <= tools.len()
    };
    let named = tools_of.iter().filter(|(measure, tools)| Sense::of(measure, None).is_named() && names_tools(tools));
    let Some((_, tools)) = named
        .max_by_key(|(measure, tools)| (Sense::of(measure, None).demerit < SPREAD_DEMERIT, tools.len(), measure.len()))
    else {
        return Default::default();
    };
    let tools: IndexSet<&str> =
        tools.iter().copied().filter(|tool| !has_word(tool, Topic::Centre) || !names_measure(tool)).collect();
    let measures =
        tools_of.iter().filter(|(_, own)| own.intersection(&tools).count() > 1).map(|(measure, _)| *measure).collect();
    (tools, measures)
}

/// `ours_time, ours_mem, base_time, base_mem`
fn wide_by_pattern(draft: &mut Draft, columns: &Columns, free: &[&Profile], has_tool: bool) -> Option<()> {
    let headers: Vec<&str> = free.iter().map(|profile| profile.header.as_str()).collect();
    let forms = HEADER_FORMS.into_iter().flat_map(|form| [(form, true), (form, false)]).rev();
    let found = forms.map(|(form, tool_first)| (form, tool_first, parts_of_headers(&headers, form, tool_first)));
    let ((between, after), tool_first, (tools, measures)) =
        found.max_by_key(|(.., (tools, measures))| tools.len() * measures.len())?;
    let join = |tool: &str, measure: &str| {
        if tool_first { [tool, between, measure, after].concat() } else { [measure, between, tool, after].concat() }
    };
    let is_melted = |profile: &&Profile| {
        tools.iter().any(|tool| measures.iter().any(|measure| join(tool, measure) == profile.header))
    };
    let (melted, others): (Vec<&Profile>, Vec<&Profile>) = columns.all.iter().partition(is_melted);
    // Beside a total, or in a file for each tool, such columns are the phases of one run.
    let has_total =
        others.iter().any(|profile| profile.is_numeric() && profile.sense.is_named() && profile.sense.demerit == 0);
    let has_total = has_total || tools.iter().any(|tool| is_whole_measure(tool)) || one_is_the_sum(&melted);
    let are_constant = columns.rows > 2 && melted.iter().all(|profile| profile.texts.len() < 2);
    // Among many tools, a few may end alike by chance.
    let is_by_chance = melted.len() * FEW < free.len();
    let is_taken = |measure: &&str| others.iter().any(|profile| profile.name == snake_case(measure));
    if measures.is_empty()
        || are_constant
        || is_by_chance
        || measures.iter().any(is_taken)
        || ((has_total || has_tool) && !hints_at_tools(&Vec::from_iter(&tools)))
    {
        return None;
    }
    let with_columns = |measure: &&str| {
        let is_own = |profile: &&Profile| tools.iter().any(|tool| join(tool, measure) == profile.header);
        (snake_case(measure), melted.iter().copied().filter(is_own).collect())
    };
    if !move_units(draft, &Vec::from_iter(measures.iter().map(with_columns))) {
        return None;
    }
    let names = columns.unused("heading");
    let mut wide = keeping(columns, &melted);
    wide.insert("pattern".to_owned(), join(&format!("{{{names}}}"), "{measure}").into());
    wide.insert("measures".to_owned(), list(&measures));
    draft.unnamed.push(names);
    set_wide(
        draft,
        wide,
        None,
        format!("columns for each of {}: {}", counted(tools.len(), "tool"), some_of(&measures, 6)),
    );
    Some(())
}

/// Gives the unit that `units` has for each measure's melted columns to that measure. False, and no change, if they differ.
fn move_units(draft: &mut Draft, measures: &[(String, Vec<&Profile>)]) -> bool {
    let Some(mut units) = draft.keys.get("units").and_then(toml::Value::as_table).cloned() else { return true };
    for (measure, melted) in measures {
        let own: Vec<toml::Value> = melted.iter().filter_map(|profile| units.remove(&profile.name)).collect();
        let Some(unit) = own.first() else { continue };
        if own.iter().any(|other| other != unit) {
            return false;
        }
        units.insert(measure.clone(), unit.clone());
    }
    draft.set("units", units);
    true
}

/// `CPU (s), GPU (ms)`: the unit in each header becomes a cell, for `convert`.
fn wide_by_unit(draft: &mut Draft, columns: &Columns, free: &[&Profile]) -> Option<()> {
    let is_time = |part: &str| Unit::known(part).is_some_and(|unit| unit.is_time());
    for (between, after) in HEADER_FORMS {
        let mut tools = Vec::new();
        let mut units = IndexSet::new();
        let mut melted = Vec::new();
        for profile in free {
            let parts = profile.header.strip_suffix(after).and_then(|header| header.split_once(between));
            if let Some((tool, unit)) = parts.filter(|(_, unit)| is_time(unit)) {
                tools.push(tool);
                units.insert(unit);
                melted.push(*profile);
            }
        }
        if units.len() > 1 && hints_at_tools(&tools) {
            let names = columns.unused("heading");
            let mut wide = keeping(columns, &melted);
            wide.insert("pattern".to_owned(), format!("{{{names}}}{between}{{time_unit}}{after}").into());
            draft.unnamed.push(names);
            set_wide(draft, wide, None, format!("a column for each of {}", counted(tools.len(), "tool")));
            return Some(());
        }
    }
    None
}

/// `std` and `ours_std` beside `ours` are spreads, but `StdSort` is a tool.
fn is_spread_of(profile: &Profile, columns: &[&Profile]) -> bool {
    let mut rest = words(&profile.header);
    rest.retain(|word| !names_measure(word) && !word.starts_with(|c: char| c.is_ascii_digit()));
    let names_it = |other: &&Profile| {
        let mut own = words(&other.header);
        own.retain(|word| !names_measure(word));
        other.name != profile.name && own == rest
    };
    rest.is_empty() || columns.iter().any(names_it)
}

/// A column for each tool, setting or repeat, with nothing in its header that names a measure.
fn wide_plain(draft: &mut Draft, columns: &Columns, free: &[&Profile], has_tool: bool) -> Option<()> {
    let is_heading = |profile: &&Profile| {
        let sense = Sense::of(&profile.header, None);
        let is_size = is_parameter(profile) && !profile.has_fractions();
        let is_open = sense.class == Class::Unnamed || profile.name == "cpu" || hints_at_tools(&[&profile.header]);
        profile.is_named && is_open && !is_size && !(sense.demerit >= SPREAD_DEMERIT && is_spread_of(profile, free))
    };
    let (mut melted, mut others): (Vec<&Profile>, Vec<&Profile>) = free.iter().copied().partition(is_heading);
    // Among many tools, a few may have a measure's word in their names.
    if others.len() * FEW < free.len() {
        melted.extend(others.extract_if(.., |profile| profile.has_fractions() && words(&profile.header).len() > 2));
    }
    // A density or `vs gcc` beside the tools is none, nor is `6.2M` beside plain numbers.
    let has_plain = melted.iter().filter(|profile| !profile.spelling.has_quantities).count() > 1;
    melted.retain(|profile| {
        let is_count = profile.spelling.has_quantities
            && profile.sense.unit.is_none()
            && profile.spelling.lower_bounds.is_empty()
            && profile.spelling.has_written_units;
        let is_ratio = words(&profile.header).iter().any(|word| word == "vs");
        let is_property =
            words(&profile.header).iter().all(|word| Topic::Parameter.has(word)) && !profile.header.is_empty();
        !(is_ratio || is_property || (is_count && has_plain))
    });
    // Whole numbers beside measurements describe the benchmark.
    if melted.iter().filter(|profile| profile.has_fractions()).count() > 1 {
        melted.retain(|profile| {
            profile.has_fractions() || !profile.spelling.words.is_empty() || hints_at_tools(&[&profile.header])
        });
    }
    let headers: Vec<&str> = melted.iter().map(|profile| profile.header.as_str()).collect();
    let stems: IndexSet<&str> =
        headers.iter().map(|header| header.trim_end_matches(|c: char| c.is_ascii_digit())).collect();
    let is_numbered = stems.len() == 1;
    let has_measure = others.iter().any(|profile| profile.sense.is_named() && profile.sense.demerit < SPREAD_DEMERIT);
    let are_constant = columns.rows > 2 && melted.iter().all(|profile| profile.texts.len() < 2);
    let may_be_measures = has_measure || (has_tool && !is_numbered && melted.len() < 3);
    if melted.len() < 2 || are_constant || (may_be_measures && !hints_at_tools(&headers)) {
        return None;
    }
    let measure = columns.unused("value");
    if !move_units(draft, &[(measure.clone(), melted.clone())]) {
        return None;
    }
    let mut wide = keeping(columns, &melted);
    wide.insert("measures".to_owned(), list(&[&measure]));
    draft.unnamed.push(measure);
    let what = if has_tool || is_numbered { "setting" } else { "tool" };
    set_wide(
        draft,
        wide,
        Some(&columns.unused("heading")),
        format!("a column for each of {}", counted(melted.len(), what)),
    );
    Some(())
}

fn wide(draft: &mut Draft, columns: &Columns, dimensions: &Dimensions) -> Option<()> {
    let is_free = |at: &usize| {
        let profile = &columns.all[*at];
        let has_only_failures =
            profile.texts.iter().all(|word| is_failure_word(word)) && fit(profile, Topic::Status).is_none();
        let is_number = matches!(dimensions.kinds[*at], Kind::Number | Kind::Constant) && profile.is_numeric();
        profile.origin == Origin::Cells
            && profile.name != POSITION
            && !dimensions.chosen.contains(at)
            && (is_number || has_only_failures)
    };
    let free: Vec<&Profile> = (0..columns.all.len()).filter(is_free).map(|at| &columns.all[at]).collect();
    let choice = tools::choose(columns, dimensions, &[]);
    let has_tool = choice.as_ref().is_some_and(|choice| choice.evidence <= Evidence::Values);
    let has_file_for_each = choice.is_some_and(|choice| columns.all[choice.column].origin != Origin::Cells);
    let has_status = columns.all.iter().any(|profile| {
        profile.role.holds_statuses() && fit(profile, Topic::Status).is_some() && !profile.name.contains('_')
    });
    wide_in_runs(draft, columns)
        .or_else(|| wide_by_unit(draft, columns, &free))
        .or_else(|| wide_by_pattern(draft, columns, &free, has_tool || has_file_for_each))
        .or_else(|| wide_plain(draft, columns, &free, has_tool || has_status))
}

/// `metric, value`
fn long(draft: &mut Draft, columns: &Columns, dimensions: &Dimensions) -> Option<()> {
    let own = || {
        (0..columns.all.len())
            .filter(|&at| columns.all[at].origin != Origin::Path)
            .map(|at| (&columns.all[at], dimensions.kinds[at]))
    };
    let names_measures = |(profile, kind): &(&Profile, Kind)| {
        let named = profile
            .texts
            .iter()
            .take(100)
            .filter(|text| names_measure(text) && Sense::of(text, None).is_named())
            .count();
        *kind == Kind::Text
            && profile.nulls == 0
            && (MEASURE_COLUMNS.contains(&profile.name.trim_end_matches("_name")) || named * 2 > profile.texts.len())
    };
    // `real`, `user`, `sys`
    let names_parts = |(profile, kind): &(&Profile, Kind)| {
        *kind == Kind::Text
            && profile.nulls == 0
            && profile.texts.iter().all(|text| names_measure(text))
            && profile.texts.iter().any(|text| has_word(text, Topic::Centre) || has_word(text, Topic::Time))
    };
    let (names, _) = own().find(names_measures).or_else(|| own().find(names_parts))?;
    let is_value = |profile: &Profile| {
        let name = profile.name.trim_start_matches("metric_");
        profile.has_numbers()
            && (!profile.is_named || ["value", "val", "result", "score", "amount", "mean", "avg"].contains(&name))
    };
    let (values, _) = own().rfind(|(profile, _)| is_value(profile))?;
    let mut keys = Keys::from_iter([
        ("names".to_owned(), names.name.as_str().into()),
        ("values".to_owned(), values.name.as_str().into()),
    ]);
    if let Some((units, _)) = own().find(|(_, kind)| *kind == Kind::Units) {
        keys.insert("units".to_owned(), units.name.as_str().into());
    }
    draft.set("long", keys);
    draft.notes.push(format!("a row for each measure: {}", some_of(&names.texts, 6)));
    Some(())
}

/// `quick_1000`, where nothing else names a tool.
fn split(draft: &mut Draft, columns: &Columns, dimensions: &Dimensions) -> Option<()> {
    let [only] = dimensions.chosen[..] else { return None };
    let profile = &columns.all[only];
    let texts: Vec<&str> = profile.texts.iter().map(String::as_str).collect();
    let segments = cuts::split(&texts);
    let fields: Vec<_> = cuts::fields(&segments).collect();
    let recurs = |field: &&cuts::Field| field.texts.iter().collect::<IndexSet<_>>().len() < texts.len();
    let has_signs = texts.iter().any(|text| text.contains(['{', '}', '*']));
    if profile.origin == Origin::Path
        || fields.len() < 2
        || !fields.iter().all(recurs)
        || has_signs
        || !cuts::fits_braces(&segments)
    {
        return None;
    }
    let mut names: Vec<Option<String>> = Vec::new();
    for field in fields {
        let is_taken = |name: &str| columns.unused(name) != name || names.contains(&Some(name.to_owned()));
        let name = super::columns::unused(field.label.as_deref().unwrap_or("piece"), is_taken);
        if field.label.is_none() {
            draft.unnamed.push(name.clone());
        }
        names.push(Some(name));
    }
    let pattern = cuts::with_braces(&segments, &names);
    draft.notes.push(format!("`{}` packs several fields", profile.name));
    draft.set_entry("split", &profile.name, pattern);
    Some(())
}

/// A name that stands only on the first row of its group, in the first column. Whether there is one.
pub fn fill_down(draft: &mut Draft, columns: &Columns) -> bool {
    let Some(first) = columns.all.first().filter(|first| first.origin == Origin::Cells) else { return false };
    let is_in_sheet = !matches!(draft.format, Format::Log | Format::Json | Format::Jsonl);
    let names = columns.rows - first.nulls;
    let is_ditto = is_in_sheet
        && first.nulls >= names
        && first.texts.len() > 1
        && !first.cells.get(0).is_null()
        && !first.has_fractions()
        && names <= first.texts.len() * draft.files.len();
    if is_ditto {
        draft.set("fill_down", first.name.as_str());
        draft.notes.push(format!("an empty `{}` repeats the one above", first.name));
    }
    is_ditto
}

/// Whether it has set a key. The columns in `hinted` must stay as they are.
pub fn unpivot_or_pivot(draft: &mut Draft, columns: &Columns, hinted: &[usize]) -> bool {
    let dimensions = dimensions::find(columns, hinted, &[]);
    long(draft, columns, &dimensions).or_else(|| wide(draft, columns, &dimensions)).is_some()
}

pub fn unpack(draft: &mut Draft, columns: &Columns) -> bool {
    let dimensions = dimensions::find(columns, &[], &[]);
    split(draft, columns, &dimensions).is_some()
}
