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

/// Whether a character that JSON lets through can end a line, steer a terminal or reorder the text
/// around it.
fn is_devious(character: char) -> bool {
    matches!(character, '\u{7f}'..='\u{9f}' | '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line without control characters, for a terminal.
pub fn printable(text: &str) -> String {
    escape_unless(text, |character| !character.is_control() && !is_devious(character))
}

/// The text of a game file, in which such characters can only become spaces.
pub fn tamed(text: &str) -> String {
    text.replace(is_devious, " ")
}

/// The same JSON value, with those characters escaped. They can stand only in its strings.
pub fn json(value: &impl serde::Serialize) -> String {
    let mut escaped = String::new();
    for character in serde_json::to_string(value).unwrap_or_default().chars() {
        if is_devious(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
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
