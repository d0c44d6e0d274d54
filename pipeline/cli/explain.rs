//! `benchtex explain`.

use clap::Args;

use super::project::Project;
use super::{stages, terminal};
use crate::base::diagnostic::{Result, counted};
use crate::base::paths;
use crate::explain::{self, CellPlace, Explanation, RowUses, Run};
use crate::recipe::Recipe;
use crate::text::number;
use crate::write::text::{aligned, one_line};

/// Show where a number comes from, down to the lines of its runs
#[derive(Args)]
#[command(
    after_help = "Examples:\n  benchtex explain main.ours.solved\n  benchtex explain 'overview[ours,solved]'\n  \
                  benchtex explain --row CUDA/scan -r campaign/"
)]
pub struct Arguments {
    /// A value's key, a placeholder, or a cell as TABLE[ROW,COLUMN] by names or numbers
    #[arg(required_unless_present = "row", conflicts_with = "row")]
    name: Option<String>,
    /// Go the other way: one benchmark's runs, and every set that holds it
    #[arg(long, value_name = "KEY")]
    row: Option<String>,
    /// The template in which the name stands, if it has several meanings
    #[arg(long, value_name = "TEMPLATE")]
    file: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: Project,
}

/// Turns each run's file, which is named from its source's folder, into a path that opens from here.
fn locate<'a>(recipe: &Recipe, runs: impl Iterator<Item = &'a mut Run>) {
    let folders = recipe.source.iter().flat_map(|(name, source)| {
        let folder = &recipe.setting.source_folders[name];
        [folder.clone(), paths::join(folder, source.common.path.first().map_or("", |path| path))]
    });
    let (folders, mut known): (Vec<_>, _) = (folders.collect(), foldhash::HashMap::default());
    for run in runs {
        for file in [&mut run.file].into_iter().chain(run.cells.iter_mut().map(|cell| &mut cell.file)) {
            let find = || {
                folders
                    .iter()
                    .map(|folder| paths::join(folder, file))
                    .find(|path| path.exists())
                    .map_or(file.clone(), |path| paths::with_slashes(&path))
            };
            *file = known.entry(file.clone()).or_insert_with(find).clone();
        }
    }
}

fn run_lines(runs: &[Run]) -> String {
    let mut lines = Vec::new();
    for run in runs {
        let place = run.line.map_or(run.file.clone(), |line| format!("{}:{line}", run.file));
        lines.push(vec!["  ".to_owned(), run.status.clone().unwrap_or_default(), place, run.fate.reason().to_owned()]);
        for CellPlace { column, file, line } in &run.cells {
            lines.push(vec!["  ".to_owned(), String::new(), format!("{file}:{line}"), format!("its {column}")]);
        }
    }
    aligned(&lines, &[false; 4], 0)
}

fn describe(explanation: &Explanation) -> String {
    let Explanation { name, value, shown, definition, uses, chain, rows, left_out, untraced } = explanation;
    let full = number::in_full(value.cell());
    let in_full = if full == *shown || value.cell().is_null() { String::new() } else { format!(" (in full {full})") };
    let mut text = format!("{name} = {}{in_full}\n  {definition}\n", one_line(shown));
    for (key, shown) in uses.iter() {
        text += &format!("  uses {key} = {}\n", one_line(shown));
    }
    if chain.is_empty() {
        return text;
    }
    let steps: Vec<Vec<String>> = chain
        .iter()
        .map(|step| vec![String::new(), step.count.to_string(), step.name.clone(), step.how.clone()])
        .collect();
    text += &format!("\n{}\n{}:\n", aligned(&steps, &[false, true, false, false], 0), counted(rows.len(), "row"));
    for row in rows {
        text += &format!(
            "  {}{}\n",
            row.key,
            row.cells.iter().map(|(column, cell)| format!("  {column}={}", one_line(cell))).collect::<String>()
        );
        for table in &row.no_result_in {
            text += &format!("    no result in {table}\n");
        }
        text += &run_lines(&row.runs);
    }
    if !left_out.is_empty() {
        text += &format!("\n{} left out:\n", counted(left_out.len(), "row"));
        for row in left_out.iter() {
            text += &format!("  {}: {}\n", row.key, row.reason);
        }
    }
    for (view, sql) in untraced {
        text += &format!(
            "\nThe view {view} has no key that its tables share, so its rows cannot be traced to runs. Give it a \
             `key`. Its SQL:\n  {sql}\n"
        );
    }
    text
}

fn describe_row(RowUses { key, runs, sets }: &RowUses) -> String {
    let set = |(set, row): &(String, String)| {
        if row == key { format!("    {set}\n") } else { format!("    {set} (as {row})\n") }
    };
    format!(
        "{key}\n  {}:\n{}  in {}:\n{}",
        counted(runs.len(), "run"),
        run_lines(runs),
        counted(sets.len(), "set"),
        sets.iter().map(set).collect::<String>()
    )
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let recipe = arguments.project.load()?;
    let report = terminal::with_progress("computing", || stages::compute(&recipe))?.report;
    if let Some(key) = &arguments.row {
        let mut uses = explain::uses_of_row(&report, key)?;
        locate(&recipe, uses.runs.iter_mut());
        return if arguments.json { terminal::print_json(&uses) } else { terminal::print(&describe_row(&uses)) };
    }
    let name = arguments.name.as_deref().unwrap_or_default();
    let mut meanings = explain::explain(&report, name, recipe.prefix.as_deref(), arguments.file.as_deref())?;
    locate(&recipe, meanings.iter_mut().flat_map(|meaning| &mut meaning.rows).flat_map(|row| &mut row.runs));
    if arguments.json {
        terminal::print_json(&meanings)
    } else {
        terminal::print(&meanings.iter().map(describe).collect::<Vec<_>>().join("\n"))
    }
}
