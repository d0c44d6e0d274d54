//! No truncation or byte change of a valid file makes a reader panic or hang.

use super::{gpurepair, trial};

/// Each parser, by its name in `trial`, with a file for it.
const VALID: [(&str, &str); 52] = [
    ("yaml", "config.yaml"),
    ("toml", "config.toml"),
    ("value", "value.txt"),
    ("queue", "t--queue.csv"),
    ("oneprof", "result.7.bin"),
    ("oneprof", "result.8.bin"),
    ("ncu", "ncu.csv"),
    ("sweep", "sweep.txt"),
    ("smtx", "matrix.smtx"),
    ("csv", "table.csv"),
    ("json", "runs.json"),
    ("log", "run.log"),
    ("hyperfine", "hyperfine.json"),
    ("gbench", "gbench.json"),
    ("gbench", "harness/gbench.csv"),
    ("hyperfine", "harness/hyperfine.csv"),
    ("gobench", "harness/gobench.txt"),
    ("gobench", "harness/gobench.json"),
    ("gbench", "harness/gbench.txt"),
    ("libtest", "harness/libtest.txt"),
    ("libtest", "harness/libtest.json"),
    ("perfstat", "harness/perfstat.json"),
    ("patterns", "near.log"),
    ("jmh", "harness/jmh.txt"),
    ("jmh", "harness/jmh.json"),
    ("jmh", "harness/jmh.csv"),
    ("criterion", "harness/criterion.txt"),
    ("criterion-name", "harness/benchmark.json"),
    ("criterion-samples", "harness/sample.json"),
    ("pytest-benchmark", "harness/pytest-benchmark.json"),
    ("pyperf", "harness/pyperf.json"),
    ("time", "harness/time.log"),
    ("perfstat", "harness/perfstat.txt"),
    ("perfstat", "harness/perfstat.csv"),
    ("nvbench", "harness/nvbench.json"),
    ("nsys", "harness/nsys.csv"),
    ("rocprof", "harness/rocprof.csv"),
    ("lab", "harness/lab.json"),
    ("rebench", "harness/rebench.data"),
    ("benchexec", "benchexec.xml"),
    ("table", "blocks.dat"),
    ("table", "drawn.md"),
    ("wide", "drawn.md"),
    ("cells", "cells.csv"),
    ("keyed", "keyed.json"),
    ("lines", "records.log"),
    ("shapes", "records.log"),
    ("xlsx", "book.xlsx"),
    ("xlsx", "book.ods"),
    ("archive", "runs.zip"),
    ("archive", "runs.tar"),
    ("archive", "runs.tar.xz"),
];

fn valid(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/inputs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn a_damaged_file_is_read_or_refused_by_name() {
    let mut random = fastrand::Rng::with_seed(4);
    for (parser, name) in VALID {
        let bytes = valid(name);
        assert!(trial::parse(parser, &bytes).unwrap() > 0, "{name}");
        let changed = (0..400).map(|_| {
            let mut changed = bytes.clone();
            let any = random.u8(..);
            changed[random.usize(..bytes.len())] =
                random.choice([any, 0xff, b'"', b'\n', b'-', b'9', b',', b';']).unwrap();
            changed
        });
        for damaged in (0..bytes.len()).map(|length| bytes[..length].to_vec()).chain(changed) {
            if name.starts_with("harness/") {
                super::harness_of(&super::File::new(name, damaged.clone()));
            } else {
                gpurepair::parse_from_memory(&damaged);
            }
            let refusal = trial::parse(parser, &damaged).err();
            assert!(refusal.as_ref().is_none_or(|error| !error.spans.is_empty()), "{name}: {refusal:?}");
        }
    }
}

#[test]
fn every_cut_of_a_binary_file_is_refused() {
    for bytes in ["result.7.bin", "result.8.bin"].map(valid) {
        assert!((0..bytes.len()).all(|length| trial::parse("oneprof", &bytes[..length]).is_err()));
    }
}
