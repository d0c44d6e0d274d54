//! The codes of errors and warnings. docs/reference/messages.md says what each means.

/// Declares `Code`, with the name that messages and `allow` use for each.
macro_rules! codes {
    (errors { $($error:ident = $error_name:literal,)* } warnings { $($warning:ident = $warning_name:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code {
            $($error,)*
            $($warning,)*
        }

        impl Code {
            pub const ERRORS: &[Code] = &[$(Code::$error),*];
            pub const WARNINGS: &[Code] = &[$(Code::$warning),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$error => $error_name,)*
                    $(Code::$warning => $warning_name,)*
                }
            }
        }
    };
}

codes! {
    errors {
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
    warnings {
        SkippedFile = "skipped-file",
        SkippedLine = "skipped-line",
        EmptyFile = "empty-file",
        CutOff = "cut-off",
        AbsentColumn = "absent-column",
        TotalsRow = "totals-row",
        DecimalMark = "decimal-mark",
        BoundedCell = "bounded-cell",
        UnlikeUnits = "unlike-units",
        RepeatedMatch = "repeated-match",
        DuplicateRun = "duplicate-run",
        FailedRun = "failed-run",
        DoubtfulData = "doubtful-data",
        UnrecognisedStatus = "unrecognised-status",
        IgnoredFailure = "ignored-failure",
        Contradiction = "contradiction",
        LimitAfterAverage = "limit-after-average",
        UnlistedStatus = "unlisted-status",
        PartialRerun = "partial-rerun",
        NotPositive = "not-positive",
        MissingRuns = "missing-runs",
        FlakyStatus = "flaky-status",
        UnequalLimits = "unequal-limits",
        UnlikeMachines = "unlike-machines",
        TooFewSamples = "too-few-samples",
        UnknownDirection = "unknown-direction",
        UnmeasuredRun = "unmeasured-run",
        NothingSolved = "nothing-solved",
        TruncatedDivision = "truncated-division",
        OpenQuestion = "open-question",
        RecipeWarning = "recipe-warning",
        NoEffect = "no-effect",
        UnmatchedName = "unmatched-name",
        EmptyFigure = "empty-figure",
        MissingPoints = "missing-points",
        MixedSeries = "mixed-series",
        NoBaseline = "no-baseline",
        NotShown = "not-shown",
        KeyCollision = "key-collision",
        ShadowedOutput = "shadowed-output",
        UnsetCharacter = "unset-character",
        LatexFlaw = "latex-flaw",
        TypstFlaw = "typst-flaw",
        ShrunkTable = "shrunk-table",
        ForeignFile = "foreign-file",
        UnportableName = "unportable-name",
        WouldFail = "would-fail",
    }
}

impl Code {
    pub fn is_warning(self) -> bool {
        !Self::ERRORS.contains(&self)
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
        let codes: Vec<&str> = Code::WARNINGS.iter().chain(Code::ERRORS).map(|code| code.name()).collect();
        assert_eq!(listed, codes);
    }
}
