//! All printing: results to stdout, everything else to stderr. `anstream` honours NO_COLOR and pipes.

use std::io::{IsTerminal, Write};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use crate::base::diagnostic;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::read::FILES_READ;
use crate::write::text::printable;

pub fn write(bytes: &[u8]) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|error| match error.kind() {
        std::io::ErrorKind::BrokenPipe => Diagnostic::new(Code::ClosedPipe, "the pipe was closed"),
        _ => Diagnostic::new(Code::Io, format!("cannot write to standard output: {error}")),
    })
}

pub fn print(text: &str) -> Result<()> {
    write(printable(text).as_bytes())
}

pub fn print_json(item: &impl serde::Serialize) -> Result<()> {
    write((serde_json::to_string_pretty(item).expect("what is printed is plain data") + "\n").as_bytes())
}

pub fn note(message: &str) {
    writeln!(anstream::stderr(), "{}", printable(message)).ok();
}

pub fn report_all(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        report(diagnostic);
    }
}

pub fn report(diagnostic: &Diagnostic) {
    // With stderr closed there is nobody to tell.
    writeln!(anstream::stderr(), "{}\n", super::message::render(diagnostic)).ok();
}

/// Does `work`; if it takes over a second and stderr is a terminal, shows that it goes on.
pub fn with_progress<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (done, waiting) = channel::<()>();
    let files_before = FILES_READ.load(Ordering::Relaxed);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut spinner = None;
            let mut pause = Duration::from_secs(1);
            while waiting.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let spinner = spinner.get_or_insert_with(indicatif::ProgressBar::new_spinner);
                let files = Some(FILES_READ.load(Ordering::Relaxed) - files_before).filter(|&files| files > 0);
                let files =
                    files.map_or(String::new(), |files| format!(", {} read", diagnostic::counted(files, "file")));
                spinner.set_message(format!("{doing}: {} s{files}", spinner.elapsed().as_secs() + 1));
                spinner.tick();
                pause = Duration::from_millis(100);
            }
            if let Some(spinner) = spinner {
                spinner.finish_and_clear();
            }
        });
        let result = work();
        drop(done);
        result
    })
}
