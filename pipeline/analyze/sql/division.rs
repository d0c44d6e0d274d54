//! Noticing that a `/` on two integers dropped a remainder: the query is tried again with `* 1.0 /`.

use super::{Answer, Database};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::sql::tokens::{Kind, tokens};
use crate::frame::Cell;

/// Where each `/` stands that is not followed by a real number.
fn slashes(sql: &str) -> Vec<usize> {
    let tokens = tokens(sql);
    let is_real = |number: &str| number.contains(['.', 'e', 'E']) && !number.contains(['x', 'X']);
    let may_truncate =
        tokens.windows(2).filter(|pair| pair[0].is("/") && !(pair[1].kind == Kind::Number && is_real(pair[1].text)));
    may_truncate.map(|pair| pair[0].start).collect()
}

fn with_real_division(sql: &str, slashes: &[usize]) -> String {
    let mut changed = sql.to_owned();
    for &at in slashes.iter().rev() {
        changed.insert_str(at, " * 1.0 ");
    }
    changed
}

/// A whole number that became real is no difference, in a text either.
fn agree(a: Cell, b: Cell) -> bool {
    match (a, b, a.number().zip(b.number())) {
        (.., Some((a, b))) => (a - b).abs() <= a.abs() * 1e-13,
        (Cell::Text(a), Cell::Text(b), _) => a == b || a.replace(".0", "") == b.replace(".0", ""),
        _ => a == b,
    }
}

/// The words around a `/`.
fn surroundings(sql: &str, slash: usize) -> String {
    let before = sql[..slash].split_whitespace().next_back().unwrap_or("").trim_start_matches('(');
    let after = sql[slash + 1..].split_whitespace().next().unwrap_or("").trim_end_matches(',');
    format!("{before} / {after}")
}

impl Database {
    /// A warning, if `answer` would be another without truncation.
    pub fn check_division(&self, sql: &str, parameters: &[(&str, Cell)], answer: &Answer) -> Option<Diagnostic> {
        let changes_answer = |slashes: &[usize]| {
            // Where a real number is refused, as in a LIMIT, the whole one was meant.
            let Ok(exact) = self.query(&with_real_division(sql, slashes), parameters) else { return false };
            answer.columns.iter().zip(&exact.columns).any(|(a, b)| {
                a.cells.len() != b.cells.len() || a.cells.iter().zip(b.cells.iter()).any(|(a, b)| !agree(a, b))
            })
        };
        let all = slashes(sql);
        if all.is_empty() || !changes_answer(&all) {
            return None;
        }
        let culprit = all.iter().find(|&&slash| all.len() == 1 || changes_answer(&[slash])).unwrap_or(&all[0]);
        let message =
            format!("the division in `{}` is of whole numbers, and dropped a remainder", surroundings(sql, *culprit));
        let help = "write `a * 1.0 / b` for the quotient, or `div(a, b)` if the whole part is meant";
        Some(Diagnostic::new(Code::TruncatedDivision, message).help(help))
    }
}
