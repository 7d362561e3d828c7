//! `reluca bench`.

use std::time::Duration;

use anyhow::Result;

use crate::engine::options::Options;
use crate::pvs::{Pvs, Query, Settings};
use crate::records::Reader;
use crate::search::Limits;

/// From our own self-play, with 24 to 50 empty squares.
const MIDGAME: &str = include_str!("positions/midgame.obf");
/// The same, with 18 to 20.
const ENDGAME: &str = include_str!("positions/endgame.obf");
const DEPTH: u32 = 16;

/// Run fixed work on one thread; the node count is the search's signature
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reluca bench --cpu portable")]
pub struct Args {}

pub fn built_in_positions() -> Result<Reader> {
    Reader::from_bytes("built-in positions", MIDGAME)
}

pub fn run(_: Args, options: &Options) -> Result<()> {
    let settings = Settings { threads: 1, ..options.settings()? };
    say!("cpu {}, weights {}", settings.cpu.name(), settings.weights.id())?;
    let mut pvs = Pvs::new(settings)?;
    let speed = |nodes: u64, time: Duration| (nodes as f64 / time.as_secs_f64().max(1e-9)) as u64;
    let (mut all_nodes, mut all_time) = (0, Duration::ZERO);
    for (name, positions, limits) in [
        ("midgame", built_in_positions()?, Limits::to_depth(options.depth.unwrap_or(DEPTH))),
        ("endgame", Reader::from_bytes("built-in positions", ENDGAME)?, Limits::default()),
    ] {
        let (mut nodes, mut time) = (0, Duration::ZERO);
        for entry in positions {
            pvs.clear();
            let outcome =
                pvs.answer(&Query::new(entry.into_record()?.history.current().board, limits));
            (nodes, time) = (nodes + outcome.nodes, time + outcome.elapsed);
        }
        say!(
            "{name}: {nodes} positions in {:.3} s, {} a second",
            time.as_secs_f64(),
            speed(nodes, time)
        )?;
        (all_nodes, all_time) = (all_nodes + nodes, all_time + time);
    }
    say!("{all_nodes} nodes {} nps", speed(all_nodes, all_time))
}
