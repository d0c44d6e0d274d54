//! YAML and TOML as JSON text, so that one reader serves all three.

use serde_json::Value;

/// A value of a document, and the line that it starts on.
#[derive(Clone)]
pub struct Node {
    pub line: usize,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    Scalar(Value),
    Items(Vec<Node>),
    Members(Vec<(String, Node)>),
}

/// JSON with each value on a line of its own.
#[derive(Default)]
pub struct Translation {
    pub text: String,
    /// For each line of the text, that of the file.
    pub lines: Vec<usize>,
}

impl Translation {
    pub fn of(documents: &[Node]) -> Self {
        let mut translation = Self::default();
        for document in documents {
            translation.add(document);
        }
        translation
    }

    fn add(&mut self, node: &Node) {
        if !self.lines.is_empty() {
            self.text.push('\n');
        }
        self.lines.push(node.line);
        match &node.content {
            Content::Scalar(value) => self.text += &value.to_string(),
            Content::Items(items) => {
                self.text.push('[');
                for (nth, item) in items.iter().enumerate() {
                    self.text += if nth == 0 { "" } else { "," };
                    self.add(item);
                }
                self.text.push(']');
            }
            Content::Members(members) => {
                self.text.push('{');
                for (nth, (key, member)) in members.iter().enumerate() {
                    self.text += &format!("{}{}:", if nth == 0 { "" } else { "," }, Value::from(key.as_str()));
                    self.add(member);
                }
                self.text.push('}');
            }
        }
    }
}
