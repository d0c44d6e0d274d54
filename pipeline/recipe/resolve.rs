//! Settings that follow from others, or that count as another value, so that no later stage works them out.

use super::{
    Aggregation, Bins, FigureLayer, FigureSpec, Histogram, Image, Kind, Legend, MOST_BINS, Page, Recipe, ScaleKind,
    Spread, Stacking, Summary,
};

pub fn settle(recipe: &mut Recipe) {
    let defaults = Page {
        draw: Some(recipe.draw),
        width: recipe.figure_width,
        notes: Some(recipe.figure_notes),
        images: Some(recipe.figure_images.clone().unwrap_or(vec![Image::Pdf, Image::Svg, Image::Png])),

        ..Page::default()
    };
    for spec in recipe.figure.values_mut() {
        settle_page(&mut spec.page, &defaults);
        settle_figure(spec);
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

fn settle_page(page: &mut Page, defaults: &Page) {
    page.draw = page.draw.or(defaults.draw);
    page.width = page.width.or(defaults.width);
    page.notes = page.notes.or(defaults.notes);
    page.images = page.images.take().or(defaults.images.clone());

    page.across = page.across.map(|across| across.max(1));
    if page.legend_inside {
        page.legend.get_or_insert(Legend::UpperLeft);
    }
}

fn settle_figure(spec: &mut FigureSpec) {
    spec.frame.max_panels = spec.frame.max_panels.max(1);
    let (x, y) = (&mut spec.x.scale, &mut spec.y.scale);
    match &spec.layers[0].kind {
        Kind::Cactus(_) => *y = y.or(Some(ScaleKind::Log)),
        Kind::Profile(_) => *x = x.or(Some(ScaleKind::Log)),
        Kind::Versus(_) => {
            *x = x.or(*y).or(Some(ScaleKind::Log));
            *y = *x;
        }
        Kind::Scatter(scatter) if scatter.diagonal => {
            *x = [*x, *y].into_iter().flatten().find(|&scale| scale != ScaleKind::Linear);
            *y = *x;
        }
        _ => {}
    }
    for layer in &mut spec.layers {
        settle_layer(layer);
    }
}

fn settle_layer(FigureLayer { kind, estimation, own, .. }: &mut FigureLayer) {
    match kind {
        Kind::Histogram(Histogram { bins: Bins::Count(count), .. }) => *count = (*count).clamp(1, MOST_BINS as u16),
        Kind::Bars(bars) => {
            if bars.geomean {
                bars.summary.get_or_insert(Summary::Geomean);
            }
            // The columns are the segments, so the series are the stacks of a group.
            if bars.stack != Stacking::None && bars.y.len() > 1 {
                bars.x.0.append(&mut bars.series.0);
            }
        }
        Kind::Lines(lines) if !lines.repeats.is_empty() => {
            let aggregation = *estimation.aggregate.get_or_insert(Aggregation::Median);
            if aggregation == Aggregation::Median {
                estimation.spread.get_or_insert(Spread::Quartiles);
            }
        }
        Kind::Ideal(_) => _ = own.name.get_or_insert("Ideal".into()),
        _ => {}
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
