//! A file in memory, and its text.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::find::{Fields, Found};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result};
use crate::base::disk;
use crate::base::limits::{FILE_BYTES, LINE_BYTES, SMALL_FILE_BYTES};
use crate::recipe;

pub const ESCAPE: u8 = 0x1b;

pub struct File {
    /// What `_file` and warnings call it.
    pub name: String,
    /// What errors call it: the path as the user would open it.
    pub shown: String,
    pub bytes: Vec<u8>,
    /// What was captured from its path.
    pub fields: Fields,
    encoding: &'static Encoding,
}

impl File {
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.to_owned(), shown: name.to_owned(), bytes, fields: Fields::default(), encoding: UTF_8 }
    }

    /// Reads a data file, and unpacks it if need be.
    pub fn open(found: &Found, encoding: Option<&str>) -> Result<Self> {
        let encoding = recipe::encoding(encoding)?;
        let path = &found.path;
        let bytes = match &found.held {
            _ if disk::is_packed(&found.name) => disk::unpack(path, || found.content())?,
            Some(held) => disk::read_sized(&held.bytes[..], path, held.bytes.len() as u64, FILE_BYTES)?,
            None => disk::read(path, FILE_BYTES)?,
        };
        Ok(Self {
            name: found.name.clone(),
            shown: path.display().to_string(),
            bytes,
            fields: found.fields.clone(),
            encoding,
        })
    }

    /// The text of a recipe or another small file.
    pub fn text_at(path: &Path) -> Result<String> {
        Ok(Self::new(&path.display().to_string(), disk::read(path, SMALL_FILE_BYTES)?).text()?.into_owned())
    }

    pub fn error(&self, cause: impl Into<String>) -> Diagnostic {
        Place::file(&self.shown).error(Code::BadData, cause)
    }

    pub fn error_at(&self, line: usize, cause: impl Into<String>) -> Diagnostic {
        Place::line(&self.shown, line).error(Code::BadData, cause)
    }

    /// The text with `\n` for every line end, and without colours. Bytes that are no text become U+FFFD: programs print such.
    pub fn lossy_text(&self) -> Cow<'_, str> {
        without_colours(with_line_feeds(self.encoding.decode(&self.bytes).0))
    }

    /// Like `lossy_text`, for files in which a garbled name would be a wrong result.
    pub fn text(&self) -> Result<Cow<'_, str>> {
        let (text, encoding, malformed) = self.encoding.decode(&self.bytes);
        let bad = if malformed { text.find('\u{fffd}') } else { memchr::memchr(0, text.as_bytes()) };
        match bad {
            Some(at) => Err(self
                .error_at(line_at(&text, at), format!("this is not text in the encoding {}", encoding.name()))
                .help("save the file as UTF-8, or give its source an `encoding`, such as \"windows-1252\"")),
            None => Ok(without_colours(with_line_feeds(text))),
        }
    }

    pub fn check_line_lengths(&self, text: &str) -> Result<()> {
        // Looks only at the last line end within each stretch of the limit's length.
        let mut start = 0;
        while let Some(stretch) = text.as_bytes().get(start..=start + LINE_BYTES) {
            let too_long = || {
                self.error_at(
                    line_at(text, start),
                    format!("this line is longer than {} MiB, which is the limit", LINE_BYTES >> 20),
                )
            };
            start += memchr::memrchr(b'\n', stretch).ok_or_else(too_long)? + 1;
        }
        Ok(())
    }
}

/// Without the codes that a terminal obeys. One that is never ended takes no more than its line.
pub fn without_colours(text: Cow<str>) -> Cow<str> {
    if memchr::memchr(ESCAPE, text.as_bytes()).is_none() {
        return text;
    }
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let content = line.trim_end_matches(['\n', '\r']);
        plain.extend(anstream::adapter::strip_str(content));
        plain += &line[content.len()..];
    }
    plain.into()
}

pub fn with_line_feeds(text: Cow<str>) -> Cow<str> {
    match (memchr::memchr(b'\r', text.as_bytes()), memchr::memchr(b'\n', text.as_bytes())) {
        (None, _) => text,
        (Some(_), None) => text.replace('\r', "\n").into(),
        (Some(_), Some(_)) => {
            let before_feed = |at: &usize| text.as_bytes().get(at + 1) == Some(&b'\n');
            let mut plain = String::with_capacity(text.len());
            plain.extend(split_at_bytes(&text, memchr::memchr_iter(b'\r', text.as_bytes()).filter(before_feed)));
            plain.into()
        }
    }
}

/// As `str::split`, at the ASCII separators that `memchr` has found, which is faster.
#[inline]
pub fn split_at_bytes(text: &str, separators: impl Iterator<Item = usize>) -> impl Iterator<Item = &str> {
    let mut start = 0;
    separators.chain([text.len()]).map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

pub fn line_at(text: &str, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count()
}

/// Lines with their 1-based numbers.
pub fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines())
}

/// Finds the lines of offsets that only grow, in one pass.
pub struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1 }
    }

    pub fn at(&mut self, offset: usize) -> usize {
        let passed = self.text.as_bytes().get(self.offset..offset).unwrap_or_default();
        self.line += memchr::memchr_iter(b'\n', passed).count();
        self.offset += passed.len();
        self.line
    }

    /// The line where a slice of the text starts.
    pub fn of(&mut self, slice: &str) -> usize {
        self.at((slice.as_ptr() as usize).saturating_sub(self.text.as_ptr() as usize))
    }
}
