//! The statistics of a comparison, and the one table that describes them.

use super::grid::Status;
use crate::frame::Better;
use crate::recipe::Compare;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Statistic {
    Rank,
    Benchmarks,
    Solved,
    /// The runs that ended unsolved with this status.
    Unsolved(Status),
    Missing,
    NotSolved,
    Unique,
    Par,
    TimeSolved,
    TimeCommon,
    Wins,
    Losses,
    Ties,
    Both,
    OnlyTool,
    OnlyBaseline,
    Speedup,
    SpeedupLow,
    SpeedupHigh,
    SpeedupN,
    SpeedupMin,
    SpeedupMax,
    RatioOfSums,
    W,
    P,
    PHolm,
    MeanRank,
    Iqm,
    SignificantWins,
    NotSignificant,
    SignificantLosses,
    TooFew,
    Change,
}

/// The rule that is printed wherever a statistic is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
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
    pub rule: Rule,
    pub definition: &'static str,
}

const fn row(
    statistic: Statistic,
    name: &'static str,
    header: &'static str,
    rule: Rule,
    definition: &'static str,
) -> Description {
    Description { statistic, name, header, rule, definition }
}

/// `Unsolved` is not here, as the data names it. PAR-k's name and header end in its k.
#[rustfmt::skip]
const DESCRIPTIONS: [Description; 32] = {
    use Statistic::*;
    [
        row(Rank, "rank", "Rank", Rule::None, "the tool's place among all tools"),
        row(Benchmarks, "benchmarks", "Benchmarks", Rule::None, "the number of benchmarks"),
        row(Solved, "solved", "Solved", Rule::None, "the number of benchmarks solved"),
        row(Missing, "missing", "Not run", Rule::None, "the number of benchmarks that the tool never ran"),
        row(NotSolved, "not_solved", "Unsolved", Rule::None, "the number of benchmarks run but not solved"),
        row(Unique, "unique", "Unique", Rule::None, "the number of benchmarks that no other tool solved"),
        row(Par, "par", "PAR-", Rule::Par, ""),
        row(TimeSolved, "time_solved", "On solved", Rule::None,
            "the measure over the benchmarks solved: a sum, or a mean if higher is better"),
        row(TimeCommon, "time_common", "On common", Rule::Common,
            "the measure over the benchmarks that all tools solved: a sum, or a mean if higher is better"),
        row(Wins, "wins", "Wins", Rule::Wins,
            "the number of benchmarks that both ran, on which the tool did better than the baseline"),
        row(Losses, "losses", "Losses", Rule::Wins,
            "the number of benchmarks that both ran, on which the tool did worse than the baseline"),
        row(Ties, "ties", "Ties", Rule::None, "the number of benchmarks that both solved equally well"),
        row(Both, "both", "Both", Rule::None, "the number of benchmarks that the tool and the baseline solved"),
        row(OnlyTool, "only_tool", "Only tool", Rule::None,
            "the number of benchmarks that the tool solved and the baseline failed on"),
        row(OnlyBaseline, "only_baseline", "Only baseline", Rule::None,
            "the number of benchmarks that the baseline solved and the tool failed on"),
        row(Speedup, "speedup", "Speed-up", Rule::Ratio, "the geometric mean of the ratios"),
        row(SpeedupLow, "speedup_low", "CI low", Rule::Interval, "the lower end of the geometric mean's interval"),
        row(SpeedupHigh, "speedup_high", "CI high", Rule::Interval, "the upper end of the geometric mean's interval"),
        row(SpeedupN, "speedup_n", "n", Rule::Ratio, "the number of ratios"),
        row(SpeedupMin, "speedup_min", "Least", Rule::Ratio, "the least ratio"),
        row(SpeedupMax, "speedup_max", "Greatest", Rule::Ratio, "the greatest ratio"),
        row(RatioOfSums, "ratio_of_sums", "Of sums", Rule::Ratio, "the ratio of the two sums"),
        row(W, "w", "W", Rule::None, "Wilcoxon's signed-rank statistic"),
        row(P, "p", "p", Rule::Test, "the two-sided p-value of Wilcoxon's signed-rank test"),
        row(PHolm, "p_holm", "p (Holm)", Rule::Test, "Wilcoxon's p-value with Holm's correction over all tools"),
        row(MeanRank, "mean_rank", "Mean rank", Rule::MeanRank, "the mean of the tool's ranks"),
        row(Iqm, "iqm", "IQM", Rule::None,
            "the interquartile mean of all samples on the benchmarks that every tool solved"),
        row(SignificantWins, "significant_wins", "Better", Rule::Significance,
            "the number of benchmarks on which the tool is significantly better than the baseline"),
        row(NotSignificant, "not_significant", "Tied", Rule::Significance,
            "the number of benchmarks on which the tool does not differ significantly from the baseline"),
        row(SignificantLosses, "significant_losses", "Worse", Rule::Significance,
            "the number of benchmarks on which the tool is significantly worse than the baseline"),
        row(TooFew, "too_few", "Too few", Rule::Significance,
            "the number of benchmarks with too few samples for any difference to be significant"),
        row(Change, "change", "Change", Rule::Change, "the change of the geometric mean"),
    ]
};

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
