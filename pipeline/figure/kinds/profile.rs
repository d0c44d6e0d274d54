//! A performance profile: the share of benchmarks that a tool solved within a factor of the best tool.

use super::compared::Runs;
use crate::analyze::compare::Grid;
use crate::base::diagnostic::{Code, counted};
use crate::data::number::tidy;
use crate::figure::axes::{Scale, Sketch};
use crate::figure::canvas::Canvas;
use crate::figure::model::{Mark, Point, Shape};
use crate::recipe::Profile;

/// How far a run is from the best on its benchmark.
struct Factor {
    benchmark: u32,
    factor: f64,
}

pub fn sketch(canvas: &mut Canvas, options: &Profile, runs: &Runs) -> Sketch {
    let grid = &runs.comparison.grid;
    let count = runs.benchmark_count();
    let population =
        if canvas.spec.frame.panel.is_empty() { counted(count, "benchmark") } else { "benchmarks".to_owned() };
    canvas
        .note(format!("A curve is the share of the {population} that a tool solved within a factor of the best tool."));

    let results = || (0..grid.measure.len()).filter_map(|at| grid.result(at));
    let floor = runs.comparison.floor.or_else(|| results().filter(|&x| x > 0.0).reduce(f64::min)).unwrap_or(1.0);
    if results().any(|x| x < floor) {
        canvas.note(format!("Values below {} are raised to that.", tidy(floor, 6)));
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
            let ratio = run.measure.max(floor) / best[run.benchmark as usize].unwrap_or(run).measure.max(floor);
            let factor = ratio.max(1.0 / ratio);
            largest = largest.max(factor);
            factors.push(Factor { benchmark: run.benchmark, factor });
        }
        curves.push((canvas.paint(&grid.tools[tool], Shape::Line), factors));
    }
    let mark = |(paint, factors)| Mark::new(Shape::Line, paint, vec![steps(grid, factors, count, largest)]);

    let x = canvas.x_scale("Factor from the best tool", options.log_x);
    let y = Scale { from_zero: true, ..canvas.y_scale("Benchmarks (%)", false, Some(100.0)) };
    Sketch { x, y, marks: curves.into_iter().map(mark).collect(), ..Sketch::default() }
}

/// A staircase from a factor of 1 to `largest`, in percent of `benchmarks`.
fn steps(grid: &Grid, mut factors: Vec<Factor>, benchmarks: usize, largest: f64) -> Vec<Point> {
    factors.sort_by(|a, b| a.factor.total_cmp(&b.factor));
    let share = |count: usize| 100.0 * count as f64 / benchmarks.max(1) as f64;
    let mut points = Vec::new();
    if factors.first().is_none_or(|first| first.factor > 1.0) {
        points.push(Point::new(1.0, 0.0));
    }
    let mut count = 0;
    for same in factors.chunk_by(|a, b| a.factor == b.factor) {
        let Factor { benchmark, factor } = same[0];
        if factor > 1.0 {
            points.push(Point::new(factor, share(count)));
        }
        count += same.len();
        points.push(Point::named(factor, share(count), grid.benchmark_name(benchmark)));
    }
    points.push(Point::new(largest, share(count)));
    points
}
