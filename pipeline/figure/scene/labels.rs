//! Labels of points, lines, arrows and spans: each takes the free place that covers the least ink.

use super::Scene;
use super::bar_labels::{LONGEST_LABEL, legible};
use super::drawing::Rect;
use super::ink::Ink;
use super::marks::style_of;
use super::text::Align::{End, Middle, Start};
use super::text::{Align, Text};
use super::wrap::shorten;
use crate::figure::{Anchor, Figure, Label, Panel, Point};

/// The parts of a text that may face its point: across and down, from the best on.
const AROUND: [[Align; 2]; 8] = [
    [Start, End],
    [Start, Middle],
    [Middle, End],
    [End, End],
    [End, Middle],
    [Start, Start],
    [Middle, Start],
    [End, Start],
];

fn facing(text: &Text, point: Point, [across, down]: [Align; 2], distance: f64) -> Text {
    let away = |align: Align| distance * (1.0 - 2.0 * align.share());
    let slant = if across == Middle || down == Middle { 1.0 } else { 0.6 };
    text.clone().at(Point::new(point.x + away(across) * slant, point.y + away(down) * slant), across, down)
}

/// The point at this share of a line's length.
fn point_along(line: &[Point], share: f64) -> Point {
    let length = |pair: &[Point]| (pair[1].x - pair[0].x).hypot(pair[1].y - pair[0].y);
    let mut left = share * line.windows(2).map(length).sum::<f64>();
    for pair in line.windows(2) {
        if left < length(pair) {
            return pair[0].towards(pair[1], left / length(pair));
        }
        left -= length(pair);
    }
    line[line.len() - 1]
}

/// Where a label may stand, from the best place on. Those on bars are not placed here.
fn candidates(text: &Text, anchor: &Anchor, plot: Rect) -> Vec<Text> {
    let mut texts = Vec::new();
    match anchor {
        Anchor::On(point) => texts.push(text.clone().at(plot.place(*point), Middle, Middle)),
        Anchor::Near(point) => texts.extend(AROUND.map(|side| facing(text, plot.place(*point), side, 3.5))),
        Anchor::Halfway(ends) => {
            let [from, to] = ends.map(|end| plot.place(end));
            for share in [0.5, 0.65, 0.35, 0.8, 0.2] {
                for side in [[Start, Middle], [End, Middle]].iter().chain(&AROUND) {
                    texts.push(facing(text, from.towards(to, share), *side, 3.0));
                }
            }
        }
        Anchor::Along(line) => {
            let line: Vec<Point> = line.iter().map(|&point| plot.place(point)).collect();
            for sides in [[[Start, End], [End, End]], [[Start, Start], [End, Start]]] {
                for share in [0.02, 0.98, 0.85, 0.15, 0.7, 0.3, 0.5] {
                    texts.extend(sides.map(|side| facing(text, point_along(&line, share), side, 3.0)));
                }
            }
        }
        Anchor::Within(corners) => {
            let span = Rect::around(&corners.map(|corner| plot.place(corner)));
            let inner = span.grown(-2.0);
            for angle in [0.0, 90.0] {
                for [across, down] in [
                    [Middle, End],
                    [Middle, Start],
                    [Start, End],
                    [Start, Start],
                    [End, End],
                    [End, Start],
                    [Middle, Middle],
                ] {
                    let point = inner.place(Point::new(across.share(), 1.0 - down.share()));
                    texts.push(text.clone().turned(angle).at(point, across, down));
                }
            }
            if texts.iter().any(|text| span.contains(text.rect())) {
                texts.retain(|text| span.contains(text.rect()));
            }
        }
        Anchor::Beyond { .. } | Anchor::Inside { .. } | Anchor::Centre(_) => {}
    }
    texts
}

pub fn add(scene: &mut Scene, figure: &Figure, panel: &Panel, plot: Rect, ink: &Ink, size: f64) {
    let allowed = Rect { top: plot.top - 1.5 * size, right: plot.right + 2.5, ..plot };
    // The label of a point has the least choice.
    let mut labels: Vec<&Label> = panel.labels.iter().collect();
    labels.sort_by_key(|label| !matches!(label.anchor, Anchor::Near(_) | Anchor::On(_)));
    for label in labels {
        let size = if matches!(label.anchor, Anchor::On(_)) { size - 1.0 } else { size };
        let text = Text::new(shorten(&label.text, size, LONGEST_LABEL.max(0.8 * plot.width())), size);
        let text = text.coloured(legible(style_of(figure, label.paint).colour));
        let mut candidates = candidates(&text, &label.anchor, plot);
        if candidates.is_empty() {
            continue;
        }
        for text in candidates.iter_mut().filter(|text| text.align == Middle) {
            let Rect { left, right, .. } = text.rect();
            text.shift((allowed.left - left).max(0.0) + (allowed.right - right).min(0.0), 0.0);
        }
        let free = candidates.into_iter().filter(|text| allowed.contains(text.rect()) && scene.is_free(text.rect()));
        match free.min_by_key(|text| ink.under(text.rect().grown(-1.2))) {
            Some(text) => scene.write(text),
            None => scene.dropped_labels += 1,
        }
    }
}
