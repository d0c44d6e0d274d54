//! Whether the sums and averages that a value's formula brings together, one for each tool, cover the same benchmarks.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Engine;
use super::calls::{Call, only_call};
use super::columns::{converts, named_in};
use super::each::{Group, GroupRows};
use super::formulas::is_test;
use super::outcome::Reader;
use super::sql::quoted;
use super::summarise::Summariser;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::sql::select::enclosed;
use crate::base::sql::tokens::has_any;
use crate::frame::unit::Unit;
use crate::frame::{Cell, Column, Role, Table};
use crate::sniff::dimension::{Factor, factor_of};
use crate::stats::Aggregate;

pub const PAIR: &str =
    "let a [compare] pair the tools, or choose with `where` the benchmarks that all of them have solved";

/// How a value was taken over rows, for a formula that sets it against another.
#[derive(Clone)]
pub struct Taken {
    pub is: String,
    pub condition: Option<String>,
    pub group: Group,
    /// That which its section gives it.
    pub unit: Option<String>,
}

impl Taken {
    pub fn new(is: &str, found: &GroupRows, group: &Group, unit: Option<String>) -> Self {
        Self { is: is.to_owned(), condition: found.condition.clone(), group: group.clone(), unit }
    }
}

/// One tool's sum or average.
struct Term<'a> {
    call: &'a Call<'a>,
    measure: &'a Column,
    /// The columns that it names.
    named: Vec<&'a Column>,
    /// Those that give it a number.
    rows: Vec<u32>,
}

fn named_by<'a>(table: &'a Table, call: &Call) -> Vec<&'a Column> {
    named_in(table, &format!("{}, {}", call.measure, call.filter.unwrap_or(""))).collect()
}

fn measures_of<'a>(table: &'a Table, call: &Call) -> Vec<&'a Column> {
    named_in(table, call.measure).filter(|column| column.is_measured() || column.side_of.is_some()).collect()
}

/// One tool's share of the whole does.
fn share_a_row([a, b]: [&Term; 2]) -> bool {
    let rows = foldhash::HashSet::from_iter(&a.rows);
    b.rows.iter().any(|row| rows.contains(row))
}

pub fn picks_a_tool(table: &Table, call: &Call) -> bool {
    named_by(table, call).iter().any(|column| column.role == Role::Tool || column.side_of.is_some())
}

/// What just one of two sets has, if they have anything in common.
fn lacking<T: std::hash::Hash + Eq + Clone>([a, b]: [IndexSet<T>; 2]) -> Option<T> {
    a.symmetric_difference(&b).next().filter(|_| !a.is_disjoint(&b)).cloned()
}

/// The name of a benchmark, or of a case among `dimensions`, that only one of two tools' terms covers.
fn unshared(table: &Table, terms: [&Term; 2], dimensions: &[&Column]) -> Option<String> {
    let [a, b] = terms;
    let are_sides = a.named.iter().any(|a| b.named.iter().any(|b| a.name != b.name && a.is_other_side_of(b)));
    let is_benchmark = |column: &Column| factor_of(column) == Factor::Benchmark;
    if are_sides && !table.columns.iter().any(is_benchmark) {
        return lacking(terms.map(|term| term.rows.iter().copied().collect())).map(|row| table.row_name(row));
    }
    let names_in = |is_key: &dyn Fn(&Column) -> bool| {
        let keys = Vec::from_iter(table.columns.iter().filter(|it| is_key(it)).map(|it| it.name.clone()));
        terms.map(|term| IndexSet::<String>::from_iter(term.rows.iter().map(|&row| table.joined(&keys, row, ", "))))
    };
    let [tools, others] = names_in(&|column| column.role == Role::Tool);
    if tools == others && !are_sides {
        return None;
    }
    let is_case = |column: &Column| is_benchmark(column) || dimensions.iter().any(|it| it.name == column.name);
    lacking(names_in(&is_benchmark)).or_else(|| lacking(names_in(&is_case)))
}

impl Engine<'_> {
    /// A call with the rows that give it a number, which the 0 of `ELSE 0` is not. `None` for a count or an extreme, and for
    /// what the formula itself will refuse with a better message.
    fn term<'a>(
        &mut self,
        call: &'a Call,
        table: &'a Arc<Table>,
        among: Option<&str>,
        group: &Group,
    ) -> Option<Term<'a>> {
        call.aggregate.filter(|aggregate| aggregate.takes_all_terms())?;
        let measures = measures_of(table, call);
        let measure = *measures.first()?;
        let condition = [among, call.filter].map(|part| enclosed(part.unwrap_or("1"))).join(" AND ");
        let mut rows = self.rows_where(table, Some(&condition), &group.parameters()).ok()?;
        if let Some(column) = call.column().and_then(|name| table.find(name)) {
            rows.retain(|&row| !column.get(row).is_null());
        } else {
            let sql = format!("SELECT {} FROM {} ORDER BY _rowid_", enclosed(call.measure), quoted(&table.name));
            let cells = self.database.query(&sql, &[]).ok()?.columns.swap_remove(0).cells;
            let is_count = is_test(call.measure) && cells.iter().filter_map(Cell::number).all(|x| x == 0.0 || x == 1.0);
            if is_count || cells.len() != table.len() {
                return None;
            }
            let is_moved = self.moved_cells(table, &sql, &cells, &measures).ok()?;
            rows.retain(|&row| cells.get(row as usize).number().is_some_and(|x| x != 0.0 || is_moved[row as usize]));
        }
        Some(Term { call, measure, named: named_by(table, call), rows })
    }

    fn check_pair(&mut self, reader: Reader, formula: &str, table: &Arc<Table>, pair: [&Term; 2]) -> Result<()> {
        let [a, b] = pair;
        let positions = |is_meant: &dyn Fn(&Column) -> bool| {
            Vec::from_iter((0..table.columns.len()).filter(|&at| is_meant(&table.columns[at])))
        };
        let tools = positions(&|column| column.role == Role::Tool);
        // A setting that a term chooses may differ on purpose.
        let is_chosen = |column: &Column| a.named.iter().chain(&b.named).any(|named| named.name == column.name);
        let is_apart = |column: &Column| is_chosen(column) && !column.is_measured() && column.role != Role::Benchmark;
        let by = positions(&|column| column.role == Role::Tool || is_apart(column));
        let measures = positions(&|column| column.name == a.measure.name || column.name == b.measure.name);
        let rows = [&a.rows[..], &b.rows].concat();
        let outcomes = self.outcomes(table, reader)?;
        let sums = Summariser::over(table, &outcomes, &rows, &by, &measures, Aggregate::Sum);

        let are_sums = pair.iter().all(|term| term.call.aggregate == Some(Aggregate::Sum));
        if let Some(name) = unshared(table, pair, &Vec::from_iter(sums.design.own_columns(table))) {
            let message = format!("the tools of this formula cover different benchmarks: only some have `{name}`");
            let guessed = sums.design.guessed_dimension(table).filter(|_| unshared(table, pair, &[]).is_none());
            let help = guessed.map_or(PAIR.to_owned(), |Column { name, .. }| {
                format!(
                    "{PAIR}; or, if rows that differ only in `{name}` are repeats, add to the source:\n\
                     roles = {{ {name:?} = \"repetition\" }}"
                )
            });
            self.warnings.add(Diagnostic::new(Code::LostOutcome, message).help(help));
        } else if are_sums && measures.len() == 1 && !has_any(formula, &["count"]) && !share_a_row(pair) {
            // A rate, or a sum over a count, allows for the number of runs.
            sums.check_repeats_of_ratio(&rows, &tools, &mut self.warnings);
        }
        Ok(())
    }

    pub(super) fn check_pairing(
        &mut self,
        reader: Reader,
        formula: &str,
        calls: &[Call],
        found: &GroupRows,
        group: &Group,
    ) -> Result<()> {
        let table = &found.table;
        let calls = Vec::from_iter(calls.iter().filter(|call| picks_a_tool(table, call)));
        if calls.len() < 2 {
            return Ok(());
        }
        let terms = Vec::from_iter(
            calls.into_iter().filter_map(|call| self.term(call, table, found.condition.as_deref(), group)),
        );
        // Terms that are added up are compared neither with each other, nor with a part of their sum.
        let sums = Vec::from_iter(terms.chunk_by(|a, b| formula[a.call.bytes.end..b.call.bytes.start].trim() == "+"));
        for (left, right) in sums.iter().zip(sums.iter().skip(1)) {
            if !left.iter().any(|a| right.iter().any(|b| a.measure.name == b.measure.name && a.rows == b.rows)) {
                self.check_pair(reader, formula, table, [&left[left.len() - 1], &right[0]])?;
            }
        }
        Ok(())
    }

    /// The same, for a formula that divides or subtracts just two other values of runs. `uses` are the keys of all that it cites.
    pub(super) fn check_pairing_of_values(&mut self, reader: Reader, formula: &str, uses: &[String]) -> Result<()> {
        let of_runs = |key: &String| {
            let provenance = &self.named_values.0.get(key)?.provenance;
            Some((provenance.rows.clone()?, provenance.left_out.clone(), self.taken.get(key).cloned()))
        };
        let values = Vec::from_iter(uses.iter().filter_map(of_runs));
        let [(rows, _, Some(a)), (other_rows, _, Some(b))] = &values[..] else { return Ok(()) };
        let table = &rows.table;
        let is_compared = has_any(formula, &["/", "-"]) && !has_any(formula, &["+"]);
        let Some(calls) = only_call(&a.is).zip(only_call(&b.is)) else { return Ok(()) };
        if !is_compared || table.name != other_rows.table.name {
            return Ok(());
        }
        let mut terms = Vec::new();
        for ((call, taken), (counted, left_out, _)) in [(&calls.0, a), (&calls.1, b)].into_iter().zip(&values) {
            let condition = taken.condition.as_deref();
            let Some(mut term) = self.term(call, table, condition, &taken.group) else { return Ok(()) };
            let counted = foldhash::HashSet::from_iter(counted.rows.iter());
            term.rows.retain(|row| counted.contains(row));
            // A median ranks failed runs too.
            if call.aggregate == Some(Aggregate::Median) {
                term.rows.extend(left_out.iter().map(|&(row, _)| row));
            }
            term.named.extend(named_in(table, condition.unwrap_or("")));
            terms.push(term);
        }
        let unit = |taken: &Taken, term: &Term| {
            taken.unit.clone().or(term.measure.unit.clone().filter(|_| term.call.column().is_some()))
        };
        if let Some([first, other]) = unit(a, &terms[0]).zip(unit(b, &terms[1])).map(<[String; 2]>::from)
            && let Some(needed) = Unit::any(&first).factor_to(&Unit::any(&other))
            && !converts(formula, needed)
            && !converts(formula, 1.0 / needed)
        {
            let message = format!("a value in {first} meets one in {other}");
            self.warnings
                .add(Diagnostic::new(Code::UnlikeUnits, message).help(format!("give both `unit = {first:?}`")));
        }
        self.check_pair(reader, formula, table, [&terms[0], &terms[1]])
    }
}
