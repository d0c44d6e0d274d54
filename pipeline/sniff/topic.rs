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
    /// The rest give no role. They tell directions and dimensions, and guide `init`.
    /// This one is a measure other than time of which less is better.
    Cost,
    /// A measure other than a rate of which more is better.
    Merit,
    /// What is computed from other measures, or only checks a run.
    Derived,
    /// Which average or which part of a measure it is.
    Centre,
    Spread,
    Phase,
    /// What an experiment sweeps.
    Parameter,
    /// Further words for what counts repeats.
    Counter,
    /// What tells repeats apart without being a counter.
    Stamp,
    /// What the tool that others are set against is called.
    Reference,
}

impl Topic {
    pub const OF_MEASURES: [Topic; 8] = [
        Topic::Time,
        Topic::Rate,
        Topic::Cost,
        Topic::Merit,
        Topic::Derived,
        Topic::Centre,
        Topic::Spread,
        Topic::Phase,
    ];

    /// Whether a word in lower case, or its singular, is one of the topic's.
    pub fn has(self, word: &str) -> bool {
        let singular = word.strip_suffix('s').filter(|singular| singular.len() > 2);
        // Most words are in no list, which a search shows far sooner than a split.
        self.words().contains(singular.unwrap_or(word))
            && self.words().split(' ').any(|own| own == word || Some(own) == singular)
    }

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
            Topic::Cost => {
                "cycle tick memory mem rss maxrss energy power overhead cost loss perplexity slowdown makespan delay rtt \
                 instruction miss misses fault alloc allocation comparison swap conflict decision expansion step call \
                 footprint usage lat ttft rmse mse mae"
            }
            Topic::Merit => {
                "speedup accuracy acc f1 precision recall auc score efficiency reward coverage ipc psnr ssim bleu goodput \
                 bw tput thpt tps iops rps mops mflops tflops speed perf performance"
            }
            Topic::Derived => {
                "speedup ratio improvement reduction gain relative normalized diff delta checksum check count samples pct \
                 percent utilization util error err"
            }
            Topic::Centre => "total overall e2e mean avg average median med real p50",
            Topic::Spread => {
                "min max minimum maximum std stddev stdev sd dev deviation var variance ci err stderr sem cv mad low high \
                 lower upper p1 p5 p10 p25 p75 p90 p95 p99 p999 q1 q3 iqr spread best worst peak"
            }
            Topic::Phase => {
                "load loading init setup compile compilation build parse parsing preprocess preprocessing warmup startup \
                 user sys system kernel solve solving exec execution run train training inference eval test read write io \
                 comm communication compute transfer copy h2d d2h gc search query verify prove"
            }
            Topic::Parameter => {
                "n m k p size thread nthread core proc process processes np rank worker node client batch len length dim \
                 dimension depth width scale level degree vertices edge element row col block density sparsity gpu \
                 concurrency connection parallelism num"
            }
            Topic::Counter => "iter it round attempt fold sample replicate replica rerun index idx i",
            Topic::Stamp => {
                "seed host hostname machine pid date datetime timestamp stamp start end started finished uuid job jobid"
            }
            Topic::Reference => {
                "baseline base old before ref reference naive original serial sequential seq native vanilla default stock"
            }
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
