//! The scores that take all tools at once: ranks, the virtual best, corrected p-values and families.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::change::{self, Change};
use super::grid::{Grid, family_order};
use super::pairing::Pairing;
use super::repeats::Samples;
use super::score::{self, Numbered, ScoreRows, Scores};
use super::statistic::Statistic;
use crate::frame::Cell;
use crate::recipe::Compare;
use crate::stats::{self, Ranking};

/// Less is better: PAR-k and then solved, or without a limit solved and then the common measure.
fn standing(spec: &Compare, scores: &Scores) -> [f64; 2] {
    let by_solved = -(scores.solved_runs().rows.len() as f64);
    match scores.get(Statistic::Par).number() {
        Some(par) => [par, by_solved],
        None => {
            // One tool that solves nothing leaves nothing in common, and must not make the others tie.
            let measure = scores.get(Statistic::TimeCommon).number().or(scores.get(Statistic::TimeSolved).number());
            [by_solved, measure.map_or(0.0, |x| spec.better.cost(x))]
        }
    }
}

/// Sets each tool's rank and gives the tools, the best first.
pub fn rank(spec: &Compare, scores: &mut [Scores]) -> Vec<usize> {
    let standings: Vec<[f64; 2]> = scores.iter().map(|scores| standing(spec, scores)).collect();
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| {
        standings[a][0].total_cmp(&standings[b][0]).then(standings[a][1].total_cmp(&standings[b][1]))
    });
    for (tool, scores) in scores.iter_mut().enumerate() {
        let ahead = order.partition_point(|&other| standings[other] < standings[tool]);
        scores.add_first(Statistic::Rank, 1 + ahead, scores.solved_runs());
    }
    order
}

/// Ranks the tools on each benchmark that all of them ran, and gives each its mean rank.
pub fn add_mean_ranks(grid: &Grid, spec: &Compare, scores: &mut [Scores]) -> Option<Ranking> {
    let shared: Vec<u32> = grid.benchmarks().filter(|&benchmark| grid.run_by_all[benchmark as usize]).collect();
    let cost = |at: usize| grid.result(at).map_or(f64::INFINITY, |x| spec.better.cost(x));
    let costs_on = |&benchmark: &u32| (0..grid.tools.len()).map(|tool| cost(grid.at(tool, benchmark))).collect();
    let ranking = stats::friedman(&shared.iter().map(costs_on).collect::<Vec<_>>());
    for (tool, scores) in scores.iter_mut().enumerate() {
        let score_rows = ScoreRows::runs(shared.iter().map(|&benchmark| grid.at(tool, benchmark) as u32));
        scores.add(Statistic::MeanRank, ranking.as_ref().map(|ranking| ranking.mean_ranks[tool]), &score_rows);
    }
    ranking
}

/// The scores of a tool that is, on each benchmark, the best of all.
pub fn virtual_best(grid: &Grid, spec: &Compare) -> Scores {
    let mut places = Vec::new();
    for benchmark in grid.benchmarks() {
        let runs = (0..grid.tools.len()).map(|tool| grid.at(tool, benchmark));
        places.push(grid.best_of(runs, spec.better).unwrap_or(grid.at(0, benchmark)) as u32);
    }
    let mut scores = score::alone(grid, spec, &places);
    scores.0.retain(|score| score.statistic == Statistic::Solved || score.statistic.has_measures_unit());
    scores
}

/// A comparison's grid, and each tool but the baseline set against it.
pub struct Scorer<'a> {
    grid: &'a Grid,
    spec: &'a Compare,
    pub baseline: Option<usize>,
    pub rivals: Vec<usize>,
    /// For each rival and benchmark.
    pub pairings: Vec<Vec<Pairing>>,
    /// Likewise, with `repeats`.
    pub changes: Vec<Vec<Change>>,
    samples: Option<&'a [Samples]>,
}

impl<'a> Scorer<'a> {
    pub fn new(grid: &'a Grid, spec: &'a Compare, samples: Option<&'a [Samples]>, baseline: Option<usize>) -> Self {
        let mut scorer =
            Self { grid, spec, baseline, rivals: Vec::new(), pairings: Vec::new(), changes: Vec::new(), samples };
        if let Some(baseline) = baseline {
            let pair_up = |&tool: &usize| {
                grid.benchmarks().map(|benchmark| Pairing::new(grid, spec, [tool, baseline], benchmark)).collect()
            };
            scorer.rivals = (0..grid.tools.len()).filter(|&tool| tool != baseline).collect();
            scorer.pairings = scorer.rivals.par_iter().map(pair_up).collect();
            if let Some(samples) = samples {
                let test = |&tool: &usize| change::of_pair(grid, spec, samples, [tool, baseline]);
                scorer.changes = scorer.rivals.iter().map(test).collect();
            }
        }
        scorer
    }

    fn scores_of(&self, tool: usize, benchmarks: &[u32]) -> Scores {
        let grid = self.grid;
        let places: Vec<u32> = benchmarks.iter().map(|&benchmark| grid.at(tool, benchmark) as u32).collect();
        let mut scores = score::alone(grid, self.spec, &places);
        if let Some(samples) = self.samples {
            score::add_iqm(&mut scores, grid, samples, &places);
        }
        if let Ok(rival) = self.rivals.binary_search(&tool) {
            let numbered =
                |&benchmark: &u32| (grid.at(rival, benchmark) as u32, &self.pairings[rival][benchmark as usize]);
            let pairings: Vec<Numbered> = benchmarks.iter().map(numbered).collect();
            scores.0.extend(score::against_baseline(self.spec, &pairings).0);
            if let Some(changes) = self.changes.get(rival) {
                let numbered = |&benchmark: &u32| (grid.at(rival, benchmark) as u32, &changes[benchmark as usize]);
                score::add_significance(&mut scores, &benchmarks.iter().map(numbered).collect::<Vec<_>>());
            }
        } else if !self.rivals.is_empty() {
            let solved = scores.solved_runs();
            scores.add(Statistic::Speedup, (!solved.rows.is_empty()).then_some(1.0), &solved);
        }
        scores
    }

    /// The scores of every tool on some benchmarks.
    pub fn scores(&self, benchmarks: &[u32]) -> Vec<Scores> {
        let mut all: Vec<Scores> =
            (0..self.grid.tools.len()).into_par_iter().map(|tool| self.scores_of(tool, benchmarks)).collect();
        let p_values: Vec<Option<f64>> = all.iter().map(|scores| scores.get(Statistic::P).number()).collect();
        for (scores, corrected) in all.iter_mut().zip(stats::holm(&p_values)) {
            if let Some(score) = scores.0.iter_mut().find(|score| score.statistic == Statistic::PHolm) {
                score.value = Cell::from(corrected).to_value();
            }
        }
        all
    }

    /// The scores of every tool in each family; `families` has each benchmark's.
    pub fn by_family<'f>(&self, families: &'f [String]) -> IndexMap<&'f str, Vec<Scores>> {
        let mut members: IndexMap<&str, Vec<u32>> = IndexMap::new();
        for (benchmark, family) in (0..).zip(families) {
            members.entry(family).or_default().push(benchmark);
        }
        members.sort_by(|a, _, b, _| family_order(a, b));

        let mut by_family = IndexMap::new();
        for (family, benchmarks) in members {
            let mut all = self.scores(&benchmarks);
            for (tool, scores) in all.iter_mut().enumerate() {
                let runs = ScoreRows::runs(benchmarks.iter().map(|&benchmark| self.grid.at(tool, benchmark) as u32));
                scores.add_first(Statistic::Benchmarks, benchmarks.len(), runs);
            }
            by_family.insert(family, all);
        }
        by_family
    }
}
