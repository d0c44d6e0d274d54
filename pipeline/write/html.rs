//! `report.html`: the tables, figures, claims, warnings and values in one file that works offline.

use std::fmt::Write;

use super::figure::{own_scenes, svg};
use crate::base::diagnostic::Diagnostic;
use crate::data::Phrase;
use crate::data::number::in_full;
use crate::explain::Digest;
use crate::figure::{Datum, Figure};
use crate::recipe::builtin;
use crate::report::Report;
use crate::table::{Entry, PrintTable, Rank, Trace};

/// More rows would make the page slow; the CSV file has them all.
const MOST_ROWS: usize = 5000;
/// In one figure; `explain` takes any of the others.
const MOST_EXPLAINED_MARKS: usize = 300;

pub fn escape(text: &str) -> String {
    quick_xml::escape::escape(text).into_owned()
}

/// Stars and the letters of footnotes.
pub fn raised(signs: &str) -> String {
    if signs.is_empty() { String::new() } else { format!("<sup>{}</sup>", signs.replace('*', "&#42;")) }
}

struct Page<'a> {
    report: &'a Report,
    digest: Digest,
    html: String,
}

// Writing to a string cannot fail.
macro_rules! put {
    ($page:expr, $($format:tt)*) => { _ = write!($page.html, $($format)*) };
}

impl Page<'_> {
    fn heading(&mut self, name: &str, caption: Option<&Phrase>) {
        put!(
            self,
            "<section><h3>{}</h3>{}\n",
            escape(name),
            caption.map_or(String::new(), |caption| format!("<p>{}</p>", escape(caption)))
        );
    }

    fn notes(&mut self, notes: &[Phrase]) {
        put!(self, "<p class=note>{}</p></section>\n", escape(&Phrase::join(notes.to_vec(), " ")));
    }

    fn entry(&mut self, table: &PrintTable, name: impl Fn() -> String, entry: &Entry, class: &str) {
        let text = escape(&entry.with_spread());
        let text = match entry.rank {
            Rank::Best => format!("<b>{text}</b>"),
            Rank::Second => format!("<u>{text}</u>"),
            Rank::Other => text,
        };
        let mut attributes = class.to_owned();
        if let Some(shade) = entry.shade {
            attributes += &format!(" style=background:#{shade}");
        }
        // Sorting by the text would put 2 KiB after 1 MiB.
        if let Some(x) = entry.value.cell().number()
            && (entry.unit.is_some() || entry.text.parse::<f64>().is_err())
        {
            attributes += &format!(" data-value={x}");
        }
        let signs = raised(&entry.signs);
        let explained = entry.trace.as_ref().and_then(|trace| match trace {
            Trace::Fact(key) => self.report.analysis.facts.0.get_index_of(key),
            _ => Some(self.digest.add(name(), &entry.text, table.basis(entry, &self.report.analysis.facts)?)),
        });
        match explained {
            Some(id) => put!(self, "<td{attributes}><button data-explain={id}>{text}</button>{signs}"),
            None => put!(self, "<td{attributes}>{text}{signs}"),
        }
    }

    fn table(&mut self, table: &PrintTable) {
        self.heading(&table.name, table.caption.as_ref());
        put!(self, "<div class=scroll><table data-name=\"{}\"><thead><tr>", escape(&table.name));
        for (group, span) in table.head_groups(&table.all_columns()) {
            put!(
                self,
                "<th colspan={span}{}>{}",
                if group.is_some() { " class=span" } else { "" },
                escape(group.map_or("", |group| group))
            );
        }
        let class = |column: usize| if table.is_numeric(column) { " class=n" } else { "" };
        put!(self, "<tr class=heads>");
        for (column, head) in table.heads.iter().enumerate() {
            put!(self, "<th{}><button>{}</button>{}", class(column), escape(&head.label), raised(&head.signs));
        }
        let mut room = MOST_ROWS;
        for section in &table.sections {
            put!(self, "<tbody>");
            if let Some(heading) = &section.heading {
                put!(self, "<tr class=heading><th colspan={}>{}", table.heads.len(), escape(heading));
            }
            for row in section.rows.iter().take(room) {
                put!(self, "\n<tr{}>", if row.is_total { " class=total" } else { "" });
                for (column, entry) in row.entries.iter().enumerate() {
                    self.entry(table, || table.cell_name(row, column), entry, class(column));
                }
            }
            room = room.saturating_sub(section.rows.len());
        }
        put!(self, "</table></div>");
        for footnote in &table.footnotes {
            put!(self, "<p class=note>{} {}</p>", raised(&footnote.sign), escape(&footnote.text));
        }
        let cut = (table.rows().count() > MOST_ROWS)
            .then(|| format!("Only the first {MOST_ROWS} rows are here; the CSV file has all.").into());
        self.notes(&table.notes.iter().cloned().chain(cut).collect::<Vec<_>>());
    }

    fn figure(&mut self, figure: &Figure) {
        self.heading(&figure.name, figure.caption.as_ref());
        let mut explained = 0;
        for scene in own_scenes(figure, false) {
            let image = svg::inline(&scene, |Datum { sheet, record }| {
                let sheet = &figure.sheets[sheet as usize];
                let name = sheet.name(&sheet.address(record), sheet.main());
                let shown = sheet.table.find(sheet.main()).map_or(String::new(), |column| in_full(column.get(record)));
                let mut hint = svg::Hint { title: format!("{name} = {shown}"), explanation: None };
                if explained < MOST_EXPLAINED_MARKS {
                    explained += 1;
                    hint.explanation = Some(self.digest.add(name, &shown, sheet.basis(record, sheet.main())));
                }
                hint
            });
            put!(self, "<figure>{image}</figure>");
        }
        self.notes(&figure.note.iter().chain(&figure.methods).chain(&figure.caveats).cloned().collect::<Vec<_>>());
    }

    fn values(&mut self) {
        put!(
            self,
            "<h2 id=values>Values</h2><section><div class=\"scroll tall\"><table data-name=values><thead><tr \
             class=heads><th><button>Key</button><th class=n><button>Value</button><tbody>"
        );
        for (id, (key, fact)) in
            self.report.analysis.facts.0.iter().enumerate().filter(|(_, (_, fact))| !fact.raw).take(MOST_ROWS)
        {
            put!(
                self,
                "\n<tr><td>{}<td class=n><button data-explain={id}>{}</button>",
                escape(key),
                escape(&fact.shown)
            );
        }
        put!(self, "</table></div></section>");
    }
}

/// The page before and after its warnings, which are known last.
pub struct Halves(String, String);

impl Halves {
    pub fn around(self, warnings: &[Diagnostic]) -> String {
        let items: String = warnings.iter().map(|warning| format!("<li>{}", escape(&warning.message))).collect();
        let list = if warnings.is_empty() {
            items
        } else {
            format!("<h2 id=warnings>Warnings</h2><ul class=warnings>{items}</ul>")
        };
        [self.0, list, self.1].concat()
    }
}

pub fn write(report: &Report, title: &str) -> Halves {
    let mut page = Page { report, digest: Digest::default(), html: String::new() };
    for (key, fact) in &report.analysis.facts.0 {
        page.digest.add(key.clone(), if fact.raw { "" } else { &fact.shown }, fact.basis.clone());
    }
    let title = escape(title);
    let style = builtin::text("html/report.css");
    let policy = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
    put!(
        page,
        "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport \
         content=\"width=device-width,initial-scale=1\">\n"
    );
    put!(
        page,
        "<meta http-equiv=Content-Security-Policy \
         content=\"{policy}\"><title>{title}</title><style>{style}</style>\n"
    );
    put!(
        page,
        "<main><h1>{title}</h1><p class=note>Click a number or a mark to see the runs behind it, or a header to sort.</p>"
    );
    let start = std::mem::take(&mut page.html);
    if !report.analysis.verdicts.is_empty() {
        let claim = |claim: &crate::analyze::Verdict| {
            format!(
                "<li>{}: {} <span class=note>{}</span>",
                if claim.holds { "Holds" } else { "False" },
                escape(&claim.sentence),
                escape(&claim.evidence)
            )
        };
        put!(
            page,
            "<h2 id=claims>Claims</h2><ul class=claims>{}</ul>",
            report.analysis.verdicts.iter().map(claim).collect::<String>()
        );
    }
    put!(page, "{}", if report.tables.is_empty() { "" } else { "<h2 id=tables>Tables</h2>" });
    for table in &report.tables {
        page.table(table);
    }
    put!(page, "{}", if report.figures.is_empty() { "" } else { "<h2 id=figures>Figures</h2>" });
    for figure in &report.figures {
        page.figure(figure);
    }
    page.values();
    let data = page.digest.to_json().replace('<', "\\u003c");
    put!(
        page,
        "</main><aside id=explanation hidden></aside>\n<script type=application/json \
         id=data>{data}</script>\n<script>{}</script></html>\n",
        builtin::text("html/report.js")
    );
    Halves(start, page.html)
}
