//! Baselines, stacks, layers and scales, and a figure's numbers in `diff` and `explain`.

use crate::fixture::{Folder, contains};

const RUNS: &str = "mode,program,time\nbase,a,2\nbase,a,4\nbase,b,10\nours,a,6\nours,b,80\n";
const SEGMENTS: &str = "mode,program,time\nbase,a,2\nbase,a,4\nbase,b,10\nours,a,5\nours,a,7\nours,b,80\n";
const BARS: &str = "kind = 'bars'\nx = 'program'\ny = 'time'\nseries = 'mode'\n";

fn project(runs: &str, keys: &str) -> Folder {
    Folder::project(runs, &format!("figure_images = ['svg']\n[figure.f]\nfrom = 'runs'\n{keys}"))
}

fn built(runs: &str, keys: &str) -> Folder {
    let folder = project(runs, keys);
    folder.ok(&["build", "--strict"]);
    folder
}

fn numbers(folder: &Folder, columns: &str, condition: &str) -> String {
    folder.query(&format!("SELECT {columns} FROM f WHERE {condition}"), &["build/figures/f.csv"])
}

/// In the order in which they are drawn, between bars.
fn texts(folder: &Folder) -> String {
    let svg = folder.read("build/figures/f.svg");
    svg.split("aria-label=\"")
        .skip(1)
        .map(|rest| format!("|{}|", rest.split('"').next().unwrap()))
        .collect::<String>()
        .replace("||", "|")
}

#[test]
fn each_relation_and_its_geomean() {
    // Against 3 and 10, the ratios are 2 and 8.
    for (relative, expected) in [
        ("ratio", "2;8;4"),
        ("inverse", "0.5;0.125;0.25"),
        ("change", "100;700;300"),
        ("inverse-change", "-50;-87.5;-75"),
    ] {
        let folder = built(RUNS, &format!("{BARS}relative_to = 'base'\nrelative = '{relative}'\nsummary = 'geomean'"));
        assert_eq!(numbers(&folder, "round(y, 9)", "true"), expected);
    }
}

#[test]
fn a_cut_bar_shows_its_true_value_and_the_summary_is_of_true_values() {
    let folder = built(RUNS, &format!("{BARS}relative_to = 'base'\nsummary = 'mean'\ny_max = 6"));
    contains(&texts(&folder), &["|6×|", "|8×|5×|", "|base|"]);
}

#[test]
fn a_point_without_a_baseline_is_told_of_whatever_the_notes() {
    let folder = project(&format!("{RUNS}ours,c,1\n"), &format!("{BARS}relative_to = 'base'\nnotes = 'none'"));
    folder.ok(&["build"]).says(&["no-baseline", "ours at program = c"]);
    contains(&folder.read("build/figures/f.tex"), &["could not be set against the baseline"]);
    contains(&texts(&folder), &["could not be set against the baseline"]);
}

#[test]
fn notes_on_method_go_below_into_the_caption_or_away() {
    let tex =
        |place: &str| built(RUNS, &format!("{BARS}caption = 'Times'\nnotes = '{place}'")).read("build/figures/f.tex");
    contains(&tex("below"), &["\\noindent Runs that share", "\\caption{Times}"]);
    contains(&tex("caption"), &["\\caption{Times. Runs that share"]);
    assert!(!tex("none").contains("Runs that share"));
}

#[test]
fn columns_are_stacked_as_listed_and_shares_add_up() {
    let runs = "name,work,idle\na,1,3\na,3,3\nb,1,4\n";
    let keys = "kind = 'bars'\nx = 'name'\ny = ['work', 'idle']\norder = ['idle']\nlabel = '{:.0f}'\n";
    let folder = built(runs, &format!("{keys}stack = true"));
    assert_eq!(numbers(&folder, "series, y", "x = 'a'"), "work,2;idle,3;total,5");
    let folder = built(runs, &format!("{keys}stack = 'percent'"));
    assert_eq!(numbers(&folder, "y, absolute", "series = 'work'"), "40,2;20,1");
    contains(&texts(&folder), &["|40|60|20|80|"]);
}

#[test]
fn a_cdf_steps_once_at_a_tie_and_its_complement_ends_at_0() {
    for (complement, expected) in [(false, "1,0.25;2,0.75;9,1"), (true, "1,0.75;2,0.25;9,0")] {
        let folder = built("t\n2\n9\n1\n2\n", &format!("kind = 'cdf'\nx = 't'\ncomplement = {complement}"));
        assert_eq!(numbers(&folder, "x, y", "true"), expected);
    }
}

#[test]
fn repeats_hold_their_last_value_between_their_own_time_stamps() {
    let runs = "trial,t,edges\n1,0,0\n1,1.5,10\n2,0,0\n2,0.5,4\n2,3,20\n3,0,1\n3,2.5,7\n";
    let folder = built(runs, "kind = 'lines'\nx = 't'\ny = 'edges'\nrepeats = 'trial'\nevery = 1");
    assert_eq!(numbers(&folder, "x, y, n", "true"), "0,0,3;1,1,3;2,4,3;3,10,3");
}

#[test]
fn annotations_take_their_places_and_numbers_from_the_data() {
    let layers = "layer = [{ kind = 'arrow', x = 2, between = ['a', 'b'], label = '{:.1f}×' }, { kind = 'fit', where = \"s = 'b'\" }, \
                  { kind = 'rule', y = 'y', aggregate = 'max', label = 'peak {}' }]";
    let folder = built(
        "s,x,y\na,1,1\na,2,2\na,3,3\nb,1,3\nb,2,5\nb,3,7\n",
        &format!("kind = 'lines'\nx = 'x'\ny = 'y'\nseries = 's'\n{layers}"),
    );
    contains(&texts(&folder), &["|2.5×|", "|peak 7|"]);
    assert_eq!(numbers(&folder, "slope, intercept, r2", "layer = 'fit'"), "2,1,1");
}

#[test]
fn ticks_spread_over_close_values_and_are_written_as_asked() {
    let ticks = |xs: [&str; 2], keys: &str| {
        texts(&built(&format!("x,y\n{},1\n{},2\n", xs[0], xs[1]), &format!("kind = 'lines'\nx = 'x'\ny = 'y'\n{keys}")))
    };
    contains(&ticks(["4200000101", "4200000112"], ""), &["|4200000102|4200000104|", "|4200000110|"]);
    // 1,767,225,600 s is the start of 2026.
    contains(
        &ticks(["1767261600", "1767265200"], "x_scale = 'date'"),
        &["|10:00|", "|10:30|", "|11:00|", "2026-01-01"],
    );
    contains(&ticks(["1024 B", "4194304 B"], "x_scale = 'log2'\nx_format = 'bytes'"), &["|1 KiB|", "|1 MiB|"]);
    contains(&ticks(["0", "1"], "x_format = 'percent'\nx_ticks = [0.25, 1]"), &["|25%|100%|"]);
}

#[test]
fn hundreds_of_categories_are_all_drawn_with_some_of_their_names() {
    let runs = format!("x,y\n{}", (1..=400).map(|n| format!("case{n},{n}\n")).collect::<String>());
    let folder = built(&runs, "kind = 'bars'\nx = 'x'\ny = 'y'");
    assert_eq!(numbers(&folder, "count(*)", "true"), "400");
    assert!((20..100).contains(&texts(&folder).matches("|case").count()));
}

#[test]
fn diff_names_a_bar_that_fell_and_sums_up_many() {
    let folder = built("name,rate\na,1217\nb,5\n", "kind = 'bars'\nx = 'name'\ny = 'rate'");
    folder.ok(&["diff"]).prints(&["Nothing changed."]);
    folder.replace("runs.csv", "1217", "786");
    assert_eq!(
        folder.ok(&["diff"]).stdout.split_whitespace().collect::<Vec<_>>().join(" "),
        "In the figure f, 1 of 4 numbers changed: f[a] 1217 -> 786"
    );

    let runs =
        |factor: u32| format!("x,y\n{}", (1..=30).map(|n| format!("{n},{}\n", 100 + n * factor)).collect::<String>());
    let folder = built(&runs(1), "kind = 'lines'\nx = 'x'\ny = 'y'");
    folder.write("runs.csv", runs(2));
    let printed =
        folder.ok(&["diff"]).prints(&["30 of 60 numbers changed, these 10 the most", "f[30]", "f[21]"]).stdout;
    assert!(!printed.contains("f[20]"));
    assert_eq!(folder.ok(&["diff", "--json"]).json()["figures"][0]["changes"].as_array().unwrap().len(), 30);
}

#[test]
fn diff_notices_two_points_that_swap_in_a_line_too_long_to_store() {
    let runs = format!("x,y\n{}", (1..=6000).map(|n| format!("{n},{}\n", n % 7)).collect::<String>());
    let folder = built(&runs, "kind = 'lines'\nx = 'x'\ny = 'y'");
    assert!(folder.read("build/values.json").len() < 2000);
    folder.replace("runs.csv", "\n8,1\n9,2\n", "\n8,2\n9,1\n");
    folder.ok(&["diff"]).prints(&["f[checksum]"]);
}

#[test]
fn a_ratio_is_explained_by_its_own_runs_and_the_baselines() {
    let folder = project(RUNS, &format!("{BARS}relative_to = 'base'"));
    let printed =
        folder.ok(&["explain", "f[ours, a]"]).prints(&["= 2", "runs.csv:5", "runs.csv:2", "runs.csv:3"]).stdout;
    assert!(!printed.contains("runs.csv:4"), "{printed}");
    folder.ok(&["explain", "f[ours,a,baseline]"]).prints(&["= 3"]);
    folder.fails(&["explain", "f[ours,z]"], &["has no point `ours,z`", "f[ours,"]);
}

const TWO_LEVELS: &str = "kind = 'bars'\nx = ['program', 'mode']\ny = 'time'\nsummary = 'geomean'\n";

#[test]
fn each_inner_name_is_summed_up_over_the_groups_that_have_all_names() {
    let runs = "program,mode,time\na,old,2\na,new,1\nb,old,8\nb,new,9\nc,old,1000\n";
    let folder = built(runs, TWO_LEVELS);
    assert_eq!(numbers(&folder, "x, round(y, 9), n", "\"group\" = 'geomean' ORDER BY x"), "new,3,2;old,4,2");
    contains(&texts(&folder), &["2 of 3 groups"]);
}

#[test]
fn categories_that_groups_do_not_repeat_have_one_summary_whatever_their_colours() {
    let runs = "program,mode,time\na,p,1\na,q,8\nb,r,27\n";
    for series in ["", "series = 'program'", "series = 'mode'"] {
        let folder = built(runs, &format!("{TWO_LEVELS}{series}"));
        assert_eq!(numbers(&folder, "round(y, 9), n", "x = 'geomean'"), "6,3");
    }
}

#[test]
fn a_summary_leaves_out_the_category_that_is_the_baseline() {
    let keys = "kind = 'bars'\nx = 'name'\ny = 'time'\nrelative_to = 'a'\nsummary = 'geomean'";
    let folder = built("name,time\na,3\nb,6\nc,24\n", keys);
    assert_eq!(numbers(&folder, "round(y, 9), n", "x = 'geomean'"), "4,2");
}

#[test]
fn summaries_and_totals_are_explained_as_such() {
    let folder = built(SEGMENTS, &format!("{BARS}stack = true\nsummary = 'mean'"));
    assert_eq!(numbers(&folder, "y, n", "series = 'total'"), "9,4;90,2;49.5,2");
    let explained = |point: &str| folder.ok(&["explain", point]).stdout;
    contains(&explained("f[ours,mean]"), &["the mean over the categories of: the mean of time"]);
    contains(&explained("f[total,a]"), &["the sum over the segments of: the mean of time"]);
    contains(&explained("f[total,mean,n]"), &["the number of categories"]);
}

#[test]
fn a_stack_that_lacks_a_segment_is_told_of() {
    let runs = "program,mode,time\na,X,1\na,Y,3\nb,X,1\nc,Y,1\nc,Z,1\n";
    let folder = project(runs, &format!("{BARS}stack = true\nnotes = 'none'"));
    folder.ok(&["build"]).says(&["missing-points", "X lacks program = c"]);
    contains(&texts(&folder), &["counts as 0"]);
}

#[test]
fn totals_in_the_data_are_not_counted_twice_in_silence() {
    let folder = project(&format!("{SEGMENTS}Total,a,9\nTotal,a,9\nTotal,b,90\n"), &format!("{BARS}stack = true"));
    folder.fails(&["build"], &["counted-twice", "`Total`"]);
    let folder = project(&format!("{RUNS}base,Mean,6\nours,Mean,43\n"), &format!("{BARS}summary = 'mean'"));
    folder.fails(&["build"], &["counted-twice", "category `mean`"]);
}

#[test]
fn two_values_of_one_repeat_at_one_time_are_told_of() {
    let keys = "kind = 'lines'\nx = 'at'\ny = 'edges'\nrepeats = 'trial'";
    let folder = project("trial,at,edges\n1,0,1\n1,0,50\n1,5,2\n", keys);
    folder.ok(&["build"]).says(&["several values at one time", "1 at at = 0"]);
}

#[test]
fn a_cdf_does_not_reach_1_if_runs_failed() {
    let runs = "name,status,time\na,ok,1\nb,ok,2\nc,timeout,60\nd,timeout,60\n";
    let folder = built(runs, "kind = 'cdf'\nx = 'time'");
    assert_eq!(numbers(&folder, "x, y, n", "true"), "1,0.25,4;2,0.5,4");
}

#[test]
fn an_arrow_between_changes_gives_the_ratio_of_the_numbers() {
    let runs = "mode,program,time\nbase,a,10\np,a,12\nq,a,18\n";
    let arrow = "layer = [{ kind = 'arrow', x = 'a', between = ['p', 'q'] }]";
    let folder = built(runs, &format!("{BARS}relative_to = 'base'\nrelative = 'change'\n{arrow}"));
    assert_eq!(numbers(&folder, "round(ratio, 9)", "layer = 'arrow'"), "1.5");
}

#[test]
fn a_rule_of_absolute_numbers_is_refused_among_ratios() {
    let rule = "layer = [{ kind = 'rule', y = 'time', aggregate = 'mean' }]";
    project(RUNS, &format!("{BARS}relative_to = 'base'\n{rule}")).fails(&["build"], &["holds absolute numbers"]);
}

#[test]
fn a_spread_without_an_inverse_is_told_of() {
    let runs = "mode,program,time\nbase,a,2\nours,a,1\nours,a,20\n";
    let folder = built(runs, &format!("{BARS}relative_to = 'base'\nrelative = 'inverse'\nspread = 'stddev'"));
    contains(&texts(&folder), &["spreads that reach 0"]);
}

const POINTS: &str = "kind = 'scatter'\nx = 'size'\ny = 'time'\n";

#[test]
fn a_fit_on_log_axes_finds_the_power() {
    // time = 10 × size²
    let keys = format!("{POINTS}log_x = true\nlog_y = true\nlayer = [{{ kind = 'fit' }}]");
    let folder = built("size,time\n1,10\n2,40\n10,1000\n", &keys);
    assert_eq!(numbers(&folder, "round(slope, 9), round(intercept, 9)", "layer = 'fit'"), "2,1");
}

#[test]
fn what_the_axes_leave_out_is_counted() {
    let rule = "layer = [{ kind = 'rule', slope = 1e308, label = 'steep' }]";
    let folder = built("size,time\n10,1\n20,2\n30,9\n", &format!("{POINTS}y_max = 3\n{rule}"));
    contains(&folder.read("build/figures/f.tex"), &["Past the limits of the axes: 1 point, 1 line."]);
    let folder = built(RUNS, "kind = 'box'\nx = 'mode'\ny = 'time'\ny_max = 11");
    contains(&folder.read("build/figures/f.tex"), &["Past the limits of the axes: 1 distribution."]);
}

#[test]
fn panels_that_share_an_axis_of_names_have_all_names() {
    let keys = "kind = 'bars'\nx = 'program'\ny = 'time'\npanel = 'mode'\nshare = 'x'\nhorizontal = false";
    let folder = built("mode,program,time\nold,lu,1\nold,qr,2\nnew,qr,3\n", keys);
    assert_eq!(texts(&folder).matches("|lu|").count(), 2);
}

#[test]
fn a_layer_in_one_colour_has_it_for_every_series() {
    let layer = "layer = [{ kind = 'fit', color = '#123456' }]";
    let folder = built("mode,size,time\na,1,1\na,2,3\nb,1,2\nb,2,5\n", &format!("{POINTS}series = 'mode'\n{layer}"));
    assert_eq!(folder.read("build/figures/f.svg").matches("#123456").count(), 2);
}

#[test]
fn a_heatmap_crosses_out_a_pair_without_rows_as_it_does_a_failed_one() {
    let picture = |last: &str| {
        let runs = format!("mode,program,time\nold,a,1\nold,b,2\nnew,a,3\n{last}");
        let folder = project(&runs, "kind = 'heatmap'\nx = 'program'\ny = 'mode'\nvalue = 'time'");
        folder.ok(&["build"]);
        folder.read("build/figures/f.svg").matches("stroke=\"#555555\"").count()
    };
    assert_eq!(picture(""), picture("new,b,\n"));
    assert_eq!(picture(""), picture("new,b,4\n") + 1);
}

#[test]
fn latex_is_offered_no_width_that_loses_labels() {
    let runs: String = (0..60).map(|at| format!("{at},{}\n", 100_000 + at)).collect();
    let keys = "kind = 'heatmap'\nx = 'size'\ny = 'size'\nvalue = 'time'\nlabel = 'size'\nwidth = 'text'\naspect = 1";
    let folder = built(&format!("size,time\n{runs}"), keys);
    let tex = folder.read("build/figures/f.tex");
    assert!((1..4).contains(&tex.matches("includegraphics").count()), "{tex}");
}

#[test]
fn a_ratio_of_aggregates_covers_the_benchmarks_that_both_sides_have() {
    let keys = "kind = 'bars'\nx = 'suite'\ny = 'time'\nseries = 'mode'\nrelative_to = 'base'\n";
    let runs = "suite,case,mode,time,status\ns,a,base,10,ok\ns,b,base,100,ok\ns,a,slow,20,ok\n";
    for (more, ratio) in [
        ("", "2"),
        ("s,b,slow,300,timeout\n", "2"),
        ("s,c,slow,30,ok\n", "2"),
        ("s,b,slow,310,ok\ns,c,slow,1,ok\n", "3"),
        ("s,b,slow,300,ok\ns,b,slow,320,ok\n", "3"),
    ] {
        assert_eq!(numbers(&built(&format!("{runs}{more}"), keys), "y", "series = 'slow'"), ratio, "{more}");
    }
}

#[test]
fn a_layer_does_not_average_the_series_unasked() {
    let keys = |more: &str| format!("{BARS}layer = [{{ kind = 'lines', axis = 'right'{more} }}]");
    project(RUNS, &keys("")).fails(&["build"], &["mixed-series", "series = \"mode\""]);
    built(RUNS, &keys(", series = 'mode'"));
    built(RUNS, &keys(", aggregate = 'mean'"));
}

#[test]
fn diff_lists_numbers_before_the_labels_that_follow_them() {
    let runs =
        |step: u32| format!("x,y\n{}", (1..=12).map(|n| format!("p{n},{}\n", 100 + n * step)).collect::<String>());
    let folder = built(&runs(1), "kind = 'bars'\nx = 'x'\ny = 'y'\nlabel = '{} ms'");
    folder.write("runs.csv", runs(2));
    assert!(!folder.ok(&["diff"]).prints(&["f[p12]", "f[p3]"]).stdout.contains("label"));
}

#[test]
fn a_group_label_takes_the_measure_like_any_column() {
    let folder = built(RUNS, "kind = 'bars'\nx = ['mode', 'program']\ny = 'time'\ngroup_label = '{}: {time:.0f}'");
    contains(&texts(&folder), &["|base: 5|", "|ours: 43|"]);
}

#[test]
fn a_note_on_a_summary_names_its_panel_and_counts_every_group() {
    let runs = "suite,mode,program,time\ns,base,a,2\ns,base,b,1\ns,ours,a,1\nt,base,a,1\nt,ours,a,1\n";
    let folder = project(runs, &format!("{BARS}panel = 'suite'\nsummary = 'mean'"));
    folder.ok(&["build"]);
    contains(&folder.read("build/figures/f.tex"), &["In s, the mean is of the 1 of 2 categories"]);

    let keys = "kind = 'bars'\nx = ['program', 'mode']\ny = 'time'\nrelative_to = 'base'\nsummary = 'mean'";
    let tex = built(&format!("{RUNS}base,c,1\n"), keys).read("build/figures/f.tex");
    contains(&tex, &["The mean is of the 2 of 3 groups"]);
    assert!(!tex.contains("leaves the baseline out"));
}

#[test]
fn a_box_without_a_geomean_is_told_of() {
    let folder =
        project(&format!("{RUNS}ours,c,0\nbase,c,1\n"), "kind = 'box'\nx = 'mode'\ny = 'time'\ngeomean = true");
    folder.ok(&["build"]).says(&["not-positive", "at ours"]);
}

#[test]
fn a_symlog_axis_has_ticks_along_its_whole_length() {
    let folder = built("x,y\n1,-300\n2,1000\n3,1500000\n", "kind = 'lines'\nx = 'x'\ny = 'y'\ny_scale = 'symlog'");
    contains(&texts(&folder), &["|−100|0|100|10K|1M|"]);
}

#[test]
fn a_stack_on_a_log_axis_says_that_it_distorts() {
    let tex =
        |scale: &str| built(SEGMENTS, &format!("{BARS}stack = true\ny_scale = '{scale}'")).read("build/figures/f.tex");
    contains(&tex("log"), &["not in proportion"]);
    contains(&tex("symlog"), &["not in proportion"]);
    assert!(!tex("linear").contains("not in proportion"));
}

#[test]
fn a_number_that_stands_for_a_day_is_not_taken_for_seconds_in_1970() {
    let keys = "kind = 'lines'\nx = 'day'\ny = 'y'\nx_scale = 'date'";
    for day in ["46095", "20260314", "2026"] {
        project(&format!("day,y\n{day},1\n"), keys).fails(&["build"], &["must hold dates", day, "runs.csv:2"]);
    }
    contains(&texts(&built("day,y\n1773446400,1\n1773878400,2\n", keys)), &["Mar"]);
    built("day (s),y\n0,1\n600,2\n", &keys.replace("day", "day_s"));
}

#[test]
fn sort_and_top_go_by_the_numbers_that_are_drawn() {
    let runs = "mode,program,time\nA,x,1\nA,y,99\nB,x,10\nB,y,12\nC,x,55\nC,y,65\n";
    for (keys, order) in [
        ("kind = 'bars'\nsort = 'time'", "B;A;C"),
        ("kind = 'bars'\nsort = '-time'\ntop = 1", "C"),
        ("kind = 'bars'\nsort = 'time'\naggregate = 'min'", "A;B;C"),
        ("kind = 'bars'\nsort = '-time'\nseries = 'program'\nstack = true", "C;A;B"),
        ("kind = 'bars'\nsort = ['program', '-time']\nseries = 'program'\nstack = true", "C;B;A"),
        ("kind = 'bars'\nsort = '-time'\nseries = 'program'\nstack = 'percent'", "C;A;B"),
        ("kind = 'box'\nsort = 'time'", "B;A;C"),
    ] {
        let folder = built(runs, &format!("x = 'mode'\ny = 'time'\n{keys}"));
        assert_eq!(numbers(&folder, "DISTINCT x", "1").replace('\n', ";").trim_end_matches(';'), order, "{keys}");
    }
}

#[test]
fn a_diagonal_needs_one_unit_on_both_axes() {
    let runs = "program,old_ms,new_s\na,1500,2.5\n";
    let keys = |x: &str| format!("kind = 'scatter'\nx = {x:?}\ny = 'new_s'\ndiagonal = true");
    project(runs, &keys("old_ms")).fails(&["build"], &["unlike-units", "old_ms * 0.001"]);
    assert_eq!(numbers(&built(runs, &keys("old_ms * 0.001")), "x", "1").trim(), "1.5");
}
