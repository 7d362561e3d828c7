//! Makes other people's text safe to print.

fn escape_unless(text: &str, is_safe: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_safe(character) {
            escaped.push(character);
        } else {
            escaped.extend(character.escape_unicode());
        }
    }
    escaped
}

/// One line of printable ASCII, for programs. Anything else is written as `\u{e9}`.
pub fn ascii(text: &str) -> String {
    escape_unless(text, |character| matches!(character, ' '..='~'))
}

/// One line without control characters, for a terminal.
pub fn printable(text: &str) -> String {
    escape_unless(text, |character| !character.is_control())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_start_a_line_or_steer_a_terminal() {
        assert_eq!(ascii("a\nb \u{e9}"), r"a\u{a}b \u{e9}");
        assert_eq!(printable("\x1b[2J\u{e9}"), "\\u{1b}[2J\u{e9}");
    }
}
