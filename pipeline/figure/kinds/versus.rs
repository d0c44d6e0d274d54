//! The scatter of a comparison: one tool against another.

use super::compared::Runs;
use crate::analyze::compare::Comparison;
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::data::Better;
use crate::figure::axes::{Scale, Sketch, UNSOLVED};
use crate::figure::canvas::Canvas;
use crate::figure::model::{Mark, Point, Shape};
use crate::recipe::Versus;

/// The tools on the x and the y axis: as given, else the baseline and the best other tool.
fn tools(options: &Versus, comparison: &Comparison) -> Result<(usize, usize)> {
    let grid = &comparison.grid;
    let across = options.x.as_ref().map(|name| grid.tool(name)).transpose()?;
    let up = options.y.as_ref().map(|name| grid.tool(name)).transpose()?;
    let other_than = |taken: Option<usize>| {
        let mut preferred = comparison.baseline.iter().chain(&comparison.shown).copied().chain(0..grid.tools.len());
        preferred.find(|&tool| Some(tool) != taken)
    };
    let across = across.or_else(|| other_than(up));
    let up = up.or_else(|| other_than(across));
    across.zip(up).ok_or_else(|| Diagnostic::new(Code::UnfitRows, "a scatter of a comparison needs two tools"))
}

pub fn sketch(canvas: &mut Canvas, options: &Versus, runs: &Runs) -> Result<Sketch> {
    let comparison = runs.comparison;
    let grid = &comparison.grid;
    let (across, up) = tools(options, comparison)?;
    let position = |at: u32| grid.was_run(at as usize).then(|| grid.result(at as usize).unwrap_or(UNSOLVED));
    let mut xs = vec![None; grid.benchmark_count()];
    for &at in &runs.by_tool[across] {
        xs[grid.benchmark_at(at) as usize] = position(at);
    }

    let mut marks = Vec::new();
    let mut undrawn = runs.by_tool[across].len();
    let mut has_failures = false;
    for part in canvas.arrangement.parts(canvas.table, &options.series, &runs.by_tool[up], false)? {
        let mut points = Vec::new();
        for &at in &part.rows {
            let benchmark = grid.benchmark_at(at);
            if let (Some(x), Some(y)) = (xs[benchmark as usize], position(at)) {
                points.push(Point::named(x, y, grid.benchmark_name(benchmark)));
                has_failures |= x.max(y) == UNSOLVED;
                undrawn -= 1;
            }
        }
        marks.push(Mark::new(Shape::Points, canvas.paint(&part.name, Shape::Points), vec![points]));
    }

    let [across, up] = [across, up].map(|tool| canvas.arrangement.label(&grid.tools[tool]));
    let side = if comparison.better == Better::Lower { "below" } else { "above" };
    canvas.note(format!("Each point is a benchmark; {side} the diagonal, {up} is better."));
    if has_failures {
        canvas.note("Unsolved runs lie on the edges marked fail.");
    }
    if undrawn > 0 {
        canvas.note(format!("Not drawn: {} that one of the two never ran.", counted(undrawn, "benchmark")));
    }

    let measure = canvas.header(comparison.measure());
    let log = options.log_x.or(options.log_y).unwrap_or(true);
    let y = canvas.y_scale(&format!("{up}: {measure}"), log, options.limit.or(comparison.limit));
    let x = Scale { guides: y.guides.clone(), ..canvas.x_scale(&format!("{across}: {measure}"), log) };
    Ok(Sketch { x, y, marks, diagonal: true, transposed: false })
}
