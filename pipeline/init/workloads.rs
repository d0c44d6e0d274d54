//! Which files of a tool are repeats of one another, and which ran the same benchmarks on other inputs.

use std::sync::LazyLock;

use indexmap::{IndexMap, IndexSet};
use regex::Regex;

use super::cuts;
use crate::base::paths;
use crate::data::Topic;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[0-9]+(?:\.[0-9]+)*").expect("it is valid"));

pub struct ToolsFile<'a> {
    pub tool: &'a str,
    /// From the tool's folder.
    pub path: &'a str,
}

/// The numbers that stand at one place of names that are otherwise alike, each with the tools that have it.
type Numbers<'a> = IndexMap<&'a str, IndexSet<&'a str>>;

fn counts_runs(before: &str, numbers: &Numbers, tools: usize) -> bool {
    let word = cuts::last_word(before.trim_end_matches(['-', '_', '=', ' ', '.'])).to_lowercase();
    if word == "r" || [Topic::Repetition, Topic::Counter, Topic::Stamp].iter().any(|topic| topic.has(&word)) {
        return true;
    }
    if word.len() == 1 || Topic::Parameter.has(&word) || Topic::Benchmark.has(&word) {
        return false;
    }
    let Some(values) = numbers.keys().map(|text| text.parse().ok()).collect::<Option<IndexSet<usize>>>() else {
        return false;
    };
    let first = usize::from(!values.contains(&0));
    let are_consecutive = values.iter().all(|&value| value < first + values.len());
    let are_job_numbers = tools > 1 && numbers.values().all(|tools| tools.len() == 1);
    are_consecutive || are_job_numbers
}

/// Each file's path without its extension, and without the dates and numbers that only count its runs.
pub fn workloads(files: &[ToolsFile]) -> Vec<String> {
    let bare = |file: &ToolsFile| {
        let folder = &file.path[..file.path.len() - paths::base_name(file.path).len()];
        cuts::without_stamps(&format!("{folder}{}", paths::stem(file.path)))
    };
    let names: Vec<String> = files.iter().map(bare).collect();
    let mut places: IndexMap<(Vec<&str>, usize), Numbers> = IndexMap::new();
    for (file, name) in files.iter().zip(&names) {
        for (nth, number) in NUMBER.find_iter(name).enumerate() {
            let numbers = places.entry((NUMBER.split(name).collect(), nth)).or_default();
            numbers.entry(number.as_str()).or_default().insert(file.tool);
        }
    }
    let tools = files.iter().map(|file| file.tool).collect::<IndexSet<_>>().len();
    places.retain(|(words, nth), numbers| counts_runs(words[*nth], numbers, tools));

    let mut workloads = Vec::new();
    for name in &names {
        let words: Vec<&str> = NUMBER.split(name).collect();
        let mut workload = words[0].to_owned();
        for (nth, number) in NUMBER.find_iter(name).enumerate() {
            if !places.contains_key(&(words.clone(), nth)) {
                workload += number.as_str();
            }
            workload += words[nth + 1];
        }
        workloads.push(workload.trim_matches(['-', '_', ' ', '.', '/']).to_owned());
    }
    workloads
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
            ("small-1.txt small-2.txt large-1.txt", "large-2.txt", "small large"),
            ("run1/small.txt run2/small.txt", "run1/large.txt", "run/small run/large"),
            ("10.txt 100.txt", "10.txt 100.txt", "10 100"),
            ("size1.txt size2.txt", "size1.txt", "size1 size2"),
            ("q1.txt q2.txt", "q1.txt", "q1 q2"),
            ("load0.1.txt load0.2.txt", "load0.1.txt", "load0.1 load0.2"),
        ] {
            let of = |tool, paths: &'static str| paths.split(' ').map(move |path| ToolsFile { tool, path });
            let files: Vec<ToolsFile> = of("old", old).chain(of("new", new)).collect();
            let distinct: IndexSet<String> = workloads(&files).into_iter().collect();
            assert_eq!(Vec::from_iter(distinct).join(" "), expected, "{old}");
        }
    }
}
