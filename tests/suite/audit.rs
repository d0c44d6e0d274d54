//! `audit`, on the synthetic paper in tests/audit and on small ones.

use std::collections::BTreeSet;

use regex::Regex;

use crate::fixture::{COMPARE, Folder, RUNS, Run, contains};

const FILES: [&str; 3] = ["paper/main.tex", "paper/sections/setup.tex", "paper/sections/results.tex"];
const VALUES: &str = "[value.timeout_share]\nis = \"1.0 * val('main.ours.timeout') / val('main.benchmarks')\"\n[value.ours_median]\nfrom = \
                      'results'\nwhere = \"solver = 'ours' AND status = 'ok'\"\nis = 'median(time)'";

/// A typed number: its file, its line and its key.
type Typed = (String, u64, String);

/// The paper without its marks, and what they marked, each with its digits.
fn synthetic_paper() -> (Folder, Vec<(Typed, String)>) {
    let folder = Folder::with(&[]);
    folder.copy("docs/tutorial", ".");
    folder.ok(&["init", "results.csv", "--limit", "300"]);
    folder.write("report.toml", folder.read("report.toml") + VALUES);
    folder.copy("tests/audit", "paper");
    let mark = Regex::new(r"«([0-9][^|]*)\|([^»]*)»").unwrap();
    let any_number = Regex::new(r"\d+([.,]\d+)*").unwrap();
    let mut results = Vec::new();
    let mut other_numbers = 0;
    for file in FILES {
        let text = folder.read(file);
        for (line, number) in text.lines().zip(1..) {
            results.extend(
                mark.captures_iter(line)
                    .map(|found| ((file.to_owned(), number, found[2].to_owned()), found[1].to_owned())),
            );
        }
        other_numbers += any_number.find_iter(&mark.replace_all(&text, "")).count();
        folder.write(file, &*mark.replace_all(&text, "$1"));
    }
    assert!(results.len() == 30 && other_numbers >= 100, "{} and {other_numbers}", results.len());
    (folder, results)
}

fn found(run: &Run, only_stale: bool) -> Vec<Typed> {
    let findings = run.json();
    let wanted = findings.as_array().unwrap().iter().filter(|finding| !only_stale || finding["stale"] == true);
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    wanted.map(|finding| (text(&finding["file"]), finding["line"].as_u64().unwrap(), text(&finding["key"]))).collect()
}

#[test]
fn thirty_results_are_found_among_a_hundred_other_numbers() {
    let (folder, results) = synthetic_paper();
    let found = found(&folder.ok(&["audit", "paper/main.tex", "--json"]), false);
    let (right, wrong): (Vec<&Typed>, Vec<&Typed>) =
        found.iter().partition(|typed| results.iter().any(|(result, _)| result == *typed));
    assert!(right.len() >= 28 && wrong.len() <= 3, "{} right; wrong: {wrong:?}", right.len());
}

#[test]
fn after_a_rerun_exactly_the_stale_numbers_are_named() {
    let (folder, results) = synthetic_paper();
    folder.ok(&["build"]);
    folder.write("submitted.json", folder.read("build/values.json"));
    let runs = Regex::new(r"(?m)^((?:ours,adder-1|rival,crypto-2),\w+,\d),ok,.*$").unwrap();
    folder.write("results.csv", &*runs.replace_all(&folder.read("results.csv"), "$1,timeout,300"));

    let now = folder.ok(&["values", "--json"]).json();
    let mut expected = BTreeSet::new();
    for (typed, digits) in results {
        let value = now[&typed.2]["value"].as_f64().unwrap();
        let value = match typed.2.as_str() {
            "timeout_share" => value * 100.0,
            "main.ours.p" => value * 1e6,
            _ => value,
        };
        let digits = digits.replace("{,}", "").replace("\\times10^{-6}", "");
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        if format!("{value:.decimals$}") != digits {
            expected.insert(typed);
        }
    }
    assert!((10..25).contains(&expected.len()), "{expected:?}");
    let stale =
        |arguments: &[&str]| BTreeSet::from_iter(found(&folder.run(arguments).exits(1).says(&["stale-number"]), true));
    assert_eq!(stale(&["audit", "paper", "--json"]), expected);
    folder.ok(&["build"]);
    assert_eq!(stale(&["audit", "paper", "--json", "--against", "submitted.json"]), expected);
}

/// The paper after `--patch` is applied.
fn patched(name: &str, text: &str) -> String {
    let values = "[value.gain]\nis = '0.4797'\nformat = '{:.1%}'\n[value.share]\nis = '0.125'\n[value.image_size]\nis = '1639232'\nunit = \
                  'B'\nformat = '{:.1bytes}'\n[value.factor]\nis = '7.31'\nformat = '{:.2f}×'";
    let folder = Folder::project(RUNS, &format!("{COMPARE}{values}"));
    folder.write(name, text);
    folder.write("changes.diff", folder.ok(&["audit", name, "--patch"]).stdout);
    assert_eq!(folder.read(name), text);
    Run::of(&mut folder.program("patch", &["-p1", "--binary", "-i", "changes.diff"])).exits(0);
    folder.read(name)
}

#[test]
fn a_patch_cites_a_value_only_where_it_prints_the_same_quantity() {
    let text = "\\documentclass{article}\r\n\\begin{document}\r\nThe gain is 48.0\\%, the share 12.5\\%, the image size 1.6~MiB, and the \
                factor 7.31$\\times$.\r\nAgain, the factor is \\num{7.31}.\r\n\\end{document}\r\n";
    let expected = "\\documentclass{article}\r\n\\input{build/values}\r\n\\begin{document}\r\nThe gain is \\val{gain}, the share 12.5\\%, the \
                    image size \\val{image_size}, and the factor \\valnum{factor}$\\times$.\r\nAgain, the factor is \
                    \\num{\\valnum{factor}}.\r\n\\end{document}\r\n";
    assert_eq!(patched("my paper.tex", text), expected);
}

#[test]
fn typst_has_results_only_in_its_markup() {
    let text = "#set text(size: 7.31pt)\n// The factor is 7.31.\n#figure(image(\"7.31.png\", width: 48.0%), caption: [The gain is 48.0%.])\nThe \
                factor is 7.31×, or `7.31` in @fig:7.\n";
    let expected = text.replace("is 48.0%", "is #val(\"gain\")").replace("7.31×", "#val(\"factor\")");
    assert_eq!(patched("main.typ", text), format!("#import \"build/values.typ\": val, valnum\n{expected}"));
}

#[test]
fn a_small_number_is_ranked_by_its_words_and_a_guess_is_called_one() {
    let folder = Folder::project(RUNS, COMPARE);
    folder.write(
        "a.md",
        "The old tool solves 3.\n\nOne of them solves 3.\n\nWe had 3 cups of tea.\n\n```\nold solves 3\n```\n",
    );
    let run = folder.ok(&["audit", "a.md", "--json", "--all"]).json();
    let certainties: Vec<&str> =
        run.as_array().unwrap().iter().map(|finding| finding["certainty"].as_str().unwrap()).collect();
    assert_eq!(certainties, ["likely", "guess", "unsupported"]);
    assert_eq!(run[0]["key"], "main.old.solved");
    folder.ok(&["audit", "a.md"]).prints(&["a guess; or main."]).says(&["1 more number may equal a value by chance"]);
}

#[test]
fn an_input_that_is_not_found_is_named_and_a_cycle_ends() {
    let folder = Folder::project(RUNS, COMPARE);
    folder.write("main.tex", "\\input{main}\n\\input{gone}\n% \\input{remark}\n");
    let messages = folder.ok(&["audit", "main.tex"]).says(&["main.tex:2: `gone` was not found"]).stderr;
    assert!(!messages.contains("remark"));
}

#[test]
fn diff_finds_the_uses_of_values_and_of_cells_in_both_languages() {
    let folder = Folder::project(RUNS, &format!("{COMPARE}[table.t]\nfrom = 'main_tools'"));
    folder.write("main.tex", "% \\val{main.new.par2}\n\\val{t[new,par2]}\n");
    folder.write("main.typ", "\n\n#valnum(\"main.new.par2\")\n");
    folder.ok(&["build"]);
    folder.replace("runs.csv", "new,c,ok,30", "new,c,ok,90");
    contains(&folder.ok(&["diff"]).stdout, &["main.typ:3, main.tex:2\n"]);
}

#[test]
fn damaged_documents_never_panic() {
    let seed = include_str!("../audit/sections/setup.tex").replace("a ", "é#[`$(\"×");
    let letters: Vec<char> = seed.chars().collect();
    let folder = Folder::project(RUNS, COMPARE);
    let mut random = fastrand::Rng::with_seed(12);
    for _ in 0..10 {
        let mut text = String::new();
        for _ in 0..150 {
            let start = random.usize(..letters.len());
            text.extend(letters[start..].iter().take(random.usize(1..30)));
        }
        for name in ["a.tex", "a.typ", "a.md"] {
            folder.write(name, &text);
            folder.ok(&["audit", name, "--patch"]);
        }
    }
}
