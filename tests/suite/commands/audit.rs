//! `audit`, on the synthetic paper in tests/audit and on small ones.

use std::collections::BTreeSet;

use regex::Regex;

use crate::fixture::{COMPARE, Folder, RUNS, Run, contains};
use crate::write::latex::{document, text_of};

const FILES: [&str; 3] = ["paper/main.tex", "paper/sections/setup.tex", "paper/sections/results.tex"];
const VALUES: &str = "[value.timeout_share]\nis = \"1.0 * val('main.ours.timeout') / val('main.benchmarks')\"\n[value.ours_median]\nfrom = \
                      'results'\nwhere = \"solver = 'ours' AND status = 'ok'\"\nis = 'median(time)'";

/// A typed number: its file, its line and its key.
type Typed = (String, u64, String);

/// The paper without its marks, and what they marked, each with its digits.
fn synthetic_paper() -> (Folder, Vec<(Typed, String)>) {
    let folder = Folder::with(&[]);
    folder.copy("docs/examples", ".");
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
    let seed = include_str!("../../audit/sections/setup.tex").replace("a ", "é#[`$(\"×");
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

const SOLVERS: &str = "tool,solved,par2,cpu_s\nminisat,38,70.1,4980\nkissat,40,47.5,0.823\nzephyr,41,33.7,5.93\n";
const OF_SOLVERS: &str = "[view.v]\nkey = 'tool'\nsql = 'SELECT * FROM runs'\n[value.'{tool}.{column}']\nfrom = 'v'\ncolumns = ['solved', \
                          'par2', { column = 'cpu_s', format = 'clock' }]";

/// Each finding of a text as `typed=key`, with `?` after a guess and `!` after a stale one.
fn audited(folder: &Folder, name: &str, text: &str) -> String {
    folder.write(name, text);
    let findings = folder.run(&["audit", name, "--json"]).json();
    let short = |finding: &serde_json::Value| {
        let marks =
            [if finding["certainty"] == "likely" { "" } else { "?" }, if finding["stale"] == true { "!" } else { "" }];
        format!("{}={}{}", finding["typed"].as_str().unwrap(), finding["key"].as_str().unwrap(), marks.concat())
    };
    findings.as_array().unwrap().iter().map(short).collect::<Vec<_>>().join(";")
}

#[test]
fn a_number_after_a_tools_name_is_no_version_and_a_unit_is_read() {
    let folder = Folder::project(SOLVERS, OF_SOLVERS);
    let keys = |text: &str| audited(&folder, "a.tex", text);
    assert_eq!(keys("PAR-2 scores: MiniSat 70.1, Kissat 47.5."), "70.1=minisat.par2;47.5=kissat.par2");
    assert_eq!(
        keys("MiniSat solves 38 instances, Kissat 40 and Zephyr 41.").replace('?', ""),
        "38=minisat.solved;40=kissat.solved;41=zephyr.solved"
    );
    assert_eq!(keys("We ran it on Fedora 38 with Clang 33.7."), "");
    assert_eq!(keys("MiniSat's PAR-2 is over 70."), "70=minisat.par2?");
    assert_eq!(keys("Zephyr's CPU time is 5.93 ms, or 5930 ms."), "5930 ms=zephyr.cpu_s");
    assert_eq!(
        audited(
            &folder,
            "a.typ",
            "See https://x.org/zephyr/par2/33.7 #table([Kissat PAR-2], \"47.5\",\n[Zephyr PAR-2], $33.7$)"
        ),
        "47.5=kissat.par2;33.7=zephyr.par2"
    );
    folder.ok(&["build"]);
    folder.replace("runs.csv", "4980", "5460");
    assert_eq!(keys("MiniSat's CPU time was 1 h 23 min."), "1 h 23 min=minisat.cpu_s!");
}

#[test]
#[ignore = "needs LaTeX and Typst"]
fn a_patched_paper_prints_what_it_did() {
    let values = "[value.raw_gain]\nis = '6.54'\nraw = true\n[value.factor]\nis = '7.31'\nformat = '{:.2f}×'\n[table.t]\nfrom = \
                  'runs'\nwhere = \"tool = 'kissat'\"\nrows = ['tool']\ncolumns = [{ column = 'cpu_s', convert = 'auto' }]";
    let latex = "\\val{Own} Kissat needs 823 ms of CPU, that is \\qty{823}{\\milli\\second} of CPU for Kissat. The raw gain is 6.54. \
                 The factor is 7.31$\\times$, and the factor is \\num{7.31}.";
    let preamble = "\\usepackage{siunitx}\\sisetup{locale=US}\\newcommand{\\val}[1]{#1}";
    let typst = "#import \"build/values.typ\": val\nThe factor is 7.31, and the factor is 7.31×.";
    let citation = Regex::new(r#"val(num)?[{(]"?(factor|t\[)"#).unwrap();
    for (main, mark, text, cited) in [
        ("a.tex", "point", document("{article}", preamble, latex), 3),
        (
            "a.tex",
            "comma",
            document(
                "{article}",
                "\\usepackage{lmodern}",
                "The factor is 7,31$\\times$, and the factor is 7,31\\texttimes{} too.",
            ),
            1,
        ),
        ("a.typ", "point", typst.to_owned(), 2),
    ] {
        let folder = Folder::project(SOLVERS, &format!("main = '{main}'\ndecimal_mark = '{mark}'\n{values}"));
        folder.write(main, &text);
        folder.ok(&["build", "--pdf"]);
        let before = text_of(&folder, "build/a.pdf");
        folder.write("changes.diff", folder.ok(&["audit", main, "--patch"]).stdout);
        Run::of(&mut folder.program("patch", &["-p1", "-i", "changes.diff"])).exits(0);
        let patched = folder.read(main);
        assert_eq!(citation.find_iter(&patched).count(), cited, "{patched}");
        folder.ok(&["build", "--pdf"]);
        assert_eq!(text_of(&folder, "build/a.pdf"), before, "{patched}");
    }
}
