//! The words that columns are commonly named with.

/// What a column is likely to hold, to judge by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Tool,
    Benchmark,
    Family,
    Status,
    Repetition,
    Time,
    Rate,
    /// Some other name or remark.
    Label,
}

impl Topic {
    /// Words for the topic, the likeliest first.
    pub fn words(self) -> &'static str {
        match self {
            Topic::Tool => {
                "tool solver algorithm algo method approach implementation impl planner prover verifier engine backend \
                 library compiler allocator system model variant configuration config command version"
            }
            Topic::Benchmark => {
                "benchmark instance problem task testcase test case kernel query workload program dataset input graph \
                 formula bench file filename hash name"
            }
            Topic::Family => "family domain suite track group",
            Topic::Status => {
                "status runstatus outcome result verdict state category solved success exit_code exitcode return_code \
                 returncode"
            }
            Topic::Repetition => "repetition rep run trial iteration repeat seed",
            Topic::Time => {
                "time runtime cputime walltime wallclock elapsed duration seconds secs latency wall cpu ms ns us millis"
            }
            Topic::Rate => "throughput rate bandwidth ops gflops flops fps qps score accuracy",
            Topic::Label => "id label commit revision host node note notes comment remark message",
        }
    }

    /// How well a name fits, 0 being best: the word alone or with `name` or `id`, else as any part.
    pub fn fit(self, name: &str) -> Option<usize> {
        let bare =
            ["_name", "_id", "name"].iter().find_map(|ending| name.strip_suffix(ending).filter(|s| !s.is_empty()));
        let words = || self.words().split_whitespace();
        let whole = words().position(|word| word == name || Some(word) == bare);
        let in_parts = matches!(self, Topic::Time | Topic::Rate | Topic::Status);
        if whole.is_some() || !in_parts {
            return whole;
        }
        words().position(|word| name.split('_').any(|part| part == word)).map(|position| position + 100)
    }
}
