//! The forms of a table for ever narrower lines. Only the typesetter knows the line, so it chooses among them.

use super::align::Alignment;
use crate::recipe::Fitting;
use crate::table::PrintTable;

/// Widths are guesses in em. A tightened table of this width fits a column of a two-column page.
const FITS_ANY_LINE: f64 = 26.0;
const ONE_COLUMN_LINE: f64 = 37.0;
/// Text that is wider wraps in a table that does not fit. Very wide text wraps in any wide table.
const WIDE_TEXT: f64 = 17.0;
const VERY_WIDE_TEXT: f64 = 27.0;
/// A form with more lines fits no page.
const MOST_LINES: usize = 70;
const PART_COUNTS: [usize; 5] = [2, 3, 4, 6, 8];

pub struct Form {
    /// The columns of each part. The parts stand under each other, and each has the labels.
    pub parts: Vec<Vec<usize>>,
    /// The columns whose text wraps.
    pub wrapping: Vec<usize>,
    pub is_turned: bool,
}

/// What a part's wrapping columns cannot have of the line, in em, and how many of them share the rest.
pub fn beside_wrapping(columns: &[usize], wrapping: &[usize], widths: &[f64]) -> (f64, usize) {
    let taken = |column: &usize| if wrapping.contains(column) { 1.5 } else { widths[*column] };
    (columns.iter().map(taken).sum::<f64>().ceil(), columns.iter().filter(|column| wrapping.contains(column)).count())
}

/// A long header over a narrow column breaks at its unit, or at the blank nearest its middle.
pub fn header_break(label: &str) -> Option<usize> {
    let middle = label.match_indices(' ').map(|(at, _)| at).min_by_key(|at| at.abs_diff(label.len() / 2));
    match label.rfind(" (") {
        Some(unit) if unit > 2 => Some(unit),
        _ if label.len() > 12 => middle,
        _ => None,
    }
}

/// Of each column, with the space around it.
pub fn widths(table: &PrintTable, alignments: &[Alignment]) -> Vec<f64> {
    let width = |column: usize| {
        let label = &table.heads[column].label;
        let header = match header_break(label) {
            Some(at) if table.is_numeric(column) && !label.has_markup() => at.max(label.len() - at - 1),
            _ => label.len(),
        };
        let cells = table.rows().map(|row| alignments[column].letters(&row.entries[column])).max().unwrap_or(0);
        1.2 + 0.52 * cells.max(header) as f64
    };
    (0..table.heads.len()).map(width).collect()
}

/// About equally wide parts. Columns under one header stay together, if there are enough such groups.
fn split(table: &PrintTable, widths: &[f64], count: usize) -> Vec<Vec<usize>> {
    let leading_texts = table.heads.iter().take(1).filter(|head| !head.is_numeric).count();
    let labels = table.label_columns.max(leading_texts);
    let others: Vec<usize> = (labels..table.heads.len()).collect();
    let have_one_header =
        |&a: &usize, &b: &usize| table.heads[a].group.is_some() && table.heads[a].group == table.heads[b].group;
    let mut groups: Vec<&[usize]> = others.chunk_by(have_one_header).collect();
    if groups.len() < count {
        groups = others.chunks(1).collect();
    }
    let whole: f64 = widths[labels..].iter().sum();
    let mut parts: Vec<Vec<usize>> = vec![(0..labels).collect(); count];
    let mut before = 0.0;
    for group in groups {
        let width: f64 = group.iter().map(|&column| widths[column]).sum();
        parts[((before + width / 2.0) / whole * count as f64) as usize].extend(group);
        before += width;
    }
    parts.retain(|part| part.len() > labels);
    parts
}

/// In the order in which they are tried.
pub fn forms(table: &PrintTable, widths: &[f64]) -> Vec<Form> {
    let whole: f64 = widths.iter().sum();
    let all: Vec<usize> = (0..widths.len()).collect();
    let texts_over = |limit: f64| -> Vec<usize> {
        all.iter().copied().filter(|&column| !table.heads[column].is_numeric && widths[column] > limit).collect()
    };
    let upright = |parts, wrapping| Form { parts, wrapping, is_turned: false };

    let at_once = if table.page.long { WIDE_TEXT } else { VERY_WIDE_TEXT };
    let first = if whole > ONE_COLUMN_LINE { texts_over(at_once) } else { Vec::new() };
    let mut forms = vec![upright(vec![all.clone()], first.clone())];
    if whole <= FITS_ANY_LINE {
        return forms;
    }
    let wrapping = texts_over(WIDE_TEXT);
    if wrapping != first {
        forms.push(upright(vec![all.clone()], wrapping.clone()));
    }
    let lines = table.rows().count() + table.sections.len() + 2;
    if matches!(table.page.fit, Fitting::Auto | Fitting::Split) {
        let most = if table.page.long { 4 } else { MOST_LINES / lines };
        for count in PART_COUNTS.into_iter().filter(|&count| count <= most) {
            let parts = split(table, widths, count);
            let fits = parts.iter().all(|part| part.iter().map(|&column| widths[column]).sum::<f64>() <= FITS_ANY_LINE);
            if parts.len() > forms[forms.len() - 1].parts.len() {
                forms.push(upright(parts, wrapping.clone()));
            }
            if fits {
                break;
            }
        }
    }
    if matches!(table.page.fit, Fitting::Auto | Fitting::Turn) && !table.page.long && lines <= MOST_LINES {
        forms.push(Form { parts: vec![all], wrapping, is_turned: true });
    }
    forms
}
