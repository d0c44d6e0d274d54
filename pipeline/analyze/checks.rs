//! `[section]`, `[warn]` and `[claim]`: conditions on the results.

use serde::{Deserialize, Serialize};

use super::Engine;
use super::outcome::Reader;
use crate::base::diagnostic::{Code, Diagnostic, Place, Result, some_of};
use crate::base::pattern;
use crate::frame::{Provenance, Value};
use crate::recipe::{Claim, Section, Warn};
use crate::text::number;

/// In a warning: an `s` unless the count is 1.
const PLURAL: &str = "{s}";

/// A claim, and whether it holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckedClaim {
    pub name: String,
    pub sentence: String,
    pub holds: bool,
    /// The condition and the numbers in it.
    pub evidence: String,
    #[serde(skip)]
    pub place: Place,
}

impl Engine<'_> {
    pub(super) fn section(&mut self, name: &str, spec: &Section) -> Result<()> {
        let is_in = self.holds(Some(&spec.when), &["section", name, "when"])?;
        let provenance = Provenance::defined_as(&spec.when);
        self.add_plain(&format!("section.{name}"), Value::Int(is_in.into()), provenance)
    }

    /// The files of the sections that are left out.
    pub fn files_left_out(&mut self) -> Result<Vec<String>> {
        let mut files = Vec::new();
        for (name, section) in &self.recipe.section {
            if !self.find_value(&format!("section.{name}"))?.value.cell().is_true() {
                files.extend(section.files.iter().cloned());
            }
        }
        Ok(files)
    }

    pub fn check_warnings(&mut self) -> Result<()> {
        for (name, spec) in &self.recipe.warn {
            self.at(&["warn", name], |engine| engine.warn(name, spec))?;
        }
        Ok(())
    }

    fn warn(&mut self, name: &str, spec: &Warn) -> Result<()> {
        for group in self.groups(&spec.say.replace(PLURAL, ""), "count", Some(&spec.from), None)? {
            let found = self.selection(
                &spec.from,
                spec.condition.as_deref(),
                &group,
                Reader::stating_nothing(&["warn", name]),
            )?;
            let count = found.rows.len();
            if count == 0 {
                continue;
            }
            let message = group.fill_with(
                &spec.say.replace(PLURAL, if count == 1 { "" } else { "s" }),
                "count",
                &count.to_string(),
            );
            // The group's own columns are in the message already.
            let mut naming = found.table.key.clone();
            naming.retain(|column| pattern::variables(&spec.say).all(|variable| variable != column));
            let name = |&row: &u32| {
                if naming.is_empty() { found.table.row_name(row) } else { found.table.joined(&naming, row, " ") }
            };
            let examples: Vec<String> = found.rows.iter().map(name).collect();
            self.warnings.say(Code::RecipeWarning, format!("{message}: {}", some_of(&examples, 3)));
        }
        Ok(())
    }

    pub fn verdicts(&mut self) -> Result<Vec<CheckedClaim>> {
        let mut verdicts = Vec::new();
        for (name, claim) in &self.recipe.claim {
            verdicts.push(self.at(&["claim", name, "that"], |engine| engine.verdict(name, claim))?);
        }
        Ok(verdicts)
    }

    fn verdict(&mut self, name: &str, claim: &Claim) -> Result<CheckedClaim> {
        let (value, uses) = self.scalar(&claim.that, &[])?;
        self.check_pairing_of_values(&claim.that, &uses);
        let (holds, condition) = match claim.about.zip(claim.margin()) {
            Some((about, tolerance)) => {
                let is_near = value.cell().number().is_some_and(|x| (x - about).abs() <= tolerance * (1.0 + 1e-9));
                (
                    is_near,
                    format!(
                        "{} is {}, and must be {about} ± {}",
                        claim.that.trim(),
                        number::in_full(value.cell()),
                        number::tidy(tolerance, 6)
                    ),
                )
            }
            None if matches!(value, Value::Null | Value::Int(0 | 1)) && claim.tolerance.is_none() => {
                (value.cell().is_true(), claim.that.trim().to_owned())
            }
            None => {
                return Err(Diagnostic::new(Code::BadRecipe, "`that` must be a condition, or a number with `about`")
                    .help("compare it with something, or add `about = N`"));
            }
        };
        let numbers = uses.iter().filter_map(|key| {
            Some(format!("; {key} = {}", number::in_full(self.named_values.0.get(key)?.value.cell())))
        });
        let evidence = condition + &numbers.collect::<String>();
        let sentence = claim.says.clone().unwrap_or_else(|| name.replace('_', " "));
        Ok(CheckedClaim {
            name: name.to_owned(),
            sentence,
            holds,
            evidence,
            place: self.recipe.place(&["claim", name]),
        })
    }
}
