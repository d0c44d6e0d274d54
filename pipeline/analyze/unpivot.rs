//! `wide` in a view: columns become rows.

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::limits::ROWS;
use crate::frame::{Cell, CellDoubt, Column, OnFailure, Table};
use crate::recipe::Wide;
use crate::sniff;
use crate::sniff::spelling::numbers_if_canonical;
use std::borrow::Cow;
use std::sync::Arc;

/// The new column for the cells, if `wide` names none.
const VALUE: &str = "value";

/// The cells of several columns, row by row, in the unit of the first.
pub fn interleaved(name: &str, columns: &[Option<&Column>], rows: &[u32]) -> Result<Column> {
    let first = columns.iter().flatten().find(|column| column.unit.is_some());
    let mut converted = Vec::new();
    for column in columns {
        converted.push(match (column, first.and_then(|first| first.unit.as_ref().zip(Some(first)))) {
            (Some(column), Some((unit, first))) if column.unit.as_ref().is_some_and(|own| own != unit) => {
                let cause = format!(
                    "`{}` is in {unit} and `{}` in {}, so they make no one column or axis",
                    first.name,
                    column.name,
                    column.unit.as_deref().unwrap_or("")
                );
                let error = Diagnostic::new(Code::UnfitRows, cause)
                    .help("take them apart; in a figure, give one a layer with `axis = \"right\"`");
                Some(Cow::Owned(column.converted(unit).ok_or(error)?))
            }
            (column, _) => column.map(Cow::Borrowed),
        });
    }
    let pairs = || rows.iter().flat_map(|&row| converted.iter().map(move |column| (column.as_deref(), row)));
    let mut merged =
        Column::new(name, pairs().map(|(column, row)| column.map_or(Cell::Null, |column| column.get(row))).collect());
    for own in converted.iter().flatten() {
        for doubt in &own.doubts {
            let is_meant = |(column, row): (Option<&Column>, u32)| {
                column.is_some_and(|column| column.name == own.name) && doubt.rows[row as usize]
            };
            merged.doubts.extend(CellDoubt::new(doubt.message.clone(), pairs().map(is_meant)));
        }
    }
    let given = || columns.iter().flatten();
    if given().any(|column| !column.on_failure.is_empty()) {
        let on_failure = |(column, row): (Option<&Column>, u32)| column?.on_failure.get(row as usize).copied();
        merged.on_failure = pairs().map(|pair| on_failure(pair).unwrap_or(OnFailure::Fails)).collect();
    }
    if let Some(Column { unit: Some(unit), unit_from, .. }) = first
        && given().all(|column| column.unit.is_some())
    {
        merged.set_unit(unit, *unit_from);
    }
    merged.better = given()
        .next()
        .and_then(|first| first.better)
        .filter(|&better| given().all(|column| column.better == Some(better)));
    merged.is_never_summed = given().any(|column| column.is_never_summed);
    sniff::complete(&mut merged);
    Ok(merged)
}

pub fn apply(table: &mut Table, wide: &Wide) -> Result<()> {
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
        columns.push(interleaved(name, &parts, &table.all_rows())?);
    }
    columns.extend(table.columns.iter().filter(|column| column.is_place()).map(repeated));
    for (at, column) in columns.iter().enumerate() {
        if columns[..at].iter().any(|other| other.name.eq_ignore_ascii_case(&column.name)) {
            let cause = format!("`wide` gives a second column `{}`", column.name);
            return Err(Diagnostic::new(Code::NameClash, cause).help("give it another name in `names` or `measures`"));
        }
    }
    // The row's outcome is not that of each of its parts, if those have their own.
    let has_own_outcomes =
        columns.iter().any(|column| plan.measures.contains(&column.name) && column.role.tells_outcome());
    let carried = if has_own_outcomes { None } else { table.outcomes.take() };
    table.outcomes = carried.map(|outcomes| Arc::new(outcomes.take(&rows)));
    table.dropped = table.dropped.iter().map(|column| column.take(&rows)).collect();
    table.columns = columns;
    Ok(())
}
