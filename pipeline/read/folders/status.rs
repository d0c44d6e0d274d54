//! The status of a run whose folder lacks a file.

use super::entry::Entry;
use crate::base::diagnostic::{Code, Diagnostic, Warnings};
use crate::frame::{Cell, Cells, Column, FILE, Role, Table};
use crate::read::sheet::STATUS;
use crate::recipe::Source;
use crate::sniff::status::{Interpreter, Meaning};

const MISSING: &str = "missing";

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
            if *ending != Some(Meaning::Failure)
                && (ending.is_none() || meaning.is_some_and(|own| own != Meaning::Success))
            {
                *ending = meaning;
            }
        }
    }
    endings
}

/// For each run, whether it lacks a file that it should have. A run that has failed has a reason to.
fn lacking(table: &Table, entries: &[Entry], endings: &[Option<Meaning>], warnings: &mut Warnings) -> Vec<bool> {
    let needed = Vec::from_iter(entries.iter().filter(|entry| !entry.source.files.optional));
    let gaps: Vec<Vec<bool>> = needed.iter().map(|entry| entry.lacking(table.len())).collect();
    let mut lacking = vec![false; table.len()];
    for run in (0..table.len()).filter(|&run| endings[run] != Some(Meaning::Failure)) {
        let absent = needed.iter().zip(&gaps).filter(|(_, gaps)| gaps[run]);
        let names: Vec<&str> = absent.map(|(entry, _)| entry.source.common.path[0].as_str()).collect();
        if !names.is_empty() {
            lacking[run] = true;
            let warning = Diagnostic::new(Code::MissingRuns, format!("a run lacks `{}`", names.join("` and `"))).help(
                "leave a folder that is no run out with `except`; give a file that runs may lack `optional = true`",
            );
            warnings.add_case(warning, table.joined(&[FILE.to_owned()], run as u32, ""));
        }
    }
    lacking
}

/// A run that lacks a file is `missing`, unless something says how it ended. Without a status in its files, the table gets one.
pub fn mark_missing(table: &mut Table, entries: &[Entry], source: &Source, warnings: &mut Warnings) {
    let endings = endings(table);
    let lacking = lacking(table, entries, &endings, warnings);
    if let Some(at) = status_column(table, source) {
        let column = &mut table.columns[at];
        let mut statuses = Cells::default();
        for (cell, &is_lacking) in column.cells.iter().zip(&lacking) {
            statuses.push(if cell.is_null() && is_lacking { Cell::Text(MISSING) } else { cell });
        }
        (column.cells, column.spelling) = (statuses, None);
        column.named_statuses.push(MISSING.to_owned());
        // Any number of a run rests on its status.
        let doubts = column.doubts.clone();
        for (_, other) in
            table.columns.iter_mut().enumerate().filter(|(other, column)| *other != at && column.places.is_some())
        {
            other.doubts.extend(doubts.iter().cloned());
        }
        return;
    }
    if table.find(STATUS).is_some() {
        return;
    }
    let status = |run: usize| match endings[run] {
        _ if lacking[run] => Some(MISSING),
        None | Some(Meaning::Success) => Some("ok"),
        Some(Meaning::Failure | Meaning::Unrecognised) => None,
    };
    // As a status it would overrule an exit code or a flag.
    let role = if endings.iter().all(Option::is_none) { Role::Status } else { Role::Outcome };
    let cells: Cells = (0..table.len()).map(status).collect();
    let column = Column { named_statuses: vec![MISSING.to_owned()], ..Column::computed(STATUS, cells, role) };
    let before_places = table.columns.iter().position(Column::is_place).expect("it has them");
    table.columns.insert(before_places, column);
}
