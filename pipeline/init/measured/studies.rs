//! Which of a harness's files belong together, and what tells their tools apart.

use indexmap::{IndexMap, IndexSet};
use toml::Table as Keys;

use crate::base::diagnostic::{Result, Warnings};
use crate::base::paths::{self, folder_of};
use crate::data::{Cell, Column, FILE, Role, Table, Value};
use crate::init::chapter;
use crate::init::clusters::clusters;
use crate::init::draft::{Draft, names};
use crate::init::files::paths::as_named;
use crate::init::sense::hints_at_tools;
use crate::init::workloads::{ToolsFile, workloads};
use crate::read::find::Found;
use crate::read::harness::MEASUREMENTS;
use crate::read::{self, Request};
use crate::recipe::{Format, Uses};

/// More files that share no benchmark are one chapter, and not one each.
const MOST_LONE_FILES: usize = 6;
const FOLDER: &str = "folder";
const WORKLOAD: &str = "_workload";

/// Files that make one chapter.
pub struct Study {
    pub draft: Draft,
    /// Their measurements.
    pub table: Table,
    /// The columns that name a tool; none if there is only one.
    pub tool: Vec<String>,
    pub benchmark: Vec<String>,
    /// Shorter names of tools.
    pub renamed: Keys,
    tool_names: Vec<String>,
    tool_of_row: Vec<usize>,
}

fn measurements(draft: &Draft, files: &[Found]) -> Result<Table> {
    let source = draft.source()?;
    let request = Request::new(&source, Uses::default(), &|table| table == MEASUREMENTS)?;
    let tables = read::files(&request, files, &mut Warnings::default())?.tables;
    Ok(tables.into_iter().find(|table| table.name == MEASUREMENTS).expect("a harness makes what is wanted"))
}

/// The column that says what a row was read from: a file, or for Criterion a tree.
fn origin_column(format: Format) -> &'static str {
    if format == Format::Criterion { "suite" } else { FILE }
}

/// What that column may say of a file, the likeliest first.
fn origins_of(format: Format, file: &str) -> Vec<&str> {
    match format {
        Format::Criterion if paths::extension(file) == "json" => {
            file.rmatch_indices('/').map(|(at, _)| &file[..at]).chain(["."]).collect()
        }
        Format::Criterion => vec![paths::stem(file)],
        _ => vec![file],
    }
}

/// The origins that are one study: those that share a benchmark, and those that lie in the same several folders.
fn related(format: Format, table: &Table) -> Result<Vec<Vec<String>>> {
    let origins = table.column(origin_column(format))?;
    let (benchmarks, metrics) = (table.column("benchmark")?, table.column("metric")?);
    let mut keys: IndexMap<String, Vec<String>> = IndexMap::new();
    for row in table.all_rows() {
        keys.entry(origins.get(row).to_string()).or_default().push(format!(
            "{} {}",
            benchmarks.get(row),
            metrics.get(row)
        ));
    }
    let (origins, keys): (Vec<String>, Vec<Vec<String>>) = keys.into_iter().unzip();
    let clusters = clusters(keys);
    let has_many_alone = clusters.iter().filter(|members| members.len() == 1).count() > MOST_LONE_FILES;
    let mut studies: IndexMap<(Vec<&str>, usize), Vec<String>> = IndexMap::new();
    for (nth, members) in clusters.iter().enumerate() {
        let folders = Vec::from_iter(members.iter().map(|&at| folder_of(&origins[at])).collect::<IndexSet<_>>());
        let key = match members.len() {
            1 if has_many_alone => (Vec::new(), 0),
            _ if folders.len() > 1 => (folders, 0),
            _ => (folders, nth),
        };
        studies.entry(key).or_default().extend(members.iter().map(|&at| origins[at].clone()));
    }
    Ok(studies.into_values().collect())
}

/// Adds the column of each file's folder, and returns the `fields` that gives it in a recipe.
fn add_folders(table: &mut Table, folders: &IndexSet<&str>) -> Result<&'static str> {
    let last_parts: IndexSet<&str> = folders.iter().map(|folder| paths::base_name(folder)).collect();
    let is_last_enough = last_parts.len() == folders.len();
    let name = |file: Cell| {
        let folder = folder_of(file.text().expect("a file has a name"));
        Value::Text(if is_last_enough { paths::base_name(folder).to_owned() } else { as_named(folder) })
    };
    table.columns.push(Column::new(FOLDER, table.column(FILE)?.cells.recoded(name)));
    Ok(if is_last_enough { "(?<folder>[^/]*)/[^/]*$" } else { "(?<folder>.*)/" })
}

fn add_workloads(table: &mut Table, names: &[&str]) -> Result<()> {
    let files: Vec<ToolsFile> =
        names.iter().map(|name| ToolsFile { tool: folder_of(name), path: paths::base_name(name) }).collect();
    let of_file: IndexMap<&str, String> = names.iter().copied().zip(workloads(&files)).collect();
    let workload = |file: Cell| Cell::from(file.text().and_then(|file| of_file.get(file))).to_value();
    table.columns.push(Column::new(WORKLOAD, table.column(FILE)?.cells.recoded(workload)));
    Ok(())
}

/// Those of some columns that tell apart rows which the ones before do not.
fn telling<'a>(table: &Table, candidates: [&'a str; 3]) -> Result<Vec<&'a str>> {
    let mut key = vec!["benchmark".to_owned(), "metric".to_owned()];
    let mut telling = Vec::new();
    for column in candidates.into_iter().filter(|column| table.find(column).is_some()) {
        let before = table.groups(&key)?.len();
        key.push(column.to_owned());
        if table.groups(&key)?.len() > before {
            telling.push(column);
        }
    }
    Ok(telling)
}

/// Each name without the folders that all start with, if there are any.
fn shortened(tools: &[String]) -> Keys {
    let mut folders = tools[0].rmatch_indices('/').map(|(at, _)| &tools[0][..=at]);
    let Some(shared) = folders.find(|folder| tools.iter().all(|tool| tool.starts_with(folder))) else {
        return Keys::new();
    };
    tools.iter().map(|tool| (tool.clone(), tool[shared.len()..].into())).collect()
}

impl Study {
    /// `named_folders` are those of the command line.
    fn new(mut draft: Draft, named_folders: &[String]) -> Result<Self> {
        let mut table = measurements(&draft, &draft.files)?;
        let folders: IndexSet<&str> = draft.files.iter().map(|file| folder_of(&file.name)).collect();
        let has_folders = draft.format != Format::Criterion
            && folders.len() > 1
            && !folders.contains("")
            && table.find(FOLDER).is_none();
        let mut benchmark = vec!["short_name".to_owned()];
        let mut tool = telling(&table, ["tool", "suite", FILE])?;
        if has_folders {
            let are_tools = folders.iter().all(|folder| named_folders.iter().any(|named| named == folder))
                || hints_at_tools(&Vec::from_iter(folders.iter().map(|folder| paths::base_name(folder))));
            let fields = add_folders(&mut table, &folders)?;
            add_workloads(&mut table, &draft.names())?;
            tool = telling(&table, ["tool", FOLDER, WORKLOAD])?;
            if tool.contains(&FOLDER) {
                draft.set("fields", fields);
            }
            if tool.pop_if(|column| *column == WORKLOAD).is_some() {
                if are_tools && tool.contains(&FOLDER) {
                    benchmark.push("suite".to_owned())
                } else {
                    tool.push("suite")
                }
            }
        }

        let tool: Vec<String> = tool.into_iter().map(String::from).collect();
        let groups = table.groups(&tool)?;
        let mut tool_names = table.names_of(&tool, &groups.first_rows(), " ");
        let renamed = shortened(&tool_names);
        for name in &mut tool_names {
            if let Some(short) = renamed.get(name).and_then(toml::Value::as_str) {
                *name = short.to_owned();
            }
        }
        let mut tool_of_row = vec![0; table.len()];
        for (nth, rows) in groups.iter().enumerate() {
            for &row in rows {
                tool_of_row[row as usize] = nth;
            }
        }
        Ok(Self { draft, table, tool, benchmark, renamed, tool_names, tool_of_row })
    }

    /// The names of the tools that have some of these rows.
    pub fn tools(&self, rows: &[u32]) -> Vec<String> {
        let present: IndexSet<usize> = rows.iter().map(|&row| self.tool_of_row[row as usize]).collect();
        present.into_iter().map(|nth| self.tool_names[nth].clone()).collect()
    }

    /// A parameter may be called `total` too.
    pub fn is_profile(&self) -> bool {
        self.table.find("total").is_some_and(|column| column.role == Role::Measure)
    }

    fn trees(&self) -> Option<Vec<String>> {
        let is_tree = self.draft.format == Format::Criterion && paths::extension(&self.draft.files[0].name) == "json";
        let suites = self.table.find("suite")?.cells.distinct();
        is_tree.then(|| suites.iter().map(ToString::to_string).collect())
    }

    /// Where a Criterion tree is, so that later benchmarks in it are found too.
    pub fn location(&self) -> Option<Keys> {
        Some(Keys::from_iter([("path".to_owned(), names(&self.trees()?))]))
    }

    /// The files of a Criterion tree are all named alike, so it goes by its folder.
    pub fn title(&self) -> String {
        match self.trees().as_deref() {
            Some([only]) if only != "." => paths::base_name(only).to_owned(),
            Some(_) => "Results".to_owned(),
            None => chapter::title(&self.draft.names()),
        }
    }
}

/// `arguments` are the paths of the command line. The first is the likeliest baseline, so its files are read first.
pub fn studies(draft: &Draft, arguments: &[String]) -> Result<Vec<Study>> {
    let format = draft.format;
    let related = related(format, &measurements(draft, &draft.files)?)?;
    let mut study_of: IndexMap<&str, usize> = IndexMap::new();
    for (nth, origins) in related.iter().enumerate() {
        study_of.extend(origins.iter().map(|origin| (origin.as_str(), nth)));
    }
    let mut files = vec![Vec::new(); related.len()];
    for file in &draft.files {
        if let Some(&nth) = origins_of(format, &file.name).into_iter().find_map(|origin| study_of.get(origin)) {
            files[nth].push(file.clone());
        }
    }
    let study = |mut files: Vec<Found>| {
        files.sort_by_key(|file| !paths::holds(&arguments[0], &file.name));
        Study::new(Draft::new(format, files, draft.keys.clone()), arguments)
    };
    files.into_iter().map(study).collect()
}
