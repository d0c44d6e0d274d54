//! Correcting p-values for the number of tests. Those that could not be made do not count.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, schemars::JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Correction {
    #[default]
    None,
    /// Holm's, which bounds the chance of any false finding.
    Holm,
    /// Benjamini and Hochberg's, which bounds the share of false findings.
    Bh,
}

impl Correction {
    pub fn word(self) -> &'static str {
        match self {
            Correction::None => "none",
            Correction::Holm => "holm",
            Correction::Bh => "bh",
        }
    }

    pub fn apply(self, p_values: &[Option<f64>]) -> Vec<Option<f64>> {
        match self {
            Correction::None => p_values.to_vec(),
            Correction::Holm => holm(p_values),
            Correction::Bh => benjamini_hochberg(p_values),
        }
    }
}

/// Each test's position and p, the least first.
fn ascending(p_values: &[Option<f64>]) -> Vec<(usize, f64)> {
    let mut tests: Vec<(usize, f64)> = p_values.iter().enumerate().filter_map(|(at, p)| Some((at, (*p)?))).collect();
    tests.sort_by(|a, b| a.1.total_cmp(&b.1));
    tests
}

pub fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let tests = ascending(p_values);
    let mut corrected = vec![None; p_values.len()];
    let mut highest: f64 = 0.0;
    for (rank, &(at, p)) in tests.iter().enumerate() {
        highest = highest.max(p * (tests.len() - rank) as f64).min(1.0);
        corrected[at] = Some(highest);
    }
    corrected
}

fn benjamini_hochberg(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let tests = ascending(p_values);
    let mut corrected = vec![None; p_values.len()];
    let mut lowest: f64 = 1.0;
    for (rank, &(at, p)) in tests.iter().enumerate().rev() {
        lowest = lowest.min(p * tests.len() as f64 / (rank + 1) as f64);
        corrected[at] = Some(lowest);
    }
    corrected
}
