//! The unit that a column's name ends in.

use crate::sniff::Topic;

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
const TIMES: [&str; 4] = ["ns", "µs", "ms", "s"];
/// Short for things that are counted, besides plurals and sizes.
const COUNTED: [&str; 12] = ["op", "req", "msg", "tok", "img", "it", "iter", "tx", "txn", "pkt", "elem", "flop"];

fn ending(name: &str) -> Option<(&str, &'static str)> {
    UNITS.iter().find_map(|(ending, unit)| Some((name.strip_suffix(ending)?, *unit)))
}

/// `gb`, `mibit`, `gflop`, `tokens`: what a rate counts.
fn is_amount(word: &str) -> bool {
    let unprefixed = word.strip_prefix(['k', 'm', 'g', 't']).map(|rest| rest.strip_prefix('i').unwrap_or(rest));
    let is_unit = |word: &str| ["b", "bit", "byte"].contains(&word) || COUNTED.contains(&word);
    let is_plural = word.len() > 2
        && word.ends_with('s')
        && !["ss", "us", "is", "ys", "fs"].iter().any(|ending| word.ends_with(ending));
    is_plural || COUNTED.contains(&word) || ["bit", "byte"].contains(&word) || unprefixed.is_some_and(is_unit)
}

/// Whether the time that a name ends in divides, as in `bandwidth_gb_s`, `ops_sec` or `frames_per_ms`.
pub fn is_rate(name: &str) -> bool {
    let Some((stem, unit)) = ending(name) else { return false };
    let last = stem.rsplit('_').next().unwrap_or(stem);
    match unit {
        "1/s" => true,
        _ if !TIMES.contains(&unit) => false,
        _ if last == "per" => true,
        _ if Topic::Time.fit(stem).is_some() => false,
        // Rates are nearly always per second, and `writes_ms` is more likely how long they took.
        _ => unit == "s" && (is_amount(last) || Topic::Rate.fit(stem).is_some()),
    }
}

/// A name without the unit that it ends in, and that unit. `header` is how it was written, if that had signs.
pub fn split_unit<'a>(name: &'a str, header: Option<&str>) -> Option<(&'a str, &'static str)> {
    let (stem, unit) = ending(name)?;
    let after_slash =
        header.and_then(|header| header.rsplit_once('/')).map(|(_, rest)| crate::frame::names::snake_case(rest));
    let divides = stem.ends_with("_per") || after_slash.is_some_and(|rest| rest == name[stem.len() + 1..]);
    let is_in_brackets = header.is_some_and(|header| header.ends_with([')', ']']) && !header.contains('/'));
    (unit == "1/s" || is_in_brackets || !(divides || is_rate(name))).then_some((stem, unit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_is_not_in_seconds() {
        let unit = |name| split_unit(name, None).map(|(_, unit)| unit);
        for name in
            ["bw_gb_s", "read_mib_s", "ops_sec", "tokens_s", "req_s", "frames_per_ms", "throughput_s", "cost_per_gb"]
        {
            assert_eq!(unit(name), None, "{name}");
        }
        for name in ["solve_s", "analysis_sec", "time_all_queries_s", "process_s", "bfs_s", "sys_s"] {
            assert_eq!(unit(name), Some("s"), "{name}");
        }
        assert_eq!([unit("writes_ms"), unit("rows_per_s"), unit("rss_mb")], [Some("ms"), Some("1/s"), Some("MB")]);
        assert_eq!(split_unit("work_s", Some("Work/s")), None);
    }
}
