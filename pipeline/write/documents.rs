//! The paper's own files, rendered, with the generated ones that they need.

use std::sync::Arc;

use rayon::prelude::*;
use serde_json::json;

use super::template::{self, Language, Scope};
use super::{Outputs, Renderer, checks};
use crate::base::diagnostic::{Code, Place, Result, Warnings};
use crate::base::paths;
use crate::data::Facts;
use crate::read::templates::{self, Template};

const PREVIEW: &str = "preview.tex";
/// What LaTeX leaves beside a main file that was compiled in the template folder.
const LEFTOVERS: [&str; 6] = ["pdf", "aux", "log", "out", "fls", "fdb_latexmk"];

fn is_document(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, b"\\documentclass").is_some()
}

impl Renderer<'_> {
    /// The variable `benchtex` of templates.
    fn about(&self) -> tera::Value {
        let item = |kind: &str, name: &str, has_caption: bool| json!({ "name": name, "file": format!("{}{kind}/{name}", self.from_main), "has_caption": has_caption });
        let tables: Vec<_> =
            self.report.tables.iter().map(|table| item("tables", &table.name, table.caption.is_some())).collect();
        let figures: Vec<_> =
            self.report.figures.iter().map(|figure| item("figures", &figure.name, figure.caption.is_some())).collect();
        tera::Value::from_serializable(
            &json!({ "title": self.title(), "path": self.from_main, "tables": tables, "figures": figures }),
        )
    }

    pub(super) fn title(&self) -> &str {
        self.recipe.title.as_deref().unwrap_or("Benchmark results")
    }

    /// The values, and the cells of the tables that a template may name.
    fn citable(&self, templates: &[Template]) -> Facts {
        let mut facts = self.report.analysis.facts.clone();
        for table in &self.report.tables {
            let start = format!("{}[", table.name);
            if templates.iter().any(|template| memchr::memmem::find(&template.bytes, start.as_bytes()).is_some()) {
                for (name, entry) in table.cells() {
                    facts.0.entry(name).or_insert_with(|| entry.fact());
                }
            }
        }
        facts
    }

    fn templates(&self, templates: &[Template], outputs: &mut Outputs, warnings: &mut Warnings) -> Result<()> {
        let analysis = &self.report.analysis;
        let scope = Arc::new(Scope {
            facts: self.citable(templates),
            tables: analysis.tables.clone(),
            typography: self.recipe.typography(),
        });
        let about = self.about();
        let wanted: Vec<&Template> =
            templates.iter().filter(|template| !analysis.left_out.contains(&template.name)).collect();
        let render = |template: &&Template| {
            template::render(template, Language::of(&template.name, self.dialect.formula_guard), &scope, &about)
        };
        for (template, rendered) in wanted.iter().zip(wanted.par_iter().map(render).collect::<Vec<_>>()) {
            let rendered = rendered?;
            warnings.append(rendered.warnings);
            outputs.uses.extend(rendered.uses.into_iter().map(|(key, line)| (key, Place::line(&template.shown, line))));
            outputs.files.insert(format!("{}{}", self.folder, template.name), rendered.bytes);
        }
        let documents = outputs
            .files
            .iter()
            .filter(|(path, bytes)| path.ends_with(".tex") && is_document(bytes))
            .map(|(path, _)| path);
        let found = documents.min_by_key(|path| (paths::stem(path) != "main", path.matches('/').count())).cloned();
        outputs.main = self.recipe.main.as_ref().map(|main| format!("{}{main}", self.folder)).or(found);
        if let Some(main) = &outputs.main {
            if !outputs.files.contains_key(main) {
                return Err(self
                    .recipe
                    .place(&["main"])
                    .error(Code::UnknownName, format!("`{main}` is not among the templates")));
            }
            for ending in LEFTOVERS {
                outputs.files.shift_remove(&format!("{}.{ending}", main.trim_end_matches(".tex")));
            }
        }
        Ok(())
    }

    /// The templates, and the generated LaTeX that none of them replaces.
    pub(super) fn documents(&self, templates: &[Template], warnings: &mut Warnings) -> Result<Outputs> {
        let mut outputs = Outputs::default();
        let mut of_bundles = Warnings::default();
        let (rendered, bundles) =
            rayon::join(|| self.templates(templates, &mut outputs, warnings), || self.bundles(&mut of_bundles));
        rendered?;
        warnings.append(of_bundles);
        let only_used = self.recipe.templates.as_ref().is_some_and(|templates| templates.only_used);
        if !only_used && outputs.main.is_none() && !templates.iter().any(|template| is_document(&template.bytes)) {
            self.templates(&templates::built_in("preview"), &mut outputs, warnings)?;
            outputs.main = Some(format!("{}{PREVIEW}", self.folder));
        }

        let written: Vec<String> = if only_used { outputs.latex().map(String::from).collect() } else { Vec::new() };
        let is_input = |stem: &str| {
            written.iter().any(|text| text.contains(&format!("{stem}}}")) || text.contains(&format!("{stem}.")))
        };
        for bundle in bundles {
            let (first, _) = &bundle.files[0];
            if outputs.files.contains_key(first) {
                if !only_used {
                    warnings.case(
                        Code::ShadowedOutput,
                        "a template stands where benchtex would write, and is used instead",
                        first,
                    );
                }
            } else if !only_used || is_input(&bundle.stem) {
                for (path, bytes) in bundle.files {
                    outputs.files.entry(path).or_insert(bytes);
                }
                outputs.figure_pdfs.extend(bundle.pdfs);
                if let Some(warning) = bundle.warning {
                    warnings.add(warning);
                }
            }
        }
        checks::warn_of_stand_ins(&outputs, warnings);
        Ok(outputs)
    }
}
