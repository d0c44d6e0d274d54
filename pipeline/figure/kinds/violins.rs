//! The density in each category, from the least value to the greatest, around its quartiles.

use super::samples::{Sample, SampledSeries, samples};
use crate::base::diagnostic::Result;
use crate::figure::canvas::Canvas;
use crate::figure::categories::orient;
use crate::figure::model::{Mark, Paint, Point, Shape, path};
use crate::figure::sketch::Sketch;
use crate::figure::transform::Transform;
use crate::recipe::Violins;
use crate::stats;

const STEPS: u32 = 48;

/// The density is that of the positions on the axis. `None` if the values do not differ.
fn outline(sample: &Sample, transform: Transform) -> Option<Vec<Point>> {
    let positions: Vec<f64> = sample.values.iter().filter_map(|&value| transform.forward(value)).collect();
    let positions = stats::sorted(&positions);
    let bandwidth = stats::bandwidth(&positions)?;
    let (&low, &high) = positions.first().zip(positions.last())?;
    // A narrow peak between far outliers would fall between even steps.
    let share = |step: u32| f64::from(step) / f64::from(STEPS);
    let even = (0..=STEPS).map(|step| low + (high - low) * share(step));
    let at_quantiles = (1..STEPS).step_by(3).filter_map(|step| stats::quantile(&positions, share(step)));
    let heights = stats::sorted(&even.chain(at_quantiles).collect::<Vec<_>>());
    let densities: Vec<f64> = heights.iter().map(|&at| stats::density(&positions, bandwidth, at)).collect();

    let middle = sample.edges[0].midpoint(sample.edges[1]);
    let scale = (sample.edges[1] - middle) * 0.95 / stats::max(&densities)?;
    let side = |sign: f64| {
        heights
            .iter()
            .zip(&densities)
            .map(move |(&at, density)| Point::new(middle + sign * density * scale, transform.back(at)))
    };
    Some(side(1.0).chain(side(-1.0).rev()).chain(side(1.0).take(1)).collect())
}

pub fn draw(canvas: &mut Canvas, options: &Violins, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    let transform = Transform::of(canvas.y_spec());
    let mut strokes = Vec::new();
    for SampledSeries { name, paint, samples } in samples(canvas, &options.x, rows, sketch)? {
        let mut outlines = Vec::new();
        for sample in &samples {
            let (min, max) = (sample.values[0], sample.values[sample.values.len() - 1]);
            let [q1, median, q3] = sample.numbers.quartiles;
            let numbers = [("min", min), ("q1", q1), ("median", median), ("q3", q3), ("max", max)];
            let datum = canvas.record(
                &name,
                &sample.cells(&numbers.map(|(name, number)| (name, number.into()))),
                &sample.mark_rows,
            );
            if transform == Transform::Log && min < 0.0 {
                canvas.warn_of_negatives();
            }
            if let Some(mut outline) = outline(sample, transform) {
                outline[0].datum = Some(datum);
                outlines.push(outline);
            }
            let [q1, q3] = [q1, q3].map(|quartile| sample.drawn(quartile));
            let middle = sample.edges[0].midpoint(sample.edges[1]);
            let half = (sample.edges[1] - middle) * 0.1;
            let (left, right) = (middle - half, middle + half);
            strokes.push(path(&[(left, q1), (right, q1), (right, q3), (left, q3), (left, q1)]));
            strokes.push(path(&[(middle - 3.0 * half, median), (middle + 3.0 * half, median)]));
            strokes.extend([path(&[(middle, min), (middle, q1)]), path(&[(middle, q3), (middle, max)])]);
        }
        sketch.marks.push(Mark::new(Shape::Body, paint, outlines));
    }
    sketch.marks.push(Mark::new(Shape::Stroke, Paint::BLACK, strokes));
    canvas.method("Violins reach from the least value to the greatest, around the quartiles and the median.");
    orient(canvas, sketch, options.horizontal);
    Ok(())
}
