//! The options' values, how text sets them, and what they make of a search.

mod forms;
mod table;

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result};

pub use forms::{Shape, whole_number};
pub use table::{Definition, OPTIONS, Options};

use crate::Error;
use crate::games::Playable;
use crate::puct::network::NetworkSource;
use crate::puct::{self, Refill};
use crate::pvs::{Settings, Weights};
use crate::search::parameters::Parameter;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    Pvs,
    Puct,
}

/// Pairs of a level and the empty squares from which that level and higher ones solve exactly.
/// Levels below the first solve from twice their number.
const ENDGAME_BY_LEVEL: [(u32, u32); 5] = [(10, 18), (12, 20), (16, 22), (20, 24), (24, 26)];

impl FromStr for Options {
    type Err = Error;

    /// The defaults, changed by a list such as `depth=8,tt=off`.
    fn from_str(spec: &str) -> Result<Self, Error> {
        Self::default().with_spec(spec)
    }
}

impl Options {
    /// Sets one option from its text. An error changes nothing.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let refuse = |message| Err(Error::BadOption(message));
        if let Some(Parameter { name, min, max, set, .. }) = Parameter::named(name) {
            return match whole_number(value, (*min).into(), (*max).into()) {
                Ok(number) => {
                    set(&mut self.parameters, number as i32);
                    Ok(())
                }
                Err(cause) => refuse(format!("parameter {name}: {cause}")),
            };
        }
        let Some(option) = OPTIONS.iter().find(|option| option.name.eq_ignore_ascii_case(name))
        else {
            return refuse(format!("there is no option '{name:.40}'"));
        };
        if option.name == "search"
            && self.game == GameName::Splendor
            && value.eq_ignore_ascii_case("pvs")
        {
            return refuse("option search: Splendor has only puct".into());
        }
        if let Err(cause) = (option.set)(self, value) {
            return refuse(format!("option {}: {cause}", option.name));
        }
        if option.name == "level" {
            self.set_level(self.level);
        }
        Ok(())
    }

    /// These options, changed by a SPEC such as `depth=8,tt=off`.
    pub(crate) fn with_spec(&self, spec: &str) -> Result<Self, Error> {
        let mut options = self.clone();
        for (name, value) in
            spec_items(spec).map_err(|cause| Error::classify(Error::BadOption, cause))?
        {
            options.set(&name, &value)?;
        }
        Ok(options)
    }

    pub(crate) fn set_level(&mut self, level: Option<u32>) {
        self.level = level;
        self.depth = level;
        self.endgame = level.map_or(0, |level| {
            let listed = ENDGAME_BY_LEVEL.iter().rfind(|&&(from, _)| from <= level);
            listed.map_or(2 * level, |&(_, endgame)| endgame.max(level))
        });
    }

    pub(crate) fn algorithm(&self) -> Algorithm {
        if self.game == GameName::Othello { self.search } else { Algorithm::Puct }
    }

    pub(crate) fn uses_puct(&self) -> bool {
        self.algorithm() == Algorithm::Puct
    }

    pub(crate) fn limits(&self) -> Limits {
        let time = self.movetime.map(TimeBudget::fixed);
        let nodes = self.nodes.into_iter().chain(self.sims).min();
        Limits { depth: self.depth, endgame: self.endgame, nodes, time }
    }

    /// The limits for each position of a whole game, which are those of `level` unless any is set.
    pub(crate) fn limits_or_level(&self, level: u32) -> Limits {
        let mut options = self.clone();
        if !self.limits().is_bounded() {
            options.set_level(Some(level));
            options.endgame = if self.endgame > 0 { self.endgame } else { options.endgame };
        }
        options.limits()
    }

    /// The limits for each position of a review.
    pub(crate) fn review_limits(&self) -> Limits {
        if self.limits().is_bounded() {
            return self.limits();
        }
        let endgame = if self.endgame > 0 { self.endgame } else { crate::review::DEFAULT_ENDGAME };
        Limits { endgame, ..Limits::to_depth(crate::review::DEFAULT_DEPTH) }
    }

    pub(crate) fn require_pvs(&self) -> Result<(), Error> {
        if self.uses_puct() { Err(needs_pvs()) } else { Ok(()) }
    }

    /// These options for an engine of `G`. Othello is only the default, so `G` replaces it.
    pub(crate) fn for_game<G: Playable>(mut self) -> Result<Self, Error> {
        let named = self.game;
        self.set("game", G::GAME)?;
        if named != self.game && named != GameName::Othello {
            return Err(Error::BadOption(format!("this engine plays {}", G::GAME)));
        }
        Ok(self)
    }

    /// The files that an engine with these options reads.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.weights, &self.book_file, &self.user_book, &self.default_user_book]
            .into_iter()
            .flatten()
    }

    pub(crate) fn network(&self) -> NetworkSource {
        NetworkSource::named(self.weights.as_deref())
    }

    pub(crate) fn puct_settings(&self) -> puct::Settings {
        let Self { cpuct, reuse, outcomes, widen, parameters, .. } = *self;
        let refill = match self.refill {
            RefillName::Iid => Refill::Independent,
            RefillName::Distinct => Refill::Distinct,
            RefillName::Bundle => Refill::Bundle { plies: 1, batched: true },
            RefillName::Capped => Refill::Capped { outcomes, widen },
        };
        puct::Settings { cpuct, reuse, refill, eager: false, hash_mebibytes: self.hash, parameters }
    }

    /// Whether a searcher made by these options would be the same as one made by `other`, but
    /// for the parameters of PVS.
    pub(crate) fn searches_like(&self, other: &Self) -> bool {
        let shared =
            |o: &Self| (o.game, o.uses_puct(), o.weights.clone(), o.cpu, o.hash, o.threads);
        let pvs = |o: &Self| (o.tt, o.aspiration, o.probcut);
        let puct = |o: &Self| (o.puct_settings(), o.seed);
        shared(self) == shared(other)
            && if self.uses_puct() { puct(self) == puct(other) } else { pvs(self) == pvs(other) }
    }

    /// The settings of PVS. This loads the weights, if a file is named.
    pub(crate) fn settings(&self) -> Result<Settings> {
        self.require_pvs()?;
        Ok(Settings {
            weights: self.weights.as_deref().map_or_else(Weights::embedded, Weights::load)?,
            cpu: self.cpu,
            threads: self.threads,
            hash_mebibytes: self.hash,
            table: self.tt,
            aspiration: self.aspiration,
            probcut: self.probcut,
            parameters: self.parameters,
        })
    }
}

pub fn needs_pvs() -> Error {
    Error::BadOption("this works only for Othello with search=pvs".into())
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
    fn every_default_is_read_back_from_its_text() {
        let mut options = Options::default();
        for option in OPTIONS {
            options.set(option.name, &(option.get)(&Options::default())).unwrap();
            assert_eq!(options, Options::default(), "{}", option.name);
        }
    }

    #[test]
    fn a_parameter_takes_its_whole_range_and_nothing_else() {
        for Parameter { name, min, max, get, .. } in crate::search::parameters::PARAMETERS {
            assert!(OPTIONS.iter().all(|option| option.name != *name));
            let mut options = Options::default();
            assert!((min..=max).contains(&&get(&options.parameters)), "{name}");
            for value in [*min, *max] {
                options.set(name, &value.to_string()).unwrap();
                assert_eq!(get(&options.parameters), value);
            }
            for value in [min - 1, max + 1] {
                let refusal = options.set(name, &value.to_string()).unwrap_err().to_string();
                assert!(refusal.ends_with(&format!("from {min} to {max}")), "{refusal}");
            }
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
