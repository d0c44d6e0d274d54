//! One of a source's `files`, with the files that it takes.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::columns::Given;
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};
use crate::base::paths;
use crate::frame::names::{natural_order, snake_case};
use crate::frame::{Cells, Column};
use crate::read;
use crate::read::find::Found;
use crate::read::find::folders::RunFile;
use crate::recipe::Source;

/// The files that stand in the same place in their folders, and the run of each.
#[derive(Default)]
pub struct Alike {
    pub found: Vec<Found>,
    pub runs: Vec<usize>,
}

pub struct Entry<'a> {
    pub name: &'a str,
    pub source: Source,
    /// By what their columns are called after the entry's name. That is nothing unless each file has its own.
    pub groups: IndexMap<String, Alike>,
    /// The pattern takes every file of a folder, whatever it is called.
    pub takes_all: bool,
}

/// What an entry gives.
pub struct Read {
    pub columns: Vec<Given>,
    /// For each run, whether one of its files had anything.
    pub is_there: Vec<bool>,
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
    pub fn new(name: &'a str, own: &Source, outer: &Source, mut files: Vec<RunFile>) -> Result<Self> {
        let mut source = own.clone();
        source.common.encoding = source.common.encoding.or(outer.common.encoding.clone());
        source.numbers.decimal = source.numbers.decimal.or(outer.numbers.decimal);
        source.cells.missing.0.extend(outer.cells.missing.iter().cloned());
        // What a run that diverged writes is NULL in any format, as it is in JSON.
        if source.cells.unsolved.is_none() {
            source.cells.missing.0.extend(["nan", "-nan"].map(String::from));
        }

        files.par_sort_unstable_by(|a, b| a.run.cmp(&b.run).then_with(|| natural_order(&a.found.name, &b.found.name)));
        let file_names = || source.common.path.iter().map(|path| paths::base_name(path));
        let takes_all = file_names().any(|name| name == "*" || name == "**");
        let names_columns = !source.log.keys.is_empty() || !source.log.patterns.is_empty();
        // `*.json` may also find the one file whose name varies, as `slurm-*.out` does.
        let takes_several = file_names().any(|name| name.starts_with('*'))
            && !names_columns
            && files.windows(2).any(|pair| pair[0].run == pair[1].run);
        let mut groups: IndexMap<String, Alike> = IndexMap::new();
        // An empty log is read only for its counts of 0, and only if the run does not need it.
        for file in files.into_iter().filter(|file| !is_empty(&file.found) || (source.files.optional && names_columns))
        {
            let part = if takes_all || takes_several {
                own_part(&file, &source.common.path, takes_all)
            } else {
                String::new()
            };
            let alike = groups.entry(part).or_default();
            if alike.runs.last() == Some(&file.run)
                && let Some(other) = alike.found.last()
            {
                let error = Place::path(&other.path)
                    .error(Code::BadData, format!("`files.{name}` takes both this file and {}", file.found.name));
                return Err(
                    error.help("leave one out with `except`, narrow the `path`, or give each an entry of its own")
                );
            }
            alike.runs.push(file.run);
            alike.found.push(file.found);
        }
        groups.sort_by(|a, _, b, _| natural_order(a, b));
        Ok(Self { name, source, groups, takes_all })
    }

    /// The columns that are known without any file.
    fn empty_columns(&self, folders: &Cells) -> Result<Vec<Given>> {
        if !self.source.files.optional && folders.len() > 0 {
            let message =
                format!("no folder has a file `{}` that is not empty", self.source.common.path.join("` or `"));
            return Err(Diagnostic::new(Code::NoFiles, message).help(format!(
                "its path starts from a run's folder, such as {}; if no run needs it, add `optional = true` to `files.{}`",
                folders.get(0),
                self.name
            )));
        }
        let mut names = self.named_columns()?;
        if names.is_empty() {
            names.insert(snake_case(self.name));
        }
        let empty = |name: String| Given { column: Column::new(name, Cells::Null(folders.len())), is_named: true };
        Ok(names.into_iter().map(empty).collect())
    }

    /// `folders` has the name of each run.
    pub fn read(&self, folders: &Cells, warnings: &mut Warnings) -> Result<Read> {
        let mut read = Read { columns: Vec::new(), is_there: vec![false; folders.len()] };
        if self.groups.is_empty() {
            read.columns = self.empty_columns(folders)?;
        }
        let groups = Vec::from_iter(&self.groups);
        for (mut columns, is_there) in
            read::each(&groups, warnings, |(part, alike), warnings| self.columns_of(part, alike, folders, warnings))?
        {
            read.columns.append(&mut columns);
            for (in_any, in_this) in read.is_there.iter_mut().zip(is_there) {
                *in_any |= in_this;
            }
        }
        Ok(read)
    }
}
