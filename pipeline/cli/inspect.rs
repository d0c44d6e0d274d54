//! `benchtex inspect`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::files::Reading;
use super::terminal;
use crate::base::diagnostic::{Result, Warnings, counted};
use crate::data::{Authority, Column, Role, Table, number};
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

/// A role or a unit, with a question mark if it is a guess.
fn marked(text: &str, authority: Authority) -> String {
    if authority == Authority::Guess && !text.is_empty() { format!("{text}?") } else { text.to_owned() }
}

/// A line for each column, as tables are often wider than a terminal.
fn describe(table: &Table) -> String {
    let mut header = ["column", "type", "role", "unit"].map(String::from).to_vec();
    header.extend((1..=FIRST_ROWS).map(|row| format!("row {row}")));
    let width = header.len();
    let mut lines = vec![header];
    for column in &table.columns {
        let role = if column.role == Role::Other { json!("") } else { json!(column.role) };
        let mut line = vec![
            column.name.clone(),
            kind(column),
            marked(role.as_str().unwrap_or(""), column.role_from),
            marked(column.unit.as_deref().unwrap_or(""), column.unit_from),
        ];
        for cell in column.cells.iter().take(FIRST_ROWS) {
            line.push(number::in_full(cell).chars().take(30).collect());
        }
        line.resize(width, String::new());
        lines.push(line);
    }
    let rows = counted(table.len(), "row");
    format!("\ntable {}: {rows}\n{}", table.name, text::aligned(&lines, &vec![false; width], 1))
}

fn as_json(table: &Table) -> serde_json::Value {
    let column = |column: &Column| {
        let first: Vec<_> = column.cells.iter().take(FIRST_ROWS).map(|cell| cell.to_value()).collect();
        json!({
            "name": column.name,
            "type": kind(column),
            "role": column.role,
            "role_from": column.role_from,
            "unit": column.unit,
            "unit_from": column.unit.as_ref().map(|_| column.unit_from),
            "first": first,
        })
    };
    json!({ "name": table.name, "rows": table.len(), "columns": table.columns.iter().map(column).collect::<Vec<_>>() })
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let reading = &arguments.reading;
    let mut warnings = Warnings::default();
    let mut described = Vec::new();
    let mut failure = None;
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
            Err(error) => {
                if let Some(earlier) = failure.replace(error) {
                    terminal::report(&earlier);
                }
            }
        }
        terminal::report_all(&messages);
    }
    if arguments.json {
        terminal::print_json(&described)?;
    }
    failure.map_or(Ok(()), Err)
}
