//! The values that a comparison gives.

use std::sync::Arc;

use super::score::{Score, Scores};
use super::statistic::Statistic;
use super::tables::Maker;
use super::{RATIO, VIRTUAL_BEST_KEY};
use crate::analyze::Engine;
use crate::base::diagnostic::Result;
use crate::frame::{Better, Cell, CellProvenance, Provenance, Rows, Table, Value};
use crate::stats::Ranking;
use crate::text::number::Precision;

/// The tables that scores rest on.
pub struct ScoredTables {
    pub runs: Arc<Table>,
    pub ratios: Arc<Table>,
}

impl ScoredTables {
    pub fn provenance(&self, score: &Score) -> CellProvenance {
        let table = if score.score_rows.of_pairs { &self.ratios } else { &self.runs };
        let rows = Rows::new(table, score.score_rows.rows.clone());
        let rows = match (score.statistic, table.find(RATIO)) {
            (Statistic::SpeedupMin, Some(ratios)) => rows.led_by(ratios, Better::Lower),
            (Statistic::SpeedupMax, Some(ratios)) => rows.led_by(ratios, Better::Higher),
            _ => rows,
        };
        CellProvenance { rows, left_out: score.score_rows.left_out.clone() }
    }
}

impl Engine<'_> {
    /// `scores` are each tool's, and `best` the virtual best's.
    pub(super) fn add_scores(
        &mut self,
        Maker { name, legend, .. }: &Maker,
        scores: &[Scores],
        best: &Scores,
        tables: &ScoredTables,
    ) -> Result<()> {
        let mut definitions = foldhash::HashMap::default();
        let tools = legend.grid.tools.iter().map(String::as_str);
        for (tool, scores) in tools.zip(scores).chain([(VIRTUAL_BEST_KEY, best)]) {
            for score in &scores.0 {
                let statistic = score.statistic;
                let CellProvenance { rows, left_out } = tables.provenance(score);
                let methods = super::score::Methods::of([score]);
                let definition =
                    definitions.entry((statistic, methods)).or_insert_with(|| legend.definition(statistic, methods));
                let is_set = statistic.is_bucket() && tool != VIRTUAL_BEST_KEY;
                let provenance = Provenance { left_out, is_set, ..Provenance::of(&*definition, rows) };
                let is_small_speedup = statistic.is_speedup() && score.value.cell().number() < Some(100.0);
                let precision = if is_small_speedup { Precision::Digits(3) } else { Precision::Automatic };
                let key = format!("{name}.{tool}.{}", legend.name(statistic));
                self.add_value(&key, self.named_value(score.value.clone(), precision, provenance))?;
            }
        }
        Ok(())
    }

    pub(super) fn add_friedman(
        &mut self,
        Maker { name, legend, .. }: &Maker,
        ranking: Option<&Ranking>,
        runs: &Arc<Table>,
    ) -> Result<()> {
        let grid = legend.grid;
        let ranked = (0..grid.rows.len() as u32).filter(|&at| grid.run_by_all[grid.benchmark_at(at) as usize]);
        let rows = Rows::new(runs, ranked.collect::<Vec<_>>());
        let results = [
            ("friedman_q", "Friedman's statistic, corrected for ties", ranking.and_then(|ranking| ranking.statistic)),
            (
                "friedman_p",
                "the p-value of Friedman's test, by the chi-squared approximation",
                ranking.and_then(|ranking| ranking.p),
            ),
        ];
        for (key, definition, result) in results {
            let provenance = Provenance::of(format!("{definition}. {}", legend.rank_rule()), rows.clone());
            self.add_plain(&format!("{name}.{key}"), Cell::from(result).to_value(), provenance)?;
        }
        Ok(())
    }

    /// The values that are about no one tool.
    pub(super) fn add_totals(
        &mut self,
        Maker { name, legend, .. }: &Maker,
        winners: &[usize],
        runs: &Arc<Table>,
    ) -> Result<()> {
        let grid = legend.grid;
        let tools: Vec<u32> = (0..grid.tools.len()).map(|tool| grid.at(tool, 0) as u32).collect();
        let common = grid.benchmarks().filter(|&benchmark| grid.is_common(benchmark)).collect();
        let counts = [
            ("tools", "the number of tools, each shown by its first run", tools),
            ("benchmarks", "the number of benchmarks, each shown by the first tool's run", grid.benchmarks().collect()),
            ("common", "the number of benchmarks that every tool solved, each shown by the first tool's run", common),
        ];
        for (key, definition, rows) in counts {
            let count = Value::Int(rows.len() as i64);
            let provenance = Provenance::of(definition, Rows::new(runs, rows));
            self.add_plain(&format!("{name}.{key}"), count, provenance)?;
        }
        let winner =
            Value::Text(winners.iter().map(|&tool| grid.tools[tool].as_str()).collect::<Vec<_>>().join(" and "));
        let provenance = Provenance::defined_as("the tool of rank 1, or all that share it");
        self.add_plain(&format!("{name}.best"), winner, provenance)
    }
}
