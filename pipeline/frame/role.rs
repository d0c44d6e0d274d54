//! What a column holds. It is settled when the column is made; no later stage asks its name.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Nothing is known of it.
    #[default]
    Other,
    Tool,
    Benchmark,
    Family,
    /// Any other name.
    Label,
    /// A setting of the benchmark, such as its size.
    Parameter,
    /// Counts the repeats of a run.
    Repetition,
    /// Tells the processes of a file apart. The rows of one are not independent.
    Process,
    Time,
    Rate,
    /// Any other measurement.
    Measure,
    TimeLimit,
    /// What must be equal for all tools, such as a memory limit.
    Condition,
    /// The machine or the settings that a run was made under.
    Environment,
    /// What each row's numbers measure.
    Metric,
    /// The unit of each row's numbers.
    Unit,
    /// `lower` or `higher`: which end of each row's measure is good.
    Direction,
    /// How the run ended.
    Status,
    /// How a part of the run ended; it is the status if there is no other.
    PartStatus,
    /// Words for how the run ended, which count if there is no status.
    Outcome,
    /// 0 for a success.
    ExitCode,
    /// An exit code that is the status if there is no other.
    ExitStatus,
    /// True for a success.
    Solved,
    /// 1 for a success, whatever the status says.
    Verdict,
    /// True for a failure.
    Failed,
    /// How many were solved. Beside it, a `timeout` of 1 is a count too.
    SolvedCount,
    /// Words that read like statuses. They decide nothing, but one that disagrees with the status is a doubt.
    Remark,
    /// A message that only a failed run has. One beside a success is a doubt.
    ErrorText,
    /// The runs behind a consolidated record, and those of them that it rests on.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Runs,
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    AgreeingRuns,
    /// Whether a row has the mean of a process's samples in place of one, and then their median.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Summary,
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Median,
    /// Whether a row's measure has no noise.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Exact,
    /// How often a row's value occurred, and whether it only warmed up.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Weight,
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Warmup,
}

impl Role {
    /// Whether it may say how a run ended.
    pub fn tells_outcome(self) -> bool {
        self.holds_statuses() || self.is_flag() || matches!(self, Role::Remark | Role::ErrorText)
    }

    pub fn holds_statuses(self) -> bool {
        matches!(self, Role::Status | Role::PartStatus | Role::Outcome | Role::ExitCode | Role::ExitStatus)
    }

    pub fn is_flag(self) -> bool {
        matches!(self, Role::Solved | Role::Verdict | Role::Failed)
    }

    /// Whether its cells name things, so that `007` is not the number 7.
    pub fn holds_names(self) -> bool {
        matches!(self, Role::Tool | Role::Benchmark | Role::Family | Role::Label | Role::Parameter)
            || self.holds_statuses()
    }

    pub fn is_measure(self) -> bool {
        matches!(self, Role::Time | Role::Rate | Role::Measure)
    }
}

/// Who says what a column's role or unit is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Authority {
    #[default]
    Guess,
    Reader,
    Recipe,
}
