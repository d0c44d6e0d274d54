//! The built-in GPURepair report.

pub mod campaign;
mod extended;
mod gpurepair;
