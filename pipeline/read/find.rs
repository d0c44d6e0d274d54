//! From a source's `path` to its files, with the parts captured from their paths.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use regex::Regex;

use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};
use crate::base::manifest::Manifest;
use crate::base::pattern::regex;
use crate::base::{disk, paths};
use crate::data::names::{natural_order, snake_case};
use crate::recipe::Source;
use rayon::prelude::*;

#[derive(Clone, Debug)]
pub struct Found {
    pub path: PathBuf,
    /// The path from the source's folder.
    pub name: String,
    pub fields: IndexMap<String, Option<String>>,
}

impl Found {
    pub fn new(path: PathBuf, name: String) -> Self {
        Self { path, name, fields: IndexMap::new() }
    }
}

/// The folder before a pattern's first wildcard, and the rest. A path that exists in `folder` has no wildcard.
pub fn split_at_wildcard<'a>(pattern: &'a str, folder: &Path) -> (&'a str, &'a str) {
    match pattern.find(['*', '?', '[', '{']) {
        Some(wildcard) if !paths::join(folder, pattern).exists() => {
            pattern.split_at(pattern[..wildcard].rfind('/').map_or(0, |slash| slash + 1))
        }
        _ => (pattern, ""),
    }
}

/// A glob whose `{name}` captures, and whose `{a,b}` is either.
pub fn glob(pattern: &str) -> Result<Regex> {
    let pieces = regex(r"\*\*/|\*\*|\[[^\]/]+\]|\{[^{}/]+\}|(?s:.)")?;
    let translate = |piece: regex::Match| match piece.as_str() {
        "**/" => "(?:.*/)?".to_owned(),
        "**" => ".*".to_owned(),
        "*" => "[^/]*".to_owned(),
        "?" => "[^/]".to_owned(),
        class if class.len() > 2 && class.starts_with('[') => class.replacen("[!", "[^", 1),
        braces if braces.len() > 2 && braces.starts_with('{') => match &braces[1..braces.len() - 1] {
            choices if choices.contains(',') => format!("(?:{})", regex::escape(choices).replace(',', "|")),
            name => format!("(?<{}>[^/]+?)", snake_case(name)),
        },
        literal => regex::escape(literal),
    };
    regex(&format!("^{}$", pieces.find_iter(pattern).map(translate).collect::<String>()))
}

fn captured(regex: &Regex, text: &str) -> Option<IndexMap<String, Option<String>>> {
    let captures = regex.captures(text)?;
    let field = |name: &str| (name.to_owned(), captures.name(name).map(|part| part.as_str().to_owned()));
    Some(regex.capture_names().flatten().map(field).collect())
}

/// The columns that a source takes from paths.
pub fn field_names(source: &Source) -> Result<Vec<String>> {
    let regexes = source
        .common
        .path
        .iter()
        .map(|pattern| glob(pattern))
        .chain(source.files.fields.iter().map(|fields| regex(fields)));
    let regexes: Vec<Regex> = regexes.collect::<Result<_>>()?;
    Ok(regexes.iter().flat_map(Regex::capture_names).flatten().map(String::from).collect())
}

/// The files under a folder by their paths within it, in order, less what benchtex wrote.
pub fn files_under(
    root: &Path,
    depth: usize,
    output: Option<&Path>,
    warnings: &mut Warnings,
) -> Result<Vec<(PathBuf, String)>> {
    let root = paths::or_current(root);
    let output = output.map(paths::resolved);
    let is_output = |entry: &walkdir::DirEntry| {
        let named_alike = |output: &&PathBuf| output.file_name() == Some(entry.file_name());
        output.as_ref().filter(named_alike).is_some_and(|output| *output == paths::resolved(entry.path()))
    };
    let entries = disk::walk(root, depth, |entry| !is_output(entry), warnings)?;
    let (folders, files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.file_type().is_dir());
    let folders = folders.iter().map(walkdir::DirEntry::path).chain([root]);
    let written: foldhash::HashSet<PathBuf> = folders.flat_map(Manifest::files_in).collect();
    let named = |path: PathBuf| {
        let name = paths::with_slashes(path.strip_prefix(root).unwrap_or(&path));
        (path.strip_prefix(".").map_or(path.clone(), Path::to_owned), name)
    };
    let mut files: Vec<_> =
        files.into_iter().map(walkdir::DirEntry::into_path).filter(|path| !written.contains(path)).map(named).collect();
    files.sort_by(|a, b| natural_order(&a.1, &b.1));
    Ok(files)
}

fn matching(
    pattern: &str,
    source: &Source,
    folder: &Path,
    output: &Path,
    warnings: &mut Warnings,
) -> Result<Vec<Found>> {
    let (fixed, wild) = split_at_wildcard(pattern, folder);
    let root = paths::join(folder, fixed);
    let prefix = if Path::new(fixed).is_absolute() {
        paths::relative(&root, folder)
    } else {
        paths::with_slashes(&paths::join(Path::new(""), fixed))
    };
    if !paths::or_current(&root).is_dir() {
        return Ok(Vec::from_iter(
            (wild.is_empty() && root.symlink_metadata().is_ok()).then(|| Found::new(root, prefix)),
        ));
    }
    let depth = if wild.is_empty() || wild.contains("**") { usize::MAX } else { wild.split('/').count() };
    let glob = Some(wild).filter(|wild| !wild.is_empty()).map(glob).transpose()?;
    let accept = |(path, within): (PathBuf, String)| {
        let fields = match &glob {
            Some(glob) => captured(glob, &within)?,
            None => super::has_extension_of(source.common.format, &within).then(IndexMap::new)?,
        };
        Some(Found { path, name: if prefix.is_empty() { within } else { format!("{prefix}/{within}") }, fields })
    };
    Ok(files_under(&root, depth, Some(output), warnings)?.into_iter().filter_map(accept).collect())
}

pub fn source_files(
    source: &Source,
    folder: &Path,
    output: &Path,
    keys: &[String],
    warnings: &mut Warnings,
) -> Result<Vec<Found>> {
    let mut found: IndexMap<String, Found> = IndexMap::new();
    for pattern in source.common.path.iter() {
        let files = matching(&pattern.replace('\\', "/"), source, folder, output, warnings)?;
        if files.is_empty() && !source.files.optional {
            let cause = format!("no file matches `{}`", paths::join(folder, pattern).display());
            return Err(Diagnostic::new(Code::NoFiles, cause)
                .help("paths start from the recipe's folder, or from `data`; `optional = true` allows none"));
        }
        found.extend(files.into_iter().map(|file| (file.name.clone(), file)));
    }
    if let Some(fields) = source.files.fields.as_deref().map(regex).transpose()? {
        for file in found.values_mut() {
            let unfit = || {
                Place::path(&file.path)
                    .error(Code::BadData, "this path does not match the source's `fields`")
                    .help("narrow `path`, or widen `fields`")
            };
            file.fields.extend(captured(&fields, &file.name).ok_or_else(unfit)?);
        }
    }
    Ok(each_once(found.into_values().collect(), keys, warnings))
}

/// Leaves out the further ways to a file that a link or two patterns reach. The way without a link is kept.
///
/// Ways that differ in a column of `keys` are all kept: `baseline` may be a link to `v1` on purpose.
pub fn each_once(found: Vec<Found>, keys: &[String], warnings: &mut Warnings) -> Vec<Found> {
    if found.len() < 2 {
        return found;
    }
    let real: Vec<PathBuf> = found.par_iter().map(|file| paths::resolved(&file.path)).collect();
    let mut ways: IndexMap<&PathBuf, Vec<usize>> = IndexMap::new();
    for (at, path) in real.iter().enumerate() {
        ways.entry(path).or_default().push(at);
    }
    let mut is_kept = vec![true; found.len()];
    for mut same in ways.into_values().filter(|same| same.len() > 1) {
        same.sort_by_cached_key(|&at| found[at].path.ancestors().filter(|path| path.is_symlink()).count());
        let kept = &found[same[0]];
        for &at in &same[1..] {
            let other = &found[at];
            is_kept[at] =
                keys.iter().map(|key| snake_case(key)).any(|key| other.fields.get(&key) != kept.fields.get(&key));
            let message = if is_kept[at] {
                "one file stands for two tools or benchmarks"
            } else {
                "a file is reached twice, and counts once"
            };
            warnings.case(Code::DuplicateRun, message, format_args!("{} is {}", other.name, kept.name));
        }
    }
    found.into_iter().zip(is_kept).filter_map(|(file, is_kept)| is_kept.then_some(file)).collect()
}
