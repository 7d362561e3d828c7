//! Self-play games, their file format, and the labels that they give.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::batch::{Batch, Stored};
use crate::container::{Format, Payload};
use crate::files;
use crate::games::othello::{Board, Square};
use crate::search::WIN;

/// A disc played, and what the search thought of the position before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub square: Square,
    pub value: i16,
    pub exact: bool,
    /// The square is not the search's choice.
    pub explored: bool,
}

/// A game from the standard start. Passes are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    /// The moves before the first turn. Their positions have no labels.
    pub lead_in: Vec<Square>,
    pub turns: Vec<Turn>,
}

/// A position whose mover has a move, and what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed(4))]
pub struct Sample {
    pub board: Board,
    pub value: i16,
    pub exact: bool,
}

impl Game {
    /// The board before each turn, and whether the same side also has the next turn.
    pub fn boards(&self) -> Result<Vec<(Board, bool)>> {
        let mut board = Board::START;
        let mut moves = Board::START.moves();
        let mut step = |square: Square| {
            ensure!(moves & square.bit() != 0, "{square} is illegal");
            let before = board;
            board = board.play(square);
            moves = board.moves();
            let again = moves == 0;
            if again {
                board = board.after_pass();
                moves = board.moves();
            }
            Ok((before, again))
        };
        for &square in &self.lead_in {
            step(square)?;
        }
        self.turns.iter().map(|turn| step(turn.square)).collect()
    }

    /// Labels each position. An exact value stands. Any other is mixed with the next turn's label,
    /// which gets the share `backup`, unless an exploring move lies between them.
    pub fn samples(&self, backup: f32) -> Result<Vec<Sample>> {
        let mut samples = Vec::with_capacity(self.turns.len());
        let mut later: Option<f32> = None;
        for (turn, (board, again)) in self.turns.iter().zip(self.boards()?).rev() {
            let mut label = f32::from(turn.value);
            if !turn.exact
                && !turn.explored
                && let Some(later) = later
            {
                label += backup * (if again { later } else { -later } - label);
            }
            later = Some(label);
            samples.push(Sample { board, value: label.round() as i16, exact: turn.exact });
        }
        samples.reverse();
        Ok(samples)
    }
}

impl Stored for Game {
    const FORMAT: Format = Format { name: "self-play", tag: *b"GAME", version: 2 };
    const EXTENSION: &str = "games";
    const GAMES_PER_FILE: u64 = 1000;
    const GAME: Option<&str> = None;

    /// A count of lead-in moves and their squares, which version 1 lacks. Then a count of turns,
    /// and for each a byte (square, 64 if exact, 128 if explored) and a 16-bit value.
    fn write(&self, payload: &mut Vec<u8>) {
        payload.push(self.lead_in.len() as u8);
        payload.extend(self.lead_in.iter().map(|square| square.index() as u8));
        payload.push(self.turns.len() as u8);
        for turn in &self.turns {
            let flags = u8::from(turn.exact) << 6 | u8::from(turn.explored) << 7;
            payload.push(turn.square.index() as u8 | flags);
            payload.extend(turn.value.to_le_bytes());
        }
    }

    fn read(payload: &mut Payload) -> Result<Self> {
        let square = |byte: u8| Square::first(1 << (byte & 63));
        let count = if payload.version == 1 { 0 } else { payload.byte()? };
        let lead_in = payload.bytes(count.into())?.iter().copied().map(square).collect();
        let turns = (0..payload.byte()?).map(|_| {
            let byte = payload.byte()?;
            let value = payload.i16()?;
            ensure!(i32::from(value).abs() <= WIN, "a value is impossible");
            Ok(Turn {
                square: square(byte),
                value,
                exact: byte & 64 != 0,
                explored: byte & 128 != 0,
            })
        });
        Ok(Self { lead_in, turns: turns.collect::<Result<_>>()? })
    }
}

/// Visits every game of the named files, and of the self-play files in the named folders.
pub fn for_each_game(paths: &[PathBuf], mut visit: impl FnMut(Game) -> Result<()>) -> Result<()> {
    for file in files::with_extension(paths, Game::EXTENSION)? {
        for (number, game) in (1..).zip(Batch::<Game>::load(&file)?.games) {
            visit(game).with_context(|| format!("{}: game {number}", file.display()))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::testing::{WHITE_PASSES, history};

    /// Black plays the last two turns, around White's pass.
    fn game_with_a_pass() -> Game {
        let mut played = history(WHITE_PASSES);
        played
            .play(played.current().after(crate::games::othello::Move::Pass).legal_moves()[0])
            .unwrap();
        let squares = played.plies().iter().filter_map(|(_, played)| played.square());
        let turn = |square| Turn { square, value: 0, exact: false, explored: false };
        let mut turns: Vec<Turn> = squares.map(turn).collect();
        let last = turns.last_mut().unwrap();
        last.value = 6000;
        last.exact = true;
        Game { lead_in: Vec::new(), turns }
    }

    fn last_labels(game: &Game, backup: f32) -> Vec<i16> {
        game.samples(backup).unwrap().iter().rev().take(4).map(|sample| sample.value).collect()
    }

    #[test]
    fn labels_follow_the_mover_across_a_pass() {
        assert_eq!(last_labels(&game_with_a_pass(), 1.0), [6000, 6000, -6000, 6000]);
        assert_eq!(last_labels(&game_with_a_pass(), 0.5), [6000, 3000, -1500, 750]);
    }

    #[test]
    fn nothing_is_backed_up_through_an_exploring_move() {
        let mut game = game_with_a_pass();
        game.turns.iter_mut().nth_back(2).unwrap().explored = true;
        assert_eq!(last_labels(&game, 1.0), [6000, 6000, 0, 0]);
    }

    #[test]
    fn a_batch_round_trips() {
        let folder = tempfile::tempdir().unwrap();
        let mut late = game_with_a_pass();
        late.lead_in = late.turns.drain(..3).map(|turn| turn.square).collect();
        assert_eq!(late.samples(0.5).unwrap(), game_with_a_pass().samples(0.5).unwrap()[3..]);
        let batch = Batch { origin: "test".into(), games: vec![game_with_a_pass(), late] };
        std::fs::write(folder.path().join("a.games"), batch.encode()).unwrap();
        assert_eq!(Batch::load(&folder.path().join("a.games")).unwrap(), batch);
    }
}
