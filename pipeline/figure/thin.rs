//! Leaving out points that others cover, so that a figure stays light and pdflatex's memory holds it.

use super::model::{Panel, Point, Shape};

/// Of a figure with more points, those that are left out are not kept for report.html to name.
const MOST_KEPT: usize = 50_000;

/// Of a run of points in one column, the first, the lowest, the highest and the last draw the same line as all.
fn thin_line(points: &mut Vec<Point>, columns: f64) {
    let mut kept = Vec::new();
    for run in points.chunk_by(|a, b| (a.x * columns) as i32 == (b.x * columns) as i32) {
        let by_height = |&a: &usize, &b: &usize| run[a].y.total_cmp(&run[b].y);
        let extremes = [(0..run.len()).min_by(by_height), (0..run.len()).max_by(by_height)];
        let mut chosen: Vec<usize> = extremes.into_iter().flatten().chain([0, run.len() - 1]).collect();
        chosen.sort_unstable();
        chosen.dedup();
        kept.extend(chosen.into_iter().map(|at| run[at]));
    }
    *points = kept;
}

fn count(panels: &[Panel], counts: impl Fn(Shape) -> bool) -> usize {
    panels.iter().flat_map(|panel| &panel.marks).filter(|mark| counts(mark.shape)).map(|mark| mark.len()).sum()
}

/// Thins on ever coarser grids, down to `most` points. True if single points were left out.
pub fn thin(panels: &mut [Panel], most: usize) -> bool {
    let is_line = |shape| matches!(shape, Shape::Line | Shape::Curve | Shape::Band);
    let points_before = count(panels, |shape| shape == Shape::Points);
    let mut cells = 1000.0;
    while count(panels, |shape| is_line(shape) || shape == Shape::Points) > most && cells > 60.0 {
        for mark in panels.iter_mut().flat_map(|panel| &mut panel.marks) {
            let mut seen = foldhash::HashSet::default();
            for points in &mut mark.paths {
                if mark.shape == Shape::Points {
                    let is_covered =
                        |point: &mut Point| !seen.insert(((point.x * cells) as i32, (point.y * cells) as i32));
                    let covered: Vec<Point> = points.extract_if(.., is_covered).collect();
                    match &mut mark.covered {
                        Some(kept) if points_before <= MOST_KEPT || covered.is_empty() => kept.extend(covered),
                        _ => mark.covered = None,
                    }
                } else if is_line(mark.shape) {
                    let before = points.len();
                    thin_line(points, cells);
                    if points.len() < before {
                        mark.covered = None;
                    }
                }
            }
        }
        cells *= 0.7;
    }
    count(panels, |shape| shape == Shape::Points) < points_before
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_spike_survives() {
        let height = |at: u32| if at == 4321 { 1.0 } else { 0.5 };
        let mut points: Vec<Point> = (0..10_000).map(|at| Point::new(f64::from(at) / 10_000.0, height(at))).collect();
        thin_line(&mut points, 10.0);
        assert!(points.len() <= 40 && points.iter().any(|point| point.y == 1.0 && point.x == 0.4321));
    }
}
