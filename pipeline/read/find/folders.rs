//! From a source's `folder` to the folders that are its runs, with the files of each.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::route::Route;
use super::walk::{self, Tree, Visitor};
use super::{Found, Held, Search, captured, each_once, narrow, none_matches, split_at_wildcard};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::base::paths;
use crate::frame::names::natural_order;
use crate::read::archive::is_archive;
use crate::recipe::Source;

/// The folders in order, and their files in no fixed order.
pub struct Runs {
    pub folders: Vec<Found>,
    pub files: Vec<RunFile>,
}

pub struct RunFile {
    /// Its place among the folders, and among the source's `files`.
    pub run: usize,
    pub entry: usize,
    pub found: Found,
    /// Where its path within the folder starts in its name.
    pub start: usize,
}

/// A walk for one pattern of folders, from a folder on disk or from the top of an archive.
struct Seeker<'a> {
    root: &'a Found,
    is_archive: bool,
    folder: Route,
    /// The pattern of each file within its folder, with the place of its entry in `files`.
    files: Vec<(usize, Route)>,
    /// The same from the root.
    ways: Vec<Route>,
    output: Option<String>,
}

impl<'a> Seeker<'a> {
    fn new(root: &'a Found, pattern: &str, source: &Source, output: &Path) -> Result<Self> {
        let is_archive = !paths::or_current(&root.path).is_dir();
        let output = paths::resolved(output).strip_prefix(paths::resolved(&root.path)).ok().map(paths::with_slashes);
        let (mut files, mut ways) = (Vec::new(), Vec::new());
        for (entry, file) in source.folders.files.values().enumerate() {
            for path in file.common.path.iter().map(|path| paths::plain(Path::new(path))) {
                ways.push(Route::new(format!("{pattern}/{path}").trim_start_matches('/'))?);
                files.push((entry, Route::new(&path)?));
            }
        }
        Ok(Self { root, is_archive, folder: Route::new(pattern)?, files, ways, output })
    }

    /// Each entry that takes a file, with the length of its run's path.
    fn claims(&self, file: &str) -> impl Iterator<Item = (usize, usize)> {
        self.files.iter().filter_map(move |(entry, route)| {
            let mut splits = file.rmatch_indices('/').map(|(at, _)| (at, at + 1)).chain([(0, 0)]);
            let fits =
                |&(end, start): &(usize, usize)| route.ends_at(&file[start..]) && self.folder.ends_at(&file[..end]);
            splits.find(fits).map(|(end, _)| (*entry, end))
        })
    }

    fn found(&self, path: &str) -> Found {
        match path {
            "" => Found::new(self.root.path.clone(), self.root.name.clone()),
            _ => Found::new(self.root.path.join(path), path.to_owned()).under(&self.root.name),
        }
    }
}

/// A file, and the length of its run's path within the walk.
struct Claim {
    entry: usize,
    end: usize,
    found: Found,
}

impl Visitor for Seeker<'_> {
    type Kept = Vec<Claim>;
    /// Most files of runs are smaller. The others are read when their turn comes, and so are not all held at once.
    const MOST_BYTES: u64 = 8 << 10;

    fn enters(&self, folder: &str) -> bool {
        self.ways.iter().any(|way| way.passes(folder)) && self.output.as_deref() != Some(folder)
    }

    fn wants(&self, file: &str) -> bool {
        self.ways.iter().any(|way| way.glob().is_match(file))
    }

    fn keep(&self, file: &str, bytes: Option<&[u8]>) -> Result<Vec<Claim>> {
        let archive: Option<PathBuf> = self.is_archive.then(|| self.root.path.clone());
        let held = bytes.map(|bytes| Arc::new(Held { archive, bytes: bytes.to_vec() }));
        let mut claims: Vec<Claim> = Vec::with_capacity(1);
        for (entry, end) in self.claims(file) {
            if claims.last().is_none_or(|last| last.entry != entry) {
                claims.push(Claim { entry, end, found: Found { held: held.clone(), ..self.found(file) } });
            }
        }
        Ok(claims)
    }
}

/// The folders that a path lies in, from the nearest up.
fn above(path: &str) -> impl Iterator<Item = &str> {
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

/// The folders that fit the pattern and have none of the source's files, but are runs all the same.
///
/// A folder with a run below it is none. Of the others, one is a run if a run elsewhere has its name. Failing that,
/// the runs are the highest that hold any file, or that are empty.
fn missing<'t, T>(tree: &'t Tree<T>, route: &Route, with_files: &HashSet<&'t str>) -> Vec<&'t str> {
    let above_runs = all_above(with_files.iter().copied());
    let is_open = |path: &str| !with_files.contains(path) && !above_runs.contains(path) && route.ends_at(path);
    let mut open = Vec::from_iter(tree.folders.iter().filter(|folder| is_open(&folder.path)));
    open.sort_unstable_by_key(|folder| &folder.path);

    let names: HashSet<&str> = with_files.iter().filter_map(|path| route.tail(path)).collect();
    let is_named_so = |path: &&str| route.tail(path).is_some_and(|tail| names.contains(tail));
    let mut missing: HashSet<&str> = open.iter().map(|folder| &*folder.path).filter(is_named_so).collect();
    let above_missing = all_above(missing.iter().copied());
    let above_open = all_above(open.iter().map(|folder| &*folder.path));
    for folder in open {
        let path = &*folder.path;
        let is_in_run = above(path).any(|outer| with_files.contains(outer) || missing.contains(outer));
        if !is_in_run && !above_missing.contains(path) && (folder.has_files || !above_open.contains(path)) {
            missing.insert(path);
        }
    }
    missing.into_iter().collect()
}

/// What the walks of a source have found.
#[derive(Default)]
struct Findings {
    folders: Vec<Found>,
    /// Each with the length of its run's name.
    files: Vec<Claim>,
    may_have_twins: bool,
}

impl Findings {
    fn add(&mut self, seeker: &Seeker, warnings: &mut Warnings) -> Result<()> {
        let tree = match seeker.is_archive {
            true => walk::in_archive(seeker.root, seeker, warnings)?,
            false => walk::on_disk(&seeker.root.path, seeker, warnings)?,
        };
        let mut with_files = HashSet::default();
        for folder in &tree.folders {
            with_files.extend(folder.kept.iter().flatten().map(|claim| &folder.path[..claim.end]));
        }
        let mut runs = missing(&tree, &seeker.folder, &with_files);
        runs.extend(with_files);
        let run = |glob: &mut regex::Regex, path: &str| {
            let mut found = seeker.found(path);
            found.fields = seeker.root.fields.clone();
            found.fields.extend(captured(glob, path).expect("it fits"));
            found
        };
        self.may_have_twins |= tree.may_have_links || !self.folders.is_empty();
        self.folders.par_extend(runs.into_par_iter().map_with(seeker.folder.glob().clone(), run));
        let root = seeker.root.name.len();
        for claim in tree.folders.into_iter().flat_map(|folder| folder.kept).flatten() {
            let end = root + usize::from(root > 0 && claim.end > 0) + claim.end;
            self.files.push(Claim { end, ..claim });
        }
        Ok(())
    }
}

impl Search<'_> {
    /// Where to walk for a pattern of folders, and the pattern from there on.
    fn roots<'p>(&self, pattern: &'p str, warnings: &mut Warnings) -> Result<(Vec<Found>, &'p str)> {
        let mut ends = pattern.match_indices('/').map(|(at, _)| at).chain([pattern.len()]);
        if let Some(end) = ends.find(|&end| is_archive(&pattern[..end])) {
            let mut archives = self.on_disk(&pattern[..end], warnings)?;
            // A folder may be named like an archive.
            archives.retain(|file| is_archive(&file.name));
            if !archives.is_empty() {
                return Ok((archives, pattern[end..].trim_start_matches('/')));
            }
        }
        let (fixed, wild) = split_at_wildcard(pattern, self.folder);
        let (root, prefix) = self.start(fixed);
        let roots = if paths::or_current(&root).is_dir() { vec![Found::new(root, prefix)] } else { Vec::new() };
        Ok((roots, wild))
    }
}

/// An attempt or a backup within a run's folder would pass for one more benchmark.
fn doubt_nested(folders: &[Found], run_of: &HashMap<&str, usize>, warnings: &mut Warnings) {
    for folder in folders.iter().filter(|folder| above(&folder.name).any(|outer| run_of.contains_key(outer))) {
        let doubt = Diagnostic::new(Code::NestedRun, "a run's folder lies within another's")
            .help("if it is no run, leave it out with `except`; if both are runs, add:\nallow = \"nested-run\"");
        warnings.add_case(doubt, &folder.name);
    }
}

pub fn runs(source: &Source, folder: &Path, output: &Path, warnings: &mut Warnings) -> Result<Runs> {
    let search = Search { format: None, folder, output };
    let mut findings = Findings::default();
    for written in source.folders.folder.iter() {
        let pattern = written.replace('\\', "/");
        let (roots, wild) = search.roots(pattern.trim_end_matches('/'), warnings)?;
        let before = findings.folders.len();
        for root in &roots {
            findings.add(&Seeker::new(root, wild, source, output)?, warnings)?;
        }
        if findings.folders.len() == before && !source.files.optional {
            return Err(none_matches("folder", written, folder));
        }
    }
    let Findings { mut folders, files: mut claims, may_have_twins } = findings;
    folders.par_sort_by(|a, b| natural_order(&a.name, &b.name));
    narrow(&mut folders, source, warnings)?;
    if may_have_twins {
        folders.dedup_by(|a, b| a.name == b.name);
        folders = each_once(folders, warnings);
        let mut seen = HashSet::default();
        claims.retain(|claim| seen.insert((claim.entry, claim.found.name.clone())));
    }

    let run_of: HashMap<&str, usize> = folders.iter().map(|folder| &*folder.name).zip(0..).collect();
    doubt_nested(&folders, &run_of, warnings);
    let in_run = |Claim { entry, end, found }: Claim| {
        Some(RunFile { run: *run_of.get(&found.name[..end])?, entry, start: end + usize::from(end > 0), found })
    };
    let files = claims.into_par_iter().filter_map(in_run).collect();
    Ok(Runs { folders, files })
}
