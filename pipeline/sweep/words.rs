//! Splitting a command into its words, as a POSIX shell would, but for the backslashes of Windows paths.

use std::sync::LazyLock;

use regex::Regex;

/// A word or an option's value that starts as `C:\`, `.\` or `..\` does.
static WINDOWS_PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(^|[\s="'])([A-Za-z]:|\.\.?)\\\S"#).expect("the pattern is valid"));

/// Within single quotes a backslash is kept anyway.
fn with_backslashes_escaped(command: &str) -> String {
    let mut escaped = String::new();
    let mut open_quote = None;
    for letter in command.chars() {
        match letter {
            '\'' | '"' if open_quote.is_none() => open_quote = Some(letter),
            '\'' | '"' if open_quote == Some(letter) => open_quote = None,
            '\\' if open_quote != Some('\'') => escaped.push('\\'),
            _ => {}
        }
        escaped.push(letter);
    }
    escaped
}

/// On Windows, and in a command with a Windows path, a backslash escapes nothing.
pub fn split(command: &str) -> Result<Vec<String>, shell_words::ParseError> {
    if cfg!(windows) || WINDOWS_PATH.is_match(command) {
        shell_words::split(&with_backslashes_escaped(command))
    } else {
        shell_words::split(command)
    }
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        assert_eq!(split(r".\build\sort.exe in\{size}.dat").unwrap(), [r".\build\sort.exe", r"in\{size}.dat"]);
        assert_eq!(
            split(r#""C:\Program Files\it's.exe" "\\host\share\" 'a\b'"#).unwrap(),
            [r"C:\Program Files\it's.exe", r"\\host\share\", r"a\b"]
        );
    }

    #[test]
    #[cfg(unix)]
    fn elsewhere_a_backslash_escapes() {
        assert_eq!(split(r#"./my\ sort time:\ 1 "a\"b""#).unwrap(), ["./my sort", "time: 1", "a\"b"]);
    }
}
