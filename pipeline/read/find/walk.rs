//! Walking a tree of folders, on disk or in an archive, and reading its small files on the way.

use std::cell::RefCell;
use std::path::Path;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::Found;
use crate::base::diagnostic::{Result, Warnings};
use crate::base::disk;
use crate::base::paths::{self, folder_of};

/// Says where a walk goes, and what it keeps. Paths start from the walk's root.
pub trait Visitor: Sync {
    type Kept: Send;
    /// A longer file on disk is not read.
    const MOST_BYTES: u64;

    /// The folders above it have been entered.
    fn enters(&self, folder: &str) -> bool;
    fn wants(&self, file: &str) -> bool;
    /// `bytes` is `None` if the file was too long.
    fn keep(&self, file: &str, bytes: Option<&[u8]>) -> Result<Self::Kept>;
}

pub struct Folder<T> {
    /// Empty for the root.
    pub path: String,
    pub kept: Vec<T>,
}

impl<T> Folder<T> {
    pub(super) fn new(path: String) -> Self {
        Self { path, kept: Vec::new() }
    }
}

pub struct Tree<T> {
    /// All that were entered, in no fixed order.
    pub folders: Vec<Folder<T>>,
    /// A link may lead to one of them a second time.
    pub may_have_links: bool,
}

/// Folders by their paths, while their files are gathered.
struct Folders<T>(IndexMap<String, Folder<T>, foldhash::fast::RandomState>);

impl<T> Folders<T> {
    fn new() -> Self {
        Self(IndexMap::from_iter([(String::new(), Folder::new(String::new()))]))
    }

    fn add(&mut self, folder: &str) -> &mut Folder<T> {
        self.0.entry(folder.to_owned()).or_insert_with(|| Folder::new(folder.to_owned()))
    }

    /// Of several errors, that of the first file is reported.
    fn with(mut self, mut kept: Vec<(String, Result<T>)>) -> Result<Vec<Folder<T>>> {
        kept.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for (file, kept) in kept {
            self.add(folder_of(&file)).kept.push(kept?);
        }
        Ok(self.0.into_values().collect())
    }
}

pub fn is_archive(root: &Found) -> bool {
    !paths::or_current(&root.path).is_dir()
}

/// `root` is a folder or an archive.
pub fn tree<V: Visitor>(root: &Found, visitor: &V, warnings: &mut Warnings) -> Result<Tree<V::Kept>> {
    if is_archive(root) { in_archive(root, visitor, warnings) } else { on_disk(&root.path, visitor, warnings) }
}

fn on_disk<V: Visitor>(root: &Path, visitor: &V, warnings: &mut Warnings) -> Result<Tree<V::Kept>> {
    let root = paths::or_current(root);
    #[cfg(target_os = "linux")]
    if let Some(folders) = super::plain_walk::read(root, visitor) {
        return Ok(Tree { folders, may_have_links: false });
    }
    let within = |path: &Path| paths::with_slashes(path.strip_prefix(root).unwrap_or(path));
    let enter = |entry: &walkdir::DirEntry| !entry.file_type().is_dir() || visitor.enters(&within(entry.path()));
    let mut folders = Folders::new();
    let mut wanted = Vec::new();
    for entry in disk::walk_with_strays(root, usize::MAX, enter, warnings)? {
        let name = within(entry.path());
        if entry.file_type().is_dir() {
            folders.add(&name);
            continue;
        }
        if visitor.wants(&name) {
            wanted.push((name, entry.into_path()));
        }
    }
    let read = |name: &str, path: &Path| match disk::open(path)? {
        (_, length) if length > V::MOST_BYTES => visitor.keep(name, None),
        (file, length) => visitor.keep(name, Some(&disk::read_sized(file, path, length, V::MOST_BYTES)?)),
    };
    let kept = wanted.par_iter().map(|(name, path)| (name.clone(), read(name, path))).collect();
    Ok(Tree { folders: folders.with(kept)?, may_have_links: true })
}

fn in_archive<V: Visitor>(archive: &Found, visitor: &V, warnings: &mut Warnings) -> Result<Tree<V::Kept>> {
    let folders = RefCell::new(Folders::new());
    // An archive need not list the folders of its files.
    let is_wanted = |name: &str| {
        let mut folders = folders.borrow_mut();
        for (end, _) in name.match_indices('/') {
            let folder = &name[..end];
            if !folders.0.contains_key(folder) {
                if !visitor.enters(folder) {
                    return false;
                }
                folders.add(folder);
            }
        }
        !name.ends_with('/') && visitor.wants(name)
    };
    let keep = |file: Found| {
        let kept = visitor.keep(&file.name, file.held.as_ref().map(|held| &held.bytes[..]));
        (file.name, kept)
    };
    let kept = archive.members(&is_wanted, warnings)?.into_par_iter().map(keep).collect();
    Ok(Tree { folders: folders.into_inner().with(kept)?, may_have_links: false })
}
