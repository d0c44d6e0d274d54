//! `NAME_changes`: each tool beside the baseline on each benchmark, with the test of their samples.

use std::sync::Arc;

use super::change::{Change, Estimate, Geomeans, Verdict};
use super::field::Scorer;
use super::legend::{Legend, header_of};
use super::tables::{Maker, headed};
use crate::frame::unit::Unit;
use crate::frame::{Better, Cells, Column, Origin, Role, Table, hidden};
use crate::stats::{self, Correction};

/// What stands for a change that a test does not bear out.
const NOT_SIGNIFICANT: &str = "~";
const MARK: &str = "mark";
const GEOMEAN: &str = "Geomean";
/// From here on, a number is shown with a prefix.
const LARGE: f64 = 1e5;

const CHANGE: &str = "{:+.2%}";

fn formatted(column: Column, label: &str, format: &'static str) -> Column {
    Column { label: Some(label.to_owned()), format: Some(format), ..column }
}

fn format_of_measure(legend: &Legend) -> &'static str {
    let unit = legend.unit.as_deref().map(Unit::any);
    match unit {
        Some(unit) if unit.is_time() => "{:duration}",
        Some(unit) if unit.dimension == "B" => "{:bytes}",
        _ if unit.is_none_or(|unit| unit.factor == 1.0) && legend.grid.measure.iter().any(|&x| x >= LARGE) => "{:si}",
        _ => "{}",
    }
}

fn result(change: &Change, tool: &str, legend: &Legend) -> String {
    let is_lower = (change.verdict == Verdict::Better) == (legend.spec.better == Better::Lower);
    match change.verdict {
        Verdict::Better | Verdict::Worse if !legend.has_direction => {
            if is_lower { "lower" } else { "higher" }.to_owned()
        }
        Verdict::Better => "better".to_owned(),
        Verdict::Worse => "worse".to_owned(),
        Verdict::NotSignificant => "not significant".to_owned(),
        Verdict::TooFew => "too few samples".to_owned(),
        Verdict::OnlyTool => format!("only in {tool}"),
        Verdict::OnlyBaseline => format!("only in {}", legend.baseline),
        Verdict::ToolFailed => format!("failed in {tool}"),
        Verdict::BaselineFailed => format!("failed in {}", legend.baseline),
        Verdict::BothFailed | Verdict::NotRun => "no result".to_owned(),
    }
}

/// What stands in the place of a change. One that was too small a sample to be significant may yet be large.
fn mark(change: &Change) -> Option<String> {
    change.p?;
    match (change.verdict, change.relative()) {
        (Verdict::Better | Verdict::Worse, _) => None,
        (Verdict::TooFew, Some(relative)) if relative.is_finite() => {
            Some(format!("{NOT_SIGNIFICANT} ({:+.2}%)", 100.0 * relative).replace('-', "−"))
        }
        _ => Some(NOT_SIGNIFICANT.to_owned()),
    }
}

/// `10`, or `10+8` for the baseline's and the tool's.
fn sizes(change: &Change) -> Option<String> {
    match (change.baseline.n, change.tool.n) {
        (Some(baseline), Some(tool)) if baseline != tool => Some(format!("{baseline}+{tool}")),
        (baseline, tool) => baseline.or(tool).map(|n| n.to_string()),
    }
}

struct ChangesTable<'a> {
    maker: &'a Maker<'a>,
    changes: Vec<&'a Change>,
}

impl ChangesTable<'_> {
    fn numbers(&self, name: &str, number: impl Fn(&Change) -> Option<f64>) -> Column {
        let finite = |change: &&Change| number(change).filter(|x| x.is_finite()).unwrap_or(f64::NAN);
        Column {
            is_never_summed: true,
            ..headed(name, Cells::Real(self.changes.iter().map(finite).collect()), Role::Other)
        }
    }

    fn estimates(&self, prefix: &str, label: &str, of: fn(&Change) -> &Estimate) -> [Column; 5] {
        let legend = self.maker.legend;
        let measure = |name: &str, label: &str, number: fn(&Estimate) -> Option<f64>| {
            let column = self.numbers(&format!("{prefix}{name}"), |change| number(of(change)));
            Column {
                role: Role::Measure,
                is_never_summed: false,
                unit: legend.unit.clone(),
                ..formatted(column, label, format_of_measure(legend))
            }
        };
        let margins = self.numbers(&format!("{prefix}margin"), |change| of(change).margin());
        [
            Column {
                note: Some(legend.samples_rule(&self.changes)),
                ..measure("value", label, |estimate| estimate.value)
            },
            Column { note: Some(legend.margin_rule()), ..formatted(margins, "CI", "±{:.1%}") },
            hidden(measure("low", "CI low", |estimate| Some(estimate.interval?[0]))),
            hidden(measure("high", "CI high", |estimate| Some(estimate.interval?[1]))),
            hidden(headed(
                &format!("{prefix}n"),
                self.changes.iter().map(|change| of(change).n).collect(),
                Role::Other,
            )),
        ]
    }

    fn tests(&self) -> Vec<Column> {
        let legend = self.maker.legend;
        let texts =
            |text: fn(&Change) -> Option<&'static str>| self.changes.iter().map(|change| text(change)).collect();
        let change = formatted(self.numbers("change", Change::relative), "Change", CHANGE);
        let marks: Vec<Option<String>> = self.changes.iter().map(|change| mark(change)).collect();
        let significant = self.changes.iter().map(|change| [Verdict::Better, Verdict::Worse].contains(&change.verdict));
        let p_label = match legend.spec.correction {
            Correction::None => "p",
            Correction::Holm => "p (Holm)",
            Correction::Bh => "p (BH)",
        };
        let sizes: Vec<Option<String>> = self.changes.iter().map(|change| sizes(change)).collect();
        let effect = |column: Column, label| {
            hidden(Column { note: Some(legend.effect_rule()), ..formatted(column, label, "{:.2f}") })
        };
        vec![
            Column { mark_column: Some(MARK.to_owned()), note: Some(legend.change_rule()), ..change },
            Column {
                note: Some(legend.u_test_rule()),
                ..formatted(self.numbers("p", |change| change.p), p_label, "{:.3p}")
            },
            Column {
                label: Some("n".to_owned()),
                ..headed("sizes", sizes.iter().map(Option::as_ref).collect(), Role::Label)
            },
            hidden(headed("significant", significant.collect(), Role::Other)),
            hidden(formatted(self.numbers("p_uncorrected", |change| Some(change.test?.p)), "p", "{:.3p}")),
            hidden(self.numbers("u", |change| Some(change.test?.statistic))),
            effect(self.numbers("a12", |change| change.a12), "A12"),
            effect(self.numbers("cliffs_delta", |change| change.a12.map(stats::cliffs_delta)), "Cliff's delta"),
            hidden(headed("samples", texts(|change| Some(change.kind?.word())), Role::Label)),
            hidden(headed(MARK, marks.iter().map(Option::as_ref).collect(), Role::Label)),
        ]
    }
}

fn footer(legend: &Legend, scorer: &Scorer) -> Table {
    let means: Vec<Geomeans> = scorer.changes.iter().map(Geomeans::of).collect();
    let numbers = |name: &str, of: fn(&Geomeans) -> Option<f64>| Column::new(name, means.iter().map(of).collect());
    let tools = scorer.rivals.iter().map(|&tool| &legend.grid.tools[tool]);
    // Rows that are grouped by tool have no column for it.
    let label = |tool: &String| if means.len() == 1 { GEOMEAN.to_owned() } else { format!("{GEOMEAN} of {tool}") };
    let labels: Vec<String> = tools.clone().map(label).collect();
    let columns = vec![
        Column::new("tool", tools.collect()),
        Column::new("benchmark", Cells::from_iter(&labels)),
        numbers("baseline_value", |means| means.baseline),
        numbers("value", |means| means.tool),
        numbers("change", |means| means.change),
    ];
    Table::new("", columns)
}

/// Its rows are those of `ratios`, less the benchmarks that only other tools ran.
pub fn table(maker: &Maker, scorer: &Scorer, runs: &Arc<Table>) -> Table {
    let Legend { grid, baseline, .. } = maker.legend;
    let own = ChangesTable { maker, changes: scorer.changes.iter().flatten().collect() };
    let only_rival = if let [only] = scorer.rivals[..] { Some(grid.tools[only].as_str()) } else { None };
    let mut results = Vec::new();
    for (&tool, changes) in scorer.rivals.iter().zip(&scorer.changes) {
        results.extend(changes.iter().map(|change| result(change, &grid.tools[tool], maker.legend)));
    }

    let header = header_of(maker.legend.centre());
    let mut columns = maker.naming_columns(&scorer.rivals);
    // With one rival, the headers name it.
    columns[0].detail = only_rival.is_some();
    for family in &mut columns[2..] {
        family.detail = true;
    }
    columns.extend(own.estimates("baseline_", baseline, |change| &change.baseline));
    columns.extend(own.estimates("", only_rival.unwrap_or(&header), |change| &change.tool));
    columns.extend(own.tests());
    columns.push(headed("result", Cells::from_iter(&results), Role::Label));

    let key: &[&str] = if only_rival.is_some() { &["benchmark"] } else { &["tool", "benchmark"] };
    let mut table = maker.table("changes", key, columns, maker.origin_of_pairs(runs, scorer));
    let shown: Vec<u32> =
        (0..).zip(&own.changes).filter(|(_, change)| change.verdict != Verdict::NotRun).map(|(row, _)| row).collect();
    table.columns = table.take(&shown);
    if let Origin::Derived { rows, .. } = &mut table.origin {
        *rows = shown.iter().flat_map(|&row| [rows[2 * row as usize], rows[2 * row as usize + 1]]).collect();
    }
    table.ordered = true;
    if grid.benchmark_count() > 1 {
        table.footer = Some(Arc::new(Table { key: table.key.clone(), ..footer(maker.legend, scorer) }));
    }
    table.value_prefix = Some(table.name.clone());
    table
}
