//! SQLite's date functions, less the clock: the same inputs must give the same bytes.

use std::sync::{Mutex, PoisonError};

use rusqlite::functions::Context;
use rusqlite::{Connection, Result, params_from_iter};

use super::cell_of;
use super::functions::{FLAGS, refusal};
use crate::frame::{Cell, Value};

/// Each with the position of its argument that is a time.
const FUNCTIONS: [(&str, usize); 10] = [
    ("date", 0),
    ("time", 0),
    ("datetime", 0),
    ("julianday", 0),
    ("unixepoch", 0),
    ("strftime", 1),
    ("timediff", 0),
    ("current_date", 0),
    ("current_time", 0),
    ("current_timestamp", 0),
];

/// A connection that still has SQLite's own functions.
static PLAIN: Mutex<Option<Connection>> = Mutex::new(None);

fn call(name: &str, time_at: usize, context: &Context) -> Result<Value> {
    let arguments: Vec<Cell> = (0..context.len()).map(|at| cell_of(context.get_raw(at))).collect();
    let is = |cell: &Cell, word: &str| cell.text().is_some_and(|text| text.eq_ignore_ascii_case(word));
    let omits_time = arguments.get(time_at).is_none_or(|time| is(time, "subsec") || is(time, "subsecond"));
    if omits_time || arguments.iter().any(|argument| is(argument, "now")) {
        return Err(refusal(format!(
            "{name} would read the clock ('now'), so no two builds would agree; put the date in [params]"
        )));
    }
    let mut plain = PLAIN.lock().unwrap_or_else(PoisonError::into_inner);
    let connection = match &mut *plain {
        Some(connection) => connection,
        none => none.insert(Connection::open_in_memory()?),
    };
    let sql = format!("SELECT {name}({})", vec!["?"; arguments.len()].join(", "));
    connection.query_row(&sql, params_from_iter(arguments), |row| Ok(cell_of(row.get_ref(0)?).to_value()))
}

pub fn register(connection: &Connection) -> Result<()> {
    for (name, time_at) in FUNCTIONS {
        connection.create_scalar_function(name, -1, FLAGS, move |context| call(name, time_at, context))?;
    }
    Ok(())
}
