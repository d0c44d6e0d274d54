//! From a sketch to marks in the unit square, once its scales are fitted.

use indexmap::IndexMap;

use super::clip;
use super::fit::{Extent, Fitted, Settings};
use super::model::{Anchor, ColourBar, Label, Mark, Need, Paint, Panel, Point, Shape, error_bar, path, rectangle};
use super::sketch::{BarEnd, Function, START, Sketch, Tile};
use crate::recipe::Colour;

/// Half the width of an error bar's cap, as a part of the panel's.
const CAP: f64 = 0.008;
const FUNCTION_STEPS: u32 = 96;

/// Whether a mark's points are measured values.
fn is_datum(shape: Shape) -> bool {
    matches!(shape, Shape::Points | Shape::Bubble(_) | Shape::Line | Shape::Curve)
}

impl Sketch {
    /// What its x and y scales have to show.
    pub fn extents(&self, settings: [&Settings; 2]) -> [Extent; 2] {
        let [along, up] = settings.map(|settings| settings.transform);
        let [mut x, mut y] = [Extent::default(); 2];
        let mut add = |point: &Point, is_datum: bool| {
            x.add(along, point.x, is_datum);
            y.add(up, point.y, is_datum);
        };
        for mark in &self.marks {
            for point in mark.paths.iter().flatten() {
                add(point, is_datum(mark.shape));
            }
        }
        for point in self.error_bars.iter().flat_map(|(_, bars)| bars).flatten() {
            add(point, false);
        }
        for label in &self.labels {
            if let Anchor::Near(point) = &label.anchor {
                add(point, true);
            }
        }
        for &guide in &self.x.guides {
            x.add(along, guide, false);
        }
        for guide in self.y.guides.iter().copied().chain(self.functions.iter().filter_map(|function| function.cap)) {
            y.add(up, guide, false);
        }
        for end in &self.bar_ends {
            y.add(up, end.value, true);
            y.has_feet |= end.foot == START;
        }
        x.has_bubbles = self.marks.iter().any(|mark| matches!(mark.shape, Shape::Bubble(_)));
        y.has_bubbles = x.has_bubbles;
        [x, y]
    }
}

pub struct Placer<'a> {
    pub x: &'a Fitted,
    pub y: &'a Fitted,
    pub is_on_right_axis: bool,
    pub panel: &'a mut Panel,
    pub outside: &'a mut Outside,
}

/// How many points, distributions, lines or cells lie past the limits of the scales, by that word.
pub type Outside = IndexMap<&'static str, usize>;

impl Placer<'_> {
    fn count_outside(&mut self, noun: &'static str, count: usize) {
        if count > 0 {
            *self.outside.entry(noun).or_default() += count;
        }
    }

    fn point(&self, point: Point, is_datum: bool) -> Point {
        Point { x: self.x.fraction(point.x, is_datum), y: self.y.fraction(point.y, is_datum), ..point }
    }

    /// `mark` is in fractions already. Its guides join the panel's first mark.
    fn add(&mut self, mark: Mark) {
        let mut paths = Vec::new();
        for mut points in mark.paths.into_iter().filter(|points| !points.is_empty()) {
            if is_datum(mark.shape) {
                let outside = points.iter().filter(|point| point.datum.is_some() && !clip::is_inside(point));
                self.count_outside("point", outside.count());
            } else if mark.shape == Shape::Body {
                self.count_outside("distribution", usize::from(!points.iter().all(clip::is_inside)));
            }
            match mark.shape {
                Shape::Points | Shape::Bubble(_) => {
                    points.retain(clip::is_inside);
                    paths.push(points);
                }
                shape if shape.is_closed() => paths.extend(clip::outline(points)),
                _ => paths.extend(clip::line(points)),
            }
        }
        match self.panel.marks.first_mut() {
            Some(guides) if mark.shape == Shape::Guide && mark.paint == Paint::GUIDE && !self.is_on_right_axis => {
                guides.paths.append(&mut paths)
            }
            _ => self.panel.marks.push(Mark { paths, is_on_right_axis: self.is_on_right_axis, ..mark }),
        }
    }

    fn add_guides(&mut self, sketch: &Sketch) {
        let on = |fitted: &Fitted, guides: &[f64]| -> Vec<f64> {
            guides.iter().map(|&guide| fitted.fraction(guide, false)).chain(fitted.edges()).collect()
        };
        let mut guides: Vec<Vec<Point>> =
            on(self.x, &sketch.x.guides).into_iter().map(|at| path(&[(at, 0.0), (at, 1.0)])).collect();
        guides.extend(on(self.y, &sketch.y.guides).into_iter().map(|at| path(&[(0.0, at), (1.0, at)])));
        if sketch.diagonal {
            guides.push(self.graph(|x| x));
        }
        self.add(Mark::new(Shape::Guide, Paint::GUIDE, guides));
    }

    /// Without the points that lie on a straight line between their neighbours.
    fn graph(&self, function: impl Fn(f64) -> f64) -> Vec<Point> {
        let mut points: Vec<Point> = Vec::new();
        for step in 0..=FUNCTION_STEPS {
            let x = f64::from(step) / f64::from(FUNCTION_STEPS);
            let y = function(self.x.value_at(x));
            if !y.is_finite() {
                continue;
            }
            let point = Point::new(x, self.y.fraction_of_line(y));
            if let [.., a, b] = points[..]
                && ((b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x)).abs() < 1e-9
            {
                points.pop();
            }
            points.push(point);
        }
        points
    }

    fn add_function(&mut self, function: Function) {
        let mut pieces = clip::line(self.graph(|x| function.at(x)));
        self.count_outside("line", usize::from(pieces.is_empty()));
        if let Some(first) = pieces.first_mut().and_then(|piece| piece.first_mut()) {
            first.datum = Some(function.datum);
        }
        if let (Some(text), Some(piece)) = (function.label, pieces.first()) {
            self.panel.labels.push(Label { text, anchor: Anchor::Along(piece.clone()), paint: function.mark.paint });
        }
        self.add(Mark { paths: pieces, ..function.mark });
    }

    fn add_error_bars(&mut self, paint: Paint, bars: &[[Point; 2]]) {
        let mut strokes = Vec::new();
        for ends in bars {
            let [low, high] = ends.map(|end| self.point(end, false));
            strokes.push(error_bar(low.x, CAP, [low.y, high.y]));
        }
        self.add(Mark::new(Shape::Stroke, paint, strokes));
    }

    /// A bar that the axis cuts off shows a break and its true value.
    fn add_bar_end(&mut self, end: BarEnd) {
        let corner = |side: usize, value: f64| self.point(Point::new(end.edges[side], value), false);
        let clamped = |point: Point| Point::new(point.x.clamp(0.0, 1.0), point.y.clamp(0.0, 1.0));
        let foot = clamped(corner(0, end.foot));
        let is_cut = !clip::is_on_scale(corner(1, end.value).y);
        let bar = [foot, clamped(corner(1, end.reach))];
        if !clip::is_on_scale(corner(0, end.foot).towards(corner(1, end.foot), 0.5).x) {
            return;
        }
        if is_cut && bar[0].y != bar[1].y {
            self.panel.breaks.push(bar);
        }
        if let Some(text) = if is_cut { Some(end.label_if_cut) } else { end.label } {
            self.panel.labels.push(Label {
                text,
                anchor: Anchor::Beyond { bar, need: if is_cut { Need::Always } else { end.need } },
                paint: Paint::BLACK,
            });
        }
    }

    /// A label goes with a point that is off the panel.
    fn add_label(&mut self, mut label: Label) {
        let is_of_point = matches!(label.anchor, Anchor::Near(_) | Anchor::On(_));
        let needs_all = is_of_point || matches!(label.anchor, Anchor::Along(_));
        for point in label.anchor.points_mut() {
            *point = self.point(*point, is_of_point);
            if needs_all && !clip::is_inside(point) {
                return;
            }
            (point.x, point.y) = (point.x.clamp(0.0, 1.0), point.y.clamp(0.0, 1.0));
        }
        self.panel.labels.push(label);
    }

    /// A cell without a value is crossed out, so that it is not taken for a pale one.
    pub fn add_tiles(&mut self, tiles: Vec<Tile>, scale: &Fitted, bar: &ColourBar) {
        let mut by_colour: IndexMap<Colour, Vec<Vec<Point>>> = IndexMap::new();
        let mut crossed = Vec::new();
        for Tile { centre, value, label } in tiles {
            let corners = [-0.5, 0.5].map(|half| self.point(Point::new(centre.x + half, centre.y + half), false));
            let Some(value) = value else {
                crossed.push(corners.to_vec());
                continue;
            };
            let fraction = scale.fraction(value, true);
            self.count_outside("cell", usize::from(!clip::is_on_scale(fraction)));
            let colour = bar.colour_at(fraction);
            by_colour.entry(colour).or_default().push(rectangle(
                corners.map(|at| at.x),
                corners.map(|at| at.y),
                centre.datum,
            ));
            if let Some(text) = label {
                self.panel.labels.push(Label { text, anchor: Anchor::Centre(corners), paint: Paint::Ink(colour) });
            }
        }
        for (colour, outlines) in by_colour {
            self.add(Mark::new(Shape::Cell, Paint::Ink(colour), outlines));
        }
        self.add(Mark::new(Shape::Stroke, Paint::GUIDE, crossed));
    }

    pub fn add_sketch(&mut self, sketch: Sketch) {
        self.add_guides(&sketch);
        for (paint, bars) in &sketch.error_bars {
            self.add_error_bars(*paint, bars);
        }
        for mut mark in sketch.marks {
            for point in mark.paths.iter_mut().flatten() {
                *point = self.point(*point, is_datum(mark.shape));
            }
            self.add(mark);
        }
        for function in sketch.functions {
            self.add_function(function);
        }
        for end in sketch.bar_ends {
            self.add_bar_end(end);
        }
        for label in sketch.labels {
            self.add_label(label);
        }
    }
}

/// Puts x down the side.
pub fn transpose(panel: &mut Panel) {
    let of_marks = panel.marks.iter_mut().flat_map(|mark| &mut mark.paths).flatten();
    let of_labels = panel.labels.iter_mut().flat_map(|label| label.anchor.points_mut());
    for point in of_marks.chain(of_labels).chain(panel.breaks.iter_mut().flatten()) {
        (point.x, point.y) = (point.y, point.x);
    }
    std::mem::swap(&mut panel.x, &mut panel.y);
    panel.is_transposed = true;
}
