//! An experiment as sections of the recipe.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::json;
use toml::{Table as Keys, Value};

use super::design::direction;
use super::draft::{self, Draft, list, names, quoted, written};
use super::experiment::{Experiment, Lookup};
use super::question::{Change, Question, Roles};
use crate::base::diagnostic::{Code, Diagnostic, Result, counted, some_of};
use crate::base::paths;
use crate::data::{Better, FILE};
use crate::recipe::{Format, builtin, name_in_whole_table};
use crate::write::{latex, template};

/// One part of the recipe and of the paper.
#[derive(Serialize)]
pub struct Chapter {
    title: String,
    pub recipe: String,
    /// The name of its comparison.
    comparison: Option<String>,
    has_failures: bool,
    has_benchmarks: bool,
    has_gaps: bool,
    inputs: Vec<String>,
    /// What `init` says of it.
    #[serde(skip)]
    pub summary: String,
}

pub fn fill(template: &str, context: &impl Serialize) -> Result<String> {
    let text = builtin::text(&format!("init/{template}")).replace("%>\n", "%>");
    template::tera_with(["<%", "%>", "<<", ">>", "<!", "!>"])
        .and_then(|tera| tera.render_str(&text, &tera::Context::from_serialize(context)?, false))
        .map_err(|error| Diagnostic::new(Code::Internal, format!("the built-in template {template} failed: {error}")))
}

/// What the names of some files start with.
pub fn title(files: &[&str]) -> String {
    let stems: Vec<&str> = files.iter().map(|file| paths::stem(file).trim_end_matches(".results")).collect();
    let mut starts = stems[0].char_indices().rev().map(|(at, c)| &stems[0][..at + c.len_utf8()]);
    let title = match starts.find(|start| stems.iter().all(|stem| stem.starts_with(start))) {
        Some(start) if stems.iter().all(|stem| *stem == start) => start,
        Some(start) => start.rsplit_once(['-', '_', '.']).map_or("", |(words, _)| words),
        None => "",
    };
    if title.len() < 4 { "Results" } else { title }.to_owned()
}

/// For a comment, which ends at a line end.
pub fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Chapter {
    pub fn new(title: &str, recipe: String, summary: String) -> Self {
        let input = |line: &str| {
            ["table", "figure"].iter().find_map(|kind| {
                Some(format!("{kind}s/{}", line.strip_prefix(&format!("[{kind}."))?.split_once(']')?.0))
            })
        };
        let inputs = recipe.lines().filter_map(input).collect();
        Self {
            // A template would take two of them for a placeholder.
            title: latex::breakable(title).replace('@', "{@}"),
            inputs,
            recipe,
            summary,
            comparison: None,
            has_failures: false,
            has_benchmarks: false,
            has_gaps: false,
        }
    }

    /// A built-in recipe's sections, reading the files of `location`.
    pub fn of_preset(format: Format, location: &Keys, files: usize) -> Self {
        let text = builtin::recipe(&format.to_string()).expect("the format has a built-in recipe");
        let title = text.lines().find_map(|line| line.strip_prefix("title = ")).unwrap_or_default().trim_matches('"');
        let sections = text.split_once("\n\n").map_or(text, |(_, sections)| sections);
        let summary = format!("{} in the format {format}: using its built-in recipe.", counted(files, "file"));
        Self::new(title, sections.replacen("path = \".\"", &draft::lines(location).join("\n"), 1), summary)
    }
}

/// A source's lines: its format, where its files are, and how they are read.
pub fn source_lines(draft: &Draft, location: &Keys) -> Vec<String> {
    [vec![format!("format = \"{}\"", draft.format)], draft::lines(location), draft::lines(&draft.keys)].concat()
}

/// An experiment with what it is called in the recipe.
#[derive(Clone)]
pub struct Writer<'a> {
    pub draft: &'a Draft,
    pub experiment: &'a Experiment,
    /// The keys that say where the files are.
    pub location: Keys,
    pub name: String,
    /// What the names of its sections start with.
    pub prefix: String,
    pub has_figures: bool,
}

/// Values by their dotted keys.
type Edits = IndexMap<String, Value>;

impl Writer<'_> {
    fn section(&self, name: &str) -> String {
        match name {
            "runs" if !self.prefix.is_empty() => format!("{}data", self.prefix),
            _ => format!("{}{name}", self.prefix),
        }
    }

    /// An answer may make repeats of rows that are none now.
    fn is_consolidated(&self) -> bool {
        let changes_rows = |(_, change): &(String, Change)| matches!(change, Change::Roles(_) | Change::Files(_));
        let is_open = self
            .draft
            .questions
            .iter()
            .any(|question| question.name != "tool" && question.otherwise.iter().any(changes_rows));
        self.experiment.is_repeated || is_open
    }

    /// A column of the runs as the table that the displays read has it.
    fn shown(&self, column: &str, roles: &Roles) -> String {
        let Experiment { measure, family, .. } = self.experiment;
        if roles.tool.is_empty() {
            column.to_owned()
        } else {
            name_in_whole_table(column, &roles.tool, &roles.benchmark, measure, family.as_deref())
        }
    }

    fn by(roles: &Roles) -> Vec<String> {
        if roles.all().is_empty() { vec![FILE.to_owned()] } else { roles.all() }
    }

    /// The keys of the scaling plot that follow from the roles.
    fn scaling_keys(&self, roles: &Roles) -> Keys {
        let mut keys = Keys::new();
        let Some(scale) = &self.experiment.scale else { return keys };
        let (series, panels) = self.experiment.series_and_panels(roles);
        let shown =
            |columns: &[String]| names(&columns.iter().map(|column| self.shown(column, roles)).collect::<Vec<_>>());
        keys.insert("x".to_owned(), self.shown(&scale.column, roles).into());
        keys.insert(
            "series".to_owned(),
            if !series.is_empty() && series == roles.tool { "tool".into() } else { shown(&series) },
        );
        keys.insert("panel".to_owned(), shown(&panels));
        keys
    }

    fn edits_of_roles(&self, roles: &Roles) -> Edits {
        let own = &self.experiment.roles;
        let mut edits = Edits::new();
        if self.is_consolidated() && roles.all().len() != own.all().len() {
            edits.insert(format!("consolidate.{}.by", self.section("results")), list(&Self::by(roles)));
        }
        if self.experiment.is_comparison() {
            edits.insert(format!("compare.{}.benchmark", self.name), names(&roles.benchmark));
            if let Some(baseline) = self.experiment.baseline(&roles.tool).filter(|_| roles.tool != own.tool) {
                edits.insert(format!("compare.{}.tool", self.name), names(&roles.tool));
                edits.insert(format!("compare.{}.baseline", self.name), baseline.into());
            }
        }
        let before = self.scaling_keys(own);
        for (key, value) in
            self.scaling_keys(roles).into_iter().filter(|(key, value)| self.has_figures && before[key] != *value)
        {
            edits.insert(format!("figure.{}.{key}", self.section("scaling")), value);
        }
        edits
    }

    fn edits_of_files(&self, files: &[String]) -> Edits {
        let source = self.section("runs");
        let texts = |key: &str| Vec::from_iter(draft::texts(&self.location, key).into_iter().map(String::from));
        let mut except = texts("except");
        let count = except.len();
        except.retain(|name| !files.iter().any(|file| file.ends_with(name.trim_start_matches("../"))));
        if except.len() < count {
            return Edits::from([(format!("source.{source}.except"), list(&except))]);
        }
        // The names of copies would not give the columns that the others' do.
        let has_fields = self.experiment.path_fields.iter().any(Option::is_some);
        Edits::from_iter(
            (!has_fields).then(|| (format!("source.{source}.path"), list(&[texts("path"), files.to_vec()].concat()))),
        )
    }

    fn edits(&self, change: &Change) -> Edits {
        let is_comparison = self.experiment.is_comparison();
        let compare = |key: &str| format!("compare.{}.{key}", self.name);
        let overview = |key: &str| format!("table.{}.{key}", self.section("overview"));
        let figure = self.figure().map(|figure| format!("figure.{}", self.section(figure)));
        let mut edits = Edits::new();
        match change {
            Change::Direction(better) | Change::Measure { better, .. } => {
                if let Change::Measure { column, .. } = change {
                    if is_comparison {
                        edits.insert(compare("measure"), column.as_str().into());
                    } else {
                        edits.insert(overview("columns"), list(&[column]));
                        edits.extend(figure.map(|figure| (format!("{figure}.y"), column.as_str().into())));
                    }
                }
                if *better != self.experiment.better {
                    edits.insert(
                        if is_comparison { compare("better") } else { overview("best") },
                        self.best(*better).into(),
                    );
                }
            }
            Change::Roles(roles) => edits = self.edits_of_roles(roles),
            Change::Status(status) => {
                if self.is_consolidated() {
                    edits.insert(format!("consolidate.{}.priority", self.section("results")), list(&status.priority()));
                }
                edits.insert(
                    if is_comparison { compare("solved") } else { overview("solved") },
                    status.condition().into(),
                );
                edits.extend(
                    figure
                        .filter(|_| !is_comparison)
                        .map(|figure| (format!("{figure}.solved"), status.condition().into())),
                );
            }
            Change::SourceKeys(keys) => {
                edits.extend(
                    keys.iter().map(|(key, value)| (format!("source.{}.{key}", self.section("runs")), value.clone())),
                );
            }
            Change::Greatest => {
                edits.insert(format!("consolidate.{}.average", self.section("results")), "max".into());
            }
            Change::WithoutFiles(files) => {
                let mut except: Vec<String> =
                    draft::texts(&self.location, "except").into_iter().map(String::from).collect();
                except.extend(files.iter().map(|file| super::files::paths::as_named(file)));
                edits.insert(format!("source.{}.except", self.section("runs")), list(&except));
            }
            Change::Files(files) => edits = self.edits_of_files(files),
        }
        edits
    }

    fn best(&self, better: Better) -> &'static str {
        match better {
            _ if self.experiment.is_comparison() => direction(better),
            Better::Lower => "min",
            Better::Higher => "max",
        }
    }

    /// The one figure that shows the measure itself.
    fn figure(&self) -> Option<&'static str> {
        let experiment = self.experiment;
        let fits_bars = if experiment.is_comparison() {
            experiment.tools.len() * experiment.benchmarks <= 48
        } else {
            !experiment.roles.benchmark.is_empty()
        };
        match experiment.scale {
            _ if !self.has_figures => None,
            Some(_) => Some("scaling"),
            None => Some("bars")
                .filter(|_| fits_bars && (experiment.is_comparison() || experiment.roles.benchmark.len() < 3)),
        }
    }

    fn questions(&self) -> Vec<serde_json::Value> {
        let mut taken = IndexSet::new();
        let as_context = |Question { name, ask, otherwise }: &Question| {
            let name = (1..)
                .map(|nth| if nth == 1 { self.section(name) } else { self.section(&format!("{name}{nth}")) })
                .find(|name| taken.insert(name.clone()));
            let mut lines = Vec::new();
            for (answer, change) in otherwise {
                let edits: Vec<String> =
                    self.edits(change).iter().map(|(key, value)| format!("{key} = {value}")).collect();
                if !edits.is_empty() {
                    lines.push(format!("otherwise.{} = {{ {} }}", quoted(answer), edits.join(", ")));
                }
            }
            json!({ "name": name, "ask": quoted(ask), "lines": lines })
        };
        self.draft.questions.iter().map(as_context).collect()
    }

    fn assumptions(&self) -> Vec<String> {
        let files = self.draft.names();
        let mut lines = vec![format!(
            "{} in the format {}: {}",
            counted(files.len(), "file"),
            self.draft.format,
            some_of(&files, 3)
        )];
        if self.experiment.path_fields.iter().any(Option::is_some) {
            let pattern = self.location.get("fields").unwrap_or(&self.location["path"]);
            lines.push(format!("columns from the paths: {}", pattern.as_str().unwrap_or_default()));
        }
        lines.extend(self.draft.notes.iter().cloned().chain(self.experiment.assumptions()));
        lines.iter().map(|line| on_one_line(line)).collect()
    }

    fn lookup_context(&self, lookup: &Lookup) -> serde_json::Value {
        let records = self.section(if self.is_consolidated() { "results" } else { "runs" });
        let [family, key] =
            [&lookup.family, &lookup.joined_on].map(|column| crate::analyze::sql::quoted_if_needed(column));
        let sql =
            format!("SELECT r.*, l.{family} FROM {records} r LEFT JOIN {} l USING ({key})", self.section("lookup"));
        json!({ "source": lookup.source, "sql": quoted(&sql) })
    }

    fn context(&self) -> serde_json::Value {
        let experiment = self.experiment;
        let roles = &experiment.roles;
        let toml = |value: Value| written(&value);
        let sql = |column: &str| crate::analyze::sql::quoted_if_needed(column);
        let status = experiment.status.as_ref().map(|status| {
            json!({ "column": quoted(&status.column), "priority": toml(list(&status.priority())), "solved": quoted(&status.condition()) })
        });
        let exclusions = experiment
            .exclusions
            .iter()
            .map(|one| json!({ "name": one.name, "where": quoted(&one.condition), "reason": one.reason }));
        let mut scaling = self.scaling_keys(roles);
        scaling.retain(|_, value| value.as_array().is_none_or(|items| !items.is_empty()));
        let scale = experiment.scale.as_ref().map(|scale| {
            let only_set = roles
                .tool
                .contains(&scale.column)
                .then(|| quoted(&format!("{} IS NOT NULL", sql(&self.shown(&scale.column, roles)))));
            json!({ "lines": draft::lines(&scaling), "log_x": scale.is_logarithmic, "where": only_set })
        });
        let others = experiment.other_measures.iter().take(3).map(|column| quoted(&self.shown(column, roles)));
        let varying = experiment.series_and_panels(roles);
        json!({
            "assumptions": self.assumptions(), "questions": self.questions(),
            "name": self.name, "prefix": self.prefix, "data": self.section("runs"),
            "source": source_lines(self.draft, &self.location), "exclusions": exclusions.collect::<Vec<_>>(),
            "lookup": experiment.lookup.as_ref().map(|lookup| self.lookup_context(lookup)),
            "family": experiment.family.as_ref().map(|family| quoted(family)),
            "consolidated": self.is_consolidated(), "repeated": experiment.is_repeated, "by": toml(list(&Self::by(roles))),
            "tool": experiment.is_comparison().then(|| toml(names(&roles.tool))), "tools": experiment.tools.len(),
            "rename": (!experiment.tool_names.is_empty()).then(|| toml(experiment.tool_names.clone().into())),
            "baseline": experiment.baseline(&roles.tool).map(|baseline| quoted(&baseline)),
            "benchmark": (!roles.benchmark.is_empty()).then(|| toml(names(&roles.benchmark))), "benchmarks": experiment.benchmarks,
            "categories": varying.1.iter().chain(&varying.0).chain(&roles.benchmark).map(|name| quoted(name)).collect::<IndexSet<_>>(),
            "measure": quoted(&experiment.measure), "spread": quoted(&format!("{}_stddev", experiment.measure)),
            "descending": quoted(&format!("-{}", experiment.measure)),
            "other_measures": others.collect::<Vec<_>>(), "best": self.best(experiment.better), "higher": experiment.better == Better::Higher,
            "status": status, "has_failures": experiment.has_failures, "has_gaps": experiment.has_gaps,
            "details": super::details::layout(experiment),
            "limit": experiment.limit, "likely_limit": experiment.likely_limit, "lacks_limit": experiment.lacks_limit(),
            "has_figures": self.has_figures, "figure": self.figure(), "scale": scale, "log_y": experiment.is_wide_ranging,
        })
    }

    pub fn chapter(&self) -> Result<Chapter> {
        let experiment = self.experiment;
        let context = self.context();
        let displays =
            experiment.template.unwrap_or(if experiment.is_comparison() { "comparison.toml" } else { "listing.toml" });
        let recipe = fill("source.toml", &context)? + &fill(displays, &context)?;
        let title = title(&self.draft.names());
        let questions =
            self.draft.questions.iter().map(|question| format!("open question: {}", on_one_line(&question.ask)));
        let lines: Vec<String> = self.assumptions().into_iter().chain(questions).collect();
        Ok(Chapter {
            comparison: experiment.is_comparison().then(|| self.name.clone()),
            has_failures: experiment.has_failures,
            has_benchmarks: experiment.benchmarks > 1,
            has_gaps: experiment.has_gaps,
            ..Chapter::new(&title, recipe, format!("{title}:\n  {}", lines.join("\n  ")))
        })
    }
}
