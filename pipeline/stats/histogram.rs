//! Values that each occur some number of times.

use super::{Sum, kept_within};

pub struct Histogram {
    /// Sorted.
    values: Vec<f64>,
    counts: Vec<u32>,
}

impl Histogram {
    pub fn new(bins: impl Iterator<Item = (f64, u32)>) -> Self {
        let mut bins: Vec<(f64, u32)> = bins.filter(|&(_, count)| count > 0).collect();
        bins.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (values, counts) = bins.into_iter().unzip();
        Self { values, counts }
    }

    pub fn count(&self) -> u64 {
        self.counts.iter().copied().map(u64::from).sum()
    }

    fn total(&self, of: impl Fn(f64) -> f64) -> f64 {
        Sum::of(self.values.iter().zip(&self.counts).map(|(&x, &count)| of(x) * f64::from(count)))
    }

    pub fn mean(&self) -> Option<f64> {
        kept_within(&self.values, self.total(|x| x) / self.count() as f64)
    }

    pub fn stddev(&self) -> Option<f64> {
        let mean = self.mean()?;
        (self.count() > 1).then(|| (self.total(|x| (x - mean).powi(2)) / (self.count() - 1) as f64).sqrt())
    }

    /// The value at a position, from 0, if each were listed as often as it occurs.
    fn at(&self, position: u64) -> Option<f64> {
        let mut passed = 0;
        for (&value, &count) in self.values.iter().zip(&self.counts) {
            passed += u64::from(count);
            if position < passed {
                return Some(value);
            }
        }
        None
    }

    pub fn median(&self) -> Option<f64> {
        let count = self.count();
        Some(self.at(count.checked_sub(1)? / 2)?.midpoint(self.at(count / 2)?))
    }

    pub fn min(&self) -> Option<f64> {
        self.values.first().copied()
    }

    pub fn max(&self) -> Option<f64> {
        self.values.last().copied()
    }
}
