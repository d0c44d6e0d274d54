//! Reading a tree of plain files and folders with the fewest system calls, which are most of a summary's time.
//!
//! At anything else (a link, an odd name, an error) it gives up, and the general walk reads the tree and says why.

use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;

use rayon::prelude::*;
use rustix::fs::{FileType, Mode, OFlags, RawDir, openat};

use super::tree::{Folder, Tree, is_wanted};
use crate::base::disk::is_stray;
use crate::base::limits::{NESTING, SMALL_FILE_BYTES};

/// A read that gives less than a page has reached the end, which saves the read that would say so.
const PAGE: usize = 4096;
/// Below this depth, folders are too small to be worth a task each.
const PARALLEL_DEPTH: usize = 2;

fn read_file(folder: BorrowedFd, name: &str, bytes: &mut Vec<u8>) -> Option<()> {
    let file = openat(folder, name, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty()).ok()?;
    bytes.clear();
    loop {
        bytes.reserve(4 * PAGE);
        let length = rustix::io::read(&file, rustix::buffer::spare_capacity(bytes)).ok()?;
        if length == 0 || bytes.len() < PAGE || bytes.len() as u64 > SMALL_FILE_BYTES {
            return (bytes.len() as u64 <= SMALL_FILE_BYTES).then_some(());
        }
    }
}

fn visit(
    parent: BorrowedFd,
    name: &Path,
    path: String,
    bytes: &mut Vec<u8>,
    found: &mut Vec<(String, Folder)>,
) -> Option<()> {
    let handle = openat(parent, name, OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty()).ok()?;
    let mut buffer = [MaybeUninit::uninit(); 2 * PAGE];
    let mut own = None::<Folder>;
    let mut subfolders = Vec::new();
    let mut entries = RawDir::new(&handle, &mut buffer);
    while let Some(entry) = entries.next() {
        let entry = entry.ok()?;
        match (entry.file_name().to_str().ok()?, entry.file_type()) {
            (name, _) if is_stray(name) => {}
            (name, FileType::Directory) => subfolders.push(name.to_owned()),
            (name, FileType::RegularFile) if is_wanted(name) => {
                read_file(handle.as_fd(), name, bytes)?;
                own.get_or_insert_default().add(Folder::of_file(name, bytes).ok()?);
            }
            (_, FileType::RegularFile) => {}
            _ => return None,
        }
    }

    let depth = if path.is_empty() { 0 } else { 1 + path.matches('/').count() };
    let enter = |name: &String, bytes: &mut Vec<u8>, found: &mut Vec<_>| {
        let inner = if path.is_empty() { name.clone() } else { [&path, "/", name].concat() };
        (depth + 1 < NESTING).then(|| visit(handle.as_fd(), Path::new(name), inner, bytes, found))?
    };
    if depth < PARALLEL_DEPTH {
        let apart = |bytes: &mut Vec<u8>, name| {
            let mut found = Vec::new();
            enter(name, bytes, &mut found).map(|()| found)
        };
        found
            .extend(subfolders.par_iter().map_init(Vec::new, apart).collect::<Option<Vec<_>>>()?.into_iter().flatten());
    } else {
        for name in &subfolders {
            enter(name, bytes, found)?;
        }
    }
    found.extend(own.map(|folder| (path, folder)));
    Some(())
}

pub fn read(root: &Path) -> Option<Tree> {
    let mut found = Vec::new();
    visit(rustix::fs::CWD, root, String::new(), &mut Vec::new(), &mut found)?;
    Some(found.into_iter().collect())
}
