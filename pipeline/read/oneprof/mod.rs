//! Intel oneprof's `result.PID.bin`: when each GPU kernel launch ran.

mod parse;

use self::parse::Profile;
use super::registry::{Method, Reader};
use super::{File, Request};
use crate::base::diagnostic::{Code, Result, Warnings};
use crate::base::paths;
use crate::cells;
use crate::frame::{Cell, Table, TableBuilder};
use crate::recipe::Format;

pub const READER: Reader = Reader {
    formats: &[Format::Oneprof],
    extensions: &["bin"],
    recognises,
    roles: &[],
    method: Method::Tables { read, empty: None },
};

const KERNEL_COLUMNS: &str = "kernel_id kernel kernel_base simd_width";

fn recognises(candidate: &super::registry::Candidate) -> bool {
    let is_named = candidate.is_named(&["bin"]) && paths::base_name(&candidate.file.name).starts_with("result.");
    is_named || parse::parse(&candidate.file.bytes).is_ok()
}

/// A name without its launch shape, and the SIMD width in that shape.
fn split_shape(name: &str) -> (&str, Option<i64>) {
    let Some((base, shape)) =
        name.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')).filter(|(_, shape)| !shape.contains(']'))
    else {
        return (name, None);
    };
    match (shape.strip_prefix("SIMD"), shape.strip_suffix(" bytes")) {
        (Some(rest), _) => {
            (base, rest.split(|c: char| !c.is_ascii_digit()).next().and_then(|width| width.parse().ok()))
        }
        (_, Some(size)) if !size.is_empty() && size.bytes().all(|byte| byte.is_ascii_digit()) => (base, None),
        _ => (name, None),
    }
}

#[derive(Clone, Copy, Default)]
struct Calls {
    count: i64,
    total: i64,
    range: Option<(i64, i64)>,
}

fn kernels_table(file: &File, profile: &Profile, kernels: &[[Cell; 4]]) -> Result<TableBuilder> {
    let mut calls = vec![Calls::default(); kernels.len()];
    let mut grand_total = 0i64;
    for (at, launch) in profile.launches.iter().enumerate() {
        let Some(time) = launch.span().map(|(start, end)| end - start) else { continue };
        let overflow =
            || file.error(format!("offset {}: the sum of times reaches 2^63 at launch {}", launch.offset, at + 1));
        grand_total = grand_total.checked_add(time).ok_or_else(overflow)?;
        let Calls { count, total, range } = calls[launch.kernel];
        let range = Some(range.map_or((time, time), |(min, max)| (min.min(time), max.max(time))));
        calls[launch.kernel] = Calls { count: count + 1, total: total + time, range };
    }
    let mut table =
        TableBuilder::new("kernels", &format!("{KERNEL_COLUMNS} calls total_ns mean_ns min_ns max_ns share_pct"));
    for (kernel, Calls { count, total, range }) in kernels.iter().zip(calls) {
        let mean = total as f64 / count as f64;
        let share = 100.0 * total as f64 / grand_total as f64;
        table.push(
            None,
            kernel.iter().copied().chain(cells![
                count,
                total,
                mean,
                range.map(|range| range.0),
                range.map(|range| range.1),
                share
            ]),
        );
    }
    Ok(table)
}

fn launches_table(profile: &Profile, kernels: &[[Cell; 4]]) -> TableBuilder {
    let mut table =
        TableBuilder::new("launches", &format!("launch {KERNEL_COLUMNS} num_intervals time_ns start_ns end_ns"));
    for (at, launch) in profile.launches.iter().enumerate() {
        let span = launch.span();
        let time = span.map(|(start, end)| end - start);
        let (start, end) = span.unzip();
        let own = cells![launch.intervals().len(), time, start, end];
        table.push(None, cells![at + 1].into_iter().chain(kernels[launch.kernel]).chain(own));
    }
    table
}

fn intervals_table(profile: &Profile, kernels: &[[Cell; 4]]) -> TableBuilder {
    let mut table =
        TableBuilder::new("intervals", &format!("launch {KERNEL_COLUMNS} sub_device_id time_ns start_ns end_ns"));
    for (at, launch) in profile.launches.iter().enumerate() {
        for parse::Interval { start, end, sub_device } in launch.intervals() {
            let own = cells![i64::from(sub_device), end - start, start, end];
            table.push(None, cells![at + 1].into_iter().chain(kernels[launch.kernel]).chain(own));
        }
    }
    table
}

fn read(file: &File, request: &Request, warnings: &mut Warnings) -> Result<Vec<Table>> {
    let profile =
        parse::parse(&file.bytes).map_err(|fault| file.error(format!("offset {}: {}", fault.offset, fault.cause)))?;
    if profile.highest_sub_device.is_none() {
        warnings.case(Code::EmptyFile, "a oneprof file holds no kernel timings", &file.name);
    }
    if profile.highest_sub_device.is_some_and(|id| id as usize >= profile.devices.len()) {
        warnings.case(Code::DoubtfulData, "a `sub_device_id` is not below the number of devices", &file.name);
    }
    let mut kernels: Vec<[Cell; 4]> = Vec::new();
    for (id, name) in profile.names.iter().enumerate() {
        let (base, width) = split_shape(name);
        kernels.push(cells![id, name, base, width]);
    }

    let mut info = TableBuilder::new("info", "layout execution_time_ns num_sub_devices num_kernels num_launches");
    info.push(
        None,
        cells![profile.layout, profile.execution_time, profile.devices.len(), kernels.len(), profile.launches.len()],
    );
    let mut devices = TableBuilder::new("devices", "sub_device_id freq_hz timestamp_mask");
    for (id, &(frequency, mask)) in profile.devices.iter().enumerate() {
        devices.push(None, cells![id, frequency, mask]);
    }
    let mut tables = vec![kernels_table(file, &profile, &kernels)?, info, devices];

    if request.wants("launches") {
        tables.push(launches_table(&profile, &kernels));
    }
    if request.wants("intervals") {
        tables.push(intervals_table(&profile, &kernels));
    }
    let shared = [
        ("pid", i64::from(profile.pid).into()),
        ("device_id", i64::from(profile.device_id).into()),
        ("metric_group", profile.metric_group.into()),
    ];
    Ok(tables.into_iter().map(|table| table.read_from(&file.name, &shared)).collect())
}
