//! The one declaration of each option. It is a field, a flag, a UGI option and a key in a SPEC.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::forms::{
    Choice, CpuPath, Decimal, File, Form, Milliseconds, OrNone, Shape, Switch, Threads, Whole,
};
use super::{Algorithm, GameName, RefillName};
use crate::cpu::Cpu;
use crate::engine::skill::Skill;
use crate::search::Parameters;

pub struct Definition {
    pub name: &'static str,
    pub help: &'static str,
    /// The commands that it applies to, in groups. `bench:pvs` is `bench` with that search.
    commands: &'static [&'static str],
    pub shape: fn() -> Shape,
    pub set: fn(&mut Options, &str) -> Result<()>,
    /// The value as a user would write it.
    pub get: fn(&Options) -> String,
}

impl Definition {
    pub fn commands(&self) -> impl Iterator<Item = &'static str> {
        self.commands.iter().flat_map(|group| group.split(' '))
    }
}

macro_rules! options {
    ($(
        #[doc = $help:literal]
        $name:literal => $field:ident: $type:ty = $default:expr, $form:expr, for $commands:expr;
    )*) => {
        /// The settings of an [`Engine`](crate::Engine), under the names that the manual's page
        /// on options gives them.
        ///
        /// ```
        /// let mut options: reluca::Options = "level=8,hash=16".parse()?;
        /// options.set("probcut", "off")?;
        /// assert!(options.set("threads", "0").is_err());
        /// # Ok::<(), reluca::Error>(())
        /// ```
        #[derive(Clone, Debug, PartialEq)]
        pub struct Options {
            $(pub(crate) $field: $type,)*
            pub(crate) parameters: Parameters,
            /// What `user-book=default` stands for. Only a face knows the user's folders.
            pub(crate) default_user_book: Option<PathBuf>,
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($field: $default,)* parameters: Parameters::DEFAULT, default_user_book: None }
            }
        }

        /// Flags are applied in this order, so `--depth` and `--endgame` override `--level`.
        pub const OPTIONS: &[Definition] = &[$(Definition {
            name: $name,
            help: $help.trim_ascii(),
            commands: &$commands,
            shape: || Form::<$type>::shape(&$form),
            set: |options, text| $form.read(text).map(|value| options.$field = value),
            get: |options| $form.write(&options.$field),
        }),*];
    };
}

/// The commands that search Othello as they are told.
const SEARCHING: &str = "engine play analyze solve compare book explore board";
const WITH_PVS: &str = "match:pvs selfplay:pvs bench:pvs";
const WITH_PUCT: &str =
    "engine play:puct analyze:puct match:puct selfplay:puct bench:puct train-pipeline";
const WITH_BOOK: &str = "engine play match board";
const LOOKING_UP: &str = "book-show explore";
const WITH_WEIGHTS: &str = "match selfplay bench experiment train-eval train-check train-probcut";
const ANY: i64 = i64::MAX;

options! {
    /// The game
    "game" => game: GameName = GameName::Othello,
        Choice(&[("othello", GameName::Othello), ("splendor", GameName::Splendor)]),
        for ["engine play analyze match selfplay bench experiment train-network train-pipeline"];
    /// The search; Splendor always has puct
    "search" => search: Algorithm = Algorithm::Pvs,
        Choice(&[("pvs", Algorithm::Pvs), ("puct", Algorithm::Puct)]),
        for ["engine match selfplay bench"];
    /// Sets depth, and endgame to match
    "level" => level: Option<u32> = None, OrNone(Whole(1, 64)),
        for [SEARCHING, WITH_PVS, "match train-probcut"];
    /// Plies to search; passes use none
    "depth" => depth: Option<u32> = None, OrNone(Whole(1, 1000)),
        for [SEARCHING, WITH_PVS, "match train-probcut"];
    /// Positions to search
    "nodes" => nodes: Option<u64> = None, OrNone(Whole(1, ANY)),
        for [SEARCHING, WITH_PUCT, "match selfplay"];
    /// Milliseconds to search
    "movetime" => movetime: Option<Duration> = None, OrNone(Milliseconds),
        for [SEARCHING, "match selfplay:pvs"];
    /// Simulations of PUCT, which are its nodes
    "sims" => sims: Option<u64> = None, OrNone(Whole(1, ANY)),
        for [SEARCHING, WITH_PUCT, "match selfplay"];
    /// Solve exactly from this many empty squares, whatever depth says
    "endgame" => endgame: u32 = 0, Whole(0, 64),
        for [SEARCHING, "match:pvs selfplay:pvs train-probcut"];
    /// Below full, a small search that makes slips, for people to play against
    "skill" => skill: Skill = Skill::Full, Choice(Skill::ALL), for ["engine play match"];
    /// How many of the best moves get a value
    "multipv" => multipv: usize = 1, Whole(1, 64), for ["engine solve compare"];
    /// What a proved draw in the book is worth to Black, in discs
    "contempt" => contempt: i32 = 0, Whole(-100, 100), for [WITH_BOOK, LOOKING_UP];
    /// Think on the opponent's time
    "ponder" => ponder: bool = false, Switch, for ["engine"];
    /// Threads in one search, or all for one on each core; one is exactly repeatable
    "threads" => threads: usize = 1, Threads,
        for [SEARCHING, "match selfplay:pvs train-probcut"];
    /// Size of the transposition table, or the most for PUCT's tree, in MiB
    "hash" => hash: u32 = 64, Whole(1, i32::MAX as i64),
        for [SEARCHING, WITH_PVS, WITH_PUCT, "train-probcut"];
    /// Use the transposition table
    "tt" => tt: bool = true, Switch, for [SEARCHING, WITH_PVS, "train-probcut"];
    /// Start each depth with a narrow window
    "aspiration" => aspiration: bool = true, Switch, for [SEARCHING, WITH_PVS, "train-probcut"];
    /// Skip moves that shallow searches rule out; exact results stay exact
    "probcut" => probcut: bool = true, Switch, for [SEARCHING, WITH_PVS];
    /// Play from the opening book
    "book" => book: bool = false, Switch, for [WITH_BOOK];
    /// The opening book
    "book-file" => book_file: Option<PathBuf> = None, File("embedded"), for [WITH_BOOK, LOOKING_UP];
    /// The book that learning writes; by default in the user's data folder
    "user-book" => user_book: Option<PathBuf> = None, File("default"), for [WITH_BOOK, LOOKING_UP];
    /// The code path; all give the same results
    "cpu" => cpu: Cpu = Cpu::fastest(), CpuPath,
        for [SEARCHING, WITH_WEIGHTS, "perft train-pipeline train-guide"];
    /// The evaluation's weights; for PUCT a network, or teacher-trained
    "weights" => weights: Option<PathBuf> = None, File("embedded"),
        for [SEARCHING, WITH_WEIGHTS, "train-network"];
    /// Fixes all random choices
    "seed" => seed: Option<u64> = None, OrNone(Whole(0, ANY)),
        for [WITH_BOOK, WITH_PUCT, "selfplay experiment train-eval train-probcut train-network",
            "train-guide"];
    /// How much PUCT explores
    "cpuct" => cpuct: f32 = 0.8, Decimal(100.0), for [WITH_PUCT, "experiment"];
    /// PUCT keeps what its last tree knows of the position
    "reuse" => reuse: bool = true, Switch, for [WITH_PUCT];
    /// How PUCT draws unseen cards
    "refill" => refill: RefillName = RefillName::Capped,
        Choice(&[
            ("iid", RefillName::Iid),
            ("distinct", RefillName::Distinct),
            ("bundle", RefillName::Bundle),
            ("capped", RefillName::Capped),
        ]),
        for [WITH_PUCT];
    /// The cards that a capped refill starts with
    "outcomes" => outcomes: u8 = 1, Whole(1, 40), for [WITH_PUCT];
    /// A capped refill gets one more card at 1, 4, 9... times this many visits
    "widen" => widen: Option<u32> = Some(16), OrNone(Whole(1, 1_000_000)), for [WITH_PUCT];
    /// Replaces sims in Splendor once either player has late-points
    "late-sims" => late_sims: Option<u64> = None, OrNone(Whole(1, ANY)), for ["engine match:puct"];
    /// The points at which late-sims begins
    "late-points" => late_points: u8 = 11, Whole(0, 15), for ["engine match:puct"];
}
