//! What each figure of a comparison is called and means, and the rules that are printed with it.

use super::grid::Grid;
use super::score::par_name;
use crate::data::number::tidy;
use crate::data::{Better, Cells, Column};
use crate::recipe::{Compare, Missing, Population, Timeouts};
use crate::stats::Method;

/// Each figure's name, header and definition.
const FIGURES: [(&str, &str, &str); 23] = [
    ("rank", "Rank", "the tool's place among all tools"),
    ("solved", "Solved", "the number of benchmarks solved"),
    ("missing", "Not run", "the number of benchmarks that the tool never ran"),
    ("not_solved", "Unsolved", "the number of benchmarks run but not solved"),
    ("unique", "Unique", "the number of benchmarks that no other tool solved"),
    ("time_solved", "On solved", "the measure over the benchmarks solved: a sum, or a mean if higher is better"),
    (
        "time_common",
        "On common",
        "the measure over the benchmarks that all tools solved: a sum, or a mean if higher is better",
    ),
    ("wins", "Wins", "the number of benchmarks that both ran, on which the tool did better than the baseline"),
    ("losses", "Losses", "the number of benchmarks that both ran, on which the tool did worse than the baseline"),
    ("ties", "Ties", "the number of benchmarks that both solved equally well"),
    ("both", "Both", "the number of benchmarks that the tool and the baseline solved"),
    ("only_tool", "Only tool", "the number of benchmarks that the tool solved and the baseline failed on"),
    ("only_baseline", "Only baseline", "the number of benchmarks that the baseline solved and the tool failed on"),
    ("speedup", "Speed-up", "the geometric mean of the ratios"),
    ("speedup_low", "CI low", "the lower end of the geometric mean's interval"),
    ("speedup_high", "CI high", "the upper end of the geometric mean's interval"),
    ("speedup_n", "n", "the number of ratios"),
    ("speedup_min", "Least", "the least ratio"),
    ("speedup_max", "Greatest", "the greatest ratio"),
    ("ratio_of_sums", "Of sums", "the ratio of the two sums"),
    ("w", "W", "Wilcoxon's signed-rank statistic"),
    ("p", "p", "the two-sided p-value of Wilcoxon's signed-rank test"),
    ("p_holm", "p (Holm)", "Wilcoxon's p-value with Holm's correction over all tools"),
];

/// Whether a status needs another name to be a column.
pub fn is_taken(name: &str) -> bool {
    let is_par = name.strip_prefix("par").is_some_and(|k| k.parse::<u16>().is_ok());
    name != "missing"
        && (is_par
            || ["tool", "family", "baseline", "benchmarks"].contains(&name)
            || FIGURES.iter().any(|figure| figure.0 == name))
}

pub struct Legend<'a> {
    pub spec: &'a Compare,
    pub grid: &'a Grid,
    pub unit: Option<String>,
    pub baseline: &'a str,
}

impl Legend<'_> {
    fn with_unit(&self, x: f64) -> String {
        self.unit.iter().fold(tidy(x, 12), |number, unit| format!("{number} {unit}"))
    }

    fn par_rule(&self) -> String {
        let (k, limit) = (self.spec.par.unwrap_or(2), self.with_unit(self.spec.limit.unwrap_or_default()));
        let shared = self.grid.run_by_all.iter().filter(|&&shared| shared).count();
        let (over, what) = match self.spec.missing {
            _ if shared == self.grid.benchmark_count() => (format!("all {shared} benchmarks"), "an unsolved one"),
            Missing::Unsolved => {
                (format!("all {} benchmarks", self.grid.benchmark_count()), "one that is unsolved or was not run")
            }
            Missing::Skip => (format!("the {shared} benchmarks that every tool ran"), "an unsolved one"),
        };
        format!("PAR-{k}: the mean over {over}, where {what} costs {k} times the limit of {limit}.")
    }

    fn common_rule(&self) -> String {
        let common =
            (0..self.grid.benchmark_count() as u32).filter(|&benchmark| self.grid.is_common(benchmark)).count();
        let how = if self.spec.better == Better::Lower { "summed" } else { "averaged" };
        format!("On common: {} {how} over the benchmarks that every tool solved (n = {common}).", self.spec.measure)
    }

    pub fn ratio_rule(&self) -> String {
        let (spec, baseline) = (self.spec, self.baseline);
        let quotient = if spec.better == Better::Lower {
            format!("{baseline} divided by the tool")
        } else {
            format!("the tool divided by {baseline}")
        };
        let cost = self.with_unit(
            spec.limit.unwrap_or_default()
                * if spec.timeouts == Timeouts::Penalty { spec.par.unwrap_or(2).into() } else { 1.0 },
        );
        let population = match spec.population {
            Population::Both => "that both solved, so timeouts and failures are left out".to_owned(),
            Population::Common => "that every tool solved, so timeouts and failures are left out".to_owned(),
            Population::Either => format!("that both ran and at least one solved; an unsolved run counts as {cost}"),
            Population::All => format!("that both ran; an unsolved run counts as {cost}"),
        };
        let zeros = spec.floor.map_or("pairs with a zero are left out".to_owned(), |floor| {
            format!("values below {} are raised to that", self.with_unit(floor))
        });
        format!(
            "Ratios are the {} of {quotient}: above 1, the tool is better. They cover the benchmarks {population}. \
             Their mean is geometric, over n ratios; for it, {zeros}.",
            spec.measure
        )
    }

    fn note(&self, name: &str) -> Option<String> {
        let level = tidy(self.spec.confidence.unwrap_or(0.95) * 100.0, 6);
        Some(match name {
            "time_common" => self.common_rule(),
            "speedup_low" | "speedup_high" if self.spec.interval == Method::T => {
                format!("CI: the {level}% t interval of the mean of the logarithms.")
            }
            "speedup_low" | "speedup_high" => {
                format!("CI: the {level}% percentile bootstrap interval, with seed {}.", self.spec.seed)
            }
            "p" | "p_holm" => {
                "p: Wilcoxon's two-sided signed-rank test on the differences, by the normal approximation.".to_owned()
            }
            "wins" | "losses" => format!("Wins and losses are against {}, on benchmarks that both ran.", self.baseline),
            _ if name.starts_with("speedup") || name.starts_with("ratio") => self.ratio_rule(),
            _ if name == par_name(self.spec) => self.par_rule(),
            _ => return None,
        })
    }

    pub fn definition(&self, name: &str) -> String {
        match (FIGURES.iter().find(|figure| figure.0 == name), self.note(name)) {
            (Some(figure), None) => figure.2.to_owned(),
            (Some(figure), Some(rule)) => format!("{}. {rule}", figure.2),
            (None, Some(rule)) => rule,
            (None, None) => format!("the number of runs with the status {name}"),
        }
    }

    pub fn column(&self, name: &str, cells: Cells, detail: bool) -> Column {
        let is_par = name == par_name(self.spec);
        let label = match FIGURES.iter().find(|figure| figure.0 == name) {
            Some(_) if name == "speedup" && self.spec.better == Better::Higher => "Ratio".to_owned(),
            Some(figure) => figure.1.to_owned(),
            None if is_par => name.replace("par", "PAR-"),
            None => name
                .chars()
                .take(1)
                .flat_map(char::to_uppercase)
                .chain(name.chars().skip(1))
                .collect::<String>()
                .replace('_', " "),
        };
        let best = match name {
            // No speed-up is the best, as each may be over other benchmarks.
            "solved" => Some(Better::Higher),
            "time_common" => Some(self.spec.better),
            _ => is_par.then_some(Better::Lower),
        };
        let unit = self
            .unit
            .clone()
            .filter(|_| is_par || ["time_solved", "time_common", "value", "baseline_value"].contains(&name));
        Column {
            label: Some(label),
            unit,
            best,
            note: self.note(name),
            detail,
            unit_from: crate::data::Authority::Reader,
            ignores_case: name == "result",
            ..Column::new(name, cells)
        }
    }
}
