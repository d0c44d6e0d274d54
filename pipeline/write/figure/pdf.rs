//! Scenes as the pages of a PDF file, with their fonts embedded.

use std::sync::LazyLock;

use krilla::color::rgb;
use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::geom::{Path, PathBuilder, Point, Transform};
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::paint::{self, LineJoin, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use krilla::{Document, SerializeSettings};
use tiny_skia::PathSegment;

use super::outline::{self, POINTS_PER_INCH};
use crate::figure::scene::font::FONTS;
use crate::figure::scene::{Fill, Pen, Scene, Text};
use crate::recipe::Colour;

const SCALE: f32 = (72.0 / POINTS_PER_INCH) as f32;

static EMBEDDED: LazyLock<Vec<Font>> = LazyLock::new(|| {
    FONTS.iter().map(|font| Font::new(font.data.into(), 0).expect("a built-in font is sound")).collect()
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    All,
    /// The typesetter sets the texts.
    Marks,
}

fn paint(colour: Colour) -> paint::Paint {
    let [red, green, blue] = colour.channels();
    rgb::Color::new(red, green, blue).into()
}

fn fill(Fill { colour, opacity }: Fill) -> paint::Fill {
    let opacity = NormalizedF32::new(opacity as f32).unwrap_or(NormalizedF32::ONE);
    paint::Fill { paint: paint(colour), opacity, ..paint::Fill::default() }
}

fn stroke(Pen { colour, width, dashes }: Pen) -> Stroke {
    let array: Vec<f32> = dashes.iter().map(|&length| length as f32).collect();
    let dash = (!array.is_empty()).then_some(StrokeDash { array, offset: 0.0 });
    Stroke { paint: paint(colour), width: width as f32, line_join: LineJoin::Round, dash, ..Stroke::default() }
}

fn path(outline: &tiny_skia::Path) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for segment in outline.segments() {
        match segment {
            PathSegment::MoveTo(to) => builder.move_to(to.x, to.y),
            PathSegment::LineTo(to) => builder.line_to(to.x, to.y),
            PathSegment::QuadTo(by, to) => builder.quad_to(by.x, by.y, to.x, to.y),
            PathSegment::CubicTo(by, then, to) => builder.cubic_to(by.x, by.y, then.x, then.y, to.x, to.y),
            PathSegment::Close => builder.close(),
        }
    }
    builder.finish()
}

fn draw_text(surface: &mut Surface, text: &Text) {
    surface.set_stroke(None);
    surface.set_fill(Some(fill(Fill::solid(text.colour))));
    let (sin, cos) = (text.angle as f32).to_radians().sin_cos();
    surface.push_transform(&Transform::from_row(cos, -sin, sin, cos, text.x as f32, text.y as f32));
    for run in outline::glyphs(text).chunk_by(|(a, _), (b, _)| a.font == b.font) {
        let mut letters = String::new();
        let mut glyphs = Vec::new();
        for (glyph, _) in run {
            let start = letters.len();
            letters.push(glyph.letter);
            glyphs.push(KrillaGlyph::new(
                GlyphId::new(glyph.id.0.into()),
                glyph.advance as f32,
                0.0,
                0.0,
                0.0,
                start..letters.len(),
                None,
            ));
        }
        let (first, along) = run[0];
        surface.draw_glyphs(
            Point::from_xy(along as f32, 0.0),
            &glyphs,
            EMBEDDED[first.font].clone(),
            &letters,
            text.size as f32,
            false,
        );
    }
    surface.pop();
}

pub fn write(scenes: &[Scene], content: Content) -> Vec<u8> {
    // pdflatex warns of a later version.
    let configuration =
        ConfigurationBuilder::new().with_version(PdfVersion::Pdf15).finish().expect("no standard is asked for");
    let mut document = Document::new_with(SerializeSettings {
        configuration,
        xmp_metadata: false,
        enable_tagging: false,
        ..SerializeSettings::default()
    });
    for scene in scenes {
        let size = PageSettings::from_wh(scene.bounds.width() as f32 * SCALE, scene.bounds.height() as f32 * SCALE);
        let mut page = document.start_page_with(size.expect("a scene holds a plot area"));
        let mut surface = page.surface();
        surface.push_transform(&Transform::from_scale(SCALE, SCALE));
        for drawing in &scene.drawings {
            surface.set_fill(drawing.fill.map(fill));
            surface.set_stroke(drawing.pen.map(stroke));
            for path in outline::paths(drawing).iter().filter_map(path) {
                surface.draw_path(&path);
            }
        }
        if content == Content::All {
            for text in &scene.texts {
                draw_text(&mut surface, text);
            }
        }
        surface.pop();
    }
    document.finish().expect("paths and built-in fonts can be written")
}
