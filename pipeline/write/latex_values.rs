//! `values.tex`, which defines `\val{key}`.

use super::latex::{self, GENERATED};
use crate::base::diagnostic::{Code, Warnings};
use crate::data::Facts;
use crate::recipe::builtin;

/// A key with only what TeX cannot read escaped: `71\%`, `a\{`.
fn lightly_escaped(key: &str) -> String {
    let mut out = String::new();
    let mut letters = key.chars().peekable();
    while let Some(c) = letters.next() {
        match c {
            '%' | '{' | '}' => out.extend(['\\', c]),
            '\\' if !letters.peek().is_some_and(char::is_ascii_alphabetic) => out.push_str("\\textbackslash{}"),
            '^' if letters.peek() == Some(&'^') => out.push_str("^{}"),
            _ if c.is_control() => out.push(' '),
            _ => out.push(c),
        }
    }
    out
}

/// The ways to type a key: as it is, with `\#` too, and as a table's source spells it.
pub fn spellings(key: &str) -> Vec<String> {
    let light = lightly_escaped(key);
    let mut spellings = vec![light.clone(), light.replace('#', "\\#")];
    if key.is_ascii() {
        spellings.push(latex::escape(key));
    }
    spellings.dedup();
    spellings
}

pub fn prefixed(prefix: Option<&str>, key: &str) -> String {
    prefix.map_or(key.to_owned(), |prefix| format!("{prefix}.{key}"))
}

pub fn write(facts: &Facts, prefix: Option<&str>, warnings: &mut Warnings) -> String {
    let mut out = format!("{GENERATED}{}", builtin::text("latex/val.tex"));
    let mut seen = foldhash::HashSet::default();
    for (key, fact) in facts.0.iter().filter(|(_, fact)| !fact.raw) {
        for (nth, spelling) in spellings(&prefixed(prefix, key)).into_iter().enumerate() {
            if seen.insert(spelling.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")) {
                out.extend(["\\benchtexdef{", &spelling, "}{", &latex::fact(fact), "}%\n"]);
            } else if nth == 0 {
                warnings.case(
                    Code::KeyCollision,
                    "LaTeX cannot tell a key from an earlier one, so `\\val` lacks it",
                    key,
                );
            }
        }
    }
    out
}
