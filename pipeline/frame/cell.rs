//! One datum, borrowed or owned.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::names::natural_order;

#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    Null,
    Int(i64),
    Real(f64),
    Text(&'a str),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "a number or a text")]
pub enum Value {
    #[default]
    Null,
    Int(i64),
    Real(f64),
    Text(String),
}

/// Every integer up to this is exact as a double.
const EXACT_INTEGERS: f64 = 9_007_199_254_740_992.0;

impl<'a> Cell<'a> {
    pub fn is_null(self) -> bool {
        matches!(self, Cell::Null)
    }

    pub fn number(self) -> Option<f64> {
        match self {
            Cell::Int(n) => Some(n as f64),
            Cell::Real(x) => Some(x),
            _ => None,
        }
    }

    pub fn text(self) -> Option<&'a str> {
        match self {
            Cell::Text(text) => Some(text),
            _ => None,
        }
    }

    /// SQL's truth: NULL and 0 are false.
    pub fn is_true(self) -> bool {
        self.number().is_some_and(|x| x != 0.0)
    }

    /// 2.0 as 2, so that equal numbers hash and print alike.
    pub fn simplified(self) -> Self {
        match self {
            Cell::Real(x) if x.abs() <= EXACT_INTEGERS && (x as i64) as f64 == x => Cell::Int(x as i64),
            other => other,
        }
    }

    pub fn to_value(self) -> Value {
        match self {
            Cell::Null => Value::Null,
            Cell::Int(n) => Value::Int(n),
            Cell::Real(x) => Value::Real(x),
            Cell::Text(text) => Value::Text(text.to_owned()),
        }
    }

    /// Numbers, then texts with their numbers in order, then NULL.
    pub fn order(self, other: Self) -> Ordering {
        match (self, other) {
            (Cell::Int(a), Cell::Int(b)) => a.cmp(&b),
            (Cell::Text(a), Cell::Text(b)) => natural_order(a, b),
            _ => match (self.number(), other.number()) {
                (Some(a), Some(b)) => a.total_cmp(&b),
                (a, b) => (a.is_none(), self.is_null()).cmp(&(b.is_none(), other.is_null())),
            },
        }
    }

    /// Appends the cell in full: NULL as nothing, a real with the fewest digits that read back the same.
    pub fn write_to(self, out: &mut String) {
        match self.simplified() {
            Cell::Null => {}
            Cell::Int(n) => out.push_str(itoa::Buffer::new().format(n)),
            Cell::Real(x) => out.push_str(zmij::Buffer::new().format(x)),
            Cell::Text(text) => out.push_str(text),
        }
    }
}

impl Value {
    pub fn cell(&self) -> Cell<'_> {
        match self {
            Value::Null => Cell::Null,
            Value::Int(n) => Cell::Int(*n),
            Value::Real(x) => Cell::Real(*x),
            Value::Text(text) => Cell::Text(text),
        }
    }
}

impl PartialEq for Cell<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self.simplified(), other.simplified()) {
            (Cell::Null, Cell::Null) => true,
            (Cell::Int(a), Cell::Int(b)) => a == b,
            (Cell::Real(a), Cell::Real(b)) => a.to_bits() == b.to_bits(),
            (Cell::Text(a), Cell::Text(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Cell<'_> {}

impl Hash for Cell<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.simplified() {
            Cell::Null => state.write_u8(0),
            Cell::Int(n) => state.write_i64(n),
            Cell::Real(x) => state.write_u64(x.to_bits()),
            Cell::Text(text) => text.hash(state),
        }
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        self.write_to(&mut text);
        f.pad(&text)
    }
}

impl From<i64> for Cell<'_> {
    fn from(n: i64) -> Self {
        Cell::Int(n)
    }
}

impl From<usize> for Cell<'_> {
    fn from(n: usize) -> Self {
        Cell::Int(n as i64)
    }
}

impl From<bool> for Cell<'_> {
    fn from(flag: bool) -> Self {
        Cell::Int(flag.into())
    }
}

/// A division by zero or an overflow has no value.
impl From<f64> for Cell<'_> {
    fn from(x: f64) -> Self {
        if x.is_finite() { Cell::Real(x) } else { Cell::Null }
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Cell::Text(text)
    }
}

impl<'a> From<&'a String> for Cell<'a> {
    fn from(text: &'a String) -> Self {
        Cell::Text(text)
    }
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(option: Option<T>) -> Self {
        option.map_or(Cell::Null, Into::into)
    }
}

/// An array of cells from values of different types.
#[macro_export]
#[doc(hidden)]
macro_rules! cells {
    ($($value:expr),* $(,)?) => { [$($crate::frame::Cell::from($value)),*] };
}
