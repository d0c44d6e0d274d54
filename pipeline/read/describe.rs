//! Settling each column's role and unit: by the recipe, else by the reader, else by a guess.

use super::Request;
use crate::base::diagnostic::Result;
use crate::data::{self, Authority, Column, Role, Table};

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
    for (name, unit) in &common.units {
        for column in named(tables, name) {
            column.set_unit(unit, Authority::Recipe);
        }
    }
    for name in request.uses.measures.iter().filter(|name| !request.uses.keys.contains(name)) {
        for column in named(tables, name) {
            if column.role_from == Authority::Guess
                && data::guess::holds_names(&column.name)
                && !column.cells.has_text()
            {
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
    Ok(())
}

pub fn guess(tables: &mut [Table]) {
    for column in tables.iter_mut().flat_map(|table| &mut table.columns) {
        data::guess::complete(column);
    }
}

fn named<'t>(tables: &'t mut [Table], name: &str) -> impl Iterator<Item = &'t mut Column> {
    tables.iter_mut().filter_map(move |table| table.position(name).map(|at| &mut table.columns[at]))
}
