//! Drawings and glyphs as the curves that PDF, SVG and PNG are all made from.

use tiny_skia::{Path, PathBuilder};

use crate::figure::Point;
use crate::figure::scene::font::{self, FONTS, Glyph};
use crate::figure::scene::{Drawing, Form, Text, symbol};

/// TeX's points are a little smaller than those of PDF and CSS.
pub const POINTS_PER_INCH: f64 = 72.27;

fn add(builder: &mut PathBuilder, points: &[Point], is_closed: bool) {
    let [first, rest @ ..] = points else { return };
    builder.move_to(first.x as f32, first.y as f32);
    for point in rest {
        builder.line_to(point.x as f32, point.y as f32);
    }
    if is_closed {
        builder.close();
    }
}

/// A path for each line, outline or symbol.
fn pieces(drawing: &Drawing) -> Vec<Path> {
    let mut pieces = Vec::new();
    for points in drawing.paths.iter().filter(|points| !points.is_empty()) {
        let Form::Symbols { marker, radius } = drawing.form else {
            let mut builder = PathBuilder::new();
            add(&mut builder, points, drawing.form == Form::Outlines);
            pieces.extend(builder.finish());
            continue;
        };
        for &centre in points {
            let mut builder = PathBuilder::new();
            match symbol(marker, radius, centre) {
                None => builder.push_circle(centre.x as f32, centre.y as f32, radius as f32),
                Some(strokes) => {
                    for stroke in strokes {
                        add(&mut builder, &stroke, stroke.len() > 2);
                    }
                }
            }
            pieces.extend(builder.finish());
        }
    }
    pieces
}

/// The paths to paint one after the other. What shines through is painted piece by piece, so that crowds darken.
pub fn paths(drawing: &Drawing) -> Vec<Path> {
    let pieces = pieces(drawing);
    if drawing.fill.is_some_and(|fill| fill.opacity < 1.0) {
        return pieces;
    }
    let mut builder = PathBuilder::new();
    for piece in pieces {
        builder.push_path(&piece);
    }
    Vec::from_iter(builder.finish())
}

struct GlyphBuilder(PathBuilder);

impl ttf_parser::OutlineBuilder for GlyphBuilder {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

/// At this size, with y downwards. A space has none.
pub fn of_glyph(glyph: Glyph, size: f64) -> Option<Path> {
    let face = &FONTS[glyph.font].face;
    let mut builder = GlyphBuilder(PathBuilder::new());
    face.outline_glyph(glyph.id, &mut builder)?;
    let scale = size as f32 / f32::from(face.units_per_em());
    builder.0.finish()?.transform(tiny_skia::Transform::from_scale(scale, -scale))
}

/// Each glyph, and how far along the baseline it starts from the text's point.
pub fn glyphs(text: &Text) -> Vec<(Glyph, f64)> {
    let mut along = -font::width(&text.content, text.size) * text.align.share();
    let mut placed = Vec::new();
    for glyph in font::glyphs(&text.content) {
        placed.push((glyph, along));
        along += glyph.advance * text.size;
    }
    placed
}
