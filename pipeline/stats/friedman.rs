//! Ranking some tools on each of many benchmarks, and Friedman's test of whether they differ.

use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::ranks::mean_ranks;

pub struct Ranking {
    /// For each tool; the least cost has rank 1.
    pub mean_ranks: Vec<f64>,
    /// `None` if all tools tie on every benchmark.
    pub statistic: Option<f64>,
    /// By the chi-squared approximation.
    pub p: Option<f64>,
}

/// Each benchmark has a cost for every tool.
pub fn friedman(benchmarks: &[Vec<f64>]) -> Option<Ranking> {
    let tools = benchmarks.first()?.len();
    let middle = (tools as f64 + 1.0) / 2.0;
    let mut sums = vec![0.0; tools];
    let mut variation = 0.0;
    for costs in benchmarks {
        for (sum, rank) in sums.iter_mut().zip(mean_ranks(costs)) {
            *sum += rank;
            variation += (rank - middle).powi(2);
        }
    }
    // Dividing by the ranks' own variation corrects for ties.
    let count = benchmarks.len() as f64;
    let between: f64 = sums.iter().map(|sum| (sum - count * middle).powi(2)).sum();
    let statistic = (variation > 0.0).then(|| (tools as f64 - 1.0) * between / variation);
    let p = statistic.and_then(|statistic| Some(ChiSquared::new(tools as f64 - 1.0).ok()?.sf(statistic)));
    Some(Ranking { mean_ranks: sums.iter().map(|sum| sum / count).collect(), statistic, p })
}
