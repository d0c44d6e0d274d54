//! SQL as tokens, so that no question about it is fooled by a comment, a string or a line break.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword or a bare name.
    Word,
    /// A name in double quotes, brackets or backticks.
    Quoted,
    Text,
    Number,
    /// `:name`
    Parameter,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Token<'a> {
    /// Whether it is this keyword or sign.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    /// What it adds to the depth of parentheses.
    pub fn nesting(&self) -> i32 {
        i32::from(self.is("(")) - i32::from(self.is(")"))
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// The table or column that it may name.
    pub fn name(&self) -> Option<&'a str> {
        match self.kind {
            Kind::Word => Some(self.text),
            Kind::Quoted => self.text.get(1..self.text.len() - 1),
            _ => None,
        }
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$' || !c.is_ascii()
}

/// The length of `text` up to and with the first `end` after `skip` bytes; all of it if there is none.
fn through(text: &str, skip: usize, end: &str) -> usize {
    text[skip..].find(end).map_or(text.len(), |at| skip + at + end.len())
}

/// A doubled quote stands for itself.
fn quoted_length(text: &str) -> usize {
    let quote = &text[..1];
    let mut length = through(text, 1, quote);
    while text[length..].starts_with(quote) {
        length = through(text, length + 1, quote);
    }
    length
}

/// What `rest` starts with, and its length. Blanks and comments have no kind.
fn next(rest: &str, first: char) -> (Option<Kind>, usize) {
    let run = |skip: usize, keep: fn(char) -> bool| rest[skip..].find(|c| !keep(c)).map_or(rest.len(), |at| skip + at);
    let starts_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    match first {
        _ if first.is_ascii_whitespace() => (None, 1),
        _ if rest.starts_with("--") => (None, through(rest, 2, "\n")),
        _ if rest.starts_with("/*") => (None, through(rest, 2, "*/")),
        '\'' => (Some(Kind::Text), quoted_length(rest)),
        '"' | '`' => (Some(Kind::Quoted), quoted_length(rest)),
        '[' => (Some(Kind::Quoted), through(rest, 1, "]")),
        ':' | '@' | '$' => (Some(Kind::Parameter), run(1, is_in_word)),
        _ if starts_number(rest.strip_prefix('.').unwrap_or(rest)) => {
            let length = run(0, |c| is_in_word(c) || c == '.');
            let has_signed_exponent = rest[..length].ends_with(['e', 'E'])
                && rest[length..].strip_prefix(['+', '-']).is_some_and(starts_number);
            (Some(Kind::Number), if has_signed_exponent { run(length + 1, |c| c.is_ascii_digit()) } else { length })
        }
        _ if is_in_word(first) => (Some(Kind::Word), run(0, is_in_word)),
        _ => (Some(Kind::Sign), 1),
    }
}

pub fn tokens(sql: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = sql[start..].chars().next() {
        let (kind, length) = next(&sql[start..], first);
        if let Some(kind) = kind {
            tokens.push(Token { kind, text: &sql[start..start + length], start });
        }
        start += length;
    }
    tokens
}

/// The part of the SQL that some of its tokens span.
pub fn text_of<'a>(sql: &'a str, tokens: &[Token]) -> Option<&'a str> {
    Some(&sql[tokens.first()?.start..tokens.last()?.end()])
}

/// Every table or column that the SQL may name, in lower case.
pub fn names(sql: &str) -> foldhash::HashSet<String> {
    tokens(sql).iter().filter_map(Token::name).map(str::to_lowercase).collect()
}

/// The tokens that stand in no subquery, window or `FILTER`.
pub fn of_own_row(sql: &str) -> Vec<Token<'_>> {
    let all = tokens(sql);
    let mut own = Vec::new();
    let mut depth = 0;
    for (at, &token) in all.iter().enumerate() {
        let opens = token.is("select") || (token.is("(") && at > 0 && all[at - 1].is_any(&["over", "filter"]));
        depth = if depth > 0 { depth + token.nesting() } else { opens.into() };
        if depth == 0 {
            own.push(token);
        }
    }
    own
}

/// The tokens without the tables before columns: `r.time` gives `time`.
pub fn unqualified(sql: &str) -> Vec<Token<'_>> {
    let mut kept = Vec::new();
    for token in tokens(sql) {
        if token.is(".") {
            kept.pop();
        } else {
            kept.push(token);
        }
    }
    kept
}

/// The tokens that stand after one of the keywords `from`, and before one of those in `to`.
pub fn between<'a>(tokens: &[Token<'a>], from: &[&str], to: &[&str]) -> Vec<Token<'a>> {
    let mut is_within = false;
    let mut within = Vec::new();
    for &token in tokens {
        is_within = token.is_any(from) || (is_within && !token.is_any(to));
        if is_within {
            within.push(token);
        }
    }
    within
}

/// Whether the SQL has one of these keywords, functions or signs.
pub fn has_any(sql: &str, texts: &[&str]) -> bool {
    tokens(sql).iter().any(|token| token.is_any(texts))
}

/// The tokens that stand in no parentheses.
pub fn outermost<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t Token<'a>> {
    let mut depth = 0;
    tokens.iter().filter(move |token| {
        depth += token.nesting();
        depth == 0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_and_comments_hide_what_is_in_them() {
        let found = tokens("a/'it''s / 2' -- b / c\n/* d */ [e f]/.5e3 \"g\"\"\" :h 'open");
        let texts: Vec<&str> = found.iter().map(|token| token.text).collect();
        assert_eq!(texts, ["a", "/", "'it''s / 2'", "[e f]", "/", ".5e3", "\"g\"\"\"", ":h", "'open"]);
    }
}
