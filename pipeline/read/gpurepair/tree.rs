//! A run's tree, as a folder or a zip file: the log and the source lines of each folder in it.

use std::io::BufReader;
use std::path::Path;
use std::sync::atomic::Ordering;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::metrics::Log;
use crate::diagnostic::{Error, Place, Result, Warnings};
use crate::limits::{ARCHIVE_BYTES, SMALL_FILE_BYTES};
use crate::paths;
use crate::read::{FILES_READ, disk};

const LOG: &str = "metrics.log";
const SOURCE_ENDINGS: [&str; 5] = [".cu", ".cuh", ".cl", ".h", ".hpp"];

#[derive(Debug, Default)]
pub struct Folder {
    pub source_lines: usize,
    pub log: Option<Box<Log>>,
}

/// Folders by their paths within the tree.
pub type Tree = IndexMap<String, Folder, foldhash::fast::RandomState>;

fn is_wanted(file_name: &str) -> bool {
    file_name == LOG || SOURCE_ENDINGS.iter().any(|ending| file_name.ends_with(ending))
}

/// What one file adds to its folder.
fn measure(path: &Path, bytes: &[u8]) -> Result<Folder> {
    FILES_READ.fetch_add(1, Ordering::Relaxed);
    if path.as_os_str().as_encoded_bytes().ends_with(LOG.as_bytes()) {
        return Ok(Folder { source_lines: 0, log: Some(Log::parse(bytes, &path.to_string_lossy())?.into()) });
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let (mut start, mut source_lines) = (0, 0);
    for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]) {
        source_lines += usize::from(!text[start..end].trim_end().is_empty());
        start = end + 1;
    }
    Ok(Folder { source_lines, log: None })
}

fn add(tree: &mut Tree, file: &str, more: Folder) {
    let folder = tree.entry(file.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned()).or_default();
    folder.source_lines += more.source_lines;
    folder.log = more.log.or(folder.log.take());
}

fn from_folder(root: &Path, warnings: &mut Warnings) -> Result<Tree> {
    let mut entries = disk::walk(
        root,
        usize::MAX,
        |entry| entry.file_type().is_dir() || is_wanted(&entry.file_name().to_string_lossy()),
        warnings,
    )?;
    entries.retain(|entry| !entry.file_type().is_dir());
    let read = |bytes: &mut Vec<u8>, entry: &walkdir::DirEntry| {
        let path = entry.path();
        // The listing tells the type, which saves asking for it again.
        let file = if entry.file_type().is_file() {
            std::fs::File::open(path).map_err(|error| Error::io(path, "read it", &error))?
        } else {
            disk::open(path)?.0
        };
        bytes.clear();
        disk::read_limited(file, path, SMALL_FILE_BYTES, bytes)?;
        measure(path, bytes)
    };
    let measured: Vec<Result<Folder>> = entries.par_iter().map_init(|| Vec::with_capacity(1 << 16), read).collect();
    if let Some(error) =
        measured.iter().filter_map(|result| result.as_ref().err()).min_by_key(|error| error.to_string())
    {
        return Err(error.clone());
    }
    let (mut tree, start) = (Tree::default(), paths::with_slashes(paths::or_current(root)).len());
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
    let damaged = |error: zip::result::ZipError| Place::path(path).error(format!("cannot read this zip file: {error}"));
    let mut archive = zip::ZipArchive::new(BufReader::new(disk::open(path)?.0)).map_err(damaged)?;
    let (mut tree, mut bytes, mut unpacked) = (Tree::default(), Vec::new(), 0);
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
        add(&mut tree, name.strip_prefix(&own_folder).unwrap_or(name), measure(&inner, &bytes)?);
    }
    Ok(tree)
}

pub fn read(path: &Path, warnings: &mut Warnings) -> Result<Tree> {
    let mut tree = if paths::or_current(path).is_dir() { from_folder(path, warnings)? } else { from_zip(path)? };
    tree.sort_unstable_keys();
    Ok(tree)
}
