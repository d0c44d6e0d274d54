//! The scatter of a comparison: one tool against another.

use super::compared::Runs;
use crate::analyze::compare::Comparison;
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::figure::canvas::Canvas;
use crate::figure::model::{Mark, Point, Shape};
use crate::figure::numbers::{Heading, MarkRows};
use crate::figure::sketch::{Quantity, Sketch, UNSOLVED};
use crate::frame::{Better, Cell};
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

pub fn draw(canvas: &mut Canvas, options: &Versus, runs: &Runs, sketch: &mut Sketch) -> Result<()> {
    let comparison = runs.comparison;
    let grid = &comparison.grid;
    let (across, up) = tools(options, comparison)?;
    let position = |at: u32| grid.was_run(at as usize).then(|| grid.result(at as usize).unwrap_or(UNSOLVED));
    let mut xs = vec![None; grid.benchmark_count()];
    for &at in &runs.by_tool[across] {
        xs[grid.benchmark_at(at) as usize] = position(at).map(|x| (x, at));
    }

    let subject = comparison.measure().title().clone();
    let meanings = [("x", across), ("y", up)]
        .map(|(axis, tool)| (axis, format!("the value of {subject} for {}", grid.tools[tool])));
    canvas.start_sheet(Heading { keys: &["name"], main: "y", meanings: meanings.to_vec(), subject });
    let mut undrawn = runs.by_tool[across].len();
    let mut has_failures = false;
    for part in canvas.arrangement.parts(canvas.table(), &options.series, &runs.by_tool[up], false)? {
        let mut points = Vec::new();
        for &at in &part.rows {
            let benchmark = grid.benchmark_at(at);
            if let (Some((x, other)), Some(y)) = (xs[benchmark as usize], position(at)) {
                let name = grid.benchmark_name(benchmark);
                let solved = |value: f64| if value == UNSOLVED { Cell::Null } else { value.into() };
                let cells = [("name", Cell::from(&name)), ("x", solved(x)), ("y", solved(y))];
                points.push(Point::of(canvas.record(&part.name, &cells, &MarkRows::of(&[other, at])), x, y));
                has_failures |= x.max(y) == UNSOLVED;
                undrawn -= 1;
            }
        }
        sketch.marks.push(Mark::new(Shape::Points, canvas.paint(&part.name, Shape::Points), vec![points]));
    }

    let [across, up] = [across, up].map(|tool| canvas.arrangement.label(&grid.tools[tool]));
    let side = if comparison.better == Better::Lower { "below" } else { "above" };
    canvas.method(format!("Each point is a benchmark; {side} the diagonal, {up} is better."));
    if has_failures {
        canvas.method("Unsolved runs lie on the edges marked fail.");
    }
    if undrawn > 0 {
        canvas.caveat(format!("Not drawn: {} that one of the two never ran.", counted(undrawn, "benchmark")));
    }

    let measure = canvas.quantity(comparison.measure());
    for (scale, tool) in [(&mut sketch.x, across), (&mut sketch.y, up)] {
        scale.show(Quantity { name: tool + ": " + &measure.name, ..measure.clone() })?;
        scale.guides.extend(options.limit.or(comparison.limit));
    }
    sketch.diagonal = true;
    Ok(())
}
