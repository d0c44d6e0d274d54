//! Keeping `IN` away from the tables' hash indexes.
//!
//! SQLite offers a virtual table each `IN` as an equality, without the collation and the affinity that it really has,
//! and a part of a row value cannot even be told from the key of a join. As `x IN (...) <> 0`, it is evaluated by
//! SQLite alone.

use crate::base::sql::tokens::{Kind, Token, tokens};

/// It has the precedence of `IN`, and keeps 1, 0 and NULL as they are.
const SUFFIX: &str = "/*IN*/<>0 ";

/// The position after the parenthesis that closes the one at `open`.
fn after_group(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate().skip(open) {
        depth += token.nesting();
        if depth == 0 {
            return Some(at + 1);
        }
    }
    None
}

/// The position after the list, the subquery or the table that starts at `start`.
fn after_operand(tokens: &[Token], start: usize) -> Option<usize> {
    let is = |at: usize, sign: &str| tokens.get(at).is_some_and(|token| token.is(sign));
    let mut at = start;
    if !is(at, "(") {
        tokens.get(at)?.name()?;
        at += if is(at + 1, ".") { 3 } else { 1 };
    }
    if is(at, "(") { after_group(tokens, at) } else { Some(at).filter(|&at| at <= tokens.len()) }
}

pub fn shielded(sql: &str) -> String {
    let tokens = tokens(sql);
    let mut ends = Vec::new();
    for at in (0..tokens.len()).filter(|&at| tokens[at].is("in")) {
        let Some(after) = after_operand(&tokens, at + 1) else { continue };
        // Before an operator the suffix would bind to that; and such an `IN` is offered to no index.
        let is_operand = tokens.get(after).is_some_and(|next| next.kind == Kind::Sign && !"),;".contains(next.text));
        if !is_operand {
            ends.push(tokens[after - 1].end());
        }
    }
    ends.sort_unstable();
    let mut shielded = String::with_capacity(sql.len());
    let mut copied = 0;
    for end in ends {
        shielded.extend([&sql[copied..end], SUFFIX]);
        copied = end;
    }
    shielded + &sql[copied..]
}

/// A column without `AS` is named by its expression, which must be the one that was typed.
pub fn as_typed(name: &str) -> String {
    name.replace(SUFFIX, "").replace(SUFFIX.trim_end(), "")
}
