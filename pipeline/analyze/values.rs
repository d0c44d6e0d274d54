//! `[value]`: the result of an expression, or the cells of a row.

use super::Engine;
use super::each::{Group, Selection};
use super::each_checks::Grouped;
use super::query::enclosed;
use super::sql::quoted;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::data::number::Precision;
use crate::data::{Basis, Fact, Origin, Rows, Value};
use crate::recipe::{ValueColumn, ValueSpec};

/// A value before it has its key.
struct Computed {
    value: Value,
    basis: Basis,
}

impl Selection {
    /// `what` is taken over these rows.
    fn basis(&self, what: &str) -> Basis {
        let mut definition = format!("{what} over {}", self.table.name);
        if !self.description.is_empty() {
            definition += &format!(" where {}", self.description.join(" AND "));
        }
        Basis { rows: Some(Rows::new(&self.table, &self.rows[..])), ..Basis::defined_as(definition) }
    }

    /// The cell of the one row, if there is a row.
    fn cell(&self, name: &str) -> Result<Computed> {
        let column = self.table.column(name)?;
        let value = match self.rows[..] {
            [] => Value::Null,
            [only] => column.get(only).to_value(),
            _ => {
                let message = format!("{} rows of `{}` would give one value", self.rows.len(), self.table.name);
                return Err(
                    Diagnostic::new(Code::UnfitRows, message).help("put each column of its key in braces in the name")
                );
            }
        };
        let mut basis = self.basis(&column.name);
        if let Origin::View { definition, .. } = &self.table.origin {
            basis.definition += &format!(", a view: {}", definition.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        Ok(Computed { value, basis })
    }
}

impl Engine<'_> {
    pub(super) fn value(&mut self, name: &str, spec: &ValueSpec) -> Result<()> {
        // All are found before any is stored, so that an attempt which meets a cycle leaves nothing.
        let mut facts = Vec::new();
        let own = if spec.is.is_some() { "" } else { ValueColumn::VARIABLE };
        let precision = Precision::of(spec.digits, spec.decimals).unwrap_or(Precision::Automatic);
        let sql = spec.is.iter().chain(&spec.condition).chain(&spec.when).collect();
        let section = Grouped { heading: "value", name, from: spec.from.as_deref(), each: spec.each.as_ref(), sql };
        for group in self.checked_groups(name, own, &section)? {
            let absent = self.at(&["value", name, "when"], |engine| engine.absent(spec, &group))?;
            match (&spec.is, &spec.from) {
                (Some(is), _) => {
                    let computed = match absent {
                        Some(basis) => Computed { value: Value::Null, basis },
                        None => self.at(&["value", name, "is"], |engine| engine.evaluate(name, is, spec, &group))?,
                    };
                    facts.push(self.named(name, spec, &|pattern| group.fill(pattern), computed, precision));
                }
                (None, Some(from)) => {
                    let found = self.selection(from, spec.condition.as_deref(), &group, ["value", name])?;
                    for column in spec.columns_of(&found.table) {
                        let mut computed = self.at(&["value", name, "columns"], |_| found.cell(&column.column))?;
                        if let Some(basis) = &absent {
                            computed = Computed { value: Value::Null, basis: basis.clone() };
                        }
                        let precision = Precision::of(column.digits, column.decimals).unwrap_or(precision);
                        let fill = |pattern: &str| group.fill_with(pattern, own, &column.column);
                        facts.push(self.named(name, spec, &fill, computed, precision));
                    }
                }
                (None, None) => unreachable!("the recipe was validated"),
            }
        }
        for (key, fact) in facts {
            self.add_fact(&key, fact)?;
        }
        Ok(())
    }

    /// A value with its key. `fill` fills in the braces of a name.
    fn named(
        &self,
        name: &str,
        spec: &ValueSpec,
        fill: &dyn Fn(&str) -> String,
        computed: Computed,
        precision: Precision,
    ) -> (String, Fact) {
        let alias = spec.name.as_ref().map(|alias| (fill(alias), spec.files.iter().map(|file| fill(file)).collect()));
        (fill(name), Fact { raw: spec.raw, alias, ..self.fact(computed.value, precision, computed.basis) })
    }

    /// Why the group's values are NULL, if `when` is false.
    fn absent(&mut self, spec: &ValueSpec, group: &Group) -> Result<Option<Basis>> {
        let Some(when) = &spec.when else { return Ok(None) };
        let (truth, uses) = self.scalar(when, &group.parameters())?;
        if truth.cell().is_true() {
            return Ok(None);
        }
        Ok(Some(Basis { uses, ..Basis::defined_as(format!("absent, as this is false: {when}")) }))
    }

    fn evaluate(&mut self, name: &str, is: &str, spec: &ValueSpec, group: &Group) -> Result<Computed> {
        let Some(from) = &spec.from else {
            let (value, uses) = self.scalar(is, &group.parameters())?;
            return Ok(Computed { value, basis: Basis { uses, ..Basis::defined_as(is.trim()) } });
        };
        let found = self.selection(from, spec.condition.as_deref(), group, ["value", name])?;
        let condition = found.condition.as_deref().unwrap_or("1");
        let sql = format!("SELECT {} FROM {} WHERE {condition}", enclosed(is), quoted(&found.table.name));
        let answer = self.ask(&sql, &group.parameters())?;
        let value = match answer.columns[0].cells.distinct()[..] {
            [] => Value::Null,
            [only] => only.to_value(),
            _ => {
                let message =
                    format!("`{}` differs among the {} rows, but a value is one number", is.trim(), found.rows.len());
                return Err(Diagnostic::new(Code::UnfitRows, message)
                    .help("use an aggregate such as median(), or pick one row with `where`"));
            }
        };
        Ok(Computed { value, basis: Basis { uses: answer.values, ..found.basis(is.trim()) } })
    }
}
