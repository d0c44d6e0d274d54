use crate::fixture::{COMPARE, Folder, RUNS, contains};

/// The points of a figure's n-th plot; the first is its guides, if it has any.
fn plot(folder: &Folder, figure: &str, nth: usize) -> Vec<(f64, f64)> {
    let point = |line: &str| {
        line.split(' ').skip(2 * nth - 2).take(2).map(|number| number.parse().unwrap()).collect::<Vec<f64>>()
    };
    let text = folder.read(&format!("build/figures/{figure}.dat"));
    text.lines().skip(1).map(point).map(|point| (point[0], point[1])).filter(|point| !point.0.is_nan()).collect()
}

fn built(runs: &str, sections: &str) -> Folder {
    let folder = Folder::project(
        runs,
        &format!("{}\n{sections}", if sections.contains("draw =") { "" } else { "draw = 'pgfplots'" }),
    );
    folder.ok(&["build"]);
    folder
}

#[test]
fn a_tool_that_solved_nothing_is_named_and_moves_no_colour() {
    let recipe = format!(
        "{COMPARE}[figure.c]\nkind = \"cactus\"\nfrom = \"main\"\n[figure.l]\nkind = \"lines\"\nfrom = \
         \"runs\"\nwhere = \"tool = 'old'\"\nx = \"benchmark\"\ny = \"time\"\nseries = \"tool\""
    );
    // The legend is drawn last.
    let legend = |folder: &Folder, figure: &str, tool: &str| {
        let svg = folder.read(&format!("build/figures/{figure}.svg"));
        let names: Vec<&str> = svg.split("aria-label=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
        let later = names.len() - names.iter().position(|name| *name == tool).unwrap();
        let samples = svg.lines().filter(|line| line.contains("stroke-width=\"0.9\""));
        samples.rev().nth(later - 1).unwrap().to_owned()
    };
    let native = format!("draw = \"native\"\nfigure_images = [\"svg\"]\n{recipe}");
    let with_none = built(RUNS, &native);
    let with_some = built(&RUNS.replace("bad,b,timeout,100", "bad,b,ok,1"), &native);
    for tool in ["bad", "new", "old"] {
        assert_eq!(legend(&with_none, "c", tool), legend(&with_some, "c", tool));
    }
    assert_eq!(legend(&with_none, "c", "old"), legend(&with_none, "l", "old"));
    assert_ne!(legend(&with_none, "c", "old"), legend(&with_none, "c", "new"));
    assert_eq!(plot(&built(RUNS, &recipe), "c", 3), [(1.0, 2.0), (2.0, 8.0), (3.0, 50.0)]);
}

#[test]
fn a_scatter_keeps_zeros_and_timeouts_at_marked_edges() {
    let folder = built(
        &RUNS.replace("new,a,ok,2", "new,a,ok,0"),
        &format!("{COMPARE}[figure.s]\nkind = \"scatter\"\nfrom = \"main\"\ny = \"new\""),
    );
    let [a, b, c] = plot(&folder, "s", 2)[..] else { panic!("three benchmarks were run by both") };
    assert!(a.0 == 8.0 && 0.0 < a.1 && a.1 < 2.0 && b == (2.0, 2.0) && c.0 > 100.0 && c.1 == 30.0);
    contains(&folder.read("build/figures/s.tex"), &["}{0}}", "}{fail}}", "1 benchmark that one of the two never ran"]);
}

#[test]
fn a_whisker_at_zero_gets_the_marked_edge_too() {
    let recipe =
        "[figure.b]\nkind = \"box\"\nfrom = \"runs\"\nx = \"name\"\ny = \"x\"\nlog_y = true\nhorizontal = false";
    let folder = built("name,x\na,0\na,1\na,20\na,30\n", recipe);
    contains(&folder.read("build/figures/b.tex"), &["}{0}}"]);
}

#[test]
fn a_profile_is_the_share_within_a_factor_of_the_best() {
    let folder = built(RUNS, &format!("{COMPARE}[figure.p]\nkind = \"profile\"\nfrom = \"main\""));
    assert_eq!(plot(&folder, "p", 3), [(1.0, 50.0), (4.0, 50.0), (4.0, 75.0), (4.0, 75.0)]);
}

#[test]
fn boxes_bins_and_bars_have_the_right_numbers() {
    let recipe = "[figure.b]\nkind = \"box\"\nfrom = \"runs\"\nx = \"name\"\ny = \"x\"\n[figure.h]\nkind = \
                  \"histogram\"\nfrom = \"runs\"\nx = \"x\"\nbins = [2, 5]\n[figure.r]\nkind = \"bars\"\nfrom = \
                  \"runs\"\nx = \"name\"\ny = \"x\"";
    let folder = built("name,x\na,1\na,2\na,3\na,4\na,20\na,\n", recipe);
    assert_eq!(
        folder.query(
            "SELECT n, whisker_low, q1, median, q3, whisker_high, round(notch_high, 3), outliers FROM b",
            &["build/figures/b.csv"]
        ),
        "5,1,2,3,4,4,4.404,1"
    );
    assert_eq!(folder.query("SELECT bin, count FROM h", &["build/figures/h.csv"]), "≤2,2;≤5,2;>5,1");
    assert_eq!(folder.query("SELECT y, low, high, n FROM r", &["build/figures/r.csv"]), "6,1,20,5");
    contains(&folder.read("build/figures/r.tex"), &["Not drawn: 1 row", "their mean, with their least and greatest"]);
}

fn figure(kind: &str, more: &str) -> String {
    format!("[figure.f]\nkind = \"{kind}\"\nfrom = \"runs\"\nx = \"x\"\ny = \"y\"\n{more}")
}

#[test]
fn a_series_that_lacks_shared_points_is_warned_of() {
    let whole = "s,x,status,y\na,1,ok,1\na,2,ok,2\na,3,ok,3\nb,1,ok,2\nb,3,ok,4\n";
    for kind in ["lines", "bars", "box"] {
        let recipe = figure(kind, "series = \"s\"");
        Folder::project(whole, &recipe).fails(&["build", "--strict"], &["missing-points", "b lacks x = 2"]);
        // A failure is counted in the note, and series with their own places share none.
        Folder::project(&format!("{whole}b,2,timeout,9\n"), &recipe).ok(&["build", "--strict"]);
        Folder::project("s,x,y\na,0,1\na,1.5,2\na,3.1,3\nb,0,2\nb,2.2,4\nb,4,5\n", &recipe).ok(&["build", "--strict"]);
    }
}

#[test]
fn categories_past_the_cap_are_warned_of() {
    let runs = format!("x,y\n{}", (1..=2001).map(|n| format!("c{n},{n}\n")).collect::<String>());
    for top in ["", "top = 3000"] {
        Folder::project(&runs, &figure("bars", top))
            .fails(&["build", "--strict"], &["shows 2000 of its 2001 categories"]);
    }
    Folder::project(&runs, &figure("bars", "top = 60")).ok(&["build", "--strict"]);
}

#[test]
fn negatives_on_a_log_axis_or_in_a_ratio_are_warned_of() {
    for kind in ["scatter", "lines", "bars", "box"] {
        let recipe = figure(kind, "log_y = true");
        Folder::project("x,y\n1,4\n2,-1\n", &recipe).fails(&["build", "--strict"], &["negative values"]);
        Folder::project("x,y\n1,4\n2,0\n", &recipe).ok(&["build", "--strict"]);
    }
    let recipe = "[compare.c]\nfrom = \"runs\"\ntool = \"s\"\nbenchmark = \"x\"\nmeasure = \"y\"\nbaseline = \"a\"";
    Folder::project("s,x,y\na,p,4\nb,p,-1\n", recipe).fails(&["build", "--strict"], &["`y` is negative", "b on p"]);
}

#[test]
fn names_that_would_collide_when_joined_stay_apart() {
    let runs = "a,b,p,q,time\nx y,z,1,,1\nx y,z,,1,2\nx,y z,1,,3\nx,y z,,1,4\n";
    let recipe = "[compare.c]\nfrom = \"runs\"\ntool = [\"a\", \"b\"]\nbenchmark = [\"p\", \"q\"]\nmeasure = \"time\"";
    assert_eq!(
        Folder::project(runs, recipe).query("SELECT tool, benchmark FROM c_runs ORDER BY value", &[]),
        "a=x y b=z,p=1;a=x y b=z,q=1;a=x b=y z,p=1;a=x b=y z,q=1"
    );
}
