//! How the runs of a table ended: by what the recipe states, else by their own evidence, and then by the limit.

mod evidence;
mod ranks;

use std::sync::{Arc, LazyLock};

pub use self::ranks::place_in;
use super::Engine;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::base::sql::select::enclosed;
use crate::base::sql::tokens;
use crate::frame::unit::Unit;
use crate::frame::{Cell, Column, Limit, OnFailure, Outcome, Outcomes, Role, Rule, Table, Value};
use crate::recipe::{Stated, Statements};
use crate::sniff::status::is_timeout;

/// A section that reads runs.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    /// Its place in the recipe.
    pub path: &'a [&'a str],
    pub own: &'a Statements,
    /// It takes what is stated of this table, if that is not the one that it reads.
    pub inherits_from: Option<&'a str>,
    /// That of its limit, if it is not the measure's own.
    pub unit: Option<&'a str>,
    /// The columns that it shows as names or as measures.
    pub shown: &'a [usize],
}

impl<'a> Reader<'a> {
    pub fn new(path: &'a [&'a str], own: &'a Statements) -> Self {
        Self { path, own, inherits_from: None, unit: None, shown: &[] }
    }

    pub fn stating_nothing(path: &'a [&'a str]) -> Self {
        static NOTHING: LazyLock<Statements> = LazyLock::new(Statements::default);
        Self::new(path, &NOTHING)
    }
}

/// What the nearest statements say of a run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Judgement {
    Unstated,
    Passes,
    Fails,
    /// The condition is NULL for it.
    Unknown,
    /// Two sections that stand equally near disagree.
    Disputed,
}

/// The verdicts of the statements of one key.
struct Ruling<'s> {
    verdicts: Vec<Judgement>,
    applied: Vec<&'s Stated>,
}

impl Ruling<'_> {
    fn dispute(&self, key: &str) -> Diagnostic {
        let sections: Vec<String> = self
            .applied
            .iter()
            .filter_map(|stated| stated.place.section.as_ref())
            .map(|name| format!("[{name}]"))
            .collect();
        let message = format!("{} differ in their `{key}`, and that decides a run here", sections.join(" and "));
        Diagnostic::new(Code::UnsettledRule, message).help(format!("give this section a `{key}` of its own"))
    }
}

/// The column named, else the one that `solved` tests, else the table's status or its only status of a part.
fn status_column(table: &Table, statements: &[&Statements]) -> Option<usize> {
    let with_role =
        |wanted: &'static [Role]| (0..table.columns.len()).filter(move |&at| wanted.contains(&table.columns[at].role));
    let stated = |statements: &&Statements| {
        let tested = tokens::names(statements.solved.as_deref().unwrap_or(""));
        let is_tested = |column: &Column| column.role.holds_statuses() && tested.contains(&column.name.to_lowercase());
        statements.status.as_ref().and_then(|name| table.position(name)).or(table.columns.iter().position(is_tested))
    };
    let of_parts: Vec<usize> = with_role(&[Role::PartStatus, Role::ExitStatus]).collect();
    let only_part = if let [only] = of_parts[..] { Some(only) } else { None };
    statements.iter().find_map(stated).or(with_role(&[Role::Status]).next()).or(only_part)
}

impl Engine<'_> {
    /// `judge` gives a statement's verdicts, or `None` if it is silent. One that does not fit the table is an error only
    /// in the first level, which is the reader's own.
    fn ruling<'s>(
        &mut self,
        table: &Arc<Table>,
        levels: &'s [Vec<Stated>],
        mut judge: impl FnMut(&mut Self, &Stated) -> Result<Option<Vec<Judgement>>>,
    ) -> Result<Ruling<'s>> {
        let mut ruling = Ruling { verdicts: Vec::new(), applied: Vec::new() };
        for (nth, level) in levels.iter().enumerate() {
            let before = ruling.verdicts.clone();
            if !ruling.applied.is_empty() && !before.contains(&Judgement::Unstated) {
                break;
            }
            for stated in level {
                let verdicts = match judge(self, stated) {
                    Ok(Some(verdicts)) => verdicts,
                    Err(error) if nth == 0 => return Err(error),
                    _ => continue,
                };
                let scope = (!stated.scope.is_empty()).then(|| stated.scope.join(" AND "));
                ruling.verdicts.resize(table.len(), Judgement::Unstated);
                for row in self.rows_where(table, scope.as_deref(), &[]).unwrap_or_else(|_| table.all_rows()) {
                    let (here, verdict) = (&mut ruling.verdicts[row as usize], verdicts[row as usize]);
                    if *here == Judgement::Unstated {
                        *here = verdict;
                    } else if before.get(row as usize).is_none_or(|&before| before == Judgement::Unstated)
                        && (*here == Judgement::Passes) != (verdict == Judgement::Passes)
                    {
                        *here = Judgement::Disputed;
                    }
                }
                ruling.applied.push(stated);
            }
        }
        Ok(ruling)
    }

    fn apply_solved(&mut self, table: &Arc<Table>, levels: &[Vec<Stated>], outcomes: &mut Outcomes) -> Result<()> {
        // It was applied to the runs themselves.
        if levels.iter().flatten().find_map(|stated| stated.statements.solved.as_ref()) == outcomes.solved.as_ref() {
            return Ok(());
        }
        let ruling = self.ruling(table, levels, |engine, stated| {
            let Some(solved) = stated.statements.solved.as_deref().map(enclosed) else { return Ok(None) };
            let truths =
                engine.evaluate_cases(table, &format!("CASE WHEN {solved} THEN 1 WHEN NOT {solved} THEN 0 END"))?;
            let verdict = |truth: Cell| {
                if truth.is_null() {
                    Judgement::Unknown
                } else if truth.is_true() {
                    Judgement::Passes
                } else {
                    Judgement::Fails
                }
            };
            Ok(Some(truths.iter().map(verdict).collect()))
        })?;
        let Some(nearest) = ruling.applied.first() else { return Ok(()) };
        outcomes.solved.clone_from(&nearest.statements.solved);
        let tested = tokens::names(outcomes.solved.as_deref().unwrap_or(""));
        outcomes
            .evidence
            .retain(|name| tested.contains(&name.to_lowercase()) || outcomes.status_column.as_ref() == Some(name));
        let has_status = outcomes.status_column.is_some();
        outcomes.revise(&ruling.verdicts, |outcome, verdict| {
            if verdict == Judgement::Unstated || outcome.is_over_limit {
                return;
            }
            outcome.failed = matches!(verdict, Judgement::Fails | Judgement::Unknown);
            outcome.doubt = (verdict == Judgement::Disputed).then(|| ruling.dispute("solved"));
            if !has_status {
                (outcome.status, outcome.is_known) = (Value::Null, verdict == Judgement::Fails);
            }
        });
        Ok(())
    }

    fn apply_limit(&mut self, table: &Arc<Table>, levels: &[Vec<Stated>], outcomes: &mut Outcomes) -> Result<()> {
        let has_status = outcomes.has_status();
        let mut nearest = None;
        let with_limit =
            || levels.iter().flatten().map(|stated| &stated.statements).filter(|statements| statements.limit.is_some());
        // A section may change the limit without naming its measure again.
        let named = with_limit().find_map(|statements| statements.measure.as_deref());
        let inherited = if table.find("time").is_some() { None } else { named };
        let ruling = self.ruling(table, levels, |engine, stated| {
            let Some(limit) = stated.statements.limit else { return Ok(None) };
            let name = stated.statements.measure.as_deref().or(inherited).unwrap_or(stated.statements.measure());
            // A view may have dropped the measure, and no limit needs none.
            if limit == f64::INFINITY && table.find(name).is_none() {
                return Ok(Some(vec![Judgement::Passes; table.len()]));
            }
            let with_measure = engine.with_columns(None, table, &[name], &[])?;
            let measure = with_measure.numbers(name)?;
            let converted =
                stated.unit.as_deref().and_then(|unit| Unit::known(unit).zip(Unit::known(measure.unit.as_deref()?)));
            let limit = converted.map_or(limit, |(given, own)| given.convert(limit, &own));
            nearest.get_or_insert(Limit { column: measure.name.clone(), most: limit });
            // With no status to go by, a run that took exactly the limit was stopped there.
            let is_over = |cell: Cell| cell.number().is_some_and(|x| x > limit || (x == limit && !has_status));
            Ok(Some(
                measure
                    .cells
                    .iter()
                    .map(|cell| if is_over(cell) { Judgement::Fails } else { Judgement::Passes })
                    .collect(),
            ))
        })?;
        if nearest.is_none() {
            return Ok(());
        }
        outcomes.limit = nearest;
        let spelt =
            outcomes.kinds.iter().map(|kind| &kind.status).find(|status| status.cell().text().is_some_and(is_timeout));
        let timeout = spelt.cloned().unwrap_or(Value::Text("timeout".to_owned()));
        let is_stated = outcomes.solved.is_some();
        outcomes.revise(&ruling.verdicts, |outcome, verdict| match verdict {
            Judgement::Fails if !outcome.failed => {
                *outcome = Outcome {
                    failed: true,
                    is_over_limit: true,
                    status: timeout.clone(),
                    is_known: true,
                    ..Outcome::default()
                }
            }
            // The limit tells more than a flag or an exit code.
            Judgement::Fails if !is_stated && outcome.status.cell().text().is_none() => {
                outcome.status = timeout.clone()
            }
            Judgement::Disputed if !outcome.failed => outcome.doubt = Some(ruling.dispute("limit")),
            _ => {}
        });
        Ok(())
    }

    /// With the `priority` that holds for the reader.
    pub fn ranked_outcomes(&mut self, table: &Arc<Table>, reader: Reader) -> Result<(Outcomes, Vec<String>)> {
        let own = Stated { unit: reader.unit.map(String::from), ..self.recipe.stated(reader.path, reader.own) };
        let mut levels = vec![vec![own]];
        levels.extend(self.recipe.statements_on(reader.inherits_from.unwrap_or(&table.name)));
        let all: Vec<&Statements> = levels.iter().flatten().map(|stated| &stated.statements).collect();
        let key = |key| [reader.path, &[key]].concat();
        if let Some(name) = &reader.own.status {
            self.at(&key("status"), |_| table.locate(name))?;
        }
        let status = status_column(table, &all);
        if status.is_none() && !reader.own.priority.is_empty() {
            let error =
                self.recipe.place(&key("priority")).error(Code::BadRecipe, "`priority` needs a column of statuses");
            return Err(error.help("name it in `status`"));
        }
        let ranking = all.iter().find(|statements| !statements.priority.is_empty() || statements.rule.is_some());
        let priority =
            all.iter().map(|statements| &statements.priority[..]).find(|priority| !priority.is_empty()).unwrap_or(&[]);

        let status_name = status.map(|at| &table.columns[at].name);
        let still_holds = |carried: &&Outcomes| {
            let is_shown = |name: &String| {
                Some(name) != status_name && table.position(name).is_some_and(|at| reader.shown.contains(&at))
            };
            (status.is_none() || carried.status_column.as_ref() == status_name)
                && !carried.evidence.iter().any(is_shown)
        };
        let mut outcomes = match table.outcomes.as_deref().filter(still_holds) {
            Some(carried) => carried.clone(),
            None => evidence::judge(table, status, priority, reader.shown),
        };
        self.at(&key("solved"), |engine| engine.apply_solved(table, &levels, &mut outcomes))?;
        self.at(&key("measure"), |engine| engine.apply_limit(table, &levels, &mut outcomes))?;
        outcomes.rule = ranking.map(|statements| statements.rule.unwrap_or(Rule::Priority));
        ranks::rank(&mut outcomes, priority);
        Ok((outcomes, priority.to_vec()))
    }

    pub fn outcomes(&mut self, table: &Arc<Table>, reader: Reader) -> Result<Arc<Outcomes>> {
        Ok(Arc::new(self.ranked_outcomes(table, reader)?.0))
    }
}

/// The outcomes of some rows, for a table that is made of them. Each later section settles a dispute for itself.
pub fn carried(outcomes: &Outcomes, rows: &[u32]) -> Arc<Outcomes> {
    let mut carried = outcomes.take(rows);
    for kind in &mut carried.kinds {
        if kind.doubt.take_if(|doubt| doubt.code == Code::UnsettledRule).is_some() {
            carried.solved = None;
        }
    }
    Arc::new(carried)
}

/// Says what is doubtful about the outcomes of some rows, and about the cells of those that succeeded.
pub fn raise_doubts(outcomes: &Outcomes, measure: &Column, rows: &[u32], warnings: &mut Warnings) {
    if outcomes.kinds.iter().any(|kind| kind.doubt.is_some()) {
        let mut is_told = vec![false; outcomes.kinds.len()];
        let is_used =
            |row: u32| !measure.get(row).is_null() || measure.on_failure.get(row as usize) == Some(&OnFailure::InDoubt);
        for &row in rows.iter().filter(|&&row| is_used(row)) {
            if let Some(doubt) = &outcomes.of(row).doubt
                && !std::mem::replace(&mut is_told[outcomes.kind_of_row[row as usize] as usize], true)
            {
                warnings.add(doubt.clone());
            }
        }
    }
    measure.raise_doubts(rows.iter().copied().filter(|&row| outcomes.succeeded(row)), warnings);
}

/// Says what is doubtful about some cells that stand beside their rows' statuses, so that a failed run's outcome is not lost.
pub fn raise_doubts_beside_status(
    outcomes: &Outcomes,
    column: &Column,
    rows: impl Iterator<Item = u32> + Clone,
    warnings: &mut Warnings,
) {
    for doubt in &column.doubts {
        let matters = |row: u32| {
            outcomes.succeeded(row) || !(column.get(row).is_null() || doubt.message.code == Code::LostOutcome)
        };
        if rows.clone().any(|row| doubt.rows[row as usize] && matters(row)) {
            warnings.add(doubt.message.clone());
        }
    }
}
