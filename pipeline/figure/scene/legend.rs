//! The legend: a table of samples and names, and a corner of the plot that it may stand in.

use super::drawing::{Drawing, Fill, Rect};
use super::ink::Ink;
use super::text::{Align, Text, room_for};
use super::wrap::shorten_all;
use super::{Part, Scene, marks};
use crate::figure::{Datum, Figure, Paint, Panel, Point, Series, Shape};
use crate::recipe::{Colour, Legend};
use crate::text::Phrase;

const MOST_ROWS: usize = 16;
/// With more entries, a legend leaves the plot, and with many more its type is smaller.
const MOST_INSIDE: usize = 6;
const MOST_AT_FULL_SIZE: usize = 12;
const AFTER_SAMPLE: f64 = 3.5;
const BETWEEN_COLUMNS: f64 = 7.0;

pub struct Entries<'a> {
    /// The figure's, and those of them that are named here.
    all: &'a [Series],
    series: Vec<&'a Series>,
    size: f64,
    is_stacked: bool,
}

fn sample_width(series: &Series) -> f64 {
    let is_line = |shape: &Shape| !shape.is_closed() && !matches!(shape, Shape::Points | Shape::Bubble(_));
    if series.shapes.iter().any(is_line) { 17.0 } else { 8.0 }
}

/// Draws a series' shapes in `cell`, areas first.
fn add_sample(scene: &mut Scene, series: &Series, cell: Rect) {
    let mut shapes = series.shapes.clone();
    shapes.sort_by_key(|shape| !shape.is_closed());
    let centre = cell.centre();
    for shape in shapes {
        let shape = if matches!(shape, Shape::Bubble(_)) { Shape::Points } else { shape };
        let points = match shape {
            Shape::Points => vec![centre],
            _ if shape.is_closed() => Rect::sized(centre.x - 4.0, centre.y - 3.0, 8.0, 6.0).outline(),
            // A line has markers on the points that stand for something.
            _ => vec![
                Point::new(cell.left, centre.y),
                Point::of(Datum { sheet: 0, record: 0 }, centre.x, centre.y),
                Point::new(cell.right, centre.y),
            ],
        };
        let paths = vec![points];
        let trimming = marks::trimming(shape, series.style, &paths, false);
        for mut drawing in [marks::body(shape, series.style, paths)].into_iter().chain(trimming) {
            for point in drawing.paths.iter_mut().flatten() {
                point.datum = None;
            }
            scene.drawings.push(drawing);
        }
    }
}

impl<'a> Entries<'a> {
    /// The series on a page. One that is drawn on no page, as it has no result, is still named.
    pub fn of(figure: &'a Figure, panels: &[Panel], size: f64) -> Self {
        let drawn = |panels: &[Panel]| {
            let mut is_drawn = vec![false; figure.series.len()];
            for mark in panels.iter().flat_map(|panel| &panel.marks) {
                if let Paint::Series(at) = mark.paint {
                    is_drawn[at] = true;
                }
            }
            is_drawn
        };
        let [here, anywhere] = [drawn(panels), drawn(&figure.panels)];
        let named = figure
            .series
            .iter()
            .enumerate()
            .filter(|&(at, series)| !series.label.is_empty() && (here[at] || !anywhere[at]));
        let mut series: Vec<&Series> = named.map(|(_, series)| series).collect();
        series.sort_by_key(|series| series.shapes == [Shape::Guide]);
        let size = if series.len() > MOST_AT_FULL_SIZE { size - 1.0 } else { size };
        Self {
            all: &figure.series,
            series,
            size,
            is_stacked: figure.is_stacked && !panels.iter().any(|panel| panel.is_transposed),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.series.is_empty()
    }

    /// The width of each column, if the entries fill `count` of them row by row.
    fn columns(&self, names: &[Phrase], count: usize) -> Vec<f64> {
        let sample = self.series.iter().copied().map(sample_width).fold(0.0, f64::max);
        let width = |column: usize| {
            names.iter().skip(column).step_by(count).map(|name| room_for(name, self.size)).fold(0.0, f64::max)
        };
        (0..count).map(|column| sample + AFTER_SAMPLE + width(column) + BETWEEN_COLUMNS).collect()
    }

    /// In as few rows as fit in `room`, of at most `most_columns` entries.
    pub fn table(&self, room: f64, most_columns: usize) -> Scene {
        let sample = self.series.iter().copied().map(sample_width).fold(0.0, f64::max);
        let mut series = self.series.clone();
        let is_column = most_columns == 1;
        if is_column && self.is_stacked {
            series.reverse();
        }
        let share = if is_column || series.len() <= MOST_ROWS { 1.0 } else { 0.5 };
        let labels: Vec<&Phrase> = series.iter().map(|series| &series.label).collect();
        let names = shorten_all(&labels, self.size, share * room - sample - AFTER_SAMPLE - BETWEEN_COLUMNS);
        let fits = |&count: &usize| self.columns(&names, count).iter().sum::<f64>() - BETWEEN_COLUMNS <= room;
        let widest = (1..=most_columns.min(names.len()).min(12)).rev().find(fits).unwrap_or(1);
        let evened = names.len().div_ceil(names.len().div_ceil(widest));
        let count = if fits(&evened) { evened } else { widest };
        let widths = self.columns(&names, count);

        let line = 1.2 * self.size;
        let shown = series.len().min(if is_column { 2 * MOST_ROWS } else { MOST_ROWS * count });
        let mut scene = Scene::default();
        for (nth, (series, name)) in series.iter().zip(&names).take(shown).enumerate() {
            let cell = Rect::sized(widths[..nth % count].iter().sum(), (nth / count) as f64 * line, sample, line);
            add_sample(&mut scene, series, cell);
            scene.bounds = scene.bounds.with(cell);
            scene.write(Text::new(name, self.size).at(
                Point::new(cell.right + AFTER_SAMPLE, cell.centre().y),
                Align::Start,
                Align::Middle,
            ));
            let series = self.all.element_offset(series).expect("it is one of the figure's");
            Part::Legend { series }.claim(&mut scene.drawings, &mut scene.texts);
        }
        if shown < series.len() {
            let rest = Text::new(format!("and {} more", series.len() - shown), self.size);
            scene.write(rest.at(Point::new(0.0, scene.bounds.bottom), Align::Start, Align::Start));
            scene.dropped_labels += series.len() - shown;
        }
        scene
    }

    /// Puts it in a corner of the plot: the given one, or else one without ink. False if there is none with room.
    pub fn add_inside(&self, scene: &mut Scene, plot: Rect, ink: &mut Ink, place: Legend) -> bool {
        let corners: &[[f64; 2]] = match place {
            Legend::UpperLeft => &[[0.0, 0.0]],
            Legend::UpperRight => &[[1.0, 0.0]],
            Legend::LowerLeft => &[[0.0, 1.0]],
            Legend::LowerRight => &[[1.0, 1.0]],
            Legend::Auto if self.series.len() <= MOST_INSIDE => &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
            _ => &[],
        };
        if corners.is_empty() {
            return false;
        }
        let table = self.table(f64::INFINITY, 1);
        let inner = plot.grown(-4.0);
        let [width, height] = [table.bounds.width(), table.bounds.height()];
        for [across, down] in corners {
            let rect = Rect::sized(
                inner.left + across * (inner.width() - width),
                inner.top + down * (inner.height() - height),
                width,
                height,
            );
            let is_clear = place != Legend::Auto || ink.under(rect.grown(2.0)) == 0;
            if is_clear && inner.contains(rect) && scene.is_free(rect) {
                scene.drawings.push(Drawing::areas(
                    vec![rect.grown(1.0).outline()],
                    Fill { colour: Colour::WHITE, opacity: 0.85 },
                    None,
                ));
                ink.cover(rect);
                scene.insert(table, rect.left, rect.top);
                return true;
            }
        }
        false
    }
}
