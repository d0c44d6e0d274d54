//! What `cargo fuzz` calls: each parser on bytes in memory. An error is fine; a panic is a find.

use crate::read::{self, File};
use crate::recipe::Source;

pub fn reader(name: &str, bytes: &[u8]) {
    let file = File::new("memory", bytes.to_vec());
    read::detect(&file, &Source::default());
    if name == "gpurepair" {
        read::gpurepair::parse_from_memory(bytes);
    } else {
        drop(read::trial::parse(name, bytes));
    }
}

pub fn template(bytes: &[u8]) {
    crate::write::template::render_from_memory(bytes);
    let text = String::from_utf8_lossy(bytes);
    drop((crate::write::latex::breakable(&text), read::find::glob(&text), crate::base::pattern::fill(&text, |_| None)));
}
