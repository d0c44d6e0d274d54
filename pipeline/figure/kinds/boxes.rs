//! The quartiles in each category, with whiskers and outliers.

use crate::base::diagnostic::Result;
use crate::data::Cell;
use crate::data::number::tidy;
use crate::figure::axes::Sketch;
use crate::figure::canvas::Canvas;
use crate::figure::categories::{self, Categories, slot};
use crate::figure::gaps::warn_of_gaps;
use crate::figure::model::{Mark, Paint, Point, Shape, path};
use crate::recipe::Boxes;
use crate::stats::BoxNumbers;
use crate::{cells, stats};

const COLUMNS: &str = "x n whisker_low q1 median q3 whisker_high notch_low notch_high outliers geomean";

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

fn record(canvas: &mut Canvas, series: &str, x: Cell, values: &[f64], numbers: &BoxNumbers) {
    let mut cells = cells![x, values.len(), numbers.whiskers[0]].to_vec();
    cells.extend(numbers.quartiles.map(Cell::from));
    cells.push(numbers.whiskers[1].into());
    cells.extend(numbers.notch.map(Cell::from));
    cells.extend(cells![numbers.outliers.len(), stats::geomean(values)]);
    canvas.record(COLUMNS, series, &cells);
}

pub fn sketch(canvas: &mut Canvas, options: &Boxes, rows: &[u32]) -> Result<Sketch> {
    let x = canvas.table.column(&options.x)?;
    let y = canvas.table.numbers(&options.y)?;
    let categories = Categories::new(canvas, rows, x)?;
    let series = canvas.series(rows, Shape::Rectangle)?;
    warn_of_gaps(canvas, x, rows, |row| categories.position(row).is_some())?;

    let mut marks = Vec::new();
    let mut strokes = Vec::new();
    let mut on_top = Vec::new();
    for (nth, (paint, part)) in series.iter().enumerate() {
        let mut outlines = Vec::new();
        let mut outliers = Vec::new();
        let mut means = Vec::new();
        for (category, rows) in categories.split(&part.rows).iter().enumerate() {
            let rows = canvas.drawable(rows, &[y]);
            let values = y.numbers_in(&rows);
            let Some(numbers) = stats::box_numbers(&values) else { continue };
            record(canvas, &part.name, categories.cells[category], &values, &numbers);

            if options.log_y && numbers.whiskers[0] < 0.0 {
                canvas.warn_of_negatives();
            }
            let edges = slot(category, nth, series.len());
            let (mut outline, own_strokes) = shapes(&numbers, edges, options.notch);
            let median = tidy(numbers.quartiles[1], 4);
            outline[0].name =
                Some(format!("{}: median {median}, n = {}", categories.labels[category], values.len()).into());
            outlines.push(outline);
            strokes.extend(own_strokes);

            let middle = edges[0].midpoint(edges[1]);
            for (&row, &value) in rows.iter().zip(&values) {
                if value < numbers.whiskers[0] || value > numbers.whiskers[1] {
                    outliers.push(Point::named(middle, value, canvas.table.row_name(row)));
                }
            }
            if options.geomean
                && let Some(mean) = stats::geomean(&values)
            {
                means.push(Point::named(middle, mean, "geometric mean".to_owned()));
            }
        }
        marks.push(Mark::new(Shape::Rectangle, *paint, outlines));
        on_top.extend([Mark::new(Shape::Points, *paint, vec![outliers]), Mark::new(Shape::Line, *paint, vec![means])]);
    }
    marks.push(Mark::new(Shape::Stroke, Paint::Black, strokes));
    marks.append(&mut on_top);

    canvas.note("Boxes span the quartiles; whiskers reach the last value within 1.5 interquartile ranges.");
    if options.geomean {
        canvas.note("Lines join the geometric means.");
    }
    let y = canvas.y_scale(&canvas.header(y), options.log_y, options.reference);
    Ok(categories::sketch(canvas, x, categories.labels, options.horizontal, y, marks))
}
