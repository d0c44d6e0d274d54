//! No truncation or byte change of a valid file makes a reader panic or hang.

use super::{from_memory, gpurepair};
use crate::recipe::Format;

const VALID: [(Format, &str); 12] = [
    (Format::Queue, "t--queue.csv"),
    (Format::Oneprof, "result.7.bin"),
    (Format::Oneprof, "result.8.bin"),
    (Format::Ncu, "ncu.csv"),
    (Format::Sweep, "sweep.txt"),
    (Format::Smtx, "matrix.smtx"),
    (Format::Csv, "table.csv"),
    (Format::Json, "runs.json"),
    (Format::Log, "run.log"),
    (Format::Hyperfine, "hyperfine.json"),
    (Format::Gbench, "gbench.json"),
    (Format::Benchexec, "benchexec.xml"),
];

fn valid(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/inputs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn a_damaged_file_is_read_or_refused_by_name() {
    let mut random = fastrand::Rng::with_seed(4);
    for (format, name) in VALID {
        let bytes = valid(name);
        assert!(!from_memory(format, &bytes).unwrap()[0].is_empty(), "{name}");
        let changed = (0..400).map(|_| {
            let mut changed = bytes.clone();
            let any = random.u8(..);
            changed[random.usize(..bytes.len())] =
                random.choice([any, 0xff, b'"', b'\n', b'-', b'9', b',', b';']).unwrap();
            changed
        });
        for damaged in (0..bytes.len()).map(|length| bytes[..length].to_vec()).chain(changed) {
            gpurepair::parse_from_memory(&damaged);
            let refusal = from_memory(format, &damaged).err();
            assert!(refusal.as_ref().is_none_or(|error| !error.spans.is_empty()), "{name}: {refusal:?}");
        }
    }
}

#[test]
fn every_cut_of_a_binary_file_is_refused() {
    for bytes in ["result.7.bin", "result.8.bin"].map(valid) {
        assert!((0..bytes.len()).all(|length| from_memory(Format::Oneprof, &bytes[..length]).is_err()));
    }
}
