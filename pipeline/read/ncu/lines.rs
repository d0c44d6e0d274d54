//! Finding ncu's headers and rows among its messages and the profiled program's output.

use super::pages::IDENTITY;
use crate::base::diagnostic::{Code, Result, Warnings};
use crate::frame::names::snake_case;
use crate::read::File;
use crate::read::harness::Row;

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
    let mut cells = Vec::new();
    let mut cell = Vec::new();
    let mut used = 0;
    let mut buffer = [0; 512];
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

/// Headers besides the identity that are found by name.
const HEADERS: [&str; 13] = [
    "Section Name",
    "Metric Name",
    "Metric Unit",
    "Metric Value",
    "Rule Name",
    "Rule Type",
    "Rule Description",
    "Estimated Speedup Type",
    "Estimated Speedup",
    "Invocations",
    "Minimum",
    "Maximum",
    "Average",
];

/// A header as ncu spells it, whatever a spreadsheet's user did to its case and blanks.
fn spelt_right(header: &str) -> String {
    let name = snake_case(header);
    let known = IDENTITY.iter().chain(&HEADERS).find(|known| snake_case(known) == name);
    known.map_or(header.trim(), |known| known).to_owned()
}

/// Where `Kernel Name` stands in any spelling.
fn kernel_name_in(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let kernels = ["ernel", "ERNEL"].into_iter().flat_map(move |spelling| memchr::memmem::find_iter(bytes, spelling));
    kernels.filter(move |&at| match bytes.get(at + 5..at + 10) {
        Some([b' ' | b'_', word @ ..]) => word.eq_ignore_ascii_case(b"name"),
        _ => false,
    })
}

/// If the line is a header: its delimiter, which a spreadsheet may have changed.
fn header_delimiter(line: &str) -> Option<u8> {
    let is_header = |&delimiter: &u8| {
        let has = |names: &[&str]| line.split(delimiter as char).any(|cell| names.contains(&snake_case(cell).as_str()));
        has(&["kernel_name"]) && has(&["id", "process_id"])
    };
    let has_name = line.as_bytes().windows(11).any(|word| {
        word[0] | 32 == b'k' && word[1..6].eq_ignore_ascii_case(b"ernel") && word[7..].eq_ignore_ascii_case(b"name")
    });
    has_name.then(|| [b',', b';', b'\t'].into_iter().find(is_header))?
}

pub fn recognises(text: &str) -> bool {
    let has = |part: &str| memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some();
    // A table of one's own may well have the columns `id` and `kernel_name`.
    let is_ncus = |line: &str| {
        line.contains("Kernel Name")
            || ["metric_name", "process_name"].iter().any(|name| snake_case(line).contains(name))
    };
    let line_at =
        |at: usize| text[text[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
    kernel_name_in(text).take(100).map(line_at).any(|line| header_delimiter(line).is_some() && is_ncus(line))
        || has("==PROF== ")
        || has("ERR_NVGPUCTRPERM")
}

/// Whether a line under a header is a row, and not the program's output.
fn is_row(line: &str, header: &Row, delimiter: char, quoted: bool) -> bool {
    let first = line.split(delimiter).next().unwrap_or_default().trim();
    match header.cells[0].as_str() {
        _ if quoted => line.starts_with('"'),
        _ if line.trim().trim_matches(delimiter).is_empty() => false,
        "ID" | "Process ID" => first.is_empty() || first.parse::<f64>().is_ok(),
        _ => 2 * line.matches(delimiter).count() >= header.cells.len(),
    }
}

pub fn parts(file: &File, warnings: &mut Warnings) -> Result<Vec<Part>> {
    let text = file.lossy_text();
    file.check_line_lengths(&text)?;
    let mut parts = Vec::<Part>::new();
    let mut messages = Vec::new();
    let mut parser = csv_core::Reader::new();
    let mut delimiter = b',';
    let mut quoted = false;
    let mut rest = &*text;
    let mut number = 1;
    while let Some(line) = rest.split_inclusive('\n').next() {
        let mut length = line.len();
        let open_quote = || {
            file.error_at(number, "a quote is still open at the end of the file")
                .help("the file may be cut off: profile again")
        };
        if let Some(found) = header_delimiter(line) {
            let line = line.trim_start_matches('\u{feff}');
            (parser, delimiter, quoted) =
                (csv_core::ReaderBuilder::new().delimiter(found).build(), found, line.starts_with('"'));
            let cells = record(line, &mut parser)
                .ok_or_else(|| file.error_at(number, "a quote in the header is never closed"))?
                .0;
            parts.push(Part {
                header: Row { line: number, cells: cells.iter().map(|cell| spelt_right(cell)).collect() },
                rows: Vec::new(),
            });
        } else if let Some(part) = parts.last_mut().filter(|part| is_row(line, &part.header, delimiter as char, quoted))
        {
            let cells;
            (cells, length) = record(rest, &mut parser).ok_or_else(open_quote)?;
            let cells = if quoted { cells } else { cells.iter().map(|cell| cell.trim().to_owned()).collect() };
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
            None => file.error("there is no header with `ID` and `Kernel Name`").help("profile with `ncu --csv`"),
        });
    }
    for (line, message) in messages {
        warnings.case(Code::FailedRun, format!("ncu said `{message}`"), format_args!("{}:{line}", file.name));
    }
    Ok(parts)
}
