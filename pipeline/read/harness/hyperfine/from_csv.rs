//! hyperfine's `--export-csv`: a summary of each command, always in seconds.

use super::Entry;
use crate::base::diagnostic::Result;
use crate::read::File;
use crate::read::harness::{Setting, Summary, rows};

fn is_header(cells: &[String]) -> bool {
    let has = |name: &str| cells.iter().any(|cell| cell == name);
    cells.len() > 3 && cells[..3] == ["command", "mean", "stddev"] && has("user") && has("system")
}

pub fn recognises(text: &str) -> bool {
    rows::has_header(text, "stddev", is_header)
}

pub fn entries(file: &File) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for table in rows::tables(file, "hyperfine", is_header)? {
        let column = |name: &str| table.numbers(table.find(&[name]));
        let (means, medians, deviations) = (column("mean")?, column("median")?, column("stddev")?);
        let (least, greatest) = (column("min")?, column("max")?);
        let parameters = table.header.iter().position(|header| header.starts_with("parameter"));
        table.check_width(parameters.unwrap_or(table.header.len()))?;
        table.check_filled(table.find(&["user"]).expect("the header has it"), |_| false)?;
        for (at, row) in table.rows.iter().enumerate() {
            // A single run's deviation is written as 0.
            let stddev = deviations[at].filter(|&deviation| deviation > 0.0);
            let summary =
                Summary { n: None, mean: means[at], median: medians[at], stddev, min: least[at], max: greatest[at] };
            let mut entry =
                Entry { line: row.line, command: row.text(0).to_owned(), summary: Some(summary), ..Entry::default() };
            for (column, header) in table.header.iter().enumerate().take(row.cells.len()) {
                if let Some(name) = header.strip_prefix("parameter_") {
                    entry.parameters.push(Setting::new(name, row.text(column)));
                }
            }
            entries.push(entry);
        }
    }
    Ok(entries)
}
