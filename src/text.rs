//! Makes other people's text safe to print, and lays out tables.

use std::fmt::{self, Display};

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

/// The text of a game file. It has no escapes for those and for control characters, so they become
/// spaces. Line ends and tabs stay.
pub fn tamed(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
        return text.to_owned();
    }
    let is_control = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    text.replace(|character| is_control(character) || is_devious(character), " ")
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

/// The same for the inside of an HTML element or of a quoted attribute.
pub fn html(text: &str) -> String {
    let escapes = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
    escapes.into_iter().fold(printable(text), |text, (sign, entity)| text.replace(sign, entity))
}

pub fn or_dash<T>(value: Option<T>, write: impl FnOnce(T) -> String) -> String {
    value.map_or("-".into(), write)
}

pub fn fixed(number: Option<f64>, decimals: usize) -> String {
    or_dash(number, |number| format!("{number:.decimals$}"))
}

/// With its sign. What rounds to zero is `+0`, and never `-0`.
pub fn signed(number: f64, decimals: usize) -> String {
    let text = format!("{number:+.decimals$}");
    if text.parse() == Ok(0.0) { text.replace('-', "+") } else { text }
}

pub fn percent(share: Option<f64>, decimals: usize) -> String {
    or_dash(share, |share| format!("{:.decimals$}%", 100.0 * share))
}

/// Rows of cells under headings, for a terminal or a page.
pub struct TextTable {
    /// A heading may have two lines.
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The columns that hold words, and are set to the left.
    pub names: Vec<usize>,
}

impl TextTable {
    pub fn new(headings: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let headings = headings.into_iter().map(Into::into).collect();
        Self { headings, rows: Vec::new(), names: Vec::new() }
    }

    pub fn naming(mut self, column: usize) -> Self {
        self.names.push(column);
        self
    }

    /// There must be a cell for each heading.
    pub fn push(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().map(|cell| printable(&cell)).collect());
    }
}

impl Display for TextTable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (above, below): (Vec<&str>, Vec<&str>) =
            self.headings.iter().map(|one| one.split_once('\n').unwrap_or(("", one))).unzip();
        let mut rows = vec![above, below];
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        rows.extend(self.rows.iter().map(|row| row.iter().map(String::as_str).collect()));
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<usize> = (0..self.headings.len()).filter_map(width).collect();
        let pad = |(column, (cell, &width)): (usize, (&&str, &usize))| {
            if self.names.contains(&column) {
                format!("{cell:width$}")
            } else {
                format!("{cell:>width$}")
            }
        };
        let line = |row: &Vec<&str>| {
            let cells: Vec<String> = row.iter().zip(&widths).enumerate().map(pad).collect();
            cells.join("  ").trim_end().to_owned()
        };
        out.write_str(&rows.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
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
