//! Files that repeat another: by a name such as `results (1).csv`, or byte for byte.

use std::sync::LazyLock;

use regex::Regex;

use super::Inventory;
use super::preview::Content;
use crate::base::diagnostic::some_of;
use crate::init::question::{Change, Question};
use crate::read::find::Found;

/// What desktops, browsers and people add to the name of a copy.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)copy of | ?\([^()/]*\d[^()/]*\)|(?: - |[-_ .]\(?)(?:copy|kopie|copie|copia|backup|bak)(?: ?\d+)?\)?",
    )
    .expect("it is valid")
});

pub struct Copy {
    name: String,
    original: String,
}

pub fn take_out(groups: &mut [(Content, Vec<Found>)]) -> Vec<Copy> {
    let files = || groups.iter().flat_map(|(_, files)| files);
    let mut copies = Vec::new();
    let marked: Vec<&Found> = files().filter(|file| MARK.is_match(&file.name)).collect();
    if !marked.is_empty() {
        let names: foldhash::HashSet<&str> = files().map(|file| file.name.as_str()).collect();
        for file in marked {
            let original = MARK.replace_all(&file.name, "");
            if names.contains(&*original) {
                copies.push(Copy { name: file.name.clone(), original: original.into_owned() });
            }
        }
    }
    let mut is_copy: foldhash::HashSet<String> = copies.iter().map(|copy| copy.name.clone()).collect();
    let mut firsts: foldhash::HashMap<u64, &str> = foldhash::HashMap::default();
    for (content, files) in groups.iter() {
        if let (Content::Rows(preview), [file]) = (content, &files[..])
            && let Some(fingerprint) = preview.fingerprint
            && !is_copy.contains(&file.name)
            && let first = *firsts.entry(fingerprint).or_insert(&file.name)
            && first != file.name
        {
            is_copy.insert(file.name.clone());
            copies.push(Copy { name: file.name.clone(), original: first.to_owned() });
        }
    }
    if !copies.is_empty() {
        for (_, files) in groups {
            files.retain(|file| !is_copy.contains(&file.name));
        }
    }
    copies
}

/// A copy may have been written on, or be a second run that a browser numbered.
pub fn ask(copies: &[Copy], inventory: &mut Inventory) {
    if copies.is_empty() {
        return;
    }
    inventory.left_out.add("taken for a copy", copies.iter().map(|copy| &copy.name));
    for draft in &mut inventory.drafts {
        let names: foldhash::HashSet<&str> = draft.files.iter().map(|file| file.name.as_str()).collect();
        let own: Vec<&Copy> = copies.iter().filter(|copy| names.contains(copy.original.as_str())).collect();
        if !own.is_empty() {
            let pairs: Vec<String> = own.iter().map(|copy| format!("{} of {}", copy.name, copy.original)).collect();
            let question =
                Question::new("copies", format!("Are these only copies, to be left out: {}?", some_of(&pairs, 5)));
            let files = own.iter().map(|copy| copy.name.clone()).collect();
            draft.questions.push(question.or("they hold further runs", Change::Files(files)));
        }
    }
}
