//! Shapes of result folders. In each, `new` is four times as good as `old`.

use crate::fixture::{Folder, contains};

/// Runs `init` on the files, which it finds in `results/`.
pub fn initialised(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[]);
    for (name, text) in files {
        folder.write(&format!("results/{name}"), text);
    }
    folder.ok(&["init", "results"]);
    folder
}

/// There is no warning, and the ratio is 4 on each of so many benchmarks.
#[track_caller]
fn is_quietly_right(files: &[(&str, &str)], benchmarks: usize) -> Folder {
    let folder = initialised(files);
    folder.ok(&["build", "--strict"]);
    let shown = folder.shown("main.new.speedup_min main.new.speedup_max main.benchmarks", &[]);
    assert_eq!(shown, format!("4.00 4.00 {benchmarks}"), "{}", folder.read("report.toml"));
    folder
}

/// A file for each tool, from its factor.
fn for_each_tool(extension: &str, text: impl Fn(f64) -> String, benchmarks: usize) -> Folder {
    let [old, new] = ["old", "new"].map(|tool| format!("{tool}.{extension}"));
    is_quietly_right(&[(&old, &text(4.0)), (&new, &text(1.0))], benchmarks)
}

#[test]
fn crossed_columns_are_dimensions_whatever_their_names() {
    let mut text = "who,zeta,host,seed,elapsed\n".to_owned();
    for (tool, factor) in [("old", 4.0), ("new", 1.0)] {
        for zeta in [3, 17, 250] {
            for (host, seed, noise) in [("h1", 91, 1.25), ("h2", 4, 1.5)] {
                text += &format!("{tool},{zeta},{host},{seed},{}\n", factor * noise * f64::from(zeta));
            }
        }
    }
    let folder = is_quietly_right(&[("r.csv", &text)], 3);
    contains(&folder.read("build/results.csv"), &["new,17,solved,1,23.375,"]);
    contains(&folder.read("report.toml"), &["[figure.scaling]"]);
    assert!(!folder.read("paper/evaluation.tex").contains("solve"));
}

#[test]
fn warm_ups_and_totals_are_no_runs() {
    let warm = "tool,name,warmup,time\nold,a,true,9\nold,a,false,8\nnew,a,true,9\nnew,a,false,2\n";
    is_quietly_right(&[("r.csv", warm)], 1);
    let totals = "name,old_ms,new_ms\na,8,2\nb,6,1.5\nc,2,0.5\nTotal,16,4\n";
    is_quietly_right(&[("r.csv", totals)], 3);
}

#[test]
fn the_direction_comes_from_the_unit() {
    is_quietly_right(&[("r.csv", "tool,zeta (MB/s)\nold,25.5\nnew,102\n")], 1);
    is_quietly_right(
        &[("r.md", "| test | old | new |\n|---|---|---|\n| a | 1.2 us | 300 ns |\n| b | 2 s | 500 ms |\n")],
        2,
    );
}

#[test]
fn a_row_for_each_measure_becomes_a_column() {
    let text = "tool,name,metric,value\nold,a,time,8\nold,a,memory,5\nnew,a,time,2\nnew,a,memory,7\n";
    contains(&is_quietly_right(&[("r.csv", text)], 1).read("build/results.csv"), &["memory"]);
    for_each_tool("time", |x| format!("\nreal\t0m{}s\nuser\t0m1.25s\nsys\t0m0.5s\n", x * 2.5), 1);
}

#[test]
fn a_setting_that_one_tool_lacks_is_part_of_the_other_s_name() {
    let run = |query: &str, more: &str, time: f64| format!(r#"{{"query": "{query}", {more} "time": {time}}}"#);
    let plain = [run("a", "", 8.5), run("b", "", 6.5)].join(",");
    let tuned = [("a", 1, 2.5), ("b", 1, 1.5), ("a", 100, 4.25), ("b", 100, 3.25)];
    let tuned = tuned.map(|(query, batch, time)| run(query, &format!("\"batch\": {batch},"), time)).join(",");
    let folder = initialised(&[("r.json", &format!(r#"{{"plain": [{plain}], "tuned": [{tuned}]}}"#))]);
    assert_eq!(folder.query("SELECT speedup FROM main_tools WHERE tool = 'tuned batch=100'", &[]), "2");
}

#[test]
fn a_log_s_warm_up_and_summary_are_not_its_records() {
    let with_warm_up = |x: f64| {
        ["a", "b"].map(|name| format!("{name} completed warmup in 90 ms\n{name} PASSED in {} ms\n", x * 5.0)).concat()
    };
    for_each_tool("log", with_warm_up, 2);
    let section = |name: &str, x: f64| {
        format!(
            "Running {name}\n  iteration 0: {} ms\n  iteration 1: {} ms\nAverage: {} ms\n",
            x * 2.0,
            x * 3.0,
            x * 2.5
        )
    };
    for_each_tool("txt", |x| section("a", x) + &section("b", x * 3.0) + &section("c", x * 7.0), 3);
}

#[test]
fn a_printout_with_tabs_is_no_table() {
    let line = |name: &str, x: f64| format!("Bench{name}-8 \t{}\t{x} ns/op\t64 B/op\n", 7919.0 + x * 6.0);
    let lines = |x: f64| [line("Parse", x * 10.5), line("Scan", x * 31.5), line("Emit", x * 7.5)].concat();
    for_each_tool("txt", |x| format!("goos: linux\n{}PASS\nok  \tx/y\t12.5s\n", lines(x)), 3);
}

#[test]
fn a_log_s_numbers_keep_their_own_units() {
    for_each_tool("log", |x| format!("latency: {} QPS: {}\n", x * 2.5, 400.0 / x), 1);
    is_quietly_right(&[("old.log", "Done in 4m 40s\n"), ("new.log", "Done in 1m 10s\n")], 1);
    for_each_tool("err", |x| format!("3.25user 0.50system 0:{:05.2}elapsed {}maxresident\n", x * 2.5, x * 977.0), 1);
    let devices = initialised(&[("r.csv", "graph,CPU (s),GPU (ms)\na,8.5,2125\nb,2.5,625\n")]);
    assert_eq!(devices.shown("main.GPU.speedup", &[]), "4.00");
}

#[test]
fn the_time_that_runs_were_set_to_last_is_no_measure() {
    let runs = "tool,threads,duration_s,throughput\nold,1,10.01,2.5\nold,2,10.02,4.5\nnew,1,10.03,10\nnew,2,10.00,18\n";
    is_quietly_right(&[("r.csv", runs)], 2);
}

#[test]
fn a_spreadsheet_s_habits_are_understood() {
    is_quietly_right(&[("r.csv", "Dataset,Method,Time\na,old,8\n,new,2\nb,old,6\n,new,1.5\n")], 2);
    is_quietly_right(&[("r.csv", "tool,name,zeta\n,,ms\nold,a,8.5\nnew,a,2.125\n")], 1);
    for_each_tool(
        "csv",
        |x| format!("# threads=1\nname,time\na,{}\n# threads=8\nname,time\na,{}\n", x * 2.5, x * 1.5),
        2,
    );
}

#[test]
fn statistics_and_iterations_are_no_benchmarks() {
    let runs = "tool,name,iteration,time\nold,a,5,7\nold,a,6,9\nnew,a,5,1\nnew,a,6,3\n";
    is_quietly_right(&[("r.csv", runs)], 1);
    let with_statistics =
        |x: f64| format!("name,time\na,{}\na,{}\na_mean,{}\na_stddev,0.1\n", x * 2.0, x * 3.0, x * 2.5);
    let folder = initialised(&[("old.csv", &with_statistics(4.0)), ("new.csv", &with_statistics(1.0))]);
    assert_eq!(folder.shown("main.new.speedup main.benchmarks", &[]), "4.00 1");
}

#[test]
fn both_parts_of_a_name_may_have_the_separator() {
    let mut files = Vec::new();
    for benchmark in ["lu", "jacobi-2d", "floyd-warshall-big"] {
        files.extend([(format!("{benchmark}-old-O2.log"), "time: 8\n"), (format!("{benchmark}-new.log"), "time: 2\n")]);
    }
    is_quietly_right(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), *text))), 3);
}

#[test]
fn odd_names_stay_text() {
    let folder = initialised(&[("a@@ 6*7 @@b.csv", "tool,time\nold\x7f,8\nit's \"new\",2\n")]);
    folder.ok(&["build"]);
    contains(&folder.read("build/evaluation.tex"), &["6*7"]);
}

#[test]
fn one_tool_over_a_parameter_gets_a_scaling_plot() {
    let folder = initialised(&[("r.dat", "# threads time_ns\n1 8000000000\n2 4100000000\n4 2200000000\n")]);
    folder.ok(&["build", "--strict"]);
    contains(&folder.read("build/results.csv"), &["2,4.1"]);
    contains(&folder.read("report.toml"), &["kind = \"lines\"", "x = \"threads\""]);
}

#[test]
fn later_files_are_taken_in_and_other_kinds_are_not() {
    let folder = Folder::with(&[
        ("results/old.csv", "name,time\na,8\n"),
        ("results/new.csv", "name,time\na,2\n"),
        ("results/plot.py", "x = 1\n"),
        ("results/notes.txt", "We ran it 3 times.\nIt was fine in 2024.\n"),
    ]);
    folder.ok(&["init", "results"]).says(&["plot.py", "notes.txt"]);
    folder.write("results/later.csv", "name,time\na,1\n");
    folder.write("results/later.log", "time: 5\n");
    assert_eq!(folder.shown("main.tools main.later.speedup", &[]), "3 8.00");
}

#[test]
fn no_tool_is_called_best_by_chance() {
    let folder = initialised(&[("r.csv", "tool,time\nold,8\nnew,2\nbroken,\n")]);
    assert_eq!(folder.shown("main.best", &[]), "new");
    let gaps = initialised(&[("r.csv", "tool,name,time\nold,a,8\nold,b,9\nold,c,7\nnew,a,2\nnew,b,3\n")]);
    assert!(!gaps.read("paper/evaluation.tex").contains("main.best"));
}

#[test]
fn times_of_day_are_no_measure() {
    let folder =
        Folder::with(&[("r.csv", "tool,start_time,end_time\nold,1690000000,1690000073\nnew,1690000074,1690000107\n")]);
    folder.fails(&["init", "r.csv"], &["no column holds measurements"]);
}

#[test]
fn without_a_chapter_the_source_is_still_written() {
    let folder = Folder::with(&[("results/a.log", "checksum: 17\nchecksum: 23\n")]);
    folder.fails(&["init", "results"], &["report.toml has the source"]);
    contains(&folder.read("report.toml"), &["[source.runs]", "checksum: {checksum}"]);
}

#[test]
fn a_few_of_many_tools_may_be_named_like_measures() {
    let others: Vec<String> = ('a'..='p').map(|letter| format!("zeta{letter}")).collect();
    let mut text = format!("instance,old,new,walk-exp-gb,walk-new-gb,{},answer\n", others.join(","));
    for (name, time, answer) in [("x", 2.5, "sat"), ("y", 1.5, "sat"), ("z", 3.5, "unsat")] {
        text += &format!("{name},{},{},{answer}\n", time * 4.0, vec![time.to_string(); 19].join(","));
    }
    let folder = initialised(&[("times.csv", &text)]);
    assert_eq!(folder.shown("main.tools main.new.speedup main.new.speedup_n", &[]), "20 4.00 3");
}

#[test]
fn the_parts_of_a_packed_name_are_dimensions() {
    let mut text = "tag,ms\n".to_owned();
    for workers in [1, 2, 4] {
        text += &format!("old_{workers}w,{}\nnew_{workers}w,{}\n", 34.0 / f64::from(workers), 8.5 / f64::from(workers));
    }
    is_quietly_right(&[("r.csv", &text)], 3);
}

#[test]
fn a_misspelt_tool_does_not_make_the_benchmarks_part_of_the_tools() {
    let folder = initialised(&[("r.csv", "tool,zeta,time\nOLD,a,8.5\nold,b,6.5\nnew,a,2.5\nnew,b,1.5\n")]);
    folder.fails(&["build", "--strict"], &["missing-runs"]);
}

#[test]
fn a_tool_may_have_the_word_of_a_spread_in_its_name() {
    let folder = initialised(&[("times.csv", "size,old,old_std,StdSort\n100,8.5,0.01,2.125\n200,12.5,0.02,3.125\n")]);
    assert_eq!(folder.shown("main.tools main.StdSort.speedup", &[]), "2 4.00");
}

#[test]
fn a_header_of_blanks_heads_rows_with_tabs() {
    is_quietly_right(&[("times.txt", "size   old   new\n10\t 8.5\t 2.125\n20\t 12.5\t 3.125\n40\t 22.5\t 5.625\n")], 3);
}

#[test]
fn a_size_may_stand_between_a_label_and_its_time() {
    for_each_tool(
        "log",
        |x| [10.0, 20.0, 40.0].map(|size| format!("Time: {size} {:.3}\n", x * size / 16.0)).concat(),
        3,
    );
}

#[test]
fn a_file_s_name_stands_in_for_a_column_that_it_lacks() {
    let folder = initialised(&[
        ("old.csv", "n,time\n10,8.5\n20,12.5\n"),
        ("new.csv", "algorithm,n,time\nx,10,2.125\nx,20,3.125\n"),
    ]);
    assert_eq!(folder.shown("main.new.speedup main.benchmarks", &[]), "4.00 2");
}

#[test]
fn a_pivot_table_has_totals_both_ways() {
    let folder = initialised(&[(
        "times.csv",
        "name,old,new,Total\na,8.5,2.125,10.625\nb,4.5,1.125,5.625\nTotal,13,3.25,16.25\n",
    )]);
    assert_eq!(folder.shown("main.tools main.benchmarks main.new.speedup", &[]), "2 2 4.00");
}

#[test]
fn columns_and_rows_that_are_left_out_are_asked_about() {
    let cases = [
        ("10 2.5 3.5\n20 4.5 9.5\n40 8.5 30.5\n", "it is `column_3`"),
        ("name,serial,A,error,B,error\na,9.5,8.5,0.1,2.5,0.2\nb,7.5,6.5,0.3,1.5,0.1\n", "Is `serial` no tool?"),
        ("name,old,new\na,8.5,2.5\nb,6.5,1.5\nc,4.5,0.5\n,6.5,1.5\n", "an empty `name`"),
    ];
    for (text, question) in cases {
        initialised(&[("times.dat", text)]).fails(&["build", "--strict"], &["open-question", question]);
    }
}
