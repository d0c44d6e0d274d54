//! The first stage: files become tables of rows that know their file and line.

pub mod archive;
pub mod benchexec;
mod copies;
mod csv;
mod describe;
pub mod ending;
mod file;
pub mod find;
mod folders;
pub mod gpurepair;
pub mod harness;
pub mod json;
pub mod log;
mod ncu;
mod oneprof;
mod queue;
mod registry;
pub mod sheet;
mod smtx;
pub mod sweep;
pub mod table;
pub mod templates;
#[cfg(any(test, fuzzing))]
pub mod trial;
mod unit_columns;
mod value;
pub mod workbook;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use clap::ValueEnum;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

pub use self::file::{File, without_colours};
use self::find::Found;
use self::harness::Output;
use self::registry::{Method, Reader, is_json, reader};
pub use self::registry::{detect, general_format, harness_of, has_extension_of, has_measurements, may_hold_data};
use self::sheet::Sheet;
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};
use crate::base::paths;
use crate::frame::names::snake_case;
use crate::frame::{Cell, Cells, Column, FILE, LINE, Table, Value};
use crate::recipe::{self, Format, Source};
use crate::sniff::spelling::numbers_if_canonical;

/// The files read so far, for a progress display.
pub static FILES_READ: AtomicUsize = AtomicUsize::new(0);

/// The name of the table that a source's sheets become, and of most formats' runs.
pub const RUNS: &str = "runs";

/// Whether a large table is used. Readers skip those that are not.
pub type Wanted<'a> = &'a (dyn Fn(&str) -> bool + Sync);

pub struct Request<'a> {
    pub source: &'a Source,
    wanted: Wanted<'a>,
    /// The large tables that a reader offered in vain.
    declined: Mutex<IndexSet<&'static str>>,
    /// Each file is a part of one run. It may have been cut off by a kill, and holds much that nothing reads, so neither is an error.
    is_of_run_folder: bool,
    log_rules: log::Rules,
    /// The columns that all files share, if the source tells them. Each file would else hold a copy.
    template: Sheet,
}

impl<'a> Request<'a> {
    pub fn new(source: &'a Source, wanted: Wanted<'a>) -> Result<Self> {
        let log_rules = log::Rules::new(source)?;
        let template = match source.common.format {
            Some(Format::Value) => value::template(source)?,
            _ => log::template(&log_rules)?,
        };
        Ok(Self { source, wanted, declined: Mutex::default(), is_of_run_folder: false, template, log_rules })
    }

    fn wants(&self, table: &'static str) -> bool {
        let is_wanted = (self.wanted)(table);
        if !is_wanted {
            self.declined.lock().unwrap_or_else(PoisonError::into_inner).insert(table);
        }
        is_wanted
    }

    fn skipped(&self, made: &[Table]) -> Vec<&'static str> {
        let declined = self.declined.lock().unwrap_or_else(PoisonError::into_inner);
        declined.iter().copied().filter(|name| made.iter().all(|table| table.name != *name)).collect()
    }
}

/// What one source gave.
#[derive(Default)]
pub struct Loaded {
    /// `None` if there are no files to tell it from.
    pub format: Option<Format>,
    /// The format's main table first.
    pub tables: Vec<Table>,
    /// The format's large tables that were not wanted.
    pub skipped: Vec<&'static str>,
    pub files: Vec<PathBuf>,
}

/// Reads a recipe's source from `folder`, passing over `output`.
pub fn source(request: &Request, folder: &Path, output: &Path, warnings: &mut Warnings) -> Result<Loaded> {
    let source = request.source;
    if !source.folders.folder.is_empty() {
        return folders::read(request, folder, output, warnings);
    }
    if let Some(format) = source.common.format
        && let Method::Folder(read) = reader(format).method
    {
        let root = paths::join(folder, source.common.path.first().map_or("", String::as_str));
        let mut loaded = read(&root, source, warnings)?;
        describe::columns(&mut loaded.tables, reader(format).roles, request)?;
        return Ok(Loaded { format: Some(format), ..loaded });
    }
    let found = find::source_files(source, folder, output, warnings)?;
    if found.is_empty() {
        return empty(request);
    }
    let loaded = files(request, &found, warnings)?;
    // Files whose paths differ in a captured part are told apart, as most sources' are.
    let places: foldhash::HashSet<Vec<_>> = found.iter().map(|file| file.fields.values().collect()).collect();
    if places.len() < found.len() {
        copies::check(&loaded.tables[0], &found, warnings);
    }
    Ok(loaded)
}

/// Reads one or more files of one format into one set of tables.
pub fn files(request: &Request, found: &[Found], warnings: &mut Warnings) -> Result<Loaded> {
    let common = &request.source.common;
    let mut own = Warnings::default();
    let parsed = each(found, &mut own, |found, warnings| {
        FILES_READ.fetch_add(1, Ordering::Relaxed);
        if common.format.map_or(request.log_rules.has_records(), |format| format == Format::Log) {
            let sheets = vec![log::stream(found, request, warnings)?];
            return Ok((Format::Log, Output { sheets, ..Output::default() }));
        }
        let file = File::open(found, common.encoding.as_deref())?;
        let format = common.format.or_else(|| detect(&file, request.source)).ok_or_else(|| unknown_format(&file))?;
        Ok((format, parse(reader(format), &file, request, warnings)?))
    })?;
    let (formats, parsed): (Vec<Format>, Vec<Output>) = parsed.into_iter().unzip();
    let format = formats[0];
    if let Some(other) = formats.iter().position(|&other| other != format) {
        // A log may happen to look like a table, `table` reads CSV too, and a run that was killed leaves no report.
        for general in [
            [Format::Log, Format::Table],
            [Format::Table, Format::Csv],
            [Format::Criterion, Format::Json],
            [Format::Time, Format::Log],
            [Format::Perfstat, Format::Log],
        ] {
            if formats.iter().all(|format| general.contains(format)) {
                let source = request.source.with_format(general[0]);
                let request =
                    Request { is_of_run_folder: request.is_of_run_folder, ..Request::new(&source, request.wanted)? };
                return files(&request, found, warnings);
            }
        }
        let message = format!("this is a {} file, but {} is a {format} file", formats[other], found[0].name);
        return Err(Place::path(&found[other].path)
            .error(Code::BadData, message)
            .help("narrow `path`, or set `format`"));
    }

    warnings.append(own);
    let mut tables = combine(reader(format), parsed, request, warnings)?;
    for (nth, table) in tables.iter_mut().enumerate() {
        let gives_way = nth > 0 && harness::COMMON_TABLES.contains(&table.name.as_str());
        add_path_fields(table, found, gives_way)?;
    }
    describe::columns(&mut tables, reader(format).roles, request)?;
    let files = found.iter().map(|file| file.on_disk().to_owned()).collect();
    Ok(Loaded { format: Some(format), skipped: request.skipped(&tables), tables, files })
}

/// The main table of a file in memory, without its warnings. The source has a format.
pub fn one_file(source: &Source, file: &File) -> Result<Table> {
    in_memory(&Request::new(source, &|_| false)?, std::slice::from_ref(file))
}

fn in_memory(request: &Request, files: &[File]) -> Result<Table> {
    let format = request.source.common.format.expect("it is given");
    let mut warnings = Warnings::default();
    let parsed = files.iter().map(|file| parse(reader(format), file, request, &mut warnings)).collect::<Result<_>>()?;
    let tables = combine(reader(format), parsed, request, &mut warnings);
    Ok(tables.map_err(|error| error.at(&Place::file(&files[0].shown)))?.swap_remove(0))
}

/// Works on all items in parallel. Warnings, and which error is reported, do not depend on the threads.
pub fn each<I: Sync, T: Send>(
    items: &[I],
    warnings: &mut Warnings,
    work: impl Fn(&I, &mut Warnings) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let with_warnings = |item| {
        let mut warnings = Warnings::default();
        (work(item, &mut warnings), warnings)
    };
    let mut results = Vec::with_capacity(items.len());
    for (result, more) in items.par_iter().map(with_warnings).collect::<Vec<_>>() {
        results.push(result?);
        warnings.append(more);
    }
    Ok(results)
}

/// A recipe that benchtex wrote, as if it stood in the current folder.
pub fn recipe_of(text: String) -> Result<recipe::Recipe> {
    recipe::load(recipe::Layer::on_disk(recipe::FILE_NAME.into(), text), &recipe::Overrides::default(), File::text_at)
}

pub fn unknown_format(file: &File) -> Diagnostic {
    let formats: Vec<String> = Format::value_variants().iter().map(Format::to_string).collect();
    file.error("cannot tell this file's format")
        .help(format!("set `format` or `--format` to one of {}", formats.join(", ")))
}

fn parse(reader: &Reader, file: &File, request: &Request, warnings: &mut Warnings) -> Result<Output> {
    match reader.method {
        Method::Sheet { read, .. } => {
            let mut sheets = read(file, request, warnings);
            if request.is_of_run_folder && folders::cut::hides_cuts(reader) {
                sheets = folders::cut::checked(sheets, file, warnings);
            }
            let sheets = sheets?;
            Ok(Output { sheets, ..Output::default() })
        }
        Method::Tables { read, .. } => Ok(Output { tables: read(file, request, warnings)?, ..Output::default() }),
        Method::Harness { read, .. } => read(file, request, warnings),
        Method::Folder(_) => Err(file.error(format!("the format {} reads a folder, not a file", reader.formats[0]))),
    }
}

fn combine(reader: &Reader, outputs: Vec<Output>, request: &Request, warnings: &mut Warnings) -> Result<Vec<Table>> {
    match reader.method {
        Method::Sheet { combine, .. } => {
            // Sheets are large, and there may be a million.
            let mut sheets = Vec::with_capacity(outputs.len());
            sheets.extend(outputs.into_iter().flat_map(|output| output.sheets));
            sheet::rename(&mut sheets, request.source, warnings)?;
            Ok(vec![combine(sheets, request, warnings)?])
        }
        Method::Harness { settle, .. } => harness::combine(outputs, settle, request, warnings),
        Method::Tables { .. } | Method::Folder(_) => {
            Ok(stacked(outputs.into_iter().flat_map(|output| output.tables).collect()))
        }
    }
}

/// One table of all that have one name.
fn stacked(tables: Vec<Table>) -> Vec<Table> {
    let mut parts: IndexMap<String, Vec<Table>> = IndexMap::new();
    for table in tables {
        parts.entry(table.name.clone()).or_default().push(table);
    }
    parts.into_iter().map(|(name, parts)| Table::concat(&name, parts)).collect()
}

/// The tables of an optional source without files.
fn empty(request: &Request) -> Result<Loaded> {
    let source = request.source;
    let mut loaded = Loaded { format: source.common.format, ..Loaded::default() };
    match source.common.format.map(reader) {
        Some(Reader { method: Method::Tables { empty: Some(empty), .. }, .. }) => {
            loaded.tables = empty(request);
            loaded.skipped = request.skipped(&loaded.tables);
        }
        _ => {
            let logged = log::columns(&request.log_rules);
            let names = source.common.columns.iter().chain(&logged).map(|name| snake_case(name));
            let columns = names.chain([FILE, LINE].map(String::from)).map(|name| Column::new(name, Cells::default()));
            loaded.tables.push(Table::new(RUNS, columns.collect()));
        }
    }
    for name in find::field_names(source)? {
        for table in loaded.tables.iter_mut().filter(|table| table.find(&name).is_none()) {
            table.columns.insert(0, Column::new(&name, Cells::default()));
        }
    }
    describe::guess(&mut loaded.tables);
    Ok(loaded)
}

/// Makes a column of each part that was captured from the files' paths.
///
/// If the table `gives_way`, a column of its own by such a name gets `own_` before it.
fn add_path_fields(table: &mut Table, found: &[Found], gives_way: bool) -> Result<()> {
    let names: IndexSet<&String> = found.iter().flat_map(|file| file.fields.keys()).collect();
    if names.is_empty() {
        return Ok(());
    }
    let by_name: foldhash::HashMap<&str, &Found> = found.iter().map(|file| (file.name.as_str(), file)).collect();
    for (position, name) in names.into_iter().enumerate() {
        if gives_way && let Some(at) = table.position(name) {
            table.columns[at].name.insert_str(0, "own_");
        }
        if table.find(name).is_some() {
            let message = format!("`{name}` is taken from the path, but the files have a column of that name");
            return Err(Diagnostic::new(Code::NameClash, message).help("give the part of the path another name"));
        }
        let field = |file: Cell| {
            let file = file.text()?;
            // The name of a sheet follows that of its workbook.
            by_name.get(file).or_else(|| by_name.get(file.rsplit_once('[')?.0))?.fields.get(name)?.clone()
        };
        let texts = table.column(FILE)?.cells.recoded(|file| field(file).map_or(Value::Null, Value::Text));
        table.columns.insert(position, Column::new(name, numbers_if_canonical(texts)));
    }
    Ok(())
}

#[cfg(test)]
mod damage_tests;
