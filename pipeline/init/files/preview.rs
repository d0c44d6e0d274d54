//! What a file holds, by its content.

use indexmap::IndexMap;
use rayon::prelude::*;
use toml::Table as Keys;

use super::{Given, json, sheets};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::paths;
use crate::frame::names::snake_case;
use crate::frame::{Column, Table};
use crate::init::draft::verbatim_source;
use crate::init::sense::Sense;
use crate::read::find::Found;
use crate::read::{self, File};
use crate::recipe::{Format, Source};
use crate::sniff::header::in_header;
use crate::sniff::header_row::is_number;

/// So much of a text is looked at.
const HEAD_BYTES: usize = 1 << 18;
/// Of more files with one extension, a sample speaks for all if it is of one kind.
const MOST_LOOKED_AT: usize = 1000;
const SAMPLE: usize = 100;

#[derive(Clone)]
pub enum Content {
    Empty,
    Binary,
    Log,
    /// A format whose columns its reader knows.
    OwnFormat(Format),
    Rows(Preview),
    Unreadable(Format, Diagnostic),
}

#[derive(Clone, PartialEq)]
pub struct Heading {
    pub header: String,
    /// Its name without a unit.
    stem: String,
    has_numbers: bool,
}

/// The first rows of a file, and the keys that they take.
#[derive(Clone)]
pub struct Preview {
    pub format: Format,
    pub keys: Keys,
    pub unnamed: Vec<String>,
    pub notes: Vec<String>,
    pub columns: Vec<Heading>,
    pub has_header: bool,
    pub rows: usize,
    /// Of its bytes, if they are too many to be the same by chance.
    pub fingerprint: Option<u64>,
}

impl Heading {
    fn new(column: &Column) -> Self {
        let header = column.label.clone().filter(|header| !header.is_empty()).unwrap_or(column.name.clone());
        let stem = in_header(&header).map(|headed| headed.stem).filter(|stem| !stem.is_empty());
        let has_numbers = column.cells.iter().take(50).any(|cell| cell.text().is_some_and(is_number));
        Self { stem: stem.unwrap_or_else(|| snake_case(&header)), header, has_numbers }
    }
}

impl Preview {
    pub fn new(format: Format, keys: Keys, table: &Table) -> Self {
        let own = table.columns.iter().filter(|column| !column.name.starts_with('_'));
        let columns: Vec<Heading> = own.map(Heading::new).collect();
        let has_header =
            columns.iter().any(|column| !column.stem.starts_with("column_") && column.stem != read::table::BLOCK);
        Self {
            format,
            keys,
            unnamed: Vec::new(),
            notes: Vec::new(),
            columns,
            has_header,
            rows: table.len(),
            fingerprint: None,
        }
    }

    pub fn measure(&self) -> Option<&Heading> {
        let numeric = self.columns.iter().filter(|column| column.has_numbers);
        let best = numeric.min_by_key(|column| Sense::of(&column.header, None).rank());
        best.filter(|column| Sense::of(&column.header, None).is_named())
    }

    fn has(&self, column: &Heading) -> bool {
        self.columns.iter().any(|own| own.stem == column.stem)
    }

    /// Whether the two are of one experiment: one has nearly all columns of the other, and the other's measure.
    pub fn is_like(&self, other: &Preview) -> bool {
        let is_text = |format| matches!(format, Format::Csv | Format::Tsv | Format::Table);
        if self.keys != other.keys || (self.format != other.format && !(is_text(self.format) && is_text(other.format)))
        {
            return false;
        }
        if !other.has_header {
            let agreeing =
                self.columns.iter().zip(&other.columns).filter(|(a, b)| a.has_numbers == b.has_numbers).count();
            return self.columns.len() == other.columns.len() && agreeing * 5 >= self.columns.len() * 4;
        }
        let [small, large] = if self.columns.len() <= other.columns.len() { [self, other] } else { [other, self] };
        let shared = small.columns.iter().filter(|column| large.has(column)).count();
        let has_measure = match small.measure() {
            Some(measure) => large.has(measure),
            // A file of failures has no numbers.
            None => shared * 5 >= large.columns.len() * 4,
        };
        shared * 5 >= small.columns.len() * 4 && has_measure
    }
}

/// Cuts a long text after a line, unless it is a document that is of use only as a whole.
pub fn cut_to_head(file: &mut File) {
    let Some(head) = file.bytes.get(..HEAD_BYTES) else { return };
    let start = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start();
    let is_document = [&b"{"[..], b"[", b"<", b"PK"].iter().any(|sign| start.starts_with(sign)) || head.contains(&0);
    // A line end within quotes ends no row.
    let mut ends = memchr::memrchr_iter(b'\n', head).take(100);
    if !is_document
        && let Some(end) = ends.find(|&end| memchr::memchr_iter(b'"', &head[..end]).count().is_multiple_of(2))
    {
        file.bytes.truncate(end + 1);
    }
}

struct Previewer<'a> {
    given: &'a Given,
    as_table: Source,
    as_csv: Source,
}

impl Previewer<'_> {
    /// `csv` is the stricter format, so it is taken where both find the same columns.
    fn text_table(&self, file: &File, detected: Format) -> Result<Preview> {
        let preview = |format, source: &Source| {
            Ok(Preview::new(format, self.given.keys_for(format), &read::one_file(source, file)?))
        };
        if detected == Format::Table {
            return preview(Format::Table, &self.as_table);
        }
        let strict = preview(detected, &self.as_csv);
        match (strict, preview(Format::Table, &self.as_table)) {
            (Ok(strict), Ok(lenient))
                if strict.columns != lenient.columns && self.given.source.common.format.is_none() =>
            {
                Ok(lenient)
            }
            (Err(_), Ok(lenient)) => Ok(lenient),
            (strict, _) => strict,
        }
    }

    /// One damaged file must not keep the others from their chapter.
    fn of_own_format(&self, found: &Found, format: Format) -> Content {
        // Its files can be read only together.
        if format == Format::Criterion {
            return Content::OwnFormat(format);
        }
        let read = || {
            let file = File::open(found, self.given.source.common.encoding.as_deref())?;
            let source = self.given.source.with_format(format);
            read::one_file(&source, &file)
        };
        match read() {
            Ok(_) => Content::OwnFormat(format),
            Err(error) => Content::Unreadable(format, error),
        }
    }

    fn content(&self, found: &Found) -> Content {
        let source = &self.given.source;
        let mut file = match File::open(found, source.common.encoding.as_deref()) {
            Ok(file) => file,
            Err(error) => return Content::Unreadable(source.common.format.unwrap_or(Format::Table), error),
        };
        if file.bytes.trim_ascii().is_empty() {
            return Content::Empty;
        }
        let fingerprint = (file.bytes.len() > 200).then(|| xxhash_rust::xxh3::xxh3_64(&file.bytes));
        let harness = read::harness_of(&file);
        cut_to_head(&mut file);
        if source.common.format.is_none() {
            match harness {
                // Whether its program's own lines say more is seen in all logs together.
                Some(Format::Time) => return Content::Log,
                Some(format) if !source.log.is_given() || format.has_reports() => {
                    return self.of_own_format(found, format);
                }
                _ => {}
            }
        }
        let Some(mut format) = source.common.format.or_else(|| read::general_format(&file, source)) else {
            return Content::Binary;
        };
        if format == Format::Log
            && source.common.format.is_none()
            && !source.log.is_given()
            && read::table::is_table(&file.lossy_text())
        {
            format = Format::Table;
        }
        let preview = match format {
            Format::Log => return Content::Log,
            Format::Csv | Format::Tsv | Format::Table => self.text_table(&file, format),
            Format::Json | Format::Jsonl => json::preview(&file, self.given),
            Format::Xlsx | Format::Ods => sheets::preview(&file, self.given),
            _ => return self.of_own_format(found, format),
        };
        let may_be_log = matches!(format, Format::Csv | Format::Tsv | Format::Table)
            && source.common.format.is_none()
            && !["csv", "tsv"].contains(&paths::extension(&found.name).as_str())
            && !preview.as_ref().is_ok_and(|preview| preview.has_header);
        match preview {
            _ if may_be_log && read::table::is_printout(&file.lossy_text()) => Content::Log,
            Ok(preview) if preview.rows == 0 => Content::Empty,
            Ok(preview) => Content::Rows(Preview { fingerprint, ..preview }),
            Err(error) => Content::Unreadable(format, error),
        }
    }
}

impl Content {
    fn is_same(&self, other: &Content) -> bool {
        match (self, other) {
            (Content::Rows(a), Content::Rows(b)) => a.format == b.format && a.keys == b.keys && a.columns == b.columns,
            (Content::OwnFormat(a), Content::OwnFormat(b)) => a == b,
            (Content::Log, Content::Log) | (Content::Binary, Content::Binary) => true,
            _ => false,
        }
    }
}

/// `0..count` in an order that follows no period of the names, and is the same each time.
pub fn shuffled(count: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    fastrand::Rng::with_seed(1).shuffle(&mut order);
    order
}

/// Files with what they hold.
pub fn classify(files: Vec<Found>, given: &Given) -> Vec<(Content, Vec<Found>)> {
    let readers = verbatim_source(Format::Table, &given.keys_for(Format::Table))
        .and_then(|as_table| Ok((as_table, verbatim_source(Format::Csv, &given.keys_for(Format::Csv))?)));
    let previewer = match readers {
        Ok((as_table, as_csv)) => Previewer { given, as_table, as_csv },
        Err(error) => return vec![(Content::Unreadable(Format::Table, error), files)],
    };
    let mut by_extension: IndexMap<String, Vec<Found>> = IndexMap::new();
    for file in files {
        by_extension.entry(paths::extension(&file.name)).or_default().push(file);
    }
    let mut groups = Vec::new();
    for files in by_extension.into_values() {
        if files.len() > MOST_LOOKED_AT {
            let sample: Vec<Content> =
                shuffled(files.len())[..SAMPLE].par_iter().map(|&at| previewer.content(&files[at])).collect();
            if sample.iter().all(|content| content.is_same(&sample[0])) {
                groups.push((sample[0].clone(), files));
                continue;
            }
        }
        groups.par_extend(files.into_par_iter().map(|file| (previewer.content(&file), vec![file])));
    }
    groups
}
