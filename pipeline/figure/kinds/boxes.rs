//! The quartiles in each category, with whiskers and outliers.

use super::samples::{Sample, SampledSeries, samples};
use crate::base::diagnostic::Result;
use crate::figure::canvas::Canvas;
use crate::figure::categories::orient;
use crate::figure::model::{Mark, Paint, Point, Shape, path};
use crate::figure::sketch::Sketch;
use crate::frame::Cell;
use crate::recipe::Boxes;
use crate::stats;

/// A box's outline, and the strokes of its median and whiskers.
fn shapes(sample: &Sample, is_notched: bool) -> (Vec<Point>, Vec<Vec<Point>>) {
    let (numbers, [left, right]) = (&sample.numbers, sample.edges);
    let [low, median, high] = numbers.quartiles.map(|quartile| sample.drawn(quartile));
    let middle = left.midpoint(right);
    let half = (right - left) * 0.42;
    let (waist, [below, above]) =
        if is_notched && numbers.notch[0].is_finite() { (half / 2.0, numbers.notch) } else { (half, [median; 2]) };

    let side = [(half, low), (half, below), (waist, median), (half, above), (half, high)];
    let mut outline: Vec<Point> = side.iter().map(|&(out, y)| Point::new(middle + out, y)).collect();
    outline.extend(side.iter().rev().map(|&(out, y)| Point::new(middle - out, y)));
    outline.push(Point::new(middle + half, low));

    let mut strokes = vec![path(&[(middle - waist, median), (middle + waist, median)])];
    for (from, to) in [low, high].into_iter().zip(numbers.whiskers).filter(|(_, end)| end.is_finite()) {
        strokes.push(path(&[(middle, from), (middle, to), (middle - half / 2.0, to), (middle + half / 2.0, to)]));
    }
    (outline, strokes)
}

fn cells<'a>(sample: &Sample<'a>) -> Vec<(&'static str, Cell<'a>)> {
    let numbers = &sample.numbers;
    sample.cells(&[
        ("whisker_low", numbers.whiskers[0].into()),
        ("q1", numbers.quartiles[0].into()),
        ("median", numbers.quartiles[1].into()),
        ("q3", numbers.quartiles[2].into()),
        ("whisker_high", numbers.whiskers[1].into()),
        ("notch_low", numbers.notch[0].into()),
        ("notch_high", numbers.notch[1].into()),
        ("outliers", numbers.outliers.len().into()),
        ("geomean", sample.geomean.into()),
        ("min", stats::min(&sample.values).into()),
        ("max", stats::max(&sample.values).into()),
    ])
}

pub fn draw(canvas: &mut Canvas, options: &Boxes, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    let is_log = canvas.y_spec().is_log();
    let mut strokes = Vec::new();
    let mut on_top = Vec::new();
    for SampledSeries { name, paint, samples } in samples(canvas, &options.x, rows, sketch)? {
        let mut outlines = Vec::new();
        let mut outliers = Vec::new();
        let mut means = Vec::new();
        for sample in &samples {
            let datum = canvas.record(&name, &cells(sample), &sample.mark_rows);
            if is_log && sample.drawn(sample.numbers.whiskers[0]) < 0.0 {
                canvas.warn_of_negatives();
            }
            let (mut outline, own_strokes) = shapes(sample, options.notch);
            outline[0].datum = Some(datum);
            outlines.push(outline);
            strokes.extend(own_strokes);

            let middle = sample.edges[0].midpoint(sample.edges[1]);
            outliers.extend(sample.numbers.outliers.iter().map(|&value| Point::of(datum, middle, value)));
            if !options.geomean {
                continue;
            }
            match sample.geomean {
                Some(mean) => means.push(Point::of(datum, middle, mean)),
                None => {
                    let help = "remove `geomean`, or leave them out with `where`";
                    canvas.warn_of_no_geomean("box", help, format!("{name} at {}", sample.x).trim_start());
                }
            }
        }
        sketch.marks.push(Mark::new(Shape::Body, paint, outlines));
        on_top.extend([Mark::new(Shape::Points, paint, vec![outliers]), Mark::new(Shape::Line, paint, vec![means])]);
    }
    sketch.marks.push(Mark::new(Shape::Stroke, Paint::BLACK, strokes));
    sketch.marks.append(&mut on_top);

    canvas.method("Boxes span the quartiles; whiskers reach the last value within 1.5 interquartile ranges.");
    if options.geomean {
        canvas.method("Lines join the geometric means.");
    }
    orient(canvas, sketch, options.horizontal);
    Ok(())
}
