//! Hatching as plain strokes, which look the same in every format and viewer.

use crate::figure::Point;
use crate::recipe::Hatch;

const SPACING: f64 = 3.2;

pub fn strokes(hatch: Hatch, outline: &[Point]) -> Vec<Vec<Point>> {
    let angles: &[f64] = match hatch {
        Hatch::None => &[],
        Hatch::Rising => &[45.0],
        Hatch::Falling => &[135.0],
        Hatch::Crossed => &[45.0, 135.0],
        Hatch::Horizontal => &[90.0],
        Hatch::Vertical => &[0.0],
    };
    let mut strokes = Vec::new();
    for angle in angles {
        // The strokes stand at right angles to this direction.
        let (sin, cos) = angle.to_radians().sin_cos();
        let level = |point: &Point| (point.x * cos + point.y * sin) / SPACING;
        let along = |point: &Point| point.y * cos - point.x * sin;
        let lowest = outline.iter().map(level).fold(f64::INFINITY, f64::min);
        let highest = outline.iter().map(level).fold(f64::NEG_INFINITY, f64::max);
        for step in lowest.ceil() as i32..=highest.floor() as i32 {
            let step = f64::from(step);
            let mut crossings = Vec::new();
            for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                if (level(from) < step) != (level(to) < step) {
                    crossings.push(from.towards(*to, (step - level(from)) / (level(to) - level(from))));
                }
            }
            crossings.sort_by(|a, b| along(a).total_cmp(&along(b)));
            strokes.extend(crossings.chunks_exact(2).map(<[Point]>::to_vec));
        }
    }
    strokes
}
