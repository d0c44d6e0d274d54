//! The figures that take all tools at once: ranks, the virtual best, corrected p-values and families.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::grid::{Grid, SOLVED, family_order};
use super::score::{self, Figures, Pairing};
use super::tables::Maker;
use crate::data::Table;
use crate::recipe::Compare;
use crate::stats;

/// Sets each tool's rank and gives the tools, the best first: by PAR-k, else by solved and then the common measure.
pub fn rank(spec: &Compare, scores: &mut [Figures]) -> Vec<usize> {
    let standing = |figures: &Figures| {
        let number = |name: &str| figures.get(name).number();
        let by_solved = [-number("solved").unwrap_or(0.0), number("time_common").map_or(0.0, |x| spec.better.cost(x))];
        number(&score::par_name(spec)).map_or(by_solved, |par| [par, by_solved[0]])
    };
    let standings: Vec<[f64; 2]> = scores.iter().map(standing).collect();
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| {
        standings[a][0].total_cmp(&standings[b][0]).then(standings[a][1].total_cmp(&standings[b][1]))
    });
    for (tool, figures) in scores.iter_mut().enumerate() {
        let rows = figures.0[usize::from(SOLVED)].rows.clone();
        figures.add("rank", 1 + order.partition_point(|&other| standings[other] < standings[tool]), &rows);
        figures.0.rotate_right(1);
    }
    order
}

/// The figures of a tool that is, on each benchmark, the best of all.
pub fn virtual_best(grid: &Grid, spec: &Compare) -> Figures {
    let best = |benchmark: u32| {
        let places = (0..grid.tools.len()).map(|tool| grid.at(tool, benchmark));
        let solved = places.filter(|&at| grid.status[at] == SOLVED);
        solved
            .min_by(|&a, &b| spec.better.cost(grid.measure[a]).total_cmp(&spec.better.cost(grid.measure[b])))
            .unwrap_or(benchmark as usize) as u32
    };
    let mut figures = score::alone(grid, spec, &(0..grid.benchmark_count() as u32).map(best).collect::<Vec<_>>());
    figures.0.retain(|figure| {
        ["solved", "time_solved", "time_common", &score::par_name(spec)].contains(&figure.name.as_str())
    });
    figures.0.iter_mut().for_each(|figure| figure.is_bucket = false);
    figures
}

/// A comparison's grid, and each tool but the baseline set against it.
pub struct Scorer<'a> {
    pub grid: &'a Grid,
    pub spec: &'a Compare,
    pub rivals: Vec<usize>,
    pub pairings: Vec<Vec<Pairing>>,
}

impl Scorer<'_> {
    /// The figures of every tool on some benchmarks.
    pub fn scores(&self, benchmarks: &[u32]) -> Vec<Figures> {
        let (grid, spec) = (self.grid, self.spec);
        let score = |tool: usize| {
            let mut figures = score::alone(
                grid,
                spec,
                &benchmarks.iter().map(|&benchmark| grid.at(tool, benchmark) as u32).collect::<Vec<_>>(),
            );
            match self.rivals.binary_search(&tool) {
                Ok(rival) => {
                    let numbered = |&benchmark: &u32| {
                        (grid.at(rival, benchmark) as u32, &self.pairings[rival][benchmark as usize])
                    };
                    figures
                        .0
                        .extend(score::against_baseline(spec, &benchmarks.iter().map(numbered).collect::<Vec<_>>()).0);
                }
                Err(_) if !self.rivals.is_empty() => {
                    let solved = figures.0[usize::from(SOLVED)].rows.clone();
                    figures.add("speedup", (!solved.is_empty()).then_some(1.0), &solved);
                }
                Err(_) => {}
            }
            figures
        };
        let mut scores: Vec<Figures> = (0..grid.tools.len()).into_par_iter().map(score).collect();
        let corrected = stats::holm(&scores.iter().map(|figures| figures.get("p").number()).collect::<Vec<_>>());
        for (figures, p) in scores.iter_mut().zip(corrected) {
            figures
                .0
                .iter_mut()
                .filter(|figure| figure.name == "p_holm")
                .for_each(|figure| figure.value = crate::data::Cell::from(p).to_value());
        }
        scores
    }

    pub fn by_family(&self, maker: &Maker, families: &[String], shown: &[usize], runs: &Arc<Table>) -> Table {
        let mut members: IndexMap<&str, Vec<u32>> = IndexMap::new();
        (0..).zip(families).for_each(|(benchmark, family)| members.entry(family).or_default().push(benchmark));
        members.sort_by(|a, _, b, _| family_order(a, b));
        let sized = |benchmarks: &Vec<u32>| {
            let mut scores = self.scores(benchmarks);
            for figures in &mut scores {
                figures.add("benchmarks", benchmarks.len(), &Arc::default());
                figures.0.rotate_right(1);
            }
            scores
        };
        let scores: Vec<Vec<Figures>> = members.values().map(sized).collect();
        let rows = members.keys().zip(&scores).flat_map(|(family, scores)| {
            shown.iter().map(|&tool| (vec![*family, &self.grid.tools[tool]], &scores[tool]))
        });
        maker.summary("families", &["family", "tool"], &rows.collect::<Vec<_>>(), runs)
    }
}
