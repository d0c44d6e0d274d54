//! What number stands for some rows: repeats are merged first, and then each benchmark weighs once.

pub mod checks;
mod design;
pub mod population;

use std::sync::Arc;

use rayon::prelude::*;

pub use self::design::Design;
pub use self::population::Coverage;
use super::outcome;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::frame::{Better, Column, Groups, Outcomes, Role, Table};
use crate::recipe::Population;
use crate::stats::{Aggregate, Sum};

/// A number, and what it rests on.
#[derive(Clone, Default)]
pub struct Summary {
    pub value: Option<f64>,
    /// What the number was taken of: the benchmarks' results, or the runs' if there is one benchmark.
    pub sample: Vec<f64>,
    pub rows: Vec<u32>,
    /// The rows that failed, or have no number.
    pub failed: Vec<u32>,
    /// A run of each benchmark that failed as a whole.
    pub unsolved: Vec<u32>,
    /// The rows outside the population.
    pub unshared: Vec<u32>,
    /// How many benchmarks the number covers, and how many its rows are of.
    pub covered: usize,
    pub benchmarks: usize,
}

impl Summary {
    /// Whether there is a result, though a geometric mean may not be defined for it.
    fn exists(&self) -> bool {
        self.value.is_some() || !self.rows.is_empty()
    }
}

/// Each benchmark's repeats as one number, in the order of the benchmarks.
pub struct Results(Vec<(u32, Summary)>);

/// A median counts each failure as worse than any value. `None` if it falls on one.
pub fn with_failures(aggregate: Aggregate, values: &[f64], failures: usize, better: Better) -> Option<f64> {
    if aggregate != Aggregate::Median || failures == 0 {
        return aggregate.of(values).filter(|value| value.is_finite());
    }
    aggregate.of(&ranked(values, failures, better)).filter(|value| value.is_finite())
}

/// Some values, and a number worse than any for each failure.
pub fn ranked(values: &[f64], failures: usize, better: Better) -> Vec<f64> {
    [values, &vec![better.worst(); failures]].concat()
}

/// The number for repeats among which a success has won. If too many failed for a median, it is that of the others.
pub fn of_repeats(aggregate: Aggregate, values: &[f64], failures: usize, better: Better) -> Option<f64> {
    with_failures(aggregate, values, if failures < values.len() { failures } else { 0 }, better)
}

/// Whether so many repeats failed that the recipe must say which status wins.
pub fn needs_rule(aggregate: Aggregate, successes: usize, failures: usize) -> bool {
    successes > 0 && (failures > successes || (failures == successes && aggregate == Aggregate::Median))
}

/// How the rows of a table or a figure fall into cells or marks.
#[derive(Default)]
pub struct Marks<'a> {
    /// The columns in which the rows of one mark agree.
    pub by: &'a [usize],
    /// Those of them that give panels, whose marks do not stand side by side.
    pub panels: &'a [usize],
    /// Further columns, that give the segments of a stack.
    pub segments: &'a [usize],
    /// Each mark is set against a baseline.
    pub is_relative: bool,
}

pub struct Summariser {
    pub table: Arc<Table>,
    pub outcomes: Arc<Outcomes>,
    pub design: Arc<Design>,
    /// Its position in the table.
    pub measure: usize,
    pub aggregate: Aggregate,
    pub better: Option<Better>,
    pub population: Population,
    /// What an unsolved benchmark costs, if the population has those.
    cost: Option<f64>,
    /// For each row; empty if every benchmark counts.
    uncommon: Vec<bool>,
}

impl Summariser {
    /// Each number covers its own benchmarks.
    pub fn new(
        table: &Arc<Table>,
        outcomes: &Arc<Outcomes>,
        design: &Arc<Design>,
        measure: usize,
        aggregate: Aggregate,
    ) -> Self {
        Self {
            table: table.clone(),
            outcomes: outcomes.for_column(&table.columns[measure]),
            design: design.clone(),
            measure,
            aggregate,
            better: table.columns[measure].better,
            population: Population::Own,
            cost: None,
            uncommon: Vec::new(),
        }
    }

    /// Of the first of `measures`, for `rows` in groups that agree in `by`.
    pub fn over(
        table: &Arc<Table>,
        outcomes: &Arc<Outcomes>,
        rows: &[u32],
        by: &[usize],
        measures: &[usize],
        aggregate: Aggregate,
    ) -> Self {
        Self::new(
            table,
            outcomes,
            &Arc::new(Design::new(table, outcomes, rows, by, measures, aggregate)),
            measures[0],
            aggregate,
        )
    }

    /// For marks that stand side by side. It says what is doubtful about them.
    pub fn for_marks(
        mut self,
        rows: &[u32],
        marks: &Marks,
        population: Option<Population>,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let is_paired = marks.is_relative && marks.segments.is_empty();

        // A sum of yes and no is a count, to which an absent run adds nothing.
        let is_tally =
            population != Some(Population::Common) && self.aggregate == Aggregate::Sum && self.column().is_yes_or_no();
        self.population =
            population::chosen(population, if is_tally { Aggregate::Count } else { self.aggregate }, is_paired);
        if matches!(self.population, Population::Either | Population::All) {
            let limit = self.outcomes.limit.as_ref().filter(|limit| limit.most.is_finite());
            self.cost = limit.filter(|limit| limit.column == self.column().name).map(|limit| limit.most);
            if self.cost.is_none() && rows.iter().any(|&row| !self.outcomes.succeeded(row)) {
                return Err(checks::no_cost(self.column(), limit.is_none() && self.better != Some(Better::Higher)));
            }
        }

        outcome::raise_doubts(&self.outcomes, self.column(), rows, warnings);
        let is_plain = |&row: &u32| self.outcomes.succeeded(row) && !self.column().get(row).is_null();
        let has_one_answer =
            self.design.dimensions.is_empty() && marks.segments.is_empty() && self.column().unit_column.is_none();
        if has_one_answer && self.aggregate != Aggregate::Sum && rows.iter().all(is_plain) {
            return Ok(self);
        }
        let whole = self.table.groups_among(marks.by, rows);
        let of_segments =
            (!marks.segments.is_empty()).then(|| self.table.groups_among(&[marks.by, marks.segments].concat(), rows));
        for rows in of_segments.as_ref().unwrap_or(&whole).iter() {
            self.check_mark(rows, warnings);
        }
        if of_segments.is_some() && population != Some(Population::Own) && self.aggregate.is_average() {
            self.check_stacks(&whole, marks.segments, warnings);
        }
        if self.aggregate.takes_all_terms() || of_segments.is_some() {
            checks::NamedTotals::of(&self.table).check(&self.table, self.column(), rows, marks.by, warnings);
        }

        if self.aggregate == Aggregate::Sum && marks.is_relative && self.population != Population::Own {
            let by = [marks.by, marks.segments].concat();
            self.check_repeats_of_ratio(rows, &by, warnings);
        }

        if !self.design.dimensions.is_empty() && population::is_shared(self.population, is_paired) {
            self.uncommon = self.uncommon_rows(&whole, marks)?;
        }
        if self.population == Population::Either && !is_paired {
            self.leave_out(&population::solved_by_none(&self, rows, marks));
        }
        Ok(self)
    }

    /// Whether some repeats count beside others. A median ranks a failure.
    fn has_result(&self, repeats: &[u32], is_relative: bool) -> bool {
        let result = self.merge(repeats);
        result.exists() || (self.aggregate == Aggregate::Median && !is_relative && !result.unsolved.is_empty())
    }

    /// The rows of the benchmarks for which a cell has no result of any tool, though it has some.
    pub fn gaps(&self, cells: &Groups) -> Vec<u32> {
        let names = self.design.columns(&self.table).filter(|column| column.role != Role::Tool).map(Column::names);
        let (benchmarks, _) = Groups::ids(&Vec::from_iter(names), self.table.len());
        let mut gaps = Vec::new();
        for rows in cells.iter() {
            let mut with_result = foldhash::HashSet::default();
            self.design.for_each_benchmark(rows, |_, repeats| {
                if self.has_result(repeats, false) {
                    with_result.insert(benchmarks[repeats[0] as usize]);
                }
            });
            if !with_result.is_empty() {
                gaps.extend(rows.iter().filter(|&&row| !with_result.contains(&benchmarks[row as usize])));
            }
        }
        gaps
    }

    fn is_left_out(&self, row: u32) -> bool {
        self.uncommon.get(row as usize) == Some(&true)
    }

    /// Takes some rows out of a population that is shared.
    pub fn leave_out(&mut self, gaps: &[u32]) {
        if population::is_shared(self.population, false) {
            self.uncommon.resize(self.table.len(), false);
            for &row in gaps {
                self.uncommon[row as usize] = true;
            }
        }
    }

    /// For each row, whether some mark beside its own lacks a result on its benchmark.
    fn uncommon_rows(&self, whole: &Groups, marks: &Marks) -> Result<Vec<bool>> {
        let has_result = |repeats: &[u32]| match marks.segments {
            [] => self.has_result(repeats, marks.is_relative),
            segments => self.table.groups_among(segments, repeats).iter().all(|rows| self.merge(rows).value.is_some()),
        };
        let uncommon = population::uncommon(&self.table, &self.design, whole, marks, has_result);
        if whole.len() > 0 && whole.iter().flatten().all(|&row| uncommon[row as usize]) {
            let names: Vec<String> =
                self.design.columns(&self.table).map(|column| format!("`{}`", column.name)).collect();
            let message = format!(
                "the numbers would cover different benchmarks, as no {} has a result in all of them",
                names.join(" and ")
            );
            return Err(Diagnostic::new(Code::UnfitRows, message)
                .help("choose with `where`; or to let each cover its own, add:\npopulation = \"own\""));
        }
        Ok(uncommon)
    }

    pub fn column(&self) -> &Column {
        &self.table.columns[self.measure]
    }

    /// The repeats of one run.
    fn merge(&self, repeats: &[u32]) -> Summary {
        let measure = self.column();
        let (sample, rows) = (Vec::with_capacity(repeats.len()), Vec::with_capacity(repeats.len()));
        let mut merged = Summary { sample, rows, benchmarks: 1, ..Summary::default() };
        let mut failures = 0;
        for &row in repeats {
            let succeeded = self.outcomes.succeeded(row);
            failures += usize::from(!succeeded);
            match measure.get(row).number() {
                Some(x) if succeeded => {
                    merged.sample.push(x);
                    merged.rows.push(row);
                }
                _ if !succeeded && self.aggregate == Aggregate::Count => merged.rows.push(row),
                _ => merged.failed.push(row),
            }
        }
        let has_failed = failures > 0 && !self.outcomes.succeeded(self.outcomes.winner(repeats));
        let lacks_a_term = failures > 0 && self.aggregate == Aggregate::Sum;
        merged.value = match self.aggregate {
            Aggregate::Count => Some(merged.rows.len() as f64),
            Aggregate::Sum
                if failures > 0
                    && let Some(cost) = self.cost =>
            {
                Some(Sum::of(merged.sample.iter().copied()) + failures as f64 * cost)
            }
            _ if has_failed || lacks_a_term => {
                merged.unsolved.extend(repeats.iter().find(|&&row| !self.outcomes.succeeded(row)));
                merged.failed.append(&mut merged.rows);
                merged.sample.clear();
                self.cost
            }
            aggregate => of_repeats(aggregate, &merged.sample, failures, self.better.unwrap_or_default()),
        };
        merged.covered = usize::from(merged.value.is_some());
        merged
    }

    pub fn results(&self, rows: &[u32]) -> Results {
        let mut results = Vec::new();
        self.design.for_each_benchmark(rows, |benchmark, repeats| results.push((benchmark, self.merge(repeats))));
        Results(results)
    }

    /// Over the benchmarks that `is_paired` accepts, of those that are common.
    fn across(&self, results: &Results, is_paired: impl Fn(u32, &Summary) -> bool) -> Summary {
        let mut summary = Summary { benchmarks: results.0.len(), ..Summary::default() };
        let (mut failures, mut is_defined, mut only) = (0, true, None);
        for (benchmark, result) in &results.0 {
            summary.failed.extend(&result.failed);
            let Some(&row) = result.rows.first().or(result.failed.first()) else { continue };
            if self.is_left_out(row) || !is_paired(*benchmark, result) {
                summary.unshared.extend(&result.rows);
                continue;
            }
            summary.rows.extend(&result.rows);
            match result.value {
                Some(value) => {
                    summary.sample.push(value);
                    only = Some(result);
                }
                // A geometric mean met a 0.
                None if !result.rows.is_empty() => is_defined = false,
                None => failures += result.unsolved.len(),
            }
            summary.unsolved.extend(&result.unsolved);
        }
        summary.covered = summary.sample.len();
        let aggregate = if self.aggregate == Aggregate::Count { Aggregate::Sum } else { self.aggregate };
        if is_defined {
            summary.value = with_failures(aggregate, &summary.sample, failures, self.better.unwrap_or_default());
        }
        if let (Some(only), 1) = (only, summary.covered) {
            summary.sample.clone_from(&only.sample);
        }
        summary
    }

    /// Whether some benchmarks among these rows were run more often than others.
    pub fn is_unbalanced(&self, rows: &[u32]) -> bool {
        let mut sizes = Vec::new();
        self.design.for_each_benchmark(rows, |_, repeats| sizes.push(repeats.len()));
        sizes.iter().any(|&size| size != sizes[0])
    }

    /// What a distribution is drawn of, with each failure as worse than any value: the runs, or each benchmark's number if the
    /// runs would weigh some more than others.
    pub fn distribution(&self, rows: &[u32]) -> Vec<f64> {
        let worst = self.better.unwrap_or_default().worst();
        let of_run =
            |&row: &u32| if self.outcomes.succeeded(row) { self.column().get(row).number() } else { Some(worst) };
        if !self.is_unbalanced(rows) {
            return rows.iter().filter_map(of_run).collect();
        }
        let of_benchmark =
            |(_, result): &(u32, Summary)| result.value.or_else(|| result.failed.iter().find_map(of_run));
        self.results(rows).0.iter().filter_map(of_benchmark).collect()
    }

    /// Which end is good, for a number that has to rank failures.
    pub fn direction(&self, warnings: &mut Warnings) -> Better {
        if self.better.is_none() {
            warnings.add(checks::unknown_direction(self.column()));
        }
        self.better.unwrap_or_default()
    }

    pub fn summary(&self, rows: &[u32]) -> Summary {
        if self.design.dimensions.is_empty() && rows.first().is_some_and(|&row| !self.is_left_out(row)) {
            self.merge(rows)
        } else {
            self.across(&self.results(rows), |_, _| true)
        }
    }

    /// `keep` of each group's summary.
    pub fn summarise<T: Send>(&self, groups: &Groups, keep: impl Fn(Summary) -> T + Sync) -> Vec<T> {
        (0..groups.len()).into_par_iter().map(|group| keep(self.summary(groups.get(group)))).collect()
    }

    /// The two sides of a ratio, each over the benchmarks that the other has too.
    pub fn pair(&self, own: &Results, baseline: &Results) -> [Summary; 2] {
        let [mut own, baseline] = [self.paired(own, baseline), self.paired(baseline, own)];
        own.benchmarks = own.benchmarks.max(baseline.benchmarks);
        [own, baseline]
    }

    fn paired(&self, own: &Results, other: &Results) -> Summary {
        self.across(own, |benchmark, result| {
            let Ok(at) = other.0.binary_search_by_key(&benchmark, |(benchmark, _)| *benchmark) else {
                return self.population == Population::Own;
            };
            let other = &other.0[at].1;
            let is_solved = !result.rows.is_empty() || !other.rows.is_empty();
            self.population == Population::Own
                || (result.exists() && other.exists() && (is_solved || self.population != Population::Either))
        })
    }

    /// The note on what its numbers cover, if that is not all.
    pub fn note(&self, coverage: &Coverage) -> Option<String> {
        let word = self.aggregate.word();
        coverage.note(&match self.population {
            Population::Both => "Each ratio covers the benchmarks that both sides have a result for".to_owned(),
            Population::Common if self.uncommon.contains(&true) && self.aggregate == Aggregate::Median => {
                "Each median covers the benchmarks that all ran, and failed ones count as worse than any".to_owned()
            }
            Population::Common if self.uncommon.contains(&true) => {
                format!("Each {word} covers the benchmarks that all have a result for")
            }
            _ if self.aggregate == Aggregate::Median => {
                "Failed benchmarks count as worse than any; the others have a result".to_owned()
            }
            Population::Common | Population::Own => {
                format!("Each {word} covers the benchmarks that it has a result for")
            }
            Population::Either => format!("Each {word} covers the benchmarks that all ran and some solved"),
            Population::All => format!("Each {word} covers the benchmarks that all ran"),
        })
    }

    /// The note on what an unsolved benchmark costs, if it does.
    pub fn note_on_cost(&self) -> Option<String> {
        Some(format!("An unsolved benchmark counts as the limit of {}.", self.cost?))
    }
}
