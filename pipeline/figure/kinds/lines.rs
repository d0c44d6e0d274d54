//! The mean at each x, joined by a line, with a band.

use crate::analyze::arrange::Part;
use crate::base::diagnostic::Result;
use crate::data::Table;
use crate::figure::axes::{Scale, Sketch};
use crate::figure::canvas::Canvas;
use crate::figure::categories::Categories;
use crate::figure::estimate::{Estimate, Estimator};
use crate::figure::gaps::warn_of_gaps;
use crate::figure::model::{Mark, Point, Shape};
use crate::recipe::Audit;
use crate::recipe::Lines;

pub fn sketch(canvas: &mut Canvas, options: &Lines, rows: &[u32]) -> Result<Sketch> {
    let x = canvas.table.column(&options.x)?;
    let estimator = Estimator {
        y: canvas.table.numbers(&options.y)?,
        ends: canvas.optional(options.low.as_deref())?.zip(canvas.optional(options.high.as_deref())?),
        error: canvas.optional(options.error.as_deref())?,
        spread: options.spread,
    };
    let all = rows.len();
    let rows: Vec<u32> = rows.iter().copied().filter(|&row| !x.get(row).is_null()).collect();
    canvas.undrawn += all - rows.len();
    let categories = if x.cells.has_text() { Some(Categories::new(canvas, &rows, x)?) } else { None };
    let position = |row: u32| match &categories {
        Some(categories) => categories.position(row).map(|at| at as f64),
        None => x.get(row).number(),
    };
    warn_of_gaps(canvas, x, &rows, |row| position(row).is_some())?;

    let mut bands = Vec::new();
    let mut lines = Vec::new();
    let rows = canvas.drawable(&rows, &[x, estimator.y]);
    for (paint, Part { name, rows }) in canvas.series(&rows, Shape::Line)? {
        let mut placed: Vec<(f64, u32)> = rows.iter().filter_map(|&row| Some((position(row)?, row))).collect();
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut points = Vec::new();
        let mut lower = Vec::new();
        let mut upper = Vec::new();
        let mut has_band = false;
        for same in placed.chunk_by(|a, b| a.0 == b.0) {
            let (at, first) = same[0];
            let rows: Vec<u32> = same.iter().map(|&(_, row)| row).collect();
            let Some(Estimate { mean, ends }) = estimator.estimate(canvas, &name, x.get(first), &rows) else {
                continue;
            };
            let [low, high] = ends.unwrap_or([mean; 2]);
            points.push(Point::named(at, mean, canvas.table.row_name(first)));
            lower.push(Point::new(at, low));
            upper.push(Point::new(at, high));
            has_band |= ends.is_some();
        }
        if has_band {
            lower.extend(upper.into_iter().rev());
            bands.push(Mark::new(Shape::Band, paint, vec![lower]));
        }
        lines.push(Mark::new(Shape::Line, paint, vec![points]));
    }

    let categories = categories.map(|categories| categories.labels);
    let x = Scale { categories, ..canvas.x_scale(&canvas.header(x), options.log_x) };
    let y = canvas.y_scale(&canvas.header(estimator.y), options.log_y, options.reference);
    Ok(Sketch { x, y, marks: bands.into_iter().chain(lines).collect(), ..Sketch::default() })
}

pub fn check_keys(options: &Lines, table: &Table, audit: &mut Audit) -> Result<()> {
    let x = table.column(&options.x).map_err(|error| error.at(&audit.recipe.place(&["figure", audit.name, "x"])))?;
    if !x.cells.has_text() {
        audit.idle(&["top"], "on an axis of numbers", "choose the points with `where`");
    } else if options.log_x {
        audit.idle(&["log_x"], "on an axis of names", "make `x` a column of numbers, or remove it");
    }
    Ok(())
}
