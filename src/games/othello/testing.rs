//! Positions that many tests share.

use std::ops::RangeInclusive;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{History, Position};
use crate::random;

pub const WHITE_PASSES: &str =
    "f5d6c3d3c4f4f6f3e3b4c5c6e6e2e7d2f1d7a3a4b3g6a5a2a1f2g5f7b2c2b5e1b1g1c1h4g3b6d1h2h1g2h3";
pub const WIPE_OUT: &str = "d3c3b3d2e1d6d7e3f4";
pub const FIFTEEN: &str = "--OX-OO---OOOO-X-OOOO-OX-OOOOOXXXOOXXOXX-OOOOOOXXOXX-O-XO--XXXXX X";
pub const WIDE: &str = "---------OXOOOO--XO-XX---O-XOOO--OXXXX---OXOO-XX-O-O--OO-------- X";

pub fn history(transcript: &str) -> History {
    let mut game = History::default();
    for start in (0..transcript.len()).step_by(2) {
        game.play(transcript[start..start + 2].parse().unwrap()).unwrap();
    }
    game
}

/// Random play until `empties` squares are left or the game is over.
pub fn random_game(rng: &mut random::Rng, empties: u32) -> History {
    let mut game = History::default();
    while game.current().board.empties() > empties {
        let Some(&chosen) = game.current().legal_moves().choose(rng) else { break };
        game.push(chosen);
    }
    game
}

pub fn random_positions(seed: u64, count: u64, empties: RangeInclusive<u32>) -> Vec<Position> {
    let position = |index| {
        let mut rng = random::stream(seed, index);
        let empties = rng.random_range(empties.clone());
        random_game(&mut rng, empties).current()
    };
    (0..count).map(position).collect()
}

/// Property tests are seeded, so that every run tries the same cases.
pub fn property_config(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
