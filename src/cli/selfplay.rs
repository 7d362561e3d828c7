//! `reluca selfplay`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::job_count::Jobs;
use super::progress::Bars;
use crate::engine::EngineFactory;
use crate::engine::options::{GameName, Options, with_game};
use crate::games::Playable;
use crate::jobs::Shard;
use crate::learn::batch::Order;
use crate::learn::policy::play::{SelfPlaySettings, SelfPlayer};
use crate::learn::selfplay::{SelfPlay, Starts};

pub const DEFAULT_DEPTH: u32 = 4;
pub const DEFAULT_ENDGAME: u32 = 14;
pub const DEFAULT_SIMULATIONS: u64 = 320;

/// Play training games; running it again resumes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca selfplay --games 100000 --depth 4 --endgame 14 --seed 1 --out games
  reluca selfplay --game splendor --games 2000 --sims 320 --out visits")]
pub struct Args {
    /// How many games
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    games: u64,
    /// Label each game from a number of empty squares in this range; earlier moves are quick
    /// [default: 20-60]
    #[arg(long, value_name = "FEWEST-MOST")]
    start: Option<Starts>,
    /// Let the teacher play, for a first policy-value network
    #[arg(long)]
    teacher: bool,
    /// The folder for the games
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// Play only part I of N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    variety: Variety,
}

/// What PUCT's self-play adds to its search.
#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub struct Variety {
    /// With PUCT, open each game with up to this many random moves
    #[arg(long, default_value_t = 0, value_name = "N", value_parser = clap::value_parser!(u32).range(..=60))]
    random_moves: u32,
    /// With PUCT in Othello, let the solver play from this many empty squares
    #[arg(long, default_value_t = 0, value_name = "EMPTIES", value_parser = clap::value_parser!(u32).range(..=20))]
    exact: u32,
    /// With PUCT, teach the policy the moves' values instead of their visits
    #[arg(long)]
    completed: bool,
}

impl Variety {
    pub fn recipe(&self, options: &Options) -> Result<SelfPlaySettings> {
        let limits = options.limits();
        let &Self { random_moves, exact, completed } = self;
        ensure!(
            limits.depth.is_none() && limits.time.is_none() && options.late_sims.is_none(),
            "the only limit of games for a network is --sims"
        );
        ensure!(exact == 0 || options.game == GameName::Othello, "--exact is for Othello");
        Ok(SelfPlaySettings {
            simulations: limits.nodes.unwrap_or(DEFAULT_SIMULATIONS),
            random_moves,
            exact,
            completed,
        })
    }
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let Args { games, shard, teacher, .. } = args;
    ensure!(
        args.variety == Variety::default() || (options.uses_puct() && !teacher),
        "--random-moves, --exact and --completed are for the games of PUCT"
    );
    let progress = &Bars::default();
    let order = |jobs| Order {
        folder: &args.out,
        seed: options.seed.unwrap_or(0),
        games,
        shard,
        jobs,
        progress,
    };
    let games = if teacher || options.uses_puct() {
        ensure!(args.start.is_none(), "--start is for the games of PVS");
        with_game!(options.game, S => self_player::<S>(&args, options)?.fill(order(args.jobs.count(1))))
    } else {
        let mut limits = options.limits();
        if !limits.is_bounded() {
            limits.depth = Some(DEFAULT_DEPTH);
        }
        SelfPlay { settings: options.settings()?, limits, starts: args.start.unwrap_or_default() }
            .fill(order(args.jobs.count(options.threads)))
    }?;
    say!("{games} games in {}", args.out.display())
}

fn self_player<S: Playable>(args: &Args, options: &Options) -> Result<SelfPlayer<S>> {
    if args.teacher {
        ensure!(
            options.weights.is_none() && !options.limits().is_bounded(),
            "the teacher is fixed, and takes no weights and no limits"
        );
        return Ok(SelfPlayer::Teacher);
    }
    SelfPlayer::searching(&EngineFactory::load(options.clone())?, args.variety.recipe(options)?)
}
