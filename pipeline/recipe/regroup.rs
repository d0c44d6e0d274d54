//! Sorting the flat keys of sections into the structs that take them.

use std::ops::Range;

use indexmap::IndexSet;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::figure::entries::{COMMON, ESTIMATION, KINDS, KindEntry, LAYER, OF_LAYER, PARTS, Usage, all_figure_keys};
use super::keys::Group;
use super::layer::Stack;
use super::source::{SOURCE_GROUPS, STATEMENTS};
use super::{Compare, Consolidate, Display, Setting, TableLayout, TablePage, ValueSpec, View};
use crate::base::diagnostic::{Code, Place, Result};

pub const TABLE_GROUPS: [Group; 4] =
    [Group::of::<Display>("display"), STATEMENTS, Group::of::<TableLayout>("layout"), Group::of::<TablePage>("page")];

pub fn sections(root: &mut DeTable, stack: &Stack, setting: &Setting) -> Result<()> {
    for heading in ["source", "table", "figure", "consolidate", "view", "value", "compare"] {
        let Some(DeValue::Table(sections)) = root.get_mut(heading).map(Spanned::get_mut) else { continue };
        for (name, section) in sections.iter_mut() {
            let DeValue::Table(keys) = section.get_mut() else { continue };
            let flat = Flat { keys: std::mem::take(keys), span: name.span(), stack };
            *keys = match heading {
                "source" => flat.split_source()?,
                "table" => flat.split(&TABLE_GROUPS)?,
                "figure" => flat.split_figure(setting)?,
                "consolidate" => flat.nest_statements(Group::of::<Consolidate>(heading))?,
                "view" => flat.nest_statements(Group::of::<View>(heading))?,
                "value" => flat.nest_statements(Group::of::<ValueSpec>(heading))?,
                _ => flat.nest_statements(Group::of::<Compare>(heading))?,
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

    fn refuse_others(&self, known: &IndexSet<&str>) -> Result<()> {
        let Some(key) = self.keys.keys().find(|key| !known.contains(&**key.get_ref())) else { return Ok(()) };
        let error = self.stack.place(key.span()).error(Code::UnknownName, format!("unknown key `{}`", key.get_ref()));
        Err(error.suggest(key.get_ref(), known))
    }

    fn split(mut self, groups: &[Group]) -> Result<DeTable<'i>> {
        self.refuse_others(&groups.iter().flat_map(|group| (group.keys)()).copied().collect())?;
        Ok(self.take(groups))
    }

    /// Each of its `files` may be a source itself.
    fn split_source(mut self) -> Result<DeTable<'i>> {
        if let Some(DeValue::Table(files)) = self.keys.get_mut("files").map(Spanned::get_mut) {
            for (name, file) in files.iter_mut() {
                if let DeValue::Table(keys) = file.get_mut() {
                    *keys = Flat { keys: std::mem::take(keys), span: name.span(), stack: self.stack }.split_source()?;
                }
            }
        }
        self.split(&SOURCE_GROUPS)
    }

    /// Leaves a section's `own` keys where they are.
    fn nest_statements(mut self, own: Group) -> Result<DeTable<'i>> {
        let own = (own.keys)().iter().filter(|&&key| key != STATEMENTS.field);
        self.refuse_others(&own.chain((STATEMENTS.keys)()).copied().collect())?;
        let statements = self.take(&[STATEMENTS]);
        self.keys.extend(statements);
        Ok(self.keys)
    }

    /// The entries of the kind that is asked for, among those that may stand here.
    fn take_kind(&mut self, may_stand: fn(&KindEntry) -> bool) -> Result<(Vec<&'static KindEntry>, Place)> {
        let possible = || KINDS.iter().filter(|entry| may_stand(entry));
        let names = || possible().map(|entry| entry.name).collect::<IndexSet<_>>();
        let given = self.keys.remove("kind");
        let place = self.stack.place(given.as_ref().map_or(self.span.clone(), Spanned::span));
        let name = match &given {
            Some(given) => given.get_ref().as_str().unwrap_or(""),
            None if self.keys.contains_key(PARTS) => PARTS,
            None => return Err(place.error(Code::BadRecipe, "missing key `kind`").suggest("", names())),
        };
        let named: Vec<&KindEntry> = possible().filter(|entry| entry.name == name).collect();
        if !named.is_empty() {
            return Ok((named, place));
        }
        Err(match KINDS.iter().find(|entry| entry.name == name).map(|entry| entry.usage) {
            Some(Usage::Layer) => place
                .error(Code::BadRecipe, format!("`{name}` is a kind of layer"))
                .help("write it in a [[figure.NAME.layer]] under a figure of another kind"),
            Some(_) => place
                .error(Code::BadRecipe, format!("`{name}` cannot be a layer"))
                .help("make it the figure's own kind, or a subfigure with `parts`"),
            None => place.error(Code::UnknownName, format!("unknown choice `{name}`")).suggest(name, names()),
        })
    }

    /// A layer's groups of keys, and those of its kind.
    fn take_layer(&mut self, kind: &KindEntry, groups: &[Group]) -> Spanned<DeValue<'i>> {
        let mut layer = self.take(groups);
        nest(&mut layer, "kind", self.take(&[kind.group]), &self.span);
        let name = Spanned::new(self.span.clone(), DeValue::String(kind.group.field.into()));
        layer.insert(Spanned::new(self.span.clone(), "kind_name".into()), name);
        Spanned::new(self.span.clone(), DeValue::Table(layer))
    }

    fn split_layer(mut self, figure: &DeTable<'i>) -> Result<Spanned<DeValue<'i>>> {
        let (named, _) = self.take_kind(KindEntry::may_be_layer)?;
        let kind = named[0];
        self.refuse_others(&kind.layer_keys())?;
        for (key, value) in figure.iter().filter(|(key, _)| kind.inherits.contains(&&**key.get_ref())) {
            self.keys.entry(key.clone()).or_insert_with(|| value.clone());
        }
        Ok(self.take_layer(kind, &[&OF_LAYER[..], &[ESTIMATION]].concat()))
    }

    fn take_further_layers(&mut self) -> Result<Vec<Spanned<DeValue<'i>>>> {
        let Some(given) = self.keys.remove(LAYER) else { return Ok(Vec::new()) };
        let misshapen = || {
            let error = self.stack.place(given.span()).error(Code::BadRecipe, "`layer` must be a list of tables");
            error.help("start each with two brackets: [[figure.NAME.layer]]")
        };
        let mut layers = Vec::new();
        for layer in given.get_ref().as_array().ok_or_else(misshapen)? {
            let keys = layer.get_ref().as_table().ok_or_else(misshapen)?.clone();
            layers.push(Flat { keys, span: layer.span(), stack: self.stack }.split_layer(&self.keys)?);
        }
        Ok(layers)
    }

    fn split_figure(mut self, setting: &Setting) -> Result<DeTable<'i>> {
        let (named, place) = self.take_kind(|entry| entry.usage != Usage::Layer)?;
        let from = self.keys.get("from").and_then(|from| from.get_ref().as_str());
        let is_comparison = from.is_some_and(|from| setting.find(&["compare", from]).is_some());
        let kind =
            named.into_iter().find(|entry| is_comparison || entry.usage != Usage::Comparison).ok_or_else(|| {
                place.error(Code::BadRecipe, "this kind of figure needs the name of a [compare] in `from`")
            })?;

        // Keys of other kinds get a warning later.
        let (own, all) = (kind.figure_keys(), all_figure_keys());
        let keys = std::mem::take(&mut self.keys).into_iter();
        self.keys = keys.filter(|(key, _)| own.contains(&**key.get_ref()) || !all.contains(&**key.get_ref())).collect();
        self.refuse_others(&own)?;
        let spanned = |text: &'static str| Spanned::new(self.span.clone(), text.into());
        if kind.group.field == PARTS {
            // Its parts have the rows.
            self.keys.insert(spanned("from"), Spanned::new(self.span.clone(), DeValue::String("".into())));
        }
        let key = spanned("layers");
        let further = self.take_further_layers()?;
        // The kind comes first, as a scatter plot has a `limit` of its own.
        let layers = [self.take_layer(kind, &[ESTIMATION])].into_iter().chain(further).collect();
        let mut grouped = self.take(&COMMON);
        grouped.insert(key, Spanned::new(self.span.clone(), DeValue::Array(layers)));
        Ok(grouped)
    }
}
