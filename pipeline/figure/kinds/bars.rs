//! The mean in each category, as a bar with an error bar.

use crate::base::diagnostic::Result;
use crate::data::number::tidy;
use crate::figure::axes::{FLOOR, Scale, Sketch};
use crate::figure::canvas::Canvas;
use crate::figure::categories::{self, Categories, slot};
use crate::figure::estimate::{Estimate, Estimator};
use crate::figure::gaps::warn_of_gaps;
use crate::figure::model::{Mark, Paint, Point, Shape, path, rectangle};
use crate::recipe::Bars;

fn error_bar([left, right]: [f64; 2], [low, high]: [f64; 2]) -> Vec<Point> {
    let middle = left.midpoint(right);
    let cap = (right - left) / 5.0;
    path(&[
        (middle - cap, low),
        (middle + cap, low),
        (middle, low),
        (middle, high),
        (middle - cap, high),
        (middle + cap, high),
    ])
}

pub fn sketch(canvas: &mut Canvas, options: &Bars, rows: &[u32]) -> Result<Sketch> {
    let table = canvas.table;
    let x = table.column(&options.x)?;
    let estimator = Estimator {
        y: table.numbers(&options.y)?,
        ends: canvas.optional(options.low.as_deref())?.zip(canvas.optional(options.high.as_deref())?),
        error: canvas.optional(options.error.as_deref())?,
        spread: options.spread,
    };
    let categories = Categories::new(canvas, rows, x)?;
    let series = canvas.series(rows, Shape::Rectangle)?;
    warn_of_gaps(canvas, x, rows, |row| categories.position(row).is_some())?;
    // Series that only colour the categories need no room beside each other.
    let only_colours = options.series.iter().all(|name| table.position(name) == table.position(&x.name));
    let neighbours = if only_colours { 1 } else { series.len() };
    let foot = if options.log_y { FLOOR } else { 0.0 };

    let mut marks = Vec::new();
    let mut error_bars = Vec::new();
    for (nth, (paint, part)) in series.iter().enumerate() {
        let mut bars = Vec::new();
        for (category, rows) in categories.split(&part.rows).iter().enumerate() {
            let rows = canvas.drawable(rows, &[estimator.y]);
            let Some(Estimate { mean, ends }) =
                estimator.estimate(canvas, &part.name, categories.cells[category], &rows)
            else {
                continue;
            };
            let edges = slot(category, nth % neighbours, neighbours);
            bars.push(rectangle(edges, [foot, mean], format!("{}: {}", categories.labels[category], tidy(mean, 4))));
            if let Some(ends) = ends {
                error_bars.push(error_bar(edges, ends));
            }
        }
        marks.push(Mark::new(Shape::Rectangle, *paint, bars));
    }
    marks.push(Mark::new(Shape::Stroke, Paint::Black, error_bars));
    let y = Scale { from_zero: true, ..canvas.y_scale(&canvas.header(estimator.y), options.log_y, options.reference) };
    Ok(categories::sketch(canvas, x, categories.labels, options.horizontal, y, marks))
}
