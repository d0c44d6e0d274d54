//! What the paths of some files say: a pattern for them, and the parts in which they differ.

use indexmap::IndexSet;

use super::experiment::Experiment;
use super::{Hints, quoted, toml_list};
use crate::base::diagnostic::Result;
use crate::base::paths;
use crate::data::Topic;
use crate::data::{Cells, Column, FILE, Table};
use crate::read::find;

/// A pattern if one gives exactly these of all the files, so that later runs are found too; else the list.
pub fn path_setting(files: &[String], all_files: &[String]) -> String {
    let folders = files[0].match_indices('/').map(|(at, _)| &files[0][..=at]).rev().chain([""]);
    let folder =
        folders.into_iter().find(|folder| files.iter().all(|file| file.starts_with(folder))).unwrap_or_default();
    let depth = if files.iter().any(|file| file[folder.len()..].contains('/')) { "**/" } else { "" };
    let pattern = format!("{folder}{depth}*.{}", paths::base_name(&files[0]).rsplit('.').next().unwrap_or_default());
    let gives_these =
        find::glob(&pattern).is_ok_and(|glob| all_files.iter().filter(|file| glob.is_match(file)).eq(files));
    // With one file named there may be others beside it that were not.
    let folder_is_known = || {
        find::files_under(
            std::path::Path::new(folder),
            if depth.is_empty() { 1 } else { usize::MAX },
            None,
            &mut Default::default(),
        )
        .is_ok_and(|found| {
            found.iter().filter(|file| paths::extension(&file.name) == paths::extension(&pattern)).count()
                == files.len()
        })
    };
    if files.len() > 1 && gives_these && folder_is_known() { quoted(&pattern) } else { toml_list(files) }
}

/// A stretch of the paths: the same in all, or with each file's own text.
enum Stretch {
    Fixed(String),
    Varying(Vec<String>),
}

impl Stretch {
    /// Each file's own text, unless it only numbers the runs.
    fn names(&self) -> Option<&[String]> {
        match self {
            Stretch::Varying(texts) if !texts.iter().all(|text| is_run_number(text)) => Some(texts),
            _ => None,
        }
    }
}

/// Splits after each word and each separator.
fn words(name: &str) -> Vec<&str> {
    name.split_inclusive(['-', '_', '.'])
        .flat_map(|piece| <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(['-', '_', '.']).len())))
        .filter(|word| !word.is_empty())
        .collect()
}

/// One folder's or file's name in all paths. With `by_words`, each word that differs is a stretch of its own.
fn split_name(names: &[&str], by_words: bool) -> Vec<Stretch> {
    let split: Vec<Vec<&str>> = names.iter().map(|name| words(name)).collect();
    let shortest = split.iter().map(Vec::len).min().unwrap_or(0);
    let stretch = |texts: Vec<String>| {
        if texts.iter().collect::<IndexSet<_>>().len() == 1 {
            Stretch::Fixed(texts[0].clone())
        } else {
            Stretch::Varying(texts)
        }
    };
    if by_words && split.iter().all(|words| words.len() == shortest) {
        return (0..shortest).map(|at| stretch(split.iter().map(|words| words[at].to_owned()).collect())).collect();
    }
    let start =
        (0..shortest.saturating_sub(1)).take_while(|&at| split.iter().all(|words| words[at] == split[0][at])).count();
    let end = (1..shortest - start)
        .take_while(|&back| split.iter().all(|words| words[words.len() - back] == split[0][split[0].len() - back]))
        .count();
    // A last word that is always a number counts the runs.
    let is_counted =
        shortest >= start + end + 3 && split.iter().all(|words| is_run_number(words[words.len() - end - 1]));
    let cuts = |length: usize| {
        if is_counted {
            vec![0, start, length - end - 2, length - end - 1, length - end, length]
        } else {
            vec![0, start, length - end, length]
        }
    };
    (1..cuts(shortest).len())
        .map(|nth| {
            stretch(
                split.iter().map(|words| words[cuts(words.len())[nth - 1]..cuts(words.len())[nth]].concat()).collect(),
            )
        })
        .collect()
}

/// `3`, `run3` or `seed3`.
fn is_run_number(text: &str) -> bool {
    let word = text.trim_end_matches(|c: char| c.is_ascii_digit());
    word.len() < text.len() && (word.is_empty() || word == "r" || Topic::Repetition.fit(&word.to_lowercase()).is_some())
}

/// `None` if the files lie at different depths.
fn stretches(files: &[String], by_words: bool) -> Option<Vec<Stretch>> {
    let paths: Vec<Vec<&str>> = files.iter().map(|file| file.split('/').collect()).collect();
    let depth = Some(paths[0].len()).filter(|&depth| paths.iter().all(|path| path.len() == depth))?;
    let level = |at: usize| {
        let separator = (at > 0).then(|| Stretch::Fixed("/".to_owned()));
        separator.into_iter().chain(split_name(&paths.iter().map(|path| path[at]).collect::<Vec<_>>(), by_words))
    };
    Some((0..depth).flat_map(level).collect())
}

/// Makes a column of each part in which the paths differ, for the roles that no column has.
pub fn add_path_columns(table: &mut Table, experiment: &mut Experiment, hints: &Hints) -> Result<()> {
    let lacks = |role: Topic, hinted: &[String]| {
        hinted.is_empty() && table.columns.iter().all(|column| role.fit(&column.name).is_none())
    };
    let mut wanted: Vec<&str> = [
        ("tool", lacks(Topic::Tool, &hints.tool)),
        ("benchmark", lacks(Topic::Benchmark, &hints.benchmark) && table.len() == experiment.files.len()),
    ]
    .into_iter()
    .filter(|role| role.1)
    .map(|role| role.0)
    .rev()
    .collect();
    let naming = |stretches: &[Stretch]| stretches.iter().filter(|stretch| stretch.names().is_some()).count();
    let whole = stretches(&experiment.files, false).filter(|stretches| naming(stretches) >= wanted.len());
    let Some(stretches) = whole
        .or_else(|| stretches(&experiment.files, true))
        .filter(|stretches| !wanted.is_empty() && naming(stretches) > 0)
    else {
        return Ok(());
    };
    wanted.truncate(naming(&stretches));
    let numbers: foldhash::HashMap<&str, u32> = experiment.files.iter().map(String::as_str).zip(0..).collect();

    let mut pattern = String::new();
    let files = table
        .column(FILE)?
        .cells
        .map_distinct(|file| file.text().and_then(|file| numbers.get(file)).copied().unwrap_or(0));
    for (nth, stretch) in stretches.iter().enumerate() {
        match (stretch, stretch.names()) {
            (Stretch::Fixed(text), _) => pattern += text,
            (_, None) => pattern += "*",
            (_, Some(texts)) => {
                let name = wanted.pop().map_or(format!("part{nth}"), String::from);
                pattern += &format!("{{{name}}}");
                table.columns.push(Column::new(name, texts.iter().collect::<Cells>().take(&files)));
            }
        }
    }
    experiment.assumptions.push(format!("columns from the paths: {pattern}"));
    experiment.pattern = Some(pattern);
    Ok(())
}
