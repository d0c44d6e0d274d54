//! The tables of a queue file.

use super::block::Block;
use super::parse::{Results, Row, all_fields};
use crate::base::diagnostic::{Code, Result, Warnings};
use crate::base::paths;
use crate::frame::names::snake_case;
use crate::frame::{Cell, Table, TableBuilder};
use crate::read::File;
use crate::sniff::numbers;
use crate::{cells, stats};

const OPERATIONS: [&str; 2] = ["enqueue", "dequeue"];
const OUTCOMES: [&str; 2] = ["success", "failure"];
const BLOCK_COLUMNS: &str = "num_ops total_ns min_ns max_ns mean_ns wrapped";
/// Parameters that every table has, NULL where a file lacks them.
const KNOWN_PARAMETERS: [&str; 10] = [
    "queue_type",
    "queue_size",
    "block_size",
    "attempts_per_thread",
    "p_enq",
    "p_deq",
    "workload_size",
    "num_input_elements",
    "workload_size_producer",
    "workload_size_consumer",
];

/// One operation in one run or in several, as far as the file's shape tells.
#[derive(Clone, Copy, Default)]
struct Operation {
    /// Successes and attempts.
    counts: Option<(i64, i64)>,
    all: Option<Block>,
    by_outcome: Option<[Block; 2]>,
}

impl Operation {
    /// `None` on overflow.
    fn of(row: &Row, operation: usize, field_count: usize, tick_ns: i64) -> Option<Self> {
        let fields = &row.fields;
        let block = |number: usize, times: usize| {
            Block::clean(fields[number], [fields[times], fields[times + 1], fields[times + 2]], tick_ns)
        };
        let counts = Some((fields[2 * operation], fields[2 * operation + 1]));
        Some(match field_count {
            0 => Self::default(),
            4 => Self { counts, ..Self::default() },
            10 => Self { counts, all: Some(block(2 * operation + 1, 4 + 3 * operation)?), by_outcome: None },
            _ => {
                let success = block(8 * operation, 8 * operation + 1)?;
                let failure = block(8 * operation + 4, 8 * operation + 5)?;
                let all = success.merge(failure)?;
                Self {
                    counts: Some((success.number, all.number)),
                    all: Some(all),
                    by_outcome: Some([success, failure]),
                }
            }
        })
    }

    /// `None` on overflow.
    fn add(&mut self, other: &Self) -> Option<()> {
        if let (Some(a), Some(b)) = (&mut self.counts, other.counts) {
            *a = (a.0.checked_add(b.0)?, a.1.checked_add(b.1)?);
        }
        if let (Some(a), Some(b)) = (&mut self.all, other.all) {
            *a = a.merge(b)?;
        }
        if let (Some(a), Some(b)) = (&mut self.by_outcome, other.by_outcome) {
            *a = [a[0].merge(b[0])?, a[1].merge(b[1])?];
        }
        Some(())
    }

    fn per_second(&self, time_ms: Option<f64>) -> Option<f64> {
        Some(1000.0 * self.counts?.0 as f64 / time_ms?)
    }
}

/// The rows of `ops` or `op_summary`: each operation and outcome with its block.
fn outcome_rows(operations: &[Operation; 2]) -> impl Iterator<Item = ([Cell<'static>; 2], [Cell<'static>; 6])> {
    let blocks = OPERATIONS.into_iter().zip(operations).flat_map(|(name, operation)| {
        operation
            .by_outcome
            .into_iter()
            .flatten()
            .zip(OUTCOMES)
            .map(move |(block, outcome)| (cells![name, outcome], block))
    });
    blocks.map(|(names, block)| {
        (names, cells![block.number, block.total, block.min, block.max, block.mean(), block.wrapped()])
    })
}

fn for_both(columns: &str) -> String {
    OPERATIONS.map(|operation| columns.replace("OP", operation)).join(" ")
}

/// The names and columns of the tables, the main one first.
fn layouts() -> [(&'static str, String); 6] {
    let raw: Vec<String> = all_fields()
        .iter()
        .map(|name| if name.starts_with("t_") { format!("{name}_ticks") } else { name.to_string() })
        .collect();
    let summary = for_both("OP_min_ns OP_max_ns OP_wrapped OP_mean_ns OP_rate_per_s OP_success_ratio");
    let runs = for_both("OPs OP_attempts OP_total_ns OP_min_ns OP_max_ns OP_mean_ns OP_wrapped");
    [
        (
            "summary",
            format!(
                "num_threads num_runs time_mean_ms time_min_ms time_max_ms time_stddev_ms {summary} throughput_per_s"
            ),
        ),
        ("op_summary", format!("num_threads op outcome num_runs {BLOCK_COLUMNS}")),
        ("runs", format!("num_threads run warmup time_ms {runs} throughput_per_s")),
        ("ops", format!("num_threads run warmup op outcome {BLOCK_COLUMNS}")),
        ("raw", format!("num_threads run t_ms {}", raw.join(" "))),
        ("throughputs", "num_threads min_per_s max_per_s".to_owned()),
    ]
}

static LAYOUTS: std::sync::LazyLock<[(&str, String); 6]> = std::sync::LazyLock::new(layouts);

fn parameter_value<'a>(name: &str, text: &'a str) -> Cell<'a> {
    if text.is_empty() {
        return Cell::Null;
    }
    if name == "queue_type" {
        return Cell::Text(text);
    }
    let is_probability = name.starts_with("p_");
    match text.parse() {
        Ok(whole) if !is_probability => Cell::Int(whole),
        _ => numbers::plain(text).map_or(Cell::Text(text), Cell::Real),
    }
}

/// The columns that all rows of a file share.
fn shared<'a>(file: &'a File, results: &Results<'a>) -> Vec<(String, Cell<'a>)> {
    let test = paths::base_name(&file.name).split_once("--").map(|(test, _)| test);
    let mut shared = vec![("test".to_owned(), test.into())];
    shared.extend(KNOWN_PARAMETERS.map(|name| (name.to_owned(), Cell::Null)));
    shared.extend(["platform", "device", "fingerprint"].map(String::from).into_iter().zip(cells![
        results.platform,
        results.device,
        results.fingerprint
    ]));
    for &(name, text) in &results.parameters {
        let mut name = if name == "queue" { "queue_type".to_owned() } else { snake_case(name) };
        let value = parameter_value(&name, text);
        match KNOWN_PARAMETERS.iter().position(|known| *known == name).filter(|&at| shared[at + 1].1.is_null()) {
            Some(at) => shared[at + 1].1 = value,
            None => {
                while name.is_empty()
                    || shared.iter().any(|(taken, _)| *taken == name)
                    || LAYOUTS.iter().any(|(_, columns)| columns.split(' ').any(|taken| taken == name))
                {
                    name.insert_str(0, "param_");
                }
                shared.insert(shared.len() - 3, (name, value));
            }
        }
    }
    shared
}

/// The figures of one operation in `summary`.
fn operation_summary(merged: &Operation, runs: impl Iterator<Item = Operation>, threads: i64) -> [Cell<'static>; 6] {
    let means: Vec<f64> = runs.filter_map(|run| run.all?.mean()).collect();
    let all = merged.all;
    let wrapped = merged.all.map(Block::wrapped);
    let mean = if wrapped == Some(false) { stats::mean(&means) } else { None };
    let success_ratio = merged.counts.map(|(successes, attempts)| successes as f64 / attempts as f64);
    cells![
        all.and_then(|all| all.min),
        all.and_then(|all| all.max),
        wrapped,
        mean,
        mean.map(|mean| 1e9 / mean / threads as f64),
        success_ratio
    ]
}

fn operation_run(operation: &Operation) -> [Cell<'static>; 7] {
    let counts = operation.counts;
    let all = operation.all;
    let times = [all.and_then(|all| all.total), all.and_then(|all| all.min), all.and_then(|all| all.max)];
    cells![
        counts.map(|counts| counts.0),
        counts.map(|counts| counts.1),
        times[0],
        times[1],
        times[2],
        all.and_then(Block::mean),
        all.map(Block::wrapped)
    ]
}

/// The runs of one number of threads, after the burn-in.
struct Measured {
    threads: i64,
    operations: Vec<[Operation; 2]>,
    /// Empty if the file has no times.
    times: Vec<f64>,
}

impl Measured {
    /// Each operation over all runs; `None` on overflow.
    fn merged(&self) -> Option<[Operation; 2]> {
        let mut merged = *self.operations.first()?;
        for [enqueue, dequeue] in &self.operations[1..] {
            merged[0].add(enqueue)?;
            merged[1].add(dequeue)?;
        }
        Some(merged)
    }

    fn add_outcomes(&self, merged: &[Operation; 2], line: usize, op_summary: &mut TableBuilder) {
        for ([operation, outcome], block) in outcome_rows(merged) {
            let lead = cells![self.threads, operation, outcome, self.operations.len()];
            op_summary.push(Some(line), lead.into_iter().chain(block));
        }
    }

    /// The threads, and the least and the greatest throughput of a run.
    fn throughputs(&self) -> [Cell<'static>; 3] {
        let runs = self.operations.iter().zip(&self.times);
        let rates = runs.filter_map(|([_, dequeue], &time)| dequeue.per_second(Some(time)));
        let rates: Vec<f64> = rates.filter(|rate| rate.is_finite()).collect();
        cells![self.threads, stats::min(&rates), stats::max(&rates)]
    }

    fn summary(&self, merged: &[Operation; 2]) -> Vec<Cell<'static>> {
        let times = &self.times;
        let mut row = Vec::with_capacity(32);
        row.extend(cells![self.threads, self.operations.len()]);
        row.extend(cells![stats::mean(times), stats::min(times), stats::max(times), stats::stddev(times)]);
        for (which, operation) in merged.iter().enumerate() {
            row.extend(operation_summary(operation, self.operations.iter().map(|run| run[which]), self.threads));
        }
        let total_time = if times.is_empty() { None } else { Some(times.iter().sum()) };
        row.push(merged[1].per_second(total_time).into());
        row
    }
}

pub fn tables(
    file: &File,
    results: &Results,
    burn_in: usize,
    wanted: &dyn Fn(&'static str) -> bool,
    warnings: &mut Warnings,
) -> Result<Vec<Table>> {
    let tick_ns = if results.platform == "amdgpu" { 10 } else { 1 };
    let timed = results.rows.iter().any(|row| row.time_ms != 0.0);
    if !timed && !results.rows.is_empty() {
        warnings.case(Code::DoubtfulData, "every `t/ms` of a file is 0, so its run times are NULL", &file.name);
    }
    let overflow =
        |row: &Row| file.error_at(row.line, "a number of operations or a time overflows 64 bits when scaled or added");
    let positions: Vec<Option<usize>> =
        all_fields().iter().map(|name| results.fields.iter().position(|field| field == name)).collect();
    let mut builders = LAYOUTS
        .each_ref()
        .map(|(name, columns)| (*name == "summary" || wanted(name)).then(|| TableBuilder::new(name, columns)));
    let [summary, op_summary, runs, ops, raw, throughputs] = &mut builders;

    let mut any_wrapped = false;
    for group in results.rows.chunk_by(|a, b| a.threads == b.threads) {
        let threads = group[0].threads;
        let mut measured =
            Measured { threads, operations: Vec::with_capacity(group.len()), times: Vec::with_capacity(group.len()) };
        for (at, row) in group.iter().enumerate() {
            let operation =
                |which| Operation::of(row, which, results.fields.len(), tick_ns).ok_or_else(|| overflow(row));
            let operations = [operation(0)?, operation(1)?];
            let time = timed.then_some(row.time_ms);
            let line = Some(row.line);
            any_wrapped |= operations.iter().any(|operation| operation.all.is_some_and(Block::wrapped));
            let lead = cells![threads, at + 1, at < burn_in];
            if let Some(raw) = raw {
                let fields = positions.iter().map(|position| position.map(|at| row.fields[at]).into());
                raw.push(line, cells![threads, at + 1, row.time_ms].into_iter().chain(fields));
            }
            if let Some(runs) = runs {
                let figures = operations.iter().flat_map(operation_run).chain([operations[1].per_second(time).into()]);
                runs.push(line, lead.into_iter().chain([time.into()]).chain(figures));
            }
            if let Some(ops) = ops {
                for (names, block) in outcome_rows(&operations) {
                    ops.push(line, lead.into_iter().chain(names).chain(block));
                }
            }
            if at >= burn_in {
                measured.operations.push(operations);
                measured.times.extend(time);
            }
        }

        let (Some(first), Some(summary)) = (group.get(burn_in), summary.as_mut()) else { continue };
        let merged = measured.merged().ok_or_else(|| overflow(first))?;
        summary.push(Some(first.line), measured.summary(&merged));
        if let Some(throughputs) = throughputs {
            throughputs.push(Some(first.line), measured.throughputs());
        }
        if let Some(op_summary) = op_summary {
            measured.add_outcomes(&merged, first.line, op_summary);
        }
    }
    if any_wrapped {
        warnings.case(Code::DoubtfulData, "operation times overflowed anyq's 32 bits, and are NULL", &file.name);
    }
    let shared = shared(file, results);
    let shared: Vec<(&str, Cell)> = shared.iter().map(|(name, cell)| (name.as_str(), *cell)).collect();
    Ok(builders.into_iter().flatten().map(|builder| builder.read_from(&file.name, &shared)).collect())
}
