//! Experiments in formats whose columns are known. Files that share benchmarks are compared.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::Hints;
use super::clusters::clusters;
use super::design::Status;
use super::draft::Draft;
use super::experiment::Experiment;
use super::question::Roles;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::frame::{Better, Cell, Column, FILE, LINE, Table};
use crate::read::find::Found;
use crate::read::harness::{MEASUREMENTS, hyperfine, lab};
use crate::read::{self, Request};
use crate::recipe::Format;

pub fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

/// The U test can find a difference between so many runs.
const FEWEST_TO_TEST: usize = 4;

pub fn has_enough_to_test(table: &Table, roles: &Roles, measure: &str) -> Result<bool> {
    let measures = table.column(measure)?;
    Ok(table.groups(&roles.all())?.iter().all(|rows| measures.numbers_in(rows).len() >= FEWEST_TO_TEST))
}

fn parameters_of_hyperfine(table: &Table) -> Vec<&str> {
    let is_parameter = |name: &&str| !hyperfine::is_own_column(name) && ![FILE, LINE, "path"].contains(name);
    table.columns.iter().map(|column| column.name.as_str()).filter(is_parameter).collect()
}

/// Not so a CSV of hyperfine, nor a scan with a reference or an empty value.
pub fn has_named_runs(table: &Table) -> bool {
    let parameters = parameters_of_hyperfine(table);
    let mut columns = parameters.iter().filter_map(|name| table.find(name));
    table.name != MEASUREMENTS && !columns.any(|column| column.cells.iter().any(Cell::is_null))
}

/// The columns that name a benchmark: for hyperfine, the parameters of a scan or else the command.
fn benchmark_columns(format: Format, table: &Table) -> Result<Vec<String>> {
    Ok(match (format, &parameters_of_hyperfine(table)[..]) {
        (Format::Hyperfine, []) if count(table, &[FILE, "series"])? > count(table, &[FILE, "command"])? => {
            names(&["series"])
        }
        (Format::Hyperfine, []) => names(&["command"]),
        (Format::Hyperfine, parameters) => names(parameters),
        (Format::Lab, _) => names(&["domain", "problem"]),
        _ => names(&["benchmark"]),
    })
}

/// What a file has in common with those that it is compared with: a benchmark, or for BenchExec its tool.
fn keys_of(format: Format, table: &Table) -> Result<Vec<String>> {
    let columns = benchmark_columns(format, table)?;
    let key = |row| {
        let name = table.joined(&columns, row, " ");
        let name = if format == Format::Benchexec { read::benchexec::tasks::from_root(&name) } else { &name };
        format!("{columns:?} {name}")
    };
    let mut keys: IndexSet<String> = table.all_rows().into_iter().map(key).collect();
    if format == Format::Benchexec {
        keys.insert(table.joined(&names(&["tool_name", "version"]), 0, " "));
    }
    Ok(Vec::from_iter(keys))
}

fn set_status(experiment: &mut Experiment, table: &Table, column: &str, success: &str) -> Result<()> {
    let statuses = table.column(column)?.cells.distinct().into_iter().filter_map(Cell::text).map(String::from);
    let (solved, failed): (Vec<String>, Vec<String>) = statuses.partition(|status| status == success);
    experiment.has_failures = !failed.is_empty();
    experiment.status = Some(Status { column: column.to_owned(), solved, failed, further: Vec::new() });
    Ok(())
}

pub fn count(table: &Table, columns: &[&str]) -> Result<usize> {
    Ok(table.groups(&names(columns))?.len())
}

fn least_limit(table: &Table) -> Option<f64> {
    table.find("time_limit")?.cells.iter().filter_map(Cell::number).reduce(f64::min)
}

fn of_benchexec(table: &Table, experiment: &mut Experiment, roles: &mut Roles) -> Result<()> {
    if count(table, &["benchmark", "property"])? > count(table, &["benchmark"])? {
        roles.benchmark.push("property".to_owned());
    }
    // A run's own options name its task only if they tell two runs of one tool apart.
    let run = ["tool", "benchmark", "property", "run_options"];
    if table.find("run_options").is_some() && count(table, &run)? > count(table, &run[..3])? {
        roles.benchmark.push("run_options".to_owned());
    }
    roles.tool = names(&["tool"]);
    let is_checked = table.column("outcome")?.cells.distinct().contains(&Cell::Text("correct"));
    set_status(experiment, table, "outcome", if is_checked { "correct" } else { "unchecked" })?;
    experiment.limit = least_limit(table);
    "cputime".clone_into(&mut experiment.measure);
    Ok(())
}

fn of_hyperfine(draft: &mut Draft, table: &Table, experiment: &mut Experiment, roles: &mut Roles) -> Result<()> {
    let files = count(table, &[FILE])?;
    // Files of one name in several folders are told apart by their paths.
    let has_namesakes = count(table, &["suite"])? < files;
    if files > 1 {
        roles.tool.push(if has_namesakes { "path" } else { "suite" }.to_owned());
        if has_namesakes {
            draft.set("fields", "(?<path>.*)/");
        }
    }
    let has_one_series_each = count(table, &[FILE, "series"])? == files;
    if parameters_of_hyperfine(table).is_empty() {
        if files > 1 && has_one_series_each && count(table, &["command"])? == files {
            // Each command names its build too, so only the files' names can say which are alike.
            let has_several = has_namesakes && count(table, &["suite"])? > 1;
            roles.benchmark = if has_several { names(&["suite"]) } else { Vec::new() };
        }
    } else if !has_one_series_each {
        roles.tool.push("series".to_owned());
    }
    experiment.is_tested = has_enough_to_test(table, roles, "time")?;
    "time".clone_into(&mut experiment.measure);
    Ok(())
}

fn of_lab(
    draft: &mut Draft,
    table: &Table,
    hints: &Hints,
    experiment: &mut Experiment,
    roles: &mut Roles,
) -> Result<()> {
    let statuses = table.column("status")?;
    let solved: Vec<u32> = table.all_rows().into_iter().filter(|&row| statuses.get(row) == Cell::Text("ok")).collect();
    let of_solved = |name: &str| table.find(name).map_or(Vec::new(), |column| column.numbers_in(&solved));
    let measure = hints.measure.as_deref().or(lab::primary_time(|time| of_solved(time).len())).ok_or_else(|| {
        Diagnostic::new(Code::CannotGuess, "no solved run has one of the usual times")
            .help("name an attribute with --measure")
    })?;
    let column = table.column(measure)?;
    experiment.measure.clone_from(&column.name);
    experiment.better = lab::metric(measure).and_then(|metric| metric.better).unwrap_or(Better::Lower);
    roles.tool = names(&["algorithm"]);
    let run = ["algorithm", "domain", "problem", FILE];
    if count(table, &run)? > count(table, &run[..3])? {
        draft.set("fields", "^(?<path>.*)$");
        roles.tool.push("path".to_owned());
    }
    experiment.family = (count(table, &["domain"])? > 1).then(|| "domain".to_owned());
    if column.unit.as_deref() == Some("s") {
        experiment.limit = least_limit(table).filter(|&limit| of_solved(measure).iter().all(|&time| time <= limit));
    }
    set_status(experiment, table, "status", "ok")
}

fn experiment(draft: &mut Draft, mut table: Table, hints: &Hints) -> Result<Experiment> {
    let mut experiment = Experiment { has_named_measure: true, has_named_tool: true, ..Experiment::default() };
    let mut roles = Roles { tool: Vec::new(), benchmark: benchmark_columns(draft.format, &table)? };
    let is_lab = draft.format == Format::Lab;
    let path = |file: Cell| {
        let folder = file.text().and_then(|file| file.rsplit_once('/')).map(|(folder, _)| folder);
        Cell::from(if is_lab { file.text() } else { folder }).to_value()
    };
    table.columns.push(Column::new("path", table.column(FILE)?.cells.recoded(path)));
    match draft.format {
        Format::Benchexec => of_benchexec(&table, &mut experiment, &mut roles)?,
        Format::Lab => of_lab(draft, &table, hints, &mut experiment, &mut roles)?,
        _ => of_hyperfine(draft, &table, &mut experiment, &mut roles)?,
    }
    experiment.limit = hints.limit.or(experiment.limit);
    experiment.set_roles(table, roles)?;
    Ok(experiment)
}

/// A table for each file.
pub fn read_each(draft: &Draft) -> Result<Vec<Table>> {
    draft.files.par_chunks(1).map(|file| read(draft, file)).collect::<Vec<_>>().into_iter().collect()
}

fn read(draft: &Draft, files: &[Found]) -> Result<Table> {
    let source = draft.source()?;
    let request = Request::new(&source, &|_| false)?;
    Ok(read::files(&request, files, &mut Warnings::default())?.tables.swap_remove(0))
}

/// Each with its part of the draft. `tables` are those of its files.
pub fn experiments(draft: &Draft, tables: &[Table], hints: &Hints) -> Result<Vec<(Draft, Experiment)>> {
    let keys: Vec<Vec<String>> = tables.iter().map(|table| keys_of(draft.format, table)).collect::<Result<_>>()?;
    let has_one_command_each = draft.format == Format::Hyperfine && keys.iter().all(|keys| keys.len() == 1);
    let mut clusters = clusters(keys);
    // Two builds of a program are often two commands.
    if has_one_command_each
        && clusters.len() == tables.len()
        && tables.iter().all(|table| parameters_of_hyperfine(table).is_empty())
    {
        clusters = vec![clusters.concat()];
    }
    let mut found = Vec::new();
    for members in clusters {
        let mut part = draft.part(members.iter().map(|&at| draft.files[at].clone()).collect());
        // The names of BenchExec's tools depend on the files that are read together.
        let table = read(&part, &part.files_as_named())?;
        let experiment = experiment(&mut part, table, hints)?;
        found.push((part, experiment));
    }
    Ok(found)
}
