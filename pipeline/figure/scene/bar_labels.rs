//! Labels on bars and in cells. Those of a panel share one size and direction.

use super::Scene;
use super::axes::Frame;
use super::drawing::{Drawing, Fill, Rect};
use super::marks::{ink_on, style_of};
use super::text::{Align, Text};
use super::wrap::shorten;
use crate::figure::{Anchor, Figure, Label, Need, Panel, Point, Shape};
use crate::recipe::{Colour, Hatch};

pub const LONGEST_LABEL: f64 = 130.0;
const SMALLEST: f64 = 5.0;
const GAP: f64 = 1.2;
/// How often a label moves outwards, past one that is in its way.
const MOST_MOVES: usize = 4;

#[derive(Clone, Copy)]
struct Lettering {
    size: f64,
    angle: f64,
}

impl Lettering {
    fn text(self, label: &Label) -> Text {
        Text::new(shorten(&label.text, self.size, LONGEST_LABEL), self.size).turned(self.angle)
    }
}

/// A series' colour, dark enough to be read on white.
pub fn legible(colour: Colour) -> Colour {
    colour.towards(Colour::BLACK, (1.0 - 0.42 / colour.lightness()).max(0.0))
}

pub struct BarLabels<'a> {
    figure: &'a Figure,
    panel: &'a Panel,
    plot: Rect,
    size: f64,
    bars: Vec<Rect>,
}

impl<'a> BarLabels<'a> {
    pub fn new(figure: &'a Figure, panel: &'a Panel, plot: Rect, size: f64) -> Self {
        let mut bars = Vec::new();
        for mark in panel.marks.iter().filter(|mark| mark.shape == Shape::Area && !panel.labels.is_empty()) {
            for outline in &mark.paths {
                bars.push(Rect::around(&outline.iter().map(|&corner| plot.place(corner)).collect::<Vec<_>>()));
            }
        }
        Self { figure, panel, plot, size, bars }
    }

    fn rect(&self, corners: [Point; 2]) -> Rect {
        Rect::around(&corners.map(|corner| self.plot.place(corner)))
    }

    /// From the best on.
    fn letterings(&self) -> Vec<Lettering> {
        let mut all = vec![Lettering { size: self.size, angle: 0.0 }, Lettering { size: self.size - 1.0, angle: 0.0 }];
        let angle = if self.panel.is_transposed { 0.0 } else { 90.0 };
        all.extend([self.size, self.size - 1.0, SMALLEST].map(|size| Lettering { size, angle }));
        all
    }

    /// Past the end of `bar`, and after `moves` past the texts in its way.
    fn past(&self, scene: &Scene, text: &Text, bar: [Point; 2], moves: usize) -> Option<Text> {
        let [foot, end] = bar.map(|corner| self.plot.place(corner));
        let middle = foot.towards(end, 0.5);
        let mut taken = Rect::around(&[foot, end]);
        for _ in 0..=moves {
            let Rect { left, top, right, bottom } = taken;
            let placed = match self.panel.is_transposed {
                true if end.x < foot.x => {
                    text.clone().at(Point::new(left - 2.0 * GAP, middle.y), Align::End, Align::Middle)
                }
                true => text.clone().at(Point::new(right + 2.0 * GAP, middle.y), Align::Start, Align::Middle),
                false if end.y > foot.y => {
                    text.clone().at(Point::new(middle.x, bottom + GAP), Align::Middle, Align::Start)
                }
                false if text.angle == 0.0 => {
                    text.clone().at(Point::new(middle.x, top - 0.3), Align::Middle, Align::End)
                }
                false => text.clone().at(Point::new(middle.x, top - 1.5 * GAP), Align::Middle, Align::End),
            };
            let rect = placed.rect();
            if rect.bottom > self.plot.bottom + 1.0 || rect.left < self.plot.left - 1.5 {
                return None;
            }
            let mut obstacles = scene.texts.iter().map(Text::rect).chain(self.bars.iter().map(|bar| bar.grown(-0.6)));
            match obstacles.find(|obstacle| obstacle.overlaps(rect)) {
                Some(obstacle) => taken = taken.with(obstacle),
                None => return Some(placed),
            }
        }
        None
    }

    /// False if it has no room. A bar that points at the axis has its label on the other side of its foot.
    fn write_beyond(&self, scene: &mut Scene, text: &Text, [foot, end]: [Point; 2], moves: usize) -> bool {
        let points_back = if self.panel.is_transposed { end.x < foot.x } else { end.y < foot.y };
        let mut placed = self.past(scene, text, [foot, end], moves);
        if placed.is_none() && points_back {
            placed = self.past(scene, text, [end, foot], moves);
        }
        placed.map(|text| scene.write(text)).is_some()
    }

    fn add_ends(&self, scene: &mut Scene) {
        let mut ends = Vec::new();
        for label in &self.panel.labels {
            if let Anchor::Beyond { bar, need } = label.anchor {
                ends.push((label, bar, need));
            }
        }
        if ends.is_empty() {
            return;
        }
        ends.sort_by_key(|&(.., need)| need);
        let letterings = self.letterings();
        for &lettering in &letterings {
            let mut trial = scene.clone();
            if ends.iter().all(|&(label, bar, _)| self.write_beyond(&mut trial, &lettering.text(label), bar, 0)) {
                *scene = trial;
                return;
            }
        }
        let smallest = letterings[letterings.len() - 1];
        for (label, bar, need) in ends.into_iter().filter(|&(.., need)| need != Need::IfRoom) {
            let moves = if need == Need::Always { MOST_MOVES } else { 0 };
            scene.dropped_labels += usize::from(!self.write_beyond(scene, &smallest.text(label), bar, moves));
        }
    }

    fn centred(&self, label: &Label, lettering: Lettering, corners: [Point; 2]) -> Option<Text> {
        let rect = self.rect(corners);
        let text = lettering.text(label).at(rect.centre(), Align::Middle, Align::Middle);
        rect.contains(text.rect()).then(|| text.coloured(ink_on(style_of(self.figure, label.paint).tint)))
    }

    /// The first lettering that is as narrow as the bars or the cells, for all of `labels`.
    fn lettering_within(&self, labels: &[(&Label, [Point; 2])], letterings: &[Lettering]) -> Lettering {
        let is_narrow = |lettering: Lettering, label: &Label, corners: [Point; 2]| {
            let [text, place] = [lettering.text(label).rect(), self.rect(corners)];
            let is_cell = matches!(label.anchor, Anchor::Centre(_));
            let fits_across = text.width() <= place.width() || (self.panel.is_transposed && !is_cell);
            fits_across && (text.height() <= place.height() || !(self.panel.is_transposed || is_cell))
        };
        let suits =
            |lettering: &&Lettering| labels.iter().all(|&(label, corners)| is_narrow(**lettering, label, corners));
        *letterings.iter().find(suits).unwrap_or(&letterings[letterings.len() - 1])
    }

    /// The label of a segment that is too short stands past its stack, in the segment's colour.
    fn add_insides(&self, Frame { scene, in_front, .. }: &mut Frame) {
        let mut insides = Vec::new();
        let mut stacks = Vec::new();
        for label in &self.panel.labels {
            if let Anchor::Inside { bar, stack } = label.anchor {
                insides.push((label, bar));
                stacks.push(stack);
            }
        }
        let lettering = self.lettering_within(&insides, &self.letterings());
        for ((label, bar), stack) in insides.into_iter().zip(stacks) {
            let style = style_of(self.figure, label.paint);
            let Some(text) = self.centred(label, lettering, bar).filter(|text| scene.is_free(text.rect())) else {
                let text = lettering.text(label).coloured(legible(style.colour));
                scene.dropped_labels += usize::from(!self.write_beyond(scene, &text, stack, 2 * MOST_MOVES));
                continue;
            };
            if style.hatch != Hatch::None {
                in_front.push(Drawing::areas(vec![text.rect().outline()], Fill::solid(style.tint), None));
            }
            scene.write(text);
        }
    }

    fn add_cells(&self, scene: &mut Scene) {
        let mut cells = Vec::new();
        for label in &self.panel.labels {
            if let Anchor::Centre(corners) = label.anchor {
                cells.push((label, corners));
            }
        }
        let letterings = [self.size, self.size - 1.0, SMALLEST].map(|size| Lettering { size, angle: 0.0 });
        let lettering = self.lettering_within(&cells, &letterings);
        for (label, corners) in cells {
            match self.centred(label, lettering, corners) {
                Some(text) => scene.write(text),
                None => scene.dropped_labels += 1,
            }
        }
    }

    pub fn add_to(&self, frame: &mut Frame) {
        self.add_ends(&mut frame.scene);
        self.add_cells(&mut frame.scene);
        self.add_insides(frame);
    }
}
