//! An output folder, locked against other builds, in which files are replaced atomically.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Code, Diagnostic, Place, Result};
use crate::base::manifest::{self, Manifest, STATE_FOLDER};
use crate::base::{disk, paths};

pub const REPLACED: &str = ".benchtex/replaced";
const STAGING: &str = ".benchtex/staging";
const LOCK: &str = ".benchtex/lock";

pub struct Folder {
    pub root: PathBuf,
    /// The operating system releases it when the process ends, however it ends.
    lock: Option<fs::File>,
}

pub(super) fn attempt<T>(path: &Path, action: &str, result: std::io::Result<T>) -> Result<T> {
    result.map_err(|error| Diagnostic::io(path, action, &error))
}

fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), |parent| attempt(parent, "create the folder", fs::create_dir_all(parent)))
}

impl Folder {
    /// Waits for any other build in `root`.
    pub fn lock(root: &Path) -> Result<Self> {
        let mut folder = Self { root: paths::or_current(root).to_owned(), lock: None };
        let path = folder.own_path(LOCK)?;
        create_parent(&path)?;
        let lock =
            attempt(&path, "open the lock", fs::File::options().create(true).read(true).append(true).open(&path))?;
        match lock.lock() {
            Err(error) if error.kind() != std::io::ErrorKind::Unsupported => {
                return Err(Diagnostic::io(&path, "take the lock", &error));
            }
            _ => folder.lock = Some(lock),
        }
        folder.clear(STAGING)?;
        Ok(folder)
    }

    /// Refuses a path that a symbolic link leads out of the folder.
    pub fn check_within(&self, name: &str) -> Result<()> {
        let mut folders = Path::new(name)
            .ancestors()
            .skip(1)
            .filter(|within| !within.as_os_str().is_empty())
            .map(|within| self.root.join(within));
        match folders.find(|folder| {
            folder.is_symlink()
                && !(folder.exists() && paths::resolved(folder).starts_with(paths::resolved(&self.root)))
        }) {
            Some(link) => Err(Place::path(&link)
                .error(Code::UnsafePath, "this symbolic link leads out of the output folder")
                .help("remove it")),
            None => Ok(()),
        }
    }

    /// A path of benchtex's own, which must be no link.
    fn own_path(&self, name: &str) -> Result<PathBuf> {
        let path = self.root.join(name);
        self.check_within(name)?;
        if path.is_symlink() {
            Err(Place::path(&path).error(Code::UnsafePath, "this must not be a symbolic link").help("remove it"))
        } else {
            Ok(path)
        }
    }

    /// Removes one of benchtex's own folders, and gives its path.
    pub fn clear(&self, name: &str) -> Result<PathBuf> {
        let path = self.own_path(name)?;
        if path.exists() {
            attempt(&path, "remove it", fs::remove_dir_all(&path))?;
        }
        Ok(path)
    }

    /// An empty folder for LaTeX to work in.
    pub fn workshop(&self) -> Result<PathBuf> {
        let path = self.clear(&format!("{STATE_FOLDER}/latex"))?;
        attempt(&path, "create the folder", fs::create_dir_all(&path)).map(|()| path)
    }

    pub fn stage(
        &self,
        name: impl std::fmt::Display,
        fill: impl FnOnce(&mut fs::File) -> std::io::Result<()>,
    ) -> Result<PathBuf> {
        let path = self.root.join(format!("{STAGING}/{name}"));
        create_parent(&path)?;
        attempt(&self.root, "write here", fs::File::create(&path).and_then(|mut file| fill(&mut file))).map(|()| path)
    }

    pub fn put(&self, staged: &Path, name: &str) -> Result<()> {
        let path = self.root.join(name);
        create_parent(&path)?;
        attempt(&path, "replace it", fs::rename(staged, &path))
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.check_within(name)?;
        self.put(&self.stage("single", |file| file.write_all(bytes))?, name)
    }

    pub fn save_manifest(&self, manifest: &Manifest) -> Result<()> {
        self.write(manifest::FILE, &serde_json::to_vec_pretty(manifest).expect("a manifest is plain data"))
    }

    pub fn keep_copy(&self, name: &str) -> Result<()> {
        let path = self.root.join(name);
        if path.is_symlink() {
            return Ok(());
        }
        let mut copy = format!("{REPLACED}/{name}");
        let mut nth = 1;
        while self.root.join(&copy).symlink_metadata().is_ok() {
            nth += 1;
            copy = format!("{REPLACED}/{name}.{nth}");
        }
        self.write(&copy, &attempt(&path, "read it", fs::read(&path))?)
    }

    /// Removes a file, and the folders that this leaves empty.
    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.root.join(name);
        attempt(&path, "remove it", fs::remove_file(&path))?;
        for folder in path.ancestors().skip(1).take(name.matches('/').count()) {
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.lock.is_some() {
            self.clear(STAGING).ok();
        }
    }
}

/// Replaces one file atomically, unless it already has these bytes.
pub fn write_one(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.exists() && disk::read(path, u64::MAX >> 1)? == bytes {
        return Ok(());
    }
    create_parent(path)?;
    // A temporary file would otherwise be for its owner alone.
    let create = |temporary: &Path| fs::File::create_new(temporary);
    let written = tempfile::Builder::new().make_in(paths::or_current(path.parent().unwrap_or(path)), create).and_then(
        |mut file| {
            file.write_all(bytes)?;
            file.persist(path).map_err(|failure| failure.error)
        },
    );
    attempt(path, "write it", written).map(drop)
}
