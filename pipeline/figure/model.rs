//! A figure as it is drawn: panels with two axes and some marks. pgfplots and SVG both write this.

use crate::data::Table;

pub struct Figure {
    pub name: String,
    pub caption: Option<String>,
    pub notes: Vec<String>,
    pub panels: Vec<Panel>,
    /// Panels side by side.
    pub across: usize,
    pub series: Vec<Series>,
    /// The numbers that the figure computed, such as a box's quartiles.
    pub numbers: Option<Table>,
    pub legend_inside: bool,
    pub own_pdf: bool,
}

pub struct Series {
    pub name: String,
    /// Empty if it needs no entry in the legend.
    pub label: String,
    pub style: Style,
    /// What its entry in the legend shows.
    pub shape: Shape,
}

/// A position in the lists of colours, markers and dashes. Their lengths share no factor, so styles repeat late.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style(pub usize);

/// Okabe and Ito's colours for the colour-blind, less yellow, with dark and light ones in turn.
const COLOURS: [&str; 7] = ["0072B2", "E69F00", "009E73", "CC79A7", "000000", "56B4E9", "D55E00"];

#[derive(Clone, Copy)]
pub enum Marker {
    Circle,
    Square,
    Triangle,
    Diamond,
    Cross,
    Plus,
}

impl Style {
    pub fn colour(self) -> &'static str {
        COLOURS[self.0 % COLOURS.len()]
    }

    /// The marker, and whether it is filled.
    pub fn marker(self) -> (Marker, bool) {
        use Marker::{Circle, Cross, Diamond, Plus, Square, Triangle};
        let at = self.0 % 10;
        ([Circle, Square, Triangle, Diamond, Cross, Circle, Square, Triangle, Diamond, Plus][at], at < 4)
    }

    /// Lengths of stroke and gap; none for a solid line.
    pub fn dashes(self) -> &'static [u8] {
        [&[][..], &[4, 2], &[1, 1]][self.0 / COLOURS.len() % 3]
    }

    /// Which of five hatchings tells its areas apart in grey; 0 is none.
    pub fn hatching(self) -> usize {
        self.0 % 5
    }
}

pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    /// Height over width; `None` if the height follows from the categories down the side.
    pub aspect: Option<f64>,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Default)]
pub struct Axis {
    pub label: String,
    pub log: bool,
    pub min: f64,
    pub max: f64,
    pub ticks: Vec<(f64, String)>,
    pub is_categorical: bool,
}

impl Axis {
    /// Where a value lies, from 0 to 1.
    pub fn fraction(&self, value: f64) -> f64 {
        if self.log {
            (value / self.min).ln() / (self.max / self.min).ln()
        } else {
            (value - self.min) / (self.max - self.min)
        }
    }

    pub fn longest_tick(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Points,
    /// With markers on some of its points.
    Line,
    /// Thin and bare: a whisker, an error bar or a guide.
    Stroke,
    /// A filled outline: a bar, a box or a span.
    Rectangle,
    Band,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Paint {
    /// A position in `Figure::series`.
    Series(usize),
    Black,
    /// Grey and dashed.
    Guide,
}

pub struct Mark {
    pub shape: Shape,
    pub paint: Paint,
    /// Each is drawn without lifting the pen.
    pub paths: Vec<Vec<Point>>,
}

#[derive(Clone, Default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// What it stands for, such as its benchmark.
    pub name: Option<Box<str>>,
    pub bubble: Option<Box<Bubble>>,
}

#[derive(Clone)]
pub struct Bubble {
    /// In points.
    pub radius: f64,
    pub text: String,
}

impl Point {
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, ..Self::default() }
    }

    pub fn named(x: f64, y: f64, name: String) -> Self {
        Self { name: Some(name.into()), ..Self::new(x, y) }
    }
}

impl Mark {
    pub fn new(shape: Shape, paint: Paint, paths: Vec<Vec<Point>>) -> Self {
        Self { shape, paint, paths }
    }

    pub fn len(&self) -> usize {
        self.paths.iter().map(Vec::len).sum()
    }

    /// Every how many points a line has a marker.
    pub fn marker_step(&self) -> usize {
        let are_all_data = || self.paths.iter().flatten().all(|point| point.name.is_some());
        if self.len() <= 30 && are_all_data() { 1 } else { (self.len() / 8).max(1) }
    }
}

pub fn path(points: &[(f64, f64)]) -> Vec<Point> {
    points.iter().map(|&(x, y)| Point::new(x, y)).collect()
}

pub fn rectangle([left, right]: [f64; 2], [bottom, top]: [f64; 2], name: String) -> Vec<Point> {
    let mut corners = path(&[(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]);
    corners[0].name = Some(name.into());
    corners
}
