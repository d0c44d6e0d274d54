//! Text as Markdown that shows it as typed.

use std::fmt::Write;

use crate::text::Phrase;

pub const GENERATED: &str = concat!("<!-- ", crate::paper::written_by_benchtex!(), " -->\n");

/// By entities, which unlike backslashes also serve within HTML.
pub fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '$' | '#' | '^' => true,
            '_' => !before.ends_with(char::is_alphanumeric) || !after.starts_with(char::is_alphanumeric),
            // These start a list or underline a heading, and two hyphens may become a dash.
            '-' | '+' | '=' => {
                after.starts_with(c) || (before.trim().is_empty() && !after.starts_with(char::is_alphanumeric))
            }
            '.' | ')' => after.starts_with(' ') && before.trim().parse::<u64>().is_ok(),
            _ => false,
        };
        match c {
            '<' | '>' | '&' | '"' | '\'' => out += &crate::write::html::escape(&c.to_string()),
            _ if c.is_control() => out.push(' '),
            // Writing to a string cannot fail.
            _ if is_markup => _ = write!(out, "&#{};", u32::from(c)),
            _ => out.push(c),
        }
    }
    out
}

/// Within backticks nothing is escaped, unless it would end them or the cell of a table.
pub fn escape_in_code(text: &str, is_in_table: bool) -> String {
    let text = text.replace(char::is_control, " ");
    match text.contains('`') {
        true => escape(&text),
        false if is_in_table => text.replace('|', "\\|"),
        false => text,
    }
}

/// A paragraph, or nothing.
pub fn paragraph(phrases: &[Phrase]) -> String {
    if phrases.is_empty() { String::new() } else { format!("\n{}\n", escape(&Phrase::join(phrases.to_vec(), " "))) }
}
