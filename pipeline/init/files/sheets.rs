//! Which sheets of a workbook hold the runs.

use toml::Table as Keys;

use super::Given;
use super::preview::Preview;
use crate::base::diagnostic::{Result, some_of};
use crate::init::draft::verbatim_source;
use crate::init::sense::Sense;
use crate::init::toml_text::list;
use crate::read::File;
use crate::recipe::Format;

const SHEET: &str = "sheet";

/// The sheet with the most cells, and those like it. Pivot tables and summaries are smaller than what they sum up.
pub fn preview(file: &File, given: &Given) -> Result<Preview> {
    let format = Format::Xlsx;
    let with_keys = |keys| {
        Ok(Preview::new(format, Clone::clone(&keys), &crate::read::one_file(&verbatim_source(format, &keys)?, file)?))
    };
    let mut keys = given.keys_for(format);
    if keys.contains_key(SHEET) {
        return with_keys(keys);
    }
    let tables = crate::read::workbook::each_sheet(
        &verbatim_source(format, &Keys::from_iter(keys.clone().into_iter().chain([(SHEET.to_owned(), "*".into())])))?,
        file,
    )?;
    let names: Vec<String> = tables.iter().map(|(name, _)| name.clone()).collect();
    if names.len() < 2 {
        return with_keys(keys);
    }
    let mut sheets = Vec::new();
    for (name, table) in &tables {
        keys.insert(SHEET.to_owned(), name.as_str().into());
        sheets.push((name, Preview::new(format, keys.clone(), table)));
    }
    let size = |preview: &Preview| (preview.has_header, preview.rows * preview.columns.len());
    let (_, largest) = sheets.iter().rev().max_by_key(|(_, preview)| size(preview)).expect("there are several");
    let is_alike = |(name, preview): &&(&String, Preview)| {
        let is_like = Preview { keys: largest.keys.clone(), ..preview.clone() }.is_like(largest);
        // Sheets named `Time` and `Memory` are not two tools.
        preview.keys == largest.keys
            || (is_like && preview.has_header == largest.has_header && !Sense::of(name, None).is_named())
    };
    let alike: Vec<&String> = sheets.iter().filter(is_alike).map(|(name, _)| *name).collect();
    let others: Vec<&String> = names.iter().filter(|name| !alike.contains(name)).collect();
    let mut preview = largest.clone();
    if alike.len() > 1 {
        preview.keys.insert(SHEET.to_owned(), format!("{{{SHEET}}}").into());
        preview.unnamed.push(SHEET.to_owned());
        if !others.is_empty() {
            preview.keys.insert("skip_sheets".to_owned(), list(&others));
        }
    }
    if !others.is_empty() {
        preview.notes.push(format!("sheets left out: {}; `--sheet` names others", some_of(&others, 20)));
    }
    Ok(preview)
}
