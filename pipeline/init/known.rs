//! Experiments in formats whose columns are known. Files that share benchmarks are compared.

use indexmap::IndexSet;

use super::Sample;
use super::experiment::Experiment;
use crate::base::diagnostic::{Result, Warnings};
use crate::data::{Cell, Column, FILE, LINE, Table};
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
    let is_parameter = |name: &&str| !read::hyperfine::is_own_column(name) && ![FILE, LINE, "path"].contains(name);
    let parameters: Vec<&str> = table.columns.iter().map(|column| column.name.as_str()).filter(is_parameter).collect();
    names(if parameters.is_empty() { &["command"] } else { &parameters })
}

/// Joins samples that have a benchmark in common, and for BenchExec those of one tool.
fn clusters(format: Format, samples: &[Sample]) -> Vec<Vec<usize>> {
    let mut clusters: Vec<(Vec<usize>, IndexSet<String>)> = Vec::new();
    for (at, Sample { table, .. }) in samples.iter().enumerate() {
        let columns = benchmark_columns(format, table);
        let mut keys: IndexSet<String> = table
            .all_rows()
            .into_iter()
            .map(|row| format!("{columns:?} {}", table.joined(&columns, row, " ")))
            .collect();
        if format == Format::Benchexec {
            keys.insert(table.joined(&names(&["tool_name", "version"]), 0, " "));
        }
        let mut members = vec![at];
        for (others, more) in clusters.extract_if(.., |(_, others)| !others.is_disjoint(&keys)).collect::<Vec<_>>() {
            members.extend(others);
            keys.extend(more);
        }
        members.sort_unstable();
        clusters.push((members, keys));
    }
    clusters.into_iter().map(|(members, _)| members).collect()
}

fn experiment(format: Format, table: &Table, files: Vec<String>) -> Result<Experiment> {
    let count = |columns: &[&str]| table.groups(&names(columns)).map(|groups| groups.len());
    let mut experiment = Experiment::new(format, files);
    let mut benchmark = benchmark_columns(format, table);
    // Files of one name in several folders are told apart by their paths.
    let file = if format != Format::Benchexec && count(&["suite"])? < count(&[FILE])? { "path" } else { "suite" };
    if file == "path" {
        experiment.source.push("fields = '(?<path>.*)/'".to_owned());
    }
    match format {
        Format::Benchexec => {
            if count(&["benchmark", "property"])? > count(&["benchmark"])? {
                benchmark.push("property".to_owned());
            }
            experiment.set_roles(table, &names(&["tool"]), &benchmark, "cputime")?;
            let found = table.column("outcome")?.cells.distinct();
            let outcomes: Vec<String> = found.iter().filter_map(|outcome| outcome.text()).map(String::from).collect();
            let solved = if found.contains(&Cell::Text("correct")) { "correct" } else { "unchecked" };
            experiment.set_status("outcome", &outcomes, Some(&|outcome| outcome == solved));
            experiment.limit = table.column("time_limit")?.cells.iter().filter_map(Cell::number).reduce(f64::min);
        }
        Format::Hyperfine => {
            let has_series = benchmark != ["command"] && count(&[FILE, "series"])? > count(&[FILE])?;
            let tool = [(file, count(&[FILE])? > 1), ("series", has_series)]
                .into_iter()
                .filter(|(_, differs)| *differs)
                .map(|(name, _)| name.to_owned());
            experiment.set_roles(table, &tool.collect::<Vec<_>>(), &benchmark, "time")?;
        }
        _ => {
            experiment.set_roles(table, &names(&[file]), &benchmark, "mean_ns")?;
            experiment.template = if experiment.is_comparison() { experiment.template } else { "gbench.toml" };
        }
    }
    Ok(experiment)
}

pub fn experiments(format: Format, samples: &[Sample]) -> Result<Vec<Experiment>> {
    let of_cluster = |members: Vec<usize>| {
        let found: Vec<_> = members.iter().map(|&at| samples[at].found.clone()).collect();
        let source = Source::default().with_format(format);
        let request = Request::new(&source, Uses::default(), &|_| false)?;
        let mut table = read::files(&request, &found, &mut Warnings::default())?.tables.swap_remove(0);
        let folders = table.column(FILE)?.cells.recoded(|file| {
            file.text()
                .and_then(|file| file.rsplit_once('/'))
                .map(|split| Cell::Text(split.0).to_value())
                .unwrap_or_default()
        });
        table.columns.push(Column::new("path", folders));
        experiment(format, &table, found.iter().map(|file| file.name.clone()).collect())
    };
    clusters(format, samples).into_iter().map(of_cluster).collect()
}
