//! Which cells and rows of an answer rest on a suspect.
//!
//! SQL can hide that in too many ways to read it off. So benchtex changes the suspect, asks again, and sees what moves.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Engine;
use super::query::Parameters;
use super::sql::Answer;
use super::suspects::{IntentProbe, Suspect};
use crate::base::diagnostic::Result;
use crate::base::sql::select::{AVERAGES, Select};
use crate::base::sql::tokens::has_any;
use crate::frame::{Cell, Column, Table};

/// Some SQL with its answer.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    pub sql: &'a str,
    pub parameters: Parameters<'a>,
    pub answer: &'a Answer,
}

pub struct Moves {
    /// For each column, whether each cell rests on the suspect.
    pub cells: Vec<Vec<bool>>,
    /// For each row, whether it is there because of the suspect.
    pub let_in: Vec<bool>,
    /// The suspect has kept other rows out.
    pub keeps_out: bool,
}

struct SecondAnswer {
    answer: Answer,
    /// Where each row of the first stands in it, if anywhere.
    places: Vec<Option<usize>>,
}

fn cells_at<'a>(answer: &'a Answer, columns: &[usize], row: usize) -> Vec<Cell<'a>> {
    columns.iter().map(|&at| answer.columns[at].cells.get(row)).collect()
}

/// Rows that are equal go together first, and then those that are equal in `names`.
fn places_in(other: &Answer, asked: Asked, names: &[usize]) -> Vec<Option<usize>> {
    let answer = asked.answer;
    let is_same = |&at: &usize| answer.columns[at].cells.iter().eq(other.columns[at].cells.iter());
    if !has_any(asked.sql, &["order"]) && answer.len() == other.len() && names.iter().all(is_same) {
        return (0..answer.len()).map(Some).collect();
    }
    let mut places = vec![None; answer.len()];
    let mut is_taken = vec![false; other.len()];
    for columns in [&Vec::from_iter(0..answer.columns.len()), names] {
        let mut free: HashMap<Vec<Cell>, VecDeque<usize>> = HashMap::default();
        for row in (0..other.len()).filter(|&row| !is_taken[row]) {
            free.entry(cells_at(other, columns, row)).or_default().push_back(row);
        }
        for (row, place) in places.iter_mut().enumerate().filter(|(_, place)| place.is_none()) {
            *place = free.get_mut(&cells_at(answer, columns, row)).and_then(VecDeque::pop_front);
            if let Some(place) = *place {
                is_taken[place] = true;
            }
        }
    }
    places
}

impl SecondAnswer {
    fn cell(&self, column: usize, row: usize) -> Option<Cell<'_>> {
        Some(self.answer.columns[column].cells.get(self.places[row]?))
    }

    /// The `names` of the rows that the first answer lacks.
    fn new_rows(&self, names: &[usize]) -> HashSet<Vec<Cell<'_>>> {
        let mut is_new = vec![true; self.answer.len()];
        for &place in self.places.iter().flatten() {
            is_new[place] = false;
        }
        (0..is_new.len()).filter(|&row| is_new[row]).map(|row| cells_at(&self.answer, names, row)).collect()
    }
}

/// The cells that `other` has less often than `column`.
fn lost_cells<'a>(column: &'a Column, other: &'a Column) -> HashSet<Cell<'a>> {
    let mut surplus: HashMap<Cell, isize> = HashMap::default();
    for (cells, step) in [(&column.cells, 1), (&other.cells, -1)] {
        for cell in cells.iter() {
            *surplus.entry(cell).or_default() += step;
        }
    }
    surplus.into_iter().filter(|&(_, count)| count > 0).map(|(cell, _)| cell).collect()
}

impl Engine<'_> {
    /// The answer of some SQL if `changed` stands in for the table of its name.
    pub(super) fn answer_on(
        &mut self,
        changed: &Arc<Table>,
        sql: &str,
        parameters: Parameters,
    ) -> Result<Option<Answer>> {
        let name = self.own_name(&changed.name);
        self.let_sql_read(&name, changed)?;
        let answer = self.database.query(sql, parameters).ok();
        if let Some(own) = self.tables.get(&name) {
            self.let_sql_read(&name, own)?;
        }
        Ok(answer)
    }

    /// The columns that tell an answer's rows apart: the names that it passes on, or else its texts.
    fn names_in(&self, answer: &Answer) -> Vec<usize> {
        let is_name = |source: &Column| !source.is_measured() && source.doubts.is_empty();
        let is_passed_on = |&at: &usize| answer.sources[at].as_ref().and_then(|it| self.known(it)).is_some_and(is_name);
        let all = 0..answer.columns.len();
        let names = Vec::from_iter(all.clone().filter(is_passed_on));
        if names.is_empty() { all.filter(|&at| answer.columns[at].cells.has_text()).collect() } else { names }
    }

    /// SQL that is refused on the changed table has none of its rows.
    fn ask_again(&mut self, changed: &Arc<Table>, asked: Asked, names: &[usize]) -> Result<SecondAnswer> {
        let answer = self.answer_on(changed, asked.sql, asked.parameters)?.unwrap_or_else(|| asked.answer.emptied());
        Ok(SecondAnswer { places: places_in(&answer, asked, names), answer })
    }

    /// For each column, whether each cell is another, or is gone, on the changed table.
    pub(super) fn cells_moved(&mut self, changed: &Arc<Table>, asked: Asked) -> Result<Vec<Vec<bool>>> {
        let other = self.ask_again(changed, asked, &self.names_in(asked.answer))?;
        Ok(asked.answer.differing(|column, row| other.cell(column, row)))
    }

    /// Unmarks the cells that are of failed runs alone, if the SQL has taken those for their status.
    fn unmark_intended(&mut self, moves: &mut Moves, intent: &IntentProbe, asked: Asked) -> Result<()> {
        let of_others = self.cells_moved(&intent.others_changed, asked)?;
        let disguised = match &intent.disguised {
            Some(table) => self.answer_on(table, asked.sql, asked.parameters)?,
            None => None,
        };
        let disguised = disguised.unwrap_or_else(|| asked.answer.emptied());
        for (at, column) in asked.answer.columns.iter().enumerate() {
            let lost = lost_cells(column, &disguised.columns[at]);
            for (row, is_moved) in moves.cells[at].iter_mut().enumerate() {
                *is_moved = *is_moved && (of_others[at][row] || !lost.contains(&column.cells.get(row)));
            }
        }
        for (row, is_let_in) in moves.let_in.iter_mut().enumerate() {
            *is_let_in &= moves.cells.iter().any(|cells| cells[row]);
        }
        Ok(())
    }

    /// What is different in the answer of `variant`, which is the SQL in other words.
    pub(super) fn moves_by_rewording(&mut self, variant: &str, asked: Asked) -> Option<Moves> {
        let answer = self.database.query(variant, asked.parameters).ok()?;
        let names = self.names_in(asked.answer);
        let other = SecondAnswer { places: places_in(&answer, asked, &names), answer };
        Some(Moves {
            cells: asked.answer.differing(|column, row| other.cell(column, row)),
            let_in: other.places.iter().map(Option::is_none).collect(),
            keeps_out: !other.new_rows(&names).is_empty(),
        })
    }

    pub(super) fn moves(&mut self, suspect: &Suspect, asked: Asked) -> Result<Moves> {
        let names = self.names_in(asked.answer);
        let changed = self.ask_again(&suspect.changed, asked, &names)?;
        let mut new_rows = changed.new_rows(&names);
        // A failed run that is made worse may get in among the slow ones. Only what also happens without it is its fault.
        // An average, though, moves one way with worse numbers, and maybe the other without them.
        let averages = has_any(asked.sql, &AVERAGES);
        let absent = if suspect.is_of_outcomes && !averages && (changed.places.contains(&None) || !new_rows.is_empty())
        {
            Some(self.ask_again(suspect.removed(), asked, &names)?)
        } else {
            None
        };
        // A pair goes with either of its runs.
        let is_compared = |column: &Column| column.is_measured() && Select::new(asked.sql).compares_sides(&column.name);
        if let Some(absent) = absent.as_ref().filter(|_| !suspect.changed.columns.iter().any(is_compared)) {
            let also_new = absent.new_rows(&names);
            new_rows.retain(|row| also_new.contains(row));
        }
        let cell = |column, row| changed.cell(column, row).or_else(|| absent.as_ref()?.cell(column, row));
        let mut moves = Moves {
            cells: asked.answer.differing(cell),
            let_in: (0..asked.answer.len()).map(|row| cell(0, row).is_none()).collect(),
            keeps_out: !new_rows.is_empty(),
        };
        if let Some(intent) = &suspect.intent
            && moves.cells.iter().any(|cells| cells.contains(&true))
        {
            self.unmark_intended(&mut moves, intent, asked)?;
        }
        Ok(moves)
    }

    /// Whether an answer of one number rests on the suspect.
    pub(super) fn rests_on(&mut self, suspect: &Suspect, asked: Asked) -> Result<bool> {
        let moves = self.moves(suspect, asked)?;
        Ok(moves.keeps_out || moves.cells[0].contains(&true))
    }
}
