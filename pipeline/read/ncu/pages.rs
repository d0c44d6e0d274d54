//! ncu's three layouts, checked and brought to one shape: entries that each name a metric or a rule.

use super::lines::Part;
use crate::base::diagnostic::{Code, Result, Warnings, counted};
use crate::read::File;
use crate::read::harness::Row;

pub const IDENTITY: [&str; 12] = [
    "ID",
    "Process ID",
    "Process Name",
    "Host Name",
    "Kernel Name",
    "Kernel Time",
    "Context",
    "Stream",
    "Block Size",
    "Grid Size",
    "Device",
    "CC",
];

/// What the headers of the two columns of `--nvtx` have.
const NVTX: [&str; 2] = ["Domain:Push/Pop_Range", "Domain:Start/Stop_Range"];

fn is_metric(header: &str) -> bool {
    !IDENTITY.contains(&header) && !NVTX.iter().any(|part| header.contains(part))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Details,
    Raw,
    Summary,
}

pub struct Page<'a> {
    pub layout: Layout,
    pub rows: &'a [Row],
    pub part: &'a Part,
    /// The raw page's row of units.
    pub units: Option<&'a Row>,
    /// The raw page's columns of metrics.
    metric_columns: Vec<usize>,
    positions: foldhash::HashMap<&'a str, usize>,
}

pub struct Metric<'a> {
    pub name: &'a str,
    pub unit: &'a str,
    /// In the summary form, the average.
    pub value: &'a str,
}

impl<'a> Page<'a> {
    pub fn new(file: &File, part: &'a Part, warnings: &mut Warnings) -> Result<Self> {
        let header = &part.header;
        let has = |name| part.position(name).is_some();
        let layout = match (has("Metric Value"), has("Metric Name"), has("ID")) {
            (true, _, true) => Layout::Details,
            (_, false, true) => Layout::Raw,
            (_, _, false) if ["Invocations", "Minimum", "Maximum", "Average"].into_iter().all(has) => Layout::Summary,
            _ => {
                return Err(file.error_at(
                    header.line,
                    "this header is that of neither the details page, the raw page nor a summary",
                ));
            }
        };
        let width = header.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let needed = match part.position("Metric Value") {
            Some(value) if layout == Layout::Details => value + 1,
            _ => width,
        };
        for row in &part.rows {
            if row.cells.len() < needed || row.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
                let cause = format!("this row has {}, but the header has {width}", counted(row.cells.len(), "cell"));
                return Err(file
                    .error_at(row.line, cause)
                    .help("the file may be cut off or mixed with other output: profile again with `--log-file`"));
            }
        }
        let positions = header.cells.iter().enumerate().rev().map(|(at, name)| (name.as_str(), at)).collect();
        let metric_columns = (0..width).filter(|&at| layout == Layout::Raw && is_metric(&header.cells[at])).collect();
        let mut page = Self { layout, rows: &part.rows, part, units: None, metric_columns, positions };
        if layout == Layout::Raw {
            page.units = part.rows.first().filter(|first| page.cell(first, "ID").is_none());
            page.rows = &part.rows[usize::from(page.units.is_some())..];
            if page.units.is_none() {
                warnings.case(
                    Code::DoubtfulData,
                    "a raw page has no row of units, so units and durations are NULL",
                    &file.name,
                );
            }
        }
        if page.rows.is_empty() {
            Err(file.error_at(header.line, "this header has no rows under it"))
        } else {
            Ok(page)
        }
    }

    /// A cell by its header; `None` if it is absent or empty.
    pub fn cell(&self, row: &'a Row, name: &str) -> Option<&'a str> {
        row.cells.get(*self.positions.get(name)?).map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// The ranges that were pushed, and those that were started, when the kernel was launched.
    pub fn nvtx_ranges(&self, row: &'a Row) -> [Option<&'a str>; 2] {
        NVTX.map(|part| self.cell(row, self.part.header.cells.iter().find(|header| header.contains(part))?))
    }

    pub fn metrics(&self, row: &'a Row) -> Vec<Metric<'a>> {
        if self.layout == Layout::Raw {
            let metric = |&at: &usize| Metric {
                name: &self.part.header.cells[at],
                unit: self.units.map_or("", |units| &units.cells[at]),
                value: &row.cells[at],
            };
            return self.metric_columns.iter().map(metric).collect();
        }
        let cell = |name| self.cell(row, name).unwrap_or_default();
        let value = cell(if self.layout == Layout::Summary { "Average" } else { "Metric Value" });
        Vec::from_iter(self.cell(row, "Metric Name").map(|name| Metric { name, unit: cell("Metric Unit"), value }))
    }

    /// Every (unit, value) that tells the number style.
    pub fn values(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.rows.iter().flat_map(move |row| {
            let others: &[&str] =
                if self.layout == Layout::Raw { &[] } else { &["Minimum", "Maximum", "Estimated Speedup"] };
            let others = others.iter().filter_map(move |name| {
                Some((self.cell(row, "Metric Unit").unwrap_or_default(), self.cell(row, name)?))
            });
            self.metrics(row).into_iter().map(|metric| (metric.unit, metric.value)).chain(others)
        })
    }
}
