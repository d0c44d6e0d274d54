//! The tables that a comparison gives.

use std::sync::Arc;

use indexmap::IndexSet;

use super::RATIO;
use super::field::Scorer;
use super::grid::{MISSING, SOLVED};
use super::legend::{Legend, header_of};
use super::pairing::{PairResult, Pairing};
use super::score::Scores;
use super::statistic::Statistic;
use super::values::ScoredTables;
use crate::frame::{Better, Cells, Column, ColumnProvenance, Origin, Role, Table, hidden};

/// With more statuses than this, the overview has one column for all unsolved runs.
const MOST_STATUSES: usize = 8;

/// A table with a row of scores for each tool.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScoresBy {
    Tools,
    Pairs,
    Families,
}

pub struct ScoreRow<'a> {
    pub family: Option<&'a str>,
    pub tool: &'a str,
    pub scores: &'a Scores,
}

pub struct Maker<'a> {
    pub name: &'a str,
    pub legend: &'a Legend<'a>,
    /// Each benchmark's family.
    pub families: Option<&'a [String]>,
}

pub fn headed(name: &str, cells: Cells, role: Role) -> Column {
    Column { label: Some(header_of(name)), ..Column::computed(name, cells, role) }
}

impl Maker<'_> {
    pub fn table(&self, ending: &str, key: &[&str], columns: Vec<Column>, origin: Origin) -> Table {
        Table {
            key: key.iter().map(|&name| name.to_owned()).collect(),
            origin,
            notes: self.legend.grid.source.notes.clone(),
            ..Table::new(format!("{}_{ending}", self.name), columns)
        }
    }

    fn measure(&self, name: &str, values: Vec<f64>) -> Column {
        let places =
            self.legend.grid.source.find(self.legend.spec.measure()).and_then(|measure| measure.places.clone());
        let better = self.legend.has_direction.then_some(self.legend.spec.better);
        Column { unit: self.legend.unit.clone(), places, better, ..headed(name, Cells::Real(values), Role::Measure) }
    }

    /// `tool`, `benchmark` and perhaps `family`, with a row for each of `tools` on each benchmark.
    pub fn naming_columns(&self, tools: &[usize]) -> Vec<Column> {
        let grid = self.legend.grid;
        let mut of_tool = Vec::new();
        let mut of_benchmark = Vec::new();
        for &tool in tools {
            of_tool.extend(std::iter::repeat_n(tool as u32, grid.benchmark_count()));
            of_benchmark.extend(grid.benchmarks());
        }
        let mut columns = vec![
            headed("tool", Cells::from_iter(&grid.tools).take(&of_tool), Role::Tool),
            headed("benchmark", grid.benchmark_names.take(&of_benchmark), Role::Benchmark),
        ];
        if let Some(families) = self.families {
            columns.push(headed("family", Cells::from_iter(families).take(&of_benchmark), Role::Family));
        }
        columns
    }

    /// Its rows are the places of the grid.
    pub fn runs(&self) -> Table {
        let grid = self.legend.grid;
        let statuses: Vec<u32> = grid.status.iter().map(|&status| status.into()).collect();
        let solved = Cells::Int(grid.status.iter().map(|&status| i64::from(status == SOLVED)).collect());

        let mut columns = self.naming_columns(&Vec::from_iter(0..grid.tools.len()));
        columns.extend([
            hidden(Column::computed("status", Cells::from_iter(&grid.statuses).take(&statuses), Role::Status)),
            hidden(Column::computed("solved", solved, Role::Verdict)),
            Column {
                label: Some(self.legend.spec.measure().to_owned()),
                ..self.measure("value", grid.measure.clone())
            },
        ]);
        self.table("runs", &["tool", "benchmark"], columns, grid.origin())
    }

    pub fn ratios(&self, runs: &Arc<Table>, scorer: &Scorer) -> Table {
        let pairings = || scorer.pairings.iter().flatten();
        let numbers = |number: fn(&Pairing) -> f64| pairings().map(number).collect::<Vec<f64>>();
        let ratios = Cells::Real(numbers(|pairing| pairing.ratio.unwrap_or(f64::NAN)));
        let results = pairings().map(|pairing| pairing.result.map(PairResult::name)).collect();

        let mut columns = self.naming_columns(&scorer.rivals);
        columns.extend([
            self.measure("value", numbers(|pairing| pairing.costs[0])),
            self.measure("baseline_value", numbers(|pairing| pairing.costs[1])),
            Column {
                is_never_summed: true,
                better: Some(Better::Higher),
                note: Some(self.legend.ratio_rule()),
                ..headed(RATIO, ratios, Role::Measure)
            },
            Column { ignores_case: true, ..headed("result", results, Role::Label) },
            hidden(headed("left_out", pairings().map(|pairing| pairing.ratio.err()).collect(), Role::Label)),
        ]);
        self.table("ratios", &["tool", "benchmark"], columns, self.origin_of_pairs(runs, scorer))
    }

    /// Of a table with a row for each rival and benchmark.
    pub fn origin_of_pairs(&self, runs: &Arc<Table>, scorer: &Scorer) -> Origin {
        let grid = self.legend.grid;
        let mut rows = Vec::new();
        if let Some(baseline) = scorer.baseline {
            for &tool in &scorer.rivals {
                for benchmark in grid.benchmarks() {
                    rows.extend([grid.at(tool, benchmark) as u32, grid.at(baseline, benchmark) as u32]);
                }
            }
        }
        let definition = format!("each tool beside {}", self.legend.baseline);
        Origin::Derived { parent: runs.clone(), rows, per_row: 2, definition }
    }

    /// Whether it counts a status that no run has.
    fn is_only_named(&self, statistic: Statistic) -> bool {
        matches!(statistic, Statistic::Unsolved(status) if usize::from(status) >= self.legend.grid.occurring)
    }

    /// Whether the overview shows a statistic. It leaves out counts that are the same for every tool by nature.
    fn is_headline(&self, statistic: Statistic) -> bool {
        use Statistic::*;
        let grid = self.legend.grid;
        let any_unsolved = || !grid.all_solved();
        match statistic {
            Rank | Benchmarks | Par | TimeCommon | Speedup | SpeedupN | MeanRank => true,
            Solved => any_unsolved(),
            Unique => grid.tools.len() > 1 && any_unsolved(),
            Missing => grid.status.contains(&MISSING),
            NotSolved => grid.occurring > MOST_STATUSES,
            Unsolved(_) => grid.occurring <= MOST_STATUSES && !self.is_only_named(statistic),
            _ => false,
        }
    }

    pub fn summary(&self, kind: ScoresBy, rows: &[ScoreRow], scored_tables: &ScoredTables) -> Table {
        let scores = rows.iter().flat_map(|row| &row.scores.0);
        let methods = super::score::Methods::of(scores.clone());
        let wanted = scores.filter(|score| score.score_rows.of_pairs || kind != ScoresBy::Pairs);
        let mut statistics: IndexSet<Statistic> = wanted.map(|score| score.statistic).collect();
        statistics.sort_by_key(|&statistic| self.is_only_named(statistic));
        // `missing` follows the statuses of runs that took place.
        if let Some(from) = statistics.get_index_of(&Statistic::Missing)
            && let Some(to) = statistics.get_index_of(&Statistic::NotSolved)
        {
            statistics.move_index(from, to - 1);
        }

        let mut columns = Vec::new();
        if kind == ScoresBy::Families {
            columns.push(headed("family", rows.iter().map(|row| row.family).collect(), Role::Family));
        }
        columns.push(headed("tool", rows.iter().map(|row| row.tool).collect(), Role::Tool));
        let mut provenances = foldhash::HashMap::default();
        for statistic in statistics {
            let is_shown = if kind == ScoresBy::Pairs {
                statistic.is_shown_for_pairs(self.legend.spec)
            } else {
                self.is_headline(statistic)
            };
            let cells = rows.iter().map(|row| row.scores.get(statistic)).collect();
            columns.push(Column { detail: !is_shown, ..self.legend.column(statistic, methods, cells) });
            // The cells of the other summaries are values, which have their own.
            if kind == ScoresBy::Families {
                let cells =
                    rows.iter().map(|row| Some(scored_tables.provenance(row.scores.find(statistic)?))).collect();
                let definition = self.legend.definition(statistic, methods);
                provenances.insert(self.legend.name(statistic), ColumnProvenance { definition, cells });
            }
        }

        let origin =
            Origin::View { definition: format!("[compare.{}]", self.name), reads: vec![scored_tables.runs.clone()] };
        let mut table = match kind {
            ScoresBy::Tools => self.table("tools", &["tool"], columns, origin),
            ScoresBy::Pairs => self.table("pairs", &["tool"], columns, origin),
            ScoresBy::Families => self.table("families", &["family", "tool"], columns, origin),
        };
        table.ordered = true;
        table.provenances = provenances;
        if kind != ScoresBy::Families {
            table.value_prefix = Some(self.name.to_owned());
        }
        table
    }
}
