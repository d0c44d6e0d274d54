//! A source in the making: its files, its keys so far, and what is in doubt about it.

use toml::{Table as Keys, Value};

use super::question::Question;
use super::toml_text::{lines, texts};
use crate::base::diagnostic::{Result, Warnings};
use crate::frame::Table;
use crate::read::find::Found;
use crate::read::{self, Request};
use crate::recipe::{Format, Names, Source};

pub struct Draft {
    pub format: Format,
    pub files: Vec<Found>,
    /// All but `format` and those that say where the files are.
    pub keys: Keys,
    /// The columns that keys, headers or sheets give, and that are named only once their role is known.
    pub unnamed: Vec<String>,
    /// Columns that say nothing of the experiment's design.
    pub passed_over: Vec<String>,
    pub notes: Vec<String>,
    pub questions: Vec<Question>,
    /// Of a log, for the user to choose from if `init` cannot.
    pub line_shapes: Vec<String>,
}

/// The source that a recipe with these keys has.
fn source(format: Format, keys: &Keys) -> Result<Source> {
    let text = format!("[source.s]\npath = '.'\nformat = '{format}'\n{}", lines(keys).join("\n"));
    let mut recipe = read::recipe_of(text)?;
    Ok(recipe.source.swap_remove("s").expect("the recipe has it"))
}

/// The same, reading every cell as text so that odd ones can be looked at.
pub fn verbatim_source(format: Format, keys: &Keys) -> Result<Source> {
    let mut source = source(format, keys)?;
    source.cells.text = Names(vec!["*".to_owned()]);
    Ok(source)
}

fn replace_in(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::String(text) => *text = text.replace(old, new),
        Value::Array(items) => {
            for item in items {
                replace_in(item, old, new);
            }
        }
        Value::Table(entries) => {
            for (_, entry) in entries.iter_mut() {
                replace_in(entry, old, new);
            }
        }
        _ => {}
    }
}

impl Draft {
    pub fn new(format: Format, files: Vec<Found>, keys: Keys) -> Self {
        Self {
            format,
            files,
            keys,
            unnamed: Vec::new(),
            passed_over: Vec::new(),
            notes: Vec::new(),
            questions: Vec::new(),
            line_shapes: Vec::new(),
        }
    }

    /// Some of its files, read in the same way.
    pub fn part(&self, files: Vec<Found>) -> Self {
        Self { unnamed: self.unnamed.clone(), ..Self::new(self.format, files, self.keys.clone()) }
    }

    /// Its files by the names that a build gives them, from which tools may take theirs.
    pub fn files_as_named(&self) -> Vec<Found> {
        let mut files = self.files.clone();
        for file in &mut files {
            file.name = super::as_named(&file.name);
        }
        files
    }

    pub fn names(&self) -> Vec<&str> {
        self.files.iter().map(|file| file.name.as_str()).collect()
    }

    pub fn source(&self) -> Result<Source> {
        source(self.format, &self.keys)
    }

    pub fn read(&self) -> Result<Table> {
        let source = verbatim_source(self.format, &self.keys)?;
        let request = Request::new(&source, &|_| false)?;
        let mut table = read::files(&request, &self.files, &mut Warnings::default())?.tables.swap_remove(0);
        table.columns.retain(|column| !self.passed_over.contains(&column.name));
        Ok(table)
    }

    pub fn texts(&self, key: &str) -> Vec<&str> {
        texts(&self.keys, key)
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.keys.insert(key.to_owned(), value.into());
    }

    /// Sets an entry of a key that is a map.
    pub fn set_entry(&mut self, key: &str, entry: &str, value: impl Into<Value>) {
        if let Value::Table(entries) = self.keys.entry(key).or_insert(Keys::new().into()) {
            entries.insert(entry.to_owned(), value.into());
        }
    }

    /// Adds to a key that is a list.
    pub fn add(&mut self, key: &str, item: &str) {
        if let Value::Array(items) = self.keys.entry(key).or_insert(Value::Array(Vec::new()))
            && !items.contains(&item.into())
        {
            items.push(item.into());
        }
    }

    /// Gives one of `unnamed` its name, in the key that makes it.
    pub fn rename(&mut self, old: &str, new: &str) {
        for (_, value) in self.keys.iter_mut() {
            replace_in(value, &format!("{{{old}}}"), &format!("{{{new}}}"));
        }
        let wide = self.keys.get_mut("wide").and_then(Value::as_table_mut);
        for (key, value) in wide.into_iter().flat_map(|wide| wide.iter_mut()) {
            match value {
                Value::Array(items) if key != "columns" => {
                    if let Some(item) = items.iter_mut().find(|item| item.as_str() == Some(old)) {
                        *item = new.into();
                    }
                }
                Value::String(name) if name == old => new.clone_into(name),
                _ => {}
            }
        }
        if let Some(Value::Table(units)) = self.keys.get_mut("units")
            && let Some(unit) = units.remove(old)
        {
            units.insert(new.to_owned(), unit);
        }
    }
}
