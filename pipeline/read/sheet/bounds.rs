//! Cells such as `>3600` and `<0.01`, which are no results.

use super::convert::BOUND_ENDING;
use super::typing::STATUS;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::frame::{Cell, CellDoubt, Cells, Column, NO_ROW, Table};
use crate::sniff::measure::is_duration;

/// A run that took more than some time was stopped there. Any other bound is a doubt.
pub fn apply(table: &mut Table, name: &str) {
    let (Some(at), Some(signs)) = (table.position(name), table.find(&format!("{name}{BOUND_ENDING}"))) else { return };
    let signs = signs.cells.clone();
    let is_time = is_duration(&table.columns[at]);
    let is_stopped = |row: usize| is_time && signs.get(row) == Cell::Text(">");
    let is_doubtful = |row: usize| !signs.get(row).is_null() && !is_stopped(row);

    let column = &table.columns[at];
    if let Some(row) = (0..signs.len()).find(|&row| is_doubtful(row)) {
        let cell = format!("{}{}", signs.get(row), column.cells.get(row));
        let doubt = Diagnostic::new(
            Code::BoundedCell,
            format!("`{name}` has cells such as `{cell}`, which would count as their bound"),
        )
        .help(format!("leave those rows out with `where = \"{name}{BOUND_ENDING} IS NULL\"`"));
        let doubt = CellDoubt::new(table.at_row(row as u32, doubt), (0..signs.len()).map(is_doubtful));
        table.columns[at].doubts.extend(doubt);
    }
    if !(0..signs.len()).any(is_stopped) {
        return;
    }
    let finished: Vec<u32> = (0..signs.len()).map(|row| if is_stopped(row) { NO_ROW } else { row as u32 }).collect();
    let own = table.position(STATUS).map(|status| table.columns.remove(status));
    let column = table.columns.iter_mut().find(|column| column.name == name).expect("it was found above");
    let status = |row: usize| match &own {
        _ if is_stopped(row) => Cell::Text("timeout"),
        Some(own) => own.cells.get(row),
        None => column.cells.get(row).number().map(|_| "ok").into(),
    };
    let statuses: Cells = (0..signs.len()).map(status).collect();
    column.cells = column.cells.take(&finished);
    let named_statuses = own.map_or(Vec::new(), |own| own.named_statuses);
    let before_places = table.columns.iter().position(Column::is_place).unwrap_or(table.columns.len());
    table.columns.insert(before_places, Column { named_statuses, ..Column::new(STATUS, statuses) });
}
