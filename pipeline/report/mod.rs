//! The third stage: results become one model for tables and one for figures, whatever they are written as.

use crate::analyze::{Engine, Tables, Verdict};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::data::{Facts, Rows};
use crate::figure::{self, Figure};
use crate::table::{self, PrintTable};

/// A CSV file of some rows.
pub struct Export {
    pub path: String,
    pub rows: Rows,
    /// Each header with its column.
    pub columns: Vec<(String, usize)>,
    pub quote: bool,
}

/// Everything that a recipe gives, before any of it is written.
pub struct Report {
    pub data: Tables,
    pub facts: Facts,
    pub verdicts: Vec<Verdict>,
    pub tables: Vec<PrintTable>,
    pub figures: Vec<Figure>,
    pub exports: Vec<Export>,
    /// The files of sections that are left out.
    pub left_out: Vec<String>,
    pub warnings: Warnings,
}

pub fn report(mut engine: Engine) -> Result<Report> {
    let recipe = engine.recipe;
    engine.run_all()?;
    engine.check_warnings()?;
    let (verdicts, left_out) = (engine.verdicts()?, engine.files_left_out()?);
    let (mut tables, mut figures, mut exports) = (Vec::new(), Vec::new(), Vec::new());
    for (name, spec) in &recipe.table {
        if is_made(&mut engine, ["table", name], spec.when.as_deref(), &left_out)? {
            tables.push(
                table::lay_out(&mut engine, name, spec).map_err(|error| error.at(&recipe.place(&["table", name])))?,
            );
        }
    }
    for (name, spec) in &recipe.figure {
        if is_made(&mut engine, ["figure", name], spec.when.as_deref(), &left_out)? {
            figures.push(
                figure::lay_out(&mut engine, name, spec).map_err(|error| error.at(&recipe.place(&["figure", name])))?,
            );
        }
    }
    figure::assign_styles(&mut figures, &engine);
    for (path, spec) in &recipe.export {
        exports.extend(export(&mut engine, path, spec).map_err(|error| error.at(&recipe.place(&["export", path])))?);
    }
    if let Some(name) = recipe.print.iter().find(|name| !recipe.table.contains_key(*name)) {
        return Err(recipe
            .place(&["print"])
            .error(Code::UnknownName, format!("there is no [table.{name}]"))
            .suggest(name, recipe.table.keys()));
    }
    Ok(Report {
        data: engine.tables,
        facts: engine.facts,
        verdicts,
        tables,
        figures,
        exports,
        left_out,
        warnings: engine.warnings,
    })
}

fn is_made(engine: &mut Engine, [kind, name]: [&str; 2], when: Option<&str>, left_out: &[String]) -> Result<bool> {
    if name.starts_with(['.', '-'])
        || name.is_empty()
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
    {
        let cause = format!(
            "the name of a {kind} is also that of its file and label, so it may hold only letters, digits, `_`, `-` \
             and `.`"
        );
        return Err(engine.recipe.place(&[kind, name]).error(Code::BadRecipe, cause));
    }
    Ok(!left_out.contains(&format!("{kind}s/{name}.tex")) && engine.holds(when, &[kind, name, "when"])?)
}

fn export(engine: &mut Engine, path: &str, spec: &crate::recipe::Export) -> Result<Vec<Export>> {
    let mut files = Vec::new();
    for group in engine.groups(path, "", Some(&spec.from), spec.each.as_ref())? {
        let found = engine.selection(&spec.from, spec.condition.as_deref(), &group, ["export", path])?;
        let table = &found.table;
        let headers = spec.headers.as_ref().map_or_else(
            || table.columns.iter().map(|column| column.name.clone()).collect(),
            |headers| headers.to_vec(),
        );
        let columns = headers
            .into_iter()
            .map(|header| table.column(&header).map(|_| (table.position(&header).unwrap_or_default(), header)));
        let columns = columns
            .map(|found| found.map(|(position, header)| (header, position)))
            .collect::<Result<_, Diagnostic>>()?;
        let path = group.fill(path);
        crate::base::paths::check_inside(&path)?;
        files.push(Export { path, rows: Rows::new(table, found.rows), columns, quote: spec.quote });
    }
    Ok(files)
}
