//! Which files of a tool are repeats of one another, and which ran the same benchmarks on other inputs.

use std::sync::LazyLock;

use indexmap::{IndexMap, IndexSet};
use regex::Regex;

use super::cuts;
use crate::base::diagnostic::Result;
use crate::base::{paths, pattern};
use crate::frame::{Cell, FILE, Table};
use crate::sniff::Topic;

const SEPARATORS: [char; 4] = ['-', '_', ' ', '/'];
const LEAST_JOB_NUMBER: usize = 1000;
const NAMES_OF_ANY_RESULT: [&str; 7] = ["result", "results", "out", "output", "log", "fork", "bench"];

static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern::constant(r"[0-9]+(?:\.[0-9]+)*"));

pub struct ToolsFile<'a> {
    pub tool: &'a str,
    /// From the tool's folder.
    pub path: &'a str,
}

pub struct Workload {
    /// The file's path without its extension, its tool's own marks, and what only counts its runs.
    pub name: String,
    /// A number was taken to count runs only as it goes from 1 to n, which those of inputs may do too.
    pub is_guess: bool,
}

/// The numbers that stand at one place of names that are otherwise alike, each with the tools that have it.
type Numbers<'a> = IndexMap<&'a str, IndexSet<&'a str>>;

#[derive(Clone, Copy, PartialEq)]
enum Counting {
    Surely,
    Perhaps,
    No,
}

/// Of the numbers between `words[nth]` and the next.
fn counts_runs(words: &[&str], nth: usize, numbers: &Numbers) -> Counting {
    let before = cuts::last_word(words[nth].trim_end_matches(['-', '_', '=', ' ', '.'])).to_lowercase();
    let after = cuts::first_word(words[nth + 1]).to_lowercase();
    if before == "r" || [Topic::Repetition, Topic::Counter, Topic::Stamp].iter().any(|topic| topic.has(&before)) {
        return Counting::Surely;
    }
    let names_no_input = NAMES_OF_ANY_RESULT.contains(&before.as_str())
        || numbers.values().flatten().any(|tool| paths::base_name(tool).eq_ignore_ascii_case(&before));
    let names_input = before.len() == 1 || Topic::Parameter.has(&before) || Topic::Benchmark.has(&before);
    if (names_input && !names_no_input) || Topic::Parameter.has(&after) {
        return Counting::No;
    }
    let Some(values) = numbers.keys().map(|text| text.parse().ok()).collect::<Option<IndexSet<usize>>>() else {
        return Counting::No;
    };
    let first = usize::from(!values.contains(&0));
    let are_consecutive = values.iter().all(|&value| value < first + values.len());
    let tools: IndexSet<&&str> = numbers.values().flatten().collect();
    let is_each_of_one = tools.len() > 1 && numbers.values().all(|tools| tools.len() == 1);
    let are_job_numbers = is_each_of_one && values.iter().all(|&value| value >= LEAST_JOB_NUMBER);
    let stands_alone = words.len() == 2 && before.is_empty() && after.is_empty();
    if are_job_numbers || (are_consecutive && (names_no_input || stands_alone)) {
        Counting::Surely
    } else if are_consecutive && numbers.len() > 1 {
        Counting::Perhaps
    } else {
        Counting::No
    }
}

/// Without the extension, dates, and the words that all files of the tool have and no other's: a name, a version or a hash.
fn bare_names(files: &[ToolsFile]) -> Vec<String> {
    let without_ending =
        |file: &ToolsFile| cuts::without_stamps(&format!("{}/{}", paths::folder_of(file.path), paths::stem(file.path)));
    let names: Vec<String> = files.iter().map(without_ending).collect();
    let mut sizes: IndexMap<&str, usize> = IndexMap::new();
    let mut counts: IndexMap<&str, IndexMap<&str, usize>> = IndexMap::new();
    for (file, name) in files.iter().zip(&names) {
        *sizes.entry(file.tool).or_default() += 1;
        for word in name.split(SEPARATORS).collect::<IndexSet<_>>() {
            *counts.entry(word).or_default().entry(file.tool).or_default() += 1;
        }
    }
    let mut bare = Vec::new();
    for (file, name) in files.iter().zip(&names) {
        let is_mark = |part: &&str| {
            let of_tools = &counts[part.trim_end_matches(SEPARATORS)];
            let size = sizes[file.tool];
            sizes.len() > 1 && size > 1 && of_tools.len() == 1 && of_tools[0] == size
        };
        let kept: String = name.split_inclusive(SEPARATORS).filter(|part| !is_mark(part)).collect();
        bare.push(kept.trim_matches(SEPARATORS).to_owned());
    }
    bare
}

pub fn workloads(files: &[ToolsFile]) -> Vec<Workload> {
    let names = bare_names(files);
    let mut places: IndexMap<(Vec<&str>, usize), Numbers> = IndexMap::new();
    for (file, name) in files.iter().zip(&names) {
        for (nth, number) in NUMBER.find_iter(name).enumerate() {
            let numbers = places.entry((NUMBER.split(name).collect(), nth)).or_default();
            numbers.entry(number.as_str()).or_default().insert(file.tool);
        }
    }
    let mut countings = IndexMap::new();
    for ((words, nth), numbers) in places {
        let counting = counts_runs(&words, nth, &numbers);
        countings.insert((words, nth), counting);
    }

    let mut workloads = Vec::new();
    for name in &names {
        let words: Vec<&str> = NUMBER.split(name).collect();
        let (mut kept, mut is_guess) = (words[0].to_owned(), false);
        for (nth, number) in NUMBER.find_iter(name).enumerate() {
            match countings[&(words.clone(), nth)] {
                Counting::No => kept += number.as_str(),
                Counting::Perhaps => is_guess = true,
                Counting::Surely => {}
            }
            kept += words[nth + 1];
        }
        workloads.push(Workload { name: kept.trim_matches(SEPARATORS).to_owned(), is_guess });
    }
    workloads
}

/// The files that count as repeats of another by a guess. `key` are the columns that all repeats agree in.
pub fn doubtful_repeats(table: &Table, key: &[String], of_file: &IndexMap<String, Workload>) -> Result<Vec<String>> {
    let files = table.column(FILE)?;
    let mut doubtful = IndexSet::new();
    for rows in table.groups(key)?.iter() {
        let names: Vec<&str> = files.distinct_in(rows).into_iter().filter_map(Cell::text).collect();
        let is_doubtful = |name: &&str| of_file[*name].is_guess || of_file[*name].name != of_file[names[0]].name;
        if names.len() > 1 && names.iter().any(is_doubtful) {
            doubtful.extend(names);
        }
    }
    Ok(doubtful.into_iter().map(String::from).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_counts_runs_is_left_out() {
        for (old, new, expected) in [
            ("1.json 2.json", "3.json 1.json", ""),
            ("run3.txt run7.txt", "run3.txt", "run"),
            ("result1.txt result2.txt", "result1.txt", "result"),
            ("slurm-8812.out slurm-8830.out", "slurm-9001.out", "slurm"),
            ("2026-01-30.txt", "2026-01-31.txt", ""),
            ("small-1.txt small-2.txt large-1.txt", "large-2.txt", "small? large?"),
            ("run1/small.txt run2/small.txt", "run1/small.txt run1/large.txt", "run/small run/large"),
            ("10.txt 100.txt", "10.txt 100.txt", "10 100"),
            ("size1.txt size2.txt", "size1.txt", "size1 size2"),
            ("1gpu.txt 2gpu.txt", "1gpu.txt", "1gpu 2gpu"),
            ("zstd-1.txt zstd-2.txt", "zstd-1.txt", "zstd?"),
            ("old1.txt old2.txt", "new1.txt new2.txt", "old new"),
            ("old_small.txt old_large.txt", "new_small.txt new_large.txt", "small large"),
            ("a1b2/small-v1.2.txt a1b2/large-v1.2.txt", "9f8e/small-v1.3.txt 9f8e/large-v1.3.txt", "small large"),
            ("q1.txt q2.txt", "q1.txt", "q1 q2"),
            ("load0.1.txt load0.2.txt", "load0.1.txt", "load0.1 load0.2"),
        ] {
            let of = |tool, paths: &'static str| paths.split(' ').map(move |path| ToolsFile { tool, path });
            let files: Vec<ToolsFile> = of("old", old).chain(of("new", new)).collect();
            let shown = |workload: Workload| workload.name + if workload.is_guess { "?" } else { "" };
            let distinct: IndexSet<String> = workloads(&files).into_iter().map(shown).collect();
            assert_eq!(Vec::from_iter(distinct).join(" "), expected, "{old}");
        }
    }
}
