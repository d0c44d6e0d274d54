//! `mean`, and `avg`, `sum` and `total` in place of SQLite's own. Those take a text for its leading digits, and average
//! three times 0.1 to more than 0.1.

use rusqlite::functions::{Aggregate, Context, WindowAggregate};
use rusqlite::{Connection, Result};

use super::cell_of;
use super::functions::{FLAGS, no_number};
use crate::frame::{Cell, Value};
use crate::sniff::numbers;
use crate::stats::Sum;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Gives {
    Mean,
    /// A whole number if all its terms are, and NULL if there are none.
    Sum,
    /// Always real.
    Total,
}

struct Adder(&'static str, Gives);

#[derive(Default)]
struct Running {
    sum: Sum,
    count: usize,
    /// The sum of the whole terms, and how many terms are not whole.
    whole: i128,
    reals: usize,
    /// The last number, and how many in a row were equal to it.
    last: f64,
    repeats: usize,
}

impl Adder {
    /// A text counts only if all of it is a number.
    fn term(&self, context: &Context) -> Result<Value> {
        let cell = cell_of(context.get_raw(0));
        let Cell::Text(text) = cell else { return Ok(cell.to_value()) };
        let number = text.trim().parse().map(Value::Int).ok().or(numbers::plain(text.trim()).map(Value::Real));
        number.ok_or_else(|| no_number(self.0, text))
    }

    /// `sign` is -1 for a row that leaves a window.
    fn add(&self, context: &Context, running: &mut Running, sign: isize) -> Result<Option<f64>> {
        let term = self.term(context)?;
        let Some(x) = term.cell().number() else { return Ok(None) };
        running.sum.add(x * sign as f64);
        running.count = running.count.saturating_add_signed(sign);
        match term {
            Value::Int(n) => running.whole += i128::from(n) * sign as i128,
            _ => running.reals = running.reals.saturating_add_signed(sign),
        }
        Ok(Some(x))
    }
}

impl Aggregate<Running, Value> for Adder {
    fn init(&self, _: &mut Context<'_>) -> Result<Running> {
        Ok(Running::default())
    }

    fn step(&self, context: &mut Context<'_>, running: &mut Running) -> Result<()> {
        if let Some(x) = self.add(context, running, 1)? {
            running.repeats = if x == running.last { running.repeats + 1 } else { 1 };
            running.last = x;
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context<'_>, mut running: Option<Running>) -> Result<Value> {
        self.value(running.as_mut())
    }
}

impl WindowAggregate<Running, Value> for Adder {
    fn value(&self, running: Option<&mut Running>) -> Result<Value> {
        let Some(running) = running.filter(|running| running.count > 0) else {
            return Ok(if self.1 == Gives::Total { Value::Real(0.0) } else { Value::Null });
        };
        Ok(match self.1 {
            Gives::Mean if running.repeats >= running.count => Value::Real(running.last),
            Gives::Mean => Value::Real(running.sum.total() / running.count as f64),
            Gives::Sum
                if running.reals == 0
                    && let Ok(whole) = i64::try_from(running.whole) =>
            {
                Value::Int(whole)
            }
            Gives::Sum | Gives::Total => Value::Real(running.sum.total()),
        })
    }

    fn inverse(&self, context: &mut Context<'_>, running: &mut Running) -> Result<()> {
        self.add(context, running, -1).map(drop)
    }
}

pub fn register(connection: &Connection) -> Result<()> {
    for (name, gives) in [("mean", Gives::Mean), ("avg", Gives::Mean), ("sum", Gives::Sum), ("total", Gives::Total)] {
        connection.create_window_function(name, 1, FLAGS, Adder(name, gives))?;
    }
    Ok(())
}
