//! Leaving out the files that links or patterns reach twice.

use std::path::PathBuf;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::Found;
use crate::base::diagnostic::{Code, Warnings};
use crate::base::paths;
use crate::frame::{Cells, Column, Role};
use crate::sniff;
use crate::sniff::dimension::{Factor, factor_of};

/// The folder of the last file, and its path without links.
#[derive(Default)]
struct LastFolder {
    written: Option<PathBuf>,
    real: PathBuf,
}

/// Resolving a path takes a system call for each part, so files that are no links share their folder's.
fn real_path(last: &mut LastFolder, file: &Found) -> PathBuf {
    let (Some(folder), Some(name), true) = (file.path.parent(), file.path.file_name(), file.is_plain) else {
        return paths::resolved(&file.path);
    };
    if last.written.as_ref().is_none_or(|written| written.as_os_str() != folder.as_os_str()) {
        *last = LastFolder { written: Some(folder.to_owned()), real: paths::resolved(folder) };
    }
    last.real.join(name)
}

/// Whether a part of a path names something, and does not count or stamp repeats.
fn tells_apart(name: &str) -> bool {
    let mut column = Column::new(name, Cells::from_iter([name]));
    sniff::complete(&mut column);
    factor_of(&column) <= Factor::Likely && column.role != Role::Other
}

/// Leaves out the further ways to a file that a link or two patterns reach. The way without a link is kept.
///
/// Ways that name other tools or benchmarks are all kept: `baseline` may be a link to `v1` on purpose.
pub fn each_once(found: Vec<Found>, warnings: &mut Warnings) -> Vec<Found> {
    if found.len() < 2 {
        return found;
    }
    let real: Vec<PathBuf> = found.par_iter().map_init(Default::default, real_path).collect();
    let mut ways: IndexMap<&std::ffi::OsStr, Vec<usize>, foldhash::fast::RandomState> = IndexMap::default();
    for (at, path) in real.iter().enumerate() {
        ways.entry(path.as_os_str()).or_default().push(at);
    }
    let mut is_kept = vec![true; found.len()];
    for mut same in ways.into_values().filter(|same| same.len() > 1) {
        same.sort_by_cached_key(|&at| found[at].path.ancestors().filter(|path| path.is_symlink()).count());
        let kept = &found[same[0]];
        for &at in &same[1..] {
            let other = &found[at];
            is_kept[at] =
                other.fields.iter().any(|(name, part)| tells_apart(name) && kept.fields.get(name) != Some(part));
            let message = if is_kept[at] {
                "one file stands for two tools or benchmarks"
            } else {
                "a file is reached twice, and counts once"
            };
            warnings.case(Code::DuplicateRun, message, format_args!("{} is {}", other.name, kept.name));
        }
    }
    found.into_iter().zip(is_kept).filter_map(|(file, is_kept)| is_kept.then_some(file)).collect()
}
