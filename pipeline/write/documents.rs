//! The paper's own files, rendered, with the generated ones that they need.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::json;

use super::bundles::Bundle;
use super::template::{self, Language, Scope};
use super::{Content, Origin, Outputs, Renderer, checks, markdown};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};
use crate::base::paths;
use crate::frame::Table;
use crate::read::templates::Template;
use crate::recipe::Backend;
use crate::text::NamedValues;

impl Renderer<'_> {
    /// The variable `benchtex` of templates.
    fn about(&self) -> tera::Value {
        let item = |kind: &str, name: &str, has_caption: bool| json!({ "name": name, "file": format!("{}{kind}/{name}", self.from_main), "has_caption": has_caption });
        let tables: Vec<_> =
            self.report.tables.iter().map(|table| item("tables", &table.name, table.caption.is_some())).collect();
        let figures: Vec<_> =
            self.report.figures.iter().map(|figure| item("figures", &figure.name, figure.caption.is_some())).collect();
        let mut made: Vec<String> = self.report.tables.iter().map(|table| format!("tables/{}", table.name)).collect();
        made.extend(self.report.figures.iter().map(|figure| format!("figures/{}", figure.name)));
        tera::Value::from_serializable(
            &json!({ "title": self.title(), "path": self.from_main, "tables": tables, "figures": figures, "made": made }),
        )
    }

    pub(super) fn title(&self) -> &str {
        self.recipe.title.as_deref().unwrap_or("Benchmark results")
    }

    /// The values, and the cells of the tables that a template may name.
    fn citable(&self, templates: &[Template]) -> NamedValues {
        let mut named_values = self.report.analysis.named_values.clone();
        for table in &self.report.tables {
            let start = format!("{}[", table.name);
            if templates.iter().any(|template| memchr::memmem::find(&template.bytes, start.as_bytes()).is_some()) {
                for (name, entry) in table.cells() {
                    named_values.0.entry(name).or_insert_with(|| entry.named_value());
                }
            }
        }
        named_values
    }

    /// What `table()` and `figure()` give.
    fn markdown(&self, templates: &[Template]) -> IndexMap<String, String> {
        let mut texts = IndexMap::new();
        if self.backends.contains(&Backend::Markdown) && templates.iter().any(|template| template.name.ends_with(".md"))
        {
            for table in &self.report.tables {
                texts.insert(format!("tables/{}", table.name), markdown::table::write(table));
            }
            for figure in &self.report.figures {
                texts.insert(format!("figures/{}", figure.name), markdown::figure(figure, "figures/"));
            }
        }
        texts
    }

    pub(super) fn templates(
        &self,
        templates: &[Template],
        outputs: &mut Outputs,
        warnings: &mut Warnings,
    ) -> Result<()> {
        let analysis = &self.report.analysis;
        let words = template::words_in_tags(templates);
        let with_short_paths = |name: &String, table: &Arc<Table>| {
            if words.contains(name) { self.report.private.table(table, 0..table.columns.len()) } else { table.clone() }
        };
        let scope = Arc::new(Scope {
            named_values: self.citable(templates),
            tables: analysis.tables.iter().map(|(name, table)| (name.clone(), with_short_paths(name, table))).collect(),
            typography: self.recipe.typography(),
            markdown: self.markdown(templates),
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
            let path = format!("{}{}", self.folder, template.name);
            outputs
                .origins
                .insert(path.clone(), Origin::Template { shown: template.shown.clone(), lines: rendered.lines });
            outputs.files.insert(path, Content::Bytes(rendered.bytes));
        }
        Ok(())
    }

    /// A template takes the place of a generated file. If it has no placeholder, its results can only be typed or copied.
    fn add_bundle(&self, bundle: Bundle, outputs: &mut Outputs, warnings: &mut Warnings) {
        let is_shadowed = |path: &String| outputs.files.contains_key(path);
        for (path, content) in bundle.files.iter().filter(|(path, _)| bundle.has_results && is_shadowed(path)) {
            let own = outputs.files[path].bytes();
            let is_fixed =
                |template: &&Template| template.name == path[self.folder.len()..] && own == Some(&template.bytes[..]);
            if own != content.bytes()
                && let Some(template) = self.templates.iter().find(is_fixed)
            {
                let doubt = Diagnostic::new(
                    Code::ShadowedOutput,
                    "a template without placeholders stands where benchtex would write results",
                )
                .help("if it is an old copy, delete it; else give it or the section another name");
                warnings.add_case(
                    doubt,
                    paths::relative(Path::new(&template.shown), &self.recipe.setting.layers[0].folder),
                );
            }
        }
        if is_shadowed(&bundle.files[0].0) {
            return;
        }
        for (path, content) in bundle.files {
            outputs.origins.entry(path.clone()).or_insert_with(|| Origin::Section(bundle.place.clone()));
            outputs.files.entry(path).or_insert(content);
        }

        for warning in bundle.warnings {
            warnings.add(warning);
        }
    }

    /// The templates, and the generated files that none of them replaces. They give all of a build's warnings.
    pub fn documents(&self) -> Result<Outputs> {
        let templates = self.templates;
        let warnings = &mut self.report.warnings.clone();
        checks::warn_of_unknown_files(self.recipe, &self.report.analysis.named_values, templates, warnings);
        let mut outputs = Outputs::default();
        let mut of_bundles = Warnings::default();
        let (rendered, bundles) =
            rayon::join(|| self.templates(templates, &mut outputs, warnings), || self.bundles(&mut of_bundles));
        rendered?;
        warnings.append(of_bundles);
        let only_used = self.recipe.templates.as_ref().is_some_and(|templates| templates.only_used);
        self.add_main(only_used, &mut outputs, warnings)?;
        // What a document outside the templates inputs is not known here.
        let only_used = only_used && !self.serves_outer_document();

        let mut written: Vec<String> = Vec::new();
        if only_used {
            written.extend(self.backends.iter().flat_map(|&language| outputs.texts(language)).map(String::from));
        }
        let is_input = |stem: &str| {
            written.iter().any(|text| text.contains(&format!("{stem}}}")) || text.contains(&format!("{stem}.")))
        };
        for bundle in bundles {
            if !only_used || bundle.is_needed || is_input(&bundle.stem) {
                self.add_bundle(bundle, &mut outputs, warnings);
            }
        }
        self.complete_references(&mut outputs);
        Ok(Outputs { warnings: self.recipe.unaccepted(warnings), ..outputs })
    }
}
