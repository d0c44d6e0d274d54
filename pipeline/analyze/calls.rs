//! The calls of statistics in a value's SQL, such as `median(time)` or `avg(load + query) FILTER (WHERE n > 1)`.

use std::ops::Range;

use crate::base::sql::tokens::{self, Kind, Token};
use crate::stats::Aggregate;

pub struct Call {
    pub bytes: Range<usize>,
    /// `None` for the standard deviation, which is in its measure's unit too.
    pub aggregate: Option<Aggregate>,
    /// As an expression on one row, which is NULL for the rows that a filter leaves out.
    pub measure: String,
    pub is_filtered: bool,
}

/// The position of the `)` that closes the `(` at `open`, unless a second argument or a parameter comes first.
fn closing(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    let length = tokens[open..].iter().position(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0 || (depth == 1 && token.is(",")) || token.kind == Kind::Parameter
    })?;
    Some(open + length).filter(|&end| tokens[end].is(")"))
}

fn call_at(sql: &str, tokens: &[Token], at: usize) -> Option<Call> {
    let name = tokens[at].text.to_lowercase().replace("avg", "mean");
    let mut known = Aggregate::AVERAGES.into_iter().chain([Aggregate::Min, Aggregate::Max, Aggregate::Sum]);
    let aggregate = known.find(|aggregate| aggregate.name() == name);
    if (aggregate.is_none() && name != "stddev") || !tokens.get(at + 1)?.is("(") {
        return None;
    }
    let between = |before: usize, after: usize| sql[tokens[before].end()..tokens[after].start].trim();
    let mut end = closing(tokens, at + 1)?;
    let mut measure = between(at + 1, end).to_owned();
    let is_filtered = matches!(&tokens[end + 1..], [filter, _, _, _, ..] if filter.is("filter"));
    if is_filtered {
        let keyword = end + 3;
        end = closing(tokens, end + 2).filter(|&end| end > keyword)?;
        measure = format!("iif({}, {measure}, NULL)", between(keyword, end));
    }
    Some(Call { bytes: tokens[at].start..tokens[end].end(), aggregate, measure, is_filtered })
}

/// The outermost calls, unless the SQL takes other rows than its section's.
pub fn calls(sql: &str) -> Vec<Call> {
    let tokens = tokens::tokens(sql);
    let mut calls: Vec<Call> = Vec::new();
    if tokens.iter().any(|token| token.is_any(&["select", "over", "distinct"])) {
        return calls;
    }
    for at in 0..tokens.len() {
        if calls.last().is_none_or(|before| before.bytes.end <= tokens[at].start) {
            calls.extend(call_at(sql, &tokens, at));
        }
    }
    calls
}

/// The call that is all of the SQL.
pub fn only_call(sql: &str) -> Option<Call> {
    calls(sql).pop().filter(|call| &sql[call.bytes.clone()] == sql.trim())
}
