//! A tool and the baseline on one benchmark.

use super::grid::{Grid, MISSING, SOLVED};
use crate::frame::Better;
use crate::recipe::{Compare, Population};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PairResult {
    Win,
    Loss,
    Tie,
}

impl PairResult {
    pub fn name(self) -> &'static str {
        match self {
            PairResult::Win => "win",
            PairResult::Loss => "loss",
            PairResult::Tie => "tie",
        }
    }
}

/// Each array has the tool first, and then the baseline.
pub struct Pairing {
    /// What the ratio is taken of. NaN outside the population.
    pub costs: [f64; 2],
    /// Above 1 if the tool is better; else why there is none.
    pub ratio: Result<f64, &'static str>,
    pub result: Option<PairResult>,
    pub solved: [bool; 2],
}

/// The ratio that is above 1 if the tool is better.
pub fn advantage(better: Better, [tool, baseline]: [f64; 2]) -> f64 {
    if better == Better::Lower { baseline / tool } else { tool / baseline }
}

fn pair_result(spec: &Compare, solved: [bool; 2], [tool, baseline]: [f64; 2]) -> Option<PairResult> {
    let margin = (spec.tie + 1e-12) * tool.abs().min(baseline.abs());
    match solved {
        [true, true] if (tool - baseline).abs() <= margin => Some(PairResult::Tie),
        [true, true] if spec.better.cost(tool) < spec.better.cost(baseline) => Some(PairResult::Win),
        [true, false] => Some(PairResult::Win),
        [_, true] => Some(PairResult::Loss),
        [false, false] => None,
    }
}

impl Pairing {
    pub fn new(grid: &Grid, spec: &Compare, tools: [usize; 2], benchmark: u32) -> Self {
        let places = tools.map(|tool| grid.at(tool, benchmark));
        let status = places.map(|at| grid.status[at]);
        let measures = places.map(|at| grid.measure[at]);
        let solved = status.map(|status| status == SOLVED);
        let result = if status.contains(&MISSING) { None } else { pair_result(spec, solved, measures) };

        let outside = match (spec.population, solved) {
            _ if status[0] == MISSING => Some("the tool never ran it"),
            _ if status[1] == MISSING => Some("the baseline never ran it"),
            (Population::All, _) | (Population::Either, [true, _] | [_, true]) => None,
            (_, [false, false]) => Some("neither solved it"),
            (_, [false, _]) => Some("the tool did not solve it"),
            (_, [_, false]) => Some("the baseline did not solve it"),
            (Population::Common, _) if !grid.is_common(benchmark) => Some("another tool did not solve it"),
            _ => None,
        };
        if let Some(reason) = outside {
            return Self { costs: [f64::NAN; 2], ratio: Err(reason), result, solved };
        }

        let costs = measures.map(|x| if x.is_nan() { spec.cost_in_ratios().unwrap_or(f64::NAN) } else { x });
        let raised = costs.map(|x| spec.floor.map_or(x, |floor| x.max(floor)));
        let is_positive = raised.iter().all(|&x| x > 0.0);
        let ratio = if is_positive { Ok(advantage(spec.better, raised)) } else { Err("a measure is 0 or less") };
        Self { costs, ratio, result, solved }
    }

    pub fn is_in_population(&self) -> bool {
        !self.costs[0].is_nan()
    }
}
