//! Warnings of an `each` whose groups do not choose the rows that they seem to.

use super::Engine;
use super::each::Group;
use crate::base::diagnostic::{Code, Result};
use crate::base::pattern;
use crate::base::sql::tokens::{Kind, tokens};
use crate::frame::{Cell, Column};
use crate::recipe::Each;
use crate::sniff::status;

/// A section that may have braces in its name.
pub struct Grouped<'a> {
    pub heading: &'a str,
    pub name: &'a str,
    pub from: Option<&'a str>,
    pub each: Option<&'a Each>,
    /// All its SQL.
    pub sql: Vec<&'a String>,
}

impl Grouped<'_> {
    /// Whether the section itself uses a part in braces, in `from` or as `:name`.
    fn uses(&self, variable: &str) -> bool {
        let is_parameter = |sql: &&String| {
            tokens(sql).iter().any(|token| token.kind == Kind::Parameter && &token.text[1..] == variable)
        };
        self.from.is_some_and(|from| pattern::variables(from).any(|name| name == variable))
            || self.sql.iter().any(is_parameter)
    }
}

fn occurs(column: &Column, value: Cell) -> bool {
    let name = value.to_string();
    let is_alike = |cell: &Cell| cell.to_string().eq_ignore_ascii_case(&name);
    // A failure that no run has is good news.
    let is_status = column.role.holds_statuses() && status::looks_failed(&name);
    is_status || column.holds(&name) || (column.ignores_case && column.cells.distinct().iter().any(is_alike))
}

impl Engine<'_> {
    /// The fillings of `pattern`, of which the section fills `own` itself.
    pub(super) fn checked_groups(&mut self, pattern: &str, own: &str, section: &Grouped) -> Result<Vec<Group>> {
        let groups = self.groups(pattern, own, section.from, section.each)?;
        self.check_each(section, &groups)?;
        Ok(groups)
    }

    fn check_each(&mut self, section: &Grouped, groups: &[Group]) -> Result<()> {
        let (Some(each), Some(first)) = (section.each, groups.first()) else { return Ok(()) };
        let place = self.recipe.place(&[section.heading, section.name, "each"]);
        let table = section
            .from
            .map(|from| self.table_at(&first.fill(from), &[section.heading, section.name, "from"]))
            .transpose()?;
        let column = |name: &str| table.as_ref().and_then(|table| table.root().find(name));
        let is_used = |name: &str| section.uses(name) || column(name).is_some();

        // A part that only names its group is fine while others tell the groups apart.
        let mut choices = foldhash::HashSet::default();
        for group in groups {
            choices.insert(group.parameters().into_iter().filter(|(name, _)| is_used(name)).collect::<Vec<_>>());
        }
        if choices.len() < groups.len() || choices.contains(&Vec::new()) {
            for (name, _) in first.parameters().into_iter().filter(|(name, _)| !is_used(name)) {
                let message =
                    format!("`{name}` in braces is no column, and no SQL uses `:{name}`, so it chooses no rows");
                let columns = table.iter().flat_map(|table| &table.columns).map(|column| &column.name);
                self.warnings.add(place.error(Code::UnfilledName, message).suggest(name, columns));
            }
        }
        if first.parameters().is_empty() {
            let warning = place.error(Code::NoEffect, "`each` has no effect on a name without braces");
            self.warnings.add(warning.help("put its column in braces in the name"));
        }

        if !matches!(each, Each::Query(_)) {
            for (name, value) in groups.iter().flat_map(Group::parameters).filter(|(name, _)| !section.uses(name)) {
                if let Some(column) = column(name)
                    && !occurs(column, value)
                {
                    let warning = place.error(Code::UnmatchedName, format!("no row has `{value}` as its `{name}`"));
                    self.warnings
                        .add(warning.suggest(&value.to_string(), column.cells.distinct().iter().map(Cell::to_string)));
                }
            }
        }
        Ok(())
    }
}
