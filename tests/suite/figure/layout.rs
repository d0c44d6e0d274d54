//! Figures of every kind and size, of awkward names and values: no two texts overlap, and none leaves the page.
//! The texts are read back from report.html, which shows the scene of every other format.

use fastrand::Rng;
use regex::Regex;

use crate::fixture::Folder;

const NAMES: [&str; 12] = [
    "a",
    "Ours (with all optimisations)",
    "benchmarks/queue/threads=16/payload=small/result",
    "void kernel<float, 32>::run(std::vector<int> const&)",
    "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
    "two\nlines",
    "50% & $5 #1_{x}",
    "Müller ≤ µs",
    "中文",
    "-1",
    "jgpqy",
    "a b c d e f g h i j k l m n o p q r s t u v w x y z",
];

fn pick<T: Copy>(dice: &mut Rng, choices: &[T]) -> T {
    choices[dice.usize(..choices.len())]
}

fn names(dice: &mut Rng, count: usize) -> Vec<String> {
    let is_short = dice.bool();
    (0..count).map(|nth| format!("{}{nth}", if is_short { "n" } else { pick(dice, &NAMES) })).collect()
}

fn table(dice: &mut Rng) -> String {
    let counts = [[1, 2, 5, 13, 70], [1, 2, 3, 4, 15], [1, 1, 2, 3, 5]].map(|counts| pick(dice, &counts));
    let [categories, series, groups] = counts.map(|count| names(dice, count));
    let [offset, scale] = pick(
        dice,
        &[[0.0, 1.0], [4_200_000_101.0, 11.0], [-50.0, 100.0], [0.0, 1e-9], [0.0, 1e21], [7.0, 0.0], [-3.0, 1.0]],
    );
    let mut text = "name,series,part,status,x,end,y\n".to_owned();
    for _ in 0..(2 * categories.len() * series.len()).min(300) {
        let [name, series, group] = [&categories, &series, &groups].map(|names| &names[dice.usize(..names.len())]);
        let status = if dice.u8(..20) == 0 { "timeout" } else { "ok" };
        let x = offset + scale * f64::from(dice.u8(..12));
        let y = if dice.u8(..30) == 0 { 0.0 } else { offset + scale * 30f64.powf(dice.f64()) };
        text += &format!("\"{name}\",\"{series}\",\"{group}\",{status},{x},{},{y}\n", x + scale);
    }
    text
}

/// Each kind's keys, and keys that it may have as well.
const KINDS: [(&str, &[&str]); 12] = [
    (
        "kind = 'bars'\nx = 'name'\ny = 'y'\nseries = 'series'",
        &[
            "label = true",
            "inner_label = 'name'",
            "summary = 'mean'",
            "horizontal = false",
            "y_max = 5",
            "hatch = true",
        ],
    ),
    (
        "kind = 'bars'\nx = ['part', 'name']\ny = 'y'\nseries = 'series'\nstack = true",
        &["label = true", "total_label = true", "horizontal = true"],
    ),
    (
        "kind = 'lines'\nx = 'x'\ny = 'y'\nseries = 'series'",
        &["label = true", "y_scale = 'symlog'", "x_scale = 'log2'", LAYERS],
    ),
    (
        "kind = 'lines'\nx = 'name'\ny = 'y'",
        &["layer = [{ kind = 'bars', y = 'x', axis = 'right', label = true, name = 'Behind' }]"],
    ),
    (
        "kind = 'scatter'\nx = 'x'\ny = 'y'\nseries = 'series'",
        &["label = 'name'", "size = 'x'", "log_y = true", "diagonal = true", LAYERS],
    ),
    ("kind = 'box'\nx = 'name'\ny = 'y'\nseries = 'series'", &["log_y = true", "horizontal = false"]),
    ("kind = 'violin'\nx = ['part', 'series']\ny = 'y'", &["horizontal = true"]),
    ("kind = 'histogram'\nx = 'y'\nseries = 'series'", &["label = true", "bins = 40", "horizontal = false"]),
    (
        "kind = 'cdf'\nx = 'y'\nseries = 'series'",
        &["complement = true", "log_y = true", "x_ticks = [1, 1.001, 1.002, 3]"],
    ),
    (
        "kind = 'heatmap'\nx = 'name'\ny = ['part', 'series']\nvalue = 'y'",
        &["label = true", "color_label = 'A rather long title for a colour bar'"],
    ),
    ("kind = 'timeline'\nx = 'x'\nend = 'end'\ny = 'name'\nseries = 'series'", &[]),
    ("kind = 'COMPARED'", &[]),
];

const LAYERS: &str = "layer = [{ kind = 'rule', y = 'y', aggregate = 'max', label = 'Limit {}' }, { kind = 'fit', label = '{slope}' }, \
                      { kind = 'span', x = 'x', aggregate = 'median', label = 'The second half' }, { kind = 'text', x = 'x', y = 'y', label = '{}' }]";

fn figure(dice: &mut Rng, nth: usize) -> String {
    let (kind, options) = KINDS[nth % KINDS.len()];
    let mut keys =
        vec![format!("[figure.f{nth}]"), kind.replace("COMPARED", pick(dice, &["cactus", "profile", "scatter"]))];
    keys.push(format!("from = '{}'", if kind.contains("COMPARED") { "main" } else { "runs" }));
    keys.extend(options.iter().filter(|_| dice.bool()).map(ToString::to_string));
    keys.push(format!("width = '{}'", pick(dice, &["column", "column", "text", "slide", "120pt", "30cm"])));
    keys.push(format!(
        "legend = '{}'",
        pick(dice, &["auto", "auto", "above", "below", "right", "upper-left", "lower-right"])
    ));
    if !kind.contains("COMPARED") {
        keys.push("population = 'own'\nbetter = 'lower'\nrule = 'priority'".to_owned());
    }
    if !kind.contains("COMPARED") && dice.u8(..3) == 0 {
        keys.push(format!("panel = 'part'\nacross = {}\nshare = '{}'", dice.u8(1..5), pick(dice, &["x", "y", "both"])));
    }
    for key in ["x_label", "y_label"] {
        if dice.u8(..3) == 0 {
            keys.push(format!("{key} = {:?}", pick(dice, &NAMES)));
        }
    }
    if dice.u8(..6) == 0 {
        keys.push(format!("aspect = {}", pick(dice, &[0.2, 1.0, 2.0])));
    }
    keys.join("\n") + "\n"
}

type Corners = [[f64; 2]; 4];

/// Libertinus Serif's letters reach 0.70 above the baseline and 0.23 below. A text without a length counts 1 em.
fn corners(attributes: &str, patterns: &[Regex; 4]) -> Corners {
    let [size, length, place, turn] = patterns.each_ref().map(|pattern| pattern.captures(attributes));
    let number =
        |found: &Option<regex::Captures>, at: usize| found.as_ref().map(|found| found[at].parse::<f64>().unwrap());
    let size = number(&size, 1).unwrap();
    let length = number(&length, 1).unwrap_or(size);
    let before = ["\"start\"", "\"middle\"", "\"end\""].iter().position(|anchor| attributes.contains(anchor)).unwrap()
        as f64
        / 2.0;
    let [x, y] = [1, 2].map(|at| number(&place, at).unwrap());
    let (sin, cos) = number(&turn, 1).unwrap_or(0.0).to_radians().sin_cos();
    let [start, end, top, bottom] = [-before * length, (1.0 - before) * length, -0.7 * size, 0.23 * size];
    [[start, top], [end, top], [end, bottom], [start, bottom]]
        .map(|[along, down]| [x + along * cos - down * sin, y + along * sin + down * cos])
}

/// Two rectangles are apart if they are along one of their sides.
fn overlap(a: &Corners, b: &Corners) -> bool {
    [a, b].iter().flat_map(|corners| corners.windows(2).take(2)).all(|side| {
        let direction = [side[1][0] - side[0][0], side[1][1] - side[0][1]];
        let reach = |corners: &Corners| {
            let along = corners.map(|[x, y]| (x * direction[0] + y * direction[1]) / direction[0].hypot(direction[1]));
            [along.into_iter().fold(f64::MAX, f64::min), along.into_iter().fold(f64::MIN, f64::max)]
        };
        reach(a)[1].min(reach(b)[1]) - reach(a)[0].max(reach(b)[0]) > 0.02
    })
}

/// Gives how many texts it saw.
fn check(seed: u64) -> usize {
    let mut dice = Rng::with_seed(seed);
    let runs = table(&mut dice);
    let mut reader = csv::Reader::from_reader(runs.as_bytes());
    let tools: std::collections::HashSet<String> =
        reader.records().map(|record| record.unwrap()[1].to_owned()).collect();
    let mut recipe = "allow = ['pooled-setting', 'uneven-stack']\n[consolidate.results]\nfrom = 'runs'\nby = ['series', 'name']\npriority = ['ok', 'timeout']\n\
                      [compare.main]\nfrom = 'results'\ntool = 'series'\nbenchmark = 'name'\nmeasure = 'y'\nbetter = 'lower'\n"
        .to_owned();
    for nth in 0..KINDS.len() {
        let figure = figure(&mut dice, nth);
        // One tool cannot be set against another.
        recipe += &if tools.len() > 1 {
            figure
        } else {
            figure.replace("'scatter'\nfrom = 'main'", "'cactus'\nfrom = 'main'")
        };
    }
    recipe += &format!(
        "[figure.both]\nparts = ['f0', 'f8', 'f9']\nsubcaptions = [{:?}, 'b', 'c']\n",
        pick(&mut dice, &NAMES)
    );
    recipe += "[source.runs]\npath = 'runs.csv'\ntext = ['name', 'series', 'part']\n";
    let folder = Folder::with(&[("runs.csv", &runs), ("report.toml", &recipe)]);
    folder.ok(&["build"]);

    let patterns = ["font-size=\"(.*?)\"", "textLength=\"(.*?)\"", r"translate\((\S+) (\S+?)\)", r"rotate\((.*?)\)"]
        .map(|pattern| Regex::new(pattern).unwrap());
    let view = Regex::new("viewBox=\"0 0 (\\S+) (\\S+?)\"").unwrap();
    let mut seen = 0;
    for section in folder.read("build/report.html").split("<h3>") {
        for image in section.split("<figure ").skip(1) {
            let place = format!("seed {seed}, {}", section.split('<').next().unwrap());
            let size = [1, 2].map(|at| view.captures(image).unwrap()[at].parse::<f64>().unwrap());
            let elements = image.split("</svg>").next().unwrap().split("<text ").skip(1);
            let texts: Vec<(&str, Corners)> = elements.map(|element| (element, corners(element, &patterns))).collect();
            for (nth, (text, own)) in texts.iter().enumerate() {
                assert!(
                    own.iter().all(|&[x, y]| (0.0..=size[0]).contains(&x) && (0.0..=size[1]).contains(&y)),
                    "{place}: off the page: {text}"
                );
                let covered = texts[..nth].iter().find(|(_, others)| overlap(own, others));
                assert!(covered.is_none(), "{place}: {text} overlaps {covered:?}");
            }
            seen += texts.len();
        }
    }
    seen
}

#[test]
fn no_two_texts_overlap_and_none_leaves_the_page() {
    let seeds = std::env::var("LAYOUT_SEEDS").map_or(12, |count| count.parse().unwrap());
    assert!((0..seeds).map(check).sum::<usize>() > 1000);
}
