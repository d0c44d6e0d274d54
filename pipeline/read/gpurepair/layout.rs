//! Finding a campaign's configurations and, in each, what stands for every run.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::diagnostic::{Code, Place, Result, Warnings};
use crate::base::limits::NESTING;
use crate::base::{disk, paths};
use crate::frame::names::natural_order;
use crate::read::find;
use crate::read::find::Found;

const FOLDER: &str = "gpurepair";
const RECORDS_ENDING: &str = ".metrics.csv";

pub enum Run {
    Tree { timings: Found, tree: Found },
    Records(Found),
    TimingsAlone(Found),
}

impl Run {
    pub fn file(&self) -> &Found {
        match self {
            Run::Tree { timings: file, .. } | Run::Records(file) | Run::TimingsAlone(file) => file,
        }
    }
}

pub struct Configuration {
    pub name: String,
    pub folder: String,
    pub runs: Vec<Run>,
}

/// What a folder holds, in order, each with whether it is a folder.
fn listing(folder: &Found, warnings: &mut Warnings) -> Result<Vec<(Found, bool)>> {
    let found = |entry: walkdir::DirEntry| {
        let name = format!("{}/{}", folder.name, entry.file_name().to_string_lossy());
        (
            Found::new(folder.path.join(entry.file_name()), name.trim_start_matches('/').to_owned()),
            entry.file_type().is_dir(),
        )
    };
    let mut entries: Vec<_> = disk::walk(&folder.path, 1, |_| true, warnings)?.into_iter().map(found).collect();
    entries.sort_by(|a, b| natural_order(&a.0.name, &b.0.name));
    Ok(entries)
}

pub fn configurations(root: &Path, warnings: &mut Warnings) -> Result<Vec<Configuration>> {
    let mut configurations = Vec::new();
    for (folder, _) in
        listing(&Found::new(root.to_owned(), String::new()), warnings)?.into_iter().filter(|entry| entry.1)
    {
        let name = match folder.name.strip_prefix(FOLDER).map(|rest| (rest, rest.strip_prefix('_'))) {
            Some(("", _)) => "default",
            Some((_, Some("default"))) => {
                return Err(Place::path(&folder.path)
                    .error(Code::BadData, "`default` names the folder gpurepair")
                    .help("rename this folder"));
            }
            Some((_, Some(suffix))) => suffix,
            _ => continue,
        };
        let mut runs = Vec::new();
        find_runs(&folder, &mut BTreeSet::from([paths::resolved(root)]), &mut runs, warnings)?;
        let once = find::each_once(runs.iter().map(|run| run.file().clone()).collect(), warnings);
        runs.retain(|run| once.iter().any(|file| file.path == run.file().path));
        configurations.push(Configuration { name: name.to_owned(), folder: folder.name, runs });
    }
    Ok(configurations)
}

/// The names that the tree of the run `X-N` may have, the preferred first.
fn tree_names(stem: &str) -> Vec<String> {
    let snapshots = stem.rmatch_indices('-').map(|(at, _)| format!("{}-snapshot{}", &stem[..at], &stem[at..]));
    let folders: Vec<String> = snapshots.chain([stem.to_owned()]).collect();
    folders.iter().cloned().chain(folders.iter().map(|folder| format!("{folder}.zip"))).collect()
}

fn find_runs(
    folder: &Found,
    visited: &mut BTreeSet<std::path::PathBuf>,
    runs: &mut Vec<Run>,
    warnings: &mut Warnings,
) -> Result<()> {
    if !visited.insert(paths::resolved(&folder.path)) || folder.name.split('/').count() > NESTING {
        warnings.case(Code::SkippedFile, "a symbolic link loops or leads nowhere, and was skipped", &folder.name);
        return Ok(());
    }
    let entries = listing(folder, warnings)?;
    let by_name: foldhash::HashMap<&str, &Found> =
        entries.iter().map(|(found, _)| (paths::base_name(&found.name), found)).collect();
    let named = |name: &str| by_name.get(name).map(|&found| found.clone());
    let stems = entries.iter().filter(|entry| !entry.1).map(|(found, _)| paths::base_name(&found.name));
    let stems = stems.filter_map(|name| {
        name.strip_suffix(RECORDS_ENDING).or_else(|| name.strip_suffix(".csv")).or_else(|| name.strip_suffix(".CSV"))
    });

    let mut trees = BTreeSet::new();
    for stem in stems.collect::<indexmap::IndexSet<_>>() {
        let names = tree_names(stem);
        let timings = named(&format!("{stem}.csv")).or_else(|| named(&format!("{stem}.CSV")));
        let is_numbered = stem.rsplit_once('-').is_some_and(|(_, number)| number.parse::<u64>().is_ok());
        match (timings, names.iter().find_map(|name| named(name)), named(&format!("{stem}{RECORDS_ENDING}"))) {
            (Some(timings), Some(tree), _) => runs.push(Run::Tree { timings, tree }),
            (_, _, Some(records)) => runs.push(Run::Records(records)),
            (Some(timings), ..) if is_numbered => runs.push(Run::TimingsAlone(timings)),
            (Some(file), ..) => {
                let message = "a CSV file is not named like a run, X-N.csv, and was not read";
                warnings.case(Code::SkippedFile, message, &file.name);
            }
            (None, ..) => {}
        }
        trees.extend(names);
    }
    for (entry, is_folder) in entries.iter().filter(|(entry, _)| !trees.contains(paths::base_name(&entry.name))) {
        if paths::base_name(&entry.name).contains("-snapshot-") {
            warnings.case(
                Code::SkippedFile,
                "a run's tree has no timing file beside it, and was not read",
                &entry.name,
            );
        } else if *is_folder {
            find_runs(entry, visited, runs, warnings)?;
        }
    }
    Ok(())
}
