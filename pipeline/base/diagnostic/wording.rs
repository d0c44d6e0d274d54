//! Phrases that many messages need.

/// How alike two names must be for one to be offered for the other.
const LEAST_LIKENESS: f64 = 0.6;

/// The known name nearest to a misspelt one, else a list of the known names.
pub fn suggestion<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let known: Vec<S> = known.into_iter().collect();
    let typed = typed.chars().take(200).collect::<String>().to_lowercase();
    let mut nearest = known.first()?;
    let mut best_likeness = 0.0;
    for name in &known {
        let likeness = strsim::normalized_damerau_levenshtein(&typed, &name.as_ref().to_lowercase());
        if likeness > best_likeness {
            nearest = name;
            best_likeness = likeness;
        }
    }
    if best_likeness >= LEAST_LIKENESS {
        Some(format!("did you mean `{}`?", nearest.as_ref()))
    } else {
        Some(format!("the choices are {}", some_of(&known, 20)))
    }
}

/// `a, b, c and 4 more`.
pub fn some_of<S: AsRef<str>>(items: &[S], most: usize) -> String {
    let shown: Vec<&str> = items.iter().take(most).map(AsRef::as_ref).collect();
    with_rest(shown.join(", "), items.len() - shown.len())
}

pub(super) fn with_rest(list: String, rest: usize) -> String {
    if rest == 0 { list } else { format!("{list} and {rest} more") }
}

/// `1 run`, `2 runs`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A piece of input, short and printable enough for a message.
pub fn excerpt(text: &str) -> String {
    let short: String = text.chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{short}{}`", if short.len() < text.len() { "..." } else { "" })
}
