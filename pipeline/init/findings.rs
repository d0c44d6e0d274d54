//! Finding the experiments in the sources, and choosing among them.

use toml::Table as Keys;

use super::draft::Draft;
use super::experiment::{Experiment, Lookup};
use super::files::{Inventory, LeftOut};
use super::measured::{self, Study};
use super::question::Question;
use super::toml_text::names;
use super::{Hints, chapter, design, harness};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, some_of};
use crate::base::paths::{base_name, extension};
use crate::read;
use crate::recipe::{Format, builtin};
use crate::sniff::Topic;

pub struct Finding {
    pub draft: Draft,
    pub experiment: Experiment,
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
pub struct Findings {
    /// The paths of the command line.
    pub arguments: Vec<String>,
    pub found: Vec<Finding>,
    /// Those of formats that have a built-in recipe.
    pub presets: Vec<Draft>,
    /// Those of harnesses.
    pub studies: Vec<Study>,
    pub failed: Vec<(Draft, Diagnostic)>,
}

impl Findings {
    pub fn new(inventory: &mut Inventory, hints: &Hints) -> Self {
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
    pub fn join_lookups(&mut self) {
        self.failed.retain(|(draft, error)| {
            let table = (error.code == Code::CannotGuess).then(|| draft.read().ok()).flatten();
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
    pub fn leave_out_digests(&mut self, left_out: &mut LeftOut) {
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
    pub fn choose(&mut self, left_out: &mut LeftOut) {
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
    pub fn ask_of_unreadable(&mut self, unreadable: &[(Draft, Diagnostic)]) {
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
