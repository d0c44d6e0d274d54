//! SQL gives what plain SQLite gives, and says so where that is not what it seems.

use crate::fixture::Folder;

const NUMBERS: &str = "name,part,whole\na,1,4\nb,6,3\nc,7,2\n";

fn messages(sql: &str) -> String {
    Folder::with(&[("r.csv", NUMBERS)]).ok(&["query", sql, "r.csv"]).stderr
}

#[test]
fn a_dropped_remainder_is_warned_of() {
    let truncating = [
        ("SELECT 100 * part / whole FROM r WHERE name = 'c' AND part / whole = 3", "part / whole"),
        ("SELECT count(*) FROM r WHERE part / whole > 0", "part / whole"),
        ("SELECT 8 / 2, sum(part)/count(*) FROM r", "sum(part) / count(*)"),
        ("SELECT part / 1e3, part / 0x1e FROM r", "part / 0x1e"),
        ("SELECT name || (part / 2) FROM r", "part / 2"),
    ];
    for (sql, culprit) in truncating {
        crate::fixture::contains(&messages(sql), &["truncated-division", culprit, "div(a, b)"]);
    }
    let exact = [
        "SELECT part * 1.0 / whole, part / 2.0, div(part, whole) FROM r",
        "SELECT (part / whole) || ' times' FROM r WHERE name = 'b'",
        "SELECT 'a/b' /* 1 / 2 */, CAST(part / whole AS INTEGER) FROM r -- 1 / 2",
        "SELECT name FROM r LIMIT 3 / 2",
    ];
    for sql in exact {
        assert_eq!(messages(sql), "", "{sql}");
    }
    let folder = Folder::with(&[("r.csv", NUMBERS)]);
    assert_eq!(
        folder.query("SELECT div(7, 2), div(-7, 2), div(7.5, 2), div(1, 0), div(NULL, 2)", &["r.csv"]),
        "3,-3,3,,"
    );
}

#[test]
fn in_agrees_with_plain_sqlite() {
    let a = "id,name,status\n1,x,ok\n2,X,timeout\n2,y,ok\n,z,timeout\n";
    let b = "code,label,status\n02,x,OK\n2,Y,TIMEOUT\nq,,OK\n";
    let folder = Folder::with(&[("a.csv", a), ("b.csv", b)]);
    let plain = rusqlite::Connection::open_in_memory().unwrap();
    plain
        .execute_batch(
            "CREATE TABLE a(id INTEGER, name TEXT, status TEXT COLLATE NOCASE);
             CREATE TABLE b(code TEXT, label TEXT, status TEXT COLLATE NOCASE);
             INSERT INTO a VALUES (1, 'x', 'ok'), (2, 'X', 'timeout'), (2, 'y', 'ok'), (NULL, 'z', 'timeout');
             INSERT INTO b VALUES ('02', 'x', 'OK'), ('2', 'Y', 'TIMEOUT'), ('q', NULL, 'OK');",
        )
        .unwrap();
    let conditions = [
        "a WHERE (name, status) IN (VALUES ('X', 'TIMEOUT'), ('y', 'OK'))",
        "a WHERE (status, name) IN (SELECT status, label FROM b)",
        "a WHERE (name, id) IN (SELECT label COLLATE NOCASE, code FROM b)",
        "a WHERE name IN (SELECT label COLLATE NOCASE FROM b)",
        "a WHERE name COLLATE NOCASE IN ('x', 'Z')",
        "a WHERE id IN (2, '2', 2.0, '02')",
        "a WHERE id IN (SELECT code FROM b)",
        "b WHERE code IN (SELECT id FROM a)",
        "b WHERE code IN (2, 'q')",
        "a WHERE name NOT IN (SELECT label FROM b) OR NOT id IN (1)",
        "a WHERE (id IN (1, NULL)) IS NULL",
        "a WHERE id IN (1) + 1 = 2",
        "a WHERE id = 2 OR id = '1'",
        "a JOIN b ON (a.id, a.status) IN (VALUES (b.code, b.status))",
    ];
    for condition in conditions {
        let sql = format!("SELECT count(*) FROM {condition}");
        let expected: i64 = plain.query_row(&sql, [], |row| row.get(0)).unwrap();
        assert_eq!(folder.query(&sql, &["a.csv", "b.csv", "--text", "code"]), expected.to_string(), "{sql}");
    }
    folder.ok(&["query", "SELECT id IN (1), sum(id IN (2)) FROM a", "a.csv"]).prints(&["id IN (1),sum(id IN (2))\n"]);
}

#[test]
fn statistics_are_window_functions() {
    let folder = Folder::with(&[("r.csv", "g,x\na,1\na,\na,9\na,5\nb,4\n")]);
    let sql = "SELECT median(x) OVER (PARTITION BY g), mean(x) OVER last, quantile(x, 1) OVER last FROM r \
               WINDOW last AS (ORDER BY _line ROWS 1 PRECEDING) ORDER BY _line";
    assert_eq!(folder.query(sql, &["r.csv"]), "5,1,1;5,1,1;5,9,9;5,7,9;4,4.5,5");
}

#[test]
fn equal_values_average_to_that_value() {
    for value in ["0.1", "0.7", "3.3", "1234.567"] {
        let runs = format!("tool,time\n{}", format!("a,{value}\n").repeat(3));
        let averages =
            "avg(time), mean(time), median(time), geomean(time), ci_low(time), geomean_ci_high(time), stddev(time)";
        assert_eq!(
            Folder::project(&runs, "").query(&format!("SELECT {averages} FROM runs"), &[]),
            format!("{value},").repeat(6) + "0"
        );
        for average in ["mean", "median", "geomean"] {
            let recipe = format!("[consolidate.r]\nfrom = \"runs\"\nby = \"tool\"\naverage = \"{average}\"");
            assert_eq!(Folder::project(&runs, &recipe).query("SELECT time FROM r", &[]), value, "{average}");
        }
    }
}

#[test]
fn the_clock_is_refused_and_dates_are_not() {
    let folder = Folder::with(&[("r.csv", NUMBERS)]);
    for call in [
        "date('now')",
        "datetime()",
        "strftime('%Y')",
        "CURRENT_TIMESTAMP",
        "julianday('N' || 'OW')",
        "unixepoch('subsec')",
    ] {
        folder.fails(&["query", &format!("SELECT {call}"), "r.csv"], &["would read the clock"]);
    }
    assert_eq!(
        folder.query("SELECT date('2024-02-28', '+2 days'), strftime('%Y', 0, 'unixepoch'), 'now'", &["r.csv"]),
        "2024-03-01,1970,now"
    );
}

#[test]
fn order_by_and_rounding_are_understood() {
    let view = |sql: &str| format!("[view.v]\nkey = \"name\"\nsql = \"{sql}\"\n[table.t]\nfrom = \"v\"\ntop = 1");
    for (sql, first) in [
        ("SELECT name, part FROM runs ORDER /**/ BY part DESC", "c,7"),
        ("SELECT name, part FROM runs GROUP BY -part -- order by", "a,1"),
    ] {
        let folder = Folder::project(NUMBERS, &view(sql));
        folder.ok(&["build"]);
        assert_eq!(folder.read("build/tables/t.csv"), format!("name,part\n{first}\n"));
    }
    let even = Folder::project(NUMBERS, "rounding = \"half-even\"");
    assert_eq!(even.query("SELECT decimals(2.5, 0), digits(12.5, 2)", &[]), "2,12");
}

#[test]
fn a_quotient_of_unlike_units_is_in_doubt() {
    let of = |is: &str| {
        Folder::project("benchmark,old_s,new_ms\na,3.0,1500\n", &format!("[value.v]\nfrom = 'runs'\nis = {is:?}"))
    };
    for (is, expected) in [
        ("geomean(old_s / new_ms)", "2"),
        ("round(100.0 * sum(old_s) / sum(new_ms), 1)", "200"),
        ("mean(old_s) / mean(new_ms)", "2"),
        ("mean(CASE WHEN new_ms > 10 THEN old_s / new_ms END)", "2"),
        ("mean(iif(benchmark = 'a', old_s / max(new_ms, 0.001), NULL))", "2"),
        ("mean(old_s / (new_ms + new_ms))", "1"),
    ] {
        of(is).fails(&["build"], &["unlike-units", "`1000.0 *`"]);
        assert_eq!(of(&is.replace("old_s", "1000.0 * old_s")).shown("v", &[]), expected, "{is}");
    }
    for is in [
        "mean(old_s / (new_ms * 1000))",
        "mean(old_s / new_ms / 1000)",
        "mean(old_s / new_ms) * 60",
        "mean(1024 * old_s / new_ms)",
        "mean(old_s * pow(10, -3) / new_ms)",
        "mean(pow(old_s / new_ms, 2))",
    ] {
        of(is).fails(&["build"], &["unlike-units"]);
    }
    for is in ["mean(old_s / (new_ms / 1e3))", "sum(old_s) / sum(1e-3 * new_ms)", "mean(old_s / new_ms) * 1000"] {
        assert_eq!(of(is).shown("v", &[]), "2");
    }
    let table = "[table.t]\nfrom = 'w'\nrows = ['benchmark']\ncolumns =";
    let values = |unit: &str| {
        format!(
            "[value.a]\nfrom = 'runs'\nis = 'sum(old_s)'\n[value.b]\nfrom = 'runs'\nis = 'sum(new_ms)'\n{unit}\n\
             [value.v]\nis = \"val('a') / val('b')\""
        )
    };
    assert_eq!(Folder::project("benchmark,old_s,new_ms\na,3.0,1500\n", &values("unit = 's'")).shown("v", &[]), "2");
    let converted = values("").replace("val('b')", "val('b') * 1000");
    assert_eq!(Folder::project("benchmark,old_s,new_ms\na,3.0,1500\n", &converted).shown("v", &[]), "2");
    let beside_a_call =
        values("").replace("is = \"val('a') / val('b')", "from = 'runs'\nis = \"val('a') / sum(new_ms)");
    let converted = beside_a_call.replace(" / ", " * 1000.0 / ");
    assert_eq!(Folder::project("benchmark,old_s,new_ms\na,3.0,1500\n", &converted).shown("v", &[]), "2");
    for sections in [
        beside_a_call,
        values("").replace("sum(", "min("),
        values(""),
        values("").replace("val('b')", "val('b') / 1000"),
        values("unit = 's'").replace("'sum(old_s)'", "'sum(old_s) * 1000'\nunit = 'ms'"),
        "[value.v]\nfrom = 'runs'\nis = 'count(*)'\nwhere = 'new_ms > 0 AND old_s / new_ms > 1.5'".to_owned(),
        format!("[view.w]\nsql = 'SELECT * FROM runs'\n{table} ['old_s / new_ms']"),
        format!("[view.w]\nsql = 'SELECT *, old_s / new_ms AS gain FROM runs'\n{table} ['gain']"),
    ] {
        Folder::project("benchmark,old_s,new_ms\na,3.0,1500\n", &sections).fails(&["build"], &["unlike-units"]);
    }
}
