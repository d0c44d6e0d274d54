//! The statistics of a comparison, and the one table that describes them.

use super::grid::Status;
use crate::frame::Better;
use crate::recipe::Compare;

/// The rule that is printed wherever a statistic is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Note {
    None,
    Par,
    Common,
    Wins,
    Ratio,
    Interval,
    Test,
    MeanRank,
    Significance,
    Change,
}

pub struct Description {
    pub statistic: Statistic,
    pub name: &'static str,
    pub header: &'static str,
    pub note: Note,
    pub definition: &'static str,
}

macro_rules! statistics {
    ($($statistic:ident: $name:literal, $header:literal, $note:ident, $definition:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Statistic {
            $($statistic,)*
            /// The runs that ended unsolved with this status. It has no description, as the data names it.
            Unsolved(Status),
        }

        const DESCRIPTIONS: &[Description] = &[$(Description {
            statistic: Statistic::$statistic,
            name: $name,
            header: $header,
            note: Note::$note,
            definition: $definition,
        }),*];
    };
}

// PAR-k's name and header end in its k.
statistics! {
    Rank: "rank", "Rank", None, "the tool's place among all tools";
    Benchmarks: "benchmarks", "Benchmarks", None, "the number of benchmarks";
    Solved: "solved", "Solved", None, "the number of benchmarks solved";
    Missing: "missing", "Not run", None, "the number of benchmarks that the tool never ran";
    NotSolved: "not_solved", "Unsolved", None, "the number of benchmarks run but not solved";
    Unique: "unique", "Unique", None, "the number of benchmarks that no other tool solved";
    Par: "par", "PAR-", Par, "";
    TimeSolved: "time_solved", "On solved", None,
        "the measure over the benchmarks solved: a sum, or a mean if higher is better";
    TimeCommon: "time_common", "On common", Common,
        "the measure over the benchmarks that all tools solved: a sum, or a mean if higher is better";
    Wins: "wins", "Wins", Wins,
        "the number of benchmarks that both ran, on which the tool did better than the baseline";
    Losses: "losses", "Losses", Wins,
        "the number of benchmarks that both ran, on which the tool did worse than the baseline";
    Ties: "ties", "Ties", None, "the number of benchmarks that both solved equally well";
    Both: "both", "Both", None, "the number of benchmarks that the tool and the baseline solved";
    OnlyTool: "only_tool", "Only tool", None,
        "the number of benchmarks that the tool solved and the baseline failed on";
    OnlyBaseline: "only_baseline", "Only baseline", None,
        "the number of benchmarks that the baseline solved and the tool failed on";
    Speedup: "speedup", "Speed-up", Ratio, "the geometric mean of the ratios";
    SpeedupLow: "speedup_low", "CI low", Interval, "the lower end of the geometric mean's interval";
    SpeedupHigh: "speedup_high", "CI high", Interval, "the upper end of the geometric mean's interval";
    SpeedupN: "speedup_n", "n", Ratio, "the number of ratios";
    SpeedupMin: "speedup_min", "Least", Ratio, "the least ratio";
    SpeedupMax: "speedup_max", "Greatest", Ratio, "the greatest ratio";
    RatioOfSums: "ratio_of_sums", "Of sums", Ratio, "the ratio of the two sums";
    W: "w", "W", None, "Wilcoxon's signed-rank statistic";
    P: "p", "p", Test, "the two-sided p-value of Wilcoxon's signed-rank test";
    PHolm: "p_holm", "p (Holm)", Test, "Wilcoxon's p-value with Holm's correction over all tools";
    MeanRank: "mean_rank", "Mean rank", MeanRank, "the mean of the tool's ranks";
    Iqm: "iqm", "IQM", None, "the interquartile mean of all samples on the benchmarks that every tool solved";
    SignificantWins: "significant_wins", "Better", Significance,
        "the number of benchmarks on which the tool is significantly better than the baseline";
    NotSignificant: "not_significant", "Tied", Significance,
        "the number of benchmarks on which the tool does not differ significantly from the baseline";
    SignificantLosses: "significant_losses", "Worse", Significance,
        "the number of benchmarks on which the tool is significantly worse than the baseline";
    TooFew: "too_few", "Too few", Significance,
        "the number of benchmarks with too few samples for any difference to be significant";
    Change: "change", "Change", Change, "the change of the geometric mean";
}

impl Statistic {
    pub fn description(self) -> Option<&'static Description> {
        DESCRIPTIONS.iter().find(|description| description.statistic == self)
    }

    /// Whether it counts one of the sets that share out a tool's runs.
    pub fn is_bucket(self) -> bool {
        matches!(self, Self::Solved | Self::Unsolved(_) | Self::Missing)
    }

    /// Whether its sum over families or tools means something.
    pub fn adds_up(self, spec: &Compare) -> bool {
        use Statistic::*;
        match self {
            TimeSolved | TimeCommon => spec.better == Better::Lower,
            Rank | Par | RatioOfSums | W | P | PHolm | MeanRank | Iqm | Change => false,
            _ => !self.is_speedup(),
        }
    }

    pub fn has_measures_unit(self) -> bool {
        matches!(self, Self::Par | Self::TimeSolved | Self::TimeCommon | Self::Iqm)
    }

    pub fn is_speedup(self) -> bool {
        matches!(self, Self::Speedup | Self::SpeedupLow | Self::SpeedupHigh | Self::SpeedupMin | Self::SpeedupMax)
    }

    /// Whether a table of pairs shows it unless its section lists other columns.
    pub fn is_shown_for_pairs(self, spec: &Compare) -> bool {
        use Statistic::*;
        match self {
            // Beside a test, the bare counts would only mislead.
            Wins | Losses | SpeedupMin | SpeedupMax | RatioOfSums => spec.repeats.is_none(),
            Speedup | SpeedupLow | SpeedupHigh | SpeedupN | PHolm => true,
            SignificantWins | NotSignificant | SignificantLosses | TooFew => true,
            _ => false,
        }
    }
}

/// Whether a status needs another name to be a column.
pub fn is_taken(name: &str) -> bool {
    if let Some(k) = name.strip_prefix("par") {
        return k.parse::<u16>().is_ok();
    }
    let is_statistic = |row: &Description| row.name == name && row.statistic != Statistic::Missing;
    ["tool", "family", "baseline"].contains(&name) || DESCRIPTIONS.iter().any(is_statistic)
}
