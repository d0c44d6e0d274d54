//! How many rows fall into each bin.

use super::bars::{bar_end, foot};
use crate::base::diagnostic::Result;
use crate::figure::canvas::Canvas;
use crate::figure::categories::{Categories, orient, slot};
use crate::figure::model::{Mark, Shape, rectangle};
use crate::figure::notation::Writing;
use crate::figure::numbers::{Heading, MarkRows};
use crate::figure::sketch::{Quantity, Sketch};
use crate::figure::wording::Subject;
use crate::recipe::{Bins, Histogram};
use crate::stats;
use crate::text::number::tidy;

/// The upper bounds of about `count` bins of a round width, or of equal ratio on a log axis.
fn even_bounds(values: &[f64], count: f64, log: bool) -> Vec<f64> {
    let positions: Vec<f64> =
        values.iter().map(|&x| if log { x.log10() } else { x }).filter(|x| x.is_finite()).collect();
    let (low, high) = stats::min(&positions).zip(stats::max(&positions)).unwrap_or((0.0, 1.0));
    let rough = if high > low { (high - low) / count } else { 1.0 };
    let power = 10f64.powf(rough.log10().floor());
    let width = [1.0, 2.0, 2.5, 5.0, 10.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&width| width >= rough * 0.999)
        .unwrap_or(rough);
    let bounds = (0..=count as i32 + 1)
        .map(|at| ((low / width).ceil() + f64::from(at)) * width)
        .take_while(|&bound| bound - width < high);
    bounds.filter_map(|bound| if log { tidy(10f64.powf(bound), 2) } else { tidy(bound, 12) }.parse().ok()).collect()
}

/// A bin that holds one whole number is named by it, and another by its upper bound.
fn labels(bounds: &[f64], values: &[f64], has_rest: bool, writing: Writing) -> Vec<String> {
    let shown = |bound: f64| if writing.format.is_some() { writing.ticks(&[bound]).remove(0) } else { tidy(bound, 12) };
    let is_whole = values.iter().chain(bounds).all(|x| x.fract() == 0.0);
    let mut labels = Vec::new();
    for (at, &bound) in bounds.iter().enumerate() {
        let holds_one = if at == 0 { values.iter().all(|&x| x >= bound) } else { bounds[at - 1] + 1.0 == bound };
        labels.push(if is_whole && holds_one { shown(bound) } else { format!("≤{}", shown(bound)) });
    }
    if let Some(&last) = bounds.last()
        && (has_rest || values.iter().any(|&x| x > last))
    {
        labels.push(format!(">{}", shown(last)));
    }
    labels
}

pub fn draw(canvas: &mut Canvas, options: &Histogram, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    let x = canvas.layer.measure()?;
    let rows = canvas.drawable(rows, &[x]).rows;
    let values = x.numbers_in(&rows);
    let is_log = canvas.spec.x.is_log();
    if is_log && values.iter().any(|&x| x < 0.0) {
        canvas.warn_of_negatives();
    }
    let bounds = match &options.bins {
        Bins::Bounds(bounds) => bounds.clone(),
        Bins::Count(count) => even_bounds(&values, f64::from(*count), is_log),
    };
    let of_bounds = Writing { format: canvas.spec.x.format.as_ref(), unit: x.unit.as_deref() };
    of_bounds.check().map_err(canvas.at("x_format"))?;
    let labels = labels(&bounds, &values, matches!(options.bins, Bins::Bounds(_)), of_bounds);
    let subject = canvas.layer.subject();
    let meanings = vec![("count", format!("the number of rows whose {subject} is in this bin"))];
    canvas.start_sheet(Heading { keys: &["bin"], main: "count", subject, meanings });
    let writing = Writing { format: canvas.y_spec().format.as_ref(), unit: None };

    let series = canvas.series(&rows, Shape::Area)?;
    for (nth, (paint, part)) in series.iter().enumerate() {
        let mut bins = vec![Vec::new(); bounds.len() + 1];
        for (&row, value) in part.rows.iter().zip(x.numbers_in(&part.rows)) {
            bins[bounds.partition_point(|&bound| bound < value)].push(row);
        }
        let mut bars = Vec::new();
        for (bin, (label, rows)) in labels.iter().zip(&bins).enumerate() {
            let datum =
                canvas.record(&part.name, &[("bin", label.into()), ("count", rows.len().into())], &MarkRows::of(rows));
            if !rows.is_empty() {
                let edges = slot(bin as f64, 1.0, nth, series.len());
                bars.push(rectangle(edges, [foot(canvas), rows.len() as f64], Some(datum)));
                let subject = Subject { value: Some(rows.len() as f64), writing, rows, named: Vec::new() };
                let text = canvas.label("label", &options.label, &subject)?;
                sketch.bar_ends.push(bar_end(canvas, edges, &subject, &options.label, text));
            }
        }
        sketch.marks.push(Mark::new(Shape::Area, *paint, bars));
    }
    canvas.method("A bin starts above the bound of the bin before it.");
    sketch.x.quantity = Some(canvas.quantity(x));
    sketch.x.categories = Some(Categories::of_labels(
        labels.iter().map(|label| canvas.recipe.typography().punctuate(label).into()).collect(),
    ));
    sketch.y.quantity = Some(Quantity::named("Count"));
    sketch.y.from_zero = true;
    orient(canvas, sketch, options.horizontal);
    Ok(())
}
