//! Turning a template's tags into Tera's, and rendering that within the limits.

use std::io::Write;
use std::sync::{Arc, LazyLock};

use indexmap::{IndexMap, IndexSet};
use regex::Regex;
use tera::{Context, ErrorKind};

use super::scan::{Kind, Token};
use super::{Language, Scope, functions, lines, scan, stretches, tera_with};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result};
use crate::base::limits::SMALL_FILE_BYTES;
use crate::base::{disk, pattern};
use crate::read::templates::Template;
use crate::text::NamedValue;
use crate::write::latex;

static CALL: LazyLock<Regex> = LazyLock::new(|| {
    pattern::constant(r#"(?-u:\b)(val|shown|has|rows|table|figure)\( *(?:key *= *)?(?:'([^']*)'|"([^"]*)")?"#)
});
static LOCALS: LazyLock<Regex> = LazyLock::new(|| {
    pattern::constant(
        r"^[- ]*(?:for|set|set_global) +([A-Za-z0-9_]+)(?: *, *([A-Za-z0-9_]+))?(?: +in +([A-Za-z0-9_]+) *(?:[-|].*)?$)?",
    )
});

/// A template on its way to Tera's syntax, with every line where it was.
pub struct Translation<'a> {
    pub scope: &'a Scope,
    pub aliases: IndexMap<&'a str, &'a str>,
    pub template: &'a Template,
    pub language: Language,
    pub locals: IndexSet<&'a str>,
    pub source: String,
    /// The text of the plain placeholders, in order.
    pub filled: Vec<String>,
    /// The whole result, if there are no other tags.
    pub plain: Option<String>,
    pub uses: Vec<(String, usize)>,
    pub marks_lines: bool,
}

impl<'a> Translation<'a> {
    pub fn new(template: &'a Template, language: Language, scope: &'a Scope) -> Self {
        Self {
            scope,
            aliases: scope.named_values.aliases_in(&template.name),
            template,
            language,
            locals: IndexSet::from(["loop", "benchtex"]),
            source: String::new(),
            filled: Vec::new(),
            plain: Some(String::new()),
            uses: Vec::new(),
            marks_lines: false,
        }
    }

    pub fn output(&mut self, scope: &Arc<Scope>, about: &tera::Value) -> Result<Vec<u8>> {
        self.plain.take().map_or_else(|| self.run_tera(scope, about), |plain| Ok(plain.into_bytes()))
    }

    pub fn named_value(&self, name: &str) -> Option<(&'a String, &'a NamedValue)> {
        self.scope.named_values.0.get_key_value(self.aliases.get(name).copied().unwrap_or(name))
    }

    fn unknown(&self, name: &str, line: usize) -> Diagnostic {
        let names = self
            .aliases
            .keys()
            .copied()
            .chain(self.scope.named_values.0.keys().map(String::as_str))
            .chain(self.locals.iter().copied());
        Place::line(&self.template.shown, line)
            .error(Code::UnknownName, format!("no value is named `{name}`"))
            .suggest(name, names)
    }

    /// Tera takes only named arguments, and knows nothing of a file's own names.
    fn with_named_arguments(&mut self, code: &str, line: usize) -> Result<String> {
        self.plain = None;
        let named = |call: &regex::Captures| match call.get(2).or(call.get(3)).map(|key| key.as_str()) {
            Some(key) => {
                let key = if ["rows", "table", "figure"].contains(&&call[1]) {
                    key
                } else {
                    self.aliases.get(key).copied().unwrap_or(key)
                };
                self.uses.push((key.to_owned(), line));
                format!("{}(key={})", &call[1], serde_json::Value::from(key)).trim_end_matches(')').to_owned()
            }
            None => format!("{}(key=", &call[1]),
        };
        let code = CALL.replace_all(code, named).into_owned();
        let words = code
            .split(['\'', '"'])
            .step_by(2)
            .flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.'));
        for word in words {
            if !self.locals.contains(word)
                && let Some((key, _)) = self.named_value(word)
            {
                self.uses.push((key.clone(), line));
            }
        }
        Ok(code)
    }

    fn push_text(&mut self, text: &str) {
        self.source.push_str(text);
        if let Some(plain) = &mut self.plain {
            plain.push_str(text);
        }
    }

    fn placeholder(&mut self, token: &Token, before: &str, language: Language) -> Result<()> {
        if self.marks_lines {
            self.push_text(&lines::mark(token.line));
        }
        let name = token.inner().trim();
        let is_local = name.split(['.', '[']).next().is_some_and(|first| self.locals.contains(first));
        let named_value = if is_local { None } else { self.named_value(name) };
        match named_value {
            // Its further lines would not be comments.
            Some((_, named_value))
                if named_value.shown.contains('\n')
                    && self.language == Language::Latex
                    && scan::ends_in_comment(before) =>
            {
                self.push_text(token.text)
            }
            Some((key, named_value)) => {
                let wants_digits = language == Language::Latex
                    && named_value.value.cell().number().is_some()
                    && latex::wants_digits(before);
                let text =
                    if wants_digits { named_value.digits().to_owned() } else { language.named_value(named_value) };
                self.source += &format!("\u{1}{{ _filled[{}] }}\u{1}", self.filled.len());
                if let Some(plain) = &mut self.plain {
                    plain.push_str(&text);
                }
                self.filled.push(text);
                self.uses.push((key.clone(), token.line));
            }
            None if !is_local && !name.contains([' ', '(', '|', '\'', '"']) => {
                return Err(self.unknown(name, token.line));
            }
            None => {
                let code = self.with_named_arguments(name, token.line)?;
                let arguments = match language {
                    Language::MarkdownCode { is_in_table } => format!("(in_code_of_table={is_in_table})"),
                    _ => String::new(),
                };
                self.source += &format!("\u{1}{{ ({code}) | show{arguments} }}\u{1}");
            }
        }
        Ok(())
    }

    fn block(&mut self, token: &Token, line_end: &str) -> Result<()> {
        let mut code = token.inner().to_owned();
        // A set's name is its count, except where a loop wants its rows.
        if let Some(name) = LOCALS.captures(token.inner()).and_then(|header| header.get(3))
            && !self.locals.contains(name.as_str())
        {
            code.replace_range(name.range(), &format!("rows('{}')", name.as_str()));
        }
        let code = self.with_named_arguments(&code, token.line)?;
        let (code, trim) = code.strip_suffix('-').map_or((&*code, ""), |code| (code, "-"));
        self.source += &format!("\u{1}%{code} {line_end}{trim}%\u{1}");
        Ok(())
    }

    pub fn translate(&mut self, tokens: &[Token<'a>]) -> Result<()> {
        let headers =
            tokens.iter().filter(|token| token.kind == Kind::Block).filter_map(|token| LOCALS.captures(token.inner()));
        self.locals
            .extend(headers.flat_map(|header| [header.get(1), header.get(2)]).flatten().map(|name| name.as_str()));
        // Texts and tags alternate. A block alone on its line takes the line with it, as a blank line ends a paragraph.
        let is_alone = |at: usize| {
            let starts_line =
                |text: &str| text.trim_end_matches([' ', '\t']).ends_with('\n') || (at == 1 && text.trim().is_empty());
            tokens.get(at).is_some_and(|token| matches!(token.kind, Kind::Block | Kind::Remark))
                && starts_line(tokens[at - 1].text)
                && tokens[at + 1].text.starts_with('\n')
        };
        let languages = stretches::languages(tokens, self.language);
        for (at, token) in tokens.iter().enumerate() {
            let line_end = if is_alone(at) { "\n" } else { "" };
            match token.kind {
                Kind::Text => {
                    let text = if is_alone(at + 1) { token.text.trim_end_matches([' ', '\t']) } else { token.text };
                    let skipped = usize::from(at > 0 && is_alone(at - 1));
                    match &text[skipped..] {
                        text if self.marks_lines => self.push_text(&lines::marked(text, token.line + skipped)),
                        text => self.push_text(text),
                    }
                }
                Kind::Placeholder => self.placeholder(token, tokens[at - 1].text, languages[at])?,
                Kind::Block => self.block(token, line_end)?,
                Kind::Remark => {
                    self.source += &format!("\u{1}# {}{line_end}#\u{1}", "\n".repeat(token.text.matches('\n').count()))
                }
            }
        }
        Ok(())
    }

    fn tera_error(&self, error: &tera::Error) -> Diagnostic {
        match error.kind() {
            ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
                let cause = report
                    .message()
                    .replace("\u{1}{", "@@")
                    .replace("}\u{1}", "@@")
                    .replace("\u{1}%", "<@")
                    .replace("%\u{1}", "@>");
                Place::line(&self.template.shown, report.span().start_line).error(Code::Template, cause)
            }
            ErrorKind::Io(_) => disk::too_large(&Place::file(&self.template.shown), SMALL_FILE_BYTES)
                .help("the rendered file is too large: check its loops"),
            _ => Place::file(&self.template.shown).error(Code::Template, error.to_string().replace('\u{1}', "")),
        }
    }

    fn run_tera(&self, scope: &Arc<Scope>, about: &tera::Value) -> Result<Vec<u8>> {
        let delimiters = ["\u{1}%", "%\u{1}", "\u{1}{", "}\u{1}", "\u{1}#", "#\u{1}"];
        let mut tera = tera_with(delimiters).map_err(|error| self.tera_error(&error))?;
        let mut context = Context::new();
        functions::register(&mut tera, scope, self.language);
        functions::register_inserts(&mut tera, scope, self.language, self.template.name.matches('/').count());
        tera.add_raw_template("template", &self.source).map_err(|error| self.tera_error(&error))?;
        context.insert("_filled", &self.filled);
        context.insert_value("benchtex", about.clone());
        // Tera takes an unknown name in a condition for false, which would drop a sentence unnoticed.
        let mut names =
            Vec::from_iter(tera.get_template_variables("template").map_err(|error| self.tera_error(&error))?);
        names.sort_unstable();
        for name in names.into_iter().filter(|name| !self.locals.contains(name) && *name != "_filled") {
            let line = || {
                self.source
                    .lines()
                    .position(|line| line.split('\u{1}').skip(1).step_by(2).any(|code| pattern::mentions(code, name)))
                    .map_or(1, |at| at + 1)
            };
            let table = || scope.tables.get(&name.to_ascii_lowercase()).map(|table| functions::rows_of(table));
            let value = self
                .named_value(name)
                .map(|(_, named_value)| functions::value_of(named_value.value.cell()))
                .or_else(table);
            context.insert_value(name.to_owned(), value.ok_or_else(|| self.unknown(name, line()))?);
        }
        let mut output = Bounded(Vec::new());
        tera.render_to("template", &context, &mut output).map_err(|error| self.tera_error(&error))?;
        output.0.retain(|&byte| !functions::ESCAPED.contains(&char::from(byte)));
        Ok(output.0)
    }
}

struct Bounded(Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if (self.0.len() + bytes.len()) as u64 > SMALL_FILE_BYTES {
            Err(std::io::ErrorKind::FileTooLarge.into())
        } else {
            self.0.write(bytes)
        }
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
