//! `open_link`: the game or position in the fragment of an address.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::Service;
use super::archives::listing::NewStudy;
use super::position::play_transcript;
use super::studies::study::Study;
use crate::games::othello::{History, Position};
use crate::records::Record;

/// The fields of the fragment. Each is empty if the link does not have it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LinkRequest {
    /// How many moves there should be. It shows whether the link was cut short.
    count: String,
    black: String,
    white: String,
    /// 64 cells and the mover.
    start: String,
    moves: String,
}

pub fn open(request: LinkRequest, _: &Service) -> Result<NewStudy> {
    let game = read(request).context("this link is damaged")?;
    Ok(NewStudy { study: Study::from(&game) })
}

fn read(LinkRequest { count, black, white, start, moves }: LinkRequest) -> Result<Record> {
    ensure!(!start.is_empty() || !moves.is_empty(), "it has no moves and no position");
    let mut game = History::new(if start.is_empty() { Position::START } else { start.parse()? });
    play_transcript(&mut game, &moves)?;
    let played = game.transcript().len() / 2;
    ensure!(
        count.is_empty() || count == played.to_string(),
        "it has {played} moves, and should have {count:.10}"
    );
    Ok(Record { players: [black, white], ..Record::new(game) })
}
