//! Fitting a scale to its values. Zeros on a log axis and unsolved runs get marked edges, so that no point is lost.

mod axis;

use super::sketch::{END, START, Scale, UNSOLVED};
use super::transform::Transform;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::frame::Value;
use crate::recipe::{ScaleKind, ScaleSpec};
use crate::sniff::quantity::instant;
use crate::text::NamedValues;
use crate::text::numeral::Typography;

/// How far an edge lies from the values, and the axis's end from the edge, as parts of the values' span.
const TO_EDGE: f64 = 0.12;
const PAST_EDGE: f64 = 0.04;
/// A fraction that is off the axis.
const BEYOND: f64 = 2.0;

/// The recipe's keys of a scale, as numbers.
pub struct Settings<'a> {
    pub spec: &'a ScaleSpec,
    pub transform: Transform,
    typography: Typography,
    /// Positions, not values.
    min: Option<f64>,
    max: Option<f64>,
    ticks: Option<Vec<f64>>,
}

impl<'a> Settings<'a> {
    /// `at` puts an error at one of the scale's keys, such as `min`.
    pub fn new(
        spec: &'a ScaleSpec,
        named_values: &NamedValues,
        typography: Typography,
        at: impl Fn(&str, Diagnostic) -> Diagnostic,
    ) -> Result<Self> {
        let transform = Transform::of(spec);
        let number = |key: &str, given: &Value| {
            let cell = given
                .cell()
                .text()
                .and_then(|name| named_values.0.get(name))
                .map_or(given, |named_value| &named_value.value)
                .cell();
            let date = || cell.text().and_then(instant);
            let number = if spec.scale == Some(ScaleKind::Date) { date().or(cell.number()) } else { cell.number() };
            match number.filter(|number| number.is_finite()) {
                Some(number) if transform.forward(number).is_some() => Ok(number),
                Some(_) => Err(at(
                    key,
                    Diagnostic::new(Code::BadRecipe, "a log scale has only numbers above 0")
                        .help("raise it, or use a symlog scale"),
                )),
                None => {
                    let message = format!(
                        "`{}` is no number, no value that has one, and no date on an axis of dates",
                        given.cell()
                    );
                    Err(at(
                        key,
                        Diagnostic::new(Code::UnknownName, message)
                            .suggest(&given.cell().to_string(), named_values.0.keys()),
                    ))
                }
            }
        };
        let position = |key, given: &Option<Value>| {
            Ok(given.as_ref().map(|given| number(key, given)).transpose()?.and_then(|value| transform.forward(value)))
        };
        let (min, max) = (position("min", &spec.min)?, position("max", &spec.max)?);
        if min.zip(max).is_some_and(|(min, max)| min >= max) {
            return Err(at("max", Diagnostic::new(Code::BadRecipe, "a scale must end above where it starts")));
        }
        let ticks = spec
            .ticks
            .as_ref()
            .map(|ticks| ticks.iter().map(|tick| number("ticks", tick)).collect::<Result<Vec<f64>>>());
        Ok(Self {
            spec,
            transform,
            typography,
            min,
            max,
            ticks: ticks.transpose()?.map(|ticks| crate::stats::sorted(&ticks)),
        })
    }
}

/// What a scale has to show.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    /// The least and the greatest position.
    positions: Option<[f64; 2]>,
    has_fractions: bool,
    /// On a log scale.
    has_zeros: bool,
    pub has_negatives: bool,
    has_unsolved: bool,
    /// Bars start where a log scale does.
    pub has_feet: bool,
    pub has_bubbles: bool,
}

/// Whether a value lies on a log axis's zero edge. A band or a bar that goes below zero just runs off the axis.
fn is_zero(value: f64, is_datum: bool) -> bool {
    value == 0.0 || (is_datum && value < 0.0)
}

impl Extent {
    /// A datum is a measured value, and not the end of a band or a bar.
    pub fn add(&mut self, transform: Transform, value: f64, is_datum: bool) {
        match transform.forward(value) {
            _ if value == START || value == END => {}
            _ if value == UNSOLVED && is_datum => self.has_unsolved = true,
            Some(position) => {
                self.include(position);
                self.has_fractions |= value.fract() != 0.0;
            }
            None => {
                self.has_zeros |= is_zero(value, is_datum);
                self.has_negatives |= is_datum && value < 0.0;
            }
        }
    }

    pub fn include(&mut self, position: f64) {
        let [low, high] = self.positions.unwrap_or([position; 2]);
        self.positions = Some([low.min(position), high.max(position)]);
    }

    pub fn merge(&mut self, other: &Self) {
        for position in other.positions.into_iter().flatten() {
            self.include(position);
        }
        self.has_fractions |= other.has_fractions;
        self.has_zeros |= other.has_zeros;
        self.has_negatives |= other.has_negatives;
        self.has_unsolved |= other.has_unsolved;
        self.has_feet |= other.has_feet;
        self.has_bubbles |= other.has_bubbles;
    }
}

/// A scale with its ends, all as positions.
#[derive(Clone)]
pub struct Fitted {
    transform: Transform,
    start: f64,
    end: f64,
    /// The stretch that has ticks and values, without the edges.
    ticked: [f64; 2],
    zero_edge: Option<f64>,
    unsolved_edge: Option<f64>,
    extent: Extent,
    /// Whether the recipe sets its start.
    is_pinned: bool,
    /// The first category is at the top.
    pub is_reversed: bool,
}

/// The least and the greatest position to show, which differ.
fn span_of(scale: &Scale, settings: &Settings, extent: &Extent) -> [f64; 2] {
    let [low, high] = extent.positions.unwrap_or([0.0, 1.0]);
    let (mut low, mut high) = (settings.min.unwrap_or(low), settings.max.unwrap_or(high));
    if high - low > (high.abs().max(low.abs()) * 1e-13).max(1e-200) {
        return [low, high];
    }
    let at = settings.min.or(settings.max).unwrap_or(high);
    let reach = match settings.transform {
        Transform::Log => 0.5,
        _ if settings.spec.scale == Some(ScaleKind::Date) => 86_400.0,
        _ if at.abs() < 1e-190 => 1.0,
        _ => at.abs() / 2.0,
    };
    (low, high) = (at, at);
    if settings.min.is_none() && !(scale.from_zero && at == 0.0 && settings.max.is_none()) {
        low -= reach;
    }
    if settings.max.is_none() || low == high {
        high += reach;
    }
    [low, high]
}

impl Fitted {
    fn between(transform: Transform, start: f64, end: f64) -> Self {
        Self {
            transform,
            start,
            end,
            ticked: [start, end],
            zero_edge: None,
            unsolved_edge: None,
            extent: Extent::default(),
            is_pinned: true,
            is_reversed: false,
        }
    }

    /// `padding` is the margin at each end, as a part of the values' span.
    pub fn new(scale: &Scale, settings: &Settings, mut extent: Extent, padding: f64) -> Self {
        if let Some(categories) = &scale.categories {
            let margin = if categories.is_tight { 0.5 } else { 0.6 };
            return Self::between(Transform::Linear, -margin, categories.last + margin);
        }
        let transform = settings.transform;
        let from_zero = scale.from_zero && transform != Transform::Log;
        if from_zero {
            extent.include(0.0);
        }
        for position in settings.ticks.iter().flatten().filter_map(|&tick| transform.forward(tick)) {
            extent.include(position);
        }
        let [low, high] = span_of(scale, settings, &extent);
        let span = high - low;
        let padding = span * if extent.has_bubbles { 0.13 } else { padding };
        let is_at_ceiling = scale.ceiling.is_some_and(|ceiling| (transform.back(high) / ceiling - 1.0).abs() < 1e-9);
        let start = if settings.min.is_some() || (from_zero && low == 0.0) {
            low
        } else if extent.has_feet {
            low - span * 0.15
        } else {
            low - padding
        };
        let end =
            if settings.max.is_some() || is_at_ceiling || (from_zero && high == 0.0) { high } else { high + padding };
        let mut fitted = Self { extent, is_pinned: settings.min.is_some(), ..Self::between(transform, start, end) };
        if extent.has_zeros && settings.min.is_none() {
            fitted.zero_edge = Some(low - span * TO_EDGE);
            (fitted.start, fitted.ticked[0]) = (low - span * (TO_EDGE + PAST_EDGE), low);
        }
        if extent.has_unsolved {
            fitted.unsolved_edge = Some(high + span * TO_EDGE);
            (fitted.end, fitted.ticked[1]) = (high + span * (TO_EDGE + PAST_EDGE), high);
        }
        fitted
    }

    /// Lowers the start of one of two linear scales, so that their zeros are level.
    pub fn level_zeros(&mut self, other: &mut Self) {
        let depth = |fitted: &Self| {
            let has_zero = fitted.transform == Transform::Linear && fitted.start <= 0.0 && fitted.end > 0.0;
            has_zero.then_some(fitted.start / fitted.end)
        };
        let Some(deepest) = depth(self).zip(depth(other)).map(|(a, b)| a.min(b)) else { return };
        for fitted in [self, other].into_iter().filter(|fitted| !fitted.is_pinned) {
            fitted.start = deepest * fitted.end;
        }
    }

    fn fraction_at(&self, position: f64) -> f64 {
        let fraction = ((position - self.start) / (self.end - self.start)).clamp(-1e6, 1e6);
        if self.is_reversed { 1.0 - fraction } else { fraction }
    }

    /// Where a value lies: from 0 to 1 if it is on the scale.
    pub fn fraction(&self, value: f64, is_datum: bool) -> f64 {
        let position = match (self.transform.forward(value), self.zero_edge, self.unsolved_edge) {
            _ if value == START => self.start,
            _ if value == END => self.end,
            (.., Some(edge)) if value == UNSOLVED => edge,
            (Some(position), _, Some(_)) if position > self.ticked[1] => return BEYOND,
            (Some(position), ..) => position,
            (None, Some(edge), _) if is_zero(value, is_datum) => edge,
            (None, ..) if is_datum => return -BEYOND,
            (None, ..) => self.start,
        };
        self.fraction_at(position)
    }

    /// Like `fraction`, for a line that runs on past the edges.
    pub fn fraction_of_line(&self, value: f64) -> f64 {
        self.transform.forward(value).map_or(-BEYOND, |position| self.fraction_at(position))
    }

    pub fn value_at(&self, fraction: f64) -> f64 {
        self.transform.back(self.start + (self.end - self.start) * fraction)
    }

    pub fn edges(&self) -> impl Iterator<Item = f64> {
        self.zero_edge.into_iter().chain(self.unsolved_edge).map(|edge| self.fraction_at(edge))
    }
}
