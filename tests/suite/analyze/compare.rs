use crate::fixture::{COMPARE, Folder, RUNS, contains};

const PLAIN: &str = "[compare.main]\nfrom = \"runs\"\ntool = \"tool\"\nbenchmark = \"benchmark\"\nmeasure = \
                     \"time\"\nbaseline = \"old\"\n";

#[test]
fn each_tool_is_counted_scored_and_ranked() {
    let folder = Folder::project(RUNS, COMPARE);
    let sql = "SELECT tool, rank, solved, timeout, memout, missing, [unique], par2 FROM main_tools";
    assert_eq!(folder.query(sql, &[]), "new,1,3,0,0,1,1,58.5;old,2,3,1,0,0,1,65;bad,3,0,3,1,0,0,200");
    assert_eq!(
        folder.shown("main.virtual_best.solved main.virtual_best.par2 main.common main.old.time_common", &[]),
        "4 21 0 --"
    );
    let sql = "SELECT wins, losses, ties, speedup, speedup_n, speedup_min, speedup_max, ratio_of_sums FROM main_pairs";
    assert_eq!(folder.query(sql, &[]), "2,0,1,2,2,1,4,2.5;0,3,0,,0,,,");
}

#[test]
fn a_benchmark_that_one_never_ran_is_reported_and_is_in_no_ratio() {
    let folder = Folder::project("tool,benchmark,time\nold,A,100\nold,B,10000\nnew,A,100\n", PLAIN);
    assert_eq!(
        folder.shown("main.new.speedup main.new.speedup_n main.new.losses main.new.ratio_of_sums", &[]),
        "1.00 1 0 1"
    );
    folder.ok(&["build"]).says(&["ran different benchmarks", "new on B"]);
    folder.ok(&["explain", "main.new.speedup"]).prints(&["new, B: the tool never ran it"]);
}

#[test]
fn the_rule_for_zeros_and_timeouts_is_a_setting_and_is_printed() {
    let runs =
        "tool,benchmark,status,time\nold,a,ok,8\nnew,a,ok,2\nold,b,ok,1\nnew,b,ok,0\nold,c,ok,101\nnew,c,ok,50\n";
    let rules = [
        ("", "4.00 1", "pairs with a zero are left out"),
        ("floor = 0.0625", "8.00 2", "values below 0.0625 are raised"),
        ("population = \"either\"", "2.83 2", "an unsolved run counts as 100"),
        ("population = \"all\"\ntimeouts = \"penalty\"", "4.00 2", "an unsolved run counts as 200"),
    ];
    for (setting, expected, rule) in rules {
        let folder = Folder::project(runs, &format!("{COMPARE}{setting}\n[table.t]\nfrom = \"main_pairs\""));
        assert_eq!(folder.shown("main.new.speedup main.new.speedup_n main.old.timeout", &[]), format!("{expected} 1"));
        folder.ok(&["build"]);
        contains(&folder.read("build/tables/t.tex"), &[rule, "old divided by the tool: above 1, the tool is better"]);
    }
}

#[test]
fn higher_may_be_better() {
    let folder = Folder::project(
        "tool,benchmark,time\nold,a,10\nold,b,10\nnew,a,20\nnew,b,80\n",
        &format!("{PLAIN}better = \"higher\""),
    );
    assert_eq!(folder.shown("main.new.speedup main.new.wins main.new.rank main.new.time_common", &[]), "4.00 2 1 50");
}

#[test]
fn families_are_renamed_and_merged_and_the_top_tools_shown() {
    let runs = RUNS
        .replace("time\n", "time,family\n")
        .lines()
        .map(|line| match line.split(',').nth(1) {
            Some("a") => format!("{line},x\n"),
            Some("b") => format!("{line},y\n"),
            Some(name @ ("c" | "d")) => format!("{line},{name}\n"),
            _ => format!("{line}\n"),
        })
        .collect::<String>();
    let folder = Folder::project(
        &runs,
        &format!("{COMPARE}family = \"family\"\nmin_family = 2\ntop = 1\nrename = {{ y = \"x\", new = \"Ours\" }}"),
    );
    assert_eq!(
        folder.query("SELECT family, tool, benchmarks, solved FROM main_families", &[]),
        "x,Ours,2,2;x,old,2,2;other,Ours,2,1;other,old,2,1"
    );
}

#[test]
fn repeats_must_be_consolidated_and_flaky_ones_are_named() {
    let runs = "tool,benchmark,status,time,time_limit\nold,a,ok,1,100\nold,a,timeout,100,100\nnew,a,ok,1,900\n";
    Folder::project(runs, COMPARE).fails(&["build"], &["runs.csv:3", "several rows for old on a", "[consolidate]"]);
    let recipe = format!(
        "{}[consolidate.r]\nfrom = \"runs\"\nby = [\"tool\", \"benchmark\"]",
        COMPARE.replace("\"runs\"", "\"r\"")
    );
    Folder::project(runs, &recipe).ok(&["build"]).says(&["flaky", "old on a"]);
}

#[test]
fn p_values_get_holms_correction() {
    let rows =
        (1..=6).map(|n| format!("old,b{n},50\nx,b{n},{}\ny,b{n},{}\n", 50 - n, if n == 1 { 51 } else { 50 - n }));
    let folder = Folder::project(&format!("tool,benchmark,time\n{}", rows.collect::<String>()), PLAIN);
    // W is 0 and 1, which 1 and 2 of the 64 patterns of signs reach: p = 2/64 and 4/64.
    assert_eq!(folder.shown("main.x.p main.y.p main.x.p_holm main.y.p_holm", &[]), "0.0313 0.0625 0.0625 0.0625");
}

#[test]
fn the_note_names_the_method_of_the_test() {
    for (count, method) in [(50, "differences, exact."), (51, "differences, by the normal approximation.")] {
        let rows: String = (1..=count).map(|n| format!("old,b{n},100\nx,b{n},{n}\n")).collect();
        let folder = Folder::project(
            &format!("tool,benchmark,time\n{rows}"),
            &format!("{PLAIN}[table.t]\nfrom = \"main_pairs\""),
        );
        folder.ok(&["build"]);
        contains(&folder.read("build/tables/t.tex"), &[method]);
    }
}
