//! Markdown, which has no inputs and cites no keys.

use std::sync::LazyLock;

use regex::Regex;

use super::{BREAK, GAP, Lexed};

static NO_PROSE: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = [
        r"(?s:\A---\r?\n.*?\n---)",                             // front matter
        r"(?s:```.*?(?:```|\z)|~~~.*?(?:~~~|\z))|`[^`\n]*`",    // code
        r"(?m:\n\r?\n(?:(?: {4}|\t).*\n)+)",                    // indented code
        r"(?s:<!--.*?-->)|</?[A-Za-z][^<>]*>|&#?\w+;",          // HTML
        r"\]\([^()]*\)|\[\^?[\d, –-]+\]|\[@[^\]]*\]|\w+://\S+", // links and citations
        r"(?m:^[ \t]*(?:#+ +[\d.]+|\d+[.)]) )",                 // numbers of headings and of items
    ];
    Regex::new(&kinds.join("|")).expect("the pattern is a constant")
});

pub fn lex(source: &str) -> Lexed {
    let mut lexed = Lexed::default();
    let mut skipped = NO_PROSE.find_iter(source).peekable();
    let mut at = 0;
    while let Some(c) = source[at..].chars().next() {
        let next = at + c.len_utf8();
        if let Some(found) = skipped.next_if(|found| found.start() <= at) {
            match found.as_str() {
                "&nbsp;" => lexed.prose.push(" ", found.range()),
                tag if tag.starts_with('<') => {}
                _ => lexed.prose.push_char(GAP, found.range()),
            }
            at = at.max(found.end());
        } else if c == '\n' && source[next..].trim_start_matches(' ').starts_with(['|', '#', '-', '*']) {
            lexed.prose.push_char(BREAK, at..next);
            at = next;
        } else if c.is_whitespace() {
            at = lexed.prose.push_white_space(source, at);
        } else {
            if !"*_\\".contains(c) {
                lexed.prose.push_char(c, at..next);
            }
            at = next;
        }
    }
    lexed
}
