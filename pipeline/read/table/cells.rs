//! Splitting a line of a table that was laid out for the eye.

use std::ops::Range;

use crate::frame::unit::Unit;
use crate::sniff::{numbers, quantity};

const BARS: [char; 4] = ['|', '│', '┃', '║'];

/// What stands between cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Bars,
    /// Two blanks or a tab, so that a name may have blanks.
    Gaps,
    Blanks,
    /// Blanks, but not within `5 ms` or `600 ± 2`.
    BlanksBetweenQuantities,
}

/// A line that only draws: `|---|:--:|`, `+====+`, `├──┼──┤`.
pub fn is_rule(line: &str) -> bool {
    let is_stroke = |c: char| "-=_~*#".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c);
    line.chars().all(|c| is_stroke(c) || "+|: \t".contains(c))
        && line.split([' ', '+', '|']).any(|piece| piece.chars().filter(|&c| is_stroke(c) || c == ':').count() >= 2)
}

/// The words of a line. What is in double quotes is one word.
fn words(line: &str) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    let mut start = 0;
    let mut may_close = true;
    while let Some(blanks) = line[start..].find(|c: char| !c.is_whitespace()) {
        start += blanks;
        let mut quoted = 0;
        if may_close && line[start..].starts_with('"') {
            quoted = line[start + 1..].find('"').map_or(0, |length| length + 2);
            may_close = quoted > 0;
        }
        let end = line[start + quoted..].find(char::is_whitespace).map_or(line.len(), |length| start + quoted + length);
        words.push(start..end);
        start = end;
    }
    words
}

fn continues_quantity(before: &str, word: &str) -> bool {
    let is_sign = |text: &str| ["±", "+-", "+/-"].contains(&text);
    let last = before.rsplit(' ').next().unwrap_or(before);
    let ends_in_number = || numbers::in_any_style(last.trim_start_matches(['<', '>', '±']));
    let is_unit = || Unit::has_dimension(word);
    is_sign(last)
        || ((is_sign(word) || word.starts_with('±')) && quantity::parse(last).is_some())
        || (!word.starts_with(|c: char| c.is_ascii_digit()) && ends_in_number() && is_unit())
}

fn between_bars(line: &str) -> Vec<Range<usize>> {
    let mut cells = Vec::new();
    let mut start = 0;
    for (at, bar) in line.match_indices(BARS).filter(|(at, _)| !line[..*at].ends_with('\\')) {
        cells.push(start..at);
        start = at + bar.len();
    }
    cells.push(start..line.len());
    if cells.len() > 1 && line.trim_start().starts_with(BARS) {
        cells.remove(0);
    }
    cells.pop_if(|last| start > 0 && line[last.clone()].trim().is_empty());
    cells
}

impl Separator {
    /// Where the cells lie in the line.
    pub fn spans(self, line: &str) -> Vec<Range<usize>> {
        if self == Separator::Bars {
            return between_bars(line);
        }
        let mut cells: Vec<Range<usize>> = Vec::new();
        for word in words(line) {
            let Some(last) = cells.last_mut() else {
                cells.push(word);
                continue;
            };
            let text = &line[word.clone()];
            let is_close = &line[last.end..word.start] == " ";
            let is_joined = match self {
                Separator::Gaps => is_close && !text.starts_with('"') && !line[..last.end].ends_with('"'),
                Separator::BlanksBetweenQuantities if continues_quantity(&line[last.clone()], text) => true,
                // `Time (ms)`
                _ => is_close && text.starts_with(['(', '[']),
            };
            if is_joined { last.end = word.end } else { cells.push(word) }
        }
        cells
    }

    pub fn cells(self, line: &str) -> Vec<&str> {
        self.spans(line).into_iter().map(|span| unmarked(&line[span])).collect()
    }
}

/// A cell without its blanks, quotes and Markdown's emphasis.
pub fn unmarked(cell: &str) -> &str {
    let mut cell = cell.trim();
    for mark in ["**", "`", "\""] {
        cell = cell.strip_prefix(mark).and_then(|rest| rest.strip_suffix(mark)).map_or(cell, str::trim);
    }
    cell
}

/// The stretch of characters that each column takes up, if the rows keep their columns apart.
pub fn column_extents(rows: &[&str], separator: Separator, width: usize) -> Option<Vec<Range<usize>>> {
    let mut extents = vec![Range { start: usize::MAX, end: 0 }; width];
    for row in rows {
        for (extent, span) in extents.iter_mut().zip(in_characters(row, &separator.spans(row))) {
            *extent = extent.start.min(span.start)..extent.end.max(span.end);
        }
    }
    let has_gaps = rows.iter().any(|row| row.trim().contains("  ")) && rows.iter().all(|row| !row.contains('\t'));
    (has_gaps && extents.windows(2).all(|pair| pair[0].end < pair[1].start)).then_some(extents)
}

fn in_characters(line: &str, spans: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut passed = 0;
    let mut count = 0;
    let mut position = |offset: usize| {
        count += line[passed..offset].chars().count();
        passed = offset;
        count
    };
    spans.iter().map(|span| position(span.start)..position(span.end)).collect()
}

/// The cells of a line with gaps or with blanks in its cells, by the columns that its words stand over.
pub fn by_position<'a>(line: &'a str, extents: &[Range<usize>]) -> Option<Vec<&'a str>> {
    let words = words(line);
    let mut cells: Vec<Option<Range<usize>>> = vec![None; extents.len()];
    let mut loose: Option<Range<usize>> = None;
    let mut last: Option<usize> = None;
    for (word, span) in words.iter().zip(in_characters(line, &words)) {
        let mut under = (0..extents.len()).filter(|&at| extents[at].start < span.end && span.start < extents[at].end);
        match (under.next(), under.next(), last.and_then(|last| cells[last].as_mut())) {
            (Some(_), Some(_), _) => return None,
            (Some(column), None, _) => {
                let start =
                    cells[column].as_ref().map_or(loose.take().unwrap_or(word.clone()).start, |cell| cell.start);
                cells[column] = Some(start..word.end);
                last = Some(column);
            }
            // A word over no column belongs to the one that a single blank joins it to.
            (None, _, Some(cell)) if loose.is_none() && cell.end + 1 == word.start => cell.end = word.end,
            (None, ..) => loose = Some(loose.map_or(word.start, |loose| loose.start)..word.end),
        }
    }
    loose.is_none().then(|| cells.into_iter().map(|cell| cell.map_or("", |cell| unmarked(&line[cell]))).collect())
}
