use crate::fixture::Folder;

const PAIRS: &str = "a,b\n12.1,11.0\n14.3,15.0\n9.8,8.1\n20.5,17.2\n11.0,11.0\n15.2,12.9\n13.3,12.2\n18.9,15.5\n10.4,\
                     10.9\n16.6,13.0\n,3\n";

fn numbers(sql: &str) -> Vec<f64> {
    Folder::with(&[("p.csv", PAIRS)]).query(sql, &["p.csv"]).split(',').map(|number| number.parse().unwrap()).collect()
}

#[test]
fn functions_agree_with_numpy_and_scipy() {
    let expected = [
        ("median(a)", 13.8),
        ("quantile(a, 0.9)", 19.06),
        ("stddev(a)", 3.617995147714945),
        ("geomean(a)", 13.809541166134434),
        ("ci_low(a)", 11.621842185313762),
        ("ci_high(a)", 16.798157814686242),
        ("geomean_ci_low(a, 0.9)", 11.93884354),
        ("wilcoxon_w(a, b)", 3.0),
        // Of the 512 patterns of signs, 4 give a rank sum of 3 or less, as ranks 3 and 4 are tied.
        ("wilcoxon_p(a, b)", 8.0 / 512.0),
    ];
    for (call, value) in expected {
        let found = numbers(&format!("SELECT {call} FROM p"))[0];
        assert!((found / value - 1.0).abs() < 1e-8, "{call} is {found}");
    }
    let samples = "SELECT a AS x, 1 AS first FROM p UNION ALL SELECT b, 0 FROM p WHERE a";
    let found = numbers(&format!("SELECT mann_whitney_u(x, first), mann_whitney_p(x, first) FROM ({samples})"));
    assert!(found[0] == 60.0 && (found[1] - 0.4805256662841802).abs() < 1e-9, "{found:?}");
}

#[test]
fn the_bootstrap_is_seeded_and_ignores_row_order() {
    let interval = |seed: u32, order: &str| {
        numbers(&format!(
            "SELECT ci_low(a, 0.95, 'bootstrap', {seed}), ci_high(a, 0.95, 'bootstrap', {seed}) FROM (SELECT a FROM p \
             ORDER BY {order})"
        ))
    };
    let found = interval(1, "a");
    // scipy's percentile interval from 99,999 resamples is 12.16 to 16.40.
    assert!((found[0] - 12.16).abs() < 0.2 && (found[1] - 16.4).abs() < 0.2, "{found:?}");
    assert_eq!(found, interval(1, "b"));
    assert_ne!(found, interval(2, "a"));
}

#[test]
fn what_is_not_defined_is_null_or_an_error() {
    let folder = Folder::with(&[("p.csv", "name,x\na,2\nb,8\nc,\n")]);
    assert_eq!(
        folder.query(
            "SELECT geomean(x), count(x), stddev(x) FILTER (WHERE x = 2), median(x) FILTER (WHERE 0) FROM p",
            &["p.csv"]
        ),
        "4,2,,"
    );
    folder.fails(&["query", "SELECT geomean(x - 2) FROM p", "p.csv"], &["geomean() needs numbers above 0"]);
    folder.fails(&["query", "SELECT median(name) FROM p", "p.csv"], &["got the text `a`"]);
}
