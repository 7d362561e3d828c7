//! A SPEC: the text that names one player of a match.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::contestant::{Contestant, Own, Random, Rule};
use super::no_effect::{self, Role, Usage};
use super::outside::{self, Outside};
use super::seconds::parse_seconds;
use crate::engine::EngineFactory;
use crate::engine::options::{Algorithm, Options, spec_items};
use crate::games::{self, Playable};
use crate::puct::network::NetworkSource;
use crate::search::time::Clock;
use crate::{files, random};

/// The most characters in a name.
const MAX_NAME: usize = 200;

pub enum Kind<S: Playable> {
    Random,
    Rule(games::Rule<S>),
    Own(Box<EngineFactory<S>>),
    Outside(Box<outside::Config>),
}

pub struct Spec<S: Playable> {
    pub kind: Kind<S>,
    /// Its `name`, or else the SPEC as it was written.
    pub name: String,
    pub clock: Option<Clock>,
    /// The settings, with checksums in the place of files.
    pub description: String,
    /// The names of the options that the SPEC itself sets, in its order.
    own_options: Vec<String>,
}

impl<S: Playable> Spec<S> {
    /// `shared` holds the settings that were given for both players.
    pub fn parse(text: &str, shared: &[(String, String)], base: &Options) -> Result<Self> {
        let (name, rest) = split_name(text)?;
        let mut spec = Self::parse_unnamed(&rest, shared, base)?;
        if let Some(name) = name {
            spec.description = format!("name={},{}", name.replace(',', ",,"), spec.description);
            spec.name = name;
        }
        Ok(spec)
    }

    /// The same for a player of games.
    pub fn of_player(text: &str, shared: &[(String, String)], base: &Options) -> Result<Self> {
        let spec = Self::parse(text, shared, base)?;
        let ponders = matches!(&spec.kind, Kind::Own(own) if own.options.ponder);
        ensure!(
            !ponders,
            "only an outside engine can ponder in a match; name our own binary as cmd"
        );
        spec.require_effective(spec.duty_in_games())?;
        Ok(spec)
    }

    fn parse_unnamed(text: &str, shared: &[(String, String)], base: &Options) -> Result<Self> {
        let game = base.game;
        let name = if text.trim().is_empty() { "default" } else { text.trim() }.to_owned();
        let word = text.trim().to_ascii_lowercase();
        let named = match word.as_str() {
            "random" => Some(Kind::Random),
            "teacher" | "greedy" if S::RULES.is_empty() => bail!("'{word}' plays only Splendor"),
            _ => S::RULES.iter().find(|(name, _)| *name == word).map(|&(_, rule)| Kind::Rule(rule)),
        };
        if let Some(kind) = named {
            return Ok(Self {
                kind,
                name,
                clock: None,
                description: word,
                own_options: Vec::new(),
            });
        }
        let own = spec_items(text)?;
        let own_options = own.iter().map(|(key, _)| key.clone()).collect();
        let is_outside = own.iter().any(|(key, _)| key == "cmd");
        let applies = |(key, _): &&(String, String)| is_outside || key != "timeout";
        let mut items: Vec<(String, String)> = shared.iter().filter(applies).cloned().collect();
        let shared_items = items.iter().filter(|(key, _)| key != "clock").count();
        items.extend(own);
        let clock_item = items.extract_if(.., |(key, _)| key == "clock").last();
        let clock = clock_item.as_ref().map(|(_, text)| parse_clock(text)).transpose()?;

        let kind = if is_outside {
            Kind::Outside(Box::new(outside::Config::new(&items, shared_items, clock, game)?))
        } else {
            let mut options = base.clone();
            items.iter().try_for_each(|(key, value)| options.set(key, value))?;
            ensure!(
                options.game == game,
                "the game is that of the whole match; give it for both players"
            );
            let is_embedded =
                options.uses_puct() && options.network() == NetworkSource::TeacherTrained;
            for (key, value) in items.iter_mut().filter(|(key, _)| !is_embedded || key != "weights")
            {
                let file = [("weights", &options.weights), ("book-file", &options.book_file)];
                if let Some((_, Some(path))) = file.iter().find(|(name, _)| name == key) {
                    *value = files::checksum(path)?;
                }
            }
            Kind::Own(Box::new(EngineFactory::load(options)?))
        };
        let mut words: Vec<String> =
            items.iter().chain(&clock_item).map(|(key, value)| format!("{key}={value}")).collect();
        if let Kind::Outside(config) = &kind {
            words.extend(
                files::checksum(&config.program).map(|checksum| format!("build={checksum}")),
            );
        }
        let description = if words.is_empty() { "default".into() } else { words.join(",") };
        Ok(Self { kind, name, clock, description, own_options })
    }

    /// What the player does in a match.
    pub fn duty_in_games(&self) -> Role {
        if self.clock.is_some() { Role::GamesOnClock } else { Role::Games }
    }

    /// Refuses an option of the SPEC that makes no difference. An outside engine is not judged.
    pub fn require_effective(&self, role: Role) -> Result<()> {
        let Kind::Own(factory) = &self.kind else { return Ok(()) };
        no_effect::require_none_overridden(&self.own_options)?;
        let usage = Usage { options: &factory.options, role };
        self.own_options.iter().try_for_each(|name| usage.require_effect(name))
    }

    /// The searches that the player may have.
    pub fn algorithms(&self) -> Vec<Algorithm> {
        match &self.kind {
            Kind::Own(own) => vec![own.options.algorithm()],
            Kind::Outside(_) => vec![Algorithm::Pvs, Algorithm::Puct],
            _ => Vec::new(),
        }
    }

    /// Those that the player reads, or may.
    pub fn files(&self) -> Vec<PathBuf> {
        match &self.kind {
            Kind::Own(own) => own.options.files().cloned().collect(),
            Kind::Outside(config) => config.files(),
            _ => Vec::new(),
        }
    }

    fn options(&self) -> Option<&Options> {
        match &self.kind {
            Kind::Own(own) => Some(&own.options),
            Kind::Outside(config) => Some(&config.options),
            _ => None,
        }
    }

    /// The threads that the player keeps busy.
    pub fn threads(&self) -> usize {
        self.options().map_or(1, |options| options.threads)
    }

    pub fn has_limit(&self) -> bool {
        self.clock.is_some() || self.options().is_some_and(|options| options.limits().is_bounded())
    }

    pub fn new_player(&self) -> Result<Box<dyn Contestant<S::Game>>> {
        Ok(match &self.kind {
            Kind::Random => Box::new(Random(random::stream(0, 0))),
            Kind::Rule(rule) => Box::new(Rule(*rule)),
            Kind::Own(factory) => Own::boxed(factory, Default::default())?,
            Kind::Outside(config) => Box::new(Outside::new(*config.clone())),
        })
    }
}

/// Refuses an option that was given for all `players` and makes a difference to none of them. A limit
/// is always taken, so that one command line can serve players of any skill.
pub fn require_shared_effective<S: Playable>(
    shared: &[(String, String)],
    players: &[(&Spec<S>, Role)],
) -> Result<()> {
    for (name, _) in shared.iter().filter(|(name, _)| !no_effect::LIMITS.contains(&name.as_str())) {
        let mut is_used = false;
        let mut refusal = Ok(());
        for &(player, role) in players {
            match &player.kind {
                Kind::Own(factory) => {
                    refusal = Usage { options: &factory.options, role }.require_effect(name);
                    is_used |= refusal.is_ok();
                }
                Kind::Outside(_) => is_used = true,
                Kind::Random | Kind::Rule(_) => {}
            }
        }
        if !is_used {
            refusal?;
        }
    }
    Ok(())
}

/// The `name` item, and the SPEC without it.
fn split_name(text: &str) -> Result<(Option<String>, String)> {
    let hidden = text.replace(",,", "\0");
    let mut name = None;
    let mut rest = Vec::new();
    for item in hidden.split(',') {
        match item.split_once('=').filter(|(key, _)| key.trim().eq_ignore_ascii_case("name")) {
            Some((_, value)) => name = Some(value.trim().replace('\0', ",")),
            None => rest.push(item.replace('\0', ",,")),
        }
    }
    let fits = |name: &String| (1..=MAX_NAME).contains(&name.chars().count());
    ensure!(name.as_ref().is_none_or(fits), "a name has from 1 to {MAX_NAME} characters");
    Ok((name, rest.join(",")))
}

/// `SECONDS` or `SECONDS+INCREMENT`.
pub fn parse_clock(text: &str) -> Result<Clock> {
    let (main, increment) = text.split_once('+').unwrap_or((text, "0"));
    let times = parse_seconds(main).filter(|main| !main.is_zero()).zip(parse_seconds(increment));
    let (main, increment) = times
        .with_context(|| format!("'{text}' is not a clock in seconds, such as 60 or 10+0.1"))?;
    Ok(Clock::new(main, increment))
}
