//! Benchmark harnesses.

pub mod gbench;
pub mod hyperfine;
