//! Size sweeps: which programs run at which sizes, and what each run gives.

mod journal;
mod time;
mod words;

use std::process::Command;
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};

pub use self::journal::Journal;
pub use self::time::TimeReader;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::base::process::{self, Ending};
use crate::read::sweep::{COLUMN_LINE, Point};
use crate::recipe::builtin;

const SIZE: &str = "{size}";

#[derive(Clone, Debug)]
pub struct Sizes(pub Vec<i64>);

impl std::str::FromStr for Sizes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let size = |text: &str| {
            let (base, exponent) = text.trim().split_once('^').unwrap_or((text.trim(), "1"));
            let size = base
                .parse::<i64>()
                .ok()
                .zip(exponent.parse().ok())
                .and_then(|(base, exponent)| base.checked_pow(exponent));
            size.filter(|&size| size >= 0).ok_or_else(|| format!("`{text}` is no size; write 1000, 2^10 or 2^10..2^20"))
        };
        let mut sizes = IndexSet::new();
        for part in text.split(',') {
            let (first, last) = part.split_once("..").unwrap_or((part, part));
            let first = size(first)?;
            let last = size(last)?;
            if first > last || (first == 0 && last > 0) {
                return Err(format!("`{part}` must rise, from a size above 0"));
            }
            sizes.extend(std::iter::successors(Some(first), |&size| {
                size.checked_mul(2).filter(|&next| 0 < next && next <= last)
            }));
        }
        Ok(Sizes(sizes.into_iter().collect()))
    }
}

pub struct Backend {
    pub label: String,
    words: Vec<String>,
}

fn given_backend(text: &str) -> Result<Backend> {
    let wrong = |cause: &str| {
        Diagnostic::usage(format!("--command {text}: {cause}")).help("write it as 'LABEL=program {size}'")
    };
    let (label, command) =
        text.split_once('=').filter(|(label, _)| !label.trim().is_empty()).ok_or_else(|| wrong("there is no label"))?;
    let words = words::split(command).map_err(|error| wrong(&error.to_string()))?;
    if label.contains(" with ") || label.contains('\n') {
        return Err(wrong("the report cannot hold a label with ` with ` or a line end in it"));
    }
    if !words.iter().any(|word| word.contains(SIZE)) {
        return Err(wrong("the command never gets the size"));
    }
    Ok(Backend { label: label.trim().to_owned(), words })
}

/// The commands given, or else Boost.Compute's program for the benchmark and those of its competitors.
pub fn backends(name: &str, commands: &[String], only: &[String]) -> Result<Vec<Backend>> {
    let mut backends: Vec<Backend> = commands.iter().map(|text| given_backend(text)).collect::<Result<_>>()?;
    if commands.is_empty() {
        let competitors: IndexMap<String, String> =
            toml::from_str(builtin::text("sweep/competitors.toml")).expect("the built-in list is a table of texts");
        let mut add = |label: &str, program: &str| {
            let words = vec![format!("./perf/perf_{program}"), SIZE.to_owned()];
            backends.push(Backend { label: label.to_owned(), words });
        };
        add("compute", name);
        for (label, offered) in competitors {
            if offered.split_whitespace().any(|offered| offered == name) {
                add(&label, &format!("{label}_{name}"));
            }
        }
    }
    let labels: IndexSet<&String> = backends.iter().map(|backend| &backend.label).collect();
    if labels.len() < backends.len() {
        return Err(Diagnostic::usage("two commands have the same label"));
    }
    if let Some(unknown) = only.iter().find(|label| !labels.contains(label)) {
        return Err(
            Diagnostic::usage(format!("no backend of `{name}` is labelled `{unknown}`")).suggest(unknown, labels)
        );
    }
    backends.retain(|backend| only.is_empty() || only.contains(&backend.label));
    Ok(backends)
}

pub struct Plan {
    pub name: String,
    pub backends: Vec<Backend>,
    pub sizes: Vec<i64>,
    pub repeat: u32,
    pub timeout: Option<Duration>,
    pub reader: TimeReader,
}

impl Plan {
    fn blocks(&self) -> impl Iterator<Item = (&Backend, u32)> {
        (1..=self.repeat).flat_map(|run| self.backends.iter().map(move |backend| (backend, run)))
    }

    fn finished<'p>(&self, points: &'p [Point]) -> foldhash::HashMap<(&'p str, u32, i64), Option<f64>> {
        points
            .iter()
            .filter(|point| point.benchmark == self.name)
            .map(|point| ((point.backend.as_str(), point.run, point.size), point.time_ms))
            .collect()
    }

    /// The backend, run and size of each point that is still to do.
    pub fn pending(&self, points: &[Point]) -> Vec<(&Backend, u32, i64)> {
        let finished = self.finished(points);
        let all = self.blocks().flat_map(|(backend, run)| self.sizes.iter().map(move |&size| (backend, run, size)));
        all.filter(|&(backend, run, size)| !finished.contains_key(&(&backend.label, run, size))).collect()
    }

    /// `None` if the sweep was interrupted.
    pub fn measure(&self, backend: &Backend, run: u32, size: i64, warnings: &mut Warnings) -> Option<Point> {
        let mut words = backend.words.iter().map(|word| word.replace(SIZE, &size.to_string()));
        let mut command = Command::new(words.next()?);
        command.args(words);
        let finished = process::run(command, self.timeout, true);
        let stdout = String::from_utf8_lossy(&finished.stdout);
        let stderr = String::from_utf8_lossy(&finished.stderr);
        let which = format!("{} at size {size}", backend.label);
        let time = match finished.ending {
            Ending::Interrupted => return None,
            Ending::Success => self.reader.milliseconds(&stdout, &stderr),
            failure => Err(failure.to_string()),
        };
        match &time {
            Err(reason) => warnings.case(Code::FailedRun, format!("a point failed, as its program {reason}"), which),
            Ok(_) if stdout.lines().chain(stderr.lines()).any(|line| line.starts_with("ERROR")) => {
                warnings.case(Code::FailedRun, "a program printed an ERROR line, so its result may be wrong", which)
            }
            Ok(_) => {}
        }
        Some(Point {
            benchmark: self.name.clone(),
            backend: backend.label.clone(),
            run,
            size,
            time_ms: time.clone().ok(),
            reason: time.err(),
            line: 0,
        })
    }

    /// perf.py's report, in which 0 is a failure.
    pub fn report(&self, points: &[Point]) -> String {
        let finished = self.finished(points);
        let mut text = String::new();
        for (backend, run) in self.blocks() {
            text += &format!("=== {} with {} ===\n{COLUMN_LINE}\n", self.name, backend.label);
            for &size in &self.sizes {
                text += &match finished.get(&(&backend.label, run, size)).copied().flatten().unwrap_or(0.0) {
                    // Six decimals would make a failure of it.
                    time if 0.0 < time && time < 1e-6 => format!("{size},{time:e}\n"),
                    time => format!("{size},{time:.6}\n"),
                };
            }
        }
        text
    }
}
