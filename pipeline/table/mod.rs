//! `[table]`: choosing, ordering, pivoting and totalling rows, and finding the best of them.

mod annotate;
mod best;
mod builder;
mod checks;
mod fields;
mod formats;
mod model;
mod relative;
mod totals;
mod transpose;

use self::builder::{Builder, common_total};
use self::fields::{Context, Field};
pub use self::model::*;
use crate::analyze::Selection;
use crate::analyze::arrange::{self, Arrangement, Part};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings, counted};
use crate::frame::Table;
use crate::recipe::{ColumnSpec, KeyCheck, Recipe, Short, TableLayout, TableSpec};
use crate::stats::Aggregate;
use crate::text::{NamedValues, Phrase};

/// A generated recipe lets a table with more break across pages.
pub const ROWS_ON_A_PAGE: usize = 35;

/// A table's columns, as listed or by default.
struct Columns {
    /// Those that label a row.
    labels: Vec<ColumnSpec>,
    numbers: Vec<ColumnSpec>,
    /// The source's columns that these, the groups or the pivot show.
    shown: Vec<usize>,
}

impl Columns {
    fn new(table: &Table, layout: &TableLayout, status_column: Option<usize>) -> Self {
        let listed =
            |specs: &Option<Vec<Short<ColumnSpec>>>| specs.iter().flatten().map(|spec| spec.0.clone()).collect();
        let mut labels: Vec<ColumnSpec> = listed(&layout.rows);
        let mut numbers: Vec<ColumnSpec> = listed(&layout.columns);
        let listed_names = labels.iter().chain(&numbers).filter_map(|spec| spec.column.as_ref());
        let names = listed_names.chain(layout.pivot.iter()).chain(&layout.group);
        let mut shown: Vec<usize> = names.filter_map(|name| table.position(name)).collect();

        if layout.rows.is_none() {
            for name in &table.key {
                if let Some(at) = table.position(name)
                    && !shown.contains(&at)
                {
                    labels.push(name.clone().into());
                    shown.push(at);
                }
            }
        }
        if layout.columns.is_none() {
            for (at, column) in table.columns.iter().enumerate() {
                let is_marked_instead = Some(at) == status_column && !layout.pivot.is_empty();
                let is_detail = column.detail || column.is_place();
                let has_cells = table.is_empty() || column.cells.iter().any(|cell| !cell.is_null());
                if !shown.contains(&at) && !is_marked_instead && !is_detail && has_cells {
                    numbers.push(column.name.clone().into());
                    shown.push(at);
                }
            }
        }
        Self { labels, numbers, shown }
    }
}

pub fn lay_out(
    recipe: &Recipe,
    chosen: &Selection,
    named_values: &NamedValues,
    warnings: &mut Warnings,
) -> Result<PrintTable> {
    lay_out_top(recipe, chosen, named_values, recipe.table[&chosen.name].display.top, warnings)
}

/// With the rows that `top` leaves out. `None` if those do not fit the table.
pub fn lay_out_uncut(recipe: &Recipe, chosen: &Selection, named_values: &NamedValues) -> Option<PrintTable> {
    lay_out_top(recipe, chosen, named_values, None, &mut Warnings::default()).ok()
}

fn lay_out_top(
    recipe: &Recipe,
    chosen: &Selection,
    named_values: &NamedValues,
    top: Option<usize>,
    warnings: &mut Warnings,
) -> Result<PrintTable> {
    let Selection { name, table, outcomes, .. } = chosen;
    let TableSpec { display, layout, statements, page } = chosen.table_spec.as_ref().expect("it is a table");
    let at = |key| move |error: Diagnostic| error.at(&recipe.place(&["table", name, key]));

    let columns = Columns::new(table, layout, outcomes.status_column.as_ref().and_then(|name| table.position(name)));
    let told_by = if outcomes.status_column.is_some() { outcomes.status_column.as_slice() } else { &outcomes.evidence };
    let shows_status =
        told_by.iter().filter_map(|name| table.position(name)).any(|status| columns.shown.contains(&status));
    let arrangement = Arrangement::new(recipe, display, table);
    let context = Context {
        table,
        display,
        layout,
        named_values,
        outcomes,
        arrangement: &arrangement,
        picked: &chosen.picked,
        typography: recipe.typography(),
        marks_failures: !shows_status || !layout.marks.is_empty() || statements.solved.is_some(),
        merged: chosen.merged.as_ref(),
        common_coverage: Default::default(),
        own_coverage: Default::default(),
        marks: Default::default(),
        footnotes_met: Default::default(),
    };
    let Fields { labels, numbers } =
        fields(&context, &columns, &chosen.rows, |key| recipe.place(&["table", name, key]), warnings)?;
    let pivots = arrangement.parts(table, &layout.pivot, &chosen.rows, table.ordered).map_err(at("pivot"))?;
    let mut builder = Builder::new(&context, labels, numbers, pivots, top);
    let heads = builder.heads();
    if heads.is_empty() {
        return Err(Diagnostic::new(Code::BadRecipe, "this table has no columns").help("list some in `columns`"));
    }

    let rows = in_order(&context, &chosen.rows, &builder.label_names()).map_err(at("sort"))?;
    let as_given = table.ordered || display.sort.is_some();
    let groups: Vec<Part> = arrangement.parts(table, layout.group.as_slice(), &rows, as_given).map_err(at("group"))?;
    let sections = builder.sections(&groups)?;

    checks::check_cells(&context, &builder.fields, &columns.shown, &rows, warnings);
    checks::check_fields(&context, &builder.fields, &rows, &mut KeyCheck { recipe, heading: "table", name, warnings });

    let own_notes = notes(&context, &builder.fields, &sections, builder.cut_rows > 0);
    let printed = PrintTable {
        name: name.clone(),
        caption: chosen.caption.clone(),
        notes: arrange::distinct(chosen.note.iter().cloned().chain(own_notes.into_iter().map(Phrase::from))),
        footnotes: context.footnotes(&builder.fields),
        page: page.clone(),
        heads,
        label_columns: builder.labels.len(),
        section_head: layout
            .group
            .as_ref()
            .and_then(|name| table.find(name))
            .map(|column| arrangement.header(column).0),
        sections,
        cut_rows: builder.cut_rows,
        is_transposed: false,
        source: table.clone(),
    };
    Ok(if layout.transpose { transpose::transposed(&printed) } else { printed })
}

struct Fields<'a> {
    /// Those that label a row.
    labels: Vec<Field<'a>>,
    numbers: Vec<Field<'a>>,
}

/// `at` puts an error at a key of the table.
fn fields<'a>(
    context: &Context<'a>,
    columns: &'a Columns,
    rows: &[u32],
    at: impl Fn(&str) -> Place,
    warnings: &mut Warnings,
) -> Result<Fields<'a>> {
    let layout = context.layout;
    let at = |key: &str| {
        let place = at(key);
        move |error: Diagnostic| error.at(&place)
    };
    let mut labels = context.fields(&columns.labels).map_err(at("rows"))?;
    for label in labels.iter_mut().filter(|label| label.spec.format.is_some()) {
        formats::attach(context, label, rows).map_err(at("rows"))?;
    }
    let mut fields = context.fields(&columns.numbers).map_err(at("columns"))?;
    let label_columns = columns.labels.iter().filter_map(|label| label.column.as_ref());
    let naming: Vec<String> = layout.pivot.iter().chain(label_columns).chain(&layout.group).cloned().collect();
    for field in &mut fields {
        relative::attach(context, field, &naming, rows).map_err(at("relative_to"))?;
        relative::warn_of_missing_baselines(context, field, rows, warnings);
        formats::attach(context, field, rows).map_err(at("columns"))?;
    }
    context.check_annotated_columns(&labels.iter().chain(&fields).collect::<Vec<_>>())?;
    context.table.cells_of(&layout.best_within).map_err(at("best_within"))?;
    Ok(Fields { labels, numbers: fields })
}

/// By `sort`, or else by the columns that label them.
fn in_order(context: &Context, rows: &[u32], labels: &[String]) -> Result<Vec<u32>> {
    let Context { table, display, arrangement, .. } = context;
    let mut rows = rows.to_vec();
    if let Some(by) = &display.sort {
        arrange::sort(table, context.outcomes, by, display.better, &mut rows)?;
    } else {
        let columns = table.cells_of(labels)?;
        rows.sort_by(|&a, &b| arrangement.compare(&columns, a, b, table.ordered));
    }
    Ok(rows)
}

/// Says which totals are no sums, unless the row's label does.
fn notes_on_totals(context: &Context, fields: &[Field], sections: &[Section]) -> Vec<String> {
    let has_label = sections
        .iter()
        .flat_map(|section| &section.rows)
        .any(|row| row.is_total && row.entries[0].content == Content::Text);
    let is_relabelled = ["Total", "Subtotal"].iter().any(|name| context.arrangement.given(name).is_some());
    if common_total(fields).is_some_and(|total| total != Aggregate::Sum) && has_label && !is_relabelled {
        return Vec::new();
    }
    let odd = fields
        .iter()
        .filter(|field| field.is_numeric && (field.relative.is_some() || field.total() != Some(Aggregate::Sum)));
    odd.filter_map(|field| Some(format!("The total of {} is its {}.", field.label, field.total()?.word()))).collect()
}

/// What a reader must know to read the table rightly.
fn notes(context: &Context, fields: &[Field], sections: &[Section], is_cut: bool) -> Vec<String> {
    let mut notes = Vec::new();
    let marks: Vec<String> = context.marks.borrow().iter().map(|(mark, status)| format!("{mark}: {status}.")).collect();
    if !marks.is_empty() {
        notes.push(marks.join(" "));
    }
    if is_cut && let Some(top) = context.display.top {
        let totalled = if context.layout.total { " and totalled" } else { "" };
        let (rows, are) = if top == 1 { ("row".to_owned(), "is") } else { (counted(top, "row"), "are") };
        let of_each = if context.layout.group.is_some() { " of each group" } else { "" };
        notes.push(format!("Only the first {rows}{of_each} {are} shown{totalled}."));
    }

    notes.extend(context.common_coverage.borrow().note("Totals cover the rows that have a number in every column"));
    notes.extend(context.own_coverage.borrow().note("Each total covers the cells of its column that hold a number"));
    if context.layout.has_totals() {
        if fields.iter().any(Field::ranks_failures)
            && sections
                .iter()
                .flat_map(|section| &section.rows)
                .any(|row| !row.is_total && row.entries.iter().any(|entry| entry.is_flawed))
        {
            notes.push("In a median, a failure counts as worse than any number.".to_owned());
        }
        notes.extend(notes_on_totals(context, fields, sections));
    }
    notes.extend(fields.iter().filter_map(|field| Some(field.relative.as_ref()?.note.clone())));
    notes.extend(fields.iter().filter_map(|field| field.column?.note.clone()));
    notes.extend(context.table.notes.iter().cloned());
    notes
}
