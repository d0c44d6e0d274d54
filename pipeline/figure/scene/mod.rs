//! A figure at one size: all that is drawn, and every text at its place. Lengths are TeX's points; y runs down.

mod axes;
mod bar_labels;
mod drawing;
pub mod font;
mod grid;
mod hatch;
mod ink;
mod labels;
mod legend;
mod marks;
mod names;
mod page;
mod part;
mod sizes;
mod text;
mod wrap;

pub use self::drawing::{Drawing, Fill, Form, Pen, PlotId, Rect, symbol};
pub use self::page::lay_out;
pub use self::part::Part;
pub use self::sizes::{COLUMN, own_width, pages, widths};
pub use self::text::{Align, Text};

#[derive(Clone, Default)]
pub struct Scene {
    /// Around all that it holds. A finished scene starts at 0, 0.
    pub bounds: Rect,
    /// From the back to the front. The plots of a panel follow each other.
    pub drawings: Vec<Drawing>,
    /// In front of the drawings.
    pub texts: Vec<Text>,
    /// The area between the axes of each panel.
    pub plot_areas: Vec<Rect>,
    /// Labels that found no room.
    pub dropped_labels: usize,
}

pub fn dropped_labels(pages: &[Scene]) -> usize {
    pages.iter().map(|scene| scene.dropped_labels).sum()
}

impl Scene {
    fn around(bounds: Rect) -> Self {
        Self { bounds, ..Self::default() }
    }

    /// `text` is known to have room.
    fn write(&mut self, text: Text) {
        if !text.content.is_empty() {
            self.bounds = self.bounds.with(text.rect());
            self.texts.push(text);
        }
    }

    fn is_free(&self, rect: Rect) -> bool {
        !self.texts.iter().any(|text| text.rect().overlaps(rect))
    }

    /// False if another text is in the way.
    fn write_if_free(&mut self, text: Text) -> bool {
        let is_free = self.is_free(text.rect());
        if is_free {
            self.write(text);
        }
        is_free
    }

    fn shift(&mut self, right: f64, down: f64) {
        for rect in self.plot_areas.iter_mut().chain([&mut self.bounds]) {
            *rect = rect.shifted(right, down);
        }
        for point in self.drawings.iter_mut().flat_map(|drawing| &mut drawing.paths).flatten() {
            point.x += right;
            point.y += down;
        }
        for text in &mut self.texts {
            text.shift(right, down);
        }
    }

    /// Puts `part` in front, with the corner of its bounds at `left`, `top`.
    fn insert(&mut self, mut part: Self, left: f64, top: f64) {
        part.shift(left - part.bounds.left, top - part.bounds.top);
        self.bounds = self.bounds.with(part.bounds);
        self.drawings.append(&mut part.drawings);
        self.texts.append(&mut part.texts);
        self.plot_areas.append(&mut part.plot_areas);
        self.dropped_labels += part.dropped_labels;
    }
}
