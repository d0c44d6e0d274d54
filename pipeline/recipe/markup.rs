//! Where the recipe takes a text for readers, it also takes a table with markup for each typesetter.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::Short;
use crate::text::Phrase;
use crate::text::format::Format;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Markup {
    /// For CSV, HTML, Markdown and pictures, and for a typesetter that has no markup here.
    text: String,
    /// LaTeX, written as it is.
    tex: Option<String>,
    /// Typst, written as it is.
    typst: Option<String>,
}

impl From<String> for Markup {
    fn from(text: String) -> Self {
        Self { text, tex: None, typst: None }
    }
}

/// Refuses LaTeX that would run on into what benchtex writes after it.
fn check_latex(tex: &str) -> Result<(), &'static str> {
    let mut depth = 0;
    let mut dollars = 0;
    let mut letters = tex.chars();
    while let Some(c) = letters.next() {
        match c {
            '\\' if letters.next().is_none() => return Err("`tex` ends in a backslash; remove it"),
            '%' => return Err("a `%` in `tex` would start a comment; write `\\%`"),
            // In double quotes, TOML makes these of `\textsc`, `\beta` and `\frac`.
            '\t' | '\u{8}' | '\u{c}' | '\u{1b}' => {
                return Err("`tex` has a control character; put it in 'single quotes', which keep backslashes");
            }
            '{' => depth += 1,
            '}' if depth == 0 => return Err("a `}` in `tex` has no partner; to show one, write `\\}`"),
            '}' => depth -= 1,
            '$' => dollars += 1,
            _ => {}
        }
    }
    match (depth, dollars % 2) {
        (0, 0) => Ok(()),
        (0, _) => Err("a `$` in `tex` has no partner; to show one, write `\\$`"),
        _ => Err("a `{` in `tex` has no partner; to show one, write `\\{`"),
    }
}

impl<'de> Deserialize<'de> for Phrase {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Short(Markup { text, tex, typst }) = Short::deserialize(deserializer)?;
        if let Some(tex) = &tex {
            check_latex(tex).map_err(D::Error::custom)?;
        }
        let on_one_line = |markup: String| markup.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        Ok(Phrase::new(text, tex.map(on_one_line), typst.map(on_one_line)))
    }
}

impl JsonSchema for Phrase {
    fn schema_name() -> Cow<'static, str> {
        Short::<Markup>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Short::<Markup>::json_schema(generator)
    }
}

/// A label in a figure, with fields such as `{:.1f}` in its text and in its markup.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Phrase")]
pub struct LabelFormat {
    pub format: Format,
    pub phrase: Phrase,
}

impl TryFrom<Phrase> for LabelFormat {
    type Error = String;

    fn try_from(phrase: Phrase) -> Result<Self, String> {
        Ok(Self { format: phrase.to_string().try_into()?, phrase })
    }
}
