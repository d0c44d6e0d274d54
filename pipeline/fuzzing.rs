//! What `cargo fuzz` calls: each parser on bytes in memory. An error is fine; a panic is a find.

use crate::read::{self, File};
use crate::recipe::Format;

pub fn reader(format: &str, bytes: &[u8]) {
    read::detect(&File::new("memory", bytes.to_vec()), &Default::default());
    match clap::ValueEnum::from_str(format, false) {
        Ok(Format::Gpurepair) => read::gpurepair::parse_from_memory(bytes),
        Ok(format) => drop(read::from_memory(format, bytes)),
        Err(unknown) => panic!("{unknown}"),
    }
}

pub fn template(bytes: &[u8]) {
    crate::write::template::render_from_memory(bytes);
    let text = String::from_utf8_lossy(bytes);
    drop((crate::write::latex::breakable(&text), read::find::glob(&text), crate::base::pattern::fill(&text, |_| None)));
}
