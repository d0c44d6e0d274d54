//! Confidence intervals of a mean and of a median.

use serde::Deserialize;
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

use super::{logarithms, mean, quantile, sorted, stddev};

const RESAMPLES: usize = 2000;

/// How a confidence interval is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Student's t.
    #[default]
    T,
    /// Percentiles of 2000 seeded resamples.
    Bootstrap,
}

pub fn mean_interval(values: &[f64], level: f64, method: Method, seed: u64) -> Option<[f64; 2]> {
    let centre = mean(values)?;
    let deviation = stddev(values)?;
    let n = values.len();
    let tail = (1.0 - level) / 2.0;
    if !(tail > 0.0 && tail < 0.5) {
        return None;
    }
    match method {
        _ if deviation == 0.0 => Some([centre; 2]),
        Method::T => {
            let t = StudentsT::new(0.0, 1.0, (n - 1) as f64).ok()?.inverse_cdf(1.0 - tail);
            let margin = t * deviation / (n as f64).sqrt();
            Some([centre - margin, centre + margin])
        }
        Method::Bootstrap => {
            // Sorted, so that the order of the rows does not change the draws.
            let values = sorted(values);
            let mut random = fastrand::Rng::with_seed(seed);
            let mut resample = || (0..n).map(|_| values[random.u64(..n as u64) as usize]).sum::<f64>() / n as f64;
            let means = sorted(&(0..RESAMPLES).map(|_| resample()).collect::<Vec<_>>());
            Some([quantile(&means, tail)?, quantile(&means, 1.0 - tail)?])
        }
    }
}

pub fn geomean_interval(values: &[f64], level: f64, method: Method, seed: u64) -> Option<[f64; 2]> {
    let [low, high] = mean_interval(&logarithms(values)?, level, method, seed)?;
    Some(if low == high { [super::geomean(values)?; 2] } else { [low.exp2(), high.exp2()] })
}

/// Between two of the values, whatever their distribution. `None` if they are too few: 95% takes six.
pub fn median_interval(values: &[f64], level: f64) -> Option<[f64; 2]> {
    let below_median = Binomial::new(0.5, values.len() as u64).ok()?;
    let tail = (1.0 - level) / 2.0;
    let ranks = Vec::from_iter(0..values.len() as u64 / 2);
    let left_out = ranks.partition_point(|&rank| below_median.cdf(rank) <= tail).checked_sub(1)?;
    let sorted = sorted(values);
    Some([sorted[left_out], sorted[sorted.len() - 1 - left_out]])
}
