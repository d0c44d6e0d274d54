//! What frames a panel: spines, ticks, grid lines, the axes' titles and a colour bar.

use super::drawing::{Drawing, Fill, Pen, Rect};
use super::sizes::TypeSizes;
use super::text::{Align, LINE, Text, room_for};
use super::wrap::{shorten, wrap};
use super::{Part, Scene, names};
use crate::figure::{Axis, ColourBar, Panel, Point, Tick, path};
use crate::recipe::Colour;
use crate::text::Phrase;

const TICK: f64 = 2.5;
const MINOR_TICK: f64 = 1.3;
const GAP: f64 = 1.8;
const LONGEST_NUMBER: f64 = 90.0;
const SPINE: Pen = Pen { colour: Colour(0x222222), width: 0.5, dashes: &[] };
const GRID: Pen = Pen { colour: Colour(0xE2E2E2), width: 0.4, dashes: &[] };
const BRACKET: Pen = Pen { colour: Colour(0x888888), width: 0.4, dashes: &[] };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Bottom,
    Left,
    Right,
}

/// One edge of a rectangle, which an axis runs along.
#[derive(Clone, Copy)]
struct Ruler {
    plot: Rect,
    edge: Edge,
}

impl Ruler {
    fn length(self) -> f64 {
        if self.edge == Edge::Bottom { self.plot.width() } else { self.plot.height() }
    }

    /// The point that lies `out` from a place on the axis, away from the plot.
    fn point(self, at: f64, out: f64) -> Point {
        let Point { x, y, .. } = self.plot.place(Point::new(at, at));
        match self.edge {
            Edge::Bottom => Point::new(x, self.plot.bottom + out),
            Edge::Left => Point::new(self.plot.left - out, y),
            Edge::Right => Point::new(self.plot.right + out, y),
        }
    }

    /// How far what is written so far reaches out from the edge.
    fn reach(self, scene: &Scene) -> f64 {
        match self.edge {
            Edge::Bottom => scene.bounds.bottom - self.plot.bottom,
            Edge::Left => self.plot.left - scene.bounds.left,
            Edge::Right => scene.bounds.right - self.plot.right,
        }
    }

    fn label(self, text: Text, at: f64, out: f64) -> Text {
        match self.edge {
            Edge::Bottom => text.at(self.point(at, out), Align::Middle, Align::Start),
            Edge::Left => text.at(self.point(at, out), Align::End, Align::Middle),
            Edge::Right => text.at(self.point(at, out), Align::Start, Align::Middle),
        }
    }

    fn strokes(self, places: &[f64], out: f64) -> Vec<Vec<Point>> {
        places.iter().map(|&at| vec![self.point(at, 0.0), self.point(at, out)]).collect()
    }

    /// The densest ticks that read easily, or else the sparsest.
    fn choose(self, axis: &Axis, size: f64) -> &[Tick] {
        let is_apart = |pair: &[&Tick]| {
            let least = match self.edge {
                Edge::Bottom => (room_for(&pair[0].label, size) + room_for(&pair[1].label, size)) / 2.0 + size,
                Edge::Left | Edge::Right => 0.0,
            };
            (pair[1].at - pair[0].at).abs() * self.length() >= least.max(1.7 * size)
        };
        let is_easy = |ticks: &&Vec<Tick>| {
            let mut plain: Vec<&Tick> = ticks.iter().filter(|tick| !tick.is_kept).collect();
            plain.sort_by(|a, b| a.at.total_cmp(&b.at));
            plain.len() <= if self.edge == Edge::Bottom { 9 } else { 7 } && plain.windows(2).all(is_apart)
        };
        axis.tick_sets.iter().find(is_easy).or(axis.tick_sets.last()).map_or(&[], Vec::as_slice)
    }
}

/// A panel's frame, with the top left corner of its plot area at 0, 0.
pub struct Frame {
    /// Its drawings lie behind the marks.
    pub scene: Scene,
    pub in_front: Vec<Drawing>,
    pub plot: Rect,
    sizes: TypeSizes,
}

impl Frame {
    pub fn new([width, height]: [f64; 2], sizes: TypeSizes) -> Self {
        let plot = Rect::sized(0.0, 0.0, width, height);
        let scene = Scene { plot_areas: vec![plot], ..Scene::around(plot.grown(TICK)) };
        Self { scene, in_front: Vec::new(), plot, sizes }
    }

    /// Gives `part` all that was added since the last one.
    pub fn claim_for(&mut self, part: Part) {
        part.claim(&mut self.scene.drawings, &mut self.scene.texts);
        part.claim(&mut self.in_front, &mut []);
    }

    /// The labels below clear the lowest one at the side.
    fn label_distance(&self, ruler: Ruler) -> f64 {
        if ruler.edge == Edge::Bottom { 0.53 * self.sizes.tick } else { TICK + GAP }
    }

    /// Gives the places of the ticks that are shown.
    fn numbers(&mut self, ruler: Ruler, axis: &Axis, has_labels: bool) -> Vec<f64> {
        let size = self.sizes.tick;
        let mut ticks: Vec<&Tick> = ruler.choose(axis, size).iter().collect();
        ticks.sort_by_key(|tick| !tick.is_kept);
        let mut places = Vec::new();
        for tick in ticks {
            let text = Text::new(shorten(&tick.label, size, LONGEST_NUMBER), size);
            let text = ruler.label(text, tick.at, self.label_distance(ruler));
            let Rect { left, right, .. } = text.rect().grown(if ruler.edge == Edge::Bottom { 1.5 } else { 0.0 });
            if !has_labels {
                places.push(tick.at);
            } else if self.scene.is_free(Rect { left, right, ..text.rect() }) {
                self.scene.write(text);
                places.push(tick.at);
            }
        }
        let mut strokes = ruler.strokes(&places, TICK);
        if ruler.length() > 2.2 * axis.minor_ticks.len() as f64 {
            strokes.extend(ruler.strokes(&axis.minor_ticks, MINOR_TICK));
        }
        self.in_front.push(Drawing::lines(strokes, SPINE));
        places
    }

    fn names_at(&mut self, ruler: Ruler, ticks: &[Tick], out: f64, room: f64) -> Vec<f64> {
        let start = ruler.point(0.0, out);
        match ruler.edge {
            Edge::Bottom => names::below(&mut self.scene, ticks, self.plot, start.y, self.sizes.tick),
            Edge::Left | Edge::Right => {
                names::beside(&mut self.scene, ticks, self.plot, start.x, self.sizes.tick, room)
            }
        }
    }

    /// Ticks show which categories the names belong to, where not all have one.
    fn names(&mut self, ruler: Ruler, axis: &Axis, room: f64) {
        let ticks = axis.tick_sets.first().map_or(&[][..], Vec::as_slice);
        let room = if axis.groups.is_empty() { room } else { 0.6 * room };
        let places = self.names_at(ruler, ticks, self.label_distance(ruler), room);
        if places.len() < ticks.len() {
            self.in_front.push(Drawing::lines(ruler.strokes(&places, TICK), SPINE));
        }
        if axis.groups.is_empty() {
            return;
        }
        let out = ruler.reach(&self.scene) + GAP;
        let mut brackets = Vec::new();
        let mut middles = Vec::new();
        for group in &axis.groups {
            let inset = ((group.to - group.from) * 0.06).clamp(-3.0 / ruler.length(), 3.0 / ruler.length());
            brackets.push(vec![ruler.point(group.from + inset, out), ruler.point(group.to - inset, out)]);
            middles.push(Tick { at: (group.from + group.to) / 2.0, label: group.label.clone(), is_kept: false });
        }
        self.in_front.push(Drawing::lines(brackets, BRACKET));
        self.scene.bounds = self.scene.bounds.with(Rect::around(&[ruler.point(0.0, out)]));
        self.names_at(ruler, &middles, out + GAP, room);
    }

    fn title(&mut self, ruler: Ruler, title: &Phrase) {
        let size = self.sizes.title;
        let mut lines = wrap(title, size, ruler.length() + if ruler.edge == Edge::Bottom { 8.0 } else { 24.0 }, 3);
        if ruler.edge == Edge::Left {
            lines.reverse();
        }
        let out = ruler.reach(&self.scene) + if ruler.edge == Edge::Bottom { GAP } else { 1.5 * GAP };
        for (nth, line) in lines.iter().enumerate() {
            let text = Text::new(line, size).turned(if ruler.edge == Edge::Bottom { 0.0 } else { 90.0 });
            self.scene.write(ruler.label(text, 0.5, out + nth as f64 * LINE * size));
        }
    }

    /// `name_room` is what names at the side may take. A y axis without labels is read from its neighbour's.
    pub fn add_ticks(&mut self, panel: &Panel, name_room: f64, labels_y: bool) {
        let plot = self.plot;
        let mut spines = Vec::new();
        let axes = [(Edge::Left, Some(&panel.y)), (Edge::Bottom, Some(&panel.x)), (Edge::Right, panel.right.as_ref())];
        for (edge, axis) in axes {
            let Some(axis) = axis else { continue };
            let ruler = Ruler { plot, edge };
            let through = -if edge == Edge::Bottom { plot.height() } else { plot.width() };
            if axis.is_categorical {
                self.names(ruler, axis, name_room);
            } else {
                let places = self.numbers(ruler, axis, labels_y || edge != Edge::Left);
                if edge == if panel.is_transposed { Edge::Bottom } else { Edge::Left } {
                    self.scene.drawings.push(Drawing::lines(ruler.strokes(&places, through), GRID));
                    spines.extend(ruler.strokes(axis.zero.as_slice(), through));
                }
            }
            if panel.colour_bar.is_none() {
                spines.push(vec![ruler.point(0.0, 0.0), ruler.point(1.0, 0.0)]);
            }
        }
        self.in_front.push(Drawing::lines(spines, SPINE));
    }

    /// They stand outside all else, so they come last.
    pub fn add_titles(&mut self, panel: &Panel, labels_y: bool) {
        let plot = self.plot;
        self.title(Ruler { plot, edge: Edge::Bottom }, &panel.x.title);
        if labels_y {
            self.title(Ruler { plot, edge: Edge::Left }, &panel.y.title);
        }
        if let Some(axis) = &panel.right {
            self.title(Ruler { plot, edge: Edge::Right }, &axis.title);
        }
        if let Some(bar) = &panel.colour_bar {
            self.add_colour_bar(bar);
        }
    }

    fn add_colour_bar(&mut self, bar: &ColourBar) {
        const STEPS: u32 = 48;
        let strip = Rect::sized(self.scene.bounds.right + 3.0, 0.0, 6.0, self.plot.height());
        for step in 0..STEPS {
            let [from, middle, past] =
                [0.0, 0.5, 1.5].map(|part| ((f64::from(step) + part) / f64::from(STEPS)).min(1.0));
            // Each reaches under the next, so that no seam shows.
            let corners = path(&[(0.0, from), (1.0, past)]).into_iter().map(|corner| strip.place(corner));
            let outline = Rect::around(&Vec::from_iter(corners)).outline();
            self.in_front.push(Drawing::areas(vec![outline], Fill::solid(bar.colour_at(middle)), None));
        }
        self.in_front.push(Drawing::lines(vec![strip.outline()], BRACKET));
        self.scene.bounds = self.scene.bounds.with(strip.grown(TICK));
        let ruler = Ruler { plot: strip, edge: Edge::Right };
        self.numbers(ruler, &bar.axis, true);
        self.title(ruler, &bar.axis.title);
    }
}
