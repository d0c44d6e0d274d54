//! Leaving out points that others cover, so that pdflatex's memory holds any figure.

use super::model::{Panel, Point, Shape};

/// What pdflatex draws in a few seconds, within a third of its memory.
const MOST_POINTS: usize = 4000;

/// Keeps one point for each cell of a grid, on ever coarser grids. True if single points were left out.
pub fn thin(panels: &mut [Panel]) -> bool {
    let count = |panels: &[Panel], only: Option<Shape>| {
        panels
            .iter()
            .flat_map(|panel| &panel.marks)
            .filter(|mark| only.is_none_or(|shape| mark.shape == shape))
            .map(|mark| mark.len())
            .sum::<usize>()
    };
    let points_before = count(panels, Some(Shape::Points));
    let mut cells = 500.0;
    while count(panels, None) > MOST_POINTS && cells > 25.0 {
        for Panel { x, y, marks, .. } in panels.iter_mut() {
            let cell = |point: &Point| ((x.fraction(point.x) * cells) as i32, (y.fraction(point.y) * cells) as i32);
            for mark in marks {
                let mut seen = foldhash::HashSet::default();
                match mark.shape {
                    Shape::Points => {
                        for points in &mut mark.paths {
                            points.retain(|point| seen.insert(cell(point)));
                        }
                    }
                    Shape::Line | Shape::Band => {
                        for points in &mut mark.paths {
                            let last = points.pop();
                            points.dedup_by_key(|point| cell(point));
                            points.extend(last);
                        }
                    }
                    Shape::Stroke | Shape::Rectangle => {}
                }
            }
        }
        cells *= 0.8;
    }
    count(panels, Some(Shape::Points)) < points_before
}
