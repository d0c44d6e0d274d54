//! The design of the experiment behind a draft's rows: its tools, benchmarks, repeats, measure and status.

mod cells;
mod columns;
mod dimensions;
mod doubts;
mod kind;
mod measure;
mod naming;
mod profile;
mod reshape;
mod rows;
mod status;
mod tools;

use self::columns::Columns;
pub use self::columns::unused;
use self::dimensions::Dimensions;
use self::kind::{Kind, fit};
use self::profile::{Origin, Profile, is_failure_word};
pub use self::status::Status;
use super::Hints;
use super::draft::Draft;
use super::experiment::{Exclusion, Experiment};
use super::question::Roles;
use super::sense::{Class, SPREAD_DEMERIT, measure_in_path};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::frame::{Better, Cells, Column, Role, Table};
use crate::recipe::Format;
use crate::sniff::Topic;

/// Positions in the columns.
pub struct Design {
    dimensions: Dimensions,
    tool: Vec<usize>,
    benchmark: Vec<usize>,
    /// Another column that may name the tool.
    rival_tool: Option<usize>,
    has_named_tool: bool,
    status: Option<usize>,
    /// The measure, and then the others that could be.
    measures: Vec<usize>,
    /// The measures that say what the first does, the other way round.
    inverses: Vec<usize>,
}

fn positions(columns: &Columns, names: &[String]) -> Result<Vec<usize>> {
    names.iter().map(|name| columns.position(name)).collect()
}

/// Reads the draft, and again after each key that makes its rows runs.
fn as_runs(draft: &mut Draft, hints: &Hints) -> Result<Columns> {
    let mut columns = Columns::read(draft)?;
    if reshape::fill_down(draft, &columns) {
        columns = Columns::read(draft)?;
    }
    let has = |name: &String| columns.position(name).is_ok();
    let is_long = hints.tool.iter().chain(&hints.measure).any(has);
    let benchmark = positions(&columns, &hints.benchmark).unwrap_or_default();
    if !is_long && reshape::unpivot_or_pivot(draft, &columns, &benchmark) {
        columns = Columns::read(draft)?;
    }
    if hints.tool.is_empty() && hints.benchmark.is_empty() && reshape::unpack(draft, &columns) {
        columns = Columns::read(draft)?;
    }
    Ok(columns)
}

/// For a column with one value, only the plainest names count.
fn is_plainly_named(profile: &Profile, topic: Topic) -> bool {
    let first_vague = if topic == Topic::Tool { "backend" } else { "input" };
    (topic == Topic::Benchmark && profile.is_named && profile.name == "name")
        || fit(profile, topic).is_some_and(|fit| !fit.is_compound && fit.is_better_than(topic, first_vague))
}

impl Design {
    fn find(columns: &Columns, hints: &Hints) -> Result<Self> {
        let hinted_tool = positions(columns, &hints.tool)?;
        let hinted_benchmark = positions(columns, &hints.benchmark)?;
        let hinted_measure = positions(columns, hints.measure.as_slice())?;
        let hinted = [&hinted_tool[..], &hinted_benchmark].concat();
        let guessed_status =
            || status::column(columns).filter(|at| !hinted.contains(at) && !hinted_measure.contains(at));
        let status = positions(columns, hints.status.as_slice())?.pop().or_else(guessed_status);
        let taken = [&hinted_measure[..], status.as_slice()].concat();

        let mut dimensions = dimensions::find(columns, &hinted, &taken);
        let mut measures = hinted_measure;
        measures.extend(measure::candidates(columns, &dimensions, &taken));
        if measures.is_empty() {
            return Err(measure::none_found(columns));
        }

        doubts::add_telling_stamps(columns, &mut dimensions, measures[0]);

        let choice = if hinted_tool.is_empty() { tools::choose(columns, &dimensions, &hinted_benchmark) } else { None };
        let has_named_tool =
            choice.as_ref().map_or(!hinted_tool.is_empty(), |choice| choice.evidence <= tools::Evidence::Values);
        let first = choice.as_ref().map_or(hinted_tool, |choice| vec![choice.column]);
        let (tool, mut benchmark) = tools::share_out(columns, &dimensions.chosen, &first, &hinted_benchmark);
        // Later files may bring other benchmarks and tools than the one there is.
        for topic in [Topic::Benchmark, Topic::Tool] {
            let is_missing = !dimensions.chosen.iter().any(|&at| fit(&columns.all[at], topic).is_some());
            let is_constant = |at: &usize| dimensions.kinds[*at] == Kind::Constant && !measures.contains(at);
            let named =
                (0..columns.all.len()).filter(is_constant).find(|&at| is_plainly_named(&columns.all[at], topic));
            if is_missing
                && (topic == Topic::Benchmark || tool.is_empty())
                && let Some(at) = named
            {
                benchmark.insert(0, at);
                dimensions.chosen.push(at);
            }
        }
        Ok(Self {
            dimensions,
            tool,
            benchmark,
            rival_tool: choice.and_then(|choice| choice.rival),
            has_named_tool,
            status,
            measures,
            inverses: Vec::new(),
        })
    }

    fn name_columns(&self, draft: &mut Draft, columns: &mut Columns) {
        let measure = &columns.all[self.measures[0]];
        let has_failures =
            measure.spelling.words.iter().any(|word| is_failure_word(word) && word.to_lowercase().starts_with('t'))
                || cells::penalty(measure).is_some();
        let in_paths = measure_in_path(&draft.files[0].name)
            .filter(|word| draft.files.iter().take(100).all(|file| measure_in_path(&file.name) == Some(word)));
        naming::name_measure(draft, columns, self.measures[0], in_paths.or(has_failures.then_some("time")));
        let undecided = self.dimensions.doubts.iter().map(|doubt| doubt.column);
        let roles = [
            (self.tool.iter().copied().take(1).collect(), "tool"),
            (self.tool.clone(), "setting"),
            (self.benchmark.clone(), "benchmark"),
            (Vec::from_iter(self.status), "status"),
            (undecided.collect(), "number"),
        ];
        let mut done = Vec::new();
        for (positions, role) in roles {
            for at in positions {
                let is_setting =
                    role == "benchmark" && columns.all[at].is_numeric() && !columns.all[at].is_consecutive();
                if !done.contains(&at) {
                    naming::name(draft, columns, at, if is_setting { "setting" } else { role });
                }
                done.push(at);
            }
        }
    }

    /// A column that sorts the benchmarks into fewer families.
    fn family(&self, columns: &Columns) -> Option<usize> {
        let count = columns.count(&self.benchmark);
        let is_family = |&at: &usize| {
            let profile = &columns.all[at];
            let is_named_so = fit(profile, Topic::Family).is_some() || profile.name == "category";
            is_named_so
                && (2..count).contains(&profile.texts.len())
                && columns.count(&[&self.benchmark[..], &[at]].concat()) == count
        };
        (0..columns.all.len()).find(is_family)
    }

    fn set_outcomes(&self, draft: &mut Draft, columns: &Columns, experiment: &mut Experiment) {
        let measure = &columns.all[self.measures[0]];
        if let Some(at) = self.status {
            let reading = status::read(columns, at, measure);
            draft.questions.extend(reading.question);
            experiment.status = Some(reading.status);
            if measure.sense.class == Class::Time && !measure.spelling.has_quantities {
                experiment.limit = reading.limit;
            }
            experiment.likely_limit = reading.likely_limit;
        } else {
            let failed = cells::mark_unsolved(draft, measure);
            if !failed.is_empty() {
                experiment.status = Some(Status {
                    column: "status".to_owned(),
                    solved: vec!["ok".to_owned()],
                    failed,
                    further: Vec::new(),
                });
            }
            // Competitions count an unsolved run as twice the limit.
            let is_doubled = |penalty: f64| measure.given_numbers().all(|x| x == penalty || x <= penalty / 2.0);
            experiment.likely_limit =
                cells::penalty(measure).map(|(penalty, _)| if is_doubled(penalty) { penalty / 2.0 } else { penalty });
        }
        let stated = columns
            .all
            .iter()
            .find(|profile| (profile.role == Role::TimeLimit || profile.name == "cutoff") && profile.distinct() == 1);
        let is_in_seconds =
            measure.sense.class == Class::Time && measure.sense.unit.as_deref().is_none_or(|unit| unit == "s");
        if is_in_seconds && let Some(limit) = stated.and_then(|profile| profile.given_numbers().next()) {
            experiment.limit = Some(limit);
        }
        let is_raised = |profile: &Profile| profile.role == Role::Failed && profile.texts.len() > 1;
        experiment.has_failures =
            experiment.status.as_ref().is_some_and(|status| !status.failed.is_empty() || !status.further.is_empty())
                || columns.all.iter().any(is_raised);
    }

    fn set_measure(&self, draft: &mut Draft, columns: &Columns, hints: &Hints, experiment: &mut Experiment) {
        let measure = &columns.all[self.measures[0]];
        let others: Vec<&Profile> = self.measures[1..].iter().map(|&at| &columns.all[at]).collect();
        experiment.better = measure.sense.better;
        experiment.limit = if measure.sense.better == Better::Lower { hints.limit.or(experiment.limit) } else { None };
        let has_limit = experiment.limit.or(experiment.likely_limit).is_some();
        let shortened = if has_limit { None } else { cells::shorten(draft, columns, measure) };
        experiment.measure = shortened.unwrap_or(measure.name.clone());
        experiment.has_named_measure = measure.sense.is_named();
        experiment.has_named_tool = self.has_named_tool;
        if hints.limit.is_none() {
            let is_settled = hints.measure.is_some() || experiment.limit.is_some();
            let rivals = self.measures[1..].iter().filter(|at| !is_settled && !self.inverses.contains(at));
            let rivals: Vec<&Profile> = rivals.map(|&at| &columns.all[at]).collect();
            draft.questions.extend(measure::question(measure, &experiment.measure, &rivals));
        }
        draft.questions.extend(measure::question_of_parts(measure, &others));
        draft.questions.extend(measure::question_of_kept(columns, &self.dimensions.chosen, measure));
        let is_worth_showing = |other: &&&Profile| {
            (other.sense.is_named() || (!other.is_named && !measure.is_named))
                && other.sense.demerit < SPREAD_DEMERIT
                && other.texts.len() > 1
                && other.nulls == 0
        };
        experiment.other_measures = others.iter().filter(is_worth_showing).map(|other| other.name.clone()).collect();
    }

    /// The column, if any, of each field of the paths.
    fn path_fields(&self, columns: &Columns, exclusions: &[rows::NonRuns]) -> Vec<Option<String>> {
        let Dimensions { kinds, chosen, doubts } = &self.dimensions;
        let mut fields = Vec::new();
        for (at, profile) in columns.all.iter().enumerate().filter(|(_, profile)| profile.origin == Origin::Path) {
            let is_used = chosen.contains(&at)
                || doubts.iter().any(|doubt| doubt.column == at)
                || exclusions.iter().any(|exclusion| exclusion.column == at);
            // A field that others determine today may tell later files apart, so only repeats go without a name.
            let is_kept = is_used || (profile.is_named && kinds[at] != Kind::Counter);
            fields.push(is_kept.then(|| profile.name.clone()));
        }
        fields
    }

    /// The columns that the displays are chosen by, with the measure as numbers.
    fn table(&self, columns: &Columns, measure_name: &str) -> Table {
        let mut table = Table::new("the data", Vec::new());
        for (at, profile) in columns.all.iter().enumerate() {
            if at == self.measures[0] {
                table.columns.push(Column::new(measure_name, Cells::Real(profile.numbers.clone())));
            } else if self.dimensions.chosen.contains(&at)
                || (kind::is_parameter(profile) && profile.origin != Origin::Path)
            {
                table.columns.push(Column::new(&profile.name, profile.cells.clone()));
            }
        }
        table
    }

    fn roles(&self, columns: &Columns) -> Roles {
        Roles { tool: columns.names(&self.tool), benchmark: columns.names(&self.benchmark) }
    }
}

pub fn experiment(draft: &mut Draft, hints: &Hints) -> Result<Experiment> {
    let mut columns = as_runs(draft, hints)?;
    let mut exclusions = rows::leave_out(draft, &mut columns);
    let mut design = Design::find(&columns, hints)?;
    if let Some(nameless) = rows::leave_out_nameless(draft, &mut columns, [&design.tool, &design.benchmark]) {
        exclusions.push(nameless);
        design = Design::find(&columns, hints)?;
    }
    if draft.format == Format::Log && columns.rows == 1 && columns.all[design.measures[0]].sense.unit.is_none() {
        return Err(Diagnostic::new(Code::CannotGuess, "one number without a unit is no experiment"));
    }
    design.name_columns(draft, &mut columns);
    design.inverses = measure::inverses(&mut columns, &design.measures, &design.benchmark);

    let mut experiment = Experiment::default();
    design.set_outcomes(draft, &columns, &mut experiment);
    cells::explain(draft, &columns, &design.dimensions, design.measures[0]);
    cells::settle_commas(draft, &columns, &columns.all[design.measures[0]]);

    design.set_measure(draft, &columns, hints, &mut experiment);
    doubts::ask(draft, &columns, &design);

    for rows::NonRuns { name, column, cells, reason } in &exclusions {
        experiment.exclusions.push(Exclusion {
            name,
            condition: rows::condition(&columns.all[*column].name, cells),
            reason,
        });
    }
    experiment.family = design.family(&columns).map(|at| columns.all[at].name.clone());
    experiment.path_fields = design.path_fields(&columns, &exclusions);
    experiment.set_roles(design.table(&columns, &experiment.measure), design.roles(&columns))?;
    Ok(experiment)
}
