//! `wide` in a view: columns become rows.

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::limits::ROWS;
use crate::frame::{Cell, Cells, Column, Table};
use crate::recipe::Wide;
use crate::sniff;
use crate::sniff::spelling::numbers_if_canonical;

/// The new column for the cells, if `wide` names none.
const VALUE: &str = "value";

/// The cells of several columns, row by row. Their unit is kept, and must be the same.
fn interleaved(name: &str, columns: &[Option<&Column>], rows: usize) -> Result<Column> {
    let mut cells = Cells::default();
    for row in 0..rows as u32 {
        for column in columns {
            cells.push(column.map_or(Cell::Null, |column| column.get(row)));
        }
    }
    let mut merged = Column::new(name, cells);
    let mut with_units = columns.iter().flatten().filter_map(|column| Some((column, column.unit.as_ref()?)));
    if let Some((first, unit)) = with_units.next() {
        if let Some((other, other_unit)) = with_units.find(|(_, other)| *other != unit) {
            let cause = format!(
                "`{}` is in {unit} and `{}` in {other_unit}, so they make no one column",
                first.name, other.name
            );
            return Err(
                Diagnostic::new(Code::UnfitRows, cause).help("bring them to one unit with `convert` in the source")
            );
        }
        if columns.iter().flatten().all(|column| column.unit.is_some()) {
            merged.set_unit(unit, first.unit_from);
        }
    }
    sniff::complete(&mut merged);
    Ok(merged)
}

pub fn columns(table: &Table, wide: &Wide) -> Result<Vec<Column>> {
    let headers: Vec<&str> =
        table.columns.iter().map(|column| if column.is_place() { "" } else { &column.name }).collect();
    let plan = wide.plan(&headers, VALUE, |name| table.locate(name))?;
    if table.len().saturating_mul(plan.groups.len()) > ROWS {
        return Err(Diagnostic::new(Code::Limit, format!("`wide` gives more than {ROWS} rows, which is the limit")));
    }
    let rows: Vec<u32> =
        table.all_rows().into_iter().flat_map(|row| std::iter::repeat_n(row, plan.groups.len())).collect();
    let repeated = |column: &Column| column.take(&rows);

    let kept = plan.kept.iter().map(|&at| &table.columns[at]);
    let mut columns: Vec<Column> = kept.filter(|column| !column.is_place()).map(repeated).collect();
    for (nth, name) in plan.names.iter().enumerate() {
        let cells = plan.groups.keys().map(|names| &names[nth]).cycle().take(rows.len()).collect();
        let mut column = Column::new(name, numbers_if_canonical(cells));
        sniff::complete(&mut column);
        columns.push(column);
    }
    for (nth, name) in plan.measures.iter().enumerate() {
        let parts: Vec<Option<&Column>> = plan.groups.values().map(|group| Some(&table.columns[group[nth]?])).collect();
        columns.push(interleaved(name, &parts, table.len())?);
    }
    columns.extend(table.columns.iter().filter(|column| column.is_place()).map(repeated));
    for (at, column) in columns.iter().enumerate() {
        if columns[..at].iter().any(|other| other.name.eq_ignore_ascii_case(&column.name)) {
            let cause = format!("`wide` gives a second column `{}`", column.name);
            return Err(Diagnostic::new(Code::NameClash, cause).help("give it another name in `names` or `measures`"));
        }
    }
    Ok(columns)
}
