//! From a source's `folder` to the folders that are its runs, with the files of each.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::except::Except;
use super::missing::{self, Missing, above};
use super::route::Route;
use super::walk::{self, Visitor};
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
    except: &'a Except<'a>,
    output: Option<String>,
    /// Those that were met where the folder of a run could be.
    archives: Mutex<Vec<String>>,
}

impl<'a> Seeker<'a> {
    fn new(root: &'a Found, pattern: &str, source: &Source, except: &'a Except, output: &Path) -> Result<Self> {
        let is_archive = walk::is_archive(root);
        let output = paths::resolved(output).strip_prefix(paths::resolved(&root.path)).ok().map(paths::with_slashes);
        let (mut files, mut ways) = (Vec::new(), Vec::new());
        for (entry, file) in source.folders.files.values().enumerate() {
            for path in file.common.path.iter().map(|path| paths::plain(Path::new(path))) {
                ways.push(Route::new(format!("{pattern}/{path}").trim_start_matches('/'))?);
                files.push((entry, Route::new(&path)?));
            }
        }
        Ok(Self {
            root,
            is_archive,
            folder: Route::new(pattern)?,
            files,
            ways,
            except,
            output,
            archives: Mutex::default(),
        })
    }

    /// Each entry that takes a file, with the file's path within its run's folder.
    fn claims<'f>(&self, file: &'f str) -> impl Iterator<Item = (usize, &'f str)> {
        self.files.iter().filter_map(move |(entry, route)| {
            let mut splits = file.rmatch_indices('/').map(|(at, _)| (at, at + 1)).chain([(0, 0)]);
            let fits =
                |&(end, start): &(usize, usize)| route.ends_at(&file[start..]) && self.folder.ends_at(&file[..end]);
            splits.find(fits).map(|(_, start)| (*entry, &file[start..]))
        })
    }

    /// A name as a path from the root.
    fn within<'n>(&self, name: &'n str) -> &'n str {
        name.get(self.root.name.len()..).unwrap_or("").trim_start_matches('/')
    }

    fn found(&self, path: &str) -> Found {
        match path {
            "" => Found::new(self.root.path.clone(), self.root.name.clone()),
            _ => Found::new(self.root.path.join(path), path.to_owned()).under(&self.root.name),
        }
    }
}

/// A file that an entry of `files` takes.
struct Claim {
    entry: usize,
    found: Found,
    /// Where its path within its run's folder starts in its name.
    start: usize,
}

impl Claim {
    /// The name of that folder.
    fn run(&self) -> &str {
        self.found.name[..self.start].trim_end_matches('/')
    }
}

impl Visitor for Seeker<'_> {
    type Kept = Vec<Claim>;
    /// Most files of runs are smaller. The others are read when their turn comes, and so are not all held at once.
    const MOST_BYTES: u64 = 8 << 10;

    fn enters(&self, folder: &str) -> bool {
        self.ways.iter().any(|way| way.passes(folder)) && self.output.as_deref() != Some(folder)
    }

    fn wants(&self, file: &str) -> bool {
        if is_archive(file) && (self.folder.passes(file) || self.folder.ends_at(file)) {
            self.archives.lock().unwrap_or_else(PoisonError::into_inner).push(self.found(file).name);
        }
        self.ways.iter().any(|way| way.glob().is_match(file))
    }

    fn keep(&self, file: &str, bytes: Option<&[u8]>) -> Result<Vec<Claim>> {
        let archive: Option<PathBuf> = self.is_archive.then(|| self.root.path.clone());
        let held = bytes.map(|bytes| Arc::new(Held { archive, bytes: bytes.to_vec() }));
        let mut claims: Vec<Claim> = Vec::with_capacity(1);
        for (entry, within) in self.claims(file) {
            let found = Found { held: held.clone(), ..self.found(file) };
            if claims.last().is_none_or(|last| last.entry != entry) && !self.except.covers(&found.name) {
                claims.push(Claim { entry, start: found.name.len() - within.len(), found });
            }
        }
        Ok(claims)
    }
}

/// What the walks of a source have found.
#[derive(Default)]
struct Findings {
    folders: Vec<Found>,
    files: Vec<Claim>,
    /// The names of the folders that may be no runs, and of the archives that stand where runs do.
    unclear: Vec<String>,
    archives: Vec<String>,
    may_have_twins: bool,
}

impl Findings {
    fn add(&mut self, seeker: Seeker, warnings: &mut Warnings) -> Result<()> {
        let tree = walk::tree(seeker.root, &seeker, warnings)?;
        let mut with_files = HashSet::default();
        for folder in &tree.folders {
            with_files.extend(folder.kept.iter().flatten().map(|claim| seeker.within(claim.run())));
        }
        let Missing { runs, unclear } =
            missing::among(tree.folders.iter().map(|folder| &*folder.path), &seeker.folder, &with_files);
        let run = |glob: &mut regex::Regex, path: &str| {
            let mut found = seeker.found(path);
            found.fields = seeker.root.fields.clone();
            found.fields.extend(captured(glob, path).expect("it fits"));
            found
        };
        self.may_have_twins |= tree.may_have_links || !self.folders.is_empty();
        let runs = Vec::from_iter(runs.into_iter().chain(with_files));
        self.folders.par_extend(runs.into_par_iter().map_with(seeker.folder.glob().clone(), run));
        self.unclear.extend(unclear.into_iter().map(|path| seeker.found(path).name));
        self.files.extend(tree.folders.into_iter().flat_map(|folder| folder.kept).flatten());
        self.archives.extend(seeker.archives.into_inner().unwrap_or_else(PoisonError::into_inner));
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

/// Names what may be taken for a run, or lost as one. `is_run` says which folders count.
fn check(
    folders: &[Found],
    unclear: &[String],
    mut archives: Vec<String>,
    is_run: impl Fn(&str) -> bool,
    warnings: &mut Warnings,
) {
    let mut doubt = |message: &str, folder: &str| {
        let help = "leave out a folder or a file that is no run's with `except`; if each is a run, add:\nallow = \"unclear-run\"";
        warnings.add_case(Diagnostic::new(Code::UnclearRun, message).help(help), folder);
    };
    // An attempt or a backup would pass for one more benchmark.
    for folder in folders.iter().filter(|folder| above(&folder.name).any(&is_run)) {
        doubt("a run's folder lies within another's", &folder.name);
    }
    for folder in unclear.iter().filter(|folder| is_run(folder)) {
        doubt("a folder has none of a run's files, and stands where no other run does", folder);
    }
    archives.sort();
    for archive in archives.iter().filter(|archive| !above(archive).any(&is_run)) {
        let warning = Diagnostic::new(Code::SkippedFile, "an archive stands among the runs, and was not read");
        warnings.add_case(warning.help("unpack it, name it in `folder`, or leave it out with `except`"), archive);
    }
}

/// A pattern that is too short would make one missing run of a whole suite.
fn check_depth(
    folders: &[Found],
    claims: &[Claim],
    source: &Source,
    except: &Except,
    output: &Path,
    warnings: &mut Warnings,
) -> Result<()> {
    if source.folders.folder.iter().any(|pattern| pattern.contains("**")) {
        return Ok(());
    }
    let with_files: HashSet<&str> = claims.iter().map(Claim::run).collect();
    for folder in folders {
        if with_files.contains(&*folder.name) || except.covers(&folder.name) || !folder.path.is_dir() {
            continue;
        }
        let tree = walk::tree(folder, &Seeker::new(folder, "**", source, except, output)?, warnings)?;
        if let Some(inner) = tree.folders.iter().flat_map(|inner| &inner.kept).flatten().map(Claim::run).min() {
            let doubt = Diagnostic::new(Code::UnclearRun, "a run has none of its files, but a folder within it has")
                .help("if that is a run, end `folder` in `{name:**}`; else leave it out with `except`");
            warnings.add_case(doubt, inner);
        }
    }
    Ok(())
}

pub fn runs(source: &Source, folder: &Path, output: &Path, warnings: &mut Warnings) -> Result<Runs> {
    let search = Search { format: None, folder, output };
    let except = Except::new(source)?;
    let mut findings = Findings::default();
    let mut walked = Vec::new();
    for written in source.folders.folder.iter() {
        let pattern = written.replace('\\', "/");
        let (roots, wild) = search.roots(pattern.trim_end_matches('/'), warnings)?;
        let before = findings.folders.len();
        for root in &roots {
            findings.add(Seeker::new(root, wild, source, &except, output)?, warnings)?;
            walked.push(root.name.clone());
        }
        if findings.folders.len() == before && !source.files.optional {
            return Err(none_matches("folder", written, folder));
        }
    }
    let Findings { mut folders, files: mut claims, unclear, mut archives, may_have_twins } = findings;
    archives.retain(|archive| !except.covers(archive) && !walked.contains(archive));
    folders.par_sort_by(|a, b| natural_order(&a.name, &b.name));
    check_depth(&folders, &claims, source, &except, output, warnings)?;
    narrow(&mut folders, source, &except, warnings)?;
    if may_have_twins {
        folders.dedup_by(|a, b| a.name == b.name);
        folders = each_once(folders, warnings);
        let mut seen = HashSet::default();
        claims.retain(|claim| seen.insert((claim.entry, claim.found.name.clone())));
    }

    let run_of: HashMap<&str, usize> = folders.iter().map(|folder| &*folder.name).zip(0..).collect();
    check(&folders, &unclear, archives, |name| run_of.contains_key(name), warnings);
    let in_run = |claim: Claim| {
        let run = *run_of.get(claim.run())?;
        Some(RunFile { run, entry: claim.entry, start: claim.start, found: claim.found })
    };
    let files = claims.into_par_iter().filter_map(in_run).collect();
    Ok(Runs { folders, files })
}
