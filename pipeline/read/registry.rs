//! The readers. Each format's file declares how it is recognised and read, its tables and their roles.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use super::sheet::Sheet;
use super::{File, Loaded, Request, harness};
use crate::base::diagnostic::{Result, Warnings};
use crate::base::paths;
use crate::frame::{Role, Table};
use crate::recipe::{Format, Source};

/// The first that recognises a file reads it, so formats with a signature come before general ones.
const READERS: [&Reader; 17] = [
    &super::workbook::READER,
    &super::json::yaml::READER,
    &super::json::toml::READER,
    &super::oneprof::READER,
    &super::queue::READER,
    &super::sweep::READER,
    &super::ncu::READER,
    &super::benchexec::READER,
    &harness::gbench::READER,
    &harness::hyperfine::READER,
    &super::csv::READER,
    &super::smtx::READER,
    &super::json::READER,
    &super::table::READER,
    &super::log::READER,
    &super::value::READER,
    &super::gpurepair::READER,
];

/// Their files would also pass for plain tables, JSON or logs, so they are tried before those.
const HARNESSES: [&Reader; 16] = [
    &harness::gbench::CSV_READER,
    &harness::hyperfine::CSV_READER,
    &harness::gbench::CONSOLE_READER,
    &harness::criterion::READER,
    &harness::libtest::READER,
    &harness::pytest_benchmark::READER,
    &harness::pyperf::READER,
    &harness::jmh::READER,
    &harness::nvbench::READER,
    &harness::lab::READER,
    &harness::gobench::READER,
    &harness::rebench::READER,
    &harness::nsys::READER,
    &harness::rocprof::READER,
    &harness::perfstat::READER,
    &harness::time::READER,
];

/// So much of a file's start, and of its end, is searched for a harness's signature.
const SAMPLE_BYTES: usize = 256 << 10;

pub struct Reader {
    /// Its name, and then other names for it. `Format::groups` has the options of each.
    pub formats: &'static [Format],
    /// Of the files that it takes from a folder.
    pub extensions: &'static [&'static str],
    pub recognises: fn(&Candidate) -> bool,
    /// Columns whose role it knows, in any of its tables.
    pub roles: &'static [(&'static str, Role)],
    pub method: Method,
}

type Read<T> = fn(&File, &Request, &mut Warnings) -> Result<T>;

pub enum Method {
    /// Each file gives cells, which are typed together with those of the others and become one table.
    Sheet {
        read: Read<Vec<Sheet>>,
        /// Gets the sheets of all files.
        combine: fn(Vec<Sheet>, &Request, &mut Warnings) -> Result<Table>,
    },
    /// Each file gives finished tables, the main one first.
    Tables {
        read: Read<Vec<Table>>,
        /// The tables without any file, if their columns are known.
        empty: Option<fn(&Request) -> Vec<Table>>,
    },
    /// Each file gives measurements, and perhaps tables of the format's own.
    Harness { read: Read<harness::Output>, settle: harness::Settle },
    /// It finds its own files in a folder.
    Folder(fn(&Path, &Source, &mut Warnings) -> Result<Loaded>),
}

pub fn reader(format: Format) -> &'static Reader {
    READERS
        .into_iter()
        .chain(HARNESSES)
        .find(|reader| reader.formats.contains(&format))
        .expect("every format has a reader")
}

/// A file's format by its content, and failing that by its name.
pub fn detect(file: &File, source: &Source) -> Option<Format> {
    let format = general_format(file, source);
    // Keys such as `records` or `lines` say how to read the file, whoever wrote it.
    let is_told_how = source.log.is_given() || source.json.records.is_some();
    let is_plain = matches!(format, None | Some(Format::Csv | Format::Table | Format::Json | Format::Log));
    if is_plain && !is_told_how { harness_of(file).or(format) } else { format }
}

/// Its format, if it were no harness's.
pub fn general_format(file: &File, source: &Source) -> Option<Format> {
    let candidate = Candidate::new(file, source.log.is_given());
    READERS.into_iter().find(|reader| (reader.recognises)(&candidate)).map(|reader| reader.formats[0])
}

pub fn is_json(file: &File) -> bool {
    Candidate::new(file, false).is_json()
}

/// Whether it gives the tables that all harnesses have in common.
pub fn has_measurements(format: Format) -> bool {
    matches!(reader(format).method, Method::Harness { .. })
}

fn is_harness_by_content(format: Format) -> bool {
    !READERS.iter().any(|reader| reader.formats.contains(&format))
}

/// The harness that wrote a file, by the file's two ends: a report on a process ends its log, and JSON may end in its version.
pub fn harness_of(file: &File) -> Option<Format> {
    // Notes may quote a harness.
    if paths::extension(&file.name) == "md" {
        return None;
    }
    let (head, rest) = file.bytes.split_at(file.bytes.len().min(SAMPLE_BYTES));
    let ends = File::new(&file.name, [head, &rest[rest.len().saturating_sub(SAMPLE_BYTES)..]].concat());
    let candidate = Candidate::new(&ends, false);
    HARNESSES.into_iter().find(|reader| (reader.recognises)(&candidate)).map(|reader| reader.formats[0])
}

/// Whether a file in a folder is taken for data of the format, or of any format.
pub fn has_extension_of(format: Option<Format>, name: &str) -> bool {
    let extension = paths::extension(name);
    let fits = |reader: &Reader| reader.extensions.contains(&extension.as_str());
    match format {
        Some(Format::Gpurepair) | None => {
            // Matrices and settings lie beside results, and are none. So may any text.
            let is_usual = |reader: &Reader| {
                ![Format::Smtx, Format::Yaml, Format::Toml, Format::Table].contains(&reader.formats[0])
            };
            READERS.into_iter().any(|reader| fits(reader) && is_usual(reader))
        }
        // A harness's file may have no extension, as a licence or a makefile has none.
        Some(format) if is_harness_by_content(format) => fits(reader(format)) && may_hold_data(None, name),
        Some(format) => fits(reader(format)),
    }
}

/// Like `has_extension_of`, and wider: text may have any extension that is not known for something else.
pub fn may_hold_data(format: Option<Format>, name: &str) -> bool {
    const OTHER_KINDS: &str = "pdf png jpg jpeg gif svg eps ps html htm css js py pyc ipynb r rmd m sh bat c h cc cpp hpp \
                               cu rs go java o a so exe tex bib gp gnuplot plt toml yml yaml ini cfg lock docx pptx smtx";
    const OTHER_NAMES: [&str; 7] =
        ["readme", "license", "licence", "makefile", "dockerfile", "cmakelists", "requirements"];
    let extension = paths::extension(name);
    let stem = paths::stem(name);
    let is_other = OTHER_KINDS.split_ascii_whitespace().any(|other| other == extension)
        || OTHER_NAMES.iter().any(|other| other.eq_ignore_ascii_case(stem))
        || super::archive::is_archive(name);
    match format {
        None | Some(Format::Log | Format::Table | Format::Value) => !is_other,
        Some(format) if is_harness_by_content(format) => !is_other && extension != "md",
        Some(format) => {
            let mut own = READERS.into_iter().chain(HARNESSES).filter(|reader| reader.formats.contains(&format));
            has_extension_of(Some(format), name) || own.any(|reader| reader.extensions.contains(&extension.as_str()))
        }
    }
}

/// A file whose format is sought.
pub struct Candidate<'a> {
    pub file: &'a File,
    /// The source says which lines to read.
    pub wants_log: bool,
    pub extension: String,
    text: OnceCell<Cow<'a, str>>,
}

impl<'a> Candidate<'a> {
    fn new(file: &'a File, wants_log: bool) -> Self {
        Self { file, wants_log, extension: paths::extension(&file.name), text: OnceCell::new() }
    }

    pub fn text(&self) -> &str {
        self.text.get_or_init(|| self.file.lossy_text())
    }

    pub fn is_text(&self) -> bool {
        !self.has("\0")
    }

    pub fn has(&self, part: &str) -> bool {
        memchr::memmem::find(self.text().as_bytes(), part.as_bytes()).is_some()
    }

    pub fn is_named(&self, extensions: &[&str]) -> bool {
        extensions.contains(&self.extension.as_str())
    }

    pub fn is_json(&self) -> bool {
        let inside = self.text().trim_start().strip_prefix(['{', '[']);
        inside.is_some_and(|inside| inside.trim_start().starts_with(['{', '"', ']', '}']))
    }
}
