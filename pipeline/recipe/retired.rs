//! `[value]` sections that a built-in recipe no longer has, but that a recipe over it may still override by name.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

fn values<'t, 'i>(recipe: &'t mut DeTable<'i>) -> Option<&'t mut DeTable<'i>> {
    if let DeValue::Table(values) = recipe.get_mut("value")?.get_mut() { Some(values) } else { None }
}

/// The last of `recipes` is the built-in one. If another names a retired section, all of those come back.
pub fn restore<'i>(recipes: &mut [DeTable<'i>], mut retired: DeTable<'i>) {
    let replaced = retired.remove("replaces");
    let [overs @ .., preset] = recipes else { return };
    let (Some(old), Some(current)) = (values(&mut retired), values(preset)) else { return };
    let names_one = |over: &mut DeTable| over.keys().any(|name| old.contains_key(name.get_ref().as_ref()));
    if !overs.iter_mut().filter_map(values).any(names_one) {
        return;
    }
    for name in replaced.iter().filter_map(|names| names.get_ref().as_array()).flatten().map(Spanned::get_ref) {
        current.remove(name.as_str().expect("`replaces` lists names"));
    }
    current.extend(std::mem::take(old));
}
