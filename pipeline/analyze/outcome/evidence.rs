//! What a table's own columns say of how its runs ended.

use std::cell::OnceCell;

use crate::analyze::sql::{literal, quoted_if_needed};
use crate::base::diagnostic::{Code, Diagnostic, excerpt};
use crate::frame::{Authority, Cell, Column, Groups, Origin, Outcome, Outcomes, Role, Table};
use crate::sniff::status::{self, Interpreter, KILLED_BY_TIMEOUT, Meaning};

/// Without a status, a failure in any of these fails a run. The first that is not empty must be understood.
const DECIDING: [Role; 5] = [Role::Verdict, Role::Solved, Role::Outcome, Role::ExitCode, Role::Failed];

/// A column that tells how runs ended.
struct Evidence<'a> {
    column: &'a Column,
    interpreter: Interpreter,
    cells: Vec<Cell<'a>>,
    /// Cells that only the recipe's `priority`, or the other cells, give a meaning.
    inferred: foldhash::HashMap<Cell<'a>, Meaning>,
    has_success: bool,
    /// Without and with its empty cells.
    conditions: [OnceCell<Option<String>>; 2],
}

impl<'a> Evidence<'a> {
    fn new(column: &'a Column, priority: &[String]) -> Self {
        let interpreter = Interpreter::new(column);
        let cells = column.cells.distinct();
        let with = |wanted| {
            cells
                .iter()
                .copied()
                .filter(|cell| !cell.is_null() && interpreter.meaning(*cell) == wanted)
                .collect::<Vec<_>>()
        };
        let mut inferred = foldhash::HashMap::default();
        let has_known_success = !with(Meaning::Success).is_empty();
        let unknown = with(Meaning::Unrecognised);
        for &cell in &unknown {
            let name = cell.to_string();
            let meanings = |listed: &[String]| listed.iter().map(|status| status::meaning(status)).collect::<Vec<_>>();
            let place = priority.iter().position(|listed| listed.eq_ignore_ascii_case(&name));
            let (before, after) =
                place.map_or((Vec::new(), Vec::new()), |at| (meanings(&priority[..at]), meanings(&priority[at..])));
            let is_only_candidate = unknown.len() == 1
                && !has_known_success
                && !interpreter.fails(cell)
                && status::truth(cell) != Some(0.0);
            let is_answer_code = matches!(cell, Cell::Int(10 | 20)) && !has_known_success;
            if before.contains(&Meaning::Failure) && !after.contains(&Meaning::Success) {
                inferred.insert(cell, Meaning::Failure);
            } else if is_only_candidate || is_answer_code {
                inferred.insert(cell, Meaning::Success);
            }
        }
        let has_success = has_known_success || inferred.values().any(|&meaning| meaning == Meaning::Success);
        Self { column, interpreter, cells, inferred, has_success, conditions: Default::default() }
    }

    fn meaning(&self, cell: Cell) -> Meaning {
        self.inferred.get(&cell).copied().unwrap_or_else(|| self.interpreter.meaning(cell))
    }

    /// The SQL condition for one of its successes. `None` if all its cells are.
    fn condition(&self, accepts_empty: bool) -> Option<String> {
        self.conditions[usize::from(accepts_empty)].get_or_init(|| self.find_condition(accepts_empty)).clone()
    }

    fn find_condition(&self, accepts_empty: bool) -> Option<String> {
        let least = if self.has_success { Meaning::Success } else { Meaning::Unrecognised };
        let is_accepted = |cell: &&Cell| if cell.is_null() { accepts_empty } else { self.meaning(**cell) == least };
        let accepted: Vec<&Cell> = self.cells.iter().filter(is_accepted).collect();
        if accepted.len() == self.cells.len() && least == Meaning::Success {
            return None;
        }
        let name = quoted_if_needed(&self.column.name);
        let listed: Vec<String> = accepted.iter().filter(|cell| !cell.is_null()).map(|&&cell| literal(cell)).collect();
        Some(match (listed.is_empty(), accepted.contains(&&Cell::Null)) {
            (true, _) if self.cells.contains(&Cell::Null) => format!("{name} IS NULL"),
            (false, true) => format!("({name} IN ({}) OR {name} IS NULL)", listed.join(", ")),
            _ => format!("{name} IN ({})", listed.join(", ")),
        })
    }

    /// What a run that it fails is called.
    fn reason(&self, row: u32) -> Cell<'a> {
        match (self.column.role, self.column.get(row)) {
            (Role::Verdict | Role::Solved, _) => Cell::Null,
            (Role::Failed, _) => Cell::Text(&self.column.name),
            (Role::ExitCode, code) if code.number() == Some(KILLED_BY_TIMEOUT) => Cell::Text("timeout"),
            (_, cell) => cell,
        }
    }
}

struct Judge<'a> {
    table: &'a Table,
    status: Option<&'a Column>,
    deciding: Vec<Evidence<'a>>,
    /// They decide nothing, but must not disagree with a success.
    others: Vec<Evidence<'a>>,
}

impl Judge<'_> {
    fn doubt(&self, code: Code, row: u32, message: String, also: Option<&Evidence>) -> Diagnostic {
        let mut terms = Vec::new();
        for (nth, evidence) in self.deciding.iter().enumerate() {
            terms.extend(evidence.condition(nth > 0 || evidence.column.role == Role::Failed));
        }
        // One `solved` settles all, so it must speak of each column of that kind, as of both statuses of a join.
        let is_meant = |other: &&Evidence| match also {
            Some(also) => {
                other.column.name == also.column.name || (other.column.role == also.column.role && other.has_success)
            }
            None => other.has_success && other.cells.iter().any(|&cell| other.meaning(cell) == Meaning::Failure),
        };
        terms.extend(self.others.iter().filter(is_meant).filter_map(|other| other.condition(true)));
        let solved = serde_json::Value::from(if terms.is_empty() { "true".to_owned() } else { terms.join(" AND ") });
        let own = if matches!(self.table.origin, Origin::View { .. }) { "view" } else { "source" };
        let knows_success = self.deciding.first().is_none_or(|first| first.has_success);
        let choose = if knows_success { "" } else { ", and keep only the statuses that mean so" };
        let help = format!(
            "say which runs succeeded, in the {own} or in the section that reads them{choose}:\nsolved = {solved}"
        );
        self.table.at_row(row, Diagnostic::new(code, message).help(help))
    }

    /// Why a run that counts as a success may be none.
    fn doubt_of_success(&self, row: u32) -> Option<Diagnostic> {
        let told = |evidence: &Evidence| {
            format!("its `{}` is {}", evidence.column.name, excerpt(&evidence.column.get(row).to_string()))
        };
        let first = self.deciding.iter().find(|evidence| !evidence.column.get(row).is_null());
        let said = first.map_or(String::new(), |first| first.column.get(row).to_string());
        // A flag for a failure is often left empty where there was none.
        let expected =
            self.deciding.iter().find(|evidence| evidence.column.role != Role::Failed && evidence.has_success);
        match (first, expected) {
            (Some(first), _) if first.meaning(first.column.get(row)) == Meaning::Unrecognised => {
                let message = format!("benchtex does not know whether a run succeeded if {}", told(first));
                return Some(self.doubt(Code::UnrecognisedStatus, row, message, None));
            }
            (None, Some(empty)) => {
                let message =
                    format!("benchtex does not know whether a run succeeded if its `{}` is empty", empty.column.name);
                return Some(self.doubt(Code::UnrecognisedStatus, row, message, None));
            }
            _ => {}
        }

        for evidence in self.deciding.iter().chain(&self.others) {
            let (column, cell) = (evidence.column, evidence.column.get(row));
            if status::contradict(&said, &cell.to_string()) && !column.role.is_flag() && column.role != Role::PartStatus
            {
                let message = format!("a run counts as solved with the answer `{said}`, though {}", told(evidence));
                let own = quoted_if_needed(&first?.column.name);
                let help = format!(
                    "if that is the right answer, add:\nsolved = \"{own} = {}\"",
                    quoted_if_needed(&column.name)
                );
                return Some(self.table.at_row(row, Diagnostic::new(Code::Contradiction, message).help(help)));
            }
            let disagrees = match evidence.meaning(cell) {
                Meaning::Success => false,
                Meaning::Failure => column.role != Role::Remark || !status::is_vague(&cell.to_string()),
                // An answer explains its exit code, and a reader knows those of its tool.
                Meaning::Unrecognised => {
                    column.role == Role::ExitCode
                        && self.status.is_none_or(|status| status.role_from != Authority::Reader)
                        && evidence.has_success
                        && !status::is_answer(&said)
                }
            };
            if disagrees {
                let message = format!("a run counts as a success, though {}", told(evidence));
                return Some(self.doubt(Code::IgnoredFailure, row, message, Some(evidence)));
            }
        }
        None
    }

    fn outcome(&self, row: u32) -> Outcome {
        let failing =
            || self.deciding.iter().filter(|evidence| evidence.meaning(evidence.column.get(row)) == Meaning::Failure);
        let failed = failing().next().is_some();
        let status = match self.status {
            Some(column) => column.get(row),
            None => {
                failing().map(|evidence| evidence.reason(row)).find(|reason| !reason.is_null()).unwrap_or(Cell::Null)
            }
        };
        let doubt = if failed || self.table.counts_failures() { None } else { self.doubt_of_success(row) };
        // If such a doubt is allowed, `no errors` has failed and `gave up` has not.
        let looks_failed = doubt.as_ref().is_some_and(|doubt| doubt.code == Code::UnrecognisedStatus)
            && status.text().is_some_and(status::looks_failed);
        Outcome {
            failed: failed || looks_failed,
            status: status.to_value(),
            is_known: failed || !status.is_null(),
            doubt,
            ..Outcome::default()
        }
    }
}

/// The columns in `shown` are shown as names or as measures, and so fail no run unless they are its status.
pub fn judge(table: &Table, status: Option<usize>, priority: &[String], shown: &[usize]) -> Outcomes {
    // Beside a count of solved runs, a `timeout` of 1 is a count too.
    let is_summary = table.with_role(Role::SolvedCount).is_some();
    let is_count = |column: &Column| is_summary && column.role.is_flag() && column.role_from == Authority::Guess;
    let tells = |&(at, column): &(usize, &Column)| {
        column.role.tells_outcome() && Some(at) != status && !shown.contains(&at) && !is_count(column)
    };
    let mut others: Vec<Evidence> =
        table.columns.iter().enumerate().filter(tells).map(|(_, column)| Evidence::new(column, &[])).collect();
    let status = status.map(|at| &table.columns[at]);

    let mut deciding = Vec::new();
    for role in if status.is_some() { &[Role::Verdict][..] } else { &DECIDING } {
        deciding.extend(others.extract_if(.., |evidence| evidence.column.role == *role));
    }
    if let Some(column) = status {
        // A verdict overrules the status. One that benchtex gave has taken the status in.
        match deciding.first() {
            None => deciding.push(Evidence::new(column, priority)),
            Some(verdict) if verdict.column.role_from == Authority::Guess => {
                others.push(Evidence::new(column, priority))
            }
            Some(_) => {}
        }
    }

    let judge = Judge { table, status, deciding, others };
    let mut columns: Vec<&Column> =
        judge.deciding.iter().chain(&judge.others).map(|evidence| evidence.column).collect();
    columns.extend(status.filter(|status| columns.iter().all(|column| column.name != status.name)));
    let (kind_of_row, _) = Groups::ids(&columns.iter().map(|column| &column.cells).collect::<Vec<_>>(), table.len());
    let mut kinds = Vec::new();
    for (row, &kind) in (0..).zip(&kind_of_row) {
        if kind as usize == kinds.len() {
            kinds.push(judge.outcome(row));
        }
    }
    Outcomes {
        status_column: status.map(|column| column.name.clone()),
        evidence: columns.iter().map(|column| column.name.clone()).collect(),
        ..Outcomes::new(kinds, kind_of_row)
    }
}
