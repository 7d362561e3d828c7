//! `reluca bench`.

use std::time::Duration;

use anyhow::Result;
use rand::seq::IndexedRandom;

use crate::engine::options::{Options, with_game};
use crate::engine::{Engine, EngineFactory};
use crate::games::Playable;
use crate::games::{Next, State};
use crate::platform::Instant;
use crate::random::{self, Rng};
use crate::records::Reader;
use crate::search::Limits;
use crate::search::Query;

/// Positions from our own self-play, with 24 to 50 empty squares.
const MIDGAME: &str = include_str!("positions/midgame.obf");
/// The same, with 18 to 20.
const ENDGAME: &str = include_str!("positions/endgame.obf");
pub const DEPTH: u32 = 16;
const RANDOM_GAMES: u32 = 30_000;
pub const SIMULATIONS: u64 = 4096;

/// Run fixed work on one thread; the node count is the search's signature
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  reluca bench --cpu portable\n  reluca bench --game splendor")]
pub struct Args {}

pub fn built_in_positions() -> Result<Reader> {
    Reader::from_bytes("built-in positions", MIDGAME)
}

fn speed(count: u64, time: Duration) -> u64 {
    (count as f64 / time.as_secs_f64().max(1e-9)) as u64
}

pub fn run(_: Args, options: &Options) -> Result<()> {
    if options.uses_puct() {
        with_game!(options.game, S => puct::<S>(options))
    } else {
        pvs(options)
    }
}

/// Times random games, and then searches from the positions of one game.
fn puct<S: Playable>(options: &Options) -> Result<()> {
    let factory = EngineFactory::<S>::load(options.clone())?;
    say!("cpu {}, weights {}", options.cpu.name(), factory.weights_id())?;
    let mut rng = random::stream(0, 0);
    let began = Instant::now();
    let mut turns = 0;
    for _ in 0..RANDOM_GAMES {
        let start = S::start(&mut rng);
        let end = play_out(start, &mut rng, |state, rng| state.moves().choose(rng).copied());
        turns += u64::from(end.progress() - start.progress());
    }
    let time = began.elapsed();
    say!(
        "random play: {turns} turns in {:.3} s, {} a second",
        time.as_secs_f64(),
        speed(turns, time)
    )?;

    let mut engine = factory.build()?;
    let simulations = options.limits().nodes.unwrap_or(SIMULATIONS);
    let mut signature = crc32fast::Hasher::new();
    let mut nodes = 0;
    let mut time = Duration::ZERO;
    let mut bytes = 0;
    play_out(S::start(&mut rng), &mut rng, |state, _| {
        let outcome = engine.answer(&Query::from(state.view()).nodes(simulations).remembering());
        nodes += outcome.nodes;
        time += outcome.elapsed;
        let puct = engine.puct()?;
        bytes = puct.tree_bytes().max(bytes);
        for candidate in puct.candidates() {
            signature.update(&candidate.visits.to_le_bytes());
        }
        outcome.best_move()
    });
    say!("search: signature {:08x}, largest tree {} KiB", signature.finalize(), bytes >> 10)?;
    say!("{nodes} nodes {} nps", speed(nodes, time))
}

/// Gives the position in which the game ends.
fn play_out<S: State>(
    mut state: S,
    rng: &mut Rng,
    mut choose: impl FnMut(&S, &mut Rng) -> Option<S::Move>,
) -> S {
    loop {
        match state.next() {
            Next::Chance(outcomes) => state.reveal(outcomes.draw(rng)),
            Next::Decision if let Some(chosen) = choose(&state, rng) => state.apply(chosen),
            _ => return state,
        }
    }
}

fn pvs(options: &Options) -> Result<()> {
    let factory = EngineFactory::with_pvs(&Options { threads: 1, ..options.clone() })?;
    say!("cpu {}, weights {}", options.cpu.name(), factory.weights_id())?;
    let mut engine: Engine = factory.build()?;
    let mut all_nodes = 0;
    let mut all_time = Duration::ZERO;
    for (name, positions, limits) in [
        ("midgame", built_in_positions()?, Limits::to_depth(options.depth.unwrap_or(DEPTH))),
        ("endgame", Reader::from_bytes("built-in positions", ENDGAME)?, Limits::default()),
    ] {
        let mut nodes = 0;
        let mut time = Duration::ZERO;
        for entry in positions {
            let outcome =
                engine.answer(&Query::new(entry.into_record()?.history.current(), limits));
            nodes += outcome.nodes;
            time += outcome.elapsed;
        }
        say!(
            "{name}: {nodes} positions in {:.3} s, {} a second",
            time.as_secs_f64(),
            speed(nodes, time)
        )?;
        all_nodes += nodes;
        all_time += time;
    }
    say!("{all_nodes} nodes {} nps", speed(all_nodes, all_time))
}
