//! One of a source's `files`: its format, and the names of the columns that it gives.

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::one_row::{self, RowsOfRuns};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};
use crate::base::paths;
use crate::frame::names::{natural_order, snake_case};
use crate::frame::{Authority, Cells, Column, Role, Table};
use crate::read::find::Found;
use crate::read::find::folders::RunFile;
use crate::read::json::records::{POSITION, VALUE};
use crate::read::{self, File, Request, log};
use crate::recipe::{Format, Names, Source};
use crate::sniff;

/// So many files tell whether those of a name are logs or values.
const SAMPLE_FILES: usize = 25;

/// A column with a cell for each run.
pub struct Given {
    pub column: Column,
    /// The recipe spells its name out.
    pub is_named: bool,
}

/// The files that stand in the same place in their folders.
#[derive(Default)]
struct Alike {
    found: Vec<Found>,
    runs: Vec<usize>,
}

pub struct Entry<'a> {
    name: &'a str,
    pub source: Source,
    /// By what their columns are called after the entry's name. That is nothing unless each file has its own.
    groups: IndexMap<String, Alike>,
    /// The pattern takes every file of a folder, whatever it is called.
    takes_all: bool,
}

fn is_empty(found: &Found) -> bool {
    found.held.as_ref().is_some_and(|held| held.bytes.trim_ascii().is_empty())
}

/// A file's path within its run, less the folder that the pattern names, and less an extension that it names.
fn own_part(file: &RunFile, patterns: &[String], keeps_extension: bool) -> String {
    let within = &file.found.name[file.start..];
    let fixed = |pattern: &String| {
        let folder = paths::folder_of(&pattern[..pattern.find(['*', '?', '[', '{'])?]);
        within.strip_prefix(folder)
    };
    let rest = patterns.iter().find_map(fixed).unwrap_or(within);
    match keeps_extension {
        true => rest.trim_start_matches('/').to_owned(),
        false => format!("{}/{}", paths::folder_of(rest), paths::stem(rest)).trim_start_matches('/').to_owned(),
    }
}

impl<'a> Entry<'a> {
    pub fn new(name: &'a str, own: &Source, outer: &Source, mut files: Vec<RunFile>) -> Self {
        let mut source = own.clone();
        source.common.encoding = source.common.encoding.or(outer.common.encoding.clone());
        source.numbers.decimal = source.numbers.decimal.or(outer.numbers.decimal);
        source.cells.missing.0.extend(outer.cells.missing.iter().cloned());

        files.par_sort_unstable_by(|a, b| a.run.cmp(&b.run).then_with(|| natural_order(&a.found.name, &b.found.name)));
        let takes_all = source.common.path.iter().any(|path| ["*", "**"].contains(&paths::base_name(path)));
        // Else a wildcard finds the one file whose name varies, as `slurm-*.out` does.
        let names_columns = !source.log.keys.is_empty() || !source.log.patterns.is_empty();
        let has_own_columns = takes_all || (!names_columns && files.windows(2).any(|pair| pair[0].run == pair[1].run));
        let mut groups: IndexMap<String, Alike> = IndexMap::new();
        for file in files {
            let part = if has_own_columns { own_part(&file, &source.common.path, takes_all) } else { String::new() };
            // An empty log is read only for its counts of 0, and only if the run does not need it.
            if !is_empty(&file.found) || (source.files.optional && names_columns) {
                let alike = groups.entry(part).or_default();
                alike.runs.push(file.run);
                alike.found.push(file.found);
            }
        }
        groups.sort_by(|a, _, b, _| natural_order(a, b));
        Self { name, source, groups, takes_all }
    }

    /// For each run, whether it has none of the files, or only empty ones.
    pub fn lacking(&self, run_count: usize) -> Vec<bool> {
        let mut lacking = vec![true; run_count];
        for &run in self.groups.values().flat_map(|alike| &alike.runs) {
            lacking[run] = false;
        }
        lacking
    }

    /// By the extension if that says how the text is laid out, and else by the content. `None` leaves it to the readers.
    fn format(&self, found: &[Found]) -> Result<Option<Format>> {
        let log = &self.source.log;
        if self.source.common.format.is_some() {
            return Ok(self.source.common.format);
        }
        if !log.lines.is_empty() || !log.patterns.is_empty() {
            return Ok(Some(Format::Log));
        }
        let laid_out = [Format::Json, Format::Yaml, Format::Toml, Format::Csv, Format::Xlsx];
        if laid_out.into_iter().any(|format| read::has_extension_of(Some(format), &found[0].name)) {
            return Ok(None);
        }
        let mut with_keys = 0;
        let sample = Vec::from_iter(found.iter().filter(|found| !is_empty(found)).take(SAMPLE_FILES));
        for found in &sample {
            let file = File::open(found, self.source.common.encoding.as_deref())?;
            let text = file.lossy_text();
            if !self.takes_all && (text.trim_start().starts_with("{\"") || text.trim_start().starts_with("{\n")) {
                return Ok(Some(Format::Json));
            }
            with_keys += usize::from(log::has_keys(&text));
        }
        let are_logs = !log.keys.is_empty() || (!self.takes_all && 2 * with_keys > sample.len());
        Ok(Some(if are_logs { Format::Log } else { Format::Value }))
    }

    /// The source that reads some of the files. A value goes by the name of its file.
    fn source_for(&self, part: &str, format: Option<Format>) -> Source {
        let mut source = self.source.clone();
        source.common.format = format;
        if format == Some(Format::Value) {
            source.common.columns = Names(vec![if part.is_empty() { self.name } else { part }.to_owned()]);
        }
        if format != Some(Format::Log) {
            source.log = Default::default();
        }
        // A document is one run, even if it holds an array of objects.
        source.json.records.get_or_insert_default();
        source
    }

    fn absent_key(&self, key: &str, found: &Found) -> Diagnostic {
        let message = format!("no folder has `{key}` in its `{}`", self.source.common.path.join("` or `"));
        Diagnostic::new(Code::UnknownName, message).help(format!(
            "correct it: `benchtex inspect {}` lists the keys; if no run needs to have it, add `optional = true` to `files.{}`",
            found.path.display(),
            self.name
        ))
    }

    /// Keeps the columns that `keys` picks from files that are no logs, under their new names.
    fn pick(&self, table: &mut Table, found: &Found) -> Result<()> {
        let mut picked = Vec::new();
        for (name, key) in &self.source.log.keys {
            let old = match table.find(&key.key) {
                Some(old) => old.clone(),
                None if self.source.files.optional => Column::new(name, Cells::Null(table.len())),
                None => {
                    let names = table.columns.iter().map(|column| &column.name);
                    return Err(self.absent_key(&key.key, found).suggest(&snake_case(&key.key), names));
                }
            };
            let mut column = Column { name: snake_case(name), label: None, stem: None, ..old };
            let role = column.role;
            sniff::complete(&mut column);
            if column.role == Role::Other {
                column.role = role;
            }
            picked.push(column);
        }
        table.columns.retain(Column::is_place);
        table.columns.splice(0..0, picked);
        Ok(())
    }

    /// The table of some files, and the names in it that the recipe gave.
    fn read(
        &self,
        part: &str,
        format: Option<Format>,
        found: &[Found],
        warnings: &mut Warnings,
    ) -> Result<(Table, IndexSet<String>)> {
        let source = self.source_for(part, format);
        let request = Request { is_lenient: true, ..Request::new(&source, &|_| false)? };
        let mut own = Warnings::default();
        let mut table = read::files(&request, found, &mut own)?.tables.swap_remove(0);
        own.retain(|warning| {
            !self.source.files.optional || ![Code::EmptyFile, Code::UnmatchedName].contains(&warning.code)
        });
        warnings.append(own);
        table.columns.retain(|column| column.name != POSITION || column.role_from != Authority::Reader);

        let mut named: IndexSet<String> =
            log::columns(&request.log_rules).iter().map(|name| snake_case(name)).collect();
        if format != Some(Format::Log) && !self.source.log.keys.is_empty() {
            self.pick(&mut table, &found[0])?;
            named.extend(self.source.log.keys.keys().map(|name| snake_case(name)));
        } else if !self.source.files.optional && part.is_empty() {
            for name in request.log_rules.values.keys() {
                if table.find(name).is_some_and(|column| column.places.is_none()) {
                    let key = self.source.log.keys.get(name).map_or(name, |key| &key.key);
                    return Err(self.absent_key(key, &found[0]));
                }
            }
        }
        named.extend(source.cells.rename.values().map(|name| snake_case(name)));
        if format == Some(Format::Value) && !part.is_empty() {
            table.columns[0].name = VALUE.to_owned();
        } else if format == Some(Format::Value) {
            named.insert(table.columns[0].name.clone());
        }
        Ok((table, named))
    }

    /// `folders` has the name of each run.
    fn columns_of(&self, part: &str, alike: &Alike, folders: &Cells, warnings: &mut Warnings) -> Result<Vec<Given>> {
        if let Some(at) = alike.runs.windows(2).position(|pair| pair[0] == pair[1]) {
            let cause = format!("`files.{}` takes both this file and {}", self.name, alike.found[at + 1].name);
            let error = Place::path(&alike.found[at].path).error(Code::BadData, cause);
            return Err(error.help("remove one, narrow its `path`, or give each file an entry of its own"));
        }
        let format = self.format(&alike.found)?;
        let is_log = format == Some(Format::Log);
        let (table, named) = self.read(part, format, &alike.found, warnings)?;
        let rows = RowsOfRuns::new(&table, &alike.found, &alike.runs, folders);
        let prefix = snake_case(&format!("{} {part}", self.name));
        let give = |column: &Column| {
            let of_key = self.source.log.keys.iter().find(|(name, _)| snake_case(name) == column.name);
            let take = of_key.and_then(|(_, key)| key.take).or(self.source.log.take);
            // The reader of logs has applied `take` to all but the fields of `lines`.
            let is_taken = is_log && (self.source.log.lines.is_empty() || column.places.is_some());
            let mut column = one_row::for_each_run(&rows, column, if is_taken { None } else { take }, self.name);
            let is_named = part.is_empty() && column.name != VALUE && named.contains(&column.name);
            if !is_named {
                add_prefix(&mut column, &prefix);
            }
            Given { column, is_named }
        };
        Ok(table.columns.par_iter().filter(|column| !column.is_place()).map(give).collect())
    }

    /// `folders` has the name of each run.
    pub fn columns(&self, folders: &Cells, warnings: &mut Warnings) -> Result<Vec<Given>> {
        let is_absent = self.groups.values().flat_map(|alike| &alike.found).all(is_empty);
        if is_absent && !self.source.files.optional && folders.len() > 0 {
            let message =
                format!("no folder has a file `{}` that is not empty", self.source.common.path.join("` or `"));
            return Err(Diagnostic::new(Code::NoFiles, message).help(format!(
                "its path starts from a run's folder, such as {}; if no run needs it, add `optional = true` to `files.{}`",
                folders.get(0),
                self.name
            )));
        }
        if self.groups.is_empty() {
            let mut names = log::columns(&log::Rules::new(&self.source)?);
            names.retain(|name| name != POSITION);
            if names.is_empty() {
                names.push(self.name.to_owned());
            }
            let empty = |name: &String| Column::new(snake_case(name), Cells::Null(folders.len()));
            return Ok(names.iter().map(|name| Given { column: empty(name), is_named: true }).collect());
        }
        let groups = Vec::from_iter(&self.groups);
        let given =
            read::each(&groups, warnings, |(part, alike), warnings| self.columns_of(part, alike, folders, warnings))?;
        Ok(given.into_iter().flatten().collect())
    }
}

/// The column keeps the role and the unit that its own name gave it.
fn add_prefix(column: &mut Column, prefix: &str) {
    column.name = if column.name == VALUE { prefix.to_owned() } else { format!("{prefix}_{}", column.name) };
    column.label = None;
    column.stem = column.stem.take().map(|stem| format!("{prefix}_{stem}"));
    if column.role == Role::Status {
        column.role = Role::PartStatus;
    }
}
