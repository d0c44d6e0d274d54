//! AnyDSL/anyq's queue benchmark results: one queue, parameter set and device, swept over thread counts.

mod block;
mod parse;
mod tables;

use super::registry::{Method, Reader};
use super::{File, Request};
use crate::base::diagnostic::{Result, Warnings};
use crate::frame::{Role, Table};
use crate::recipe::Format;

pub const READER: Reader = Reader {
    formats: &[Format::Queue],
    extensions: &["csv", "tsv", "tab"],
    recognises: |file| recognises(file.text()),
    roles: &[("outcome", Role::Label)],
    method: Method::Tables { read, empty: None },
};

fn recognises(text: &str) -> bool {
    let mut lines = text.lines().map(|line| line.get(..80).unwrap_or(line).replace(' ', ""));
    lines.nth(2).is_some_and(|line| line.trim_matches(';').is_empty())
        && lines.next().is_some_and(|line| line.starts_with("platform;device_name"))
        && lines.nth(2).is_some_and(|line| line.starts_with("num_threads;"))
}

fn read(file: &File, request: &Request, warnings: &mut Warnings) -> Result<Vec<Table>> {
    let text = file.text()?;
    file.check_line_lengths(&text)?;
    let results = parse::parse(file, &text, warnings)?;
    tables::tables(file, &results, request.source.queue.burn_in, &|name| request.wants(name), warnings)
}
