use crate::fixture::{Folder, RUNS, contains};

fn initialised(files: &[(&str, &str)], said: &[&str]) -> Folder {
    let folder = Folder::with(files);
    folder.ok(&["init", "results"]).says(said);
    folder.ok(&["build"]);
    folder
}

#[test]
fn it_finds_the_columns_marks_the_limit_and_overwrites_nothing() {
    let folder = initialised(
        &[("results/r.csv", RUNS)],
        &["tool: tool (3", "baseline: old", "solved if status = 'ok'", "limit: 100"],
    );
    let unsure = initialised(&[("results/r.csv", &RUNS[..RUNS.find("bad,").unwrap()])], &["limit: not known"]);
    contains(&unsure.read("report.toml"), &["# limit = 100", "TODO"]);
    assert_eq!(folder.shown("main.new.solved main.new.speedup", &[]), "3 2.00");
    folder.fails(&["init", "results"], &["report.toml", "never overwrites"]);
    std::fs::remove_file(folder.path("report.toml")).unwrap();
    folder.fails(&["init", "results"], &["paper/main.tex"]);
    assert!(!folder.path("report.toml").exists());
}

#[test]
fn tools_may_be_columns_folders_or_parts_of_names() {
    let wide = initialised(
        &[("results/w.csv", "Instance,Old,New\na,8,2\nb,TO,3\nc,NA,1\n")],
        &["a column for each of 2 tools"],
    );
    assert_eq!(wide.shown("main.New.speedup main.Old.timeout main.Old.missing", &[]), "4.00 1 1");
    let table = |time| format!("instance,time\na,{time}\nb,{time}\n");
    let folders = initialised(
        &[
            ("results/old/run-1.csv", &table(7)),
            ("results/old/run-2.csv", &table(9)),
            ("results/new/run-1.csv", &table(2)),
        ],
        &["results/{tool}/run-*.csv"],
    );
    assert_eq!(folders.shown("main.new.speedup", &[]), "4.00");
    let logs = [
        ("results/old_a.log", "time: 8\n"),
        ("results/old_b.log", "time: 8\n"),
        ("results/new_a.log", "time: 2\n"),
        ("results/new_b.log", "time: 2\n"),
    ];
    assert_eq!(initialised(&logs, &["results/{tool}_{benchmark}.log"]).shown("main.new.speedup", &[]), "4.00");
}

#[test]
fn a_size_is_part_of_the_benchmark_and_a_rate_is_better_when_higher() {
    let rows = ["old", "new"].iter().zip([1, 2]).flat_map(|(tool, factor)| {
        [10, 1000].map(|size| {
            format!(
                "{{\"method\": \"{tool}\", \"name\": \"a\", \"size\": {size}, \"throughput\": {}}}\n",
                size * factor
            )
        })
    });
    let folder = initialised(
        &[("results/r.jsonl", &rows.collect::<String>())],
        &["benchmark: name and size (2)", "higher is better"],
    );
    assert_eq!(folder.shown("main.new.speedup main.new.speedup_n", &[]), "2.00 2");
}

#[test]
fn a_flag_or_an_exit_code_may_be_the_status() {
    for (column, [good, bad], time) in
        [("solved", ["true", "false"], ""), ("exit_code", ["0", "139"], "0.1"), ("exit_code", ["0", "1"], "")]
    {
        let runs =
            format!("tool,benchmark,time,{column}\na,p,1,{good}\na,q,{time},{bad}\nb,p,2,{good}\nb,q,3,{good}\n");
        let folder = initialised(&[("results/r.csv", &runs)], &[&format!("solved if {column} = '{good}'")]);
        assert_eq!(folder.shown("main.a.solved main.a.not_solved main.a.missing main.b.wins", &[]), "1 1 0 1");
    }
}

#[test]
fn an_unclear_measure_is_asked_for() {
    let folder = Folder::with(&[("r.csv", "tool,benchmark,x,y\na,p,1,2\nb,p,3,4\n")]);
    folder.ok(&["init", "r.csv"]);
    folder.fails(&["build", "--strict"], &["Is `x` the measure", "it is `y`"]);
    let folder = Folder::with(&[("r.csv", &folder.read("r.csv"))]);
    folder.ok(&["init", "r.csv", "--measure", "y", "--limit", "3"]);
    assert_eq!(folder.shown("main.b.par2", &[]), "6");
}

#[test]
fn every_format_gets_a_recipe_that_builds() {
    for file in
        ["t--queue.csv", "result.7.bin", "ncu.csv", "sweep.txt", "hyperfine.json", "harness/nsys.csv", "benchexec.xml"]
    {
        let folder = Folder::with(&[]);
        folder.copy("tests/inputs", "in");
        folder.ok(&["init", &format!("in/{file}")]);
        folder.ok(&["build"]);
        contains(&folder.read("build/report.html"), &["<table", "<figure "]);
    }
}

#[test]
fn a_damaged_file_is_left_out_and_asked_about() {
    let whole = include_bytes!("../../inputs/result.7.bin");
    let folder = Folder::with(&[]);
    folder.write("r/result.7.bin", whole);
    folder.write("r/result.8.bin", &whole[..whole.len() - 3]);
    folder.ok(&["init", "r"]).says(&["Left out", "result.8.bin"]);
    folder.ok(&["build"]).says(&["open-question", "result.8.bin"]);
}

#[test]
fn a_preset_is_copied_out_with_its_templates() {
    let folder = crate::presets::campaign::two_kernels();
    folder.ok(&["init", "--preset", "gpurepair", "c"]);
    folder.replace("template/main.tex", "\\input{chapter}", "mine: @@cuda@@");
    folder.ok(&["build"]);
    contains(&folder.read("build/report/main.tex"), &["mine: 2"]);
}
