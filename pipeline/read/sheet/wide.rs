//! A column for each tool becomes a row for each tool.

use super::{Literals, Sheet};
use crate::base::diagnostic::Result;
use crate::recipe::Wide;

pub fn lengthened(sheet: &Sheet, wide: &Wide, measure: &str) -> Result<Sheet> {
    let kept: Vec<usize> = wide.keep.iter().map(|name| sheet.position(name)).collect::<Result<_>>()?;
    let tools =
        sheet.columns.values().enumerate().filter(|(column, header)| !kept.contains(column) && !header.is_empty());
    let tools: Vec<(usize, &String)> = tools.collect();
    let mut long = Sheet {
        name: sheet.name.clone(),
        shown: sheet.shown.clone(),
        header_line: sheet.header_line,
        shares_marks: sheet.shares_marks,
        ..Sheet::default()
    };
    let mut record: Vec<(&str, &str)> = kept.iter().map(|&column| (sheet.columns[column].as_str(), "")).collect();
    record.extend([(wide.names.as_str(), ""), (measure, "")]);
    for block in &sheet.blocks {
        for (row, &line) in block.lines.iter().enumerate() {
            for &(column, tool) in &tools {
                let cells =
                    kept.iter().map(|&kept| block.cell(row, kept)).chain([tool.as_str(), block.cell(row, column)]);
                for (field, cell) in record.iter_mut().zip(cells) {
                    field.1 = cell;
                }
                long.push_record(line as usize, &record)?;
            }
        }
    }
    for (position, &column) in kept.iter().enumerate() {
        if let Some(literals) = sheet.literals(column) {
            long.literals.insert(position, literals);
        }
    }
    if tools.iter().any(|&(column, _)| sheet.literals(column) == Some(Literals::Numbers)) {
        long.literals.insert(kept.len() + 1, Literals::Numbers);
    }
    Ok(long)
}
