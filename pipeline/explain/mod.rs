//! Where a number comes from, and what changed since another build.

pub mod diff;
mod digest;
pub mod history;
mod plotted;
pub mod snapshot;
mod trace;
mod uses_of_row;

use serde::Serialize;

pub use self::digest::{Digest, Number, Packed};
use self::trace::{Trace, Tracer};
pub use self::uses_of_row::{RowUses, uses_of_row};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::pattern::mentions;
use crate::base::sql::tokens;
use crate::frame::{Column, Fate, Origin, Provenance, Rows, Table, Value};
use crate::report::Report;
use crate::table;
use crate::text::number::in_full;
use crate::text::{NamedValue, NamedValues};

const MOST_COLUMNS: usize = 8;
const BY_KEY_ALONE: &str =
    ". A row lists all runs that have its key, and the view's conditions may leave out some of them";

/// One table on the way from the runs to a value.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Step {
    pub name: String,
    pub count: usize,
    pub how: String,
}

#[derive(Serialize)]
pub struct Run {
    /// The source that read it.
    pub table: String,
    pub status: Option<String>,
    pub file: String,
    pub line: Option<usize>,
    pub fate: Fate,
    /// Further cells that were read from other files or lines.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<CellPlace>,
}

#[derive(Serialize)]
pub struct CellPlace {
    pub column: String,
    pub file: String,
    pub line: usize,
}

#[derive(Serialize)]
pub struct Row {
    pub key: String,
    pub cells: indexmap::IndexMap<String, String>,
    pub runs: Vec<Run>,
    /// Tables that it is joined with, but that have no row for it.
    pub no_result_in: Vec<String>,
}

#[derive(Serialize)]
pub struct Explanation {
    pub name: String,
    pub value: Value,
    pub shown: String,
    pub definition: String,
    /// Other values that it is computed from, as they are shown.
    pub uses: indexmap::IndexMap<String, String>,
    pub chain: Vec<Step>,
    pub rows: Vec<Row>,
    pub left_out: Vec<LeftOut>,
    /// Views without a key, through which rows cannot be traced, with their SQL.
    pub untraced: indexmap::IndexMap<String, String>,
}

#[derive(Serialize)]
pub struct LeftOut {
    pub key: String,
    pub reason: &'static str,
}

/// Whether a row of a view may rest on only some of the rows that have its key.
fn picks_within_groups(sql: &str) -> bool {
    let tokens = tokens::tokens(sql);
    let has = |words: [&str; 2]| tokens.iter().any(|token| words.iter().any(|word| token.is(word)));
    has(["group", "over"]) && has(["where", "limit"])
}

/// From the table that has the runs, or from a view, down to `table`.
fn chain(table: &Table) -> Vec<Step> {
    let (before, how) = match &table.origin {
        Origin::Source => (None, "read from files".to_owned()),
        Origin::Subset { parent, condition, .. } => {
            (Some(parent), if condition.is_empty() { "all of them".to_owned() } else { format!("where {condition}") })
        }
        Origin::Consolidated { runs, rule, .. } => (Some(runs), rule.clone()),
        Origin::Derived { parent, definition, .. } => (Some(parent), definition.clone()),
        Origin::View { reads, definition } => {
            let caveat = if picks_within_groups(definition) { BY_KEY_ALONE } else { "" };
            let names: Vec<&str> = reads.iter().map(|read| read.name.as_str()).collect();
            (
                if let [only] = &reads[..] { Some(only) } else { None },
                if names.is_empty() { "a view".to_owned() } else { format!("a view of {}{caveat}", names.join(", ")) },
            )
        }
    };
    let mut steps = before.map_or(Vec::new(), |before| chain(before));
    steps.push(Step {
        name: table.name.clone(),
        count: table.len(),
        how: how.split_whitespace().collect::<Vec<_>>().join(" "),
    });
    steps
}

/// The columns worth showing beside a row: those that the definition tests or takes, and statuses.
fn telling_columns(table: &Table, definition: &str) -> Vec<usize> {
    let mut text = definition.to_owned();
    let mut subset = table;
    while let Origin::Subset { parent, condition, .. } = &subset.origin {
        text = format!("{text} {condition}");
        subset = parent;
    }
    let is_derived = matches!(subset.origin, Origin::Derived { .. });
    let is_named = |name: &str| mentions(&text, name) || (is_derived && !["solved", "left_out"].contains(&name));
    let candidates = || {
        table
            .columns
            .iter()
            .enumerate()
            .filter(|(_, column)| !table.key.contains(&column.name) && !column.name.starts_with('_'))
    };
    let named = candidates().filter(|(_, column)| is_named(&column.name));
    let statuses = candidates().filter(|(_, column)| column.role.holds_statuses() && !is_named(&column.name));
    let mut columns: Vec<usize> = named.chain(statuses).map(|(at, _)| at).take(MOST_COLUMNS).collect();
    columns.sort_unstable();
    columns
}

/// The columns whose cells have places of their own, in the order in which a definition names them.
fn placed_columns<'t>(table: &'t Table, columns: &[usize], definition: &str) -> Vec<&'t Column> {
    let mut placed: Vec<&Column> =
        columns.iter().map(|&at| &table.columns[at]).filter(|column| column.places.is_some()).collect();
    placed.sort_by_key(|column| definition.find(&column.name).unwrap_or(usize::MAX));
    placed
}

/// Each run stands where its cell of the first of the `placed` columns does.
fn runs_of(tracer: &Tracer, trace: &Trace, placed: &[&Column]) -> Vec<Run> {
    let mut runs = Vec::new();
    for (&id, &fate) in &trace.runs {
        let run = tracer.describe(id, placed.first().and_then(|first| first.places.as_deref()));
        let row_file = tracer.describe(id, None).file;
        let mut cells = Vec::new();
        for column in placed.iter().skip(1) {
            if let Some((file, line)) = column.places.as_ref().and_then(|places| places.of(row_file)) {
                cells.push(CellPlace { column: column.name.clone(), file: file.to_owned(), line });
            }
        }
        let status = Some(run.status.to_string()).filter(|status| !status.is_empty());
        runs.push(Run { table: run.table.to_owned(), status, file: run.file.to_owned(), line: run.line, fate, cells });
    }
    runs
}

fn explanation(
    name: &str,
    value: &Value,
    shown: &str,
    provenance: &Provenance,
    named_values: &NamedValues,
) -> Explanation {
    let mut explanation = Explanation {
        name: name.to_owned(),
        value: value.clone(),
        shown: shown.to_owned(),
        definition: provenance.definition.clone(),
        uses: provenance
            .uses
            .iter()
            .filter_map(|key| Some((key.clone(), named_values.0.get(key)?.shown.clone())))
            .collect(),
        chain: Vec::new(),
        rows: Vec::new(),
        left_out: Vec::new(),
        untraced: Default::default(),
    };
    let Some(Rows { table, rows }) = &provenance.rows else { return explanation };
    explanation.chain = chain(table);
    explanation.left_out =
        provenance.left_out.iter().map(|&(row, reason)| LeftOut { key: table.row_name(row), reason }).collect();

    let columns = telling_columns(table, &provenance.definition);
    let placed = placed_columns(table, &columns, &provenance.definition);
    let mut tracer = Tracer::default();
    for &row in rows.iter() {
        let trace = tracer.trace(table, row, usize::MAX);
        for view in &trace.keyless {
            explanation.untraced.insert(view.name.clone(), trace::definition(view).to_owned());
        }
        let cell = |&at: &usize| (table.columns[at].name.clone(), in_full(table.columns[at].get(row)));
        explanation.rows.push(Row {
            key: table.row_name(row),
            cells: columns.iter().map(cell).collect(),
            runs: runs_of(&tracer, &trace, &placed),
            no_result_in: trace.absent.iter().map(|table| table.name.clone()).collect(),
        });
    }
    explanation
}

/// A cell by `TABLE[ROW,COLUMN]`, each by its name or its number from 1.
fn cell(report: &Report, name: &str) -> Option<Result<Explanation>> {
    let (table, address) = name.strip_suffix(']')?.split_once('[')?;
    let table = report.tables.iter().find(|known| known.name == table)?;
    let cells =
        || table.rows().enumerate().flat_map(|(at, row)| (0..table.heads.len()).map(move |column| (at, row, column)));
    let is_at = |&(at, row, column): &(usize, &table::Row, usize), by_number: bool| {
        let head = &table.heads[column];
        let rows = [row.id.clone()].into_iter().chain(by_number.then(|| (at + 1).to_string()));
        let mut rests = rows.filter_map(|row| Some(address.strip_prefix(&row)?.strip_prefix(',')?.trim()));
        rests.any(|rest| rest == head.id || rest == &*head.label || (by_number && rest.parse() == Ok(column + 1)))
    };
    let by_name = cells().find(|&(_, row, column)| table.cell_name(row, column) == name);
    let Some((_, row, column)) =
        by_name.or_else(|| cells().find(|cell| is_at(cell, false))).or_else(|| cells().find(|cell| is_at(cell, true)))
    else {
        let names = cells().take(10_000).map(|(_, row, column)| table.cell_name(row, column));
        return Some(Err(Diagnostic::new(
            Code::UnknownName,
            format!("the table `{}` has no cell `{address}`", table.name),
        )
        .suggest(name, names)));
    };
    let entry = &row.entries[column];
    let name = table.cell_name(row, column);
    let provenance = table.provenance(entry, &report.analysis.named_values);
    let provenance = provenance.unwrap_or_else(|| Provenance::defined_as("a label, or a cell that no row fills"));
    let shown = entry.with_unit(&entry.text);
    Some(Ok(explanation(&name, &entry.value, &shown, &provenance, &report.analysis.named_values)))
}

fn point(report: &Report, name: &str) -> Option<Result<Explanation>> {
    let explain = |(value, provenance): (Value, Provenance)| {
        explanation(name, &value, &in_full(value.cell()), &provenance, &report.analysis.named_values)
    };
    Some(plotted::find(&report.figures, name)?.map(explain))
}

/// Every meaning of a name: a key with or without `prefix`, a name in some templates, a cell or a figure's point.
/// `file` picks one.
pub fn explain(report: &Report, name: &str, prefix: Option<&str>, file: Option<&str>) -> Result<Vec<Explanation>> {
    let named_values = &report.analysis.named_values;
    let name = match prefix.and_then(|prefix| name.strip_prefix(prefix)?.strip_prefix('.')) {
        Some(unprefixed) if !named_values.0.contains_key(name) => unprefixed,
        _ => name,
    };
    let explain_value = |title: &str, named_value: &NamedValue| {
        explanation(title, &named_value.value, &named_value.shown, &named_value.provenance, named_values)
    };
    let mut meanings = Vec::new();
    let key = file.and_then(|file| named_values.aliases_in(file).get(name).copied()).unwrap_or(name);
    if let Some(named_value) = named_values.0.get(key) {
        meanings.push(explain_value(key, named_value));
    }
    for (key, named_value) in &named_values.0 {
        if let (None, Some((alias, files))) = (file, &named_value.alias)
            && alias == name
        {
            let files = if files.is_empty() { "templates".to_owned() } else { files.join(", ") };
            meanings.push(explain_value(&format!("{name} in {files} ({key})"), named_value));
        }
    }
    if meanings.is_empty() {
        // A table and a figure may have one name.
        let (found, errors): (Vec<_>, Vec<_>) =
            [cell(report, name), point(report, name)].into_iter().flatten().partition(Result::is_ok);
        if found.is_empty() {
            return Err(errors.into_iter().find_map(Result::err).unwrap_or_else(|| named_values.unknown(name)));
        }
        meanings.extend(found.into_iter().flatten());
    }
    Ok(meanings)
}
