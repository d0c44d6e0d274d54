//! Which runs are of one task. BenchExec names a task by its path from the result file.

use indexmap::{IndexMap, IndexSet};

use crate::base::diagnostic::Result;
use crate::frame::{Cell, FILE, Table, Value};

/// The name less the steps up from the result file's folder.
pub fn from_root(task: &str) -> &str {
    task.trim_start_matches("../")
}

/// Spells each task as the first file does, unless a file tells two apart by their steps up alone.
pub fn unify(table: &mut Table) -> Result<()> {
    let at = table.locate("benchmark")?;
    let (tasks, files) = (&table.columns[at], table.column(FILE)?);
    let mut first: IndexMap<&str, &str> = IndexMap::new();
    let mut in_file: IndexMap<(Cell, &str), &str> = IndexMap::new();
    let mut ambiguous = IndexSet::new();
    for row in table.all_rows() {
        let Some(task) = tasks.get(row).text() else { continue };
        first.entry(from_root(task)).or_insert(task);
        if *in_file.entry((files.get(row), from_root(task))).or_insert(task) != task {
            ambiguous.insert(from_root(task));
        }
    }
    let cells = tasks.cells.recoded(|cell| match cell.text().map(from_root) {
        Some(task) if !ambiguous.contains(task) => Value::Text(first[task].to_owned()),
        _ => cell.to_value(),
    });
    table.columns[at].cells = cells;
    Ok(())
}
