//! From a recipe's files to a resolved recipe: merge, fill in parameters, read into structs, validate.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::layer::{Layer, Stack};
use super::{Recipe, Setting, params, regroup, setting, validate};
use crate::base::diagnostic::Result;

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
    let mut root = merged(&stack)?;

    let given: Vec<String> =
        overrides.params.iter().map(|(name, text)| params::as_toml(&root, name, text)).collect::<Result<_>>()?;
    for ((name, _), text) in overrides.params.iter().zip(&given) {
        params::set(&mut root, name, text)?;
    }
    params::fill_all(&mut root);

    let setting = Setting::new(&stack, &root, overrides);
    regroup::sections(&mut root, &stack, &setting)?;
    let deserializer = toml::de::Deserializer::from(Spanned::new(0..0, root));
    let mut recipe = Recipe::deserialize(deserializer).map_err(|error| stack.error(&error))?;
    recipe.setting = setting;
    setting::place_outputs(&mut recipe, overrides)?;
    validate::check(&recipe)?;
    Ok(recipe)
}

fn merged(stack: &Stack) -> Result<DeTable<'_>> {
    let mut root = DeTable::new();
    for layer in (0..stack.layers.len()).rev() {
        // Else two recipes would write to one folder.
        for own in ["output", "tex_root"] {
            root.remove(own);
        }
        merge(&mut root, stack.parse(layer)?);
    }
    Ok(root)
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
