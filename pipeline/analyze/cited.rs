//! Whether two values that a formula cites with `val` can be set against each other.

use std::sync::Arc;

use super::Engine;
use super::calls::{Call, calls, only_call};
use super::columns::{converts, named_in};
use super::each::{Group, GroupRows};
use super::pairing::{Term, are_of_other_tools, unshared, unshared_benchmark};
use super::suspects::{is_expense, lost_outcome};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::sql::tokens::{Token, has_any, tokens};
use crate::frame::unit::Unit;
use crate::frame::{Outcomes, Provenance, Table};
use crate::recipe::ValueSpec;
use crate::stats::Aggregate;

/// How a value was taken over rows, for a formula that sets it against another.
#[derive(Clone)]
pub struct Taken {
    is: String,
    condition: Option<String>,
    group: Group,
    table: Arc<Table>,
    outcomes: Arc<Outcomes>,
    unit: Option<String>,
    /// That of its average. A sum takes all rows.
    pub counted: Option<Provenance>,
}

impl Taken {
    pub fn new(is: &str, spec: &ValueSpec, found: &GroupRows, group: &Group, outcomes: &Arc<Outcomes>) -> Self {
        let column = only_call(is).and_then(|call| found.table.find(call.column()?));
        Self {
            is: is.to_owned(),
            condition: found.condition.clone(),
            group: group.clone(),
            table: found.table.clone(),
            outcomes: outcomes.clone(),
            unit: spec.unit.clone().or(column.and_then(|column| column.unit.clone())),
            counted: None,
        }
    }

    /// For a value whose formula cites no other than this one.
    pub fn cited_by(&self, is: &str, spec: &ValueSpec) -> Self {
        let kept = self.unit.clone().filter(|_| !has_any(is, &["*", "/"]));
        Self { unit: spec.unit.clone().or(kept), ..self.clone() }
    }

    /// A failed run among `rows`, which counts in what was spent, but must win no comparison.
    fn spent_on_failure(&self, rows: &[u32]) -> Option<u32> {
        let are_chosen = self.condition.as_ref().is_some_and(|condition| self.outcomes.are_named_in(condition))
            && !rows.iter().any(|&row| self.outcomes.succeeded(row));
        rows.iter().copied().find(|&row| !self.outcomes.succeeded(row)).filter(|_| is_expense(&self.is) && !are_chosen)
    }
}

/// Whether a formula divides, subtracts or compares the values that it cites.
fn sets_against(formula: &str) -> bool {
    let tokens = tokens(formula);
    let has = |gap: &[Token], any: &[&str]| gap.iter().any(|token| token.is_any(any));
    let gaps = Vec::from_iter(tokens.split(|token| token.is("val")).skip(1));
    let between = gaps.split_last().map_or(&[][..], |(_, between)| between);
    !has(&tokens, &["+"]) && between.iter().any(|gap| has(gap, &["/", "-", "<", ">"]) && !has(gap, &["and", "or", "|"]))
}

fn unlike_values(formula: &str, [first, other]: [&Taken; 2]) -> Option<Diagnostic> {
    let (first, other) = first.unit.as_ref().zip(other.unit.as_ref())?;
    let needed = Unit::any(first).factor_to(&Unit::any(other))?;
    // Only in a plain quotient is it sure which of the two a factor belongs to.
    let is_converted =
        converts(formula, needed) || (has_any(formula, &["-", "<", ">", "="]) && converts(formula, 1.0 / needed));
    let message = format!("a value in {first} meets one in {other}");
    let help =
        format!("multiply the one in {first} by {needed:?}, in place of any other factor that is meant to convert it");
    (!is_converted).then(|| Diagnostic::new(Code::UnlikeUnits, message).help(help))
}

impl Engine<'_> {
    /// Checks a formula that sets just two other values of runs against each other. `uses` are the keys of all that it cites.
    pub(super) fn check_pairing_of_values(&mut self, formula: &str, uses: &[String]) {
        if !sets_against(formula) {
            return;
        }
        let has_rows = |key: &String| self.named_values.0.get(key).is_some_and(|value| value.provenance.rows.is_some());
        let of_runs = uses.iter().filter(|&key| has_rows(key) || self.taken.contains_key(key));
        let [Some(a), Some(b)] = &Vec::from_iter(of_runs.map(|key| self.taken.get(key).cloned()))[..] else { return };
        self.check_cited(formula, [a, b]);
    }

    fn check_cited(&mut self, formula: &str, [a, b]: [&Taken; 2]) {
        if let Some(doubt) = unlike_values(formula, [a, b]) {
            self.warnings.add(doubt);
        }
        let [Some(call), Some(other_call)] = &[a, b].map(|taken| calls(&taken.is).pop()) else { return };
        let (Some(first), Some(other)) = (self.term_of(a, call), self.term_of(b, other_call)) else { return };
        for (taken, term) in [(a, &first), (b, &other)] {
            if let Some(row) = taken.spent_on_failure(&term.rows)
                && are_of_other_tools([&first, &other])
            {
                self.warnings.add(lost_outcome(&taken.table, &taken.outcomes, term.measure, row));
            }
        }
        if a.table.name == b.table.name {
            self.check_pair(&[formula, &a.is, &b.is].join(", "), &a.outcomes, [&first, &other]);
        } else if let Some(name) = unshared([&first, &other], &[]) {
            self.warnings.add(unshared_benchmark(&name));
        }
    }

    /// The same, for a value whose own sum or average meets one that it cites, as in `val('base') / sum(time)`.
    pub(super) fn check_pairing_with_own(&mut self, key: &str, formula: &str, uses: &[String]) {
        let [cited] = uses else { return };
        let (Some(mut own), Some(cited)) = (self.taken.get(key).cloned(), self.taken.get(cited).cloned()) else {
            return;
        };
        let Some(call) = calls(formula).pop() else { return };
        // The section's `unit` is that of the result.
        own.unit = call.column().and_then(|name| own.table.find(name)?.unit.clone());
        let (before, after) = (&formula[..call.bytes.start], &formula[call.bytes.end..]);
        let as_if_cited = format!("{before} val() {after}");
        if sets_against(&as_if_cited) {
            self.check_cited(&as_if_cited, if has_any(before, &["val"]) { [&cited, &own] } else { [&own, &cited] });
        }
    }

    fn term_of<'a>(&mut self, taken: &'a Taken, call: &'a Call) -> Option<Term<'a>> {
        let condition = taken.condition.as_deref();
        let mut term = self.term(call, &taken.table, condition, &taken.group)?;
        term.named.extend(named_in(&taken.table, condition.unwrap_or("")));
        if let Some(Provenance { rows: Some(counted), left_out, .. }) = &taken.counted {
            let counted = foldhash::HashSet::from_iter(counted.rows.iter());
            term.rows.retain(|row| counted.contains(row));
            // A median ranks failed runs too.
            if call.aggregate == Some(Aggregate::Median) {
                term.rows.extend(left_out.iter().map(|&(row, _)| row));
            }
        }
        Some(term)
    }
}
