//! How two series of numbers go together.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{Sum, mean, ranks::mean_ranks};

#[derive(Clone, Copy, Debug)]
pub struct Correlation {
    pub coefficient: f64,
    /// Two-sided, by Student's t; `None` for two points.
    pub p: Option<f64>,
}

/// `None` if either series does not vary.
pub fn pearson(xs: &[f64], ys: &[f64]) -> Option<Correlation> {
    let (mean_x, mean_y) = (mean(xs)?, mean(ys)?);
    let spread = |values: &[f64], mean: f64| Sum::of(values.iter().map(|x| (x - mean).powi(2))).sqrt();
    let products = Sum::of(xs.iter().zip(ys).map(|(x, y)| (x - mean_x) * (y - mean_y)));
    let coefficient = (products / spread(xs, mean_x) / spread(ys, mean_y)).clamp(-1.0, 1.0);
    if !coefficient.is_finite() {
        return None;
    }
    let freedom = xs.len() as f64 - 2.0;
    let t = coefficient.abs() * (freedom / (1.0 - coefficient * coefficient)).sqrt();
    let p = StudentsT::new(0.0, 1.0, freedom).ok().map(|law| if t.is_finite() { 2.0 * law.sf(t) } else { 0.0 });
    Some(Correlation { coefficient, p })
}

pub fn spearman(xs: &[f64], ys: &[f64]) -> Option<Correlation> {
    pearson(&mean_ranks(xs), &mean_ranks(ys))
}
