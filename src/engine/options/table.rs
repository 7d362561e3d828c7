//! The one table of options. Each is a flag, a UGI option and a key in a SPEC.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::Options;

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
    /// A number from 0, which may have a fraction.
    Decimal {
        max: f32,
        set: fn(&mut Options, f32),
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
        kind: Kind::Choice { names: &["othello", "splendor"], set: Options::set_game },
    },
    Definition {
        name: "search",
        default: "pvs",
        help: "The search; Splendor always has puct",
        kind: Kind::Choice { names: &["pvs", "puct"], set: Options::set_search },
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
        name: "sims",
        default: "none",
        help: "Simulations of PUCT, which are its nodes",
        kind: Kind::Optional { max: i64::MAX, set: |o, n| o.sims = n.map(|n| n as u64) },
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
        help: "Size of the transposition table, or the most for PUCT's tree, in MiB",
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
        help: "The evaluation's weights; for PUCT a network, or teacher-trained",
        kind: Kind::File(|o| &mut o.weights),
    },
    Definition {
        name: "seed",
        default: "none",
        help: "Fixes all random choices",
        kind: Kind::Number { min: 0, max: i64::MAX, set: |o, n| o.seed = Some(n as u64) },
    },
    Definition {
        name: "cpuct",
        default: "0.8",
        help: "How much PUCT explores",
        kind: Kind::Decimal { max: 100.0, set: |o, x| o.cpuct = x },
    },
    Definition {
        name: "reuse",
        default: "on",
        help: "PUCT keeps what its last tree knows of the position",
        kind: Kind::Switch(|o| &mut o.reuse),
    },
    Definition {
        name: "refill",
        default: "capped",
        help: "How PUCT draws unseen cards",
        kind: Kind::Choice {
            names: &["iid", "distinct", "bundle", "capped"],
            set: Options::set_refill,
        },
    },
    Definition {
        name: "outcomes",
        default: "1",
        help: "The cards that a capped refill starts with",
        kind: Kind::Number { min: 1, max: 40, set: |o, n| o.outcomes = n as u8 },
    },
    Definition {
        name: "widen",
        default: "16",
        help: "A capped refill gets one more card at 1, 4, 9... times this many visits",
        kind: Kind::Optional { max: 1_000_000, set: |o, n| o.widen = n.map(|n| n as u32) },
    },
    Definition {
        name: "late-sims",
        default: "none",
        help: "Replaces sims in Splendor once either player has late-points",
        kind: Kind::Optional { max: i64::MAX, set: |o, n| o.late_sims = n.map(|n| n as u64) },
    },
    Definition {
        name: "late-points",
        default: "11",
        help: "The points at which late-sims begins",
        kind: Kind::Number { min: 0, max: 15, set: |o, n| o.late_points = n as u8 },
    },
];
