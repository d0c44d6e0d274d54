//! Files as people, Windows and spreadsheets save them.

use crate::fixture::Folder;
use crate::presets::campaign::{HERE, two_kernels};

const CLEAN: &str = "benchmark,status,time\n007,ok,1.5\n1e3,timeout,1234.25\n";
const SQL: &str = "SELECT benchmark, status = 'ok', time FROM runs";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Ways to save a table that has commas only between cells, and points only in numbers and `kernel.cu`.
fn resaved(clean: &str) -> Vec<Vec<u8>> {
    let (header, rows) = clean.split_once('\n').unwrap();
    let german = |delimiter: &str| clean.replace(',', delimiter).replace('.', ",").replace("kernel,cu", "kernel.cu");
    let each_line = |change: &dyn Fn(Vec<&str>) -> String| {
        clean.lines().map(|line| change(line.split(',').collect()) + "\n").collect::<String>()
    };
    let (first, rest) = rows.split_once('\n').unwrap();
    let texts = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.trim_end().to_owned(),
        german(";"),
        german("\t"),
        format!("sep=;\n{}", german(";")),
        format!(
            "{}\n{}",
            header.to_uppercase().replace(',', " , "),
            rows.replace(",ok,", ", OK ,").replace(",PASS,", ", pass ,")
        ),
        each_line(&|cells| cells.into_iter().rev().collect::<Vec<_>>().join(",") + ",extra"),
        each_line(&|cells| format!("\"{}\",,", cells.join("\",\""))),
        format!("Results of Monday, final\n\n{header}\n\n,,\n{rows},,\n"),
        format!("{header}\n{first}\n\u{feff}{header}\n{rest}"),
    ];
    texts.map(String::into_bytes).into_iter().chain([utf16(&clean.replace('\n', "\r\n"))]).collect()
}

#[test]
fn a_csv_file_gives_the_same_however_it_was_saved() {
    let folder = Folder::with(&[]);
    for bytes in resaved(CLEAN) {
        folder.write("r.csv", &bytes);
        assert_eq!(folder.query(SQL, &["r.csv"]), "007,1,1.5;1e3,0,1234.25", "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn so_does_a_timing_file_a_log_a_list_and_a_recipe() {
    let folder = two_kernels();
    let sql = "SELECT kernel, gv_status, gr_status, gr_time, gr_verifier, as_time FROM kernels ORDER BY 1";
    for bytes in resaved(&folder.read("c/gpurepair/r-1.csv")) {
        folder.write("c/gpurepair/r-1.csv", &bytes);
        assert_eq!(
            folder.query(sql, &HERE),
            "CUDA/a,PASS,UNCHANGED,2,0,3;CUDA/b,FAIL(6),PASS,8,1,5",
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
    folder.write("c/gpurepair/r-snapshot-1/CUDA/b/metrics.log", utf16("watch; verification; 10\r\n\r\nChanges;1;\r\n"));
    folder.write("c/manual/assertionerrors.csv", utf16("Kernel;;\r\n\"CUDA\\a\";;\r\n"));
    folder.write("c/autosync/a-1.csv", "\u{feff}../CUDA/a;3,5;1;0;\r\n;;;;\r\n\"../CUDA/b\";5;2;1;\r\n");
    folder.write("report.toml", utf16("preset = \"gpurepair\"\r\ndata = '.\\c'\r\n"));
    assert_eq!(folder.query(sql, &[]), "CUDA/a,FAIL(6)-ASSERT,PASS,2,0,3.5;CUDA/b,FAIL(6),PASS,8,1,5");
}

#[test]
fn what_is_unclear_is_refused_with_the_setting_that_settles_it() {
    let refusals: [(&[u8], &str, &str); 7] = [
        (b"name;time\na;1,234\n", "r.csv:2: `1,234` is ambiguous", "decimal = "),
        (b"name;time\na;1.5\nb;2,5\n", "r.csv:3", "also has decimal points"),
        (b"name,time\na,1\nb,TO\nc,TO\n", "r.csv:3: `time` holds numbers, but here the text `TO`", "unsolved = "),
        (b"name,time\nM\xfcller,1\n", "r.csv:2", "encoding"),
        (b"a,1,2\nb,3,4\n", "r.csv:1", "--format table"),
        (b"name,note\na,\"open\nb,x\n", "r.csv:2", "never closed"),
        (b"time,name,time\n1,a,2\n", "r.csv:1", "two columns are named `time`"),
    ];
    let folder = Folder::with(&[]);
    for (bytes, place, fix) in refusals {
        folder.write("r.csv", bytes);
        folder.fails(&["query", "SELECT * FROM runs", "r.csv"], &[place, fix]);
    }
    folder.write("r.csv", b"name;time\nM\xfcller;1,234\n");
    let settled =
        |mark| folder.query("SELECT name, time FROM runs", &["r.csv", "--decimal", mark, "--encoding", "windows-1252"]);
    assert_eq!([settled("comma"), settled("point")], ["Müller,1.234", "Müller,1234"]);
}

#[test]
fn a_last_row_of_totals_is_left_out_only_if_it_can_be_no_run() {
    let folder =
        Folder::with(&[("r.csv", &format!("{CLEAN}Total,,1235.75\n")), ("w.csv", "name,time\na,1\nTotal,1\n")]);
    folder
        .ok(&["query", "SELECT sum(time) FROM runs", "r.csv"])
        .says(&["left out (1 case): r.csv:4"])
        .prints(&["\n1235.75\n"]);
    assert_eq!(folder.query("SELECT count(*) FROM runs", &["w.csv"]), "2");
}

#[test]
fn a_wide_file_has_a_column_for_each_tool() {
    let recipe = "[source.runs]\npath = \"w.csv\"\nwide = { keep = \"name\" }\nmissing = \"NA\"\nunsolved = { 9999 = \
                  \"timeout\", MO = \"memout\" }";
    let folder = Folder::with(&[("report.toml", recipe), ("w.csv", "name,k+,k\na,1,9999.0\nb,MO,NA\n")]);
    assert_eq!(
        folder.query("SELECT name, tool, time, status, _line FROM runs", &[]),
        "a,k+,1,ok,2;a,k,,timeout,2;b,k+,,memout,3;b,k,,,3"
    );
}

#[test]
fn stray_files_and_outputs_are_never_runs() {
    let folder = Folder::with(&[
        ("report.toml", "[source.runs]\npath = \"**/*\"\nformat = \"csv\"\n[export.\"all.csv\"]\nfrom = \"runs\""),
        ("r/x.csv", CLEAN),
    ]);
    folder.replace("report.toml", "**/*", "**/*.csv*");
    for stray in
        ["r/._x.csv", "r/~$x.csv", "r/x.csv~", "r/x.csv.bak", "r/.DS_Store", "r/#x.csv#", "r/.ipynb_checkpoints/x.csv"]
    {
        folder.write(stray, CLEAN);
    }
    folder.ok(&["build"]);
    folder.ok(&["build", "--output", "other"]);
    assert_eq!(folder.query("SELECT count(*) FROM runs", &[]), "2");
}

#[test]
fn a_large_file_keeps_its_lines_when_split_among_threads() {
    let rows: String = (0..120_000).map(|n| format!("\"name, {n}\",{n}\n")).collect();
    let folder = Folder::with(&[("r.csv", &format!("name,x\n{rows}"))]);
    assert_eq!(
        folder.query("SELECT count(*), sum(_line = x + 2 AND name = 'name, ' || x) FROM runs", &["r.csv"]),
        "120000,120000"
    );
}
