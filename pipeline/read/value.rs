//! A file that holds one value, such as a status. If it has more lines, each is a row.

use super::file::numbered;
use super::registry::{Method, Reader};
use super::sheet::{self, Sheet};
use super::{File, Request, json};
use crate::base::diagnostic::Result;
use crate::recipe::{Format, Source};

pub const READER: Reader = Reader {
    formats: &[Format::Value],
    extensions: &[],
    recognises: |_| false,
    roles: &[],
    method: Method::Sheet { read: |file, request, _| Ok(vec![read(file, request)?]), combine: sheet::typed },
};

pub fn template(source: &Source) -> Result<Sheet> {
    let mut template = Sheet::default();
    template.shares_marks = true;
    template.append_column(source.common.columns.first().map_or(json::records::VALUE, String::as_str), &[""; 0])?;
    Ok(template)
}

fn read(file: &File, request: &Request) -> Result<Sheet> {
    let text = file.lossy_text();
    file.check_line_lengths(&text)?;
    let mut sheet = request.template.for_file(&file.name, &file.shown);
    for (number, line) in numbered(&text).filter(|(_, line)| !line.trim().is_empty()) {
        sheet.push_row(number, [line.trim()])?;
    }
    Ok(sheet)
}
