//! The names of a comparison's statistics, and the rules that are printed with them, under its settings.

use indexmap::IndexSet;

use super::change::Change;
use super::grid::Grid;
use super::repeats::SampleKind;
use super::score::Methods;
use super::statistic::{Note, Statistic};
use crate::frame::{Better, Cells, Column, Role};
use crate::recipe::{Compare, Missing, Population};
use crate::stats::{Aggregate, Correction, MOST_FOR_EXACT, Method};
use crate::text::number::tidy;

pub struct Legend<'a> {
    pub spec: &'a Compare,
    pub grid: &'a Grid,
    pub unit: Option<String>,
    pub baseline: &'a str,
    /// Something says which end of the measure is good.
    pub has_direction: bool,
    /// The scores are over the benchmarks of one family, so the counts of the whole grid are not theirs.
    pub is_by_family: bool,
}

/// `out_of_memory` as `Out of memory`.
pub fn header_of(name: &str) -> String {
    let mut letters = name.chars();
    let initial = letters.next().into_iter().flat_map(char::to_uppercase);
    initial.chain(letters).collect::<String>().replace('_', " ")
}

impl Legend<'_> {
    fn with_unit(&self, x: f64) -> String {
        match &self.unit {
            Some(unit) => format!("{} {unit}", tidy(x, 12)),
            None => tidy(x, 12),
        }
    }

    fn benchmarks(&self, count: usize) -> String {
        if self.is_by_family { "benchmarks of the family".to_owned() } else { format!("{count} benchmarks") }
    }

    fn par_rule(&self) -> Option<String> {
        let k = self.spec.par;
        let limit = self.with_unit(self.spec.limit?);
        let all = self.grid.benchmark_count();
        let shared = self.grid.run_by_all.iter().filter(|&&shared| shared).count();
        let (over, what) = match self.spec.missing {
            Missing::Skip if shared < all => {
                (format!("the {} that every tool ran", self.benchmarks(shared)), "an unsolved one")
            }
            _ if shared < all => (format!("all {}", self.benchmarks(all)), "one that is unsolved or was not run"),
            _ => (format!("all {}", self.benchmarks(all)), "an unsolved one"),
        };
        Some(format!("PAR-{k}: the mean over {over}, where {what} costs {k} times the limit of {limit}."))
    }

    fn common_rule(&self) -> String {
        let common = self.grid.benchmarks().filter(|&benchmark| self.grid.is_common(benchmark)).count();
        let how = if self.spec.better == Better::Lower { "summed" } else { "averaged" };
        let verb = if self.grid.any_failed() { "solved" } else { "ran" };
        let within = if self.is_by_family { "in the family".to_owned() } else { format!("(n = {common})") };
        format!("On common: {} {how} over the benchmarks that every tool {verb} {within}.", self.spec.measure())
    }

    pub fn quotient_rule(&self) -> String {
        let quotient = match self.spec.better {
            Better::Lower => format!("{} divided by the tool", self.baseline),
            Better::Higher => format!("the tool divided by {}", self.baseline),
        };
        format!("Ratios are the {} of {quotient}: above 1, the tool is better.", self.spec.measure())
    }

    pub fn ratio_rule(&self) -> String {
        let spec = self.spec;
        let population = match spec.population {
            Population::Both if !self.grid.any_failed() => "that both ran",
            Population::Both | Population::Own => "that both solved, so timeouts and failures are left out",
            Population::Common => "that every tool solved, so timeouts and failures are left out",
            Population::Either => "that both ran and at least one solved",
            Population::All => "that both ran",
        };
        let unsolved = match spec.cost_in_ratios() {
            Some(cost) => format!("; an unsolved run counts as {}", self.with_unit(cost)),
            None => String::new(),
        };
        let zeros = match spec.floor {
            Some(floor) => format!("values below {} are raised to that", self.with_unit(floor)),
            None => "pairs with a zero are left out".to_owned(),
        };
        format!(
            "{} They cover the benchmarks {population}{unsolved}. Their mean is geometric, over n ratios; for it, {zeros}.",
            self.quotient_rule()
        )
    }

    fn interval_rule(&self) -> String {
        let level = tidy(self.spec.confidence * 100.0, 6);
        match self.spec.interval {
            Method::T => format!("CI: the {level}% t interval of the mean of the logarithms."),
            Method::Bootstrap => {
                format!("CI: the {level}% percentile bootstrap interval, with seed {}.", self.spec.seed)
            }
        }
    }

    fn test_rule(methods: Methods) -> String {
        let method = match (methods.exact, methods.approximate) {
            (_, false) => "exact".to_owned(),
            (false, true) => "by the normal approximation".to_owned(),
            (true, true) => {
                format!("exact up to {} unequal pairs, else by the normal approximation", MOST_FOR_EXACT)
            }
        };
        format!("p: Wilcoxon's two-sided signed-rank test on the differences, {method}.")
    }

    pub fn rank_rule(&self) -> String {
        let count = self.grid.run_by_all.iter().filter(|&&shared| shared).count();
        format!(
            "Ranks are over the {count} benchmarks that every tool ran: 1 is the best, ties share theirs, and unsolved runs tie for the last."
        )
    }

    pub fn centre(&self) -> &'static str {
        self.spec.repeats.expect("only repeats have samples").word()
    }

    pub fn samples_rule(&self, changes: &[&Change]) -> String {
        let centre = self.centre();
        let kinds: IndexSet<SampleKind> = changes.iter().filter_map(|change| change.kind).collect();
        let describe = |kind: SampleKind| match kind {
            SampleKind::Runs => "a run",
            SampleKind::Processes => "the mean of a process or fork",
            SampleKind::Iterations => "an iteration of the one process, which does not show how much processes differ",
            SampleKind::Summary => {
                "a whole process, of which there is only a summary: its median if all have one, else its mean"
            }
        };
        let kinds: Vec<&str> = kinds.into_iter().map(describe).collect();
        let sample = if kinds.is_empty() { String::new() } else { format!(" A sample is {}.", kinds.join("; or ")) };
        let has_failures = changes
            .iter()
            .any(|change| [change.tool, change.baseline].iter().any(|side| side.value.is_some() && side.failures > 0));
        let failures =
            if has_failures { " In medians and tests, a failed run counts as worse than any other." } else { "" };
        format!("Each result is the {centre} of n samples.{sample}{failures}")
    }

    pub fn margin_rule(&self) -> String {
        let method = if self.spec.repeats == Some(Aggregate::Median) { "distribution-free" } else { "t" };
        format!("CI: how far its {}% {method} interval reaches.", tidy(self.spec.confidence * 100.0, 6))
    }

    fn geomean_rule(&self) -> String {
        "The geometric mean is over the benchmarks on which both results are above 0, whether they differ significantly or not.".to_owned()
    }

    pub fn change_rule(&self) -> String {
        let direction =
            if self.has_direction { format!("; {} is better", self.spec.better.word()) } else { String::new() };
        format!("Changes are from {}{direction}. ~: not significant. {}", self.baseline, self.geomean_rule())
    }

    pub fn u_test_rule(&self) -> String {
        let correction = match self.spec.correction {
            Correction::None => "",
            Correction::Holm => ", with Holm's correction over the benchmarks",
            Correction::Bh => ", with Benjamini and Hochberg's correction over the benchmarks",
        };
        format!("Each benchmark has a two-sided U test{correction}; significant is p < {}.", tidy(self.spec.alpha, 6))
    }

    pub fn effect_rule(&self) -> String {
        format!(
            "A12 is the chance that a sample of the tool is above one of {}, with half of the ties; Cliff's delta is twice that less 1.",
            self.baseline
        )
    }

    fn rule(&self, statistic: Statistic, methods: Methods) -> Option<String> {
        match statistic.description()?.note {
            Note::None => None,
            Note::Par => self.par_rule(),
            Note::Common => Some(self.common_rule()),
            Note::Wins => Some(format!("Wins and losses are against {}, on benchmarks that both ran.", self.baseline)),
            Note::Ratio => Some(self.ratio_rule()),
            Note::Interval => Some(self.interval_rule()),
            Note::Test => Some(Self::test_rule(methods)),
            Note::MeanRank => Some(self.rank_rule()),
            Note::Significance => {
                Some(format!("Better, tied and worse are against {}. {}", self.baseline, self.u_test_rule()))
            }
            Note::Change => Some(self.geomean_rule()),
        }
    }

    /// The name of its column, and the end of its values' keys.
    pub fn name(&self, statistic: Statistic) -> String {
        match (statistic, statistic.description()) {
            (Statistic::Unsolved(status), _) => self.grid.statuses[usize::from(status)].clone(),
            (Statistic::Par, Some(description)) => format!("{}{}", description.name, self.spec.par),
            (_, Some(description)) => description.name.to_owned(),
            (_, None) => unreachable!("{statistic:?} has no description"),
        }
    }

    pub fn definition(&self, statistic: Statistic, methods: Methods) -> String {
        match (statistic.description(), self.rule(statistic, methods)) {
            (None, _) => format!("the number of runs with the status {}", self.name(statistic)),
            (Some(description), None) => description.definition.to_owned(),
            (Some(description), Some(rule)) if description.definition.is_empty() => rule,
            (Some(description), Some(rule)) => format!("{}. {rule}", description.definition),
        }
    }

    pub fn column(&self, statistic: Statistic, methods: Methods, cells: Cells) -> Column {
        let mut column = Column::computed(self.name(statistic), cells, Role::Other);
        column.label = Some(match (statistic, statistic.description()) {
            (Statistic::Speedup, _) if self.spec.better == Better::Higher => "Ratio".to_owned(),
            (Statistic::Par, Some(description)) => format!("{}{}", description.header, self.spec.par),
            (_, Some(description)) => description.header.to_owned(),
            (_, None) => header_of(&column.name),
        });
        column.best = match statistic {
            Statistic::Solved => Some(Better::Higher),
            Statistic::TimeCommon => Some(self.spec.better),
            Statistic::Par | Statistic::MeanRank => Some(Better::Lower),
            // No speed-up is the best, as each may be over other benchmarks.
            _ => None,
        };
        if statistic.has_measures_unit() {
            column.unit.clone_from(&self.unit);
        }
        column.is_never_summed = !statistic.adds_up(self.spec);
        column.better = column.best.or(statistic.is_speedup().then_some(Better::Higher));
        column.note = self.rule(statistic, methods);
        column
    }
}
