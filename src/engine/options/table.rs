//! The one declaration of each option. It is a field, a flag, a UGI option and a key in a SPEC.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::forms::{
    Choice, CpuPath, Decimal, File, Form, Milliseconds, OrNone, Shape, Switch, Threads, WholeNumber,
};
use super::{Algorithm, GameName, RefillName};
use crate::cpu::Cpu;
use crate::engine::skill::Skill;
use crate::search::Parameters;

pub struct Definition {
    pub name: &'static str,
    pub help: &'static str,
    pub shape: fn() -> Shape,
    pub set: fn(&mut Options, &str) -> Result<()>,
    /// The value as a user would write it.
    pub get: fn(&Options) -> String,
}

macro_rules! options {
    ($(
        #[doc = $help:literal]
        $name:literal => $field:ident: $type:ty = $default:expr, $form:expr;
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
            shape: || Form::<$type>::shape(&$form),
            set: |options, text| $form.read(text).map(|value| options.$field = value),
            get: |options| $form.write(&options.$field),
        }),*];
    };
}

const ANY: i64 = i64::MAX;

options! {
    /// The game
    "game" => game: GameName = GameName::Othello,
        Choice(&[("othello", GameName::Othello), ("splendor", GameName::Splendor)]);
    /// The search; Splendor always has puct
    "search" => search: Algorithm = Algorithm::Pvs,
        Choice(&[("pvs", Algorithm::Pvs), ("puct", Algorithm::Puct)]);
    /// Sets depth, and endgame to match
    "level" => level: Option<u32> = None, OrNone(WholeNumber(1, 64));
    /// Plies to search; passes use none
    "depth" => depth: Option<u32> = None, OrNone(WholeNumber(1, 1000));
    /// Positions to search
    "nodes" => nodes: Option<u64> = None, OrNone(WholeNumber(1, ANY));
    /// Milliseconds to search
    "movetime" => movetime: Option<Duration> = None, OrNone(Milliseconds);
    /// Simulations of PUCT, which are its nodes
    "sims" => sims: Option<u64> = None, OrNone(WholeNumber(1, ANY));
    /// Solve exactly from this many empty squares, whatever depth says
    "endgame" => endgame: u32 = 0, WholeNumber(0, 64);
    /// Below full, a small search that makes slips, for people to play against
    "skill" => skill: Skill = Skill::Full, Choice(Skill::ALL);
    /// How many of the best moves get a value
    "multipv" => multipv: usize = 1, WholeNumber(1, 64);
    /// What a proved draw in the book is worth to Black, in discs
    "contempt" => contempt: i32 = 0, WholeNumber(-100, 100);
    /// Think on the opponent's time
    "ponder" => ponder: bool = false, Switch;
    /// Threads in one search, or all for one on each core; one is exactly repeatable
    "threads" => threads: usize = 1, Threads;
    /// Size of the transposition table, or the most for PUCT's tree, in MiB
    "hash" => hash: u32 = 64, WholeNumber(1, i32::MAX as i64);
    /// Use the transposition table
    "tt" => tt: bool = true, Switch;
    /// Start each depth with a narrow window
    "aspiration" => aspiration: bool = true, Switch;
    /// Skip moves that shallow searches rule out; exact results stay exact
    "probcut" => probcut: bool = true, Switch;
    /// Play from the opening book
    "book" => book: bool = false, Switch;
    /// The opening book
    "book-file" => book_file: Option<PathBuf> = None, File("embedded");
    /// The book that learning writes; by default in the user's data folder
    "user-book" => user_book: Option<PathBuf> = None, File("default");
    /// The code path; all give the same results
    "cpu" => cpu: Cpu = Cpu::fastest(), CpuPath;
    /// The evaluation's weights; for PUCT a network, or teacher-trained
    "weights" => weights: Option<PathBuf> = None, File("embedded");
    /// Fixes all random choices
    "seed" => seed: Option<u64> = None, OrNone(WholeNumber(0, ANY));
    /// How much PUCT explores
    "cpuct" => cpuct: f32 = 0.8, Decimal(100.0);
    /// PUCT keeps what its last tree knows of the position
    "reuse" => reuse: bool = true, Switch;
    /// How PUCT draws unseen cards
    "refill" => refill: RefillName = RefillName::Capped,
        Choice(&[
            ("iid", RefillName::Iid),
            ("distinct", RefillName::Distinct),
            ("bundle", RefillName::Bundle),
            ("capped", RefillName::Capped),
        ]);
    /// The cards that a capped refill starts with
    "outcomes" => outcomes: u8 = 1, WholeNumber(1, 40);
    /// A capped refill gets one more card at 1, 4, 9... times this many visits
    "widen" => widen: Option<u32> = Some(16), OrNone(WholeNumber(1, 1_000_000));
    /// Replaces sims in Splendor once either player has late-points
    "late-sims" => late_sims: Option<u64> = None, OrNone(WholeNumber(1, ANY));
    /// The points at which late-sims begins
    "late-points" => late_points: u8 = 11, WholeNumber(0, 15);
}
