//! The assembler: the lines that were found in a log become records.

use super::rules::Rules;
use super::scan::{self, Chunk, Hit, Kind};
use super::values::{self, Tallies, Tally};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings, excerpt};
use crate::read::sheet::doubts::{Doubts, Sighting, Target};
use crate::sniff::crash::{self, Certainty, Crash};
use crate::sniff::role::holds_statuses;

/// Counts the records below a context line, or the samples of an array, from 1.
pub const POSITION: &str = "position";

/// A tool's report on a process, which ends that process's record.
pub struct Report {
    pub first_line: usize,
    pub last_line: usize,
    /// The last line above it that is not blank.
    pub line_above: usize,
    /// It says itself how the process ended.
    pub has_exit_code: bool,
}

/// What ends a record.
#[derive(Clone, Copy)]
pub enum Ends<'a> {
    /// A context line, the first line of the next record, or a line that it has already.
    OwnLines,
    File,
    Reports(&'a [Report]),
}

/// What a log says of a record's process.
#[derive(Clone, Copy)]
pub struct Ending {
    pub crash: Crash,
    /// Otherwise the crash may be another's, or have come when the result was complete.
    pub has_failed: bool,
}

pub struct Record<'r, 'a> {
    /// Among all of its file's, from 0.
    pub nth: usize,
    pub line: usize,
    pub position: usize,
    /// A cell for each of `Rules::fields`.
    pub fields: &'r [&'a str],
    /// Beside `Ends::OwnLines` they hold for the whole file, and are complete only at its end.
    pub values: &'r Tallies<'a>,
    pub ending: Option<Ending>,
}

/// A log, and what messages call it.
pub struct Log<'a> {
    pub name: &'a str,
    pub shown: &'a str,
    pub chunks: &'a [Chunk],
}

pub struct Assembled<'a> {
    pub records: usize,
    pub values: Tallies<'a>,
    pub doubts: Doubts,
}

struct Assembler<'a, 'w, F> {
    rules: &'a Rules,
    log: &'a Log<'a>,
    ends: Ends<'a>,
    take: F,
    warnings: &'w mut Warnings,
    doubts: Doubts,
    /// What the context lines have set, and that with what the open record has.
    context: Vec<&'a str>,
    cells: Vec<&'a str>,
    values: Tallies<'a>,
    /// Which lines the open record has, and its first.
    has: Vec<bool>,
    start: Option<usize>,
    /// It belongs to the open record, or else to the next. With its line.
    crash: Option<(Crash, usize)>,
    position: usize,
    records: usize,
    /// For each of the lines, whether a record has had it, and where the first lacked it.
    was_met: Vec<bool>,
    first_lack: Vec<Option<usize>>,
    /// For each line of the context, where it was set if no record has followed.
    unused: Vec<Option<usize>>,
}

/// Gives `take` each record that `positions` keeps. A crash that no record follows is a failed record of its own.
pub fn assemble<'a>(
    rules: &'a Rules,
    log: &'a Log<'a>,
    ends: Ends<'a>,
    warnings: &mut Warnings,
    take: impl FnMut(&Record<'_, 'a>) -> Result<()>,
) -> Result<Assembled<'a>> {
    let mut assembler = Assembler {
        rules,
        log,
        ends,
        take,
        warnings,
        doubts: Doubts::default(),
        context: vec![""; rules.fields.len()],
        cells: vec![""; rules.fields.len()],
        values: values::tallies(rules),
        has: vec![false; rules.lines.len()],
        start: None,
        crash: None,
        position: 0,
        records: 0,
        was_met: vec![false; rules.lines.len()],
        first_lack: vec![None; rules.lines.len()],
        unused: vec![None; rules.contexts],
    };
    for hit in scan::hits(log.chunks) {
        assembler.close_reports_above(hit.line)?;
        assembler.add(&hit)?;
    }
    assembler.finish()
}

impl<'a, F: FnMut(&Record<'_, 'a>) -> Result<()>> Assembler<'a, '_, F> {
    fn place(&self, line: usize) -> Place {
        Place::line(self.log.shown, line)
    }

    fn warn(&mut self, warning: Diagnostic, line: usize) {
        self.warnings.add_case(warning, format_args!("{}:{line}", self.log.name));
    }

    fn warn_of_unused(&mut self, line: usize) {
        let help = "its run may have crashed; if it has no results, add `allow = \"empty-file\"`";
        self.warn(Diagnostic::new(Code::EmptyFile, "no record follows a context line").help(help), line);
    }

    fn doubt_near_miss(&mut self, example: &str, text: &str, line: usize) {
        let doubt =
            Diagnostic::new(Code::SkippedLine, format!("a line is much like {}, but does not match", excerpt(example)))
                .help("if it is meant, widen the example or the pattern; else give an example of it in `skip_lines`");
        self.warnings.add_case(doubt, format_args!("{} at {}:{line}", excerpt(text), self.log.name));
    }

    fn next_report(&self) -> Option<&'a Report> {
        if let Ends::Reports(reports) = self.ends { reports.get(self.records) } else { None }
    }

    /// A column's cell in the open record, or in all records if it holds for several.
    fn target(&self, column: &str) -> Target {
        let own = self.rules.lines[self.rules.contexts..].iter().flat_map(|line| &line.columns);
        let is_own = own.into_iter().any(|&at| self.rules.fields[at] == column);
        let row = match self.ends {
            Ends::OwnLines if is_own => self.start,
            Ends::Reports(_) if is_own || self.values.contains_key(column) => {
                Some(self.next_report().map_or(0, |report| report.first_line))
            }
            _ => None,
        };
        Target { column: column.to_owned(), row }
    }

    fn add(&mut self, hit: &Hit<'a>) -> Result<()> {
        let line = hit.line;
        match hit.kind {
            Kind::Line(rule) => self.add_line(rule as usize, hit)?,
            Kind::NearMiss if self.next_report().is_some_and(|report| line >= report.first_line) => {}
            Kind::NearMiss => {
                let [example, text] = hit.first();
                self.doubt_near_miss(example, text, line);
            }
            Kind::AnyKey if matches!(self.ends, Ends::Reports(_)) => {}
            Kind::Value | Kind::AnyKey => self.add_value(hit)?,
            Kind::CutLine => self.warn(Diagnostic::new(Code::UnfinishedFile, super::CUT_LINE), line),
            Kind::NearValue => {
                let [column, pattern, text] = hit.first();
                self.values[column].near_miss.get_or_insert((pattern, text, line));
            }
            Kind::Crash => {
                let crash = crash::in_line(hit.first::<1>()[0]).expect("it was found so");
                if crash.is_of_next_record && self.start.is_some() && matches!(self.ends, Ends::OwnLines) {
                    self.close()?;
                }
                self.add_crash(crash, line);
            }
            Kind::CutNumber => {
                let [column, part, whole] = hit.first();
                let place = self.place(line);
                self.doubts.add(self.target(column), Code::CutNumber, || {
                    let message =
                        format!("`{column}` takes {}, which is only a part of {}", excerpt(part), excerpt(whole));
                    place
                        .error(Code::CutNumber, message)
                        .help(format!(r"widen its group, as in `(?<{column}>[-+0-9.,:e]+)`"))
                });
            }
            Kind::UnitBehind => {
                let [column, unit] = hit.first();
                self.doubts.add_unit(column, unit, line);
            }
            Kind::LastField => {
                let [column, text] = hit.first();
                let is_used = self.values.get(column).is_none_or(|tally| tally.rests_on(line));
                if is_used && text.ends_with(|c: char| c.is_ascii_digit() || c == '.') {
                    self.doubts.last_number =
                        Some(Box::new(Sighting { target: self.target(column), text: text.to_owned(), line }));
                }
            }
        }
        Ok(())
    }

    fn add_value(&mut self, hit: &Hit<'a>) -> Result<()> {
        let [column, value] = hit.first();
        let is_named = matches!(hit.kind, Kind::Value) || holds_statuses(column);
        let tally = self.values.entry(column).or_insert(Tally::new(self.rules.take));
        if !tally.add(value, hit.line, is_named) {
            let cause = format!("`{column}` is summed, but {} is no number", excerpt(value));
            let help = format!(
                "in place of its key, take the number alone, as in:\npatterns = ['Call: (?<{column}>[0-9.]+) ms']\ntake = \"sum\""
            );
            return Err(self.place(hit.line).error(Code::BadData, cause).help(help));
        }
        Ok(())
    }

    fn add_crash(&mut self, mut crash: Crash, line: usize) {
        match self.next_report() {
            Some(report) if line >= report.first_line => return,
            Some(report) if line == report.line_above && !report.has_exit_code => crash.certainty = Certainty::Sure,
            _ if crash.certainty == Certainty::AboveReport => return,
            _ => {}
        }
        if self.crash.is_none_or(|(earlier, _)| earlier.certainty < crash.certainty) {
            self.crash = Some((crash, line));
        }
    }

    fn add_line(&mut self, rule: usize, hit: &Hit<'a>) -> Result<()> {
        let columns = &self.rules.lines[rule].columns;
        let is_context = rule < self.rules.contexts;
        if matches!(self.ends, Ends::OwnLines) {
            let has_crashed = is_context && self.crash.is_some();
            if has_crashed || (self.start.is_some() && (rule <= self.rules.contexts || self.has[rule])) {
                self.close()?;
            }
        } else if self.has[rule] {
            for (&column, field) in columns.iter().zip(hit.texts()) {
                let (name, place) = (&self.rules.fields[column], self.place(hit.line));
                if self.cells[column] != field {
                    self.doubts.add(self.target(name), Code::RepeatedMatch, || values::repeated(name, &place));
                }
            }
        }
        if is_context {
            let is_same = columns.iter().zip(hit.texts()).all(|(&column, field)| self.context[column] == field);
            if let Some(line) = self.unused[rule].replace(hit.line)
                && !is_same
            {
                self.warn_of_unused(line);
            }
            self.position = 0;
        } else {
            self.start.get_or_insert(hit.line);
            self.has[rule] = true;
        }
        for (&column, field) in columns.iter().zip(hit.texts()) {
            self.cells[column] = field;
            if is_context {
                self.context[column] = field;
            }
        }
        Ok(())
    }

    fn close_reports_above(&mut self, line: usize) -> Result<()> {
        while self.next_report().is_some_and(|report| report.last_line < line) {
            self.close()?;
        }
        Ok(())
    }

    fn lacks(&self, rule: usize) -> bool {
        !self.has[rule] && self.rules.lines[rule].columns.iter().any(|&column| self.cells[column].is_empty())
    }

    /// A crash fails a record that is not complete. It fails any other only if both are surely of one process.
    fn ending(&self, crash: Crash) -> Ending {
        let is_sure = crash.certainty == Certainty::Sure;
        let has_failed = match self.ends {
            Ends::OwnLines if is_sure && crash.is_of_next_record => true,
            Ends::OwnLines => {
                self.start.is_none() || (self.rules.contexts..self.has.len()).any(|rule| self.lacks(rule))
            }
            Ends::File => is_sure || self.values.values().all(Tally::is_lacking),
            Ends::Reports(_) => is_sure && self.next_report().is_none_or(|report| !report.has_exit_code),
        };
        Ending { crash, has_failed }
    }

    /// Says what is doubtful about the values, which are complete.
    fn check_values(&mut self) {
        for at in 0..self.values.len() {
            let (&column, tally) = self.values.get_index(at).expect("it is there");
            let near_miss = if tally.needs_every_line() { tally.near_miss } else { None };
            if let Some(line) = tally.replaced_at {
                let place = self.place(line);
                // Any number may rest on a status.
                if holds_statuses(column) {
                    self.warn(Diagnostic { spans: Vec::new(), ..values::repeated(column, &place) }, line);
                } else {
                    self.doubts.add(self.target(column), Code::RepeatedMatch, || values::repeated(column, &place));
                }
            }
            if let Some((pattern, text, line)) = near_miss {
                self.doubt_near_miss(pattern, text, line);
            }
        }
    }

    /// The line that stands for the open record.
    fn first_line(&self) -> usize {
        let own = match self.ends {
            Ends::OwnLines => self.start,
            Ends::File => self.values.values().filter_map(|tally| tally.line).min(),
            Ends::Reports(_) => self.next_report().map(|report| report.first_line).or(self.start),
        };
        own.or(self.crash.map(|(_, line)| line)).unwrap_or(1)
    }

    /// Notes the lines that the open record has, and those that it lacks for no known cause.
    fn note_lines(&mut self, line: usize) {
        for rule in self.rules.contexts..self.has.len() {
            self.was_met[rule] |= self.has[rule];
            if self.crash.is_none() && self.lacks(rule) {
                self.first_lack[rule].get_or_insert(line);
            }
        }
    }

    fn close(&mut self) -> Result<()> {
        let (line, ending) = (self.first_line(), self.crash.map(|(crash, _)| self.ending(crash)));
        self.position += 1;
        self.unused.fill(None);
        if matches!(self.ends, Ends::File) || self.rules.positions.contains(&self.position) {
            match self.ends {
                Ends::OwnLines => self.note_lines(line),
                Ends::File | Ends::Reports(_) => self.check_values(),
            }
            let (nth, position) = (self.records, self.position);
            (self.take)(&Record { nth, line, position, fields: &self.cells, values: &self.values, ending })?;
        }
        if matches!(self.ends, Ends::Reports(_)) {
            self.values = values::tallies(self.rules);
        }
        self.records += 1;
        (self.start, self.crash) = (None, None);
        self.has.fill(false);
        self.cells.clone_from(&self.context);
        Ok(())
    }

    fn finish(mut self) -> Result<Assembled<'a>> {
        self.close_reports_above(usize::MAX)?;
        let is_open = match self.ends {
            Ends::OwnLines => self.start.is_some() || self.crash.is_some(),
            Ends::File => true,
            Ends::Reports(_) => self.crash.is_some_and(|(crash, _)| crash.certainty == Certainty::Sure),
        };
        if is_open {
            self.close()?;
        }
        if matches!(self.ends, Ends::OwnLines) {
            self.check_values();
        }
        for rule in 0..self.has.len() {
            if self.was_met[rule]
                && let Some(line) = self.first_lack[rule]
            {
                let written = excerpt(&self.rules.lines[rule].written);
                let message = format!("a record lacks the line {written} of the others, so that is NULL");
                let help =
                    "list `lines` in the order of the log; a line that holds for several records belongs in `context`";
                self.warn(Diagnostic::new(Code::AbsentColumn, message).help(help), line);
            }
        }
        if self.records > 0
            && let Some(line) = self.unused.iter().flatten().copied().max()
        {
            self.warn_of_unused(line);
        }
        self.doubts.has_final_line_end = self.log.chunks.last().is_some_and(|chunk| chunk.has_final_line_end);
        Ok(Assembled { records: self.records, values: self.values, doubts: self.doubts })
    }
}
