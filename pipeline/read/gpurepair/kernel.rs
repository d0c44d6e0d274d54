//! A kernel's name and language, from the path that a tool printed.

const FILES: [&str; 3] = ["kernel.cu", "kernel.cl", "metrics.log"];

/// The path from its last category on, without the file's name.
pub fn name(path: &str, categories: &[String]) -> String {
    let mut parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    parts.pop_if(|last| FILES.contains(last));
    let start = parts.iter().rposition(|part| categories.iter().any(|category| category == part));
    parts[start.unwrap_or(0)..].join("/")
}

pub fn language(path: &str, name: &str) -> &'static str {
    if name.contains("OpenCL") || path.rsplit(['/', '\\']).next() == Some("kernel.cl") { "OpenCL" } else { "CUDA" }
}
