//! Warnings that a comparison may count as solved what is not.

use super::change::Verdict;
use super::field::Scorer;
use super::grid::Grid;
use crate::analyze::doubts::verdict_view;
use crate::analyze::outcome::is_over;
use crate::analyze::{Engine, Outcomes};
use crate::base::diagnostic::{Code, Diagnostic, Warnings};
use crate::base::sql::tokens;
use crate::frame::{Column, Fate, Origin, Role, Table};
use crate::recipe::{Average, Compare};
use crate::sniff::status::contradict;
use crate::stats::{self, Correction};

/// A column with more different cells holds no answers.
const MOST_ANSWERS: usize = 256;

pub fn check(grid: &Grid, spec: &Compare, outcomes: &Outcomes, warnings: &mut Warnings) {
    let source = &grid.source;
    if spec.baseline.is_some() {
        for (at, _) in solved(grid).filter(|&(at, _)| grid.measure[at] < 0.0) {
            let fate = if spec.floor.is_some() { "raised to `floor`" } else { "left out" };
            let message =
                format!("`{}` is negative, so it is {fate} in ratios, and distorts the ratio of sums", spec.measure);
            warnings.case(Code::NotPositive, message, grid.describe(at));
        }
    }
    for (at, column) in source.columns.iter().enumerate() {
        let is_status = outcomes.status_column() == Some(at);
        if is_status || (column.role.tells_outcome() && !column.role.is_flag()) {
            check_answers(grid, column, warnings);
        }
    }
    let solved_rows: Vec<u32> = solved(grid).map(|(_, row)| row).collect();
    outcomes.warn_of_blanks(source, &solved_rows, warnings);
}

/// Warns of the benchmarks on which no change could be significant.
pub fn check_sizes(name: &str, grid: &Grid, spec: &Compare, scorer: &Scorer, warnings: &mut Warnings) {
    let tests = if spec.correction == Correction::None { 1 } else { grid.benchmark_count() };
    let is_enough = |&n: &usize| stats::least_p_of_u(n, n) * (tests as f64) < spec.alpha;
    let enough = (2..).find(is_enough).expect("the least p falls to 0");
    let warning = Diagnostic::new(
        Code::TooFewSamples,
        format!("in `{name}` there are too few samples to tell a change from noise"),
    )
    .help(format!("it takes {enough} of each; where there are several processes, forks or files, each is one sample"));
    for benchmark in grid.benchmarks() {
        if scorer.changes.iter().any(|changes| changes[benchmark as usize].verdict == Verdict::TooFew) {
            warnings.add_case(warning.clone(), grid.benchmark_name(benchmark));
        }
    }
}

/// The solved runs, each as its place and its row.
fn solved(grid: &Grid) -> impl Iterator<Item = (usize, u32)> {
    grid.rows.iter().copied().enumerate().filter(|&(at, _)| grid.result(at).is_some())
}

fn check_answers(grid: &Grid, column: &Column, warnings: &mut Warnings) {
    let answers = column.cells.distinct();
    if answers.len() > MOST_ANSWERS {
        return;
    }
    for (nth, &first) in answers.iter().enumerate() {
        for &second in answers[..nth].iter().filter(|other| contradict(&first.to_string(), &other.to_string())) {
            for benchmark in grid.benchmarks() {
                let who_says = |answer| {
                    let mut runs = grid.rows_on(benchmark);
                    runs.find(|&(tool, row)| {
                        column.get(row) == answer && grid.result(grid.at(tool, benchmark)).is_some()
                    })
                };
                let (Some((one, _)), Some((other, _))) = (who_says(second), who_says(first)) else { continue };
                let message = format!("tools contradict each other in `{}`, and both count as solved", column.name);
                let warning = Diagnostic::new(Code::Contradiction, message)
                    .help("leave the wrong answer out of `solved`, or [exclude] the benchmark");
                let name = grid.benchmark_name(benchmark);
                warnings.add_case(
                    warning,
                    format!("on {name} {} says {second} and {} says {first}", grid.tools[one], grid.tools[other]),
                );
            }
        }
    }
}

/// The names of the records that average runs on both sides. A run without a side is on neither.
fn mixed_records(records: &Table, side_of: impl Fn(u32) -> Option<bool>) -> Vec<String> {
    let Origin::Consolidated { groups, fates, .. } = &records.origin else { return Vec::new() };
    let mut names = Vec::new();
    for (record, rows) in (0..).zip(groups.iter()) {
        let used = rows.iter().copied().filter(|&row| fates[row as usize] == Fate::Used);
        let mut sides = used.filter_map(&side_of);
        let first = sides.next();
        if sides.any(|side| Some(side) != first) {
            names.push(records.row_name(record));
        }
    }
    names
}

impl Engine<'_> {
    /// Warns if the measure is an average of runs that `solved` accepts and runs that it rejects.
    pub(super) fn check_averaged_verdicts(
        &mut self,
        measure: &Column,
        spec: &Compare,
        outcomes: &Outcomes,
        source: &Table,
    ) {
        let Some(solved) = &spec.solved else { return };
        let tested: Vec<usize> = tokens::names(solved).iter().filter_map(|name| source.position(name)).collect();
        // The runs of a record agree on its status.
        if tested.iter().all(|&at| outcomes.status_column() == Some(at) && source.columns[at].role == Role::Status) {
            return;
        }
        for averaging in &measure.averaged_in {
            let records = self.tables[&averaging.section.to_ascii_lowercase()].root().clone();
            let Origin::Consolidated { runs, .. } = &records.origin else { continue };
            // A condition on a column that the runs lack is about records alone.
            if tested.iter().any(|&at| runs.find(&source.columns[at].name).is_none()) {
                continue;
            }
            let Ok(accepted) = self.rows_where(runs, Some(solved), &[]) else { continue };
            let message =
                format!("`{}` averages runs that `solved` rejects with runs that it accepts", averaging.section);
            let warning = Diagnostic::new(Code::IgnoredFailure, message).help(verdict_view(runs, solved));
            for name in mixed_records(&records, |row| Some(accepted.binary_search(&row).is_ok())) {
                self.warnings.add_case(warning.clone(), name);
            }
        }
    }

    /// Warns if the measure is an average of runs on both sides of the limit.
    pub(super) fn check_averages(&mut self, measure: &Column, spec: &Compare, has_status: bool) {
        let Some(limit) = spec.limit else { return };
        for averaging in &measure.averaged_in {
            let consolidation = &self.recipe.consolidate[&averaging.section];
            let records = self.tables[&averaging.section.to_ascii_lowercase()].root();
            let Origin::Consolidated { runs, .. } = &records.origin else { continue };
            let Some(measures) = runs.find(&averaging.column) else { continue };
            let has_kept_them_apart = consolidation.inherits_limit
                && consolidation.limit == Some(limit)
                && consolidation.measure == averaging.column;
            if has_kept_them_apart || consolidation.average == Average::Min {
                continue;
            }
            let message = format!("`{}` averages runs over the limit of {limit} with runs under it", averaging.section);
            let help = format!(
                "add to [consolidate.{}]:\nmeasure = {:?}\nlimit = {limit}",
                averaging.section, averaging.column
            );
            let warning = Diagnostic::new(Code::LimitAfterAverage, message).help(help);
            for name in mixed_records(records, |row| measures.get(row).number().map(|x| is_over(x, limit, has_status)))
            {
                self.warnings.add_case(warning.clone(), name);
            }
        }
    }
}
