//! Which runs are of one tool, and what it is called.

use crate::base::diagnostic::{Code, Result, Warnings};
use crate::frame::{Cell, Cells, Column, Groups, Table, Value};

/// A column that lasts only until the tools are named.
const CONFIGURATION: &str = "_configuration";

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

/// Each run's definition, less what only says which property it is for: competitions have a definition for each.
fn configurations(table: &Table) -> Result<Cells> {
    let count = |further: &[&str]| {
        table.groups(&names(&[&["tool_name", "version"], further].concat())).map(|groups| groups.len())
    };
    let (definitions, properties) = (table.column("run_definition")?, table.column("property")?);
    let has_properties = properties.cells.iter().all(|property| !property.is_null());
    if !has_properties || count(&["run_definition"])? == count(&[])? {
        return Ok(definitions.cells.clone());
    }
    if count(&["property", "run_definition"])? == count(&["property"])? {
        return Ok(Cells::Null(table.len()));
    }
    let mut cells = Cells::default();
    for row in table.all_rows() {
        match (definitions.get(row), properties.get(row).to_string()) {
            (Cell::Text(definition), property) if definition.contains(&property) => {
                cells.push(Cell::Text(definition.replace(&property, "").trim_matches(['_', '-', '.', ' '])));
            }
            (definition, _) => cells.push(definition),
        }
    }
    Ok(cells)
}

/// Adds `tool`. Files of one tool, version and run definition are one tool, unless they ran the same tasks.
pub fn name_tools(mut table: Table, warnings: &mut Warnings) -> Result<Table> {
    let count = |table: &Table, columns: &[&[&str]]| table.groups(&names(&columns.concat())).map(|groups| groups.len());
    let mut task = vec!["benchmark", "property"];
    if table.find("run_options").is_some() {
        task.push("run_options");
    }
    let mut identity = vec!["tool_name", "run_definition", "version"];

    // BenchExec writes a run both to its block's file and to the whole run set's.
    let once = table
        .groups(&names(&[&task[..], &identity[..], &["suite", "date", "options", "cputime"]].concat()))?
        .first_rows();
    if once.len() < table.len() {
        warnings.say(
            Code::DuplicateRun,
            format!("{} runs stand in two BenchExec files, and count once", table.len() - once.len()),
        );
        table.columns = table.take(&once);
    }
    let configurations = configurations(&table)?;
    table.columns.push(Column::new(CONFIGURATION, configurations));
    identity[1] = CONFIGURATION;
    for further in ["suite", "date", "options"] {
        if count(&table, &[&task, &identity, &[further]])? > count(&table, &[&task, &identity])? {
            identity.push(further);
        }
    }
    let mut shown = vec![identity[0]];
    for &column in &identity[1..] {
        if count(&table, &[&shown, &[column]])? > count(&table, &[&shown])? {
            shown.push(column);
        }
    }
    // Each tool is named by no more than it needs.
    let sets = table.groups(&names(&shown))?;
    let name = |row: u32, parts: usize| table.joined(&names(&shown[..parts]), row, " ");
    let firsts = sets.first_rows();
    let shortest = |&row: &u32| {
        let is_unique =
            |&parts: &usize| firsts.iter().all(|&other| other == row || name(other, parts) != name(row, parts));
        name(row, (1..=shown.len()).find(is_unique).unwrap_or(shown.len()))
    };
    let labels: Vec<Value> = firsts.iter().map(shortest).map(Value::Text).collect();
    let (ids, _) = Groups::ids(&table.cells_of(&names(&shown))?, table.len());
    let tools = labels.iter().map(Value::cell).collect::<Cells>().take(&ids);
    table.columns.retain(|column| column.name != "tool" && column.name != CONFIGURATION);
    table.columns.insert(0, Column::new("tool", tools));
    Ok(table)
}
