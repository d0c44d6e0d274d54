use std::os::unix::fs::symlink;
use std::process::Stdio;

use crate::fixture::{BINARY, Folder, RUNS, Run, eventually};

const TABLE: &str = "[table.t]\nfrom = \"runs\"\n";

#[test]
fn a_hand_edit_is_neither_overwritten_nor_deleted() {
    let folder = Folder::project(RUNS, TABLE);
    folder.ok(&["build"]);
    folder.write("build/values.tex", folder.read("build/values.tex").replace('\n', "\r\n"));
    folder.ok(&["build", "--check"]);
    folder.write("build/tables/t.tex", "mine");
    folder.write("build/notes.txt", "mine too");
    folder.fails(&["build", "--check"], &["edited by hand: build/tables/t.tex"]);
    folder.fails(&["build"], &["build/tables/t.tex: this output was edited by hand", "--force"]);
    folder.ok(&["build", "--force"]);
    assert_eq!(folder.read("build/.benchtex/replaced/tables/t.tex"), "mine");

    folder.write("build/tables/t.tex", "mine again");
    folder.replace("report.toml", TABLE, "");
    folder.ok(&["build"]).says(&["no longer made"]);
    assert!(!folder.path("build/tables/t.csv").exists());
    assert_eq!([folder.read("build/tables/t.tex"), folder.read("build/notes.txt")], ["mine again", "mine too"]);
}

#[test]
fn a_recipe_writes_nowhere_else_and_only_selects() {
    let export = |path: &str| format!("[export.'{path}']\nfrom = \"runs\"");
    let view = |sql: &str| format!("[view.v]\nsql = \"{sql}\"");
    let refused = [
        (export("../x.csv"), "no plain path"),
        (export("/x.csv"), "no plain path"),
        (export(".benchtex/lock"), "no plain path"),
        (export("{tool}/x.csv"), "no plain path"),
        (format!("output = \".\"\n{}", export("runs.csv")), "is an input"),
        ("output = \"../elsewhere\"".to_owned(), "--output"),
        ("output = \".git\"".to_owned(), "--output"),
        ("templates = { from = \".\", to = \"..\" }".to_owned(), "no plain path"),
        ("[table.'../t']\nfrom = \"runs\"".to_owned(), "only letters"),
        (view("ATTACH 'x.db' AS x"), "only SELECT"),
        (view("VACUUM INTO 'x.db'"), "only SELECT"),
        (view("PRAGMA temp_store = FILE"), "only SELECT"),
        (view("SELECT load_extension('x')"), "only SELECT"),
        (view("SELECT 1; SELECT 2"), "only one statement"),
    ];
    for (recipe, message) in refused {
        let folder = Folder::with(&[
            ("p/runs.csv", "tool\n..\n"),
            ("p/report.toml", &format!("{recipe}\n[source.runs]\npath = \"runs.csv\"")),
        ]);
        Run::of(folder.program(BINARY, &["build"]).current_dir(folder.path("p"))).exits(1).says(&[message]);
        assert!(
            folder.snapshot("").iter().all(|(path, (bytes, _))| bytes.is_empty()
                || path.ends_with("runs.csv")
                || path.ends_with("report.toml"))
        );
    }
}

#[test]
fn neither_a_link_nor_a_manifest_leads_out_of_the_output() {
    let folder = Folder::project(RUNS, TABLE);
    folder.write("outside/kept.pdf", "");
    folder.write(
        "build/.benchtex/manifest.json",
        r#"{"files": {"../outside/kept.pdf": ["2d06800538d394c2"]}, "compiled": {"../outside/kept.pdf": "x"}}"#,
    );
    symlink("../outside", folder.path("build/tables")).unwrap();
    folder.fails(&["build"], &["leads out of the output folder"]);
    std::fs::remove_file(folder.path("build/tables")).unwrap();
    symlink("../outside/kept.pdf", folder.path("build/values.tex")).unwrap();
    folder.ok(&["build"]);
    assert_eq!((folder.snapshot("outside").len(), folder.read("outside/kept.pdf")), (1, String::new()));
}

/// A project of many outputs, each of which holds the parameter `n`.
fn many_outputs() -> Folder {
    let rows: String = (0..150).map(|row| format!("t{row}\n")).collect();
    Folder::project(
        &format!("tool\n{rows}"),
        "[params]\nn = 0\n[view.v]\nsql = \"SELECT tool, val('n') AS n FROM runs\"\n[export.\"e/{tool}.csv\"]\nfrom = \
         \"v\"\nheaders = \"n\"",
    )
}

fn versions(folder: &Folder) -> std::collections::BTreeSet<String> {
    folder.snapshot("build/e").into_values().map(|(bytes, _)| String::from_utf8(bytes).unwrap()).collect()
}

/// Kills a build once `is_under_way`. It is stopped and looked at in steps, so it cannot run on unseen after the look.
fn kill_when(folder: &Folder, setting: &str, is_under_way: impl Fn() -> bool) {
    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};
    let mut child = folder.program(BINARY, &["build", "--set", setting]).stderr(Stdio::null()).spawn().unwrap();
    let pid = Pid::from_child(&child);
    loop {
        kill_process(pid, Signal::STOP).unwrap();
        let state =
            waitid(WaitId::Pid(pid), WaitIdOptions::STOPPED | WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).unwrap();
        if !state.unwrap().stopped() || is_under_way() {
            break;
        }
        kill_process(pid, Signal::CONT).unwrap();
        std::thread::sleep(std::time::Duration::from_micros(100));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
}

#[test]
fn after_a_kill_every_output_is_whole_and_the_next_build_heals() {
    let folder = many_outputs();
    folder.ok(&["build"]);
    let is_staging = || folder.path("build/.benchtex/staging/3").exists();
    let is_replacing = || folder.read("build/e/t0.csv") != folder.read("build/e/t149.csv");
    let mut n = 0;
    for (phase, is_under_way) in [("staging", &is_staging as &dyn Fn() -> bool), ("replacing", &is_replacing)] {
        // What a killed build leaves proves where it was. One that got past that phase is tried again.
        eventually(&format!("a build is killed while {phase}"), || {
            n += 1;
            kill_when(&folder, &format!("n={n}"), is_under_way);
            is_under_way()
        });
        assert_eq!(folder.snapshot("build/e").len(), 150);
        assert!(versions(&folder).iter().all(|text| (0..=n).any(|n| *text == format!("n\n{n}\n"))));

        assert!(!folder.ok(&["build"]).stderr.contains("warning"));
        assert_eq!(versions(&folder), ["n\n0\n".to_owned()].into());
        assert!(!is_under_way());
    }
}

#[test]
fn a_failed_write_changes_no_output() {
    let folder = many_outputs();
    folder.ok(&["build"]);
    // A limit on the size of files stands in for a full disk.
    Run::of(&mut folder.program("sh", &["-c", "trap '' XFSZ; ulimit -f 4; exec \"$0\" build --set n=1", BINARY]))
        .exits(1)
        .says(&["cannot write"]);
    folder.ok(&["build", "--check"]);
}

#[test]
fn builds_at_once_do_not_mix() {
    let folder = many_outputs();
    let builds = ["n=1", "n=2", "n=3"]
        .map(|setting| folder.program(BINARY, &["build", "--set", setting]).stderr(Stdio::null()).spawn().unwrap());
    assert!(builds.map(|mut build| build.wait().unwrap().success()) == [true; 3]);
    assert_eq!(versions(&folder).len(), 1);
}

#[test]
fn watch_sees_new_folders_and_survives_errors() {
    let folder = Folder::with(&[
        ("report.toml", "templates = \"paper\"\n[source.runs]\npath = \"r/*/x.csv\"\n[set.n]\nfrom = \"runs\""),
        ("paper/n.txt", "@@n@@"),
        ("r/1/x.csv", "a,b\n1,2\n"),
    ]);
    let log = std::fs::File::create(folder.path(".log")).unwrap();
    let _watching = Watching(folder.program(BINARY, &["build", "--watch"]).stderr(log).spawn().unwrap());
    let shows = |text: &str| {
        eventually(text, || std::fs::read_to_string(folder.path("build/n.txt")).is_ok_and(|found| found == text))
    };
    shows("1");
    folder.write("r/2/x.csv", "a,b\n1,2\n3");
    eventually("the half-written file is reported", || folder.read(".log").contains("x.csv:3"));
    folder.write("r/2/x.csv", "a,b\n1,2\n3,4\n");
    shows("3");
    folder.replace("report.toml", "from = ", "form = ");
    eventually("the recipe's mistake is reported", || folder.read(".log").contains("`form`"));
    folder.replace("report.toml", "form = ", "where = \"a = 1\"\nfrom = ");
    shows("2");
    folder.write("paper/n.txt", "n = @@n@@");
    shows("n = 2");
    folder.write("r/v1.2/x.csv", "a,b\n1,2\n");
    shows("n = 3");
    std::fs::rename(folder.path("r/v1.2"), folder.path(".gone")).unwrap();
    shows("n = 2");
}

struct Watching(std::process::Child);

impl Drop for Watching {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn watch_sees_a_new_run_folder_and_a_hidden_file_in_one() {
    let keys =
        "folder = 'r/{run}'\nfiles.c = '.cfg/c.yaml'\n[export.'runs.csv']\nfrom = 'runs'\nheaders = ['c_n', 'status']";
    let folder = Folder::source(&[("r/1/.cfg/c.yaml", "n: 1\n")], keys);
    let log = std::fs::File::create(folder.path(".log")).unwrap();
    let _watching = Watching(folder.program(BINARY, &["build", "--watch"]).stderr(log).spawn().unwrap());
    let shows = |row: &str| {
        eventually(row, || std::fs::read_to_string(folder.path("build/runs.csv")).is_ok_and(|text| text.contains(row)));
    };
    shows("1,ok");
    folder.write("r/2/stdout.txt", "working");
    shows(",missing");
    folder.write("r/1/.cfg/c.yaml", "n: 5\n");
    shows("5,ok");
}

#[test]
fn watch_follows_links_and_ignores_its_own_messages() {
    let folder = Folder::with(&[
        (
            "p/report.toml",
            "templates = \"paper\"\n[source.runs]\npath = \".\"\nformat = \"csv\"\n[set.n]\nfrom = \"runs\"",
        ),
        ("p/paper/n.dat", "@@n@@"),
        ("far/x.csv", "a,b\n1,2\n"),
        ("away/y.csv", "a,b\n1,2\n"),
    ]);
    symlink("../far/x.csv", folder.path("p/x.csv")).unwrap();
    symlink("../away", folder.path("p/more")).unwrap();
    let log = std::fs::File::create(folder.path("p/paper/watch.log")).unwrap();
    let _watching = Watching(folder.program(BINARY, &["build", "p", "--watch"]).stderr(log).spawn().unwrap());
    let builds = || folder.read("p/paper/watch.log").matches("Watching for changes").count();
    let shows = |text: &str| {
        eventually(text, || std::fs::read_to_string(folder.path("p/build/n.dat")).is_ok_and(|found| found == text));
    };
    shows("2");
    folder.write("far/x.csv", "a,b\n1,2\n3,4\n");
    shows("3");
    folder.write("away/y.csv", "a,b\n1,2\n3,4\n");
    shows("4");

    // A build that set off the next would never let the count rest.
    eventually("the builds come to rest", || {
        let before = builds();
        folder.write("p/notes.log", "as `tee` would write it");
        std::thread::sleep(std::time::Duration::from_secs(1));
        builds() == before
    });
}

#[test]
fn watch_gives_the_bytes_of_a_fresh_build_after_any_change() {
    let figures = "draw = 'native'\n[figure.a]\nkind = 'bars'\nfrom = 'runs'\nx = 'tool'\ny = 'time'\n\
                   [figure.b]\nkind = 'lines'\nfrom = 'runs'\nx = 'size'\ny = 'time'\nseries = 'tool'\n";
    let folder = Folder::project("tool,size,time\nx,1,10\nx,2,20\ny,1,30\ny,2,45\n", figures);
    let log = std::fs::File::create(folder.path(".log")).unwrap();
    let _watching = Watching(folder.program(BINARY, &["build", "--watch"]).stderr(log).spawn().unwrap());
    let is_current = || folder.run(&["build", "--check"]).status == Some(0);
    eventually("the first build", is_current);
    for (file, old, new) in [
        ("runs.csv", "x,2,20", "x,2,21"),
        ("report.toml", "y = 'time'\nseries", "y = 'time'\ny_label.text = 'T'\nseries"),
        ("report.toml", "'T'", "'T'\ny_label.tex = '$T$'"),
        ("report.toml", "[figure.a]", "order = ['y']\n[figure.a]"),
        ("report.toml", "draw =", "tex_root = 'build'\ndraw ="),
        ("report.toml", "draw =", "backends = ['typst']\ndraw ="),
    ] {
        folder.replace(file, old, new);
        eventually(new, is_current);
    }
}

#[test]
fn a_csv_file_too_large_to_hold_is_written_whole_and_known_again() {
    let lines: String = (0..110_000).map(|row| format!("{row},1,2,3,4,5,6,7,8,x{}\n", row % 7)).collect();
    let runs = format!("a,b,c,d,e,f,g,h,i,j\n{lines}");
    let headers = "['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j']";
    let folder = Folder::project(&runs, &format!("[export.'all.csv']\nfrom = 'runs'\nheaders = {headers}"));
    folder.ok(&["build"]);
    assert!(folder.read("build/all.csv") == runs);
    folder.ok(&["build", "--check"]);
    folder.replace("runs.csv", "\n109999,1,", "\n109999,9,");
    folder.fails(&["build", "--check"], &["stale: build/all.csv"]);
}

#[test]
fn watch_writes_nothing_while_the_page_is_edited_by_hand() {
    let folder = Folder::project("a\n1\n", "[set.n]\nfrom = 'runs'");
    folder.ok(&["build"]);
    let values = folder.read("build/values.tex");
    folder.write("build/report.html", "mine");
    folder.write("runs.csv", "a\n1\n2\n");
    let log = std::fs::File::create(folder.path(".log")).unwrap();
    let _watching = Watching(folder.program(BINARY, &["build", "--watch"]).stderr(log).spawn().unwrap());
    eventually("the refusal", || folder.read(".log").contains("edited by hand"));
    assert_eq!(folder.read("build/values.tex"), values);
}
