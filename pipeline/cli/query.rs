//! `benchtex query`.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;

use super::files::Reading;
use super::project::Project;
use super::stages;
use super::terminal;
use crate::analyze::{Engine, Inputs};
use crate::base::diagnostic::{Result, Warnings};
use crate::base::paths;
use crate::base::pattern::mentions;
use crate::data::names::snake_case;
use crate::data::{Table, Value};
use crate::read;
use crate::recipe::Recipe;
use crate::write;
use crate::write::csv::Dialect;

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

fn inputs(arguments: &Arguments, warnings: &mut Warnings) -> Result<Inputs> {
    let (reading, sql) = (&arguments.reading, arguments.sql.to_ascii_lowercase());
    let (files, wanted) = (reading.find(&arguments.files, warnings)?, |table: &str| mentions(&sql, table));
    let mut inputs = Inputs::default();
    let words: foldhash::HashSet<&str> = sql.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let own_name = |file: &read::find::Found| {
        Some(snake_case(paths::stem(&file.name))).filter(|name| words.contains(name.as_str()))
    };
    for (file, name) in files.iter().filter(|_| files.len() > 1).filter_map(|file| Some((file, own_name(file)?))) {
        if files.iter().filter(|other| own_name(other).as_ref() == Some(&name)).count() == 1 {
            let mut tables = reading.tables(None, std::slice::from_ref(file), &wanted, warnings)?;
            inputs.tables.extend(tables.pop().filter(|_| tables.is_empty()).map(|only| Table { name, ..only }));
        }
    }
    let is_named = |inputs: &Inputs, name: &str| inputs.tables.iter().any(|table| table.name == name);
    if inputs.tables.is_empty() || (words.contains(read::RUNS) && !is_named(&inputs, read::RUNS)) {
        inputs.tables.extend(reading.tables(None, &files, &wanted, warnings)?);
    }
    if let ([file], [table]) = (&files[..], &inputs.tables[..]) {
        inputs.aliases.extend(own_name(file).filter(|name| *name != table.name).map(|name| (name, table.name.clone())));
    }
    Ok(inputs)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let recipe = if arguments.files.is_empty() { arguments.project.load()? } else { Recipe::default() };
    let (result, engine) = terminal::with_progress("querying", || {
        let mut warnings = Warnings::default();
        let mut engine = if arguments.files.is_empty() {
            stages::read(&recipe, &arguments.sql, warnings)?.0
        } else {
            Engine::new(&recipe, inputs(arguments, &mut warnings)?, warnings)?
        };
        Ok((engine.select(&arguments.sql), engine))
    })?;
    terminal::report_all(&engine.warnings.list());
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
