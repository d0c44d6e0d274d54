//! A column of a `[table]`, and the entry that it makes of a row.

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::IndexMap;

use super::model::{Content, Entry, Trace};
use crate::analyze::Outcomes;
use crate::analyze::arrange::{Arrangement, with_unit};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::pattern;
use crate::data::Role;
use crate::data::number::{self, ABSENT, Precision, Rounding};
use crate::data::{Better, Cell, Column, Facts, Table};
use crate::recipe::{ColumnSpec, TableSpec, Total};
use crate::stats;

pub struct Field<'a> {
    pub spec: &'a ColumnSpec,
    pub column: Option<&'a Column>,
    pub id: String,
    pub label: String,
    pub is_numeric: bool,
    pub best: Option<Better>,
    spread: Option<&'a Column>,
    precision: Precision,
    /// Whole numbers that no failure makes meaningless, such as the number of runs.
    is_count: bool,
    definition: Arc<str>,
}

pub struct Context<'a> {
    pub table: &'a Table,
    pub spec: &'a TableSpec,
    pub facts: &'a Facts,
    pub outcomes: &'a Outcomes,
    pub arrangement: &'a Arrangement<'a>,
    pub rounding: Rounding,
    /// Whether a failed row shows a mark in place of its numbers.
    pub marks_failures: bool,
    /// The marks used, with their statuses.
    pub marks: RefCell<IndexMap<String, String>>,
}

impl<'a> Context<'a> {
    pub fn field(&self, spec: &'a ColumnSpec) -> Result<Field<'a>> {
        let (column, id) = match (&spec.column, &spec.value) {
            (Some(name), None) => (Some(self.table.column(name)?), name.clone()),
            (None, Some(key)) => (
                None,
                spec.group.iter().chain([spec.label.as_ref().unwrap_or(key)]).cloned().collect::<Vec<_>>().join("."),
            ),
            _ => return Err(Diagnostic::new(Code::BadRecipe, "a column of a table needs either `column` or `value`")),
        };
        pattern::variables(spec.value.as_deref().unwrap_or_default())
            .try_for_each(|name| self.table.column(name).map(drop))?;
        if column.is_some()
            && (spec.best.is_some() || spec.scale.is_some() || spec.total.is_some_and(|total| total != Total::None))
        {
            self.table.numbers(&id)?;
        }
        let (label, unit) = column.map_or((id.clone(), None), |column| self.arrangement.header(column));
        // A scaled column is no longer in the unit that it came with.
        let unit =
            spec.unit.clone().or(
                unit.filter(|_| spec.scale.is_none() && !spec.label.as_ref().is_some_and(|label| label.ends_with(')')))
            );
        let is_whole = |column: &Column| column.cells.iter().all(|cell| !matches!(cell, Cell::Real(_)));
        let is_count = spec.scale.is_none()
            && column.is_some_and(|column| {
                is_whole(column) && column.unit.is_none() && !matches!(column.role, Role::Time | Role::TimeLimit)
            });
        let has_fractions =
            column.is_some_and(|column| column.cells.iter().any(|cell| matches!(cell.simplified(), Cell::Real(_))));
        let of_table = Precision::of(self.spec.digits, self.spec.decimals).filter(|_| !is_count);
        let otherwise = if has_fractions || spec.scale.is_some() { Precision::Measure } else { Precision::Automatic };
        Ok(Field {
            spec,
            column,
            label: with_unit((spec.label.clone().unwrap_or(label), unit)),
            is_numeric: column.is_none_or(|column| !column.cells.has_text()),
            best: spec
                .best
                .or(self.spec.best.filter(|_| !is_count || self.spec.columns.is_some()))
                .or(column.and_then(|column| column.best)),
            spread: spec.spread.as_ref().map(|name| self.table.numbers(name)).transpose()?,
            precision: Precision::of(spec.digits, spec.decimals).or(of_table).unwrap_or(otherwise),
            is_count,
            definition: format!("the column {id} of {}", self.table.name).into(),
            id,
        })
    }

    pub fn absent(&self) -> Entry {
        match self.spec.marks.get("missing") {
            Some(mark) => Entry { content: Content::Mark, ..Entry::text(mark) },
            None => Entry { content: Content::Absent, ..Entry::text(ABSENT) },
        }
    }

    fn mark(&self, status: &str) -> Entry {
        let given = self
            .spec
            .marks
            .iter()
            .find(|(listed, _)| listed.eq_ignore_ascii_case(status))
            .map(|(_, mark)| mark.as_str());
        let mark = match (given, status.to_lowercase().as_str()) {
            (None, "" | "missing") => return self.absent(),
            (None, "timeout") => "TO",
            (None, "memout") => "MO",
            _ => given.unwrap_or(status),
        };
        if !status.starts_with(mark) {
            self.marks.borrow_mut().insert(mark.to_owned(), status.to_owned());
        }
        Entry { content: Content::Mark, ..Entry::text(mark) }
    }

    fn number(&self, field: &Field, cell: Cell) -> Entry {
        Entry {
            content: Content::Number,
            value: cell.to_value(),
            ..Entry::text(number::show(cell, field.precision, self.rounding))
        }
    }

    /// A label of a row: a number in it is a name, and is not rounded.
    pub fn label(&self, field: &Field, row: u32) -> Entry {
        match field.column.map(|column| column.get(row)) {
            Some(Cell::Null) => Entry::default(),
            Some(cell) if Precision::of(field.spec.digits, field.spec.decimals).is_none() => {
                Entry::text(self.arrangement.label(&number::in_full(cell)))
            }
            _ => self.entry(field, row),
        }
    }

    fn entry_of_value(&self, field: &Field, key: &str, row: u32) -> Entry {
        let key = pattern::fill(key, |name| Some(self.table.find(name)?.get(row).to_string()));
        let Some(fact) = self.facts.0.get(&key) else { return Entry::default() };
        let entry = match (fact.value.cell(), Precision::of(field.spec.digits, field.spec.decimals)) {
            (Cell::Null, _) => self.absent(),
            (Cell::Text(text), _) => Entry::text(text),
            (cell, None) if field.spec.scale.is_none() => {
                Entry { text: fact.shown.clone(), ..self.number(field, cell) }
            }
            (cell, _) => self.number(field, scaled(cell, field)),
        };
        Entry { trace: Some(Trace::Fact(key)), ..entry }
    }

    /// The value that a cell of `table` also is, if any.
    fn fact_behind(&self, table: &Table, column: &str, row: u32) -> Option<Trace> {
        let key = format!(
            "{}.{}.{column}",
            table.value_prefix.as_ref()?,
            crate::analyze::compare::key_of(&table.row_name(row))
        );
        self.facts.0.contains_key(&key).then_some(Trace::Fact(key))
    }

    pub fn entry(&self, field: &Field, row: u32) -> Entry {
        let Some(column) = field.column else {
            return self.entry_of_value(field, field.spec.value.as_deref().unwrap_or_default(), row);
        };
        let is_flawed = !self.outcomes.succeeded[row as usize];
        let entry = match scaled(column.get(row), field) {
            Cell::Text(text) => return Entry::text(self.arrangement.label(text)),
            _ if is_flawed
                && self.marks_failures
                && field.is_numeric
                && (!field.is_count || !self.spec.pivot.is_empty()) =>
            {
                let status = self.outcomes.status(self.table, row);
                self.mark(&if status.is_null()
                    && (self.outcomes.is_known(self.table, row) || !column.get(row).is_null())
                {
                    "failed".to_owned()
                } else {
                    status.to_string()
                })
            }
            Cell::Null => self.absent(),
            cell => {
                let entry = self.number(field, cell);
                let spread =
                    field.spread.map(|spread| scaled(spread.get(row), field)).filter(|spread| !spread.is_null());
                Entry { spread: spread.map(|spread| self.spread(&entry.text, spread)), ..entry }
            }
        };
        let trace = self
            .fact_behind(self.table, &column.name, row)
            .unwrap_or_else(|| Trace::Rows(field.definition.clone(), vec![row]));
        Entry { is_flawed, trace: Some(trace), ..entry }
    }

    /// To the decimals of its mean, but never as a 0 that it is not.
    fn spread(&self, mean: &str, spread: Cell) -> String {
        let decimals = mean.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let text = number::show(spread, Precision::Decimals(decimals as u8), self.rounding);
        if mean.contains('e') || (spread.is_true() && text.parse() == Ok(0.0)) {
            number::show(spread, Precision::Digits(1), self.rounding)
        } else {
            text
        }
    }

    pub fn footer_entry(&self, field: &Field, footer: &Table, row: u32) -> Entry {
        match field.column.and_then(|column| footer.find(&column.name)).map(|column| (column, column.get(row))) {
            None | Some((_, Cell::Null)) => Entry::default(),
            Some((_, Cell::Text(text))) => Entry::text(self.arrangement.label(text)),
            Some((column, cell)) => {
                Entry { trace: self.fact_behind(footer, &column.name, row), ..self.number(field, scaled(cell, field)) }
            }
        }
    }

    /// The total of a column's entries, each with the row of the source that it shows.
    pub fn total<'e>(&self, field: &Field, entries: impl Iterator<Item = (&'e Entry, Option<u32>)>) -> Entry {
        let (mut values, mut rows, mut is_flawed) = (Vec::new(), Vec::new(), false);
        for (entry, row) in entries {
            let number = entry.value.cell().number().filter(|_| entry.content == Content::Number);
            is_flawed |= number.is_none() && entry.content != Content::Text;
            values.extend(number);
            rows.extend(row.filter(|_| number.is_some()));
        }
        let (name, total) = match field.spec.total.unwrap_or(Total::Sum) {
            _ if !field.is_numeric => return Entry::default(),
            Total::None => return Entry::default(),
            Total::Sum => ("sum", (!values.is_empty()).then(|| values.iter().sum())),
            Total::Mean => ("mean", stats::mean(&values)),
            Total::Median => ("median", stats::median(&values)),
            Total::Geomean => ("geometric mean", stats::geomean(&values)),
        };
        let Some(total) = total else { return if is_flawed { self.absent() } else { Entry::default() } };
        let terms: Vec<String> = values.iter().map(|&value| number::tidy(value, 6)).collect();
        let trace = Trace::Rows(format!("the {name} of {}", crate::base::diagnostic::some_of(&terms, 12)).into(), rows);
        Entry { is_flawed, trace: Some(trace), ..self.number(field, Cell::from(total).simplified()) }
    }
}

fn scaled<'c>(cell: Cell<'c>, field: &Field) -> Cell<'c> {
    cell.number().zip(field.spec.scale).map_or(cell, |(x, scale)| (x * scale).into())
}
