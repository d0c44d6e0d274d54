//! A source in which each folder is a run. Each of its `files` is read as a source of its own, and gives columns.

mod columns;
pub mod cut;
mod entry;
mod format;
mod one_row;
mod status;

use std::path::Path;

use rayon::prelude::*;

use self::columns::Given;
use self::entry::Entry;
use self::status::Needed;
use super::find::folders::{self, RunFile, Runs};
use super::{Loaded, RUNS, Request, describe, each};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::frame::names::Numbering;
use crate::frame::{Authority, Cells, Column, FILE, LINE, Table};
use crate::sniff;
use crate::sniff::dimension::mark_properties;
use crate::sniff::spelling::numbers_if_canonical;

/// A name that the recipe gives must be free. Any other gets a number.
fn name_apart(table: &mut Table, given: Vec<Given>, warnings: &mut Warnings) -> Result<()> {
    let mut numbering = Numbering::separated_by("_");
    let named = given.iter().filter(|given| given.is_named).map(|given| &given.column);
    for column in table.columns.iter().chain(named) {
        if numbering.add(&column.name) != column.name {
            let message = format!("the folder's path and its `files` give `{}` twice", column.name);
            return Err(Diagnostic::new(Code::NameClash, message).help("name one of them otherwise"));
        }
    }
    for Given { mut column, is_named } in given {
        if !is_named {
            let free = numbering.add(&column.name);
            if free != column.name {
                let message = format!("two files or keys give the column `{}`, so one is `{free}`", column.name);
                warnings.say(Code::KeyCollision, message);
                column.name = free;
            }
        }
        table.columns.push(column);
    }
    Ok(())
}

pub fn read(request: &Request, folder: &Path, output: &Path, warnings: &mut Warnings) -> Result<Loaded> {
    let source = request.source;
    let Runs { folders, files } = folders::runs(source, folder, output, warnings)?;
    let on_disk = files.par_iter().map(|file| file.found.on_disk().to_owned()).collect();
    let names: Cells = folders.iter().map(|folder| if folder.name.is_empty() { "." } else { &folder.name }).collect();

    let mut table = Table::new(RUNS, Vec::new());
    for name in super::find::field_names(source)? {
        if table.find(&name).is_none() {
            let texts: Vec<_> = folders.par_iter().map(|folder| folder.fields.get(&name)?.as_deref()).collect();
            table.columns.push(Column::new(&name, numbers_if_canonical(texts.into_iter().collect())));
        }
    }
    describe::guess(std::slice::from_mut(&mut table));
    // Freeing so many scattered names would hold up the next stage.
    rayon::spawn(|| drop(folders));

    let mut by_entry: Vec<Vec<RunFile>> = source.folders.files.iter().map(|_| Vec::new()).collect();
    for file in files {
        by_entry[file.entry].push(file);
    }
    let with_files = source.folders.files.iter().zip(by_entry);
    let entries: Vec<Entry> =
        with_files.map(|((name, own), files)| Entry::new(name, own, source, files)).collect::<Result<_>>()?;
    let (mut given, mut needed) = (Vec::new(), Vec::new());
    for (entry, read) in entries.iter().zip(each(&entries, warnings, |entry, warnings| entry.read(&names, warnings))?) {
        if !entry.source.files.optional {
            let keys = read.columns.iter().filter(|given| given.is_named).map(|given| given.column.name.clone());
            needed.push(Needed { path: &entry.source.common.path[0], is_there: read.is_there, keys: keys.collect() });
        }
        given.extend(read.columns);
    }
    name_apart(&mut table, given, warnings)?;
    let lines = Cells::Null(names.len());
    table.columns.extend([Column::new(FILE, names), Column::new(LINE, lines)]);

    describe::as_stated(std::slice::from_mut(&mut table), request)?;
    // The other columns keep what their own files have told of them.
    for column in &mut table.columns {
        if [column.role_from, column.unit_from].contains(&Authority::Recipe) {
            sniff::complete(column);
        }
    }
    status::mark_missing(&mut table, &needed, source, warnings);
    mark_properties(&mut table);
    for Entry { groups, .. } in entries {
        rayon::spawn(|| drop(groups));
    }
    Ok(Loaded { tables: vec![table], files: on_disk, ..Loaded::default() })
}
