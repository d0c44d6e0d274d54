//! The calls of statistics in a value's SQL, such as `median(time)` or `avg(load + query) FILTER (WHERE n > 1)`.

use std::ops::Range;

use crate::base::sql::select::AVERAGES;
use crate::base::sql::tokens::{self, Kind, Token};
use crate::stats::Aggregate;

pub struct Call<'a> {
    pub bytes: Range<usize>,
    /// `None` for the standard deviation, which is in its measure's unit too.
    pub aggregate: Option<Aggregate>,
    pub measure: &'a str,
    pub filter: Option<&'a str>,
}

/// The position of the `)` that closes the `(` at `open`, unless a second argument comes first.
fn closing(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    let length = tokens[open..].iter().position(|token| {
        depth += token.nesting();
        depth == 0 || (depth == 1 && token.is(","))
    })?;
    Some(open + length).filter(|&end| tokens[end].is(")"))
}

fn call_at<'a>(sql: &'a str, tokens: &[Token], at: usize) -> Option<Call<'a>> {
    let name = tokens[at].text.to_lowercase().replace("avg", "mean").replace("total", "sum");
    let mut known = Aggregate::AVERAGES.into_iter().chain([Aggregate::Min, Aggregate::Max, Aggregate::Sum]);
    let aggregate = known.find(|aggregate| aggregate.name() == name);
    if (aggregate.is_none() && name != "stddev") || !tokens.get(at + 1)?.is("(") {
        return None;
    }
    let between = |before: usize, after: usize| sql[tokens[before].end()..tokens[after].start].trim();
    let mut end = closing(tokens, at + 1)?;
    let measure = between(at + 1, end);
    if tokens[at + 2..end].iter().any(|token| token.kind == Kind::Parameter || token.is("distinct")) {
        return None;
    }
    let mut filter = None;
    if tokens.get(end + 1).is_some_and(|token| token.is("filter")) && tokens.get(end + 3)?.is("where") {
        let keyword = end + 3;
        end = closing(tokens, end + 2).filter(|&end| end > keyword)?;
        filter = Some(between(keyword, end));
    }
    Some(Call { bytes: tokens[at].start..tokens[end].end(), aggregate, measure, filter })
}

/// The outermost calls over the section's own rows. There are none beside a window, a `WITH` or an average in a subquery,
/// as those weigh rows.
pub fn calls(sql: &str) -> Vec<Call<'_>> {
    let tokens = tokens::tokens(sql);
    let mut calls: Vec<Call> = Vec::new();
    // How deep in a subquery each token is.
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        depth = if depth > 0 { depth + token.nesting() } else { token.is("select").into() };
        let averages = token.is_any(&AVERAGES) && tokens.get(at + 1).is_some_and(|next| next.is("("));
        if calls.last().is_some_and(|before| token.start < before.bytes.end) {
            continue;
        }
        if token.is_any(&["over", "with"]) || (depth > 0 && averages) {
            return Vec::new();
        }
        if depth == 0 {
            calls.extend(call_at(sql, &tokens, at));
        }
    }
    calls
}

/// The call that is all of the SQL, but for any rounding.
pub fn only_call(sql: &str) -> Option<Call<'_>> {
    let call = calls(sql).pop()?;
    let around = [&sql[..call.bytes.start], &sql[call.bytes.end..]].concat();
    let rounds = |token: &Token| token.kind == Kind::Number || token.is_any(&["round", "(", ",", ")"]);
    tokens::tokens(&around).iter().all(rounds).then_some(call)
}

impl<'a> Call<'a> {
    /// The name of the column that is all of its measure.
    pub fn column(&self) -> Option<&'a str> {
        if let [only] = tokens::tokens(self.measure)[..] { only.name() } else { None }
    }
}
