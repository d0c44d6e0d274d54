//! `[compare]`: the usual evaluation of several tools on many benchmarks.

mod doubts;
mod fairness;
mod field;
mod grid;
mod legend;
mod named;
mod pairing;
mod renames;
mod score;
mod statistic;
mod tables;
mod values;
mod whole;

use std::sync::Arc;

use self::field::{Scorer, rank, virtual_best};
pub use self::grid::Grid;
use self::legend::Legend;
use self::score::Scores;
use self::tables::{Maker, ScoreRow, Summary};
use self::values::Supports;
use super::Engine;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::data::{Better, Column, Role, Table};
use crate::recipe::Compare;

pub const VIRTUAL_BEST: &str = "Virtual best";
const VIRTUAL_BEST_KEY: &str = "virtual_best";

/// What figures need of a comparison. Tools are positions in the grid.
pub struct Comparison {
    pub grid: Grid,
    /// A row for each place of the grid.
    pub runs: Arc<Table>,
    /// The tools to show, the best first.
    pub shown: Vec<usize>,
    pub baseline: Option<usize>,
    pub limit: Option<f64>,
    pub better: Better,
    pub floor: Option<f64>,
}

impl Comparison {
    /// The column of `runs` that has the measure's label and unit.
    pub fn measure(&self) -> &Column {
        self.runs.with_role(Role::Measure).expect("a table of runs has a measure")
    }
}

/// Every tool's scores, and which are shown.
struct Standings {
    scores: Vec<Scores>,
    virtual_best: Scores,
    shown: Vec<usize>,
}

impl Engine<'_> {
    pub(super) fn compare(&mut self, name: &str, spec: &Compare) -> Result<()> {
        let recipe = self.recipe;
        let at = |key| move |error: Diagnostic| error.at(&recipe.place(&["compare", name, key]));

        let source = self.table(&spec.from).map_err(at("from"))?;
        source.cells_of(&spec.tool).map_err(at("tool"))?;
        source.cells_of(&spec.benchmark).map_err(at("benchmark"))?;
        let measure = source.column(&spec.measure).map_err(at("measure"))?;
        let unit = spec.unit.clone().or(measure.unit.clone());
        let outcomes = self.at(&["compare", name, "solved"], |engine| {
            engine.outcomes(&source, spec.solved.as_deref(), spec.status.as_deref(), &[])
        })?;

        super::units::check_compared(&source, measure, &mut self.warnings);
        self.check_averages(measure, spec, outcomes.has_status());
        self.check_averaged_verdicts(measure, spec, &outcomes, &source);

        let mut grid = Grid::new(source.clone(), spec, &outcomes, &mut self.warnings)?;
        for status in named::statuses(recipe, spec, &grid, &outcomes) {
            grid.status_named(&status)?;
        }
        doubts::check(&grid, spec, &outcomes, &mut self.warnings);
        fairness::check(name, &grid, spec, &mut self.warnings).map_err(at("conditions"))?;
        let baseline =
            spec.baseline.as_ref().map(|given| grid.tool(spec.renamed(given))).transpose().map_err(at("baseline"))?;
        let families =
            spec.family.as_ref().map(|column| grid.families(spec, column)).transpose().map_err(at("family"))?;

        self.check_renames(name, spec, &source);

        let scorer = Scorer::new(&grid, spec, baseline);
        let mut scores = scorer.scores(&Vec::from_iter(grid.benchmarks()));
        let ranked = rank(spec, &mut scores);
        let mut shown = Vec::new();
        for (place, &tool) in ranked.iter().enumerate() {
            if spec.top.is_none_or(|top| place < top) || Some(tool) == baseline {
                shown.push(tool);
            }
        }
        let standings = Standings { scores, virtual_best: virtual_best(&grid, spec), shown };

        let legend = Legend { spec, grid: &grid, unit, baseline: baseline.map_or("", |tool| &grid.tools[tool]) };
        let maker = Maker { name, legend: &legend, families: families.as_deref() };
        let runs = self.add_table(maker.runs())?;
        let ratios = self.add_table(maker.ratios(&runs, &scorer))?;
        for table in summaries(&maker, &scorer, &standings, &runs) {
            self.add_table(table)?;
        }
        if let Some(whole) = &spec.whole_table {
            self.add_table(whole::table(whole, &legend, &scorer, &runs))?;
        }
        let supports = Supports { runs: runs.clone(), ratios };
        self.add_scores(name, &legend, &standings.scores, &standings.virtual_best, &supports)?;
        self.add_totals(name, &legend, ranked[0], &runs)?;

        let Compare { limit, better, floor, .. } = *spec;
        let comparison = Comparison { grid, runs, shown: standings.shown, baseline, limit, better, floor };
        self.comparisons.insert(name.to_owned(), Arc::new(comparison));
        Ok(())
    }
}

/// The tables of tools, of pairs and, if there are any, of families.
fn summaries(maker: &Maker, scorer: &Scorer, standings: &Standings, runs: &Arc<Table>) -> Vec<Table> {
    let tools = &maker.legend.grid.tools;
    let shown = &standings.shown;
    let row = |&tool: &usize| ScoreRow { family: None, tool: &tools[tool], scores: &standings.scores[tool] };

    let mut overview = maker.summary(Summary::Tools, &shown.iter().map(row).collect::<Vec<_>>(), runs);
    if tools.len() > 1 {
        let best = ScoreRow { family: None, tool: VIRTUAL_BEST, scores: &standings.virtual_best };
        overview.footer = Some(Arc::new(maker.summary(Summary::Tools, &[best], runs)));
    }
    let rivals: Vec<ScoreRow> = shown.iter().filter(|tool| scorer.rivals.contains(tool)).map(row).collect();
    let mut tables = vec![overview, maker.summary(Summary::Pairs, &rivals, runs)];

    if let Some(families) = maker.families {
        let by_family = scorer.by_family(families);
        let mut rows = Vec::new();
        for (family, scores) in &by_family {
            for &tool in shown {
                rows.push(ScoreRow { family: Some(family), tool: &tools[tool], scores: &scores[tool] });
            }
        }
        tables.push(maker.summary(Summary::Families, &rows, runs));
    }
    if shown.len() < tools.len() {
        for table in &mut tables {
            table.notes.push(format!(
                "{} of {} tools are shown; all count for ranks, unique and common benchmarks and the virtual best.",
                shown.len(),
                tools.len()
            ));
        }
    }
    tables
}

/// How a row of a comparison's table is spelt in value keys.
pub fn key_of(tool: &str) -> &str {
    if tool == VIRTUAL_BEST { VIRTUAL_BEST_KEY } else { tool }
}
