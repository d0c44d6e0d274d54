//! The figures of a comparison: cactus, performance profile, and one tool against another.

use indexmap::IndexMap;

use super::Canvas;
use super::axes::{Scale, Sketch, UNSOLVED};
use super::model::{Mark, Point, Shape};
use crate::analyze::compare::{Comparison, VIRTUAL_BEST};
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::data::number::tidy;
use crate::data::{Better, Cell, Column};

/// The columns of a comparison's table of runs, and some of its rows by tool.
struct Runs<'a> {
    benchmark: &'a Column,
    value: &'a Column,
    by_tool: IndexMap<Cell<'a>, Vec<u32>, foldhash::fast::RandomState>,
}

impl<'a> Runs<'a> {
    fn new(comparison: &'a Comparison, rows: &[u32]) -> Result<Self> {
        let (table, mut by_tool) = (&comparison.runs, IndexMap::default());
        let tool = table.column("tool")?;
        for same in rows.chunk_by(|&a, &b| tool.get(a) == tool.get(b)) {
            by_tool.entry(tool.get(same[0])).or_insert_with(Vec::new).extend(same);
        }
        Ok(Self { benchmark: table.column("benchmark")?, value: table.column("value")?, by_tool })
    }

    fn of(&self, tool: &'a str) -> &[u32] {
        self.by_tool.get(&Cell::Text(tool)).map_or(&[], Vec::as_slice)
    }

    fn solved(&self, tool: &'a str) -> Vec<(f64, u32)> {
        self.of(tool).iter().filter_map(|&row| Some((self.value.get(row).number()?, row))).collect()
    }

    /// Each benchmark's best result, if any tool solved it.
    fn best(&self, better: Better) -> IndexMap<Cell<'a>, Option<(f64, u32)>, foldhash::fast::RandomState> {
        let mut best = IndexMap::default();
        for &row in self.by_tool.values().flatten() {
            let so_far: &mut Option<(f64, u32)> = best.entry(self.benchmark.get(row)).or_default();
            if let Some(x) =
                self.value.get(row).number().filter(|&x| so_far.is_none_or(|(y, _)| better.cost(x) < better.cost(y)))
            {
                *so_far = Some((x, row));
            }
        }
        best
    }
}

/// The tools to draw, in the recipe's order and else the best first.
fn shown<'a>(canvas: &mut Canvas, comparison: &'a Comparison) -> Vec<&'a str> {
    let mut tools: Vec<&str> =
        comparison.shown.iter().map(String::as_str).take(canvas.spec.top.unwrap_or(usize::MAX)).collect();
    tools.sort_by_key(|tool| canvas.arrangement.place(tool));
    canvas.notes.extend(
        (tools.len() < comparison.tools.len())
            .then(|| format!("{} of {} tools are shown.", tools.len(), comparison.tools.len())),
    );
    tools
}

pub fn cactus(canvas: &mut Canvas, comparison: &Comparison, rows: &[u32]) -> Result<Sketch> {
    let (spec, runs) = (canvas.spec, Runs::new(comparison, rows)?);
    let mut curves: Vec<(&str, Vec<(f64, u32)>)> = shown(canvas, comparison)
        .into_iter()
        .filter(|tool| !runs.of(tool).is_empty())
        .map(|tool| (tool, runs.solved(tool)))
        .collect();
    if spec.virtual_best.unwrap_or(true) && comparison.tools.len() > 1 {
        curves.push((VIRTUAL_BEST, runs.best(comparison.better).into_values().flatten().collect()));
    }
    let mut marks = Vec::new();
    for (tool, mut solved) in curves {
        solved.sort_by(|a, b| comparison.better.cost(a.0).total_cmp(&comparison.better.cost(b.0)));
        let points = (1..)
            .zip(solved)
            .map(|(count, (value, row))| Point::named(f64::from(count), value, runs.benchmark.get(row).to_string()));
        marks.push(Mark::new(Shape::Line, canvas.paint(tool, Shape::Line), vec![points.collect()]));
    }
    canvas.notes.extend(
        comparison.limit.map(|limit| format!("The dashed line at the top is the limit of {}.", tidy(limit, 12))),
    );
    let x = Scale {
        label: spec.x_label.clone().unwrap_or("Benchmarks solved".to_owned()),
        log: spec.log_x.unwrap_or(false),
        from_zero: true,
        ..Scale::default()
    };
    let y = Scale {
        log: spec.log_y.unwrap_or(true),
        guides: comparison.limit.into_iter().chain(spec.reference).collect(),
        ..canvas.y_scale(runs.value)
    };
    Ok(Sketch { x, y, marks, ..Sketch::default() })
}

pub fn profile(canvas: &mut Canvas, comparison: &Comparison, rows: &[u32]) -> Result<Sketch> {
    let (spec, runs) = (canvas.spec, Runs::new(comparison, rows)?);
    let (best, values) = (runs.best(comparison.better), || runs.value.cells.iter().filter_map(Cell::number));
    let floor = comparison.floor.or_else(|| values().filter(|&x| x > 0.0).reduce(f64::min)).unwrap_or(1.0);
    canvas.notes.push(format!(
        "A curve is the share of the {} that a tool solved within a factor of the best tool.",
        if spec.panel.is_empty() { counted(best.len(), "benchmark") } else { "benchmarks".to_owned() }
    ));
    canvas
        .notes
        .extend(values().any(|x| x < floor).then(|| format!("Values below {} are raised to that.", tidy(floor, 6))));
    let factor = |(value, row): (f64, u32)| {
        let ratio = value.max(floor)
            / best.get(&runs.benchmark.get(row)).copied().flatten().map_or(value, |best| best.0).max(floor);
        (ratio.max(1.0 / ratio), row)
    };
    let curves: Vec<(&str, Vec<(f64, u32)>)> = shown(canvas, comparison)
        .into_iter()
        .map(|tool| (tool, runs.solved(tool).into_iter().map(factor).collect()))
        .collect();
    let largest = curves.iter().flat_map(|(_, factors)| factors).map(|factor| factor.0).fold(2.0, f64::max);

    let mut marks = Vec::new();
    for (tool, mut factors) in curves {
        factors.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut points, mut count) = (Vec::new(), 0);
        let share = |count: usize| 100.0 * count as f64 / best.len().max(1) as f64;
        points.extend(factors.first().is_none_or(|first| first.0 > 1.0).then(|| Point::new(1.0, 0.0)));
        for same in factors.chunk_by(|a, b| a.0 == b.0) {
            points.extend((same[0].0 > 1.0).then(|| Point::new(same[0].0, share(count))));
            count += same.len();
            points.push(Point::named(same[0].0, share(count), runs.benchmark.get(same[0].1).to_string()));
        }
        points.push(Point::new(largest, share(count)));
        marks.push(Mark::new(Shape::Line, canvas.paint(tool, Shape::Line), vec![points]));
    }
    let x = Scale {
        label: spec.x_label.clone().unwrap_or("Factor from the best tool".to_owned()),
        log: spec.log_x.unwrap_or(true),
        ..Scale::default()
    };
    let y = Scale {
        label: spec.y_label.clone().unwrap_or("Benchmarks (%)".to_owned()),
        from_zero: true,
        guides: vec![100.0],
        ..Scale::default()
    };
    Ok(Sketch { x, y, marks, ..Sketch::default() })
}

pub fn scatter(canvas: &mut Canvas, comparison: &Comparison, rows: &[u32]) -> Result<Sketch> {
    let (spec, runs) = (canvas.spec, Runs::new(comparison, rows)?);
    let given = |tool: &Option<crate::data::Value>| {
        let Some(name) = tool.as_ref().map(|name| name.cell().to_string()) else { return Ok(None) };
        comparison.tools.iter().find(|tool| **tool == name).map(Some).ok_or_else(|| {
            Diagnostic::new(Code::UnknownName, format!("no tool is named `{name}`")).suggest(&name, &comparison.tools)
        })
    };
    let (across, up) = (given(&spec.x)?, given(&spec.y)?);
    let other_than = |taken: Option<&String>| {
        comparison.baseline.iter().chain(&comparison.shown).chain(&comparison.tools).find(|&tool| Some(tool) != taken)
    };
    let across = across.or_else(|| other_than(up));
    let (across, up) = across
        .zip(up.or_else(|| other_than(across)))
        .ok_or_else(|| Diagnostic::new(Code::UnfitRows, "a scatter of a comparison needs two tools"))?;

    let status = comparison.runs.column("status")?;
    let position =
        |row: u32| (status.get(row) != Cell::Text("missing")).then(|| runs.value.get(row).number().unwrap_or(UNSOLVED));
    let xs: foldhash::HashMap<Cell, Option<f64>> =
        runs.of(across).iter().map(|&row| (runs.benchmark.get(row), position(row))).collect();
    let mut marks = Vec::new();
    let mut drawn = 0;
    for part in canvas.arrangement.parts(canvas.table, &spec.series, runs.of(up), false)? {
        let point = |&row: &u32| {
            Some(Point::named(
                (*xs.get(&runs.benchmark.get(row))?)?,
                position(row)?,
                runs.benchmark.get(row).to_string(),
            ))
        };
        let points: Vec<Point> = part.rows.iter().filter_map(point).collect();
        drawn += points.len();
        marks.push(Mark::new(Shape::Points, canvas.paint(&part.name, Shape::Points), vec![points]));
    }

    let (across, up) = (canvas.arrangement.label(across), canvas.arrangement.label(up));
    let side = if comparison.better == Better::Lower { "below" } else { "above" };
    canvas.notes.push(format!("Each point is a benchmark; {side} the diagonal, {up} is better."));
    let has_failures =
        marks.iter().flat_map(|mark| &mark.paths).flatten().any(|point| point.x.max(point.y) == UNSOLVED);
    canvas.notes.extend(has_failures.then(|| "Unsolved runs lie on the edges marked fail.".to_owned()));
    canvas.notes.extend(
        (drawn < xs.len())
            .then(|| format!("Not drawn: {} that one of the two never ran.", counted(xs.len() - drawn, "benchmark"))),
    );
    let measure = canvas.scale(runs.value, &None, None).label;
    let log = spec.log_x.or(spec.log_y).unwrap_or(true);
    let scale = |tool: &str, label: &Option<String>| Scale {
        label: label.clone().unwrap_or_else(|| format!("{tool}: {measure}")),
        log,
        guides: Vec::from_iter(spec.limit.or(comparison.limit)),
        ..Scale::default()
    };
    Ok(Sketch {
        x: scale(&across, &spec.x_label),
        y: scale(&up, &spec.y_label),
        marks,
        diagonal: true,
        transposed: false,
    })
}
