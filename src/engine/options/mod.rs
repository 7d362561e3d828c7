//! The options' values, how text sets them, and what they make of a search.

mod table;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

pub use table::{Definition, Kind, OPTIONS};

use crate::cpu::Cpu;
use crate::memory;
use crate::puct::features::Encoded;
use crate::puct::network::{Inference, Source};
use crate::puct::{self, Puct, Refill};
use crate::pvs::{Settings, Weights};
use crate::search::{Limits, TimeBudget};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameName {
    Othello,
    Splendor,
}

/// Evaluates `$body` with the type `$state` as the position of `$game`.
macro_rules! with_game {
    ($game:expr, $state:ident => $body:expr) => {
        match $game {
            $crate::engine::options::GameName::Othello => {
                type $state = $crate::games::othello::Position;
                $body
            }
            $crate::engine::options::GameName::Splendor => {
                type $state = $crate::games::splendor::Position;
                $body
            }
        }
    };
}
pub(crate) use with_game;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefillName {
    Iid,
    Distinct,
    Bundle,
    Capped,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub game: GameName,
    /// Splendor has PUCT whatever this says.
    pub puct_for_othello: bool,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub movetime: Option<Duration>,
    pub sims: Option<u64>,
    pub endgame: u32,
    pub multipv: usize,
    pub contempt: i32,
    pub ponder: bool,
    pub threads: usize,
    pub hash: u32,
    pub tt: bool,
    pub aspiration: bool,
    pub probcut: bool,
    pub book: bool,
    pub book_file: Option<PathBuf>,
    pub user_book: Option<PathBuf>,
    pub cpu: Cpu,
    pub weights: Option<PathBuf>,
    pub seed: Option<u64>,
    pub cpuct: f32,
    pub reuse: bool,
    pub refill: RefillName,
    pub outcomes: u8,
    pub widen: Option<u32>,
    pub late_sims: Option<u64>,
    pub late_points: u8,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            game: GameName::Othello,
            puct_for_othello: false,
            depth: None,
            nodes: None,
            movetime: None,
            sims: None,
            endgame: 0,
            multipv: 1,
            contempt: 0,
            ponder: false,
            threads: 1,
            hash: 64,
            tt: true,
            aspiration: true,
            probcut: true,
            book: false,
            book_file: None,
            user_book: None,
            cpu: Cpu::fastest(),
            weights: None,
            seed: None,
            cpuct: 0.8,
            reuse: true,
            refill: RefillName::Capped,
            outcomes: 1,
            widen: Some(16),
            late_sims: None,
            late_points: 11,
        }
    }
}

/// From each level on, the empty squares from which it solves exactly. Below, twice the level.
const ENDGAME_BY_LEVEL: [(u32, u32); 5] = [(10, 18), (12, 20), (16, 22), (20, 24), (24, 26)];

pub fn whole_number(text: &str, min: i64, max: i64) -> Result<i64> {
    let number = text.parse().ok().filter(|number| (min..=max).contains(number));
    number.ok_or_else(|| anyhow!("'{text:.40}' is not a whole number from {min} to {max}"))
}

impl Options {
    /// An error changes nothing.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let definition = OPTIONS.iter().find(|option| option.name.eq_ignore_ascii_case(name));
        let definition = definition.ok_or_else(|| anyhow!("there is no option '{name:.40}'"))?;
        self.apply(definition, value).with_context(|| format!("option {}", definition.name))
    }

    fn apply(&mut self, definition: &Definition, value: &str) -> Result<()> {
        let word = value.to_ascii_lowercase();
        match definition.kind {
            Kind::Number { .. } if definition.name == "seed" && word == "none" => self.seed = None,
            Kind::Number { min, max, set } => set(self, whole_number(value, min, max)?),
            Kind::Optional { set, .. } if word == "none" => set(self, None),
            Kind::Optional { max, set } => set(self, Some(whole_number(value, 1, max)?)),
            Kind::Decimal { max, set } => {
                let number = value.parse().ok().filter(|number| (0.0..=max).contains(number));
                set(
                    self,
                    number
                        .ok_or_else(|| anyhow!("'{value:.40}' is not a number from 0 to {max}"))?,
                )
            }
            Kind::Switch(field) => match word.as_str() {
                "on" | "true" => *field(self) = true,
                "off" | "false" => *field(self) = false,
                _ => bail!("'{value:.40}' is not on or off"),
            },
            Kind::Choice { names, set } => {
                ensure!(
                    names.contains(&&*word),
                    "'{value:.40}' is not one of: {}",
                    names.join(", ")
                );
                set(self, &word)?;
            }
            Kind::File(field) => {
                *field(self) =
                    (!value.is_empty() && word != definition.default).then(|| value.into());
            }
        }
        Ok(())
    }

    /// These options, changed by a SPEC such as `depth=8,tt=off`.
    pub fn with_spec(&self, spec: &str) -> Result<Self> {
        let mut options = self.clone();
        for (name, value) in spec_items(spec)? {
            options.set(&name, &value)?;
        }
        Ok(options)
    }

    pub fn set_level(&mut self, level: Option<u32>) {
        self.depth = level;
        self.endgame = level.map_or(0, |level| {
            let listed = ENDGAME_BY_LEVEL.iter().rfind(|&&(from, _)| from <= level);
            listed.map_or(2 * level, |&(_, endgame)| endgame.max(level))
        });
    }

    fn set_cpu(&mut self, name: &str) -> Result<()> {
        let named = Cpu::available().into_iter().rfind(|cpu| name == "auto" || cpu.name() == name);
        self.cpu = named.ok_or_else(|| anyhow!("this CPU cannot run the {name} path"))?;
        Ok(())
    }

    fn set_game(&mut self, name: &str) -> Result<()> {
        self.game = if name == "splendor" { GameName::Splendor } else { GameName::Othello };
        Ok(())
    }

    fn set_search(&mut self, name: &str) -> Result<()> {
        ensure!(name == "puct" || self.game == GameName::Othello, "Splendor has only puct");
        self.puct_for_othello = name == "puct";
        Ok(())
    }

    fn set_refill(&mut self, name: &str) -> Result<()> {
        self.refill = match name {
            "distinct" => RefillName::Distinct,
            "bundle" => RefillName::Bundle,
            "capped" => RefillName::Capped,
            _ => RefillName::Iid,
        };
        Ok(())
    }

    pub fn uses_puct(&self) -> bool {
        self.game == GameName::Splendor || self.puct_for_othello
    }

    pub fn limits(&self) -> Limits {
        let time = self.movetime.map(TimeBudget::fixed);
        let nodes = self.nodes.into_iter().chain(self.sims).min();
        Limits { depth: self.depth, endgame: self.endgame, nodes, time }
    }

    /// The limits for each position of a whole game, which are those of `level` unless any is set.
    pub fn limits_or_level(&self, level: u32) -> Limits {
        let mut options = self.clone();
        if !self.limits().is_bounded() {
            options.set_level(Some(level));
            options.endgame = if self.endgame > 0 { self.endgame } else { options.endgame };
        }
        options.limits()
    }

    pub fn require_pvs(&self) -> Result<()> {
        ensure!(!self.uses_puct(), "this works only for Othello with search=pvs");
        Ok(())
    }

    pub fn network(&self) -> Source {
        Source::named(self.weights.as_deref())
    }

    pub fn puct_settings(&self) -> puct::Settings {
        let Self { cpuct, reuse, outcomes, widen, .. } = *self;
        let refill = match self.refill {
            RefillName::Iid => Refill::Independent,
            RefillName::Distinct => Refill::Distinct,
            RefillName::Bundle => Refill::Bundle { plies: 1, batched: true },
            RefillName::Capped => Refill::Capped { outcomes, widen },
        };
        puct::Settings { cpuct, reuse, refill, eager: false, hash_mebibytes: self.hash }
    }

    /// Loads the network, and makes a searcher that is ready for a game.
    pub fn puct<S: Encoded>(&self) -> Result<Puct<S>> {
        memory::require_free(self.hash)?;
        let mut puct =
            Puct::new(self.puct_settings(), Inference::new(self.network().load()?, self.cpu));
        puct.new_game(self.seed.unwrap_or(0));
        Ok(puct)
    }

    /// Whether a searcher made by these options would be the same as one made by `other`.
    pub fn searches_like(&self, other: &Self) -> bool {
        let shared = |o: &Self| (o.game, o.uses_puct(), o.weights.clone(), o.cpu, o.hash);
        let pvs = |o: &Self| (o.threads, o.tt, o.aspiration, o.probcut);
        let puct = |o: &Self| (o.puct_settings(), o.seed);
        shared(self) == shared(other)
            && if self.uses_puct() { puct(self) == puct(other) } else { pvs(self) == pvs(other) }
    }

    /// Those of PVS. It loads the weights, if a file is named.
    pub fn settings(&self) -> Result<Settings> {
        self.require_pvs()?;
        Ok(Settings {
            weights: self.weights.as_deref().map_or_else(Weights::embedded, Weights::load)?,
            cpu: self.cpu,
            threads: self.threads,
            hash_mebibytes: self.hash,
            table: self.tt,
            aspiration: self.aspiration,
            probcut: self.probcut,
        })
    }
}

/// The `key=value` items of a SPEC. Two commas stand for a comma inside a value.
pub fn spec_items(spec: &str) -> Result<Vec<(String, String)>> {
    let items = spec.replace(",,", "\0");
    let items = items.split(',').map(str::trim).filter(|item| !["", "default"].contains(item));
    let split = |item: &str| {
        let (key, value) =
            item.split_once('=').with_context(|| format!("'{item}' is not key=value"))?;
        Ok((key.trim().to_ascii_lowercase(), value.trim().replace('\0', ",")))
    };
    items.map(split).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stated_defaults_are_the_real_ones() {
        let mut options = Options::default();
        for option in OPTIONS {
            options.set(option.name, option.default).unwrap();
            assert_eq!(options, Options::default(), "{}", option.name);
        }
    }

    #[test]
    fn a_spec_sets_options_in_order() {
        let options =
            Options::default().with_spec("level=12, Depth=8,tt=OFF,weights=a,,b").unwrap();
        assert_eq!((options.depth, options.endgame, options.tt), (Some(8), 20, false));
        assert_eq!(options.weights, Some("a,b".into()));
    }

    #[test]
    fn bad_values_are_named() {
        for (spec, cause) in [
            ("depth=0", "option depth: '0' is not a whole number from 1"),
            ("tt=maybe", "option tt: 'maybe' is not on or off"),
            ("colour=red", "no option 'colour'"),
            ("depth", "'depth' is not key=value"),
        ] {
            let message = format!("{:#}", Options::default().with_spec(spec).unwrap_err());
            assert!(message.contains(cause), "{message}");
        }
    }
}
