//! Refusing a recipe that cannot work, before any data is read.

use super::{Compare, FootnoteSpec, Format, Population, Recipe, Source, TableSpec};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::{paths, pattern};
use crate::frame::Better;
use crate::stats::Aggregate;

/// A section of a recipe.
pub(super) struct Section<'a> {
    pub recipe: &'a Recipe,
    pub heading: &'a str,
    pub name: &'a str,
}

impl Section<'_> {
    pub fn error(&self, key: &str, message: &str) -> Diagnostic {
        self.recipe.place(&[self.heading, self.name, key]).error(Code::BadRecipe, message)
    }

    pub fn require(&self, holds: bool, key: &str, message: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(key, message)) }
    }
}

pub fn check(recipe: &Recipe) -> Result<()> {
    check_top_level(recipe)?;
    let section = |heading, name| Section { recipe, heading, name };
    for (name, source) in &recipe.source {
        check_source(&section("source", name), source)?;
    }
    for path in recipe.export.keys() {
        paths::check_inside(path).map_err(|error| error.at(&recipe.place(&["export", path])))?;
    }
    for (name, spec) in &recipe.buckets {
        let message = "buckets have either `by`, or `cases` and `rest`";
        section("buckets", name).require(spec.by.is_none() || spec.listed().is_empty(), "by", message)?;
    }
    for (name, spec) in &recipe.value {
        check_value(&section("value", name), spec)?;
    }
    for (name, claim) in &recipe.claim {
        let message = "`tolerance` must be a number of 0 or more, or a text such as \"10%\"";
        section("claim", name).require(claim.about.is_none() || claim.margin().is_some(), "tolerance", message)?;
    }
    for (name, spec) in &recipe.compare {
        check_compare(&section("compare", name), spec)?;
    }
    for (name, spec) in &recipe.table {
        check_table(&section("table", name), spec)?;
    }
    for (name, spec) in &recipe.figure {
        check_file_name(&section("figure", name))?;
        super::figure::validate::check(&section("figure", name), spec)?;
    }
    Ok(())
}

/// Once each comparison knows its limit.
pub fn check_limits(recipe: &Recipe) -> Result<()> {
    let section = |heading, name| Section { recipe, heading, name };
    for (name, spec) in &recipe.compare {
        let (key, holds, message) = match spec.limit {
            Some(_) => (
                "limit",
                spec.given_better != Some(Better::Higher),
                "a `limit` fits only a measure of which less is better",
            ),
            None => (
                "population",
                matches!(spec.population, Population::Both | Population::Common),
                "this population has unsolved runs, whose cost needs a `limit`",
            ),
        };
        section("compare", name).require(holds, key, message)?;
    }
    Ok(())
}

fn check_top_level(recipe: &Recipe) -> Result<()> {
    let fits_label = |prefix: &String| prefix.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:".contains(c));
    if !recipe.prefix.as_ref().is_none_or(fits_label) {
        let message = "`prefix` goes into labels, so it may hold only letters, digits and `-_.:`";
        return Err(recipe.place(&["prefix"]).error(Code::BadRecipe, message));
    }
    if let Some(folder) = recipe.tex_folder().strip_suffix('/') {
        paths::check_inside(folder).map_err(|error| error.at(&recipe.place(&["templates", "to"])))?;
    }
    if let Some(name) = recipe.print.iter().find(|name| !recipe.table.contains_key(*name)) {
        let error = recipe.place(&["print"]).error(Code::UnknownName, format!("there is no [table.{name}]"));
        return Err(error.suggest(name, recipe.table.keys()));
    }
    Ok(())
}

fn check_source(section: &Section, source: &Source) -> Result<()> {
    if !source.folders.folder.is_empty() || !source.folders.files.is_empty() {
        super::folders::check(section, source)?;
    } else if source.common.path.is_empty() && source.common.format.is_none_or(Format::needs_path) {
        let error = section.error("path", "this source has no `path`");
        return Err(error.help("add one, such as `path = \"results/*.csv\"`"));
    }
    for (name, file) in &source.folders.files {
        check_reading(section.recipe, &[section.heading, section.name, "files", name], file)?;
    }
    check_reading(section.recipe, &[section.heading, section.name], source)
}

/// `path` is the source's place in the recipe.
fn check_reading(recipe: &Recipe, path: &[&str], source: &Source) -> Result<()> {
    let at = |key| move |error: Diagnostic| error.at(&recipe.place(&[path, &[key]].concat()));
    super::encoding(source.common.encoding.as_deref()).map_err(at("encoding"))?;
    if let Some(fields) = &source.files.fields {
        pattern::regex(fields).map_err(at("fields"))?;
    }
    source.log.kept_positions().map_err(at("positions"))?;
    for (key, lines) in
        [("lines", &source.log.lines), ("context", &source.log.context), ("skip_lines", &source.log.skip_lines)]
    {
        for line in lines.iter() {
            line.compiled().map_err(at(key))?;
        }
    }
    source.workbook.cell_range().map_err(at("range"))?;
    for written in source.cells.split.values().flat_map(|patterns| patterns.iter()) {
        pattern::splitter(written, None).map_err(at("split"))?;
    }
    for spec in &source.log.patterns {
        spec.compiled().map_err(at("patterns"))?;
    }
    Ok(())
}

fn check_value(section: &Section, spec: &super::ValueSpec) -> Result<()> {
    section.require(spec.from.is_some() || spec.condition.is_none(), "where", "`where` needs a `from`")?;
    if spec.is.is_some() {
        return section.require(spec.columns.is_none(), "columns", "a value has either `is` or `columns`");
    }
    let names_columns = pattern::variables(section.name).any(|name| name == super::ValueColumn::VARIABLE);
    if spec.from.is_none() || !names_columns {
        let help = "for a value from each column of a table, give `from` and put `{column}` in the name";
        return Err(section.error("is", "missing key `is`").help(help));
    }
    Ok(())
}

fn check_compare(section: &Section, spec: &Compare) -> Result<()> {
    section.require(!spec.tool.is_empty(), "tool", "`tool` must name a column")?;
    section.require(spec.statements.measure.is_some(), "", "missing key `measure`")?;
    section.require(
        spec.population != Population::Own,
        "population",
        "a comparison's ratios are paired, so it has no `own` population",
    )?;
    let is_result = !matches!(spec.repeats, Some(Aggregate::Sum | Aggregate::Count));
    section.require(
        is_result,
        "repeats",
        "a sum or a count grows with the number of repeats; write an average, `min` or `max`",
    )?;
    section.require(spec.top != Some(0) || spec.baseline.is_some(), "top", "`top` must be 1 or more")?;
    section.require(spec.floor.is_none_or(|floor| floor > 0.0), "floor", "`floor` must be above 0")?;
    let is_level = spec.confidence > 0.0 && spec.confidence < 1.0;
    section.require(is_level, "confidence", "`confidence` must lie between 0 and 1, such as 0.95")?;
    section.require(spec.alpha > 0.0 && spec.alpha < 1.0, "alpha", "`alpha` must lie between 0 and 1, such as 0.05")?;

    for (name, exclusion) in &section.recipe.exclude {
        let ending = exclusion.from.strip_prefix(section.name).and_then(|rest| rest.strip_prefix('_'));
        if ending.is_some_and(|ending| spec.tables().contains(&ending))
            || spec.whole_table.as_ref() == Some(&exclusion.from)
        {
            let error = Section { heading: "exclude", name, ..*section }
                .error("from", "this table is a result of a comparison");
            return Err(
                error.help(format!("exclude from `{}`, so that the comparison leaves the rows out too", spec.from))
            );
        }
    }
    Ok(())
}

fn check_file_name(section: &Section) -> Result<()> {
    let name = section.name;
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    let message = format!(
        "the name of a {} is also that of its file and label, so it may hold only letters, digits, `_`, `-` and `.`",
        section.heading
    );
    section.require(is_plain && !name.is_empty() && !name.starts_with(['.', '-']), "", &message)
}

fn check_table(section: &Section, spec: &TableSpec) -> Result<()> {
    check_file_name(section)?;
    for (key, columns) in [("rows", &spec.layout.rows), ("columns", &spec.layout.columns)] {
        let name_one = columns.iter().flatten().all(|column| column.column.is_some() != column.value.is_some());
        section.require(name_one, key, "a column of a table needs either `column` or `value`")?;
    }
    for column in
        spec.layout.columns.iter().flatten().filter(|column| column.scale.is_some() || column.convert.is_some())
    {
        let is_absolute = column.relative_to.is_none() && spec.layout.relative_to.is_none();
        section.require(is_absolute, "columns", "a ratio has no unit, so it takes no `scale` or `convert`")?;
    }
    let is_placed = |note: &FootnoteSpec| note.condition.is_some() || note.column.is_some();
    section.require(
        spec.layout.footnotes.iter().all(is_placed),
        "footnotes",
        "a footnote needs `where` or `column`",
    )?;
    let levels = spec.layout.significance_levels();
    let are_levels = !levels.is_empty() && levels.iter().all(|&level| level > 0.0 && level < 1.0);
    section.require(are_levels, "significance_levels", "list levels between 0 and 1, such as [0.05, 0.01]")?;
    Ok(())
}
