//! Sorting the flat keys of sources, tables and figures into the structs that take them.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::figure::{self, KINDS, KindEntry};
use super::keys::Group;
use super::layer::Stack;
use super::source::SOURCE_GROUPS;
use super::{Display, Setting, TableLayout};
use crate::base::diagnostic::{Code, Result};

pub const TABLE_GROUPS: [Group; 2] = [Group::of::<Display>("display"), Group::of::<TableLayout>("layout")];

pub fn sections(root: &mut DeTable, stack: &Stack, setting: &Setting) -> Result<()> {
    for heading in ["source", "table", "figure"] {
        let Some(DeValue::Table(sections)) = root.get_mut(heading).map(Spanned::get_mut) else { continue };
        for (name, section) in sections.iter_mut() {
            let DeValue::Table(keys) = section.get_mut() else { continue };
            let flat = Flat { keys: std::mem::take(keys), span: name.span(), stack };
            *keys = match heading {
                "source" => flat.split(&SOURCE_GROUPS)?,
                "table" => flat.split(&TABLE_GROUPS)?,
                _ => flat.split_figure(setting)?,
            };
        }
    }
    Ok(())
}

/// A section as it is written.
struct Flat<'a, 'i> {
    keys: DeTable<'i>,
    /// Its heading, where a missing key is reported.
    span: Range<usize>,
    stack: &'a Stack,
}

fn nest<'i>(outer: &mut DeTable<'i>, field: &'static str, inner: DeTable<'i>, span: &Range<usize>) {
    outer.insert(Spanned::new(span.clone(), field.into()), Spanned::new(span.clone(), DeValue::Table(inner)));
}

impl<'i> Flat<'_, 'i> {
    /// Moves each group's keys into a table of its own.
    fn take(&mut self, groups: &[Group]) -> DeTable<'i> {
        let mut grouped = DeTable::new();
        for group in groups {
            let taken = (group.keys)().iter().filter_map(|&key| self.keys.remove_entry(key)).collect();
            nest(&mut grouped, group.field, taken, &self.span);
        }
        grouped
    }

    fn refuse_rest(&self, groups: &[Group]) -> Result<()> {
        let Some(key) = self.keys.keys().next() else { return Ok(()) };
        let known = groups.iter().flat_map(|group| (group.keys)());
        let error = self.stack.place(key.span()).error(Code::UnknownName, format!("unknown key `{}`", key.get_ref()));
        Err(error.suggest(key.get_ref(), known))
    }

    fn split(mut self, groups: &[Group]) -> Result<DeTable<'i>> {
        let grouped = self.take(groups);
        self.refuse_rest(groups)?;
        Ok(grouped)
    }

    fn take_kind(&mut self, setting: &Setting) -> Result<&'static KindEntry> {
        let names = || KINDS.iter().map(|entry| entry.names[0]).collect::<indexmap::IndexSet<_>>();
        let Some(given) = self.keys.remove("kind") else {
            return Err(self
                .stack
                .place(self.span.clone())
                .error(Code::BadRecipe, "missing key `kind`")
                .suggest("", names()));
        };
        let place = self.stack.place(given.span());
        let name = given.get_ref().as_str().unwrap_or("");
        let mut named = KINDS.iter().filter(|entry| entry.names.contains(&name)).peekable();
        if named.peek().is_none() {
            return Err(place.error(Code::UnknownName, format!("unknown choice `{name}`")).suggest(name, names()));
        }
        let from = self.keys.get("from").and_then(|from| from.get_ref().as_str());
        let is_comparison = from.is_some_and(|from| setting.find(&["compare", from]).is_some());
        named
            .find(|entry| is_comparison || !entry.of_comparison)
            .ok_or_else(|| place.error(Code::BadRecipe, "this kind of figure needs the name of a [compare] in `from`"))
    }

    fn split_figure(mut self, setting: &Setting) -> Result<DeTable<'i>> {
        let kind = self.take_kind(setting)?;
        let mut grouped = self.take(&figure::COMMON);
        nest(&mut grouped, "kind", self.take(&[kind.group]), &self.span);

        // Keys of other kinds get a warning later.
        for key in KINDS.iter().flat_map(|other| (other.group.keys)()) {
            self.keys.remove(*key);
        }
        self.refuse_rest(&[&figure::COMMON[..], &[kind.group]].concat())?;
        Ok(grouped)
    }
}
