//! Making one point, with the ends of its band or error bar, of the rows that share it.

use super::canvas::Canvas;
use crate::data::{Cell, Column};
use crate::recipe::Spread;
use crate::{cells, stats};

pub struct Estimator<'a> {
    pub y: &'a Column,
    /// Columns for the lower and the upper end.
    pub ends: Option<(&'a Column, &'a Column)>,
    pub error: Option<&'a Column>,
    pub spread: Spread,
}

pub struct Estimate {
    pub mean: f64,
    pub ends: Option<[f64; 2]>,
}

impl Estimator<'_> {
    pub fn estimate(&self, canvas: &mut Canvas, series: &str, x: Cell, rows: &[u32]) -> Option<Estimate> {
        let values = self.y.numbers_in(rows);
        let mean = stats::mean(&values)?;
        let around = |margin: Option<f64>| margin.map(|margin| [mean - margin, mean + margin]);
        let between = |low: &[f64], high: &[f64]| Some([stats::min(low)?, stats::max(high)?]);
        let (ends, what) = match (self.ends, self.error, self.spread) {
            (Some((low, high)), ..) => (between(&low.numbers_in(rows), &high.numbers_in(rows)), ""),
            (_, Some(error), _) => (around(stats::max(&error.numbers_in(rows))), ""),
            _ if values.len() == 1 => (None, ""),
            (.., Spread::None) => (None, ""),
            (.., Spread::Range) => (between(&values, &values), ", with their least and greatest"),
            (.., Spread::Stddev) => (around(stats::stddev(&values)), ", with their standard deviation"),
            (.., Spread::Ci) => (stats::mean_interval(&values, 0.95, stats::Method::T, 0), ", with its 95% t interval"),
        };
        if values.len() > 1 {
            canvas.note(format!("Runs that share a point are shown as their mean{what}."));
        }
        let numbers = cells![x, mean, ends.map(|[low, _]| low), ends.map(|[_, high]| high), values.len()];
        canvas.record("x y low high n", series, &numbers);
        Some(Estimate { mean, ends })
    }
}
