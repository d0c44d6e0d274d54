//! `mean`, and `avg` in place of SQLite's own, for which three times 0.1 averages to more than 0.1.

use rusqlite::functions::{Aggregate, Context, WindowAggregate};
use rusqlite::{Connection, Result};

use super::cell_of;
use super::functions::{FLAGS, number};
use crate::frame::Cell;
use crate::stats::Sum;

/// How the function gets a row's number.
struct Average(fn(&Context) -> Result<Option<f64>>);

#[derive(Default)]
struct Running {
    sum: Sum,
    count: usize,
    /// The last number, and how many in a row were equal to it.
    last: f64,
    repeats: usize,
}

impl Aggregate<Running, Option<f64>> for Average {
    fn init(&self, _: &mut Context<'_>) -> Result<Running> {
        Ok(Running::default())
    }

    fn step(&self, context: &mut Context<'_>, running: &mut Running) -> Result<()> {
        if let Some(x) = self.0(context)? {
            running.sum.add(x);
            running.count += 1;
            running.repeats = if x == running.last { running.repeats + 1 } else { 1 };
            running.last = x;
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context<'_>, mut running: Option<Running>) -> Result<Option<f64>> {
        self.value(running.as_mut())
    }
}

impl WindowAggregate<Running, Option<f64>> for Average {
    fn value(&self, running: Option<&mut Running>) -> Result<Option<f64>> {
        Ok(match running {
            None | Some(Running { count: 0, .. }) => None,
            Some(running) if running.repeats >= running.count => Some(running.last),
            Some(running) => Some(running.sum.total() / running.count as f64),
        })
    }

    fn inverse(&self, context: &mut Context<'_>, running: &mut Running) -> Result<()> {
        if let Some(x) = self.0(context)? {
            running.sum.add(-x);
            running.count = running.count.saturating_sub(1);
        }
        Ok(())
    }
}

/// SQLite takes a text for the number that it starts with, or else for 0.
fn as_sqlite_does(context: &Context) -> Result<Option<f64>> {
    let cell = cell_of(context.get_raw(0));
    let Cell::Text(text) = cell else { return Ok(cell.number()) };
    let text = text.trim_start();
    let length = text.bytes().take(400).take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
    Ok(Some((1..=length).rev().find_map(|end| text[..end].parse().ok()).unwrap_or(0.0)))
}

pub fn register(connection: &Connection) -> Result<()> {
    connection.create_window_function("mean", 1, FLAGS, Average(|context| number(context, 0, "mean")))?;
    connection.create_window_function("avg", 1, FLAGS, Average(as_sqlite_does))
}
