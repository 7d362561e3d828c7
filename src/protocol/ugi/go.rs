//! The words of UGI's `go`, and the search that they ask for.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::engine::options::{Options, whole_number};
use crate::games::Playable;
use crate::search::time::Clock;
use crate::search::{Goal, Limits, MoveSet, Query};

/// The words that replace the option of their name. `level` is first, as it sets `depth` too.
const OPTION_WORDS: [&str; 5] = ["level", "depth", "nodes", "sims", "multipv"];
const OTHER_WORDS: [&str; 9] = [
    "movetime",
    "p1time",
    "p2time",
    "p1inc",
    "p2inc",
    "movestogo",
    "infinite",
    "wld",
    "searchmoves",
];
/// A depth that reaches the end of any game of Othello.
const TO_THE_END: u32 = 64;

#[derive(Default)]
pub struct Go<'a> {
    /// The values of [`OPTION_WORDS`].
    options: [Option<&'a str>; OPTION_WORDS.len()],
    movetime: Option<Duration>,
    /// For each seat.
    times: [Option<Duration>; 2],
    increments: [Duration; 2],
    moves_to_go: Option<u32>,
    infinite: bool,
    winner_only: bool,
    search_moves: Option<Vec<&'a str>>,
}

impl<'a> Go<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let mut go = Self::default();
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let word = word.to_ascii_lowercase();
            let mut value = || words.next().with_context(|| format!("{word} needs a value"));
            let seat = usize::from(word.starts_with("p2"));
            if let Some(index) = OPTION_WORDS.iter().position(|&name| name == word) {
                go.options[index] = Some(value()?);
                continue;
            }
            match word.as_str() {
                "movetime" => go.movetime = Some(time(value()?).context(word)?),
                "p1time" | "p2time" => go.times[seat] = Some(time(value()?).context(word)?),
                "p1inc" | "p2inc" => go.increments[seat] = time(value()?).context(word)?,
                "movestogo" => {
                    go.moves_to_go = Some(whole_number(value()?, 1, 1000).context(word)? as u32);
                }
                "infinite" => go.infinite = true,
                "wld" => go.winner_only = true,
                "searchmoves" => {
                    let moves = std::iter::from_fn(|| words.next_if(|next| !is_keyword(next)));
                    go.search_moves = Some(moves.collect());
                }
                _ => bail!("go has no limit '{word:.40}'"),
            }
        }
        Ok(go)
    }

    /// The search of `position` by an engine with these options.
    pub fn query<G: Playable>(&self, position: G, options: &Options) -> Result<Query<G>> {
        let mut options = options.clone();
        for (name, value) in OPTION_WORDS.into_iter().zip(self.options) {
            if let Some(value) = value {
                options.set(name, value)?;
            }
        }
        options.movetime = self.movetime.or(options.movetime);

        let limits = self.limits(&position, &options);
        let mut query = Query::to_play(position, limits).lines(options.multipv);
        if self.winner_only {
            ensure!(!options.uses_puct(), "wld works only for Othello with search=pvs");
            query.goal = Goal::Winner;
            // This is analysis, which no skill weakens.
            query.plays = false;
        }
        if let Some(names) = &self.search_moves {
            query.allowed = MoveSet::named(&position, names).context("searchmoves")?;
        }
        Ok(query)
    }

    fn limits<G: Playable>(&self, position: &G, options: &Options) -> Limits {
        let seat = position.seat();
        let clock = self.times[seat].map(|left| Clock {
            moves_to_go: self.moves_to_go,
            ..Clock::new(left, self.increments[seat])
        });
        if self.infinite {
            Limits::default()
        } else if self.winner_only && clock.is_none() && !options.limits().is_bounded() {
            Limits::to_depth(TO_THE_END)
        } else {
            options.limits_for(position, clock)
        }
    }
}

fn is_keyword(word: &str) -> bool {
    OPTION_WORDS.iter().chain(&OTHER_WORDS).any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// Reads milliseconds. A client that charged its own lag may send a time below zero.
fn time(text: &str) -> Result<Duration> {
    let milliseconds = whole_number(text, i32::MIN.into(), i32::MAX.into())?;
    Ok(Duration::from_millis(milliseconds.max(0) as u64))
}
