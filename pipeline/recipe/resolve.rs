//! Settings that follow from others, or that count as another value, so that no later stage works them out.

use super::{
    Bars, Bins, Buckets, Compare, FigureLayer, FigureSpec, Histogram, Image, Kind, Legend, MOST_BINS, Recipe,
    ScaleKind, Short, Spread, Stacking, Stated, TableSpec,
};
use crate::stats::Aggregate;

pub fn settle_figures(recipe: &mut Recipe) {
    let images = recipe.figure_images.clone().unwrap_or(vec![Image::Pdf, Image::Svg, Image::Png]);
    for spec in recipe.figure.values_mut() {
        let page = &mut spec.page;
        page.draw.get_or_insert(recipe.draw);
        page.width = page.width.or(recipe.figure_width);
        page.notes.get_or_insert(recipe.figure_notes);
        page.images.get_or_insert_with(|| images.clone());
        page.across = page.across.map(|across| across.max(1));
        if page.legend_inside {
            page.legend.get_or_insert(Legend::UpperLeft);
        }
        settle_figure(spec);
    }
}

/// Bars of buckets are a stack of their counts, unless they say otherwise.
fn settle_bars_of(buckets: &Buckets, bars: &mut Bars, panel: &[String], has_stack: bool) {
    let mut variables = buckets.variables();
    variables.retain(|variable| ![&bars.x[..], &bars.series, panel].iter().any(|shown| shown.contains(variable)));
    let bucket = || vec![Buckets::BUCKET.to_owned()];
    if bars.x.is_empty() {
        bars.x.0 = if variables.is_empty() { bucket() } else { std::mem::take(&mut variables) };
    }
    let are_levels = |columns: &[String]| columns.iter().any(|column| buckets.is_level(column));
    if bars.series.is_empty() {
        bars.series.0 = if are_levels(&bars.x) || are_levels(panel) { variables } else { bucket() };
    }
    if are_levels(&bars.series) && !has_stack {
        bars.stack = Stacking::Sum;
    }
}

/// Names the sets of buckets. A count of no column is one of rows, which the column `count` stands for.
pub fn settle_counts(recipe: &mut Recipe) {
    for (name, spec) in recipe.buckets.iter_mut().filter(|(_, spec)| spec.name.is_empty()) {
        spec.name = if spec.listed().is_empty() { format!("{name}_{{bucket}}") } else { "{bucket}".to_owned() };
    }
    for TableSpec { layout, .. } in recipe.table.values_mut() {
        let shows_status = layout.categories(&[]).contains(&"status");
        if layout.aggregate == Some(Aggregate::Count) && layout.columns.is_none() && shows_status {
            (layout.aggregate, layout.columns) = (None, Some(vec![Short(Buckets::COUNT.to_owned().into())]));
        }
    }
    for (name, spec) in &mut recipe.figure {
        let FigureLayer { kind: Kind::Bars(bars), estimation, .. } = &mut spec.layers[0] else { continue };
        let buckets = recipe.buckets.get(&spec.display.from);
        if bars.y.is_empty() && (buckets.is_some() || estimation.aggregate == Some(Aggregate::Count)) {
            bars.y.0.push(Buckets::COUNT.to_owned());
            estimation.aggregate = None;
        }
        if let (Some(buckets), [Buckets::COUNT | Buckets::SHARE]) =
            (buckets, &Vec::from_iter(bars.y.iter().map(String::as_str))[..])
        {
            estimation.aggregate = None;
            let has_stack = recipe.setting.find(&["figure", name, "stack"]).is_some();
            settle_bars_of(buckets, bars, &spec.frame.panel, has_stack);
        }
    }
}

pub fn settle_statements(recipe: &mut Recipe) {
    recipe.from_readers = recipe.statements_of_readers();
    for at in 0..recipe.compare.len() {
        recipe.compare[at].limit = limit_of(recipe, &recipe.compare[at]);
    }
}

/// A comparison's own limit, or that of its source.
fn limit_of(recipe: &Recipe, spec: &Compare) -> Option<f64> {
    let is_of_source = |stated: &Stated| stated.is_of_source && stated.statements.measure() == spec.measure();
    let of_source = || recipe.statements_on(&spec.from).into_iter().flatten().find(is_of_source)?.statements.limit;
    spec.statements.limit.or_else(of_source).filter(|limit| limit.is_finite())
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
                bars.summary.get_or_insert(Aggregate::Geomean);
            }
            // The columns are the segments, so the series are the stacks of a group.
            if bars.stack != Stacking::None && bars.y.len() > 1 {
                bars.x.0.append(&mut bars.series.0);
            }
        }
        Kind::Lines(lines) if !lines.repeats.is_empty() => {
            let aggregation = *estimation.aggregate.get_or_insert(Aggregate::Median);
            if aggregation == Aggregate::Median {
                estimation.spread.get_or_insert(Spread::Quartiles);
            }
        }
        Kind::Ideal(_) => _ = own.name.get_or_insert("Ideal".into()),
        _ => {}
    }
}
