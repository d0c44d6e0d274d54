//! `[value]`.

use super::Engine;
use super::each::Group;
use super::query::enclosed;
use super::sql::quoted;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::data::number::Precision;
use crate::data::{Basis, Fact, Rows, Value};
use crate::recipe::ValueSpec;

impl Engine<'_> {
    pub(super) fn value(&mut self, name: &str, spec: &ValueSpec) -> Result<()> {
        let mut facts = Vec::new();
        for group in self.groups(name, "", spec.from.as_deref(), spec.each.as_ref())? {
            let (value, basis) = self
                .value_of_group(name, spec, &group)
                .map_err(|error| error.at(&self.recipe.place(&["value", name, "is"])))?;
            let alias = spec
                .name
                .as_ref()
                .map(|alias| (group.fill(alias), spec.files.iter().map(|file| group.fill(file)).collect()));
            let precision = Precision::of(spec.digits, spec.decimals).unwrap_or_default();
            facts.push((group.fill(name), Fact { raw: spec.raw, alias, ..self.fact(value, precision, basis) }));
        }
        facts.into_iter().try_for_each(|(key, fact)| self.add_fact(&key, fact))
    }

    fn value_of_group(&mut self, name: &str, spec: &ValueSpec, group: &Group) -> Result<(Value, Basis)> {
        let (parameters, definition) = (group.parameters(), spec.is.trim().to_owned());
        if let Some(when) = &spec.when {
            let (truth, uses) = self
                .scalar(when, &parameters)
                .map_err(|error| error.at(&self.recipe.place(&["value", name, "when"])))?;
            if !truth.cell().is_true() {
                return Ok((
                    Value::Null,
                    Basis { definition: format!("absent, as this is false: {when}"), uses, ..Basis::default() },
                ));
            }
        }
        let Some(from) = &spec.from else {
            let (value, uses) = self.scalar(&spec.is, &parameters)?;
            return Ok((value, Basis { definition, uses, ..Basis::default() }));
        };

        let found = self.selection(from, spec.condition.as_deref(), group, ["value", name])?;
        let sql = format!(
            "SELECT {} FROM {} WHERE {}",
            enclosed(&spec.is),
            quoted(&found.table.name),
            found.condition.as_deref().unwrap_or("1")
        );
        let answer = self.ask(&sql, &parameters)?;
        let value = match answer.columns[0].cells.distinct()[..] {
            [] => Value::Null,
            [only] => only.to_value(),
            _ => {
                let cause =
                    format!("`{definition}` differs among the {} rows, but a value is one number", found.rows.len());
                return Err(Diagnostic::new(Code::UnfitRows, cause)
                    .help("use an aggregate such as median(), or pick one row with `where`"));
            }
        };
        let scope = if found.description.is_empty() {
            String::new()
        } else {
            format!(" where {}", found.description.join(" AND "))
        };
        let definition = format!("{definition} over {}{scope}", found.table.name);
        Ok((
            value,
            Basis {
                definition,
                rows: Some(Rows::new(&found.table, found.rows)),
                uses: answer.values,
                ..Basis::default()
            },
        ))
    }
}
