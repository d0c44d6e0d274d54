//! Fitting axes to marks. Zeros on a log axis and unsolved runs get marked edges, so that no point is lost.

use super::model::{Axis, Mark, Paint, Panel, Point, Shape, path};
use crate::data::number::tidy;

/// The value of a run that did not finish.
pub const UNSOLVED: f64 = f64::INFINITY;
/// The start of an axis, for the foot of a bar.
pub const FLOOR: f64 = f64::NEG_INFINITY;
const LONGEST_CATEGORY: usize = 34;
/// Larger numbers are drawn here, as their differences overflow.
const HUGE: f64 = 1e100;

#[derive(Clone, Default)]
pub struct Scale {
    pub label: String,
    pub log: bool,
    /// Names for the positions 0, 1, 2 and so on.
    pub categories: Option<Vec<String>>,
    pub from_zero: bool,
    /// Values to show with a guide across the panel.
    pub guides: Vec<f64>,
}

/// A panel whose marks still have the data's own values.
#[derive(Default)]
pub struct Sketch {
    pub x: Scale,
    pub y: Scale,
    pub marks: Vec<Mark>,
    /// Equal axes, with the line y = x.
    pub diagonal: bool,
    /// Draw `x` down the side.
    pub transposed: bool,
}

struct Fitted {
    axis: Axis,
    zero: Option<f64>,
    unsolved: Option<f64>,
}

/// Whether a value lies on a log axis's zero edge. A band or a bar that goes below zero just runs off the axis.
fn is_zero(value: f64, is_datum: bool) -> bool {
    value == 0.0 || (is_datum && value < 0.0)
}

impl Fitted {
    fn place(&self, value: f64, is_datum: bool) -> f64 {
        match (self.zero, self.unsolved) {
            (Some(edge), _) if is_zero(value, is_datum) => edge,
            (_, Some(edge)) if value == UNSOLVED => edge,
            _ => value.max(self.axis.min).min(self.axis.max),
        }
    }
}

fn superscript(exponent: i32) -> String {
    let raised = |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻');
    exponent.to_string().chars().map(raised).collect()
}

fn tick_label(value: f64, largest: f64) -> String {
    let prefixes = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (factor, prefix) = prefixes
        .into_iter()
        .find(|&(factor, _)| largest >= 1e5 && value.abs() >= factor && largest < 1e15)
        .unwrap_or((1.0, ""));
    format!("{}{prefix}", tidy(value / factor, 9))
}

fn linear_ticks(min: f64, max: f64, whole: bool) -> Vec<(f64, String)> {
    let power = 10f64.powf(((max - min) / 6.0).log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|step| (max - min) / step <= 7.0)
        .unwrap_or(power);
    let step = if whole { step.max(1.0) } else { step };
    let values = (0..9)
        .map(|at| ((min / step - 1e-9).ceil() + f64::from(at)) * step)
        .take_while(|&value| value <= max + step * 1e-9);
    values.map(|value| (value.clamp(min, max), tick_label(value, max.abs().max(min.abs())))).collect()
}

fn log_ticks(min: f64, max: f64) -> Vec<(f64, String)> {
    let decades = (max / min).log10();
    if decades < 0.8 {
        return linear_ticks(min, max, false);
    }
    let first = min.log10().floor() as i32;
    let last = max.log10().ceil() as i32;
    let (factors, stride): (&[f64], i32) =
        if decades < 2.0 { (&[1.0, 2.0, 5.0], 1) } else { (&[1.0], (decades / 6.0).ceil() as i32) };
    let as_powers = factors.len() == 1 && (min < 1e-3 || max >= 1e5);
    let tick = |exponent: i32, factor: f64| {
        let value = factor * 10f64.powi(exponent);
        (value, if as_powers { format!("10{}", superscript(exponent)) } else { tick_label(value, max) })
    };
    let ticks = (first..=last)
        .filter(|exponent| exponent % stride == 0)
        .flat_map(|exponent| factors.iter().map(move |&factor| tick(exponent, factor)));
    ticks.filter(|(value, _)| (min..=max).contains(value)).collect()
}

/// Long names lose the start and the end that all share, and then their middle.
fn shortened(names: &[String]) -> Vec<String> {
    let names: Vec<Vec<char>> = names.iter().map(|name| name.chars().collect()).collect();
    let are_long = names.len() > 1 && names.iter().any(|name| name.len() > LONGEST_CATEGORY);
    let shortest = if are_long { names.iter().map(Vec::len).min().unwrap_or(0) } else { 0 };
    let shared = |most: usize, letter: &dyn Fn(&[char], usize) -> char| {
        let same = (0..most).take_while(|&at| names.iter().all(|name| letter(name, at) == letter(&names[0], at)));
        same.filter(|&at| at > 4 && !letter(&names[0], at).is_alphanumeric()).last().unwrap_or(0)
    };
    let start = shared(shortest, &|name, at| name[at]);
    let end = shared(shortest - start, &|name, at| name[name.len() - 1 - at]);
    let shorten = |name: &Vec<char>| {
        let gap = |length: usize| (length > 0).then_some('…');
        let mut letters: Vec<char> =
            gap(start).into_iter().chain(name[start..name.len() - end].iter().copied()).chain(gap(end)).collect();
        if letters.len() > LONGEST_CATEGORY {
            letters.splice(LONGEST_CATEGORY / 2..letters.len() - LONGEST_CATEGORY / 2 + 1, ['…']);
        }
        letters.into_iter().collect()
    };
    names.iter().map(shorten).collect()
}

fn fit_categories(label: &str, names: &[String]) -> Fitted {
    let axis = Axis {
        label: label.to_owned(),
        min: -0.6,
        max: names.len().max(1) as f64 - 0.4,
        ticks: (0..).map(f64::from).zip(shortened(names)).collect(),
        is_categorical: true,
        ..Axis::default()
    };
    Fitted { axis, zero: None, unsolved: None }
}

/// `values` are each with whether it is a datum, rather than the end of a band or a bar.
fn fit(scale: &Scale, values: &[(f64, bool)], padding: f64) -> Fitted {
    if let Some(names) = &scale.categories {
        return fit_categories(&scale.label, names);
    }
    let mut axis = Axis { label: scale.label.clone(), log: scale.log, ..Axis::default() };
    let forward = |value: f64| if scale.log { value.clamp(1.0 / HUGE, HUGE).log10() } else { value.clamp(-HUGE, HUGE) };
    let back = |position: f64| if scale.log { 10f64.powf(position) } else { position };
    let from_zero = scale.from_zero && !scale.log;
    let all =
        values.iter().map(|&(value, _)| value).chain(scale.guides.iter().copied()).chain(from_zero.then_some(0.0));
    let shown = || all.clone().filter(|&value| value.is_finite() && (value > 0.0 || !scale.log));
    let (low, high) = shown()
        .map(forward)
        .fold(None, |range: Option<(f64, f64)>, at| {
            Some(range.map_or((at, at), |(low, high)| (low.min(at), high.max(at))))
        })
        .unwrap_or((0.0, 1.0));
    let is_flat = high - low <= high.abs().max(low.abs()) * 1e-3;
    let reach = if scale.log {
        0.5
    } else if high == 0.0 {
        1.0
    } else {
        high.abs() / 2.0
    };
    let (low, high) =
        if is_flat { (if from_zero && low == 0.0 { 0.0 } else { low - reach }, high + reach) } else { (low, high) };

    let span = high - low;
    let has_bars = values.iter().any(|&(value, _)| value == FLOOR);
    let start = if from_zero && low == 0.0 { 0.0 } else { low - span * if has_bars { 0.15 } else { padding } };
    let end = high + span * padding;
    let zero =
        (scale.log && values.iter().any(|&(value, is_datum)| is_zero(value, is_datum))).then_some(low - span * 0.12);
    let unsolved = values.iter().any(|&(value, _)| value == UNSOLVED).then_some(high + span * 0.12);
    // A tick too near an edge would run into the edge's label.
    let first = back(zero.map_or(start, |_| low));
    let last = back(unsolved.map_or(end, |_| high - span * 0.02));
    axis.ticks = if scale.log {
        log_ticks(first, last)
    } else {
        linear_ticks(first, last, shown().all(|value| value.fract() == 0.0) && span >= 2.0)
    };
    if let Some(edge) = zero {
        let has_negatives = values.iter().any(|&(value, is_datum)| is_datum && value < 0.0);
        axis.ticks.insert(0, (back(edge), if has_negatives { "≤0" } else { "0" }.to_owned()));
    }
    if let Some(edge) = unsolved {
        axis.ticks.push((back(edge), "fail".to_owned()));
    }
    axis.min = back(zero.map_or(start, |edge| edge - span * 0.04));
    axis.max = back(unsolved.map_or(end, |edge| edge + span * 0.04));
    // Over so short a stretch a log axis is as good as linear, and pgfplots' arithmetic overflows on it.
    axis.log &= 30.0 * (axis.max / axis.min).ln() > axis.min.ln().abs().max(axis.max.ln().abs());
    Fitted { axis, zero: zero.map(back), unsolved: unsolved.map(back) }
}

fn is_datum(mark: &Mark) -> bool {
    matches!(mark.shape, Shape::Points | Shape::Line)
}

impl Sketch {
    fn values(&self, coordinate: fn(&Point) -> f64) -> Vec<(f64, bool)> {
        self.marks
            .iter()
            .flat_map(|mark| mark.paths.iter().flatten().map(move |point| (coordinate(point), is_datum(mark))))
            .collect()
    }

    /// The end of a band or an error bar may run off the axis; a point or a bar may not.
    pub fn has_negatives_on_log_axis(&self) -> bool {
        let is_lost =
            |scale: &Scale, value: f64| scale.log && scale.categories.is_none() && value < 0.0 && value != FLOOR;
        let marks = self.marks.iter().filter(|mark| is_datum(mark) || mark.shape == Shape::Rectangle);
        marks
            .flat_map(|mark| mark.paths.iter().flatten())
            .any(|point| is_lost(&self.x, point.x) || is_lost(&self.y, point.y))
    }

    pub fn into_panel(mut self, title: String, aspect: Option<f64>) -> Panel {
        let mut xs = self.values(|point| point.x);
        let mut ys = self.values(|point| point.y);
        if self.diagonal {
            xs.append(&mut ys);
            ys.clone_from(&xs);
        }
        let has_bubbles =
            self.marks.iter().flat_map(|mark| mark.paths.iter().flatten().next()).any(|point| point.bubble.is_some());
        let padding = if has_bubbles { 0.13 } else { 0.04 };
        let x = fit(&self.x, &xs, padding);
        let y = fit(&self.y, &ys, padding);
        for mark in &mut self.marks {
            let is_datum = is_datum(mark);
            for point in mark.paths.iter_mut().flatten() {
                (point.x, point.y) = (x.place(point.x, is_datum), y.place(point.y, is_datum));
            }
        }

        let [left, right] = [x.axis.min, x.axis.max];
        let [bottom, top] = [y.axis.min, y.axis.max];
        let lines = |fitted: &Fitted, scale: &Scale| {
            scale
                .guides
                .iter()
                .map(|&guide| fitted.place(guide, false))
                .chain(fitted.zero)
                .chain(fitted.unsolved)
                .collect::<Vec<_>>()
        };
        let mut guides: Vec<Vec<Point>> =
            lines(&x, &self.x).into_iter().map(|at| path(&[(at, bottom), (at, top)])).collect();
        guides.extend(lines(&y, &self.y).into_iter().map(|at| path(&[(left, at), (right, at)])));
        if self.diagonal {
            guides.push(path(&[(left, bottom), (right, top)]));
        }
        self.marks.insert(0, Mark::new(Shape::Stroke, Paint::Guide, guides));
        self.marks.retain(|mark| mark.len() > 0);

        let aspect = aspect.or((!self.transposed).then_some(if self.diagonal { 1.0 } else { 0.62 }));
        if !self.transposed {
            return Panel { title, x: x.axis, y: y.axis, aspect, marks: self.marks };
        }
        // The first category is at the top.
        for point in self.marks.iter_mut().flat_map(|mark| &mut mark.paths).flatten() {
            (point.x, point.y) = (point.y, 0.0 - point.x);
        }
        let ticks = x.axis.ticks.iter().rev().map(|(at, label)| (0.0 - at, label.clone())).collect();
        Panel { title, x: y.axis, y: Axis { min: -right, max: -left, ticks, ..x.axis }, aspect, marks: self.marks }
    }
}
