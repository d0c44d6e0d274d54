//! What a scene's pictures are made of.

use super::Part;
use crate::figure::{Point, path};
use crate::recipe::{Colour, Marker};

#[derive(Clone, Copy, Debug, Default)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn sized(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    /// There is at least one point.
    pub fn around(points: &[Point]) -> Self {
        let of_point = |point: &Point| Self::sized(point.x, point.y, 0.0, 0.0);
        points.iter().fold(of_point(&points[0]), |rect, point| rect.with(of_point(point)))
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        self.place(Point::new(0.5, 0.5))
    }

    /// Where a place of a panel lies, if this is its plot area.
    pub fn place(self, point: Point) -> Point {
        Point { x: self.left + point.x * self.width(), y: self.bottom - point.y * self.height(), ..point }
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn shifted(self, right: f64, down: f64) -> Self {
        Self::sized(self.left + right, self.top + down, self.width(), self.height())
    }

    pub fn grown(self, by: f64) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    /// Touching is not overlapping.
    pub fn overlaps(self, other: Self) -> bool {
        let inner = self.grown(-1e-6);
        inner.left < other.right && other.left < inner.right && inner.top < other.bottom && other.top < inner.bottom
    }

    pub fn contains(self, other: Self) -> bool {
        let outer = self.grown(1e-6);
        outer.left <= other.left && other.right <= outer.right && outer.top <= other.top && other.bottom <= outer.bottom
    }

    pub fn outline(self) -> Vec<Point> {
        crate::figure::rectangle([self.left, self.right], [self.bottom, self.top], None)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Lines,
    Outlines,
    /// One at each point.
    Symbols {
        marker: Marker,
        radius: f64,
    },
}

#[derive(Clone, Copy)]
pub struct Fill {
    pub colour: Colour,
    pub opacity: f64,
}

impl Fill {
    pub fn solid(colour: Colour) -> Self {
        Self { colour, opacity: 1.0 }
    }
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub colour: Colour,
    pub width: f64,
    /// Lengths on and off in turn.
    pub dashes: &'static [f64],
}

impl Pen {
    pub fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashes: &[] }
    }
}

/// A mark, by its position among those of a panel of the scene.
#[derive(Clone, Copy)]
pub struct PlotId {
    pub panel: usize,
    pub mark: usize,
}

#[derive(Clone)]
pub struct Drawing {
    pub form: Form,
    pub paths: Vec<Vec<Point>>,
    pub fill: Option<Fill>,
    pub pen: Option<Pen>,
    /// The mark whose points these are, one for one.
    pub plot: Option<PlotId>,
    pub part: Part,
}

impl Drawing {
    pub fn lines(paths: Vec<Vec<Point>>, pen: Pen) -> Self {
        Self { form: Form::Lines, paths, fill: None, pen: Some(pen), plot: None, part: Part::Surround }
    }

    pub fn areas(paths: Vec<Vec<Point>>, fill: Fill, pen: Option<Pen>) -> Self {
        Self { form: Form::Outlines, paths, fill: Some(fill), pen, plot: None, part: Part::Surround }
    }

    pub fn len(&self) -> usize {
        self.paths.iter().map(Vec::len).sum()
    }
}

/// The strokes of a marker at `centre`, in the proportions of pgf's. `None` for a circle.
pub fn symbol(marker: Marker, radius: f64, centre: Point) -> Option<Vec<Vec<Point>>> {
    const SLANT: f64 = std::f64::consts::FRAC_1_SQRT_2;
    let strokes: &[&[(f64, f64)]] = match marker {
        Marker::Circle | Marker::OpenCircle => return None,
        Marker::Square | Marker::OpenSquare => &[&[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)]],
        Marker::Triangle | Marker::OpenTriangle => &[&[(0.0, -1.0), (0.866, 0.5), (-0.866, 0.5), (0.0, -1.0)]],
        Marker::Diamond | Marker::OpenDiamond => &[&[(0.0, -1.0), (0.75, 0.0), (0.0, 1.0), (-0.75, 0.0), (0.0, -1.0)]],
        Marker::Cross => &[&[(-SLANT, -SLANT), (SLANT, SLANT)], &[(-SLANT, SLANT), (SLANT, -SLANT)]],
        Marker::Plus => &[&[(-1.0, 0.0), (1.0, 0.0)], &[(0.0, -1.0), (0.0, 1.0)]],
        Marker::None => &[],
    };
    let place = |point: Point| Point::new(centre.x + point.x * radius, centre.y + point.y * radius);
    Some(strokes.iter().map(|stroke| path(stroke).into_iter().map(place).collect()).collect())
}
