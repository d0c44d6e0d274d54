//! Merging a recipe with its presets and parameters, keeping the line of every key.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Recipe, Setting, TemplateFolder, VERSION, builtin};
use crate::base::diagnostic::Quote;
use crate::base::diagnostic::{Code, Diagnostic, Place, Result};
use crate::base::paths;
use std::ops::Range;
use std::sync::Arc;

/// One recipe file.
#[derive(Clone, Debug)]
pub struct Layer {
    /// What messages call it.
    pub name: String,
    pub text: Arc<str>,
    /// Its file; a built-in recipe has none.
    pub path: Option<PathBuf>,
    preset: Option<String>,
}

impl Layer {
    pub fn on_disk(path: PathBuf, text: String) -> Self {
        Self { name: path.display().to_string(), text: text.into(), path: Some(path), preset: None }
    }

    pub fn built_in(preset: &str) -> Result<Self> {
        match builtin::recipe(preset) {
            "" => Err(Diagnostic::new(Code::UnknownName, format!("no built-in recipe is named `{preset}`"))
                .suggest(preset, builtin::presets())),
            text => Ok(Self {
                name: format!("<built-in {preset}>"),
                text: text.into(),
                path: None,
                preset: Some(preset.to_owned()),
            }),
        }
    }

    fn folder(&self) -> Option<&Path> {
        self.path.as_deref().and_then(Path::parent)
    }
}

/// What the command line says over the recipe.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub params: Vec<(String, String)>,
    pub data: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub templates: Option<PathBuf>,
}

/// Each layer is parsed behind as many blanks as the layers before it are long, so that a span tells its layer.
struct Stack {
    layers: Vec<Layer>,
    padded: Vec<String>,
    line_starts: Vec<Vec<usize>>,
}

impl Stack {
    fn new(layers: Vec<Layer>) -> Self {
        let mut stack = Stack { layers, padded: Vec::new(), line_starts: Vec::new() };
        for layer in &stack.layers {
            let padded = " ".repeat(stack.padded.last().map_or(0, |before| before.len() + 1)) + &layer.text;
            stack.line_starts.push(memchr::memchr_iter(b'\n', padded.as_bytes()).map(|at| at + 1).collect());
            stack.padded.push(padded);
        }
        stack
    }

    fn layer_at(&self, offset: usize) -> usize {
        self.padded.iter().position(|padded| offset <= padded.len()).unwrap_or(0)
    }

    fn place(&self, span: Range<usize>) -> Place {
        let at = self.layer_at(span.start);
        let layer = &self.layers[at];
        let padding = self.padded[at].len() - layer.text.len();
        let bytes = span.start.saturating_sub(padding)..span.end.saturating_sub(padding);
        let line = self.line_starts[at].partition_point(|&start| start <= span.start) + 1;
        Place { quote: Quote::Marked { text: layer.text.clone(), bytes }, ..Place::line(&layer.name, line) }
    }

    fn error(&self, error: &toml::de::Error) -> Diagnostic {
        let place = self.place(error.span().unwrap_or(0..0));
        let message = error.message().replace(" field ", " key ").replace("unknown variant", "unknown choice");
        match message.split_once(", expected ").filter(|_| message.starts_with("unknown ")) {
            Some((cause, known)) => {
                let typed = cause.split('`').nth(1).unwrap_or_default();
                place.error(Code::UnknownName, cause).suggest(typed, known.split('`').skip(1).step_by(2))
            }
            None if message.contains("escape") || message.contains("unicode") => {
                place.error(Code::BadRecipe, message).help("write text with backslashes in 'single quotes'")
            }
            None => place.error(Code::BadRecipe, message),
        }
    }

    fn collect_places(&self, table: &DeTable, path: &mut Vec<String>, places: &mut IndexMap<Vec<String>, Place>) {
        for (key, value) in table {
            path.push(key.get_ref().to_string());
            let inner = value.get_ref().as_table();
            places.insert(path.clone(), self.place(if inner.is_some() { key.span() } else { value.span() }));
            inner.inspect(|inner| self.collect_places(inner, path, places));
            path.pop();
        }
    }
}

/// Loads `first` and the presets under it; `read` fetches another recipe's text.
pub fn load(first: Layer, overrides: &Overrides, read: impl Fn(&Path) -> Result<String>) -> Result<Recipe> {
    let stack = Stack::new(with_presets(first, read)?);
    let mut root = DeTable::new();
    for padded in stack.padded.iter().rev() {
        let layer = DeTable::parse(padded).map_err(|error| stack.error(&error))?.into_inner();
        // Else two recipes would write to one folder.
        for own in ["output", "tex_root"] {
            root.remove(own);
        }
        merge(&mut root, layer);
    }
    let given: Vec<String> =
        overrides.params.iter().map(|(name, text)| param_as_toml(&root, name, text)).collect::<Result<_>>()?;
    for ((name, _), text) in overrides.params.iter().zip(&given) {
        let mut value =
            DeValue::parse(text).map_err(|error| Diagnostic::usage(format!("--set {name}: {}", error.message())))?;
        value.get_mut().make_owned();
        if let Some(DeValue::Table(params)) = root.get_mut("params").map(Spanned::get_mut)
            && let Some(param) = params.get_mut(name.as_str())
        {
            *param.get_mut() = value.into_inner();
        }
    }
    let params = root.get("params").and_then(|params| params.get_ref().as_table()).cloned().unwrap_or_default();
    root.iter_mut().for_each(|(_, value)| fill_params(value, &params));

    let mut setting = locate(&stack, &root, overrides);
    stack.collect_places(&root, &mut Vec::new(), &mut setting.places);
    let deserializer = toml::de::Deserializer::from(Spanned::new(0..0, root));
    let mut recipe = Recipe::deserialize(deserializer).map_err(|error| stack.error(&error))?;
    recipe.setting = setting;
    place_outputs(&mut recipe, overrides)?;
    Ok(recipe)
}

fn with_presets(first: Layer, read: impl Fn(&Path) -> Result<String>) -> Result<Vec<Layer>> {
    let mut layers = vec![first];
    while let Some(last) = layers.last() {
        let alone = Stack::new(vec![last.clone()]);
        let table = DeTable::parse(&last.text).map_err(|error| alone.error(&error))?.into_inner();
        if let Some(version) = table.get("version")
            && version.get_ref().as_integer().is_none_or(|number| number.as_str() != VERSION.to_string())
        {
            let cause = format!("this benchtex reads recipes of version {VERSION} only");
            return Err(alone
                .place(version.span())
                .error(Code::BadRecipe, cause)
                .help("write `version = 1`, or update benchtex"));
        }
        let Some((preset, at)) = table.get("preset").and_then(|v| Some((v.get_ref().as_str()?, v.span()))) else {
            break;
        };
        let next = if preset.contains(['/', '\\', '.']) {
            let path = paths::join(last.folder().unwrap_or(Path::new("")), preset);
            if layers
                .iter()
                .filter_map(|layer| layer.path.as_deref())
                .any(|seen| paths::resolved(seen) == paths::resolved(&path))
            {
                return Err(alone
                    .place(at)
                    .error(Code::Cycle, format!("the presets form a cycle: `{preset}` is already in use")));
            }
            read(&path).map(|text| Layer::on_disk(path, text))
        } else {
            Layer::built_in(preset)
        };
        layers.push(next.map_err(|error| error.at(&alone.place(at)))?);
    }
    Ok(layers)
}

fn merge<'i>(base: &mut DeTable<'i>, over: DeTable<'i>) {
    for (key, value) in over {
        let name: &str = key.get_ref();
        // One way of rounding replaces the other.
        match name {
            "digits" => base.remove("decimals"),
            "decimals" => base.remove("digits"),
            _ => None,
        };
        let span = value.span();
        match (base.get_mut(name).map(Spanned::get_mut), value.into_inner()) {
            (Some(DeValue::Table(inner)), DeValue::Table(more)) => merge(inner, more),
            (Some(DeValue::Table(inner)), from @ DeValue::String(_)) if name == "templates" => {
                inner.insert(Spanned::new(span.clone(), "from".into()), Spanned::new(span, from));
            }
            (_, value) => drop(base.insert(key, Spanned::new(span, value))),
        }
    }
}

/// A `--set` value as TOML, of the type that the parameter has.
fn param_as_toml(root: &DeTable, name: &str, text: &str) -> Result<String> {
    let params = root.get("params").and_then(|params| params.get_ref().as_table());
    let Some(param) = params.and_then(|params| params.get(name)) else {
        let known = params.into_iter().flat_map(|params| params.keys()).map(Spanned::get_ref);
        return Err(Diagnostic::usage(format!("--set {name}: the recipe has no such parameter")).suggest(name, known));
    };
    Ok(match param.get_ref() {
        DeValue::String(_) => toml::Value::from(text).to_string(),
        DeValue::Array(_) if !text.starts_with('[') => {
            toml::Value::from(text.split(',').map(str::trim).collect::<Vec<_>>()).to_string()
        }
        DeValue::Integer(_) | DeValue::Float(_) if !text.parse().is_ok_and(f64::is_finite) => {
            return Err(Diagnostic::usage(format!("--set {name}: `{text}` is not a number")));
        }
        _ => text.to_owned(),
    })
}

fn fill_params<'i>(value: &mut Spanned<DeValue<'i>>, params: &DeTable<'i>) {
    match value.get_mut() {
        DeValue::Table(table) => table.iter_mut().for_each(|(_, value)| fill_params(value, params)),
        DeValue::Array(items) => items.iter_mut().for_each(|item| fill_params(item, params)),
        DeValue::String(text) if text.contains("${") => {
            for (name, param) in params {
                let mention = format!("${{{}}}", name.get_ref());
                if **text == mention {
                    *value.get_mut() = param.get_ref().clone();
                    return;
                }
                let written = match param.get_ref() {
                    DeValue::String(text) => text,
                    DeValue::Integer(number) => number.as_str(),
                    DeValue::Float(number) => number.as_str(),
                    _ => continue,
                };
                *text = text.replace(&mention, written).into();
            }
        }
        _ => {}
    }
}

/// Resolves each input path against the file that gave it.
fn locate(stack: &Stack, root: &DeTable, overrides: &Overrides) -> Setting {
    let layer_of = |value: &Spanned<DeValue>| stack.layer_at(value.span().start);
    // A built-in recipe stands where the recipe that asked for it does.
    let folder_of = |layer: usize| stack.layers[..=layer].iter().rev().find_map(Layer::folder).unwrap_or(Path::new(""));
    let on_disk = |value: &Spanned<DeValue>| Some(paths::join(folder_of(layer_of(value)), value.get_ref().as_str()?));
    let mut setting = Setting { layers: stack.layers.clone(), ..Setting::default() };

    let data = root.get("data");
    for (name, source) in root.get("source").and_then(|sources| sources.get_ref().as_table()).into_iter().flatten() {
        let layer = source.get_ref().get("path").map_or(0, layer_of);
        let folder = overrides.data.clone().or_else(|| on_disk(data.filter(|data| layer_of(data) <= layer)?));
        setting
            .source_folders
            .insert(name.get_ref().to_string(), folder.unwrap_or_else(|| folder_of(layer).to_owned()));
    }
    let from = root.get("templates").map(|templates| templates.get_ref().get("from").unwrap_or(templates));
    let named = from.and_then(|from| match &stack.layers[layer_of(from)].preset {
        Some(preset) => Some(TemplateFolder::BuiltIn(format!("{preset}/{}", from.get_ref().as_str()?))),
        None => on_disk(from).map(TemplateFolder::OnDisk),
    });
    setting.templates = overrides.templates.clone().map(TemplateFolder::OnDisk).or(named);
    setting
}

fn place_outputs(recipe: &mut Recipe, overrides: &Overrides) -> Result<()> {
    let home = recipe.setting.layers[0].folder().unwrap_or(Path::new("")).to_owned();
    let output =
        overrides.output.clone().unwrap_or_else(|| paths::join(&home, recipe.output.as_deref().unwrap_or("build")));
    let holds_output = |folder: &Path| {
        let within = paths::resolved(&output).strip_prefix(paths::resolved(folder)).map(Path::to_owned);
        within.is_ok_and(|within| within.iter().all(|part| !part.as_encoded_bytes().starts_with(b".")))
    };
    if overrides.output.is_none() && !holds_output(&home) && !holds_output(Path::new("")) {
        let cause = "`output` is hidden, or outside both the recipe's folder and the current one";
        let fix = format!("if you trust this recipe, confirm the folder with `--output {}`", output.display());
        return Err(recipe.place(&["output"]).error(Code::UnsafePath, cause).help(fix));
    }
    recipe.setting.tex_root = match &recipe.tex_root {
        Some(root) => paths::join(&home, root),
        None if recipe.setting.templates.is_some() => output.join(recipe.tex_folder()),
        None => home,
    };
    recipe.setting.output = output;
    Ok(())
}
