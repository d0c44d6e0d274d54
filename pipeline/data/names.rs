//! Spelling and order of names.

use std::cmp::Ordering;

/// `Call-Commands` and `call commands` are `call_commands`.
pub fn snake_case(header: &str) -> String {
    let words = header.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect::<Vec<_>>().join("_")
}

/// Without regard to case, and with `n9` before `n10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    let (mut left, mut right) = (a.as_bytes(), b.as_bytes());
    fn number(text: &[u8]) -> (&[u8], &[u8]) {
        let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
        (&digits[digits.iter().take_while(|&&digit| digit == b'0').count()..], rest)
    }
    while let (Some(x), Some(y)) = (left.first(), right.first()) {
        let order = if x.is_ascii_digit() && y.is_ascii_digit() {
            let (x, y);
            ((x, left), (y, right)) = (number(left), number(right));
            (x.len(), x).cmp(&(y.len(), y))
        } else {
            (left, right) = (&left[1..], &right[1..]);
            x.to_ascii_lowercase().cmp(&y.to_ascii_lowercase())
        };
        if order.is_ne() {
            return order;
        }
    }
    left.len().cmp(&right.len()).then_with(|| a.cmp(b))
}

/// A column's name without the unit that it ends in, and that unit.
pub fn split_unit(name: &str) -> Option<(&str, &'static str)> {
    const UNITS: [(&str, &str); 14] = [
        ("_per_s", "1/s"),
        ("_per_second", "1/s"),
        ("_ns", "ns"),
        ("_us", "µs"),
        ("_ms", "ms"),
        ("_s", "s"),
        ("_sec", "s"),
        ("_seconds", "s"),
        ("_pct", "%"),
        ("_hz", "Hz"),
        ("_bytes", "B"),
        ("_kb", "kB"),
        ("_mb", "MB"),
        ("_gb", "GB"),
    ];
    UNITS.iter().find_map(|(ending, unit)| Some((name.strip_suffix(ending)?, *unit)))
}

/// What a column is likely to hold, to judge by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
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

impl Role {
    /// Words for the role, the likeliest first.
    pub fn words(self) -> &'static str {
        match self {
            Role::Tool => {
                "tool solver algorithm algo method approach implementation impl planner prover verifier engine backend \
                 library compiler allocator system model variant configuration config command version"
            }
            Role::Benchmark => {
                "benchmark instance problem task testcase test case kernel query workload program dataset input graph \
                 formula bench file filename hash name"
            }
            Role::Family => "family domain suite track group",
            Role::Status => {
                "status runstatus outcome result verdict state category solved success exit_code exitcode return_code \
                 returncode"
            }
            Role::Repetition => "repetition rep run trial iteration repeat seed",
            Role::Time => {
                "time runtime cputime walltime wallclock elapsed duration seconds secs latency wall cpu ms ns us millis"
            }
            Role::Rate => "throughput rate bandwidth ops gflops flops fps qps score accuracy",
            Role::Label => "id label commit revision host node note notes comment remark message",
        }
    }

    /// How well a name fits, 0 being best: the word alone or with `name` or `id`, else as any part.
    pub fn fit(self, name: &str) -> Option<usize> {
        let bare =
            ["_name", "_id", "name"].iter().find_map(|ending| name.strip_suffix(ending).filter(|s| !s.is_empty()));
        let words = || self.words().split_whitespace();
        let whole = words().position(|word| word == name || Some(word) == bare);
        let in_parts = matches!(self, Role::Time | Role::Rate | Role::Status);
        let part = || words().position(|word| name.split('_').any(|part| part == word)).map(|position| position + 100);
        whole.or_else(|| part().filter(|_| in_parts))
    }
}

/// Whether a column names things, so that `007` in it is not the number 7.
pub fn holds_names(column: &str) -> bool {
    [Role::Tool, Role::Benchmark, Role::Family, Role::Label].iter().any(|role| role.fit(column).is_some())
        || holds_statuses(column)
        || column.ends_with("_name")
}

pub fn holds_statuses(column: &str) -> bool {
    column.ends_with("status")
        || holds_exit_codes(column)
        || ["outcome", "result", "verdict", "state", "category"].contains(&column)
}

pub fn holds_exit_codes(column: &str) -> bool {
    ["exit_code", "exitcode", "return_code", "returncode"].contains(&column)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_names_sort_as_numbers() {
        let mut names = ["n10", "N9", "n1", "a", "n09b", "n", "v1.10", "v1.2"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["a", "n", "n1", "N9", "n09b", "n10", "v1.2", "v1.10"]);
    }

    #[test]
    fn headers_become_snake_case() {
        assert_eq!(snake_case(" CPU Time (s) "), "cpu_time_s");
    }
}
