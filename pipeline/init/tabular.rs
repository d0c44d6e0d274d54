//! Guessing the tool, benchmark, status and measure of a CSV, JSON or log file.

use clap::Args;
use indexmap::{IndexMap, IndexSet};

use super::experiment::Experiment;
use super::layout::add_path_columns;
use super::profile::{Profile, is_missing, number};
use super::{Sample, quoted, toml_list};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, some_of};
use crate::data::Topic;
use crate::data::guess::{holds_exit_codes, holds_names, holds_statuses};
use crate::data::names::snake_case;
use crate::data::status::looks_failed;
use crate::data::{Column, Table};
use crate::recipe::{Format, Source};
use crate::stats;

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
        let penalty = stats::max(&values).filter(|&most| {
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
            let before = self.table.groups(&by)?.len();
            let after = self.table.groups(&[by, vec![profile.name.to_owned()]].concat())?.len();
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

/// A column that could be the measure.
struct Candidate<'a> {
    name: &'a str,
    /// How well its name fits a time or a rate; lower is better.
    fit: Option<usize>,
}

fn measure_fit(profile: &Profile) -> Option<usize> {
    Topic::Time.fit(profile.name).or(Topic::Rate.fit(profile.name).map(|fit| fit + 1000))
}

/// Whether the columns look like tools, rather than one measure among other numbers.
fn are_tools(candidates: &[Candidate]) -> bool {
    let named_as_measures = candidates.iter().filter(|candidate| candidate.fit.is_some()).count();
    let none_is_named_exactly = candidates.iter().all(|candidate| candidate.fit.is_none_or(|fit| fit % 1000 >= 100));
    candidates.len() > 1 && named_as_measures != 1 && none_is_named_exactly
}

impl<'a> Guess<'a> {
    fn take_about(&mut self, hinted: &mut Vec<Profile<'a>>, topic: Topic) {
        if hinted.is_empty() {
            hinted.extend(self.take_where(|profile| Some((profile.distinct == 1, topic.fit(profile.name)?))));
        }
    }

    fn take_status(&mut self) -> Option<Profile<'a>> {
        self.take_where(|profile| {
            let could_be = profile.distinct <= 2 || !profile.words.is_empty() || holds_statuses(profile.name);
            if could_be && profile.distinct <= 30 { Topic::Status.fit(profile.name) } else { None }
        })
    }

    fn take_most_varied_text(&mut self) -> Option<Profile<'a>> {
        self.take_where(|profile| {
            let is_text = !profile.is_numeric() && Topic::Time.fit(profile.name).is_none();
            is_text.then_some(std::cmp::Reverse(profile.distinct))
        })
    }

    fn take_repeated_text(&mut self) -> Option<Profile<'a>> {
        let rows = self.table.len();
        self.take_where(|profile| {
            let repeats = (2..=64).contains(&profile.distinct) && profile.distinct * 2 <= rows;
            (profile.numbers == 0 && repeats).then_some(profile.distinct)
        })
    }

    fn candidates(&self) -> Vec<Candidate<'a>> {
        let numeric = self.free.iter().filter(|profile| profile.could_be_measure());
        numeric.map(|profile| Candidate { name: profile.name, fit: measure_fit(profile) }).collect()
    }

    /// Beside a column of tools, the only column of numbers is the measure whatever its name.
    fn take_measure(&mut self, candidates: &[Candidate], has_tool: bool) -> Result<Profile<'a>> {
        let is_only_choice = candidates.len() == 1 && has_tool;
        let measure = self.take_where(|profile| {
            if profile.could_be_measure() { measure_fit(profile).or(is_only_choice.then_some(0)) } else { None }
        });
        measure.ok_or_else(|| self.why_no_measure(candidates))
    }

    fn why_no_measure(&self, candidates: &[Candidate]) -> Diagnostic {
        if let Some(profile) = self.free.iter().find(|profile| measure_fit(profile).is_some() && profile.numbers > 0) {
            let word =
                profile.words.iter().find(|word| !is_missing(word) && !looks_failed(word)).copied().unwrap_or_default();
            let row = profile.column.cells.iter().position(|cell| cell.text() == Some(word)).unwrap_or(0);
            let place = self.table.place(row as u32).unwrap_or_default();
            return place
                .error(Code::CannotGuess, format!("`{}` holds numbers, but here the text `{word}`", profile.name))
                .help(format!("correct it, or pass `--measure {} --missing {word:?}`", profile.name));
        }
        let names: Vec<&str> = candidates.iter().map(|candidate| candidate.name).collect();
        let cause = if names.is_empty() {
            "no column holds measurements".to_owned()
        } else {
            format!("cannot tell which column is the measure: {}", some_of(&names, 8))
        };
        Diagnostic::new(Code::CannotGuess, cause).help("name it with --measure")
    }

    fn note_other_measures(&mut self, candidates: &[Candidate], measure: &Profile) {
        let others = candidates.iter().filter(|candidate| candidate.fit.is_some() && candidate.name != measure.name);
        let others: Vec<&str> = others.map(|candidate| candidate.name).collect();
        if !others.is_empty() {
            self.experiment.assumptions.push(format!("`measure` could also be {}", some_of(&others, 6)));
        }
    }

    fn stated_limit(&self) -> Option<f64> {
        let limit = self.free.iter().find(|profile| {
            ["time_limit", "timelimit", "limit", "cutoff"].contains(&profile.name) && profile.distinct == 1
        });
        limit?.column.cells.iter().find_map(number)
    }
}

fn experiment(
    mut table: Table,
    mut experiment: Experiment,
    given: &Source,
    hints: &Hints,
) -> Result<(Experiment, Vec<String>)> {
    add_path_columns(&mut table, &mut experiment, hints)?;
    let own_columns = table.columns.iter().filter(|column| !column.name.starts_with('_'));
    let free = own_columns.map(Profile::new).filter(|profile| profile.distinct > 0).collect();
    let mut guess = Guess { table: &table, free, experiment };
    let mut tool = guess.take_hinted(&hints.tool)?;
    let mut benchmark = guess.take_hinted(&hints.benchmark)?;
    let measure = guess.take_hinted(hints.measure.as_slice())?.pop();
    let status = guess.take_hinted(hints.status.as_slice())?.pop();
    guess.take_about(&mut tool, Topic::Tool);
    guess.take_about(&mut benchmark, Topic::Benchmark);
    let status = status.or_else(|| guess.take_status());
    if benchmark.is_empty() {
        benchmark.extend(guess.take_most_varied_text());
    } else if let Some(family) = guess.take_where(|profile| Topic::Family.fit(profile.name)) {
        guess.experiment.family = Some(quoted(family.name));
    }
    let mut benchmark = names(&benchmark);
    let candidates = guess.candidates();
    if tool.is_empty() && measure.is_none() && status.is_none() && !benchmark.is_empty() && are_tools(&candidates) {
        let long = guess.wide(&benchmark, given)?;
        guess.experiment.set_roles(&long, &["tool".to_owned()], &benchmark, "time")?;
        return Ok((guess.experiment, benchmark));
    }

    let measure = match measure {
        Some(hinted) => hinted,
        None => guess.take_measure(&candidates, !tool.is_empty())?,
    };
    guess.note_other_measures(&candidates, &measure);
    guess.experiment.higher = Topic::Rate.fit(measure.name).is_some() || measure.name.contains("_per_s");
    if tool.is_empty() {
        tool.extend(guess.take_repeated_text());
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
    guess.experiment.limit = guess.stated_limit();
    guess.experiment.set_roles(&table, &tool, &benchmark, measure.name)?;
    let of_words = guess.explain_words(std::slice::from_ref(&measure), None, given);
    if !of_words.is_empty() {
        guess.experiment.source.push(format!("measure = {}", quoted(measure.name)));
    }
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
    let mut experiments = Vec::new();
    let mut unused = Vec::new();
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
                experiment.lookup = Some((toml_list(&files), benchmark[0].clone()));
                experiment.family = Some(quoted(family));
            }
            _ => failures.push(error),
        }
    }
    experiments.into_iter().map(|(experiment, _)| experiment).collect()
}
