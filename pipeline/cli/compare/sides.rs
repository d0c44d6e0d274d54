//! What the files and folders on the command line are called.

use std::path::PathBuf;

use indexmap::{IndexMap, IndexSet};

use crate::base::diagnostic::Result;
use crate::base::paths;
use crate::frame::{Authority, Cell, Column, FILE, Role, Table};

/// The column that says which of them a row is from.
pub const SIDE: &str = "_side";

/// Adds that column, from each row's file.
pub fn add_column<'a>(table: &mut Table, side_of: impl Fn(&str) -> Option<&'a String>) -> Result<()> {
    let side = |file: Cell| Cell::from(side_of(&file.to_string())).to_value();
    let mut column = Column::new(SIDE, table.column(FILE)?.cells.recoded(side));
    column.set_role(Role::Tool, Authority::Reader);
    table.columns.push(column);
    Ok(())
}

/// Whether some side has several values of a column.
pub fn varies_within(table: &Table, column: &str) -> Result<bool> {
    if table.find(column).is_none() {
        return Ok(false);
    }
    Ok(table.groups(&[SIDE.to_owned(), column.to_owned()])?.len() > table.groups(&[SIDE.to_owned()])?.len())
}

/// The shortest names that tell them apart: without folders and extensions, else by the parts in which they differ.
pub fn names(paths: &[PathBuf]) -> Vec<String> {
    let whole: Vec<String> = paths.iter().map(|path| paths::plain(path)).collect();
    let stem = |(path, plain): (&PathBuf, &String)| {
        if path.is_dir() { paths::base_name(plain) } else { paths::stem(plain) }.to_owned()
    };
    let parts: Vec<Vec<&str>> = whole.iter().map(|path| path.split('/').collect()).collect();
    let own_parts = |own: &Vec<&str>| {
        let is_shared = |part: &&&str| parts.iter().all(|other| other.contains(part));
        own.iter().filter(|part| !is_shared(part)).copied().collect::<Vec<_>>().join("/")
    };
    let choices: [Vec<String>; 2] =
        [paths.iter().zip(&whole).map(stem).collect(), parts.iter().map(own_parts).collect()];
    let tells_apart = |names: &Vec<String>| {
        names.iter().filter(|name| !name.is_empty()).collect::<IndexSet<_>>().len() == names.len()
    };
    if let Some(names) = choices.into_iter().find(tells_apart) {
        return names;
    }
    let mut counts: IndexMap<&String, usize> = IndexMap::new();
    let mut names = Vec::new();
    for path in &whole {
        let count = counts.entry(path).or_default();
        *count += 1;
        let name = if path.is_empty() { "." } else { path };
        names.push(if *count == 1 { name.to_owned() } else { format!("{name} ({count})") });
    }
    names
}
