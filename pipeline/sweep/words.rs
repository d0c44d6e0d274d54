//! Splitting a command into its words, as a POSIX shell would, but for the backslashes of Windows paths.

/// Whether a text starts as `C:\x`, `.\x` or `..\x` does.
fn starts_as_windows_path(text: &str) -> bool {
    let Some((start, rest)) = text.split_once('\\') else { return false };
    let is_drive = matches!(start.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic());
    (is_drive || start == "." || start == "..") && rest.starts_with(|c: char| c.is_alphanumeric() || "{_.".contains(c))
}

/// Doubles the backslashes that are no escapes: with `are_all_plain` every one, or else those of a bare Windows path.
fn with_plain_backslashes_escaped(command: &str, are_all_plain: bool) -> String {
    let mut escaped = String::new();
    let mut open_quote = None;
    let mut is_in_path = false;
    let mut letters = command.char_indices();
    while let Some((at, letter)) = letters.next() {
        if open_quote.is_none() && (at == 0 || command[..at].ends_with([' ', '\t', '='])) {
            is_in_path |= starts_as_windows_path(&command[at..]);
        }
        escaped.push(letter);
        match letter {
            '\'' | '"' if open_quote.is_none() => open_quote = Some(letter),
            '\'' | '"' if open_quote == Some(letter) => open_quote = None,
            '\\' if open_quote == Some('\'') => {}
            '\\' if are_all_plain || is_in_path => escaped.push('\\'),
            '\\' => escaped.extend(letters.next().map(|(_, next)| next)),
            ' ' | '\t' if open_quote.is_none() => is_in_path = false,
            _ => {}
        }
    }
    escaped
}

pub fn split(command: &str) -> Result<Vec<String>, shell_words::ParseError> {
    shell_words::split(&with_plain_backslashes_escaped(command, cfg!(windows)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(command: &str, is_windows: bool) -> Vec<String> {
        shell_words::split(&with_plain_backslashes_escaped(command, is_windows)).unwrap()
    }

    #[test]
    fn on_windows_a_backslash_escapes_nothing() {
        assert_eq!(
            words(r#""C:\Program Files\it's.exe" "\\host\share\" 'a\b' in\{size}.dat"#, true),
            [r"C:\Program Files\it's.exe", r"\\host\share\", r"a\b", r"in\{size}.dat"]
        );
    }

    #[test]
    fn elsewhere_it_escapes_outside_a_windows_path() {
        assert_eq!(
            words(r#".\build\sort.exe --in=C:\data\{size}.dat "C:\My Data\x" my\ file"#, false),
            [r".\build\sort.exe", r"--in=C:\data\{size}.dat", r"C:\My Data\x", "my file"]
        );
        assert_eq!(
            words(r#"./p.sh my\ file 's/ .\+//' "n:\t" t:\ 1 "a\"b""#, false),
            ["./p.sh", "my file", r"s/ .\+//", r"n:\t", "t: 1", "a\"b"]
        );
    }
}
