//! One page of a figure: its panels, its legend, and what has to be said under them.

use super::grid::Grid;
use super::legend::Entries;
use super::text::{Align, LINE, Text};
use super::wrap::wrap;
use super::{Rect, Scene, sizes};
use crate::figure::{Figure, Panel, Point};
use crate::recipe::Legend;
use crate::text::Phrase;

const GAP: f64 = 3.0;
/// Around the page, so that no stroke is cut.
const BORDER: f64 = 0.5;

/// Where a legend above or below starts: centred on the plots, as far as the page allows.
fn centred(scene: &Scene, legend: &Scene) -> f64 {
    let plots = scene.plot_areas.iter().fold(scene.plot_areas[0], |all, &plot| all.with(plot));
    let width = legend.bounds.width();
    if width > scene.bounds.width() {
        return scene.bounds.centre().x - width / 2.0;
    }
    (plots.centre().x - width / 2.0).min(scene.bounds.right - width).max(scene.bounds.left)
}

fn add_caveats(scene: &mut Scene, figure: &Figure) {
    let size = sizes::type_sizes(figure).label;
    let Rect { left, bottom, .. } = scene.bounds;
    for (nth, line) in
        wrap(&Phrase::join(figure.caveats.clone(), " "), size, scene.bounds.width(), 12).iter().enumerate()
    {
        scene.write(Text::new(line, size).at(
            Point::new(left, bottom + GAP + nth as f64 * LINE * size),
            Align::Start,
            Align::Start,
        ));
    }
}

/// `panels` are those of one page. The scene is wider than `width` only if its texts leave no room for a plot.
/// A picture that stands alone `has_caveats`: it has to say itself what is missing from it.
pub fn lay_out(figure: &Figure, panels: &[Panel], width: f64, has_caveats: bool) -> Scene {
    let width = width - 2.0 * BORDER;
    let entries = Entries::of(figure, panels, sizes::type_sizes(figure).tick);
    let place = if entries.is_empty() { Legend::None } else { figure.page.legend.unwrap_or_default() };

    let mut scene;
    if place == Legend::Right {
        let legend = entries.table(0.4 * width, 1);
        scene = Grid::new(figure, panels, width - legend.bounds.width() - 2.0 * GAP).draw(&mut None);
        scene.insert(legend, scene.bounds.right + 2.0 * GAP, scene.plot_areas[0].top);
    } else {
        let mut unplaced = (place != Legend::None).then_some((&entries, place));
        scene = Grid::new(figure, panels, width).draw(&mut unplaced);
        if unplaced.is_some() {
            let legend = entries.table(width, usize::MAX);
            let top = if place == Legend::Below {
                scene.bounds.bottom + GAP
            } else {
                scene.bounds.top - legend.bounds.height() - GAP
            };
            let left = centred(&scene, &legend);
            scene.insert(legend, left, top);
        }
    }
    if has_caveats {
        add_caveats(&mut scene, figure);
    }
    scene.drawings.retain(|drawing| drawing.len() > 0);
    scene.bounds = scene.bounds.grown(BORDER);
    scene.shift(-scene.bounds.left, -scene.bounds.top);
    scene
}
