//! The axis that a fitted scale is printed as: its title and its ticks.

use super::super::dates;
use super::super::model::{Axis, Range, Tick, TickGroup};
use super::super::notation::Writing;
use super::super::sketch::{Quantity, Scale};
use super::super::ticks::{self, TickSet};
use super::super::transform::Transform;
use super::{Fitted, Settings};
use crate::analyze::arrange::with_unit;
use crate::figure::categories::Categories;
use crate::recipe::ScaleKind;
use crate::text::Phrase;
use crate::text::number::DecimalMark;

impl Fitted {
    fn range(&self) -> Option<Range> {
        let [start, end] = [self.start, self.end].map(|end| self.transform.back(end));
        let is_log = self.transform == Transform::Log;
        // Over a stretch that is short for its place, or at extreme sizes, pgfplots' arithmetic fails.
        let is_wide =
            (self.end - self.start) * if is_log { 30.0 } else { 100.0 } > self.start.abs().max(self.end.abs());
        let is_moderate = (1e-30..1e30).contains(&start.abs().max(end.abs()));
        match self.transform {
            Transform::Symlog(_) => None,
            _ if self.is_reversed => Some(Range { start: -end, end: -start, is_log }),
            _ => (is_wide && is_moderate).then_some(Range { start, end, is_log }),
        }
    }

    fn axis_of_names(&self, title: Phrase, categories: &Categories) -> Axis {
        let tick = |(position, category): (f64, &crate::figure::categories::Category)| Tick {
            at: self.fraction_at(position),
            label: category.label.clone(),
            is_kept: category.is_summary,
        };
        let group = |group: &crate::figure::categories::CategoryGroup| TickGroup {
            from: self.fraction_at(group.first - 0.45),
            to: self.fraction_at(group.last + 0.45),
            label: group.label.clone(),
        };
        let groups = categories.groups.iter().map(group).collect();
        let tick_sets = vec![categories.shown().map(tick).collect()];
        Axis { title, tick_sets, groups, is_categorical: true, range: self.range(), ..Axis::default() }
    }

    fn tick_sets(&self, settings: &Settings, writing: Writing) -> Vec<TickSet> {
        let range = self.ticked.map(|end| self.transform.back(end));
        let kind = settings.spec.scale.unwrap_or_default();
        if let Some(given) = &settings.ticks {
            let mut values = given.clone();
            values.retain(|&value| (-1e-9..=1.0 + 1e-9).contains(&self.fraction(value, false)));
            return vec![if kind == ScaleKind::Date {
                dates::labelled(values)
            } else {
                ticks::labelled(values, writing)
            }];
        }
        match (kind, self.transform) {
            (ScaleKind::Date, _) => dates::tick_sets(range),
            (ScaleKind::Log2, _) => ticks::log(2, range, writing),
            (_, Transform::Log) => ticks::log(10, range, writing),
            (_, Transform::Symlog(threshold)) => ticks::symlog(threshold, range, writing),
            (_, Transform::Linear) => {
                ticks::linear(range, !self.extent.has_fractions && range[1].floor() > range[0].ceil(), writing)
            }
        }
    }

    pub fn axis(&self, scale: &Scale, settings: &Settings) -> Axis {
        let Quantity { name, unit, names_unit } = scale.quantity.clone().unwrap_or_default();
        let writing = Writing { format: settings.spec.format.as_ref(), unit: unit.as_deref() };
        let range = self.ticked.map(|end| self.transform.back(end));
        let in_brackets = match settings.spec.scale {
            Some(ScaleKind::Date) => {
                dates::context(self.extent.positions.unwrap_or(range).map(|end| end.clamp(range[0], range[1])))
            }
            _ if names_unit || writing.tells_unit() => None,
            _ => unit.clone(),
        };
        let in_brackets = in_brackets.map(Phrase::from);
        let own_title = if name.is_empty() { in_brackets.unwrap_or_default() } else { with_unit((name, in_brackets)) };
        let title = settings.spec.label.clone().unwrap_or(own_title);
        if let Some(categories) = &scale.categories {
            return self.axis_of_names(title, categories);
        }

        let edge =
            |position: f64, label: &str| Tick { at: self.fraction_at(position), label: label.into(), is_kept: true };
        let with_edges = |set: TickSet| {
            let zero = self.zero_edge.map(|at| edge(at, if self.extent.has_negatives { "≤0" } else { "0" }));
            let ticks = set.into_iter().map(|(value, label)| Tick {
                at: self.fraction(value, false).clamp(0.0, 1.0),
                label: settings.typography.punctuate(&label).into(),
                is_kept: false,
            });
            zero.into_iter().chain(ticks).chain(self.unsolved_edge.map(|at| edge(at, "fail"))).collect()
        };
        let has_minor_ticks = settings.spec.scale == Some(ScaleKind::Log)
            && settings.ticks.is_none()
            && writing.notation() != crate::text::notation::Notation::Bytes;
        let minor_ticks = if has_minor_ticks { ticks::between_decades(range) } else { Vec::new() };
        let is_plain = writing.format.is_none()
            && !writing.tells_unit()
            && !self.is_reversed
            && settings.typography.mark == DecimalMark::Point
            && settings.spec.scale != Some(ScaleKind::Date);
        let has_both_signs = self.transform != Transform::Log && self.start < 0.0 && self.end > 0.0 && scale.from_zero;
        Axis {
            title,
            tick_sets: self.tick_sets(settings, writing).into_iter().map(with_edges).collect(),
            minor_ticks: minor_ticks.into_iter().map(|value| self.fraction(value, false)).collect(),
            zero: has_both_signs.then(|| self.fraction_at(0.0)),
            range: self.range(),
            plain_stretch: is_plain.then(|| self.ticked.map(|end| self.fraction_at(end))),
            ..Axis::default()
        }
    }
}
