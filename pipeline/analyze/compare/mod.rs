//! `[compare]`: the usual evaluation of several tools on many benchmarks.

mod columns;
mod fairness;
mod field;
mod grid;
mod score;
mod tables;

use std::sync::Arc;

use rayon::prelude::*;

use self::columns::Legend;
use self::field::{Scorer, rank, virtual_best};
use self::grid::{Grid, SOLVED};
use self::score::Figures;
use self::tables::Maker;
use super::Engine;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::data::number::Precision;
use crate::data::{Basis, Better, Rows, Table};
use crate::recipe::{Compare, Population};

/// The endings of the names of a comparison's tables.
pub const TABLES: [&str; 5] = ["runs", "tools", "pairs", "ratios", "families"];
pub const VIRTUAL_BEST: &str = "Virtual best";
const VIRTUAL_BEST_KEY: &str = "virtual_best";

/// What figures need of a comparison.
pub struct Comparison {
    /// Every tool on every benchmark.
    pub runs: Arc<Table>,
    pub tools: Vec<String>,
    /// The tools to show, the best first.
    pub shown: Vec<String>,
    pub baseline: Option<String>,
    pub limit: Option<f64>,
    pub better: Better,
    pub floor: Option<f64>,
}

fn check_settings(spec: &Compare) -> Result<(), (&'static str, &'static str)> {
    let faults = [
        (spec.limit.is_some_and(|limit| limit.is_nan() || limit <= 0.0), "limit", "`limit` must be above 0"),
        (
            spec.limit.is_some() && spec.better == Better::Higher,
            "limit",
            "a `limit` fits only a measure of which less is better",
        ),
        (
            spec.limit.is_none() && matches!(spec.population, Population::Either | Population::All),
            "population",
            "this population has unsolved runs, whose cost needs a `limit`",
        ),
        (spec.floor.is_some_and(|floor| floor.is_nan() || floor <= 0.0), "floor", "`floor` must be above 0"),
        (
            spec.confidence.is_some_and(|level| !(level > 0.0 && level < 1.0)),
            "confidence",
            "`confidence` must lie between 0 and 1, such as 0.95",
        ),
        (spec.tool.is_empty() || spec.benchmark.is_empty(), "tool", "`tool` and `benchmark` must each name a column"),
    ];
    faults.into_iter().find(|fault| fault.0).map_or(Ok(()), |(_, key, cause)| Err((key, cause)))
}

impl Engine<'_> {
    pub(super) fn compare(&mut self, name: &str, spec: &Compare) -> Result<()> {
        let recipe = self.recipe;
        let at = |key| move |error: Diagnostic| error.at(&recipe.place(&["compare", name, key]));
        check_settings(spec).map_err(|(key, cause)| at(key)(Diagnostic::new(Code::BadRecipe, cause)))?;
        let source = self.table(&spec.from).map_err(at("from"))?;
        source.cells_of(&spec.tool).map_err(at("tool"))?;
        source.cells_of(&spec.benchmark).map_err(at("benchmark"))?;
        let unit = spec.unit.clone().or(source.column(&spec.measure).map_err(at("measure"))?.unit.clone());
        let outcomes = self.outcomes(&source, spec.solved.as_deref(), spec.status.as_deref()).map_err(at("solved"))?;
        let grid = Grid::new(source, spec, &outcomes, &mut self.warnings)?;
        fairness::check(name, &grid, spec, &mut self.warnings).map_err(at("conditions"))?;
        if !grid.status.contains(&SOLVED) {
            self.warnings
                .say(Code::NothingSolved, format!("in `{name}` no tool solved anything; check `solved` and `limit`"));
        }
        let find = |given: String| {
            grid.tools.iter().position(|tool| tool == spec.rename.get(&given).unwrap_or(&given)).ok_or_else(|| {
                Diagnostic::new(Code::UnknownName, format!("no tool is named `{given}`")).suggest(&given, &grid.tools)
            })
        };
        let baseline =
            spec.baseline.as_ref().map(|given| find(given.cell().to_string())).transpose().map_err(at("baseline"))?;
        let families =
            spec.family.as_ref().map(|column| grid.families(spec, column)).transpose().map_err(at("family"))?;

        let benchmarks: Vec<u32> = (0..grid.benchmark_count() as u32).collect();
        let rivals: Vec<usize> =
            (0..grid.tools.len()).filter(|&tool| baseline.is_some_and(|baseline| tool != baseline)).collect();
        let pair_up = |&tool: &usize| {
            benchmarks
                .iter()
                .map(|&benchmark| score::pairing(&grid, spec, [tool, baseline.unwrap_or(0)], benchmark))
                .collect()
        };
        let scorer = Scorer { grid: &grid, spec, pairings: rivals.par_iter().map(pair_up).collect(), rivals };
        let mut scores = scorer.scores(&benchmarks);
        let ranked = rank(spec, &mut scores).into_iter().enumerate();
        let shown: Vec<usize> = ranked
            .filter(|&(place, tool)| spec.top.is_none_or(|top| place < top) || Some(tool) == baseline)
            .map(|(_, tool)| tool)
            .collect();

        let legend =
            Legend { spec, grid: &grid, unit, baseline: baseline.map_or("", |baseline| &grid.tools[baseline]) };
        let maker = Maker { name, legend: &legend, families: families.as_deref() };
        if let Some((exclusion, _)) = recipe
            .exclude
            .iter()
            .find(|(_, exclusion)| TABLES.iter().any(|table| exclusion.from == format!("{name}_{table}")))
        {
            let fix = format!("exclude from `{}`, so that the comparison leaves the rows out too", spec.from);
            return Err(recipe
                .place(&["exclude", exclusion, "from"])
                .error(Code::BadRecipe, "this table is a result of a comparison")
                .help(fix));
        }
        let runs = self.add_table(maker.runs())?;
        let ratios = self.add_table(maker.ratios(&runs, &scorer.rivals, baseline.unwrap_or(0), &scorer.pairings))?;
        let best = virtual_best(&grid, spec);
        let rows: Vec<(Vec<&str>, &Figures)> =
            shown.iter().map(|&tool| (vec![grid.tools[tool].as_str()], &scores[tool])).collect();
        let mut overview = maker.summary("tools", &["tool"], &rows, &runs);
        overview.footer = (grid.tools.len() > 1)
            .then(|| Arc::new(maker.summary("tools", &["tool"], &[(vec![VIRTUAL_BEST], &best)], &runs)));
        let pairs: Vec<_> =
            rows.into_iter().filter(|(key, _)| baseline.is_some() && key[0] != legend.baseline).collect();
        let by_family = families.as_ref().map(|families| scorer.by_family(&maker, families, &shown, &runs));
        for mut table in [overview, maker.summary("pairs", &["tool"], &pairs, &runs)].into_iter().chain(by_family) {
            table.notes.extend((shown.len() < grid.tools.len()).then(|| {
                format!(
                    "{} of {} tools are shown; all count for ranks, unique and common benchmarks and the virtual best.",
                    shown.len(),
                    grid.tools.len()
                )
            }));
            self.add_table(table)?;
        }

        self.add_comparison_facts(
            name,
            &legend,
            grid.tools.iter().map(String::as_str).zip(&scores).chain([(VIRTUAL_BEST_KEY, &best)]),
            [&runs, &ratios],
        )?;
        self.add_fact(
            &format!("{name}.best"),
            self.fact(
                crate::data::Value::Text(grid.tools[shown[0]].clone()),
                Precision::Automatic,
                Basis { definition: "the first tool of rank 1".to_owned(), ..Basis::default() },
            ),
        )?;
        let names = |tools: &[usize]| tools.iter().map(|&tool| grid.tools[tool].clone()).collect();
        let baseline = baseline.map(|baseline| grid.tools[baseline].clone());
        let comparison = Comparison {
            runs,
            tools: grid.tools.clone(),
            shown: names(&shown),
            baseline,
            limit: spec.limit,
            better: spec.better,
            floor: spec.floor,
        };
        self.comparisons.insert(name.to_owned(), Arc::new(comparison));
        Ok(())
    }

    fn add_comparison_facts<'a>(
        &mut self,
        name: &str,
        legend: &Legend,
        scores: impl Iterator<Item = (&'a str, &'a Figures)>,
        [runs, ratios]: [&Arc<Table>; 2],
    ) -> Result<()> {
        let (grid, mut definitions) = (legend.grid, foldhash::HashMap::default());
        for (tool, figures) in scores {
            for figure in &figures.0 {
                let definition =
                    definitions.entry(&figure.name).or_insert_with(|| legend.definition(&figure.name)).clone();
                let rows = Some(Rows::new(if figure.of_pairs { ratios } else { runs }, figure.rows.clone()));
                let basis = Basis {
                    definition,
                    rows,
                    left_out: figure.left_out.clone(),
                    is_set: figure.is_bucket,
                    ..Basis::default()
                };
                let precision = if figure.name.starts_with("speedup")
                    && figure.name != "speedup_n"
                    && figure.value.cell().number() < Some(100.0)
                {
                    Precision::Digits(3)
                } else {
                    Precision::Automatic
                };
                self.add_fact(
                    &format!("{name}.{tool}.{}", figure.name),
                    self.fact(figure.value.clone(), precision, basis),
                )?;
            }
        }
        let first_tool = 0..grid.benchmark_count() as u32;
        let counts = [
            (
                "tools",
                "the number of tools, each shown by its first run",
                (0..grid.tools.len()).map(|tool| grid.at(tool, 0) as u32).collect::<Vec<_>>(),
            ),
            (
                "benchmarks",
                "the number of benchmarks, each shown by the first tool's run",
                first_tool.clone().collect(),
            ),
            (
                "common",
                "the number of benchmarks that every tool solved, each shown by the first tool's run",
                first_tool.filter(|&benchmark| grid.is_common(benchmark)).collect(),
            ),
        ];
        for (key, definition, rows) in counts {
            let value = crate::data::Value::Int(rows.len() as i64);
            let basis =
                Basis { definition: definition.to_owned(), rows: Some(Rows::new(runs, rows)), ..Basis::default() };
            self.add_fact(&format!("{name}.{key}"), self.fact(value, Precision::Automatic, basis))?;
        }
        Ok(())
    }
}

/// How a row of a comparison's table is spelt in value keys.
pub fn key_of(tool: &str) -> &str {
    if tool == VIRTUAL_BEST { VIRTUAL_BEST_KEY } else { tool }
}
