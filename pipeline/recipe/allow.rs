//! `allow`: warnings that a recipe accepts, in one section or in all.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::layer::Stack;
use super::{HEADINGS, Recipe};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};

pub const KEY: &str = "allow";

#[derive(Debug)]
pub struct Allowance {
    code: Code,
    /// `None` for the whole recipe.
    section: Option<String>,
}

/// Takes every `allow` out of one file. They add to those of the other files, where any other key overrides.
pub fn take_all(file: &mut DeTable, stack: &Stack) -> Result<Vec<Allowance>> {
    let mut allowances = take(file, None, stack)?;
    for heading in HEADINGS {
        let Some(DeValue::Table(sections)) = file.get_mut(heading).map(Spanned::get_mut) else { continue };
        for (name, section) in sections.iter_mut() {
            if let DeValue::Table(keys) = section.get_mut() {
                allowances.extend(take(keys, Some(format!("{heading}.{}", name.get_ref())), stack)?);
            }
        }
    }
    Ok(allowances)
}

fn take(keys: &mut DeTable, section: Option<String>, stack: &Stack) -> Result<Vec<Allowance>> {
    let Some(given) = keys.remove(KEY) else { return Ok(Vec::new()) };
    let items = match given.get_ref() {
        DeValue::Array(items) => items.iter().collect(),
        _ => vec![&given],
    };
    let mut allowances = Vec::new();
    for item in items {
        let place = stack.place(item.span());
        let name = item
            .get_ref()
            .as_str()
            .ok_or_else(|| place.error(Code::BadRecipe, "`allow` takes the codes of warnings"))?;
        if Code::ERRORS.iter().any(|code| code.name() == name) {
            return Err(place.error(Code::BadRecipe, format!("`{name}` is an error, and only warnings can be allowed")));
        }
        let Some(&code) = Code::WARNINGS.iter().find(|code| code.name() == name) else {
            let error = place.error(Code::UnknownName, format!("no warning has the code `{name}`"));
            return Err(error.suggest(name, Code::WARNINGS.iter().map(|code| code.name())));
        };
        allowances.push(Allowance { code, section: section.clone() });
    }
    Ok(allowances)
}

impl Recipe {
    fn allows(&self, warning: &Diagnostic) -> bool {
        let covers = |allowance: &Allowance| {
            allowance.section.is_none() || warning.spans.iter().any(|place| place.section == allowance.section)
        };
        // A built-in recipe names what any data might have, and its user cannot change it.
        let is_built_in =
            |place: &Place| self.setting.layers.iter().any(|layer| layer.path.is_none() && layer.name == place.file);
        let is_spare_name = warning.code == Code::UnmatchedName && warning.spans.first().is_some_and(is_built_in);
        is_spare_name || self.allowances.iter().any(|allowance| allowance.code == warning.code && covers(allowance))
    }

    /// The warnings that the recipe does not allow.
    pub fn unaccepted(&self, warnings: &Warnings) -> Vec<Diagnostic> {
        warnings.list().into_iter().filter(|warning| !self.allows(warning)).collect()
    }
}
