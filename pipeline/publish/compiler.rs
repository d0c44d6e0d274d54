//! Running LaTeX or Typst: offline, and within the time limit.

use std::process::Command;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::{self};

/// No program listens on port 0.
const NO_PROXY: &str = "http://127.0.0.1:0";

/// Typst would fetch a package that a document names, and Biber a database.
pub(super) fn offline(mut command: Command) -> Command {
    for scheme in ["http", "https", "ftp", "all"] {
        command.env(format!("{scheme}_proxy"), NO_PROXY).env(format!("{}_PROXY", scheme.to_uppercase()), NO_PROXY);
    }
    command.env_remove("no_proxy").env_remove("NO_PROXY");
    command
}

pub(super) fn timed_out(program: &str) -> Diagnostic {
    let seconds = limits::latex_time().as_secs_f64();
    Diagnostic::new(
        Code::Limit,
        format!("{program} ran longer than {seconds} s, which is the limit (BENCHTEX_LATEX_SECONDS raises it)"),
    )
}
