//! Each tool's solved benchmarks, from its best result to its worst.

use super::compared::{Runs, Solved};
use crate::analyze::compare::VIRTUAL_BEST;
use crate::data::number::tidy;
use crate::figure::axes::{Scale, Sketch};
use crate::figure::canvas::Canvas;
use crate::figure::model::{Mark, Point, Shape};
use crate::recipe::Cactus;

pub fn sketch(canvas: &mut Canvas, options: &Cactus, runs: &Runs) -> Sketch {
    let comparison = runs.comparison;
    let grid = &comparison.grid;
    let mut curves: Vec<(&str, Vec<Solved>)> = Vec::new();
    for tool in runs.shown(canvas) {
        if !runs.by_tool[tool].is_empty() {
            curves.push((&grid.tools[tool], runs.solved(tool).collect()));
        }
    }
    if options.virtual_best && grid.tools.len() > 1 {
        curves.push((VIRTUAL_BEST, runs.best().into_iter().flatten().collect()));
    }

    let mut marks = Vec::new();
    for (tool, mut solved) in curves {
        solved.sort_by(|a, b| comparison.better.cost(a.measure).total_cmp(&comparison.better.cost(b.measure)));
        let point =
            |(count, run): (i32, Solved)| Point::named(count.into(), run.measure, grid.benchmark_name(run.benchmark));
        marks.push(Mark::new(
            Shape::Line,
            canvas.paint(tool, Shape::Line),
            vec![(1..).zip(solved).map(point).collect()],
        ));
    }

    let x = Scale { from_zero: true, ..canvas.x_scale("Benchmarks solved", options.log_x) };
    let mut y = canvas.y_scale(&canvas.header(comparison.measure()), options.log_y, options.reference);
    if let Some(limit) = comparison.limit {
        canvas.note(format!("The dashed line at the top is the limit of {}.", tidy(limit, 12)));
        y.guides.insert(0, limit);
    }
    Sketch { x, y, marks, ..Sketch::default() }
}
