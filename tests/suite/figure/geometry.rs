//! Where marks lie and what colour they have.

use crate::fixture::Folder;

fn built(runs: &str, keys: &str) -> Folder {
    let folder = Folder::project(runs, &format!("draw = 'pgfplots'\n[figure.f]\nfrom = 'runs'\n{keys}"));
    folder.ok(&["build", "--strict"]);
    folder
}

/// The points of a figure's `nth` plot, from the file that pgfplots reads.
fn points(folder: &Folder, nth: usize) -> Vec<[f64; 2]> {
    let mut points = Vec::new();
    for line in folder.read("build/figures/f.dat").lines().skip(1) {
        let numbers: Vec<f64> = line.split(' ').map(|number| number.parse().unwrap()).collect();
        if numbers[2 * nth].is_finite() {
            points.push([numbers[2 * nth], numbers[2 * nth + 1]]);
        }
    }
    assert!(points.len() > 1);
    points
}

#[test]
fn an_ideal_line_among_changes_scales_the_ratio() {
    let ideal = |relative: &str, falling: bool| {
        let keys = format!(
            "kind = 'lines'\nx = 'threads'\ny = 'time'\nrelative_to = {{ threads = 2 }}\nrelative = '{relative}'\n\
             layer = [{{ kind = 'ideal', falling = {falling} }}]"
        );
        let folder = built("threads,time\n2,80\n4,50\n8,30\n", &keys);
        let mut plots = [0, 1].map(|nth| points(&folder, nth)).into_iter();
        plots.find(|points| points.len() != 3).unwrap()
    };
    for [threads, percent] in ideal("inverse-change", false) {
        assert!((percent - (threads / 2.0 - 1.0) * 100.0).abs() < 0.1, "{percent} at {threads}");
    }
    for [threads, percent] in ideal("change", true) {
        assert!((percent - (2.0 / threads - 1.0) * 100.0).abs() < 0.1, "{percent} at {threads}");
    }
}

#[test]
fn bars_on_two_axes_stand_side_by_side() {
    let keys = "kind = 'bars'\nx = 'name'\ny = 'time'\nlayer = [{ kind = 'bars', y = 'memory', axis = 'right' }]";
    let folder = built("name,time,memory\na,1,20\n", keys);
    let mut edges = [0, 1].map(|nth| {
        let across = points(&folder, nth).into_iter().map(|[x, _]| x);
        [across.clone().fold(f64::MAX, f64::min), across.fold(f64::MIN, f64::max)]
    });
    edges.sort_by(|a, b| a[0].total_cmp(&b[0]));
    assert!(edges[0][1] <= edges[1][0] + 1e-9, "{edges:?}");
}

#[test]
fn diverging_colours_are_white_at_the_baseline_whatever_the_limits() {
    let keys = "draw = 'native'\nkind = 'heatmap'\nx = 'name'\ny = 'mode'\nvalue = 'time'\nrelative_to = 'base'\n\
                colors = 'diverging'\n";
    for limits in ["", "color_max = 2", "color_min = 0.5\ncolor_max = 20", "color_scale = 'log'"] {
        let folder = built("name,mode,time\na,base,2\na,slow,16\na,fast,1\n", &format!("{keys}{limits}"));
        let svg = folder.read("build/figures/f.svg");
        let first_cell = svg.lines().find(|line| line.starts_with("<g fill")).unwrap();
        assert!(first_cell.contains("#F4F4F0"), "{limits}: {first_cell}");
    }
}
