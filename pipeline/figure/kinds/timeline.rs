//! Spans in lanes.

use crate::base::diagnostic::Result;
use crate::figure::canvas::Canvas;
use crate::figure::categories::slot;
use crate::figure::model::{Datum, Mark, Shape, rectangle};
use crate::figure::numbers::{Heading, MarkRows};
use crate::figure::positions::{Numbers, Positions, Wants};
use crate::figure::sketch::Sketch;
use crate::frame::Cell;
use crate::recipe::Timeline;

/// With more spans than `MOST_SPANS`, those closer than this part of the timeline are drawn as one.
const RESOLUTION: f64 = 1.0 / 500.0;
const MOST_SPANS: usize = 800;

struct Span {
    start: f64,
    end: f64,
    datum: Datum,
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

pub fn draw(canvas: &mut Canvas, options: &Timeline, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    let starts = Numbers::new(canvas, &options.x, rows)?;
    let ends = Numbers::new(canvas, &options.end, rows)?;
    let rows = canvas.drawable(rows, &[starts.column, ends.column, canvas.table().column(&options.y)?]).rows;
    let lanes = Positions::new(canvas, &mut sketch.y, &canvas.spec.y, &[options.y.to_string()], &rows, Wants::Names)?;
    sketch.x.show(canvas.quantity(starts.column))?;
    let meanings = vec![("x", options.x.to_string()), ("end", options.end.clone())];
    canvas.start_sheet(Heading { keys: &["y", "name"], main: "x", subject: options.x.to_string(), meanings });
    let series = canvas.series(&rows, Shape::Area)?;
    let neighbours = if lanes.tells_series(canvas) { 1 } else { series.len() };

    let mut gap = 0.0;
    if rows.len() > MOST_SPANS
        && let Some(first) = rows.iter().filter_map(|&row| starts.at(row)).reduce(f64::min)
        && let Some(last) = rows.iter().filter_map(|&row| ends.at(row)).reduce(f64::max)
    {
        let lane_count = sketch.y.categories.as_ref().map_or(1, |lanes| lanes.shown().count());
        gap = (last - first) * RESOLUTION * (lane_count * neighbours).div_ceil(3) as f64;
    }
    if gap > 0.0 {
        canvas.method("Spans of one series that lie very close are drawn as one.");
    }

    for (nth, (paint, part)) in series.iter().enumerate() {
        let mut bars = Vec::new();
        for lane in lanes.split(canvas, &sketch.y, &part.rows)? {
            let Some(position) = lane.position else { continue };
            let mut spans = Vec::new();
            for row in lane.rows {
                let (Some(start), Some(end)) = (starts.at(row), ends.at(row)) else { continue };
                let name = canvas.layer.row_name(row);
                let cells = [
                    ("y", lanes.cell(row)),
                    ("name", Cell::from(&name)),
                    ("x", starts.column.get(row)),
                    ("end", ends.column.get(row)),
                ];
                spans.push(Span { start, end, datum: canvas.record(&part.name, &cells, &MarkRows::of(&[row])) });
            }
            for Span { start, end, datum } in merged(spans, gap) {
                bars.push(rectangle([start, end], slot(position, 1.0, nth % neighbours, neighbours), Some(datum)));
            }
        }
        sketch.marks.push(Mark::new(Shape::Area, *paint, bars));
    }
    Ok(())
}
