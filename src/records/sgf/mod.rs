//! SGF, the format of Quarry and GoGui. It has room for all of a study.

mod read;
mod write;

use anyhow::{Result, ensure};

pub use read::read;
pub use write::write;

use super::{Mark, Tag};

/// SGF's keys, and the tags that they stand for.
const TAG_KEYS: [(&str, &str); 15] = [
    ("PB", "Black"),
    ("PW", "White"),
    ("EV", "Event"),
    ("DT", "Date"),
    ("PC", "Site"),
    ("RO", "Round"),
    ("BR", "BlackElo"),
    ("WR", "WhiteElo"),
    ("BT", "BlackTeam"),
    ("WT", "WhiteTeam"),
    ("AN", "Annotator"),
    ("GN", "GameName"),
    ("ON", "Opening"),
    ("RU", "Rules"),
    ("KM", "Komi"),
];
/// Our own key for the tags that SGF has none for, as in `TAG[Variant:XOT]`.
const OTHER_TAG_KEY: &str = "TAG";

/// Each mark with its key and value.
const MARKS: [(Mark, &str, &str); 6] = [
    (Mark::Good, "TE", "1"),
    (Mark::Brilliant, "TE", "2"),
    (Mark::Mistake, "BM", "1"),
    (Mark::Blunder, "BM", "2"),
    (Mark::Interesting, "IT", ""),
    (Mark::Dubious, "DO", ""),
];

/// The keys that draw something on squares of the board.
const POINT_KEYS: [&str; 10] = ["AR", "CR", "DD", "LB", "LN", "MA", "SL", "SQ", "TR", "VW"];

/// Whether a key is about its node even in the root, where other keys are tags of the game.
fn is_node_key(key: &str) -> bool {
    let others = ["N", "V", "BL", "WL", "OB", "OW", "DM", "GB", "GW", "HO", "UC", "NAG"];
    POINT_KEYS.contains(&key) || others.contains(&key)
}

fn is_setup_key(key: &str) -> bool {
    matches!(key, "AB" | "AW" | "AE")
}

/// Whether a key describes the file, the start or the result. Those are read and written apart.
fn is_file_key(key: &str) -> bool {
    matches!(key, "GM" | "FF" | "CA" | "SZ" | "PL" | "RE")
}

/// Whether `name` can be a key that has no meaning to us. `BO` would make the game look like GGF.
fn is_free_key(name: &str) -> bool {
    let has_meaning = is_file_key(name)
        || is_setup_key(name)
        || ["B", "W", "BLACK", "WHITE", "C", "BO", OTHER_TAG_KEY].contains(&name)
        || TAG_KEYS.iter().any(|&(key, _)| key == name)
        || MARKS.iter().any(|&(_, key, _)| key == name);
    !name.is_empty() && name.bytes().all(|letter| letter.is_ascii_uppercase()) && !has_meaning
}

pub fn check_property(property: &Tag) -> Result<()> {
    ensure!(is_free_key(&property.name), "'{:.20}' cannot be a property of a move", property.name);
    Ok(())
}
