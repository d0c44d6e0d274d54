//! `benchtex query`.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;

use super::files::Reading;
use super::project::Project;
use super::terminal;
use crate::analyze::Engine;
use crate::base::diagnostic::Result;
use crate::base::paths;
use crate::base::sql::tokens;
use crate::frame::names::snake_case;
use crate::frame::{Table, Value};
use crate::recipe::Recipe;
use crate::write::csv::Dialect;
use crate::{read, write};

/// Run SQL over a recipe's tables, or over files
#[derive(Args)]
#[command(
    after_help = "Examples:\n  benchtex query \"SELECT solver, median(time) FROM runs GROUP BY solver\" results.csv\n  benchtex query \"SELECT * FROM main_tools\""
)]
pub struct Arguments {
    /// A SELECT. CSV, JSON and log files are the table `runs`, and each is also a table named like the file
    sql: String,
    /// Files or folders; without any, the recipe's tables are used
    files: Vec<PathBuf>,
    /// Print an array of objects
    #[arg(long)]
    json: bool,
    /// In CSV, leave text as it is even if a spreadsheet would take it for a formula
    #[arg(long)]
    no_formula_guard: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    project: Project,
}

/// Reads the files on the command line into the tables that the SQL names.
fn add_files(arguments: &Arguments, engine: &mut Engine) -> Result<()> {
    let reading = &arguments.reading;
    let files = reading.find(&arguments.files, &mut engine.warnings)?;
    let named = tokens::names(&arguments.sql);
    let wanted = |table: &str| named.contains(table);
    let own_names: Vec<String> = files.iter().map(|file| snake_case(paths::stem(&file.name))).collect();

    let mut tables = Vec::new();
    for (file, name) in files.iter().zip(&own_names) {
        if files.len() > 1 && wanted(name) && own_names.iter().filter(|other| *other == name).count() == 1 {
            let own = reading.tables(None, std::slice::from_ref(file), &wanted, &mut engine.warnings)?;
            if let Ok([only]) = <[Table; 1]>::try_from(own) {
                tables.push(Table { name: name.clone(), ..only });
            }
        }
    }
    if tables.is_empty() || (wanted(read::RUNS) && tables.iter().all(|table| table.name != read::RUNS)) {
        tables.extend(reading.tables(None, &files, &wanted, &mut engine.warnings)?);
    }
    if let ([name], [table]) = (&own_names[..], &tables[..])
        && wanted(name)
        && *name != table.name
    {
        engine.add_alias(name, &table.name);
    }
    for table in tables {
        engine.add_input(table)?;
    }
    Ok(())
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let recipe = if arguments.files.is_empty() { arguments.project.load()? } else { Recipe::default() };
    let mut engine = Engine::new(&recipe)?;
    let result = terminal::with_progress("querying", || {
        if !arguments.files.is_empty() {
            add_files(arguments, &mut engine)?;
        }
        engine.select(&arguments.sql)
    });
    terminal::report_all(&recipe.unaccepted(&engine.warnings));
    std::mem::forget(engine);
    let table = result?;
    if arguments.json {
        let object = |row: u32| {
            table
                .columns
                .iter()
                .map(|column| (&column.name, column.get(row).to_value()))
                .collect::<indexmap::IndexMap<_, Value>>()
        };
        terminal::print_json(&table.all_rows().into_iter().map(object).collect::<Vec<_>>())
    } else if std::io::stdout().is_terminal() {
        terminal::print(&write::text::rows(&table, usize::MAX))
    } else {
        terminal::write(
            &Dialect { quote_all: false, formula_guard: !arguments.no_formula_guard && recipe.guards_formulas() }
                .whole(&table),
        )
    }
}
