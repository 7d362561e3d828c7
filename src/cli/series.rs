//! What the commands that play pairs share: their flags, and the run of a match or a tournament.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};

use super::flags::Flags;
use super::input::open_games;
use super::job_count::Jobs;
use super::messages::{tell, unless_unread};
use super::progress::Status;
use super::statistics::{self, Totals};
use crate::arena::openings::List;
use crate::arena::pair::{Ending, Pair};
use crate::arena::run_file::RunFile;
use crate::arena::runner::{PlannedPair, Runner};
use crate::arena::spec::{self, Spec};
use crate::engine::options::Options;
use crate::games::{Game, Playable};
use crate::jobs::Shard;
use crate::platform;
use crate::sync::lock;

pub const MAX_PAIRS: u64 = 100_000_000;

#[derive(clap::Args)]
#[group(skip)]
pub struct Rules {
    /// Games or positions to start from, in any format [default: random balanced ones]
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Each player's time for a game, in seconds
    #[arg(long, value_name = "MAIN[+INCREMENT]")]
    pub clock: Option<String>,
}

impl Rules {
    pub fn list<G: Game>(&self, seed: u64) -> Result<Option<List<G>>> {
        let Some(path) = &self.openings else { return Ok(None) };
        let list = List::read(open_games(path)?, seed)?;
        if let repeats @ 1.. = list.repeats {
            tell(&format!(
                "note: left out {repeats} of the openings as repeats, mirrors or transpositions"
            ));
        }
        Ok(Some(list))
    }
}

/// The flags and the `others` that are given for every player, as the items of a SPEC.
pub fn shared_items(flags: &Flags, others: &[(&str, &Option<String>)]) -> Vec<(String, String)> {
    let given = others.iter().filter_map(|&(key, value)| Some((key.to_owned(), value.clone()?)));
    flags.items().filter(|(key, _)| key != "seed" && key != "game").chain(given).collect()
}

/// What a player's settings are before its SPEC and the shared items.
pub fn base_options(options: &Options) -> Options {
    let default_user_book = options.default_user_book.clone();
    Options { game: options.game, default_user_book, ..Options::default() }
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// How many openings each two players play, each with both colours
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_PAIRS))]
    pub pairs: u64,
    #[command(flatten)]
    rules: Rules,
    /// How long an outside engine without a clock may stay silent [default: 60]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<String>,
    /// The match file, which gets a line for each pair
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Play only part I of N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    pub statistics: statistics::Args,
    #[command(flatten)]
    jobs: Jobs,
}

/// The players of a match or a tournament, and their openings.
pub struct Series<S: Playable> {
    /// Each with what messages call it.
    pub players: Vec<(String, Spec<S>)>,
    pub list: Option<List<S::Game>>,
    pub seed: u64,
}

impl<S: Playable> Series<S> {
    /// `specs` are labels and texts. The engine options in `flags` hold for all players.
    pub fn new(
        args: &Args,
        specs: Vec<(String, &String)>,
        options: &Options,
        flags: &Flags,
    ) -> Result<Self> {
        let shared =
            shared_items(flags, &[("clock", &args.rules.clock), ("timeout", &args.timeout)]);
        let mut players = Vec::new();
        for (label, text) in specs {
            let spec =
                Spec::of_player(text, &shared, &base_options(options)).context(label.clone())?;
            players.push((label, spec));
        }
        let searches: Vec<_> = players.iter().flat_map(|(_, spec)| spec.algorithms()).collect();
        flags.require_use_in(&searches)?;
        let duties: Vec<_> = players.iter().map(|(_, spec)| (spec, spec.duty_in_games())).collect();
        spec::require_shared_effective(&shared, &duties)?;
        let seed = options.seed.unwrap_or(0);
        let list = args.rules.list(seed)?;
        if let Some(count) = list.as_ref().map(|list| list.openings.len() as u64) {
            ensure!(
                args.pairs <= count,
                "there are only {count} distinct openings, and a repeated one tells nothing new"
            );
        }
        Ok(Self { players, list, seed })
    }

    pub fn openings_id(&self) -> Option<String> {
        self.list.as_ref().map(|list| list.id.clone())
    }

    /// Plays those of the pairs up to `last` that are this shard's and not in the file yet.
    pub fn play(
        &self,
        args: &Args,
        mut totals: Totals,
        last: u64,
        planned: impl Fn(u64) -> PlannedPair + Send,
    ) -> Result<()> {
        let specs = || self.players.iter().map(|(_, spec)| spec);
        let inputs = args.out.iter().chain(&args.rules.openings).cloned();
        let mut export = args.statistics.export(inputs.chain(specs().flat_map(Spec::files)))?;
        let mut done = HashSet::new();
        let run_file = &RunFile::open(args.out.as_deref(), |pair: Pair| {
            done.insert(pair.pair);
            totals.add(&pair).and_then(|()| export.add(&pair))
        })?;
        let last = if totals.is_decided() { 0 } else { last };
        let missing =
            (1..=last).filter(|&number| args.shard.takes(number) && !done.contains(&number));
        let resumed = done.iter().filter(|&&number| number <= last && args.shard.takes(number));
        let mut status = Status::new(resumed.count() as u64, args.shard.share_of(last), "pairs");

        let json = args.statistics.json;
        let totals = Arc::new(Mutex::new(totals));
        let so_far = totals.clone();
        let bar = status.bar.clone();
        platform::on_interrupt(move || {
            let totals = lock(&so_far);
            bar.finish_and_clear();
            let _ = totals.print(json);
            // No pair may follow the summary.
            std::mem::forget(totals);
        });

        let new_player = &|player: usize| {
            let (label, spec) = &self.players[player];
            spec.new_player().context(label.clone())
        };
        let jobs = args.jobs.count(specs().map(Spec::threads).max().unwrap_or(1));
        let clocks = specs().map(|spec| spec.clock).collect();
        let runner = Runner { new_player, clocks, list: self.list.as_ref(), run_file, jobs };
        let saves = [&args.out, &args.statistics.ggf, &args.statistics.html]
            .iter()
            .any(|file| file.is_some());
        runner.play(missing.map(planned), |pair| {
            let mut totals = lock(&totals);
            totals.add(&pair)?;
            export.add(&pair)?;
            let said = status.bar.suspend(|| announce(&pair, json));
            if saves { unless_unread(said) } else { said }?;
            status.advance(|| totals.brief());
            Ok(if totals.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        status.bar.finish_and_clear();
        let totals = lock(&totals);
        export.finish(|| totals.page())?;
        totals.print(json)
    }
}

fn announce(pair: &Pair, json: bool) -> Result<()> {
    for game in &pair.games {
        if let Ending::Forfeit(forfeit) = &game.ending {
            let spec = [&pair.settings.a, &pair.settings.b][forfeit.by as usize];
            let who = pair
                .settings
                .tournament
                .as_ref()
                .map_or(format!("{:?}", forfeit.by), |_| spec.clone());
            tell(&format!("pair {}: {who} forfeits: {}", pair.pair, forfeit.cause));
        }
    }
    if json { say!("{}", pair.json()) } else { Ok(()) }
}
