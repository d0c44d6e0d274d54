//! The folders that have none of a source's files, but are runs all the same.

use foldhash::HashSet;

use super::route::Route;
use crate::base::paths::folder_of;

/// The folders that a path lies in, from the nearest up.
pub fn above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at])
}

fn all_above<'p>(paths: impl Iterator<Item = &'p str>) -> HashSet<&'p str> {
    let mut all = HashSet::default();
    for path in paths {
        for folder in above(path) {
            if !all.insert(folder) {
                break;
            }
        }
    }
    all
}

pub struct Missing<'t> {
    pub runs: HashSet<&'t str>,
    /// Those of them that nothing shows to be runs, but that no other run accounts for.
    pub unclear: Vec<&'t str>,
}

/// Without `**`, each folder that fits is a run. With it, the other runs tell how deep one lies: it has the name of one,
/// or stands where they do.
pub fn among<'t>(folders: impl Iterator<Item = &'t str>, route: &Route, with_files: &HashSet<&'t str>) -> Missing<'t> {
    let above_runs = all_above(with_files.iter().copied());
    let is_open = |path: &&str| !with_files.contains(path) && !above_runs.contains(path) && route.ends_at(path);
    let mut open = Vec::from_iter(folders.filter(is_open));
    open.sort_unstable();

    let names: HashSet<&str> = with_files.iter().filter_map(|path| route.tail(path)).collect();
    let homes: HashSet<&str> = names.iter().map(|name| folder_of(name)).collect();
    let suites = all_above(names.iter().copied());
    let homes_of_suites: HashSet<&str> = suites.iter().map(|suite| folder_of(suite)).collect();
    let above_open = all_above(open.iter().copied());
    let is_like_others = |path: &&str| {
        let Some(name) = route.tail(path) else { return true };
        let may_be_suite =
            suites.contains(name) || (above_open.contains(path) && homes_of_suites.contains(folder_of(name)));
        names.contains(name) || (homes.contains(folder_of(name)) && !may_be_suite)
    };
    let mut runs: HashSet<&str> = open.iter().copied().filter(is_like_others).collect();

    let is_in_run = |path: &str| above(path).any(|outer| with_files.contains(outer) || runs.contains(outer));
    let unclear = Vec::from_iter(
        open.iter().copied().filter(|path| !runs.contains(path) && !above_open.contains(path) && !is_in_run(path)),
    );
    runs.extend(&unclear);
    Missing { runs, unclear }
}
