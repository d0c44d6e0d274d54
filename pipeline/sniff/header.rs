//! The unit that a column's header names.

use super::Topic;
use crate::frame::unit::{SECOND, Unit, simple, time};

/// Short for things that are counted, besides plurals and sizes.
const COUNTED: [&str; 12] = ["op", "req", "msg", "tok", "img", "it", "iter", "tx", "txn", "pkt", "elem", "flop"];

/// Plurals that are no tool's name.
const WORK: &str = "ops reqs msgs toks imgs its iters txns pkts elems flops bits bytes operations requests messages tokens images \
                    iterations transactions packets elements frames queries samples items reads writes rows records events steps \
                    evals execs nodes edges conflicts lookups inserts updates cells rays";

/// `widgets_s` may be a rate, and `yices_s` a tool's seconds.
pub fn may_be_rate_or_time(words: &[impl AsRef<str>]) -> bool {
    let [word, unit] = words else { return false };
    let word = word.as_ref();
    let is_known = WORK.split_whitespace().any(|work| word.ends_with(work) && word.len() <= work.len() + 1)
        || Topic::Rate.fit(word).or(Topic::Time.fit(word)).is_some();
    usual_spelling(unit.as_ref()) == SECOND && word.ends_with('s') && is_amount(word) && !is_known
}

pub fn is_counted(word: &str) -> bool {
    COUNTED.contains(&word)
}

/// A header such as `512 MB` names a setting, and says nothing of its cells.
pub fn is_quantity(header: &str) -> bool {
    let unit = header.trim_start_matches(|c: char| c.is_ascii_digit() || "._, ".contains(c));
    header.starts_with(|c: char| c.is_ascii_digit()) && Unit::has_dimension(unit) && !unit.contains('/')
}

/// What a header says of its column's unit.
#[derive(Debug, PartialEq)]
pub struct Headed {
    /// The column's name without the unit; empty if the header is a unit alone.
    pub stem: String,
    pub unit: String,
}

/// `gb` as `GB`, `usec` as `µs`.
pub fn usual_spelling(word: &str) -> String {
    let lower = word.to_lowercase();
    let times = ["ps", "ns", "µs", "ms", "s", "min", "h", "d"];
    let others =
        ["%", "Hz", "B", "kB", "MB", "GB", "TB", "KiB", "MiB", "GiB", "J", "mJ", "W", "GFLOPS", "TFLOPS", "MFLOPS"];
    let is_same = |usual: &&str| simple(usual) == simple(&lower);
    times.into_iter().chain(others).find(is_same).map_or(lower.clone(), String::from)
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

/// Whether the time that a name ends in divides, as in `bandwidth_gb_s` or `ops_sec`.
fn divides(before: &[&str], unit: &str) -> bool {
    let stem = before.join("_");
    // Rates are nearly always per second, and `writes_ms` is more likely how long they took.
    usual_spelling(unit) == SECOND
        && !may_be_rate_or_time(&[before, &[unit]].concat())
        && Topic::Time.fit(&stem).is_none()
        && (before.last().is_some_and(|last| is_amount(last)) || Topic::Rate.fit(&stem).is_some())
}

impl Headed {
    /// With what a rate counts in its name, so that `reads_per_s` and `writes_per_s` have one unit.
    pub fn counted_in_stem(self) -> Self {
        match self.unit.split_once('/') {
            Some((above, below))
                if time(below).is_some()
                    && simple(above).is_none_or(|unit| unit.dimension == "op" && unit.factor == 1.0) =>
            {
                let stem = if self.stem.is_empty() { above.to_owned() } else { format!("{}_{above}", self.stem) };
                Self { stem, unit: format!("1/{below}") }
            }
            _ => self,
        }
    }
}

/// `Time (ms)`, `t [s]`, `t/ms`, `time_ms`, `timeMs`, `gb_per_s` and `MB/s`.
pub fn in_header(header: &str) -> Option<Headed> {
    if let Some((stem, inside)) =
        header.trim_end().strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']))
    {
        let inside = inside.trim().trim_start_matches("in ");
        let unit = if inside.len() > 4 && !inside.contains('/') { usual_spelling(inside) } else { inside.to_owned() };
        return Unit::has_dimension(inside).then(|| Headed { stem: crate::frame::names::snake_case(stem), unit });
    }
    let words = crate::frame::names::words(&header.replace('/', " per ").replace('%', " pct "));
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let headed = |stem: &[&str], unit: String| Some(Headed { stem: stem.join("_"), unit });
    let is_time = |word: &str| time(word).is_some();
    let rate = |above: &str, below: &str| format!("{}/{}", usual_spelling(above), usual_spelling(below));
    match words[..] {
        [.., above, "per", below] if is_time(below) && (above == "t" || above.ends_with("time")) => {
            headed(&words[..words.len() - 2], usual_spelling(below))
        }
        [ref stem @ .., above, "per", below] if is_time(below) || (above.len() > 1 && Unit::has_dimension(above)) => {
            headed(stem, rate(above, below))
        }
        [ref stem @ .., above, below] if is_time(below) && divides(&words[..words.len() - 1], below) => {
            headed(stem, rate(above, below))
        }
        // `time_min` is the least time, and `node_b` or `size_d` have no unit.
        [
            ..,
            "min" | "b" | "d" | "h" | "j" | "w" | "ps" | "day" | "hour" | "minute" | "op" | "ops" | "bit" | "bits",
        ] => None,
        _ if is_quantity(header) => None,
        // Alone and in lower case, `gj` and `mw` are more often someone's initials.
        [only] if only == header && only.len() == 2 && only.ends_with(['j', 'w']) => None,
        [_, .., "s"] => headed(&words[..words.len() - 1], SECOND.to_owned()),
        [ref stem @ .., last] if last.len() > 1 && Unit::has_dimension(last) => headed(stem, usual_spelling(last)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_may_end_in_a_unit() {
        let cases = [
            ("Time (ms)", "time ms"),
            ("t/ms", "t ms"),
            ("elapsedSeconds", "elapsed s"),
            ("peak_MB", "peak MB"),
            ("gb_per_s", " GB/s"),
            ("read_mib_s", "read MiB/s"),
            ("Runtime Cycles", "runtime cycles"),
            ("ns/op", " ns/op"),
            ("ops_sec", " ops/s"),
            ("frames_per_ms", " frames/ms"),
            ("writes_ms", "writes ms"),
            ("tokens_s", " tokens/s"),
            ("ours_s", "ours s"),
            ("process_s", "process s"),
            ("time_all_queries_s", "time_all_queries s"),
            ("time_min", ""),
            ("threads", ""),
            ("512 MB", ""),
            ("0.5 s", ""),
            ("512 (ms)", "512 ms"),
            ("Method (ours)", ""),
        ];
        for (header, expected) in cases {
            let found = in_header(header).map(|headed| format!("{} {}", headed.stem, headed.unit));
            assert_eq!(found.unwrap_or_default(), expected, "{header}");
        }
    }
}
