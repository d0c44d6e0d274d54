//! Where a long name may break over lines.

use unicode_normalization::UnicodeNormalization;

/// A word longer than this may break at its punctuation, and else after so many letters.
const LONG_WORD: usize = 24;
const LONGEST_PIECE: usize = 16;

/// `escape` is for each piece of the text, and `may_break` goes between the pieces of a long word.
pub fn with_breaks(text: &str, escape: fn(&str) -> String, may_break: &str) -> String {
    let word = |word: &str| {
        if word.len() <= LONG_WORD {
            return escape(word);
        }
        let letters: Vec<char> = if word.is_ascii() { word.chars().collect() } else { word.nfc().collect() };
        let pieces =
            letters.split_inclusive(|c| "/_.,:;<(=".contains(*c)).flat_map(|piece| piece.chunks(LONGEST_PIECE));
        pieces.map(|piece| escape(&String::from_iter(piece))).collect::<Vec<_>>().join(may_break)
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}
