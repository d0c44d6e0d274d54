//! How each kind is asked for, and which keys it takes.

use indexmap::IndexSet;

use super::FigureLayer;
use super::scale::{ColourKeys, XKeys, YKeys};
use super::*;
use crate::recipe::keys::Group;
use crate::recipe::source::STATEMENTS;

pub const LAYER: &str = "layer";
pub const PARTS: &str = "parts";

pub const COMMON: [Group; 7] = [
    Group::of::<Display>("display"),
    STATEMENTS,
    Group::of::<Frame>("frame"),
    Group::of::<Page>("page"),
    Group::of::<XKeys>("x"),
    Group::of::<YKeys>("y"),
    Group::of::<ColourKeys>("colour"),
];
pub const OF_LAYER: [Group; 2] = [Group::of::<LayerKeys>("own"), Group::of::<YKeys>("y")];
pub const ESTIMATION: Group = Group::of::<Estimation>("estimation");

const ALL_OF_ESTIMATION: &[&str] =
    &["aggregate", "low", "high", "error", "spread", "relative_to", "relative", "show_baseline"];
/// The keys that an axis of names has no use for.
const X_NUMBERS: &[&str] = &["x_min", "x_max", "x_ticks", "x_scale", "x_threshold", "log_x"];
const Y_NUMBERS: &[&str] = &["y_min", "y_max", "y_ticks", "y_scale", "y_threshold", "log_y", "reference"];
/// What a comparison has settled for its figures.
const OF_RUNS: &[&str] = &["solved", "status", "limit", "measure", "priority", "rule", "population", "better"];
const OF_PARTS: [&str; 3] = ["when", "caption", "note"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// A figure whose `from` names a comparison.
    Comparison,
    Figure,
    Layer,
    Either,
}

pub struct KindEntry {
    /// What `kind` says.
    pub name: &'static str,
    pub usage: Usage,
    pub group: Group,
    /// Lists of the keys of all figures that it has no use for.
    ignores: &'static [&'static [&'static str]],
    /// The keys of `Estimation` that it takes.
    estimation: &'static [&'static str],
    /// The keys that, as a layer, it takes from the figure unless it has its own.
    pub inherits: &'static [&'static str],
}

const fn entry(name: &'static str, usage: Usage, group: Group) -> KindEntry {
    let inherits: &[&str] = if matches!(usage, Usage::Either) { &["x", "y"] } else { &[] };
    KindEntry { name, usage, group, ignores: &[], estimation: &[], inherits }
}

/// The first that fits is taken.
pub const KINDS: [KindEntry; 19] = [
    KindEntry { ignores: &[OF_RUNS, &["sort"]], ..entry("cactus", Usage::Comparison, Group::of::<Cactus>("cactus")) },
    KindEntry {
        ignores: &[OF_RUNS, &["sort", "reference", "log_y"]],
        ..entry("profile", Usage::Comparison, Group::of::<Profile>("profile"))
    },
    KindEntry {
        ignores: &[OF_RUNS, &["sort", "top", "reference"]],
        ..entry("scatter", Usage::Comparison, Group::of::<Versus>("versus"))
    },
    KindEntry { ignores: &[&["top"]], ..entry("scatter", Usage::Either, Group::of::<Scatter>("scatter")) },
    KindEntry {
        ignores: &[X_NUMBERS],
        estimation: ALL_OF_ESTIMATION,
        ..entry("bars", Usage::Either, Group::of::<Bars>("bars"))
    },
    KindEntry { estimation: ALL_OF_ESTIMATION, ..entry("lines", Usage::Either, Group::of::<Lines>("lines")) },
    KindEntry { ignores: &[X_NUMBERS], ..entry("box", Usage::Either, Group::of::<Boxes>("box")) },
    KindEntry { ignores: &[X_NUMBERS], ..entry("violin", Usage::Either, Group::of::<Violins>("violin")) },
    KindEntry {
        ignores: &[&["sort", "top", "reference", "x_min", "x_max", "x_ticks", "x_threshold"]],
        ..entry("histogram", Usage::Figure, Group::of::<Histogram>("histogram"))
    },
    KindEntry {
        ignores: &[&["sort", "top"]],
        inherits: &["x"],
        ..entry("cdf", Usage::Either, Group::of::<Cdf>("cdf"))
    },
    KindEntry {
        ignores: &[X_NUMBERS, Y_NUMBERS, &["hatch"]],
        estimation: &["aggregate", "relative_to", "relative"],
        ..entry("heatmap", Usage::Figure, Group::of::<Heatmap>("heatmap"))
    },
    KindEntry { ignores: &[Y_NUMBERS], ..entry("timeline", Usage::Figure, Group::of::<Timeline>("timeline")) },
    entry(PARTS, Usage::Figure, Group::of::<Parts>(PARTS)),
    KindEntry { estimation: &["aggregate"], ..entry("rule", Usage::Layer, Group::of::<RuleLayer>("rule")) },
    KindEntry { estimation: &["aggregate"], ..entry("span", Usage::Layer, Group::of::<Span>("span")) },
    KindEntry { estimation: &["aggregate"], ..entry("text", Usage::Layer, Group::of::<Text>("text")) },
    KindEntry { estimation: &["aggregate"], ..entry("arrow", Usage::Layer, Group::of::<Arrow>("arrow")) },
    KindEntry { inherits: &["x", "y", "series"], ..entry("fit", Usage::Layer, Group::of::<Fit>("fit")) },
    entry("ideal", Usage::Layer, Group::of::<Ideal>("ideal")),
];

impl KindEntry {
    pub fn of(layer: &FigureLayer) -> &'static Self {
        KINDS.iter().find(|entry| entry.group.field == layer.kind_name).expect("every kind is listed")
    }

    pub fn may_be_layer(&self) -> bool {
        matches!(self.usage, Usage::Layer | Usage::Either)
    }

    fn own_keys(&self) -> impl Iterator<Item = &'static str> {
        (self.group.keys)().iter().chain(self.estimation).copied()
    }

    /// The keys that have an effect on a figure of this kind.
    pub fn figure_keys(&self) -> IndexSet<&'static str> {
        let mut keys: IndexSet<&str> = self.own_keys().collect();
        for group in &COMMON {
            let is_taken = |key: &&str| match (self.group.field, group.field) {
                (PARTS, field) => field == "page" || OF_PARTS.contains(key),
                (kind, "colour") => kind == "heatmap",
                _ => !self.ignores.iter().any(|ignored| ignored.contains(key)),
            };
            keys.extend((group.keys)().iter().copied().filter(is_taken));
        }
        if self.group.field != PARTS {
            keys.insert(LAYER);
        }
        keys
    }

    pub fn layer_keys(&self) -> IndexSet<&'static str> {
        let mut keys: IndexSet<&str> = self.own_keys().filter(|&key| key != "horizontal").collect();
        keys.extend(OF_LAYER.iter().flat_map(|group| (group.keys)()));
        keys
    }
}

/// The keys that a figure of any kind takes.
pub fn all_figure_keys() -> IndexSet<&'static str> {
    KINDS.iter().filter(|entry| entry.usage != Usage::Layer).flat_map(KindEntry::figure_keys).collect()
}
