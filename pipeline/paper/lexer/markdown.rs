//! Markdown, which has no inputs and cites no keys.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{BREAK, CELL_BREAK, GAP, Lexed, Prose};

fn push_text(prose: &mut Prose, text: &str, source: &str, bytes: Range<usize>) {
    // An entity has no bytes of its own in the source.
    if source[bytes.clone()] != *text {
        prose.push(text, bytes);
        return;
    }
    let mut at = bytes.start;
    for word in text.split_inclusive(' ') {
        if word.contains("://") {
            prose.push(&format!("{GAP} "), at..at + word.len());
        } else {
            for (offset, c) in word.char_indices() {
                prose.push_char(c, at + offset..at + offset + c.len_utf8());
            }
        }
        at += word.len();
    }
}

pub fn lex(source: &str) -> Lexed {
    let mut prose = Prose::default();
    let mut is_in_code = false;
    let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    for (event, bytes) in Parser::new_ext(source, options).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => is_in_code = true,
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => is_in_code = false,
            Event::Text(text) if !is_in_code => push_text(&mut prose, &text, source, bytes),
            Event::Code(_) => prose.push_char(GAP, bytes),
            Event::SoftBreak | Event::HardBreak => prose.push_char(' ', bytes),
            Event::End(TagEnd::TableCell) => prose.push_char(CELL_BREAK, bytes),
            Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow,
            ) => {
                prose.push_char(BREAK, bytes);
            }
            _ => {}
        }
    }
    Lexed { prose, ..Lexed::default() }
}
