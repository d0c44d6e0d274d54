//! Warnings of a figure's keys that have no effect.

use super::entries::{KindEntry, OF_LAYER, all_figure_keys};
use super::*;
use crate::base::diagnostic::{Code, some_of};
use crate::recipe::KeyCheck;
use crate::stats::Aggregate;

impl KeyCheck<'_> {
    pub(in crate::recipe) fn figure(&mut self, spec: &FigureSpec) {
        self.keys_of_other_kinds(&spec.layers[0]);
        self.page(spec);
        self.needs(&["max_panels", "share"], "panel");
        self.odd_value(spec.display.top == Some(0), "top", "shows nothing", "write 1 or more");
        self.odd_value(spec.frame.max_panels == 0, "max_panels", "counts as 1", "write 1 or more");
        for (prefix, scale) in [("x", &spec.x), ("y", &spec.y), ("color", &spec.colour)] {
            if scale.threshold.is_some() && scale.scale != Some(ScaleKind::Symlog) {
                let help = format!("add `{prefix}_scale = \"symlog\"`, or remove it");
                self.no_effect(&[&format!("{prefix}_threshold")], "unless the scale is symlog", &help);
            }
            if self.has(&format!("{prefix}_scale")) {
                self.no_effect(&[&format!("log_{prefix}")], &format!("beside `{prefix}_scale`"), "keep one of the two");
            }
        }
        match spec.kind() {
            Kind::Histogram(Histogram { bins: Bins::Bounds(_), .. }) => {
                self.no_effect(&["log_x", "x_scale"], "on given bounds", "remove it")
            }
            Kind::Histogram(Histogram { bins: Bins::Count(count), .. }) => {
                let is_odd = !(1..=MOST_BINS).contains(&usize::from(*count));
                self.odd_value(is_odd, "bins", "is not the number that is drawn", &format!("write 1 to {MOST_BINS}"));
            }
            Kind::Versus(_) if spec.x.scale.is_some() && spec.x.scale != spec.y.scale => {
                let beside = if self.has("log_x") { "log_x" } else { "x_scale" };
                let why = format!("beside `{beside}`, as the axes are equal");
                self.no_effect(&["log_y", "y_scale"], &why, "keep one of the two");
            }
            _ => {}
        }
        for at in 0..spec.layers.len() {
            for (key, why) in idle_in_layer(spec, at) {
                if let Some(place) = path_in_layer(self.name, at, key, |path| self.recipe.setting.find(path)) {
                    self.warnings
                        .add(place.error(Code::NoEffect, format!("`{key}` has no effect {why}")).help("remove it"));
                }
            }
        }
    }

    fn keys_of_other_kinds(&mut self, layer: &FigureLayer) {
        let entry = KindEntry::of(layer);
        let own = entry.figure_keys();
        let without_effect: Vec<&str> = all_figure_keys().difference(&own).copied().collect();
        let of = if matches!(layer.kind, Kind::Versus(_)) { " of a comparison" } else { "" };
        self.no_effect(
            &without_effect,
            &format!("on the kind {}{of}", entry.name),
            &format!("remove it; the kind takes {}", some_of(&Vec::from_iter(own), 30)),
        );
    }

    fn page(&mut self, spec: &FigureSpec) {
        if !matches!(spec.kind(), Kind::Parts(_)) {
            self.needs(&["across"], "panel");
        }
        self.odd_value(spec.page.across == Some(0), "across", "counts as 1", "write 1 or more");
        if self.has("legend") {
            self.no_effect(&["legend_inside"], "beside `legend`", "keep one of the two");
        }
        if spec.page.draw.unwrap_or(self.recipe.draw) == Draw::Pgfplots {
            self.no_effect(&["images"], "on a pgfplots figure", "add `draw = \"native\"`, or remove it");
        }
    }
}

/// The keys that a layer would have no use for, each with why.
fn idle_in_layer(spec: &FigureSpec, at: usize) -> Vec<(&'static str, &'static str)> {
    let FigureLayer { own, estimation, kind, .. } = &spec.layers[at];
    let mut without_effect = Vec::new();
    let mut unless = |has_effect: bool, keys: &[&'static str], why: &'static str| {
        if !has_effect {
            without_effect.extend(keys.iter().map(|&key| (key, why)));
        }
    };
    unless(estimation.low.is_none(), &["error", "spread"], "beside `low` and `high`");
    unless(estimation.low.is_some() || estimation.error.is_none(), &["spread"], "beside `error`");
    unless(estimation.relative_to.is_some(), &["relative", "show_baseline"], "without `relative_to`");
    unless(estimation.aggregate.is_none_or(Aggregate::is_average), &["spread"], "around this `aggregate`");
    let first_on_right = spec.layers.iter().position(|layer| layer.own.axis == Side::Right);
    unless(
        at == 0 || first_on_right == Some(at),
        (OF_LAYER[1].keys)(),
        "but on the first layer with `axis = \"right\"`",
    );
    unless(own.name.is_none() || kind.series().is_empty(), &["name"], "beside `series`");
    match kind {
        Kind::Bars(bars) => {
            let is_stacked = bars.stack != Stacking::None;
            unless(is_stacked, &["total_label"], "without `stack`");
            unless(!is_stacked, &["inner_label", "low", "high", "error", "spread"], "on a stack");
            unless(bars.x.len() > 1 || is_stacked, &["group_label"], "on an axis of one level");
            unless(bars.summary.is_none(), &["geomean"], "beside `summary`");
        }
        Kind::Lines(lines) => unless(!lines.repeats.is_empty(), &["every"], "without `repeats`"),
        Kind::Rule(rule) => unless(rule.slope.is_some(), &["cap"], "without `slope`"),
        _ => {}
    }
    without_effect
}
