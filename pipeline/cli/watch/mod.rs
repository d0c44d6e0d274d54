//! `--watch`: building again whenever an input changes.

mod inputs;

use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Event, RecursiveMode, Watcher};

use self::inputs::Inputs;
use super::build::{Mode, build};
use super::terminal;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::manifest::Manifest;
use crate::base::{paths, process};
use crate::recipe::Recipe;

/// A build starts when nothing has changed for this long, or at the latest after `LONGEST_WAIT`.
const QUIET: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(5);

fn cannot_watch(error: notify::Error) -> Diagnostic {
    Diagnostic::new(Code::Io, format!("cannot watch for changes: {error}"))
}

fn wait_for_change(events: &Receiver<notify::Result<Event>>, inputs: &Inputs) {
    let is_change = |event: &notify::Result<Event>| {
        let Ok(event) = event else { return false };
        !event.kind.is_access() && (event.need_rescan() || event.paths.iter().any(|path| inputs.include(path)))
    };
    events.iter().find(is_change);
    let first = Instant::now();
    let mut last = first;
    while first.elapsed() < LONGEST_WAIT
        && let Some(rest) = QUIET.checked_sub(last.elapsed())
        && let Ok(event) = events.recv_timeout(rest)
    {
        if is_change(&event) {
            last = Instant::now();
        }
    }
}

/// `start` is where the recipe is looked for, which is watched even while it cannot be read.
pub fn run(start: Option<&Path>, load: impl Fn() -> Result<Recipe>, mode: Mode) -> Result<()> {
    let (sender, events) = channel();
    let mut watcher = notify::recommended_watcher(sender).map_err(cannot_watch)?;
    let mut inputs = Inputs::default();
    loop {
        let recipe = load();
        match &recipe {
            Ok(recipe) => inputs = Inputs::of(recipe),
            Err(error) => inputs.add_broken_recipe(start.unwrap_or(Path::new("")), error),
        }
        // Before the build, so that a change during it is not missed; and anew, as a folder may have been replaced.
        for (folder, &with_subfolders) in inputs.folders.iter().filter(|(folder, _)| folder.is_dir()) {
            let depth = if with_subfolders { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            if let Err(error) = watcher.watch(folder, depth) {
                terminal::report(&cannot_watch(error));
            }
        }

        let built = recipe.and_then(|recipe| {
            let built = build(&recipe, mode);
            inputs.written = Manifest::files_in(&paths::resolved(&recipe.setting.output));
            built
        });
        if let Err(error) = built {
            if error.code == Code::Usage || process::was_interrupted() {
                return Err(error);
            }
            terminal::report(&error);
        }
        terminal::note("Watching for changes; Ctrl-C ends.");
        wait_for_change(&events, &inputs);
    }
}
