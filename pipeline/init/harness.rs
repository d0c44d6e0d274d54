//! Experiments in formats whose columns are known. Files that share benchmarks are compared.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::Hints;
use super::design::Status;
use super::draft::Draft;
use super::experiment::Experiment;
use super::question::Roles;
use crate::base::diagnostic::{Result, Warnings};
use crate::data::{Cell, Column, FILE, LINE, Table};
use crate::read::find::Found;
use crate::read::{self, Request};
use crate::recipe::{Format, Source, Uses};

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

/// The columns that name a benchmark: for hyperfine, the parameters of a scan or else the command.
fn benchmark_columns(format: Format, table: &Table) -> Vec<String> {
    if format != Format::Hyperfine {
        return names(&["benchmark"]);
    }
    let is_parameter =
        |name: &&str| !read::harness::hyperfine::is_own_column(name) && ![FILE, LINE, "path"].contains(name);
    let parameters: Vec<&str> = table.columns.iter().map(|column| column.name.as_str()).filter(is_parameter).collect();
    let count = |column: &str| table.groups(&names(&[FILE, column])).map_or(0, |groups| groups.len());
    let has_command_twice = count("series") > count("command");
    names(match parameters[..] {
        [] if has_command_twice => &["series"],
        [] => &["command"],
        _ => &parameters,
    })
}

/// Joins files that have a benchmark in common, and for BenchExec those of one tool.
fn clusters(format: Format, tables: &[Table]) -> Vec<Vec<usize>> {
    // Each file points to an earlier one of its cluster, or to itself.
    let mut earlier: Vec<usize> = (0..tables.len()).collect();
    let first_of = |earlier: &[usize], mut at: usize| {
        while earlier[at] != at {
            at = earlier[at];
        }
        at
    };
    let mut file_with: foldhash::HashMap<String, usize> = foldhash::HashMap::default();
    for (at, table) in tables.iter().enumerate() {
        let columns = benchmark_columns(format, table);
        let mut keys: Vec<String> = table
            .all_rows()
            .into_iter()
            .map(|row| format!("{columns:?} {}", read::benchexec::tasks::from_root(&table.joined(&columns, row, " "))))
            .collect();
        if format == Format::Benchexec {
            keys.push(table.joined(&names(&["tool_name", "version"]), 0, " "));
        }
        for key in keys {
            let other = first_of(&earlier, *file_with.entry(key).or_insert(at));
            let own = first_of(&earlier, at);
            earlier[own.max(other)] = own.min(other);
        }
    }
    let mut clusters: IndexMap<usize, Vec<usize>> = IndexMap::new();
    for at in 0..tables.len() {
        clusters.entry(first_of(&earlier, at)).or_default().push(at);
    }
    clusters.into_values().collect()
}

fn of_benchexec(table: &Table, experiment: &mut Experiment) -> Result<()> {
    let found = table.column("outcome")?.cells.distinct();
    let success = if found.contains(&Cell::Text("correct")) { "correct" } else { "unchecked" };
    let outcomes = found.iter().filter_map(|outcome| outcome.text()).map(String::from);
    let (solved, failed): (Vec<String>, Vec<String>) = outcomes.partition(|outcome| outcome == success);
    experiment.has_failures = !failed.is_empty();
    experiment.status = Some(Status { column: "outcome".to_owned(), solved, failed, further: Vec::new() });
    experiment.limit = table.column("time_limit")?.cells.iter().filter_map(Cell::number).reduce(f64::min);
    Ok(())
}

fn experiment(draft: &mut Draft, table: Table) -> Result<Experiment> {
    let format = draft.format;
    let count = |columns: &[&str]| table.groups(&names(columns)).map(|groups| groups.len());
    let mut experiment = Experiment { has_named_measure: true, has_named_tool: true, ..Experiment::default() };
    let mut roles = Roles { tool: Vec::new(), benchmark: benchmark_columns(format, &table) };
    // Files of one name in several folders are told apart by their paths.
    let file = if format != Format::Benchexec && count(&["suite"])? < count(&[FILE])? { "path" } else { "suite" };
    if file == "path" {
        draft.set("fields", "(?<path>.*)/");
    }
    let measure = match format {
        Format::Benchexec => {
            // A run's own options name its task only if they tell two runs of one tool apart.
            for column in ["property", "run_options"].into_iter().filter(|column| table.find(column).is_some()) {
                let within: &[&str] =
                    if column == "property" { &["benchmark"] } else { &["tool", "benchmark", "property"] };
                if count(&[within, &[column]].concat())? > count(within)? {
                    roles.benchmark.push(column.to_owned());
                }
            }
            roles.tool = names(&["tool"]);
            of_benchexec(&table, &mut experiment)?;
            "cputime"
        }
        Format::Hyperfine => {
            if count(&[FILE])? > 1 {
                roles.tool.push(file.to_owned());
            }
            if roles.benchmark != ["command"]
                && roles.benchmark != ["series"]
                && count(&[FILE, "series"])? > count(&[FILE])?
            {
                roles.tool.push("series".to_owned());
            }
            "time"
        }
        _ => {
            roles.tool = names(&[file]);
            experiment.template = (count(&[file])? == 1).then_some("gbench.toml");
            "mean_ns"
        }
    };
    measure.clone_into(&mut experiment.measure);
    experiment.set_roles(table, roles)?;
    Ok(experiment)
}

/// Each with its part of the draft.
pub fn experiments(draft: &Draft, hints: &Hints) -> Result<Vec<(Draft, Experiment)>> {
    let source = Source::default().with_format(draft.format);
    let request = Request::new(&source, Uses::default(), &|_| false)?;
    let read = |files: &[Found]| Ok(read::files(&request, files, &mut Warnings::default())?.tables.swap_remove(0));
    let tables: Vec<Table> =
        draft.files.par_chunks(1).map(read).collect::<Vec<_>>().into_iter().collect::<Result<_>>()?;
    let mut found = Vec::new();
    for members in clusters(draft.format, &tables) {
        let mut part =
            Draft::new(draft.format, members.iter().map(|&at| draft.files[at].clone()).collect(), draft.keys.clone());
        // The names of BenchExec's tools depend on the files that are read together.
        let mut table = read(&part.files)?;
        let folder = |file: Cell| {
            file.text().and_then(|file| file.rsplit_once('/')).map(|(folder, _)| Cell::Text(folder).to_value())
        };
        let folders = table.column(FILE)?.cells.recoded(|file| folder(file).unwrap_or_default());
        table.columns.push(Column::new("path", folders));
        let mut experiment = experiment(&mut part, table)?;
        experiment.limit = hints.limit.or(experiment.limit);
        found.push((part, experiment));
    }
    Ok(found)
}
