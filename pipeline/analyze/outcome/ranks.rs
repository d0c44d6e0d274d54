//! The order of outcomes, by which one wins among repeats.

use crate::base::diagnostic::Code;
use crate::frame::{Outcome, Outcomes};
use crate::sniff::status::{Meaning, looks_failed, meaning};

pub fn place_in(priority: &[String], outcome: &Outcome) -> Option<usize> {
    let status = outcome.status.cell().to_string();
    priority.iter().position(|listed| listed.eq_ignore_ascii_case(status.trim()))
}

/// Less is better. Outcomes of one standing are averaged together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    lacks_status: bool,
    place: usize,
    failed: bool,
    is_over_limit: bool,
    /// Its status, unless it is a plain success like any other.
    status: Option<String>,
}

pub fn rank(outcomes: &mut Outcomes, priority: &[String]) {
    let has_status = outcomes.status_column.is_some();
    let last_success = priority.iter().rposition(|status| meaning(status) == Meaning::Success);
    let last_but_failures = priority.iter().rposition(|status| !looks_failed(status));
    let standing = |outcome: &Outcome| {
        let status = outcome.status.cell();
        let place = match (place_in(priority, outcome), last_success) {
            _ if outcome.is_over_limit => last_but_failures.unwrap_or(0),
            (Some(place), _) => place,
            (None, Some(place)) if !outcome.failed && outcome.doubt.is_none() => place,
            (None, _) => priority.len() + usize::from(outcome.failed),
        };
        let is_unknown = outcome.doubt.as_ref().is_some_and(|doubt| doubt.code == Code::UnrecognisedStatus);
        let stands_apart = has_status && (outcome.failed || is_unknown);
        Standing {
            lacks_status: has_status && status.is_null() && (outcome.failed || is_unknown || !priority.is_empty()),
            place,
            failed: outcome.failed,
            is_over_limit: outcome.is_over_limit,
            status: stands_apart.then(|| status.to_string().to_lowercase()),
        }
    };
    let standings: Vec<Standing> = outcomes.kinds.iter().map(standing).collect();
    let mut sorted: Vec<&Standing> = standings.iter().collect();
    sorted.sort();
    for (outcome, standing) in outcomes.kinds.iter_mut().zip(&standings) {
        outcome.rank = sorted.partition_point(|other| *other < standing);
    }
}
