//! The languages that a paper may be written in, and the programs that compile LaTeX.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    Latex,
    Typst,
    Markdown,
}

impl Backend {
    pub fn of_file(name: &str) -> Option<Self> {
        match paths::extension(name).as_str() {
            "tex" | "ltx" | "tikz" | "pgf" => Some(Self::Latex),
            "typ" => Some(Self::Typst),
            "md" => Some(Self::Markdown),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TexEngine {
    #[default]
    Pdflatex,
    Xelatex,
    Lualatex,
}

impl TexEngine {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pdflatex => "pdflatex",
            Self::Xelatex => "xelatex",
            Self::Lualatex => "lualatex",
        }
    }
}
