//! A table of the page: as the paper has it, and with the rows that `top` leaves out there.

use serde::Serialize;

use super::values::{exact, sort_key};
use super::{Renderer, Section, escape, note, put, raised};
use crate::analyze::Chosen;
use crate::explain::{Digest, Number};
use crate::table::{self, Entry, PrintTable, Rank, Row, Trace};
use crate::write::latex_values::is_too_large;
use crate::write::table::latex;

/// More would make the page slow; the CSV file has all that the paper has.
const MOST_CELLS: usize = 100_000;

/// What a table is copied as.
#[derive(Serialize)]
struct Copies {
    csv: String,
    latex: String,
}

#[derive(Serialize)]
struct Uncut {
    html: String,
    copies: Copies,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TableData {
    /// Without totals, and with those that are not shown.
    row_count: usize,
    /// `None` if the page has only some of the paper's rows.
    copies: Option<Copies>,
    uncut: Option<Uncut>,
}

struct Writer<'a> {
    renderer: &'a Renderer<'a>,
    table: &'a PrintTable,
    digest: &'a mut Digest,
    /// Whether the paper has this table, and so can cite its cells.
    is_in_paper: bool,
    has_latex_values: bool,
    html: String,
}

fn most_rows(table: &PrintTable) -> usize {
    MOST_CELLS / table.heads.len()
}

impl<'a> Writer<'a> {
    fn new(renderer: &'a Renderer, table: &'a PrintTable, digest: &'a mut Digest, is_in_paper: bool) -> Self {
        Self { renderer, table, digest, is_in_paper, has_latex_values: !is_too_large(table), html: String::new() }
    }

    fn class(&self, column: usize) -> &'static str {
        if self.table.is_numeric(column) { " class=n" } else { "" }
    }

    /// The position of the entry's explanation.
    fn explain(&mut self, row: &Row, column: usize) -> Option<usize> {
        let facts = &self.renderer.report.analysis.facts;
        let entry = &row.entries[column];
        // A value that the table shows as it is has its explanation already.
        if let Some(Trace::Fact(key)) = &entry.trace
            && let Some((position, _, fact)) = facts.0.get_full(key)
            && fact.shown == entry.fact().shown
        {
            return Some(position);
        }
        let basis = self.table.basis(entry, facts)?;
        let name = self.table.cell_name(row, column);
        let shown = entry.with_unit(&entry.typeset());
        let mut number = Number {
            name: self.digest.free_name(name),
            exact: exact(&entry.value, &shown),
            shown,
            ..Number::default()
        };
        if self.is_in_paper {
            number.citations = self.renderer.citations(&number.name, self.has_latex_values);
        }
        Some(self.digest.add(number, basis))
    }

    fn entry(&mut self, row: &Row, column: usize) {
        let entry: &Entry = &row.entries[column];
        let class = self.class(column);
        put!(self.html, "<td{class}{}", sort_key(&entry.value));
        if let Some(shade) = entry.shade {
            put!(self.html, " style=background:#{shade}");
        }
        let text = escape(&entry.with_spread());
        let text = match entry.rank {
            Rank::Best => format!("<b>{text}</b>"),
            Rank::Second => format!("<u>{text}</u>"),
            Rank::Other => text,
        };
        let signs = raised(&entry.signs);
        match self.explain(row, column) {
            Some(id) => put!(self.html, "><button data-explain={id}>{text}</button>{signs}"),
            None => put!(self.html, ">{text}{signs}"),
        }
    }

    fn heads(&mut self) {
        let table = self.table;
        let groups = table.head_groups(&table.all_columns());
        put!(self.html, "<thead>{}", if groups.is_empty() { "" } else { "<tr>" });
        for (group, span) in groups {
            match group {
                Some(group) => put!(self.html, "<th colspan={span} class=span><span>{}</span>", escape(group)),
                None => put!(self.html, "<td colspan={span}>"),
            }
        }
        put!(self.html, "<tr class=heads>");
        for (column, head) in table.heads.iter().enumerate() {
            let class = self.class(column);
            put!(self.html, "<th{class}><button>{}</button>{}", escape(&head.label), raised(&head.signs));
        }
    }

    /// The table and its notes.
    fn write(mut self) -> String {
        let table = self.table;
        put!(self.html, "<div class=scroll><table data-labels={}>", table.label_columns);
        self.heads();
        let mut room = most_rows(table);
        for section in &table.sections {
            if room == 0 {
                break;
            }
            put!(self.html, "<tbody>");
            if let Some(heading) = &section.heading {
                let span = table.heads.len();
                put!(self.html, "<tr class=heading><th colspan={span}><span>{}</span>", escape(heading));
            }
            for row in section.rows.iter().take(room) {
                put!(self.html, "\n<tr{}>", if row.is_total { " class=total" } else { "" });
                for column in 0..row.entries.len() {
                    self.entry(row, column);
                }
            }
            room = room.saturating_sub(section.rows.len());
        }
        put!(self.html, "</table></div>");
        for footnote in &table.footnotes {
            put!(self.html, "<p class=note>{} {}</p>", raised(&footnote.sign), escape(&footnote.text));
        }
        let mut notes = table.notes.clone();
        if table.rows().count() > most_rows(table) {
            notes.push(format!("Only the first {} rows are here; the CSV file has all.", most_rows(table)).into());
        }
        self.html + &note(notes)
    }
}

fn copies(renderer: &Renderer, table: &PrintTable) -> Copies {
    Copies {
        csv: String::from_utf8(renderer.dialect.printed(table)).expect("its cells are text"),
        latex: latex::write(table, renderer.recipe.prefix.as_deref()),
    }
}

/// Adds what the script needs of the table to `data`.
pub fn section(
    renderer: &Renderer,
    table: &PrintTable,
    chosen: &Chosen,
    digest: &mut Digest,
    data: &mut Vec<TableData>,
) -> Section {
    let html = Writer::new(renderer, table, digest, true).write();
    let body = format!("<div class=sheet data-table={}>{html}</div>", data.len());
    let row_count = table.rows().filter(|row| !row.is_total).count() + table.cut_rows;
    let mut uncut = None;
    if table.cut_rows > 0
        && table.rows().count() + table.cut_rows <= most_rows(table)
        && let Some(mut whole) = table::lay_out_uncut(renderer.recipe, chosen, &renderer.report.analysis.facts)
    {
        let copies = copies(renderer, &whole);
        whole.name += " (all rows)";
        uncut = Some(Uncut { html: Writer::new(renderer, &whole, digest, false).write(), copies });
    }
    let is_whole = table.rows().count() <= most_rows(table);
    data.push(TableData { row_count, copies: is_whole.then(|| copies(renderer, table)), uncut });
    Section { name: table.name.clone(), caption: table.caption.clone(), body }
}
