//! The metrics that a common table has, for the commands that choose among them.

use indexmap::IndexMap;

use crate::base::diagnostic::{Diagnostic, Result, some_of};
use crate::frame::{Better, Cell, Table};

/// What the benchmark's author chose not to run.
pub const SKIPPED: &str = "skipped";

/// The rows of one metric in one unit, less those that were skipped.
pub struct MetricRows<'a> {
    pub name: &'a str,
    pub unit: Option<&'a str>,
    pub better: Option<Better>,
    pub rows: Vec<u32>,
}

/// Among `rows`: the metric that is named, else the primary ones.
pub fn metrics_in<'a>(table: &'a Table, rows: &[u32], named: Option<&str>) -> Result<Vec<MetricRows<'a>>> {
    let [names, units, betters] = [table.column("metric")?, table.column("unit")?, table.column("better")?];
    let [primary, statuses] = [table.column("is_primary")?, table.column("status")?];
    let mut metrics: IndexMap<(&str, Option<&str>), MetricRows> = IndexMap::new();
    for &row in rows {
        let (name, unit) = (names.get(row).text().expect("a metric has a name"), units.get(row).text());
        let is_wanted = named.map_or(primary.get(row).is_true(), |named| named == name);
        if is_wanted && statuses.get(row) != Cell::Text(SKIPPED) {
            let metric =
                metrics.entry((name, unit)).or_insert(MetricRows { name, unit, better: None, rows: Vec::new() });
            let is_said = |better: &Better| betters.get(row) == Cell::Text(better.word());
            metric.better = metric.better.or([Better::Lower, Better::Higher].into_iter().find(is_said));
            metric.rows.push(row);
        }
    }
    if let (Some(named), true) = (named, metrics.is_empty()) {
        let known: Vec<&str> = names.cells.distinct().into_iter().filter_map(Cell::text).collect();
        let help = format!("name one of {}", some_of(&known, 20));
        return Err(Diagnostic::usage(format!("the files have no metric `{named}`")).help(help));
    }
    Ok(metrics.into_values().collect())
}
