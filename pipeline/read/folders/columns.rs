//! Reading the files that stand in the same place in their folders, and naming the columns that they give.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::entry::{Alike, Entry};
use super::one_row::{self, RowsOfRuns};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::frame::names::snake_case;
use crate::frame::{Authority, Cells, Column, Role, Table};
use crate::read::find::Found;
use crate::read::json::records::{POSITION, VALUE};
use crate::read::{self, Request, log};
use crate::recipe::{Format, Names, Source};
use crate::sniff;

/// A column with a cell for each run.
pub struct Given {
    pub column: Column,
    /// The recipe spells its name out.
    pub is_named: bool,
}

/// Under a new name, a column keeps its role unless that name suggests one.
fn renamed(column: Column, name: &str) -> Column {
    let role = column.role;
    let mut column = Column { name: snake_case(name), label: None, stem: None, ..column };
    sniff::complete(&mut column);
    if column.role == Role::Other {
        column.role = role;
    }
    column
}

/// The column keeps the role and the unit that its own name gave it.
fn with_prefix(mut column: Column, name: String, prefix: &str) -> Column {
    (column.name, column.label) = (name, None);
    column.stem = column.stem.map(|stem| format!("{prefix}_{stem}"));
    if column.role == Role::Status {
        column.role = Role::PartStatus;
    }
    column
}

impl Entry<'_> {
    /// The source that reads some of its files. A value goes by `own_name`.
    fn source_for(&self, own_name: &str, format: Option<Format>) -> Source {
        let mut source = self.source.clone();
        source.common.format = format;
        if format == Some(Format::Value) {
            source.common.columns = Names(vec![own_name.to_owned()]);
            source.statements.measure = Some(own_name.to_owned());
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
            picked.push(match table.find(&key.key) {
                Some(old) => renamed(old.clone(), name),
                None if self.source.files.optional => Column::new(snake_case(name), Cells::Null(table.len())),
                None => {
                    let names = table.columns.iter().map(|column| &column.name);
                    return Err(self.absent_key(&key.key, found).suggest(&snake_case(&key.key), names));
                }
            });
        }
        table.columns.retain(Column::is_place);
        table.columns.splice(0..0, picked);
        Ok(())
    }

    /// The columns that the recipe names.
    pub fn named_columns(&self) -> Result<IndexSet<String>> {
        let logged = log::columns(&log::Rules::new(&self.source)?);
        let named = logged.iter().filter(|name| *name != POSITION).chain(self.source.cells.rename.values());
        Ok(named.map(|name| snake_case(name)).collect())
    }

    fn table(
        &self,
        source: &mut Source,
        found: &[Found],
        must_have_keys: bool,
        warnings: &mut Warnings,
    ) -> Result<Table> {
        if self.named_columns()?.contains(VALUE) {
            source.statements.measure.get_or_insert_with(|| VALUE.to_owned());
        }
        let request = Request { is_of_run_folder: true, ..Request::new(source, &|_| false)? };
        let mut own = Warnings::default();
        let mut table = read::files(&request, found, &mut own)?.tables.swap_remove(0);
        if self.source.files.optional {
            own.retain(|warning| ![Code::EmptyFile, Code::UnmatchedName].contains(&warning.code));
        }
        warnings.append(own);
        table.columns.retain(|column| column.name != POSITION || column.role_from != Authority::Reader);

        if source.common.format != Some(Format::Log) && !self.source.log.keys.is_empty() {
            self.pick(&mut table, &found[0])?;
        }
        // A log's key has a place only if some line gave it.
        let is_absent =
            |name: &&String| must_have_keys && table.find(name).is_some_and(|column| column.places.is_none());
        match request.log_rules.values.keys().find(is_absent) {
            Some(name) => Err(self.absent_key(self.source.log.keys.get(name).map_or(name, |key| &key.key), &found[0])),
            None => Ok(table),
        }
    }

    /// The columns, and for each run whether its file had a row. `folders` has the name of each run.
    pub fn columns_of(
        &self,
        part: &str,
        alike: &Alike,
        folders: &Cells,
        warnings: &mut Warnings,
    ) -> Result<(Vec<Given>, Vec<bool>)> {
        let options = &self.source.log;
        let own_name = if part.is_empty() { self.name } else { part };
        let format = super::format::of(&self.source, &alike.found, self.takes_all)?;
        let must_have_keys = part.is_empty() && !self.source.files.optional;
        let table = self.table(&mut self.source_for(own_name, format), &alike.found, must_have_keys, warnings)?;
        let rows = RowsOfRuns::new(&table, &alike.found, &alike.runs, folders);
        let (named, prefix) = (self.named_columns()?, snake_case(&format!("{} {part}", self.name)));
        let give = |(at, column): (usize, &Column)| {
            let of_key = options.keys.iter().find(|(name, _)| snake_case(name) == column.name);
            // The reader of logs has applied `take` to all but the fields of `lines`.
            let is_taken = format == Some(Format::Log) && (options.lines.is_empty() || column.places.is_some());
            let take = if is_taken { None } else { of_key.and_then(|(_, key)| key.take).or(options.take) };
            let mut column = one_row::for_each_run(&rows, column, take, self.name);
            let is_the_value = column.name == VALUE || (format == Some(Format::Value) && at == 0);
            if column.name == VALUE {
                column = renamed(column, own_name);
            }
            if part.is_empty() && (is_the_value || named.contains(&column.name)) {
                return Given { column, is_named: true };
            }
            let name = if is_the_value { prefix.clone() } else { format!("{prefix}_{}", column.name) };
            Given { column: with_prefix(column, name, &prefix), is_named: false }
        };
        let given = table.columns.par_iter().enumerate().filter(|(_, column)| !column.is_place()).map(give).collect();
        Ok((given, rows.are_there()))
    }
}
