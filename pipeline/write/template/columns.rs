//! Finding misspelt columns in a template. Tera takes an unknown one in a condition for false.

use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;

use super::Scope;
use super::scan::{Kind, Token};
use crate::base::diagnostic::{Code, Place, Result, Warnings};
use crate::base::pattern;
use crate::frame::Table;

/// `row.name`, `row['name']` or `rows('t')[0].name`, with what shows that it may be absent. A text is passed over.
static ACCESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern::constant(
        r#"(?x) '[^']*' | "[^"]*" | ([A-Za-z_][A-Za-z0-9_]*|[\])]) (?: \.([A-Za-z_][A-Za-z0-9_]*) | \[\ *['"]([^'"]*)['"]\ *\] )
           (\ *(?:is\ +(?:not\ +)?(?:un)?defined|\|\ *default))?"#,
    )
});
/// A loop whose variable is a row of one table.
static LOOP: LazyLock<Regex> = LazyLock::new(|| {
    pattern::constant(
        r#"^[- ]*for +([A-Za-z0-9_]+) +in +(?:rows\( *(?:key *= *)?['"]([^'"]*)['"] *\)|([A-Za-z0-9_]+))(?: *\| *(?:sort|reverse)(?:\([^)]*\))?)*[- ]*$"#,
    )
});
/// Of the items of `benchtex.tables` and `benchtex.figures`.
const OWN_FIELDS: [&str; 3] = ["name", "file", "has_caption"];

/// A column that its row does not have is an error. Where the row's table is not plain, one that no table here has is a doubt.
pub fn check(tokens: &[Token], scope: &Scope, file: &str, warnings: &mut Warnings) -> Result<()> {
    let tags = || tokens.iter().filter(|token| matches!(token.kind, Kind::Block | Kind::Placeholder));
    let table = |name: &str| scope.tables.get(&name.to_ascii_lowercase()).map(|table| &**table);
    let words: IndexSet<&str> = tags().flat_map(|tag| super::words(tag.inner())).collect();
    let used: Vec<&Table> = words.iter().filter_map(|word| table(word)).collect();
    let is_made_here = |name: &str| {
        let is_key = tags().any(|tag| ["':", "\":"].iter().any(|end| tag.inner().contains(&format!("{name}{end}"))));
        is_key || (words.contains("benchtex") && OWN_FIELDS.contains(&name))
    };

    // For each open loop, its variable, and its table if that is plain.
    let mut loops: Vec<(&str, Option<&Table>)> = Vec::new();
    for tag in tags().filter(|tag| !scope.named_values.0.contains_key(tag.inner().trim())) {
        let code = tag.inner();
        for access in ACCESS.captures_iter(code).filter(|access| access.get(4).is_none()) {
            let (Some(row), Some(column)) = (access.get(1), access.get(2).or(access.get(3))) else { continue };
            let row = row.as_str();
            let column = column.as_str();
            let own = loops.iter().rfind(|(variable, _)| *variable == row).and_then(|(_, table)| Some(vec![(*table)?]));
            if own.is_none() && (["loop", "benchtex"].contains(&row) || used.is_empty() || is_made_here(column)) {
                continue;
            }
            let known =
                || own.as_ref().unwrap_or(&used).iter().flat_map(|table| &table.columns).map(|column| &column.name);
            if known().any(|name| name == column) {
                continue;
            }
            let place = Place::line(file, tag.line);
            if let Some([table]) = own.as_deref() {
                return Err(place
                    .error(Code::Template, format!("`{}` has no column `{column}`", table.name))
                    .suggest(column, known()));
            }
            let message = format!("no row here has a column `{column}`, so a condition on it is false");
            warnings.add(place.error(Code::UnfilledName, message).suggest(column, known()));
        }
        let mut words = super::words(code).filter(|word| !word.is_empty());
        let (keyword, variable) = (words.next(), words.next().unwrap_or(""));
        match keyword {
            Some("for") => loops.push((
                variable,
                LOOP.captures(code).and_then(|header| table(header.get(2).or(header.get(3))?.as_str())),
            )),
            Some("set") if let Some((_, table)) = loops.iter_mut().rfind(|(own, _)| *own == variable) => *table = None,
            Some("endfor") => drop(loops.pop()),
            _ => {}
        }
    }
    Ok(())
}
