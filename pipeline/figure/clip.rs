//! Cutting marks at the edges of their panel, which is the unit square.

use super::model::Point;

/// A point this near an edge is on it.
const SLACK: f64 = 1e-9;

/// How far inside each of the four edges a point lies.
const DEPTHS: [fn(Point) -> f64; 4] = [|point| point.x, |point| 1.0 - point.x, |point| point.y, |point| 1.0 - point.y];

pub fn is_on_scale(fraction: f64) -> bool {
    (-SLACK..=1.0 + SLACK).contains(&fraction)
}

pub fn is_inside(point: &Point) -> bool {
    is_on_scale(point.x) && is_on_scale(point.y)
}

/// The part of a segment that is inside, as shares of the way along it.
fn visible(from: Point, to: Point) -> Option<[f64; 2]> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for depth in DEPTHS {
        let [a, b] = [depth(from), depth(to)];
        match (a < -SLACK, b < -SLACK) {
            (true, true) => return None,
            (true, false) => enter = enter.max(a / (a - b)),
            (false, true) => leave = leave.min(a / (a - b)),
            (false, false) => {}
        }
    }
    (enter <= leave).then_some([enter, leave])
}

/// The pieces of a line that are inside.
pub fn line(points: Vec<Point>) -> Vec<Vec<Point>> {
    if !points.is_empty() && points.iter().all(is_inside) {
        return vec![points];
    }
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    let mut is_drawing = false;
    for pair in points.windows(2) {
        let Some([enter, leave]) = visible(pair[0], pair[1]) else { continue };
        if !is_drawing {
            pieces.push(vec![if is_inside(&pair[0]) { pair[0] } else { pair[0].towards(pair[1], enter) }]);
        }
        is_drawing = is_inside(&pair[1]);
        let piece = pieces.last_mut().expect("a piece was begun");
        piece.push(if is_drawing { pair[1] } else { pair[0].towards(pair[1], leave) });
    }
    pieces
}

/// The part of a closed outline that is inside, by Sutherland and Hodgman's method.
pub fn outline(mut points: Vec<Point>) -> Option<Vec<Point>> {
    if points.iter().all(is_inside) {
        return Some(points);
    }
    let datum = points[0].datum;
    for depth in DEPTHS {
        let mut kept = Vec::new();
        for (at, &from) in points.iter().enumerate() {
            let to = points[(at + 1) % points.len()];
            let [a, b] = [depth(from), depth(to)];
            if a >= -SLACK {
                kept.push(from);
            }
            if (a >= -SLACK) != (b >= -SLACK) {
                kept.push(from.towards(to, a / (a - b)));
            }
        }
        points = kept;
    }
    points.push(*points.first()?);
    points[0].datum = datum;
    Some(points)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::figure::model::path;

    fn pairs(points: &[Point]) -> Vec<(f64, f64)> {
        points.iter().map(|point| (point.x, point.y)).collect()
    }

    #[test]
    fn a_line_that_leaves_and_returns_is_two_pieces() {
        let pieces = line(path(&[(0.0, 0.5), (0.5, 1.5), (1.0, 0.5)]));
        assert_eq!(
            pieces.iter().map(|piece| pairs(piece)).collect::<Vec<_>>(),
            [[(0.0, 0.5), (0.25, 1.0)], [(0.75, 1.0), (1.0, 0.5)]]
        );
    }

    #[test]
    fn an_outline_is_closed_along_the_edge() {
        let cut = outline(path(&[(0.0, 0.0), (1.0, 0.0), (0.5, 2.0)])).unwrap();
        assert_eq!(pairs(&cut), [(0.0, 0.0), (1.0, 0.0), (0.75, 1.0), (0.25, 1.0), (0.0, 0.0)]);
        assert!(outline(path(&[(2.0, 0.0), (3.0, 0.0), (2.0, 1.0)])).is_none());
    }
}
