use crate::fixture::{COMPARE, Folder, RUNS, contains};

const REPEATS: &str = "tool,benchmark,batch,status,time\nx,a,main,ok,2\nx,a,main,ok,8\nx,a,main,skipped,\ny,a,main,\
                       timeout,9\ny,a,fix,ok,3\n";

#[test]
fn sections_may_come_in_any_order_and_buckets_share_out_their_rows() {
    let recipe = r#"
        [value."{tool}_median"]
        from = "slow"
        is = "median(time) / val('unit')"
        digits = 3
        solved = "true"
        [buckets.speed]
        from = "slow"
        name = "{tool}_{bucket}"
        cases = { done = "status = 'ok'", long = "time >= 50" }
        rest = "other"
        [set.slow]
        from = "runs"
        where = "time > 40"
        [params]
        unit = 10.0"#;
    let folder = Folder::project(RUNS, recipe);
    assert_eq!(
        folder.shown("slow old_done old_long bad_long new_done new_other old_median new_median", &[]),
        "5 1 1 3 0 0 7.50 --"
    );
    assert_eq!(folder.shown("old_median", &["--set", "unit=100"]), "0.750");
    folder.run(&["values", "--set", "units=1"]).exits(2).says(&["did you mean `unit`"]);
}

#[test]
fn mistakes_are_named_with_their_line() {
    let mistakes = [
        ("[set.a]\nfrom = \"runs\"\nwher = \"1\"", "report.toml:3: unknown key `wher`", "did you mean `where`"),
        ("[sets.a]\nfrom = \"runs\"", "report.toml:1: unknown key `sets`", "did you mean `set`"),
        ("[set.a]\nfrom = \"rns\"", "report.toml:2: no table is named `rns`", "did you mean `runs`"),
        ("[value.a]\nfrom = \"runs\"\nis = 'sum(\"tiem\")'", "report.toml:3: SQL: there is no column `tiem`", "`time`"),
        ("[value.a]\nfrom = \"runs\"\nis = \"time\"", "report.toml:3", "differs among the 11 rows"),
        ("[set.a]\nfrom = \"b\"\n[view.b]\nsql = \"SELECT * FROM a\"", "cycle", "[set.a]"),
        ("[value.a]\nis = \"val('a')\"", "report.toml:2", "cycle"),
        ("[view.v]\nsql = \"SELECT * FROM runs\"\nkey = \"tool\"", "report.toml:3", "not unique: 4 rows have `old`"),
        ("[buckets.b]\nfrom = \"runs\"\ncases = { ok = \"status = 'ok'\" }", "no case fits 5 rows", "rest"),
        ("[exclude.e]\nfrom = \"runs\"\nwhere = \"tool = 'z'\"\nreason = \"r\"", "report.toml:3", "matches no row"),
        (
            "[table.t]\nfrom = \"runs\"\ncolumns = [\n{ colum = \"time\" }]",
            "report.toml:4: unknown key `colum`",
            "`column`",
        ),
        ("version = 2", "report.toml:1", "version 1"),
        ("title = \"a", "report.toml:1", "string"),
    ];
    for (recipe, place, cause) in mistakes {
        Folder::project(RUNS, recipe).fails(&["build"], &[place, cause]);
    }
}

#[test]
fn consolidation_averages_the_runs_with_the_winning_status() {
    let consolidated = |settings: &str| {
        let folder = Folder::project(
            REPEATS,
            &format!("[consolidate.r]\nfrom = \"runs\"\nby = [\"tool\", \"benchmark\"]\n{settings}"),
        );
        folder.query("SELECT status, time, time_n, time_max, runs, agreeing_runs FROM r", &[])
    };
    assert_eq!(consolidated("average = \"geomean\""), "ok,4,2,8,3,2;ok,3,1,3,2,1");
    assert_eq!(
        consolidated("rule = \"worst\"\npriority = [\"OK\", \"timeout\", \"skipped\"]"),
        "skipped,,0,,3,1;timeout,9,1,9,2,1"
    );
}

#[test]
fn a_rerun_replaces_older_runs_and_a_partial_one_is_warned_of() {
    let recipe = "[consolidate.r]\nfrom = \"runs\"\nby = [\"tool\", \"benchmark\"]\nsupersede = { column = \"batch\", \
                  order = [\"main\", \"fix\"] }\n[value.v]\nfrom = \"r\"\nis = \"sum(time)\"";
    let folder = Folder::project(REPEATS, recipe);
    assert_eq!(folder.query("SELECT time, runs FROM r", &[]), "5,3;3,1");
    folder.ok(&["build"]).says(&["only some tools were rerun"]);
    folder.ok(&["explain", "v"]).prints(&["runs.csv:5  replaced by a rerun", "runs.csv:4  set aside"]);
}

#[test]
fn an_exclusion_holds_for_all_readers_and_is_printed() {
    let folder = Folder::project(
        RUNS,
        &format!(
            "{COMPARE}[table.t]\nfrom = \"main_tools\"\n[exclude.faulty]\nfrom = \"runs\"\nwhere = \"benchmark = \
             'a'\"\nreason = \"a bad encoder\""
        ),
    );
    folder.ok(&["build"]);
    assert_eq!(folder.shown("faulty main.benchmarks main.old.solved", &[]), "3 3 2");
    contains(&folder.read("build/tables/t.tex"), &["Excluded: 3 of 11 runs (a bad encoder)."]);
}

#[test]
fn a_preset_keeps_its_paths_and_takes_overrides() {
    let base = format!("output = \"out\"\n{COMPARE}[source.runs]\npath = \"runs.csv\"");
    let folder = Folder::with(&[
        ("a/runs.csv", RUNS),
        ("a/report.toml", &base),
        ("b/report.toml", "preset = \"../a/report.toml\"\n[compare.main]\nlimit = 10"),
    ]);
    folder.ok(&["build", "b"]);
    assert_eq!(folder.shown("main.old.solved", &["-r", "b"]), "2");
    assert!(folder.path("b/build/values.tex").exists() && !folder.path("a/out").exists());
    folder.replace("a/report.toml", "measure", "mesure");
    folder.fails(&["build", "b"], &["a/report.toml:6: unknown key `mesure`"]);
}

#[test]
fn paths_give_columns_and_an_optional_source_may_be_empty() {
    let recipe = "[source.runs]\npath = \"r/{tool}/run-{run}.csv\"\n[source.none]\npath = \"x/{tool}.csv\"\noptional \
                  = true\ncolumns = [\"time\"]";
    let folder =
        Folder::with(&[("report.toml", recipe), ("r/007/run-10.csv", "time\n1\n"), ("r/007/run-9.csv", "time\n2.5\n")]);
    assert_eq!(
        folder.query("SELECT tool, run + 1, time, _file, _line FROM runs", &[]),
        "007,10,2.5,r/007/run-9.csv,2;007,11,1,r/007/run-10.csv,2"
    );
    assert_eq!(folder.query("SELECT count(tool), sum(time) FROM none", &[]), "0,");
}

#[test]
fn a_join_matches_what_sqlite_would_match() {
    let folder = Folder::with(&[("a.csv", "id,x\n1,10\n2,20\n,30\n"), ("b.csv", "id,y\n2,5\n02,6\nq,7\n")]);
    assert_eq!(folder.query("SELECT x, y FROM a JOIN b USING (id) ORDER BY y", &["a.csv", "b.csv"]), "20,5;20,6");
    assert_eq!(folder.query("SELECT count(*) FROM a, a AS c WHERE a.id IS c.id", &["a.csv", "b.csv"]), "3");
}

#[test]
fn a_false_claim_fails_the_build_and_shows_the_numbers() {
    let claims = "[claim.most]\nthat = \"val('main.new.solved') >= val('main.old.solved')\"\nsays = \"We solve as \
                  many.\"\n[claim.twice]\nthat = \"val('main.new.speedup')\"\nabout = 2.1\ntolerance = \"10%\"\n";
    let folder = Folder::project(RUNS, &format!("{claims}{COMPARE}"));
    folder.ok(&["build"]);
    let before = folder.snapshot("build");
    folder.replace("runs.csv", "new,a,ok", "new,a,crash");
    folder.fails(
        &["build"],
        &[
            "report.toml:1: the claim `most` is false: We solve as many.",
            "main.new.solved = 2; main.old.solved = 3",
            "is 1, and must be 2.1 ± 0.21",
        ],
    );
    assert_eq!(folder.snapshot("build"), before);
}

#[test]
fn included_files_are_part_of_the_recipe() {
    let folder = Folder::with(&[
        ("report.toml", "include = [\"parts/data.toml\"]\n[params]\nleast = 50\n[set.all]\nfrom = \"runs\""),
        ("parts/data.toml", "include = \"sets.toml\"\n[source.runs]\npath = \"runs.csv\""),
        ("parts/sets.toml", "[set.slow]\nfrom = \"runs\"\nwhere = \"time >= ${least}\""),
        ("parts/runs.csv", RUNS),
        ("over/report.toml", "preset = \"../report.toml\"\n[set.slow]\nwhere = \"time = 2\""),
    ]);
    assert_eq!(folder.shown("all slow", &[]), "11 5");
    assert_eq!(folder.shown("slow", &["-r", "over"]), "3");

    let mistakes = [
        ("[set.all]\nfrom = \"slow\"", "parts/sets.toml:2: `from` is given in two files", "report.toml:5"),
        ("[set.a]\nform = \"runs\"", "parts/sets.toml:2: unknown key `form`", "`from`"),
        ("include = \"data.toml\"", "parts/sets.toml:1", "already a part"),
        ("include = \"absent.toml\"", "parts/sets.toml:1", "parts/absent.toml"),
        ("output = \"out\"", "parts/sets.toml:1", "cannot set `output`"),
    ];
    for (text, place, cause) in mistakes {
        folder.write("parts/sets.toml", text);
        folder.fails(&["build"], &[place, cause]);
    }
}

#[test]
fn a_warning_is_allowed_in_one_section_or_in_all() {
    let other = COMPARE.replace("main", "other");
    let warnings = |recipe: String| Folder::project(RUNS, &recipe).ok(&["build"]).stderr.matches("warning[").count();
    assert_eq!(warnings(format!("{COMPARE}{other}")), 2);
    assert_eq!(warnings(format!("{COMPARE}allow = \"missing-runs\"\n{other}")), 1);
    assert_eq!(warnings(format!("allow = [\"flaky-status\"]\n{COMPARE}{other}")), 2);

    let folder = Folder::project(RUNS, &format!("allow = [\"missing-runs\"]\n{COMPARE}{other}"));
    folder.ok(&["build", "--strict"]);
    assert!(!folder.read("build/report.html").contains("different benchmarks"));
    Folder::project(RUNS, "allow = \"mising-runs\"").fails(&["build"], &["did you mean `missing-runs`"]);
    Folder::project(RUNS, "allow = \"sql\"").fails(&["build"], &["only doubts and warnings can be allowed"]);
}

#[test]
fn each_column_of_a_keyed_view_gives_values() {
    let recipe = r#"
        [view.totals]
        key = "tool"
        sql = "SELECT tool, count(*) AS n, avg(time) AS mean FROM runs GROUP BY tool"
        solved = "true"
        [value."{tool}.{column}"]
        from = "totals"
        [value."{tool}_{column}"]
        from = "totals"
        each = { we = "new" }
        columns = [{ column = "mean", decimals = 2 }]"#;
    let folder = Folder::project(RUNS, recipe);
    assert_eq!(folder.shown("old.n old.mean new.n new.mean we_mean", &[]), "4 40 3 11.3 11.33");
    folder.ok(&["explain", "we_mean"]).prints(&["avg(time) AS mean", "runs.csv:6", "runs.csv:8"]);
    folder.replace("report.toml", "{tool}.{column}", "{column}");
    folder.fails(&["build"], &["3 rows of `totals` would give one value"]);
}

#[test]
fn a_name_that_windows_forbids_is_refused_there_and_warned_of_elsewhere() {
    let folder = Folder::project("tool,time\nstd::sort,1\n", "[export.'{tool}.csv']\nfrom = 'runs'\n");
    let run = folder.run(&["build", "--strict"]).says(&["which Windows forbids", "std::sort.csv"]);
    run.exits(i32::from(cfg!(windows)));
}
