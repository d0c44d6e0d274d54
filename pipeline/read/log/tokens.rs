//! Splitting a line of a log into words and the values among them.

use std::sync::LazyLock;

use regex::Regex;

use crate::frame::names::words;
use crate::frame::unit::Unit;
use crate::sniff::Topic;
use crate::sniff::quantity::{self, Amount};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Word,
    Sign,
    /// A number, or a word that varies.
    Slot,
    /// A time stamp.
    Stamp,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    /// The unit behind a number, with any blank before it.
    pub unit: String,
    pub has_blank_before: bool,
    pub is_number: bool,
    /// A clock time, or a sum such as `4m 50s`.
    pub is_duration: bool,
}

/// Time stamps; numbers and clock times with marks in them; words; and single signs.
static PIECES: LazyLock<Regex> = LazyLock::new(|| {
    let stamp = r"\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?|\d\d[-/]\d\d \d\d:\d\d:\d\d(?:[.,]\d+)?|^\[[\d:. ]{6,}\]|^\d\d:\d\d:\d\d(?:[.,]\d+)?";
    let number = r"\d+(?::\d\d){1,2}(?:\.\d+)?[a-z]*\b|\d{1,3}(?:,\d{3})+(?:\.\d+)?\b";
    Regex::new(&format!(r#"(?<stamp>{stamp})|(?<word>{number}|\.\.\.+|(?:[^\s=:,;()\[\]{{}}|"'#.]|\.\b)+)|\S"#))
        .expect("it is valid")
});

impl Token {
    fn new(text: &str, has_blank_before: bool) -> Self {
        let kind = if text.contains(char::is_alphanumeric) { Kind::Word } else { Kind::Sign };
        let mut token = Self {
            kind,
            text: text.to_owned(),
            unit: String::new(),
            has_blank_before,
            is_number: false,
            is_duration: false,
        };
        match quantity::known(text).map(|quantity| quantity.amount) {
            Some(amount) => {
                token.kind = Kind::Slot;
                token.is_number = true;
                token.is_duration = matches!(amount, Amount::Duration { .. });
                if let Amount::Written { unit, .. } = amount
                    && let Some(number) = text.strip_suffix(unit)
                {
                    token.text = number.to_owned();
                    token.unit = unit.to_owned();
                }
            }
            // `145240maxresident` differs from run to run.
            None if text.starts_with(|c: char| c.is_ascii_digit()) && !names_a_measure(text) => token.kind = Kind::Slot,
            None => {}
        }
        token
    }
}

pub fn is_label(word: &str) -> bool {
    let is_word = word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_word && Unit::known(word).is_none() && names_a_measure(word)
}

/// `580.96user` as its number and its word.
fn glued(text: &str) -> Option<(&str, &str)> {
    let (number, word) = text.split_at(text.rfind(|c: char| c.is_ascii_digit())? + 1);
    (is_label(word) && quantity::known(number).is_some()).then_some((number, word))
}

/// Whether the word before `rest` has a number of its own, and so is no unit: `latency: 7 QPS: 137`.
fn is_key(rest: &str) -> bool {
    let value = rest.trim_start().strip_prefix([':', '=']);
    rest.starts_with('=') || value.is_some_and(|value| quantity::leading_number(value.trim_start()).is_some())
}

/// Makes one token of `4m 50s`.
fn join_durations(tokens: &mut Vec<Token>) {
    tokens.dedup_by(|next, first| {
        if !first.is_number || next.unit.is_empty() {
            return false;
        }
        let joined =
            Token::new(&format!("{}{} {}{}", first.text, first.unit, next.text, next.unit), first.has_blank_before);
        let is_one = joined.is_duration;
        if is_one {
            *first = joined;
        }
        is_one
    });
}

pub fn tokens(line: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    for piece in PIECES.captures_iter(line) {
        let whole = piece.get_match();
        let text = whole.as_str();
        let has_blank_before = line[..whole.start()].ends_with(char::is_whitespace);
        let is_unit = || Unit::has_dimension(text) && !is_key(&line[whole.end()..]);
        if let Some(last) = tokens.last_mut().filter(|last| last.is_number && last.unit.is_empty() && is_unit()) {
            last.unit = format!("{}{text}", if has_blank_before { " " } else { "" });
        } else if piece.name("stamp").is_some() {
            tokens.push(Token { kind: Kind::Stamp, is_number: false, ..Token::new(text, has_blank_before) });
        } else if let Some((number, word)) = glued(text) {
            tokens.extend([Token::new(number, has_blank_before), Token::new(word, false)]);
        } else {
            tokens.push(Token::new(text, has_blank_before));
        }
    }
    join_durations(&mut tokens);
    mark_values(&mut tokens);
    tokens
}

fn is_assignment(token: &Token) -> bool {
    token.kind == Kind::Sign && [":", "="].contains(&token.text.as_str())
}

/// What follows `key:` or `key=` is a slot even if it is no number: one word among other keys, or the rest of the line.
fn mark_values(tokens: &mut Vec<Token>) {
    for at in 2..tokens.len() {
        let has_label = tokens[at - 2].kind == Kind::Word || [")", "]"].contains(&tokens[at - 2].text.as_str());
        if tokens[at].kind != Kind::Word || !is_assignment(&tokens[at - 1]) || !has_label {
            continue;
        }
        let rest = &tokens[at + 1..];
        if rest.iter().all(|token| token.kind == Kind::Word) {
            tokens[at].text = tokens[at..].iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ");
            tokens[at].kind = Kind::Slot;
            return tokens.truncate(at + 1);
        }
        if !tokens[at].has_blank_before || (rest[0].kind == Kind::Sign && !is_assignment(&rest[0])) {
            tokens[at].kind = Kind::Slot;
        }
    }
}

/// `Load time` and `Total time` are two measures, but `heap took` and `merge took` are one.
pub fn names_a_measure(word: &str) -> bool {
    words(word).iter().all(|word| Topic::OF_MEASURES.iter().any(|topic| topic.has(word)) || Topic::Parameter.has(word))
}
