//! From the source's rows to the heads, rows and totals of a printed table.

use super::best;
use super::fields::{Context, Field};
use super::model::{Content, Entry, Head, Row, Section};
use crate::analyze::arrange::Part;
use crate::analyze::compare::header_of;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::limits::PRINTED_CELLS;
use crate::recipe::Population;
use crate::stats::Aggregate;
use crate::text::Phrase;

/// A printed row before its entries are made: for each pivot value, the row of the source.
type Line = Vec<Option<u32>>;

pub struct Builder<'a> {
    context: &'a Context<'a>,
    pub labels: Vec<Field<'a>>,
    /// They are repeated under each pivot value.
    pub fields: Vec<Field<'a>>,
    /// One nameless value if there is no pivot.
    pivots: Vec<String>,
    /// The position in `pivots` of each row of the source.
    pivot_of: Vec<usize>,
    /// The most rows of a group.
    top: usize,
    /// How many rows that left out.
    pub cut_rows: usize,
}

fn check_size(rows: usize, columns: usize) -> Result<()> {
    if rows.saturating_mul(columns) > PRINTED_CELLS {
        let message = format!("this table has more than {PRINTED_CELLS} cells, which is the limit");
        return Err(
            Diagnostic::new(Code::Limit, message).help("set `top` or `where`; [export] writes any number of rows")
        );
    }
    Ok(())
}

/// A row's name for `explain`, within its group if it has one.
fn row_id(heading: Option<&str>, name: &str) -> String {
    heading.map_or(name.to_owned(), |heading| format!("{heading}.{name}"))
}

/// The kind of total that all columns with one have, if they agree.
pub fn common_total(fields: &[Field]) -> Option<Aggregate> {
    let mut totals = fields.iter().filter(|field| field.is_numeric).filter_map(Field::total);
    let first = totals.next()?;
    totals.all(|total| total == first).then_some(first)
}

impl<'a> Builder<'a> {
    pub fn new(
        context: &'a Context<'a>,
        labels: Vec<Field<'a>>,
        fields: Vec<Field<'a>>,
        parts: Vec<Part>,
        top: Option<usize>,
    ) -> Self {
        let mut pivots = Vec::new();
        let mut pivot_of = vec![0; context.table.len()];
        for part in parts {
            for &row in &part.rows {
                pivot_of[row as usize] = pivots.len();
            }
            pivots.push(part.name);
        }
        if pivots.is_empty() && context.layout.pivot.is_empty() {
            pivots.push(String::new());
        }
        Self { context, labels, fields, pivots, pivot_of, top: top.unwrap_or(usize::MAX), cut_rows: 0 }
    }

    /// Each column after the labels: its pivot's position, and its field.
    fn columns(&self) -> impl Iterator<Item = (usize, &Field<'a>)> {
        (0..self.pivots.len()).flat_map(|pivot| self.fields.iter().map(move |field| (pivot, field)))
    }

    pub fn heads(&self) -> Vec<Head> {
        let plain = |field: &Field| Head {
            id: field.id.clone(),
            label: field.label.clone(),
            group: field.spec.group.clone(),
            is_numeric: field.is_numeric,
            signs: self.context.signs_of_head(field),
        };
        let mut heads: Vec<Head> = self.labels.iter().map(plain).collect();
        for (pivot, field) in self.columns() {
            let head = plain(field);
            let name = &self.pivots[pivot];
            let label = self.context.arrangement.label(name);
            heads.push(match self.fields.len() {
                _ if self.context.layout.pivot.is_empty() => head,
                1 => Head { id: name.clone(), group: Some(head.label.clone()), label, ..head },
                _ => Head { id: format!("{name}.{}", head.id), group: Some(label), ..head },
            });
        }
        heads
    }

    pub fn label_names(&self) -> Vec<String> {
        self.labels.iter().filter_map(|field| Some(field.column?.name.clone())).collect()
    }

    /// The first `top` lines of a group.
    fn lines(&mut self, rows: &[u32]) -> Result<Vec<Line>> {
        let Context { table, layout, arrangement, .. } = self.context;
        let top = self.top;
        if layout.pivot.is_empty() {
            self.cut_rows += rows.len().saturating_sub(top);
            return Ok(rows.iter().take(top).map(|&row| vec![Some(row)]).collect());
        }
        let parts = arrangement.parts(table, &self.label_names(), rows, true)?;
        self.cut_rows += parts.len().saturating_sub(top);
        check_size(parts.len().min(top), self.pivots.len())?;
        let mut lines = Vec::new();
        for part in parts.iter().take(top) {
            let mut line = vec![None; self.pivots.len()];
            for &row in &part.rows {
                line[self.pivot_of[row as usize]] = Some(row);
            }
            lines.push(line);
        }
        Ok(lines)
    }

    fn row(&self, heading: Option<&str>, line: &Line) -> Row {
        let context = self.context;
        let first = *line.iter().flatten().next().expect("a line has a row of the source");
        let has_pivot = !context.layout.pivot.is_empty();
        let mut entries = Vec::new();
        for field in &self.labels {
            let mut entry = context.label(field, first);
            for &row in line.iter().flatten() {
                context.annotate(&mut entry, field, row, entries.is_empty() && !has_pivot);
            }
            entries.push(entry);
        }
        for (pivot, field) in self.columns() {
            let Some(row) = line[pivot] else {
                entries.push(context.absent());
                continue;
            };
            let mut entry = context.entry(field, row);
            let is_first = if has_pivot { field.id == self.fields[0].id } else { entries.is_empty() };
            context.annotate(&mut entry, field, row, is_first);
            entries.push(entry);
        }
        let name = if self.labels.is_empty() {
            context.table.row_name(first)
        } else {
            context.table.joined(&self.label_names(), first, ".")
        };
        let contest = context.table.joined(&context.layout.best_within, first, "\n");
        Row { id: row_id(heading, &name), entries, contest, ..Row::default() }
    }

    fn total<'r>(&self, heading: Option<&str>, rows: impl Iterator<Item = &'r Row>, lines: &[Line]) -> Row {
        let mut entries = vec![Entry::default(); self.labels.len()];
        let rows: Vec<&Row> = rows.collect();
        let fields: Vec<&Field> = self.columns().map(|(_, field)| field).collect();
        let mut common = foldhash::HashMap::default();
        for (pivot, field) in self.columns() {
            let is_beside = |&at: &usize| {
                let is_common =
                    self.context.display.population == Some(Population::Common) && field.total() == fields[at].total();
                let are_sides = field.column.zip(fields[at].column).is_some_and(|(a, b)| a.is_other_side_of(b));
                (self.context.layout.pivot.is_empty() && (is_common || are_sides))
                    || best::are_rivals(self.context.layout, field, fields[at])
            };
            let beside: Vec<usize> = (0..fields.len()).filter(is_beside).map(|at| self.labels.len() + at).collect();
            let common = common.entry(&field.id).or_insert_with(|| self.context.common_rows(field, &rows, &beside));
            let at = entries.len();
            let terms = rows.iter().zip(lines).map(|(row, line)| (&row.entries[at], line[pivot]));
            entries.push(self.context.total(field, terms, common.as_deref()));
        }
        let name = if heading.is_some() { "Subtotal" } else { "Total" };

        if let Some(first) = entries.first_mut()
            && first.content == Content::Text
        {
            first.text = self.label_of_total(name);
        }
        Row { id: row_id(heading, name), is_total: true, entries, ..Row::default() }
    }

    /// A row that has only means of one kind is called so.
    fn label_of_total(&self, name: &str) -> Phrase {
        let arrangement = self.context.arrangement;
        let word =
            common_total(&self.fields).filter(|&total| total != Aggregate::Sum).map_or(name, |total| total.name());
        let label = if word == "iqm" { word.to_uppercase() } else { header_of(word) };
        arrangement.given(name).or(arrangement.given(word)).cloned().unwrap_or_else(|| label.into())
    }

    /// Rows that the source keeps for print, such as the virtual best. They fit only a table of all its rows.
    fn footer(&self) -> Vec<Row> {
        let Context { table, display, layout, .. } = self.context;
        let is_whole = layout.pivot.is_empty() && display.condition.is_none() && table.value_prefix.is_some();
        let (Some(footer), true) = (&table.footer, is_whole) else { return Vec::new() };
        let mut rows = Vec::new();
        for row in footer.all_rows() {
            let fields = self.labels.iter().chain(&self.fields);
            let entries: Vec<Entry> = fields.map(|field| self.context.footer_entry(field, footer, row)).collect();
            if entries.iter().any(|entry| entry.content == Content::Number) {
                rows.push(Row { id: footer.row_name(row), is_total: true, entries, ..Row::default() });
            }
        }
        rows
    }

    /// A section for each group, and one for the rows that close the table.
    pub fn sections(&mut self, groups: &[Part]) -> Result<Vec<Section>> {
        let Context { layout, arrangement, .. } = self.context;
        let mut sections = Vec::new();
        let mut all_lines = Vec::new();
        for group in groups {
            let mut lines = self.lines(&group.rows)?;
            check_size(all_lines.len() + lines.len(), self.labels.len() + self.pivots.len() * self.fields.len())?;
            let heading = layout.group.is_some().then_some(group.name.as_str());
            let mut rows: Vec<Row> = lines.iter().map(|line| self.row(heading, line)).collect();
            // A bucket that is not split is its own subtotal.
            if layout.subtotal && heading.is_some() && !(self.context.table.is_tally && rows.len() == 1) {
                rows.push(self.total(heading, rows.iter(), &lines));
            }
            sections.push(Section { heading: heading.map(|name| arrangement.label(name)), rows });
            all_lines.append(&mut lines);
        }

        let mut closing = Vec::new();
        if layout.total {
            let body = sections.iter().flat_map(|section| &section.rows).filter(|row| !row.is_total);
            closing.push(self.total(None, body, &all_lines));
        }
        closing.extend(self.footer());
        if !closing.is_empty() {
            sections.push(Section { heading: None, rows: closing });
        }

        let fields: Vec<&Field> = self.columns().map(|(_, field)| field).collect();
        for section in &mut sections {
            best::rank(&mut section.rows, &fields, layout);
        }
        best::shade(&mut sections, &fields);
        Ok(sections)
    }
}
