//! A scratch folder in which to run benchtex.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

pub const BINARY: &str = env!("CARGO_BIN_EXE_benchtex");

pub struct Folder(tempfile::TempDir);

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

#[track_caller]
pub fn contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

#[track_caller]
#[cfg_attr(not(unix), expect(dead_code, reason = "only the tests for Unix wait"))]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        contains(&with_places_in_line(&self.stderr), parts);
        self
    }

    #[track_caller]
    pub fn prints(self, parts: &[&str]) -> Self {
        contains(&self.stdout, parts);
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("benchtex").tempdir().unwrap());
        for (name, text) in files.iter() {
            folder.write(name, text);
        }
        folder
    }

    /// `runs.csv`, and a recipe that reads it as `runs` and goes on with `sections`.
    pub fn project(runs: &str, sections: &str) -> Self {
        Self::with(&[("runs.csv", runs), ("report.toml", &format!("{sections}\n[source.runs]\npath = \"runs.csv\"\n"))])
    }

    /// Some files, and a recipe with the source `runs` that has these keys.
    pub fn source(files: &[(&str, &str)], keys: &str) -> Self {
        let folder = Self::with(files);
        folder.write("report.toml", format!("[source.runs]\n{keys}\n"));
        folder
    }

    /// Some columns of `runs`, as `query` gives them. There must be no warning.
    #[track_caller]
    pub fn quietly(&self, columns: &str) -> String {
        let run = self.ok(&["query", &format!("SELECT {columns} FROM runs")]);
        assert_eq!(run.stderr, "");
        run.stdout.lines().skip(1).collect::<Vec<_>>().join(";")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        contains(&self.read(name), &[old]);
        self.write(name, self.read(name).replace(old, new));
    }

    /// Copies a folder of the repository.
    pub fn copy(&self, from: &str, to: &str) {
        let from = Path::new(env!("CARGO_MANIFEST_DIR")).join(from);
        for file in walkdir::WalkDir::new(&from).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            self.write(
                &format!("{to}/{}", file.path().strip_prefix(&from).unwrap().display()),
                fs::read(file.path()).unwrap(),
            );
        }
    }

    /// Every file under `name`, with its bytes and when it was written.
    pub fn snapshot(&self, name: &str) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime)> {
        let files =
            walkdir::WalkDir::new(self.path(name)).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let state = |path: &Path| (fs::read(path).unwrap(), path.metadata().unwrap().modified().unwrap());
        files.map(|file| (file.path().strip_prefix(self.path(name)).unwrap().to_owned(), state(file.path()))).collect()
    }

    pub fn program(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.program(BINARY, arguments))
    }

    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> Run {
        self.run(arguments).exits(0)
    }

    #[track_caller]
    pub fn fails(&self, arguments: &[&str], message: &[&str]) {
        self.run(arguments).exits(1).says(message);
    }

    /// The rows of a query, separated by `;`, without the header.
    #[track_caller]
    pub fn query(&self, sql: &str, arguments: &[&str]) -> String {
        self.ok(&[&["query", sql], arguments].concat()).stdout.lines().skip(1).collect::<Vec<_>>().join(";")
    }

    /// Values as they are shown, separated by blanks.
    #[track_caller]
    pub fn shown(&self, keys: &str, arguments: &[&str]) -> String {
        let values = self.ok(&[&["values", "--json"], arguments].concat()).json();
        keys.split(' ')
            .map(|key| values[key]["shown"].as_str().unwrap_or_else(|| panic!("no value {key}")))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// Three tools on four benchmarks; `new` never ran `d`.
pub const RUNS: &str = "tool,benchmark,status,time\nold,a,ok,8\nold,b,ok,2\nold,c,timeout,100\nold,d,ok,50\nnew,a,ok,\
                        2\nnew,b,ok,2\nnew,c,ok,30\nbad,a,memout,1\nbad,b,timeout,100\nbad,c,timeout,100\nbad,d,\
                        timeout,100\n";

pub const COMPARE: &str = "[compare.main]\nfrom = \"runs\"\ntool = \"tool\"\nbenchmark = \"benchmark\"\nmeasure = \
                           \"time\"\nsolved = \"status = 'ok'\"\nlimit = 100\nbaseline = \"old\"\n";

/// The messages, and each once more as `file:line: message`.
fn with_places_in_line(messages: &str) -> String {
    let placed = regex::Regex::new(r"(?m)^\w+\[[a-z-]+\]: (.*)\n(?: .*\n)*? *--> (.*?(?::\d+)?)(?::\d+)?$").unwrap();
    let mut text = messages.to_owned();
    for found in placed.captures_iter(messages) {
        text += &format!("{}: {}\n", &found[2], &found[1]);
    }
    text
}
