//! A run's tree, as a folder or a zip file: the log and the source lines of each folder in it.

use std::io::BufReader;
use std::path::Path;
use std::sync::atomic::Ordering;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::metrics::Log;
use crate::base::diagnostic::{Code, Place, Result, Warnings};
use crate::base::limits::{ARCHIVE_BYTES, SMALL_FILE_BYTES};
use crate::base::paths::folder_of;
use crate::base::{disk, paths};
use crate::read::FILES_READ;
use crate::read::file::split_at_bytes;

const LOG: &str = "metrics.log";
const SOURCE_ENDINGS: [&str; 5] = [".cu", ".cuh", ".cl", ".h", ".hpp"];

#[derive(Debug, Default)]
pub struct Folder {
    pub source_lines: usize,
    pub log: Option<Box<Log>>,
}

/// Folders by their paths within the tree.
pub type Tree = IndexMap<String, Folder, foldhash::fast::RandomState>;

pub fn is_wanted(file_name: &str) -> bool {
    file_name == LOG || SOURCE_ENDINGS.iter().any(|ending| file_name.ends_with(ending))
}

impl Folder {
    /// What one file adds to its folder. `shown` is its path for errors.
    pub fn of_file(shown: &str, bytes: &[u8]) -> Result<Self> {
        FILES_READ.fetch_add(1, Ordering::Relaxed);
        if shown.ends_with(LOG) {
            return Ok(Self { source_lines: 0, log: Some(Log::parse(bytes, shown)?.into()) });
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let lines = split_at_bytes(&text, memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()));
        let ends_in_a_sign = |line: &str| line.as_bytes().last().is_some_and(u8::is_ascii_graphic);
        let source_lines = lines.filter(|line| ends_in_a_sign(line) || !line.trim_end().is_empty()).count();
        Ok(Self { source_lines, log: None })
    }

    pub fn add(&mut self, more: Self) {
        self.source_lines += more.source_lines;
        self.log = more.log.or(self.log.take());
    }
}

fn add(tree: &mut Tree, file: &str, more: Folder) {
    tree.entry(folder_of(file).to_owned()).or_default().add(more);
}

fn from_folder(root: &Path, warnings: &mut Warnings) -> Result<Tree> {
    #[cfg(target_os = "linux")]
    if let Some(tree) = super::plain_tree::read(paths::or_current(root)) {
        return Ok(tree);
    }
    let mut entries = disk::walk(
        root,
        usize::MAX,
        |entry| entry.file_type().is_dir() || is_wanted(&entry.file_name().to_string_lossy()),
        warnings,
    )?;
    entries.retain(|entry| !entry.file_type().is_dir());
    let read = |path: &Path| Folder::of_file(&path.to_string_lossy(), &disk::read(path, SMALL_FILE_BYTES)?);
    let measured: Vec<Result<Folder>> = entries.par_iter().map(|entry| read(entry.path())).collect();
    if let Some(error) =
        measured.iter().filter_map(|result| result.as_ref().err()).min_by_key(|error| error.to_string())
    {
        return Err(error.clone());
    }
    let mut tree = Tree::default();
    let start = paths::with_slashes(paths::or_current(root)).len();
    for (entry, folder) in entries.iter().zip(measured) {
        add(
            &mut tree,
            paths::with_slashes(entry.path()).get(start..).unwrap_or_default().trim_start_matches('/'),
            folder?,
        );
    }
    Ok(tree)
}

fn from_zip(path: &Path) -> Result<Tree> {
    let damaged = |error: zip::result::ZipError| {
        Place::path(path).error(Code::BadData, format!("cannot read this zip file: {error}"))
    };
    let mut archive = zip::ZipArchive::new(BufReader::new(disk::open(path)?.0)).map_err(damaged)?;
    let mut tree = Tree::default();
    let mut bytes = Vec::new();
    let mut unpacked = 0;
    let own_folder = format!("{}/", paths::stem(&paths::with_slashes(path)));
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let name = name.trim_start_matches("./");
        if name.split('/').any(|part| disk::is_stray(part) && part != "..") || !is_wanted(paths::base_name(name)) {
            continue;
        }
        let inner = path.join(name.trim_start_matches('/'));
        if entry.size() > SMALL_FILE_BYTES {
            return Err(disk::too_large(&Place::path(&inner), SMALL_FILE_BYTES));
        }
        bytes.clear();
        disk::read_limited(entry, &inner, SMALL_FILE_BYTES, &mut bytes)?;
        unpacked += bytes.len() as u64;
        if unpacked > ARCHIVE_BYTES {
            return Err(disk::too_large(&Place::path(path), ARCHIVE_BYTES));
        }
        add(
            &mut tree,
            name.strip_prefix(&own_folder).unwrap_or(name),
            Folder::of_file(&inner.to_string_lossy(), &bytes)?,
        );
    }
    Ok(tree)
}

pub fn read(path: &Path, warnings: &mut Warnings) -> Result<Tree> {
    let mut tree = if paths::or_current(path).is_dir() { from_folder(path, warnings)? } else { from_zip(path)? };
    tree.sort_unstable_keys();
    Ok(tree)
}
