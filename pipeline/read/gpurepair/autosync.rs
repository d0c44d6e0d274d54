//! An AutoSync run: no header, and an exception that is the rest of the line.

use std::borrow::Cow;

use super::timing;
use crate::base::diagnostic::{Code, Result, Warnings, counted};
use crate::cells;
use crate::frame::{Table, TableBuilder};
use crate::read::File;
use crate::read::file::numbered;
use crate::read::sheet::{Marks, Sheet};
use crate::recipe::Source;

const COLUMNS: [&str; 5] = ["kernel", "time", "ver_count", "changes", "exception"];

pub fn builder() -> TableBuilder {
    TableBuilder::new("", &COLUMNS.join(" "))
}

/// AutoSync quotes nothing, but a spreadsheet may have.
fn unquoted(cell: &str) -> Cow<'_, str> {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => inner.replace("\"\"", "\"").into(),
        _ => cell.into(),
    }
}

fn sheet(file: &File) -> Result<Sheet> {
    let text = file.text()?;
    let mut sheet = Sheet::new(file);
    file.check_line_lengths(&text)?;
    for (number, line) in numbered(&text) {
        let delimiter = ['\t', ';', ',']
            .into_iter()
            .filter_map(|delimiter| Some((line.find(delimiter)?, delimiter)))
            .min()
            .map_or(',', |first| first.1);
        let cells: Vec<Cow<str>> =
            line.trim_end_matches(delimiter).splitn(COLUMNS.len(), delimiter).map(unquoted).collect();
        let is_title = sheet.len() == 0 && cells.len() == 1 && !line.contains(['/', '\\']);
        if is_title
            || cells.iter().all(|cell| cell.is_empty())
            || cells[0].eq_ignore_ascii_case("kernel")
            || cells[0].starts_with('#')
        {
            continue;
        }
        if cells.len() < 4 {
            let cause = format!(
                "this row has {}, but needs kernel, seconds, verifier calls and changes",
                counted(cells.len(), "cell")
            );
            return Err(file.error_at(number, cause).help("the row may be cut off: complete or remove it"));
        }
        sheet.push_record(number, &COLUMNS.iter().zip(cells.into_iter().chain(["".into()])).collect::<Vec<_>>())?;
    }
    Ok(sheet)
}

pub fn read(file: &File, source: &Source, warnings: &mut Warnings) -> Result<Table> {
    let sheet = sheet(file)?;
    let mut table = builder();
    if sheet.len() == 0 {
        warnings.case(Code::EmptyFile, "a file has no rows", &file.name);
        return Ok(table.read_from(&file.name, &[]));
    }
    let marks = Marks::new(&sheet, source.numbers.decimal);
    let times = timing::seconds(&sheet, &marks, "time")?;
    let calls = marks.numbers("ver_count")?;
    let changes = marks.numbers("changes")?;
    let rows = timing::kernels(&sheet, source, warnings)?.into_iter().zip(sheet.cells(4)).zip(sheet.lines());
    for (at, ((kernel, exception), line)) in rows.enumerate() {
        if calls[at].fract() != 0.0 || changes[at].fract() != 0.0 || calls[at].min(changes[at]) < -1.0 {
            return Err(file.error_at(line, "verifier calls and changes must be whole numbers, -1 or more"));
        }
        if let Some(kernel) = kernel {
            table.push(
                Some(line),
                cells![&kernel, times[at], calls[at], changes[at], Some(exception).filter(|text| !text.is_empty())],
            );
        }
    }
    Ok(table.read_from(&file.name, &[]))
}
