//! `[source]`: which files to read, and how.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use encoding_rs::Encoding;
use indexmap::IndexMap;
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::keys::Group;
use super::{Conversion, FolderOptions, LogLines, Long, Name, Names, Short, Wide};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::pattern;
use crate::frame::Role;
use crate::frame::names::snake_case;
use crate::recipe::Statements;
pub use crate::text::number::DecimalMark;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Csv,
    Tsv,
    Table,
    Xlsx,
    Ods,
    Json,
    Jsonl,
    Yaml,
    Toml,
    Value,
    Log,
    Benchexec,
    Hyperfine,
    Gbench,
    Gobench,
    Jmh,
    Criterion,
    Libtest,
    PytestBenchmark,
    Pyperf,
    Time,
    Perfstat,
    Nvbench,
    Nsys,
    Rocprof,
    Lab,
    Rebench,
    Gpurepair,
    Queue,
    Oneprof,
    Ncu,
    Smtx,
    Sweep,
}

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(clap::ValueEnum::to_possible_value(self).expect("no format is hidden").get_name())
    }
}

/// Files that become a SQL table, or one `SOURCE_TABLE` for each table of their format.
///
/// The format may be known only from the files, so a source holds every format's struct.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Source {
    pub common: Common,
    pub statements: Statements,
    pub files: FileOptions,
    pub folders: FolderOptions,
    pub numbers: NumberOptions,
    pub cells: CellOptions,
    pub csv: CsvOptions,
    pub workbook: WorkbookOptions,
    pub json: JsonOptions,
    pub log: LogOptions,
    pub process: ProcessOptions,
    pub queue: QueueOptions,
    pub gpurepair: GpurepairOptions,
}

const COMMON: Group = Group::of::<Common>("common");
pub(super) const STATEMENTS: Group = Group::of::<Statements>("statements");
const FILES: Group = Group::of::<FileOptions>("files");
const FOLDERS: Group = Group::of::<FolderOptions>("folders");
const NUMBERS: Group = Group::of::<NumberOptions>("numbers");
const CELLS: Group = Group::of::<CellOptions>("cells");
const CSV: Group = Group::of::<CsvOptions>("csv");
const WORKBOOK: Group = Group::of::<WorkbookOptions>("workbook");
const JSON: Group = Group::of::<JsonOptions>("json");
const LOG: Group = Group::of::<LogOptions>("log");
const KEYS_OF_LOG: Group = Group::of::<KeysOfLog>("log");
const PROCESS: Group = Group::of::<ProcessOptions>("process");
const QUEUE: Group = Group::of::<QueueOptions>("queue");
const GPUREPAIR: Group = Group::of::<GpurepairOptions>("gpurepair");
pub(super) const SOURCE_GROUPS: [Group; 13] =
    [COMMON, STATEMENTS, FILES, FOLDERS, NUMBERS, CELLS, CSV, WORKBOOK, JSON, LOG, PROCESS, QUEUE, GPUREPAIR];

impl Format {
    /// Otherwise it reads the whole data folder.
    pub(super) fn needs_path(self) -> bool {
        self != Format::Gpurepair
    }

    /// Whether its files may do without a header unless `header_line` says so.
    pub(super) fn may_lack_header(self) -> bool {
        matches!(self, Format::Table | Format::Xlsx | Format::Ods | Format::Value)
    }

    /// Whether its records are a tool's reports, and not what `lines` finds.
    pub fn has_reports(self) -> bool {
        matches!(self, Format::Time | Format::Perfstat)
    }

    pub fn takes(self, key: &str) -> bool {
        self.groups().iter().any(|group| (group.keys)().contains(&key))
    }

    /// The keys that have an effect on it.
    pub(super) fn groups(self) -> &'static [Group] {
        match self {
            Format::Csv | Format::Tsv | Format::Table => &[COMMON, STATEMENTS, FILES, NUMBERS, CELLS, CSV],
            Format::Xlsx | Format::Ods => &[COMMON, STATEMENTS, FILES, NUMBERS, CELLS, CSV, WORKBOOK],
            Format::Json | Format::Jsonl | Format::Yaml | Format::Toml => {
                &[COMMON, STATEMENTS, FILES, NUMBERS, CELLS, JSON]
            }
            Format::Value => &[COMMON, STATEMENTS, FILES, NUMBERS, CELLS],
            Format::Log => &[COMMON, STATEMENTS, FILES, NUMBERS, CELLS, LOG],
            Format::Benchexec | Format::Lab => &[COMMON, STATEMENTS, FILES, CELLS],
            Format::Time => &[COMMON, STATEMENTS, FILES, CELLS, LOG, PROCESS],
            Format::Perfstat => &[COMMON, STATEMENTS, FILES, CELLS, LOG],
            Format::Hyperfine => &[COMMON, STATEMENTS, FILES, CELLS, PROCESS],
            Format::Gpurepair => &[COMMON, STATEMENTS, NUMBERS, CSV, KEYS_OF_LOG, GPUREPAIR],
            Format::Queue => &[COMMON, STATEMENTS, FILES, QUEUE],
            Format::Ncu => &[COMMON, STATEMENTS, FILES, NUMBERS],
            Format::Gbench
            | Format::Gobench
            | Format::Jmh
            | Format::Criterion
            | Format::Libtest
            | Format::PytestBenchmark
            | Format::Pyperf
            | Format::Nvbench
            | Format::Nsys
            | Format::Rocprof
            | Format::Rebench
            | Format::Oneprof
            | Format::Smtx
            | Format::Sweep => &[COMMON, STATEMENTS, FILES],
        }
    }
}

impl From<String> for Source {
    fn from(path: String) -> Self {
        Self { common: Common { path: Names(vec![path]), ..Common::default() }, ..Self::default() }
    }
}

impl Source {
    /// The patterns of the files that it reads.
    pub fn patterns(&self) -> Vec<String> {
        let mut patterns = self.common.path.to_vec();
        for folder in self.folders.folder.iter() {
            let files = self.folders.files.values().flat_map(|file| file.common.path.iter());
            patterns.extend(files.map(|file| format!("{}/{file}", folder.trim_end_matches(['/', '\\']))));
        }
        patterns
    }

    /// The same source, read as `format`.
    pub fn with_format(&self, format: Format) -> Self {
        let mut source = self.clone();
        source.common.format = Some(format);
        source
    }
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Common {
    /// The format of the files. Without it, benchtex tells the format from their content.
    pub format: Option<Format>,
    /// Files, folders or patterns with `*`, `**`, `?`, `[a-z]` and `{a,b}`. A name in braces, such as `{tool}`, matches
    /// any text within a name and becomes a column; `{kernel:**}` may also span folders.
    pub path: Names,
    /// The names of the columns, for files that have no header and for an `optional` source without files.
    pub columns: Names,
    /// An encoding such as `windows-1252`. The default is UTF-8, or UTF-16 if the file has a byte-order mark.
    pub encoding: Option<String>,
    /// For a column, the unit that its numbers are in.
    pub units: IndexMap<String, String>,
    /// For a column, what it holds. Give this where the guess is wrong.
    pub roles: IndexMap<String, Role>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FileOptions {
    /// A regular expression over each file's path; its named groups become columns.
    pub fields: Option<String>,
    /// Files or folders, or patterns of them, that are left out.
    pub except: Names,
    /// If no file matches, give an empty table and no error. It works for tables, JSON, logs, `ncu`, `smtx` and
    /// `sweep`. In one of `files`, a run may lack the file or its keys.
    pub optional: bool,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct NumberOptions {
    /// The decimal mark of the files. Without it, benchtex finds it from the cells.
    pub decimal: Option<DecimalMark>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CellOptions {
    /// Columns that hold text, even if it looks like numbers. `"*"` stands for all columns.
    pub text: Names,
    /// Cells that mean "no value", as in `["NA", "-"]`. They become NULL.
    pub missing: Names,
    /// Cells of the measure that mean "not solved", as in `[10000]` or `{ TO = "timeout" }`. They become NULL, and
    /// every row gets a `status`.
    pub unsolved: Option<Unsolved>,
    /// Turns columns into rows, for a file that has a column for each tool.
    pub wide: Option<Wide>,
    /// Turns rows into columns, for a file that has a row for each measure.
    pub long: Option<Long>,
    /// New names of columns, in the files that have them.
    pub rename: IndexMap<String, String>,
    /// Columns in which an empty cell repeats the one above it.
    pub fill_down: Names,
    /// Takes a column apart into several. Give the form of its cells, such as `large_{workers}w_{depth}io`, or a list
    /// of forms.
    pub split: IndexMap<String, Names>,
    /// For a column, the unit to bring its numbers to. Their present unit is read from the cells, the header or a
    /// column of units.
    pub convert: IndexMap<String, Short<Conversion>>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CsvOptions {
    /// The number of the line that has the header, or 0 if there is none. Without it, benchtex finds the header.
    pub header_line: Option<usize>,
    /// The character between cells. Without it, benchtex finds it.
    pub delimiter: Option<char>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WorkbookOptions {
    /// The sheets to read: their names, or a pattern such as `"{tool}"` or `"*"`. It is needed if several sheets have
    /// cells.
    pub sheet: Names,
    /// Sheets that the pattern in `sheet` passes over.
    pub skip_sheets: Names,
    /// The cells that hold the table, such as `"B3:F20"`. The default is the whole sheet.
    pub range: Option<String>,
}

/// Counted from 0.
pub struct CellRange {
    pub rows: RangeInclusive<usize>,
    pub columns: RangeInclusive<usize>,
}

impl WorkbookOptions {
    pub fn cell_range(&self) -> Result<Option<CellRange>> {
        let Some(written) = &self.range else { return Ok(None) };
        let form = pattern::regex("^([A-Z]{1,3})([1-9][0-9]{0,6})?:([A-Z]{1,3})([1-9][0-9]{0,6})?$")?;
        let upper = written.to_uppercase().replace('$', "");
        let parts = form.captures(&upper).ok_or_else(|| {
            Diagnostic::new(Code::BadRecipe, format!("`{written}` is no range of cells"))
                .help("write `B3:F20`, or `B3:F` for all rows from 3")
        })?;
        let column = |at: usize| parts[at].bytes().fold(0, |sum, letter| sum * 26 + usize::from(letter - b'A') + 1) - 1;
        let row = |at: usize| Some(parts.get(at)?.as_str().parse::<usize>().ok()? - 1);
        Ok(Some(CellRange { rows: row(2).unwrap_or(0)..=row(4).unwrap_or(usize::MAX), columns: column(1)..=column(3) }))
    }
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct JsonOptions {
    /// The path to the runs within the file, such as `"results.{tool}.{benchmark}"`.
    pub records: Option<String>,
    /// Keys that `{name}` and `*` in `records` pass over.
    pub skip_keys: Names,
    /// Give each run the other members of the objects around it too.
    pub inherit: bool,
    /// Members that hold an array of samples. Each sample becomes a row, numbered in `position`. Other arrays are then
    /// NULL.
    pub samples: Names,
}

/// A part of `records`: a key, `{name}` or `*`.
#[derive(Clone, Debug)]
pub struct Step {
    pub written: String,
    pub key: Option<String>,
    pub column: Option<String>,
}

impl JsonOptions {
    /// Keys in double quotes may hold dots, and `a[0]` is `a.0`.
    pub fn steps(&self) -> Result<Vec<Step>> {
        static PARTS: LazyLock<Result<Regex>> =
            LazyLock::new(|| pattern::regex(r#""[^"]*"|\[[0-9*]+\]|[^.]+?(?:\.|$|\[[0-9*]+\])"#));
        let mut steps = Vec::new();
        for part in PARTS.as_ref().map_err(Clone::clone)?.find_iter(self.records.as_deref().unwrap_or("")) {
            let part = part.as_str().trim_end_matches('.');
            let indexed = part.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
            let indexed = indexed.filter(|(_, index)| *index == "*" || index.parse::<usize>().is_ok());
            let parts = indexed.map_or([part, ""], |(key, index)| [key, index]);
            steps.extend(parts.into_iter().filter(|part| !part.is_empty()).map(Step::new));
        }
        Ok(steps)
    }
}

impl Step {
    fn new(written: &str) -> Self {
        let inside = |open, close| written.strip_prefix(open)?.strip_suffix(close);
        let column = inside('{', '}').map(snake_case);
        let key = (column.is_none() && written != "*").then(|| inside('"', '"').unwrap_or(written).to_owned());
        Self { written: written.to_owned(), key, column }
    }
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LogOptions {
    /// For a column, the key of the line that fills it. Without `keys` and `patterns`, every key in the log fills a
    /// column of its own name. In one of `files`, it also picks from JSON, YAML, TOML and tables.
    pub keys: IndexMap<String, Short<LogKey>>,
    /// Regular expressions whose named groups become columns.
    pub patterns: Vec<Short<LogPattern>>,
    /// Which value counts if a key or a pattern matches several times, or if one of `files` has several rows. Without
    /// it, values that differ are a doubt.
    pub take: Option<Take>,
    /// An example of a record's line, such as `took {time} ms`. For a record of several lines, list them in their
    /// order.
    pub lines: LogLines,
    /// Examples of lines that hold for the records below them, until such a line comes again.
    pub context: LogLines,
    /// Examples of lines to pass over, though they look like a record's or tell of a crash.
    pub skip_lines: LogLines,
    /// The records to keep below each context line, counted from 1, such as `"2..11"`.
    pub positions: Option<Name>,
    /// The number of records to leave out below each context line, as a warm-up.
    pub skip: usize,
}

/// The part of `LogOptions` that a campaign takes.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct KeysOfLog {
    /// For a further column of the records, the key in `metrics.log` that fills it.
    keys: IndexMap<String, Short<LogKey>>,
}

impl LogOptions {
    pub fn kept_positions(&self) -> Result<RangeInclusive<usize>> {
        let all_but_skipped = self.skip.saturating_add(1)..=usize::MAX;
        self.positions.as_deref().map_or(Ok(all_but_skipped), super::lines::positions)
    }

    pub fn is_given(&self) -> bool {
        !self.keys.is_empty() || !self.patterns.is_empty() || self.take.is_some() || !self.lines.is_empty()
    }
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProcessOptions {
    /// The exit codes of a run that succeeded. The default is 0.
    pub success_codes: Option<Vec<i64>>,
}

impl ProcessOptions {
    pub fn is_success(&self, exit_code: i64) -> bool {
        self.success_codes.as_deref().unwrap_or(&[0]).contains(&exit_code)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct QueueOptions {
    /// The number of warm-up runs at each thread count. The default is 2.
    pub burn_in: usize,
}

impl Default for QueueOptions {
    fn default() -> Self {
        Self { burn_in: 2 }
    }
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GpurepairOptions {
    /// The folders that a kernel's name may start with.
    pub categories: Names,
    /// The cap on a run's total time, in seconds.
    pub time_limit: Option<f64>,
    /// The folder of the manual lists.
    pub manual: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a list of cells, or a map from cells to statuses")]
pub enum Unsolved {
    Statuses(IndexMap<String, String>),
    Cells(Names),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Take {
    First,
    Last,
    Sum,
    Count,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LogKey {
    /// What the line starts with, before `;`, `=` or `:`.
    pub key: String,
    /// Which value counts if the key comes several times. The default is the source's `take`.
    pub take: Option<Take>,
}

impl From<String> for LogKey {
    fn from(key: String) -> Self {
        Self { key, take: None }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LogPattern {
    /// A regular expression, which is tried on each line. Its named groups become columns.
    pub regex: String,
    /// Which value counts if it matches several times. The default is the source's `take`.
    pub take: Option<Take>,
}

impl From<String> for LogPattern {
    fn from(regex: String) -> Self {
        Self { regex, take: None }
    }
}

impl LogPattern {
    pub fn compiled(&self) -> Result<Regex> {
        let regex = pattern::regex(&self.regex)?;
        if regex.capture_names().flatten().next().is_none() {
            let message = format!("the pattern `{}` has no named group", self.regex);
            return Err(Diagnostic::new(Code::BadRecipe, message).help("name what to keep: `(?<time>[0-9.]+)`"));
        }
        Ok(regex)
    }
}

/// The encoding with a label; UTF-8 without one.
pub fn encoding(label: Option<&str>) -> Result<&'static Encoding> {
    let label = label.unwrap_or("utf-8");
    Encoding::for_label(label.as_bytes()).ok_or_else(|| {
        Diagnostic::new(Code::BadRecipe, format!("`{label}` is no encoding")).help("try `windows-1252` or `utf-16le`")
    })
}
