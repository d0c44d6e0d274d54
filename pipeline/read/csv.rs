//! CSV, TSV and their kin: a header, and a row for each run.

use indexmap::IndexSet;

use super::Request;
use super::registry::{Method, Reader};
use super::sheet::{self, Sheet};
use crate::base::diagnostic::{Code, Result, Warnings};
use crate::frame::Table;
use crate::recipe::Format;

const EXTENSIONS: &[&str] = &["csv", "tsv", "tab"];

pub const READER: Reader = Reader {
    formats: &[Format::Csv, Format::Tsv],
    extensions: EXTENSIONS,
    recognises: |file| {
        file.is_named(EXTENSIONS) || (file.is_named(&["txt"]) && !file.is_json() && sheet::looks_delimited(file.text()))
    },
    large_tables: &[],
    roles: &[],
    method: Method::Sheet {
        read: |file, request, warnings| Ok(vec![sheet::delimited(file, request.source, warnings)?]),
        combine,
    },
};

pub fn combine(sheets: Vec<Sheet>, request: &Request, warnings: &mut Warnings) -> Result<Table> {
    let all: IndexSet<&String> = sheets.iter().flat_map(Sheet::names).collect();
    for name in all.into_iter().filter(|name| !name.starts_with("column_")) {
        for sheet in sheets.iter().filter(|sheet| !sheet.has(name)) {
            let message = format!("a file lacks the column `{name}` of the others, which is NULL there");
            warnings.case(Code::AbsentColumn, message, &sheet.name);
        }
    }
    sheet::typed(sheets, request, warnings)
}
