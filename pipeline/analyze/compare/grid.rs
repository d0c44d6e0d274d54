//! Every tool's result on every benchmark, the runs that never happened included.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::analyze::Outcomes;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::base::limits::ROWS;
use crate::data::names::{natural_order, snake_case};
use crate::data::{Better, Cell, Groups, NO_ROW, Table};
use crate::recipe::Compare;

/// An index into `Grid::statuses`.
pub type Status = u8;
pub const SOLVED: Status = 0;
pub const MISSING: Status = 1;
const MERGED_FAMILY: &str = "other";

pub struct Grid {
    pub source: Arc<Table>,
    pub tools: Vec<String>,
    /// For each benchmark, a row of the source that names it.
    pub benchmark_rows: Vec<u32>,
    pub statuses: IndexSet<String>,
    /// By `at(tool, benchmark)`.
    pub rows: Vec<u32>,
    pub status: Vec<Status>,
    /// NaN unless solved.
    pub measure: Vec<f64>,
    /// How many tools solved each benchmark.
    pub solvers: Vec<u32>,
    /// Whether every tool ran it.
    pub run_by_all: Vec<bool>,
}

fn first_rows(ids: &[u32], count: usize) -> Vec<u32> {
    let mut rows = vec![NO_ROW; count];
    ids.iter().enumerate().rev().for_each(|(row, &id)| rows[id as usize] = row as u32);
    rows
}

impl Grid {
    pub fn new(source: Arc<Table>, spec: &Compare, outcomes: &Outcomes, warnings: &mut Warnings) -> Result<Self> {
        let naming = |columns: &[String]| Ok::<_, Diagnostic>(Groups::ids(&source.cells_of(columns)?, source.len()));
        let ((tool_ids, tool_count), (benchmark_ids, count)) = (naming(&spec.tool)?, naming(&spec.benchmark)?);
        if source.is_empty() || tool_count * count > ROWS {
            return Err(Diagnostic::new(
                Code::Limit,
                format!(
                    "`{}` has {tool_count} tools on {count} benchmarks, but a comparison takes 1 to {ROWS} runs",
                    source.name
                ),
            ));
        }
        let (tool_rows, benchmark_rows) = (first_rows(&tool_ids, tool_count), first_rows(&benchmark_ids, count));
        for (columns, rows, what) in [(&spec.tool, &tool_rows, "tool"), (&spec.benchmark, &benchmark_rows, "benchmark")]
        {
            let cells = source.cells_of(columns)?;
            if let Some(&row) = rows.iter().find(|&&row| cells.iter().all(|cells| cells.get(row as usize).is_null())) {
                return Err(at_row(
                    &source,
                    row,
                    Diagnostic::new(Code::UnfitRows, format!("a row of `{}` names no {what}", source.name))
                        .help("fill it in, or remove it if it is a total or a remark"),
                ));
            }
        }
        let renamed = |row: &u32| {
            Some(source.joined(&spec.tool, *row, " ")).map(|name| spec.rename.get(&name).cloned().unwrap_or(name))
        };
        let names: Vec<String> = tool_rows.iter().filter_map(renamed).collect();
        let mut tools = names.clone();
        tools.sort_by(|a, b| natural_order(a, b));
        tools.dedup();
        let positions: Vec<usize> =
            names.iter().map(|name| tools.partition_point(|tool| natural_order(tool, name).is_lt())).collect();

        let size = tools.len() * count;
        let mut grid = Self {
            source: source.clone(),
            tools,
            benchmark_rows,
            statuses: ["solved", "missing"].map(String::from).into(),
            rows: vec![NO_ROW; size],
            status: vec![MISSING; size],
            measure: vec![f64::NAN; size],
            solvers: vec![0; count],
            run_by_all: vec![true; count],
        };
        let places = tool_ids
            .iter()
            .zip(&benchmark_ids)
            .map(|(&tool, &benchmark)| positions[tool as usize] * count + benchmark as usize);
        grid.fill(places, spec, outcomes, warnings)?;
        for (at, &status) in grid.status.iter().enumerate() {
            grid.solvers[at % count] += u32::from(status == SOLVED);
            grid.run_by_all[at % count] &= status != MISSING;
        }
        Ok(grid)
    }

    fn fill(
        &mut self,
        places: impl Iterator<Item = usize>,
        spec: &Compare,
        outcomes: &Outcomes,
        warnings: &mut Warnings,
    ) -> Result<()> {
        let source = self.source.clone();
        let measures = source.numbers(&spec.measure)?;
        // With nothing else to go by, a run that took exactly the limit was stopped there.
        let only_times = spec.solved.is_none() && outcomes.status_column().is_none();
        let mut known: foldhash::HashMap<Cell, Status> = foldhash::HashMap::default();
        for (row, at) in (0..).zip(places) {
            if std::mem::replace(&mut self.rows[at], row) != NO_ROW {
                let cause = format!("`{}` has several rows for {}", source.name, self.describe(spec, at));
                let by: Vec<&String> = spec.tool.iter().chain(spec.benchmark.iter()).collect();
                return Err(at_row(
                    &source,
                    row,
                    Diagnostic::new(Code::UnfitRows, cause)
                        .help(format!("compare a [consolidate] of it with `by = {by:?}`")),
                ));
            }
            let (measure, status) = (measures.get(row).number(), outcomes.status(&source, row));
            let failure = match (outcomes.succeeded[row as usize], measure) {
                (_, None) if !outcomes.is_known(&source, row) => continue,
                (false, _) => status,
                (true, None) => {
                    warnings.case(
                        Code::UnmeasuredRun,
                        format!("a solved run has no `{}`, and counts as unsolved", spec.measure),
                        self.describe(spec, at),
                    );
                    Cell::Text("unmeasured")
                }
                (true, Some(x)) if spec.limit.is_some_and(|limit| x > limit || (only_times && x == limit)) => {
                    Cell::Text("timeout")
                }
                (true, Some(x))
                    if x < 0.0 && spec.better == Better::Lower && measures.role == crate::data::Role::Time =>
                {
                    let fix = format!("if it marks a failure, say so in the source: `unsolved = [{x}]`");
                    return Err(at_row(
                        &source,
                        row,
                        Diagnostic::new(
                            Code::UnfitRows,
                            format!("`{}` is {x} for {}", spec.measure, self.describe(spec, at)),
                        )
                        .help(fix),
                    ));
                }
                (true, Some(x)) => {
                    (self.status[at], self.measure[at]) = (SOLVED, x);
                    continue;
                }
            };
            self.status[at] = match known.get(&failure) {
                Some(&status) => status,
                None => *known.entry(failure).or_insert(self.status_named(&failure.to_string())?),
            };
        }
        Ok(())
    }

    fn status_named(&mut self, text: &str) -> Result<Status> {
        let name = match snake_case(text) {
            name if name.is_empty() || name == "solved" => "unsolved".to_owned(),
            name if name.starts_with(|c: char| c.is_ascii_digit()) || super::columns::is_taken(&name) => {
                format!("status_{name}")
            }
            name => name,
        };
        let too_many = |_| {
            Diagnostic::new(Code::Limit, "there are more than 250 different statuses")
                .help("set `status` to a column with fewer")
        };
        Status::try_from(self.statuses.insert_full(name).0).map_err(too_many)
    }

    pub fn benchmark_count(&self) -> usize {
        self.benchmark_rows.len()
    }

    #[inline]
    pub fn at(&self, tool: usize, benchmark: u32) -> usize {
        tool * self.benchmark_count() + benchmark as usize
    }

    pub fn is_common(&self, benchmark: u32) -> bool {
        self.solvers[benchmark as usize] as usize == self.tools.len()
    }

    pub fn benchmark_name(&self, spec: &Compare, benchmark: usize) -> String {
        self.source.joined(&spec.benchmark, self.benchmark_rows[benchmark], " ")
    }

    pub fn describe(&self, spec: &Compare, at: usize) -> String {
        format!(
            "{} on {}",
            self.tools[at / self.benchmark_count()],
            self.benchmark_name(spec, at % self.benchmark_count())
        )
    }

    /// Each benchmark's family, renamed, with small ones merged.
    pub fn families(&self, spec: &Compare, column: &str) -> Result<Vec<String>> {
        let column = self.source.column(column)?;
        let family = |benchmark: u32| {
            let rows =
                (0..self.tools.len()).map(|tool| self.rows[self.at(tool, benchmark)]).filter(|&row| row != NO_ROW);
            let given: IndexSet<Cell> = rows.map(|row| column.get(row)).filter(|family| !family.is_null()).collect();
            if given.len() > 1 {
                let cause = format!(
                    "{} is in two families, `{}` and `{}`",
                    self.benchmark_name(spec, benchmark as usize),
                    given[0],
                    given[1]
                );
                return Err(
                    Diagnostic::new(Code::UnfitRows, cause).help(format!("add `{}` to `benchmark`", column.name))
                );
            }
            let name = given.first().map_or(MERGED_FAMILY.to_owned(), Cell::to_string);
            Ok(spec.rename.get(&name).cloned().unwrap_or(name))
        };
        let families: Vec<String> = (0..self.benchmark_count() as u32).map(family).collect::<Result<_>>()?;
        let mut sizes: foldhash::HashMap<&str, usize> = foldhash::HashMap::default();
        families.iter().for_each(|family| *sizes.entry(family).or_default() += 1);
        Ok(families
            .iter()
            .map(|family| if sizes[family.as_str()] < spec.min_family { MERGED_FAMILY } else { family }.to_owned())
            .collect())
    }
}

/// Orders families by name, with the merged one last.
pub fn family_order(a: &str, b: &str) -> std::cmp::Ordering {
    (a == MERGED_FAMILY).cmp(&(b == MERGED_FAMILY)).then_with(|| natural_order(a, b))
}

fn at_row(table: &Table, row: u32, error: Diagnostic) -> Diagnostic {
    match table.place(row) {
        Some(place) => error.at(&place),
        None => error,
    }
}
