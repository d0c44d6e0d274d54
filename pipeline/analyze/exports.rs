//! `[export]`: the rows and columns of each CSV file.

use super::Engine;
use super::each_checks::Grouped;
use crate::base::diagnostic::Result;
use crate::base::paths;
use crate::frame::{Origin, Rows};
use crate::recipe::{self};

/// A CSV file of some rows.
pub struct Export {
    pub path: String,
    pub rows: Rows,
    /// Each header with its column.
    pub columns: Vec<(String, usize)>,
    pub quote: bool,
}

impl Engine<'_> {
    pub(super) fn choose_exports(&mut self) -> Result<Vec<Export>> {
        let mut files = Vec::new();
        for (path, spec) in &self.recipe.export {
            files.extend(self.at(&["export", path], |engine| engine.export(path, spec))?);
        }
        Ok(files)
    }

    fn export(&mut self, pattern: &str, spec: &recipe::Export) -> Result<Vec<Export>> {
        let mut files = Vec::new();
        let section = Grouped {
            heading: "export",
            name: pattern,
            from: Some(&spec.from),
            each: spec.each.as_ref(),
            sql: Vec::from_iter(&spec.condition),
        };
        for group in self.checked_groups(pattern, "", &section)? {
            let found = self.selection(&spec.from, spec.condition.as_deref(), &group, ["export", pattern])?;
            let table = &found.table;
            let headers = match &spec.headers {
                Some(headers) => headers.to_vec(),
                None => table.columns.iter().map(|column| column.name.clone()).collect(),
            };
            let mut columns = Vec::new();
            for header in headers {
                let position = table.locate(&header)?;
                // A source's own cells are right as data.
                let column = &table.columns[position];
                if !matches!(table.root().origin, Origin::Source) {
                    column.raise_doubts_of_filled(&found.rows, &mut self.warnings);
                }
                columns.push((header, position));
            }
            let path = group.fill(pattern);
            paths::check_inside(&path)?;
            files.push(Export { path, rows: Rows::new(table, found.rows), columns, quote: spec.quote });
        }
        Ok(files)
    }
}
