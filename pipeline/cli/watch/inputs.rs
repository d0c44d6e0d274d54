//! Which folders to watch, and which changes in them are changes of an input.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::base::diagnostic::{Diagnostic, Warnings};
use crate::base::manifest::STATE_FOLDER;
use crate::base::{disk, paths};
use crate::read::find::Strays;
use crate::read::{self, find};
use crate::recipe::{FILE_NAME, Format, Recipe};

/// Which files under a folder are inputs.
enum Filter {
    All,
    Pattern(Regex, Strays),
    Extension(Option<Format>),
    /// A campaign's inputs all lie in its subfolders.
    InSubfolders,
}

/// A file or a folder that is read, whether it is there yet or not.
struct Root {
    path: PathBuf,
    filter: Filter,
    subfolders: BTreeSet<PathBuf>,
}

#[derive(Default)]
pub struct Inputs {
    /// Each folder to watch, and whether its subfolders are too.
    pub folders: BTreeMap<PathBuf, bool>,
    roots: Vec<Root>,
    /// The recipe's files, and the folder of templates.
    typed: Vec<PathBuf>,
    /// The outputs of the last build.
    pub written: Vec<PathBuf>,
}

impl Root {
    fn new(path: PathBuf, filter: Filter) -> Self {
        Self { path, filter, subfolders: BTreeSet::new() }
    }

    fn includes(&self, path: &Path) -> bool {
        // A folder on the way to it was made, moved or removed.
        if self.path.starts_with(path) {
            return true;
        }
        let Ok(within) = path.strip_prefix(&self.path) else { return false };
        let name = paths::with_slashes(within);
        let is_admitted = match &self.filter {
            Filter::Pattern(_, strays) => strays.admit_path(&name),
            _ => Strays::default().admit_path(&name),
        };
        if !is_admitted {
            return false;
        }
        // What is gone can no longer say whether it was a folder.
        path.is_dir()
            || self.subfolders.contains(path)
            || match &self.filter {
                Filter::All => true,
                Filter::Pattern(glob, _) => glob.is_match(&name),
                Filter::Extension(format) => read::has_extension_of(*format, &name),
                Filter::InSubfolders => name.contains('/'),
            }
    }
}

/// Whether standard output or standard error is redirected to this file.
#[cfg(unix)]
fn is_own_output(path: &Path) -> bool {
    let Ok(file) = rustix::fs::stat(path) else { return false };
    let streams = [rustix::fs::fstat(std::io::stdout()), rustix::fs::fstat(std::io::stderr())];
    streams.into_iter().flatten().any(|stream| (stream.st_dev, stream.st_ino) == (file.st_dev, file.st_ino))
}

#[cfg(not(unix))]
fn is_own_output(_: &Path) -> bool {
    false
}

impl Inputs {
    pub fn of(recipe: &Recipe) -> Self {
        let setting = &recipe.setting;
        let mut inputs = Self::default();
        for path in setting.layers.iter().filter_map(|layer| layer.path.as_deref()).chain(setting.templates_on_disk()) {
            inputs.add(path, Filter::All);
            inputs.typed.push(paths::resolved(path));
        }
        for (name, source) in &recipe.source {
            let folder = &setting.source_folders[name];
            for pattern in source.patterns() {
                let pattern = pattern.replace('\\', "/");
                let (fixed, wild) = find::split_at_wildcard(&pattern, folder);
                let filter = match source.common.format {
                    Some(Format::Gpurepair) => Filter::InSubfolders,
                    format if wild.is_empty() => Filter::Extension(format),
                    _ => match (find::glob(wild), Strays::spelt_in(wild)) {
                        (Ok(glob), Ok(strays)) => Filter::Pattern(glob, strays),
                        _ => Filter::All,
                    },
                };
                inputs.add(&paths::join(folder, fixed), filter);
            }
            if let Some(manual) = &source.gpurepair.manual {
                inputs.add(&paths::join(folder, manual), Filter::All);
            }
        }
        inputs
    }

    /// The mistake may be in the recipe at `start`, or in a file that it names.
    pub fn add_broken_recipe(&mut self, start: &Path, error: &Diagnostic) {
        self.add(
            &if paths::or_current(start).is_dir() { start.join(FILE_NAME) } else { start.to_owned() },
            Filter::All,
        );
        for place in &error.spans {
            self.add(Path::new(&place.file), Filter::All);
        }
    }

    /// Adds a path, and the targets of the links that it is or holds.
    fn add(&mut self, path: &Path, filter: Filter) {
        if path.is_symlink()
            && let (Some(folder), Some(name)) = (path.parent(), path.file_name())
        {
            // The link itself may be pointed elsewhere.
            self.watch(Root::new(paths::resolved(folder).join(name), Filter::All), false);
        }
        let mut root = Root::new(paths::resolved(path), filter);
        // The build reports a folder that cannot be listed.
        let entries = disk::walk(&root.path, usize::MAX, |_| true, &mut Warnings::default()).into_iter().flatten();
        for entry in entries {
            if entry.file_type().is_dir() {
                root.subfolders.insert(entry.into_path());
            } else if entry.path_is_symlink() && root.includes(entry.path()) {
                self.watch(Root::new(paths::resolved(entry.path()), Filter::All), false);
            }
        }
        self.watch(root, true);
    }

    /// Watches the nearest folder that exists, so that files and folders still to come are seen.
    fn watch(&mut self, root: Root, with_subfolders: bool) {
        if let Some(folder) = root.path.ancestors().find(|folder| folder.is_dir() && !folder.is_symlink()) {
            *self.folders.entry(folder.to_owned()).or_default() |= with_subfolders && folder == root.path;
        }
        self.roots.push(root);
    }

    /// Whether a person writes it, and no harness.
    pub fn is_typed(&self, path: &Path) -> bool {
        self.typed.iter().any(|typed| path.starts_with(typed))
    }

    pub fn include(&self, path: &Path) -> bool {
        let is_state = path.iter().any(|part| part == STATE_FOLDER || part == ".git");
        let is_written = self.written.iter().any(|written| written == path);
        !is_state && !is_written && !is_own_output(path) && self.roots.iter().any(|root| root.includes(path))
    }
}
