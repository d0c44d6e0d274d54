//! A file that holds one value, such as a status. If it has more lines, each is a row.

use super::file::numbered;
use super::registry::{Method, Reader};
use super::sheet::{self, Sheet};
use super::{File, Request, json};
use crate::base::diagnostic::Result;
use crate::recipe::Format;

pub const READER: Reader = Reader {
    formats: &[Format::Value],
    extensions: &[],
    recognises: |_| false,
    roles: &[],
    method: Method::Sheet { read: |file, request, _| Ok(vec![read(file, request)?]), combine: sheet::typed },
};

fn read(file: &File, request: &Request) -> Result<Sheet> {
    let text = file.lossy_text();
    file.check_line_lengths(&text)?;
    let column = request.source.common.columns.first().map_or(json::records::VALUE, String::as_str);
    let mut sheet = Sheet::new(file);
    for (number, line) in numbered(&text).filter(|(_, line)| !line.trim().is_empty()) {
        sheet.push_record(number, &[(column, line.trim())])?;
    }
    Ok(sheet)
}
