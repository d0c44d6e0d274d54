//! From a recipe's files to a resolved recipe: merge, fill in parameters, read into structs, validate.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::allow::{self, Allowance};
use super::layer::{Layer, Stack};
use super::{Recipe, Setting, params, regroup, setting, validate};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};

/// What the command line says over the recipe.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub params: Vec<(String, String)>,
    pub data: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub templates: Option<PathBuf>,
}

/// Loads `first` and the files that it names; `fetch` gives their texts.
pub fn load(first: Layer, overrides: &Overrides, fetch: impl Fn(&Path) -> Result<String>) -> Result<Recipe> {
    let stack = Stack::gather(first, &fetch)?;
    let mut allowances = Vec::new();
    let mut root = merged(&stack, &mut allowances)?;

    let given: Vec<String> =
        overrides.params.iter().map(|(name, text)| params::as_toml(&root, name, text)).collect::<Result<_>>()?;
    for ((name, _), text) in overrides.params.iter().zip(&given) {
        params::set(&mut root, name, text)?;
    }
    params::fill_all(&mut root);

    let setting = Setting::new(&stack, &root, overrides);
    let unfilled = params::unfilled(&root, &setting);
    regroup::sections(&mut root, &stack, &setting)?;
    let deserializer = toml::de::Deserializer::from(Spanned::new(0..0, root));
    let mut recipe =
        Recipe::deserialize(deserializer).map_err(|error| with_likely_cause(stack.error(&error), &unfilled))?;
    recipe.setting = setting;
    recipe.allowances = allowances;
    setting::place_outputs(&mut recipe, overrides)?;
    super::resolve::settle_counts(&mut recipe);
    validate::check(&recipe)?;
    super::resolve::settle_statements(&mut recipe);
    validate::check_limits(&recipe)?;

    let mut warnings = Warnings::default();
    for warning in unfilled {
        warnings.add(warning);
    }
    super::question::warn(&recipe, &mut warnings);
    super::no_effect::check(&recipe, &mut warnings);
    recipe.warnings = warnings;
    super::resolve::settle_figures(&mut recipe);
    Ok(recipe)
}

/// `limit = "${limt}"` fails as a text that is no number, which is not its mistake.
fn with_likely_cause(error: Diagnostic, unfilled: &[Diagnostic]) -> Diagnostic {
    let place = |diagnostic: &Diagnostic| diagnostic.spans.first().map(ToString::to_string);
    match unfilled.iter().find(|warning| place(warning) == place(&error)) {
        Some(cause) => Diagnostic { code: Code::UnknownName, ..cause.clone() },
        None => error,
    }
}

/// Joins each recipe with what it includes, and lays it over its preset.
fn merged<'s>(stack: &'s Stack, allowances: &mut Vec<Allowance>) -> Result<DeTable<'s>> {
    let mut recipes: Vec<DeTable> = Vec::new();
    for (at, layer) in stack.layers.iter().enumerate() {
        let mut file = stack.parse(at)?;
        allowances.extend(allow::take_all(&mut file, stack)?);
        match recipes.get_mut(layer.depth) {
            Some(recipe) => {
                // Any file may have these, and they have been seen to.
                file.remove("version");
                file.remove("include");
                join(recipe, file, stack)?;
            }
            None => recipes.push(file),
        }
    }
    let mut root = DeTable::new();
    for recipe in recipes.into_iter().rev() {
        // Else two recipes would write to one folder.
        root.remove("output");
        root.remove("tex_root");
        merge(&mut root, recipe);
    }
    Ok(root)
}

/// Adds an included file. Neither overrides the other.
fn join<'i>(recipe: &mut DeTable<'i>, part: DeTable<'i>, stack: &Stack) -> Result<()> {
    for (key, value) in part {
        let name: &str = key.get_ref();
        let Some(earlier) = recipe.get_mut(name) else {
            recipe.insert(key, value);
            continue;
        };
        let earlier_span = earlier.span();
        let (DeValue::Table(inner), DeValue::Table(more)) = (earlier.get_mut(), value.into_inner()) else {
            let error = stack.place(key.span()).error(Code::NameClash, format!("`{name}` is given in two files"));
            return Err(error
                .and_at(&stack.place(earlier_span))
                .help("keep one; only a recipe over a `preset` overrides keys"));
        };
        join(inner, more, stack)?;
    }
    Ok(())
}

/// Lays a recipe over its preset.
fn merge<'i>(base: &mut DeTable<'i>, over: DeTable<'i>) {
    for (key, value) in over {
        let name: &str = key.get_ref();
        // One way of rounding replaces the other.
        match name {
            "digits" => base.remove("decimals"),
            "decimals" => base.remove("digits"),
            _ => None,
        };
        let span = value.span();
        match (base.get_mut(name).map(Spanned::get_mut), value.into_inner()) {
            (Some(DeValue::Table(inner)), DeValue::Table(more)) => merge(inner, more),
            (Some(DeValue::Table(inner)), from @ DeValue::String(_)) if name == "templates" => {
                inner.insert(Spanned::new(span.clone(), "from".into()), Spanned::new(span, from));
            }
            (_, value) => drop(base.insert(key, Spanned::new(span, value))),
        }
    }
}
