//! Warnings that numbers in unlike units are averaged or compared.

use indexmap::IndexSet;

use crate::base::diagnostic::{Code, Diagnostic, Warnings, some_of};
use crate::base::sql::tokens;
use crate::frame::unit::Unit;
use crate::frame::{Cell, Column, Fate, Groups, Origin, Table};

/// The units among some rows, less other spellings of one.
fn units_in(column: &Column, rows: impl Iterator<Item = u32>) -> Vec<String> {
    let spellings: IndexSet<Cell> = rows.map(|row| column.get(row)).collect();
    let mut units: Vec<String> = Vec::new();
    for spelling in spellings.iter().filter_map(|cell| cell.text()) {
        if units.iter().all(|other| Unit::any(other) != Unit::any(spelling)) {
            units.push(spelling.to_owned());
        }
    }
    units
}

/// The units that `rows` of a table rest on, by the column `name` here or in the tables that it is made from.
fn units_behind(table: &Table, name: &str, rows: &[u32]) -> Vec<String> {
    match (&table.origin, table.find(name)) {
        (Origin::Consolidated { runs, groups, fates, .. }, _) => {
            let behind = rows.iter().flat_map(|&row| groups.get(row as usize));
            units_behind(
                runs,
                name,
                &behind.copied().filter(|&run| fates[run as usize] == Fate::Used).collect::<Vec<_>>(),
            )
        }
        (Origin::Subset { parent, rows: own, .. }, _) => {
            units_behind(parent, name, &rows.iter().map(|&row| own[row as usize]).collect::<Vec<_>>())
        }
        (_, Some(column)) => units_in(column, rows.iter().copied()),
        // A view that chooses rows may have chosen those of one unit.
        (Origin::View { definition, reads }, None) if !tokens::names(definition).contains("where") => {
            reads.iter().flat_map(|read| units_behind(read, name, &read.all_rows())).collect()
        }
        _ => Vec::new(),
    }
}

fn warning(measure: &Column, done: &str, units: &[String]) -> Diagnostic {
    let message = format!("`{}` is {done} across unlike units: {}", measure.name, some_of(units, 4));
    let help = format!("add to the source:\nconvert = {{ {} = {:?} }}", measure.name, units[0]);
    Diagnostic::new(Code::UnlikeUnits, message).help(help)
}

pub fn check_compared(table: &Table, measure: &Column, warnings: &mut Warnings) {
    let Some(name) = &measure.unit_column else { return };
    let units = units_behind(table, name, &table.all_rows());
    if units.len() > 1 {
        warnings.add(warning(measure, "compared", &units));
    }
}

pub fn check_averaged(runs: &Table, groups: &Groups, warnings: &mut Warnings) {
    let mut measures: Vec<&Column> = runs.columns.iter().filter(|column| column.unit_column.is_some()).collect();
    measures.sort_by_key(|column| !column.role.is_measure());
    measures.dedup_by_key(|column| &column.unit_column);
    for measure in measures {
        let Some(column) = measure.unit_column.as_ref().and_then(|name| runs.find(name)) else { continue };
        let mut of_groups = groups.iter().map(|rows| units_in(column, rows.iter().copied()));
        if let Some(units) = of_groups.find(|units| units.len() > 1) {
            warnings.add(warning(measure, "averaged", &units));
        }
    }
}
