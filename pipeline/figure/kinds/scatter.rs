//! A point or a bubble for each row.

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::data::Cell;
use crate::data::number::{self, Precision, Rounding};
use crate::figure::axes::{Scale, Sketch, UNSOLVED};
use crate::figure::canvas::Canvas;
use crate::figure::model::{Bubble, Mark, Point, Shape};
use crate::recipe::Scatter;

const MOST_BUBBLES: usize = 500;

/// `largest` is the greatest of all sizes.
fn bubble(size: Cell, largest: f64, rounding: Rounding) -> Option<Box<Bubble>> {
    let radius = 3.5 + 8.0 * (size.number()?.max(0.0) / largest).sqrt();
    Some(Box::new(Bubble { radius, text: number::show(size, Precision::Automatic, rounding) }))
}

pub fn sketch(canvas: &mut Canvas, options: &Scatter, rows: &[u32]) -> Result<Sketch> {
    let Canvas { table, rounding, .. } = *canvas;
    let x = table.numbers(&options.x)?;
    let y = table.numbers(&options.y)?;
    let sizes = canvas.optional(options.size.as_deref())?;
    if sizes.is_some() && rows.len() > MOST_BUBBLES {
        let message = format!("`size` draws at most {MOST_BUBBLES} bubbles, but there are {} rows", rows.len());
        return Err(Diagnostic::new(Code::Limit, message).help("count the rows in a view first"));
    }
    let all_sizes = sizes.iter().flat_map(|sizes| sizes.cells.iter()).filter_map(Cell::number);
    let largest = all_sizes.fold(f64::MIN_POSITIVE, f64::max);
    let point = |row: u32, height: f64| {
        let bubble = sizes.and_then(|sizes| bubble(sizes.get(row), largest, rounding));
        Some(Point { bubble, ..Point::named(x.get(row).number()?, height, table.row_name(row)) })
    };

    let mut marks = Vec::new();
    for (paint, part) in canvas.series(rows, Shape::Points)? {
        // A run that failed has no `y`, but it is a result.
        let (failed, rest): (Vec<u32>, Vec<u32>) =
            part.rows.iter().partition(|&&row| !canvas.succeeded(row) && !x.get(row).is_null());
        let drawn = canvas.drawable(&rest, &[x, y]).into_iter().filter_map(|row| point(row, y.get(row).number()?));
        let points = drawn.chain(failed.into_iter().filter_map(|row| point(row, UNSOLVED))).collect();
        marks.push(Mark::new(Shape::Points, paint, vec![points]));
    }

    let mut x = canvas.x_scale(&canvas.header(x), options.log_x);
    let mut y = canvas.y_scale(&canvas.header(y), options.log_y, options.reference);
    x.guides.extend(options.limit);
    y.guides.extend(options.limit);
    if options.diagonal {
        y.log |= x.log;
        x = Scale { label: x.label, ..y.clone() };
    }
    Ok(Sketch { x, y, marks, diagonal: options.diagonal, transposed: false })
}
