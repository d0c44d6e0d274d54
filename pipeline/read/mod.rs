//! The first stage: files become tables of rows that know their file and line.

mod benchexec;
mod detect;
mod file;
pub mod find;
mod gbench;
pub mod gpurepair;
pub mod hyperfine;
mod json;
mod log;
mod ncu;
mod oneprof;
mod queue;
pub mod sheet;
mod smtx;
pub mod sweep;
pub mod templates;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::ValueEnum;
use indexmap::IndexMap;
use rayon::prelude::*;

pub use detect::detect;
pub use file::File;
use find::Found;
use sheet::{Sheet, Typing};

use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};
use crate::data::{Authority, guess};
use crate::data::{Cells, Column, FILE, LINE, Table, Value};
use crate::recipe::{Format, Source};

/// The files read so far, for a progress display.
pub static FILES_READ: AtomicUsize = AtomicUsize::new(0);

/// The one table of formats that have only one.
pub const RUNS: &str = "runs";

/// The tables that a reader makes only if they are wanted.
pub const LARGE_TABLES: [&str; 7] = ["runs", "raw", "ops", "op_summary", "launches", "intervals", "metrics"];

pub struct Request<'a> {
    pub source: &'a Source,
    /// Columns that keep their spelling.
    pub name_columns: &'a [String],
    /// Whether a table is used; readers skip large ones that are not.
    pub wanted: &'a (dyn Fn(&str) -> bool + Sync),
}

/// What one source gave. The first table is the format's main one.
pub struct Loaded {
    pub tables: Vec<Table>,
    pub files: Vec<std::path::PathBuf>,
}

/// One file's content: text cells that are typed with those of the other files, or finished tables.
pub enum Parsed {
    Sheet(Box<Sheet>),
    Tables(Vec<Table>),
}

/// Reads a recipe's source from `folder`, passing over `output`.
pub fn source(request: &Request, folder: &Path, output: &Path, warnings: &mut Warnings) -> Result<Loaded> {
    let source = request.source;
    if source.common.format == Some(Format::Gpurepair) {
        let root = crate::base::paths::join(folder, source.common.path.first().map_or("", |path| path));
        return gpurepair::campaign(&root, source, warnings);
    }
    let found = find::source_files(source, folder, output, warnings)?;
    let tables = if found.is_empty() { empty(request)? } else { files(request, &found, warnings)? };
    Ok(Loaded { tables, files: found.into_iter().map(|file| file.path).collect() })
}

/// Reads files of one format into one set of tables.
pub fn files(request: &Request, found: &[Found], warnings: &mut Warnings) -> Result<Vec<Table>> {
    let patterns = log::Rules::new(request.source)?;
    let parsed = each(found, warnings, |found, warnings| {
        let file = File::open(found, request.source.common.encoding.as_deref())?;
        let format = request.source.common.format.or_else(|| detect(&file)).ok_or_else(|| unknown_format(&file))?;
        FILES_READ.fetch_add(1, Ordering::Relaxed);
        Ok((format, parse(format, &file, request, &patterns, warnings)?))
    })?;
    let format = parsed.first().map_or(Format::Csv, |first| first.0);
    if let Some(other) = parsed.iter().position(|file| file.0 != format) {
        let cause = format!("this is a {} file, but {} is a {format} file", parsed[other].0, found[0].name);
        return Err(Place::path(&found[other].path).error(Code::BadData, cause).help("narrow `path`, or set `format`"));
    }
    let mut tables = combine(format, parsed.into_iter().map(|file| file.1).collect(), request, warnings)?;
    for table in &mut tables {
        add_path_fields(table, found)?;
    }
    describe_columns(&mut tables, request.source)?;
    Ok(tables)
}

/// Settles each column's role and unit: by the recipe, else by the reader, else by a guess.
fn describe_columns(tables: &mut [Table], source: &Source) -> Result<()> {
    for (name, unit) in &source.common.units {
        tables[0].column(name)?;
        for table in tables.iter_mut() {
            if let Some(position) = table.position(name) {
                table.columns[position].set_unit(unit, Authority::Recipe);
            }
        }
    }
    guess_columns(tables);
    Ok(())
}

fn guess_columns(tables: &mut [Table]) {
    for column in tables.iter_mut().flat_map(|table| &mut table.columns) {
        guess::complete(column);
    }
}

/// Works on all items in parallel. Warnings, and which error is reported, do not depend on the threads.
fn each<I: Sync, T: Send>(
    items: &[I],
    warnings: &mut Warnings,
    work: impl Fn(&I, &mut Warnings) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let with_warnings = |item| {
        let mut warnings = Warnings::default();
        (work(item, &mut warnings), warnings)
    };
    let done: Vec<_> = items.par_iter().map(with_warnings).collect();
    done.into_iter().map(|(result, more)| result.inspect(|_| warnings.append(more))).collect()
}

pub fn unknown_format(file: &File) -> Diagnostic {
    let formats: Vec<String> = Format::value_variants().iter().map(Format::to_string).collect();
    file.error("cannot tell this file's format")
        .help(format!("set `format` or `--format` to one of {}", formats.join(", ")))
}

fn parse(
    format: Format,
    file: &File,
    request: &Request,
    rules: &log::Rules,
    warnings: &mut Warnings,
) -> Result<Parsed> {
    let source = request.source;
    Ok(match format {
        Format::Csv | Format::Tsv => Parsed::Sheet(sheet::delimited(file, source, warnings)?.into()),
        Format::Json | Format::Jsonl => Parsed::Sheet(json::read(file, source)?.into()),
        Format::Log => Parsed::Sheet(log::read(file, rules, warnings)?.into()),
        Format::Benchexec => Parsed::Sheet(benchexec::read(file, warnings)?.into()),
        Format::Hyperfine => Parsed::Sheet(hyperfine::read(file, warnings)?.into()),
        Format::Gbench => Parsed::Tables(gbench::read(file, warnings)?),
        Format::Queue => Parsed::Tables(queue::read(file, request, warnings)?),
        Format::Oneprof => Parsed::Tables(oneprof::read(file, request, warnings)?),
        Format::Ncu => Parsed::Tables(ncu::read(file, request, warnings)?),
        Format::Smtx => Parsed::Tables(smtx::read(file)?),
        Format::Sweep => Parsed::Tables(sweep::read(file, warnings)?),
        Format::Gpurepair => return Err(file.error("a GPURepair campaign is a folder, not a file")),
    })
}

/// Reads bytes as if they were a file.
#[cfg(any(test, fuzzing))]
pub fn from_memory(format: Format, bytes: &[u8]) -> Result<Vec<Table>> {
    let (source, mut warnings) = (Source::default(), Warnings::default());
    let request = Request { source: &source, name_columns: &[], wanted: &|_| true };
    let parsed =
        parse(format, &File::new("memory", bytes.to_vec()), &request, &log::Rules::new(&source)?, &mut warnings)?;
    combine(format, vec![parsed], &request, &mut warnings)
}

fn combine(format: Format, parsed: Vec<Parsed>, request: &Request, warnings: &mut Warnings) -> Result<Vec<Table>> {
    let (mut sheets, mut parts) = (Vec::new(), IndexMap::<String, Vec<Table>>::new());
    for file in parsed {
        match file {
            Parsed::Sheet(sheet) => sheets.push(*sheet),
            Parsed::Tables(tables) => {
                tables.into_iter().for_each(|table| parts.entry(table.name.clone()).or_default().push(table))
            }
        }
    }
    if sheets.is_empty() {
        return Ok(parts.into_iter().map(|(name, parts)| Table::concat(&name, parts)).collect());
    }
    if matches!(format, Format::Csv | Format::Tsv) {
        sheet::warn_of_absent_columns(&sheets, warnings);
    }
    let tool_made = matches!(format, Format::Benchexec | Format::Hyperfine);
    let table = Typing { source: request.source, name_columns: request.name_columns, tool_made }.table(sheets)?;
    Ok(vec![if format == Format::Benchexec { benchexec::name_tools(table, warnings)? } else { table }])
}

/// The tables of an optional source without files.
fn empty(request: &Request) -> Result<Vec<Table>> {
    let source = request.source;
    let mut tables = match source.common.format {
        Some(Format::Smtx) => vec![smtx::builder().read_from("", &[])],
        Some(Format::Sweep) => sweep::tables("", &[]),
        Some(Format::Ncu) => ncu::Tables::new(request).finish(""),
        _ => {
            let logged = log::Rules::new(source)?.columns();
            let names = source.common.columns.iter().chain(&logged).map(|name| crate::data::names::snake_case(name));
            let columns = names.chain([FILE, LINE].map(String::from)).map(|name| Column::new(name, Cells::default()));
            vec![Table::new(RUNS, columns.collect())]
        }
    };
    for name in find::field_names(source)? {
        for table in tables.iter_mut().filter(|table| table.find(&name).is_none()) {
            table.columns.insert(0, Column::new(&name, Cells::default()));
        }
    }
    guess_columns(&mut tables);
    Ok(tables)
}

/// Makes a column of each part that was captured from the files' paths.
fn add_path_fields(table: &mut Table, found: &[Found]) -> Result<()> {
    let by_name: foldhash::HashMap<&str, &Found> = found.iter().map(|file| (file.name.as_str(), file)).collect();
    let names: indexmap::IndexSet<&String> = found.iter().flat_map(|file| file.fields.keys()).collect();
    for (position, name) in names.into_iter().enumerate() {
        if table.find(name).is_some() {
            let cause = format!("`{name}` is taken from the path, but the files have a column of that name");
            return Err(Diagnostic::new(Code::NameClash, cause).help("give the part of the path another name"));
        }
        let field = |file: crate::data::Cell| by_name.get(file.text()?)?.fields.get(name)?.clone();
        let texts = table.column(FILE)?.cells.recoded(|file| field(file).map_or(Value::Null, Value::Text));
        table.columns.insert(position, Column::new(name, sheet::numbers_if_canonical(texts)));
    }
    Ok(())
}

#[cfg(test)]
mod damage_tests;
