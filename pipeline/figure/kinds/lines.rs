//! An estimate at each x, joined by a line, with a band or error bars.

use super::resample::resample;
use crate::base::diagnostic::Result;
use crate::figure::canvas::Canvas;
use crate::figure::estimate::Estimator;
use crate::figure::gaps::{PlacedSeries, place_series};
use crate::figure::model::{Anchor, Mark, Point, Shape};
use crate::figure::notation::Writing;
use crate::figure::positions::{Positions, Spot, Wants};
use crate::figure::sketch::Sketch;
use crate::frame::Cell;
use crate::recipe::{KeyCheck, Lines};

/// A line and the two edges of its spread.
#[derive(Default)]
struct Trace {
    points: Vec<Point>,
    spreads: Vec<[Point; 2]>,
    has_spread: bool,
}

/// With a corner before each point, so that a value holds until the next.
pub fn stepped(points: &[Point]) -> Vec<Point> {
    let mut steps = Vec::from_iter(points.first().copied());
    for pair in points.windows(2) {
        steps.extend([Point::new(pair[1].x, pair[0].y), pair[1]]);
    }
    steps
}

fn trace(
    canvas: &mut Canvas,
    options: &Lines,
    estimator: &mut Estimator,
    x: &Positions,
    series: &PlacedSeries,
    sketch: &mut Sketch,
) -> Result<Trace> {
    let writing = Writing { format: canvas.y_spec().format.as_ref(), unit: estimator.unit };
    let mut trace = Trace::default();
    for Spot { position, rows } in &series.spots {
        let Some(at) = *position else { continue };
        let place = || format!("{} at {}", series.name, x.describe(rows[0])).trim_start().to_owned();
        let Some(estimate) = estimator.estimate(canvas, rows, &place)? else { continue };
        let mut cells = vec![("x", if options.repeats.is_empty() { x.cell(rows[0]) } else { Cell::from(at) })];
        cells.extend(estimator.cells(&estimate, "y"));
        let mut label = None;
        if options.label.is_wanted() {
            label =
                canvas.label("label", &options.label, &estimator.subject(&estimate, estimate.own_rows(), writing))?;
            cells.push(("label", label.as_deref().into()));
        }
        let point = Point::of(canvas.record(&series.name, &cells, &estimate.mark_rows), at, estimate.value);
        trace.points.push(point);
        trace.spreads.push(estimate.ends.unwrap_or([estimate.value; 2]).map(|end| Point::new(at, end)));
        trace.has_spread |= estimate.ends.is_some();
        sketch.label(label, Anchor::Near(point), series.paint);
        sketch.plot(canvas.layer, &series.name, at, point, &estimate.mark_rows);
    }
    Ok(trace)
}

pub fn draw(canvas: &mut Canvas, options: &Lines, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    let mut estimator = Estimator::new(canvas)?;
    sketch.y.show(estimator.quantity(canvas))?;
    canvas.start_sheet(estimator.heading(canvas, &["x"], "y"));
    let rows = estimator.draw_baseline(canvas, rows, sketch, false);
    let names = [options.x.to_string()];
    let x =
        Positions::new(canvas, &mut sketch.x, &canvas.spec.x, &names, &rows, Wants::Numbers).map_err(canvas.at("x"))?;
    warn_of_keys_without_effect(canvas, &x);
    let series = if options.repeats.is_empty() {
        place_series(canvas, &x, &sketch.x, &rows, Shape::Line)?
    } else {
        resample(canvas, options, &x, estimator.y, &rows)?
    };

    let course = |points: Vec<Point>| if options.steps { stepped(&points) } else { points };
    let mut lines = Vec::new();
    for series in &series {
        let Trace { points, spreads, has_spread } = trace(canvas, options, &mut estimator, &x, series, sketch)?;
        if has_spread && (options.error_bars || points.len() == 1) {
            sketch.error_bars.push((series.paint, spreads.into_iter().filter(|[low, high]| low.y != high.y).collect()));
        } else if has_spread {
            let [mut lower, upper] = [0, 1].map(|edge| course(spreads.iter().map(|spread| spread[edge]).collect()));
            lower.extend(upper.into_iter().rev());
            sketch.marks.push(Mark::new(Shape::Band, series.paint, vec![lower]));
        }
        lines.push(Mark::new(Shape::Line, series.paint, vec![course(points)]));
    }
    sketch.marks.append(&mut lines);
    estimator.note_method(canvas);
    Ok(())
}

/// Those that turn out to have no effect on this table.
fn warn_of_keys_without_effect(canvas: &mut Canvas, x: &Positions) {
    if canvas.layer.at > 0 {
        return;
    }
    let mut check =
        KeyCheck { recipe: canvas.recipe, heading: "figure", name: &canvas.chosen.name, warnings: canvas.warnings };
    if x.numbers.is_some() {
        check.no_effect(&["top"], "on an axis of numbers", "choose the points with `where`");
    } else {
        let keys = ["log_x", "x_scale", "x_min", "x_max", "x_ticks"];
        check.no_effect(&keys, "on an axis of names", "make `x` a column of numbers, or remove it");
    }
}
