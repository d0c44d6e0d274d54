//! What templates can call.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexMap;
use tera::{Error, Kwargs, State, Tera, TeraResult, Value};

use super::Language;
use crate::analyze::Tables;
use crate::base::diagnostic;
use crate::base::limits::TEMPLATE_STEPS;
use crate::frame::{Cell, Table};
use crate::text::NamedValues;
use crate::text::format::NumberFormat;
use crate::text::number::{self, ABSENT, DecimalMark, Precision};
use crate::text::numeral::{Numeral, Typography};

/// What functions look names up in. Tera wants to own it.
pub struct Scope {
    pub named_values: NamedValues,
    pub tables: Tables,
    pub typography: Typography,
    /// Tables and figures as Markdown, by their paths without an ending.
    pub markdown: IndexMap<String, String>,
}

/// They enclose text that is already escaped. Tera's own flag for that is lost when texts are joined with `~`.
pub const ESCAPED: [char; 2] = ['\u{2}', '\u{3}'];

/// Text that goes into the output as it is. It has no marks unless it needs them, so that it can be compared.
fn already_escaped(text: &str, language: Language) -> Value {
    let [start, end] = ESCAPED;
    if text == ABSENT || language.escape(text) == text {
        Value::safe_string(text)
    } else {
        Value::safe_string(&format!("{start}{}{end}", text.replace(ESCAPED, " ")))
    }
}

fn escape_once(text: &str, language: Language) -> String {
    let [start, end] = ESCAPED;
    let mut escaped = String::new();
    let mut rest = text;
    while let Some((before, marked)) = rest.split_once(start)
        && let Some((done, after)) = marked.split_once(end)
    {
        escaped.extend([&language.escape(before), done]);
        rest = after;
    }
    escaped + &language.escape(rest)
}

pub fn value_of(cell: Cell) -> Value {
    match cell {
        Cell::Null => Value::none(),
        Cell::Int(n) => n.into(),
        Cell::Real(x) => x.into(),
        Cell::Text(text) => text.replace(ESCAPED, " ").into(),
    }
}

pub fn rows_of(table: &Table) -> Value {
    let row = |row: u32| {
        Value::from(
            table
                .columns
                .iter()
                .map(|column| (column.name.clone().into(), value_of(column.get(row))))
                .collect::<tera::Map>(),
        )
    };
    table.all_rows().into_iter().map(row).collect::<Vec<Value>>().into()
}

fn refusal(error: diagnostic::Diagnostic) -> Error {
    Error::message(error.in_one_line())
}

fn as_cell(value: &Value) -> TeraResult<Cell<'_>> {
    match (value.as_i64(), value.as_f64(), value.as_str()) {
        _ if value.is_undefined() => Err(Error::message("this name or column is not known")),
        (.., Some(text)) => Ok(Cell::Text(text)),
        (Some(n), ..) => Ok(Cell::Int(n)),
        (_, Some(x), _) => Ok(x.into()),
        _ if value.is_none() => Ok(Cell::Null),
        _ => value
            .as_bool()
            .map(|flag| Cell::Text(if flag { "true" } else { "false" }))
            .ok_or_else(|| Error::message("a list or a row cannot be printed; loop over it with `for`")),
    }
}

/// Markdown cannot input a file. `depth` is that of the template within its folder.
pub fn register_inserts(tera: &mut Tera, scope: &Arc<Scope>, language: Language, depth: usize) {
    for kind in ["table", "figure"] {
        let scope = scope.clone();
        tera.register_function(kind, move |arguments: Kwargs, _: &State| {
            let name = arguments.must_get::<&str>("key")?;
            if language != Language::Markdown || scope.markdown.is_empty() {
                let fix = "it serves a .md template, if the recipe's `backends` has \"markdown\"";
                return Err(Error::message(format!("`{kind}()` gives nothing here: {fix}")));
            }
            let Some(text) = scope.markdown.get(&format!("{kind}s/{name}")) else {
                let known = scope.markdown.keys().filter_map(|path| path.strip_prefix(kind)?.strip_prefix("s/"));
                let error =
                    diagnostic::Diagnostic::new(diagnostic::Code::UnknownName, format!("there is no [{kind}.{name}]"));
                return Err(refusal(error.suggest(name, known)));
            };
            // A bracket from data is escaped, so this can only be the path of a picture.
            Ok(already_escaped(&text.replace("](figures/", &format!("]({}figures/", "../".repeat(depth))), language))
        });
    }
}

pub fn register(tera: &mut Tera, scope: &Arc<Scope>, language: Language) {
    let function =
        |tera: &mut Tera, name: &'static str, call: fn(&Scope, &str, Language) -> diagnostic::Result<Value>| {
            let scope = scope.clone();
            tera.register_function(name, move |arguments: Kwargs, _: &State| {
                call(&scope, arguments.must_get::<&str>("key")?, language).map_err(refusal)
            });
        };
    function(tera, "val", |scope, key, _| Ok(value_of(scope.named_values.get(key)?.value.cell())));
    function(tera, "shown", |scope, key, language| {
        Ok(already_escaped(&language.named_value(scope.named_values.get(key)?), language))
    });
    function(tera, "has", |scope, key, _| {
        Ok(scope.named_values.0.get(key).is_some_and(|named_value| !named_value.value.cell().is_null()).into())
    });
    function(tera, "rows", |scope, name, _| {
        let unknown = || {
            diagnostic::Diagnostic::new(diagnostic::Code::UnknownName, format!("no table is named `{name}`"))
                .suggest(name, scope.tables.keys())
        };
        Ok(rows_of(scope.tables.get(&name.to_ascii_lowercase()).ok_or_else(unknown)?))
    });
    register_filters(tera, scope.typography, language);
    register_range(tera);
}

fn register_filters(tera: &mut Tera, typography: Typography, language: Language) {
    let has_comma = typography.mark == DecimalMark::Comma && !language.is_data();
    let with_comma = move |shown: &str| language.numeral(&Numeral::plain(shown).punctuated(typography));
    for (name, precision) in [("digits", Precision::Digits as fn(u8) -> Precision), ("decimals", Precision::Decimals)] {
        tera.register_filter(name, move |value: &Value, arguments: Kwargs, _: &State| match as_cell(value)? {
            Cell::Text(text) => Err(Error::message(format!("`{name}` needs a number, but got the text `{text}`"))),
            cell => {
                let shown = number::show(cell, precision(arguments.must_get("n")?), typography.rounding);
                let written =
                    if has_comma && shown.contains('.') { with_comma(&shown) } else { language.number(&shown) };
                Ok(already_escaped(&written, language))
            }
        });
    }
    tera.register_filter("format", move |value: &Value, arguments: Kwargs, _: &State| {
        let format = NumberFormat::try_from(arguments.must_get::<String>("like")?).map_err(Error::message)?;
        let unit = arguments.get::<&str>("unit")?;
        let style = format.0.own_style();
        style.check_unit(unit).map_err(|error| refusal(error.help("say its unit, as in `unit='ms'`")))?;
        match as_cell(value)? {
            Cell::Null => Ok(already_escaped(ABSENT, language)),
            cell => {
                let x = cell
                    .number()
                    .ok_or_else(|| Error::message(format!("`format` needs a number, but got the text `{cell}`")))?;
                Ok(already_escaped(&language.numeral(&format.around(style.show(x, unit, typography))), language))
            }
        }
    });
    tera.register_filter("show", move |value: &Value, arguments: Kwargs, _: &State| -> TeraResult<String> {
        let in_code = arguments.get::<bool>("in_code_of_table")?;
        let language = in_code.map_or(language, |is_in_table| Language::MarkdownCode { is_in_table });
        Ok(match as_cell(value)? {
            Cell::Null => ABSENT.to_owned(),
            Cell::Text(text) if value.is_safe() => text.to_owned(),
            Cell::Text(text) => escape_once(text, language),
            number => number::in_full(number),
        })
    });
}

/// Tera's own `range` bounds one call, but not loops within loops.
fn register_range(tera: &mut Tera) {
    let steps = AtomicUsize::new(0);
    tera.register_function("range", move |arguments: Kwargs, _: &State| -> TeraResult<Value> {
        let start = arguments.get::<i32>("start")?.unwrap_or(0);
        let end = arguments.must_get::<i32>("end")?;
        let range = (start..end).step_by(arguments.get::<usize>("step_by")?.unwrap_or(1).max(1));
        if steps.fetch_add(range.len() + 1, Ordering::Relaxed) + range.len() > TEMPLATE_STEPS {
            return Err(Error::message(format!(
                "`range` gives more than {TEMPLATE_STEPS} numbers in this template, which is the limit"
            )));
        }
        Ok(range.map(Value::from).collect::<Vec<_>>().into())
    });
}
