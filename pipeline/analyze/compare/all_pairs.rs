//! `NAME_all_pairs`: each tool against each other one.

use super::field::Scorer;
use super::legend::Legend;
use super::repeats::Samples;
use super::statistic::Statistic;
use super::tables::{Maker, ScoreRow, ScoresBy, headed};
use super::values::ScoredTables;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::limits::ROWS;
use crate::frame::{Cells, Column, Role, Table, hidden};
use crate::stats;

/// The results of two tools on the benchmarks that both solved.
struct Points {
    of_opponent: Vec<f64>,
    of_tool: Vec<f64>,
}

fn associations(legend: &Legend, pairs: &[[usize; 2]]) -> Vec<Column> {
    let grid = legend.grid;
    let points_of = |&[tool, opponent]: &[usize; 2]| {
        let both = |benchmark| grid.result(grid.at(opponent, benchmark)).zip(grid.result(grid.at(tool, benchmark)));
        let (of_opponent, of_tool) = grid.benchmarks().filter_map(both).unzip();
        Points { of_opponent, of_tool }
    };
    let points: Vec<Points> = pairs.iter().map(points_of).collect();
    let column = |name: &str, of: fn(&[f64], &[f64]) -> Option<f64>| {
        let cells = points.iter().map(|points| of(&points.of_opponent, &points.of_tool)).collect();
        let note =
            "Correlations and lines are of the tool's results against the opponent's, on benchmarks that both solved.";
        hidden(Column { note: Some(note.to_owned()), ..headed(name, cells, Role::Other) })
    };
    vec![
        column("pearson", |xs, ys| Some(stats::pearson(xs, ys)?.coefficient)),
        column("spearman", |xs, ys| Some(stats::spearman(xs, ys)?.coefficient)),
        column("slope", |xs, ys| Some(stats::least_squares(xs, ys)?.slope)),
        column("intercept", |xs, ys| Some(stats::least_squares(xs, ys)?.intercept)),
    ]
}

/// A pair stands in the table both ways round, but is one test.
fn corrected(pairs: &[[usize; 2]], p_values: &Column) -> Cells {
    let mut tests = indexmap::IndexMap::new();
    for (&[tool, opponent], p) in pairs.iter().zip(p_values.cells.iter()) {
        tests.entry([tool.min(opponent), tool.max(opponent)]).or_insert(p.number());
    }
    let corrected = stats::holm(&tests.values().copied().collect::<Vec<_>>());
    let of_pair = |&[a, b]: &[usize; 2]| corrected[tests.get_index_of(&[a.min(b), a.max(b)]).expect("it was tested")];
    pairs.iter().map(of_pair).collect()
}

/// `ranked` are all tools, the best first.
pub fn table(
    maker: &Maker,
    samples: Option<&[Samples]>,
    ranked: &[usize],
    scored_tables: &ScoredTables,
) -> Result<Table> {
    let legend = Legend { baseline: "the opponent", unit: maker.legend.unit.clone(), ..*maker.legend };
    let grid = legend.grid;
    if ranked.len().saturating_mul(grid.rows.len()) > ROWS {
        let message =
            format!("all pairs of {} tools on every benchmark are more than {ROWS}, which is the limit", ranked.len());
        return Err(Diagnostic::new(Code::Limit, message).help("compare a [set] with fewer tools"));
    }
    let benchmarks = Vec::from_iter(grid.benchmarks());
    let against = |opponent| Scorer::new(grid, legend.spec, samples, Some(opponent)).scores(&benchmarks);
    let scores: Vec<_> = (0..grid.tools.len()).map(against).collect();
    let mut pairs = Vec::new();
    for &tool in ranked {
        pairs.extend(ranked.iter().filter(|&&opponent| opponent != tool).map(|&opponent| [tool, opponent]));
    }
    let row = |&[tool, opponent]: &[usize; 2]| ScoreRow {
        family: None,
        tool: &grid.tools[tool],
        scores: &scores[opponent][tool],
    };
    let mut table = Maker { legend: &legend, ..*maker }.summary(
        ScoresBy::Pairs,
        &pairs.iter().map(row).collect::<Vec<_>>(),
        scored_tables,
    );

    table
        .columns
        .insert(1, headed("opponent", pairs.iter().map(|&[_, opponent]| &grid.tools[opponent]).collect(), Role::Tool));
    if let Some(at) = table.position(&legend.name(Statistic::PHolm)) {
        table.columns[at].cells = corrected(&pairs, table.column(&legend.name(Statistic::P))?);
        let rule = table.columns[at].note.take().expect("a test has its rule");
        table.columns[at].note = Some(rule + " Holm's correction is over all pairs.");
    }
    table.columns.extend(associations(&legend, &pairs));
    table.name = format!("{}_all_pairs", maker.name);
    table.key.push("opponent".to_owned());
    table.value_prefix = None;
    Ok(table)
}
