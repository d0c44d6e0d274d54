//! `[export]`: the rows and columns of each CSV file.

use super::each::GroupRows;
use super::each_checks::Grouped;
use super::outcome::Reader;
use super::{Engine, outcome};
use crate::base::diagnostic::Result;
use crate::base::paths;
use crate::frame::{Column, Origin, Rows};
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

    fn check_exported(&mut self, reader: Reader, found: &GroupRows, columns: &[&Column]) -> Result<()> {
        if matches!(found.table.root().origin, Origin::Source) {
            // A source's own cells are right as data, if they were read right.
            let doubts = columns.iter().flat_map(|column| &column.doubts).filter(|doubt| doubt.is_of_reading);
            for doubt in doubts.filter(|doubt| found.rows.iter().any(|&row| doubt.rows[row as usize])) {
                self.warnings.add(doubt.message.clone());
            }
            return Ok(());
        }
        if columns.iter().all(|column| column.doubts.is_empty()) {
            return Ok(());
        }
        let outcomes = self.outcomes(&found.table, reader)?;
        let has_status = columns.iter().any(|column| outcomes.evidence.contains(&column.name));
        for column in columns {
            let filled = found.rows.iter().copied().filter(|&row| !column.get(row).is_null());
            if has_status {
                outcome::raise_doubts_beside_status(&outcomes, column, filled, &mut self.warnings);
            } else {
                column.raise_doubts(filled, &mut self.warnings);
            }
        }
        Ok(())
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
        let path = ["export", pattern];
        let reader = Reader::stating_nothing(&path);
        for group in self.checked_groups(pattern, "", &section)? {
            let found = self.selection(&spec.from, spec.condition.as_deref(), &group, reader)?;
            let table = &found.table;
            let left_out: Vec<usize> = spec.except.iter().map(|name| table.locate(name)).collect::<Result<_>>()?;
            let headers = match &spec.headers {
                Some(headers) => headers.to_vec(),
                None => table.columns.iter().map(|column| column.name.clone()).collect(),
            };
            let mut columns = Vec::new();
            for header in headers {
                let at = table.locate(&header)?;
                if !left_out.contains(&at) {
                    columns.push((if spec.hyphens { header.replace('_', "-") } else { header }, at));
                }
            }
            self.check_exported(reader, &found, &Vec::from_iter(columns.iter().map(|&(_, at)| &table.columns[at])))?;
            let path = group.fill(pattern);
            paths::check_inside(&path)?;
            files.push(Export { path, rows: Rows::new(table, found.rows), columns, quote: spec.quote });
        }
        Ok(files)
    }
}
