//! A table as Typst, with the rules of booktabs.

use crate::recipe::{FontSize, TableWidth};
use crate::table::{Content, Entry, Footnote, PrintTable, Rank, Row};
use crate::text::{Phrase, Typesetter};
use crate::write::table::SMALLEST_TYPE;
use crate::write::table::align::{Alignment, Padding};
use crate::write::table::narrow::{self, Form};
use crate::write::typst::{self, phrase, string, unbroken};

const HEAVY_RULE: &str = "table.hline(stroke: 0.08em),\n";
const RULE: &str = "table.hline(stroke: 0.05em),\n";

fn with_signs(text: String, signs: &str) -> String {
    if signs.is_empty() { text } else { format!("{text} + super({})", string(signs)) }
}

/// Blanks in a number neither break nor vanish at the end of a cell.
fn digits(text: &str) -> String {
    string(&unbroken(text))
}

fn number(entry: &Entry, numeral: &str, alignment: &Alignment) -> String {
    let mut pieces = vec![match entry.rank {
        Rank::Best => format!("strong({})", digits(numeral)),
        Rank::Second => format!("underline({}, evade: false)", digits(numeral)),
        Rank::Other => digits(numeral),
    }];
    if !entry.addition.is_empty() {
        pieces.push(digits(&entry.addition));
    }
    if !entry.signs.is_empty() {
        pieces.push(format!("hang({})", string(&entry.signs)));
    }
    if let Some(Padding { taken, wanted }) = alignment.padding(entry) {
        pieces.push(format!("pad-to({}, {})", digits(&taken), digits(&wanted)));
    }
    if !alignment.widest_signs.is_empty() {
        pieces.push(format!("hide(super({}))", string(&alignment.widest_signs)));
    }
    pieces.join(" + ")
}

struct Writer<'a> {
    table: &'a PrintTable,
    alignments: Vec<Alignment>,
    widths: Vec<f64>,
}

impl Writer<'_> {
    fn header(&self, column: usize) -> String {
        let head = &self.table.heads[column];
        let label = match narrow::header_break(&head.label) {
            Some(at) if self.table.is_numeric(column) && head.label.form(Typesetter::Typst).is_none() => {
                format!("{} + linebreak() + {}", string(&head.label[..at]), string(&head.label[at + 1..]))
            }
            _ => phrase(&head.label),
        };
        with_signs(label, &head.signs)
    }

    fn head(&self, columns: &[usize]) -> String {
        let mut out = HEAVY_RULE.to_owned();
        for (group, span) in self.table.head_groups(columns) {
            out += &match group {
                Some(group) => format!(
                    "table.cell(colspan: {span}, align: center, {} + place(bottom, dy: 0.3em, line(length: 100%, stroke: 0.03em))),\n",
                    phrase(group)
                ),
                None => format!("table.cell(colspan: {span})[],\n"),
            };
        }
        let labels: Vec<String> =
            columns.iter().map(|&column| format!("table.cell(align: bottom, {})", self.header(column))).collect();
        format!("table.header(\n{out}{},\n{RULE}),\n", labels.join(", "))
    }

    fn row(&self, row: &Row, columns: &[usize], wrapping: &[usize], has_heading: bool) -> String {
        let mut out = String::new();
        for &column in columns {
            let entry = &row.entries[column];
            let mut cell = match (&entry.numeral, entry.content) {
                (Some(numeral), _) => number(entry, &numeral.to_string(), &self.alignments[column]),
                (_, Content::Absent) => with_signs(string("–"), &entry.signs),
                _ if wrapping.contains(&column) => with_signs(typst::paragraph(&entry.text), &entry.signs),
                _ => with_signs(phrase(&entry.text), &entry.signs),
            };
            if has_heading && column == columns[0] {
                cell = format!("pad(left: 1em, {cell})");
            }
            if let Some(shade) = entry.shade {
                cell = format!("table.cell(fill: rgb(\"#{shade}\"), {cell})");
            }
            out += &format!("{cell}, ");
        }
        out.trim_end().to_owned() + "\n"
    }

    fn part(&self, columns: &[usize], wrapping: &[usize]) -> String {
        let mut sections = Vec::new();
        for section in &self.table.sections {
            let mut out = String::new();
            if let Some(heading) = &section.heading {
                // As a header, it is never the last line of a page.
                let cell = format!("table.cell(colspan: {}, align: left, emph({}))", columns.len(), phrase(heading));
                out += &format!("table.header(level: 2, repeat: false, {cell}),\n");
            }
            for row in &section.rows {
                if row.is_total && section.heading.is_some() {
                    out += "table.hline(stroke: 0.03em),\n";
                }
                out += &self.row(row, columns, wrapping, section.heading.is_some());
            }
            sections.push(out);
        }
        let (others, sharing) = narrow::beside_wrapping(columns, wrapping, &self.widths);
        let wrapped = format!("wrapped(room, {others}em, {sharing})");
        let widths: String = columns
            .iter()
            .map(|column| format!("{}, ", if wrapping.contains(column) { &wrapped } else { "auto" }))
            .collect();
        let sides: String =
            columns.iter().map(|&column| if self.table.is_numeric(column) { "right, " } else { "left, " }).collect();
        format!(
            "table(columns: ({widths}), align: ({sides}), stroke: none, fill: none, inset: (x: gap, y: 0.35em),\n{}{}{HEAVY_RULE})",
            self.head(columns),
            sections.join(RULE)
        )
    }

    fn form(&self, form: &Form) -> String {
        let parts: Vec<String> = form.parts.iter().map(|columns| self.part(columns, &form.wrapping)).collect();
        let mut set = if let [only] = &parts[..] {
            only.clone()
        } else {
            format!("stack(spacing: 0.8em,\n{})", parts.join(",\n"))
        };
        if form.is_turned {
            set = format!("turned({set})");
        }
        let on_one_page = !self.table.page.long && (form.is_turned || parts.len() > 1);
        format!("(on-one-page: {on_one_page}, table: (gap, room) => {set}),\n")
    }
}

pub fn write(table: &PrintTable, prefix: Option<&str>) -> String {
    let alignments = Alignment::of_columns(table);
    let writer = Writer { table, widths: narrow::widths(table, &alignments), alignments };
    let forms: String = narrow::forms(table, &writer.widths).iter().map(|form| writer.form(form)).collect();
    // As LaTeX's sizes are to that of its text.
    let (size, smaller) = match table.page.font_size {
        None => (1.0, 0.8),
        Some(FontSize::Normalsize) => (1.0, 1.0),
        Some(FontSize::Small) => (0.9, 1.0),
        Some(FontSize::Footnotesize) => (0.8, 1.0),
        Some(FontSize::Scriptsize) => (0.7, 1.0),
    };
    let footnote = |Footnote { sign, text }: &Footnote| {
        Phrase::new(sign.clone(), None, Some(format!("#super({});", string(sign)))) + "\u{202f}" + text
    };
    let notes: Vec<Phrase> = table.footnotes.iter().map(footnote).chain(table.notes.clone()).collect();
    let body = format!(
        "{{\ntext(size: {size}em, fitted({}, smaller: {smaller}, smallest: {SMALLEST_TYPE}pt,\n{forms}))\n{}}}",
        string(&table.name),
        typst::notes(&notes)
    );

    let import = typst::import("fitted, hang, pad-to, small-print, turned, wrapped");
    let Some(caption) = &table.caption else { return format!("{import}#{body}\n") };
    let (breaks, placement) = match table.page.long {
        true => ("#show figure: set block(breakable: true)\n", typst::placement(None, false)),
        false => ("", typst::placement(table.page.placement.as_ref(), table.page.width == TableWidth::Text)),
    };
    format!(
        "{import}{breaks}#figure(kind: table, {placement}, caption: figure.caption(position: top, {}), {body}) {}\n",
        phrase(caption),
        typst::label("tab", prefix, &table.name)
    )
}
