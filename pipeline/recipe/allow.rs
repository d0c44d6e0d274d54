//! `allow`: doubts and warnings that a recipe accepts, in one section or in all.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::layer::Stack;
use super::{HEADINGS, Recipe};
use crate::base::diagnostic::{Code, Diagnostic, Level, Place, Result, Warnings};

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
            .ok_or_else(|| place.error(Code::BadRecipe, "`allow` takes the codes of doubts and warnings"))?;
        let code = allowable(name).map_err(|error| error.at(&place))?;
        allowances.push(Allowance { code, section: section.clone() });
    }
    Ok(allowances)
}

/// The doubt or the warning of this name.
pub fn allowable(name: &str) -> Result<Code> {
    match Code::ALL.iter().find(|code| code.name() == name) {
        Some(code) if code.level() == Level::Error => Err(Diagnostic::new(
            Code::BadRecipe,
            format!("`{name}` is an error, and only doubts and warnings can be allowed"),
        )),
        Some(&code) => Ok(code),
        None => Err(Diagnostic::new(Code::UnknownName, format!("no doubt or warning has the code `{name}`"))
            .suggest(name, Code::allowable().map(Code::name))),
    }
}

impl Recipe {
    fn allows(&self, warning: &Diagnostic) -> bool {
        let covers = |allowance: &Allowance| {
            allowance.section.is_none() || warning.spans.iter().any(|place| place.section == allowance.section)
        };
        // A built-in recipe names what any data might have, and its user cannot change it.
        let is_built_in =
            |place: &Place| self.setting.layers.iter().any(|layer| layer.path.is_none() && layer.name == place.file);
        let is_spare_name = matches!(warning.code, Code::UnmatchedName | Code::UnfilledName)
            && warning.spans.first().is_some_and(is_built_in);
        is_spare_name || self.allowances.iter().any(|allowance| allowance.code == warning.code && covers(allowance))
    }

    /// The doubts and warnings that the recipe does not allow. A doubt that several sections meet is told once.
    pub fn unaccepted(&self, warnings: &Warnings) -> Vec<Diagnostic> {
        let mut told = foldhash::HashSet::default();
        let mut list = warnings.list();
        list.retain(|warning| {
            !self.allows(warning) && (warning.code.level() != Level::Doubt || told.insert(warning.message.clone()))
        });
        list
    }
}
