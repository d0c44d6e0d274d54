//! How the table of every tool on every benchmark fits a page.

use serde::Serialize;

use super::experiment::Experiment;
use crate::table::ROWS_ON_A_PAGE;

/// In letters. A table on one page can be shrunk a little, and one on several cannot.
const WIDTH_OF_SHORT: usize = 105;
const WIDTH_OF_LONG: usize = 76;
const NUMBER_WIDTH: usize = 7;
const SPREAD_WIDTH: usize = 8;
const GAP: usize = 3;
const MOST_ROWS: usize = 300;

#[derive(Serialize)]
pub struct Details {
    /// Otherwise each benchmark has a column.
    has_tools_across: bool,
    has_spread: bool,
    is_long: bool,
}

/// The width of the columns that name a row, given the names of all rows.
fn width_of_rows(names: &[String], columns: usize) -> usize {
    names.iter().map(|name| name.chars().count()).max().unwrap_or(0).max(columns * 6) + columns * GAP
}

fn width_of_columns(headers: &[String], has_spread: bool) -> usize {
    let cell = if has_spread { NUMBER_WIDTH + SPREAD_WIDTH } else { NUMBER_WIDTH };
    headers.iter().map(|header| header.chars().count().max(cell) + GAP).sum()
}

/// The fullest layout that fits. With none, the CSV file has the numbers.
pub fn layout(experiment: &Experiment) -> Option<Details> {
    if experiment.tools.len().max(experiment.benchmarks) > MOST_ROWS {
        return None;
    }
    let tools = experiment.shown_tools();
    let benchmarks = experiment.names_of(&experiment.roles.benchmark).ok()?;
    for has_spread in [experiment.has_spread, false] {
        for has_tools_across in [true, false] {
            let (rows, naming_columns, headers) = match has_tools_across {
                true => (&benchmarks, experiment.roles.benchmark.len(), &tools),
                false => (&tools, 1, &benchmarks),
            };
            let is_long = rows.len() > ROWS_ON_A_PAGE;
            let width = width_of_rows(rows, naming_columns) + width_of_columns(headers, has_spread);
            if width <= if is_long { WIDTH_OF_LONG } else { WIDTH_OF_SHORT } {
                return Some(Details { has_tools_across, has_spread, is_long });
            }
        }
    }
    None
}
