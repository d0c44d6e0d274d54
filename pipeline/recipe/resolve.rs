//! Settings that follow from others, or that count as another value, so that no later stage works them out.

use super::{Bins, FigureSpec, Histogram, Kind, MOST_CATEGORIES, Recipe};

pub fn settle(recipe: &mut Recipe) {
    for spec in recipe.figure.values_mut() {
        settle_figure(spec, recipe.figure_pdfs);
    }
    for at in 0..recipe.consolidate.len() {
        if let Some((measure, limit)) = limit_of_comparisons(recipe, at) {
            let spec = &mut recipe.consolidate[at];
            spec.measure = measure;
            spec.limit = Some(limit);
            spec.inherits_limit = true;
        }
    }
}

fn settle_figure(spec: &mut FigureSpec, figure_pdfs: bool) {
    let frame = &mut spec.frame;
    frame.across = frame.across.max(1);
    frame.max_panels = frame.max_panels.max(1);
    frame.pdf.get_or_insert(figure_pdfs);
    if let Kind::Histogram(Histogram { bins: Bins::Count(count), .. }) = &mut spec.kind {
        *count = (*count).clamp(1, MOST_CATEGORIES as u16);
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
