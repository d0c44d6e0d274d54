//! A kernel's name and language, from the path that a tool printed.

use crate::read::file::split_at_bytes;

const FILES: [&str; 3] = ["kernel.cu", "kernel.cl", "metrics.log"];

/// The path from its last category on, without the file's name.
pub fn name(path: &str, categories: &[String]) -> String {
    let mut parts = Vec::with_capacity(12);
    let slashes = memchr::memchr2_iter(b'/', b'\\', path.as_bytes());
    parts.extend(split_at_bytes(path, slashes).filter(|part| !part.is_empty()));
    parts.pop_if(|last| FILES.contains(last));
    let first = parts.iter().rposition(|part| categories.iter().any(|category| category == part));
    parts[first.unwrap_or(0)..].join("/")
}

pub fn language(path: &str, name: &str) -> &'static str {
    if name.contains("OpenCL") || path.ends_with("kernel.cl") { "OpenCL" } else { "CUDA" }
}
