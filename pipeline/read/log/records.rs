//! Logs with many records: the lines that were found become rows.

use std::ops::RangeInclusive;

use super::scan::{self, Hit, Scanner};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, excerpt};
use crate::read::File;
use crate::read::find::Found;
use crate::read::sheet::Sheet;
use crate::recipe::{LogOptions, Source};

/// Counts the records below a context line, or the samples of an array, from 1.
pub const POSITION: &str = "position";

/// A source's `context` and `lines`, ready for use.
pub struct Rules {
    scanner: Scanner,
    /// The scanner's first so many patterns are those of `context`.
    contexts: usize,
    /// For each pattern, the column of each of its fields.
    columns_of: Vec<Vec<usize>>,
    /// A sheet with the columns, of which the last is the position.
    template: Sheet,
    positions: RangeInclusive<usize>,
    written: Vec<String>,
}

impl Rules {
    pub fn new(options: &LogOptions) -> Result<Option<Self>> {
        if options.lines.is_empty() {
            return Ok(None);
        }
        let lines = || options.context.iter().chain(options.lines.iter());
        let patterns: Vec<_> = lines().map(|line| line.compiled()).collect::<Result<_>>()?;
        let mut names = indexmap::IndexSet::new();
        let mut columns_of = Vec::new();
        for pattern in &patterns {
            columns_of.push(
                pattern.regex.capture_names().flatten().map(|name| names.insert_full(name.to_owned()).0).collect(),
            );
        }
        let mut template = Sheet::default();
        template.shares_marks = true;
        for name in names.iter().map(String::as_str).chain([POSITION]) {
            template.append_column(name, &[""; 0]).map_err(|_| {
                Diagnostic::new(Code::BadRecipe, format!("the log's lines give `{name}` twice"))
                    .help("name one of them otherwise")
            })?;
        }
        Ok(Some(Self {
            scanner: Scanner::new(patterns)?,
            contexts: options.context.len(),
            columns_of,
            template,
            positions: options.kept_positions()?,
            written: lines().map(|line| line.written().to_owned()).collect(),
        }))
    }

    pub fn columns(&self) -> impl Iterator<Item = &String> {
        self.template.names()
    }

    /// Reads a log of any size, holding only what its lines give.
    pub fn read(&self, found: &Found, source: &Source, warnings: &mut Warnings) -> Result<Sheet> {
        let sheet = self.template.for_file(&found.name, &found.path.to_string_lossy());
        let chunks = self.scanner.file(found, source)?;
        self.assemble(sheet, &chunks, warnings)
    }

    pub fn read_text(&self, file: &File, warnings: &mut Warnings) -> Result<Sheet> {
        let chunk = self.scanner.chunk(file.lossy_text().as_bytes());
        self.assemble(self.template.for_file(&file.name, &file.shown), &[chunk], warnings)
    }

    fn assemble(&self, sheet: Sheet, chunks: &[scan::Chunk], warnings: &mut Warnings) -> Result<Sheet> {
        let mut assembler = Assembler::new(self, sheet, warnings);
        for hit in scan::hits(chunks) {
            assembler.add(&hit)?;
        }
        assembler.finish()
    }

    /// Names each line that no log has, which is then NULL or gives no record.
    pub fn check_all_match(&self, sheets: &[Sheet], warnings: &mut Warnings) -> Result<()> {
        let help = "an example must match the whole line, in which `...` stands for any text; `benchtex inspect FILE` lists a log's lines";
        if sheets.iter().all(|sheet| sheet.len() == 0) {
            let cause = format!(
                "no log has a record: nothing matches {}, or `positions` or `skip` leaves none",
                excerpt(&self.written[self.contexts])
            );
            return Err(Diagnostic::new(Code::BadData, cause).help(help));
        }
        for (written, columns) in self.written.iter().zip(&self.columns_of) {
            let is_filled =
                |&column: &usize| sheets.iter().any(|sheet| sheet.cells(column).any(|cell| !cell.is_empty()));
            if !columns.is_empty() && !columns.iter().any(is_filled) {
                warnings.add(
                    Diagnostic::new(Code::UnmatchedName, format!("no record has a line {}", excerpt(written)))
                        .help(help),
                );
            }
        }
        Ok(())
    }
}

/// One file's rows, as its lines come.
struct Assembler<'a> {
    rules: &'a Rules,
    sheet: Sheet,
    warnings: &'a mut Warnings,
    /// What the context lines have set, and that with what the open record has.
    context: Vec<&'a str>,
    cells: Vec<&'a str>,
    /// Which patterns the open record has, and its first line.
    has: Vec<bool>,
    start: Option<usize>,
    position: usize,
    records: usize,
    /// For each pattern, whether a record has had it, and the line of the first that lacked it.
    was_met: Vec<bool>,
    first_lack: Vec<Option<usize>>,
    /// For each pattern of the context, the line where it was set if no record has followed.
    unused: Vec<Option<usize>>,
}

impl<'a> Assembler<'a> {
    fn new(rules: &'a Rules, sheet: Sheet, warnings: &'a mut Warnings) -> Self {
        let width = rules.template.names().count() - 1;
        let patterns = rules.columns_of.len();
        Self {
            rules,
            sheet,
            warnings,
            context: vec![""; width],
            cells: vec![""; width],
            has: vec![false; patterns],
            start: None,
            position: 0,
            records: 0,
            was_met: vec![false; patterns],
            first_lack: vec![None; patterns],
            unused: vec![None; rules.contexts],
        }
    }

    fn warn(&mut self, code: Code, message: &str, help: &str, line: usize) {
        self.warnings.add_case(Diagnostic::new(code, message).help(help), format_args!("{}:{line}", self.sheet.name));
    }

    fn warn_of_unused(&mut self, line: usize) {
        let help = "its run may have crashed; if it has no results, add `allow = \"empty-file\"`";
        self.warn(Code::EmptyFile, "no record follows a context line", help, line);
    }

    fn add(&mut self, hit: &Hit<'a>) -> Result<()> {
        let Some(pattern) = hit.pattern else {
            let help = "if it is a run, widen the example so that it matches; else add `allow = \"skipped-line\"`";
            self.warn(
                Code::SkippedLine,
                "a line starts like a record's, but does not match, and is left out",
                help,
                hit.line,
            );
            return Ok(());
        };
        if hit.is_unfinished {
            self.warnings.case(Code::CutOff, super::MAYBE_CUT_LINE, format_args!("{}:{}", self.sheet.name, hit.line));
        }
        let is_context = pattern < self.rules.contexts;
        // A record ends at a context line, at the first line of the next, or at a line that it has already.
        if pattern <= self.rules.contexts || self.has[pattern] {
            self.close()?;
        }
        let columns = &self.rules.columns_of[pattern];
        if is_context {
            let is_same = columns.iter().zip(hit.fields()).all(|(&column, field)| self.context[column] == field);
            let unused = self.unused[pattern].replace(hit.line);
            if !is_same && let Some(line) = unused {
                self.warn_of_unused(line);
            }
            self.position = 0;
        } else {
            if self.start.is_none() {
                self.start = Some(hit.line);
                self.cells.clone_from(&self.context);
            }
            self.has[pattern] = true;
        }
        let cells = if is_context { &mut self.context } else { &mut self.cells };
        for (&column, field) in columns.iter().zip(hit.fields()) {
            cells[column] = field;
        }
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let Some(line) = self.start.take() else { return Ok(()) };
        self.position += 1;
        self.records += 1;
        self.unused.fill(None);
        if self.rules.positions.contains(&self.position) {
            for pattern in self.rules.contexts..self.has.len() {
                let is_lacking = || self.rules.columns_of[pattern].iter().any(|&column| self.cells[column].is_empty());
                if self.has[pattern] {
                    self.was_met[pattern] = true;
                } else if is_lacking() {
                    self.first_lack[pattern].get_or_insert(line);
                }
            }
            let mut digits = itoa::Buffer::new();
            self.sheet.push_row(line, self.cells.iter().copied().chain([digits.format(self.position)]))?;
        }
        self.has.fill(false);
        Ok(())
    }

    fn finish(mut self) -> Result<Sheet> {
        self.close()?;
        for pattern in 0..self.has.len() {
            if self.was_met[pattern]
                && let Some(line) = self.first_lack[pattern]
            {
                let message = format!(
                    "a record lacks the line {} of the others, so that is NULL",
                    excerpt(&self.rules.written[pattern])
                );
                self.warn(
                    Code::AbsentColumn,
                    &message,
                    "list `lines` in the order of the log; a line that holds for several records belongs in `context`",
                    line,
                );
            }
        }
        if self.sheet.len() == 0 {
            let message =
                if self.records == 0 { "a log has no record" } else { "`positions` or `skip` leaves a log no record" };
            let warning = Diagnostic::new(Code::EmptyFile, message)
                .help("if its run failed, leave it out with `except`, and say so in the paper");
            self.warnings.add_case(warning, &self.sheet.name);
        } else if let Some(line) = self.unused.iter().flatten().copied().max() {
            self.warn_of_unused(line);
        }
        Ok(self.sheet)
    }
}
