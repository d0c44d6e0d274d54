//! The sets of ticks that a scale of numbers could have, from the densest to the sparsest.

use super::notation::Writing;
use crate::text::notation::Notation;
use crate::text::numeral::power;

const MOST_TICKS: f64 = 12.0;

/// Values with their labels.
pub type TickSet = Vec<(f64, String)>;

/// The least of 1, 2 and 5 times a power of ten that is not below `rough`.
pub fn round_step(rough: f64) -> f64 {
    let power = 10f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&step| step >= rough * 0.999).unwrap_or(10.0 * power)
}

pub fn labelled(values: Vec<f64>, writing: Writing) -> TickSet {
    let labels = writing.ticks(&values);
    values.into_iter().zip(labels).collect()
}

pub fn multiples(step: f64, [min, max]: [f64; 2]) -> Vec<f64> {
    let first = (min / step - 1e-9).ceil();
    (0..=2 * MOST_TICKS as u32)
        .map(|at| (first + f64::from(at)) * step + 0.0)
        .take_while(|&value| value <= max + step * 1e-9)
        .collect()
}

/// 0, 0.5 and 1 become 0.0, 0.5 and 1.0, unless they have prefixes or exponents.
fn with_equal_decimals(mut set: TickSet) -> TickSet {
    let decimals =
        |label: &str| label.split_once('.').map_or(0, |(_, rest)| rest.matches(|c: char| c.is_ascii_digit()).count());
    let most = set.iter().map(|(_, label)| decimals(label)).max().unwrap_or(0);
    let is_plain =
        |label: &str| label.trim_end_matches(['%', '×']).chars().all(|c| c.is_ascii_digit() || "-−.".contains(c));
    if set.iter().all(|(_, label)| is_plain(label)) {
        for (_, label) in &mut set {
            let point = if most > 0 && !label.contains('.') { "." } else { "" };
            let zeros = "0".repeat(most - decimals(label));
            label.insert_str(label.trim_end_matches(['%', '×']).len(), &format!("{point}{zeros}"));
        }
    }
    set
}

/// The round steps that give both ends a tick, from the least on. Only ends that a recipe sets have any.
fn steps_to_both_ends([min, max]: [f64; 2]) -> Vec<f64> {
    let is_near = |a: f64, b: f64| (a - b).abs() < 1e-9;
    let is_round = |step: f64| {
        let digits = step / 10f64.powf((step * 1.001).log10().floor());
        [1.0, 2.0, 2.5, 3.0, 4.0, 5.0].iter().any(|&round| is_near(digits, round))
    };
    let steps = (3..=8).rev().map(|count| (max - min) / f64::from(count));
    steps.filter(|&step| is_round(step) && is_near(min / step, (min / step).round())).collect()
}

/// `are_whole` if no value lies between whole numbers.
pub fn linear(range: [f64; 2], are_whole: bool, writing: Writing) -> Vec<TickSet> {
    // Round in the unit that they are shown in, such as MiB or minutes.
    let size = writing.notation().size_of_step(range[0].abs().max(range[1].abs()) / 2.0, writing.unit);
    let mut step = round_step((range[1] - range[0]) / size / MOST_TICKS);
    if are_whole && step * size < 1.0 {
        step = round_step(1.0 / size);
    }
    let mut steps = steps_to_both_ends(range.map(|end| end / size));
    steps.retain(|step| !are_whole || (step * size).fract() == 0.0);
    for _ in 0..5 {
        if steps.last().is_none_or(|&last| step > 1.01 * last) {
            steps.push(step);
        }
        step = round_step(step * 1.5);
    }
    let mut sets = Vec::new();
    for step in steps {
        let values = multiples(step * size, range);
        if values.len() < 2 && !sets.is_empty() {
            break;
        }
        let set = labelled(values, writing);
        sets.push(if writing.format.is_none() { with_equal_decimals(set) } else { set });
    }
    sets
}

fn is_within(value: f64, [min, max]: [f64; 2]) -> bool {
    (min * (1.0 - 1e-9)..=max * (1.0 + 1e-9)).contains(&value)
}

/// Every `stride`-th power of `base`, times each of `factors`.
fn powers(base: u32, stride: i32, factors: &[f64], range: [f64; 2]) -> Vec<f64> {
    let base = f64::from(base);
    let exponents = range[0].log(base).floor() as i32..=range[1].log(base).ceil() as i32;
    let values = exponents
        .filter(|exponent| exponent % stride == 0)
        .flat_map(|exponent| factors.iter().map(move |factor| factor * base.powi(exponent)));
    values.filter(|&value| is_within(value, range)).collect()
}

pub fn log(base: u32, range: [f64; 2], writing: Writing) -> Vec<TickSet> {
    let base = if writing.notation() == Notation::Bytes { 2 } else { base };
    let [min, max] = range;
    let steps = (max / min).log(f64::from(base));
    let mut sets = Vec::new();
    if base == 10 && (0.8..2.5).contains(&steps) {
        sets.push(labelled(powers(10, 1, &[1.0, 2.0, 5.0], range), writing));
    }
    let as_powers = writing.is_free() && (min < if base == 10 { 1e-3 } else { 0.1 } || max >= 1e5);
    let strides = [1, 2, 3, 4, 5, 10, 20, 50, 100, 200].into_iter();
    for stride in strides.filter(|&stride| steps / f64::from(stride) <= 1.5 * MOST_TICKS) {
        let values = powers(base, stride, &[1.0], range);
        if values.len() < 2 {
            break;
        }
        let as_power = |&value: &f64| (value, power(base, value.log(f64::from(base)).round() as i32));
        sets.push(if as_powers { values.iter().map(as_power).collect() } else { labelled(values, writing) });
    }
    if sets.is_empty() { linear(range, false, writing) } else { sets }
}

/// The unlabelled ticks that show an axis to be logarithmic.
pub fn between_decades(range: [f64; 2]) -> Vec<f64> {
    if !(0.8..7.0).contains(&(range[1] / range[0]).log10()) {
        return Vec::new();
    }
    powers(10, 1, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0], range)
}

pub fn symlog(threshold: f64, range: [f64; 2], writing: Writing) -> Vec<TickSet> {
    let decades = (range[0].abs().max(range[1].abs()) / threshold).log10();
    if decades < 0.5 {
        return linear(range, false, writing);
    }
    let mut sets = Vec::new();
    for stride in [1, 2, 3, 5, 10, 25, 50] {
        // The threshold is only a decade from 0, which is too near once decades are skipped.
        let first = if stride == 1 { 0 } else { stride as i32 };
        let sizes = (first..=decades as i32).step_by(stride).map(|exponent| threshold * 10f64.powi(exponent));
        let mut values: Vec<f64> = sizes.flat_map(|size| [size, -size]).chain([0.0]).collect();
        values.retain(|value| (range[0]..=range[1]).contains(value));
        values.sort_by(f64::total_cmp);
        if values.len() > 1 {
            sets.push(labelled(values, writing));
        }
    }
    if sets.is_empty() { linear(range, false, writing) } else { sets }
}
