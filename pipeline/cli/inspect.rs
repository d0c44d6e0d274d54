//! `benchtex inspect`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::files::Reading;
use super::terminal;
use crate::base::diagnostic::{Result, Warnings, counted};
use crate::data::{Column, Table};
use crate::write::text;

const FIRST_ROWS: usize = 3;

/// Show each file's format, tables, columns, units, first rows and warnings
#[derive(Args)]
#[command(after_help = "Example:\n  benchtex inspect results.csv")]
pub struct Arguments {
    /// Files or folders
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

fn kind(column: &Column) -> String {
    match column.cells.kind() {
        "" if column.cells.iter().all(|cell| cell.is_null()) => "empty".to_owned(),
        "" if column.cells.has_text() => "mixed".to_owned(),
        "" => "real".to_owned(),
        kind => kind.to_lowercase(),
    }
}

/// A line for each column, as tables are often wider than a terminal.
fn describe(table: &Table) -> String {
    let line = |column: &Column| {
        let first = column
            .cells
            .iter()
            .take(FIRST_ROWS)
            .map(|cell| crate::data::number::in_full(cell).chars().take(30).collect());
        let cells =
            [column.name.clone(), kind(column), column.unit().unwrap_or_default().to_owned()].into_iter().chain(first);
        cells.chain(std::iter::repeat(String::new())).take(3 + FIRST_ROWS).collect()
    };
    let header = ["column", "type", "unit"]
        .map(String::from)
        .into_iter()
        .chain((1..=FIRST_ROWS).map(|row| format!("row {row}")))
        .collect();
    let lines: Vec<Vec<String>> = [header].into_iter().chain(table.columns.iter().map(line)).collect();
    format!(
        "\ntable {}: {}\n{}",
        table.name,
        counted(table.len(), "row"),
        text::aligned(&lines, &[false; 3 + FIRST_ROWS], 1)
    )
}

fn as_json(table: &Table) -> serde_json::Value {
    let column = |column: &Column| {
        let first: Vec<_> = column.cells.iter().take(FIRST_ROWS).map(|cell| cell.to_value()).collect();
        json!({ "name": column.name, "type": kind(column), "unit": column.unit(), "first": first })
    };
    json!({ "name": table.name, "rows": table.len(), "columns": table.columns.iter().map(column).collect::<Vec<_>>() })
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (reading, mut warnings) = (&arguments.reading, Warnings::default());
    let (mut described, mut failure) = (Vec::new(), None);
    for file in reading.find(&arguments.files, &mut warnings)? {
        let read = || {
            reading.format_of(&file).and_then(|format| {
                Ok((format, reading.tables(Some(format), std::slice::from_ref(&file), &|_| true, &mut warnings)?))
            })
        };
        let result = terminal::with_progress("reading", read);
        let messages = std::mem::take(&mut warnings).list();
        match result {
            Ok((format, tables)) if arguments.json => {
                described.push(json!({ "file": file.name, "format": format.to_string(), "tables": tables.iter().map(as_json).collect::<Vec<_>>(), "warnings": messages.iter().map(|warning| &warning.message).collect::<Vec<_>>() }));
            }
            Ok((format, tables)) => terminal::print(&format!(
                "{}: format {format}\n{}\n",
                file.name,
                tables.iter().map(describe).collect::<String>()
            ))?,
            // One damaged file need not hide the others.
            Err(error) => failure.replace(error).iter().for_each(terminal::report),
        }
        terminal::report_all(&messages);
    }
    if arguments.json {
        terminal::print_json(&described)?;
    }
    failure.map_or(Ok(()), Err)
}
