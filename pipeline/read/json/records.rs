//! `records`: the way from the top of a JSON text to its runs.

use serde_json::value::RawValue;

use super::{AllMembers, Document, Field};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits::NESTING;
pub use crate::read::log::records::POSITION;
use crate::recipe::{JsonOptions, Step};

/// A run that is a number or a text has it in this column.
pub const VALUE: &str = "value";

/// One run, with what the way to it says of it.
pub struct Run<'a, 'w> {
    pub value: &'a RawValue,
    pub outer: &'w [Field],
}

pub struct Walk<'a, 'w> {
    pub document: &'a Document<'a>,
    pub options: &'w JsonOptions,
    pub outer: Vec<Field>,
    pub visit: &'w mut dyn FnMut(Run<'a, '_>) -> Result<()>,
}

fn is_container(value: &RawValue) -> bool {
    value.get().starts_with(['{', '['])
}

impl<'a> Walk<'a, '_> {
    fn error(&self, value: &RawValue, cause: String) -> Diagnostic {
        self.document.file.error_at(self.document.line_of(value.get()), cause)
    }

    pub fn value(&mut self, value: &'a RawValue, steps: &[Step], depth: usize) -> Result<()> {
        if depth > NESTING {
            return Err(self.document.too_deep(self.document.line_of(value.get())));
        }
        let before = self.outer.len();
        match (value.get().as_bytes()[0], steps.first()) {
            (b'[', _) => self.array(value, steps, depth + 1)?,
            (b'{', Some(_)) => self.object(value, steps, depth + 1)?,
            (_, None) => (self.visit)(Run { value, outer: &self.outer })?,
            (_, Some(step)) => {
                let error = self.error(value, format!("there is no object here to look for `{}` in", step.written));
                return Err(error.help("correct `records`, or pass over its key with `skip_keys`"));
            }
        }
        self.outer.truncate(before);
        Ok(())
    }

    /// A step that is a number or in braces is about the array itself; any other is about each of its items.
    fn array(&mut self, array: &'a RawValue, steps: &[Step], depth: usize) -> Result<()> {
        let items: Vec<&RawValue> = self.document.parse(array.get())?;
        if let Some(index) = steps.first().and_then(|step| step.key.as_ref()?.parse::<usize>().ok()) {
            let absent = || self.error(array, format!("this array has no item {index}")).help("items count from 0");
            return self.value(items.get(index).ok_or_else(absent)?, &steps[1..], depth);
        }
        let own = steps.first().filter(|step| step.key.is_none());
        for (index, item) in items.into_iter().enumerate() {
            let before = self.outer.len();
            if let Some(name) = own.and_then(|step| step.column.as_ref()) {
                self.outer.push(Field::new(name, index.into()));
            } else if steps.is_empty() && !is_container(item) {
                self.outer.push(Field::new(POSITION, (index + 1).into()));
            }
            self.value(item, &steps[usize::from(own.is_some())..], depth)?;
            self.outer.truncate(before);
        }
        Ok(())
    }

    /// The members that a step leads to. A name that the file's path has filled in leads to that member alone.
    fn chosen(&self, object: &RawValue, members: &[(String, &'a RawValue)], step: &Step) -> Result<Vec<usize>> {
        let of_path = step.column.as_ref().and_then(|name| self.document.file.fields.get(name)?.as_ref());
        if let Some(key) = step.key.as_ref().or(of_path) {
            let found = members.iter().rposition(|(own, _)| own == key || *own == step.written);
            let quoted = |(own, _): &(String, _)| if own.contains('.') { format!("\"{own}\"") } else { own.clone() };
            let absent = || {
                self.error(object, format!("this object has no member `{key}`"))
                    .suggest(key, members.iter().map(quoted))
            };
            return Ok(vec![found.ok_or_else(absent)?]);
        }
        let mut chosen: Vec<usize> =
            (0..members.len()).filter(|&at| !self.options.skip_keys.contains(&members[at].0)).collect();
        // Beside objects and arrays, a number or a text describes them all.
        if chosen.iter().any(|&at| is_container(members[at].1)) {
            chosen.retain(|&at| is_container(members[at].1) || members[at].1.get() == "null");
        }
        Ok(chosen)
    }

    fn object(&mut self, object: &'a RawValue, steps: &[Step], depth: usize) -> Result<()> {
        let members = self.document.parse::<AllMembers>(object.get())?.0;
        let step = &steps[0];
        let chosen = self.chosen(object, &members, step)?;
        if self.options.inherit {
            for (at, (key, value)) in members.iter().enumerate() {
                let is_rival = step.key.is_none() && value.get().starts_with('{');
                if chosen.binary_search(&at).is_err() && !value.get().starts_with('[') && !is_rival {
                    self.document.flatten_member(key.clone(), value, &mut Vec::new(), &mut self.outer)?;
                }
            }
        }
        for at in chosen {
            let (key, value) = &members[at];
            let before = self.outer.len();
            if let Some(name) = step.column.as_ref().filter(|name| !self.document.file.fields.contains_key(*name)) {
                self.outer.push(Field::new(name, key.as_str().into()));
            }
            let is_unrun = value.get() == "null" && step.key.is_none();
            self.value(value, if is_unrun { &[] } else { &steps[1..] }, depth)?;
            self.outer.truncate(before);
        }
        Ok(())
    }
}
