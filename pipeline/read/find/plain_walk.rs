//! Reading a tree of plain files and folders with the fewest system calls, which are most of a walk's time.
//!
//! At anything else (a link to a folder, an odd name, an error) it gives up, and the general walk reads the tree and
//! says why.

use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;

use rayon::prelude::*;
use rustix::fs::{AtFlags, FileType, Mode, OFlags, RawDir, openat, statat};

use super::walk::{Folder, Visitor};
use crate::base::limits::NESTING;

/// A read that gives less than a page has reached the end, which saves the read that would say so.
const PAGE: usize = 4096;
/// Below this depth, folders are worth a task each only if there are many side by side.
const PARALLEL_DEPTH: usize = 2;
const MANY_FOLDERS: usize = 64;

/// Stops once it has more than `most` bytes.
fn read_file(folder: BorrowedFd, name: &str, most: u64, bytes: &mut Vec<u8>) -> Option<()> {
    let file = openat(folder, name, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty()).ok()?;
    bytes.clear();
    loop {
        bytes.reserve(4 * PAGE);
        let length = rustix::io::read(&file, rustix::buffer::spare_capacity(bytes)).ok()?;
        if length == 0 || bytes.len() < PAGE || bytes.len() as u64 > most {
            return Some(());
        }
    }
}

fn is_link_to_file(folder: BorrowedFd, name: &str) -> bool {
    statat(folder, name, AtFlags::empty()).is_ok_and(|target| FileType::from_raw_mode(target.st_mode).is_file())
}

fn visit<V: Visitor>(
    visitor: &V,
    parent: BorrowedFd,
    name: &Path,
    path: String,
    bytes: &mut Vec<u8>,
    found: &mut Vec<Folder<V::Kept>>,
) -> Option<()> {
    let handle = openat(parent, name, OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty()).ok()?;
    let mut buffer = [MaybeUninit::uninit(); 2 * PAGE];
    let mut inner = String::with_capacity(path.len() + 32);
    inner.extend([path.as_str(), if path.is_empty() { "" } else { "/" }]);
    let start = inner.len();
    let mut own = Folder::new(path);
    let mut subfolders = Vec::new();
    let mut entries = RawDir::new(&handle, &mut buffer);
    while let Some(entry) = entries.next() {
        let entry = entry.ok()?;
        let name = entry.file_name().to_str().ok()?;
        inner.truncate(start);
        inner.push_str(name);
        match entry.file_type() {
            FileType::Directory if name == "." || name == ".." || !visitor.enters(&inner) => {}
            FileType::Directory => subfolders.push(inner.clone()),
            kind if kind.is_file() || is_link_to_file(handle.as_fd(), name) => {
                if visitor.wants(&inner) {
                    read_file(handle.as_fd(), name, V::MOST_BYTES, bytes)?;
                    let is_whole = bytes.len() as u64 <= V::MOST_BYTES;
                    own.kept.push(visitor.keep(&inner, is_whole.then_some(bytes)).ok()?);
                }
            }
            _ if !visitor.enters(&inner) && !visitor.wants(&inner) => {}
            _ => return None,
        }
    }
    found.push(own);

    let depth = inner[..start].matches('/').count();
    if depth + 1 >= NESTING && !subfolders.is_empty() {
        return None;
    }
    let enter = |path: &String, bytes: &mut Vec<u8>, found: &mut Vec<_>| {
        visit(visitor, handle.as_fd(), Path::new(&path[start..]), path.clone(), bytes, found)
    };
    if depth < PARALLEL_DEPTH || subfolders.len() >= MANY_FOLDERS {
        let apart = |bytes: &mut Vec<u8>, path| {
            let mut found = Vec::new();
            enter(path, bytes, &mut found).map(|()| found)
        };
        found
            .extend(subfolders.par_iter().map_init(Vec::new, apart).collect::<Option<Vec<_>>>()?.into_iter().flatten());
    } else {
        for path in &subfolders {
            enter(path, bytes, found)?;
        }
    }
    Some(())
}

pub fn read<V: Visitor>(root: &Path, visitor: &V) -> Option<Vec<Folder<V::Kept>>> {
    let mut found = Vec::new();
    visit(visitor, rustix::fs::CWD, root, String::new(), &mut Vec::new(), &mut found)?;
    Some(found)
}
