//! What the tables and figures of one metric show, and what they say of it.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::Study;
use crate::base::diagnostic::Result;
use crate::frame::Better;
use crate::frame::unit::Unit;
use crate::init::experiment::is_wide_ranging;
use crate::init::toml_text::quoted;
use crate::read::harness::MetricRows;
use crate::table::ROWS_ON_A_PAGE;

/// For a caption, in which braces mark a value.
pub fn plain(text: &str) -> String {
    text.replace(['{', '}'], "")
}

/// `Cpu time` of `cpu_time`.
pub fn heading(metric: &MetricRows) -> String {
    crate::analyze::compare::header_of(&plain(metric.name))
}

/// The format that shows each number in a unit that suits it.
fn notation(metric: &MetricRows) -> Option<&'static str> {
    match Unit::known(metric.unit?)? {
        unit if unit.is_time() => Some("duration"),
        unit if unit.dimension == "B" => Some("bytes"),
        _ => None,
    }
}

/// The columns of the table of one tool's results, as far as the files have them.
fn columns(study: &Study, metric: &MetricRows) -> Vec<String> {
    let has = |name: &str| study.table.find(name).is_some_and(|column| !column.numbers_in(&metric.rows).is_empty());
    let format = notation(metric).map_or(String::new(), |notation| format!(", format = \"{notation}\""));
    let mut columns = Vec::new();
    if study.is_profile() {
        columns.push(format!(r#"{{ column = "total", label = "Total"{format} }}"#));
        columns.push(r#"{ column = "share_pct", label = "Share", unit = "%", decimals = 1 }"#.to_owned());
    }
    let spread = if has("stddev") && !study.is_profile() { r#", spread = "stddev""# } else { "" };
    // A figure without a count may be an estimate of another kind.
    let label = if has("n") { "Mean" } else { "Result" };
    columns.push(format!(r#"{{ column = "mean", label = "{label}"{spread}{format} }}"#));
    if has("median") {
        columns.push(format!(r#"{{ column = "median", label = "Median"{format} }}"#));
    }
    if has("n") {
        columns.push(format!(r#"{{ column = "n", label = "{}" }}"#, if study.is_profile() { "Calls" } else { "n" }));
    }
    if study
        .table
        .find("processes")
        .is_some_and(|column| column.numbers_in(&metric.rows).iter().any(|&count| count > 1.0))
    {
        columns.push(r#"{ column = "processes", label = "Processes" }"#.to_owned());
    }
    columns
}

pub fn context(study: &Study, metric: &MetricRows) -> Result<Value> {
    let table = &study.table;
    let has_totals = study.is_profile();
    let benchmarks = table.names_of(&study.benchmark, &metric.rows, " ").into_iter().collect::<IndexSet<_>>().len();
    let rivals = study.tools(&metric.rows).len().max(2) - 1;
    let heading = heading(metric);
    let with_unit = |label: &str| match metric.unit {
        Some(unit) if unit != metric.name && notation(metric).is_none() => {
            quoted(&format!("{label} ({})", plain(unit)))
        }
        _ => quoted(label),
    };
    let direction = metric.better.map_or(String::new(), |better| format!("; {} is better", better.word()));
    let columns = columns(study, metric);
    let spread =
        if columns.iter().any(|column| column.contains("spread")) { " A mean has its standard deviation." } else { "" };
    let plotted = if has_totals && study.tool.is_empty() { "total" } else { "mean" };
    Ok(json!({
        "better": metric.better.map(Better::word), "benchmarks": benchmarks, "is_long": benchmarks * rivals > ROWS_ON_A_PAGE,
        "format": notation(metric), "has_rivals": rivals > 1 && benchmarks > 1, "has_totals": has_totals, "columns": columns,
        "is_wide_ranging": is_wide_ranging(&table.column(plotted)?.numbers_in(&metric.rows)),
        "label": with_unit(&heading), "total_label": with_unit(&format!("{heading} in all")),
        "extreme": if metric.name == "time" { "slowest" } else { "greatest" },
        "captions": {
            "changes": quoted(&format!("{heading} on each benchmark, against the baseline.")),
            "pairs": quoted(&format!("{heading} over all benchmarks, against the baseline.")),
            "scatter": quoted(&format!("{heading} of the baseline against that of the best other tool{direction}.")),
            "medians": quoted(&format!("{heading}: each tool's median on each benchmark{direction}.")),
            "overview": quoted(&format!("{heading} of each benchmark{direction}.{spread}")),
            "bars": quoted(&format!("{heading}{} of each benchmark, the greatest first{direction}.", if has_totals { " in all" } else { "" })),
        },
    }))
}
