//! YAML, in which each document is a run.

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};
use serde_json::Value;

use super::super::registry::{Method, Reader};
use super::super::sheet::Sheet;
use super::super::{File, Request};
use super::tree::{Content, Node};
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};
use crate::base::limits::{ALIASED_BYTES, NESTING};
use crate::frame::{Cell, CellDoubt, Table};
use crate::recipe::Format;

pub const READER: Reader = Reader {
    formats: &[Format::Yaml],
    extensions: &["yaml", "yml"],
    recognises: |file| file.is_named(READER.extensions) && !file.wants_log,
    roles: &[],
    method: Method::Sheet {
        read: |file, request, warnings| super::read_translated(file, &parse(file)?, request, warnings),
        combine,
    },
};

const MERGE_KEY: &str = "<<";

/// A scalar without quotes, by the core schema of YAML 1.2. `.inf` and `.nan` become NULL, as in JSON.
fn plain(text: &str) -> Value {
    match text.to_ascii_lowercase().as_str() {
        "" | "~" | "null" | ".nan" | ".inf" | "+.inf" | "-.inf" => Value::Null,
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        // Other spellings, such as `.5` and `007`, are left to the typing of the whole column.
        _ => text.parse().map_or_else(|_| text.into(), Value::Number),
    }
}

/// How deep a node is, and about how much memory it takes.
fn extent(node: &Node) -> (usize, usize) {
    let inner: Vec<(usize, &Node)> = match &node.content {
        Content::Scalar(value) => return (0, size_of::<Node>() + value.as_str().map_or(0, str::len)),
        Content::Items(items) => items.iter().map(|item| (0, item)).collect(),
        Content::Members(members) => members.iter().map(|(key, member)| (key.len(), member)).collect(),
    };
    let (mut depth, mut bytes) = (1, size_of::<Node>());
    for (key_bytes, node) in inner {
        let (own_depth, own_bytes) = extent(node);
        depth = depth.max(own_depth + 1);
        bytes += key_bytes + own_bytes;
    }
    (depth, bytes)
}

struct Loader<'a> {
    file: &'a File,
    parser: Parser<'a, StrInput<'a>>,
    anchors: foldhash::HashMap<usize, Node>,
    copied_bytes: usize,
}

impl<'a> Loader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, usize)> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, span.start.line())),
            Some(Err(error)) => {
                Err(self.file.error_at(error.marker().line(), format!("this is not YAML: {}", error.info())))
            }
            None => Ok((Event::StreamEnd, 1)),
        }
    }

    fn too_deep(&self, line: usize) -> Diagnostic {
        self.file.error_at(line, format!("the YAML is nested more than {NESTING} deep, which is the limit"))
    }

    /// Aliases of aliases could make a small file any size.
    fn copy(&mut self, anchor: usize, line: usize, depth: usize) -> Result<Node> {
        let node = self.anchors.get(&anchor).ok_or_else(|| self.file.error_at(line, "this alias holds itself"))?;
        let (own_depth, bytes) = extent(node);
        self.copied_bytes += bytes;
        if self.copied_bytes > ALIASED_BYTES {
            let cause = format!("its aliases stand for more than {} MiB, which is the limit", ALIASED_BYTES >> 20);
            return Err(Place::line(&self.file.shown, line).error(Code::Limit, cause));
        }
        if depth + own_depth > NESTING { Err(self.too_deep(line)) } else { Ok(node.clone()) }
    }

    /// A mapping's own members override those that `<<` merges in, and an earlier merge overrides a later.
    fn members(&mut self, depth: usize) -> Result<Content> {
        let mut members = Vec::new();
        let mut merged = Vec::new();
        while let Some(key) = self.node(depth)? {
            let Content::Scalar(name) = &key.content else {
                return Err(self.file.error_at(key.line, "a key must be a text or a number"));
            };
            let name = name.as_str().map_or_else(|| name.to_string(), String::from);
            let value = self.node(depth)?.ok_or_else(|| self.file.error_at(key.line, "this key has no value"))?;
            match value.content {
                Content::Items(items) if name == MERGE_KEY => merged.extend(items),
                Content::Members(_) if name == MERGE_KEY => merged.push(value),
                _ => members.push((name, value)),
            }
        }
        let mut names: foldhash::HashSet<String> = members.iter().map(|(name, _)| name.clone()).collect();
        for node in merged {
            if let Content::Members(more) = node.content {
                members.extend(more.into_iter().filter(|(name, _)| names.insert(name.clone())));
            }
        }
        Ok(Content::Members(members))
    }

    /// `None` at the end of a sequence, of a mapping, or of the file.
    fn node(&mut self, depth: usize) -> Result<Option<Node>> {
        let (mut event, mut line) = self.next()?;
        while matches!(event, Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd | Event::Nothing) {
            (event, line) = self.next()?;
        }
        let (anchor, content) = match event {
            _ if depth > NESTING => return Err(self.too_deep(line)),
            Event::Alias(anchor) => return self.copy(anchor, line, depth).map(Some),
            Event::Scalar(text, ScalarStyle::Plain, anchor, tag)
                if tag.as_ref().is_none_or(|tag| tag.suffix != "str") =>
            {
                (anchor, Content::Scalar(plain(&text)))
            }
            Event::Scalar(text, _, anchor, _) => (anchor, Content::Scalar(text.into())),
            Event::MappingStart(anchor, _) => (anchor, self.members(depth + 1)?),
            Event::SequenceStart(anchor, _) => (anchor, Content::Items(self.nodes(depth + 1)?)),
            _ => return Ok(None),
        };
        let node = Node { line, content };
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(Some(node))
    }

    fn nodes(&mut self, depth: usize) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        while let Some(node) = self.node(depth)? {
            nodes.push(node);
        }
        Ok(nodes)
    }
}

fn parse(file: &File) -> Result<Vec<Node>> {
    let text = file.text()?;
    let mut loader = Loader { file, parser: Parser::new_from_str(&text), anchors: Default::default(), copied_bytes: 0 };
    let mut documents = loader.nodes(0)?;
    // A `---` at the end starts an empty one.
    documents.retain(|document| !matches!(document.content, Content::Scalar(Value::Null)));
    Ok(documents)
}

/// Runs that differ in a setting would look alike if it is saved as `${model.width}`.
fn combine(sheets: Vec<Sheet>, request: &Request, warnings: &mut Warnings) -> Result<Table> {
    let mut table = super::combine(sheets, request, warnings)?;
    for at in 0..table.columns.len() {
        let column = &table.columns[at];
        let is_unfilled = |cell: Cell| cell.text().is_some_and(|text| text.contains("${"));
        let Some(row) = column.cells.iter().position(is_unfilled) else { continue };
        let message = format!("`{}` is `{}`, which was never filled in", column.name, column.get(row as u32));
        let doubt = Diagnostic::new(Code::UnfilledName, message).help("use the columns that it names");
        let doubt = CellDoubt::new(table.at_cell(column, row as u32, doubt), column.cells.iter().map(is_unfilled));
        table.columns[at].doubts.extend(doubt);
    }
    Ok(table)
}
