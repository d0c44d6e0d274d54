//! Fitting text to a width: broken into lines, or shortened.

use indexmap::{IndexMap, IndexSet};

use super::text::room_for;
use crate::text::Phrase;

/// No line holds more, so a longer text is not measured whole.
const MOST_LETTERS: usize = 600;

/// The greatest count up to `most` that `fits`, or else 0.
fn most_that_fit(most: usize, fits: impl Fn(usize) -> bool) -> usize {
    let counts: Vec<usize> = (1..=most.min(MOST_LETTERS)).collect();
    counts.partition_point(|&count| fits(count))
}

/// Leaves out its middle, since names differ most at their ends.
fn shorten_text(text: &str, size: f64, room: f64) -> String {
    let letters: Vec<char> = text.chars().collect();
    if letters.len() <= MOST_LETTERS && room_for(text, size) <= room {
        return text.to_owned();
    }
    let keeping = |count: usize| {
        let start = String::from_iter(&letters[..count.div_ceil(2)]);
        format!("{start}…{}", String::from_iter(&letters[letters.len() - count / 2..]))
    };
    keeping(most_that_fit(letters.len(), |count| room_for(keeping(count), size) <= room))
}

/// One that is shortened loses its markup.
pub fn shorten(phrase: &Phrase, size: f64, room: f64) -> Phrase {
    match shorten_text(phrase, size, room) {
        whole if whole == **phrase => phrase.clone(),
        text => text.into(),
    }
}

/// What is left of each of `names` without the start and the end that all share, but for a few letters.
fn differences(names: &[&str]) -> Vec<String> {
    const CONTEXT: usize = 3;
    let letters: Vec<Vec<char>> = names.iter().map(|name| name.chars().collect()).collect();
    let shortest = letters.iter().map(Vec::len).min().unwrap_or(0);
    let agree =
        |letter_of: &dyn Fn(&[char]) -> char| letters.iter().all(|name| letter_of(name) == letter_of(&letters[0]));
    let start = (0..shortest).take_while(|&at| agree(&|name| name[at])).count();
    let end = (1..=shortest - start).take_while(|&back| agree(&|name| name[name.len() - back])).count();
    let [start, end] = [start, end].map(|shared| shared.saturating_sub(CONTEXT));
    let dots = |left_out: usize| if left_out > 0 { "…" } else { "" };
    let middle =
        |name: &Vec<char>| format!("{}{}{}", dots(start), String::from_iter(&name[start..name.len() - end]), dots(end));
    letters.iter().map(middle).collect()
}

/// Names that differ still do when they are shortened. One that is shortened loses its markup.
pub fn shorten_all(labels: &[&Phrase], size: f64, room: f64) -> Vec<Phrase> {
    let names: Vec<&str> = labels.iter().map(|&label| &**label).collect();
    let mut alike: IndexMap<String, Vec<&str>> = IndexMap::new();
    for name in names.iter().copied().collect::<IndexSet<&str>>() {
        alike.entry(shorten_text(name, size, room)).or_default().push(name);
    }
    let mut taken: IndexSet<String> = alike.keys().cloned().collect();
    let mut short: IndexMap<&str, String> = IndexMap::new();
    for (shortened, group) in alike {
        if let [name] = group[..] {
            short.insert(name, shortened);
            continue;
        }
        for (&name, difference) in group.iter().zip(differences(&group)) {
            let mut text = shorten_text(&difference, size, room);
            let mut number = short.len();
            while !taken.insert(text.clone()) {
                number += 1;
                let suffix = format!(" #{number}");
                text = shorten_text(&difference, size, room - room_for(format!("n{suffix}"), size)) + &suffix;
            }
            short.insert(name, text);
        }
    }
    let shortened = |(&label, name): (&&Phrase, &str)| match &short[name] {
        whole if whole == name => label.clone(),
        text => text.into(),
    };
    labels.iter().zip(names).map(shortened).collect()
}

/// What stands in brackets is one word, if it fits a line.
fn words(text: &str, size: f64, room: f64) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match words.last_mut() {
            Some(last)
                if last.starts_with('(') && !last.contains(')') && room_for(format!("{last} {word}"), size) <= room =>
            {
                *last += &format!(" {word}");
            }
            _ => words.push(word.to_owned()),
        }
    }
    words
}

/// Breaks at spaces and line ends. A word that is longer than `room` has a line of its own.
fn break_text(text: &str, size: f64, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines() {
        let first = lines.len();
        for word in words(paragraph, size, room) {
            match lines[first..].last_mut() {
                Some(line) if room_for(format!("{line} {word}"), size) <= room => *line += &format!(" {word}"),
                _ => lines.push(word),
            }
        }
    }
    lines
}

pub fn break_at_spaces(phrase: &Phrase, size: f64, room: f64) -> Vec<Phrase> {
    let share_of_text = if phrase.has_markup() { room_for(&**phrase, size) / room_for(phrase, size) } else { 1.0 };
    phrase.in_lines(&break_text(phrase, size, room * share_of_text))
}

/// At most `most` lines. Only markup, which cannot be cut, may be longer than `room`.
pub fn wrap(phrase: &Phrase, size: f64, room: f64, most: usize) -> Vec<Phrase> {
    if phrase.has_markup() {
        let lines = break_at_spaces(phrase, size, room);
        if lines.len() <= most {
            return lines;
        }
    }
    wrap_text(phrase, size, room, most).into_iter().map(Phrase::from).collect()
}

fn wrap_text(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in break_text(text, size, room) {
        let letters: Vec<char> = line.chars().collect();
        let mut rest = &letters[..];
        while !rest.is_empty() {
            let mut count = rest.len();
            if lines.len() + 1 < most {
                count = most_that_fit(count, |count| room_for(String::from_iter(&rest[..count]), size) <= room).max(1);
            }
            lines.push(String::from_iter(&rest[..count]));
            rest = &rest[count..];
        }
    }
    if lines.len() >= most {
        let rest = lines.split_off(most - 1).join(" ");
        lines.push(shorten_text(&rest, size, room));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_in_their_middle_stay_apart() {
        let names =
            ["benchmarks/queue/threads=16/payload=small/result", "benchmarks/queue/threads=32/payload=small/result"];
        assert_eq!(
            shorten_all(&names.map(Phrase::from).each_ref(), 8.0, 60.0),
            ["…ds=16/pa…", "…ds=32/pa…"].map(Phrase::from)
        );
    }

    #[test]
    fn a_title_breaks_at_spaces_and_then_loses_its_middle() {
        assert_eq!(wrap_text("time to first byte", 8.0, 45.0, 3), ["time to first", "byte"]);
        let lines = wrap_text(&"word ".repeat(40), 8.0, 45.0, 2);
        assert!(lines.len() == 2 && lines[1].contains('…'), "{lines:?}");
    }
}
