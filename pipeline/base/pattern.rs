//! Names with parts in braces, such as `{solver}_median`.

use regex::Regex;

use super::diagnostic::{Code, Diagnostic, Result};

/// Splits into literal text and what stands in braces, the latter at the odd positions.
fn pieces(pattern: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut searched = 0;
    while let Some(close) = pattern[searched..].find('}').map(|at| searched + at) {
        if let Some(open) = pattern[searched..close].rfind('{').map(|at| searched + at).filter(|open| open + 1 < close)
        {
            pieces.extend([&pattern[start..open], &pattern[open + 1..close]]);
            start = close + 1;
        }
        searched = close + 1;
    }
    pieces.push(&pattern[start..]);
    pieces
}

pub fn variables(pattern: &str) -> impl Iterator<Item = &str> {
    pieces(pattern).into_iter().skip(1).step_by(2)
}

/// Replaces each variable that `lookup` knows, and leaves the others as they stand.
pub fn fill(pattern: &str, mut lookup: impl FnMut(&str) -> Option<String>) -> String {
    let piece = |(at, piece): (usize, &str)| {
        if at % 2 == 0 { piece.to_owned() } else { lookup(piece).unwrap_or_else(|| format!("{{{piece}}}")) }
    };
    pieces(pattern).into_iter().enumerate().map(piece).collect()
}

/// Whether some filling of the pattern gives `name`, in any letter case.
pub fn could_give(pattern: &str, name: &str) -> bool {
    if !pattern.contains('{') {
        return pattern.eq_ignore_ascii_case(name);
    }
    let pattern = pattern.to_ascii_lowercase();
    let name = name.to_ascii_lowercase();
    let literals: Vec<&str> = pieces(&pattern).into_iter().step_by(2).collect();
    let [first, middle @ .., last] = &literals[..] else { return pattern == name };
    let between = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    between.and_then(|rest| middle.iter().try_fold(rest, |rest, literal| Some(rest.split_once(literal)?.1))).is_some()
}

/// Whether `word` stands in `text` as a whole word, or as the end of one after `_`.
pub fn mentions(text: &str, word: &str) -> bool {
    let is_whole = |(at, _): (usize, &str)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + word.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
    };
    text.match_indices(word).any(is_whole)
}

/// Takes a whole text apart: `{name}` captures as little as it can, and `*` is anything.
/// `choices` restricts one name to some texts.
pub fn splitter(pattern: &str, choices: Option<(&str, &[String])>) -> Result<Regex> {
    let mut translated = String::from("(?s)^");
    for (at, piece) in pieces(pattern).into_iter().enumerate() {
        translated += &match choices {
            _ if at % 2 == 0 => regex::escape(piece).replace(r"\*", ".*?"),
            Some((name, texts)) if name == piece => {
                format!("(?<{piece}>{})", texts.iter().map(|text| regex::escape(text)).collect::<Vec<_>>().join("|"))
            }
            _ => format!("(?<{piece}>.+?)"),
        };
    }
    Regex::new(&(translated + "$")).map_err(|_| {
        Diagnostic::new(Code::BadRecipe, format!("`{pattern}` is no pattern"))
            .help("each part in braces needs a name of its own, of letters, digits and `_`")
    })
}

pub fn regex(pattern: &str) -> Result<Regex> {
    Regex::new(pattern)
        .map_err(|error| Diagnostic::new(Code::BadRecipe, format!("this is no regular expression: {error}")))
}

/// A regular expression that benchtex itself wrote.
pub fn constant(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is a constant")
}
