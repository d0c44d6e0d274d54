//! Figures with a number on both axes: scatters and lines.

use super::Canvas;
use super::axes::{Scale, Sketch, UNSOLVED};
use super::model::{Mark, Point, Shape};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::cells;
use crate::data::number::{self, Precision, Rounding};
use crate::data::{Cell, Column};
use crate::recipe::Spread;
use crate::stats;

const MOST_BUBBLES: usize = 500;

pub fn scatter(canvas: &mut Canvas, rows: &[u32]) -> Result<Sketch> {
    let (spec, table) = (canvas.spec, canvas.table);
    let (x, y, size) = (table.numbers(&canvas.x()?.name)?, canvas.y()?, canvas.optional(&spec.size)?);
    if size.is_some() && rows.len() > MOST_BUBBLES {
        return Err(Diagnostic::new(
            Code::Limit,
            format!("`size` draws at most {MOST_BUBBLES} bubbles, but there are {} rows", rows.len()),
        )
        .help("count the rows in a view first"));
    }
    let largest = size
        .and_then(|size| size.cells.iter().filter_map(Cell::number).reduce(f64::max))
        .unwrap_or(1.0)
        .max(f64::MIN_POSITIVE);
    let mut marks = Vec::new();
    for (paint, part) in canvas.series(rows, Shape::Points)? {
        // A run that failed has no `y`, but it is a result.
        let (failed, rest): (Vec<u32>, Vec<u32>) =
            part.rows.iter().partition(|&&row| !canvas.succeeded[row as usize] && !x.get(row).is_null());
        let point = |row: u32, height: Option<f64>| {
            let size = size.map(|size| size.get(row)).and_then(|cell| {
                Some((
                    3.5 + 8.0 * (cell.number()?.max(0.0) / largest).sqrt(),
                    number::show(cell, Precision::Automatic, Rounding::HalfUp),
                ))
            });
            Some(Point {
                bubble: size.map(Box::new),
                ..Point::named(x.get(row).number()?, height?, table.row_name(row))
            })
        };
        let drawn = canvas.drawable(&rest, &[x, y]).into_iter().filter_map(|row| point(row, y.get(row).number()));
        marks.push(Mark::new(
            Shape::Points,
            paint,
            vec![drawn.chain(failed.into_iter().filter_map(|row| point(row, Some(UNSOLVED)))).collect()],
        ));
    }
    let (mut x, mut y) = (canvas.x_scale(x), canvas.y_scale(y));
    x.guides.extend(spec.limit);
    y.guides.extend(spec.limit);
    if spec.diagonal {
        let shared = Scale { log: x.log || y.log, ..y.clone() };
        (x, y) = (Scale { label: x.label, ..shared.clone() }, shared);
    }
    Ok(Sketch { x, y, marks, diagonal: spec.diagonal, transposed: false })
}

/// Makes a point, with the ends of its band or error bar, of the rows that share it.
pub struct Estimator<'a> {
    pub y: &'a Column,
    ends: Option<[&'a Column; 2]>,
    error: Option<&'a Column>,
}

impl<'a> Estimator<'a> {
    pub fn new(canvas: &Canvas<'a>) -> Result<Self> {
        let spec = canvas.spec;
        if spec.low.is_some() != spec.high.is_some() {
            return Err(Diagnostic::new(Code::BadRecipe, "`low` and `high` go together"));
        }
        Ok(Self {
            y: canvas.y()?,
            ends: canvas.optional(&spec.low)?.zip(canvas.optional(&spec.high)?).map(Into::into),
            error: canvas.optional(&spec.error)?,
        })
    }

    pub fn estimate(
        &self,
        canvas: &mut Canvas,
        series: &str,
        x: Cell,
        rows: &[u32],
    ) -> Option<(f64, Option<[f64; 2]>)> {
        let numbers = |column: &Column| rows.iter().filter_map(|&row| column.get(row).number()).collect::<Vec<f64>>();
        let values = numbers(self.y);
        let mean = stats::mean(&values)?;
        let around = |margin: Option<f64>| margin.map(|margin| [mean - margin, mean + margin]);
        let (ends, what) = match (self.ends, self.error, canvas.spec.spread) {
            (Some([low, high]), ..) => (stats::min(&numbers(low)).zip(stats::max(&numbers(high))).map(Into::into), ""),
            (_, Some(error), _) => (around(stats::max(&numbers(error))), ""),
            (.., Spread::None) => (None, ""),
            (.., Spread::Range) => (
                stats::min(&values).zip(stats::max(&values)).filter(|_| values.len() > 1).map(Into::into),
                ", with their least and greatest",
            ),
            (.., Spread::Stddev) => (around(stats::stddev(&values)), ", with their standard deviation"),
            (.., Spread::Ci) => (stats::mean_interval(&values, 0.95, stats::Method::T, 0), ", with its 95% t interval"),
        };
        let note = format!("Runs that share a point are shown as their mean{what}.");
        if values.len() > 1 && !canvas.notes.contains(&note) {
            canvas.notes.push(note);
        }
        canvas.record(
            "x y low high n",
            series,
            cells![x, mean, ends.map(|ends| ends[0]), ends.map(|ends| ends[1]), values.len()],
        );
        Some((mean, ends))
    }
}

pub fn lines(canvas: &mut Canvas, rows: &[u32]) -> Result<Sketch> {
    let (x, estimator) = (canvas.x()?, Estimator::new(canvas)?);
    let categories = x.cells.has_text().then(|| super::categories::Categories::new(canvas, rows, x)).transpose()?;
    let position =
        |row: u32| categories.as_ref().map_or(x.get(row).number(), |categories| categories.position(x.get(row)));
    let (mut bands, mut lines) = (Vec::new(), Vec::new());
    let rows = canvas.drawable(rows, &[x, estimator.y]);
    for (paint, part) in canvas.series(&rows, Shape::Line)? {
        let mut placed: Vec<(f64, u32)> = part.rows.iter().filter_map(|&row| Some((position(row)?, row))).collect();
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut points, mut lower, mut upper, mut has_band) = (Vec::new(), Vec::new(), Vec::new(), false);
        for same in placed.chunk_by(|a, b| a.0 == b.0) {
            let ((at, first), rows) = (same[0], same.iter().map(|&(_, row)| row).collect::<Vec<_>>());
            let Some((mean, ends)) = estimator.estimate(canvas, &part.name, x.get(first), &rows) else { continue };
            points.push(Point::named(at, mean, canvas.table.row_name(first)));
            has_band |= ends.is_some();
            lower.push(Point::new(at, ends.map_or(mean, |ends| ends[0])));
            upper.push(Point::new(at, ends.map_or(mean, |ends| ends[1])));
        }
        bands.extend(
            has_band.then(|| {
                Mark::new(Shape::Band, paint, vec![lower.into_iter().chain(upper.into_iter().rev()).collect()])
            }),
        );
        lines.push(Mark::new(Shape::Line, paint, vec![points]));
    }
    bands.append(&mut lines);
    let x = Scale { categories: categories.map(|categories| categories.labels), ..canvas.x_scale(x) };
    Ok(Sketch { x, y: canvas.y_scale(estimator.y), marks: bands, ..Sketch::default() })
}
