//! `--fail-above`.

use serde::Serialize;

use super::plan::Outcome;
use crate::analyze::compare::{Change, Verdict};
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::frame::Better;

/// So many are named in the error.
const MOST_NAMED: usize = 20;

/// `5%` as 0.05.
pub fn share(text: &str) -> Result<f64, String> {
    let percent = text.trim().strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    percent
        .filter(|percent| *percent >= 0.0 && percent.is_finite())
        .map(|percent| percent / 100.0)
        .ok_or_else(|| "expected a percentage with its sign, such as 5%".to_owned())
}

#[derive(Serialize)]
pub struct Regression {
    tool: String,
    benchmark: String,
    metric: String,
    reason: String,
}

/// Why a change fails the gate. Without a direction, any large one does.
fn reason(change: &Change, better: Option<Better>, most: f64) -> Option<String> {
    if change.verdict == Verdict::ToolFailed {
        return Some("it failed".to_owned());
    }
    if change.tool.failures > 0 && change.baseline.failures == 0 && change.baseline.value.is_some() {
        return Some(format!("{} without a result", counted(change.tool.failures, "run")));
    }
    let relative = change.relative()?;
    let loss = better.map_or(relative.abs(), |better| better.cost(relative));
    // Exactly 5% is not above 5%, whatever the division leaves over.
    if loss <= most + 1e-12 {
        return None;
    }
    let size = if relative.is_finite() { format!("{:+.2}%", 100.0 * relative) } else { "a change from 0".to_owned() };
    match (change.verdict, better) {
        (Verdict::NotSignificant, _) => None,
        (Verdict::TooFew, _) => Some(format!("{size}, with too few samples to test")),
        (_, None) => Some(format!("{size}, and nothing says which end is good; --better does")),
        (_, Some(_)) => Some(size),
    }
}

pub fn regressions(outcome: &Outcome, most: f64) -> Vec<Regression> {
    let mut regressions = Vec::new();
    for part in outcome.parts() {
        let grid = &part.comparison.grid;
        for rival in &part.comparison.rivals {
            for (benchmark, change) in grid.benchmarks().zip(&rival.changes) {
                regressions.extend(reason(change, part.measure.better, most).map(|reason| Regression {
                    tool: grid.tools[rival.tool].clone(),
                    benchmark: outcome.full_name(&grid.benchmark_name(benchmark)).to_owned(),
                    metric: part.measure.name.clone(),
                    reason,
                }));
            }
        }
    }
    regressions
}

pub fn check(regressions: &[Regression]) -> Result<()> {
    if regressions.is_empty() {
        return Ok(());
    }
    let mut message = format!("--fail-above met {}", counted(regressions.len(), "regression"));
    for Regression { tool, benchmark, metric, reason } in regressions.iter().take(MOST_NAMED) {
        message += &format!("\n{metric} of {benchmark} in {tool}: {reason}");
    }
    Err(Diagnostic::new(Code::Regression, message))
}
