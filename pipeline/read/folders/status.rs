//! The status of a run whose folder lacks a file.

use crate::base::diagnostic::{Code, Diagnostic, Warnings};
use crate::frame::{Cell, Cells, Column, FILE, Role, Table};
use crate::read::sheet::STATUS;
use crate::recipe::Source;
use crate::sniff::status::{Interpreter, Meaning};

const MISSING: &str = "missing";

/// A file that every run should have.
pub struct Needed<'a> {
    pub path: &'a str,
    /// For each run.
    pub is_there: Vec<bool>,
    /// The columns that the recipe names in it.
    pub keys: Vec<String>,
}

/// The column that the recipe names, else the status, else the only status of a part.
fn status_column(table: &Table, source: &Source) -> Option<usize> {
    let with =
        |roles: &[Role]| Vec::from_iter((0..table.columns.len()).filter(|&at| roles.contains(&table.columns[at].role)));
    let named = source.statements.status.as_ref().and_then(|name| table.position(name));
    let only_part = if let [only] = with(&[Role::PartStatus, Role::ExitStatus])[..] { Some(only) } else { None };
    named.or(with(&[Role::Status]).first().copied()).or(only_part)
}

/// For each run, the worst that its columns say of how it ended. `None` if they are all empty.
fn endings(table: &Table) -> Vec<Option<Meaning>> {
    let mut endings = vec![None; table.len()];
    for column in table.columns.iter().filter(|column| column.role.holds_statuses() || column.role.is_flag()) {
        let interpreter = Interpreter::new(column);
        let meanings = column.cells.map_distinct(|cell| (!cell.is_null()).then(|| interpreter.meaning(cell)));
        for (ending, meaning) in endings.iter_mut().zip(meanings) {
            *ending = meaning.max(*ending);
        }
    }
    endings
}

/// For each run, whether it lacks a file. One that has failed has a reason to, and gets no warning.
fn lacking(table: &Table, needed: &[Needed], endings: &[Option<Meaning>], warnings: &mut Warnings) -> Vec<bool> {
    let mut lacking = Vec::new();
    for (run, ending) in endings.iter().enumerate() {
        let paths: Vec<&str> = needed.iter().filter(|file| !file.is_there[run]).map(|file| file.path).collect();
        lacking.push(!paths.is_empty());
        if !paths.is_empty() && *ending != Some(Meaning::Failure) {
            let warning = Diagnostic::new(Code::MissingRuns, format!("a run lacks `{}`", paths.join("` and `"))).help(
                "leave a folder that is no run out with `except`; give a file that runs may lack `optional = true`",
            );
            warnings.add_case(warning, table.joined(&[FILE.to_owned()], run as u32, ""));
        }
    }
    lacking
}

fn fill_status(table: &mut Table, at: usize, lacking: &[bool]) {
    let column = &mut table.columns[at];
    let mut statuses = Cells::default();
    for (cell, &is_lacking) in column.cells.iter().zip(lacking) {
        statuses.push(if cell.is_null() && is_lacking { Cell::Text(MISSING) } else { cell });
    }
    (column.cells, column.spelling) = (statuses, None);
    column.named_statuses.push(MISSING.to_owned());
    // Any number of a run rests on its status.
    let doubts = column.doubts.clone();
    for (other, column) in table.columns.iter_mut().enumerate() {
        if other != at && column.places.is_some() {
            column.doubts.extend(doubts.iter().cloned());
        }
    }
}

/// A run that lacks a file is `missing`, unless something says how it ended. Without a status in its files, the table gets one.
pub fn mark_missing(table: &mut Table, needed: &[Needed], source: &Source, warnings: &mut Warnings) {
    let endings = endings(table);
    let lacking = lacking(table, needed, &endings, warnings);
    if let Some(at) = status_column(table, source) {
        return fill_status(table, at, &lacking);
    }
    if table.find(STATUS).is_some() {
        return;
    }
    let keys = Vec::from_iter(needed.iter().flat_map(|file| &file.keys).filter_map(|key| table.find(key)));
    let status = |run: usize| match endings[run] {
        Some(Meaning::Failure) => None,
        _ if lacking[run] => Some(MISSING),
        Some(Meaning::Unrecognised) => None,
        // Its log may have been cut short, or the key may not apply to it.
        None if keys.iter().any(|key| key.cells.get(run).is_null()) => None,
        None | Some(Meaning::Success) => Some("ok"),
    };
    // As a status it would overrule an exit code or a flag.
    let role = if endings.iter().all(Option::is_none) { Role::Status } else { Role::Outcome };
    let cells: Cells = (0..table.len()).map(status).collect();
    table.add_before_places(Column {
        named_statuses: vec![MISSING.to_owned()],
        ..Column::computed(STATUS, cells, role)
    });
}
