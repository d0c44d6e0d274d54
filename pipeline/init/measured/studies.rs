//! Which of a harness's files belong together, and what tells their tools apart.

use indexmap::{IndexMap, IndexSet};
use toml::Table as Keys;

use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::base::paths::{self, folder_of};
use crate::data::{Cell, Column, FILE, Table, Value};
use crate::init::chapter;
use crate::init::clusters::clusters;
use crate::init::draft::{Draft, names};
use crate::read::find::Found;
use crate::read::harness::MEASUREMENTS;
use crate::read::{self, Request};
use crate::recipe::{Format, Uses};

/// More files that share no benchmark are one chapter, and not one each.
const MOST_LONE_FILES: usize = 6;
const FOLDER: &str = "folder";

/// Files that make one chapter.
pub struct Study {
    pub draft: Draft,
    /// Their measurements.
    pub table: Table,
    /// The columns that name a tool; none if there is only one.
    pub tool: Vec<String>,
    /// Shorter names of tools.
    pub renamed: Keys,
}

pub fn no_metric(table: &Table, chosen: Option<&str>) -> Diagnostic {
    let Some(chosen) = chosen else { return Diagnostic::new(Code::CannotGuess, "the files have no metric in common") };
    let known = table.find("metric").map(|metrics| metrics.cells.distinct()).unwrap_or_default();
    Diagnostic::usage(format!("the files have no metric `{chosen}`"))
        .suggest(chosen, known.into_iter().filter_map(Cell::text))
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

fn is_from(format: Format, file: &str, origin: &str) -> bool {
    match format {
        Format::Criterion if paths::extension(file) == "json" => {
            origin == "." || file.starts_with(&format!("{origin}/"))
        }
        Format::Criterion => paths::stem(file) == origin,
        _ => file == origin,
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

impl Study {
    fn new(mut draft: Draft) -> Result<Self> {
        let mut table = measurements(&draft, &draft.files)?;
        let of_files = |table: &Table, part: fn(&str) -> String| {
            Ok::<_, Diagnostic>(table.column(FILE)?.cells.recoded(|file| Value::Text(part(&file.to_string()))))
        };
        let mut candidates = vec!["tool", "suite", FILE];
        let folders: IndexSet<&str> = draft.files.iter().map(|file| folder_of(&file.name)).collect();
        if draft.format != Format::Criterion
            && folders.len() > 1
            && !folders.contains("")
            && table.find(FOLDER).is_none()
        {
            let last_parts: IndexSet<&str> = folders.iter().map(|folder| paths::base_name(folder)).collect();
            let (pattern, cells) = if last_parts.len() == folders.len() {
                ("(?<folder>[^/]*)/[^/]*$", of_files(&table, |file| paths::base_name(folder_of(file)).to_owned())?)
            } else {
                ("(?<folder>.*)/", of_files(&table, |file| crate::init::files::paths::as_named(folder_of(file)))?)
            };
            table.columns.push(Column::new(FOLDER, cells));
            draft.set("fields", pattern);
            // In a tool's folder, names that differ only in their digits are those of repeats.
            let words = of_files(&table, |file| paths::stem(file).replace(|c: char| c.is_ascii_digit(), ""))?;
            table.columns.push(Column::new("_words", words));
            candidates = vec!["tool", FOLDER, "_words"];
        }

        let mut key = vec!["benchmark".to_owned(), "metric".to_owned()];
        let mut tool = Vec::new();
        for column in candidates.into_iter().filter(|column| table.find(column).is_some()) {
            let before = table.groups(&key)?.len();
            key.push(column.to_owned());
            if table.groups(&key)?.len() > before {
                tool.push(if column == "_words" { "suite" } else { column }.to_owned());
            }
        }
        if !tool.iter().any(|column| column == FOLDER) {
            draft.keys.remove("fields");
        }
        let mut study = Self { draft, table, tool, renamed: Keys::new() };
        study.shorten_tools()?;
        Ok(study)
    }

    /// Leaves out the folders that all names start with.
    fn shorten_tools(&mut self) -> Result<()> {
        let tools = self.tools(&self.table.all_rows())?;
        let mut folders = tools[0].rmatch_indices('/').map(|(at, _)| &tools[0][..=at]);
        if let Some(shared) = folders.find(|folder| tools.iter().all(|tool| tool.starts_with(folder))) {
            self.renamed = tools.iter().map(|tool| (tool.clone(), tool[shared.len()..].into())).collect();
        }
        Ok(())
    }

    /// The names of the tools that have some of these rows.
    pub fn tools(&self, rows: &[u32]) -> Result<Vec<String>> {
        let wanted: foldhash::HashSet<u32> = rows.iter().copied().collect();
        let groups = self.table.groups(&self.tool)?;
        let all = self.table.names_of(&self.tool, &groups.first_rows(), " ");
        let present =
            all.into_iter().zip(groups.iter()).filter(|(_, rows)| rows.iter().any(|row| wanted.contains(row)));
        let shown =
            |name: String| self.renamed.get(&name).and_then(toml::Value::as_str).map_or(name.clone(), String::from);
        Ok(present.map(|(name, _)| shown(name)).collect())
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

pub fn studies(draft: &Draft) -> Result<Vec<Study>> {
    let format = draft.format;
    let mut studies = Vec::new();
    for origins in related(format, &measurements(draft, &draft.files)?)? {
        let is_member = |file: &&Found| origins.iter().any(|origin| is_from(format, &file.name, origin));
        let files = draft.files.iter().filter(is_member).cloned().collect();
        studies.push(Study::new(Draft::new(format, files, draft.keys.clone()))?);
    }
    Ok(studies)
}
