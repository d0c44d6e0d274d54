//! NVIDIA Nsight Compute's CSV: the details page, the raw page and the summary.

mod lines;
mod pages;
mod units;

use indexmap::IndexMap;

use self::pages::{IDENTITY, Layout, Metric, Page};
use self::units::Conversion;
use super::registry::{Method, Reader};
use super::{File, Request};
use crate::base::diagnostic::{Code, Result, Warnings, excerpt};
use crate::cells;
use crate::frame::{Cell, Table, TableBuilder};
use crate::read::harness::Row;
use crate::recipe::{DecimalMark, Format};
use crate::sniff::numbers;

pub const READER: Reader = Reader {
    formats: &[Format::Ncu],
    extensions: &["csv", "log", "txt"],
    recognises: |file| lines::recognises(file.text()),
    roles: &[],
    method: Method::Tables { read, empty: Some(|request| Tables::new(request).finish("")) },
};

/// Tells apart the metrics of a section that have one name, such as those of a roofline chart.
const BODY_ITEM: &str = "Body Item Label";
/// Two names of one measurement, the preferred first.
const DURATIONS: [&str; 2] = ["gpu__time_duration.sum", "Duration"];

#[derive(Clone, Copy, Default)]
struct Times {
    line: usize,
    launches: i64,
    timed: i64,
    total: Option<f64>,
    min: Option<f64>,
    max: Option<f64>,
}

impl Times {
    fn add(&mut self, other: Times) {
        let either =
            |a: Option<f64>, b: Option<f64>, combine: fn(f64, f64) -> f64| a.into_iter().chain(b).reduce(combine);
        self.launches = self.launches.saturating_add(other.launches);
        self.timed = self.timed.saturating_add(other.timed);
        self.total = either(self.total, other.total, |a, b| a + b);
        self.min = either(self.min, other.min, f64::min);
        self.max = either(self.max, other.max, f64::max);
    }
}

pub struct Tables {
    launches: TableBuilder,
    metrics: Option<TableBuilder>,
    rules: TableBuilder,
    summary: TableBuilder,
    kernels: IndexMap<Option<String>, Times>,
}

/// A launch, or in the summary form a kernel configuration, with the row of each duration metric.
struct Launch<'a> {
    first: &'a Row,
    durations: [Option<(&'a Row, Metric<'a>)>; 2],
}

struct PageReader<'a> {
    file: &'a File,
    page: &'a Page<'a>,
    part: usize,
    mark: DecimalMark,
}

/// The product of `(256, 1, 1)`.
fn volume(size: Option<&str>) -> Option<i64> {
    size?
        .trim_matches(['(', ')'])
        .split(',')
        .try_fold(1i64, |product, length| product.checked_mul(length.trim().parse().ok()?))
}

impl<'a> PageReader<'a> {
    fn integer(&self, row: &'a Row, name: &str) -> Result<i64> {
        let cell = self.page.cell(row, name).unwrap_or_default();
        let grouped = || {
            [DecimalMark::Point, DecimalMark::Comma]
                .into_iter()
                .filter_map(|mark| numbers::parse(cell, mark))
                .reduce(f64::max)
        };
        let number = cell
            .trim()
            .parse()
            .ok()
            .or_else(|| grouped().filter(|x| name != "ID" && x.fract() == 0.0).map(|x| x as i64));
        number.filter(|&n| n >= 0).ok_or_else(|| {
            self.file.error_at(row.line, format!("`{name}` must be an integer, but is {}", excerpt(cell)))
        })
    }

    fn duration(&self, row: &Row, metric: &Metric, cell: &str) -> Result<Option<f64>> {
        if units::is_missing(cell) || (self.page.layout == Layout::Raw && self.page.units.is_none()) {
            return Ok(None);
        }
        let conversion = Conversion::of(metric.unit);
        let refusal =
            |wrong: String| Err(self.file.error_at(row.line, format!("the duration `{}` {wrong}", metric.name)));
        match conversion.value(cell, self.mark) {
            None => refusal(format!("is {}, which is no number", excerpt(cell))),
            Some(time) if time < 0.0 => refusal("is negative".to_owned()),
            Some(_) if !conversion.is_time() => {
                refusal(format!("has the unit {}, which is no time", excerpt(metric.unit)))
            }
            time => Ok(time),
        }
    }

    fn add_summary(&self, summary: &mut TableBuilder, row: &'a Row, metric: &Metric) -> Result<()> {
        let cell = |name| self.page.cell(row, name);
        let conversion = Conversion::of(metric.unit);
        let value = |name| conversion.value(cell(name)?, self.mark);
        let cells = cells![
            self.part,
            cell("Kernel Name"),
            cell("Block Size"),
            cell("Grid Size"),
            self.integer(row, "Invocations")?,
            cell("Section Name"),
            metric.name,
            conversion.unit.as_ref(),
            value("Minimum"),
            value("Maximum"),
            value("Average"),
            cell(BODY_ITEM)
        ];
        summary.push(Some(row.line), cells);
        Ok(())
    }

    /// `lead` are the cells that say which launch and section it is.
    fn add_metric(&self, metrics: &mut TableBuilder, row: &'a Row, lead: [Cell; 4], metric: &Metric) {
        let conversion = Conversion::of(metric.unit);
        let converted = cells![metric.name, conversion.unit.as_ref(), conversion.value(metric.value, self.mark)];
        let raw = [metric.unit, metric.value].map(|cell| if cell.is_empty() { Cell::Null } else { Cell::Text(cell) });
        let body_item = self.page.cell(row, BODY_ITEM).into();
        metrics.push(Some(row.line), lead.into_iter().chain(converted).chain(raw).chain([body_item]));
    }

    fn add_rule(&self, rules: &mut TableBuilder, row: &'a Row, lead: [Cell; 4]) {
        let cell = |name| self.page.cell(row, name);
        let Some(rule) = cell("Rule Name") else { return };
        let speedup = cell("Estimated Speedup").and_then(|cell| numbers::parse(cell, self.mark));
        let own = cells![rule, cell("Rule Type"), cell("Rule Description"), cell("Estimated Speedup Type"), speedup];
        rules.push(Some(row.line), lead.into_iter().chain(own));
    }

    fn add_rows(&self, tables: &mut Tables) -> Result<Vec<Launch<'a>>> {
        let page = self.page;
        let is_summary = page.layout == Layout::Summary;
        let identifying = if is_summary { &IDENTITY[..] } else { &IDENTITY[..1] };
        let mut launches: IndexMap<Vec<Option<&str>>, Launch> = IndexMap::new();
        for row in page.rows {
            let cell = |name| page.cell(row, name);
            let id = if is_summary { None } else { Some(self.integer(row, "ID")?) };
            let identity = identifying.iter().map(|name| cell(name)).collect();
            let launch = launches.entry(identity).or_insert(Launch { first: row, durations: [None, None] });
            let section = if page.layout == Layout::Raw { None } else { cell("Section Name") };
            let lead = cells![self.part, id, cell("Kernel Name"), section];
            for metric in page.metrics(row) {
                if is_summary {
                    self.add_summary(&mut tables.summary, row, &metric)?;
                } else if let Some(metrics) = &mut tables.metrics {
                    self.add_metric(metrics, row, lead, &metric);
                }
                if let Some(which) = DURATIONS.iter().position(|name| *name == metric.name) {
                    launch.durations[which].get_or_insert((row, metric));
                }
            }
            if page.layout == Layout::Details {
                self.add_rule(&mut tables.rules, row, lead);
            }
        }
        Ok(launches.into_values().collect())
    }

    fn add_launch(&self, tables: &mut Tables, launch: &Launch<'a>) -> Result<()> {
        let row = launch.first;
        let page = self.page;
        let cell = |name| page.cell(row, name);
        let timed = launch.durations.iter().flatten().next();
        let duration = |column: Option<&str>| match timed {
            Some((row, metric)) => {
                self.duration(row, metric, column.map_or(metric.value, |name| page.cell(row, name).unwrap_or_default()))
            }
            None => Ok(None),
        };
        let mean = duration(None)?;
        let (launches, min, max) = if page.layout == Layout::Summary {
            (
                self.integer(timed.map_or(row, |timed| timed.0), "Invocations")?,
                duration(Some("Minimum"))?,
                duration(Some("Maximum"))?,
            )
        } else {
            let process = cell("Process ID").map(|_| self.integer(row, "Process ID")).transpose()?;
            let texts = IDENTITY[2..10].iter().map(|name| Cell::from(cell(name)));
            let rest = cells![volume(cell("Block Size")), volume(cell("Grid Size")), cell("Device"), cell("CC"), mean];
            let ranges = page.nvtx_ranges(row).map(Cell::from);
            tables.launches.push(
                Some(row.line),
                cells![self.part, self.integer(row, "ID")?, process].into_iter().chain(texts).chain(rest).chain(ranges),
            );
            (1, mean, mean)
        };
        let times = Times {
            line: row.line,
            launches,
            timed: mean.map_or(0, |_| launches),
            total: mean.map(|mean| mean * launches as f64),
            min,
            max,
        };
        tables
            .kernels
            .entry(cell("Kernel Name").map(String::from))
            .or_insert(Times { line: row.line, ..Times::default() })
            .add(times);
        Ok(())
    }
}

impl Tables {
    pub fn new(request: &Request) -> Self {
        let identity = "process_id process_name host_name kernel_name kernel_time context stream block_size grid_size";
        let lead = "part launch_id kernel_name section";
        Self {
            launches: TableBuilder::new(
                "launches",
                &format!(
                    "part launch_id {identity} block_threads grid_blocks device cc duration_ms nvtx_push_pop nvtx_start_stop"
                ),
            ),
            metrics: request.wants("metrics").then(|| {
                TableBuilder::new("metrics", &format!("{lead} metric unit value raw_unit raw_value body_item"))
            }),
            rules: TableBuilder::new(
                "rules",
                &format!("{lead} rule_name rule_type description speedup_type speedup_pct"),
            ),
            summary: TableBuilder::new(
                "summary",
                "part kernel_name block_size grid_size invocations section metric unit minimum maximum average body_item",
            ),
            kernels: IndexMap::new(),
        }
    }

    fn totals(&self) -> Option<Times> {
        let mut all = *self.kernels.first()?.1;
        for times in self.kernels.values().skip(1) {
            all.add(*times);
        }
        Some(all)
    }

    pub fn finish(self, file: &str) -> Vec<Table> {
        let mut kernels =
            TableBuilder::new("kernels", "kernel_name launch_count timed_count total_ms mean_ms min_ms max_ms");
        for (name, times) in &self.kernels {
            let mean = times.total.map(|total| total / times.timed as f64);
            kernels.push(
                Some(times.line),
                cells![name.as_ref(), times.launches, times.timed, times.total, mean, times.min, times.max],
            );
        }
        let mut totals = TableBuilder::new("totals", "launch_count timed_count total_ms");
        if let Some(all) = self.totals() {
            totals.push(Some(all.line), cells![all.launches, all.timed, all.total]);
        }
        let tables = [kernels, totals, self.launches, self.rules, self.summary].into_iter().chain(self.metrics);
        let mut tables: Vec<Table> = tables.map(|table| table.read_from(file, &[])).collect();
        for column in tables.iter_mut().flat_map(|table| &mut table.columns) {
            column.detail = column.name.starts_with("nvtx_") || column.name == "body_item";
        }
        tables
    }
}

fn read(file: &File, request: &Request, warnings: &mut Warnings) -> Result<Vec<Table>> {
    let parts = lines::parts(file, warnings)?;
    let pages: Vec<Page> = parts.iter().map(|part| Page::new(file, part, warnings)).collect::<Result<_>>()?;
    let mark = request
        .source
        .numbers
        .decimal
        .unwrap_or_else(|| units::decimal_mark(&pages.iter().flat_map(Page::values).collect::<Vec<_>>()));
    let mut tables = Tables::new(request);
    for (at, page) in pages.iter().enumerate() {
        let reader = PageReader { file, page, part: at + 1, mark };
        for launch in reader.add_rows(&mut tables)? {
            reader.add_launch(&mut tables, &launch)?;
        }
    }
    if let Some(all) = tables.totals().filter(|all| 0 < all.timed && all.timed < all.launches) {
        warnings.case(
            Code::DoubtfulData,
            "some launches have no duration, so the total is too small",
            format_args!("{} ({} of {} timed)", file.name, all.timed, all.launches),
        );
    }
    Ok(tables.finish(&file.name))
}
