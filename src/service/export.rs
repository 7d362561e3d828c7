//! `export`: a study as text, with a note that says how much of it the text has.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Service;
use super::studies::file;
use super::studies::study::Study;
use crate::records::Format;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExportRequest {
    study: Study,
    /// For the formats that hold one line, or its last position.
    line: String,
    #[cfg_attr(test, ts(type = r#""pgn" | "sgf" | "ggf" | "transcript" | "obf""#))]
    format: Format,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Exported {
    pub text: String,
    /// It follows the word "Saved" or "Copied".
    pub note: String,
}

pub fn export(
    ExportRequest { study, line, format }: ExportRequest,
    _: &Service,
) -> Result<Exported> {
    let (text, note) = match format {
        Format::Pgn => {
            let note = describe_whole(&study, true);
            (file::write(&Study { created: None, ..study })?, note)
        }
        Format::Sgf => (format.write(&study.record()?), describe_whole(&study, false)),
        Format::Obf => {
            let note = format!("only the position after move {}", line.len() / 2);
            (format.write(&study.record_of_line(&line)?), note)
        }
        _ => (format.write(&study.record_of_line(&line)?), describe_line(&study, &line)),
    };
    Ok(Exported { text: text.trim_end().to_owned(), note })
}

fn describe_whole(study: &Study, has_reviews: bool) -> String {
    let mut note = "the whole study".to_owned();
    if !has_reviews && !study.reviews.is_empty() {
        note += ", but for its review, which only PGN can hold";
    }
    if !study.has_game_as_main_line() {
        note += ". Its main line is not the game, so it is not given as the players'";
    }
    note
}

fn describe_line(study: &Study, line: &str) -> String {
    let reference = study.played.clone().unwrap_or_else(|| study.main_line());
    let moves = line.as_bytes().chunks(2).zip(reference.as_bytes().chunks(2));
    let shared = moves.take_while(|(one, other)| one == other).count();
    match line.get(2 * shared..2 * shared + 2) {
        Some(first) => format!("one line only: the variation from {}. {first}", shared + 1),
        None if study.played.is_some() => "one line only: the game".to_owned(),
        None => "one line only: the main line".to_owned(),
    }
}
