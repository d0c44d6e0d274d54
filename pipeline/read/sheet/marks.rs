//! Telling whether a column has decimal points or decimal commas.

use std::sync::OnceLock;

use super::{Literals, Sheet};
use crate::base::diagnostic::{Code, Diagnostic, Result, excerpt};
use crate::sniff::numbers::{MarkCounts, in_any_style, parse};
use crate::sniff::role::{holds_names, role_of_name};
use crate::text::number::DecimalMark::{self, Comma, Point};

const HELP: &str = "set `decimal = \"comma\"` or `decimal = \"point\"` in the source, or `--decimal` for a file on the \
                    command line";

const MOST_PAIRS: usize = 8;

pub struct Settled {
    pub mark: DecimalMark,
    /// A doubt, if the mark rests on a column that has no right to settle it.
    pub doubt: Option<Diagnostic>,
}

/// What a file's other columns say of the mark.
#[derive(Default)]
struct Neighbours {
    /// Those that are plainly numbers.
    plain: MarkCounts,
    all: MarkCounts,
    /// Some plain column has commas that could not as well make a few pairs, such as `16,16`.
    has_sure_commas: bool,
}

/// The marks of one file's columns: as given, else by a column's own cells, else by the plain numbers beside it.
pub struct Marks<'a> {
    sheet: &'a Sheet,
    given: Option<DecimalMark>,
    has_commas: bool,
    /// Whether the recipe takes a column for text or names, so that it says nothing of numbers.
    is_text: &'a (dyn Fn(&str) -> bool + Sync),
    neighbours: OnceLock<Neighbours>,
}

fn pair(cell: &str) -> Option<(u16, u16)> {
    let whole = |text: &str| text.parse::<u16>().ok().filter(|number| number.to_string() == text);
    let (first, second) = cell.split_once(',')?;
    whole(first).zip(whole(second))
}

/// `0,1` or `2,3`, as devices and cores are listed; `16,16` or `8,32`, as sizes are.
pub fn is_list(cell: &str) -> bool {
    pair(cell).is_some_and(|(first, second)| {
        first == second || first.checked_add(1) == Some(second) || (first.is_power_of_two() && second.is_power_of_two())
    })
}

/// Whether a column's commas can only be decimal marks.
fn are_sure_commas<'c>(name: &str, cells: impl Iterator<Item = &'c str>) -> bool {
    let with_commas: foldhash::HashSet<&str> = cells.filter(|cell| cell.contains(',')).collect();
    role_of_name(name).is_measure()
        || with_commas.len() > MOST_PAIRS
        || with_commas.iter().any(|cell| pair(cell).is_none())
}

impl<'a> Marks<'a> {
    pub fn new(sheet: &'a Sheet, given: Option<DecimalMark>) -> Self {
        Self { sheet, given, has_commas: sheet.has_commas(), is_text: &|_| false, neighbours: OnceLock::new() }
    }

    /// Also takes for text the columns that `is_text` accepts.
    pub fn with_text(self, is_text: &'a (dyn Fn(&str) -> bool + Sync)) -> Self {
        Self { is_text, ..self }
    }

    fn neighbours(&self) -> &Neighbours {
        self.neighbours.get_or_init(|| {
            let mut found = Neighbours::default();
            for (column, name) in self.sheet.names().enumerate() {
                if holds_names(name) || (self.is_text)(name) {
                    continue;
                }
                let cells = || self.sheet.cells(column).filter(|cell| !cell.is_empty());
                let evidence = MarkCounts::of(cells());
                if evidence.comma > 0
                    && !role_of_name(name).is_measure()
                    && cells().filter(|cell| cell.contains(',')).all(is_list)
                {
                    continue;
                }
                found.all += evidence;
                // Words such as `NA` or `TO` may stand among plain numbers; other cells with digits may not.
                let is_number_or_word = |cell: &str| in_any_style(cell) || !cell.contains(|c: char| c.is_ascii_digit());
                let is_plain = cells().all(is_number_or_word)
                    && cells().filter(|cell| in_any_style(cell)).count() * 2 > cells().count();
                if is_plain {
                    found.plain += evidence;
                    found.has_sure_commas |= evidence.comma > 0 && are_sure_commas(name, cells());
                }
            }
            found
        })
    }

    pub fn of(&self, column: usize) -> Result<Settled> {
        let sheet = self.sheet;
        let sure = |mark| Ok(Settled { mark, doubt: None });
        if sheet.literals(column) == Some(Literals::Numbers) {
            return sure(Point);
        }
        if self.given.is_some() || !self.has_commas {
            return sure(self.given.unwrap_or(Point));
        }
        let own = MarkCounts::of(sheet.cells(column));
        if let Some(mark) = own.unanimous() {
            return sure(mark);
        }

        let first_with = |sign: char| {
            sheet.cells(column).zip(sheet.lines()).find(|(cell, _)| cell.contains(sign) && in_any_style(cell))
        };
        let ambiguous = |(cell, line): (&str, usize), why: &str| {
            sheet.error_at(line, format!("{} is ambiguous: {why}", excerpt(cell))).help(HELP)
        };
        let doubtful = |mark: DecimalMark, found: (&str, usize)| {
            let reading = parse(found.0, mark).map_or(String::new(), |x| format!("it is read as {x}, but "));
            let doubt = ambiguous(found, &format!("{reading}nothing settles its decimal mark"));
            Ok(Settled { mark, doubt: Some(Diagnostic { code: Code::DecimalMark, ..doubt }) })
        };
        match (first_with(','), first_with('.')) {
            (None, None) => sure(Point),
            (Some(found), _) if own.point > 0 => Err(ambiguous(found, "the column also has decimal points")),
            _ if own.point > 0 => sure(Point),
            (None, Some(found))
                if sheet.shares_marks
                    && self.neighbours().plain.unanimous() == Some(Comma)
                    && !self.neighbours().has_sure_commas =>
            {
                doubtful(Comma, found)
            }
            _ if sheet.shares_marks
                && let Some(mark) = self.neighbours().plain.unanimous() =>
            {
                sure(mark)
            }

            (None, Some(_)) => sure(Point),
            (Some(found), _) => match self.neighbours().all.unanimous() {
                Some(mark) => doubtful(mark, found),
                None => Err(ambiguous(found, "its comma may mark decimals or thousands")),
            },
        }
    }

    /// A column in which every cell must be a finite number.
    pub fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        let sheet = self.sheet;
        let column = sheet.position(name)?;
        let Settled { mark, doubt } = self.of(column)?;
        if let Some(doubt) = doubt {
            return Err(Diagnostic { code: Code::BadData, ..doubt });
        }
        let number = |(cell, line)| {
            let refusal =
                || sheet.error_at(line, format!("`{name}` must be a finite number, but is {}", excerpt(cell)));
            parse(cell, mark).ok_or_else(|| refusal().help("correct the cell, or remove the row"))
        };
        sheet.cells(column).zip(sheet.lines()).map(number).collect()
    }
}
