//! From a source's `path` to its files, with the parts captured from their paths.

mod except;
pub mod folders;
mod missing;
mod once;
#[cfg(target_os = "linux")]
mod plain_walk;
mod route;
mod strays;
pub mod walk;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use regex::Regex;

use self::except::Except;
pub use self::once::each_once;
pub use self::strays::Strays;
use super::archive::{self, is_archive};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};
use crate::base::limits::FILE_BYTES;
use crate::base::manifest::Manifest;
use crate::base::pattern::regex;
use crate::base::{disk, paths};
use crate::frame::names::{natural_order, snake_case};
use crate::recipe::{Format, Source};

/// The parts captured from a path, by their names.
pub type Fields = IndexMap<String, Option<String>, foldhash::fast::RandomState>;

#[derive(Clone, Debug)]
pub struct Found {
    /// For a member of an archive, the archive's path and then its own.
    pub path: PathBuf,
    /// The path from the source's folder.
    pub name: String,
    pub fields: Fields,
    pub held: Option<Arc<Held>>,
    /// Its folder's listing or its archive says that it is a regular file, and no link.
    is_plain: bool,
}

/// A file that is in memory already.
#[derive(Debug)]
pub struct Held {
    /// The one that it is a member of, if any.
    pub archive: Option<PathBuf>,
    pub bytes: Vec<u8>,
}

impl Found {
    pub fn new(path: PathBuf, name: String) -> Self {
        Self { path, name, fields: Fields::default(), held: None, is_plain: false }
    }

    /// The file on disk that holds it.
    pub fn on_disk(&self) -> &Path {
        self.held.as_ref().and_then(|held| held.archive.as_ref()).unwrap_or(&self.path)
    }

    /// Its bytes, unpacked as they are read.
    pub fn content(&self) -> Result<Box<dyn Read + Send + '_>> {
        if let Some(held) = &self.held {
            return Ok(disk::unpacking(&self.name, &held.bytes[..]));
        }
        let (file, length) = if self.is_plain { disk::open_regular(&self.path) } else { disk::open(&self.path) }?;
        if length > FILE_BYTES {
            return Err(disk::too_large(&Place::path(&self.path), FILE_BYTES));
        }
        Ok(disk::unpacking(&self.name, file))
    }

    /// The wanted files in this archive, in order, each named by its path within it.
    fn members(&self, wanted: &dyn Fn(&str) -> bool, warnings: &mut Warnings) -> Result<Vec<Found>> {
        let mut members = IndexMap::new();
        for archive::Member { name, bytes } in archive::members(&self.path, wanted, warnings)? {
            let found = Found {
                path: self.path.join(&name),
                name: name.clone(),
                fields: self.fields.clone(),
                held: Some(Arc::new(Held { archive: Some(self.path.clone()), bytes })),
                is_plain: true,
            };
            if let Some(earlier) = members.insert(name, found) {
                let place = format_args!("{} in {}", earlier.name, self.name);
                warnings.case(Code::DuplicateRun, "an archive has a file twice, and the later counts", place);
            }
        }
        members.sort_by(|a, _, b, _| natural_order(a, b));
        Ok(members.into_values().collect())
    }

    /// Those of them that may hold data, each named from the folder that the archive is named from.
    pub fn data_members(&self, format: Option<Format>, warnings: &mut Warnings) -> Result<Vec<Found>> {
        let is_data = |name: &str| Strays::default().admit_path(name) && super::may_hold_data(format, name);
        let members = self.members(&is_data, warnings)?;
        Ok(members.into_iter().map(|member| member.under(&self.name)).collect())
    }

    /// The same file, named from the folder above `folder`.
    pub fn under(mut self, folder: &str) -> Self {
        if !folder.is_empty() {
            self.name = [folder, "/", &self.name].concat();
        }
        self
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

/// A glob whose `{name}` captures within a name, whose `{name:**}` captures across folders, and whose `{a,b}` is either.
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
            name if let Some(name) = name.strip_suffix(":**") => format!("(?<{}>.+?)", snake_case(name)),
            name => format!("(?<{}>[^/]+?)", snake_case(name)),
        },
        literal => regex::escape(literal),
    };
    regex(&format!("^{}$", pieces.find_iter(pattern).map(translate).collect::<String>()))
}

pub fn captured(regex: &Regex, text: &str) -> Option<Fields> {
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
        .chain(source.folders.folder.iter())
        .map(|pattern| glob(pattern))
        .chain(source.files.fields.iter().map(|fields| regex(fields)));
    let regexes: Vec<Regex> = regexes.collect::<Result<_>>()?;
    Ok(regexes.iter().flat_map(Regex::capture_names).flatten().map(String::from).collect())
}

/// The files under a folder, named by their paths within it, in order, less what benchtex wrote.
pub fn files_under(root: &Path, depth: usize, output: Option<&Path>, warnings: &mut Warnings) -> Result<Vec<Found>> {
    files_with(&Strays::default(), root, depth, output, warnings)
}

fn files_with(
    strays: &Strays,
    root: &Path,
    depth: usize,
    output: Option<&Path>,
    warnings: &mut Warnings,
) -> Result<Vec<Found>> {
    let root = paths::or_current(root);
    let output = output.map(paths::resolved);
    let is_output = |entry: &walkdir::DirEntry| {
        let named_alike = |output: &&PathBuf| output.file_name() == Some(entry.file_name());
        output.as_ref().filter(named_alike).is_some_and(|output| *output == paths::resolved(entry.path()))
    };
    let enter = |entry: &walkdir::DirEntry| {
        strays.admit(&entry.file_name().to_string_lossy(), entry.depth()) && !is_output(entry)
    };
    let entries = disk::walk_with_strays(root, depth, enter, warnings)?;
    let (folders, files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.file_type().is_dir());
    let folders = folders.iter().map(walkdir::DirEntry::path).chain([root]);
    let written: foldhash::HashSet<PathBuf> = folders.flat_map(Manifest::files_in).collect();
    let named = |entry: walkdir::DirEntry| {
        let is_plain = entry.file_type().is_file() && !entry.path_is_symlink();
        let path = entry.into_path();
        let name = paths::with_slashes(path.strip_prefix(root).unwrap_or(&path));
        let path = path.strip_prefix(".").map(Path::to_owned).unwrap_or(path);
        Found { is_plain, ..Found::new(path, name) }
    };
    let is_data = |entry: &walkdir::DirEntry| written.is_empty() || !written.contains(entry.path());
    let mut files: Vec<Found> = files.into_par_iter().filter(is_data).map(named).collect();
    files.par_sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(files)
}

/// Which of a folder's files are read if no pattern says: those with an extension of the format, or of any format.
/// A folder without such files gives all that are not known to be something else.
pub fn data_files(mut files: Vec<Found>, format: Option<Format>) -> Vec<Found> {
    let has_extension = |file: &Found| super::has_extension_of(format, &file.name);
    if files.iter().any(has_extension) {
        return files.into_par_iter().filter(has_extension).collect();
    }
    files.retain(|file| super::may_hold_data(format, &file.name));
    files
}

/// The files whose names `glob` matches, with what it captures.
fn select(files: Vec<Found>, glob: &Regex) -> Vec<Found> {
    let accept = |glob: &mut Regex, mut file: Found| {
        let fields = captured(glob, &file.name)?;
        if file.fields.is_empty() {
            file.fields = fields
        } else {
            file.fields.extend(fields)
        }
        Some(file)
    };
    files.into_par_iter().map_with(glob.clone(), accept).flatten_iter().collect()
}

/// Where a source's patterns start, and what they pass over.
struct Search<'a> {
    format: Option<Format>,
    folder: &'a Path,
    output: &'a Path,
}

impl Search<'_> {
    /// Where the part of a pattern before its wildcards leads, and what the names of files under it start with.
    fn start(&self, fixed: &str) -> (PathBuf, String) {
        let root = paths::join(self.folder, fixed);
        let prefix = if Path::new(fixed).is_absolute() {
            paths::relative(&root, self.folder)
        } else {
            paths::with_slashes(&paths::join(Path::new(""), fixed))
        };
        (root, prefix)
    }

    fn on_disk(&self, pattern: &str, warnings: &mut Warnings) -> Result<Vec<Found>> {
        let (fixed, wild) = split_at_wildcard(pattern, self.folder);
        let (root, prefix) = self.start(fixed);
        if !paths::or_current(&root).is_dir() {
            let exists = wild.is_empty() && root.symlink_metadata().is_ok();
            return Ok(if exists { vec![Found::new(root, prefix)] } else { Vec::new() });
        }
        let depth = if wild.is_empty() || wild.contains("**") { usize::MAX } else { wild.split('/').count() };
        let files = files_with(&Strays::spelt_in(wild)?, &root, depth, Some(self.output), warnings)?;
        let files = if wild.is_empty() { data_files(files, self.format) } else { select(files, &glob(wild)?) };
        Ok(files.into_par_iter().map(|file| file.under(&prefix)).collect())
    }

    fn in_archive(&self, archive: &Found, pattern: &str, warnings: &mut Warnings) -> Result<Vec<Found>> {
        if pattern.is_empty() {
            return Ok(data_files(archive.data_members(self.format, warnings)?, self.format));
        }
        let (glob, strays) = (glob(pattern)?, Strays::spelt_in(pattern)?);
        let folder = format!("{}/", pattern.trim_end_matches('/'));
        let is_in_folder = |name: &str| name.starts_with(&folder) && super::may_hold_data(self.format, name);
        let is_wanted = |name: &str| (glob.is_match(name) || is_in_folder(name)) && strays.admit_path(name);
        let members = archive.members(&is_wanted, warnings)?;
        let is_folder = members.iter().all(|member| is_in_folder(&member.name));
        let members = if is_folder { data_files(members, self.format) } else { select(members, &glob) };
        Ok(members.into_iter().map(|member| member.under(&archive.name)).collect())
    }

    /// A pattern enters an archive where one of its parts ends as the name of one does.
    fn matching(&self, pattern: &str, warnings: &mut Warnings) -> Result<Vec<Found>> {
        let found = self.on_disk(pattern, warnings)?;
        let parts: Vec<&str> = pattern.split('/').collect();
        let Some(last) = parts.iter().position(|part| is_archive(part)) else { return Ok(found) };
        // A folder may be named like an archive.
        if found.iter().any(|file| !is_archive(&file.name)) {
            return Ok(found);
        }
        let mut members = Vec::new();
        for archive in self.on_disk(&parts[..=last].join("/"), warnings)? {
            members.extend(self.in_archive(&archive, &parts[last + 1..].join("/"), warnings)?);
        }
        Ok(members)
    }
}

/// Whether a path on the command line is an archive, or leads into one.
pub fn enters_archive(path: &Path) -> bool {
    !path.is_dir() && path.ancestors().any(|start| is_archive(&start.to_string_lossy()) && !start.is_dir())
}

/// The files of such a path.
pub fn in_archive(path: &Path, format: Option<Format>, warnings: &mut Warnings) -> Result<Vec<Found>> {
    if !path.ancestors().any(Path::is_file) {
        disk::open(path)?;
    }
    Search { format, folder: Path::new(""), output: Path::new("") }.matching(&paths::with_slashes(path), warnings)
}

fn none_matches(noun: &str, pattern: &str, folder: &Path) -> Diagnostic {
    Diagnostic::new(Code::NoFiles, format!("no {noun} matches `{}`", paths::join(folder, pattern).display()))
        .help("paths start from the recipe's folder, or from `data`; `optional = true` allows none")
}

/// Applies a source's `except` and `fields`.
fn narrow(found: &mut Vec<Found>, source: &Source, except: &Except, warnings: &mut Warnings) -> Result<()> {
    let had_any = !found.is_empty();
    found.retain(|file| !except.covers(&file.name));
    except.warn_of_unmatched(warnings);
    if had_any && found.is_empty() && !source.files.optional {
        return Err(Diagnostic::new(Code::NoFiles, "`except` leaves no file").help("narrow it"));
    }
    if let Some(fields) = source.files.fields.as_deref().map(regex).transpose()? {
        for file in found {
            let unfit = || {
                Place::path(&file.path)
                    .error(Code::BadData, "this path does not match the source's `fields`")
                    .help("narrow `path`, or widen `fields`")
            };
            file.fields.extend(captured(&fields, &file.name).ok_or_else(unfit)?);
        }
    }
    Ok(())
}

pub fn source_files(source: &Source, folder: &Path, output: &Path, warnings: &mut Warnings) -> Result<Vec<Found>> {
    let search = Search { format: source.common.format, folder, output };
    let mut found: IndexMap<String, Found, foldhash::fast::RandomState> = IndexMap::default();
    for pattern in source.common.path.iter() {
        let files = search.matching(&pattern.replace('\\', "/"), warnings)?;
        if files.is_empty() && !source.files.optional {
            return Err(none_matches("file", pattern, folder));
        }
        found.extend(files.into_iter().map(|file| (file.name.clone(), file)));
    }
    let mut found = found.into_values().collect();
    narrow(&mut found, source, &Except::new(source)?, warnings)?;
    Ok(each_once(found, warnings))
}
