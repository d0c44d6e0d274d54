//! Which harness wrote the files of the sides, and what it observed.

use std::path::Path;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::Arguments;
use super::sides::{self, SIDE};
use crate::base::diagnostic::{Code, Place, Result, Warnings};
use crate::base::disk;
use crate::cli::files::Reading;
use crate::data::Table;
use crate::read::find::{self, Found};
use crate::read::harness::{OBSERVATIONS, criterion};
use crate::read::{self, archive};
use crate::recipe::Format;

/// Lab's runs, and the reports in logs, are named as other tables' rows are.
fn names_benchmarks(format: Format) -> bool {
    read::has_measurements(format) && !format.has_reports() && format != Format::Lab
}

/// The files that an argument stands for, each with its format if that is known.
fn files(path: &Path, reading: &Reading, warnings: &mut Warnings) -> Result<Vec<(Found, Option<Format>)>> {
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
        return Ok(vec![(file, format)]);
    };
    let files = find::each_once(files, &[], warnings);
    Ok(files
        .into_par_iter()
        .map(|file| (reading.likeliest_format(&file), file))
        .map(|(format, file)| (file, format))
        .collect())
}

/// Those in `format`. Another file that a folder has by the same extension may be a damaged one, and is warned of.
fn select(
    path: &Path,
    files: Vec<(Found, Option<Format>)>,
    format: Format,
    warnings: &mut Warnings,
) -> Result<Vec<Found>> {
    let is_alone = !path.is_dir() && files.len() == 1;
    let mut selected = Vec::new();
    for (file, own) in files {
        if own == Some(format) || (is_alone && own.is_none_or(|own| !names_benchmarks(own))) {
            selected.push(file);
        } else if read::has_extension_of(Some(format), &file.name) && !criterion::is_derived(&file.name) && !is_alone {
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
    Ok(selected)
}

/// The format and the observations of all sides, unless their format is none that names benchmarks.
pub fn observations(
    arguments: &Arguments,
    names: &[String],
    warnings: &mut Warnings,
) -> Result<Option<(Format, Table)>> {
    let reading = &arguments.reading;
    if reading.format.is_some_and(|format| !names_benchmarks(format)) {
        return Ok(None);
    }
    let mut own = Warnings::default();
    let of_sides = read::each(&arguments.paths, &mut own, |path, warnings| files(path, reading, warnings))?;
    let mut formats = of_sides.iter().flatten().filter_map(|(_, format)| *format);
    let Some(format) = reading.format.or_else(|| formats.find(|&format| names_benchmarks(format))) else {
        return Ok(None);
    };
    warnings.append(own);

    let mut all = Vec::new();
    let mut taken = IndexSet::new();
    for ((path, files), name) in arguments.paths.iter().zip(of_sides).zip(names) {
        for mut file in select(path, files, format, warnings)? {
            // A file may be compared with itself.
            while !taken.insert(file.name.clone()) {
                file.name.insert_str(0, "./");
            }
            file.fields.insert(SIDE.to_owned(), Some(name.clone()));
            all.push(file);
        }
    }
    let tables = reading.tables(Some(format), &all, &|table| table == OBSERVATIONS, warnings)?;
    Ok(tables.into_iter().find(|table| table.name == OBSERVATIONS).map(|table| (format, table)))
}
