//! A study's file. It is one game of PGN, which any program can read.
//!
//! What PGN has no place for follows the game in one line that begins with `%`, which the standard
//! tells readers to skip: the reviews, and the terms and clocks of a game against the engine. The
//! tag `RelucaStudy` has the version of that line, and shows that it should be there.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::study::{StoredReview, Study};
use crate::records::{Format, Reader, Record, Tag};
use crate::service::ending::Ending;
use crate::service::play::Play;

const VERSION_TAG: &str = "RelucaStudy";
const VERSION: &str = "1";
const EXTRAS_PREFIX: &str = "%reluca ";

#[derive(Serialize, Deserialize)]
struct Extras {
    /// Of the PGN before this line.
    checksum: u32,
    created: Option<String>,
    played: Option<String>,
    play: Option<Play>,
    /// Present if the tags leave these out, since the main line is no longer the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    game: Option<Heading>,
    reviews: Vec<StoredReview>,
}

#[derive(Serialize, Deserialize)]
struct Heading {
    players: (String, String),
    tags: Vec<Tag>,
    ending: Option<Ending>,
}

/// What became of a file since we wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// It is as we wrote it, or it is plain PGN.
    Sound,
    /// Its PGN has been edited.
    Edited,
    /// Its last line is missing or damaged, or is of a later version.
    Incomplete,
}

/// Line ends do not count, since a file sync may change them.
fn checksum(pgn: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    pgn.trim_ascii().split(|&byte| byte == b'\r').for_each(|part| hasher.update(part));
    hasher.finalize()
}

pub fn write(study: &Study) -> Result<String> {
    let mut record = study.record()?;
    let game = (!study.has_game_as_main_line()).then(|| Heading {
        players: study.players.clone(),
        tags: study.tags.clone(),
        ending: study.ending.clone(),
    });
    let has_extras = study.created.is_some()
        || study.play.is_some()
        || game.is_some()
        || !study.reviews.is_empty();
    if !has_extras {
        return Ok(Format::Pgn.write(&record));
    }
    record.other_tags.push(Tag::new(VERSION_TAG, VERSION));
    let pgn = Format::Pgn.write(&record);
    let extras = Extras {
        checksum: checksum(pgn.as_bytes()),
        created: study.created.clone(),
        played: study.played.clone(),
        play: study.play.clone(),
        game,
        reviews: study.reviews.clone(),
    };
    Ok(format!("{pgn}\n{EXTRAS_PREFIX}{}\n", crate::text::json(&extras)))
}

pub fn read(content: &[u8]) -> Result<(Study, Condition)> {
    let mut entries = Reader::from_bytes("", content)?;
    let record = entries.next().context("it is empty")?.into_record()?;
    ensure!(entries.next().is_none(), "it holds more than one game; open it under Games");
    Ok(with_extras(&record, content))
}

/// `record` is the only game of the file `content`, which may be in any format.
pub fn with_extras(record: &Record, content: &[u8]) -> (Study, Condition) {
    let mut study = Study::from(record);
    let version = study.tag(VERSION_TAG).to_owned();
    study.tags.retain(|tag| tag.name != VERSION_TAG);
    if version.is_empty() {
        return (study, Condition::Sound);
    }
    let (VERSION, Some((pgn, extras))) = (version.as_str(), split(content)) else {
        return (study, Condition::Incomplete);
    };

    let is_sound = extras.checksum == checksum(pgn);
    let has_line = |line: &String| study.nodes.contains_key(line);
    // After an edit elsewhere, the PGN alone says what the game is.
    if (is_sound && extras.played.as_ref().is_none_or(has_line)) || extras.played == study.played {
        study.play = extras.played.as_ref().and(extras.play);
        study.played = extras.played;
    }
    if is_sound && let Some(Heading { players, tags, ending }) = extras.game {
        study = Study { players, tags, ending, ..study };
    }
    if study.played.is_none() {
        study.ending = None;
    }
    study.reviews = extras.reviews.into_iter().filter(|review| fits(review, &study)).collect();
    study.created = extras.created;
    (study, if is_sound { Condition::Sound } else { Condition::Edited })
}

/// The PGN, and the line after it.
fn split(content: &[u8]) -> Option<(&[u8], Extras)> {
    let content = content.trim_ascii_end();
    let last_line = content.iter().rposition(|&byte| byte == b'\n')? + 1;
    let json = content[last_line..].strip_prefix(EXTRAS_PREFIX.as_bytes())?;
    Some((&content[..last_line], serde_json::from_slice(json).ok()?))
}

/// Whether a review is of moves that can be played in the study, and names only its own moves.
fn fits(review: &StoredReview, study: &Study) -> bool {
    let count = review.moves.len() as u32;
    let line: String = review.moves.iter().map(|verdict| verdict.r#move.as_str()).collect();
    let mut named =
        review.black.worst.iter().chain(&review.white.worst).chain(&review.turning_point);
    line == review.line
        && study.history(&line).is_ok()
        && review.moves.iter().map(|verdict| verdict.number).eq(1..=count)
        && named.all(|number| (1..=count).contains(number))
}
