//! The match file: JSON Lines, a line for each finished pair, and a match's only state.
//!
//! Every line carries the settings, so files merge by concatenation.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::files::{self, Claim, IfBusy};
use crate::games::{Game, Playable};

const VERSION: u32 = 1;
const LINE_START: &[u8] = br#"{"version":"#;
const NOT_A_PAIR: &str = "this is not a pair of a match";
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

    pub fn json(&self) -> String {
        crate::text::json(self)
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
        if length.with_context(|| format!("cannot read {name}"))? == 0 {
            break;
        }
        // After a power cut, the end of a file may be zeros.
        if let Some(zero) = line.iter().position(|&byte| byte == 0) {
            let mut rest = line[zero..].chain(&mut input).bytes();
            tail.torn = rest.all(|byte| matches!(byte, Ok(0 | b'\r' | b'\n')));
            ensure!(tail.torn, "{name}: line {number}: {NOT_A_PAIR}");
            line.truncate(zero);
        }
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if !text.is_empty() {
            let parsed = parse(text);
            if parsed.is_err() && is_cut_short(text) && input.fill_buf()?.is_empty() {
                tail.torn = true;
                break;
            }
            parsed.and_then(&mut visit).with_context(|| format!("{name}: line {number}"))?;
        }
        tail.sound_bytes += line.len() as u64;
        tail.lacks_line_end = !line.is_empty() && !line.ends_with(b"\n");
    }
    Ok(tail)
}

/// Whether `text` is the beginning of a pair's line.
fn is_cut_short(text: &[u8]) -> bool {
    // Only a number, cut after its sign, point or exponent, seems wrong rather than unfinished.
    let end = text.iter().rposition(|byte| !b"-+.e".contains(byte)).map_or(0, |last| last + 1);
    (text.starts_with(LINE_START) || LINE_START.starts_with(text))
        && serde_json::from_slice::<IgnoredAny>(&text[..end]).is_err_and(|error| error.is_eof())
}

fn parse(line: &[u8]) -> Result<Pair> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match serde_json::from_slice(line).context(NOT_A_PAIR)? {
        Versioned { version: VERSION } => {
            let pair: Pair = serde_json::from_slice(line).context(NOT_A_PAIR)?;
            pair.require_possible().map(|()| pair)
        }
        Versioned { version } => {
            Err(anyhow!("format version {version} is unknown; this build reads {VERSION}"))
        }
    }
}

/// A match file that this process alone is adding to.
pub struct Ledger {
    file: File,
    path: PathBuf,
    /// A lock on the file itself would keep readers out on Windows.
    _claim: Option<Claim>,
}

impl Ledger {
    /// Visits the pairs that are already there, and drops a torn last line.
    pub fn open(path: &Path, visit: impl FnMut(Pair) -> Result<()>) -> Result<Self> {
        let name = path.display().to_string();
        let open = File::options().read(true).append(true).create(true).open(path);
        let mut file = open.with_context(|| format!("cannot write {name}"))?;
        let mut claim = None;
        if file.metadata()?.is_file() {
            claim =
                Some(Claim::new(path, IfBusy::Fail).with_context(|| {
                    format!("cannot write {name} (each shard needs its own file)")
                })?);
            let tail = read(BufReader::new(&file), &name, visit)?;
            let line_end = if tail.lacks_line_end { "\n" } else { "" };
            // Windows does not let a file that is open for appending be shortened.
            let shortened =
                File::options().write(true).open(path).and_then(|f| f.set_len(tail.sound_bytes));
            shortened
                .and_then(|()| file.write_all(line_end.as_bytes()))
                .with_context(|| format!("cannot write {name}"))?;
        }
        Ok(Self { file, path: path.to_owned(), _claim: claim })
    }

    /// A failed write leaves at most a torn last line.
    pub fn append(&mut self, pair: &Pair) -> Result<()> {
        let line = pair.json() + "\n";
        self.file
            .write_all(line.as_bytes())
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_cut_anywhere_or_ending_in_zeros_loses_only_its_last_line() {
        let sample = include_str!("../../tests/samples/v1/match.jsonl").lines().next().unwrap();
        let line =
            sample.replace("\"margin\":", "\"x\":[1.5e-7,true,null,\"\\u00e9\"],\"margin\":-");
        for cut in 0..=line.len() {
            for zeros in [0, 1, 4096] {
                let file = format!("{line}\n{}{}", &line[..cut], "\0".repeat(zeros));
                let mut pairs = 0;
                let count = |_| {
                    pairs += 1;
                    Ok(())
                };
                let tail = read(file.as_bytes(), "file", count).unwrap();
                let sound = line.len() + 1 + if cut == line.len() { cut } else { 0 };
                assert_eq!(
                    (pairs, tail.sound_bytes),
                    (1 + cut / line.len(), sound as u64),
                    "{file}"
                );
            }
        }
        assert!(read(format!("{line}\n\0\0{line}").as_bytes(), "file", |_| Ok(())).is_err());
    }
}
