//! A point or a bubble for each row.

use crate::analyze::sql::operands::unlike_units;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::figure::canvas::Canvas;
use crate::figure::model::{Anchor, Label, Mark, Paint, Point, Shape};
use crate::figure::notation::Writing;
use crate::figure::numbers::{Heading, MarkRows};
use crate::figure::positions::{Numbers, Positions, Wants};
use crate::figure::sketch::{Sketch, UNSOLVED};
use crate::figure::wording::Subject;
use crate::frame::{Cell, Column};
use crate::recipe::Scatter;
use crate::text::number::{self, Precision};

const MOST_BUBBLES: usize = 500;

/// The column that sets each point's area.
struct Sizes<'a> {
    column: &'a Column,
    largest: f64,
}

impl Sizes<'_> {
    /// False if the row has no size.
    fn draw(&self, canvas: &Canvas, row: u32, point: Point, paint: Paint, sketch: &mut Sketch) -> bool {
        let cell = self.column.get(row);
        let Some(size) = cell.number() else { return false };
        let radius = 3.5 + 8.0 * (size.max(0.0) / self.largest).sqrt();
        sketch.marks.push(Mark::new(Shape::Bubble(radius), paint, vec![vec![point]]));
        let text = canvas
            .recipe
            .typography()
            .punctuate(&number::show(cell, Precision::Automatic, canvas.recipe.rounding))
            .into();
        sketch.labels.push(Label { text, anchor: Anchor::On(point), paint });
        true
    }
}

fn sizes<'a>(canvas: &Canvas<'a>, options: &Scatter, rows: &[u32]) -> Result<Option<Sizes<'a>>> {
    let Some(column) = canvas.optional(options.size.as_deref())? else { return Ok(None) };
    if rows.len() > MOST_BUBBLES {
        let message = format!("`size` draws at most {MOST_BUBBLES} bubbles, but there are {} rows", rows.len());
        return Err(Diagnostic::new(Code::Limit, message).help("count the rows in a view first"));
    }
    Ok(Some(Sizes { column, largest: column.cells.iter().filter_map(Cell::number).fold(f64::MIN_POSITIVE, f64::max) }))
}

fn has_failed(canvas: &Canvas, column: &Column, row: u32) -> bool {
    !canvas.layer.succeeded(row) && !column.is_shown_on_failure(row)
}

/// A diagonal compares the two axes.
fn check_diagonal(canvas: &mut Canvas, options: &Scatter, y: &Column) {
    if let Some(x) = canvas.table().find(&options.x).filter(|_| options.diagonal)
        && let Some(factor) = x.factor_to(y).filter(|&factor| factor != 1.0)
    {
        canvas.warnings.add(unlike_units(y, x, factor));
    }
}

pub fn draw(canvas: &mut Canvas, options: &Scatter, rows: &[u32], sketch: &mut Sketch) -> Result<()> {
    // Over bars or boxes it stands at their names.
    if sketch.x.categories.is_none() {
        Numbers::new(canvas, &options.x, rows)?;
    }
    let x = Positions::new(canvas, &mut sketch.x, &canvas.spec.x, &[options.x.to_string()], rows, Wants::Numbers)?;
    let y = canvas.layer.measure()?;
    sketch.y.show(canvas.quantity(y))?;
    // Where both axes show one measure, as of two tools, either may be the one that failed.
    let is_like_y =
        |column: &&Column| column.better.is_some() && column.better == y.better && column.factor_to(y).is_some();
    let rival = canvas.table().find(&options.x).filter(is_like_y).filter(|_| sketch.x.categories.is_none());
    check_diagonal(canvas, options, y);
    let sizes = sizes(canvas, options, rows)?;
    let subject = canvas.layer.subject();
    let meanings =
        vec![("x", options.x.to_string()), ("y", subject.clone()), ("size", options.size.clone().unwrap_or_default())];
    canvas.start_sheet(Heading { keys: &["name"], main: "y", subject, meanings });
    let writing = Writing { format: canvas.y_spec().format.as_ref(), unit: y.unit.as_deref() };

    for (paint, part) in canvas.series(rows, Shape::Points)? {
        let (at_edge, others): (Vec<u32>, Vec<u32>) =
            part.rows.iter().partition(|&&row| rival.is_some_and(|x| has_failed(canvas, x, row)));
        let mut positions = foldhash::HashMap::from_iter(at_edge.into_iter().map(|row| (row, UNSOLVED)));
        for spot in x.split(canvas, &sketch.x, &others)? {
            positions.extend(spot.rows.into_iter().filter_map(|row| Some((row, spot.position?))));
        }
        let mut placed: Vec<(u32, f64)> =
            part.rows.iter().filter_map(|&row| Some((row, *positions.get(&row)?))).collect();
        placed.sort_by_key(|&(row, _)| !canvas.layer.succeeded(row));
        let mut points = Vec::new();
        for (row, position) in placed {
            // A run that failed has no measures, but it is a result.
            let value = if has_failed(canvas, y, row) { Some(UNSOLVED) } else { y.get(row).number() };
            let along = if position == UNSOLVED { Cell::Null } else { x.cell(row) };
            let Some(height) = value else {
                canvas.leave_out(&[row]);
                continue;
            };
            let value = value.filter(|value| value.is_finite());
            let label =
                canvas.label("label", &options.label, &Subject { value, writing, rows: &[row], named: Vec::new() })?;
            let name = canvas.layer.row_name(row);
            let mut cells = vec![("name", Cell::from(&name)), ("x", along), ("y", value.into())];
            if let Some(sizes) = &sizes {
                cells.push(("size", sizes.column.get(row)));
            }
            if options.label.is_wanted() {
                cells.push(("label", label.as_deref().into()));
            }
            let point = Point::of(canvas.record(&part.name, &cells, &MarkRows::of(&[row])), position, height);
            if !sizes.as_ref().is_some_and(|sizes| sizes.draw(canvas, row, point, paint, sketch)) {
                points.push(point);
            }
            sketch.label(label, Anchor::Near(point), paint);
        }
        sketch.marks.push(Mark::new(Shape::Points, paint, vec![points]));
    }
    sketch.x.guides.extend(options.limit);
    sketch.y.guides.extend(options.limit);
    sketch.diagonal |= options.diagonal;
    Ok(())
}
