//! The way back from a rendered file's lines to its template's.
//!
//! A filter could take a mark for text, so the marks go into a second rendering, which is not written.

const OPEN: char = '\u{4}';
const CLOSE: char = '\u{5}';

pub fn mark(line: usize) -> String {
    format!("{OPEN}{line}{CLOSE}")
}

/// A mark stands before the first sign of each line, where no tag trims it away.
pub fn marked(text: &str, first_line: usize) -> String {
    let mut out = String::new();
    for (line, number) in text.split_inclusive('\n').zip(first_line..) {
        let content = line.trim_start();
        out += &line[..line.len() - content.len()];
        if !content.is_empty() {
            out.extend([&mark(number), content]);
        }
    }
    out
}

/// For each line of a rendering with marks, that of the template.
pub fn origins(rendered: &[u8]) -> Vec<usize> {
    let mut current = 1;
    let mut origins = Vec::new();
    for line in String::from_utf8_lossy(rendered).lines() {
        let mut numbers = line.split(OPEN).skip(1).filter_map(|rest| rest.split_once(CLOSE)?.0.parse().ok());
        let first = numbers.next().unwrap_or(current);
        origins.push(first);
        current = numbers.last().unwrap_or(first);
    }
    origins
}
