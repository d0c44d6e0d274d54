//! Each tool's solved benchmarks, from its best result to its worst.

use super::compared::{Runs, Solved};
use crate::analyze::compare::VIRTUAL_BEST;
use crate::base::diagnostic::Result;
use crate::figure::canvas::Canvas;
use crate::figure::model::{Mark, Point, Shape};
use crate::figure::numbers::{Heading, MarkRows};
use crate::figure::sketch::{Quantity, Sketch};
use crate::frame::Cell;
use crate::recipe::Cactus;
use crate::text::number::tidy;

pub fn draw(canvas: &mut Canvas, options: &Cactus, runs: &Runs, sketch: &mut Sketch) -> Result<()> {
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

    let subject = comparison.measure().title().clone();
    let meanings = vec![("y", format!("the value of {subject} that has this rank among the tool's solved runs"))];
    canvas.start_sheet(Heading { keys: &["x"], main: "y", subject, meanings });
    for (tool, mut solved) in curves {
        solved.sort_by(|a, b| comparison.better.cost(a.measure).total_cmp(&comparison.better.cost(b.measure)));
        let mut points = Vec::new();
        for (count, run) in (1usize..).zip(solved) {
            let name = grid.benchmark_name(run.benchmark);
            let cells = [("x", count.into()), ("y", run.measure.into()), ("name", Cell::from(&name))];
            points.push(Point::of(canvas.record(tool, &cells, &MarkRows::of(&[run.row])), count as f64, run.measure));
        }
        sketch.marks.push(Mark::new(Shape::Line, canvas.paint(tool, Shape::Line), vec![points]));
    }

    sketch.x.from_zero = true;
    sketch.x.show(Quantity::named("Benchmarks solved"))?;
    sketch.y.show(canvas.quantity(comparison.measure()))?;
    if let Some(limit) = comparison.limit {
        canvas.method(format!("The dashed line at the top is the limit of {}.", tidy(limit, 12)));
        sketch.y.guides.push(limit);
    }
    Ok(())
}
