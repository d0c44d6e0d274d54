//! Two-sided rank tests, by the normal approximation with the correction for ties.

use statrs::distribution::{ContinuousCDF, Normal};

#[derive(Clone, Copy, Debug)]
pub struct RankTest {
    pub statistic: f64,
    pub p: f64,
}

/// The sum of the ranks of the flagged values, and the sum of t^3 - t over groups of t equal values.
fn rank_sum(mut values: Vec<(f64, bool)>) -> (f64, f64) {
    values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut before, mut sum, mut ties) = (0.0, 0.0, 0.0);
    for tied in values.chunk_by(|a, b| a.0 == b.0) {
        let count = tied.len() as f64;
        sum += (before + (count + 1.0) / 2.0) * tied.iter().filter(|value| value.1).count() as f64;
        ties += count.powi(3) - count;
        before += count;
    }
    (sum, ties)
}

fn two_sided(distance: f64, variance: f64) -> Option<f64> {
    (variance > 0.0).then(|| (2.0 * Normal::standard().sf(distance / variance.sqrt())).min(1.0))
}

/// The signed-rank test. Equal pairs are dropped; the statistic is the smaller rank sum.
pub fn wilcoxon(pairs: &[(f64, f64)]) -> Option<RankTest> {
    let signed = |&(a, b): &(f64, f64)| {
        // 0.3 - 0.1 and 0.5 - 0.3 are a tie, which they are not as doubles.
        let scale = 10f64.powi(12 - a.abs().max(b.abs()).log10().floor().clamp(-280.0, 280.0) as i32);
        let size = ((a - b).abs() * scale).round() / scale;
        (size > 0.0).then_some((size, a > b))
    };
    let differences: Vec<_> = pairs.iter().filter_map(signed).collect();
    let n = differences.len() as f64;
    let (positive, ties) = rank_sum(differences);
    let all = n * (n + 1.0) / 2.0;
    let statistic = positive.min(all - positive);
    Some(RankTest { statistic, p: two_sided(all / 2.0 - statistic, all * (2.0 * n + 1.0) / 12.0 - ties / 48.0)? })
}

/// The U test with the continuity correction. The statistic is that of the flagged sample.
pub fn mann_whitney(values: Vec<(f64, bool)>) -> Option<RankTest> {
    let (n, first) = (values.len() as f64, values.iter().filter(|value| value.1).count() as f64);
    let product = first * (n - first);
    let (sum, ties) = rank_sum(values);
    let statistic = sum - first * (first + 1.0) / 2.0;
    let variance = product / 12.0 * (n + 1.0 - ties / (n * (n - 1.0)));
    Some(RankTest { statistic, p: two_sided((statistic - product / 2.0).abs() - 0.5, variance)? })
}

/// Holm's correction over the tests that could be made.
pub fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut tests: Vec<(usize, f64)> = p_values.iter().enumerate().filter_map(|(at, p)| Some((at, (*p)?))).collect();
    tests.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (mut corrected, mut highest) = (vec![None; p_values.len()], 0f64);
    for (rank, &(at, p)) in tests.iter().enumerate() {
        highest = highest.max(p * (tests.len() - rank) as f64).min(1.0);
        corrected[at] = Some(highest);
    }
    corrected
}
