//! Which parts of a plot area its marks cover, so that labels and the legend can keep off them.

use std::ops::Range;

use super::drawing::Rect;
use crate::figure::{Panel, Point, Shape};

const CELL: f64 = 2.0;

pub struct Ink {
    plot: Rect,
    columns: usize,
    rows: usize,
    is_covered: Vec<bool>,
}

impl Ink {
    pub fn of(panel: &Panel, plot: Rect) -> Self {
        let [columns, rows] = [plot.width(), plot.height()].map(|length| (length / CELL) as usize + 1);
        let mut ink = Self { plot, columns, rows, is_covered: vec![false; columns * rows] };
        for mark in &panel.marks {
            for points in &mark.paths {
                let points: Vec<Point> = points.iter().map(|&point| plot.place(point)).collect();
                match mark.shape {
                    Shape::Span => {}
                    Shape::Area | Shape::Body | Shape::Cell => ink.cover(Rect::around(&points)),
                    Shape::Points => ink.cover_spots(&points, 1.8),
                    Shape::Bubble(radius) => ink.cover_spots(&points, radius),
                    Shape::Line => {
                        ink.cover_spots(&points, 1.8);
                        ink.cover_line(&points);
                    }
                    _ => ink.cover_line(&points),
                }
            }
        }
        ink
    }

    /// The cells under `rect`, row by row.
    fn cells(&self, rect: Rect) -> impl Iterator<Item = Range<usize>> + use<> {
        let span = |from: f64, to: f64, count: usize| {
            ((from / CELL) as usize).min(count)..((to / CELL + 1.0) as usize).min(count)
        };
        let Rect { left, top, right, bottom } = rect.shifted(-self.plot.left, -self.plot.top);
        let across = span(left, right, self.columns);
        let columns = self.columns;
        span(top, bottom, self.rows).map(move |row| row * columns + across.start..row * columns + across.end)
    }

    pub fn cover(&mut self, rect: Rect) {
        for cells in self.cells(rect) {
            self.is_covered[cells].fill(true);
        }
    }

    fn cover_spots(&mut self, points: &[Point], radius: f64) {
        for &point in points {
            self.cover(Rect::around(&[point]).grown(radius));
        }
    }

    fn cover_line(&mut self, points: &[Point]) {
        self.cover_spots(points, 0.0);
        for pair in points.windows(2) {
            let steps = ((pair[1].x - pair[0].x).hypot(pair[1].y - pair[0].y) / CELL) as u32 + 1;
            for step in 1..steps {
                self.cover_spots(&[pair[0].towards(pair[1], f64::from(step) / f64::from(steps))], 0.0);
            }
        }
    }

    /// How many covered cells lie under `rect`.
    pub fn under(&self, rect: Rect) -> usize {
        self.cells(rect).map(|cells| self.is_covered[cells].iter().filter(|&&is_covered| is_covered).count()).sum()
    }
}
