//! Settling each column's role and unit: by the recipe, else by the reader, else by a guess.

use super::Request;
use crate::base::diagnostic::Result;
use crate::frame::names::snake_case;
use crate::frame::unit::Unit;
use crate::frame::{Authority, Column, LINE, Role, Table};
use crate::sniff;
use crate::sniff::role::holds_names;

/// `known` are the roles that the reader gives.
pub fn columns(tables: &mut [Table], known: &[(&str, Role)], request: &Request) -> Result<()> {
    for &(name, role) in known {
        for column in named(tables, name) {
            column.set_role(role, Authority::Reader);
        }
    }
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
    for name in request.uses.measures.iter().filter(|name| !request.uses.keys.contains(name)) {
        for column in named(tables, name) {
            if column.role_from == Authority::Guess && holds_names(&column.name) && !column.cells.has_text() {
                column.set_role(Role::Measure, Authority::Recipe);
            }
        }
    }
    for (name, &role) in &common.roles {
        for column in named(tables, name) {
            column.set_role(role, Authority::Recipe);
        }
    }
    guess(tables);
    note_unit_columns(&mut tables[0]);
    Ok(())
}

/// Marks the numbers without a unit of their own that stand beside a column of several units.
fn note_unit_columns(table: &mut Table) {
    // A harness's reader has said which numbers are meant.
    if table.columns.iter().any(|column| column.unit_column.is_some()) {
        return;
    }
    let holds_units = |column: &&Column| {
        let is_named_so = column.name.ends_with("_unit") || ["unit", "units"].contains(&column.name.as_str());
        let is_unit = |cell: &&str| Unit::known(cell).is_some();
        is_named_so && {
            let cells = column.cells.distinct();
            let texts: Vec<&str> = cells.iter().filter_map(|cell| cell.text()).collect();
            texts.len() > 1 && texts.iter().any(is_unit)
        }
    };
    let names: Vec<String> = table.columns.iter().filter(holds_units).map(|column| column.name.clone()).collect();
    for name in names {
        let stem = name.strip_suffix("_unit").unwrap_or("");
        for column in &mut table.columns {
            let is_meant = column.name.contains(stem) && column.name != LINE;
            if is_meant && column.unit.is_none() && !column.cells.has_text() && !column.role.holds_names() {
                column.unit_column = Some(name.clone());
            }
        }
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
