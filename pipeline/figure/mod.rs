//! `[figure]`: each kind turns rows into marks, in one model of panels and axes.

mod axes;
mod canvas;
mod categories;
mod estimate;
mod gaps;
mod kinds;
mod model;
mod styles;
mod thin;

use self::canvas::Canvas;
pub use self::model::*;
pub use self::styles::assign_styles;
use crate::analyze::arrange::{self, Arrangement, Part};
use crate::analyze::{Chosen, Remedy};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, counted};
use crate::data::TableBuilder;
use crate::recipe::{Audit, Recipe};

pub fn lay_out(recipe: &Recipe, chosen: &Chosen, warnings: &mut Warnings) -> Result<Figure> {
    let Chosen { name, table, .. } = chosen;
    let spec = &recipe.figure[name];
    let at = |key| move |error: Diagnostic| error.at(&recipe.place(&["figure", name, key]));
    let mut rows = chosen.rows.clone();
    if let Some(by) = &spec.display.sort {
        arrange::sort(table, by, &mut rows).map_err(at("sort"))?;
    }
    let arrangement = Arrangement::new(recipe, &spec.display);
    let parts = arrangement.parts(table, &spec.frame.panel, &rows, table.ordered).map_err(at("panel"))?;

    kinds::check_keys(&spec.kind, table, &mut Audit { recipe, heading: "figure", name, warnings })?;
    if chosen.comparison.is_none() {
        chosen.outcomes.warn_of_doubts(table, |_| rows.clone(), Remedy::Solved, warnings);
        let axes: Vec<_> = spec.axes().into_iter().filter_map(|name| table.find(name)).collect();
        let mut measured = rows.clone();
        measured.retain(|&row| axes.iter().all(|column| !column.get(row).is_null()));
        chosen.outcomes.warn_of_blanks(table, &measured, warnings);
    }
    let mut canvas = Canvas::new(recipe, chosen, &arrangement, warnings);
    let mut panels = draw_panels(&mut canvas, &parts)?;
    if canvas.undrawn > 0 {
        canvas.note(format!("Not drawn: {} that failed or had no value.", counted(canvas.undrawn, "row")));
    }
    if thin::thin(&mut panels) {
        canvas.note("Points that cover each other are drawn once.");
    }

    let of_columns = spec.axes().into_iter().filter_map(|name| table.find(name)?.note.clone());
    let notes = chosen.note.iter().cloned().chain(canvas.notes).chain(of_columns).chain(table.notes.iter().cloned());
    let series = |(name, shape): (String, Shape)| Series {
        label: arrangement.label(&name),
        name,
        style: Style::default(),
        shape,
    };
    Ok(Figure {
        name: name.clone(),
        caption: chosen.caption.clone(),
        notes: arrange::distinct(notes),
        across: usize::from(spec.frame.across).min(panels.len()),
        panels,
        series: canvas.series.into_iter().map(series).collect(),
        numbers: canvas.numbers.map(TableBuilder::finish),
        legend_inside: spec.frame.legend_inside,
        own_pdf: spec.frame.pdf == Some(true),
    })
}

/// A panel for each part, or an empty one if there are none.
fn draw_panels(canvas: &mut Canvas, parts: &[Part]) -> Result<Vec<Panel>> {
    let frame = &canvas.spec.frame;
    let name = &canvas.chosen.name;
    if parts.is_empty() {
        canvas.warnings.say(Code::EmptyFigure, format!("the figure `{name}` has no rows to show"));
        return Ok(vec![kinds::sketch(canvas, &[])?.into_panel(String::new(), frame.aspect)]);
    }
    let most = frame.max_panels;
    if parts.len() > most {
        canvas.note(format!("Only the first {most} of {} panels are shown.", parts.len()));
        let warning =
            Diagnostic::new(Code::NotShown, format!("the figure `{name}` shows {most} of its {} panels", parts.len()));
        canvas.warnings.add(warning.help("choose some with `where`, or raise `max_panels`"));
    }
    let mut panels = Vec::new();
    for part in parts.iter().take(most) {
        canvas.start_panel(part);
        let sketch = kinds::sketch(canvas, &part.rows)?;
        if sketch.has_negatives_on_log_axis() {
            canvas.warn_of_negatives();
        }
        panels.push(sketch.into_panel(canvas.title.clone(), frame.aspect));
    }
    Ok(panels)
}
