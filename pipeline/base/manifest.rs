//! The list of what benchtex wrote into an output folder. `publish` keeps it; `read` uses it to skip those files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::disk;
use crate::base::limits::SMALL_FILE_BYTES;

/// benchtex's own folder within an output folder.
pub const STATE_FOLDER: &str = ".benchtex";
pub const FILE: &str = ".benchtex/manifest.json";
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub version: u32,
    /// The recipe that writes here, by its path from here.
    pub recipe: String,
    /// The hashes that each file may have: two while a build replaces it.
    pub files: BTreeMap<String, Vec<String>>,
    /// PDFs, with a hash of what each was compiled from.
    pub compiled: BTreeMap<String, String>,
}

impl Manifest {
    /// An absent or damaged manifest is an empty one: every file then counts as someone else's.
    pub fn load(folder: &Path) -> Self {
        let bytes = disk::read(&folder.join(FILE), SMALL_FILE_BYTES).ok();
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn files_in(folder: &Path) -> Vec<PathBuf> {
        let manifest = Self::load(folder);
        manifest.files.keys().chain(manifest.compiled.keys()).map(|name| folder.join(name)).collect()
    }
}

/// Line ends do not count, as git may change them.
pub fn hash(bytes: &[u8]) -> String {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    let mut start = 0;
    for at in memchr::memmem::find_iter(bytes, b"\r\n") {
        hasher.update(&bytes[start..at]);
        start = at + 1;
    }
    hasher.update(&bytes[start..]);
    format!("{:016x}", hasher.digest())
}
