//! The one table of options. Each is a flag, a UGI option and a key in a SPEC.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::cpu::Cpu;
use crate::pvs::{Settings, Weights};
use crate::search::{Limits, TimeBudget};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub movetime: Option<Duration>,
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
}

impl Default for Options {
    fn default() -> Self {
        Self {
            depth: None,
            nodes: None,
            movetime: None,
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
        }
    }
}

/// The values that an option takes, and where they go.
pub enum Kind {
    Number {
        min: i64,
        max: i64,
        set: fn(&mut Options, i64),
    },
    /// A number from 1, or `none`.
    Optional {
        max: i64,
        set: fn(&mut Options, Option<i64>),
    },
    Switch(fn(&mut Options) -> &mut bool),
    Choice {
        names: &'static [&'static str],
        set: fn(&mut Options, &str) -> Result<()>,
    },
    File(fn(&mut Options) -> &mut Option<PathBuf>),
}

pub struct Definition {
    pub name: &'static str,
    /// As a user would write it.
    pub default: &'static str,
    pub help: &'static str,
    pub kind: Kind,
}

/// Flags are applied in this order, so `--depth` and `--endgame` override `--level`.
pub const OPTIONS: &[Definition] = &[
    Definition {
        name: "game",
        default: "othello",
        help: "The game",
        kind: Kind::Choice { names: &["othello"], set: |_, _| Ok(()) },
    },
    Definition {
        name: "search",
        default: "pvs",
        help: "The search",
        kind: Kind::Choice { names: &["pvs"], set: |_, _| Ok(()) },
    },
    Definition {
        name: "level",
        default: "none",
        help: "Sets depth, and endgame to match",
        kind: Kind::Optional { max: 64, set: |o, n| o.set_level(n.map(|n| n as u32)) },
    },
    Definition {
        name: "depth",
        default: "none",
        help: "Plies to search; passes use none",
        kind: Kind::Optional { max: 1000, set: |o, n| o.depth = n.map(|n| n as u32) },
    },
    Definition {
        name: "nodes",
        default: "none",
        help: "Positions to search",
        kind: Kind::Optional { max: i64::MAX, set: |o, n| o.nodes = n.map(|n| n as u64) },
    },
    Definition {
        name: "movetime",
        default: "none",
        help: "Milliseconds to search",
        kind: Kind::Optional {
            max: i32::MAX as i64,
            set: |o, n| o.movetime = n.map(|n| Duration::from_millis(n as u64)),
        },
    },
    Definition {
        name: "endgame",
        default: "0",
        help: "Solve exactly from this many empty squares, whatever depth says",
        kind: Kind::Number { min: 0, max: 64, set: |o, n| o.endgame = n as u32 },
    },
    Definition {
        name: "multipv",
        default: "1",
        help: "How many of the best moves get a value",
        kind: Kind::Number { min: 1, max: 64, set: |o, n| o.multipv = n as usize },
    },
    Definition {
        name: "contempt",
        default: "0",
        help: "What a proved draw in the book is worth to Black, in discs",
        kind: Kind::Number { min: -100, max: 100, set: |o, n| o.contempt = n as i32 },
    },
    Definition {
        name: "ponder",
        default: "off",
        help: "Think on the opponent's time",
        kind: Kind::Switch(|o| &mut o.ponder),
    },
    Definition {
        name: "threads",
        default: "1",
        help: "Threads in one search; one is exactly repeatable",
        kind: Kind::Number { min: 1, max: 256, set: |o, n| o.threads = n as usize },
    },
    Definition {
        name: "hash",
        default: "64",
        help: "Size of the transposition table, in MiB",
        kind: Kind::Number { min: 1, max: i32::MAX as i64, set: |o, n| o.hash = n as u32 },
    },
    Definition {
        name: "tt",
        default: "on",
        help: "Use the transposition table",
        kind: Kind::Switch(|o| &mut o.tt),
    },
    Definition {
        name: "aspiration",
        default: "on",
        help: "Start each depth with a narrow window",
        kind: Kind::Switch(|o| &mut o.aspiration),
    },
    Definition {
        name: "probcut",
        default: "on",
        help: "Skip moves that shallow searches rule out; exact results stay exact",
        kind: Kind::Switch(|o| &mut o.probcut),
    },
    Definition {
        name: "book",
        default: "off",
        help: "Play from the opening book",
        kind: Kind::Switch(|o| &mut o.book),
    },
    Definition {
        name: "book-file",
        default: "embedded",
        help: "The opening book",
        kind: Kind::File(|o| &mut o.book_file),
    },
    Definition {
        name: "user-book",
        default: "default",
        help: "The book that learning writes; by default in the user's data folder",
        kind: Kind::File(|o| &mut o.user_book),
    },
    Definition {
        name: "cpu",
        default: "auto",
        help: "The code path; all give the same results",
        kind: Kind::Choice { names: &["auto", "portable", "avx2"], set: Options::set_cpu },
    },
    Definition {
        name: "weights",
        default: "embedded",
        help: "The evaluation's weights",
        kind: Kind::File(|o| &mut o.weights),
    },
    Definition {
        name: "seed",
        default: "none",
        help: "Fixes all random choices",
        kind: Kind::Number { min: 0, max: i64::MAX, set: |o, n| o.seed = Some(n as u64) },
    },
];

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

    pub fn limits(&self) -> Limits {
        let time = self.movetime.map(TimeBudget::fixed);
        Limits { depth: self.depth, endgame: self.endgame, nodes: self.nodes, time }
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

    /// Loads the weights, if a file is named.
    pub fn settings(&self) -> Result<Settings> {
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
