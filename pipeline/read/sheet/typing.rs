//! Deciding, over all files of a source, which columns hold numbers.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::marks::{Marks, is_list};
use super::unsolved::StandIns;
use super::{Literals, Sheet, bounds, convert, doubts, reshape};
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings, excerpt};
use crate::base::limits::CELLS;
use crate::frame::names::snake_case;
use crate::frame::unit::{Unit, help_for_text};
use crate::frame::{Authority, Cell, CellDoubt, Cells, Column, FILE, LINE, Places, Table, Value};
use crate::read;
use crate::read::{RUNS, Request};
use crate::recipe::{CellOptions, DecimalMark};
use crate::sniff::role::{holds_names, holds_statuses, names_only};
use crate::sniff::spelling::{is_padded, look_measured, numbers_if_canonical, with_one_spelling};
use crate::sniff::{Topic, numbers, quantity};

pub const STATUS: &str = "status";
/// With more different cells than this, numbers are no names.
const MOST_NAMES: usize = 4096;

/// The table of files that people may have typed or edited.
pub fn typed(sheets: Vec<Sheet>, request: &Request, warnings: &mut Warnings) -> Result<Table> {
    Typing::new(request, false).table(sheets, warnings)
}

/// The table of files that a program wrote, in which text among numbers is no slip of the hand.
pub fn typed_as_written(sheets: Vec<Sheet>, request: &Request, warnings: &mut Warnings) -> Result<Table> {
    Typing::new(request, true).table(sheets, warnings)
}

struct Typing<'a> {
    request: &'a Request<'a>,
    options: &'a CellOptions,
    /// The column that `unsolved` is about, or that `wide` gives.
    measure: Option<String>,
    tool_made: bool,
}

/// One column in one file; a file without the column has a position past its last.
struct FileColumn<'a> {
    sheet: &'a Sheet,
    marks: &'a Marks<'a>,
    position: usize,
}

impl FileColumn<'_> {
    fn cells(&self) -> impl Iterator<Item = &str> {
        self.sheet.cells(self.position)
    }
}

/// What a column is expected to hold, before its cells are looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Expected {
    Text,
    Statuses,
    Names,
    /// Its header suggests names, but a phase that is timed may have that name too: `kernel`, `system`, `solver`.
    NamesOrMeasure,
    Measure,
    Anything,
}

/// Where a column of numbers has a cell that is none.
struct OddCell {
    file: usize,
    row: usize,
}

/// The known unit that a number ends in. Without a blank, `2d` and `3h` are more often names.
fn unit_of_cell(cell: &str) -> Option<&str> {
    let (_, rest) = quantity::leading_number(cell)?;
    let is_name = rest.len() == 1 && !["s", "B", "%"].contains(&rest);
    Some(rest.trim_start()).filter(|unit| !is_name && Unit::has_dimension(unit))
}

impl<'a> Typing<'a> {
    fn new(request: &'a Request<'a>, tool_made: bool) -> Self {
        let options = &request.source.cells;
        let has_measure = options.wide.is_some() || options.unsolved.is_some();
        Self {
            request,
            options,
            measure: has_measure.then(|| snake_case(request.source.statements.measure())),
            tool_made,
        }
    }

    fn table(&self, mut sheets: Vec<Sheet>, warnings: &mut Warnings) -> Result<Table> {
        doubts::settle(&mut sheets);
        let mut sheets = reshape::apply(sheets, self.request.source, warnings)?;
        convert::apply(&mut sheets, self.request.source)?;
        let given = if self.tool_made { Some(DecimalMark::Point) } else { self.request.source.numbers.decimal };
        let is_text = |name: &str| matches!(self.expected(name), Expected::Text | Expected::Names);
        let marks: Vec<Marks> = sheets.iter().map(|sheet| Marks::new(sheet, given).with_text(&is_text)).collect();
        let in_files = |name: &str| -> Vec<FileColumn> {
            let position = |sheet: &Sheet| sheet.columns.get_index_of(name).unwrap_or(usize::MAX);
            sheets
                .iter()
                .zip(&marks)
                .map(|(sheet, marks)| FileColumn { sheet, marks, position: position(sheet) })
                .collect()
        };
        let mut headers: IndexMap<&String, &String, foldhash::fast::RandomState> = IndexMap::default();
        for (name, header) in sheets.iter().flat_map(|sheet| sheet.columns.iter()) {
            headers.entry(name).or_insert(header);
        }
        if headers.len() * sheets.iter().map(Sheet::len).sum::<usize>() > CELLS {
            let message = format!("the files make a table of more than {CELLS} cells, which is the limit");
            return Err(Diagnostic::new(Code::Limit, message));
        }

        let headers = Vec::from_iter(headers);
        let names: Cells = sheets.iter().map(|sheet| sheet.name.as_str()).collect();
        let columns = read::each(&headers, warnings, |(name, header), _| {
            self.placed_column(name, header, &names, &in_files(name))
        })?;
        let mut table = Table::new(RUNS, Vec::new());
        for (column, (_, header)) in columns.into_iter().zip(&headers) {
            if !header.is_empty() || !matches!(column.cells, Cells::Null(_)) {
                table.columns.push(column);
            }
        }
        if let (Some(unsolved), Some(measure)) = (&self.options.unsolved, &self.measure) {
            table
                .column(measure)
                .map_err(|error| error.help("set `measure` to the column that `unsolved` is about"))?;
            self.mark_unsolved(&mut table, &StandIns::new(unsolved), &in_files(measure))?;
        }

        if let Some((name, message)) = sheets.iter().find_map(|sheet| sheet.of_gaps.as_deref())
            && let Some(at) = table.position(name)
        {
            let gaps = CellDoubt::new(message.clone(), table.columns[at].cells.iter().map(Cell::is_null));
            table.columns[at].doubts.extend(gaps);
        }
        let sheet_of_row = (0..).zip(&sheets).flat_map(|(nth, sheet)| std::iter::repeat_n(nth, sheet.len()));
        let files = names.take(&Vec::from_iter(sheet_of_row));
        let lines = Cells::Int(sheets.iter().flat_map(Sheet::lines).map(|line| line as i64).collect());
        table.columns.extend([Column::new(FILE, files), Column::new(LINE, lines)]);
        doubts::attach(&sheets, &mut table);
        for name in self.options.convert.keys() {
            bounds::apply(&mut table, &snake_case(name));
        }
        Ok(table)
    }

    /// `names` are those of the files.
    fn placed_column(&self, name: &str, header: &str, names: &Cells, files: &[FileColumn]) -> Result<Column> {
        let mut column = match self.column(name, header, files) {
            Err(error) if self.request.is_of_run_folder => {
                let mut texts = Column::new(name, self.texts(files));
                texts.doubt_all(Diagnostic { code: Code::MixedColumn, ..error });
                texts
            }
            column => column?,
        };
        let lines: Cells = files.iter().map(|file| file.sheet.value_lines.get(&file.position).copied()).collect();
        if !matches!(lines, Cells::Null(_)) {
            column.places = Some(Arc::new(Places::new(names.clone(), names.clone(), lines)));
        }
        if self.request.is_of_run_folder {
            for file in files {
                let start = column.is_written.len();
                column.is_written.extend(file.cells().map(|cell| !cell.is_empty()));
                for &(_, row) in file.sheet.nulls.iter().filter(|(position, _)| *position == file.position) {
                    column.is_written[start + row] = true;
                }
            }
        }
        Ok(column)
    }

    fn is_the_measure(&self, name: &str) -> bool {
        self.measure.as_deref() == Some(name)
    }

    fn expected(&self, name: &str) -> Expected {
        let is_among = |names: &[String]| names.iter().any(|listed| snake_case(listed) == name);
        let roles = &self.request.source.common.roles;
        let role = roles.iter().find(|(listed, _)| snake_case(listed) == name).map(|(_, &role)| role);
        let is_named_as_measure = Topic::Time.fit(name).or(Topic::Rate.fit(name)).is_some();
        match role {
            _ if self.is_verbatim() || is_among(&self.options.text) => Expected::Text,
            _ if self.is_the_measure(name) => Expected::Measure,
            _ if self.options.convert.keys().any(|listed| snake_case(listed) == name) => Expected::Measure,
            Some(role) if role.holds_statuses() => Expected::Statuses,
            Some(role) if role.holds_names() => Expected::Names,
            Some(role) if role.is_measure() => Expected::Measure,
            _ if holds_statuses(name) && names_only(name) => Expected::Statuses,
            _ if holds_names(name) && names_only(name) => Expected::Names,
            _ if holds_names(name) => Expected::NamesOrMeasure,
            _ if is_named_as_measure => Expected::Measure,
            _ => Expected::Anything,
        }
    }

    fn is_verbatim(&self) -> bool {
        self.options.text.iter().any(|text| text == "*")
    }

    fn column(&self, name: &str, header: &str, files: &[FileColumn]) -> Result<Column> {
        let mut column = Column::new(name, Cells::default());
        // Only signs are worth keeping: case and blanks differ between copies of one file.
        if self.is_verbatim() || header.contains(|c: char| !c.is_ascii_alphanumeric() && !" _-".contains(c)) {
            column.label = Some(header.to_owned());
        }
        if let Some(unit) = files.iter().find_map(|file| file.sheet.units.get(name)).filter(|unit| !unit.is_empty()) {
            column.set_unit(unit, Authority::Reader);
        }
        let expected = self.expected(name);
        if let Some(cells) = self.as_names(name, expected, files) {
            return Ok(Column { cells, ..column });
        }
        let first = files.iter().flat_map(FileColumn::cells).find(|cell| !self.is_absent(cell));
        let unit = first.and_then(unit_of_cell);
        let mut doubt = None;
        match self.numbers(name, files, unit, &mut doubt)? {
            Ok(cells) => {
                column
                    .doubts
                    .extend(doubt.and_then(|doubt| CellDoubt::new(doubt, cells.iter().map(|cell| !cell.is_null()))));
                column.cells = cells;
                if let Some(unit) = unit {
                    column.set_unit(unit, Authority::Reader);
                }
            }
            Err(odd) => match unit.and_then(|_| self.in_one_unit(name, files)) {
                Some((cells, unit)) => {
                    column.cells = cells;
                    column.set_unit(&unit, Authority::Reader);
                }
                None => return Ok(Column { cells: self.texts_unless_numeric(name, expected, files, &odd)?, ..column }),
            },
        }
        if expected != Expected::Measure
            && !self.tool_made
            && (unit.is_some() || !matches!(column.cells, Cells::Int(_)))
        {
            column.spelling = self.spelling(&column.cells, files);
        }
        Ok(column)
    }

    /// Cells such as `900 ms` and `1.2 s`, in the unit without a prefix if one has that, and else in the first.
    fn in_one_unit(&self, name: &str, files: &[FileColumn]) -> Option<(Cells, String)> {
        let stand_ins = self.stand_ins(name);
        let mark = self.request.source.numbers.decimal.unwrap_or(DecimalMark::Point);
        let is_given = |cell: &&str| !self.is_absent(cell) && stand_ins.status_for(cell, mark).is_none();
        let texts = self.texts(files);
        let distinct = texts.distinct();
        let units: Vec<&str> =
            distinct.iter().filter_map(|cell| cell.text()).filter(is_given).map(unit_of_cell).collect::<Option<_>>()?;
        let target = *units.iter().find(|unit| Unit::any(unit).factor == 1.0).or(units.first())?;
        let to = Unit::any(target);
        let mut is_whole = true;
        let cells = texts.recoded(|cell| {
            let Some(text) = cell.text().filter(is_given) else { return Value::Null };
            let (digits, unit) = quantity::leading_number(text).expect("it has a unit");
            // `1,234 ms` is about one or about a thousand.
            let is_plain = self.request.source.numbers.decimal.is_some() || !digits.contains(',');
            let number = numbers::parse(digits, mark).zip(to.akin(unit.trim())).map(|(x, from)| from.convert(x, &to));
            is_whole &= is_plain && number.is_some();
            Cell::from(number).to_value()
        });
        is_whole.then(|| (cells, target.to_owned()))
    }

    /// The cells as they were written, if they are few enough for names and their numbers do not give that back.
    fn spelling(&self, numbers: &Cells, files: &[FileColumn]) -> Option<Cells> {
        let mut seen = foldhash::HashSet::default();
        let mut is_lost = false;
        for (row, cell) in files.iter().flat_map(FileColumn::cells).enumerate() {
            if seen.insert(cell) {
                is_lost |= !numbers.get(row).is_null() && numbers.get(row).to_string() != cell;
            }
            if seen.len() > MOST_NAMES {
                return None;
            }
        }
        let cells = files.iter().flat_map(FileColumn::cells).zip(numbers.iter());
        is_lost.then(|| cells.map(|(cell, number)| (!number.is_null()).then_some(cell)).collect())
    }

    fn stand_ins(&self, name: &str) -> StandIns<'a> {
        match &self.options.unsolved {
            Some(unsolved) if self.is_the_measure(name) => StandIns::new(unsolved),
            _ => StandIns::default(),
        }
    }

    /// The column's cells, unless it is to be tried as numbers.
    fn as_names(&self, name: &str, expected: Expected, files: &[FileColumn]) -> Option<Cells> {
        let all_are = |wanted| {
            files
                .iter()
                .filter(|file| file.position != usize::MAX)
                .all(|file| file.sheet.literals(file.position) == Some(wanted))
        };
        if expected == Expected::Anything && all_are(Literals::Parts) {
            return Some(numbers_if_canonical(self.texts(files)));
        }
        let in_quotes = expected == Expected::Anything
            && all_are(Literals::Strings)
            && self.request.source.numbers.decimal.is_none();
        match expected {
            Expected::Text => return Some(self.texts(files)),
            Expected::Statuses => return Some(numbers_if_canonical(with_one_spelling(&self.texts(files)))),
            Expected::Names => return Some(numbers_if_canonical(self.texts(files))),
            Expected::NamesOrMeasure => {}
            Expected::Anything if in_quotes => {}
            Expected::Anything | Expected::Measure => return None,
        }
        let texts = self.texts(files);
        let distinct = texts.distinct();
        let spellings: Vec<&str> =
            distinct.iter().filter_map(|cell| cell.text()).filter(|cell| !self.is_absent(cell)).collect();
        let are_plain = spellings.iter().all(|cell| cell.parse::<i64>().is_ok_and(|n| n.to_string() == *cell));
        let has_words = spellings.iter().any(|cell| !numbers::in_any_style(cell) && !cell.contains(','));
        let has_fractions = all_are(Literals::Numbers) && !are_plain;
        let may_have_commas = !in_quotes && !spellings.iter().all(|cell| !cell.contains(',') || is_list(cell));
        if has_fractions
            || look_measured(&spellings, texts.len(), may_have_commas)
            || (in_quotes && (are_plain || has_words))
        {
            return None;
        }
        Some(numbers_if_canonical(if holds_statuses(name) { with_one_spelling(&texts) } else { texts }))
    }

    #[inline]
    fn is_absent(&self, cell: &str) -> bool {
        cell.is_empty() || self.options.missing.iter().any(|missing| missing.eq_ignore_ascii_case(cell))
    }

    fn texts(&self, files: &[FileColumn]) -> Cells {
        let blocks: Vec<_> =
            files.iter().flat_map(|file| file.sheet.blocks.iter().map(|block| (block, file.position))).collect();
        let texts = |&(block, position): &(&super::Block, usize)| -> Cells {
            (0..block.lines.len()).map(|row| Some(block.cell(row, position)).filter(|cell| !cell.is_empty())).collect()
        };
        let mut cells = Cells::default();
        for more in blocks.par_iter().map(texts).collect::<Vec<_>>() {
            cells.append(&more);
        }
        cells
    }

    fn numbers(
        &self,
        name: &str,
        files: &[FileColumn],
        unit: Option<&str>,
        doubt: &mut Option<Diagnostic>,
    ) -> Result<Result<Cells, OddCell>> {
        let mut values = Vec::new();
        // The measure is real even if all its cells are whole, so that SQL's `/` does not truncate it.
        let mut integers = (!self.is_the_measure(name)).then(Cells::default);
        let stand_ins = self.stand_ins(name);
        let missing: Vec<f64> = self.options.missing.iter().filter_map(|cell| numbers::plain(cell)).collect();

        for (at, file) in files.iter().enumerate() {
            let settled = file.marks.of(file.position)?;
            let mark = settled.mark;
            *doubt = doubt.take().or(settled.doubt);
            values.reserve(file.sheet.len());
            for (row, cell) in file.cells().enumerate() {
                let absent = self.is_absent(cell) || stand_ins.status_for(cell, mark).is_some();
                let digits = unit.map_or(Some(cell), |unit| cell.strip_suffix(unit).map(str::trim_end));
                let number = match digits.and_then(|digits| numbers::parse(digits, mark)) {
                    _ if absent => None,
                    Some(x) if !is_padded(cell) => Some(x).filter(|x| !missing.contains(x)),
                    _ => return Ok(Err(OddCell { file: at, row })),
                };
                values.push(number.unwrap_or(f64::NAN));
                if let Some(cells) = &mut integers {
                    match (number, digits.and_then(|digits| digits.parse::<i64>().ok())) {
                        (None, _) => cells.push(Cell::Null),
                        (_, Some(n)) => cells.push(Cell::Int(n)),
                        _ => integers = None,
                    }
                }
            }
        }
        Ok(Ok(integers.unwrap_or(Cells::Real(values))))
    }

    fn texts_unless_numeric(
        &self,
        name: &str,
        expected: Expected,
        files: &[FileColumn],
        odd: &OddCell,
    ) -> Result<Cells> {
        let texts = self.texts(files);
        let kinds =
            texts.map_distinct(|cell| cell.text().filter(|text| !self.is_absent(text)).map(numbers::in_any_style));
        let [words, numbers] =
            [false, true].map(|kind| kinds.iter().filter(|&&is_number| is_number == Some(kind)).count());
        let file = &files[odd.file];
        let (cell, line) = file.cells().zip(file.sheet.lines()).nth(odd.row).expect("the cell was read before");
        let is_measure = expected == Expected::Measure;
        let is_numeric = self.is_the_measure(name) || numbers >= words || (numbers > 0 && is_measure);

        if self.tool_made || !is_numeric || (is_padded(cell) && !is_measure) {
            return Ok(texts);
        }
        let mut help =
            format!("correct it, or {}; for a column of text, `text = [{name:?}]`", help_for_text(name, cell));
        if odd.row == 0 && words == files.len() {
            help += "; if this row is part of the header, `format = \"table\"`";
        }
        Err(file
            .sheet
            .error_in(file.position, line, format!("`{name}` holds numbers, but here the text {}", excerpt(cell)))
            .help(help))
    }

    /// Gives every row a status: its own, `ok`, or what its measure's cell stands for.
    fn mark_unsolved(&self, table: &mut Table, stand_ins: &StandIns, measure: &[FileColumn]) -> Result<()> {
        let own = table.position(STATUS).map(|position| table.columns.remove(position));
        let mut statuses = Cells::default();
        for file in measure {
            let mark = file.marks.of(file.position)?.mark;
            for cell in file.cells() {
                let status = match (stand_ins.status_for(cell, mark), &own) {
                    (Some(status), _) => Cell::Text(status),
                    (None, Some(own)) => own.cells.get(statuses.len()),
                    (None, None) if self.is_absent(cell) => Cell::Null,
                    (None, None) => Cell::Text("ok"),
                };
                statuses.push(status);
            }
        }
        table.columns.push(Column { named_statuses: stand_ins.statuses(), ..Column::new(STATUS, statuses) });
        Ok(())
    }
}
