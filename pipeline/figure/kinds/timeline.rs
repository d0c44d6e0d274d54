//! Spans in lanes.

use crate::base::diagnostic::Result;
use crate::figure::axes::{Scale, Sketch};
use crate::figure::canvas::Canvas;
use crate::figure::categories::{Categories, slot};
use crate::figure::model::{Mark, Shape, rectangle};
use crate::recipe::Timeline;
use crate::stats;

/// With more spans than `MOST_SPANS`, those closer than this part of the timeline are drawn as one.
const RESOLUTION: f64 = 1.0 / 500.0;
const MOST_SPANS: usize = 800;

struct Span {
    start: f64,
    end: f64,
    row: u32,
}

/// In order, and with those closer than `gap` as one.
fn merged(mut spans: Vec<Span>, gap: f64) -> Vec<Span> {
    spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut merged: Vec<Span> = Vec::new();
    for span in spans {
        match merged.last_mut() {
            Some(last) if span.start < last.end + gap => last.end = last.end.max(span.end),
            _ => merged.push(span),
        }
    }
    merged
}

pub fn sketch(canvas: &mut Canvas, options: &Timeline, rows: &[u32]) -> Result<Sketch> {
    let table = canvas.table;
    let starts = table.numbers(&options.x)?;
    let ends = table.numbers(&options.end)?;
    let names = table.column(&options.y)?;
    let rows = canvas.drawable(rows, &[starts, ends, names]);
    let lanes = Categories::new(canvas, &rows, names)?;
    let series = canvas.series(&rows, Shape::Rectangle)?;

    let mut gap = 0.0;
    if rows.len() > MOST_SPANS
        && let Some(first) = stats::min(&starts.numbers_in(&rows))
        && let Some(last) = stats::max(&ends.numbers_in(&rows))
    {
        gap = (last - first) * RESOLUTION * (lanes.cells.len() * series.len()).div_ceil(3) as f64;
    }
    if gap > 0.0 {
        canvas.note("Spans of one series that lie very close are drawn as one.");
    }

    let span = |&row: &u32| Some(Span { start: starts.get(row).number()?, end: ends.get(row).number()?, row });
    let mut marks = Vec::new();
    for (nth, (paint, part)) in series.iter().enumerate() {
        let mut bars = Vec::new();
        for (lane, rows) in lanes.split(&part.rows).iter().enumerate() {
            for Span { start, end, row } in merged(rows.iter().filter_map(span).collect(), gap) {
                bars.push(rectangle(slot(lane, nth, series.len()), [start, end], table.row_name(row)));
            }
        }
        marks.push(Mark::new(Shape::Rectangle, *paint, bars));
    }
    let down = Scale { categories: Some(lanes.labels), ..canvas.y_scale(&canvas.header(names), false, None) };
    let along = canvas.x_scale(&canvas.header(starts), options.log_x);
    Ok(Sketch { x: down, y: along, marks, transposed: true, diagonal: false })
}
