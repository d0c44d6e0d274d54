//! Drawings and glyphs as the curves that PDF, SVG and PNG are all made from.

use tiny_skia::{Path, PathBuilder};

use crate::figure::Point;
use crate::figure::scene::font::{self, FONTS, Glyph};
use crate::figure::scene::{Drawing, Form, Text, symbol};
use crate::recipe::Marker;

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

fn add_symbol(builder: &mut PathBuilder, marker: Marker, radius: f64, centre: Point) {
    let Some(strokes) = symbol(marker, radius, centre) else {
        return builder.push_circle(centre.x as f32, centre.y as f32, radius as f32);
    };
    for stroke in strokes {
        add(builder, &stroke, stroke.len() > 2);
    }
}

/// The paths to paint one after the other. What shines through is painted piece by piece, so that crowds darken.
pub fn paths(drawing: &Drawing) -> Vec<Path> {
    let shines_through = drawing.fill.is_some_and(|fill| fill.opacity < 1.0);
    let piece_length = if matches!(drawing.form, Form::Symbols { .. }) { 1 } else { usize::MAX };
    let (mut paths, mut builder) = (Vec::new(), PathBuilder::new());
    for piece in drawing.paths.iter().flat_map(|points| points.chunks(piece_length)) {
        match drawing.form {
            Form::Symbols { marker, radius } => add_symbol(&mut builder, marker, radius, piece[0]),
            Form::Lines if piece.len() == 1 => {}
            form => add(&mut builder, piece, form == Form::Outlines),
        }
        if shines_through {
            paths.extend(std::mem::take(&mut builder).finish());
        }
    }
    paths.extend(builder.finish());
    paths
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
