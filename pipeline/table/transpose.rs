//! A table with its rows as columns. Each cell keeps its name.

use super::model::{Entry, Head, PrintTable, Row, Section};
use crate::text::Phrase;

pub fn transposed(table: &PrintTable) -> PrintTable {
    let (of_labels, of_numbers) = table.heads.split_at(table.label_columns);
    let corner = Phrase::join(of_labels.iter().map(|head| head.label.clone()), ", ");
    let mut heads = vec![Head { label: corner, ..Head::default() }];
    for section in &table.sections {
        for row in &section.rows {
            let labels = &row.entries[..table.label_columns];
            let texts: Vec<Phrase> =
                labels.iter().map(|entry| entry.text.clone()).filter(|text| !text.is_empty()).collect();
            heads.push(Head {
                id: row.id.clone(),
                label: if texts.is_empty() { row.id.as_str().into() } else { Phrase::join(texts, ", ") },
                group: section.heading.clone(),
                is_numeric: true,
                signs: labels.iter().map(|entry| entry.signs.as_str()).collect(),
            });
        }
    }

    let mut sections: Vec<Section> = Vec::new();
    for (at, head) in of_numbers.iter().enumerate() {
        let mut entries = vec![Entry { signs: head.signs.clone(), ..Entry::text(&head.label) }];
        entries.extend(table.rows().map(|row| row.entries[table.label_columns + at].clone()));
        let row = Row { id: head.id.clone(), entries, ..Row::default() };
        match sections.last_mut() {
            Some(section) if section.heading == head.group => section.rows.push(row),
            _ => sections.push(Section { heading: head.group.clone(), rows: vec![row] }),
        }
    }
    PrintTable {
        name: table.name.clone(),
        caption: table.caption.clone(),
        notes: table.notes.clone(),
        footnotes: table.footnotes.clone(),
        page: table.page.clone(),
        heads,
        label_columns: 1,
        section_head: sections.iter().any(|section| section.heading.is_some()).then(Phrase::default),
        sections,
        cut_rows: 0,
        is_transposed: true,
        source: table.source.clone(),
    }
}
