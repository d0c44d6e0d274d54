//! Operands that SQLite would take without a word: text as a number, and numbers in unlike units.

use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, excerpt};
use crate::base::sql::tokens::{Kind, Token, tokens};
use crate::frame::Column;
use crate::frame::unit::{Unit, help_for_text};
use crate::sniff::quantity::{self, Amount};

fn is_any(token: Option<&Token>, texts: &[&str]) -> bool {
    token.is_some_and(|token| token.is_any(texts))
}

/// A text that SQLite would take for its leading digits, as it takes `02:50:00` for 2.
fn measurement_in(column: &Column) -> Option<&str> {
    let is_measurement = |text: &&str| {
        text.parse::<f64>().is_err()
            && quantity::known(text).is_some_and(|quantity| !matches!(quantity.amount, Amount::Instant { .. }))
    };
    if column.cells.kind() != "TEXT" || column.role.holds_names() {
        return None;
    }
    column.cells.distinct().into_iter().filter_map(|cell| cell.text()).find(is_measurement)
}

/// `factor` brings `other` to the unit of `column`.
pub fn unlike_units(column: &Column, other: &Column, factor: f64) -> Diagnostic {
    let message = format!("`{}` meets `{}`, which is in another unit", column.name, other.name);
    Diagnostic::new(Code::UnlikeUnits, message).help(format!("write `{} * {factor:?}`", other.name))
}

/// `read` are the columns that the SQL reads.
pub fn check(sql: &str, read: &[&Column], warnings: &mut Warnings) -> Result<()> {
    let tokens = tokens(sql);
    let token = |at: usize, offset: isize| tokens.get(at.checked_add_signed(offset)?);
    let column_at = |at: usize| {
        let name = tokens.get(at)?.name().filter(|_| !is_any(token(at, 1), &["(", "."]))?;
        read.iter().find(|column| column.name.eq_ignore_ascii_case(name))
    };
    for at in 0..tokens.len() {
        let Some(column) = column_at(at) else { continue };
        let start = if is_any(token(at, -1), &["."]) { at.saturating_sub(2) } else { at };
        let (before, after) = (token(start, -1), token(at, 1));
        let is_extreme = is_any(token(start, -2), &["min", "max"]) && is_any(before, &["("]) && is_any(after, &[")"]);
        // A list, such as `0,1`, has an order as text.
        let is_list = |text: &str| text.chars().all(|c| c.is_ascii_digit() || c == ',');
        if (is_extreme || [before, after].into_iter().any(|sign| is_any(sign, &["+", "-", "*", "/"])))
            && let Some(text) = measurement_in(column)
            && !(is_extreme && is_list(text))
        {
            let message = format!("SQL: `{}` is taken for numbers, but holds the text {}", column.name, excerpt(text));
            return Err(Diagnostic::new(Code::Sql, message).help(help_for_text(&column.name, text)));
        }

        let Some(unit) = &column.unit else { continue };
        let next = (at + 1..tokens.len())
            .find(|&next| !is_any(tokens.get(next), &["+", "-", "<", ">", "=", "!", "in", "is", "("]))
            .unwrap_or(at);
        if let Some(text) = tokens
            .get(next)
            .filter(|token| token.kind == Kind::Text && !column.cells.has_text())
            .map(|token| token.text.trim_matches('\''))
            && quantity::known(text).is_some_and(|quantity| Unit::has_dimension(quantity.amount.unit()))
        {
            let message =
                format!("SQL: `{}` holds numbers in {unit}, so it never equals the text `{text}`", column.name);
            let help = format!(
                "write the number alone; or to keep the cells as text, add to the source `text = [{:?}]`",
                column.name
            );
            return Err(Diagnostic::new(Code::Sql, message).help(help));
        }
        let other_at = if is_any(token(next, 1), &["."]) { next + 2 } else { next };
        let is_scaled =
            is_any(before, &["*", "/"]) || is_any(token(other_at, 1), &["*", "/"]) || is_any(token(next, -1), &["("]);
        if let Some(other) = column_at(other_at).filter(|_| next > at + 1 && !is_scaled)
            && let Some(factor) = other.factor_to(column).filter(|&factor| factor != 1.0)
        {
            warnings.add(unlike_units(column, other, factor));
        }
    }
    Ok(())
}
