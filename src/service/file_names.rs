//! Names for stored files, which every system and every file sync can take.

use anyhow::{Result, ensure};

/// It leaves room for an extension and a number within the usual limit of 255.
const MAX_BYTES: usize = 200;
const FORBIDDEN: &str = r#"/\:*?"<>|"#;

fn is_forbidden(character: char) -> bool {
    FORBIDDEN.contains(character) || character.is_control()
}

/// Windows keeps these names for its devices.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_port = |kind| stem.strip_prefix(kind).is_some_and(|rest| rest.parse::<u8>().is_ok());
    ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str()) || is_port("COM") || is_port("LPT")
}

/// Checks a name that the user has typed.
pub fn check(name: &str) -> Result<()> {
    ensure!(!name.trim().is_empty(), "a study needs a name");
    ensure!(name.len() <= MAX_BYTES, "that name is longer than {MAX_BYTES} bytes");
    ensure!(!name.contains(is_forbidden), "a name cannot have any of {FORBIDDEN}");
    ensure!(!name.starts_with('.'), "a name cannot begin with a dot");
    ensure!(!is_device(name), "{name} cannot be the name of a file on Windows");
    Ok(())
}

/// Makes a name of any text, such as the players of a game. `fallback` stands in for no text.
pub fn made_from(text: &str, fallback: &str) -> String {
    let spaced = crate::text::tamed(text).replace(is_forbidden, " ");
    let words = spaced.split_whitespace().collect::<Vec<_>>().join(" ");
    let name = words[..words.floor_char_boundary(MAX_BYTES / 2)].trim_start_matches(['.', ' ']);
    if check(name).is_ok() { name.trim_end().to_owned() } else { fallback.to_owned() }
}

/// A file's name without its extension.
pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_of_its_folder_or_hides_its_file() {
        let long = "\u{e9}".repeat(150);
        for name in ["../a", "a/b", r"a\b", "c:a", "..", ".a", " ", "a\nb", "nul", "COM1.x", &long]
        {
            assert!(check(name).is_err(), "{name}");
            check(&made_from(name, "Study")).unwrap();
        }
        assert_eq!(made_from("../Tiger:  main line?", "Study"), "Tiger main line");
        check("\u{864e}\u{5b9a}\u{77f3} 2.1").unwrap();
    }
}
