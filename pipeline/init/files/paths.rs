//! The keys that say where a source's files are, so that later runs are found too, and no other file.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use toml::Table as Keys;

use super::Inventory;
use crate::base::paths;
use crate::init::cuts::{self, Segment};
use crate::init::toml_text::names;
use crate::read::find;

const MOST_EXCEPTIONS: usize = 20;
/// More folders get one pattern for all, if that meets no other.
const MOST_LISTED: usize = 6;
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

fn named_folders(inventory: &Inventory) -> foldhash::HashSet<&str> {
    if inventory.is_open { inventory.arguments.iter().map(String::as_str).collect() } else { Default::default() }
}

fn folder_among<'a>(folders: &foldhash::HashSet<&str>, file: &'a str) -> Option<&'a str> {
    file.match_indices('/').map(|(at, _)| &file[..at]).find(|folder| folders.contains(folder))
}

/// A pattern for each folder of the command line, which meets nothing beside those.
fn by_argument(files: &[&str], inventory: &Inventory) -> Vec<String> {
    let named = named_folders(inventory);
    let mut parts: IndexMap<Option<&str>, Vec<&str>> = IndexMap::new();
    for file in files {
        parts.entry(folder_among(&named, file)).or_default().push(file);
    }
    parts.values().map(|files| by_extension(files)).collect()
}

/// The files that some patterns may meet and that are not the source's.
fn strangers(patterns: &[String], files: &[&str], inventory: &Inventory) -> Vec<String> {
    // The inventory knows all that is in these.
    let named = named_folders(inventory);
    let mut all = if inventory.all_names.len() > files.len() { inventory.all_names.clone() } else { Vec::new() };
    for pattern in patterns {
        let (folder, rest) = find::split_at_wildcard(pattern, Path::new(""));
        if !named.contains("") && folder_among(&named, folder).is_none() {
            let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
            let Ok(beside) = find::files_under(Path::new(folder), depth, None, &mut Default::default()) else {
                continue;
            };
            let names = beside.into_iter().map(|file| format!("{folder}{}", file.name));
            all.extend(names.filter(|name| folder_among(&named, name).is_none()));
        }
    }
    let own: foldhash::HashSet<&str> = files.iter().copied().collect();
    all.retain(|name| !own.contains(name.as_str()));
    all
}

/// The choices of patterns, the best first, each with whether it gives the columns.
fn choices(
    files: &[&str],
    segments: &[Segment],
    fields: &[Option<String>],
    inventory: &Inventory,
) -> Vec<(Vec<String>, bool)> {
    let is_plain = |segment: &Segment| match segment {
        Segment::Fixed(text) => !text.contains(WILDCARDS),
        Segment::Field(field) => !field.texts.iter().any(|text| text.contains('/')),
    };
    let fits_braces = cuts::fits_braces(segments) && segments.iter().all(is_plain);
    let mut choices = Vec::new();
    if fits_braces && files.len() > 1 {
        choices.push((vec![cuts::with_braces(segments, fields)], true));
    }
    if inventory.is_open || (files.len() > 1 && !fits_braces) {
        let place = if fields.iter().any(Option::is_some) { choices.len() } else { 0 };
        let is_short = inventory.is_open && inventory.arguments.len() <= MOST_LISTED;
        choices
            .insert(place, (if is_short { by_argument(files, inventory) } else { vec![by_extension(files)] }, false));
    }
    if inventory.is_open && inventory.arguments.len() > MOST_LISTED {
        choices.push((by_argument(files, inventory), false));
    }
    choices
}

/// `path`, and perhaps `except` and `fields`. `fields` has the column, if any, of each field of the paths.
pub fn keys(files: &[&str], fields: &[Option<String>], inventory: &Inventory) -> Keys {
    let segments = cuts::split(files);
    let has_columns = fields.iter().any(Option::is_some);
    let is_left_out = |name: &String| inventory.left_out.0.values().any(|files| files.contains(name));
    let mut best = None;
    for (patterns, gives_columns) in choices(files, &segments, fields, inventory) {
        let Ok(globs) = patterns.iter().map(|one| find::glob(one)).collect::<Result<Vec<_>, _>>() else { continue };
        let mut taken = strangers(&patterns, files, inventory);
        taken.retain(|name| globs.iter().any(|glob| glob.is_match(name)));
        if taken.is_empty() {
            best = Some((patterns, gives_columns, taken));
            break;
        }
        if best.is_none() && inventory.is_open && taken.len() <= MOST_EXCEPTIONS && taken.iter().all(is_left_out) {
            best = Some((patterns, gives_columns, taken));
        }
    }

    let mut keys = Keys::new();
    keys.insert("path".to_owned(), best.as_ref().map_or_else(|| names(files), |(pattern, ..)| names(pattern)));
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
