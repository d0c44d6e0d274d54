//! Guessing the tool, benchmark, status and measure of a CSV, JSON or log file.

use clap::Args;
use indexmap::{IndexMap, IndexSet};

use super::experiment::Experiment;
use super::layout::add_path_columns;
use super::profile::{Profile, is_missing, number};
use super::{Sample, quoted, toml_list};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, some_of};
use crate::data::guess::{Topic, holds_exit_codes, holds_names, holds_statuses};
use crate::data::names::snake_case;
use crate::data::status::looks_failed;
use crate::data::{Column, Table};
use crate::recipe::{Format, Source};

/// What the command line says where a guess would be wrong.
#[derive(Args)]
pub struct Hints {
    /// The column that names the tool
    #[arg(long, value_name = "COLUMN")]
    pub tool: Vec<String>,
    /// The column that names the benchmark
    #[arg(long, value_name = "COLUMN")]
    pub benchmark: Vec<String>,
    /// The column of times, or of another measure
    #[arg(long, value_name = "COLUMN")]
    measure: Option<String>,
    /// The column of statuses
    #[arg(long, value_name = "COLUMN")]
    status: Option<String>,
    /// The time limit, in the measure's unit
    #[arg(long, value_name = "NUMBER")]
    pub limit: Option<f64>,
}

struct Guess<'a> {
    table: &'a Table,
    /// The columns that have no role yet.
    free: Vec<Profile<'a>>,
    experiment: Experiment,
}

impl<'a> Guess<'a> {
    fn take_where<K: Ord>(&mut self, rank: impl Fn(&Profile) -> Option<K>) -> Option<Profile<'a>> {
        let best = self.free.iter().enumerate().filter_map(|(at, profile)| Some((rank(profile)?, at))).min()?.1;
        Some(self.free.remove(best))
    }

    fn take_hinted(&mut self, names: &[String]) -> Result<Vec<Profile<'a>>> {
        let names: Vec<&str> =
            names.iter().map(|name| Ok(self.table.column(name)?.name.as_str())).collect::<Result<_>>()?;
        Ok(names
            .into_iter()
            .filter_map(|name| self.take_where(|profile| (profile.name == name).then_some(0)))
            .collect())
    }

    /// Says in the source what the words among the measures mean. Gives the statuses that they stand for.
    fn explain_words(&mut self, measures: &[Profile], penalty: Option<f64>, given: &Source) -> Vec<String> {
        let others = self.free.iter().filter(|profile| profile.numbers > 0 && !holds_names(profile.name));
        let (plain, mixed): (Vec<&Profile>, Vec<&Profile>) =
            others.partition(|profile| profile.words.iter().all(|word| is_missing(word)));
        let words: IndexSet<&str> = measures
            .iter()
            .chain(plain)
            .flat_map(|profile| profile.words.iter().copied())
            .chain(given.cells.missing.iter().map(String::as_str))
            .collect();
        let (missing, unsolved): (Vec<&str>, Vec<&str>) = words
            .into_iter()
            .partition(|word| is_missing(word) || given.cells.missing.iter().any(|given| given == word));
        let status = |word: &str| match snake_case(word).replace('_', "").as_str() {
            "to" | "tle" => "timeout".to_owned(),
            "mo" | "oom" | "mle" => "memout".to_owned(),
            _ => snake_case(word),
        };
        let meanings: Vec<(String, String)> = unsolved
            .iter()
            .map(|&word| (word.to_owned(), status(word)))
            .chain(penalty.map(|penalty| (penalty.to_string(), "unsolved".to_owned())))
            .collect();
        let texts: Vec<&str> =
            mixed.iter().map(|profile| profile.name).chain(given.cells.text.iter().map(String::as_str)).collect();
        let entries: Vec<String> =
            meanings.iter().map(|(cell, status)| format!("{} = {}", quoted(cell), quoted(status))).collect();
        let lines = [
            (!missing.is_empty()).then(|| format!("missing = {}", toml_list(&missing))),
            (!entries.is_empty()).then(|| format!("unsolved = {{ {} }}", entries.join(", "))),
            (!texts.is_empty()).then(|| format!("text = {}", toml_list(&texts))),
        ];
        for line in lines.into_iter().flatten() {
            self.experiment.assumptions.push(format!("cells that are no measurement: {line}"));
            self.experiment.source.push(line);
        }
        meanings.into_iter().map(|(_, status)| status).collect::<IndexSet<_>>().into_iter().collect()
    }

    fn wide(&mut self, benchmark: &[String], given: &Source) -> Result<Table> {
        let tools: Vec<Profile> = self
            .free
            .extract_if(.., |profile| {
                profile.could_be_measure()
                    || (profile.numbers == 0
                        && profile.distinct > 0
                        && profile.words.iter().all(|word| looks_failed(word)))
            })
            .collect();
        let kept = self
            .table
            .columns
            .iter()
            .map(|column| column.name.as_str())
            .filter(|name| !name.starts_with('_') && tools.iter().all(|tool| tool.name != *name));
        self.experiment
            .source
            .push(format!("wide = {{ keep = {} }}", toml_list(&kept.collect::<Vec<_>>()).replace('\n', "")));
        self.experiment.assumptions.push(format!("a column for each of {} tools, holding times", tools.len()));
        // A round greatest value that recurs is no measurement.
        let values: Vec<f64> = tools.iter().flat_map(|tool| tool.column.cells.iter().filter_map(number)).collect();
        let penalty = crate::stats::max(&values).filter(|&most| {
            most % 10.0 == 0.0 && values.iter().filter(|&&value| value == most).count() >= (values.len() / 50).max(2)
        });
        self.experiment.likely_limit = penalty.map(|penalty| {
            if values.iter().all(|&value| value == penalty || value <= penalty / 2.0) { penalty / 2.0 } else { penalty }
        });
        let statuses = self.explain_words(&tools, penalty, given);
        if !statuses.is_empty() {
            self.experiment.set_status(
                "status",
                &[vec!["ok".to_owned()], statuses].concat(),
                Some(&|status| status == "ok"),
            );
        }
        // Only the names matter here; the build makes the real long table.
        let rows: Vec<u32> = tools.iter().flat_map(|_| self.table.all_rows()).collect();
        let names = tools
            .iter()
            .flat_map(|tool| std::iter::repeat_n(tool.column.label.as_deref().unwrap_or(tool.name), self.table.len()));
        let columns = benchmark.iter().map(|name| Ok(Column::new(name, self.table.column(name)?.cells.take(&rows))));
        Ok(Table::new("", columns.chain([Ok(Column::new("tool", names.collect()))]).collect::<Result<_>>()?))
    }

    fn status(&mut self, column: Option<Profile>, measure: &Profile, of_words: Vec<String>) {
        let own = column.as_ref().map(|status| {
            status.column.cells.distinct().iter().filter_map(|cell| cell.text()).map(String::from).collect::<Vec<_>>()
        });
        match (column, own) {
            (Some(status), Some(own)) => {
                let is_flag = ["solved", "success"].contains(&status.name)
                    || own.iter().all(|word| ["0", "1"].contains(&word.as_str()));
                let success = match status.name {
                    // SAT and QBF solvers answer with these.
                    name if holds_exit_codes(name) && !own.iter().any(|code| code == "0") => ["0", "10", "20"],
                    name if is_flag && !name.ends_with("status") && !holds_exit_codes(name) => ["1", "true", "yes"],
                    _ => ["0"; 3],
                };
                let by_flag = |word: &str| success.contains(&word.to_lowercase().as_str());
                let judge = (is_flag || status.words.is_empty()).then_some(&by_flag as &dyn Fn(&str) -> bool);
                self.experiment.set_status(status.name, &own, judge);
                let timed_out = (0..self.table.len() as u32)
                    .filter(|&row| snake_case(&status.column.get(row).to_string()).contains("time"));
                self.experiment.likely_limit = timed_out
                    .filter_map(|row| number(measure.column.get(row)))
                    .reduce(f64::min)
                    .map(f64::floor)
                    .filter(|&limit| limit > 0.0);
            }
            _ if !of_words.is_empty() => self.experiment.set_status(
                "status",
                &[vec!["ok".to_owned()], of_words].concat(),
                Some(&|status| status == "ok"),
            ),
            _ => {}
        }
    }

    /// Adds each column that every benchmark was run with all values of, such as a size: its runs are no repetitions.
    fn add_parameters(&mut self, tool: &[String], benchmark: &mut Vec<String>) -> Result<()> {
        for profile in self
            .free
            .iter()
            .filter(|profile| (2..=64).contains(&profile.distinct) && Topic::Repetition.fit(profile.name).is_none())
        {
            let by = [tool, &benchmark[..]].concat();
            let (before, after) = (
                self.table.groups(&by)?.len(),
                self.table.groups(&[by, vec![profile.name.to_owned()]].concat())?.len(),
            );
            let is_named_so = ["size", "n", "threads", "num_threads", "cores", "procs", "nodes", "batch_size"]
                .contains(&profile.name);
            if after > before
                && (is_named_so
                    || (after * 10 >= before * profile.distinct * 8 && Topic::Time.fit(profile.name).is_none()))
            {
                benchmark.push(profile.name.to_owned());
            }
        }
        Ok(())
    }
}

fn names(profiles: &[Profile]) -> Vec<String> {
    profiles.iter().map(|profile| profile.name.to_owned()).collect()
}

fn experiment(
    mut table: Table,
    mut experiment: Experiment,
    given: &Source,
    hints: &Hints,
) -> Result<(Experiment, Vec<String>)> {
    add_path_columns(&mut table, &mut experiment, hints)?;
    let free = table
        .columns
        .iter()
        .filter(|column| !column.name.starts_with('_'))
        .map(Profile::new)
        .filter(|profile| profile.distinct > 0)
        .collect();
    let mut guess = Guess { table: &table, free, experiment };
    let (mut tool, mut benchmark) = (guess.take_hinted(&hints.tool)?, guess.take_hinted(&hints.benchmark)?);
    let (measure, status) =
        (guess.take_hinted(hints.measure.as_slice())?.pop(), guess.take_hinted(hints.status.as_slice())?.pop());
    for (profiles, role) in [(&mut tool, Topic::Tool), (&mut benchmark, Topic::Benchmark)] {
        if profiles.is_empty() {
            profiles.extend(guess.take_where(|profile| Some((profile.distinct == 1, role.fit(profile.name)?))));
        }
    }
    let status = status.or_else(|| {
        guess.take_where(|profile| {
            Topic::Status.fit(profile.name).filter(|_| {
                profile.distinct <= 30
                    && (profile.distinct <= 2 || !profile.words.is_empty() || holds_statuses(profile.name))
            })
        })
    });
    let family = guess.take_where(|profile| Topic::Family.fit(profile.name).filter(|_| !benchmark.is_empty()));
    if benchmark.is_empty() {
        benchmark.extend(guess.take_where(|profile| {
            (!profile.is_numeric() && Topic::Time.fit(profile.name).is_none())
                .then_some(std::cmp::Reverse(profile.distinct))
        }));
    }
    let fit = |profile: &Profile| Topic::Time.fit(profile.name).or(Topic::Rate.fit(profile.name).map(|fit| fit + 1000));
    let candidates: Vec<(&str, Option<usize>)> = guess
        .free
        .iter()
        .filter(|profile| profile.could_be_measure())
        .map(|profile| (profile.name, fit(profile)))
        .collect();
    let named_as_measures = candidates.iter().filter(|candidate| candidate.1.is_some()).count();
    let is_wide = tool.is_empty()
        && measure.is_none()
        && status.is_none()
        && candidates.len() > 1
        && !benchmark.is_empty()
        && named_as_measures != 1
        && candidates.iter().all(|candidate| candidate.1.is_none_or(|fit| fit % 1000 >= 100));
    guess.experiment.family = family.map(|family| quoted(family.name));
    let mut benchmark = names(&benchmark);
    if is_wide {
        let long = guess.wide(&benchmark, given)?;
        guess.experiment.set_roles(&long, &["tool".to_owned()], &benchmark, "time")?;
        return Ok((guess.experiment, benchmark));
    }

    let unnamed = |profile: &Profile| {
        (candidates.len() == 1 && !tool.is_empty()).then_some(0).filter(|_| profile.could_be_measure())
    };
    let Some(measure) = measure.or_else(|| {
        guess.take_where(|profile| fit(profile).filter(|_| profile.could_be_measure()).or(unnamed(profile)))
    }) else {
        if let Some(profile) = guess.free.iter().find(|profile| fit(profile).is_some() && profile.numbers > 0) {
            let word =
                profile.words.iter().find(|word| !is_missing(word) && !looks_failed(word)).copied().unwrap_or_default();
            let row = profile.column.cells.iter().position(|cell| cell.text() == Some(word)).unwrap_or(0);
            let error = table
                .place(row as u32)
                .unwrap_or_default()
                .error(Code::CannotGuess, format!("`{}` holds numbers, but here the text `{word}`", profile.name));
            return Err(error.help(format!("correct it, or pass `--measure {} --missing {word:?}`", profile.name)));
        }
        let choices = some_of(&candidates.iter().map(|candidate| candidate.0).collect::<Vec<_>>(), 8);
        let cause = if candidates.is_empty() {
            "no column holds measurements".to_owned()
        } else {
            format!("cannot tell which column is the measure: {choices}")
        };
        return Err(Diagnostic::new(Code::CannotGuess, cause).help("name it with --measure"));
    };
    let others: Vec<&str> = candidates
        .iter()
        .filter(|(name, fit)| fit.is_some() && *name != measure.name)
        .map(|candidate| candidate.0)
        .collect();
    guess
        .experiment
        .assumptions
        .extend((!others.is_empty()).then(|| format!("`measure` could also be {}", some_of(&others, 6))));
    guess.experiment.higher = Topic::Rate.fit(measure.name).is_some() || measure.name.contains("_per_s");
    if tool.is_empty() {
        tool.extend(guess.take_where(|profile| {
            (profile.numbers == 0 && (2..=64).contains(&profile.distinct) && profile.distinct * 2 <= table.len())
                .then_some(profile.distinct)
        }));
    }
    let mut tool = names(&tool);
    guess.add_parameters(&tool, &mut benchmark)?;
    if benchmark.is_empty() {
        // One workload: the tools are the rows of a plain table.
        benchmark = std::mem::take(&mut tool);
    }
    if benchmark.is_empty() {
        return Err(Diagnostic::new(Code::CannotGuess, "cannot tell which column names the benchmark")
            .help("name it with --benchmark"));
    }
    let limit = guess.free.iter().find(|profile| {
        ["time_limit", "timelimit", "limit", "cutoff"].contains(&profile.name) && profile.distinct == 1
    });
    guess.experiment.limit = limit.and_then(|limit| limit.column.cells.iter().find_map(number));
    guess.experiment.set_roles(&table, &tool, &benchmark, measure.name)?;
    let of_words = guess.explain_words(std::slice::from_ref(&measure), None, given);
    guess.experiment.source.extend((!of_words.is_empty()).then(|| format!("measure = {}", quoted(measure.name))));
    guess.status(status, &measure, of_words);
    Ok((guess.experiment, benchmark))
}

/// One experiment for each header. A file without measurements may give the benchmarks' families.
pub fn experiments(
    format: Format,
    samples: Vec<Sample>,
    given: &Source,
    hints: &Hints,
    failures: &mut Vec<Diagnostic>,
) -> Vec<Experiment> {
    let mut groups: IndexMap<Vec<String>, Vec<Sample>> = IndexMap::new();
    for sample in samples {
        let mut header: Vec<String> = sample
            .table
            .columns
            .iter()
            .map(|column| column.name.clone())
            .filter(|name| format == Format::Csv && !name.starts_with('_'))
            .collect();
        header.sort();
        groups.entry(header).or_default().push(sample);
    }
    let (mut experiments, mut unused) = (Vec::new(), Vec::new());
    for (header, samples) in groups {
        let (files, tables): (Vec<String>, Vec<Table>) =
            samples.into_iter().map(|sample| (sample.found.name, sample.table)).unzip();
        match experiment(Table::concat("the data", tables), Experiment::new(format, files.clone()), given, hints) {
            Ok(found) => experiments.push(found),
            Err(error) => unused.push((header, error.at(&Place::file(&files[0])), files)),
        }
    }
    for (header, error, files) in unused {
        let family = header.iter().find(|name| Topic::Family.fit(name).is_some());
        let fits = |(experiment, benchmark): &&mut (Experiment, Vec<String>)| {
            experiment.family.is_none() && matches!(&benchmark[..], [only] if header.contains(only))
        };
        match (experiments.iter_mut().find(fits), family) {
            (Some((experiment, benchmark)), Some(family)) => {
                experiment.assumptions.push(format!("families: {family} in {}, joined on {}", files[0], benchmark[0]));
                (experiment.lookup, experiment.family) =
                    (Some((toml_list(&files), benchmark[0].clone())), Some(quoted(family)));
            }
            _ => failures.push(error),
        }
    }
    experiments.into_iter().map(|(experiment, _)| experiment).collect()
}
