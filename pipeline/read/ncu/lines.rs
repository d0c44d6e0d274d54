//! Finding ncu's headers and rows among its messages and the profiled program's output.

use crate::diagnostic::{Result, Warnings};
use crate::read::File;

pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

/// A header and its rows. Appended runs give several.
pub struct Part {
    pub header: Row,
    pub rows: Vec<Row>,
}

impl Part {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.header.cells.iter().position(|cell| cell == name)
    }
}

/// The record at the start of `text` and its length in bytes; `None` if a quote is still open at the end.
fn record(text: &str, parser: &mut csv_core::Reader) -> Option<(Vec<String>, usize)> {
    use csv_core::ReadFieldResult::{End, Field, InputEmpty, OutputFull};
    let (mut cells, mut cell, mut used, mut buffer) = (Vec::new(), Vec::new(), 0, [0; 512]);
    parser.reset();
    loop {
        // A line end stands in for the end of the file: within an open quote it does not end the record.
        let input = if used < text.len() { &text.as_bytes()[used..] } else { b"\n" };
        let (result, read, written) = parser.read_field(input, &mut buffer);
        cell.extend_from_slice(&buffer[..written]);
        match result {
            InputEmpty | End if used >= text.len() => return None,
            InputEmpty | OutputFull | End => used += read,
            Field { record_end } => {
                used += read;
                cells.push(String::from_utf8_lossy(&std::mem::take(&mut cell)).into_owned());
                if record_end {
                    return Some((cells, used.min(text.len())));
                }
            }
        }
    }
}

/// If the line is a header: its delimiter, which a spreadsheet may have changed.
fn header_delimiter(line: &str) -> Option<u8> {
    let line = line.trim_start_matches(['\u{feff}', '"']);
    let rest = line.strip_prefix("ID").or_else(|| line.strip_prefix("Process ID"))?;
    let delimiter = rest.trim_start_matches('"').bytes().next().filter(|byte| b",;\t".contains(byte))?;
    line.split(delimiter as char).any(|cell| cell.trim().trim_matches('"') == "Kernel Name").then_some(delimiter)
}

pub fn recognises(text: &str) -> bool {
    let has = |part: &str| memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some();
    (has("Kernel Name") && text.lines().any(|line| header_delimiter(line).is_some()))
        || has("==PROF== ")
        || has("ERR_NVGPUCTRPERM")
}

pub fn parts(file: &File, warnings: &mut Warnings) -> Result<Vec<Part>> {
    let text = file.lossy_text();
    file.check_line_lengths(&text)?;
    let (mut parts, mut messages) = (Vec::<Part>::new(), Vec::new());
    let (mut parser, mut delimiter, mut quoted) = (csv_core::Reader::new(), b',', false);
    let (mut rest, mut number) = (&*text, 1);
    while let Some(line) = rest.split_inclusive('\n').next() {
        let mut length = line.len();
        let open_quote = || {
            file.error_at(number, "a quote is still open at the end of the file")
                .fix("the file may be cut off: profile again")
        };
        let first_cell = || line.split(delimiter as char).next().unwrap_or_default().trim();
        let is_row = || {
            if quoted {
                line.starts_with('"')
            } else {
                !line.trim().trim_matches(delimiter as char).is_empty()
                    && (first_cell().is_empty() || first_cell().parse::<i64>().is_ok())
            }
        };
        if let Some(found) = header_delimiter(line) {
            let line = line.trim_start_matches('\u{feff}');
            (parser, delimiter, quoted) =
                (csv_core::ReaderBuilder::new().delimiter(found).build(), found, line.starts_with('"'));
            let cells = record(line, &mut parser)
                .ok_or_else(|| file.error_at(number, "a quote in the header is never closed"))?
                .0;
            parts.push(Part { header: Row { line: number, cells }, rows: Vec::new() });
        } else if let Some(part) = parts.last_mut().filter(|_| is_row()) {
            let cells;
            (cells, length) = record(rest, &mut parser).ok_or_else(open_quote)?;
            part.rows.push(Row { line: number, cells });
        } else if line.starts_with("==ERROR==") || line.starts_with("==WARNING==") {
            messages.push((number, line.trim()));
        }
        number += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }

    if parts.is_empty() {
        let said = messages.iter().find(|(_, message)| message.starts_with("==ERROR==")).or(messages.first());
        return Err(match said {
            Some((line, message)) => file.error_at(*line, format!("ncu wrote no table; it said: {message}")),
            None => file.error("there is no header with `ID` and `Kernel Name`").fix("profile with `ncu --csv`"),
        });
    }
    for (line, message) in messages {
        warnings.case(format!("ncu said `{message}`"), format_args!("{}:{line}", file.name));
    }
    Ok(parts)
}
