//! Which drafts become chapters, in which order, and what is written where none can.

use toml::Table as Keys;

use super::chapter::{self, Chapter};
use super::draft::{Draft, names, quoted};
use super::experiment::{Experiment, Lookup};
use super::files::{Inventory, LeftOut, paths};
use super::measured::{self, Study};
use super::question::Question;
use super::writer::Writer;
use super::{Hints, design, harness, trial};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings, some_of};
use crate::base::paths::{base_name, extension};
use crate::data::Topic;
use crate::data::names::snake_case;
use crate::read;
use crate::recipe::{Format, builtin};

pub struct Outline {
    pub chapters: Vec<Chapter>,
    pub left_out: LeftOut,
    /// Why no draft became a chapter.
    pub failure: Option<Diagnostic>,
}

struct Finding {
    draft: Draft,
    experiment: Experiment,
}

/// What makes an experiment the main one, the weightiest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    has_named_measure: bool,
    /// No Markdown file, which beside other results is notes on them.
    is_data: bool,
    is_comparison: bool,
    is_table: bool,
    has_named_tool: bool,
    rows: usize,
}

impl Finding {
    fn merit(&self) -> Merit {
        let Self { draft, experiment } = self;
        Merit {
            has_named_measure: experiment.has_named_measure,
            is_data: extension(&draft.files[0].name) != "md",
            is_comparison: experiment.is_comparison(),
            is_table: draft.format != Format::Log,
            has_named_tool: experiment.has_named_tool,
            rows: experiment.rows,
        }
    }

    fn reason_to_leave_out(&self, main: &Finding, has_preset: bool) -> Option<&'static str> {
        let [own, best] = [self.merit(), main.merit()];
        if !own.has_named_measure && (best.has_named_measure || has_preset) {
            return Some("no column is named as a measure");
        }
        if !own.is_data && ((best.is_data && best.is_table) || has_preset) {
            return Some("notes beside the other results");
        }
        let is_lesser = !own.is_comparison || (best.has_named_tool && !own.has_named_tool);
        let is_of_other_kind = self.draft.format != main.draft.format;
        let is_detail = !own.is_table || (is_lesser && is_of_other_kind);
        let has_better = (best.is_comparison && best.is_table) || has_preset;
        (is_detail && has_better).then_some("side material of the other results")
    }
}

/// What becomes of the drafts.
#[derive(Default)]
struct Findings {
    /// The paths of the command line.
    arguments: Vec<String>,
    found: Vec<Finding>,
    /// Those of formats that have a built-in recipe.
    presets: Vec<Draft>,
    /// Those of harnesses.
    studies: Vec<Study>,
    failed: Vec<(Draft, Diagnostic)>,
}

impl Findings {
    fn new(inventory: &mut Inventory, hints: &Hints) -> Self {
        let mut findings = Self { arguments: inventory.arguments.clone(), ..Self::default() };
        for draft in std::mem::take(&mut inventory.drafts) {
            findings.add(draft, hints);
        }
        findings
    }

    fn add(&mut self, mut draft: Draft, hints: &Hints) {
        let cannot = |cause: &str| Diagnostic::new(Code::CannotGuess, cause);
        let result = match draft.format {
            Format::Benchexec | Format::Hyperfine | Format::Lab => self.add_known(&draft, hints),
            format if format.has_reports() => self.add_reports(&draft, hints),
            format if read::has_measurements(format) => self.add_studies(&draft),
            Format::Smtx => Err(cannot("matrices are read by `benchtex init --preset vectorsparse`")),
            Format::Log if !draft.keys.contains_key("lines") => Err(cannot("no line looks like a result")),
            format if builtin::recipe(&format.to_string()).is_some() => return self.presets.push(draft),
            _ => match design::experiment(&mut draft, hints) {
                Ok(experiment) => return self.found.push(Finding { draft, experiment }),
                Err(error) => Err(error),
            },
        };
        if let Err(error) = result {
            let error = error.at(&Place::file(&draft.files[0].name));
            self.failed.push((draft, error));
        }
    }

    fn add_studies(&mut self, draft: &Draft) -> Result<()> {
        self.studies.extend(measured::studies(draft, &self.arguments)?);
        Ok(())
    }

    fn add_reports(&mut self, draft: &Draft, hints: &Hints) -> Result<()> {
        for mut draft in super::reports::alike(draft)? {
            let experiment = super::reports::experiment(&mut draft, hints)?;
            self.found.push(Finding { draft, experiment });
        }
        Ok(())
    }

    /// Of a format whose columns are known.
    fn add_known(&mut self, draft: &Draft, hints: &Hints) -> Result<()> {
        let tables = harness::read_each(draft)?;
        // hyperfine's runs make the richer chapter, but not all its files have runs that their parameters name.
        if draft.format == Format::Hyperfine && !tables.iter().all(harness::has_named_runs) {
            return self.add_studies(draft);
        }
        let all = harness::experiments(draft, &tables, hints)?;
        self.found.extend(all.into_iter().map(|(draft, experiment)| Finding { draft, experiment }));
        Ok(())
    }

    /// A file without measurements may give the benchmarks' families.
    fn join_lookups(&mut self) {
        self.failed.retain(|(draft, error)| {
            let table = (error.code == Code::CannotGuess).then(|| draft.read(&mut Warnings::default()).ok()).flatten();
            let Some(table) = table else { return true };
            let Some(family) = table.columns.iter().find(|column| Topic::Family.fit(&column.name).is_some()) else {
                return true;
            };
            for Finding { experiment, .. } in &mut self.found {
                if let [only] = &experiment.roles.benchmark[..]
                    && table.find(only).is_some()
                    && experiment.family.is_none()
                    && experiment.is_comparison()
                {
                    let location = Keys::from_iter([("path".to_owned(), names(&draft.names()))]);
                    experiment.lookup = Some(Lookup {
                        file: draft.files[0].name.clone(),
                        source: chapter::source_lines(draft, &location),
                        family: family.name.clone(),
                        joined_on: only.clone(),
                    });
                    experiment.family = Some(family.name.clone());
                    return false;
                }
            }
            true
        });
    }

    /// A table whose tools are the names of the logs beside it was made from those.
    fn leave_out_digests(&mut self, left_out: &mut LeftOut) {
        let of_reports = self.found.iter().filter(|finding| finding.draft.format.has_reports());
        let logs: foldhash::HashSet<String> =
            of_reports.flat_map(|finding| &finding.draft.files).map(|file| base_name(&file.name).to_owned()).collect();
        let is_digest = |finding: &mut Finding| {
            !finding.draft.format.has_reports() && finding.experiment.tools.iter().all(|tool| logs.contains(tool))
        };
        for digest in self.found.extract_if(.., is_digest) {
            left_out.add("a digest of the logs beside it; give it to init alone to use it", digest.draft.names());
        }
    }

    /// Puts the best first. Beside it, logs and tables without a known measure are side material.
    fn choose(&mut self, left_out: &mut LeftOut) {
        self.found.sort_by_key(|finding| std::cmp::Reverse(finding.merit()));
        let has_preset = !self.presets.is_empty();
        let mut reasons = Vec::new();
        for (nth, finding) in self.found.iter().enumerate() {
            let is_main = nth == 0 && !has_preset;
            reasons.push(match finding.draft.format {
                format if read::has_measurements(format) && !format.has_reports() => None,
                Format::Benchexec if !self.studies.is_empty() => None,
                _ if !self.studies.is_empty() => Some("it lies beside a harness's own results"),
                _ if is_main => None,
                _ => finding.reason_to_leave_out(&self.found[0], has_preset),
            });
        }
        for (finding, reason) in std::mem::take(&mut self.found).into_iter().zip(reasons) {
            match reason {
                Some(reason) => {
                    left_out.add(&format!("{reason}; give it to init alone to use it"), finding.draft.names())
                }
                None => self.found.push(finding),
            }
        }
    }

    /// A file that cannot be read may hold runs of an experiment beside it, so every build must say so.
    fn ask_of_unreadable(&mut self, unreadable: &[(Draft, Diagnostic)]) {
        let of_studies = self.studies.iter_mut().map(|study| &mut study.draft);
        for draft in self.found.iter_mut().map(|finding| &mut finding.draft).chain(&mut self.presets).chain(of_studies)
        {
            let is_alike = |other: &Draft| extension(&other.files[0].name) == extension(&draft.files[0].name);
            let causes: Vec<String> =
                unreadable.iter().filter(|(other, _)| is_alike(other)).map(|(_, error)| error.to_string()).collect();
            if !causes.is_empty() {
                let ask = format!(
                    "May files that cannot be read be left out? {}. If they hold runs, mend them, delete report.toml and paper/, and run init again.",
                    some_of(&causes, 3)
                );
                draft.questions.push(Question::new("unreadable", ask));
            }
        }
    }
}

/// The first word of a title that no other chapter has, and what its sections' names start with.
fn name_and_prefix(title: &str, is_alone: bool, taken: &mut Vec<String>) -> (String, String) {
    if is_alone {
        return ("main".to_owned(), String::new());
    }
    let words = snake_case(title).replace(|c: char| !c.is_ascii(), "");
    let word = words.split('_').find(|word| !word.is_empty()).unwrap_or("results");
    let word = if word.starts_with(|c: char| c.is_ascii_digit()) { format!("x{word}") } else { word.to_owned() };
    let name = design::unused(&word, |name| taken.iter().chain(&builtin::presets()).any(|other| other == name));
    taken.push(name.clone());
    (name.clone(), name + "_")
}

fn location(draft: &Draft, fields: &[Option<String>], inventory: &Inventory) -> Keys {
    paths::keys(&draft.names(), fields, inventory)
}

/// Whether a part of very many files builds without a word. That spares reading all a second time.
fn sample_is_clean(writer: &Writer) -> bool {
    let Some(location) = paths::keys_of_sample(&writer.draft.names(), &writer.experiment.path_fields) else {
        return false;
    };
    let warnings = Writer { location, ..writer.clone() }.chapter().and_then(|chapter| trial::build(&chapter));
    warnings.is_ok_and(|warnings| warnings.iter().all(|warning| warning.code == Code::OpenQuestion))
}

/// The chapter, with what its build warns of.
fn tried(mut chapter: Chapter) -> Result<Chapter> {
    for warning in trial::build(&chapter)?.iter().filter(|warning| warning.code != Code::OpenQuestion) {
        chapter.summary += &format!("\n  the build will warn: {}", chapter::on_one_line(&warning.message));
    }
    Ok(chapter)
}

/// A chapter that has been built. Without figures if they are what fails.
fn built(with_figures: impl Fn(bool) -> Result<Chapter>) -> Result<Chapter> {
    with_figures(true).and_then(tried).or_else(|error| {
        let Ok(mut chapter) = with_figures(false).and_then(tried) else { return Err(error) };
        chapter.summary += &format!("\n  no figures, as they fail: {}", chapter::on_one_line(&error.message));
        Ok(chapter)
    })
}

/// Each draft with its chapter.
fn trials(findings: Findings, inventory: &Inventory, hints: &Hints) -> Vec<(Draft, Result<Chapter>)> {
    let is_alone = findings.found.len() + findings.presets.len() + findings.studies.len() == 1;
    let mut trials = Vec::new();
    let mut taken = Vec::new();
    for study in findings.studies {
        let (name, prefix) = name_and_prefix(&study.title(), is_alone, &mut taken);
        let location = study.location().unwrap_or_else(|| location(&study.draft, &[], inventory));
        let writer = measured::Writer { study: &study, location, name, prefix, measure: hints.measure.as_deref() };
        let built = built(|has_figures| writer.chapter(has_figures));
        trials.push((study.draft, built));
    }
    for Finding { draft, experiment } in findings.found {
        let (name, prefix) = name_and_prefix(&chapter::title(&draft.names()), is_alone, &mut taken);
        let location = location(&draft, &experiment.path_fields, inventory);
        let writer = Writer { draft: &draft, experiment: &experiment, location, name, prefix, has_figures: true };
        let built = if sample_is_clean(&writer) {
            writer.chapter()
        } else {
            built(|has_figures| Writer { has_figures, ..writer.clone() }.chapter())
        };
        trials.push((draft, built));
    }
    for draft in findings.presets {
        let chapter = Chapter::of_preset(&draft, &location(&draft, &[], inventory));
        let built = trial::build(&chapter).map(|_| chapter);
        trials.push((draft, built));
    }
    trials
}

/// The experiment that would be the first chapter. The files of the others are left out.
pub fn main_experiment(inventory: &mut Inventory, hints: &Hints) -> Result<(Draft, Experiment)> {
    let mut findings = Findings::new(inventory, hints);
    findings.found.sort_by_key(|finding| std::cmp::Reverse(finding.merit()));
    let mut failed = std::mem::take(&mut inventory.unreadable);
    failed.extend(findings.failed);
    if findings.found.is_empty() {
        let none = Diagnostic::new(Code::CannotGuess, "the files hold no runs that can be compared without a recipe")
            .help("`benchtex init` writes one, in which a [compare] with `repeats` gives the same table");
        return Err(failed.into_iter().next().map_or(none, |(_, error)| error));
    }
    let main = findings.found.remove(0);
    for (draft, error) in &failed {
        inventory.left_out.add(&error.message, draft.names());
    }
    for other in &findings.found {
        inventory.left_out.add("of another experiment", other.draft.names());
    }
    Ok((main.draft, main.experiment))
}

/// The source alone, with what was found in it and what is left to fill in.
fn unfinished(draft: &Draft, error: &Diagnostic, inventory: &Inventory) -> Result<Chapter> {
    let mut columns = Vec::new();
    if draft.format != Format::Log || draft.keys.contains_key("lines") {
        for column in draft
            .read(&mut Warnings::default())
            .iter()
            .flat_map(|table| &table.columns)
            .filter(|column| !column.name.starts_with('_'))
        {
            let cells: Vec<String> = column.cells.distinct().iter().take(4).map(ToString::to_string).collect();
            columns.push(chapter::on_one_line(&format!("{}: {}", column.name, cells.join(", "))));
        }
    }
    let context = serde_json::json!({
        "source": chapter::source_lines(draft, &location(draft, &[], inventory)),
        "columns": columns.iter().take(60).collect::<Vec<_>>(),
        "shapes": draft.line_shapes.iter().take(40).map(|shape| chapter::on_one_line(shape)).collect::<Vec<_>>(),
        "ask": quoted(&format!("Is the recipe complete? init could not finish it: {}", error.in_one_line())),
    });
    Ok(Chapter::new("", chapter::fill("unfinished.toml", &context)?, String::new()))
}

/// An error of a recipe that was never written must not point into it.
fn without_recipe(error: Diagnostic, draft: &Draft) -> Diagnostic {
    crate::recipe::without_place(error).at(&Place::file(&draft.files[0].name))
}

impl Outline {
    pub fn new(mut inventory: Inventory, hints: &Hints) -> Result<Self> {
        let mut findings = Findings::new(&mut inventory, hints);
        findings.join_lookups();
        findings.leave_out_digests(&mut inventory.left_out);
        findings.choose(&mut inventory.left_out);
        let (unreadable, unusable): (Vec<_>, Vec<_>) =
            findings.failed.drain(..).partition(|(_, error)| error.code == Code::BadData);
        let mut failed = std::mem::take(&mut inventory.unreadable);
        failed.extend(unreadable);
        findings.ask_of_unreadable(&failed);
        failed.extend(unusable);
        for (draft, error) in &failed {
            inventory.left_out.add(&error.message, draft.names());
        }

        let mut chapters = Vec::new();
        for (draft, built) in trials(findings, &inventory, hints) {
            match built {
                Ok(chapter) => chapters.push(chapter),
                Err(error) => {
                    let error = without_recipe(error, &draft);
                    inventory.left_out.add(&format!("its chapter does not build: {error}"), draft.names());
                    failed.insert(0, (draft, error));
                }
            }
        }
        if !chapters.is_empty() {
            return Ok(Self { chapters, left_out: inventory.left_out, failure: None });
        }
        Self::of_failure(failed, inventory)
    }

    fn of_failure(failed: Vec<(Draft, Diagnostic)>, mut inventory: Inventory) -> Result<Self> {
        let Some((draft, error)) = failed.into_iter().next() else {
            let reasons = inventory.left_out.0.iter().map(|(reason, files)| format!("{}: {reason}", some_of(files, 3)));
            let cause = format!("no file holds results. {}", reasons.collect::<Vec<_>>().join("; "));
            return Err(Diagnostic::new(Code::NoFiles, cause).help("name the files or the folder that has the results"));
        };
        // A flag with a slip of the hand is better typed again.
        if error.code == Code::Usage || draft.format == Format::Smtx {
            return Err(error);
        }
        let own: foldhash::HashSet<&str> = draft.names().into_iter().collect();
        for files in inventory.left_out.0.values_mut() {
            files.retain(|file| !own.contains(file.as_str()));
        }
        inventory.left_out.0.retain(|_, files| !files.is_empty());
        let chapters = vec![unfinished(&draft, &error, &inventory)?];
        Ok(Self { chapters, left_out: inventory.left_out, failure: Some(error) })
    }
}
