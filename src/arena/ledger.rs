//! The match file: JSON Lines, a line for each finished pair, and a match's only state.
//!
//! Every line carries the settings, so files merge by concatenation.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::games::{Game, Playable};

const VERSION: u32 = 1;
const LINE_START: &[u8] = br#"{"version":"#;
const MAX_LINE_BYTES: u64 = 1 << 20;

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
}

impl Conditions {
    /// For a match of this binary. `openings` names their file, if they are not generated.
    pub fn new<G: Game>([a, b]: [String; 2], seed: u64, openings: Option<String>) -> Result<Self> {
        let build = format!(
            "{}-{}",
            env!("CARGO_PKG_VERSION"),
            files::checksum(&std::env::current_exe()?)?
        );
        let openings = openings.unwrap_or_else(|| "generated".into());
        Ok(Self { game: G::State::GAME.into(), a, b, seed, openings, build })
    }

    pub fn require_same(&self, other: &Self) -> Result<()> {
        let fields = |c: &Self| {
            let Self { game, a, b, seed, openings, build } = c.clone();
            [
                ("game", game),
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
        Self { version: VERSION, pair: number, opening, games, settings }
    }

    pub fn json(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?)
    }
}

/// How a match file ends.
pub struct Tail {
    /// The length without a torn last line.
    sound_bytes: u64,
    lacks_line_end: bool,
    pub torn: bool,
}

/// Visits the pairs of a match file. Only its last line may be incomplete.
pub fn read(
    mut input: impl BufRead,
    name: &str,
    mut visit: impl FnMut(Pair) -> Result<()>,
) -> Result<Tail> {
    let mut tail = Tail { sound_bytes: 0, lacks_line_end: false, torn: false };
    for number in 1_u64.. {
        let mut line = Vec::new();
        let length = (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
        let length = length.with_context(|| format!("cannot read {name}"))? as u64;
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if length == 0 {
            break;
        }
        if !text.is_empty() {
            let parsed = parse(text);
            let began_well = text.starts_with(LINE_START) || LINE_START.starts_with(text);
            let incomplete =
                |error: &anyhow::Error| error.downcast_ref().is_some_and(serde_json::Error::is_eof);
            tail.torn = began_well
                && parsed.as_ref().is_err_and(incomplete)
                && input.fill_buf()?.is_empty();
            if tail.torn {
                break;
            }
            parsed.and_then(&mut visit).with_context(|| format!("{name}: line {number}"))?;
        }
        tail.sound_bytes += length;
        tail.lacks_line_end = !line.ends_with(b"\n");
    }
    Ok(tail)
}

fn parse(line: &[u8]) -> Result<Pair> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let not_a_pair = "this is not a pair of a match";
    match serde_json::from_slice(line).context(not_a_pair)? {
        Versioned { version: VERSION } => serde_json::from_slice(line).context(not_a_pair),
        Versioned { version } => {
            Err(anyhow!("format version {version} is unknown; this build reads {VERSION}"))
        }
    }
}

/// A match file that this process alone is adding to.
pub struct Ledger {
    file: File,
    path: PathBuf,
}

impl Ledger {
    /// Visits the pairs that are already there, and drops a torn last line.
    pub fn open(path: &Path, visit: impl FnMut(Pair) -> Result<()>) -> Result<Self> {
        let name = path.display().to_string();
        let open = File::options().read(true).append(true).create(true).open(path);
        let mut file = open.with_context(|| format!("cannot write {name}"))?;
        if file.metadata()?.is_file() {
            let busy = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
            ensure!(!busy, "another match is writing {name}; give each shard its own file");
            let tail = read(BufReader::new(&file), &name, visit)?;
            let line_end = if tail.lacks_line_end { "\n" } else { "" };
            // Windows does not let a file that is open for appending be shortened.
            let shortened =
                File::options().write(true).open(path).and_then(|f| f.set_len(tail.sound_bytes));
            shortened
                .and_then(|()| file.write_all(line_end.as_bytes()))
                .with_context(|| format!("cannot write {name}"))?;
        }
        Ok(Self { file, path: path.to_owned() })
    }

    /// A failed write leaves at most a torn last line.
    pub fn append(&mut self, pair: &Pair) -> Result<()> {
        let line = pair.json()? + "\n";
        self.file
            .write_all(line.as_bytes())
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}
