//! One pass over a document's source: what a reader sees of it, the files that it inputs, and the keys that it cites.

mod latex;
mod markdown;
mod typst;

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

pub use self::latex::SIUNITX;
use crate::base::pattern;
use crate::recipe::Backend;

/// Stands in the prose for what is no text: a reference, a piece of code or a cited value.
pub const GAP: char = '\u{fffc}';
/// Ends a paragraph or a table's row, and a cell.
pub const BREAK: char = '\n';
pub const CELL_BREAK: char = '|';
/// Stands in the source for each byte of a template's tag.
const TAG: char = '\u{1}';

static TAGS: LazyLock<Regex> = LazyLock::new(|| pattern::constant(r"@@[\w (][^\\{}\n]*?@@|(?s:<@[ #-].*?@>)"));

/// The text that a reader sees, roughly, with the way back to the source.
#[derive(Default)]
pub struct Prose {
    pub text: String,
    /// For each byte of `text`.
    sources: Vec<Range<u32>>,
}

impl Prose {
    fn push(&mut self, text: &str, source: Range<usize>) {
        self.text += text;
        self.sources.resize(self.text.len(), source.start as u32..source.end as u32);
    }

    fn push_char(&mut self, c: char, source: Range<usize>) {
        match c {
            TAG if self.text.ends_with(GAP) => {}
            TAG => self.push_char(GAP, source),
            _ => self.push(c.encode_utf8(&mut [0; 4]), source),
        }
    }

    /// A line end is a blank, unless the next line is empty.
    fn push_white_space(&mut self, source: &str, at: usize) -> usize {
        let end = source.len() - source[at..].trim_start().len();
        let white = &source[at..end];
        let line_ends = white.matches('\n').count().max(white.matches('\r').count());
        self.push_char(if line_ends > 1 { BREAK } else { ' ' }, at..end);
        end
    }

    /// The bytes of the source that gave some bytes of the text, of which there is at least one.
    pub fn source_of(&self, bytes: Range<usize>) -> Range<usize> {
        self.sources[bytes.start].start as usize..self.sources[bytes.end - 1].end as usize
    }
}

/// A name in the source, with the byte that it starts at.
pub struct Mention {
    pub name: String,
    pub at: usize,
}

pub struct Input {
    pub file: Mention,
    /// Where the inputs of that file start from, if this one says.
    pub folder: Option<String>,
    pub is_in_preamble: bool,
}

#[derive(Default)]
pub struct Lexed {
    pub prose: Prose,
    pub inputs: Vec<Input>,
    /// The keys of `val` and `valnum`, as they are typed.
    pub uses: Vec<Mention>,
    /// Where a number has to be plain digits, as in siunitx's `\num`.
    pub plain_digits: Vec<Range<usize>>,
    /// Where a typed number is part of the code.
    pub code: Vec<Range<usize>>,
    /// It has a `\val` of its own.
    pub defines_val: bool,
    pub document_class: Option<String>,
    /// The byte at which `\begin{document}` starts.
    pub begin_document: Option<usize>,
}

pub fn lex(source: &str, language: Backend, is_in_preamble: bool) -> Lexed {
    let source = TAGS.replace_all(source, |tag: &regex::Captures| TAG.to_string().repeat(tag[0].len()));
    match language {
        Backend::Latex => latex::lex(&source, is_in_preamble),
        Backend::Typst => typst::lex(&source),
        Backend::Markdown => markdown::lex(&source),
    }
}

fn end_of_line(source: &str, at: usize) -> usize {
    source[at..].find(['\n', '\r']).map_or(source.len(), |length| at + length)
}

/// The byte after the next `end`, or after the source.
fn past(source: &str, at: usize, end: &str) -> usize {
    source[at..].find(end).map_or(source.len(), |length| at + length + end.len())
}
