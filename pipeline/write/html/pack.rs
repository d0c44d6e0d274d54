//! The page's data and script, each as one text.

use std::io::{BufWriter, Write};

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderStringWriter;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use crate::recipe::builtin;

const START: &str = "main.js";

/// JSON, gzipped, in Base64. Browsers unpack both by themselves.
pub fn data(data: &impl Serialize) -> String {
    let mut text = EncoderStringWriter::new(&STANDARD);
    let mut packer = BufWriter::with_capacity(1 << 16, GzEncoder::new(&mut text, Compression::new(2)));
    serde_json::to_writer(&mut packer, data).expect("the data has only texts and numbers");
    packer.flush().expect("writing to memory cannot fail");
    drop(packer);
    text.into_inner()
}

/// A page that is one file cannot import, so its modules stand one after the other, without their imports.
pub fn script() -> String {
    let mut modules = builtin::files("html");
    modules.retain(|(name, _)| name.ends_with(".js"));
    modules.sort_by_key(|(name, _)| name == START);
    let mut script = String::new();
    for (_, source) in modules {
        for line in String::from_utf8_lossy(source).lines().filter(|line| !line.starts_with("import ")) {
            script.extend([line, "\n"]);
        }
    }
    script
}
