//! The keys that say where a source's files are, so that later runs are found too, and no other file.

use std::path::Path;

use indexmap::IndexSet;
use toml::Table as Keys;

use super::Inventory;
use crate::base::paths;
use crate::init::cuts::{self, Segment};
use crate::init::draft::names;
use crate::read::find;

const MOST_EXCEPTIONS: usize = 20;
const SAMPLE_FILES: usize = 1000;
const WILDCARDS: [char; 6] = ['*', '?', '[', ']', '{', '}'];

/// Ends in `/`, or is empty.
fn shared_folder<'a>(files: &[&'a str]) -> &'a str {
    let mut folders = files[0].rmatch_indices('/').map(|(at, _)| &files[0][..=at]);
    folders.find(|folder| files.iter().all(|file| file.starts_with(folder))).unwrap_or("")
}

/// A path as `_file` has it, which is what `except` and `fields` are matched against.
pub fn as_named(path: &str) -> String {
    if !Path::new(path).is_absolute() {
        return path.to_owned();
    }
    let relative = paths::relative(Path::new(path), Path::new(""));
    if path.ends_with('/') && !relative.is_empty() { relative + "/" } else { relative }
}

/// Every file of these extensions in their folder.
fn by_extension(files: &[&str]) -> String {
    let folder = shared_folder(files);
    let depth = if files.iter().any(|file| file[folder.len()..].contains('/')) { "**/" } else { "" };
    let ending = |file: &&str| {
        let name = paths::base_name(file);
        name[paths::stem(name).len()..].to_owned()
    };
    let endings = Vec::from_iter(files.iter().map(ending).collect::<IndexSet<_>>());
    let ending = match &endings[..] {
        [only] => only.clone(),
        several if several.len() > 6 || several.contains(&String::new()) => String::new(),
        several => format!("{{{}}}", several.join(",")),
    };
    format!("{}{depth}*{ending}", folder.replace(WILDCARDS, "?"))
}

/// The files that a pattern may meet and that are not the source's.
fn strangers(files: &[&str], inventory: &Inventory) -> Vec<String> {
    let mut all = Vec::new();
    if !inventory.is_open {
        let folder = shared_folder(files);
        let depth = files.iter().map(|file| file[folder.len()..].split('/').count()).max().unwrap_or(1);
        let beside = find::files_under(Path::new(folder), depth, None, &mut Default::default()).unwrap_or_default();
        all.extend(beside.into_iter().map(|file| format!("{folder}{}", file.name)));
    } else if inventory.all_names.len() == files.len() {
        return all;
    }
    let own: foldhash::HashSet<&str> = files.iter().copied().collect();
    all.extend(inventory.all_names.iter().cloned());
    all.retain(|name| !own.contains(name.as_str()));
    all
}

/// `path`, and perhaps `except` and `fields`. `fields` has the column, if any, of each field of the paths.
pub fn keys(files: &[&str], fields: &[Option<String>], inventory: &Inventory) -> Keys {
    let segments = cuts::split(files);
    let has_columns = fields.iter().any(Option::is_some);
    let is_plain = |segment: &Segment| match segment {
        Segment::Fixed(text) => !text.contains(WILDCARDS),
        Segment::Field(field) => !field.texts.iter().any(|text| text.contains('/')),
    };
    let fits_braces = cuts::fits_braces(&segments) && segments.iter().all(is_plain);

    // Each pattern, and whether it gives the columns.
    let mut patterns = Vec::new();
    if fits_braces && files.len() > 1 {
        patterns.push((cuts::with_braces(&segments, fields), true));
    }
    if inventory.is_open || (files.len() > 1 && !fits_braces) {
        patterns.insert(if has_columns { patterns.len() } else { 0 }, (by_extension(files), false));
    }
    let strangers = strangers(files, inventory);
    let is_left_out = |name: &&String| inventory.left_out.0.values().any(|files| files.contains(name));
    let mut choices = Vec::new();
    for (pattern, gives_columns) in patterns {
        let Ok(glob) = find::glob(&pattern) else { continue };
        let taken: Vec<&String> = strangers.iter().filter(|name| glob.is_match(name)).collect();
        if taken.is_empty() || (inventory.is_open && taken.len() <= MOST_EXCEPTIONS && taken.iter().all(is_left_out)) {
            choices.push((pattern, gives_columns, taken));
        }
    }

    let mut keys = Keys::new();
    let best = choices.into_iter().min_by_key(|(.., taken)| !taken.is_empty());
    keys.insert("path".to_owned(), best.as_ref().map_or_else(|| names(files), |(pattern, ..)| pattern.as_str().into()));
    let (_, gives_columns, taken) = best.unwrap_or_default();
    if !taken.is_empty() {
        keys.insert("except".to_owned(), names(&taken.iter().map(|name| as_named(name)).collect::<Vec<_>>()));
    }
    if has_columns && !gives_columns {
        keys.insert("fields".to_owned(), fields_regex(files, &segments, fields).into());
    }
    keys
}

fn fields_regex(files: &[&str], segments: &[Segment], fields: &[Option<String>]) -> String {
    let folder = shared_folder(files);
    let regex = cuts::as_regex(segments, fields).replacen(&regex::escape(folder), &regex::escape(&as_named(folder)), 1);
    format!("^{regex}$")
}

/// Keys for a part of very many files: those with some values of the field that has most, so that the rest stay crossed.
pub fn keys_of_sample(files: &[&str], fields: &[Option<String>]) -> Option<Keys> {
    if files.len() < SAMPLE_FILES * 5 {
        return None;
    }
    let segments = cuts::split(files);
    let (field, values) = cuts::fields(&segments)
        .map(|field| (field, field.texts.iter().collect::<IndexSet<_, foldhash::fast::RandomState>>()))
        .max_by_key(|(_, values)| values.len())?;
    let step = files.len() / SAMPLE_FILES;
    let is_chosen = |text: &&str| values.get_index_of(text).is_some_and(|at| at % step == 0);
    let chosen: Vec<&str> =
        files.iter().zip(&field.texts).filter(|(_, text)| is_chosen(text)).map(|(file, _)| *file).collect();
    let mut keys = Keys::from_iter([("path".to_owned(), names(&chosen))]);
    if fields.iter().any(Option::is_some) {
        keys.insert("fields".to_owned(), fields_regex(files, &segments, fields).into());
    }
    Some(keys)
}
