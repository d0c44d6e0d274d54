//! `[table]`: choosing, ordering, pivoting and totalling rows, and finding the best of them.

mod fields;
mod model;

use self::fields::{Context, Field};
pub use self::model::*;
use crate::analyze::Engine;
use crate::analyze::arrange::{self, Arrangement, Part};
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::base::limits::PRINTED_CELLS;
use crate::data::{Better, FILE, LINE, Table};
use crate::recipe::{Along, ColumnSpec, Short, TableSpec};

/// The columns that label rows, and those of figures, as listed or by default.
fn column_specs(table: &Table, spec: &TableSpec, status_column: Option<usize>) -> [Vec<ColumnSpec>; 2] {
    let listed = |specs: &Option<Vec<Short<ColumnSpec>>>| {
        specs.as_ref().map(|specs| specs.iter().map(|spec| spec.0.clone()).collect::<Vec<_>>())
    };
    let positions = |specs: &[ColumnSpec]| {
        specs.iter().filter_map(|spec| table.position(spec.column.as_ref()?)).collect::<Vec<_>>()
    };
    let mut taken: Vec<usize> = spec.pivot.iter().chain(&spec.group).filter_map(|name| table.position(name)).collect();
    let figures = listed(&spec.columns);
    taken.extend(positions(figures.as_deref().unwrap_or_default()));
    let unlisted_key = || {
        table
            .key
            .iter()
            .filter(|name| table.position(name).is_none_or(|at| !taken.contains(&at)))
            .map(|name| name.clone().into())
            .collect()
    };
    let labels: Vec<ColumnSpec> = listed(&spec.rows).unwrap_or_else(unlisted_key);
    taken.extend(positions(&labels).into_iter().chain(status_column.filter(|_| !spec.pivot.is_empty())));
    let is_shown = |(at, column): &(usize, &crate::data::Column)| {
        !taken.contains(at)
            && !column.detail
            && ![FILE, LINE].contains(&column.name.as_str())
            && (table.is_empty() || column.cells.iter().any(|cell| !cell.is_null()))
    };
    let figures = figures.unwrap_or_else(|| {
        table.columns.iter().enumerate().filter(is_shown).map(|(_, column)| column.name.clone().into()).collect()
    });
    [labels, figures]
}

/// A printed row before its entries are made: for each pivot value, the row of the source.
type Line = Vec<Option<u32>>;

struct Builder<'a> {
    context: &'a Context<'a>,
    labels: Vec<Field<'a>>,
    figures: Vec<Field<'a>>,
    /// One nameless part if there is no pivot.
    pivots: Vec<Part>,
}

impl<'a> Builder<'a> {
    /// Each column of figures: its pivot's position, and its field.
    fn columns(&self) -> impl Iterator<Item = (usize, &Field<'a>)> {
        (0..self.pivots.len()).flat_map(|pivot| self.figures.iter().map(move |field| (pivot, field)))
    }

    fn heads(&self) -> Vec<Head> {
        let plain = |field: &Field| Head {
            id: field.id.clone(),
            label: field.label.clone(),
            group: field.spec.group.clone(),
            is_numeric: field.is_numeric,
        };
        let figure = |(pivot, field): (usize, &Field)| {
            let (name, head) = (&self.pivots[pivot].name, plain(field));
            let label = self.context.arrangement.label(name);
            match (self.context.spec.pivot.is_empty(), self.figures.len()) {
                (true, _) => head,
                (_, 1) => Head { id: name.clone(), group: Some(head.label.clone()), label, ..head },
                _ => Head { id: format!("{name}.{}", head.id), group: Some(label), ..head },
            }
        };
        self.labels.iter().map(plain).chain(self.columns().map(figure)).collect()
    }

    fn label_names(&self) -> Vec<String> {
        self.labels.iter().filter_map(|field| Some(field.column?.name.clone())).collect()
    }

    fn lines(&self, rows: &[u32], pivot_of: &[usize]) -> Result<Vec<Line>> {
        let Context { table, spec, arrangement, .. } = self.context;
        if spec.pivot.is_empty() {
            return Ok(rows.iter().map(|&row| vec![Some(row)]).collect());
        }
        let line = |part: Part| {
            let mut line = vec![None; self.pivots.len()];
            match part.rows.iter().find(|&&row| line[pivot_of[row as usize]].replace(row).is_some()) {
                Some(&row) => Err(Diagnostic::new(
                    Code::UnfitRows,
                    format!(
                        "several rows fall into the cell of `{}` under `{}`",
                        part.name, self.pivots[pivot_of[row as usize]].name
                    ),
                )
                .help("name in `rows` the columns that tell them apart, or consolidate them first")),
                None => Ok(line),
            }
        };
        let parts = arrangement.parts(table, &self.label_names(), rows, true)?;
        check_size(parts.len().min(spec.top.unwrap_or(usize::MAX)), self.pivots.len())?;
        parts.into_iter().take(spec.top.map_or(usize::MAX, |top| top.saturating_add(1))).map(line).collect()
    }

    fn row(&self, heading: Option<&str>, line: &Line) -> Row {
        let (context, first) = (self.context, line.iter().flatten().next().copied().unwrap_or_default());
        let figures = self
            .columns()
            .map(|(pivot, field)| line[pivot].map_or_else(|| context.absent(), |row| context.entry(field, row)));
        let entries: Vec<Entry> = self.labels.iter().map(|field| context.label(field, first)).chain(figures).collect();
        let name = if self.labels.is_empty() {
            context.table.row_name(first)
        } else {
            context.table.joined(&self.label_names(), first, ".")
        };
        Row { id: heading.map_or(name.clone(), |heading| format!("{heading}.{name}")), is_total: false, entries }
    }

    fn total(&self, heading: Option<&str>, rows: &[(&Row, &Line)]) -> Row {
        let total = |(at, (pivot, field)): (usize, _)| {
            self.context
                .total(field, rows.iter().map(|(row, line)| (&row.entries[self.labels.len() + at], line[pivot])))
        };
        let mut entries: Vec<Entry> =
            self.labels.iter().map(|_| Entry::default()).chain(self.columns().enumerate().map(total)).collect();
        let name = if heading.is_some() { "Subtotal" } else { "Total" };
        if let Some(first) = entries.first_mut().filter(|first| first.content == Content::Text) {
            first.text = self.context.arrangement.label(name);
        }
        Row { id: heading.map_or(name.to_owned(), |heading| format!("{heading}.{name}")), is_total: true, entries }
    }

    fn embolden(&self, rows: &mut [Row]) {
        let (spec, first) = (self.context.spec, self.labels.len());
        if spec.best_in.map_or(!spec.pivot.is_empty(), |along| along == Along::Row) {
            // Under a pivot each field competes with itself; else with its neighbours under the same header.
            let rivals = |a: &Field, b: &Field| {
                if spec.pivot.is_empty() { a.spec.group == b.spec.group && a.best == b.best } else { a.id == b.id }
            };
            for (row, field) in (0..rows.len()).flat_map(|row| self.figures.iter().map(move |field| (row, field))) {
                let entries = rows[row].entries[first..].iter_mut().zip(self.columns());
                embolden_best(
                    entries.filter(|(_, (_, other))| rivals(field, other)).map(|(entry, _)| entry),
                    field.best,
                );
            }
        } else {
            for (at, (_, field)) in self.columns().enumerate() {
                embolden_best(
                    rows.iter_mut().filter(|row| !row.is_total).map(|row| &mut row.entries[first + at]),
                    field.best,
                );
            }
        }
    }
}

/// Compares numbers as they are shown, so that equal ones are all bold.
fn embolden_best<'e>(entries: impl Iterator<Item = &'e mut Entry>, better: Option<Better>) {
    let entries: Vec<&mut Entry> = entries.collect();
    let cost = |entry: &Entry| {
        Some(better?.cost(entry.text.parse().ok().filter(|_| entry.content == Content::Number && !entry.is_flawed)?))
    };
    let best = entries.iter().filter_map(|entry| cost(entry)).reduce(f64::min).filter(|_| entries.len() > 1);
    entries.into_iter().for_each(|entry| entry.bold = best.is_some() && cost(entry) == best);
}

fn check_size(rows: usize, columns: usize) -> Result<()> {
    if rows.saturating_mul(columns) > PRINTED_CELLS {
        return Err(Diagnostic::new(
            Code::Limit,
            format!("this table has more than {PRINTED_CELLS} cells, which is the limit"),
        )
        .help("set `top` or `where`; [export] writes any number of rows"));
    }
    Ok(())
}

pub fn lay_out(engine: &mut Engine, name: &str, spec: &TableSpec) -> Result<PrintTable> {
    let recipe = engine.recipe;
    let at = |key| move |error: Diagnostic| error.at(&recipe.place(&["table", name, key]));
    if spec.from.is_empty() {
        return Err(Diagnostic::new(Code::BadRecipe, "this table has no `from`"));
    }
    let table = engine.table(&spec.from).map_err(at("from"))?;
    let mut rows = engine.rows_where(&table, spec.condition.as_deref(), &[]).map_err(at("where"))?;
    let outcomes = engine.outcomes(&table, spec.solved.as_deref(), spec.status.as_deref()).map_err(at("solved"))?;
    let (caption, note) = (
        crate::analyze::arrange::with_values(engine, spec.caption.as_deref()),
        crate::analyze::arrange::with_values(engine, spec.note.as_deref()),
    );

    let [labels, figures] = column_specs(&table, spec, outcomes.status_column());
    let names = labels
        .iter()
        .chain(&figures)
        .filter_map(|spec| spec.column.as_ref())
        .chain(&spec.group)
        .chain(spec.pivot.iter());
    let shows_status =
        outcomes.status_column().is_some_and(|status| names.clone().any(|name| table.position(name) == Some(status)));
    let arrangement = Arrangement::new(recipe, &spec.labels, &spec.order);
    let marks_failures = !shows_status || !spec.marks.is_empty() || spec.solved.is_some();
    let context = Context {
        table: &table,
        spec,
        facts: &engine.facts,
        outcomes: &outcomes,
        arrangement: &arrangement,
        rounding: recipe.rounding,
        marks_failures,
        marks: Default::default(),
    };
    let labels = labels.iter().map(|spec| context.field(spec)).collect::<Result<_>>().map_err(at("rows"))?;
    let figures = figures.iter().map(|spec| context.field(spec)).collect::<Result<_>>().map_err(at("columns"))?;
    let mut pivots = arrangement.parts(&table, &spec.pivot, &rows, table.ordered).map_err(at("pivot"))?;
    pivots.extend((pivots.is_empty() && spec.pivot.is_empty()).then(|| Part { name: String::new(), rows: Vec::new() }));
    let builder = Builder { context: &context, labels, figures, pivots };
    let heads = builder.heads();
    if heads.is_empty() {
        return Err(Diagnostic::new(Code::BadRecipe, "this table has no columns").help("list some in `columns`"));
    }

    match &spec.sort {
        Some(by) => arrange::sort(&table, by, &mut rows).map_err(at("sort"))?,
        None => {
            let columns = table.cells_of(&builder.label_names())?;
            rows.sort_by(|&a, &b| arrangement.compare(&columns, a, b, table.ordered));
        }
    }
    let mut pivot_of = vec![0; table.len()];
    builder
        .pivots
        .iter()
        .enumerate()
        .for_each(|(pivot, part)| part.rows.iter().for_each(|&row| pivot_of[row as usize] = pivot));
    let groups = arrangement
        .parts(&table, spec.group.as_slice(), &rows, table.ordered || spec.sort.is_some())
        .map_err(at("group"))?;
    let (mut sections, mut all_lines, mut is_cut) = (Vec::new(), Vec::new(), false);
    for group in &groups {
        let mut lines = builder.lines(&group.rows, &pivot_of)?;
        is_cut |= spec.top.is_some_and(|top| lines.len() > top);
        lines.truncate(spec.top.unwrap_or(usize::MAX));
        check_size(all_lines.len() + lines.len(), heads.len())?;
        let heading = spec.group.as_ref().map(|_| group.name.as_str());
        let mut rows: Vec<Row> = lines.iter().map(|line| builder.row(heading, line)).collect();
        rows.extend(
            (spec.subtotal && heading.is_some())
                .then(|| builder.total(heading, &rows.iter().zip(&lines).collect::<Vec<_>>())),
        );
        sections.push(Section { heading: heading.map(|name| arrangement.label(name)), rows });
        all_lines.append(&mut lines);
    }

    let body: Vec<(&Row, &Line)> =
        sections.iter().flat_map(|section| &section.rows).filter(|row| !row.is_total).zip(&all_lines).collect();
    let mut closing = Vec::from_iter(spec.total.then(|| builder.total(None, &body)));
    if let Some(footer) = table
        .footer
        .as_ref()
        .filter(|_| spec.pivot.is_empty() && spec.condition.is_none() && table.value_prefix.is_some())
    {
        let entries = |row| {
            builder
                .labels
                .iter()
                .chain(&builder.figures)
                .map(|field| context.footer_entry(field, footer, row))
                .collect()
        };
        let rows = footer.all_rows().into_iter().map(|row| Row {
            id: footer.row_name(row),
            is_total: true,
            entries: entries(row),
        });
        closing.extend(rows.filter(|row| row.entries.iter().any(|entry| entry.content == Content::Number)));
    }
    sections.extend((!closing.is_empty()).then_some(Section { heading: None, rows: closing }));
    sections.iter_mut().for_each(|section| builder.embolden(&mut section.rows));

    let lacks_rows = sections
        .iter()
        .flat_map(|section| &section.rows)
        .any(|row| row.is_total && row.entries.iter().any(|entry| entry.is_flawed));
    let marks: Vec<String> = context.marks.borrow().iter().map(|(mark, status)| format!("{mark}: {status}.")).collect();
    let own_notes = [
        (!marks.is_empty()).then(|| marks.join(" ")),
        is_cut.then(|| {
            format!(
                "Only the first {} are shown{}.",
                counted(spec.top.unwrap_or_default(), "row"),
                if spec.total { " and totalled" } else { "" }
            )
        }),
        lacks_rows
            .then(|| "Totals cover only the cells that hold a number, so they may cover different rows.".to_owned()),
    ];
    let of_columns = builder.figures.iter().filter_map(|field| field.column?.note.clone());
    let notes = crate::analyze::arrange::distinct(
        note.into_iter().chain(own_notes.into_iter().flatten()).chain(of_columns).chain(table.notes.iter().cloned()),
    );
    let section_head = spec.group.as_ref().and_then(|name| table.find(name)).map(|column| arrangement.header(column).0);
    let label_columns = builder.labels.len();
    Ok(PrintTable {
        name: name.to_owned(),
        caption,
        notes,
        long: spec.long,
        heads,
        label_columns,
        section_head,
        sections,
        source: table.clone(),
    })
}
