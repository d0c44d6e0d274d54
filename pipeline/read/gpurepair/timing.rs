//! A timing file: a kernel, its status, its stages' seconds and their total on each row.

use super::kernel;
use crate::base::diagnostic::{Code, Result, Warnings};
use crate::read::sheet::{Marks, Sheet};
use crate::recipe::Source;

/// The status of a run that went to its end.
pub const FINISHED: &str = "PASS";
/// How far a total may be from the sum of its stages, which are rounded.
const SLACK_SECONDS: f64 = 0.02 + 1e-9;

pub struct Timing {
    /// The row's position in its sheet.
    pub at: usize,
    pub line: usize,
    pub kernel: String,
    pub language: &'static str,
    pub status: String,
    /// The stages, then the total.
    pub times: Vec<f64>,
}

pub fn seconds(sheet: &Sheet, marks: &Marks, column: &str) -> Result<Vec<f64>> {
    let times = marks.numbers(column)?;
    match times.iter().zip(sheet.lines()).find(|(time, _)| **time < 0.0) {
        Some((time, line)) => Err(sheet.error_at(line, format!("`{column}` is {time}, but a time cannot be negative"))),
        None => Ok(times),
    }
}

/// The name of each row's kernel, and `None` where a later row has the same one.
pub fn kernels(sheet: &Sheet, source: &Source, warnings: &mut Warnings) -> Result<Vec<Option<String>>> {
    let names: Vec<String> =
        sheet.cells(sheet.position("kernel")?).map(|path| kernel::name(path, &source.gpurepair.categories)).collect();
    let last: foldhash::HashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    let mut counts = Vec::with_capacity(names.len());
    for ((at, name), line) in names.iter().enumerate().zip(sheet.lines()) {
        if name.is_empty() {
            return Err(sheet.error_at(line, "this row names no kernel"));
        }
        counts.push(last[name.as_str()] == at);
        if !counts[at] {
            warnings.case(
                Code::DuplicateRun,
                "a kernel stands twice in one file, and its last row counts",
                format_args!("{name} ({}:{line})", sheet.name),
            );
        }
    }
    Ok(names.into_iter().zip(counts).map(|(name, counts)| counts.then_some(name)).collect())
}

/// `capped` says that the totals may have been cut to the time limit, as a record file's are.
pub fn read(
    sheet: &Sheet,
    stages: &[&str],
    capped: bool,
    source: &Source,
    warnings: &mut Warnings,
) -> Result<Vec<Timing>> {
    let kernels = kernels(sheet, source, warnings)?;
    let texts = sheet.cells(sheet.position("kernel")?).zip(sheet.cells(sheet.position("status")?));
    let marks = Marks::new(sheet, source.numbers.decimal);
    let columns: Vec<Vec<f64>> =
        stages.iter().chain(&["total"]).map(|column| seconds(sheet, &marks, column)).collect::<Result<_>>()?;
    let mut rows = Vec::with_capacity(sheet.len());
    for (at, ((kernel, (path, status)), line)) in kernels.into_iter().zip(texts).zip(sheet.lines()).enumerate() {
        let Some(kernel) = kernel else { continue };
        let status: String = status.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_uppercase()).collect();
        if status.is_empty() {
            return Err(sheet.error_at(line, "this row has no status"));
        }
        let times: Vec<f64> = columns.iter().map(|column| column[at]).collect();
        let total = times[stages.len()];
        let sum = times[..stages.len()].iter().sum::<f64>();
        if (total - sum).abs() > SLACK_SECONDS && !(capped && total < sum) {
            warnings.case(
                Code::DoubtfulData,
                "a `total` is more than 0.02 s from the sum of its stages",
                format_args!("{}:{line}", sheet.name),
            );
        }
        rows.push(Timing { at, line, language: kernel::language(path, &kernel), kernel, status, times });
    }
    Ok(rows)
}
