//! The lines of a match file: one for each finished pair.
//!
//! Every line carries the settings, so files merge by concatenation.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::run_file::Line;
use crate::files;
use crate::games::{Game, Playable};

/// All that must be equal for two pairs to belong to one match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    pub game: String,
    pub a: String,
    pub b: String,
    pub seed: u64,
    pub openings: String,
    /// The binary that ran the match.
    pub build: String,
    /// Of the tournament that the pair belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<Roster>,
}

/// Who plays in a tournament.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster {
    pub players: Vec<Entrant>,
    /// The first meets each of the others, who do not meet.
    pub gauntlet: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    /// The settings, with checksums in the place of files.
    pub spec: String,
}

/// Names this binary.
pub fn build_id() -> Result<String> {
    id_of_build(&std::env::current_exe()?)
}

fn id_of_build(binary: &Path) -> Result<String> {
    Ok(format!("{}-{}", env!("CARGO_PKG_VERSION"), files::checksum(binary)?))
}

impl Conditions {
    /// For a match of this binary. `openings` names their file, if they are not generated.
    pub fn new<G: Game>(players: [String; 2], seed: u64, openings: Option<String>) -> Result<Self> {
        Self::of_build::<G>(players, seed, openings, &std::env::current_exe()?)
    }

    /// The same where our code is a library that another program has loaded from `binary`.
    pub fn of_build<G: Game>(
        [a, b]: [String; 2],
        seed: u64,
        openings: Option<String>,
        binary: &Path,
    ) -> Result<Self> {
        let build = id_of_build(binary)?;
        let openings = openings.unwrap_or_else(|| "generated".into());
        Ok(Self { game: G::State::GAME.into(), a, b, seed, openings, build, tournament: None })
    }

    pub fn require_same(&self, other: &Self) -> Result<()> {
        let fields = |c: &Self| {
            let Self { game, a, b, seed, openings, build, tournament } = c.clone();
            [
                ("game", game),
                ("tournament", crate::text::json(&tournament)),
                ("a", a),
                ("b", b),
                ("seed", seed.to_string()),
                ("openings", openings),
                ("build", build),
            ]
        };
        for ((name, ours), (_, theirs)) in fields(self).into_iter().zip(fields(other)) {
            ensure!(
                ours == theirs,
                "the settings differ: {name} is '{theirs}' here, and '{ours}' elsewhere"
            );
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    A,
    B,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forfeit {
    pub by: Side,
    pub cause: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// A's final margin.
    Margin(i32),
    Forfeit(Forfeit),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameResult {
    /// The whole game, opening included.
    pub moves: String,
    #[serde(flatten)]
    pub ending: Ending,
    /// The game was stopped as a draw because it would not end.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub endless: bool,
    /// A's and B's.
    pub cpu_seconds: [f64; 2],
    /// The moves that the players chose. Version 1 has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub by: Side,
    #[serde(rename = "move")]
    pub played: String,
    /// These three are what the player told of its search, in the units of the `info` line.
    pub value: Option<i32>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// On the referee's clock.
    pub seconds: f64,
}

impl GameResult {
    /// A's: 0 for a loss, 1 for a draw and 2 for a win.
    pub fn half_points(&self) -> usize {
        match &self.ending {
            Ending::Margin(margin) => (margin.signum() + 1) as usize,
            Ending::Forfeit(forfeit) => 2 * usize::from(forfeit.by == Side::B),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    version: u32,
    /// From 1.
    pub pair: u64,
    pub opening: String,
    /// A has the first seat in the first game, and B in the second.
    pub games: [GameResult; 2],
    pub settings: Conditions,
}

impl Pair {
    pub fn new(number: u64, opening: String, games: [GameResult; 2], settings: Conditions) -> Self {
        Self { version: Self::VERSION, pair: number, opening, games, settings }
    }

    pub fn json(&self) -> String {
        crate::text::json(self)
    }

    /// A's, from 0 to 4.
    pub fn half_points(&self) -> usize {
        self.games.iter().map(GameResult::half_points).sum()
    }
}

impl Line for Pair {
    const VERSION: u32 = 2;
    const MISMATCH: &str = "this is not a pair of a match";

    fn number(&self) -> u64 {
        self.pair
    }

    fn require_possible(&self) -> Result<()> {
        /// Three years.
        const MAX_SECONDS: f64 = 1e8;
        ensure!(self.pair > 0, "pairs count from 1");
        for game in &self.games {
            if let Ending::Margin(margin) = game.ending {
                // Nobody has that many points in Splendor either.
                ensure!((-64..=64).contains(&margin), "a margin of {margin} is impossible");
            }
            for seconds in game.cpu_seconds {
                ensure!(
                    (0.0..MAX_SECONDS).contains(&seconds),
                    "a CPU time of {seconds:e} s is impossible"
                );
            }
        }
        Ok(())
    }
}
