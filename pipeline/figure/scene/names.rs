//! The names on an axis of categories: as they are, wrapped, smaller, slanted or thinned, whichever fits first.

use super::Scene;
use super::drawing::Rect;
use super::text::{Align, LINE, SLACK, Text, room_for};
use super::wrap::{break_at_spaces, shorten_all};
use crate::figure::{Point, Tick};
use crate::text::Phrase;

const GAP: f64 = 2.0;
const LONGEST_TURNED: f64 = 85.0;

/// The least distance between two ticks on an axis of this length.
fn pitch(ticks: &[Tick], length: f64) -> f64 {
    ticks.windows(2).map(|pair| (pair[1].at - pair[0].at).abs() * length).fold(length, f64::min)
}

/// Those that are always kept come first, then every so many of the rest, `least` apart.
fn thinned(ticks: &[Tick], length: f64, least: f64) -> Vec<&Tick> {
    let needed = (least / pitch(ticks, length).max(1e-3)).ceil() as usize;
    let step = if needed > 5 { needed.next_multiple_of(5) } else { needed.max(1) };
    let others = ticks.iter().step_by(step).filter(|tick| !tick.is_kept);
    ticks.iter().filter(|tick| tick.is_kept).chain(others).collect()
}

fn labels<'a>(ticks: impl IntoIterator<Item = &'a Tick>) -> Vec<&'a Phrase> {
    ticks.into_iter().map(|tick| &tick.label).collect()
}

/// `None` unless each name fits beside its neighbours in at most `most` lines.
fn upright(ticks: &[Tick], plot: Rect, top: f64, size: f64, most: usize) -> Option<Vec<Text>> {
    let slot = pitch(ticks, plot.width()) - GAP;
    let mut texts = Vec::new();
    let mut right_of_last = plot.left - 12.0;
    for tick in ticks {
        let x = plot.left + tick.at * plot.width();
        let lines = break_at_spaces(&tick.label, size, if most == 1 { f64::INFINITY } else { slot });
        let widest = lines.iter().map(|line| room_for(line, size)).fold(0.0, f64::max);
        // A name that only just fits gives up the room for a wider font.
        let room = if widest / SLACK <= slot { widest.min(slot) } else { widest };
        if lines.len() > most || x - room / 2.0 < right_of_last + 0.9 * GAP || x + room / 2.0 > plot.right + 10.0 {
            return None;
        }
        right_of_last = x + room / 2.0;
        for (nth, line) in lines.iter().enumerate() {
            let point = Point::new(x, top + nth as f64 * LINE * size);
            texts.push(Text::new(line, size).squeezed(room).at(point, Align::Middle, Align::Start));
        }
    }
    Some(texts)
}

/// Gives the places of the names that are shown.
pub fn below(scene: &mut Scene, ticks: &[Tick], plot: Rect, top: f64, size: f64) -> Vec<f64> {
    let small = size - 1.0;
    let all = ticks.iter().map(|tick| tick.at).collect();
    let ways = [(size, 1), (size, 2), (small, 1), (small, 3)];
    if let Some(texts) = ways.into_iter().find_map(|(size, most)| upright(ticks, plot, top, size, most)) {
        for text in texts {
            scene.write(text);
        }
        return all;
    }
    let x_of = |tick: &Tick| plot.left + tick.at * plot.width();
    let names = shorten_all(&labels(ticks), small, LONGEST_TURNED);
    let slanted = |(tick, name): (&Tick, &Phrase)| {
        Text::new(name, small).turned(45.0).at(Point::new(x_of(tick) + 0.5 * small, top), Align::End, Align::Start)
    };
    if pitch(ticks, plot.width()) >= LINE * small * std::f64::consts::SQRT_2 {
        let texts: Vec<Text> = ticks.iter().zip(&names).map(slanted).collect();
        if texts.iter().all(|text| text.rect().left > plot.left - 35.0) {
            for text in texts {
                scene.write(text);
            }
            return all;
        }
    }
    let longest = names.iter().map(|name| room_for(name, small)).fold(0.0, f64::max);
    let is_short = longest < 2.5 * small && pitch(ticks, plot.width()) < LINE * small;
    let shown = thinned(ticks, plot.width(), if is_short { longest + 2.0 * GAP } else { LINE * small });
    let mut places = Vec::new();
    for (tick, name) in shown.iter().zip(shorten_all(&labels(shown.iter().copied()), small, LONGEST_TURNED)) {
        let text = Text::new(&name, small).turned(if is_short { 0.0 } else { 90.0 });
        if scene.write_if_free(text.at(Point::new(x_of(tick), top), Align::Middle, Align::Start)) {
            places.push(tick.at);
        }
    }
    places
}

/// The names end at `right`, and take at most `room`. Gives the places of those that are shown.
pub fn beside(scene: &mut Scene, ticks: &[Tick], plot: Rect, right: f64, size: f64, room: f64) -> Vec<f64> {
    let pitch = pitch(ticks, plot.height());
    let is_tight = pitch < LINE * size || ticks.iter().any(|tick| room_for(&tick.label, size) > room);
    let size = if is_tight { size - 1.0 } else { size };
    let shown = thinned(ticks, plot.height(), LINE * size);
    let mut places = Vec::new();
    for (tick, name) in shown.iter().zip(shorten_all(&labels(shown.iter().copied()), size, room)) {
        let mut lines = break_at_spaces(&tick.label, size, room);
        if lines.len() as f64 * LINE * size > pitch.min(4.0 * size)
            || lines.iter().any(|line| room_for(line, size) > room)
        {
            lines = vec![name];
        }
        let first = plot.bottom - tick.at * plot.height() - (lines.len() as f64 - 1.0) * LINE * size / 2.0;
        for (nth, line) in lines.iter().enumerate() {
            let text = Text::new(line, size).at(
                Point::new(right, first + nth as f64 * LINE * size),
                Align::End,
                Align::Middle,
            );
            if scene.write_if_free(text) && nth == 0 {
                places.push(tick.at);
            }
        }
    }
    places
}
