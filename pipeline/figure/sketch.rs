//! A panel whose marks still have the data's own values.

use std::sync::Arc;

use super::Anchor;
use super::categories::Categories;
use super::layer::Layer;
use super::model::{Datum, Label, Mark, Need, Paint, Point};
use super::numbers::{MarkRows, SharedRows};
use super::transform::Transform;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::recipe::Ramp;
use crate::text::Phrase;

/// The value of a run that did not finish.
pub const UNSOLVED: f64 = f64::INFINITY;
/// The two ends of an axis, wherever they come to lie.
pub const START: f64 = f64::MIN;
pub const END: f64 = f64::MAX;

/// What a scale shows, before its ends are known.
#[derive(Clone, Default)]
pub struct Scale {
    /// `None` until a layer has said what it shows.
    pub quantity: Option<Quantity>,
    pub categories: Option<Categories>,
    pub from_zero: bool,
    /// Where it ends, if nothing can lie beyond.
    pub ceiling: Option<f64>,
    /// Values to show with a guide across the panel.
    pub guides: Vec<f64>,
}

#[derive(Clone, Default)]
pub struct Quantity {
    pub name: Phrase,
    pub unit: Option<String>,
    /// The name has the unit in it already.
    pub names_unit: bool,
}

impl Quantity {
    pub fn named(name: impl Into<Phrase>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl Scale {
    /// The first layer names the scale, and the others must be in its unit.
    pub fn show(&mut self, quantity: Quantity) -> Result<()> {
        let known = self.quantity.get_or_insert_with(|| quantity.clone());
        let is_relative = |unit: &Option<String>| unit.as_deref().is_some_and(super::notation::is_suffix);
        let are_told = (known.unit.is_some() && quantity.unit.is_some())
            || is_relative(&known.unit)
            || is_relative(&quantity.unit);
        if are_told && known.unit != quantity.unit {
            let [own, axis] = [&quantity.unit, &known.unit].map(|unit| unit.as_deref().unwrap_or("plain numbers"));
            return Err(Diagnostic::new(Code::UnfitRows, format!("this layer is in {own}, but its axis is in {axis}"))
                .help("bring them to one unit with `convert` or `relative_to`, or add `axis = \"right\"`"));
        }
        Ok(())
    }

    pub fn unit(&self) -> Option<&str> {
        self.quantity.as_ref()?.unit.as_deref()
    }
}

/// y = `intercept` + `slope` × x^`power`, across the whole panel.
pub struct Function {
    pub slope: f64,
    pub intercept: f64,
    pub power: i32,
    /// What x and y go through first.
    pub transforms: [Transform; 2],
    pub cap: Option<f64>,
    /// Without paths.
    pub mark: Mark,
    pub datum: Datum,
    pub label: Option<Phrase>,
}

impl Function {
    /// A straight line on linear axes.
    pub fn line(slope: f64, intercept: f64, mark: Mark, datum: Datum) -> Self {
        Self { slope, intercept, power: 1, transforms: [Transform::Linear; 2], cap: None, mark, datum, label: None }
    }

    pub fn at(&self, x: f64) -> f64 {
        let [along, up] = self.transforms;
        let Some(x) = along.forward(x) else { return f64::NAN };
        up.back(self.intercept + self.slope * x.powi(self.power)).min(self.cap.unwrap_or(f64::INFINITY))
    }
}

/// The end of a bar or a stack, which may get a label and may be cut off.
pub struct BarEnd {
    pub edges: [f64; 2],
    pub foot: f64,
    pub value: f64,
    /// How far its error bar goes.
    pub reach: f64,
    pub label: Option<Phrase>,
    /// With its true value.
    pub label_if_cut: Phrase,
    pub need: Need,
}

/// A cell of a heatmap.
pub struct Tile {
    pub centre: Point,
    /// `None` if its rows gave none.
    pub value: Option<f64>,
    pub label: Option<Phrase>,
}

pub struct Shading {
    pub scale: Scale,
    pub ramp: Ramp,
    pub tiles: Vec<Tile>,
}

/// A point of a series, for arrows and ideal lines to refer to.
pub struct Plotted {
    pub series: String,
    /// The middle of its category, which a bar may stand beside.
    pub x: f64,
    pub point: Point,
    pub rows: Vec<Arc<SharedRows>>,
}

#[derive(Default)]
pub struct Sketch {
    pub x: Scale,
    pub y: Scale,
    pub marks: Vec<Mark>,
    pub functions: Vec<Function>,
    pub bar_ends: Vec<BarEnd>,
    /// Upright strokes that get caps once the axes are known.
    pub error_bars: Vec<(Paint, Vec<[Point; 2]>)>,
    pub labels: Vec<Label>,
    pub shading: Option<Shading>,
    /// `None` if no layer asks for them.
    pub plotted: Option<Vec<Plotted>>,
    /// Equal axes, with the line y = x.
    pub diagonal: bool,
    /// Draw `x` down the side.
    pub transposed: bool,
}

impl Sketch {
    pub fn label(&mut self, text: Option<Phrase>, anchor: Anchor, paint: Paint) {
        if let Some(text) = text {
            self.labels.push(Label { text, anchor, paint });
        }
    }

    /// Notes a point, if some layer refers to them.
    pub fn plot(&mut self, layer: &Layer, series: &str, x: f64, point: Point, mark_rows: &MarkRows) {
        if let Some(plotted) = &mut self.plotted {
            plotted.push(Plotted { series: series.to_owned(), x, point, rows: layer.origins(mark_rows) });
        }
    }
}
