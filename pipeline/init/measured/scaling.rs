//! Plots of a metric against the numeric parameters of its benchmarks.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::Study;
use super::displays::{heading, plain};
use crate::analyze::sql::{literal, quoted_if_needed};
use crate::base::diagnostic::Result;
use crate::frame::{Cell, Column, Role};
use crate::init::experiment::is_wide_ranging;
use crate::init::toml_text::quoted;
use crate::read::harness::MetricRows;
use crate::stats;

const MOST_PLOTS: usize = 2;
const MOST_CURVES: usize = 8;

/// What a plot against one parameter shows.
struct Plot<'a> {
    x: &'a Column,
    families: Vec<&'a str>,
    rows: Vec<u32>,
    has_all_families: bool,
}

fn label(parameter: &Column) -> &str {
    parameter.label.as_deref().unwrap_or(&parameter.name)
}

/// The characters of the package or the file that a family starts with, and that its short name does without.
fn package_length(family: Cell, short_name: Cell) -> usize {
    let (family, short_name) = (family.to_string(), short_name.to_string());
    for (at, _) in family.match_indices(['.', ':']) {
        let (package, rest) = family.split_at(at + 1);
        if !rest.is_empty() && short_name.starts_with(rest) {
            return package.chars().count();
        }
    }
    0
}

impl<'a> Plot<'a> {
    /// `families` has the rows of each that have a result.
    fn new(
        study: &'a Study,
        x: &'a Column,
        others: &[&Column],
        families: &IndexMap<&'a str, Vec<u32>>,
    ) -> Result<Self> {
        let benchmarks = study.table.column("benchmark")?;
        let mut plot = Self { x, families: Vec::new(), rows: Vec::new(), has_all_families: true };
        let mut curves = 0;
        for (family, rows) in families {
            let rows: Vec<u32> = rows.iter().copied().filter(|&row| !x.get(row).is_null()).collect();
            let curve = |row: u32| others.iter().map(|other| other.get(row)).collect::<Vec<Cell>>();
            let own: IndexSet<Vec<Cell>> = rows.iter().map(|&row| curve(row)).collect();
            let points: IndexSet<(Vec<Cell>, Cell)> = rows.iter().map(|&row| (curve(row), x.get(row))).collect();
            // Each point must be one benchmark, and some curve must have two.
            if points.len() != benchmarks.distinct_in(&rows).len() || points.len() == own.len() {
                continue;
            }
            let count = own.len() * study.tools(&rows).len();
            if curves + count > MOST_CURVES {
                plot.has_all_families = false;
                continue;
            }
            curves += count;
            plot.families.push(family);
            plot.rows.extend(rows);
        }
        Ok(plot)
    }

    fn sql(&self, study: &Study, others: &[&Column], from: &str) -> Result<String> {
        let is_comparison = !study.tool.is_empty();
        let (families, short_names) = (study.table.column("family")?, study.table.column("short_name")?);
        let mut parts = Vec::new();
        if self.families.len() > 1 || !is_comparison {
            let skips: IndexSet<usize> =
                self.rows.iter().map(|&row| package_length(families.get(row), short_names.get(row))).collect();
            parts.push(match Vec::from_iter(skips)[..] {
                [skip] if skip > 0 => format!("substr(family, {})", skip + 1),
                _ => "family".to_owned(),
            });
        }
        if is_comparison {
            parts.push("tool".to_owned());
        }
        let mut curve = parts.join(" || ' ' || ");
        for other in others.iter().filter(|other| other.distinct_in(&self.rows).len() > 1) {
            curve += &format!(
                " || coalesce({} || {}, '')",
                literal(Cell::Text(&format!(" {}=", label(other)))),
                quoted_if_needed(&other.name)
            );
        }
        let listed: Vec<String> = self.families.iter().map(|&family| literal(family.into())).collect();
        let x = quoted_if_needed(&self.x.name);
        let y = if is_comparison { "value" } else { "mean" };
        Ok(format!(
            "SELECT *, {curve} AS curve FROM {from} WHERE {x} IS NOT NULL AND {y} IS NOT NULL AND family IN ({})",
            listed.join(", ")
        ))
    }
}

/// `from` is the table that has a row for each point.
pub fn plots(study: &Study, metric: &MetricRows, from: &str) -> Result<Value> {
    // A curve would join the points of several workloads.
    if study.benchmark.len() > 1 {
        return Ok(json!([]));
    }
    let table = &study.table;
    let (names, means) = (table.column("family")?, table.column("mean")?);
    let mut families: IndexMap<&str, Vec<u32>> = IndexMap::new();
    for &row in metric.rows.iter().filter(|&&row| !means.get(row).is_null()) {
        families.entry(names.get(row).text().unwrap_or("")).or_default().push(row);
    }
    let parameters: Vec<&Column> = table.columns.iter().filter(|column| column.role == Role::Parameter).collect();
    let others = |x: &Column| parameters.iter().copied().filter(|other| other.name != x.name).collect::<Vec<_>>();
    let mut plots = Vec::new();
    // A device's number is a name.
    for x in parameters.iter().filter(|column| !column.cells.has_text() && column.name != "device") {
        plots.push(Plot::new(study, x, &others(x), &families)?);
    }
    plots.retain(|plot| !plot.rows.is_empty());
    plots.sort_by_key(|plot| std::cmp::Reverse(plot.x.distinct_in(&plot.rows).len()));

    let mut described = Vec::new();
    for (nth, plot) in plots.iter().take(MOST_PLOTS).enumerate() {
        let xs = plot.x.numbers_in(&plot.rows);
        let rest = if plot.has_all_families { "" } else { ", for as many benchmarks as fit" };
        described.push(json!({
            "name": if nth == 0 { "scaling".to_owned() } else { format!("scaling{}", nth + 1) },
            "sql": quoted(&plot.sql(study, &others(plot.x), from)?),
            "x": quoted(&plot.x.name), "x_label": quoted(&plain(label(plot.x))),
            "log_x": stats::min(&xs).zip(stats::max(&xs)).is_some_and(|(least, most)| least > 0.0 && most >= least * 16.0),
            "log_y": is_wide_ranging(&means.numbers_in(&plot.rows)),
            "caption": quoted(&format!("{} against {}{rest}.", heading(metric), plain(label(plot.x)))),
        }));
    }
    Ok(described.into())
}
