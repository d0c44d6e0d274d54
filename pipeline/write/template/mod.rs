//! `@@placeholder@@` templates. Their tags are handed to Tera under delimiters that no text has.

mod columns;
mod functions;
mod language;
mod lines;
mod scan;
mod stretches;
mod translation;

use std::sync::Arc;

use indexmap::IndexSet;
use tera::{Delimiters, Tera};

pub use self::functions::Scope;
pub use self::language::Language;
use self::scan::Kind;
use self::translation::Translation;
use crate::base::diagnostic::{Code, Place, Result, Warnings};
use crate::read::File;
use crate::read::templates::Template;

pub struct Rendered {
    pub bytes: Vec<u8>,
    /// The keys that it uses, each with a line.
    pub uses: Vec<(String, usize)>,
    /// For each of its lines, that of the template; empty if they are the same.
    pub lines: Vec<usize>,
    pub warnings: Warnings,
}

/// The delimiters are the start and end of a block, of a variable and of a comment.
pub fn tera_with(delimiters: [&'static str; 6]) -> tera::TeraResult<Tera> {
    let [block_start, block_end, variable_start, variable_end, comment_start, comment_end] = delimiters.map(Into::into);
    let mut tera = Tera::new();
    tera.set_delimiters(Delimiters {
        block_start,
        block_end,
        variable_start,
        variable_end,
        comment_start,
        comment_end,
    })?;
    Ok(tera)
}

/// The words in the templates' tags, in lower case. Any table that they use is among them.
pub fn words_in_tags(templates: &[Template]) -> Vec<String> {
    let mut found = IndexSet::new();
    for template in templates {
        let Some(language) = Language::of(&template.name, false) else { continue };
        let file = File::new(&template.shown, template.bytes.to_vec());
        let text = file.lossy_text();
        // A block that never ends is reported when the template is rendered.
        for token in scan::scan(&text, language == Language::Latex, |_| false).into_iter().flatten() {
            if matches!(token.kind, Kind::Block | Kind::Placeholder) {
                found.extend(words(token.inner()).map(str::to_ascii_lowercase));
            }
        }
    }
    found.into_iter().collect()
}

/// The names in a tag, and the texts in quotes.
fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').chain(code.split(['\'', '"']).skip(1).step_by(2))
}

/// `about` is the variable `benchtex`.
pub fn render(
    template: &Template,
    language: Option<Language>,
    scope: &Arc<Scope>,
    about: &tera::Value,
) -> Result<Rendered> {
    let file = File::new(&template.shown, template.bytes.to_vec());
    let has_tags = |text: &str| text.contains("@@") || text.contains("<@");
    let language = match language {
        Some(language) if has_tags(&file.lossy_text()) => language,
        _ => {
            return Ok(Rendered {
                bytes: file.bytes,
                uses: Vec::new(),
                lines: Vec::new(),
                warnings: Warnings::default(),
            });
        }
    };
    let text = file.text().map_err(|error| error.help("save the template as UTF-8"))?.replace('\u{1}', "");
    let mut translation = Translation::new(template, language, scope);
    let tokens = scan::scan(&text, language == Language::Latex, |name| translation.named_value(name).is_some());
    let tokens = tokens.map_err(|line| {
        Place::line(&template.shown, line).error(Code::Template, "this block is never closed with `@>`")
    })?;
    translation.translate(&tokens)?;
    let mut warnings = Warnings::default();
    let keeps_lines = translation.plain.as_ref().is_some_and(|plain| plain.lines().count() == text.lines().count());
    if translation.plain.is_none() {
        columns::check(&tokens, scope, &template.shown, &mut warnings)?;
    }
    let bytes = translation.output(scope, about)?;
    let mut lines = Vec::new();
    if !keeps_lines && matches!(language, Language::Latex | Language::Typst) {
        let mut with_marks = Translation { marks_lines: true, ..Translation::new(template, language, scope) };
        if let Ok(marked) = with_marks.translate(&tokens).and_then(|()| with_marks.output(scope, about)) {
            lines = lines::origins(&marked);
        }
    }
    Ok(Rendered { bytes, uses: translation.uses, lines, warnings })
}

#[cfg(fuzzing)]
pub fn render_from_memory(bytes: &[u8]) {
    use crate::frame::Value;
    use crate::text::{NamedValue, NamedValues};

    let named_values = NamedValues(
        [("a".to_owned(), NamedValue { value: Value::Int(1), shown: "1\n".to_owned(), ..NamedValue::default() })]
            .into(),
    );
    let scope = Arc::new(Scope {
        named_values,
        tables: Default::default(),
        typography: Default::default(),
        markdown: Default::default(),
    });
    let template =
        Template { name: "t.tex".to_owned(), shown: "t.tex".to_owned(), path: None, bytes: bytes.to_vec().into() };
    drop(render(&template, Some(Language::Latex), &scope, &tera::Value::none()));
}
