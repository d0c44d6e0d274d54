//! `[compare]`: the usual evaluation of several tools on many benchmarks.

mod columns;
mod fairness;
mod grid;
mod score;
mod tables;

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use self::columns::Legend;
pub use self::grid::family_order;
use self::grid::{Grid, SOLVED};
use self::score::{Figures, Pairing};
use self::tables::Maker;
use super::Engine;
use crate::data::number::Precision;
use crate::data::{Basis, Better, Rows, Table};
use crate::diagnostic::{Error, Result};
use crate::recipe::{Compare, Population};
use crate::stats;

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

/// Sets each tool's rank and gives the tools, the best first: by PAR-k, else by solved and then the common measure.
fn rank(spec: &Compare, scores: &mut [Figures]) -> Vec<usize> {
    let standing = |figures: &Figures| {
        let number = |name: &str| figures.get(name).number();
        let by_solved = [-number("solved").unwrap_or(0.0), number("time_common").map_or(0.0, |x| spec.better.cost(x))];
        number(&score::par_name(spec)).map_or(by_solved, |par| [par, by_solved[0]])
    };
    let standings: Vec<[f64; 2]> = scores.iter().map(standing).collect();
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| {
        standings[a][0].total_cmp(&standings[b][0]).then(standings[a][1].total_cmp(&standings[b][1]))
    });
    for (tool, figures) in scores.iter_mut().enumerate() {
        let rows = figures.0[usize::from(SOLVED)].rows.clone();
        figures.add("rank", 1 + order.partition_point(|&other| standings[other] < standings[tool]), &rows);
        figures.0.rotate_right(1);
    }
    order
}

/// The figures of a tool that is, on each benchmark, the best of all.
fn virtual_best(grid: &Grid, spec: &Compare) -> Figures {
    let best = |benchmark: u32| {
        let places = (0..grid.tools.len()).map(|tool| grid.at(tool, benchmark));
        let solved = places.filter(|&at| grid.status[at] == SOLVED);
        solved
            .min_by(|&a, &b| spec.better.cost(grid.measure[a]).total_cmp(&spec.better.cost(grid.measure[b])))
            .unwrap_or(benchmark as usize) as u32
    };
    let mut figures = score::alone(grid, spec, &(0..grid.benchmark_count() as u32).map(best).collect::<Vec<_>>());
    figures.0.retain(|figure| {
        ["solved", "time_solved", "time_common", &score::par_name(spec)].contains(&figure.name.as_str())
    });
    figures.0.iter_mut().for_each(|figure| figure.is_bucket = false);
    figures
}

/// A comparison's grid, and each tool but the baseline set against it.
struct Scorer<'a> {
    grid: &'a Grid,
    spec: &'a Compare,
    rivals: Vec<usize>,
    pairings: Vec<Vec<Pairing>>,
}

impl Scorer<'_> {
    /// The figures of every tool on some benchmarks.
    fn scores(&self, benchmarks: &[u32]) -> Vec<Figures> {
        let (grid, spec) = (self.grid, self.spec);
        let score = |tool: usize| {
            let mut figures = score::alone(
                grid,
                spec,
                &benchmarks.iter().map(|&benchmark| grid.at(tool, benchmark) as u32).collect::<Vec<_>>(),
            );
            match self.rivals.binary_search(&tool) {
                Ok(rival) => {
                    let numbered = |&benchmark: &u32| {
                        (grid.at(rival, benchmark) as u32, &self.pairings[rival][benchmark as usize])
                    };
                    figures
                        .0
                        .extend(score::against_baseline(spec, &benchmarks.iter().map(numbered).collect::<Vec<_>>()).0);
                }
                Err(_) if !self.rivals.is_empty() => {
                    let solved = figures.0[usize::from(SOLVED)].rows.clone();
                    figures.add("speedup", (!solved.is_empty()).then_some(1.0), &solved);
                }
                Err(_) => {}
            }
            figures
        };
        let mut scores: Vec<Figures> = (0..grid.tools.len()).into_par_iter().map(score).collect();
        let corrected = stats::holm(&scores.iter().map(|figures| figures.get("p").number()).collect::<Vec<_>>());
        for (figures, p) in scores.iter_mut().zip(corrected) {
            figures
                .0
                .iter_mut()
                .filter(|figure| figure.name == "p_holm")
                .for_each(|figure| figure.value = crate::data::Cell::from(p).to_value());
        }
        scores
    }

    fn by_family(&self, maker: &Maker, families: &[String], shown: &[usize], runs: &Arc<Table>) -> Table {
        let mut members: IndexMap<&str, Vec<u32>> = IndexMap::new();
        (0..).zip(families).for_each(|(benchmark, family)| members.entry(family).or_default().push(benchmark));
        members.sort_by(|a, _, b, _| family_order(a, b));
        let sized = |benchmarks: &Vec<u32>| {
            let mut scores = self.scores(benchmarks);
            for figures in &mut scores {
                figures.add("benchmarks", benchmarks.len(), &Arc::default());
                figures.0.rotate_right(1);
            }
            scores
        };
        let scores: Vec<Vec<Figures>> = members.values().map(sized).collect();
        let rows = members.keys().zip(&scores).flat_map(|(family, scores)| {
            shown.iter().map(|&tool| (vec![*family, &self.grid.tools[tool]], &scores[tool]))
        });
        maker.summary("families", &["family", "tool"], &rows.collect::<Vec<_>>(), runs)
    }
}

impl Engine<'_> {
    pub(super) fn compare(&mut self, name: &str, spec: &Compare) -> Result<()> {
        let recipe = self.recipe;
        let at = |key| move |error: Error| error.at(&recipe.place(&["compare", name, key]));
        check_settings(spec).map_err(|(key, cause)| at(key)(Error::new(cause)))?;
        let source = self.table(&spec.from).map_err(at("from"))?;
        source.cells_of(&spec.tool).map_err(at("tool"))?;
        source.cells_of(&spec.benchmark).map_err(at("benchmark"))?;
        let unit = spec.unit.clone().or(source.column(&spec.measure).map_err(at("measure"))?.unit().map(String::from));
        let outcomes = self.outcomes(&source, spec.solved.as_deref(), spec.status.as_deref()).map_err(at("solved"))?;
        let grid = Grid::new(source, spec, &outcomes, &mut self.warnings)?;
        fairness::check(name, &grid, spec, &mut self.warnings).map_err(at("conditions"))?;
        if !grid.status.contains(&SOLVED) {
            self.warnings.say(format!("in `{name}` no tool solved anything; check `solved` and `limit`"));
        }
        let find = |given: String| {
            grid.tools
                .iter()
                .position(|tool| tool == spec.rename.get(&given).unwrap_or(&given))
                .ok_or_else(|| Error::new(format!("no tool is named `{given}`")).suggest(&given, &grid.tools))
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
                .error("this table is a result of a comparison")
                .fix(fix));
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
