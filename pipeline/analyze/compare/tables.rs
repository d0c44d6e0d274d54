//! The tables that a comparison gives.

use std::sync::Arc;

use super::columns::Legend;
use super::grid::{Grid, MISSING, SOLVED};
use super::score::{Figures, Pairing, par_name};
use crate::data::Role;
use crate::data::{Cells, Column, Origin, Table};

/// What a table of figures shows if its section lists no columns.
const OF_PAIRS: [&str; 11] = [
    "wins",
    "losses",
    "speedup",
    "speedup_low",
    "speedup_high",
    "speedup_n",
    "speedup_min",
    "speedup_max",
    "ratio_of_sums",
    "p_holm",
    "tool",
];

pub struct Maker<'a> {
    pub name: &'a str,
    pub legend: &'a Legend<'a>,
    pub families: Option<&'a [String]>,
}

impl Maker<'_> {
    fn grid(&self) -> &Grid {
        self.legend.grid
    }

    fn table(&self, ending: &str, key: &[&str], columns: Vec<Column>, origin: Origin) -> Table {
        let (key, notes) = (key.iter().map(|&name| name.to_owned()).collect(), self.grid().source.notes.clone());
        Table { key, origin, notes, ..Table::new(format!("{}_{ending}", self.name), columns) }
    }

    /// `tool`, `benchmark` and perhaps `family`, with a row for each of `tools` on each benchmark.
    fn naming_columns(&self, tools: &[usize]) -> Vec<Column> {
        let (grid, spec) = (self.grid(), self.legend.spec);
        let count = grid.benchmark_count();
        let benchmarks = match grid.source.cells_of(&spec.benchmark).as_deref() {
            Ok([only]) => only.take(&grid.benchmark_rows),
            _ => (0..count).map(|benchmark| grid.benchmark_name(spec, benchmark)).collect::<Vec<_>>().iter().collect(),
        };
        let of_tool: Vec<u32> = tools.iter().flat_map(|&tool| std::iter::repeat_n(tool as u32, count)).collect();
        let of_benchmark: Vec<u32> = tools.iter().flat_map(|_| 0..count as u32).collect();
        let family = self.families.map(|families| ("family", families.iter().collect::<Cells>().take(&of_benchmark)));
        let columns = [
            ("tool", grid.tools.iter().collect::<Cells>().take(&of_tool)),
            ("benchmark", benchmarks.take(&of_benchmark)),
        ];
        columns.into_iter().chain(family).map(|(name, cells)| self.legend.column(name, cells, false)).collect()
    }

    pub fn runs(&self) -> Table {
        let grid = self.grid();
        let mut columns = self.naming_columns(&Vec::from_iter(0..grid.tools.len()));
        let statuses = grid
            .statuses
            .iter()
            .collect::<Cells>()
            .take(&grid.status.iter().map(|&status| status.into()).collect::<Vec<_>>());
        columns.extend([
            Column { detail: true, ..Column::computed("status", statuses, Role::Status) },
            Column {
                detail: true,
                ..Column::computed(
                    "solved",
                    Cells::Int(grid.status.iter().map(|&status| (status == SOLVED).into()).collect()),
                    Role::Solved,
                )
            },
            Column {
                label: Some(self.legend.spec.measure.clone()),
                ..self.legend.column("value", Cells::Real(grid.measure.clone()), false)
            },
        ]);
        let definition = "every tool on every benchmark".to_owned();
        self.table(
            "runs",
            &["tool", "benchmark"],
            columns,
            Origin::Derived { parent: grid.source.clone(), rows: grid.rows.clone(), per_row: 1, definition },
        )
    }

    /// `pairings` has a list for each of `tools`.
    pub fn ratios(&self, runs: &Arc<Table>, tools: &[usize], baseline: usize, pairings: &[Vec<Pairing>]) -> Table {
        let (grid, all) = (self.grid(), || pairings.iter().flatten());
        let numbers = |number: fn(&Pairing) -> f64| Cells::Real(all().map(number).collect());
        let figures = [
            ("value", numbers(|pairing| pairing.costs[0])),
            ("baseline_value", numbers(|pairing| pairing.costs[1])),
            ("ratio", numbers(|pairing| pairing.ratio.unwrap_or(f64::NAN))),
            ("result", all().map(|pairing| pairing.result).collect()),
            ("left_out", all().map(|pairing| pairing.ratio.err()).collect()),
        ];
        let columns = self
            .naming_columns(tools)
            .into_iter()
            .chain(figures.map(|(name, cells)| self.legend.column(name, cells, name == "left_out")));
        let both = |tool: usize| {
            (0..grid.benchmark_count() as u32)
                .flat_map(move |benchmark| [tool, baseline].map(|tool| grid.at(tool, benchmark) as u32))
        };
        let (rows, definition) =
            (tools.iter().flat_map(|&tool| both(tool)).collect(), format!("each tool beside {}", self.legend.baseline));
        self.table(
            "ratios",
            &["tool", "benchmark"],
            columns.collect(),
            Origin::Derived { parent: runs.clone(), rows, per_row: 2, definition },
        )
    }

    /// Whether the overview shows a figure. Counts that are the same for every tool by the nature of the data are not.
    fn is_headline(&self, name: &str) -> bool {
        let grid = self.grid();
        let all_solved = grid.status.iter().all(|&status| status == SOLVED);
        match name {
            "rank" | "time_common" | "speedup" | "speedup_n" | "benchmarks" => true,
            "solved" => !all_solved,
            "unique" => !all_solved && grid.tools.len() > 1,
            "missing" => grid.status.contains(&MISSING),
            "not_solved" => grid.statuses.len() > 8,
            _ => name == par_name(self.legend.spec) || (grid.statuses.len() <= 8 && grid.statuses.contains(name)),
        }
    }

    /// A table with a row for each entry of `rows`: the cells of the key, and figures.
    pub fn summary(&self, ending: &str, key: &[&str], rows: &[(Vec<&str>, &Figures)], runs: &Arc<Table>) -> Table {
        let of_pairs = ending == "pairs";
        let figures = rows.iter().flat_map(|(_, figures)| &figures.0).filter(|figure| figure.of_pairs || !of_pairs);
        let mut names: indexmap::IndexSet<&str> = figures.map(|figure| figure.name.as_str()).collect();
        // `missing` follows the statuses of runs that took place.
        names
            .get_index_of("missing")
            .zip(names.get_index_of("not_solved"))
            .into_iter()
            .for_each(|(from, to)| names.move_index(from, to - 1));
        let labels = key
            .iter()
            .enumerate()
            .map(|(at, name)| self.legend.column(name, rows.iter().map(|(key, _)| key[at]).collect(), false));
        let figure = |&name: &&str| {
            let is_shown = if of_pairs { OF_PAIRS.contains(&name) } else { self.is_headline(name) };
            self.legend.column(name, rows.iter().map(|(_, figures)| figures.get(name)).collect(), !is_shown)
        };
        let origin = Origin::View { definition: format!("[compare.{}]", self.name), reads: vec![runs.clone()] };
        let value_prefix = (key == ["tool"]).then(|| self.name.to_owned());
        Table {
            ordered: true,
            value_prefix,
            ..self.table(ending, key, labels.chain(names.iter().map(figure)).collect(), origin)
        }
    }
}
