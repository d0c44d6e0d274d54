//! What the figures of a comparison share: the part of its grid that a panel shows.

use crate::analyze::compare::Comparison;
use crate::figure::canvas::Canvas;

/// A solved run.
#[derive(Clone, Copy)]
pub struct Solved {
    pub benchmark: u32,
    pub measure: f64,
    /// In the comparison's table of runs.
    pub row: u32,
}

pub struct Runs<'a> {
    pub comparison: &'a Comparison,
    /// Each tool's places in the grid.
    pub by_tool: Vec<Vec<u32>>,
}

impl<'a> Runs<'a> {
    /// The rows of a comparison's table of runs are the places of its grid.
    pub fn new(comparison: &'a Comparison, rows: &[u32]) -> Self {
        let mut by_tool = vec![Vec::new(); comparison.grid.tools.len()];
        for &at in rows {
            by_tool[comparison.grid.tool_at(at)].push(at);
        }
        Self { comparison, by_tool }
    }

    pub fn solved(&self, tool: usize) -> impl Iterator<Item = Solved> {
        let grid = &self.comparison.grid;
        let solved =
            |&at: &u32| Some(Solved { benchmark: grid.benchmark_at(at), measure: grid.result(at as usize)?, row: at });
        self.by_tool[tool].iter().filter_map(solved)
    }

    pub fn benchmark_count(&self) -> usize {
        let grid = &self.comparison.grid;
        let mut is_here = vec![false; grid.benchmark_count()];
        for &at in self.by_tool.iter().flatten() {
            is_here[grid.benchmark_at(at) as usize] = true;
        }
        is_here.into_iter().filter(|&is_here| is_here).count()
    }

    /// Each benchmark's best run, if any tool solved it.
    pub fn best(&self) -> Vec<Option<Solved>> {
        let better = self.comparison.better;
        let mut best: Vec<Option<Solved>> = vec![None; self.comparison.grid.benchmark_count()];
        for run in (0..self.by_tool.len()).flat_map(|tool| self.solved(tool)) {
            let so_far = &mut best[run.benchmark as usize];
            if so_far.is_none_or(|other| better.cost(run.measure) < better.cost(other.measure)) {
                *so_far = Some(run);
            }
        }
        best
    }

    /// The tools to draw, in the recipe's order and else the best first.
    pub fn shown(&self, canvas: &mut Canvas) -> Vec<usize> {
        let names = &self.comparison.grid.tools;
        let mut tools = self.comparison.shown.clone();
        tools.truncate(canvas.spec.display.top.unwrap_or(usize::MAX));
        tools.sort_by_key(|&tool| canvas.arrangement.place(&names[tool]));
        if tools.len() < names.len() {
            canvas.caveat(format!("{} of {} tools are shown.", tools.len(), names.len()));
        }
        tools
    }
}
