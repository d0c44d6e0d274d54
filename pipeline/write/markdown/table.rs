//! A table as GitHub's Markdown, which has one row of headers and no shading.

use crate::table::{Content, Entry, Head, PrintTable, Rank};
use crate::write::html::raised;
use crate::write::markdown::{escape, paragraph};

fn header(head: &Head) -> String {
    let label = head.group.as_ref().map_or(head.label.to_string(), |group| format!("{group}: {}", head.label));
    escape(&label) + &raised(&head.signs)
}

fn entry(entry: &Entry) -> String {
    let own = match (&entry.numeral, entry.content) {
        (Some(numeral), _) => escape(&numeral.to_string()),
        (_, Content::Absent) => "–".to_owned(),
        _ => escape(&entry.text),
    };
    let own = match entry.rank {
        Rank::Best => format!("**{own}**"),
        Rank::Second => format!("<ins>{own}</ins>"),
        Rank::Other => own,
    };
    own + &escape(&entry.addition) + &raised(&entry.signs)
}

fn line(cells: impl IntoIterator<Item = String>) -> String {
    format!("| {} |\n", cells.into_iter().collect::<Vec<_>>().join(" | "))
}

pub fn write(table: &PrintTable) -> String {
    let mut out = paragraph(table.caption.as_slice()) + "\n";
    out += &line(table.heads.iter().map(header));
    out += &line((0..table.heads.len()).map(|column| if table.is_numeric(column) { "--:" } else { ":--" }.to_owned()));
    for section in &table.sections {
        if let Some(heading) = &section.heading {
            let mut cells = vec![String::new(); table.heads.len()];
            cells[0] = format!("<em>{}</em>", escape(heading));
            out += &line(cells);
        }
        for row in &section.rows {
            out += &line(row.entries.iter().map(entry));
        }
    }
    for footnote in &table.footnotes {
        out += &format!("\n{} {}\n", raised(&footnote.sign), escape(&footnote.text));
    }
    out + &paragraph(&table.notes)
}
