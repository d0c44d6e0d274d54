//! The files of a recipe: itself, its presets, and what each includes.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::{VERSION, builtin};
use crate::base::diagnostic::{Code, Diagnostic, Place, Quote, Result};
use crate::base::limits::NESTING;
use crate::base::paths;

/// Fetches the text of a recipe.
pub type Fetch<'a> = &'a dyn Fn(&Path) -> Result<String>;

/// One recipe file.
#[derive(Clone, Debug)]
pub struct Layer {
    /// What messages call it.
    pub name: String,
    pub text: Arc<str>,
    /// Its file; a built-in recipe has none.
    pub path: Option<PathBuf>,
    /// Where its paths start. A built-in recipe stands where the recipe that asked for it does.
    pub folder: PathBuf,
    /// The built-in recipe that it is, or is a part of.
    pub(super) preset: Option<String>,
    /// How many presets lie between it and the first recipe.
    pub(super) depth: usize,
}

impl Layer {
    pub fn on_disk(path: PathBuf, text: String) -> Self {
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        Self { name: path.display().to_string(), text: text.into(), path: Some(path), folder, preset: None, depth: 0 }
    }

    pub fn built_in(preset: &str) -> Result<Self> {
        let text = builtin::recipe(preset).ok_or_else(|| {
            Diagnostic::new(Code::UnknownName, format!("no built-in recipe is named `{preset}`"))
                .suggest(preset, builtin::presets())
        })?;
        let name = format!("<built-in {preset}>");
        Ok(Self {
            name,
            text: text.into(),
            path: None,
            folder: PathBuf::new(),
            preset: Some(preset.to_owned()),
            depth: 0,
        })
    }

    fn place(&self, bytes: Range<usize>, line: usize) -> Place {
        Place { quote: Quote::Marked { text: self.text.clone(), bytes }, ..Place::line(&self.name, line) }
    }

    fn is_same_file(&self, other: &Layer) -> bool {
        match (&self.path, &other.path) {
            (Some(own), Some(other)) => paths::resolved(own) == paths::resolved(other),
            _ => self.name == other.name,
        }
    }

    fn preset(&self, name: &str, fetch: Fetch) -> Result<Layer> {
        let layer = if name.contains(['/', '\\', '.']) {
            let path = paths::join(&self.folder, name);
            Layer::on_disk(path.clone(), fetch(&path)?)
        } else {
            Layer { folder: self.folder.clone(), ..Layer::built_in(name)? }
        };
        Ok(Layer { depth: self.depth + 1, ..layer })
    }

    fn included(&self, name: &str, fetch: Fetch) -> Result<Layer> {
        if let Some(preset) = &self.preset {
            let path = format!("{preset}/{name}");
            return Ok(Layer { name: format!("<built-in {path}>"), text: builtin::text(&path).into(), ..self.clone() });
        }
        let path = paths::join(&self.folder, name);
        Ok(Layer { depth: self.depth, ..Layer::on_disk(path.clone(), fetch(&path)?) })
    }
}

/// `layer` and all that it leads to, added to `layers`.
fn gather(layer: Layer, fetch: Fetch, layers: &mut Vec<Layer>) -> Result<()> {
    let is_included = layers.last().is_some_and(|before| before.depth == layer.depth);
    if layers.len() > NESTING {
        return Err(Diagnostic::new(
            Code::Limit,
            format!("the recipe has more than {NESTING} files, which is the limit"),
        ));
    }
    layers.push(layer.clone());
    let alone = Stack::new(vec![layer.clone()]);
    let table = alone.parse(0)?;
    if let Some(version) = table.get("version")
        && version.get_ref().as_integer().is_none_or(|number| number.as_str() != VERSION.to_string())
    {
        let message = format!("this benchtex reads recipes of version {VERSION} only");
        let error = alone.place(version.span()).error(Code::BadRecipe, message);
        return Err(error.help("write `version = 1`, or update benchtex"));
    }
    for key in ["preset", "output", "tex_root"] {
        if is_included && let Some(value) = table.get(key) {
            let error =
                alone.place(value.span()).error(Code::BadRecipe, format!("an included file cannot set `{key}`"));
            return Err(error.help("move it to the recipe that includes this file"));
        }
    }
    let includes = match table.get("include") {
        Some(given) => given.get_ref().as_array().map_or(vec![given], |items| items.iter().collect()),
        None => Vec::new(),
    };
    for include in includes {
        let place = alone.place(include.span());
        let name = include.get_ref().as_str().ok_or_else(|| place.error(Code::BadRecipe, "`include` takes paths"))?;
        let next = layer.included(name, fetch).map_err(|error| error.and_at(&place))?;
        if layers.iter().any(|seen| seen.depth == next.depth && seen.is_same_file(&next)) {
            return Err(place
                .error(Code::Cycle, format!("`{name}` is already a part of this recipe"))
                .help("include it once"));
        }
        gather(next, fetch, layers)?;
    }
    if let Some(preset) = table.get("preset")
        && let DeValue::String(name) = preset.get_ref()
    {
        let place = alone.place(preset.span());
        let next = layer.preset(name, fetch).map_err(|error| error.at(&place))?;
        if layers.iter().any(|seen| seen.is_same_file(&next)) {
            return Err(place.error(Code::Cycle, format!("the presets form a cycle: `{name}` is already in use")));
        }
        gather(next, fetch, layers)?;
    }
    Ok(())
}

/// Each layer is parsed behind as many blanks as the layers before it are long, so that a span tells its layer.
pub(super) struct Stack {
    pub layers: Vec<Layer>,
    padded: Vec<String>,
    line_starts: Vec<Vec<usize>>,
}

impl Stack {
    pub fn gather(first: Layer, fetch: Fetch) -> Result<Self> {
        let mut layers = Vec::new();
        gather(first, fetch, &mut layers)?;
        Ok(Self::new(layers))
    }

    fn new(layers: Vec<Layer>) -> Self {
        let mut stack = Stack { layers, padded: Vec::new(), line_starts: Vec::new() };
        for layer in &stack.layers {
            let padded = " ".repeat(stack.padded.last().map_or(0, |before| before.len() + 1)) + &layer.text;
            stack.line_starts.push(memchr::memchr_iter(b'\n', padded.as_bytes()).map(|at| at + 1).collect());
            stack.padded.push(padded);
        }
        stack
    }

    pub fn layer_at(&self, offset: usize) -> usize {
        self.padded.iter().position(|padded| offset <= padded.len()).unwrap_or(0)
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        let at = self.layer_at(span.start);
        let layer = &self.layers[at];
        let padding = self.padded[at].len() - layer.text.len();
        let bytes = span.start.saturating_sub(padding)..span.end.saturating_sub(padding);
        let line = self.line_starts[at].partition_point(|&start| start <= span.start) + 1;
        layer.place(bytes, line)
    }

    pub fn error(&self, error: &toml::de::Error) -> Diagnostic {
        let place = self.place(error.span().unwrap_or(0..0));
        let message = error.message().replace(" field ", " key ").replace("unknown variant", "unknown choice");
        if message.starts_with("unknown ")
            && let Some((cause, known)) = message.split_once(", expected ")
        {
            let typed = cause.split('`').nth(1).unwrap_or_default();
            place.error(Code::UnknownName, cause).suggest(typed, known.split('`').skip(1).step_by(2))
        } else if message.contains("escape") || message.contains("unicode") {
            place.error(Code::BadRecipe, message).help("write text with backslashes in 'single quotes'")
        } else {
            place.error(Code::BadRecipe, message)
        }
    }

    pub fn parse(&self, layer: usize) -> Result<DeTable<'_>> {
        Ok(DeTable::parse(&self.padded[layer]).map_err(|error| self.error(&error))?.into_inner())
    }
}
