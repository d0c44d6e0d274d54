//! `--watch`: building again whenever an input changes.

mod inputs;

use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use self::inputs::Inputs;
use super::build::{Mode, build_again};
use super::terminal;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::manifest::Manifest;
use crate::base::{paths, process};
use crate::recipe::Recipe;
use crate::write::Memo;

/// A build starts when nothing has changed for this long, or at the latest after `LONGEST_WAIT`. A harness writes its
/// files bit by bit, but an editor saves at once, and someone is waiting for the result.
const QUIET_AFTER_DATA: Duration = Duration::from_millis(250);
const QUIET_AFTER_EDIT: Duration = Duration::from_millis(10);
const LONGEST_WAIT: Duration = Duration::from_secs(5);

fn cannot_watch(error: notify::Error) -> Diagnostic {
    Diagnostic::new(Code::Io, format!("cannot watch for changes: {error}"))
}

/// How long to wait for more changes; `None` if the event changes no input.
fn quiet_after(event: notify::Result<Event>, inputs: &Inputs) -> Option<Duration> {
    let event = event.ok()?;
    let changed: Vec<_> = event.paths.iter().filter(|path| inputs.include(path)).collect();
    if event.need_rescan() || changed.iter().any(|path| !inputs.is_typed(path)) {
        return Some(QUIET_AFTER_DATA);
    }
    (!changed.is_empty()).then_some(QUIET_AFTER_EDIT)
}

fn wait_for_change(events: &Receiver<notify::Result<Event>>, inputs: &Inputs) {
    let Some(quiet) = events.iter().find_map(|event| quiet_after(event, inputs)) else { return };
    let latest = Instant::now() + LONGEST_WAIT;
    let mut start = Instant::now() + quiet;
    while let Some(rest) = start.min(latest).checked_duration_since(Instant::now())
        && let Ok(event) = events.recv_timeout(rest)
    {
        if let Some(quiet) = quiet_after(event, inputs) {
            start = start.max(Instant::now() + quiet);
        }
    }
}

/// `start` is where the recipe is looked for, which is watched even while it cannot be read.
pub fn run(start: Option<&Path>, load: impl Fn() -> Result<Recipe>, mode: Mode) -> Result<()> {
    let (sender, events) = channel();
    // Without the mask, each file that a build opens is an event.
    let changes_only = Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(sender, changes_only).map_err(cannot_watch)?;
    let mut inputs = Inputs::default();
    let memo = Memo::keeping();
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
            let built = build_again(&recipe, mode, &memo);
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
