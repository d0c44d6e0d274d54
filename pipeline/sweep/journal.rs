//! The file in which a sweep's points are saved as they end.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::Plan;
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, Warnings};
use crate::publish;
use crate::read::File;
use crate::read::find::Found;
use crate::read::sweep::{self, Point, SAVED_VERSION, SavedHeader};

pub struct Journal {
    path: PathBuf,
    file: std::fs::File,
    pub points: Vec<Point>,
}

fn line(item: &impl serde::Serialize) -> String {
    serde_json::to_string(item).expect("a journal is plain data") + "\n"
}

impl Journal {
    /// Without `resume`, an earlier file is moved aside.
    pub fn open(path: &Path, plan: &Plan, resume: bool, warnings: &mut Warnings) -> Result<Self> {
        let commands =
            plan.backends.iter().map(|backend| (backend.label.clone(), shell_words::join(&backend.words))).collect();
        let mut header = SavedHeader { benchtex_sweep: SAVED_VERSION, commands };
        let mut points = Vec::new();
        if path.exists() && resume {
            let saved;
            (saved, points) =
                sweep::saved(&File::open(&Found::new(path.to_owned(), path.display().to_string()), None)?, warnings)?;
            for (label, command) in saved.commands {
                if *header.commands.entry(label.clone()).or_insert(command.clone()) != command {
                    return Err(Place::path(path)
                        .error(
                            Code::NotOverwritten,
                            format!("the saved points of `{label}` come from another command: {command}"),
                        )
                        .help("use another label, or leave out --resume"));
                }
            }
        } else if path.is_file() {
            let aside = (1..)
                .map(|nth| path.with_added_extension(format!("{nth}.bak")))
                .find(|aside| !aside.exists())
                .unwrap_or_default();
            std::fs::rename(path, &aside).map_err(|error| Diagnostic::io(path, "move it aside", &error))?;
            warnings.say(
                Code::ForeignFile,
                format!("the earlier sweep was moved to {}; --resume would have gone on with it", aside.display()),
            );
        }
        // Written anew, which drops a last line that was cut off.
        publish::write_one(path, (line(&header) + &points.iter().map(line).collect::<String>()).as_bytes())?;
        let file = std::fs::File::options()
            .append(true)
            .open(path)
            .map_err(|error| Diagnostic::io(path, "open it", &error))?;
        Ok(Self { path: path.to_owned(), file, points })
    }

    pub fn add(&mut self, point: Point) -> Result<()> {
        self.file
            .write_all(line(&point).as_bytes())
            .map_err(|error| Diagnostic::io(&self.path, "save the point", &error))?;
        self.points.push(point);
        Ok(())
    }
}
