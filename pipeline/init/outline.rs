//! Building a chapter for each finding, and what is written where none can be built.

use toml::Table as Keys;

use super::chapter::{self, Chapter};
use super::draft::Draft;
use super::files::{Inventory, LeftOut, paths};
use super::findings::{Finding, Findings};
use super::toml_text::quoted;
use super::writer::Writer;
use super::{Hints, design, measured, trial};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, some_of};
use crate::frame::names::snake_case;
use crate::recipe::{Format, builtin};

pub struct Outline {
    pub chapters: Vec<Chapter>,
    pub left_out: LeftOut,
    /// Why no draft became a chapter.
    pub failure: Option<Diagnostic>,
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

/// The source alone, with what was found in it and what is left to fill in.
fn unfinished(draft: &Draft, error: &Diagnostic, inventory: &Inventory) -> Result<Chapter> {
    let mut columns = Vec::new();
    if draft.format != Format::Log || draft.keys.contains_key("lines") {
        for column in
            draft.read().iter().flat_map(|table| &table.columns).filter(|column| !column.name.starts_with('_'))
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
