//! `benchtex inspect`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::files::Reading;
use super::terminal;
use crate::base::diagnostic::{Diagnostic, Result, Warnings, counted};
use crate::frame::{Authority, Column, Role, Table};
use crate::read::find::Found;
use crate::read::log::shapes::{self, Shape};
use crate::read::{self, File};
use crate::recipe::Format;
use crate::text::number;
use crate::write::text;

const FIRST_ROWS: usize = 3;
const MOST_SHAPES: usize = 40;

/// Show each file's format, tables, columns, units, first rows and warnings, and the shapes of a log's lines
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

/// The shapes of a log's lines that hold numbers, and of those that may name what was run.
fn shapes(file: &File) -> Vec<Shape> {
    let mut shapes = shapes::of(&[&file.lossy_text()]);
    shapes.retain(|shape| shape.has_numbers() || shape.occurrences.len() > 1);
    shapes
}

fn describe_shapes(shapes: &[Shape]) -> String {
    let mut lines = vec![["count", "first line", "example for `lines` or `context`"].map(String::from).to_vec()];
    for shape in shapes.iter().take(MOST_SHAPES) {
        let example = toml::Value::from(shape.example.as_str()).to_string();
        lines.push(vec![shape.occurrences.len().to_string(), shape.occurrences[0].line.to_string(), example]);
    }
    let rest = match shapes.len().saturating_sub(MOST_SHAPES) {
        0 => String::new(),
        more => format!("and {more} more, which --json lists\n"),
    };
    format!(
        "\nshapes of its lines, up to line {}:\n{}{rest}",
        shapes::MOST_LINES,
        text::aligned(&lines, &[true, true, false], 1)
    )
}

/// What one file is.
struct Description {
    format: Format,
    tables: Result<Vec<Table>>,
    shapes: Vec<Shape>,
    /// It is read as a log, but holds a table.
    is_table_too: bool,
}

impl Description {
    fn new(found: &Found, reading: &Reading, warnings: &mut Warnings) -> Result<Self> {
        let format = reading.format_of(found)?;
        let tables = reading.tables(Some(format), std::slice::from_ref(found), &|_| true, warnings);
        let mut description = Self { format, tables, shapes: Vec::new(), is_table_too: false };
        if format == Format::Log {
            let file = reading.open(found)?;
            description.shapes = shapes(&file);
            description.is_table_too = read::table::is_table(&file.lossy_text());
        }
        Ok(description)
    }

    fn text(&self, name: &str) -> String {
        let mut text = format!("{name}: format {}\n", self.format);
        text.extend(self.tables.iter().flatten().map(describe));
        if !self.shapes.is_empty() {
            text += &describe_shapes(&self.shapes);
        }
        if self.is_table_too {
            text += "\nIt also holds a table, which `--format table` shows.\n";
        }
        text + "\n"
    }

    fn json(&self, name: &str, warnings: &[Diagnostic]) -> serde_json::Value {
        let shape = |shape: &Shape| json!({ "example": shape.example, "count": shape.occurrences.len(), "line": shape.occurrences[0].line });
        json!({
            "file": name,
            "format": self.format.to_string(),

            "tables": self.tables.iter().flatten().map(as_json).collect::<Vec<_>>(),
            "shapes": self.shapes.iter().map(shape).collect::<Vec<_>>(),
            "warnings": warnings.iter().map(|warning| &warning.message).collect::<Vec<_>>(),
        })
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let reading = &arguments.reading;
    let mut warnings = Warnings::default();
    let mut described = Vec::new();
    let mut failure = None;
    for file in reading.find(&arguments.files, &mut warnings)? {
        let result = terminal::with_progress("reading", || Description::new(&file, reading, &mut warnings));
        let messages = std::mem::take(&mut warnings).list();
        if let Ok(description) = &result
            && (description.tables.is_ok() || !description.shapes.is_empty())
        {
            if arguments.json {
                described.push(description.json(&file.name, &messages));
            } else {
                terminal::print(&description.text(&file.name))?;
            }
        }
        // One damaged file need not hide the others.
        if let Err(error) = result.and_then(|description| description.tables)
            && let Some(earlier) = failure.replace(error)
        {
            terminal::report(&earlier);
        }
        terminal::report_all(&messages);
    }
    if arguments.json {
        terminal::print_json(&described)?;
    }
    failure.map_or(Ok(()), Err)
}
