//! A performance profile: the share of benchmarks that a tool solved within a factor of the best tool.

use super::compared::Runs;
use crate::base::diagnostic::{Code, Result, counted};
use crate::figure::canvas::Canvas;
use crate::figure::model::{Mark, Point, Shape};
use crate::figure::numbers::{Heading, MarkRows};
use crate::figure::sketch::{Quantity, Sketch};
use crate::text::number::tidy;

/// How far a run is from the best on its benchmark.
struct Factor {
    factor: f64,
    /// The run, and the best.
    rows: [u32; 2],
}

pub fn draw(canvas: &mut Canvas, runs: &Runs, sketch: &mut Sketch) -> Result<()> {
    let grid = &runs.comparison.grid;
    let count = runs.benchmark_count();
    let population =
        if canvas.spec.frame.panel.is_empty() { counted(count, "benchmark") } else { "benchmarks".to_owned() };
    canvas.method(format!(
        "A curve is the share of the {population} that a tool solved within a factor of the best tool."
    ));

    let results = || (0..grid.measure.len()).filter_map(|at| grid.result(at));
    let floor = runs.comparison.floor.or_else(|| results().filter(|&x| x > 0.0).reduce(f64::min)).unwrap_or(1.0);
    if results().any(|x| x < floor) {
        canvas.caveat(format!("Values below {} are raised to that.", tidy(floor, 6)));
    }

    if results().any(|x| x < 0.0) {
        let message =
            format!("the figure `{}` has negative results, of which no factor can be taken", canvas.chosen.name);
        canvas.warnings.say(Code::NotPositive, message);
    }

    let best = runs.best();
    let mut curves = Vec::new();
    let mut largest: f64 = 2.0;
    for tool in runs.shown(canvas) {
        let mut factors = Vec::new();
        for run in runs.solved(tool) {
            let best = best[run.benchmark as usize].unwrap_or(run);
            let ratio = run.measure.max(floor) / best.measure.max(floor);
            let factor = ratio.max(1.0 / ratio);
            largest = largest.max(factor);
            factors.push(Factor { factor, rows: [run.row, best.row] });
        }
        curves.push((&grid.tools[tool], factors));
    }
    let subject = runs.comparison.measure().title().clone();
    let meanings = vec![
        ("x", format!("the factor between the value of {subject} and the best tool's")),
        ("y", "the percentage of benchmarks that the tool solved within the factor of these runs".to_owned()),
    ];
    canvas.start_sheet(Heading { keys: &["rank"], main: "x", subject, meanings });
    for (tool, factors) in curves {
        let steps = steps(canvas, tool, factors, count, largest);
        sketch.marks.push(Mark::new(Shape::Line, canvas.paint(tool, Shape::Line), vec![steps]));
    }
    sketch.y.from_zero = true;
    sketch.y.guides.push(100.0);
    sketch.x.show(Quantity::named("Factor from the best tool"))?;
    sketch.y.show(Quantity::named("Benchmarks (%)"))
}

/// A staircase from a factor of 1 to `largest`, in percent of `benchmarks`.
fn steps(canvas: &mut Canvas, tool: &str, mut factors: Vec<Factor>, benchmarks: usize, largest: f64) -> Vec<Point> {
    factors.sort_by(|a, b| a.factor.total_cmp(&b.factor));
    let share = |count: usize| 100.0 * count as f64 / benchmarks.max(1) as f64;
    let mut points = Vec::new();
    if factors.first().is_none_or(|first| first.factor > 1.0) {
        points.push(Point::new(1.0, 0.0));
    }
    let mut count = 0;
    for same in factors.chunk_by(|a, b| a.factor == b.factor) {
        let factor = same[0].factor;
        if factor > 1.0 {
            points.push(Point::new(factor, share(count)));
        }
        count += same.len();
        let mark_rows = MarkRows { rows: same.iter().flat_map(|factor| factor.rows).collect(), ..MarkRows::default() };
        let datum = canvas.record(
            tool,
            &[("rank", count.into()), ("x", factor.into()), ("y", share(count).into())],
            &mark_rows,
        );
        points.push(Point::of(datum, factor, share(count)));
    }
    points.push(Point::new(largest, share(count)));
    points
}
