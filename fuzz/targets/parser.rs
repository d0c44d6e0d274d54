//! Fuzzes the parser that the variable PARSER names: a format, another name of read/trial.rs, or `template`.

#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER names a format"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match PARSER.as_str() {
    "template" => benchtex::fuzzing::template(bytes),
    format => benchtex::fuzzing::reader(format, bytes),
});
