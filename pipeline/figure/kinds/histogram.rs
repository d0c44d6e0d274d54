//! How many rows fall into each bin.

use crate::base::diagnostic::Result;
use crate::data::number::tidy;
use crate::figure::axes::{FLOOR, Scale, Sketch};
use crate::figure::canvas::Canvas;
use crate::figure::categories::{self, slot};
use crate::figure::model::{Mark, Shape, rectangle};
use crate::recipe::{Bins, Histogram};
use crate::{cells, stats};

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
fn labels(bounds: &[f64], values: &[f64], has_rest: bool) -> Vec<String> {
    let is_whole = values.iter().chain(bounds).all(|x| x.fract() == 0.0);
    let mut labels = Vec::new();
    for (at, &bound) in bounds.iter().enumerate() {
        let holds_one = if at == 0 { values.iter().all(|&x| x >= bound) } else { bounds[at - 1] + 1.0 == bound };
        labels.push(if is_whole && holds_one { tidy(bound, 12) } else { format!("≤{}", tidy(bound, 12)) });
    }
    if let Some(&last) = bounds.last()
        && (has_rest || values.iter().any(|&x| x > last))
    {
        labels.push(format!(">{}", tidy(last, 12)));
    }
    labels
}

pub fn sketch(canvas: &mut Canvas, options: &Histogram, rows: &[u32]) -> Result<Sketch> {
    let x = canvas.table.numbers(&options.x)?;
    let rows = canvas.drawable(rows, &[x]);
    let values = x.numbers_in(&rows);
    if options.log_x && values.iter().any(|&x| x < 0.0) {
        canvas.warn_of_negatives();
    }
    let bounds = match &options.bins {
        Bins::Bounds(bounds) => bounds.clone(),
        Bins::Count(count) => even_bounds(&values, f64::from(*count), options.log_x),
    };
    let labels = labels(&bounds, &values, matches!(options.bins, Bins::Bounds(_)));
    let foot = if options.log_y { FLOOR } else { 0.0 };

    let series = canvas.series(&rows, Shape::Rectangle)?;
    let mut marks = Vec::new();
    for (nth, (paint, part)) in series.iter().enumerate() {
        let mut counts = vec![0usize; bounds.len() + 1];
        for value in x.numbers_in(&part.rows) {
            counts[bounds.partition_point(|&bound| bound < value)] += 1;
        }
        let mut bars = Vec::new();
        for (bin, (label, &count)) in labels.iter().zip(&counts).enumerate() {
            canvas.record("bin count", &part.name, &cells![label, count]);
            if count > 0 {
                bars.push(rectangle(slot(bin, nth, series.len()), [foot, count as f64], format!("{label}: {count}")));
            }
        }
        marks.push(Mark::new(Shape::Rectangle, *paint, bars));
    }
    canvas.note("A bin starts above the bound of the bin before it.");
    let y = Scale { from_zero: true, ..canvas.y_scale("Count", options.log_y, None) };
    Ok(categories::sketch(canvas, x, labels, options.horizontal, y, marks))
}
