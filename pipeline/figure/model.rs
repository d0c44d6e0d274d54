//! A figure of no size yet: panels with axes, marks and labels. A place in a panel runs from 0 to 1, up and right.

use std::sync::Arc;

use super::numbers::Sheet;
use super::style::Style;
use crate::recipe::{Colour, Page};
use crate::text::Phrase;

#[derive(Clone, PartialEq)]
pub struct Figure {
    pub name: String,
    pub caption: Option<Phrase>,
    /// The recipe's own.
    pub note: Option<Phrase>,
    /// How it was drawn, which a paper may say elsewhere.
    pub methods: Vec<Phrase>,
    /// What is missing from it, which is always said.
    pub caveats: Vec<Phrase>,
    pub panels: Vec<Panel>,
    pub series: Vec<Series>,
    /// Its series stand on each other, so a legend lists them upwards.
    pub is_stacked: bool,
    pub sheets: Vec<Arc<Sheet>>,
    pub page: Page,
}

#[derive(Clone, PartialEq)]
pub struct Series {
    pub name: String,
    /// Empty if it needs no entry in the legend.
    pub label: Phrase,
    /// Its layer's colour, which no other name has to avoid.
    pub colour: Option<Colour>,
    pub style: Style,
    /// What its entry in the legend shows.
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Panel {
    pub title: Phrase,
    /// Under a subfigure.
    pub subcaption: Phrase,
    pub x: Axis,
    pub y: Axis,
    pub right: Option<Axis>,
    pub colour_bar: Option<ColourBar>,
    /// Height over width, if the recipe or the kind sets it.
    pub aspect: Option<f64>,
    /// Bars grow to the right.
    pub is_transposed: bool,
    /// Its y axis is that of the panel to its left.
    pub shares_y: bool,
    pub marks: Vec<Mark>,
    pub labels: Vec<Label>,
    /// The corners of each bar that the axis cuts off, from its foot to its end.
    pub breaks: Vec<[Point; 2]>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Axis {
    pub title: Phrase,
    /// Choices, from the densest on. An axis of names has one.
    pub tick_sets: Vec<Vec<Tick>>,
    pub minor_ticks: Vec<f64>,
    /// Where 0 lies, if there are values on both sides of it.
    pub zero: Option<f64>,
    pub is_categorical: bool,
    /// The outer level of names.
    pub groups: Vec<TickGroup>,
    /// The values at its two ends; `None` unless it is plainly linear or logarithmic between them.
    pub range: Option<Range>,
    /// The places between which its ticks are plain numbers; `None` for names, dates, formats and decimal commas.
    pub plain_stretch: Option<[f64; 2]>,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Range {
    pub start: f64,
    pub end: f64,
    pub is_log: bool,
}

#[derive(Clone, PartialEq)]
pub struct Tick {
    pub at: f64,
    pub label: Phrase,
    /// It stays when ticks are thinned, as an edge or a summary does.
    pub is_kept: bool,
}

#[derive(Clone, PartialEq)]
pub struct TickGroup {
    pub from: f64,
    pub to: f64,
    pub label: Phrase,
}

#[derive(Clone, PartialEq)]
pub struct ColourBar {
    pub axis: Axis,
    /// At even distances.
    pub colours: Vec<Colour>,
    /// Where on the bar the middle colour lies. The end that is further from there has its full colour.
    pub middle: f64,
}

impl ColourBar {
    pub fn colour_at(&self, fraction: f64) -> Colour {
        let steps = self.colours.len() - 1;
        let reach = self.middle.max(1.0 - self.middle);
        let position = (0.5 + (fraction.clamp(0.0, 1.0) - self.middle) / (2.0 * reach)) * steps as f64;
        let below = (position as usize).min(steps - 1);
        self.colours[below].towards(self.colours[below + 1], position - below as f64)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Points,
    /// A point of this radius.
    Bubble(f64),
    /// With markers on some of its points.
    Line,
    /// Without markers, and so told apart by its dashes.
    Curve,
    /// Fitted to points.
    Trend,
    /// Thin and bare: a whisker or an error bar.
    Stroke,
    /// Dashed: a limit, a baseline or a diagonal.
    Guide,
    Arrow,
    /// A bar.
    Area,
    /// A box or a violin, pale enough for strokes on it.
    Body,
    Band,
    /// Shading behind all else.
    Span,
    /// Of a heatmap.
    Cell,
}

impl Shape {
    pub fn is_closed(self) -> bool {
        matches!(self, Self::Area | Self::Body | Self::Band | Self::Span | Self::Cell)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Paint {
    /// A position in `Figure::series`.
    Series(usize),
    Ink(Colour),
}

pub const GUIDE_GREY: Colour = Colour(0x555555);

impl Paint {
    pub const BLACK: Self = Self::Ink(Colour::BLACK);
    pub const GUIDE: Self = Self::Ink(GUIDE_GREY);

    pub fn series(self) -> Option<usize> {
        if let Self::Series(at) = self { Some(at) } else { None }
    }
}

#[derive(Clone, PartialEq)]
pub struct Mark {
    pub shape: Shape,
    pub paint: Paint,
    /// Each is drawn without lifting the pen.
    pub paths: Vec<Vec<Point>>,
    /// The points that are not drawn, as others cover them; `None` if they were not kept.
    pub covered: Option<Vec<Point>>,
    pub is_on_right_axis: bool,
}

/// A row of one of the figure's sheets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Datum {
    pub sheet: u32,
    pub record: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// What it stands for; an outline has this in its first point.
    pub datum: Option<Datum>,
}

#[derive(Clone, PartialEq)]
pub struct Label {
    pub text: Phrase,
    pub anchor: Anchor,
    /// Of the mark that it belongs to.
    pub paint: Paint,
}

/// How much a label matters, from the most on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// It is the true value of a bar that is cut off.
    Always,
    Asked,
    /// Nobody asked for it, so nobody is told if it has no room.
    IfRoom,
}

#[derive(Clone, PartialEq)]
pub enum Anchor {
    /// Past the end of a bar, given by its corners from its foot on.
    Beyond {
        bar: [Point; 2],
        need: Need,
    },
    /// In a bar or a segment; if it has no room there, past the end of the stack.
    Inside {
        bar: [Point; 2],
        stack: [Point; 2],
    },
    /// In a cell, given by two corners.
    Centre([Point; 2]),
    /// On a bubble.
    On(Point),
    Near(Point),
    /// Beside the middle of an arrow.
    Halfway([Point; 2]),
    /// At an edge of a span, given by two corners.
    Within([Point; 2]),
    /// Beside any part of a line.
    Along(Vec<Point>),
}

impl Anchor {
    pub fn points_mut(&mut self) -> Vec<&mut Point> {
        match self {
            Self::Beyond { bar, .. } | Self::Centre(bar) | Self::Halfway(bar) | Self::Within(bar) => {
                bar.iter_mut().collect()
            }
            Self::Inside { bar, stack } => bar.iter_mut().chain(stack).collect(),
            Self::On(point) | Self::Near(point) => vec![point],
            Self::Along(line) => line.iter_mut().collect(),
        }
    }
}

impl Point {
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, datum: None }
    }

    pub fn of(datum: Datum, x: f64, y: f64) -> Self {
        Self { x, y, datum: Some(datum) }
    }

    /// So far on the way to `other`, from 0 to 1.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self::new(self.x + (other.x - self.x) * share, self.y + (other.y - self.y) * share)
    }
}

impl Mark {
    pub fn new(shape: Shape, paint: Paint, paths: Vec<Vec<Point>>) -> Self {
        Self { shape, paint, paths, covered: Some(Vec::new()), is_on_right_axis: false }
    }

    pub fn len(&self) -> usize {
        self.paths.iter().map(Vec::len).sum()
    }
}

pub fn path(points: &[(f64, f64)]) -> Vec<Point> {
    points.iter().map(|&(x, y)| Point::new(x, y)).collect()
}

/// `cap` is how far its two ends reach to each side.
pub fn error_bar(x: f64, cap: f64, [low, high]: [f64; 2]) -> Vec<Point> {
    path(&[(x - cap, low), (x + cap, low), (x, low), (x, high), (x - cap, high), (x + cap, high)])
}

pub fn rectangle([left, right]: [f64; 2], [bottom, top]: [f64; 2], datum: Option<Datum>) -> Vec<Point> {
    let mut corners = path(&[(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]);
    corners[0].datum = datum;
    corners
}
