//! The names of a comparison's statistics, and the rules that are printed with them, under its settings.

use super::grid::Grid;
use super::score::Methods;
use super::statistic::{Rule, Statistic};
use crate::data::number::tidy;
use crate::data::{Better, Cells, Column, Role};
use crate::recipe::{Compare, Missing, Population};
use crate::stats::{MOST_FOR_EXACT, Method};

pub struct Legend<'a> {
    pub spec: &'a Compare,
    pub grid: &'a Grid,
    pub unit: Option<String>,
    pub baseline: &'a str,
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

    fn par_rule(&self) -> Option<String> {
        let k = self.spec.par;
        let limit = self.with_unit(self.spec.limit?);
        let all = self.grid.benchmark_count();
        let shared = self.grid.run_by_all.iter().filter(|&&shared| shared).count();
        let (over, what) = match self.spec.missing {
            _ if shared == all => (format!("all {all} benchmarks"), "an unsolved one"),
            Missing::Unsolved => (format!("all {all} benchmarks"), "one that is unsolved or was not run"),
            Missing::Skip => (format!("the {shared} benchmarks that every tool ran"), "an unsolved one"),
        };
        Some(format!("PAR-{k}: the mean over {over}, where {what} costs {k} times the limit of {limit}."))
    }

    fn common_rule(&self) -> String {
        let common = self.grid.benchmarks().filter(|&benchmark| self.grid.is_common(benchmark)).count();
        let how = if self.spec.better == Better::Lower { "summed" } else { "averaged" };
        let verb = if self.grid.any_failed() { "solved" } else { "ran" };
        format!("On common: {} {how} over the benchmarks that every tool {verb} (n = {common}).", self.spec.measure)
    }

    pub fn quotient_rule(&self) -> String {
        let quotient = match self.spec.better {
            Better::Lower => format!("{} divided by the tool", self.baseline),
            Better::Higher => format!("the tool divided by {}", self.baseline),
        };
        format!("Ratios are the {} of {quotient}: above 1, the tool is better.", self.spec.measure)
    }

    pub fn ratio_rule(&self) -> String {
        let spec = self.spec;
        let population = match spec.population {
            Population::Both if !self.grid.any_failed() => "that both ran",
            Population::Both => "that both solved, so timeouts and failures are left out",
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

    fn rule(&self, statistic: Statistic, methods: Methods) -> Option<String> {
        match statistic.description()?.rule {
            Rule::None => None,
            Rule::Par => self.par_rule(),
            Rule::Common => Some(self.common_rule()),
            Rule::Wins => Some(format!("Wins and losses are against {}, on benchmarks that both ran.", self.baseline)),
            Rule::Ratio => Some(self.ratio_rule()),
            Rule::Interval => Some(self.interval_rule()),
            Rule::Test => Some(Self::test_rule(methods)),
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
            Statistic::Par => Some(Better::Lower),
            // No speed-up is the best, as each may be over other benchmarks.
            _ => None,
        };
        if statistic.has_measures_unit() {
            column.unit.clone_from(&self.unit);
        }
        column.note = self.rule(statistic, methods);
        column
    }
}
