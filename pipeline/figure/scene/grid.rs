//! The panels of a page in rows and columns, with their plot areas in line.

use super::axes::Frame;
use super::bar_labels::BarLabels;
use super::ink::Ink;
use super::legend::Entries;
use super::sizes::{self, TypeSizes};
use super::text::{Align, LINE, Text};
use super::wrap::{shorten_all, wrap};
use super::{Part, Scene, labels, marks};
use crate::figure::{Figure, Panel, Point};
use crate::recipe::Legend;
use crate::text::Phrase;

const BETWEEN_COLUMNS: f64 = 7.0;
const BETWEEN_ROWS: f64 = 6.0;
const NARROWEST_PLOT: f64 = 30.0;
/// Margins depend on the ticks that fit, and those on the margins.
const MOST_ROUNDS: usize = 5;

/// What a column's panels need to the left and the right of their plot areas.
#[derive(Clone, Copy, Default)]
struct Margins {
    left: f64,
    right: f64,
}

pub struct Grid<'a> {
    figure: &'a Figure,
    panels: &'a [Panel],
    width: f64,
    across: usize,
    sizes: TypeSizes,
}

impl<'a> Grid<'a> {
    pub fn new(figure: &'a Figure, panels: &'a [Panel], width: f64) -> Self {
        Self { figure, panels, width, across: sizes::across(figure, width), sizes: sizes::type_sizes(figure) }
    }

    /// Panels without an aspect of their own are as tall as the tallest in their row.
    fn frame(&self, nth: usize, plot_width: f64) -> Frame {
        let rows = self.panels.len().div_ceil(self.across);
        let size_of = |panel: &Panel| sizes::plot_size(self.figure, panel, plot_width, rows);
        let panel = &self.panels[nth];
        let [width, mut height] = size_of(panel);
        if panel.aspect.is_none() {
            let row = self.panels.iter().skip(nth - nth % self.across).take(self.across);
            height = row.map(|panel| size_of(panel)[1]).fold(height, f64::max);
        }
        let labels_y = !panel.shares_y || nth.is_multiple_of(self.across);
        let mut frame = Frame::new([width, height], self.sizes);
        frame.add_ticks(panel, 0.45 * self.width / self.across as f64, labels_y);
        frame.claim_for(Part::Axes { panel: nth });
        BarLabels::new(self.figure, panel, frame.plot, self.sizes.label).add_to(&mut frame);
        frame.claim_for(Part::Labels { panel: nth });
        frame.add_titles(panel, labels_y);
        frame
    }

    /// With plot areas as wide as the page allows.
    fn frames(&self) -> (Vec<Frame>, Vec<Margins>) {
        let spare = self.width - BETWEEN_COLUMNS * (self.across - 1) as f64;
        let mut plot_width = (spare / self.across as f64 - 25.0).max(NARROWEST_PLOT);
        let mut round = 0;
        loop {
            let frames: Vec<Frame> = (0..self.panels.len()).map(|nth| self.frame(nth, plot_width)).collect();
            let mut margins = vec![Margins::default(); self.across];
            for (nth, Frame { scene, plot, .. }) in frames.iter().enumerate() {
                let column = &mut margins[nth % self.across];
                column.left = column.left.max(plot.left - scene.bounds.left);
                column.right = column.right.max(scene.bounds.right - plot.right);
            }
            let taken: f64 = margins.iter().map(|margins| margins.left + margins.right).sum();
            let possible = ((spare - taken) / self.across as f64).max(NARROWEST_PLOT);
            round += 1;
            // After the second round it only narrows, so that it comes to rest.
            let is_settled = possible > plot_width - 0.01 && (round > 2 || possible < plot_width + 0.5);
            if is_settled || round == MOST_ROUNDS {
                return (frames, margins);
            }
            plot_width = if round > 2 { (possible - 1.0).max(NARROWEST_PLOT) } else { possible };
        }
    }

    /// Takes the legend, if it finds room in the plot.
    fn fill(&self, nth: usize, frame: Frame, legend: &mut Option<(&Entries, Legend)>) -> Scene {
        let panel = &self.panels[nth];
        let Frame { mut scene, mut in_front, plot, .. } = frame;
        scene.drawings.extend(marks::draw(self.figure, panel, nth, plot));
        scene.drawings.append(&mut in_front);
        if panel.labels.is_empty() && legend.is_none() {
            return scene;
        }
        let mut ink = Ink::of(panel, plot);
        // A corner that the recipe names comes before the labels, and a free corner after them.
        legend.take_if(|(entries, place)| {
            *place != Legend::Auto && entries.add_inside(&mut scene, plot, &mut ink, *place)
        });
        let first_label = scene.texts.len();
        labels::add(&mut scene, self.figure, panel, plot, &ink, self.sizes.label);
        Part::Labels { panel: nth }.claim(&mut [], &mut scene.texts[first_label..]);
        legend.take_if(|(entries, place)| {
            self.panels.len() == 1 && entries.add_inside(&mut scene, plot, &mut ink, *place)
        });
        scene
    }

    /// Lines that are centred on the plot as far as the cell allows. `top` gives the top from their height.
    fn caption(&self, cell: &mut Scene, lines: &[Phrase], top: impl Fn(f64) -> f64) {
        let size = self.sizes.title;
        let top = top(lines.len() as f64 * LINE * size);
        let centre = cell.plot_areas[0].centre().x;
        for (nth, line) in lines.iter().enumerate() {
            let text = Text::new(line, size);
            let x = centre.min(cell.bounds.right - text.room / 2.0).max(cell.bounds.left + text.room / 2.0);
            cell.write(text.at(Point::new(x, top + nth as f64 * LINE * size), Align::Middle, Align::Start));
        }
    }

    /// The cells of a row have their plots' tops in line, and their titles and subcaptions too.
    fn row(&self, mut cells: Vec<Scene>, panels: &[Panel], titles: &[Phrase]) -> Scene {
        let size = self.sizes.title;
        let top = cells.iter().map(|cell| cell.bounds.top).fold(0.0, f64::min);
        let bottom = cells.iter().map(|cell| cell.bounds.bottom).fold(0.0, f64::max);
        for ((cell, panel), title) in cells.iter_mut().zip(panels).zip(titles) {
            let room = cell.bounds.width();
            self.caption(cell, &wrap(title, size, room, 4), |height| top - height);
            self.caption(cell, &wrap(&panel.subcaption, size, room, 6), |_| bottom + 3.0);
        }
        let mut row = Scene::default();
        let mut left = 0.0;
        for cell in cells {
            let bounds = cell.bounds;
            row.insert(cell, left, bounds.top);
            left += bounds.width() + BETWEEN_COLUMNS;
        }
        row
    }

    pub fn draw(&self, legend: &mut Option<(&Entries, Legend)>) -> Scene {
        let (frames, margins) = self.frames();
        let plot_width = frames.iter().map(|frame| frame.plot.width()).fold(0.0, f64::max);
        let mut cells = Vec::new();
        for (nth, frame) in frames.into_iter().enumerate() {
            let mut cell = self.fill(nth, frame, legend);
            let Margins { left, right } = margins[nth % self.across];
            cell.bounds.left = cell.bounds.left.min(-left);
            cell.bounds.right = cell.bounds.right.max(plot_width + right);
            cells.push(cell);
        }
        let narrowest = cells.iter().map(|cell| cell.bounds.width()).fold(self.width, f64::min);
        let titles: Vec<&Phrase> = self.panels.iter().map(|panel| &panel.title).collect();
        let titles = shorten_all(&titles, self.sizes.title, 2.5 * narrowest);

        let mut scene = Scene::default();
        let mut top = 0.0;
        for (panels, titles) in self.panels.chunks(self.across).zip(titles.chunks(self.across)) {
            scene.insert(self.row(cells.drain(..panels.len()).collect(), panels, titles), 0.0, top);
            top = scene.bounds.bottom + BETWEEN_ROWS;
        }
        scene
    }
}
