//! Units as people write them, and converting between those of one dimension.

use std::sync::LazyLock;

#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    /// The unit without its prefix: `s`, `B`, `B/s`, or empty for a plain number.
    pub dimension: String,
    pub factor: f64,
}

pub const SECOND: &str = "s";

const TIMES: [(&str, f64); 8] = [
    ("ps picosecond", 1e-12),
    ("ns nsec nsecond nano nanosecond", 1e-9),
    ("us µs μs usec usecond micro microsecond", 1e-6),
    ("ms msec msecond milli millisec millisecond", 1e-3),
    ("s sec second", 1.0),
    ("min minute", 60.0),
    ("h hr hour", 3600.0),
    ("d day", 86400.0),
];
/// What takes a prefix: its spellings, its dimension, and its size in that.
const BASES: [(&str, &str, f64); 12] = [
    ("byte bytes", "B", 1.0),
    ("bit bits", "B", 0.125),
    ("bps", "B/s", 0.125),
    ("hz", "1/s", 1.0),
    ("flops", "flop/s", 1.0),
    ("flop", "flop", 1.0),
    ("iops qps rps tps fps", "1/s", 1.0),
    ("op ops", "op", 1.0),
    ("cycle cycles", "cycles", 1.0),
    ("j joule joules", "J", 1.0),
    ("wh", "J", 3600.0),
    ("w watt watts", "W", 1.0),
];

fn unit(dimension: &str, factor: f64) -> Unit {
    Unit { dimension: dimension.to_owned(), factor }
}

pub fn time(lower: &str) -> Option<Unit> {
    // A reader may ask for each cell.
    static BY_SPELLING: LazyLock<foldhash::HashMap<&str, f64>> = LazyLock::new(|| {
        TIMES.iter().flat_map(|&(words, factor)| words.split(' ').map(move |word| (word, factor))).collect()
    });
    let singular = lower.strip_suffix('s').filter(|singular| singular.len() > 1).unwrap_or(lower);
    let factor = BY_SPELLING.get(lower).or(BY_SPELLING.get(singular))?;
    Some(unit(SECOND, *factor))
}

/// How many nanoseconds a unit of time has, as a whole number.
pub fn nanoseconds(name: &str) -> Option<f64> {
    Some((time(name)?.factor * 1e9).round()).filter(|&count| count > 0.0)
}

/// `m` is milli only for energy and power: `mb` and `mflops` are how people type mega.
fn prefix(letters: &str, dimension: &str) -> Option<f64> {
    let has_fractions = ["J", "W"].contains(&dimension);
    Some(match (letters, letters.to_lowercase().as_str()) {
        ("m", _) if has_fractions => 1e-3,
        (_, "u" | "µ" | "μ") if has_fractions => 1e-6,
        (_, "n") if has_fractions => 1e-9,
        (_, "") => 1.0,
        (_, "k" | "kilo") => 1e3,
        (_, "m" | "mega") => 1e6,
        (_, "g" | "giga") => 1e9,
        (_, "t" | "tera") => 1e12,
        (_, "ki") => 1024.0,
        (_, "mi") => 1024f64.powi(2),
        (_, "gi") => 1024f64.powi(3),
        (_, "ti") => 1024f64.powi(4),
        _ => return None,
    })
}

/// A unit without a slash.
pub fn simple(text: &str) -> Option<Unit> {
    let lower = text.to_lowercase();
    match text {
        "" | "1" | "x" | "×" => return Some(unit("", 1.0)),
        "k" | "K" | "M" | "G" | "T" => return Some(unit("", prefix(text, "")?)),
        "%" | "pct" | "percent" => return Some(unit("%", 1.0)),
        "B" | "b" => return Some(unit("B", 1.0)),
        _ => {}
    }
    if let Some(time) = time(&lower) {
        return Some(time);
    }
    if let Some(letters) = text.strip_suffix("Bps") {
        return Some(unit("B/s", prefix(letters, "B")?));
    }
    for (words, dimension, factor) in BASES {
        for word in words.split(' ').filter(|word| lower.ends_with(word)) {
            let letters = text.get(..text.len().saturating_sub(word.len()));
            if let Some(prefix) = letters.and_then(|letters| prefix(letters, dimension)) {
                return Some(unit(dimension, prefix * factor));
            }
        }
    }
    // `Mb` is megabits, but `mb` is how a header in lower case has megabytes.
    let letters = text.strip_suffix(['B', 'b'])?;
    let is_bits = text.ends_with('b') && letters.starts_with(char::is_uppercase);
    Some(unit("B", prefix(letters, "B")? * if is_bits { 0.125 } else { 1.0 }))
}

impl Unit {
    /// Whether it is a known unit, and more than a factor such as `k`.
    pub fn has_dimension(text: &str) -> bool {
        Self::known(text).is_some_and(|unit| !unit.dimension.is_empty())
    }

    /// A unit that benchtex knows. Any word may be counted in a rate: `tokens/s`, `ns/item`.
    pub fn known(text: &str) -> Option<Unit> {
        let Some((above, below)) = text.split_once('/').or_else(|| text.split_once(" per ")) else {
            return simple(text.trim());
        };
        let [above, below] = [above, below].map(str::trim);
        let counted = |word: &str| {
            // `M items`, `k/s`
            let (letters, word) = word.split_once(' ').unwrap_or(("", word));
            let is_word = !word.is_empty() && word.chars().all(char::is_alphabetic);
            let scale = prefix(letters, "").filter(|_| is_word)?;
            let own = simple(word).unwrap_or_else(|| unit(word.to_lowercase().trim_end_matches('s'), 1.0));
            Some(Unit { factor: own.factor * scale, ..own })
        };
        let (above, below) = match (simple(above), simple(below)) {
            (None, None) => return None,
            (known_above, known_below) => {
                (known_above.or_else(|| counted(above))?, known_below.or_else(|| counted(below))?)
            }
        };
        let numerator = if above.dimension.is_empty() { "1" } else { &above.dimension };
        let dimension = format!("{numerator}/{}", below.dimension);
        (!below.dimension.is_empty()).then_some(Unit { dimension, factor: above.factor / below.factor })
    }

    /// A word that is not known is a dimension of its own.
    pub fn any(text: &str) -> Unit {
        Self::known(text).unwrap_or_else(|| unit(text.trim(), 1.0))
    }

    /// `text` as a unit of the same dimension as this one. Beside times `m` is a minute, and `1.2k` is a multiple.
    pub fn akin(&self, text: &str) -> Option<Unit> {
        let other = if text == "m" && self.is_time() { unit(SECOND, 60.0) } else { Self::any(text) };
        (other.dimension == self.dimension).then_some(other)
    }

    /// What brings a number in this unit to `other`; `None` if the two measure different things.
    pub fn factor_to(&self, other: &Unit) -> Option<f64> {
        (self.dimension == other.dimension).then_some(self.factor / other.factor)
    }

    pub fn is_time(&self) -> bool {
        self.dimension == SECOND
    }

    pub fn is_rate(&self) -> bool {
        self.dimension.ends_with("/s")
    }

    /// Whether it measures what is spent: time, memory, cycles or energy, in all or for each of something.
    pub fn is_cost(&self) -> bool {
        !self.is_rate() && ["s", "B", "cycles", "J", "W"].contains(&self.dimension.split('/').next().unwrap_or(""))
    }

    /// `amount` of this unit in another, without the noise of binary arithmetic.
    pub fn convert(&self, amount: f64, to: &Unit) -> f64 {
        if self.factor == to.factor {
            return amount;
        }
        let converted = amount * self.factor / to.factor;
        format!("{converted:.14e}").parse().unwrap_or(converted)
    }
}

/// What to do about a text in a column that must hold numbers.
pub fn help_for_text(column: &str, text: &str) -> String {
    let meanings = format!("say in the source what it means: `missing = [{text:?}]` or `unsolved = [{text:?}]`");
    let digits = text.trim_start_matches(['<', '>', '=', '≤', '≥', ' ']);
    if !digits.starts_with(|c: char| c.is_ascii_digit()) {
        return meanings;
    }
    let ending = digits.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or("").trim();
    let unit = match Unit::known(ending) {
        _ if digits.contains(':') || ending == "m" => SECOND,
        Some(unit) if !unit.dimension.is_empty() => ending,
        _ => "",
    };
    format!("if it is a measurement, add to the source `convert = {{ {column} = {unit:?} }}`; else {meanings}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_of_one_dimension_convert() {
        let cases = [
            (1.8, "us", "ns", 1800.0),
            (1.5, "GiB", "MiB", 1536.0),
            (2.0, "kB", "B", 2000.0),
            (8.0, "Mb", "MB", 1.0),
            (80.0, "Mbps", "MB/s", 10.0),
            (90.0, "minutes", "h", 1.5),
            (3.0, "Mops/s", "op/ms", 3000.0),
            (2.0, "GFLOPS", "MFLOP/s", 2000.0),
            (1.2, "k", "", 1200.0),
            (5.0, "mJ", "J", 0.005),
            (4.0, "tokens/ms", "token/s", 4000.0),
        ];
        for (amount, from, to, expected) in cases {
            let to = Unit::any(to);
            assert_eq!(to.akin(from).map(|from| from.convert(amount, &to)), Some(expected), "{from}");
        }
        for (one, other) in [("s", "MB"), ("B", "M"), ("%", ""), ("MB/s", "MB"), ("apples", "pears")] {
            assert_eq!(Unit::any(one).akin(other), None, "{one} {other}");
        }
    }
}
