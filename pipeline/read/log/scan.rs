//! Finding the lines that match in a log, which is read in chunks and on all cores.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use rayon::prelude::*;
use regex::CaptureLocations;

use crate::base::diagnostic::{Code, Diagnostic, Place, Result};
use crate::base::disk;
use crate::base::limits::{FILE_BYTES, LINE_BYTES};
use crate::read::find::Found;
use crate::recipe::{self, LinePattern, Source};

/// Small enough to stay in a core's cache.
const CHUNK_BYTES: usize = 256 << 10;

pub struct Scanner {
    patterns: Vec<LinePattern>,
    /// The groups of each pattern that have a name.
    groups: Vec<Vec<usize>>,
    /// Finds the lines that are worth trying; `None` if that is all of them.
    sieve: Option<regex::bytes::Regex>,
}

enum Verdict {
    Matches(usize),
    /// It only starts like a pattern.
    NearMiss,
    Other,
}

struct Match {
    /// `None` for a line that only starts like a pattern.
    pattern: Option<u32>,
    /// How many line ends come before it in its chunk.
    line: u32,
    /// Its first field in the chunk's `ends`.
    first_field: u32,
}

/// What some whole lines of a log gave.
#[derive(Default)]
pub struct Chunk {
    matches: Vec<Match>,
    /// The fields, end to end.
    text: String,
    ends: Vec<u32>,
    line_ends: usize,
    /// Its last match is on a line without a line end.
    is_unfinished: bool,
}

impl Chunk {
    fn push_field(&mut self, field: &str) {
        self.text.push_str(field);
        self.ends.push(self.text.len() as u32);
    }
}

fn has_words(line: &str, words: &[Option<String>]) -> bool {
    let mut own = line.split_ascii_whitespace();
    let is_next = |word: &Option<String>| own.next().is_some_and(|own| word.as_ref().is_none_or(|word| word == own));
    line.is_ascii() && words.iter().all(is_next) && own.next().is_none()
}

pub struct Hit<'a> {
    pub pattern: Option<usize>,
    pub line: usize,
    pub is_unfinished: bool,
    chunk: &'a Chunk,
    first_field: usize,
}

impl<'a> Hit<'a> {
    /// Its fields, and then those of later lines.
    pub fn fields(&self) -> impl Iterator<Item = &'a str> {
        let chunk = self.chunk;
        let mut start = self.first_field.checked_sub(1).map_or(0, |before| chunk.ends[before] as usize);
        chunk.ends[self.first_field..]
            .iter()
            .map(move |&end| &chunk.text[std::mem::replace(&mut start, end as usize)..end as usize])
    }
}

pub fn hits(chunks: &[Chunk]) -> impl Iterator<Item = Hit<'_>> {
    let mut lines_before = 0;
    chunks.iter().flat_map(move |chunk| {
        let first_line = lines_before + 1;
        lines_before += chunk.line_ends;
        chunk.matches.iter().enumerate().map(move |(nth, found)| Hit {
            pattern: found.pattern.map(|pattern| pattern as usize),
            line: first_line + found.line as usize,
            is_unfinished: chunk.is_unfinished && nth + 1 == chunk.matches.len(),
            chunk,
            first_field: found.first_field as usize,
        })
    })
}

/// A line without its blanks at either end, and without the codes that colour it.
pub fn plain_line(line: &str) -> Cow<'_, str> {
    if memchr::memchr(0x1b, line.as_bytes()).is_none() {
        return line.trim().into();
    }
    anstream::adapter::strip_str(line).to_string().trim().to_owned().into()
}

impl Scanner {
    pub fn new(patterns: Vec<LinePattern>) -> Result<Self> {
        let named = |pattern: &LinePattern| {
            pattern.regex.capture_names().enumerate().filter_map(|(at, name)| name.map(|_| at)).collect()
        };
        let words: Option<Vec<String>> =
            patterns.iter().map(|pattern| pattern.word.as_deref().map(regex::escape)).collect();
        // A code that colours a line may stand within its word.
        let sieve = words.map(|words| regex::bytes::Regex::new(&(words.join("|") + r"|\x1b"))).transpose();
        let sieve = sieve
            .map_err(|error| Diagnostic::new(Code::BadRecipe, format!("the log's lines are too many: {error}")))?;
        Ok(Self { groups: patterns.iter().map(named).collect(), patterns, sieve })
    }

    /// Adds the line's fields to the chunk.
    fn try_line(&self, line: &str, places: &mut [CaptureLocations], chunk: &mut Chunk) -> Verdict {
        for (nth, pattern) in self.patterns.iter().enumerate() {
            if self.patterns.len() > 1 && pattern.word.as_ref().is_some_and(|word| !line.contains(word)) {
                continue;
            }
            if let Some(words) = pattern.words.as_ref().filter(|words| has_words(line, words)) {
                for (word, expected) in line.split_ascii_whitespace().zip(words) {
                    if expected.is_none() {
                        chunk.push_field(word);
                    }
                }
                return Verdict::Matches(nth);
            }
            if pattern.regex.captures_read(&mut places[nth], line).is_some() {
                for &group in &self.groups[nth] {
                    chunk.push_field(places[nth].get(group).map_or("", |(start, end)| line[start..end].trim()));
                }
                return Verdict::Matches(nth);
            }
        }
        let starts_so = |pattern: &LinePattern| pattern.label.as_ref().is_some_and(|label| line.starts_with(label));
        if self.patterns.iter().any(starts_so) { Verdict::NearMiss } else { Verdict::Other }
    }

    /// Text after the last field shows that the field is whole.
    fn ends_in_field(&self, pattern: usize, line: &str) -> bool {
        let last = || self.patterns[pattern].regex.captures(line)?.get(*self.groups[pattern].last()?);
        last().is_some_and(|field| field.end() == line.len())
    }

    /// A carriage return ends a line too, as after a progress bar, but counts only where there is no line feed.
    pub fn chunk(&self, bytes: &[u8]) -> Chunk {
        let line_end = if memchr::memchr(b'\n', bytes).is_some() { b'\n' } else { b'\r' };
        let mut places: Vec<_> = self.patterns.iter().map(|pattern| pattern.regex.capture_locations()).collect();
        let mut chunk = Chunk::default();
        let mut counted = 0;
        let mut next = 0;
        while next < bytes.len() {
            let inside = match &self.sieve {
                Some(sieve) => match sieve.find_at(bytes, next) {
                    Some(found) => found.start(),
                    None => break,
                },
                None => next,
            };
            let start = memchr::memrchr2(b'\n', b'\r', &bytes[next..inside]).map_or(next, |at| next + at + 1);
            let end = memchr::memchr2(b'\n', b'\r', &bytes[inside..]).map_or(bytes.len(), |at| inside + at);
            next = end + 1;
            let first_field = chunk.ends.len() as u32;
            let line = UTF_8.decode_without_bom_handling(&bytes[start..end]).0;
            let pattern = match self.try_line(&plain_line(&line), &mut places, &mut chunk) {
                Verdict::Matches(pattern) => Some(pattern as u32),
                Verdict::NearMiss => None,
                Verdict::Other => continue,
            };

            chunk.line_ends += memchr::memchr_iter(line_end, &bytes[counted..start]).count();
            counted = start;
            chunk.matches.push(Match { pattern, line: chunk.line_ends as u32, first_field });
            chunk.is_unfinished =
                end == bytes.len() && pattern.is_some_and(|nth| self.ends_in_field(nth as usize, &plain_line(&line)));
        }
        chunk.line_ends += memchr::memchr_iter(line_end, &bytes[counted..]).count();
        chunk
    }

    pub fn file(&self, found: &Found, source: &Source) -> Result<Vec<Chunk>> {
        let encoding = recipe::encoding(source.common.encoding.as_deref())?;
        let mut content = found.content()?;
        let mut start = Vec::with_capacity(16 << 10);
        let read = content.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut start);
        if read.map_err(|error| Diagnostic::io(&found.path, "read it", &error))? < CHUNK_BYTES {
            return Ok(vec![self.chunk(encoding.decode(&start).0.as_bytes())]);
        }
        let text = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding).filter(|&encoding| encoding != UTF_8))
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(start.chain(content));
        let stretches = Stretches { text, found, rest: Vec::new(), length: 0, is_done: false };
        let scan = |(nth, bytes): (usize, Result<Vec<u8>>)| Ok((nth, self.chunk(&bytes?)));
        let mut chunks: Vec<(usize, Chunk)> = stretches.enumerate().par_bridge().map(scan).collect::<Result<_>>()?;
        chunks.sort_unstable_by_key(|&(nth, _)| nth);
        Ok(chunks.into_iter().map(|(_, chunk)| chunk).collect())
    }
}

/// A text in stretches of whole lines.
struct Stretches<'a, R> {
    text: R,
    found: &'a Found,
    /// The start of the line that the last stretch stopped before.
    rest: Vec<u8>,
    length: u64,
    is_done: bool,
}

impl<R: Read> Stretches<'_, R> {
    fn stretch(&mut self) -> Result<Vec<u8>> {
        let place = || Place::path(&self.found.path);
        let mut bytes = Vec::with_capacity(self.rest.len() + CHUNK_BYTES);
        bytes.append(&mut self.rest);
        loop {
            let read = self.text.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut bytes);
            let read = read.map_err(|error| Diagnostic::io(&self.found.path, "read it", &error))?;
            self.length += read as u64;
            if self.length > FILE_BYTES {
                return Err(disk::too_large(&place(), FILE_BYTES));
            }
            if read < CHUNK_BYTES {
                self.is_done = true;
                return Ok(bytes);
            }
            // A carriage return at the very end may have its line feed in the next stretch.
            if let Some(end) =
                memchr::memrchr(b'\n', &bytes).or_else(|| memchr::memrchr(b'\r', &bytes[..bytes.len() - 1]))
            {
                self.rest = bytes.split_off(end + 1);
                return Ok(bytes);
            }
            if bytes.len() > LINE_BYTES {
                return Err(place().error(
                    Code::Limit,
                    format!("a line is longer than {} MiB, which is the limit", LINE_BYTES >> 20),
                ));
            }
        }
    }
}

impl<R: Read> Iterator for Stretches<'_, R> {
    type Item = Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        let stretch = self.stretch();
        self.is_done |= stretch.is_err();
        Some(stretch)
    }
}
