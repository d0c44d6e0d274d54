//! `[figure]`: layers of some kind, over scales that they share.

mod annotations;
pub(super) mod entries;
mod estimation;
mod kinds;
mod no_effect;
mod page;
mod scale;
mod style;
pub(super) mod validate;

use schemars::JsonSchema;
use serde::Deserialize;

pub use self::annotations::*;
pub use self::estimation::*;
pub use self::kinds::*;
pub use self::page::*;
pub use self::scale::{ScaleKind, ScaleSpec};
pub use self::style::*;
use super::{Display, Names, Recipe};
use crate::base::diagnostic::Place;
use crate::recipe::Statements;
use crate::text::Phrase;

#[derive(Clone, Debug, Deserialize)]
pub struct FigureSpec {
    pub display: Display,
    pub statements: Statements,
    pub frame: Frame,
    pub page: Page,
    #[serde(deserialize_with = "scale::read::<scale::XKeys, _>")]
    pub x: ScaleSpec,
    #[serde(deserialize_with = "scale::read::<scale::YKeys, _>")]
    pub y: ScaleSpec,
    #[serde(deserialize_with = "scale::read::<scale::ColourKeys, _>")]
    pub colour: ScaleSpec,
    /// The figure's own kind comes first.
    pub layers: Vec<FigureLayer>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Frame {
    /// Columns that give a panel for each of their values.
    pub panel: Names,
    /// The most panels to draw, over several floats if need be. The default is 24.
    pub max_panels: usize,
    /// The axes that all panels have in common. A shared axis of names has the names of all panels.
    pub share: Option<Share>,
    /// A panel's height divided by its width.
    pub aspect: Option<f64>,
    /// Short for a layer of the kind `rule` at this `y`.
    pub reference: Option<f64>,
}

impl Default for Frame {
    fn default() -> Self {
        Self { panel: Names::default(), max_panels: 24, share: None, aspect: None, reference: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Share {
    X,
    Y,
    Both,
}

#[derive(Clone, Debug, Deserialize)]
pub struct FigureLayer {
    #[serde(default)]
    pub own: LayerKeys,
    /// Of the right axis.
    #[serde(default, deserialize_with = "scale::read::<scale::YKeys, _>")]
    pub y: ScaleSpec,
    #[serde(default)]
    pub estimation: Estimation,
    pub kind: Kind,
    /// Its field in the list of kinds.
    pub kind_name: String,
}

/// What any `[[figure.NAME.layer]]` takes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LayerKeys {
    /// The layer's own table. The default is the figure's rows.
    pub from: Option<String>,
    /// The SQL condition for a row of the layer.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// The SQL condition for a row that did not fail.
    pub solved: Option<String>,
    /// Its entry in the legend.
    pub name: Option<Phrase>,
    /// One colour for all its series.
    pub color: Option<Colour>,
    /// `right` gives it a second y axis, which its own `y_label`, `y_max` and so on set.
    pub axis: Side,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    #[default]
    Left,
    Right,
}

impl FigureSpec {
    pub fn kind(&self) -> &Kind {
        &self.layers[0].kind
    }

    /// The columns that a layer takes for names.
    pub fn categories<'a>(&'a self, layer: &'a FigureLayer) -> Vec<&'a str> {
        let mut names: Vec<&str> = self.frame.panel.iter().chain(layer.kind.series()).map(String::as_str).collect();
        names.extend(layer.kind.categories());
        names
    }

    /// The columns in which a layer needs numbers. Dates may be text.
    pub fn measures<'a>(&self, layer: &'a FigureLayer) -> Vec<&'a str> {
        let mut measures = layer.kind.measures();
        if self.x.scale != Some(ScaleKind::Date) {
            measures.extend(layer.kind.along_x());
        }
        measures
    }

    /// The scale that a layer's `y` is on.
    pub fn y_of(&self, layer: &FigureLayer) -> &ScaleSpec {
        match self.layers.iter().find(|other| other.own.axis == Side::Right) {
            Some(first) if layer.own.axis == Side::Right => &first.y,
            _ => &self.y,
        }
    }
}

impl FigureLayer {
    /// The columns for its error bars, bands and sizes.
    pub fn extents(&self) -> Vec<&str> {
        let Estimation { low, high, error, .. } = &self.estimation;
        let size = if let Kind::Scatter(scatter) = &self.kind { &scatter.size } else { &None };
        [low, high, error, size].into_iter().flatten().map(String::as_str).collect()
    }
}

/// The way to a key of a figure's layer, of which 0 is the figure's own kind.
fn path_in_layer<T>(figure: &str, layer: usize, key: &str, find: impl FnOnce(&[&str]) -> T) -> T {
    match layer.checked_sub(1) {
        Some(written) => find(&["figure", figure, entries::LAYER, &written.to_string(), key]),
        None => find(&["figure", figure, key]),
    }
}

impl Recipe {
    pub fn place_in_layer(&self, figure: &str, layer: usize, key: &str) -> Place {
        path_in_layer(figure, layer, key, |path| self.place(path))
    }
}
