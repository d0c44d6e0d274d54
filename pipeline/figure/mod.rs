//! `[figure]`: each layer's kind turns rows into marks, scales are fitted to them, and `scene` lays them out.

mod canvas;
mod categories;
mod clip;
mod dates;
mod estimate;
mod fit;
mod gaps;
mod kinds;
mod layer;
mod model;
mod notation;
mod numbers;
mod panels;
mod parts;
mod place;
mod positions;
pub mod scene;
mod sketch;
mod style;
mod thin;
mod ticks;
mod transform;
mod wording;

use std::sync::Arc;

use self::canvas::Canvas;
use self::layer::Layer;
pub use self::model::*;
pub use self::numbers::{SharedRows, Sheet, all_numbers};
use self::panels::PanelSketch;
pub use self::parts::put_together;
use self::sketch::Sketch;
pub use self::style::{Style, assign_styles};
use crate::analyze::Selection;
use crate::analyze::arrange::{self, Arrangement};
use crate::analyze::baselines::Baselines;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, counted};
use crate::recipe::{Draw, Kind, Page, Recipe, Side};
use crate::text::{NamedValues, Phrase};

/// What pdflatex draws in a few seconds, within a third of its memory.
const MOST_POINTS_IN_PGFPLOTS: usize = 4000;
const MOST_POINTS: usize = 20_000;

impl Figure {
    /// All that is drawn, without the numbers and rows behind it.
    pub fn without_sheets(&self) -> Self {
        Self { sheets: Vec::new(), ..self.clone() }
    }

    fn empty(chosen: &Selection, page: &Page) -> Self {
        Self {
            name: chosen.name.clone(),
            caption: chosen.caption.clone(),
            note: chosen.note.clone(),
            methods: Vec::new(),
            caveats: Vec::new(),
            panels: Vec::new(),
            series: Vec::new(),
            is_stacked: false,
            sheets: Vec::new(),
            page: page.clone(),
        }
    }
}

pub fn lay_out(
    recipe: &Recipe,
    chosen: &Selection,
    named_values: &NamedValues,
    warnings: &mut Warnings,
) -> Result<Figure> {
    let spec = &recipe.figure[&chosen.name];
    let at = |layer: usize, key| move |error: Diagnostic| error.at(&recipe.place_in_layer(&chosen.name, layer, key));
    let arrangement = Arrangement::new(recipe, &spec.display, &chosen.table);
    let mut layers = Vec::new();
    for nth in 0..spec.layers.len() {
        layers.push(Layer::new(spec, chosen, nth, &arrangement, warnings).map_err(at(nth, ""))?);
    }
    let baselines: Vec<Option<Baselines>> =
        layers.iter().map(|layer| layer.baselines().map_err(at(layer.at, "relative_to"))).collect::<Result<_>>()?;
    let mut canvas = Canvas {
        recipe,
        spec,
        chosen,
        named_values,
        arrangement: &arrangement,
        layer: &layers[0],
        baselines: None,
        title: Default::default(),
        warnings,
        series: Default::default(),
        methods: Default::default(),
        caveats: Default::default(),
        sheets: Default::default(),
        undrawn: Default::default(),
    };
    let sketches = sketch_panels(&mut canvas, &layers, &baselines)?;
    let mut panels = panels::fit(&mut canvas, sketches)?;
    if !canvas.undrawn.is_empty() {
        canvas.caveat(format!("Not drawn: {} that failed or had no value.", counted(canvas.undrawn.len(), "row")));
    }
    if thin::thin(&mut panels, if spec.page.draw == Some(Draw::Native) { MOST_POINTS } else { MOST_POINTS_IN_PGFPLOTS })
    {
        canvas.method("Points that cover each other are drawn once.");
    }

    let mut caveats = Vec::from_iter(canvas.caveats);
    for Layer { spec, source, .. } in layers.iter().filter(|layer| !layer.spec.kind.is_annotation()) {
        caveats.extend(spec.kind.axes().into_iter().filter_map(|name| source.find(name)?.note.clone()));
        caveats.extend(source.notes.iter().cloned());
    }
    let sheet = |(at, sheet): (usize, numbers::SheetBuilder)| {
        let layer = &layers[at];
        Arc::new(sheet.finish(&chosen.name, layer.title(spec), layer.source, layer.condition(spec)))
    };
    Ok(Figure {
        methods: canvas.methods.into_iter().map(Phrase::from).collect(),
        caveats: arrange::distinct(caveats.into_iter().map(Phrase::from)),
        panels,
        series: canvas.series.into_values().collect(),
        is_stacked: layers[0].is_stacked(),
        sheets: canvas.sheets.into_iter().map(sheet).collect(),
        ..Figure::empty(chosen, &spec.page)
    })
}

/// A panel for each part of the first layer's rows, or an empty one if there are none.
fn sketch_panels<'a>(
    canvas: &mut Canvas<'a>,
    layers: &'a [Layer],
    baselines: &'a [Option<Baselines>],
) -> Result<Vec<PanelSketch>> {
    let frame = &canvas.spec.frame;
    let first = &layers[0];
    let parts = canvas
        .arrangement
        .parts(&first.table, &frame.panel, &first.rows, first.table.ordered)
        .map_err(canvas.at("panel"))?;
    if parts.is_empty() {
        canvas.warnings.say(Code::EmptyFigure, format!("the figure `{}` has no rows to show", canvas.chosen.name));
        return Ok(vec![sketch_panel(canvas, &layers[..1], baselines, |_| &[])?]);
    }
    for layer in layers.iter().filter(|layer| layer.rows.is_empty()) {
        let help = "without a `from` of its own, a layer has only rows that the figure's `where` keeps";
        let place = canvas.recipe.place_in_layer(&canvas.chosen.name, layer.at, "");
        canvas.warnings.add(canvas.warning(Code::EmptyFigure, "has a layer with no rows to show", help).at(&place));
    }
    let most = frame.max_panels;
    if parts.len() > most {
        canvas.caveat(format!("Only the first {most} of {} panels are shown.", parts.len()));
        let what = format!("shows {most} of its {} panels", parts.len());
        canvas.warn(Code::NotShown, &what, "choose some with `where`, or raise `max_panels`");
    }
    let mut sketches = Vec::new();
    for part in parts.iter().take(most) {
        canvas.start_panel(&first.table, part);
        sketches.push(sketch_panel(canvas, layers, baselines, |layer| layer.rows_beside(&first.table, part.rows[0]))?);
    }
    Ok(sketches)
}

fn sketch_panel<'a>(
    canvas: &mut Canvas<'a>,
    layers: &'a [Layer],
    baselines: &'a [Option<Baselines>],
    rows_of: impl Fn(&'a Layer) -> &'a [u32],
) -> Result<PanelSketch> {
    let refers_to_points = layers.iter().any(|layer| matches!(layer.spec.kind, Kind::Arrow(_) | Kind::Ideal(_)));
    let blank = || Sketch { plotted: refers_to_points.then(Vec::new), ..Sketch::default() };
    let mut panel = PanelSketch { title: canvas.title.clone(), left: blank(), right: None };
    panel.left.y.guides.extend(canvas.spec.frame.reference);
    for (layer, baselines) in layers.iter().zip(baselines) {
        (canvas.layer, canvas.baselines) = (layer, baselines.as_ref());
        let drawn = match layer.spec.own.axis {
            Side::Left => kinds::draw(canvas, rows_of(layer), &mut panel.left),
            Side::Right => {
                let right = panel.right.get_or_insert_with(blank);
                right.x = std::mem::take(&mut panel.left.x);
                let drawn = kinds::draw(canvas, rows_of(layer), right);
                if let (Some(quantity), Some(name)) = (&mut right.y.quantity, &layer.spec.own.name) {
                    quantity.name.clone_from(name);
                }
                panel.left.x = std::mem::take(&mut right.x);
                drawn
            }
        };
        drawn.map_err(canvas.at(""))?;
    }
    Ok(panel)
}
