//! Which harness wrote the files of the sides, and what it observed.

use std::path::Path;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::Arguments;
use super::sides::{self, SIDE};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings, some_of};
use crate::base::disk;
use crate::cli::files::Reading;
use crate::data::Table;
use crate::init::{ToolsFile, workloads};
use crate::read::find::{self, Found};
use crate::read::harness::{self, OBSERVATIONS, criterion};
use crate::read::{self, archive};
use crate::recipe::Format;

/// The column that says which of a side's files are repeats of one another.
pub const WORKLOAD: &str = "_workload";

/// Lab's runs, and the reports in logs, are named as other tables' rows are.
fn names_benchmarks(format: Format) -> bool {
    read::has_measurements(format) && !format.has_reports() && format != Format::Lab
}

/// A file, with its format if that is known.
struct Sighted {
    file: Found,
    format: Option<Format>,
}

/// The files that an argument stands for.
fn files(path: &Path, reading: &Reading, warnings: &mut Warnings) -> Result<Vec<Sighted>> {
    let name = sides::plain(path);
    let files = if path.is_dir() {
        let files = find::files_under(path, usize::MAX, None, warnings)?;
        files.into_iter().filter(|file| read::may_hold_data(None, &file.name)).map(|file| file.under(&name)).collect()
    } else if archive::is_archive(&name) {
        let members =
            Found::new(path.to_owned(), name.clone()).members(&|name| read::may_hold_data(None, name), warnings)?;
        members.into_iter().map(|member| member.under(&name)).collect()
    } else {
        disk::open(path)?;
        let file = Found::new(path.to_owned(), name);
        let format = reading.format.or_else(|| reading.likeliest_format(&file));
        return Ok(vec![Sighted { file, format }]);
    };
    let files = find::each_once(files, &[], warnings);
    Ok(files.into_par_iter().map(|file| Sighted { format: reading.likeliest_format(&file), file }).collect())
}

/// Those in `format`. Another file by the same extension may be a damaged one, and another table may be the results.
fn select(
    path: &Path,
    files: Vec<Sighted>,
    format: Format,
    reading: &Reading,
    warnings: &mut Warnings,
) -> Result<Vec<Found>> {
    let is_alone = !path.is_dir() && files.len() == 1;
    let mut selected = Vec::new();
    for Sighted { file, format: own } in files {
        let is_alike = read::has_extension_of(Some(format), &file.name);
        let is_other_data =
            reading.format.is_none() && own.is_some_and(|own| ![Format::Log, Format::Table].contains(&own));
        if own == Some(format) || (is_alone && own.is_none_or(|own| !names_benchmarks(own))) {
            selected.push(file);
        } else if (is_alike || is_other_data) && !criterion::is_derived(&file.name) && !is_alone {
            warnings.case(
                Code::SkippedFile,
                format!("a file is not in the format {format}, and is left out"),
                &file.name,
            );
        }
    }
    if selected.is_empty() {
        let error = Place::path(path).error(Code::NoFiles, format!("there are no results in the format {format} here"));
        return Err(error.help("compare the results of one harness; a recipe can join those of two"));
    }
    harness::take_second_exports(&mut selected);
    Ok(selected)
}

/// The harness that every side has files of. Failing that any, so that the side without them is named.
fn shared_harness(of_sides: &[Vec<Sighted>]) -> Result<Option<Format>> {
    let mut all: IndexSet<Format> = of_sides.iter().flatten().filter_map(|one| one.format).collect();
    all.retain(|&format| names_benchmarks(format));
    let is_shared = |format: &Format| of_sides.iter().all(|files| files.iter().any(|one| one.format == Some(*format)));
    let shared: Vec<Format> = all.iter().copied().filter(is_shared).collect();
    if shared.len() > 1 {
        let names: Vec<String> = shared.iter().map(ToString::to_string).collect();
        let message = format!("the files are of several harnesses: {}", some_of(&names, 6));
        return Err(Diagnostic::usage(message).help("choose one with --format"));
    }
    Ok(shared.first().or(all.first()).copied())
}

/// The format and the observations of all sides, unless their format is none that names benchmarks.
pub fn observations(arguments: &Arguments, warnings: &mut Warnings) -> Result<Option<(Format, Table)>> {
    let reading = &arguments.reading;
    if reading.format.is_some_and(|format| !names_benchmarks(format)) {
        return Ok(None);
    }
    let mut own = Warnings::default();
    let of_sides = read::each(&arguments.paths, &mut own, |path, warnings| files(path, reading, warnings))?;
    let format = if reading.format.is_some() { reading.format } else { shared_harness(&of_sides)? };
    let Some(format) = format else { return Ok(None) };
    warnings.append(own);

    let names = sides::names(&arguments.paths);
    let mut of_tools = Vec::new();
    for ((path, files), name) in arguments.paths.iter().zip(of_sides).zip(&names) {
        let start = sides::plain(path).len();
        of_tools.extend(select(path, files, format, reading, warnings)?.into_iter().map(|file| (name, start, file)));
    }
    let within = of_tools.iter().map(|(tool, start, file)| ToolsFile { tool, path: &file.name[*start..] });
    let workloads = workloads(&within.collect::<Vec<_>>());

    let mut all = Vec::new();
    let mut taken = IndexSet::new();
    for ((side, _, mut file), workload) in of_tools.into_iter().zip(workloads) {
        // A file may be compared with itself.
        while !taken.insert(file.name.clone()) {
            file.name.insert_str(0, "./");
        }
        file.fields.insert(SIDE.to_owned(), Some(side.clone()));
        file.fields.insert(WORKLOAD.to_owned(), Some(workload));
        all.push(file);
    }
    let tables = reading.tables(Some(format), &all, &|table| table == OBSERVATIONS, warnings)?;
    Ok(tables.into_iter().find(|table| table.name == OBSERVATIONS).map(|table| (format, table)))
}
