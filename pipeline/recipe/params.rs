//! `[params]`: changing them from the command line, and filling them into other keys.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Setting;
use crate::base::diagnostic::{Code, Diagnostic, Result};

/// A `--set` value as TOML, of the type that the parameter has.
pub fn as_toml(root: &DeTable, name: &str, text: &str) -> Result<String> {
    let params = root.get("params").and_then(|params| params.get_ref().as_table());
    let Some(param) = params.and_then(|params| params.get(name)) else {
        let known = params.into_iter().flat_map(|params| params.keys()).map(Spanned::get_ref);
        return Err(Diagnostic::usage(format!("--set {name}: the recipe has no such parameter")).suggest(name, known));
    };
    Ok(match param.get_ref() {
        DeValue::String(_) => toml::Value::from(text).to_string(),
        DeValue::Array(_) if !text.starts_with('[') => {
            toml::Value::from(text.split(',').map(str::trim).collect::<Vec<_>>()).to_string()
        }
        DeValue::Integer(_) | DeValue::Float(_) if !text.parse().is_ok_and(f64::is_finite) => {
            return Err(Diagnostic::usage(format!("--set {name}: `{text}` is not a number")));
        }
        _ => text.to_owned(),
    })
}

/// `text` comes from `as_toml`.
pub fn set<'i>(root: &mut DeTable<'i>, name: &str, text: &'i str) -> Result<()> {
    let value =
        DeValue::parse(text).map_err(|error| Diagnostic::usage(format!("--set {name}: {}", error.message())))?;
    if let Some(DeValue::Table(params)) = root.get_mut("params").map(Spanned::get_mut)
        && let Some(param) = params.get_mut(name)
    {
        *param.get_mut() = value.into_inner();
    }
    Ok(())
}

/// Replaces every `${name}`.
pub fn fill_all(root: &mut DeTable) {
    let params = match root.get("params").map(Spanned::get_ref) {
        Some(DeValue::Table(params)) => params.clone(),
        _ => DeTable::new(),
    };
    for (_, value) in root.iter_mut() {
        fill(value, &params);
    }
}

fn fill<'i>(value: &mut Spanned<DeValue<'i>>, params: &DeTable<'i>) {
    match value.get_mut() {
        DeValue::Table(table) => {
            for (_, value) in table.iter_mut() {
                fill(value, params);
            }
        }
        DeValue::Array(items) => {
            for item in items.iter_mut() {
                fill(item, params);
            }
        }
        DeValue::String(text) if text.contains("${") => {
            for (name, param) in params {
                let mention = format!("${{{}}}", name.get_ref());
                if **text == mention {
                    *value.get_mut() = param.get_ref().clone();
                    return;
                }
                let written = match param.get_ref() {
                    DeValue::String(text) => text,
                    DeValue::Integer(number) => number.as_str(),
                    DeValue::Float(number) => number.as_str(),
                    _ => continue,
                };
                *text = text.replace(&mention, written).into();
            }
        }
        _ => {}
    }
}

/// A warning for each `${name}` that is left.
pub fn unfilled(root: &DeTable, setting: &Setting) -> Vec<Diagnostic> {
    let params = root.get("params").and_then(|params| params.get_ref().as_table());
    let known: Vec<&str> = params.into_iter().flat_map(DeTable::keys).map(|name| name.get_ref().as_ref()).collect();
    let mut pending: Vec<(Vec<&str>, &DeValue)> =
        root.iter().map(|(key, value)| (vec![key.get_ref().as_ref()], value.get_ref())).collect();
    let mut warnings = Vec::new();
    while let Some((path, value)) = pending.pop() {
        match value {
            DeValue::Table(table) => {
                pending
                    .extend(table.iter().map(|(key, value)| ([&path[..], &[key.get_ref()]].concat(), value.get_ref())));
            }
            DeValue::Array(items) => pending.extend(items.iter().map(|item| (path.clone(), item.get_ref()))),
            // In these, `${price}` is a dollar sign and a value.
            DeValue::String(_) if matches!(path[..], [_, _, "caption" | "note" | "say", ..]) => {}
            // In markup, it may start a formula.
            DeValue::String(_) if matches!(path[..], [_, _, .., "tex" | "typst"]) => {}
            DeValue::String(text) => {
                for (name, _) in text.split("${").skip(1).filter_map(|rest| rest.split_once('}')) {
                    let place = setting.place(&path);
                    warnings.push(if known.contains(&name) {
                        place.error(
                            Code::NoEffect,
                            format!("the parameter `{name}` is no text or number, so it is not filled into a text"),
                        )
                    } else {
                        let warning = place.error(
                            Code::UnfilledName,
                            format!("no parameter is named `{name}`, so `${{{name}}}` stays as typed"),
                        );
                        warning.help("add it under [params]").suggest(name, &known)
                    });
                }
            }
            _ => {}
        }
    }
    warnings.reverse();
    warnings
}
