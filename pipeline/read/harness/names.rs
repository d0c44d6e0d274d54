//! The names of benchmarks and of their parameters.

use indexmap::{IndexMap, IndexSet};

use super::Measurement;
use crate::base::diagnostic::{Result, Warnings};
use crate::frame::names::{Numbering, snake_case};
use crate::sniff::numbers;
use crate::sniff::spelling::look_measured;

/// A name for print that is longer than this is numbered, where it is not enough, rather than given in full.
const LONGEST_IN_FULL: usize = 100;

/// Whether some different spellings of numbers are names: 3.1 beside 3.10, or 3.9 beside 3.10.
pub fn are_versions(spellings: &[&str]) -> bool {
    let Some(values) = spellings.iter().map(|text| numbers::plain(text)).collect::<Option<Vec<f64>>>() else {
        return false;
    };
    let different: IndexSet<u64> = values.iter().map(|x| x.to_bits()).collect();
    let is_dotted = |text: &&str| text.contains('.') && text.chars().all(|c| c.is_ascii_digit() || c == '.');
    different.len() < values.len()
        || (!values.is_empty() && spellings.iter().all(is_dotted) && !look_measured(spellings, 0, false))
}

/// A column for each of some parameters. Of `N` and `n`, the one that is spelt as the column keeps it.
pub fn parameter_columns<'a>(
    parameters: impl Iterator<Item = &'a str>,
    is_taken: impl Fn(&str) -> bool,
) -> IndexMap<&'a str, String> {
    let parameters: IndexSet<&str> = parameters.collect();
    let mut columns: IndexMap<&str, String> = IndexMap::new();
    let mut numbering = Numbering::separated_by("_");
    let mut by_claim = Vec::from_iter(parameters.iter().copied());
    by_claim.sort_by_key(|name| snake_case(name) != *name);
    for parameter in by_claim {
        let mut stem = snake_case(parameter);
        if stem.is_empty() || is_taken(&stem) {
            stem.insert_str(0, "param_");
        }
        columns.insert(parameter, numbering.add(&stem));
    }
    columns.sort_by_cached_key(|parameter, _| parameters.get_index_of(parameter));
    columns
}

/// Each benchmark's name for print. No two benchmarks share one.
pub fn for_print(measurements: &[Measurement]) -> foldhash::HashMap<&str, String> {
    let mut sharing: IndexMap<&str, IndexSet<&str>> = IndexMap::new();
    for measurement in measurements {
        let short = measurement.short_name.as_ref().unwrap_or(&measurement.benchmark);
        sharing.entry(short).or_default().insert(&measurement.benchmark);
    }
    let mut names = foldhash::HashMap::default();
    for (short, benchmarks) in &sharing {
        let are_long = benchmarks.iter().any(|benchmark| benchmark.len() > LONGEST_IN_FULL);
        for (nth, &benchmark) in (1..).zip(benchmarks) {
            let name = match benchmarks.len() {
                1 => (*short).to_owned(),
                _ if are_long => format!("{short} #{nth}"),
                _ => benchmark.to_owned(),
            };
            names.insert(benchmark, name);
        }
    }
    names
}

/// Gives short names: the family without the package that all share, and the parameters that vary within it.
pub fn shorten(mut all: Vec<Measurement>, _: &mut Warnings) -> Result<Vec<Measurement>> {
    let Some(first) = all.first().map(|one| one.family.clone()) else { return Ok(all) };
    let mut packages = first.rmatch_indices('.').map(|(at, _)| &first[..=at]);
    let package = packages.find(|package| all.iter().all(|one| one.family.starts_with(package))).unwrap_or("");
    let mut values: IndexMap<(&str, &str), IndexSet<&str>> = IndexMap::new();
    for one in &all {
        for parameter in &one.parameters {
            values.entry((&one.family, &parameter.name)).or_default().insert(&parameter.value);
        }
    }
    let mut short_names = Vec::new();
    for one in &all {
        let mut name = one.family[package.len()..].to_owned();
        for parameter in &one.parameters {
            if values[&(one.family.as_str(), parameter.name.as_str())].len() > 1 {
                name += &format!(" {}={}", parameter.name, parameter.value);
            }
        }
        short_names.push(name);
    }
    for (one, name) in all.iter_mut().zip(short_names) {
        one.short_name = Some(name);
    }
    Ok(all)
}
