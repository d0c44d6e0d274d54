//! Settling each column's role and unit: by the recipe, else by the reader, else by a guess.

use super::{Request, unit_columns};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::frame::names::snake_case;
use crate::frame::{Authority, Better, Cell, CellDoubt, Column, Role, Table};
use crate::sniff;
use crate::sniff::dimension::mark_properties;
use crate::sniff::measure;

/// `known` are the roles that the reader gives.
pub fn columns(tables: &mut [Table], known: &[(&str, Role)], request: &Request) -> Result<()> {
    for &(name, role) in known {
        for column in named(tables, name) {
            column.set_role(role, Authority::Reader);
        }
    }
    as_stated(tables, request)?;
    guess(tables);
    if let [table] = tables {
        unit_columns::apply(table);
        doubt_negative_times(table);
        mark_properties(table);
    }
    Ok(())
}

/// Applies the source's `units` and `roles`.
pub fn as_stated(tables: &mut [Table], request: &Request) -> Result<()> {
    let common = &request.source.common;
    for name in common.units.keys().chain(common.roles.keys()) {
        if named(tables, name).next().is_none() {
            tables[0].column(name)?;
        }
    }
    // Beside `convert`, `units` says what the bare numbers were in.
    let is_converted =
        |name: &str| request.source.cells.convert.keys().any(|other| snake_case(other) == snake_case(name));
    for (name, unit) in common.units.iter().filter(|(name, _)| !is_converted(name)) {
        for column in named(tables, name) {
            column.set_unit(unit, Authority::Recipe);
        }
    }
    for (name, &role) in &common.roles {
        for column in named(tables, name) {
            column.set_role(role, Authority::Recipe);
        }
    }
    Ok(())
}

/// Programs write -1 for a time that they do not have.
fn doubt_negative_times(table: &mut Table) {
    for at in 0..table.columns.len() {
        let column = &table.columns[at];
        if column.better != Some(Better::Lower) || !measure::is_duration(column) {
            continue;
        }
        let is_negative = |cell: Cell| cell.number().is_some_and(|x| x < 0.0);
        let Some(row) = column.cells.iter().position(is_negative) else { continue };
        let (name, cell) = (&column.name, column.get(row as u32));
        let doubt =
            Diagnostic::new(Code::NegativeTime, format!("`{name}` is {cell}, and a negative time is no result"))
                .help(format!("if it marks a failure, add to the source:\nmeasure = {name:?}\nunsolved = [{cell}]"));
        let doubt = CellDoubt::new(table.at_row(row as u32, doubt), column.cells.iter().map(is_negative));
        table.columns[at].doubts.extend(doubt);
    }
}

/// For a column that a reader adds only under some keys, so that a file's own may have its name.
pub fn as_counter(table: &mut Table, name: &str) {
    for column in named(std::slice::from_mut(table), name) {
        column.set_role(Role::Repetition, Authority::Reader);
    }
}

pub fn guess(tables: &mut [Table]) {
    for column in tables.iter_mut().flat_map(|table| &mut table.columns) {
        sniff::complete(column);
    }
}

fn named<'t>(tables: &'t mut [Table], name: &str) -> impl Iterator<Item = &'t mut Column> {
    tables.iter_mut().filter_map(move |table| table.position(name).map(|at| &mut table.columns[at]))
}
