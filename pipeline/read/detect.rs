//! Telling a file's format from its content, and failing that from its name.

use super::{File, ncu, oneprof, queue, sweep};
use crate::base::paths;
use crate::recipe::Format;

pub fn detect(file: &File) -> Option<Format> {
    let extension = paths::extension(&file.name);
    if (extension == "bin" && paths::base_name(&file.name).starts_with("result.")) || oneprof::recognises(&file.bytes) {
        return Some(Format::Oneprof);
    }
    let text = file.lossy_text();
    let start = text.trim_start();
    let has = |part: &str| memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some();
    let is_json =
        start.strip_prefix(['{', '[']).is_some_and(|rest| rest.trim_start().starts_with(['{', '"', ']', '}']));
    Some(match extension.as_str() {
        _ if queue::recognises(&text) => Format::Queue,
        _ if sweep::recognises(&text) => Format::Sweep,
        _ if ncu::recognises(&text) => Format::Ncu,
        _ if start.starts_with('<') && has("<result") => Format::Benchexec,
        _ if is_json && has("\"benchmarks\"") && (has("\"cpu_time\"") || has("\"mhz_per_cpu\"")) => Format::Gbench,
        _ if is_json && has("\"results\"") && has("\"command\"") && has("\"stddev\"") => Format::Hyperfine,
        "csv" | "tsv" | "tab" => Format::Csv,
        "json" | "jsonl" | "ndjson" => Format::Json,
        "smtx" => Format::Smtx,
        _ if is_json => Format::Json,
        "txt" if super::sheet::looks_delimited(&text) => Format::Csv,
        "log" | "txt" | "out" => Format::Log,
        _ => return None,
    })
}
