//! Compiling with latexmk: no shell escape, no rc file, and nothing written outside a folder of benchtex's own.

use std::path::Path;
use std::process::Command;

use super::Folder;
use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::base::limits::{self, FILE_BYTES};
use crate::base::manifest::STATE_FOLDER;
use crate::base::process::{self, Ending};
use crate::base::{disk, paths};
use crate::paper::log::{first_error, warn_of_flaws};

pub const INSTALL: &str =
    "install latexmk and TeX Live; on Debian or Ubuntu: apt install latexmk texlive-latex-recommended texlive-pictures";
/// latexmk hands file names to a shell, so it sees only this one.
const JOB: &str = "document";

/// A document chooses the names of its bibliographies and indexes, so their programs are started without a shell.
const WITHOUT_SHELL: &str = "sub start { return system { $_[0] } @_; } $kpsewhich = 'NONE'; $bibtex = 'internal start \
                             bibtex %S'; $biber = 'internal start biber %S'; $makeindex = 'internal start makeindex \
                             -o %D %S';";

/// Compiles `source` from the folder `working`, and gives the PDF. `beside` is searched for inputs too.
pub fn compile(
    folder: &Folder,
    source: &str,
    working: &Path,
    beside: &Path,
    warnings: &mut Warnings,
) -> Result<Vec<u8>> {
    let workshop = paths::resolved(&folder.workshop()?);
    let job = workshop.join(format!("{JOB}.tex"));
    std::fs::write(&job, source).map_err(|error| Diagnostic::io(&job, "write it", &error))?;
    let searched = |variable: &str| {
        let own = std::env::var_os(variable).unwrap_or_default();
        std::env::join_paths(
            [paths::resolved(working), paths::resolved(beside)].into_iter().chain(std::env::split_paths(&own)),
        )
        .unwrap_or_default()
    };
    let mut command = Command::new("latexmk");
    command.args([
        "-norc",
        "-pdf",
        "-no-shell-escape",
        "-interaction=nonstopmode",
        "-halt-on-error",
        "-file-line-error",
    ]);
    command.args(["-bibtex", "-e", WITHOUT_SHELL]);
    command
        .arg(format!("-outdir={}", paths::relative(&workshop, working)))
        .arg(paths::relative(&job, working))
        .current_dir(paths::or_current(working));
    command.envs([
        ("openout_any", "p"),
        ("shell_escape", "f"),
        ("max_print_line", "10000"),
        ("SOURCE_DATE_EPOCH", "0"),
    ]);
    command.envs(["TEXINPUTS", "BIBINPUTS", "BSTINPUTS"].map(|variable| (variable, searched(variable))));

    let limit = limits::latex_time();
    let ending = process::run(command, Some(limit), false).ending;
    let log_path = folder.root.join(format!("{}/latex/{JOB}.log", STATE_FOLDER));
    let log = String::from_utf8_lossy(&disk::read(&log_path, FILE_BYTES).unwrap_or_default()).into_owned();
    match ending {
        Ending::Success => {
            warn_of_flaws(&log, warnings);
            disk::read(&workshop.join(format!("{JOB}.pdf")), FILE_BYTES)
                .map_err(|_| Diagnostic::new(Code::Latex, "LaTeX made no pages"))
        }
        Ending::NotStarted(error) => {
            Err(Diagnostic::new(Code::Latex, format!("cannot run latexmk: {error}")).help(INSTALL))
        }
        Ending::TimedOut => Err(Diagnostic::new(
            Code::Limit,
            format!(
                "LaTeX ran longer than {} s, which is the limit (BENCHTEX_LATEX_SECONDS raises it)",
                limit.as_secs_f64()
            ),
        )),
        other => Err(first_error(&log, working)
            .unwrap_or_else(|| Diagnostic::new(Code::Latex, format!("LaTeX failed: latexmk {other}")))
            .help(format!("the whole log is {}", log_path.display()))),
    }
}
