//! Figures with categories on one axis: bars, boxes, histograms and timelines.

use super::Canvas;
use super::axes::{FLOOR, Scale, Sketch};
use super::model::{Mark, Paint, Point, Shape, path, rectangle};
use super::numeric::Estimator;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::cells;
use crate::data::number::{in_full, tidy};
use crate::data::{Cell, Column};
use crate::recipe::Bins;
use crate::stats;

const MOST_CATEGORIES: usize = 60;
/// Spans closer than this part of a timeline are drawn as one.
const TIMELINE_RESOLUTION: f64 = 1.0 / 500.0;

pub struct Categories<'a> {
    cells: indexmap::IndexSet<Cell<'a>>,
    pub labels: Vec<String>,
}

impl<'a> Categories<'a> {
    pub fn new(canvas: &mut Canvas<'a>, rows: &[u32], column: &'a Column) -> Result<Self> {
        let as_given = canvas.table.ordered || canvas.spec.sort.is_some();
        let mut parts = canvas.arrangement.parts(canvas.table, std::slice::from_ref(&column.name), rows, as_given)?;
        parts.retain(|part| !column.get(part.rows[0]).is_null());
        let most = canvas.spec.top.unwrap_or(MOST_CATEGORIES).min(MOST_CATEGORIES);
        canvas
            .notes
            .extend((parts.len() > most).then(|| format!("Only the first {most} of {} are shown.", parts.len())));
        let cells: indexmap::IndexSet<Cell> = parts.iter().take(most).map(|part| column.get(part.rows[0])).collect();
        Ok(Self { labels: cells.iter().map(|&cell| canvas.arrangement.label(&in_full(cell))).collect(), cells })
    }

    pub fn position(&self, cell: Cell<'a>) -> Option<f64> {
        self.cells.get_index_of(&cell).map(|at| at as f64)
    }

    /// The rows of each category.
    fn split(&self, column: &'a Column, rows: &[u32]) -> Vec<Vec<u32>> {
        let mut split = vec![Vec::new(); self.cells.len()];
        rows.iter()
            .for_each(|&row| self.cells.get_index_of(&column.get(row)).into_iter().for_each(|at| split[at].push(row)));
        split
    }
}

/// The left and right of the `nth` of `count` neighbours in a category.
fn slot(category: usize, nth: usize, count: usize) -> [f64; 2] {
    [nth, nth + 1].map(|edge| category as f64 - 0.4 + 0.8 * edge as f64 / count as f64)
}

/// Names that would run into each other under the axis go down the side.
fn sketch(canvas: &Canvas, x: &Column, labels: Vec<String>, y: Scale, marks: Vec<Mark>) -> Sketch {
    let room = if canvas.spec.panel.is_empty() { 50 } else { 30 };
    let is_crowded = labels.iter().map(|label| label.chars().count() + 1).max().unwrap_or(0) * labels.len() > room;
    let transposed = canvas.spec.horizontal.unwrap_or(is_crowded || labels.len() == 1);
    let mut x = Scale { categories: Some(labels), ..canvas.x_scale(x) };
    if transposed && canvas.spec.x_label.is_none() && canvas.x().is_ok_and(|column| column.cells.has_text()) {
        x.label.clear();
    }
    Sketch { x, y, marks, transposed, diagonal: false }
}

pub fn bars(canvas: &mut Canvas, rows: &[u32]) -> Result<Sketch> {
    let (x, estimator) = (canvas.x()?, Estimator::new(canvas)?);
    let (categories, y) = (Categories::new(canvas, rows, x)?, Scale { from_zero: true, ..canvas.y_scale(estimator.y) });
    let series = canvas.series(rows, Shape::Rectangle)?;
    // Series that only colour the categories need no room beside each other.
    let count = if canvas.spec.series.iter().all(|name| canvas.table.position(name) == canvas.table.position(&x.name)) {
        1
    } else {
        series.len()
    };
    let (mut marks, mut whiskers) = (Vec::new(), Vec::new());
    for (nth, (paint, part)) in series.iter().enumerate() {
        let mut bars = Vec::new();
        for (category, rows) in categories.split(x, &part.rows).iter().enumerate() {
            let rows = canvas.drawable(rows, &[estimator.y]);
            let Some((mean, ends)) = estimator.estimate(canvas, &part.name, categories.cells[category], &rows) else {
                continue;
            };
            let [left, right] = slot(category, nth % count, count);
            bars.push(rectangle(
                [left, right],
                [if y.log { FLOOR } else { 0.0 }, mean],
                format!("{}: {}", categories.labels[category], tidy(mean, 4)),
            ));
            let (middle, cap) = (left.midpoint(right), (right - left) / 5.0);
            whiskers.extend(ends.map(|[low, high]| {
                path(&[
                    (middle - cap, low),
                    (middle + cap, low),
                    (middle, low),
                    (middle, high),
                    (middle - cap, high),
                    (middle + cap, high),
                ])
            }));
        }
        marks.push(Mark::new(Shape::Rectangle, *paint, bars));
    }
    marks.push(Mark::new(Shape::Stroke, Paint::Black, whiskers));
    Ok(sketch(canvas, x, categories.labels, y, marks))
}

pub fn boxes(canvas: &mut Canvas, rows: &[u32]) -> Result<Sketch> {
    let (spec, x, y) = (canvas.spec, canvas.x()?, canvas.y()?);
    let (categories, series) = (Categories::new(canvas, rows, x)?, canvas.series(rows, Shape::Rectangle)?);
    let (mut marks, mut strokes, mut on_top) = (Vec::new(), Vec::new(), Vec::new());
    for (nth, (paint, part)) in series.iter().enumerate() {
        let (mut outlines, mut outliers, mut means) = (Vec::new(), Vec::new(), Vec::new());
        for (category, rows) in categories.split(x, &part.rows).iter().enumerate() {
            let rows = canvas.drawable(rows, &[y]);
            let values: Vec<f64> = rows.iter().filter_map(|&row| y.get(row).number()).collect();
            let Some(stats::BoxNumbers { quartiles: [low, median, high], whiskers, notch, outliers: beyond }) =
                stats::box_numbers(&values)
            else {
                continue;
            };
            let (edges, geomean) = (slot(category, nth, series.len()), stats::geomean(&values));
            let (middle, half) = (edges[0].midpoint(edges[1]), (edges[1] - edges[0]) * 0.42);
            let (waist, [below, above]) = if spec.notch { (half / 2.0, notch) } else { (half, [median; 2]) };
            let side = [(half, low), (half, below), (waist, median), (half, above), (half, high)];
            let corners = side
                .iter()
                .map(|&(out, y)| (middle + out, y))
                .chain(side.iter().rev().map(|&(out, y)| (middle - out, y)))
                .chain([(middle + half, low)]);
            let mut outline = path(&corners.collect::<Vec<_>>());
            outline[0].name = Some(
                format!("{}: median {}, n = {}", categories.labels[category], tidy(median, 4), values.len()).into(),
            );
            outlines.push(outline);
            strokes.push(path(&[(middle - waist, median), (middle + waist, median)]));
            strokes.extend([low, high].into_iter().zip(whiskers).map(|(from, to)| {
                path(&[(middle, from), (middle, to), (middle - half / 2.0, to), (middle + half / 2.0, to)])
            }));
            let named = rows.iter().zip(&values).filter(|(_, value)| !(whiskers[0]..=whiskers[1]).contains(value));
            outliers.extend(named.map(|(&row, &value)| Point::named(middle, value, canvas.table.row_name(row))));
            means.extend(
                geomean.filter(|_| spec.geomean).map(|mean| Point::named(middle, mean, "geometric mean".to_owned())),
            );
            let numbers = cells![
                categories.cells[category],
                values.len(),
                whiskers[0],
                low,
                median,
                high,
                whiskers[1],
                notch[0],
                notch[1],
                beyond.len(),
                geomean
            ];
            canvas.record(
                "x n whisker_low q1 median q3 whisker_high notch_low notch_high outliers geomean",
                &part.name,
                numbers,
            );
        }
        marks.push(Mark::new(Shape::Rectangle, *paint, outlines));
        on_top.extend([Mark::new(Shape::Points, *paint, vec![outliers]), Mark::new(Shape::Line, *paint, vec![means])]);
    }
    marks.extend([Mark::new(Shape::Stroke, Paint::Black, strokes)].into_iter().chain(on_top));
    canvas
        .notes
        .push("Boxes span the quartiles; whiskers reach the last value within 1.5 interquartile ranges.".to_owned());
    canvas.notes.extend(spec.geomean.then(|| "Lines join the geometric means.".to_owned()));
    Ok(sketch(canvas, x, categories.labels, canvas.y_scale(y), marks))
}

/// The upper bounds of about `count` bins of a round width, or of equal ratio on a log axis.
fn even_bounds(values: &[f64], count: f64, log: bool) -> Vec<f64> {
    let positions: Vec<f64> =
        values.iter().map(|&x| if log { x.log10() } else { x }).filter(|x| x.is_finite()).collect();
    let (low, high) = stats::min(&positions).zip(stats::max(&positions)).unwrap_or((0.0, 1.0));
    let rough = if high > low { (high - low) / count } else { 1.0 };
    let power = 10f64.powf(rough.log10().floor());
    let width = [1.0, 2.0, 2.5, 5.0, 10.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&width| width >= rough * 0.999)
        .unwrap_or(rough);
    let bounds = (0..=count as i32 + 1)
        .map(|at| ((low / width).ceil() + f64::from(at)) * width)
        .take_while(|&bound| bound - width < high);
    bounds.filter_map(|bound| if log { tidy(10f64.powf(bound), 2) } else { tidy(bound, 12) }.parse().ok()).collect()
}

pub fn histogram(canvas: &mut Canvas, rows: &[u32]) -> Result<Sketch> {
    let (spec, x) = (canvas.spec, canvas.table.numbers(&canvas.x()?.name)?);
    let rows = canvas.drawable(rows, &[x]);
    let values = |rows: &[u32]| rows.iter().filter_map(|&row| x.get(row).number()).collect::<Vec<f64>>();
    let all = values(&rows);
    let bounds = match &spec.bins {
        Some(Bins::Bounds(bounds))
            if bounds.len() > MOST_CATEGORIES || bounds.is_empty() || !bounds.is_sorted_by(|a, b| a < b) =>
        {
            return Err(Diagnostic::new(
                Code::BadRecipe,
                format!("`bins` must list 1 to {MOST_CATEGORIES} rising bounds"),
            ));
        }
        Some(Bins::Bounds(bounds)) => bounds.clone(),
        Some(Bins::Count(count)) => {
            even_bounds(&all, f64::from(*count).clamp(1.0, MOST_CATEGORIES as f64), spec.log_x == Some(true))
        }
        None => even_bounds(&all, 8.0, spec.log_x == Some(true)),
    };
    let is_whole = all.iter().chain(&bounds).all(|x| x.fract() == 0.0);
    let label = |(at, &bound): (usize, &f64)| match at.checked_sub(1).map(|before| bounds[before]) {
        None if all.iter().all(|&x| x >= bound) && is_whole => tidy(bound, 12),
        Some(before) if is_whole && before + 1.0 == bound => tidy(bound, 12),
        _ => format!("≤{}", tidy(bound, 12)),
    };
    let mut labels: Vec<String> = bounds.iter().enumerate().map(label).collect();
    labels.extend(
        bounds
            .last()
            .filter(|&last| matches!(spec.bins, Some(Bins::Bounds(_))) || all.iter().any(|x| x > last))
            .map(|&last| format!(">{}", tidy(last, 12))),
    );

    let y = Scale {
        label: spec.y_label.clone().unwrap_or("Count".to_owned()),
        log: spec.log_y.unwrap_or(false),
        from_zero: true,
        ..Scale::default()
    };
    let (series, mut marks) = (canvas.series(&rows, Shape::Rectangle)?, Vec::new());
    for (nth, (paint, part)) in series.iter().enumerate() {
        let mut counts = vec![0usize; bounds.len() + 1];
        values(&part.rows).iter().for_each(|value| counts[bounds.partition_point(|bound| bound < value)] += 1);
        let mut bars = Vec::new();
        for (bin, (label, &count)) in labels.iter().zip(&counts).enumerate() {
            canvas.record("bin count", &part.name, cells![label, count]);
            bars.extend((count > 0).then(|| {
                rectangle(
                    slot(bin, nth, series.len()),
                    [if y.log { FLOOR } else { 0.0 }, count as f64],
                    format!("{label}: {count}"),
                )
            }));
        }
        marks.push(Mark::new(Shape::Rectangle, *paint, bars));
    }
    canvas.notes.push("A bin starts above the bound of the bin before it.".to_owned());
    Ok(sketch(canvas, x, labels, y, marks))
}

/// `y` names the lanes; a span runs from `x` to `end`.
pub fn timeline(canvas: &mut Canvas, rows: &[u32]) -> Result<Sketch> {
    let (spec, table) = (canvas.spec, canvas.table);
    let (start, lane) = (table.numbers(&canvas.x()?.name)?, table.column(&canvas.setting("y", &spec.y)?)?);
    let end = canvas.optional(&spec.end)?.ok_or_else(|| Diagnostic::new(Code::BadRecipe, "a timeline needs `end`"))?;
    let rows = canvas.drawable(rows, &[start, end, lane]);
    let span = |&row: &u32| Some((start.get(row).number()?, end.get(row).number()?, row));
    let (first, last) = rows
        .iter()
        .filter_map(span)
        .fold((f64::MAX, f64::MIN), |(first, last), span| (first.min(span.0), last.max(span.1)));
    let (lanes, series) = (Categories::new(canvas, &rows, lane)?, canvas.series(&rows, Shape::Rectangle)?);
    let gap = (last - first)
        * TIMELINE_RESOLUTION
        * if rows.len() > 800 { (lanes.cells.len() * series.len()).div_ceil(3) as f64 } else { 0.0 };
    let mut marks = Vec::new();
    for (nth, (paint, part)) in series.iter().enumerate() {
        let mut bars = Vec::new();
        for (at, rows) in lanes.split(lane, &part.rows).iter().enumerate() {
            let mut spans: Vec<(f64, f64, u32)> = rows.iter().filter_map(span).collect();
            spans.sort_by(|a, b| a.0.total_cmp(&b.0));
            spans.dedup_by(|next, kept| (next.0 < kept.1 + gap).then(|| kept.1 = kept.1.max(next.1)).is_some());
            bars.extend(
                spans
                    .into_iter()
                    .map(|(from, to, row)| rectangle(slot(at, nth, series.len()), [from, to], table.row_name(row))),
            );
        }
        marks.push(Mark::new(Shape::Rectangle, *paint, bars));
    }
    canvas.notes.extend((gap > 0.0).then(|| "Spans of one series that lie very close are drawn as one.".to_owned()));
    let lanes = Scale { categories: Some(lanes.labels), ..canvas.scale(lane, &spec.y_label, None) };
    Ok(Sketch { x: lanes, y: canvas.x_scale(start), marks, transposed: true, diagonal: false })
}
