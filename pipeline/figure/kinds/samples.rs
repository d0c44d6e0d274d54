//! The values of each series in each category, which boxes and violins are drawn from.

use crate::base::diagnostic::Result;
use crate::figure::canvas::Canvas;
use crate::figure::categories::slot;
use crate::figure::gaps::place_series;
use crate::figure::model::{Paint, Shape};
use crate::figure::numbers::{Heading, MarkRows};
use crate::figure::positions::{Positions, Wants};
use crate::figure::sketch::Sketch;
use crate::frame::{Cell, Column};

/// The values of one series in one category.
pub struct Sample<'a> {
    pub edges: [f64; 2],
    pub values: Vec<f64>,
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
            let mark_rows = canvas.drawable(&spot.rows, &[y]);
            let edges = slot(position, pitch, nth % neighbours, neighbours);
            let balanced =
                canvas.layer.summariser.as_ref().and_then(|summariser| summariser.balanced_sample(&spot.rows));
            if balanced.is_some() {
                canvas.method("Where benchmarks were run unequally often, each counts once, by its median.");
            }
            samples.push(Sample {
                edges,
                values: balanced.unwrap_or_else(|| y.numbers_in(&mark_rows.rows)),
                mark_rows,
                x: x.cell(spot.rows[0]),
                group: x.group(spot.rows[0]),
            });
        }
        all.push(SampledSeries { name: series.name, paint: series.paint, samples });
    }
    Ok(all)
}
