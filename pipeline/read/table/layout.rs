//! Finding the table in a text: what splits its cells, how wide it is, and where its header is.

use std::ops::Range;

use super::cells::{self, Separator, is_rule};
use crate::frame::names::words;
use crate::read::file::numbered;
use crate::sniff::Topic;
use crate::sniff::header_row::{self, is_number};
use crate::sniff::status::{Meaning, meaning};

const SAMPLE_LINES: usize = 400;
const LONGEST_LINE: usize = 1 << 16;
/// So many lines above the first full row may be the header.
const HEADER_DISTANCE: usize = 4;
/// Below more lines with digits, a short table is a detail of a log.
const LONGEST_BANNER: usize = 25;

pub struct Layout<'a> {
    pub separator: Separator,
    pub numeric: Vec<bool>,
    pub extents: Option<Vec<Range<usize>>>,
    /// Its line and its cells.
    pub header: Option<(usize, Vec<&'a str>)>,
    pub first_line: usize,
    /// The full rows among the first lines.
    rows: Vec<Vec<&'a str>>,
    /// How many of the lines from the first row on have digits.
    lines_with_digits: usize,
    /// And how many above it.
    banner_lines: usize,
}

pub fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '%'])
}

/// A line as a header of `width` cells. pandas and R leave out the name of the first column.
pub fn header_cells<'a>(line: &'a str, separator: Separator, width: usize) -> Option<Vec<&'a str>> {
    let separators = if separator == Separator::Bars {
        &[Separator::Bars][..]
    } else {
        &[separator, Separator::Gaps, Separator::Blanks]
    };
    let uncommented = line.trim_start().trim_start_matches(['#', '%']);
    // `#` may head a column of ranks, but then the words of a title must not pass for the other headers.
    let marked = if is_comment(line) && width < 3 { uncommented } else { line };
    let splits = || separators.iter().flat_map(|separator| [separator.cells(uncommented), separator.cells(marked)]);
    let lacks_first = |cells: &Vec<&str>| cells.len() + 1 == width && width > 2 && line.starts_with([' ', '\t', '"']);
    let with_first = |cells: Vec<&'a str>| [vec![""], cells].concat();
    splits().find(|cells| cells.len() == width).or_else(|| splits().find(lacks_first).map(with_first))
}

impl<'a> Layout<'a> {
    /// `lines` are those that are not empty.
    fn with(separator: Separator, lines: &[(usize, &'a str)]) -> Option<Self> {
        let least = if [Separator::Bars, Separator::Gaps].contains(&separator) { 2 } else { 1 };
        let mut rows: Vec<(usize, Vec<&str>)> = Vec::new();
        for (at, (_, line)) in lines.iter().enumerate().filter(|(_, (_, line))| !is_comment(line) && !is_rule(line)) {
            let cells = separator.cells(line);
            if cells.len() >= least && cells.iter().any(|cell| is_number(cell)) {
                rows.push((at, cells));
            }
        }
        let count = |width: usize| rows.iter().filter(|(_, cells)| cells.len() == width).count();
        let width = rows.iter().map(|(_, cells)| cells.len()).max_by_key(|&width| count(width))?;
        rows.retain(|(_, cells)| cells.len() == width);
        let (places, mut rows): (Vec<usize>, Vec<Vec<&str>>) = rows.into_iter().unzip();
        let numeric = header_row::numeric_columns(&rows, width);
        // A line of the banner may have a number, and as many words as the table has columns.
        let first = rows.iter().position(|row| !header_row::names_numbers(row, &numeric))?;
        rows.drain(..first);
        let texts: Vec<&str> = places[first..].iter().map(|&at| lines[at].1).collect();
        let extents = cells::column_extents(&texts, separator, width).filter(|_| separator != Separator::Bars);

        let first = places[first];
        let has_digits = |(_, line): &&(usize, &str)| !is_comment(line) && line.contains(|c: char| c.is_ascii_digit());
        let lines_with_digits = lines[first..].iter().filter(has_digits).count();
        let mut layout = Self {
            separator,
            numeric,
            extents,
            header: None,
            first_line: lines[first].0,
            rows,
            lines_with_digits,
            banner_lines: lines[..first].iter().filter(has_digits).count(),
        };
        layout.header = layout.find_header(lines, first);
        Some(layout)
    }

    fn find_header(&self, lines: &[(usize, &'a str)], first: usize) -> Option<(usize, Vec<&'a str>)> {
        let width = self.numeric.len();
        let mut above: Vec<(usize, &str)> =
            lines[..first].iter().rev().filter(|(_, line)| !is_rule(line)).take(HEADER_DISTANCE).copied().collect();
        // Of two comments, the nearer may be the title of the first block.
        above.sort_by_key(|(_, line)| is_comment(line) && !names_columns(line));
        for (number, line) in above {
            let is_whole = |cells: &Vec<&str>| cells.iter().all(|cell| !cell.is_empty());
            let cells = header_cells(line, self.separator, width)
                .or_else(|| cells::by_position(line, self.extents.as_ref()?).filter(is_whole));
            let is_setting = line.contains('=') || line.contains(": ") || line.trim_end().ends_with(':');
            if let Some(cells) =
                cells.filter(|cells| !is_setting && (is_comment(line) || header_row::is_header(cells, &self.rows)))
            {
                return Some((number, cells));
            }
        }
        let is_underlined = lines.get(first + 1).is_some_and(|(_, line)| is_rule(line))
            && !lines.get(first + 3).is_some_and(|(_, line)| is_rule(line) && self.rows.len() > 2);
        let heads = self.rows.len() > 1 && (is_underlined || header_row::is_header(&self.rows[0], &self.rows[1..]));
        heads.then(|| (lines[first].0, self.rows[0].clone()))
    }

    /// Of equally good separators, the later in the list wins.
    pub fn find(text: &'a str) -> Option<Self> {
        let is_useful = |(_, line): &(usize, &str)| !line.trim().is_empty() && line.len() <= LONGEST_LINE;
        let lines: Vec<(usize, &str)> = numbered(text).filter(is_useful).take(SAMPLE_LINES).collect();
        let by_blanks = [Separator::Gaps, Separator::Blanks, Separator::BlanksBetweenQuantities];
        let best = by_blanks.into_iter().filter_map(|separator| Self::with(separator, &lines));
        let best = best.max_by_key(|layout| (layout.rows.len(), layout.header.is_some()));
        let is_rival = |bars: &Self| best.as_ref().is_none_or(|best| bars.rows.len() * 2 >= best.rows.len());
        Self::with(Separator::Bars, &lines).filter(is_rival).or(best)
    }

    pub fn numbers_in_a_row(&self) -> usize {
        self.numeric.iter().filter(|&&is_numeric| is_numeric).count()
    }

    fn is_labelled(&self) -> bool {
        let is_label = |cell: &&str| cell.ends_with(':') || cell.contains('=');
        self.rows.iter().filter(|row| row.iter().any(is_label)).count() * 2 > self.rows.len()
    }

    /// Whether its rows say in words what their numbers are, as a printout's do.
    pub fn explains_itself(&self) -> bool {
        self.is_labelled() || self.rows[0].iter().any(|cell| quantity_with_word(cell))
    }

    /// Whether it is a table rather than a printout, whose lines may be as regular: `took 5 ms`, `Time: 3`.
    pub fn is_convincing(&self) -> bool {
        let numbers = self.numbers_in_a_row();
        let is_fixed_word = |&column: &usize| {
            let word = self.rows[0][column];
            !self.numeric[column]
                && meaning(word) == Meaning::Unrecognised
                && self.rows.iter().all(|row| row[column] == word)
        };
        let is_prose = |column: &usize| quantity_with_word(self.rows[0][*column]) || is_fixed_word(column);
        let prose = (0..self.numeric.len()).filter(is_prose).count();
        let covers = |share: usize| self.rows.len() * 10 >= self.lines_with_digits * share;
        match &self.header {
            _ if self.separator == Separator::Bars && self.header.is_some() => true,
            _ if self.banner_lines > LONGEST_BANNER.max(self.rows.len()) => false,
            // `Copy:` may name a row, under a header that says what its numbers are.
            Some((_, names))
                if numbers > 1
                    && self.rows.len() > 2
                    && names.iter().filter(|name| names_columns(name)).count() > 1
                    && !names.iter().any(|name| is_result(name)) =>
            {
                covers(3)
            }
            _ if self.is_labelled() => false,
            Some((_, names)) if names.iter().any(|name| is_result(name)) => false,
            // Any two words above `took 5 ms`.
            Some((_, names))
                if self.rows.len() > 1
                    && is_fixed_word(&0)
                    && numbers == 1
                    && !names.iter().any(|name| names_columns(name)) =>
            {
                false
            }
            Some((line, names)) if names.len() > 1 => {
                let body = self.rows.len() - usize::from(*line == self.first_line);
                covers(5) && (body > 1 || numbers > 1)
            }
            _ => covers(8) && prose * 2 < numbers,
        }
    }
}

/// Whether any of its words is usual in a header.
fn names_columns(line: &str) -> bool {
    let is_usual = |word: &String| Topic::OF_MEASURES.iter().chain(&[Topic::Parameter]).any(|topic| topic.has(word));
    !line.contains('=') && words(line).iter().any(is_usual)
}

/// What no header is: `11.42 msec task-clock`.
fn is_result(name: &str) -> bool {
    let first = name.split(' ').next().unwrap_or(name);
    first != name && first.contains('.') && is_number(first)
}

/// `953 GFLOPS`
fn quantity_with_word(cell: &str) -> bool {
    cell.contains(' ') && is_number(cell)
}
