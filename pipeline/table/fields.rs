//! A column of a `[table]`, and the entry that it makes of a row.

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::model::{Content, Entry, Trace};
use super::relative::Relative;
use crate::analyze::arrange::{Arrangement, with_unit};
use crate::analyze::merge::Merged;
use crate::analyze::summarise::Coverage;
use crate::analyze::{Picked, compare};
use crate::base::diagnostic::Result;
use crate::base::pattern;
use crate::frame::{Better, Cell, Column, Outcomes, Role, Table};
use crate::recipe::{ColumnSpec, Display, Shade, TableLayout, Total};
use crate::stats::Aggregate;
use crate::text::format::Format;
use crate::text::number::{self, ABSENT, Precision};
use crate::text::numeral::{Numeral, Typography};
use crate::text::{NamedValues, Phrase};

pub struct Field<'a> {
    pub spec: &'a ColumnSpec,
    pub column: Option<&'a Column>,
    pub id: String,
    /// Its header, without and with its unit.
    pub title: Phrase,
    pub label: Phrase,
    /// What its numbers are in, once they are scaled.
    pub unit: Option<String>,
    pub scale: Option<f64>,
    /// The unit that `convert = "auto"` chose, and the factor that leads to it.
    pub chosen_unit: Option<(&'static str, f64)>,
    pub format: Option<Format>,
    pub is_numeric: bool,
    pub has_total: bool,
    pub best: Option<Better>,
    pub shade: Option<Shade>,
    pub spread: Option<&'a Column>,
    pub significance: Option<&'a Column>,
    pub relative: Option<Relative<'a>>,
    pub precision: Precision,
    /// The recipe's, if it has one.
    pub given_precision: Option<Precision>,
    /// Whole numbers that no failure makes meaningless, such as the number of runs.
    pub is_count: bool,
    pub definition: Arc<str>,
}

impl<'a> Field<'a> {
    fn new(spec: &'a ColumnSpec, id: String, title: Phrase, table: &Table) -> Self {
        Self {
            spec,
            column: None,
            label: with_unit((title.clone(), spec.unit.clone())),
            title,
            unit: spec.unit.as_deref().map(String::from),
            scale: spec.scale,
            chosen_unit: None,
            format: None,
            is_numeric: true,
            has_total: true,
            best: None,
            shade: None,
            spread: None,
            significance: None,
            relative: None,
            precision: Precision::Automatic,
            given_precision: None,
            is_count: false,
            definition: format!("the column {id} of {}", table.name).into(),
            id,
        }
    }

    pub fn total(&self) -> Option<Aggregate> {
        match self.spec.total {
            _ if !self.has_total => None,
            Some(Total::Of(aggregate)) => Some(aggregate),
            None if self.relative.is_some() => Some(Aggregate::Geomean),
            None if self.column.is_none_or(|column| !column.is_never_summed) => Some(Aggregate::Sum),
            Some(Total::None) | None => None,
        }
    }

    /// Whether its total takes a failure as worse than any number.
    pub fn ranks_failures(&self) -> bool {
        self.total() == Some(Aggregate::Median)
            && self.relative.is_none()
            && self.column.is_some_and(Column::is_measured)
    }

    /// Some rows, and then those that they are set against.
    pub fn with_baselines(&self, rows: Vec<u32>) -> Vec<u32> {
        let Some(relative) = &self.relative else { return rows };
        let baselines = rows.iter().flat_map(|&row| relative.baselines.of(row));
        rows.iter().chain(baselines).copied().collect::<IndexSet<u32>>().into_iter().collect()
    }
}

pub struct Context<'a> {
    pub table: &'a Table,
    pub display: &'a Display,
    pub layout: &'a TableLayout,
    pub named_values: &'a NamedValues,
    pub outcomes: &'a Outcomes,
    pub merged: Option<&'a Merged>,
    pub arrangement: &'a Arrangement<'a>,
    pub picked: &'a Picked,
    pub typography: Typography,
    /// Whether a failed row shows a mark in place of its numbers.
    pub marks_failures: bool,
    /// The marks used, with their statuses.
    pub marks: RefCell<IndexMap<String, String>>,
    /// The rows that totals cover: those that all columns have, and those of each column's own.
    pub common_coverage: RefCell<Coverage>,
    pub own_coverage: RefCell<Coverage>,
    /// Their positions in the layout.
    pub footnotes_met: RefCell<IndexSet<usize>>,
}

impl<'a> Context<'a> {
    pub fn fields(&self, specs: &'a [ColumnSpec]) -> Result<Vec<Field<'a>>> {
        specs.iter().map(|spec| self.field(spec)).collect()
    }

    fn field(&self, spec: &'a ColumnSpec) -> Result<Field<'a>> {
        let mut field = match (&spec.column, &spec.value) {
            (Some(name), _) => self.field_of_column(spec, name)?,
            (None, Some(key)) => self.field_of_values(spec, key)?,
            (None, None) => unreachable!("the recipe was validated"),
        };
        field.spread = spec.spread.as_ref().map(|name| self.table.numbers(name)).transpose()?;
        field.significance = spec.significance.as_ref().map(|name| self.table.numbers(name)).transpose()?;
        if spec.scale.is_some() {
            field.precision = Precision::Measure;
        }
        // Counts take only their own precision, and compete only if the table lists them.
        let of_table = if field.is_count { None } else { Precision::of(self.layout.digits, self.layout.decimals) };
        if !field.is_count || self.layout.columns.is_some() {
            field.best = self.layout.best.or(field.best);
            field.shade = self.layout.shade;
        }
        field.given_precision = Precision::of(spec.digits, spec.decimals).or(of_table);
        field.precision = field.given_precision.unwrap_or(field.precision);
        field.shade = spec.shade.or(field.shade);
        field.best = spec.best.or(field.best);
        Ok(field)
    }

    fn field_of_column(&self, spec: &'a ColumnSpec, name: &str) -> Result<Field<'a>> {
        let computes = spec.best.is_some()
            || spec.scale.is_some()
            || spec.convert.is_some()
            || spec.total.is_some_and(|total| total != Total::None);
        let column = if computes { self.table.numbers(name)? } else { self.table.column(name)? };
        let (label, mut unit) = self.arrangement.header(column);
        // A scaled column is no longer in the unit that it came with.
        if spec.scale.is_some() || spec.label.as_ref().is_some_and(|label| label.ends_with(')')) {
            unit = None;
        }
        let is_whole = column.cells.iter().all(|cell| !matches!(cell, Cell::Real(_)));
        let is_measured = column.unit.is_some() || matches!(column.role, Role::Time | Role::TimeLimit);
        let has_fractions = column.cells.iter().any(|cell| matches!(cell.simplified(), Cell::Real(_)));
        let mut field = Field::new(spec, name.to_owned(), spec.label.clone().unwrap_or(label), self.table);
        field.label = with_unit((field.title.clone(), spec.unit.clone().or(unit)));
        if spec.scale.is_none() {
            field.unit = field.unit.or(column.unit.clone());
        }
        Ok(Field {
            column: Some(column),
            is_numeric: !column.cells.has_text(),
            best: column.best,
            precision: if has_fractions { Precision::Measure } else { Precision::Automatic },
            is_count: spec.scale.is_none() && is_whole && !is_measured,
            ..field
        })
    }

    fn field_of_values(&self, spec: &'a ColumnSpec, key: &str) -> Result<Field<'a>> {
        for name in pattern::variables(key) {
            self.table.column(name)?;
        }
        let name = spec.label.as_deref().unwrap_or(key);
        let id = spec.group.as_ref().map_or(name.to_owned(), |group| format!("{group}.{name}"));
        let title = spec.label.clone().unwrap_or(id.as_str().into());
        Ok(Field::new(spec, id, title, self.table))
    }

    pub fn absent(&self) -> Entry {
        match self.layout.marks.get("missing") {
            Some(mark) => Entry { content: Content::Mark, ..Entry::text(mark) },
            None => Entry { content: Content::Absent, ..Entry::text(ABSENT) },
        }
    }

    fn mark(&self, status: &str) -> Entry {
        let given = self
            .layout
            .marks
            .iter()
            .find(|(listed, _)| listed.eq_ignore_ascii_case(status))
            .map(|(_, mark)| mark.as_str());
        // An exit code would pass for the number that it stands in for.
        if given.is_none() && status.parse::<f64>().is_ok() {
            return Entry { content: Content::Mark, ..Entry::text(format!("code {status}")) };
        }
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

    /// A label of a row: a number in it is a name, and is not rounded.
    pub fn label(&self, field: &Field, row: u32) -> Entry {
        match field.column.map(|column| column.get(row)) {
            Some(Cell::Null) => Entry::default(),
            Some(cell) if Precision::of(field.spec.digits, field.spec.decimals).is_none() && field.format.is_none() => {
                let name = number::in_full(cell);
                let entry = match (self.arrangement.given(&name), cell) {
                    (None, Cell::Real(_)) => Entry::text(self.typography.punctuate(&name)),
                    _ => Entry::text(self.arrangement.label(&name)),
                };
                if cell.number().is_some() { Entry { value: cell.to_value(), ..entry } } else { entry }
            }
            _ => self.entry(field, row),
        }
    }

    pub fn key_of_value(&self, pattern: &str, row: u32) -> String {
        pattern::fill(pattern, |name| Some(self.table.find(name)?.get(row).to_string()))
    }

    fn entry_of_value(&self, field: &Field, pattern: &str, row: u32) -> Entry {
        let key = self.key_of_value(pattern, row);
        let Some(named_value) = self.named_values.0.get(&key) else { return Entry::default() };
        let entry = match (named_value.value.cell(), Precision::of(field.spec.digits, field.spec.decimals)) {
            (Cell::Null, _) => self.absent(),
            (Cell::Text(text), _) => Entry::text(text),
            (cell, None) if field.scale.is_none() && field.format.is_none() => Entry {
                content: Content::Number,
                value: cell.to_value(),
                numeral: Some(named_value.numeral.clone().unwrap_or_else(|| Numeral::plain(&named_value.shown))),
                ..Entry::text(&named_value.shown)
            },
            (cell, _) => self.number(field, scaled(cell, field), Some(row)),
        };
        Entry { trace: Some(Trace::NamedValue(key)), ..entry }
    }

    /// What a cell of `table` rests on, if it is a value too or has rows of its own.
    fn trace_behind(&self, table: &Table, column: &str, row: u32) -> Option<Trace> {
        if let Some(provenance) = table.provenance_of(column, row) {
            return Some(Trace::Provenance(provenance.into()));
        }
        let key = format!("{}.{}.{column}", table.value_prefix.as_ref()?, compare::key_of(&table.row_name(row)));
        self.named_values.0.contains_key(&key).then_some(Trace::NamedValue(key))
    }

    pub fn entry(&self, field: &Field, row: u32) -> Entry {
        let Some(column) = field.column else {
            return self.entry_of_value(
                field,
                field.spec.value.as_deref().expect("a field without a column has a value"),
                row,
            );
        };
        let mut cell = column.get(row);
        let is_flawed = column.has_failed(self.outcomes, row);
        let mut spread = field.spread.map_or(Cell::Null, |spread| spread.get(row));
        if let Some(factor) = field.spread.and_then(|spread| spread.factor_to(column)).filter(|&factor| factor != 1.0) {
            spread = spread.number().map(|size| size * factor).into();
        }
        if let Some(relative) = &field.relative {
            cell = relative.result(self, column, row).into();
            let unit = if relative.relation.is_change() { 100.0 } else { 1.0 };
            let baseline = relative.baseline(self, column, row);
            spread = spread.number().zip(baseline).map(|(spread, baseline)| unit * spread / baseline).into();
        }
        let marks = column.mark_column.as_ref().and_then(|name| self.table.find(name));
        let entry = match scaled(cell, field) {
            Cell::Text(text) => return Entry::text(self.arrangement.label(text)),
            _ if let Some(mark) = marks.and_then(|marks| marks.get(row).text()) => {
                Entry { content: Content::Mark, ..Entry::text(mark) }
            }
            _ if is_flawed
                && (self.marks_failures || self.outcomes.of(row).is_over_limit)
                && field.is_numeric
                && (!field.is_count || column.is_measured() || !self.layout.pivot.is_empty()) =>
            {
                let status = self.outcomes.status(row);
                self.mark(&if status.is_null() && (self.outcomes.of(row).is_known || !column.get(row).is_null()) {
                    "failed".to_owned()
                } else {
                    status.to_string()
                })
            }
            Cell::Null => self.absent(),
            cell => {
                let mut entry = self.number(field, cell, Some(row));
                self.add_spread(&mut entry, field, scaled(spread, field));
                entry
            }
        };
        let own = if field.relative.is_some() { None } else { self.trace_behind(self.table, &column.name, row) };
        let trace = own.unwrap_or_else(|| Trace::Rows(field.definition.clone(), field.with_baselines(vec![row])));
        Entry { is_flawed, trace: Some(trace), ..entry }
    }

    pub fn footer_entry(&self, field: &Field, footer: &Table, row: u32) -> Entry {
        match field.column.and_then(|column| footer.find(&column.name)).map(|column| (column, column.get(row))) {
            _ if field.relative.is_some() => Entry::default(),
            None | Some((_, Cell::Null)) => Entry::default(),
            Some((_, Cell::Text(text))) => Entry::text(self.arrangement.label(text)),
            Some((column, cell)) => Entry {
                trace: self.trace_behind(footer, &column.name, row),
                ..self.number(field, scaled(cell, field), None)
            },
        }
    }
}

fn scaled<'c>(cell: Cell<'c>, field: &Field) -> Cell<'c> {
    cell.number().zip(field.scale).map_or(cell, |(x, scale)| (x * scale).into())
}
