//! The codes of messages, and the level of each. docs/reference/messages.md says what each means.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// It cannot be accepted.
    Error,
    /// A published number may be wrong. It stops the build, unless the recipe allows it.
    Doubt,
    /// It stands beside numbers that are right as labelled.
    Warning,
}

/// Declares `Code`, with its level and the name that messages and `allow` use for it.
macro_rules! codes {
    ($($level:ident { $($code:ident = $name:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code {
            $($($code,)*)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$($(Code::$code,)*)*];

            pub fn name(self) -> &'static str {
                match self {
                    $($(Code::$code => $name,)*)*
                }
            }

            pub fn level(self) -> Level {
                match self {
                    $($(Code::$code => Level::$level,)*)*
                }
            }
        }
    };
}

codes! {
    Doubt {
        UnrecognisedStatus = "unrecognised-status",
        IgnoredFailure = "ignored-failure",
        Contradiction = "contradiction",
        UnlistedStatus = "unlisted-status",
        MostlyFailed = "mostly-failed",
        UnsettledRule = "unsettled-rule",
        LostOutcome = "lost-outcome",
        UnmeasuredRun = "unmeasured-run",
        SkippedLine = "skipped-line",
        CutOff = "cut-off",
        CutNumber = "cut-number",
        RepeatedMatch = "repeated-match",
        CopiedFile = "copied-file",
        UnclearRun = "unclear-run",
        MixedColumn = "mixed-column",
        UncalculatedCell = "uncalculated-cell",
        NegativeTime = "negative-time",
        BoundedCell = "bounded-cell",
        DecimalMark = "decimal-mark",
        RenamedColumn = "renamed-column",
        UnlikeUnits = "unlike-units",
        UnlikeHarnesses = "unlike-harnesses",
        UnknownDirection = "unknown-direction",
        UnequalLimits = "unequal-limits",
        PooledSetting = "pooled-setting",
        MixedSeries = "mixed-series",
        UnevenStack = "uneven-stack",
        CountedTwice = "counted-twice",
        SummedRatio = "summed-ratio",
        TruncatedDivision = "truncated-division",
        UnfilledName = "unfilled-name",
        ShadowedOutput = "shadowed-output",
        ShadowedCase = "shadowed-case",
        UnsetCharacter = "unset-character",
        MissingBenchmark = "missing-benchmark",
        MoreFailures = "more-failures",
        AlwaysFailed = "always-failed",
        FewerRuns = "fewer-runs",
    }
    Warning {
        SkippedFile = "skipped-file",
        EmptyFile = "empty-file",
        UnfinishedFile = "unfinished-file",
        AbsentColumn = "absent-column",
        UnreadKey = "unread-key",
        TotalsRow = "totals-row",
        DuplicateRun = "duplicate-run",
        FailedRun = "failed-run",
        DoubtfulData = "doubtful-data",
        PartialRerun = "partial-rerun",
        NotPositive = "not-positive",
        MissingRuns = "missing-runs",
        FlakyStatus = "flaky-status",
        UnlikeMachines = "unlike-machines",
        UnlikeSettings = "unlike-settings",
        UnlikeRepeats = "unlike-repeats",
        MoreCalls = "more-calls",
        TooFewSamples = "too-few-samples",
        NothingSolved = "nothing-solved",
        OpenQuestion = "open-question",
        RecipeWarning = "recipe-warning",
        NoEffect = "no-effect",
        UnmatchedName = "unmatched-name",
        EmptyFigure = "empty-figure",
        MissingPoints = "missing-points",
        NoBaseline = "no-baseline",
        NotShown = "not-shown",
        KeyCollision = "key-collision",
        LatexFlaw = "latex-flaw",
        TypstFlaw = "typst-flaw",
        ShrunkTable = "shrunk-table",
        ForeignFile = "foreign-file",
        UnportableName = "unportable-name",
        WouldFail = "would-fail",
    }
    Error {
        Usage = "usage",
        Io = "io",
        Limit = "limit",
        NoFiles = "no-files",
        BadData = "bad-data",
        BadRecipe = "bad-recipe",
        UnknownName = "unknown-name",
        NameClash = "name-clash",
        Cycle = "cycle",
        Sql = "sql",
        UnfitRows = "unfit-rows",
        Template = "template",
        FalseClaim = "false-claim",
        StaleNumber = "stale-number",
        Regression = "regression",
        InDoubt = "in-doubt",
        Strict = "strict",
        OutOfDate = "out-of-date",
        UnsafePath = "unsafe-path",
        NotOverwritten = "not-overwritten",
        Latex = "latex",
        Typst = "typst",
        CannotGuess = "cannot-guess",
        Interrupted = "interrupted",
        ClosedPipe = "closed-pipe",
        Internal = "internal",
    }
}

impl Code {
    /// The doubts and the warnings, which `allow` takes.
    pub fn allowable() -> impl Iterator<Item = Code> {
        Self::ALL.iter().copied().filter(|code| code.level() != Level::Error)
    }
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn the_manual_lists_exactly_these_codes() {
        let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference/messages.md")).unwrap();
        let first_cells = page.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once("` |")?.0));
        let listed: Vec<&str> =
            first_cells.filter(|cell| cell.chars().all(|c| c.is_ascii_lowercase() || c == '-')).collect();
        let codes: Vec<&str> = Code::ALL.iter().map(|code| code.name()).collect();
        assert_eq!(listed, codes);
    }
}
