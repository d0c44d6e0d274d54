//! Which of a harness's files belong together, and what tells their tools apart.

use indexmap::{IndexMap, IndexSet};
use toml::Table as Keys;

use crate::base::diagnostic::{Result, Warnings, some_of};
use crate::base::paths::{self, folder_of};
use crate::frame::{Cell, Column, FILE, Groups, Role, Table, Value};
use crate::init::chapter;
use crate::init::clusters::clusters;
use crate::init::draft::Draft;
use crate::init::files::paths::as_named;
use crate::init::question::Question;
use crate::init::sense::hints_at_tools;
use crate::init::toml_text::names;
use crate::init::workloads::{ToolsFile, Workload, doubtful_repeats, workloads};
use crate::read::find::Found;
use crate::read::harness::MEASUREMENTS;
use crate::read::harness::criterion::LATEST;
use crate::read::{self, Request};
use crate::recipe::Format;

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
    /// Of Criterion's runs, the saved ones take no part.
    pub only_latest: bool,
    tool_names: Vec<String>,
    tool_of_row: Vec<u32>,
}

fn measurements(draft: &Draft) -> Result<Table> {
    let source = draft.source()?;
    let request = Request::new(&source, &|table| table == MEASUREMENTS)?;
    let tables = read::files(&request, &draft.files_as_named(), &mut Warnings::default())?.tables;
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
        Value::Text(if is_last_enough { paths::base_name(folder) } else { folder }.to_owned())
    };
    table.columns.push(Column::new(FOLDER, table.column(FILE)?.cells.recoded(name)));
    Ok(if is_last_enough { "(?<folder>[^/]*)/[^/]*$" } else { "(?<folder>.*)/" })
}

fn add_workloads(table: &mut Table, files: &[Found]) -> Result<IndexMap<String, Workload>> {
    let of_tools: Vec<ToolsFile> = files
        .iter()
        .map(|file| ToolsFile { tool: folder_of(&file.name), path: paths::base_name(&file.name) })
        .collect();
    let of_file: IndexMap<String, Workload> =
        files.iter().map(|file| file.name.clone()).zip(workloads(&of_tools)).collect();
    let workload = |file: Cell| Value::Text(of_file[&file.to_string()].name.clone());
    table.columns.push(Column::new(WORKLOAD, table.column(FILE)?.cells.recoded(workload)));
    Ok(of_file)
}

/// What tells tools and benchmarks apart.
struct Naming {
    tool: Vec<&'static str>,
    benchmark: Vec<&'static str>,
}

/// For files in several folders. `named_folders` are those of the command line.
fn naming_by_folders(draft: &mut Draft, table: &mut Table, named_folders: &[String]) -> Result<Naming> {
    let files = draft.files_as_named();
    let folders: IndexSet<&str> = files.iter().map(|file| folder_of(&file.name)).collect();
    let are_tools = draft.files.iter().all(|file| named_folders.iter().any(|named| named == folder_of(&file.name)))
        || hints_at_tools(&Vec::from_iter(folders.iter().map(|folder| paths::base_name(folder))));
    let fields = add_folders(table, &folders)?;
    let of_file = add_workloads(table, &files)?;
    let mut naming = Naming { tool: telling(table, ["tool", FOLDER, WORKLOAD])?, benchmark: vec!["short_name"] };
    if naming.tool.contains(&FOLDER) {
        draft.set("fields", fields);
    }
    if naming.tool.pop_if(|column| *column == WORKLOAD).is_some() {
        let taker = if are_tools && naming.tool.contains(&FOLDER) { &mut naming.benchmark } else { &mut naming.tool };
        taker.push("suite");
    }
    let key: Vec<String> = naming.tool.iter().chain(&naming.benchmark).map(|&column| column.to_owned()).collect();
    let doubtful = doubtful_repeats(table, &key, &of_file)?;
    if !doubtful.is_empty() {
        let ask = format!(
            "Are these repeats of one another: {}? If they ran other inputs, set `benchmark = [\"short_name\", \"suite\"]`.",
            some_of(&doubtful, 3)
        );
        draft.questions.push(Question::new("repeats", ask));
    }
    Ok(naming)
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

/// The saved runs of several Criterion trees have the same names, and say nothing of how the trees differ.
/// Returns whether they were taken out.
fn keep_latest_runs(table: &mut Table) -> Result<bool> {
    let runs = table.column("tool")?;
    let latest: Vec<u32> = table.all_rows().into_iter().filter(|&row| runs.get(row) == Cell::Text(LATEST)).collect();
    let has_several_trees = table.column("suite")?.distinct_in(&latest).len() > 1;
    if has_several_trees {
        table.columns = table.take(&latest);
    }
    Ok(has_several_trees)
}

impl Study {
    fn new(mut draft: Draft, arguments: &[String]) -> Result<Self> {
        let mut table = measurements(&draft)?;
        let only_latest = draft.format == Format::Criterion && keep_latest_runs(&mut table)?;

        let folders: IndexSet<&str> = draft.files.iter().map(|file| folder_of(&file.name)).collect();
        let has_folders = draft.format != Format::Criterion
            && folders.len() > 1
            && !folders.contains("")
            && table.find(FOLDER).is_none();
        let Naming { tool, benchmark } = if has_folders {
            naming_by_folders(&mut draft, &mut table, arguments)?
        } else {
            Naming { tool: telling(&table, ["tool", "suite", FILE])?, benchmark: vec!["short_name"] }
        };
        let [tool, benchmark]: [Vec<String>; 2] =
            [tool, benchmark].map(|names| names.into_iter().map(String::from).collect());
        let mut tool_names = table.names_of(&tool, &table.groups(&tool)?.first_rows(), " ");
        let renamed = shortened(&tool_names);
        for name in &mut tool_names {
            if let Some(short) = renamed.get(name).and_then(toml::Value::as_str) {
                *name = short.to_owned();
            }
        }
        let (tool_of_row, _) = Groups::ids(&table.cells_of(&tool)?, table.len());
        Ok(Self { draft, table, tool, benchmark, renamed, only_latest, tool_names, tool_of_row })
    }

    /// The names of the tools that have some of these rows.
    pub fn tools(&self, rows: &[u32]) -> Vec<String> {
        let present: IndexSet<u32> = rows.iter().map(|&row| self.tool_of_row[row as usize]).collect();
        present.into_iter().map(|nth| self.tool_names[nth as usize].clone()).collect()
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
    let related = related(format, &measurements(draft)?)?;
    let mut study_of: IndexMap<&str, usize> = IndexMap::new();
    for (nth, origins) in related.iter().enumerate() {
        study_of.extend(origins.iter().map(|origin| (origin.as_str(), nth)));
    }
    let mut files = vec![Vec::new(); related.len()];
    for file in &draft.files {
        if let Some(&nth) =
            origins_of(format, &as_named(&file.name)).into_iter().find_map(|origin| study_of.get(origin))
        {
            files[nth].push(file.clone());
        }
    }
    let study = |mut files: Vec<Found>| {
        files.sort_by_key(|file| !paths::holds(&arguments[0], &file.name));
        Study::new(draft.part(files), arguments)
    };
    files.into_iter().map(study).collect()
}
