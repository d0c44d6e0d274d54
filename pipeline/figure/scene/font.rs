//! The fonts that texts are measured and drawn in.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};

/// Among the crate's fonts: Libertinus Serif, then New Computer Modern Math and DejaVu Sans Mono for what it lacks.
const POSITIONS: [usize; 3] = [0, 8, 16];

pub struct Font {
    pub data: &'static [u8],
    pub face: Face<'static>,
}

pub static FONTS: LazyLock<Vec<Font>> = LazyLock::new(|| {
    let all: Vec<&'static [u8]> = typst_assets::fonts().collect();
    let read = |&at: &usize| Font { data: all[at], face: Face::parse(all[at], 0).expect("a built-in font is sound") };
    POSITIONS.iter().map(read).collect()
});

static ASCII: LazyLock<Vec<Option<Glyph>>> = LazyLock::new(|| ('\0'..='\x7f').map(look_up).collect());

#[derive(Clone, Copy)]
pub struct Glyph {
    pub letter: char,
    /// A position in `FONTS`.
    pub font: usize,
    pub id: GlyphId,
    /// As a part of the font's size.
    pub advance: f64,
}

fn look_up(letter: char) -> Option<Glyph> {
    FONTS.iter().enumerate().find_map(|(font, Font { face, .. })| {
        let id = face.glyph_index(letter).filter(|id| id.0 != 0)?;
        let advance = f64::from(face.glyph_hor_advance(id)?) / f64::from(face.units_per_em());
        Some(Glyph { letter, font, id, advance })
    })
}

fn find(letter: char) -> Option<Glyph> {
    ASCII.get(letter as usize).copied().unwrap_or_else(|| look_up(letter))
}

/// A letter that no font has is spelled as its code, as it is in LaTeX.
pub fn glyphs(text: &str) -> Vec<Glyph> {
    let mut glyphs = Vec::with_capacity(text.len());
    for letter in text.chars() {
        match find(letter) {
            Some(glyph) => glyphs.push(glyph),
            None => glyphs.extend(format!("[U+{:04X}]", u32::from(letter)).chars().filter_map(find)),
        }
    }
    glyphs
}

pub fn width(text: &str, size: f64) -> f64 {
    glyphs(text).iter().map(|glyph| glyph.advance).sum::<f64>() * size
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_positions_are_those_of_the_three_fonts() {
        let name = |font: &Font| {
            let mut names = font.face.names().into_iter();
            names.find_map(|name| name.to_string().filter(|_| name.name_id == ttf_parser::name_id::POST_SCRIPT_NAME))
        };
        let names: Vec<String> = FONTS.iter().filter_map(name).collect();
        assert_eq!(names, ["LibertinusSerif-Regular", "NewCMMath-Regular", "DejaVuSansMono"]);
    }
}
