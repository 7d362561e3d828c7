//! The searches' numbers, each declared once with its range. Every one is also an option.

/// What a parameter needs in order to make any difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Pvs,
    /// PVS on a clock.
    Clock,
    /// PVS with several threads.
    Threads,
    Puct,
}

pub struct Parameter {
    pub name: &'static str,
    pub help: &'static str,
    pub scope: Scope,
    pub min: i32,
    pub max: i32,
    pub get: fn(&Parameters) -> i32,
    pub set: fn(&mut Parameters, i32),
}

macro_rules! parameters {
    ($($scope:ident {$(
        #[doc = $help:literal]
        $name:literal => $field:ident: $type:ty = $default:literal in $min:literal..=$max:literal;
    )*})*) => {
        /// Values are in hundredths of a disc.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Parameters {
            $($(#[doc = $help] pub $field: $type,)*)*
        }

        impl Parameters {
            pub const DEFAULT: Self = Self { $($($field: $default,)*)* };
        }

        pub const PARAMETERS: &[Parameter] = &[$($(Parameter {
            name: $name,
            help: $help.trim_ascii(),
            scope: Scope::$scope,
            min: $min,
            max: $max,
            get: |all| all.$field as i32,
            set: |all, value| all.$field = value as $type,
        },)*)*];
    };
}

parameters! {
    Pvs {
        /// From this depth on, an iteration starts with a narrow window
        "aspiration-depth" => aspiration_depth: u32 = 4 in 2..=20;
        /// How far that window reaches to each side of the expected value
        "aspiration-width" => aspiration_width: i32 = 200 in 10..=1600;
        /// ProbCut's margin in the midgame, in hundredths of a standard deviation
        "probcut-margin" => probcut_margin: i32 = 96 in 10..=400;
        /// What each ply of depth adds to that margin
        "probcut-growth" => probcut_growth: i32 = 9 in 0..=24;
        /// The margin of a static value that falls short of beta, in percent of the usual one
        "probcut-low" => probcut_low: i32 = 150 in 50..=250;
        /// The static value cuts without a probe at this percentage of its own margin
        "probcut-static" => probcut_static: i32 = 145 in 50..=400;
        /// A probe is tried only if the static value leans its way by this percentage of the margin
        "probcut-lean" => probcut_lean: i32 = 100 in -100..=250;
        /// ProbCut's margin in a selective pass, in percent of what its confidence needs
        "pass-margin" => pass_margin: i32 = 125 in 100..=300;
        /// What each square short of 20 empty ones adds to that margin, as in probcut-growth
        "pass-widening" => pass_widening: i32 = 5 in 0..=20;
        /// As probcut-static, in a selective pass
        "pass-static" => pass_static: i32 = 280 in 100..=500;
        /// As probcut-lean, in a selective pass
        "pass-lean" => pass_lean: i32 = 10 in -100..=250;
        /// A selective pass leaves so many empty squares to the bare solver
        "pass-bare" => pass_bare: u32 = 8 in 6..=11;
        /// From this depth on, the children's table entries are looked up first
        "look-ahead-depth" => look_ahead_depth: u32 = 16 in 3..=24;
        /// The margin for pruning a move by the ranker, in hundredths of a standard deviation
        "prune-margin" => prune_margin: i32 = 105 in 0..=400;
        /// What each ply of depth adds to the margin for pruning
        "prune-growth" => prune_growth: i32 = 26 in 0..=60;
        /// The static value's share in the value of a node at depth 1, in percent
        "smoothing" => smoothing: i32 = 33 in 0..=70;
        /// The percentage of that share that is left with each further ply
        "smoothing-decay" => smoothing_decay: i32 = 71 in 0..=90;
        /// What is taken off the static value there, since it flatters the side to move
        "smoothing-offset" => smoothing_offset: i32 = 65 in -100..=200;
        /// Up to this depth, the ranker alone orders the moves
        "ranker-alone" => ranker_alone: u32 = 5 in 1..=16;
        /// What each reply takes off a move's merit
        "ranker-reply" => ranker_reply: i32 = 25 in 0..=200;
        /// Only the moves that the ranker puts within this of the best get a preview
        "preview-loss" => preview_loss: i32 = 500 in 0..=2000;
        /// The percentage of the ranker's loss that comes off a preview
        "preview-ranker" => preview_ranker: i32 = 45 in 0..=150;
        /// A move whose preview is this far below beta goes last
        "preview-hopeless" => preview_hopeless: i32 = 800 in 100..=2400;
        /// Midgame ordering: a preview this far over beta will cut anyway
        "midgame-safe" => midgame_safe: i32 = 300 in 0..=1200;
        /// Midgame ordering: the percentage of any further surplus that counts
        "midgame-slope" => midgame_slope: i32 = 50 in 0..=100;
        /// Midgame ordering: what a doubling of the opponent's replies costs
        "midgame-replies" => midgame_replies: i32 = 130 in 0..=800;
        /// Midgame ordering: previews are static up to this depth
        "midgame-static" => midgame_static: u32 = 15 in 4..=24;
        /// Midgame ordering: beyond it, they gain a ply for each so many
        "midgame-stride" => midgame_stride: u32 = 3 in 2..=8;
        /// As midgame-safe, in a proof
        "solving-safe" => solving_safe: i32 = 400 in 0..=1200;
        /// As midgame-slope, in a proof
        "solving-slope" => solving_slope: i32 = 15 in 0..=100;
        /// As midgame-replies, in a proof
        "solving-replies" => solving_replies: i32 = 200 in 0..=2000;
        /// As midgame-static, in a proof
        "solving-static" => solving_static: u32 = 21 in 8..=30;
        /// As midgame-stride, in a proof
        "solving-stride" => solving_stride: u32 = 2 in 2..=8;
        /// Up to this many empty squares, the guide alone orders the moves of a proof
        "guide-alone" => guide_alone: u32 = 14 in 11..=24;
        /// The same where every move is expected to fail; there is no foresight either
        "guide-alone-failing" => guide_alone_failing: u32 = 18 in 11..=24;
        /// Beyond them, what a doubling of the guide's nodes takes off a preview
        "guide-doubling" => guide_doubling: i32 = 260 in 16..=800;
        /// The guide looks ahead in proofs of at least 2 to the power of this many nodes
        "foresight-size" => foresight_size: u32 = 13 in 11..=24;
        /// Midgame iterations prepare a solve up to this many plies from the end
        "solving-unprepared" => solving_unprepared: u32 = 13 in 6..=24;
        /// The bare solver's ordering: the cost of each reply
        "solver-reply" => solver_reply: i32 = 32 in 0..=100;
        /// The bare solver's ordering: the further cost of a reply in a corner
        "solver-corner-reply" => solver_corner_reply: i32 = 40 in 0..=150;
        /// The bare solver's ordering: the bonus for a quadrant with an odd number of empty squares
        "solver-parity" => solver_parity: i32 = 12 in 0..=100;
        /// The bare solver's ordering: the bonus for a corner
        "solver-corner" => solver_corner: i32 = 18 in 0..=100;
        /// The bare solver's ordering: the cost of each of our discs beside an empty square
        "solver-exposed" => solver_exposed: i32 = 6 in 0..=20;
        /// The bare solver's ordering: the bonus for each such disc of the opponent
        "solver-exposing" => solver_exposing: i32 = 3 in 0..=12;
        /// Time passes as on a machine that searches this many nodes a millisecond; 0 is real time
        "simulated-speed" => simulated_speed: u32 = 0 in 0..=1_000_000;
    }
    Clock {
        /// No midgame iteration starts after this percentage of a move's time
        "time-iteration" => time_iteration: i32 = 48 in 5..=200;
        /// A pass to the end of the game starts if it should end within this percentage of that time
        "time-solve" => time_solve: i32 = 220 in 50..=800;
        /// A move's time grows with the nodes that refute its rivals, to this power in hundredths
        "time-closeness" => time_closeness: i32 = 60 in 0..=120;
        /// A value that falls by a disc lengthens a move by about this percentage; a rise shortens it
        "time-fall" => time_fall: i32 = 40 in 0..=100;
        /// The time for each of the first ten plies, in percent of a later move's
        "time-opening" => time_opening: i32 = 50 in 5..=200;
        /// The clock is planned up to the first move whose share pays for this percentage of a 99% pass
        "time-horizon" => time_horizon: i32 = 70 in 10..=300;
        /// The time kept for the moves after that, in percent of a move's
        "time-ending" => time_ending: i32 = 50 in 0..=400;
        /// A search is cut off at this percentage of its move's time
        "time-maximum" => time_maximum: i32 = 500 in 100..=1000;
    }
    Threads {
        /// From this depth on, the moves of a midgame node are shared among threads
        "split-midgame" => split_midgame: u32 = 5 in 3..=16;
        /// The same in a search to the end of the game
        "split-solving" => split_solving: u32 = 14 in 12..=22;
        /// Where a cut is expected, this many moves must fail before the rest are shared; one fewer if threads are idle
        "split-failures" => split_failures: u32 = 2 in 1..=8;
    }
    Puct {
        /// An untried move is this many thousandths worse than its parent's mean
        "first-play" => first_play: i32 = 50 in -500..=1000;
        /// The same at the root
        "first-play-root" => first_play_root: i32 = 50 in -500..=1000;
        /// The exploration at the root, in percent of cpuct
        "cpuct-root" => cpuct_root: i32 = 100 in 10..=400;
        /// The most leaves that the network gets in one call; more than one suits a GPU
        "batch" => batch: u32 = 1 in 1..=4096;
        /// The most time for a move on a clock, in percent of an even share
        "time-share" => time_share: i32 = 220 in 50..=600;
        /// A search on a clock ends once this percentage of its time left would not change its move
        "time-overtake" => time_overtake: i32 = 50 in 5..=100;
    }
}

impl Parameter {
    pub fn named(name: &str) -> Option<&'static Self> {
        PARAMETERS.iter().find(|parameter| parameter.name.eq_ignore_ascii_case(name))
    }

    pub fn default(&self) -> i32 {
        (self.get)(&Parameters::DEFAULT)
    }
}

impl Parameters {
    /// `,NAME=VALUE` for each that is not at its default.
    pub fn changes(&self) -> String {
        let changed = PARAMETERS.iter().filter(|one| (one.get)(self) != one.default());
        changed.map(|one| format!(",{}={}", one.name, (one.get)(self))).collect()
    }
}

/// The share that a parameter in percent stands for.
pub fn share(percent: i32) -> f64 {
    f64::from(percent) / 100.0
}
