//! The quartiles in each category, with whiskers and outliers.

use crate::base::diagnostic::Result;
use crate::data::{Cell, Column};
use crate::figure::canvas::Canvas;
use crate::figure::categories::{orient, slot};
use crate::figure::gaps::place_series;
use crate::figure::model::{Mark, Paint, Point, Shape, path};
use crate::figure::numbers::{Evidence, Heading};
use crate::figure::positions::{Positions, Wants};
use crate::figure::sketch::Sketch;
use crate::recipe::Boxes;
use crate::stats::{self, BoxNumbers};

/// The values of one series in one category.
pub struct Sample<'a> {
    pub edges: [f64; 2],
    pub values: Vec<f64>,
    pub evidence: Evidence,
    x: Cell<'a>,
    group: Option<Cell<'a>>,
}

pub struct SampledSeries<'a> {
    pub name: String,
    pub paint: Paint,
    pub samples: Vec<Sample<'a>>,
}

impl<'a> Sample<'a> {
    /// Its place and size around some numbers, as a record.
    pub fn cells(&self, numbers: &[(&'static str, Cell<'a>)]) -> Vec<(&'static str, Cell<'a>)> {
        let mut cells = vec![("x", self.x), ("n", self.values.len().into())];
        cells.extend(numbers);
        cells.extend(self.group.map(|group| ("group", group)));
        cells
    }
}

/// What boxes and violins are drawn from.
pub fn samples<'a>(
    canvas: &mut Canvas<'a>,
    x: &[String],
    rows: &[u32],
    sketch: &mut Sketch,
) -> Result<Vec<SampledSeries<'a>>> {
    let y: &Column = canvas.layer.measure()?;
    sketch.y.show(canvas.quantity(y))?;
    canvas.start_sheet(Heading {
        keys: &["group", "x"],
        main: "median",
        subject: canvas.layer.subject(),
        meanings: Vec::new(),
    });
    let x = Positions::new(canvas, &mut sketch.x, &canvas.spec.x, x, rows, Wants::Names).map_err(canvas.at("x"))?;
    let placed = place_series(canvas, &x, &sketch.x, rows, Shape::Body)?;
    let neighbours = if x.tells_series(canvas) { 1 } else { placed.len() };
    let pitch = x.pitch(rows);
    let mut all = Vec::new();
    for (nth, series) in placed.into_iter().enumerate() {
        let mut samples = Vec::new();
        for spot in series.spots {
            let Some(position) = spot.position else { continue };
            let evidence = canvas.drawable(&spot.rows, &[y]);
            let edges = slot(position, pitch, nth % neighbours, neighbours);
            samples.push(Sample {
                edges,
                values: y.numbers_in(&evidence.rows),
                evidence,
                x: x.cell(spot.rows[0]),
                group: x.group(spot.rows[0]),
            });
        }
        all.push(SampledSeries { name: series.name, paint: series.paint, samples });
    }
    Ok(all)
}

/// A box's outline, and the strokes of its median and whiskers.
fn shapes(numbers: &BoxNumbers, [left, right]: [f64; 2], is_notched: bool) -> (Vec<Point>, Vec<Vec<Point>>) {
    let [low, median, high] = numbers.quartiles;
    let middle = left.midpoint(right);
    let half = (right - left) * 0.42;
    let (waist, [below, above]) = if is_notched { (half / 2.0, numbers.notch) } else { (half, [median; 2]) };

    let side = [(half, low), (half, below), (waist, median), (half, above), (half, high)];
    let mut outline: Vec<Point> = side.iter().map(|&(out, y)| Point::new(middle + out, y)).collect();
    outline.extend(side.iter().rev().map(|&(out, y)| Point::new(middle - out, y)));
    outline.push(Point::new(middle + half, low));

    let mut strokes = vec![path(&[(middle - waist, median), (middle + waist, median)])];
    for (from, to) in [low, high].into_iter().zip(numbers.whiskers) {
        strokes.push(path(&[(middle, from), (middle, to), (middle - half / 2.0, to), (middle + half / 2.0, to)]));
    }
    (outline, strokes)
}

fn cells<'a>(sample: &Sample<'a>, numbers: &BoxNumbers) -> Vec<(&'static str, Cell<'a>)> {
    sample.cells(&[
        ("whisker_low", numbers.whiskers[0].into()),
        ("q1", numbers.quartiles[0].into()),
        ("median", numbers.quartiles[1].into()),
        ("q3", numbers.quartiles[2].into()),
        ("whisker_high", numbers.whiskers[1].into()),
        ("notch_low", numbers.notch[0].into()),
        ("notch_high", numbers.notch[1].into()),
        ("outliers", numbers.outliers.len().into()),
        ("geomean", stats::geomean(&sample.values).into()),
        ("min", stats::min(&sample.values).into()),
        ("max", stats::max(&sample.values).into()),
    ])
}

pub fn draw(canvas: &mut Canvas, options: &Boxes, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    let is_log = canvas.y_spec().scale.is_some_and(|scale| scale.is_log());
    let mut strokes = Vec::new();
    let mut on_top = Vec::new();
    for SampledSeries { name, paint, samples } in samples(canvas, &options.x, rows, sketch)? {
        let mut outlines = Vec::new();
        let mut outliers = Vec::new();
        let mut means = Vec::new();
        for sample in &samples {
            let Some(numbers) = stats::box_numbers(&sample.values) else { continue };
            let datum = canvas.record(&name, &cells(sample, &numbers), &sample.evidence);
            if is_log && numbers.whiskers[0] < 0.0 {
                canvas.warn_of_negatives();
            }
            let (mut outline, own_strokes) = shapes(&numbers, sample.edges, options.notch);
            outline[0].datum = Some(datum);
            outlines.push(outline);
            strokes.extend(own_strokes);

            let middle = sample.edges[0].midpoint(sample.edges[1]);
            outliers.extend(numbers.outliers.iter().map(|&value| Point::of(datum, middle, value)));
            if !options.geomean {
                continue;
            }
            match stats::geomean(&sample.values) {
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
