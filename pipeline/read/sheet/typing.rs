//! Deciding, over all files of a source, which columns hold numbers.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::numbers::{self, Marks};
use super::{Sheet, wide};
use crate::base::diagnostic::Warnings;
use crate::base::diagnostic::{Code, Diagnostic, Result, excerpt};
use crate::data::Authority;
use crate::data::guess::{Topic, holds_names, holds_statuses};
use crate::data::names::snake_case;
use crate::data::{Cell, Cells, Column, FILE, LINE, Table, Value};
use crate::read::RUNS;
use crate::read::Request;
use crate::recipe::{DecimalMark, Source, Unsolved};

const STATUS: &str = "status";
const UNITS: [&str; 12] = ["ns", "us", "µs", "ms", "s", "sec", "seconds", "kB", "KB", "MB", "GB", "B"];

/// The table of files that people may have typed or edited.
pub fn typed(sheets: Vec<Sheet>, request: &Request, _: &mut Warnings) -> Result<Table> {
    Typing { source: request.source, name_columns: &request.uses.keys, tool_made: false }.table(sheets)
}

/// The table of files that a program wrote, in which text among numbers is no slip of the hand.
pub fn typed_as_written(sheets: Vec<Sheet>, request: &Request, _: &mut Warnings) -> Result<Table> {
    Typing { source: request.source, name_columns: &request.uses.keys, tool_made: true }.table(sheets)
}

struct Typing<'a> {
    source: &'a Source,
    name_columns: &'a [String],
    tool_made: bool,
}

/// One column in one file; a file without the column has a position past its last.
struct Piece<'a> {
    sheet: &'a Sheet,
    marks: &'a Marks<'a>,
    position: usize,
}

impl Typing<'_> {
    fn measure(&self) -> String {
        snake_case(&self.source.cells.measure)
    }

    pub fn table(&self, mut sheets: Vec<Sheet>) -> Result<Table> {
        if let Some(spec) = &self.source.cells.wide {
            sheets =
                sheets.iter().map(|sheet| wide::lengthened(sheet, spec, &self.measure())).collect::<Result<_>>()?;
        }
        let given = if self.tool_made { Some(DecimalMark::Point) } else { self.source.numbers.decimal };
        let marks: Vec<Marks> = sheets.iter().map(|sheet| Marks::new(sheet, given)).collect();
        let pieces = |name: &str| {
            let piece =
                |(sheet, marks): (&'_ Sheet, _)| (sheet.columns.get_index_of(name).unwrap_or(usize::MAX), marks);
            let found = sheets.iter().zip(sheets.iter().zip(&marks).map(piece));
            found.map(|(sheet, (position, marks))| Piece { sheet, marks, position }).collect::<Vec<_>>()
        };
        let mut headers: IndexMap<&String, &String> = IndexMap::new();
        sheets
            .iter()
            .flat_map(|sheet| &sheet.columns)
            .for_each(|(name, header)| _ = headers.entry(name).or_insert(header));
        if headers.len() * sheets.iter().map(Sheet::len).sum::<usize>() > crate::base::limits::CELLS {
            return Err(Diagnostic::new(
                Code::Limit,
                format!("the files make a table of more than {} cells, which is the limit", crate::base::limits::CELLS),
            ));
        }

        let headers: Vec<(&String, &String)> = headers.into_iter().collect();
        let typed: Vec<_> = headers.par_iter().map(|(name, header)| self.column(name, header, &pieces(name))).collect();
        let mut table = Table::new(RUNS, Vec::new());
        for (column, (_, header)) in typed.into_iter().zip(&headers) {
            table
                .columns
                .extend(Some(column?).filter(|column| !header.is_empty() || !matches!(column.cells, Cells::Null(_))));
        }
        if let Some(unsolved) = &self.source.cells.unsolved {
            table
                .column(&self.measure())
                .map_err(|error| error.help("set `measure` to the column that `unsolved` is about"))?;
            self.mark_unsolved(&mut table, unsolved, &pieces(&self.measure()))?;
        }
        let mut files = Cells::default();
        sheets.iter().for_each(|sheet| files.append(&Cells::repeated(sheet.name.as_str().into(), sheet.len())));
        let lines = Cells::Int(sheets.iter().flat_map(Sheet::lines).map(|line| line as i64).collect());
        table.columns.extend([Column::new(FILE, files), Column::new(LINE, lines)]);
        Ok(table)
    }

    fn column(&self, name: &str, header: &str, pieces: &[Piece]) -> Result<Column> {
        let mut column = Column::new(name, Cells::default());
        // Only signs are worth keeping: case and blanks differ between copies of one file.
        let is_verbatim = self.source.cells.text.iter().any(|text| text == "*");
        column.label = (is_verbatim || header.contains(|c: char| !c.is_ascii_alphanumeric() && !" _-".contains(c)))
            .then(|| header.to_owned());
        column.unit_from = Authority::Reader;
        column.unit = pieces.iter().find_map(|piece| piece.sheet.units.get(name).cloned());
        let is_measure =
            name == self.measure() && (self.source.cells.wide.is_some() || self.source.cells.unsolved.is_some());
        column.cells = if is_verbatim || self.source.cells.text.iter().any(|text| snake_case(text) == name) {
            self.texts(pieces)
        } else if holds_statuses(name) && !is_measure {
            numbers_if_canonical(with_one_spelling(&self.texts(pieces)))
        } else if !is_measure && (holds_names(name) || self.name_columns.iter().any(|listed| listed == name)) {
            numbers_if_canonical(self.texts(pieces))
        } else {
            let first =
                pieces.iter().flat_map(|piece| piece.sheet.cells(piece.position)).find(|cell| !self.is_absent(cell));
            let unit = UNITS.into_iter().find(|unit| {
                first
                    .and_then(|cell| cell.strip_suffix(unit))
                    .is_some_and(|rest| numbers::plain(rest.trim_end()).is_some())
            });
            match self.numbers(pieces, unit, is_measure)? {
                Ok(cells) => {
                    column.unit = column.unit.or(unit.map(String::from));
                    cells
                }
                Err(odd) => self.texts_unless_numeric(name, pieces, odd, is_measure)?,
            }
        };
        Ok(column)
    }

    #[inline]
    fn is_absent(&self, cell: &str) -> bool {
        cell.is_empty() || self.source.cells.missing.iter().any(|missing| missing.eq_ignore_ascii_case(cell))
    }

    fn texts(&self, pieces: &[Piece]) -> Cells {
        let blocks: Vec<_> =
            pieces.iter().flat_map(|piece| piece.sheet.blocks.iter().map(|block| (block, piece.position))).collect();
        let texts = |&(block, position): &(&super::Block, usize)| -> Cells {
            (0..block.lines.len()).map(|row| Some(block.cell(row, position)).filter(|cell| !cell.is_empty())).collect()
        };
        let mut cells = Cells::default();
        blocks.par_iter().map(texts).collect::<Vec<_>>().iter().for_each(|more| cells.append(more));
        cells
    }

    /// The column as numbers, or the file and row of a cell that is none.
    fn numbers(&self, pieces: &[Piece], unit: Option<&str>, is_measure: bool) -> Result<Result<Cells, (usize, usize)>> {
        let (mut values, mut integers) = (Vec::new(), Some(Cells::default()));
        let unsolved = self.source.cells.unsolved.as_ref().filter(|_| is_measure).map(statuses_of).unwrap_or_default();
        let missing: Vec<f64> = self.source.cells.missing.iter().filter_map(|cell| numbers::plain(cell)).collect();
        for (file, piece) in pieces.iter().enumerate() {
            let mark = piece.marks.of(piece.position)?;
            values.reserve(piece.sheet.len());
            for (row, cell) in piece.sheet.cells(piece.position).enumerate() {
                let absent = self.is_absent(cell) || status_for(&unsolved, cell, mark).is_some();
                let digits = unit.map_or(Some(cell), |unit| cell.strip_suffix(unit).map(str::trim_end));
                let number = match digits.and_then(|digits| numbers::parse(digits, mark)) {
                    _ if absent => None,
                    Some(x) if !is_padded(cell) => Some(x).filter(|x| !missing.contains(x)),
                    _ => return Ok(Err((file, row))),
                };
                values.push(number.unwrap_or(f64::NAN));
                if let Some(cells) = &mut integers {
                    match (number, digits.unwrap_or_default().parse::<i64>()) {
                        (None, _) => cells.push(Cell::Null),
                        (_, Ok(n)) => cells.push(Cell::Int(n)),
                        _ => integers = None,
                    }
                }
            }
        }
        // A measure is real even if all its cells are whole, so that SQL's `/` does not truncate it.
        Ok(Ok(integers.filter(|_| !is_measure).unwrap_or(Cells::Real(values))))
    }

    fn texts_unless_numeric(
        &self,
        name: &str,
        pieces: &[Piece],
        (file, row): (usize, usize),
        is_measure: bool,
    ) -> Result<Cells> {
        let texts = self.texts(pieces);
        let kinds =
            texts.map_distinct(|cell| cell.text().filter(|text| !self.is_absent(text)).map(numbers::in_any_style));
        let [words, numbers] =
            [false, true].map(|kind| kinds.iter().filter(|&&is_number| is_number == Some(kind)).count());
        let named_as_measure = Topic::Time.fit(name).or(Topic::Rate.fit(name)).is_some();
        let Piece { sheet, position, .. } = pieces[file];
        let (cell, line) = sheet.cells(position).zip(sheet.lines()).nth(row).unwrap_or_default();
        let numeric = is_measure || numbers >= words || (numbers > 0 && named_as_measure);
        if self.tool_made || !numeric || (is_padded(cell) && !is_measure && !named_as_measure) {
            return Ok(texts);
        }
        let fix = format!(
            "correct it, or say in the source what it means: `missing = [{cell:?}]`, `unsolved = [{cell:?}]`, or \
             `text = [{name:?}]` for a column of text"
        );
        Err(sheet.error_at(line, format!("`{name}` holds numbers, but here the text {}", excerpt(cell))).help(fix))
    }

    /// Gives every row a status: its own, `ok`, or what its measure's cell stands for.
    fn mark_unsolved(&self, table: &mut Table, unsolved: &Unsolved, measure: &[Piece]) -> Result<()> {
        let (unsolved, mut statuses) = (statuses_of(unsolved), Cells::default());
        let own = table.position(STATUS).map(|position| table.columns.remove(position));
        for piece in measure {
            let mark = piece.marks.of(piece.position)?;
            for cell in piece.sheet.cells(piece.position) {
                let otherwise = own
                    .as_ref()
                    .map_or((!self.is_absent(cell)).then_some("ok").into(), |own| own.cells.get(statuses.len()));
                statuses.push(status_for(&unsolved, cell, mark).map_or(otherwise, Cell::Text));
            }
        }
        let named_statuses = unsolved.iter().map(|meaning| meaning.2.to_owned()).collect();
        table.columns.push(Column { named_statuses, ..Column::new(STATUS, statuses) });
        Ok(())
    }
}

/// `007` is a name, not a number.
fn is_padded(cell: &str) -> bool {
    cell.len() > 1 && cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit())
}

type Meaning<'a> = (&'a str, Option<f64>, &'a str);

fn statuses_of(unsolved: &Unsolved) -> Vec<Meaning<'_>> {
    let pairs: Vec<(&String, &str)> = match unsolved {
        Unsolved::Statuses(statuses) => statuses.iter().map(|(cell, status)| (cell, status.as_str())).collect(),
        Unsolved::Cells(cells) => cells.iter().map(|cell| (cell, "unsolved")).collect(),
    };
    pairs.into_iter().map(|(cell, status)| (cell.as_str(), numbers::plain(cell), status)).collect()
}

#[inline]
fn status_for<'a>(meanings: &[Meaning<'a>], cell: &str, mark: DecimalMark) -> Option<&'a str> {
    let fits = |(text, number, _): &&Meaning| {
        text.eq_ignore_ascii_case(cell) || (number.is_some() && *number == numbers::parse(cell, mark))
    };
    meanings.iter().find(fits).map(|meaning| meaning.2)
}

/// `Timeout` and `TIMEOUT` are one status, spelt as it first is.
fn with_one_spelling(statuses: &Cells) -> Cells {
    let mut spellings: foldhash::HashMap<String, Value> = foldhash::HashMap::default();
    statuses.recoded(|status| {
        spellings.entry(status.to_string().to_lowercase()).or_insert_with(|| status.to_value()).clone()
    })
}

/// Names become numbers only if each reads back as it was written, which `007`, `1e3` and `1.10` do not.
pub fn numbers_if_canonical(texts: Cells) -> Cells {
    let number = |text: &str| {
        let value = text.parse().map(Value::Int).ok().or_else(|| numbers::plain(text).map(Value::Real));
        value.filter(|value| value.cell().to_string() == text)
    };
    let first_is_number = texts.iter().find_map(Cell::text).and_then(number).is_some();
    if !first_is_number || !texts.distinct().iter().filter_map(|cell| cell.text()).all(|text| number(text).is_some()) {
        return texts;
    }
    texts.recoded(|cell| cell.text().and_then(number).unwrap_or_default())
}
