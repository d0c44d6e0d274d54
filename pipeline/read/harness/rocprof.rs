//! The CSV files of rocprof and rocprofv3: dispatches with their counters, and statistics.

use indexmap::IndexSet;

use super::profile::{self, Calls, SummaryColumns};
use super::rows::{self, Row, Rows};
use super::{Measurement, Metric, Output};
use crate::base::diagnostic::{Result, Warnings, excerpt};
use crate::base::paths;
use crate::read::registry::{Method, Reader};
use crate::read::{File, Request};
use crate::recipe::Format;

pub const READER: Reader = Reader {
    formats: &[Format::Rocprof],
    extensions: &["csv"],
    recognises: |file| ["Kernel", "TotalDurationNs"].iter().any(|word| rows::has_header(file.text(), word, is_header)),
    roles: &[],
    method: Method::Harness { read, settle: profile::each_once },
};

const KERNEL: [&str; 2] = ["KernelName", "Kernel_Name"];
/// The columns of version 1 that are no counters.
const ABOUT_DISPATCH: &str = "Index KernelName gpu-id queue-id queue-index pid tid grd wgr lds scr vgpr arch_vgpr \
                              accum_vgpr sgpr wave_size fbar sig obj DispatchNs BeginNs EndNs CompleteNs DurationNs";
/// All statistics have one header, so only the end of a file's name tells what they are of.
const ENDINGS: [(&str, &str); 14] = [
    ("hip_stats", "api_time"),
    ("hsa_stats", "api_time"),
    ("hip_api_stats", "api_time"),
    ("hsa_api_stats", "api_time"),
    ("rccl_api_stats", "api_time"),
    ("marker_api_stats", "range_time"),
    ("memory_copy_stats", "transfer_time"),
    ("copy_stats", "transfer_time"),
    ("memory_allocation_stats", "allocation_time"),
    ("domain_stats", "domain_time"),
    ("kernel_stats", "time"),
    ("kernel_trace", "time"),
    ("counter_collection", "time"),
    ("stats", "time"),
];

fn is_header(cells: &[String]) -> bool {
    let has = |names: &[&str]| cells.iter().any(|cell| names.contains(&cell.as_str()));
    (has(&["Name"]) && has(&["Calls"]) && has(&["TotalDurationNs"]))
        || (has(&KERNEL) && has(&["gpu-id", "BeginNs", "Start_Timestamp", "Counter_Name"]))
}

/// Subtracted as integers: a double does not hold all digits of a time stamp.
fn duration(file: &File, row: &Row, begin: usize, end: usize) -> Result<f64> {
    let [begin, end] = [begin, end].map(|column| {
        row.text(column).parse::<u64>().map_err(|_| {
            file.error_at(row.line, format!("{} is no whole time stamp", excerpt(row.text(column))))
                .help("a spreadsheet may have rounded it: use the file as rocprof wrote it")
        })
    });
    let duration =
        end?.checked_sub(begin?).ok_or_else(|| file.error_at(row.line, "this dispatch ends before it begins"))?;
    Ok(duration as f64)
}

fn of_dispatches(file: &File, suite: &str, table: &Rows) -> Result<Vec<Measurement>> {
    let kernel = table.find(&KERNEL).expect("it is a header");
    table.check_filled(kernel, |_| false)?;
    let stamps = table.find(&["BeginNs", "Start_Timestamp"]).zip(table.find(&["EndNs", "End_Timestamp"]));
    let counter = |name: &str| Metric { is_primary: stamps.is_none(), ..Metric::new(name, "", None) };
    let mut calls = Calls::default();
    let counter_name = table.find(&["Counter_Name"]);
    if let Some((begin, end)) = stamps {
        // With a row for each counter, a dispatch has several.
        let mut seen = IndexSet::new();
        let is_new =
            |row: &&Row| counter_name.is_none() || seen.insert([kernel, begin, end].map(|at| row.text(at).to_owned()));
        for row in table.rows.iter().filter(is_new) {
            let time = duration(file, row, begin, end)?;
            calls.add(file, row.line, suite, row.text(kernel), Metric::cost("time", "ns").primary(), time);
        }
    }
    for (column, header) in table.header.iter().enumerate() {
        let is_counter = table.find(&["gpu-id"]).is_some() && !ABOUT_DISPATCH.split(' ').any(|other| other == header);
        if (!is_counter && header != "Counter_Value") || header.is_empty() {
            continue;
        }
        for (row, value) in table.rows.iter().zip(table.numbers(Some(column))?) {
            let name = counter_name.map_or(header.as_str(), |column| row.text(column));
            if let Some(value) = value {
                calls.add(file, row.line, suite, row.text(kernel), counter(name), value);
            }
        }
    }
    Ok(calls.finish())
}

fn read(file: &File, _: &Request, _: &mut Warnings) -> Result<Output> {
    let stem = paths::stem(&file.name);
    let ending = ENDINGS.iter().find_map(|&(ending, metric)| Some((stem.strip_suffix(ending)?, metric)));
    let (suite, metric) = ending.map_or((stem, "time"), |(rest, metric)| (rest.trim_end_matches(['.', '_']), metric));
    let mut measurements = Vec::new();
    for table in rows::tables(file, "rocprof", is_header)? {
        table.check_width(table.header.len())?;
        measurements.extend(match table.find(&KERNEL) {
            Some(_) if table.find(&["Calls"]).is_none() => of_dispatches(file, suite, &table)?,
            _ if let Some(name) = table.find(&["Name"]) => {
                table.check_filled(name, |_| false)?;
                let numbers = |header| table.numbers(table.find(&[header]));
                let columns = SummaryColumns {
                    totals: numbers("TotalDurationNs")?,
                    counts: numbers("Calls")?,
                    medians: numbers("Median")?,
                    deviations: numbers("StdDev")?,
                    least: numbers("MinNs")?,
                    greatest: numbers("MaxNs")?,
                };
                profile::of_summary(file, suite, &table, name, columns, |_| Metric::cost(metric, "ns").primary())?
            }
            _ => Vec::new(),
        });
    }
    Output::of(file, measurements)
}
