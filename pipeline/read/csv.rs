//! CSV, TSV and their kin: a header, and a row for each run.

use indexmap::IndexSet;

use super::Request;
use super::registry::{Method, Reader};
use super::sheet::{self, Sheet};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, some_of};
use crate::frame::{CellDoubt, FILE, Table};
use crate::recipe::Format;

const EXTENSIONS: &[&str] = &["csv", "tsv", "tab"];

pub const READER: Reader = Reader {
    formats: &[Format::Csv, Format::Tsv],
    extensions: EXTENSIONS,
    recognises: |file| {
        file.is_named(EXTENSIONS) || (file.is_named(&["txt"]) && !file.is_json() && sheet::looks_delimited(file.text()))
    },
    roles: &[],
    method: Method::Sheet {
        read: |file, request, warnings| Ok(vec![sheet::delimited(file, request.source, warnings)?]),
        combine,
    },
};

pub fn combine(sheets: Vec<Sheet>, request: &Request, warnings: &mut Warnings) -> Result<Table> {
    let lacks = absences(&sheets);
    let mut table = sheet::typed(sheets, request, warnings)?;
    for Absence { column, files, message } in lacks {
        if let (Some(at), Some(names)) = (table.position(&column), table.find(FILE)) {
            let rows = names.cells.map_distinct(|file| file.text().is_some_and(|file| files.contains(file)));
            table.columns[at].doubts.extend(CellDoubt::new(message, rows));
        }
    }
    Ok(table)
}

/// A column that some files lack.
struct Absence {
    column: String,
    files: IndexSet<String>,
    message: Diagnostic,
}

/// A file that has another column in the place of one that it lacks may only call it by another name.
fn absences(sheets: &[Sheet]) -> Vec<Absence> {
    let all: IndexSet<&String> =
        sheets.iter().flat_map(Sheet::names).filter(|name| !name.starts_with("column_")).collect();
    let mut absences = Vec::new();
    for &column in &all {
        let (having, lacking): (Vec<&Sheet>, Vec<&Sheet>) = sheets.iter().partition(|sheet| sheet.has(column));
        if lacking.is_empty() {
            continue;
        }
        let files: IndexSet<String> = lacking.iter().map(|sheet| sheet.name.clone()).collect();
        let lack = format!("`{column}` is NULL in files that lack it: {}", some_of(&Vec::from_iter(&files), 3));
        let is_stand_in =
            |name: &&String| having.iter().all(|sheet| !sheet.has(name)) && lacking.iter().all(|sheet| sheet.has(name));
        let stand_ins: Vec<&String> = lacking[0].names().filter(is_stand_in).collect();
        let nearest = stand_ins.iter().max_by_key(|name| (1000.0 * strsim::jaro(name, column)) as u32);
        let message = match nearest {
            Some(other) => Diagnostic::new(
                Code::RenamedColumn,
                format!("{lack}; in its place they have {}", some_of(&stand_ins, 4)),
            )
            .help(format!("if it is the same, add to the source:\nrename = {{ {other} = {column:?} }}")),
            None => Diagnostic::new(Code::AbsentColumn, lack),
        };
        absences.push(Absence { column: column.clone(), files, message });
    }
    absences
}
