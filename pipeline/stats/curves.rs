//! Curves through samples: a least-squares line and a density.

use super::{Sum, mean, quantile, stddev};

#[derive(Debug, PartialEq)]
pub struct Line {
    pub slope: f64,
    pub intercept: f64,
    /// The share of the variance that it explains; `None` if there is no variance.
    pub r_squared: Option<f64>,
}

/// `None` unless the points have two different x.
pub fn least_squares(xs: &[f64], ys: &[f64]) -> Option<Line> {
    let mean_x = mean(xs)?;
    let mean_y = mean(ys)?;
    if xs.iter().all(|&x| x == xs[0]) {
        return None;
    }
    let xx = Sum::of(xs.iter().map(|x| (x - mean_x).powi(2)));
    let yy = Sum::of(ys.iter().map(|y| (y - mean_y).powi(2)));
    let xy = Sum::of(xs.iter().zip(ys).map(|(x, y)| (x - mean_x) * (y - mean_y)));
    let slope = xy / xx;
    let r_squared = if yy > 0.0 { Some(slope * xy / yy) } else { None };
    slope.is_finite().then_some(Line { slope, intercept: mean_y - slope * mean_x, r_squared })
}

/// Silverman's rule of thumb, as R's `bw.nrd0`. `None` if the values do not differ.
pub fn bandwidth(sorted: &[f64]) -> Option<f64> {
    let deviation = stddev(sorted)?;
    let of_quartiles = (quantile(sorted, 0.75)? - quantile(sorted, 0.25)?) / 1.34;
    let spread = if of_quartiles > 0.0 { deviation.min(of_quartiles) } else { deviation };
    let bandwidth = 0.9 * spread * (sorted.len() as f64).powf(-0.2);
    (bandwidth > 0.0 && bandwidth.is_finite()).then_some(bandwidth)
}

/// The Gaussian kernel density of sorted values at one place.
pub fn density(sorted: &[f64], bandwidth: f64, at: f64) -> f64 {
    // Further values add less than a millionth of their weight.
    let reach = 5.5 * bandwidth;
    let near = &sorted[sorted.partition_point(|&x| x < at - reach)..sorted.partition_point(|&x| x <= at + reach)];
    let weights: f64 = near.iter().map(|x| (-0.5 * ((x - at) / bandwidth).powi(2)).exp()).sum();
    weights / (sorted.len() as f64 * bandwidth * std::f64::consts::TAU.sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anscombes_first_set_has_its_published_line() {
        let xs = [10.0, 8.0, 13.0, 9.0, 11.0, 14.0, 6.0, 4.0, 12.0, 7.0, 5.0];
        let ys = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68];
        let Line { slope, intercept, r_squared } = least_squares(&xs, &ys).unwrap();
        assert_eq!(format!("{slope:.3} {intercept:.2} {:.2}", r_squared.unwrap()), "0.500 3.00 0.67");
        assert_eq!(least_squares(&[0.1; 3], &[1.0, 2.0, 3.0]), None);
    }

    #[test]
    fn a_density_is_the_mean_of_normal_ones() {
        // The standard normal density is 0.24197 at 1.
        assert_eq!(format!("{:.5}", density(&[-1.0, 1.0], 1.0, 0.0)), "0.24197");
        // 0.9 × (2 / 1.34) × 5^-0.2
        assert_eq!(format!("{:.4}", bandwidth(&[1.0, 2.0, 3.0, 4.0, 5.0]).unwrap()), "0.9736");
    }
}
