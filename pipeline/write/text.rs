//! Tables for a terminal.

use crate::frame::Table;
use crate::table::PrintTable;
use crate::text::number;

/// Text from data, made harmless for a terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' && c != '\t' { '\u{fffd}' } else { c }).collect()
}

/// Rows in columns; the first `header_rows` are ruled off. A row of one cell is a heading, and sets no width.
pub fn aligned(rows: &[Vec<String>], is_numeric: &[bool], header_rows: usize) -> String {
    let width = |column: usize| {
        rows.iter()
            .filter(|row| row.len() == is_numeric.len())
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..is_numeric.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let padded = |((cell, &width), &is_numeric): ((&String, &usize), &bool)| {
            let (cell, blanks) =
                (printable(&cell.replace(['\n', '\t'], " ")), " ".repeat(width.saturating_sub(cell.chars().count())));
            if is_numeric { blanks + &cell } else { cell + &blanks }
        };
        row.iter().zip(&widths).zip(is_numeric).map(padded).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    let rule = (header_rows > 0).then(|| line(&widths.iter().map(|&width| "-".repeat(width)).collect()));
    rows[..header_rows].iter().map(line).chain(rule).chain(rows[header_rows..].iter().map(line)).collect()
}

pub fn rows(table: &Table, most: usize) -> String {
    let row = |row: u32| {
        table
            .columns
            .iter()
            .map(|column| column.get(row))
            .map(|cell| if cell.is_null() { String::new() } else { number::in_full(cell) })
            .collect()
    };
    let header = table.columns.iter().map(|column| column.name.clone()).collect();
    let rows: Vec<Vec<String>> = [header].into_iter().chain((0..table.len().min(most) as u32).map(row)).collect();
    aligned(&rows, &table.columns.iter().map(|column| !column.cells.has_text()).collect::<Vec<_>>(), 1)
}

pub fn printed(table: &PrintTable) -> String {
    let groups = (!table.head_groups(&table.all_columns()).is_empty())
        .then(|| table.heads.iter().map(|head| head.group.as_deref().unwrap_or_default().to_owned()).collect());
    let mut rows: Vec<Vec<String>> =
        groups.into_iter().chain([table.heads.iter().map(|head| head.label.to_string()).collect()]).collect();
    let header_rows = rows.len();
    for section in &table.sections {
        rows.extend(section.heading.iter().map(|heading| vec![heading.to_string()]));
        for row in &section.rows {
            let cells = rows.push_mut(row.entries.iter().map(|entry| entry.with_spread()).collect());
            cells[0].insert_str(0, if section.heading.is_some() { "  " } else { "" });
        }
    }
    let is_numeric: Vec<bool> = (0..table.heads.len()).map(|column| table.is_numeric(column)).collect();
    aligned(&rows, &is_numeric, header_rows)
}

/// A value of several lines by their number.
pub fn one_line(shown: &str) -> String {
    if shown.contains('\n') { format!("({} lines)", shown.lines().count()) } else { shown.to_owned() }
}
