//! Stretches of a template in which a value is written otherwise than in the rest: code in Markdown, formulas in Typst.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use super::Language;
use super::scan::{Kind, Token};
use crate::base::pattern;

/// The first group is a formula; the others are what may hold a `$` that starts none.
static TYPST_FORMULAS: LazyLock<Regex> = LazyLock::new(|| {
    pattern::constant(r#"(?s)(\$(?:\\.|[^$"]|"[^"]*")*\$)|\\.|\w://|//[^\n]*|/\*.*?\*/|`[^`]*`|"[^"\n]*""#)
});

fn code_in_markdown(text: &str) -> Vec<(Range<usize>, Language)> {
    let mut stretches = Vec::new();
    let mut is_in_table = false;
    for (event, bytes) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::Table(_)) => is_in_table = true,
            Event::End(TagEnd::Table) => is_in_table = false,
            Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => {
                stretches.push((bytes, Language::MarkdownCode { is_in_table }))
            }
            _ => {}
        }
    }
    stretches
}

fn formulas_in_typst(text: &str) -> Vec<(Range<usize>, Language)> {
    let mut stretches = Vec::new();
    for formula in TYPST_FORMULAS.captures_iter(text).filter_map(|found| found.get(1)) {
        // Every other piece is a string, where the usual escapes hold.
        let mut start = formula.start();
        for (nth, piece) in formula.as_str().split_inclusive('"').enumerate() {
            if nth % 2 == 0 {
                stretches.push((start..start + piece.len(), Language::TypstFormula));
            }
            start += piece.len();
        }
    }
    stretches
}

/// The language that holds at each token.
pub fn languages(tokens: &[Token], language: Language) -> Vec<Language> {
    let find = match language {
        Language::Markdown => code_in_markdown,
        Language::Typst => formulas_in_typst,
        _ => return vec![language; tokens.len()],
    };
    // The template as its readers' parsers will see it, with a letter for each value.
    let mut text = String::new();
    let mut starts = Vec::new();
    for token in tokens {
        starts.push(text.len());
        match token.kind {
            Kind::Text => text += token.text,
            Kind::Placeholder => text.push('x'),
            // One that starts a line takes the line with it.
            Kind::Block | Kind::Remark => {
                text.truncate(text.trim_end_matches([' ', '\t']).strip_suffix('\n').map_or(text.len(), str::len))
            }
        }
    }
    let stretches = find(&text);
    let at = |start: usize| match stretches.get(stretches.partition_point(|(bytes, _)| bytes.end <= start)) {
        Some((bytes, within)) if bytes.contains(&start) => *within,
        _ => language,
    };
    starts.into_iter().map(at).collect()
}
