//! Cargo's build script: a file added to `templates/` must be embedded too.

fn main() {
    println!("cargo::rerun-if-changed=templates");
}
