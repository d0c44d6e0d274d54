//! The groups of a section whose name has parts in braces.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Engine;
use super::columns::named_in;
use super::conditions::Condition;
use super::counted::Chosen;
use super::outcome::Reader;
use super::query::Parameters;
use super::sql::quoted;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::limits::GROUPS;
use crate::base::pattern;
use crate::frame::{Cell, Table, Value};
use crate::recipe::Each;

#[derive(Clone)]
struct Variable {
    name: String,
    /// How it is spelt in names.
    spelling: String,
    value: Value,
}

/// One filling of the braces.
#[derive(Clone, Default)]
pub struct Group(Vec<Variable>);

impl Group {
    fn of_value(name: &str, spelling: String, value: Value) -> Self {
        Group(vec![Variable { name: name.to_owned(), spelling, value }])
    }

    fn of_row(table: &Table, names: &[String], row: u32) -> Result<Self> {
        let variable = |name: &String| {
            let cell = table.column(name)?.get(row);
            Ok(Variable {
                name: name.clone(),
                spelling: if cell.is_null() { "null".to_owned() } else { cell.to_string() },
                value: cell.to_value(),
            })
        };
        names.iter().map(variable).collect::<Result<_>>().map(Group)
    }

    pub fn fill(&self, pattern: &str) -> String {
        self.fill_with(pattern, "", "")
    }

    /// Also fills one variable that is the section's own, such as `bucket`.
    pub fn fill_with(&self, pattern: &str, own: &str, spelling: &str) -> String {
        let of_group =
            |name: &str| self.0.iter().find(|variable| variable.name == name).map(|variable| variable.spelling.clone());
        pattern::fill(pattern, |name| if name == own { Some(spelling.to_owned()) } else { of_group(name) })
    }

    /// The value of a part in braces, or its new name if `each` gave it one.
    pub fn shown(&self, name: &str) -> Option<Cell<'_>> {
        let Variable { spelling, value, .. } =
            self.0.iter().find(|variable| variable.name.eq_ignore_ascii_case(name))?;
        let is_renamed = !value.cell().is_null() && value.cell().to_string() != *spelling;
        Some(if is_renamed { Cell::Text(spelling) } else { value.cell() })
    }

    pub fn parameters(&self) -> Vec<(&str, Cell<'_>)> {
        self.0.iter().map(|variable| (variable.name.as_str(), variable.value.cell())).collect()
    }
}

/// A group for each status that occurs, and for each that the recipe names, so that its count can be 0.
fn status_groups(table: &Table, name: &str) -> Result<Vec<Group>> {
    let column = table.column(name)?;
    let mut groups = Vec::new();
    for row in column.cells.first_rows() {
        groups.push(Group::of_row(table, &[name.to_owned()], row)?);
    }
    for status in &column.named_statuses {
        if !groups.iter().any(|group| group.0[0].spelling.eq_ignore_ascii_case(status)) {
            groups.push(Group::of_value(name, status.clone(), Value::Text(status.clone())));
        }
    }
    Ok(groups)
}

/// The rows that a section takes for one group.
pub struct GroupRows {
    pub table: Arc<Table>,
    pub rows: Vec<u32>,
    /// With `:name` for the group's values.
    pub condition: Option<String>,
    /// With the values written out.
    pub description: Vec<String>,
}

impl GroupRows {
    pub fn chosen<'a>(&'a self, parameters: Parameters<'a>) -> Chosen<'a> {
        Chosen { parameters, ..Chosen::by(&self.table, &self.rows, self.condition.as_deref()) }
    }
}

impl Engine<'_> {
    /// `own` is a variable that the section fills itself.
    pub(crate) fn groups(
        &mut self,
        pattern: &str,
        own: &str,
        from: Option<&str>,
        each: Option<&Each>,
    ) -> Result<Vec<Group>> {
        let names: IndexSet<&str> = pattern::variables(pattern)
            .chain(pattern::variables(from.unwrap_or_default()))
            .filter(|name| *name != own)
            .collect();
        let names: Vec<String> = names.into_iter().map(String::from).collect();
        let listed = |spelling: String, value: &Value| Group::of_value(&names[0], spelling, value.clone());
        let (table, rows) = match (each, from) {
            (None, _) if names.is_empty() => return Ok(vec![Group::default()]),
            (Some(Each::List(_) | Each::Aliases(_)), _) if names.len() != 1 => {
                return Err(Diagnostic::new(
                    Code::BadRecipe,
                    "a list or a map in `each` needs a name with one part in braces",
                )
                .help("for several parts, give a SELECT"));
            }
            (Some(Each::List(values)), _) => {
                return Ok(values.iter().map(|value| listed(value.cell().to_string(), value)).collect());
            }
            (Some(Each::Aliases(aliases)), _) => {
                return Ok(aliases.iter().map(|(alias, value)| listed(alias.clone(), value)).collect());
            }
            (Some(Each::Query(sql)), _) => {
                let table = Table { name: "each".to_owned(), ..self.select(sql)? };
                let rows = table.groups(&names)?.first_rows();
                (Arc::new(table), rows)
            }
            // From the whole table, so that a group which a set has emptied keeps its name.
            (None, Some(from)) if !from.contains('{') => {
                let table = self.table(from)?.root().clone();
                if let [name] = &names[..]
                    && !table.column(name)?.named_statuses.is_empty()
                {
                    return status_groups(&table, name);
                }
                let rows = table.groups(&names)?.first_rows();
                (table, rows)
            }
            (None, Some(from))
                if names.iter().all(|name| pattern::variables(from).any(|own| own == name))
                    && let Some(outer) = self.buckets_giving(from)? =>
            {
                return Ok(self.splits[outer].iter().map(|split| split.group.clone()).collect());
            }
            (None, _) => {
                return Err(Diagnostic::new(
                    Code::BadRecipe,
                    format!("nothing says what `{{{}}}` stands for", names[0]),
                )
                .help("list its values in `each`"));
            }
        };
        if rows.len() > GROUPS {
            return Err(Diagnostic::new(
                Code::Limit,
                format!("`{pattern}` has more than {GROUPS} groups, which is the limit"),
            ));
        }
        rows.into_iter().map(|row| Group::of_row(&table, &names, row)).collect()
    }

    /// The rows of `from` that belong to the group and meet `condition`.
    pub(crate) fn selection(
        &mut self,
        from: &str,
        condition: Option<&str>,
        group: &Group,
        reader: Reader,
    ) -> Result<GroupRows> {
        let key = |key| [reader.path, &[key]].concat();
        let table = self.table_at(&group.fill(from), &key("from"))?;
        let mut terms = Vec::new();
        let mut description = Vec::new();
        for variable in group.0.iter().filter(|variable| pattern::variables(from).all(|name| name != variable.name)) {
            if let Some(column) = table.find(&variable.name) {
                terms.push(format!("{} IS :{}", quoted(&column.name), variable.name));
                description.push(format!("{} = {}", column.name, variable.value.cell()));
            }
        }
        description.extend(condition.map(|condition| condition.trim().to_owned()));
        let among = Some(terms.join(" AND ")).filter(|terms| !terms.is_empty());
        let parameters = &group.parameters();
        let condition = condition.map(|own| Condition { own, among: among.as_deref(), parameters });
        let sql = condition.map(|condition| condition.sql()).or(among.clone());
        let rows = self.at(&key("where"), |engine| engine.rows_where(&table, sql.as_deref(), parameters))?;
        for column in named_in(&table, among.as_deref().unwrap_or("")) {
            column.raise_doubts_of_filled(&rows, &mut self.warnings);
        }
        if let Some(condition) = condition {
            self.at(&key("where"), |engine| engine.check_condition(reader, &table, condition))?;
        }
        Ok(GroupRows { table, rows, condition: sql, description })
    }
}
