//! A column that gives each row's unit: numbers of one kind are brought to one unit.

use crate::frame::unit::Unit;
use crate::frame::{Authority, Cell, Cells, Column, Groups, Role, Table};
use crate::sniff::Topic;
use crate::sniff::dimension::{Factor, factor_of};

/// What `X_unit` is about is `X`, and what `unit` is about is empty.
fn stem_of_units(column: &Column) -> Option<&str> {
    let stem = column.name.strip_suffix("units").or(column.name.strip_suffix("unit"))?;
    let is_named_so = column.role_from == Authority::Guess && (stem.is_empty() || stem.ends_with('_'));
    let holds_units = || column.cells.distinct().iter().filter_map(|cell| cell.text()).any(Unit::has_dimension);
    (is_named_so && holds_units()).then(|| stem.trim_end_matches('_'))
}

/// A test of a column, which is given with its position.
type Test<'a> = &'a dyn Fn(usize, &Column) -> bool;

/// The columns that the units at `units` are about: by the first of these tests that any passes.
fn meant(table: &Table, units: usize, stem: &str) -> Vec<usize> {
    let is_statistic = |word: &str| Topic::Centre.has(word) || Topic::Spread.has(word);
    let tests: [Test; 4] = [
        &|_, column| !stem.is_empty() && column.name.split('_').any(|word| word == stem) || column.name == stem,
        &|_, column| {
            stem.is_empty()
                && (["value", "score", "result"].contains(&column.name.as_str()) || is_statistic(&column.name))
        },
        &|at, column| at + 1 == units && column.role != Role::Time,
        &|_, column| stem.is_empty() && column.role.is_measure(),
    ];
    let may_have_unit = |column: &Column| {
        column.unit.is_none()
            && !column.is_place()
            && !column.cells.has_text()
            && matches!(factor_of(column), Factor::Unknown | Factor::Other)
    };
    let passing = |test: Test| -> Vec<usize> {
        (0..table.columns.len())
            .filter(|&at| may_have_unit(&table.columns[at]) && test(at, &table.columns[at]))
            .collect()
    };
    let mut found = tests.into_iter().map(passing);
    found.find(|columns| !columns.is_empty()).unwrap_or_default()
}

/// For each row, a row whose unit it takes: among those of its metric and kind, one without a prefix or else the first.
fn targets(table: &Table, units: &Column) -> Vec<u32> {
    let known = units.cells.map_distinct(|cell| cell.text().map(Unit::any));
    let kinds: Cells = known.iter().map(|unit| unit.as_ref().map(|unit| &unit.dimension)).collect();
    let mut alike = vec![&kinds];
    alike.extend(table.with_role(Role::Metric).map(|metric| &metric.cells));
    let mut targets = vec![0; table.len()];
    for rows in Groups::new(&alike, table.len()).iter() {
        let is_plain = |row: &&u32| known[**row as usize].as_ref().is_some_and(|unit| unit.factor == 1.0);
        let target = *rows.iter().find(is_plain).unwrap_or(&rows[0]);
        for &row in rows {
            targets[row as usize] = target;
        }
    }
    targets
}

pub fn apply(table: &mut Table) {
    for at in 0..table.columns.len() {
        let units = &table.columns[at];
        let Some(stem) = stem_of_units(units) else { continue };
        let numbers = meant(table, at, stem);
        if numbers.is_empty() {
            continue;
        }
        let common = units.cells.take(&targets(table, units));
        let [from, to] = [&units.cells, &common].map(|cells| cells.map_distinct(|cell| cell.text().map(Unit::any)));
        let name = units.name.clone();
        for number in numbers {
            let column = &mut table.columns[number];
            if from != to {
                let convert = |(row, cell): (usize, Cell)| match (&from[row], &to[row]) {
                    (Some(from), Some(to)) => cell.number().map(|x| from.convert(x, to)),
                    _ => cell.number(),
                };
                column.cells = column.cells.iter().enumerate().map(convert).collect();
                column.spelling = None;
            }
            column.unit_column = Some(name.clone());
        }
        table.columns[at].cells = common;
        table.columns[at].role = Role::Unit;
    }
    table.settle_units();
}
