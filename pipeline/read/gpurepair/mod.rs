//! A GPURepair campaign: timing files, run trees, record files and manual lists.

mod autosync;
mod further;
mod kernel;
mod layout;
mod metrics;
mod record;
mod timing;
mod tree;

use std::path::Path;

use self::further::Further;
use self::layout::Run;
use super::find::{self, Found};
use super::registry::{Method, Reader};
use super::{File, Loaded, Request, each};
use crate::base::diagnostic::{Code, Place, Result, Warnings};
use crate::base::paths;
use crate::cells;
use crate::frame::{Cell, Role, Table, TableBuilder};
use crate::recipe::{Format, Names, Source};

pub const READER: Reader = Reader {
    formats: &[Format::Gpurepair],
    extensions: &[],
    recognises: |_| false,
    roles: &[
        ("kernel", Role::Benchmark),
        ("configuration", Role::Tool),
        ("status", Role::Status),
        ("exception", Role::Label),
        ("exception_message", Role::Label),
    ],
    method: Method::Folder(campaign),
};

const VERIFIER_FOLDER: &str = "gpuverify";
const VERIFIER_STAGES: [&str; 6] = ["clang", "opt", "bugle", "vcgen", "cruncher", "boogiedriver"];
const MANUAL_LISTS: [&str; 2] = ["assertionerrors", "invarianterrors"];

pub fn is_campaign(folder: &Path) -> bool {
    folder.join(VERIFIER_FOLDER).is_dir()
}

/// The records of some runs, each with the name of its configuration. `logs` reads their further keys.
fn records(runs: &[(&str, &Run)], source: &Source, logs: &Source, warnings: &mut Warnings) -> Result<Table> {
    let logs = Request { is_of_run_folder: true, ..Request::new(logs, &|_| false)? };
    let mut tables = Vec::new();
    let mut further = Further::default();
    let read = |(configuration, run): &(&str, &Run), warnings: &mut Warnings| {
        record::read(run, configuration, source, &logs, warnings)
    };
    for (table, more) in each(runs, warnings, read)? {
        tables.push(table);
        further.append(more);
    }
    tables.push(record::builder().read_from("", &[("configuration", Cell::Null)]));
    let mut records = Table::concat("gpurepair", tables);
    further.add_to(&mut records, &logs, warnings)?;
    Ok(records)
}

/// The columns of one run's record file, as `benchtex metrics` writes them.
pub fn single_run(tree: &Path, timings: &Path, source: &Source, warnings: &mut Warnings) -> Result<Table> {
    let named = |path: &Path| Found::new(path.to_owned(), path.display().to_string());
    let run = Run::Tree { timings: named(timings), tree: named(tree) };
    // Further values stay as they were logged, so that their units are settled with those of the other runs.
    let mut logs = further::source(source)?;
    logs.cells.text = Names(vec!["*".to_owned()]);
    let mut records = records(&[("", &run)], source, &logs, warnings)?;
    records.columns.retain(|column| !column.is_place() && column.name != "configuration");
    Ok(records)
}

#[cfg(any(test, fuzzing))]
pub fn parse_from_memory(bytes: &[u8]) {
    let file = File::new("memory", bytes.to_vec());
    let source = Source::default();
    let warnings = &mut Warnings::default();
    drop((
        autosync::read(&file, &source, warnings),
        metrics::Log::parse(bytes, true, String::new),
        verifier_run(&file, &source, warnings),
    ));
}

fn csv_files(root: &Path, folder: &str, depth: usize, warnings: &mut Warnings) -> Result<Vec<Found>> {
    let files = if root.join(folder).is_dir() {
        find::files_under(&root.join(folder), depth, None, warnings)?
    } else {
        Vec::new()
    };
    let files = files.into_iter().filter(|file| file.name.to_lowercase().ends_with(".csv"));
    let found = files.map(|file| file.under(folder)).collect();
    Ok(find::each_once(found, warnings))
}

fn verifier_table(file: &str, rows: &[timing::Timing]) -> Table {
    let mut table = TableBuilder::new("", &format!("kernel language status {} total", VERIFIER_STAGES.join(" ")));
    for row in rows {
        let times = row.times.iter().map(|&time| time.into());
        table.push(Some(row.line), cells![&row.kernel, row.language, &row.status].into_iter().chain(times));
    }
    table.read_from(file, &[])
}

fn verifier_run(file: &File, source: &Source, warnings: &mut Warnings) -> Result<Table> {
    let sheet = super::sheet::delimited(file, source, warnings)?;
    Ok(verifier_table(&sheet.name, &timing::read(&sheet, &VERIFIER_STAGES, false, source, warnings)?))
}

fn manual_list(file: &File, source: &Source) -> Result<Table> {
    let mut table = TableBuilder::new("", "kernel");
    let text = file.text()?;
    for (line, entry) in super::file::numbered(&text) {
        let first_cell = entry.split([',', ';', '\t']).next().unwrap_or_default();
        let path = first_cell.trim_matches(|c: char| c.is_whitespace() || c == '"' || c == '\u{feff}');
        if !path.is_empty() && !path.starts_with('#') && !path.eq_ignore_ascii_case("kernel") {
            table.push(Some(line), cells![&kernel::name(path, &source.gpurepair.categories)]);
        }
    }
    Ok(table.read_from(&file.name, &[("list", paths::stem(&file.name).to_lowercase().as_str().into())]))
}

fn campaign(root: &Path, source: &Source, warnings: &mut Warnings) -> Result<Loaded> {
    let verifier = csv_files(root, VERIFIER_FOLDER, usize::MAX, warnings)?;
    if verifier.is_empty() {
        let fix = "a campaign needs at least one GPUVerify run: gpuverify/NAME.csv";
        return Err(Place::path(&root.join(VERIFIER_FOLDER))
            .error(Code::NoFiles, "there is no timing file here")
            .help(fix));
    }
    let rival = csv_files(root, "autosync", 1, warnings)?;
    let recheck = csv_files(root, "autosync/gpuverify", usize::MAX, warnings)?;
    let manual_folder = paths::join(root, source.gpurepair.manual.as_deref().unwrap_or("manual"));
    let mut lists = csv_files(&manual_folder, "", 1, warnings)?;
    lists.retain(|list| MANUAL_LISTS.contains(&paths::stem(&list.name).to_lowercase().as_str()));
    for list in lists.iter_mut() {
        list.name = paths::relative(&list.path, root);
    }
    let configurations = layout::configurations(root, warnings)?;

    type ReadFile<'a> = &'a (dyn Fn(&File, &mut Warnings) -> Result<Table> + Sync);
    let verifier_reader: ReadFile = &|file, warnings| verifier_run(file, source, warnings);
    let parts: [(&str, &[Found], ReadFile, Table); 4] = [
        ("gpuverify", &verifier, verifier_reader, verifier_table("", &[])),
        ("recheck", &recheck, verifier_reader, verifier_table("", &[])),
        (
            "autosync",
            &rival,
            &|file, warnings| autosync::read(file, source, warnings),
            autosync::builder().read_from("", &[]),
        ),
        (
            "manual",
            &lists,
            &|file, _| manual_list(file, source),
            TableBuilder::new("", "list kernel").read_from("", &[]),
        ),
    ];
    let runs: Vec<(&str, &Run)> =
        configurations.iter().flat_map(|found| found.runs.iter().map(|run| (found.name.as_str(), run))).collect();
    let records = records(&runs, source, &further::source(source)?, warnings)?;
    further::check_keys(&records, source, warnings)?;
    let mut loaded = Loaded { tables: vec![records], ..Loaded::default() };
    for (name, files, reader, empty) in parts {
        let mut tables = each(files, warnings, |found, warnings| {
            reader(&File::open(found, source.common.encoding.as_deref())?, warnings)
        })?;
        tables.push(empty);
        loaded.tables.push(Table::concat(name, tables));
        loaded.files.extend(files.iter().map(|found| found.path.clone()));
    }
    let mut folders = TableBuilder::new("configurations", "configuration folder");
    for found in configurations.iter() {
        folders.push(None, cells![&found.name, &found.folder]);
    }
    loaded.tables.push(folders.finish());
    loaded.files.extend(runs.iter().map(|(_, run)| run.file().path.clone()));

    // The original generator takes the time and the sizes of a failed repair as they stand.
    for table in &mut loaded.tables {
        table.failures_count = true;
    }
    Ok(loaded)
}
