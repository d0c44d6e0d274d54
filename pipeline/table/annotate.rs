//! What the recipe adds to single cells: footnotes, highlights and stars for significance.

use super::best::DARKEST_SHADE;
use super::fields::{Context, Field};
use super::model::{Content, Entry, Footnote};
use crate::base::diagnostic::{Code, Diagnostic, Result};

/// `a` to `z`, then `aa`.
fn letter(nth: usize) -> String {
    char::from(b'a' + (nth % 26) as u8).to_string().repeat(nth / 26 + 1)
}

fn add_sign(signs: &mut String, sign: &str) {
    // A label stands for all the rows of a pivot.
    if signs.trim_start_matches('*').split(',').any(|known| known == sign) {
        return;
    }
    if signs.ends_with(char::is_alphabetic) {
        signs.push(',');
    }
    signs.push_str(sign);
}

impl Context<'_> {
    /// The columns that footnotes and highlights name must be shown.
    pub fn check_annotated_columns(&self, fields: &[&Field]) -> Result<()> {
        let of_footnotes = self.layout.footnotes.iter().map(|footnote| &footnote.column);
        let names = of_footnotes.chain(self.layout.highlight.iter().map(|highlight| &highlight.column));
        for name in names.flatten() {
            if fields.iter().all(|field| field.id != *name) {
                let error = Diagnostic::new(Code::UnknownName, format!("this table shows no column `{name}`"));
                return Err(error.suggest(name, fields.iter().map(|field| &field.id)));
            }
        }
        Ok(())
    }

    /// Footnotes get their letters in the order in which they are met.
    fn letter_of(&self, footnote: usize) -> String {
        letter(self.footnotes_met.borrow_mut().insert_full(footnote).0)
    }

    /// The letters of the footnotes that are about a whole column.
    pub fn signs_of_head(&self, field: &Field) -> String {
        let mut signs = String::new();
        for (at, footnote) in self.layout.footnotes.iter().enumerate() {
            if footnote.condition.is_none() && footnote.column.as_ref() == Some(&field.id) {
                add_sign(&mut signs, &self.letter_of(at));
            }
        }
        signs
    }

    /// `stands_for_row` is true of the cell that takes a footnote without a column.
    pub fn annotate(&self, entry: &mut Entry, field: &Field, row: u32, stands_for_row: bool) {
        if let Some(p) = field.significance.and_then(|column| column.get(row).number())
            && entry.content == Content::Number
        {
            entry.signs = "*".repeat(self.layout.significance_levels().iter().filter(|&&level| p < level).count());
        }
        for (at, footnote) in self.layout.footnotes.iter().enumerate() {
            let is_here = footnote.column.as_ref().map_or(stands_for_row, |column| *column == field.id);
            if is_here && footnote.condition.is_some() && self.picked.footnotes[at].rows.contains(&row) {
                add_sign(&mut entry.signs, &self.letter_of(at));
            }
        }
        for (highlight, rows) in self.layout.highlight.iter().zip(&self.picked.highlights) {
            // Under a pivot, a row's label is that of several rows of the source.
            let is_of_row = field.is_numeric || self.layout.pivot.is_empty();
            if highlight.column.as_ref().map_or(is_of_row, |column| *column == field.id) && rows.contains(&row) {
                entry.shade = Some(highlight.color.unwrap_or(DARKEST_SHADE));
            }
        }
    }

    pub fn footnotes(&self, fields: &[Field]) -> Vec<Footnote> {
        let mut footnotes = Vec::new();
        if fields.iter().any(|field| field.significance.is_some()) {
            let mut levels = self.layout.significance_levels().to_vec();
            levels.sort_by(|a, b| b.total_cmp(a));
            for (at, level) in levels.into_iter().enumerate() {
                let text = self.typography.punctuate(&format!("p < {level}."));
                footnotes.push(Footnote { sign: "*".repeat(at + 1), text: text.into() });
            }
        }
        for (nth, &at) in self.footnotes_met.borrow().iter().enumerate() {
            // The notes run on in one paragraph.
            let text = self.picked.footnotes[at].text.clone();
            let stop = if text.ends_with(['.', '?', '!', ';']) { "" } else { "." };
            footnotes.push(Footnote { sign: letter(nth), text: text + stop });
        }
        footnotes
    }
}
