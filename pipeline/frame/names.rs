//! Spelling and order of names.

use std::cmp::Ordering;

/// `Call-Commands` and `call commands` are `call_commands`.
pub fn snake_case(header: &str) -> String {
    let words = header.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect::<Vec<_>>().join("_")
}

/// In lower case; `wallTime` and `wall-time` are two each.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        // Not within `MiB` or `kB`.
        if letter.is_uppercase() && at > 1 && letters[at - 2..at].iter().all(|before| before.is_lowercase()) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    snake_case(&spaced).split_terminator('_').map(String::from).collect()
}

/// Without regard to case, and with `n9` before `n10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    // Paths share long starts. A number is compared from its first digit.
    let shared = a.bytes().zip(b.bytes()).take_while(|(x, y)| x == y).count();
    let start = a.as_bytes()[..shared].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |at| at + 1);
    let mut left = &a.as_bytes()[start..];
    let mut right = &b.as_bytes()[start..];
    fn number(text: &[u8]) -> (&[u8], &[u8]) {
        let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
        (&digits[digits.iter().take_while(|&&digit| digit == b'0').count()..], rest)
    }
    while let (Some(x), Some(y)) = (left.first(), right.first()) {
        let order = if x.is_ascii_digit() && y.is_ascii_digit() {
            let (x, y);
            ((x, left), (y, right)) = (number(left), number(right));
            (x.len(), x).cmp(&(y.len(), y))
        } else {
            (left, right) = (&left[1..], &right[1..]);
            x.to_ascii_lowercase().cmp(&y.to_ascii_lowercase())
        };
        if order.is_ne() {
            return order;
        }
    }
    left.len().cmp(&right.len()).then_with(|| a.cmp(b))
}

/// Gives out each name once: `time`, then `time2`.
#[derive(Default)]
pub struct Numbering {
    /// Each name that is taken, and the last number that it got.
    taken: foldhash::HashMap<String, usize>,
    /// What stands before a number.
    separator: &'static str,
}

impl Numbering {
    pub fn separated_by(separator: &'static str) -> Self {
        Self { separator, ..Self::default() }
    }

    pub fn add(&mut self, name: &str) -> String {
        let mut numbered = name.to_owned();
        while self.taken.contains_key(&numbered) {
            let last = self.taken.get_mut(name).expect("the name itself is tried first");
            *last += 1;
            numbered = format!("{name}{}{last}", self.separator);
        }
        self.taken.insert(numbered.clone(), 1);
        numbered
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_names_sort_as_numbers() {
        let mut names = ["n10", "N9", "n1", "a", "n09b", "n", "v1.10", "v1.2"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["a", "n", "n1", "N9", "n09b", "n10", "v1.2", "v1.10"]);
    }

    #[test]
    fn headers_become_snake_case() {
        assert_eq!(snake_case(" CPU Time (s) "), "cpu_time_s");
    }
}
