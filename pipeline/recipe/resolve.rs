//! Settings that one section takes from another.

use super::Recipe;

pub fn across_sections(recipe: &mut Recipe) {
    for at in 0..recipe.consolidate.len() {
        if let Some((measure, limit)) = limit_of_comparisons(recipe, at) {
            let spec = &mut recipe.consolidate[at];
            spec.measure = measure;
            spec.limit = Some(limit);
            spec.inherits_limit = true;
        }
    }
}

/// The table that `name` is a set of, through any number of sets; else `name` itself.
fn whole<'r>(recipe: &'r Recipe, mut name: &'r str) -> &'r str {
    // A cycle is reported when the sets are made.
    for _ in 0..recipe.set.len() {
        let Some(set) = recipe.set.get(name) else { break };
        name = &set.from;
    }
    name
}

/// The measure and the limit of the comparisons that read a consolidation, if they agree and it has none of its own.
fn limit_of_comparisons(recipe: &Recipe, at: usize) -> Option<(String, f64)> {
    let (name, spec) = recipe.consolidate.get_index(at)?;
    let mut readers = recipe.compare.values().filter(|compare| whole(recipe, &compare.from).eq_ignore_ascii_case(name));
    let first = readers.next()?;
    let agree = readers.all(|other| other.measure == first.measure && other.limit == first.limit);
    if agree && spec.limit.is_none() { Some((first.measure.clone(), first.limit?)) } else { None }
}
