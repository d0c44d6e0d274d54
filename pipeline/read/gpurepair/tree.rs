//! A run's tree, as a folder or a zip file: the log and the source lines of each folder in it.

use std::path::Path;
use std::sync::atomic::Ordering;

use indexmap::IndexMap;

use super::metrics::Log;
use crate::base::diagnostic::{Place, Result, Warnings};
use crate::base::limits::SMALL_FILE_BYTES;
use crate::base::{disk, paths};
use crate::read::FILES_READ;
use crate::read::file::split_at_bytes;
use crate::read::find::Found;
use crate::read::find::walk::{self, Visitor};

const LOG: &str = "metrics.log";
const SOURCE_ENDINGS: [&str; 5] = [".cu", ".cuh", ".cl", ".h", ".hpp"];

#[derive(Debug, Default)]
pub struct Folder {
    pub source_lines: usize,
    pub log: Option<Box<Log>>,
}

/// The folders that have a log or sources, by their paths within the tree.
pub type Tree = IndexMap<String, Folder, foldhash::fast::RandomState>;

enum Kept {
    Log(Box<Log>),
    SourceLines(usize),
}

struct Kernels<'a> {
    root: &'a Path,
    keeps_logs: bool,
}

fn non_blank_lines(bytes: &[u8]) -> usize {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let lines = split_at_bytes(&text, memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()));
    let ends_in_a_sign = |line: &str| line.as_bytes().last().is_some_and(u8::is_ascii_graphic);
    lines.filter(|line| ends_in_a_sign(line) || !line.trim_end().is_empty()).count()
}

impl Visitor for Kernels<'_> {
    type Kept = Kept;
    const MOST_BYTES: u64 = SMALL_FILE_BYTES;

    fn enters(&self, folder: &str) -> bool {
        !disk::is_stray(paths::base_name(folder))
    }

    fn wants(&self, file: &str) -> bool {
        let name = paths::base_name(file);
        (name == LOG || SOURCE_ENDINGS.iter().any(|ending| name.ends_with(ending))) && !disk::is_stray(name)
    }

    fn keep(&self, file: &str, bytes: Option<&[u8]>) -> Result<Kept> {
        FILES_READ.fetch_add(1, Ordering::Relaxed);
        let shown = || self.root.join(file).display().to_string();
        let Some(bytes) = bytes.filter(|bytes| bytes.len() as u64 <= Self::MOST_BYTES) else {
            return Err(disk::too_large(&Place::file(shown()), Self::MOST_BYTES));
        };
        if file.ends_with(LOG) {
            return Ok(Kept::Log(Log::parse(bytes, self.keeps_logs, shown)?.into()));
        }
        Ok(Kept::SourceLines(non_blank_lines(bytes)))
    }
}

/// With `keeps_logs`, each log has its text.
pub fn read(root: &Found, keeps_logs: bool, warnings: &mut Warnings) -> Result<Tree> {
    let walked = walk::tree(root, &Kernels { root: &root.path, keeps_logs }, warnings)?;
    let is_packed = walk::is_archive(root);
    let own_folder = format!("{}/", paths::stem(&root.name));
    let mut tree = Tree::default();
    for walk::Folder { mut path, kept, .. } in walked.folders.into_iter().filter(|folder| !folder.kept.is_empty()) {
        if is_packed && path.starts_with(&own_folder) {
            path.drain(..own_folder.len());
        }
        let folder = tree.entry(path).or_default();
        for file in kept {
            match file {
                Kept::Log(log) => folder.log = Some(log),
                Kept::SourceLines(lines) => folder.source_lines += lines,
            }
        }
    }
    tree.sort_unstable_keys();
    Ok(tree)
}
