//! `--watch`: building again whenever an input changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use notify::{Event, RecursiveMode, Watcher};

use super::build::{Mode, build};
use super::terminal;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::disk;
use crate::base::manifest::{Manifest, STATE_FOLDER};
use crate::base::paths;
use crate::read::find;
use crate::recipe::Recipe;

/// A build starts when nothing has changed for this long, or at the latest after `LONGEST_WAIT`.
const QUIET: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// Adds the nearest folder that exists, so that files and folders still to come are seen.
fn add(folders: &mut BTreeMap<PathBuf, bool>, path: &Path, with_subfolders: bool) {
    let path = paths::resolved(path);
    if let Some(folder) = path.ancestors().find(|folder| folder.is_dir()) {
        *folders.entry(folder.to_owned()).or_default() |= with_subfolders && folder == path;
    }
}

/// Each folder to watch, and whether its subfolders are too.
fn folders_of(recipe: &Recipe) -> BTreeMap<PathBuf, bool> {
    let (mut folders, setting) = (BTreeMap::new(), &recipe.setting);
    setting.layers.iter().filter_map(|layer| layer.path.as_ref()).for_each(|path| add(&mut folders, path, false));
    setting.templates_on_disk().into_iter().for_each(|folder| add(&mut folders, folder, true));
    for (name, source) in &recipe.source {
        for pattern in source.common.path.iter().chain(&source.gpurepair.manual) {
            add(&mut folders, &paths::join(&setting.source_folders[name], find::split_pattern(pattern).0), true);
        }
    }
    folders
}

fn is_change(event: &notify::Result<Event>, written: &[PathBuf]) -> bool {
    let is_input = |path: &PathBuf| {
        let is_stray = path.file_name().is_some_and(|name| disk::is_stray(&name.to_string_lossy()));
        !is_stray && !path.iter().any(|part| part == STATE_FOLDER || part == ".git") && !written.contains(path)
    };
    event
        .as_ref()
        .is_ok_and(|event| !event.kind.is_access() && (event.need_rescan() || event.paths.iter().any(is_input)))
}

/// `start` is where the recipe is looked for, which is watched even while it cannot be read.
pub fn run(start: Option<&Path>, load: impl Fn() -> Result<Recipe>, mode: Mode) -> Result<()> {
    let cannot_watch = |error: notify::Error| Diagnostic::new(Code::Io, format!("cannot watch for changes: {error}"));
    let (sender, events) = channel();
    let mut watcher = notify::recommended_watcher(sender).map_err(cannot_watch)?;
    let (mut folders, mut written) = (BTreeMap::new(), Vec::new());
    loop {
        let recipe = load();
        folders.extend(recipe.iter().flat_map(folders_of));
        add(&mut folders, start.unwrap_or(Path::new("")), false);
        // Before the build, so that a change during it is not missed; and anew, as a folder may have been replaced.
        for (folder, &with_subfolders) in folders.iter().filter(|(folder, _)| folder.is_dir()) {
            let depth = if with_subfolders { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            watcher.watch(folder, depth).map_err(cannot_watch).err().iter().for_each(terminal::report);
        }
        let built = recipe.and_then(|recipe| {
            let built = build(&recipe, mode);
            written = Manifest::files_in(&paths::resolved(&recipe.setting.output));
            built
        });
        match built {
            Err(error) if error.code == Code::Usage || crate::base::process::was_interrupted() => {
                return Err(error);
            }
            other => other.err().iter().for_each(terminal::report),
        }
        terminal::note("Watching for changes; Ctrl-C ends.");
        events.iter().find(|event| is_change(event, &written));
        let (first, mut last) = (Instant::now(), Instant::now());
        while let Some(event) = QUIET
            .checked_sub(last.elapsed())
            .filter(|_| first.elapsed() < LONGEST_WAIT)
            .and_then(|rest| events.recv_timeout(rest).ok())
        {
            last = if is_change(&event, &written) { Instant::now() } else { last };
        }
    }
}
