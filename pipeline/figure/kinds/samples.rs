//! The values of each series in each category, which boxes and violins are drawn from.

use crate::base::diagnostic::{Code, Result};
use crate::figure::canvas::Canvas;
use crate::figure::categories::slot;
use crate::figure::gaps::place_series;
use crate::figure::model::{Paint, Shape};
use crate::figure::numbers::{Heading, MarkRows};
use crate::figure::positions::{Positions, Wants};
use crate::figure::sketch::Sketch;
use crate::frame::{Cell, Column};
use crate::stats::{self, Aggregate, BoxNumbers};

/// The values of one series in one category.
pub struct Sample<'a> {
    pub edges: [f64; 2],
    /// Those of the runs that succeeded, in order.
    pub values: Vec<f64>,
    /// Failures count in them as worse than any value.
    pub numbers: BoxNumbers,
    pub count: usize,
    pub geomean: Option<f64>,
    pub mark_rows: MarkRows,
    pub x: Cell<'a>,
    pub group: Option<Cell<'a>>,
}

pub struct SampledSeries<'a> {
    pub name: String,
    pub paint: Paint,
    pub samples: Vec<Sample<'a>>,
}

impl<'a> Sample<'a> {
    /// Where a number is drawn: one that falls on a failure stands at the last result.
    pub fn drawn(&self, number: f64) -> f64 {
        if number.is_finite() { number } else { number.clamp(self.values[0], self.values[self.values.len() - 1]) }
    }

    /// Its place and size around some numbers, as a record.
    pub fn cells(&self, numbers: &[(&'static str, Cell<'a>)]) -> Vec<(&'static str, Cell<'a>)> {
        let mut cells = vec![("x", self.x), ("n", self.count.into())];
        cells.extend(numbers);
        cells.extend(self.group.map(|group| ("group", group)));
        cells
    }
}

/// The values of some rows in order, with failures as worse than any.
fn sorted_values(canvas: &mut Canvas, rows: &[u32], place: &str) -> Vec<f64> {
    let summariser = canvas.layer.summariser.as_ref().expect("this kind has one");
    if summariser.is_unbalanced(rows) {
        canvas.method("Where benchmarks were run unequally often, each counts once, by its median.");
    }
    let values = stats::sorted(&summariser.distribution(rows));
    if values.iter().any(|value| value.is_infinite()) && values.iter().any(|value| value.is_finite()) {
        summariser.direction(canvas.warnings);
        canvas.caveat("In quartiles, a failure counts as worse than any result.");
        let is_failure = |share| stats::quantile(&values, share).is_some_and(f64::is_infinite);
        if !is_failure(0.5) && (is_failure(0.25) || is_failure(0.75)) {
            canvas.caveat(format!("A quartile of {place} is a failure, and is drawn at its last result."));
        } else if is_failure(0.5) {
            canvas.caveat(format!("Not drawn: {place}, whose median is a failure."));
            let help = "to draw the runs that succeeded, choose them with `where`";
            canvas.warn_of_case(Code::MissingPoints, "leaves out samples whose median is a failure", help, place);
        }
    }
    values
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
            let mark_rows = canvas.drawable(&spot.rows, &[y]);
            let edges = slot(position, pitch, nth % neighbours, neighbours);
            let place = {
                let name = canvas.arrangement.label(&x.name(spot.rows[0]));
                if series.name.is_empty() {
                    name.to_string()
                } else {
                    format!("{} at {name}", canvas.arrangement.label(&series.name))
                }
            };
            let mut values = sorted_values(canvas, &spot.rows, &place);
            let Some(numbers) = stats::box_numbers(&values).filter(|numbers| numbers.quartiles[1].is_finite()) else {
                continue;
            };
            let count = values.len();
            values.retain(|value| value.is_finite());
            let geomean = match &canvas.layer.geomeans {
                Some(geomeans) => {
                    let summary = geomeans.summary(&spot.rows);
                    if !summary.unshared.is_empty() {
                        canvas.caveat("The geometric means cover the benchmarks that all have a result for.");
                    }
                    summary.value
                }
                None => canvas.layer.summary_of(&y.name, &spot.rows, Aggregate::Geomean)?,
            };
            samples.push(Sample {
                geomean,
                edges,
                values,
                numbers,
                count,
                mark_rows,
                x: x.cell(spot.rows[0]),
                group: x.group(spot.rows[0]),
            });
        }
        all.push(SampledSeries { name: series.name, paint: series.paint, samples });
    }
    Ok(all)
}
