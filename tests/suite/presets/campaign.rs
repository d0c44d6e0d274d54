//! Small GPURepair campaigns, built kernel by kernel.

use crate::fixture::Folder;

pub const VERIFIER_HEADER: &str = "kernel,status,clang,opt,bugle,vcgen,cruncher,boogiedriver,total\n";
pub const REPAIR_HEADER: &str = "kernel,status,clang,opt,bugle,instrumentation,vcgen,cruncher,repair,total\n";
pub const HERE: [&str; 2] = ["-r", "c"];

impl Folder {
    fn append(&self, name: &str, header: &str, line: &str) {
        self.write(name, std::fs::read_to_string(self.path(name)).unwrap_or(header.to_owned()) + line + "\n");
    }

    pub fn verified(&self, kernel: &str, status: &str) {
        self.append("c/gpuverify/v-1.csv", VERIFIER_HEADER, &format!("/t/{kernel}/kernel.cu,{status},1,0,0,0,0,0,1"));
    }

    pub fn autosync(&self, run: u32, kernel: &str, rest: &str) {
        self.append(&format!("c/autosync/a-{run}.csv"), "", &format!("../{kernel},{rest}"));
    }

    /// A run of `folder` that took `total` seconds, half a second of it to instrument.
    pub fn repaired(&self, folder: &str, run: u32, kernel: &str, status: &str, total: f64, log: &str) {
        let row = format!("/t/{kernel}/kernel.cu,{status},0,0,0,0.5,0,0,{},{total}", total - 0.5);
        self.append(&format!("c/{folder}/r-{run}.csv"), REPAIR_HEADER, &row);
        self.write(&format!("c/{folder}/r-snapshot-{run}/{kernel}/kernel.cu"), "a\n \t\nb\n");
        self.write(&format!("c/{folder}/r-snapshot-{run}/{kernel}/metrics.log"), log);
    }
}

/// `CUDA/a` is verified and left alone; `CUDA/b` has a race that both tools repair.
pub fn two_kernels() -> Folder {
    let folder = Folder::with(&[]);
    folder.verified("CUDA/a", "PASS");
    folder.verified("CUDA/b", "FAIL(6)");
    folder.autosync(1, "CUDA/a", "3,1,0,");
    folder.autosync(1, "CUDA/b", "5,2,1,");
    folder.repaired("gpurepair", 1, "CUDA/a", "PASS", 2.0, "Blocks;1\nChanges;0\n");
    folder.repaired("gpurepair", 1, "CUDA/b", "PASS", 8.0, "Blocks;2\nWatch;Verification;10\nChanges;1\n");
    folder
}
