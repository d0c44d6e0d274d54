use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use crate::fixture::{BINARY, Folder, RUNS, Run};
use crate::read::packed_files::{workbook_of_xml, zipped};

/// Runs benchtex with 1.5 GB of address space and a minute of processor time.
fn confined(folder: &Folder, arguments: &[&str]) -> Run {
    let script = ["-c", "ulimit -v 1500000; ulimit -t 60; exec \"$0\" \"$@\"", BINARY];
    Run::of(
        folder
            .program("sh", &[&script, arguments].concat())
            .envs([("BENCHTEX_QUERY_SECONDS", "0.3"), ("RAYON_NUM_THREADS", "2")]),
    )
}

#[test]
fn input_past_a_limit_is_refused() {
    let folder = Folder::with(&[
        ("line.csv", &format!("a\n{}", "x".repeat(5 << 20))),
        ("deep.json", &format!("{}1{}", "{\"a\":".repeat(100_000), "}".repeat(100_000))),
        ("deep.xml", &format!("<result>{}", "<a>".repeat(100_000))),
        ("wide.csv", &(0..3000).map(|column| format!("c{column},")).collect::<String>()),
    ]);
    std::fs::File::create(folder.path("huge.csv")).unwrap().set_len(20 << 30).unwrap();
    let mut member = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    std::io::Write::write_all(&mut member, &[b'\n'; 1 << 20]).unwrap();
    folder.write("bomb.csv.gz", member.finish().unwrap().repeat(4000));
    for (file, message) in [
        ("line.csv", "longer than 4 MiB"),
        ("deep.json", "64 deep"),
        ("deep.xml", "64 deep"),
        ("wide.csv", "1998 columns"),
        ("huge.csv", "512 MiB"),
        ("bomb.csv.gz", "512 MiB"),
    ] {
        confined(&folder, &["inspect", file]).exits(1).says(&[file, message]);
    }
}

#[test]
fn workbooks_and_archives_past_a_limit_are_refused() {
    let folder = Folder::with(&[]);
    let blanks = " ".repeat(129 << 20);
    folder.write("large.xlsx", workbook_of_xml(&[("S", blanks)]));
    let repeated = "<table:table table:name=\"S\"><table:table-row table:number-rows-repeated=\"1000000\"><table:table-cell \
                    table:number-columns-repeated=\"1000\" office:value-type=\"float\" office:value=\"1\"/>\
                    </table:table-row></table:table>";
    let kind = b"application/vnd.oasis.opendocument.spreadsheet";
    let members = [("mimetype", &kind[..]), ("META-INF/manifest.xml", b"<m/>"), ("content.xml", repeated.as_bytes())];
    folder.write("repeats.ods", zipped(&members));

    let mut header = tar::Header::new_gnu();
    header.set_path("r.csv").unwrap();
    header.set_size(3 << 30);
    header.set_cksum();
    folder.write("large.tar", header.as_bytes());
    std::fs::File::options().write(true).open(folder.path("large.tar")).unwrap().set_len(4 << 30).unwrap();
    for (file, message) in [("large.xlsx", "128 MiB"), ("repeats.ods", "4000000 cells"), ("large.tar", "the limit")] {
        confined(&folder, &["inspect", file]).exits(1).says(&[file, message]);
    }

    // A sheet is not held as a rectangle.
    let corners = "<row><c r=\"A1\"><v>1</v></c></row><row><c r=\"XFD1048576\"><v>2</v></c></row>";
    folder.write("corners.xlsx", workbook_of_xml(&[("S", corners.to_owned())]));
    confined(&folder, &["query", "SELECT max(_line) FROM runs", "corners.xlsx"]).exits(0).prints(&["1048576"]);
}

#[test]
fn an_endless_query_or_template_is_stopped() {
    let folder = Folder::project(RUNS, "templates = \"paper\"");
    confined(&folder, &["query", "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT count(*) FROM n"])
        .exits(1)
        .says(&["longer than 0.3 s"]);
    folder.write("paper/t.tex", format!("<@ for i in range(end=100000) @>{}<@ endfor @>", "x".repeat(10_000)));
    confined(&folder, &["build"]).exits(1).says(&["t.tex", "64 MiB"]);
    folder
        .write("paper/t.tex", "<@ for i in range(end=99999) @><@ for j in range(end=99999) @><@ endfor @><@ endfor @>");
    confined(&folder, &["build"]).exits(1).says(&["t.tex:1", "the limit"]);
}

#[test]
fn loops_pipes_and_odd_names_get_a_message() {
    let folder = Folder::with(&[("report.toml", "[source.runs]\npath = \"r/**/*.csv\""), ("r/a.csv", RUNS)]);
    symlink("..", folder.path("r/up")).unwrap();
    symlink("self", folder.path("r/self")).unwrap();
    folder.replace("report.toml", "r/**/*.csv", "**/*.csv");
    folder.ok(&["query", "SELECT count(*) FROM runs"]).says(&["link loops"]).prints(&["\n11\n"]);
    if std::fs::write(folder.path("r").join(std::ffi::OsStr::from_bytes(b"\xff.csv")), RUNS).is_ok() {
        folder.ok(&["query", "SELECT count(*) FROM runs"]).says(&["not UTF-8"]).prints(&["\n22\n"]);
    }
    Run::of(&mut folder.program("mkfifo", &["r/pipe.csv"])).exits(0);
    folder.fails(&["build"], &["r/pipe.csv", "not a regular file"]);
}

#[test]
fn an_unreadable_folder_is_an_error() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    let folder = Folder::with(&[("r/a.csv", RUNS), ("r/closed/b.csv", RUNS)]);
    std::fs::copy(BINARY, folder.path("benchtex")).unwrap();
    let allow =
        |name: &str, mode| std::fs::set_permissions(folder.path(name), std::fs::Permissions::from_mode(mode)).unwrap();
    allow("", 0o755);
    allow("r/closed", 0);
    // The pause lets processes forked by other tests let go of the copy, which could not be run before.
    let mut command = folder.program("sh", &["-c", "sleep 0.2; exec ./benchtex inspect r"]);
    if rustix::process::geteuid().is_root() {
        command.uid(65534);
    }
    let run = Run::of(&mut command);
    allow("r/closed", 0o755);
    run.exits(1).says(&["r/closed: cannot list it"]);
}
