//! One line of text, and the room that it takes.

use unicode_normalization::UnicodeNormalization;

use super::drawing::Rect;
use super::{Part, font};
use crate::figure::{Point, path};
use crate::recipe::Colour;
use crate::text::{Phrase, Typesetter};

/// A paper's own font may be this much wider than ours; LaTeX narrows a text that is wider still.
pub const SLACK: f64 = 1.14;
/// As parts of the font's size.
const ASCENT: f64 = 0.79;
const DESCENT: f64 = 0.23;
pub const LINE: f64 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Start,
    Middle,
    End,
}

impl Align {
    /// How much of a length lies before the point that it is aligned to.
    pub fn share(self) -> f64 {
        match self {
            Self::Start => 0.0,
            Self::Middle => 0.5,
            Self::End => 1.0,
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Start => Self::End,
            Self::Middle => Self::Middle,
            Self::End => Self::Start,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Text {
    pub content: Phrase,
    pub size: f64,
    pub colour: Colour,
    /// The point of its baseline that `align` names.
    pub x: f64,
    pub y: f64,
    pub align: Align,
    /// In degrees against the clock.
    pub angle: f64,
    /// The length that is kept free for it.
    pub room: f64,
    pub part: Part,
    rect: Rect,
}

/// On one line, and with a true minus sign.
fn typeset(text: &str) -> String {
    let plain = |letter: char| if letter.is_control() || letter.is_whitespace() { ' ' } else { letter };
    let text = text.trim();
    let line: String =
        if text.is_ascii() { text.chars().map(plain).collect() } else { text.nfc().map(plain).collect() };
    match line.strip_prefix('-') {
        Some(rest) if rest.starts_with(|letter: char| letter.is_ascii_digit()) => format!("−{rest}"),
        _ => line,
    }
}

/// Markup is measured by its plain text, with more room for small capitals or a formula, and for each citation.
pub fn room_for(phrase: impl Into<Phrase>, size: f64) -> f64 {
    let phrase = phrase.into();
    let room = font::width(&typeset(&phrase), size) * SLACK;
    if !phrase.has_markup() {
        return room;
    }
    let citations =
        phrase.count_in_markup(Typesetter::Latex, "\\cite").max(phrase.count_in_markup(Typesetter::Typst, "@"));
    room * SLACK + citations as f64 * font::width(" [99]", size)
}

impl Text {
    pub fn new(content: impl Into<Phrase>, size: f64) -> Self {
        let content = content.into();
        let room = room_for(&content, size);
        let content = content.with_text(typeset(&content));
        let rect = Rect::sized(0.0, -ASCENT * size, room, (ASCENT + DESCENT) * size);
        Self {
            content,
            size,
            colour: Colour::BLACK,
            x: 0.0,
            y: 0.0,
            align: Align::Start,
            angle: 0.0,
            room,
            part: Part::Surround,
            rect,
        }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// With no more room than `most`, which is enough for it in our own font.
    pub fn squeezed(mut self, most: f64) -> Self {
        self.room = self.room.min(most);
        self.turned(0.0)
    }

    pub fn turned(mut self, angle: f64) -> Self {
        self.angle = angle;
        self.rect = Rect::around(&self.corners());
        self
    }

    /// Puts its left, middle or right at `point`, and its top, middle or bottom.
    pub fn at(mut self, point: Point, across: Align, down: Align) -> Self {
        self.align = if self.angle == 0.0 { across } else { down.opposite() };
        self.rect = Rect::around(&self.corners());
        let held = self.rect.place(Point::new(across.share(), 1.0 - down.share()));
        self.shift(point.x - held.x, point.y - held.y);
        self
    }

    pub fn shift(&mut self, right: f64, down: f64) {
        self.x += right;
        self.y += down;
        self.rect = self.rect.shifted(right, down);
    }

    /// Of its room, in turn.
    pub fn corners(&self) -> Vec<Point> {
        let start = -self.room * self.align.share();
        let end = start + self.room;
        let [top, bottom] = [-ASCENT, DESCENT].map(|part| part * self.size);
        let (sin, cos) = self.angle.to_radians().sin_cos();
        let turn =
            |point: Point| Point::new(self.x + point.x * cos + point.y * sin, self.y - point.x * sin + point.y * cos);
        path(&[(start, top), (end, top), (end, bottom), (start, bottom)]).into_iter().map(turn).collect()
    }

    /// Around its corners.
    pub fn rect(&self) -> Rect {
        self.rect
    }
}
