//! `friedman_q(x, tool, benchmark)` and `friedman_p(x, tool, benchmark)`.

use indexmap::{IndexMap, IndexSet};
use rusqlite::functions::{Aggregate, Context};
use rusqlite::{Connection, Result};

use super::cell_of;
use super::functions::{FLAGS, number, refusal};
use crate::base::limits::ROWS;
use crate::stats::{self, Ranking};

struct Friedman {
    name: &'static str,
    result: fn(&Ranking) -> Option<f64>,
}

#[derive(Default)]
struct Results {
    tools: IndexSet<String>,
    /// Each benchmark's results, by the positions of their tools.
    benchmarks: IndexMap<String, IndexMap<usize, f64>>,
    count: usize,
}

impl Aggregate<Results, Option<f64>> for Friedman {
    fn init(&self, _: &mut Context<'_>) -> Result<Results> {
        Ok(Results::default())
    }

    fn step(&self, context: &mut Context<'_>, results: &mut Results) -> Result<()> {
        let [tool, benchmark] = [1, 2].map(|at| cell_of(context.get_raw(at)));
        if tool.is_null() || benchmark.is_null() {
            return Err(refusal(format!("{}() got a row without a tool or a benchmark; leave it out", self.name)));
        }
        let (tool, benchmark) = (tool.to_string(), benchmark.to_string());
        let (position, _) = results.tools.insert_full(tool);
        let Some(x) = number(context, 0, self.name)? else { return Ok(()) };
        results.count += 1;
        if results.count > ROWS {
            return Err(refusal(format!("{}() got too many rows", self.name)));
        }
        if results.benchmarks.entry(benchmark.clone()).or_default().insert(position, x).is_some() {
            let tool = &results.tools[position];
            return Err(refusal(format!(
                "{}() got several rows for {tool} on {benchmark}; average them first",
                self.name
            )));
        }
        Ok(())
    }

    /// Over the benchmarks on which every tool has a number.
    fn finalize(&self, _: &mut Context<'_>, results: Option<Results>) -> Result<Option<f64>> {
        let Some(Results { tools, benchmarks, .. }) = results else { return Ok(None) };
        let in_order =
            |results: &IndexMap<usize, f64>| (0..tools.len()).map(|tool| results.get(&tool).copied()).collect();
        let complete: Vec<Vec<f64>> = benchmarks.values().filter_map(in_order).collect();
        Ok(stats::friedman(&complete).as_ref().and_then(self.result))
    }
}

pub fn register(connection: &Connection) -> Result<()> {
    let functions = [
        Friedman { name: "friedman_q", result: |ranking| ranking.statistic },
        Friedman { name: "friedman_p", result: |ranking| ranking.p },
    ];
    for function in functions {
        connection.create_aggregate_function(function.name, 3, FLAGS, function)?;
    }
    Ok(())
}
