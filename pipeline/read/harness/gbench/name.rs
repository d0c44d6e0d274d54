//! The parts of a benchmark's name: `Fixture/Insert/size:8/16/iterations:100/real_time/threads:4`.

use crate::read::harness::Setting;

/// What the library appends after the arguments.
const OPTIONS: [&str; 5] = ["min_time", "min_warmup_time", "iterations", "repeats", "threads"];
const CLOCKS: [&str; 3] = ["real_time", "manual_time", "process_time"];

pub struct Name<'a> {
    /// As it was registered: a function, a fixture's method, or a function with the label of what it captures.
    pub family: String,
    /// An argument without a name is `argument`, `argument_2` and so on.
    pub arguments: Vec<Setting>,
    pub first_argument: Option<i64>,
    pub threads: Option<&'a str>,
    /// The name with `*` for its first argument.
    pub series: Option<String>,
}

fn split(part: &str) -> (Option<&str>, &str) {
    part.rsplit_once(':').map_or((None, part), |(name, value)| (Some(name), value))
}

impl<'a> Name<'a> {
    pub fn new(benchmark: &'a str) -> Self {
        let mut name =
            Self { family: String::new(), arguments: Vec::new(), first_argument: None, threads: None, series: None };
        let parts: Vec<&str> = benchmark.split('/').collect();
        let mut family = vec![parts[0]];
        for (at, &part) in parts.iter().enumerate().skip(1) {
            let (label, value) = split(part);
            if label == Some("threads") {
                name.threads = Some(value);
            }
            if label.is_some_and(|label| OPTIONS.contains(&label)) || CLOCKS.contains(&part) {
                continue;
            }
            let Ok(number) = value.parse::<i64>() else {
                family.push(part);
                continue;
            };
            if name.first_argument.is_none() {
                let open = format!("{}*", &part[..part.len() - value.len()]);
                name.series = Some([&parts[..at], &[open.as_str()], &parts[at + 1..]].concat().join("/"));
                name.first_argument = Some(number);
            }
            let unnamed = match name.arguments.len() {
                0 => "argument".to_owned(),
                earlier => format!("argument_{}", earlier + 1),
            };
            name.arguments.push(Setting::new(label.unwrap_or(&unnamed), number));
        }
        name.family = family.join("/");
        name
    }
}
