//! Telling a template's tags from its text. LaTeX has `@@` and `<@` of its own, which stay as they are.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    /// `@@ ... @@`
    Placeholder,
    /// `<@ ... @>`
    Block,
    /// `<@# ... #@>`
    Remark,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: Kind,
    /// With its delimiters.
    pub text: &'a str,
    pub line: usize,
}

impl<'a> Token<'a> {
    pub fn inner(&self) -> &'a str {
        &self.text[2..self.text.len() - 2]
    }
}

const KEYWORDS: [&str; 13] = [
    "if",
    "elif",
    "else",
    "endif",
    "for",
    "endfor",
    "set",
    "set_global",
    "endset",
    "break",
    "continue",
    "filter",
    "endfilter",
];
/// A longer placeholder is taken for text, which bounds the search for its end.
const LONGEST_PLACEHOLDER: usize = 2000;

/// Whether what stands between two `@@` could be a name or an expression, and not LaTeX.
fn is_plausible(inner: &str) -> bool {
    let mut quote = None;
    let is_latex = inner.chars().any(|c| {
        quote = if quote == Some(c) { None } else { quote.or(Some(c).filter(|c| "'\"".contains(*c))) };
        quote.is_none() && "\\{}$&@#^".contains(c)
    });
    // `a@@b and c@@d` has neither the blanks of `@@ a + b @@` nor the signs of an expression.
    let is_prose = inner.contains(' ')
        && !(inner.starts_with(' ') && inner.ends_with(' '))
        && !inner.contains(['(', '|', '.', '+', '*', '/'])
        && inner.trim().contains(' ');
    !is_latex && !is_prose && inner.trim_start().starts_with(|c: char| c.is_alphanumeric() || "_('\"-".contains(c))
}

struct Scanner<'a, F> {
    text: &'a str,
    is_known: F,
    /// In a LaTeX comment only known names count.
    in_comment: bool,
    /// The text ends in a backslash that starts a command, or in a command's letters.
    after_backslash: bool,
    in_command: bool,
}

impl<F: Fn(&str) -> bool> Scanner<'_, F> {
    /// The kind and length of the tag at `at`. A block that never ends is an error.
    fn tag(&self, at: usize) -> Result<Option<(Kind, usize)>, ()> {
        let bytes = &self.text.as_bytes()[at..];
        if bytes.starts_with(b"@@") && !self.after_backslash {
            let near = &bytes[2..bytes.len().min(LONGEST_PLACEHOLDER)];
            let end = memchr::memmem::find(near, b"@@").filter(|&end| !near[..end].contains(&b'\n'));
            let is_tag = |inner: &&str| {
                (self.is_known)(inner.trim())
                    || (!self.in_comment
                        && (!self.in_command || inner.starts_with(' ') || inner.contains('('))
                        && is_plausible(inner))
            };
            return Ok(end
                .map(|end| &self.text[at + 2..at + 2 + end])
                .filter(is_tag)
                .map(|inner| (Kind::Placeholder, inner.len() + 4)));
        }
        if !bytes.starts_with(b"<@") || self.in_comment {
            return Ok(None);
        }
        let rest = &self.text[at + 2..];
        let word = rest
            .trim_start_matches(['-', ' '])
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .next()
            .unwrap_or_default();
        match rest.strip_prefix('#') {
            Some(remark) if remark.starts_with([' ', '\n']) => {
                Ok(Some((Kind::Remark, remark.find("#@>").ok_or(())? + 6)))
            }
            // Blanks on both sides mark a block even if its keyword is misspelt.
            _ if KEYWORDS.contains(&word)
                || (rest.starts_with(' ')
                    && rest.split('\n').next().is_some_and(|line| line.get(..200).unwrap_or(line).contains(" @>"))) =>
            {
                Ok(Some((Kind::Block, rest.find("@>").ok_or(())? + 4)))
            }
            _ => Ok(None),
        }
    }
}

/// The tokens of a template, or the line of a block that never ends.
pub fn scan(text: &str, is_latex: bool, is_known: impl Fn(&str) -> bool) -> Result<Vec<Token<'_>>, usize> {
    let mut scanner = Scanner { text, is_known, in_comment: false, after_backslash: false, in_command: false };
    let mut tokens = Vec::new();
    let mut start = 0;
    let mut at = 0;
    let mut line = 1;
    let mut push = |kind, range: std::ops::Range<usize>| {
        tokens.push(Token { kind, text: &text[range.clone()], line });
        line += text[range].matches('\n').count();
    };
    while let Some(&byte) = text.as_bytes().get(at) {
        let tag = if matches!(byte, b'@' | b'<') {
            scanner.tag(at).map_err(|()| 1 + text[..at].matches('\n').count())?
        } else {
            None
        };
        if let Some((kind, length)) = tag {
            push(Kind::Text, start..at);
            push(kind, at..at + length);
            at += length;
            (start, scanner.in_command, scanner.after_backslash) = (at, false, false);
            continue;
        }
        if is_latex {
            scanner.in_comment = byte != b'\n' && (scanner.in_comment || (byte == b'%' && !scanner.after_backslash));
            scanner.in_command =
                (scanner.after_backslash || scanner.in_command) && (byte.is_ascii_alphabetic() || byte == b'@');
            scanner.after_backslash = byte == b'\\' && !scanner.after_backslash;
        }
        at += 1;
    }
    push(Kind::Text, start..at);
    Ok(tokens)
}

/// Whether a LaTeX line has started a comment by its end.
pub fn ends_in_comment(text: &str) -> bool {
    text.rsplit('\n').next().unwrap_or_default().replace("\\\\", "").replace("\\%", "").contains('%')
}
