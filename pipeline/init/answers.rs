//! The other answers to a chapter's questions, as the keys that each sets.

use indexmap::IndexMap;
use serde_json::json;
use toml::Value;

use super::question::{Change, Question, Roles};
use super::toml_text::{self, list, names, quoted};
use super::writer::Writer;
use crate::frame::names::Numbering;

/// Values by their dotted keys.
type Edits = IndexMap<String, Value>;

impl Writer<'_> {
    fn edits_of_roles(&self, roles: &Roles) -> Edits {
        let own = &self.experiment.roles;
        let mut edits = Edits::new();
        if self.is_consolidated() && roles.all().len() != own.all().len() {
            edits.insert(format!("consolidate.{}.by", self.section("results")), list(&Self::by(roles)));
        }
        if self.experiment.is_comparison() {
            edits.insert(format!("compare.{}.benchmark", self.name), names(&roles.benchmark));
            if roles.tool != own.tool
                && let Some(baseline) = self.experiment.baseline(&roles.tool)
            {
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
        let texts = |key: &str| Vec::from_iter(toml_text::texts(&self.location, key).into_iter().map(String::from));
        let mut except = texts("except");
        let count = except.len();
        except.retain(|name| !files.iter().any(|file| file.ends_with(name.trim_start_matches("../"))));
        if except.len() < count {
            return Edits::from([(format!("source.{source}.except"), list(&except))]);
        }
        // The names of copies would not give the columns that the others' do.
        if self.experiment.path_fields.iter().any(Option::is_some) {
            return Edits::new();
        }
        Edits::from([(format!("source.{source}.path"), list(&[texts("path"), files.to_vec()].concat()))])
    }

    fn edits(&self, change: &Change) -> Edits {
        let is_comparison = self.experiment.is_comparison();
        let compare = |key: &str| format!("compare.{}.{key}", self.name);
        let overview = |key: &str| format!("table.{}.{key}", self.section("overview"));
        let figure = self.figure().map(|figure| format!("figure.{}", self.section(figure)));
        let mut edits = Edits::new();
        match change {
            Change::Measure { column, better } => {
                if is_comparison {
                    edits.insert(compare("measure"), column.as_str().into());
                } else {
                    edits.insert(overview("columns"), list(&[column]));
                    if let Some(figure) = figure {
                        edits.insert(format!("{figure}.y"), column.as_str().into());
                    }
                }
                if *better != self.experiment.better {
                    edits.extend(self.edits(&Change::Direction(*better)));
                }
            }
            Change::Direction(better) => {
                edits.insert(
                    if is_comparison { compare("better") } else { overview("best") },
                    self.best(*better).into(),
                );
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
                if !is_comparison && let Some(figure) = figure {
                    edits.insert(format!("{figure}.solved"), status.condition().into());
                }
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
                    toml_text::texts(&self.location, "except").into_iter().map(String::from).collect();
                except.extend(files.iter().map(|file| super::files::paths::as_named(file)));
                edits.insert(format!("source.{}.except", self.section("runs")), list(&except));
            }
            Change::Files(files) => edits = self.edits_of_files(files),
        }
        edits
    }

    pub(super) fn questions(&self) -> Vec<serde_json::Value> {
        let mut taken = Numbering::default();
        let as_context = |Question { name, ask, otherwise }: &Question| {
            let name = taken.add(&self.section(name));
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
}
