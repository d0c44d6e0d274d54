//! Where the runs are in a JSON file.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value};

use super::Given;
use super::preview::Preview;
use crate::base::diagnostic::{Result, some_of};
use crate::frame::names::{snake_case, words};
use crate::init::draft::verbatim_source;
use crate::init::sense::{Class, Sense};
use crate::init::toml_text::{list, names};
use crate::read::File;
use crate::read::json::Document;
use crate::read::json::records::VALUE;
use crate::recipe::Format;
use crate::sniff::{Topic, header_row};

/// So many values at one place are looked at.
const SAMPLE: usize = 200;
const DEEPEST: usize = 6;

type Object = Map<String, Value>;

/// A value for `records`, with what it leads to.
#[derive(Default)]
struct RecordsPath {
    steps: Vec<String>,
    skipped_keys: IndexSet<String>,
    samples: Vec<String>,
    /// The key above runs that are bare numbers.
    value_key: Option<String>,
    /// Other keys on the path that hold measurements.
    passed_over: Vec<String>,
    has_numbers: bool,
    has_named_measure: bool,
    rows: usize,
}

impl RecordsPath {
    fn merit(&self) -> (bool, bool, usize) {
        (self.has_numbers, self.has_named_measure, self.rows)
    }

    fn after(mut self, step: String) -> Self {
        self.steps.insert(0, step);
        self
    }
}

/// The values, with the items of arrays in their place.
fn items<'a>(values: &[&'a Value]) -> Vec<&'a Value> {
    let mut found = Vec::new();
    for value in values {
        match value {
            Value::Array(inner) => found.extend(items(&Vec::from_iter(inner))),
            Value::Null => {}
            _ => found.push(*value),
        }
    }
    found
}

/// A number, or a text such as `"12 ms"`.
fn is_measurement(value: &Value) -> bool {
    value.is_number() || value.as_str().is_some_and(header_row::is_number)
}

/// An object's numbers and arrays of plain values, by the names of their columns.
fn leaves<'a>(object: &'a Object, outer: &str, found: &mut IndexMap<String, &'a Value>) {
    for (key, value) in object {
        let name = snake_case(&format!("{outer}_{key}"));
        match value {
            Value::Object(inner) => leaves(inner, &name, found),
            Value::Array(items) if items.iter().any(|item| item.is_object() || item.is_array()) => {}
            Value::Array(_) | Value::Number(_) => _ = found.entry(name).or_insert(value),
            Value::String(_) if is_measurement(value) => {
                _ = found.entry(name).or_insert(value);
            }
            _ => {}
        }
    }
}

/// The objects themselves as the runs.
fn as_runs(objects: &[&Object], count: usize) -> RecordsPath {
    let mut found = IndexMap::new();
    for object in objects {
        leaves(object, "", &mut found);
    }
    let is_numeric = |value: &Value| value.as_array().is_none_or(|items| items.iter().any(is_measurement));
    let numeric = found.iter().filter(|(_, value)| is_numeric(value));
    // The samples come after a mean that is given too.
    let Some((name, best)) = numeric.min_by_key(|(name, value)| {
        let rank = Sense::of(name, None).rank();
        (rank, value.is_array() == (rank.class != Class::Unnamed))
    }) else {
        return RecordsPath::default();
    };
    let mut path = RecordsPath {
        has_numbers: true,
        has_named_measure: Sense::of(name, None).is_named(),
        rows: count,
        ..RecordsPath::default()
    };
    if let Value::Array(samples) = best {
        let is_beside = |value: &Value| value.as_array().is_some_and(|items| items.len() == samples.len());
        path.samples = found.iter().filter(|(_, value)| is_beside(value)).map(|(name, _)| name.clone()).collect();
    }
    path
}

/// Whether a key says what is measured or set, and so names a column and no run.
fn names_column(key: &str) -> bool {
    let is_usual = |word: &String| {
        Topic::Parameter.has(word) || Topic::Centre.has(word) || Topic::Spread.has(word) || Topic::Repetition.has(word)
    };
    let sense = Sense::of(key, None);
    let is_device = key.eq_ignore_ascii_case("cpu") || key.eq_ignore_ascii_case("gpu");
    !is_device
        && (sense.class != Class::Unnamed
            || (!key.contains(|c: char| c.is_ascii_digit()) && words(key).iter().all(is_usual)))
}

/// The keys of its first object, or `None` for numbers. An empty set for anything else.
fn signature(value: &Value) -> Option<IndexSet<&String>> {
    match items(&[value]).first() {
        Some(Value::Number(_)) => None,
        Some(Value::Object(object)) => Some(object.keys().collect()),
        _ => Some(IndexSet::new()),
    }
}

/// `"sizes": [10, 100]`, beside an array of results for each tool.
fn is_axis(key: &str, value: &Value) -> bool {
    let is_parameter = words(key).iter().all(|word| Topic::Parameter.has(word) || word == "x");
    is_parameter && value.as_array().is_some_and(|items| items.iter().all(Value::is_number))
}

/// The most members that hold the same kind of thing, if their keys are names.
fn rival_keys(object: &Object) -> Vec<&String> {
    let has_containers = object.values().any(|value| value.is_object() || value.is_array());
    let members: Vec<_> = object
        .iter()
        .filter(|(_, value)| !has_containers || value.is_object() || value.is_array())
        .map(|(key, value)| (key, signature(value)))
        .collect();
    let are_alike = |a: &Option<IndexSet<&String>>, b: &Option<IndexSet<&String>>| match (a, b) {
        (Some(a), Some(b)) => a.intersection(b).count() * 2 >= a.len().min(b.len()).max(1),
        _ => a.is_none() && b.is_none(),
    };
    let alike_to =
        |first| members.iter().filter(|(_, other)| are_alike(first, other)).map(|(key, _)| *key).collect::<Vec<_>>();
    let keys = members.iter().take(20).map(|(_, first)| alike_to(first)).max_by_key(Vec::len).unwrap_or_default();
    let is_record = keys.iter().filter(|key| names_column(key)).count() * 3 > keys.len()
        || (!has_containers && keys.len() < object.len())
        || keys.iter().any(|key| is_axis(key, &object[*key]));
    if keys.len() > 1 && !is_record { keys } else { Vec::new() }
}

fn by_rival_keys(objects: &[&Object], above: &str, depth: usize) -> Option<RecordsPath> {
    let keys: IndexSet<&String> = objects.iter().flat_map(|object| rival_keys(object)).collect();
    if keys.is_empty() {
        return None;
    }
    let members = || objects.iter().flat_map(|object| object.iter());
    let values: Vec<&Value> = members().filter(|(key, _)| keys.contains(key)).map(|(_, value)| value).collect();
    let mut path = best_path(&values, above, depth + 1)?.after(format!("{{key{depth}}}"));
    // An object with one key has no rivals to show that it is a name.
    let usual = signature(values[0]);
    let is_odd = |value: &Value| match (signature(value), &usual) {
        (Some(own), Some(usual)) => own.is_disjoint(usual) && objects.len() == 1,
        (own, _) => own.is_some() != usual.is_some(),
    };
    let odd = members()
        .filter(|(key, value)| !keys.contains(key) && (value.is_object() || value.is_array()) && is_odd(value));
    path.skipped_keys.extend(odd.map(|(key, _)| key.clone()));
    Some(path)
}

/// `above` is the last key on the way here that is no name.
fn best_path(values: &[&Value], above: &str, depth: usize) -> Option<RecordsPath> {
    let found = items(values);
    let objects: Vec<&Object> = found.iter().filter_map(|item| item.as_object()).take(SAMPLE).collect();
    if objects.is_empty() {
        let has_named_measure = Sense::of(above, None).is_named();
        let path = RecordsPath {
            has_numbers: true,
            has_named_measure,
            rows: found.len(),
            value_key: Some(above.to_owned()),
            ..RecordsPath::default()
        };
        return found.iter().any(|item| is_measurement(item)).then_some(path);
    }
    let mut best = as_runs(&objects, found.len());
    if depth == DEEPEST {
        return Some(best);
    }
    // The items of an array and the lines of a file are records, whatever their keys.
    let are_records = values.iter().any(|value| value.is_array()) || (depth == 0 && values.len() > 1);
    let mut paths =
        Vec::from_iter(by_rival_keys(&objects, above, depth).filter(|path| !are_records || path.value_key.is_none()));
    for key in objects[0].keys().filter(|key| objects.iter().all(|object| object.contains_key(*key))).take(50) {
        let members: Vec<&Value> = objects.iter().map(|object| &object[key]).collect();
        if items(&members[..1]).first().is_some_and(|item| item.is_object()) {
            let step = if key.contains(['.', '{', '[', '*']) { format!("\"{key}\"") } else { key.clone() };
            paths.extend(best_path(&members, key, depth + 1).map(|path| path.after(step)));
        }
    }
    let measured =
        paths.iter().filter(|path| path.has_named_measure && path.rows > 1 && !path.steps[0].starts_with('{'));
    let measured: Vec<String> = measured.map(|path| path.steps[0].clone()).collect();
    for mut path in paths {
        path.rows = path.rows * found.len() / objects.len();
        if !path.steps[0].starts_with('{') {
            path.passed_over.extend(measured.iter().filter(|key| **key != path.steps[0]).cloned());
        }
        if path.merit() > best.merit() {
            best = path;
        }
    }
    Some(best)
}

pub fn preview(file: &File, given: &Given) -> Result<Preview> {
    let mut keys = given.keys_for(Format::Json);
    let document = Document::new(file)?;
    let tops: Vec<Value> =
        document.tops()?.iter().take(SAMPLE).map(|top| document.parse(top.get())).collect::<Result<_>>()?;
    let mut unnamed = Vec::new();
    let mut notes = Vec::new();
    if !keys.contains_key("records")
        && let Some(path) = best_path(&Vec::from_iter(&tops), "", 0)
    {
        // Without `records`, one array of objects in the file is taken for the runs.
        let holds_objects =
            |value: &Value| value.as_array().and_then(|items| items.first()).is_some_and(Value::is_object);
        let has_array = tops[0].as_object().is_some_and(|object| object.values().any(holds_objects));
        if !path.steps.is_empty() || has_array || path.value_key.is_some() {
            keys.insert("records".to_owned(), path.steps.join(".").into());
        }
        let left_out: Vec<&String> = path.passed_over.iter().chain(&path.skipped_keys).collect();
        if !left_out.is_empty() {
            notes.push(format!("keys left out: {}; `--records` names others", some_of(&left_out, 10)));
        }
        if !path.skipped_keys.is_empty() {
            keys.insert("skip_keys".to_owned(), list(&Vec::from_iter(path.skipped_keys)));
        }
        if !path.steps.is_empty() {
            keys.insert("inherit".to_owned(), true.into());
        }
        if !path.samples.is_empty() {
            keys.insert("samples".to_owned(), names(&path.samples));
        }
        if path.has_named_measure
            && let Some(key) = path.value_key
        {
            keys.insert(
                "rename".to_owned(),
                toml::Table::from_iter([(VALUE.to_owned(), snake_case(&key).into())]).into(),
            );
        }
        unnamed =
            path.steps.iter().filter_map(|step| Some(step.strip_prefix('{')?.strip_suffix('}')?.to_owned())).collect();
    }
    let table = crate::read::one_file(&verbatim_source(Format::Json, &keys)?, file)?;
    Ok(Preview { unnamed, notes, ..Preview::new(Format::Json, keys, &table) })
}
