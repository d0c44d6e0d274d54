//! The files inside zip and tar archives. Nothing is ever unpacked to disk.

use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};
use crate::base::disk;
use crate::base::limits::{ARCHIVE_BYTES, ARCHIVE_FILES, FILE_BYTES, MIB};

const ENDINGS: [&str; 8] = [".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz"];

pub struct Member {
    /// Its path within the archive.
    pub name: String,
    pub bytes: Vec<u8>,
}

pub fn is_archive(name: &str) -> bool {
    let name = name.as_bytes();
    let ends_in =
        |ending: &&str| name[name.len().saturating_sub(ending.len())..].eq_ignore_ascii_case(ending.as_bytes());
    ENDINGS.iter().any(ends_in)
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Place::path(path)
        .error(Code::BadData, format!("cannot read this archive: {cause}"))
        .help("copy or pack it again, without a password")
}

/// A member's name as patterns see it. That of a folder ends in `/`.
fn plain_name(written: &[u8], is_folder: bool) -> Option<String> {
    let written = String::from_utf8_lossy(written);
    let parts: Vec<&str> = written.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part)).collect();
    (!parts.is_empty()).then(|| parts.join("/") + if is_folder { "/" } else { "" })
}

/// Adds up the sizes that an archive states, so that refusing it takes no memory.
struct Budget<'a> {
    path: &'a Path,
    bytes: u64,
    files: usize,
}

impl<'a> Budget<'a> {
    fn new(path: &'a Path) -> Self {
        Self { path, bytes: 0, files: 0 }
    }

    fn spend(&mut self, size: u64) -> Result<()> {
        self.bytes = self.bytes.saturating_add(size);
        self.files += 1;
        if self.bytes > ARCHIVE_BYTES {
            return Err(disk::too_large(&Place::path(self.path), ARCHIVE_BYTES));
        }
        if self.files > ARCHIVE_FILES {
            let cause = format!("this holds more than {ARCHIVE_FILES} files, which is the limit");
            return Err(Place::path(self.path).error(Code::Limit, cause).help("split it into smaller archives"));
        }
        Ok(())
    }
}

/// A member may be no longer than it says.
fn member(content: impl Read, size: u64, archive: &Path, name: String) -> Result<Member> {
    let bytes = disk::read_sized(content.take(size.saturating_add(1)), &archive.join(&name), size, FILE_BYTES)?;
    if bytes.len() as u64 != size {
        return Err(damaged(archive, format_args!("{name} does not have the size that it states")));
    }
    Ok(Member { name, bytes })
}

type Wanted<'a> = &'a dyn Fn(&str) -> bool;

fn from_zip(content: impl Read + Seek, path: &Path, wanted: Wanted, warnings: &mut Warnings) -> Result<Vec<Member>> {
    let mut archive = zip::ZipArchive::new(content).map_err(|error| damaged(path, error))?;
    let mut budget = Budget::new(path);
    let mut chosen = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(|error| damaged(path, error))?;
        let Some(name) = plain_name(entry.name_raw(), entry.is_dir()) else { continue };
        if !wanted(&name) || entry.is_dir() {
            continue;
        }
        if entry.is_symlink() {
            warn_of_link(path, &name, warnings);
        } else if entry.size() > FILE_BYTES {
            return Err(disk::too_large(&Place::path(&path.join(name)), FILE_BYTES));
        } else {
            budget.spend(entry.size())?;
            chosen.push((index, name));
        }
    }
    let mut members = Vec::new();
    for (index, name) in chosen {
        let entry = archive.by_index(index).map_err(|error| damaged(path, error))?;
        let size = entry.size();
        members.push(member(entry, size, path, name)?);
    }
    Ok(members)
}

fn warn_of_link(archive: &Path, name: &str, warnings: &mut Warnings) {
    warnings.case(Code::SkippedFile, "a link in an archive was skipped", archive.join(name).display());
}

/// A tar file can only be read from its start, so all of it counts against the limit.
fn measure_tar(content: impl Read, path: &Path) -> Result<()> {
    let mut budget = Budget::new(path);
    let mut archive = tar::Archive::new(content);
    for entry in archive.entries().map_err(|error| damaged(path, error))?.raw(true) {
        let entry = entry.map_err(|error| damaged(path, error))?;
        if !entry.header().entry_type().is_file() && entry.size() > MIB {
            return Err(damaged(path, "it has a name or a sparse file of over 1 MiB"));
        }
        budget.spend(entry.size())?;
    }
    // The checksum of a packed archive lies behind its last member.
    let mut rest = archive.into_inner().take(ARCHIVE_BYTES);
    match std::io::copy(&mut rest, &mut std::io::sink()) {
        Ok(0) => Err(damaged(path, "it ends too early")),
        // A tape's padding follows the checksum, and is taken for the start of more.
        Err(error) if !error.to_string().contains("header") => Err(damaged(path, error)),
        _ => Ok(()),
    }
}

fn from_tar(content: impl Read, path: &Path, wanted: Wanted, warnings: &mut Warnings) -> Result<Vec<Member>> {
    let mut budget = Budget::new(path);
    let mut archive = tar::Archive::new(content);
    let mut members = Vec::new();
    for entry in archive.entries().map_err(|error| damaged(path, error))? {
        let entry = entry.map_err(|error| damaged(path, error))?;
        let kind = entry.header().entry_type();
        let Some(name) = plain_name(&entry.path_bytes(), kind.is_dir()).filter(|name| wanted(name)) else { continue };
        if kind.is_symlink() || kind.is_hard_link() {
            warn_of_link(path, &name, warnings);
        } else if kind.is_file() || kind.is_gnu_sparse() {
            let size = entry.size();
            budget.spend(size)?;
            members.push(member(entry, size, path, name)?);
        }
    }
    Ok(members)
}

/// The files whose names are wanted. `wanted` is asked of folders too.
pub fn members(path: &Path, wanted: Wanted, warnings: &mut Warnings) -> Result<Vec<Member>> {
    let name = path.to_string_lossy().to_ascii_lowercase();
    let open = || disk::open(path).map(|(file, _)| BufReader::new(file));
    if name.ends_with(".zip") {
        return from_zip(open()?, path, wanted, warnings);
    }
    measure_tar(disk::unpacking(&name, open()?), path)?;
    from_tar(disk::unpacking(&name, open()?), path, wanted, warnings)
}

/// Refuses a zip file in memory, such as a workbook, that unpacks to more than `limit`, whatever sizes it states.
pub fn check_unpacked_size(bytes: &[u8], path: &Path, limit: u64) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(path, error))?;
    let mut left = limit;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| damaged(path, error))?;
        let size = std::io::copy(&mut entry.take(left + 1), &mut std::io::sink());
        let size = size.map_err(|error| damaged(path, error))?;
        left = left.checked_sub(size).ok_or_else(|| disk::too_large(&Place::path(path), limit))?;
    }
    Ok(())
}

/// Reads bytes as each kind of archive.
#[cfg(any(test, fuzzing))]
pub fn from_memory(bytes: &[u8]) -> Result<Vec<Member>> {
    let path = Path::new("memory");
    let mut warnings = Warnings::default();
    if bytes.starts_with(b"PK") {
        return from_zip(Cursor::new(bytes), path, &|_| true, &mut warnings);
    }
    let name = if bytes.starts_with(b"\xfd7zXZ") { ".xz" } else { ".tar" };
    measure_tar(disk::unpacking(name, bytes), path)?;
    from_tar(disk::unpacking(name, bytes), path, &|_| true, &mut warnings)
}
