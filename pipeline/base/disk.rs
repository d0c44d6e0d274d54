//! Reading and listing files, within the limits and with the path in every error.

use std::fs;
use std::io::{BufReader, Read};
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};
use crate::base::limits::{FILE_BYTES, MIB, NESTING};
use crate::base::paths;

pub fn too_large(place: &Place, limit: u64) -> Diagnostic {
    place
        .error(Code::Limit, format!("this holds more than {} MiB, which is the limit", limit / MIB))
        .help("split it into smaller files")
}

/// Appends all of `reader` to `bytes`.
fn read_limited(reader: impl Read, path: &Path, limit: u64, bytes: &mut Vec<u8>) -> Result<()> {
    let length = reader.take(limit + 1).read_to_end(bytes).map_err(|error| Diagnostic::io(path, "read it", &error))?;
    if length as u64 > limit { Err(too_large(&Place::path(path), limit)) } else { Ok(()) }
}

/// Opens a regular file. Opening a FIFO would wait for ever.
pub fn open(path: &Path) -> Result<(fs::File, u64)> {
    let metadata = fs::metadata(path).map_err(|error| Diagnostic::io(path, "read it", &error))?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a pipe, socket or device" };
        return Err(Place::path(path).error(Code::Io, format!("this is {kind}, not a regular file")));
    }
    Ok((fs::File::open(path).map_err(|error| Diagnostic::io(path, "read it", &error))?, metadata.len()))
}

/// Like `open`, with one look-up of the path, for what is known to be no pipe: opening one would block.
pub fn open_regular(path: &Path) -> Result<(fs::File, u64)> {
    let with_length = |file: fs::File| file.metadata().map(|metadata| (file, metadata.len()));
    fs::File::open(path).and_then(with_length).map_err(|error| Diagnostic::io(path, "read it", &error))
}

pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (file, length) = open(path)?;
    read_sized(file, path, length, limit)
}

/// Reads what is expected to have `length` bytes.
pub fn read_sized(reader: impl Read, path: &Path, length: u64, limit: u64) -> Result<Vec<u8>> {
    if length > limit {
        return Err(too_large(&Place::path(path), limit));
    }
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(length as usize + 1)
        .map_err(|_| Place::path(path).error(Code::Limit, "there is not enough memory to read it"))?;
    read_limited(reader, path, limit, &mut bytes)?;
    Ok(bytes)
}

pub fn is_packed(name: &str) -> bool {
    paths::PACKED.iter().any(|ending| name.ends_with(ending))
}

/// What `content` unpacks to, by the ending of its name; else itself.
pub fn unpacking<'a>(name: &str, content: impl Read + Send + 'a) -> Box<dyn Read + Send + 'a> {
    /// Four times what `xz -9` needs.
    const XZ_MEMORY_KIB: u32 = 256 << 10;
    match name.rsplit('.').next() {
        Some("gz" | "tgz") => Box::new(flate2::read::MultiGzDecoder::new(content)),
        Some("bz2" | "tbz2") => Box::new(bzip2::read::MultiBzDecoder::new(content)),
        Some("xz" | "txz") => {
            Box::new(lzma_rust2::XzReader::new_mem_limit(BufReader::new(content), true, XZ_MEMORY_KIB))
        }
        _ => Box::new(content),
    }
}

/// Reads a packed file from what `unpacked` opens. A large one is measured first, so that refusing it takes no memory.
pub fn unpack<R: Read>(path: &Path, unpacked: impl Fn() -> Result<R>) -> Result<Vec<u8>> {
    const SMALL: u64 = 16 * MIB;
    let mut reader = unpacked()?.take(FILE_BYTES + 1);
    let mut start = Vec::new();
    let damaged = |error| Diagnostic::io(path, "unpack it", &error);
    reader.by_ref().take(SMALL).read_to_end(&mut start).map_err(damaged)?;
    match std::io::copy(&mut reader, &mut std::io::sink()).map_err(damaged)? {
        0 => Ok(start),
        rest => read_sized(unpacked()?, path, SMALL + rest, FILE_BYTES),
    }
}

/// What editors, spreadsheets and desktops leave beside real files.
pub fn is_stray(name: &str) -> bool {
    const ENDINGS: [&str; 7] = ["~", ".bak", ".swp", ".swo", ".orig", ".tmp", ":Zone.Identifier"];
    name.starts_with('.')
        || name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// What lies under `root`, less stray files and what `enter` refuses, in no fixed order.
pub fn walk(
    root: &Path,
    depth: usize,
    mut enter: impl FnMut(&DirEntry) -> bool,
    warnings: &mut Warnings,
) -> Result<Vec<DirEntry>> {
    walk_with_strays(root, depth, |entry| !is_stray(&entry.file_name().to_string_lossy()) && enter(entry), warnings)
}

pub fn walk_with_strays(
    root: &Path,
    depth: usize,
    mut enter: impl FnMut(&DirEntry) -> bool,
    warnings: &mut Warnings,
) -> Result<Vec<DirEntry>> {
    let root = paths::or_current(root);
    let walker = WalkDir::new(root).follow_links(true).max_depth(depth.min(NESTING + 1)).into_iter();
    let mut entries = Vec::new();
    let mut passed_over = Vec::new();
    let within = |path: &Path| paths::with_slashes(path.strip_prefix(root).unwrap_or(path));
    for entry in walker.filter_entry(|entry| entry.depth() == 0 || enter(entry)) {
        match entry {
            Ok(entry) if entry.depth() == 0 => {}
            Ok(entry) if entry.depth() > NESTING => {
                return Err(Place::path(entry.path())
                    .error(Code::Limit, format!("folders are nested more than {NESTING} deep, which is the limit")));
            }
            Ok(entry) => {
                if entry.file_name().to_str().is_none() {
                    passed_over.push(("a name is not UTF-8, so it is shown with \u{fffd}", within(entry.path())));
                }
                entries.push(entry);
            }
            Err(error) => {
                let path = error.path().unwrap_or(root);
                match error.io_error() {
                    _ if path != root && path.file_name().is_some_and(|name| is_stray(&name.to_string_lossy())) => {}
                    Some(cause) if path == root || !path.is_symlink() || path.exists() => {
                        return Err(Diagnostic::io(path, "list it", cause));
                    }
                    _ => passed_over.push(("a symbolic link loops or leads nowhere, and was skipped", within(path))),
                }
            }
        }
    }
    passed_over.sort();
    for (kind, path) in passed_over {
        warnings.case(Code::SkippedFile, kind, path);
    }
    Ok(entries)
}
